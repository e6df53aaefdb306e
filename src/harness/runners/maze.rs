//! The runner of maze suites.

use std::sync::{Arc, Mutex, Weak};

use xxhash_rust::xxh3::Xxh3Default;

use super::runner::{Runner, Worker};
use crate::api::{
    ConfigError, DomainKind, MazeInstance, MazeMap, MazeSuite, SearchRecord, SolverConfig,
};
use crate::harness::job::Job;
use crate::harness::manifest::SuiteMetadata;
use crate::harness::results::row::Row;
use crate::maze::{Cell, Query, Solver};
use crate::search::Limits;

#[derive(Debug)]
pub(in crate::harness) struct MazeRunner {
    suites: Vec<MazeSuite>,
    configs: Vec<SolverConfig>,
    /// For each suite, a preprocessed solver per map. They are freed when no worker is in the suite.
    solver_cache: Vec<Mutex<Weak<Vec<Solver>>>>,
}

/// A worker's solver for the map of its latest job.
struct WorkerState {
    /// The indices of the suite and of the map.
    map_key: (usize, usize),
    solver: Solver,
    /// Keeps the suite's entry in the solver cache alive.
    _suite_solvers: Arc<Vec<Solver>>,
}

impl MazeRunner {
    /// Fails unless each of `configs` is valid under the rules of every map of `suites`.
    pub fn new(suites: Vec<MazeSuite>, configs: Vec<SolverConfig>) -> Result<Self, ConfigError> {
        for map in suites.iter().flat_map(MazeSuite::maps) {
            configs.iter().try_for_each(|config| config.validate_rules(map.rules))?;
        }
        let solver_cache = suites.iter().map(|_| Mutex::default()).collect();
        Ok(Self { suites, configs, solver_cache })
    }

    fn get_instance(&self, job: Job) -> (&MazeInstance, &MazeMap) {
        let suite = &self.suites[job.suite_index];
        let instance = &suite.instances()[job.instance_index];
        (instance, &suite.maps()[instance.map_index])
    }

    /// Returns a solver for each map of a suite. Preprocessing is chosen from all of the suite's
    /// queries, so that node counts depend on neither the shard nor the thread count.
    fn get_suite_solvers(&self, suite_index: usize, limits: &Limits) -> Arc<Vec<Solver>> {
        let suite = &self.suites[suite_index];
        let create_solver = |(map_index, map): (usize, &MazeMap)| {
            let mut solver =
                Solver::new(&map.grid, map.rules).expect("a suite's path costs do not overflow");
            if self.configs.iter().any(SolverConfig::uses_precomputation) {
                let instances =
                    suite.instances().iter().filter(|instance| instance.map_index == map_index);
                solver.prepare(&Vec::from_iter(instances.map(|instance| instance.query)), limits);
            }
            // A clone shares the preprocessed data, but has no search buffers.
            solver.clone()
        };
        let mut cache_entry = self.solver_cache[suite_index].lock().expect("not poisoned");
        cache_entry.upgrade().unwrap_or_else(|| {
            let solvers = Arc::new(suite.maps().iter().enumerate().map(create_solver).collect());
            *cache_entry = Arc::downgrade(&solvers);
            solvers
        })
    }

    fn create_worker_state(&self, job: Job, limits: &Limits) -> WorkerState {
        let (MazeInstance { map_index, query, .. }, _) = self.get_instance(job);
        let suite_solvers = self.get_suite_solvers(job.suite_index, limits);
        let mut solver = suite_solvers[*map_index].clone();
        // Untimed searches from the start to itself allocate the solver's buffers.
        for config in &self.configs {
            _ = solver.solve_within(create_query(config, query.from, query.from), limits, &());
        }
        WorkerState {
            map_key: (job.suite_index, *map_index),
            solver,
            _suite_solvers: suite_solvers,
        }
    }
}

impl Runner for MazeRunner {
    fn describe_suites(&self) -> Vec<SuiteMetadata> {
        let describe_suite = |suite: &MazeSuite| {
            SuiteMetadata::new(&suite.name, suite.instances().len(), compute_digest(suite))
        };
        self.suites.iter().map(describe_suite).collect()
    }

    fn get_difficulty(&self, job: Job) -> &str {
        &self.get_instance(job).0.difficulty
    }

    fn label_row(&self, job: Job, row: &mut Row) {
        let (instance, map) = self.get_instance(job);
        row.domain = DomainKind::Maze;
        row.name = instance.name.clone();
        row.board = format!("{} ({}) from {}", map.name, map.rules, instance.query.from);
        row.goal = format!("to {}", instance.query.to);
        row.known_length = instance.cost;
        row.known_margin = instance.cost.and(Some(instance.tolerance));
    }

    fn create_worker<'a>(&'a self, limits: &'a Limits) -> Worker<'a> {
        let mut cached_state: Option<WorkerState> = None;
        Box::new(move |job| {
            let (MazeInstance { map_index, query, .. }, map) = self.get_instance(job);
            let state = match &mut cached_state {
                Some(state) if state.map_key == (job.suite_index, *map_index) => state,
                // The old state is dropped last, so the solvers of an unchanged suite stay cached.
                state => state.insert(self.create_worker_state(job, limits)),
            };
            let query = create_query(&self.configs[job.solver_index], query.from, query.to);
            let result = state.solver.solve_within(query, limits, &());
            SearchRecord::from_maze("", &map.grid, result).expect("a suite's queries are valid")
        })
    }
}

fn create_query(config: &SolverConfig, start: Cell, target: Cell) -> Query {
    config.create_query(start, target).expect("`MazeRunner::new` validated the domain")
}

/// Hashes the maps and the instances of `suite`.
fn compute_digest(suite: &MazeSuite) -> u64 {
    let mut hasher = Xxh3Default::new();
    for MazeMap { name, grid, rules, .. } in suite.maps() {
        hasher.update(format!("{name}\0{rules}\0").as_bytes());
        // One row at a time, so that no copy of the grid is allocated.
        for row in 0..grid.rows() {
            let symbols =
                (0..grid.cols()).map(|col| b"#."[usize::from(grid.is_free((row, col).into()))]);
            hasher.update(&Vec::from_iter(symbols.chain(*b"\n")));
        }
        hasher.update(b"\0");
    }
    for MazeInstance { difficulty, map_index, query, cost, .. } in suite.instances() {
        let (Query { from, to, .. }, cost) = (query, cost.map_or_default(|cost| cost.to_string()));
        hasher.update(format!("{difficulty}\0{map_index}\0{from}\0{to}\0{cost}\0").as_bytes());
    }
    hasher.digest()
}
