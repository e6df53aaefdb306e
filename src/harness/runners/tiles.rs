//! The runner of sliding-tile suites.

use std::collections::HashSet;

use xxhash_rust::xxh3::Xxh3Default;

use super::runner::{Runner, Worker};
use crate::api::{ConfigError, DomainKind, Instance, SearchRecord, SolverConfig, Suite};
use crate::harness::event::{EventCallback, RunEvent};
use crate::harness::job::Job;
use crate::harness::manifest::{PdbMetadata, SuiteMetadata};
use crate::harness::results::row::Row;
use crate::search::{Cores, Limits, Observer, PdbEvent};
use crate::tiles::{TableError, Tables, Tier, move_pruning};
use crate::{Algorithm, Puzzle, State};

/// The number of untimed searches of a solved board that each thread runs with each solver.
const WARM_UP_SEARCH_COUNT: usize = 2;

#[derive(Debug)]
pub(in crate::harness) struct TileRunner {
    suites: Vec<Suite>,
    solvers: Vec<SolverConfig>,
    tables: Tables,
    tier: Option<Tier>,
}

impl TileRunner {
    /// Fails unless each of `solvers` can search every instance of `suites`.
    pub fn new(
        suites: Vec<Suite>,
        solvers: Vec<SolverConfig>,
        tables: Tables,
        tier: Option<Tier>,
    ) -> Result<Self, ConfigError> {
        for solver in &solvers {
            suites.iter().try_for_each(|suite| solver.validate_instances(&suite.instances))?;
        }
        Ok(Self { suites, solvers, tables, tier })
    }

    fn get_instance(&self, job: Job) -> &Instance {
        &self.suites[job.suite_index].instances[job.instance_index]
    }

    /// Returns the tier of a search, or `None` if no tier of `auto` fits in the memory limit. The
    /// tier is fixed, so that node counts do not depend on the preceding searches.
    fn select_tier(&self, puzzle: &Puzzle, limits: &Limits) -> Option<Tier> {
        let default_tier = Tier::default_for_shape(puzzle.goal().shape());
        let is_auto = puzzle.algorithm() == Algorithm::Auto;
        self.tier.map(|tier| if is_auto { tier } else { tier.without_pool() }).or_else(|| {
            match (puzzle.algorithm(), limits.memory) {
                (Algorithm::Auto, Some(bytes)) => {
                    self.tables.select_tier(puzzle.goal(), default_tier, bytes)
                }
                _ => Some(default_tier),
            }
        })
    }

    fn create_puzzle(&self, solver: &SolverConfig, instance: &Instance, limits: &Limits) -> Puzzle {
        let puzzle = solver.create_puzzle(instance).expect("`new` validated the instances");
        let tier = self.select_tier(&puzzle, limits);
        let puzzle = puzzle.with_limits(limits.clone()).with_tables(self.tables.clone());
        tier.into_iter().fold(puzzle, Puzzle::with_tier)
    }
}

impl Runner for TileRunner {
    fn describe_suites(&self) -> Vec<SuiteMetadata> {
        let describe_suite = |suite: &Suite| {
            let mut hasher = Xxh3Default::new();
            for Instance { name, difficulty, board, goal, length } in &suite.instances {
                let length = length.map_or_default(|length| length.to_string());
                let fields = format!("{name}\0{difficulty}\0{board}\0{goal}\0{length}\0");
                hasher.update(fields.as_bytes());
            }
            SuiteMetadata::new(&suite.name, suite.instances.len(), hasher.digest())
        };
        self.suites.iter().map(describe_suite).collect()
    }

    fn get_difficulty(&self, job: Job) -> &str {
        &self.get_instance(job).difficulty
    }

    fn label_row(&self, job: Job, row: &mut Row) {
        let instance = self.get_instance(job);
        row.domain = DomainKind::Tiles;
        row.name = instance.name.clone();
        row.board = instance.board.to_string();
        row.goal = instance.goal.to_string();
        row.known_length = instance.length.map(|length| length as f64);
    }

    fn load_pdbs(
        &self,
        cores: &Cores,
        limits: &Limits,
        on_event: EventCallback,
    ) -> Result<Vec<PdbMetadata>, TableError> {
        let (limits, observer) = (Limits { time: None, ..limits.clone() }, PdbObserver(on_event));
        let (mut pdbs, mut loaded_keys) = (Vec::new(), HashSet::new());
        for solver in self.solvers.iter().filter(|solver| solver.uses_precomputation()) {
            let instances = self.suites.iter().flat_map(|suite| &suite.instances);
            for instance in instances.filter(|instance| instance.board.shape().has_tables()) {
                let puzzle = self.create_puzzle(solver, instance, &limits);
                let Some(tier) = self.select_tier(&puzzle, &limits) else { continue };
                let goal = puzzle.goal();
                let key @ (shape, blank, _) = (goal.shape(), goal.blank(), tier);
                if !loaded_keys.contains(&key) && puzzle.is_solvable() {
                    loaded_keys.insert(key);
                    pdbs.push(PdbMetadata {
                        blank: [blank / shape.cols(), blank % shape.cols()],
                        bytes: (self.tables)
                            .load_or_build_tier(goal, tier, cores, &limits, &observer)?,
                        size: shape.to_string(),
                        tier: tier.name().to_owned(),
                    });
                }
            }
        }
        Ok(pdbs)
    }

    fn warm_up(&self, jobs: &mut dyn Iterator<Item = Job>, limits: &Limits) {
        let mut algorithms = self.solvers.iter().map(SolverConfig::algorithm);
        if algorithms.any(|algorithm| matches!(algorithm, Algorithm::Auto | Algorithm::IdaStar)) {
            move_pruning::build_all_fsms();
        }
        // No pattern database is loaded for an unsolvable instance.
        let mut solved_instances = jobs.filter_map(|job| {
            let instance = self.get_instance(job);
            let puzzle = self.create_puzzle(&self.solvers[job.solver_index], instance, limits);
            (puzzle.is_solvable())
                .then(|| Instance { board: puzzle.goal().clone(), ..instance.clone() })
        });
        let Some(instance) = solved_instances.next() else { return };
        rayon::broadcast(|_| {
            for solver in std::iter::repeat_n(&self.solvers, WARM_UP_SEARCH_COUNT).flatten() {
                _ = self.create_puzzle(solver, &instance, limits).solve();
            }
        });
    }

    fn create_worker<'a>(&'a self, limits: &'a Limits) -> Worker<'a> {
        Box::new(move |job| {
            let solver = &self.solvers[job.solver_index];
            let puzzle = self.create_puzzle(solver, self.get_instance(job), limits);
            SearchRecord::from_tiles("", &puzzle, puzzle.solve())
        })
    }
}

/// Forwards pattern database events to a run's callback.
struct PdbObserver<'a>(EventCallback<'a>);

impl Observer<State> for PdbObserver<'_> {
    fn on_pdb_event(&self, event: &PdbEvent) {
        self.0(RunEvent::Pdb(event));
    }
}
