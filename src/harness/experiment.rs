//! An experiment: every solver on every instance of some suites, and its parallel execution.

use std::collections::HashSet;
use std::hint::black_box;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use rayon::prelude::*;

use super::event::{EventCallback, RunEvent};
use super::file_error::FileError;
use super::job::{Job, repeat_search};
use super::manifest::{DifficultyRange, PdbMetadata, RunSettings, SearchLimits, SuiteMetadata};
use super::results::error::RowConflict;
use super::results::merge::MergedResults;
use super::results::row::{Row, RunPosition};
use super::results::writer::ResultsWriter;
use super::runners::maze::MazeRunner;
use super::runners::runner::{Runner, Worker};
use super::runners::tiles::TileRunner;
use super::shard::Shard;
use crate::api::{ConfigError, MazeSuite, SolverConfig, Suite};
use crate::search::{Cores, Limits};
use crate::tiles::{TableError, Tables, Tier};

/// The memory that each thread touches before it times a search. Page faults would otherwise
/// dominate the times of the first easy searches, which use less than this.
const WARM_UP_BYTES: usize = 4 << 20;
/// The allocator returns the first large block to the operating system, and keeps the second.
const WARM_UP_ALLOCATION_COUNT: usize = 2;

/// The solvers × instances matrix of a benchmark, in one domain.
///
/// A solver that is given twice runs once. Suites with equal names are renamed `NAME (2)` and so on.
/// [`ExperimentConfig`](super::ExperimentConfig) creates an experiment from suite and solver names.
#[derive(Debug)]
pub struct Experiment {
    runner: Box<dyn Runner>,
    suites: Vec<SuiteMetadata>,
    solver_names: Vec<String>,
    tier: Option<Tier>,
    shard: Shard,
    repeat_count: NonZeroU32,
    /// The files that the suites were read from.
    input_paths: Vec<PathBuf>,
}

impl Experiment {
    /// Creates an experiment on boards. Every search takes the pattern databases of `tier`, by default
    /// [`Tier::default_for_shape`], from `tables`. Fails if a solver cannot search an instance.
    pub fn from_tile_suites(
        suites: Vec<Suite>,
        mut solvers: Vec<SolverConfig>,
        tables: Tables,
        tier: Option<Tier>,
    ) -> Result<Self, ConfigError> {
        let solver_names = deduplicate_solvers(&mut solvers);
        let runner = TileRunner::new(suites, solvers, tables, tier)?;
        Ok(Self { tier, ..Self::new(Box::new(runner), solver_names) })
    }

    /// Creates an experiment on mazes. Fails if a solver is invalid under the rules of a map.
    pub fn from_maze_suites(
        suites: Vec<MazeSuite>,
        mut solvers: Vec<SolverConfig>,
    ) -> Result<Self, ConfigError> {
        let solver_names = deduplicate_solvers(&mut solvers);
        let maps = suites.iter().flat_map(MazeSuite::maps);
        let input_paths = maps.filter_map(|map| map.path.clone()).collect();
        let runner = MazeRunner::new(suites, solvers)?;
        Ok(Self { input_paths, ..Self::new(Box::new(runner), solver_names) })
    }

    fn new(runner: Box<dyn Runner>, solver_names: Vec<String>) -> Self {
        Self {
            suites: rename_duplicate_suites(runner.describe_suites()),
            runner,
            solver_names,
            tier: None,
            shard: Shard::default(),
            repeat_count: NonZeroU32::MIN,
            input_paths: Vec::new(),
        }
    }

    /// Restricts the experiment to the instances of `shard`.
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Times each search `repeat_count` times.
    pub fn with_repeat_count(self, repeat_count: NonZeroU32) -> Self {
        Self { repeat_count, ..self }
    }

    /// Adds `paths` to the input files, which a run refuses to replace.
    pub fn with_input_paths(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        self.input_paths.extend(paths);
        self
    }

    /// Returns the number of searches in the shard.
    pub fn count_searches(&self) -> usize {
        self.iter_jobs().count()
    }

    pub(super) fn shard(&self) -> Shard {
        self.shard
    }

    pub(super) fn input_paths(&self) -> &[PathBuf] {
        &self.input_paths
    }

    /// See [`Runner::load_pdbs`].
    pub(super) fn load_pdbs(
        &self,
        cores: &Cores,
        limits: &Limits,
        on_event: EventCallback,
    ) -> Result<Vec<PdbMetadata>, TableError> {
        self.runner.load_pdbs(cores, limits, on_event)
    }

    /// Runs the jobs that have no row in `writer` on the current rayon pool, and returns the final
    /// row count. An interrupt ends the run early; the interrupted searches get no row.
    pub(super) fn run_jobs(
        &self,
        limits: &Limits,
        writer: ResultsWriter,
        on_event: EventCallback,
    ) -> Result<usize, FileError> {
        rayon::broadcast(|_| {
            (0..WARM_UP_ALLOCATION_COUNT).for_each(|_| drop(black_box(vec![1_u8; WARM_UP_BYTES])));
        });
        self.runner.warm_up(&mut self.iter_jobs(), limits);

        let (first_position, finished_numbers) =
            (self.build_first_position(limits), writer.list_search_numbers());
        let writer = Mutex::new(writer);
        let run_job = |worker: &mut Worker, job: Job| {
            let run_search = || Row::from_record(worker(job));
            let Some(mut row) = repeat_search(self.repeat_count, run_search) else { return Ok(()) };
            self.label_row(job, &mut row);
            row.run_search_count = first_position.search_count;
            let position = RunPosition { search_number: job.search_number, ..first_position };
            writer.lock().expect("not poisoned").append_row(&row, &position)?;
            on_event(RunEvent::RowWritten(&row));
            Ok::<_, FileError>(())
        };
        self.iter_jobs()
            .filter(|job| finished_numbers.binary_search(&job.search_number).is_err())
            .take_while(|_| !is_interrupted(limits))
            // Unlike an indexed iterator, this assigns one job at a time, which balances the load.
            .par_bridge()
            .try_for_each_init(|| self.runner.create_worker(limits), run_job)?;
        let writer = writer.into_inner().expect("not poisoned");
        let row_count = writer.row_count();
        writer.finish().map(|()| row_count)
    }

    /// Fails unless each row of `results` is a job of this shard under `limits`. Overwrites the fields
    /// that come from the suites, since a spreadsheet may have changed them.
    pub(super) fn restore_rows(
        &self,
        results: &mut MergedResults,
        limits: &Limits,
    ) -> Result<(), RowConflict> {
        let (first_position, mut jobs) = (self.build_first_position(limits), self.iter_jobs());
        for (row, position) in results.iter_mut() {
            let search_number = position.search_number;
            if *position != (RunPosition { search_number, ..first_position }) {
                return Err(RowConflict::DifferentExperiment);
            }
            let job = jobs.find(|job| job.search_number == search_number).filter(|job| {
                job.instance_number == row.case && self.solver_names[job.solver_index] == row.solver
            });
            let Some(job) = job else {
                let (solver, instance_number) = (row.solver.clone(), row.case);
                return Err(RowConflict::UnknownSearch { search_number, solver, instance_number });
            };
            self.label_row(job, row);
        }
        Ok(())
    }

    /// Sets the fields of `row` that identify the instance and the solver of `job`.
    fn label_row(&self, job: Job, row: &mut Row) {
        row.suite = self.suites[job.suite_index].name.clone();
        row.difficulty = self.runner.get_difficulty(job).to_owned();
        row.solver = self.solver_names[job.solver_index].clone();
        row.case = job.instance_number;
        self.runner.label_row(job, row);
    }

    /// Returns the suite and difficulty names of the shard's instances, run-length encoded.
    pub(super) fn list_difficulty_ranges(&self) -> Vec<DifficultyRange> {
        let mut ranges: Vec<DifficultyRange> = Vec::new();
        for job in self.iter_jobs() {
            let suite = &self.suites[job.suite_index].name;
            let difficulty = self.runner.get_difficulty(job);
            if !ranges
                .last()
                .is_some_and(|last| last.suite == *suite && last.difficulty == difficulty)
            {
                ranges.push(DifficultyRange {
                    difficulty: difficulty.to_owned(),
                    first_instance_number: job.instance_number,
                    suite: suite.clone(),
                });
            }
        }
        ranges
    }

    /// Returns the jobs of the shard, ordered by suite, instance and solver.
    fn iter_jobs(&self) -> impl Iterator<Item = Job> + Send {
        let solver_count = self.solver_names.len();
        let instances = self.suites.iter().enumerate().flat_map(|(suite_index, suite)| {
            (0..suite.instance_count).map(move |instance_index| (suite_index, instance_index))
        });
        let instances = instances.zip(1..).filter(|&(_, number)| self.shard.contains(number));
        instances.flat_map(move |((suite_index, instance_index), instance_number)| {
            (0..solver_count).map(move |solver_index| Job {
                suite_index,
                instance_index,
                solver_index,
                instance_number,
                search_number: (instance_number - 1) * solver_count + solver_index + 1,
            })
        })
    }

    pub(super) fn build_settings(&self, limits: &Limits) -> RunSettings {
        let seconds = limits.time.map(|time| time.as_secs_f64());
        RunSettings {
            limits: SearchLimits { bytes: limits.memory, seconds },
            repeat_count: self.repeat_count,
            solvers: self.solver_names.clone(),
            suites: self.suites.clone(),
            tier: self.tier.map(|tier| tier.name().to_owned()),
            version: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }

    /// Returns the `RunPosition` of search 1. The shard's other rows differ only in `search_number`.
    fn build_first_position(&self, limits: &Limits) -> RunPosition {
        let instance_count: usize = self.suites.iter().map(|suite| suite.instance_count).sum();
        RunPosition {
            search_number: 1,
            search_count: instance_count * self.solver_names.len(),
            shard_number: self.shard.number,
            shard_count: self.shard.count.min(instance_count),
            run_digest: self.build_settings(limits).compute_digest(),
        }
    }
}

pub(super) fn is_interrupted(limits: &Limits) -> bool {
    limits.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
}

/// Keeps the first solver of each name, and returns the names.
fn deduplicate_solvers(solvers: &mut Vec<SolverConfig>) -> Vec<String> {
    let mut names = HashSet::new();
    solvers.retain(|solver| names.insert(solver.to_string()));
    solvers.iter().map(SolverConfig::to_string).collect()
}

fn rename_duplicate_suites(mut suites: Vec<SuiteMetadata>) -> Vec<SuiteMetadata> {
    let mut names = HashSet::new();
    for suite in &mut suites {
        let (original_name, mut copy_number) = (suite.name.clone(), 1);
        while !names.insert(suite.name.clone()) {
            copy_number += 1;
            suite.name = format!("{original_name} ({copy_number})");
        }
    }
    suites
}
