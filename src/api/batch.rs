//! Solves a batch of boards on several threads, and delivers the records in input order.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::config::SolverConfig;
use super::config_error::ConfigError;
use super::record::SearchRecord;
use super::resources::SearchResources;
use super::suite::Instance;
use crate::search::Observer;
use crate::tiles::{Puzzle, State, Tables};

/// A worker doubles the number of instances that it takes at once while a chunk takes less than this.
const TARGET_CHUNK_DURATION: Duration = Duration::from_millis(1);
/// The chunk size grows only on boards of up to this many cells, whose search time is bounded.
const MAX_CHUNKED_CELLS: usize = 9;
/// The divisor of the chunk size after a chunk that is too slow or whose last board is too large.
const CHUNK_SHRINK_FACTOR: usize = 4;
/// The longest estimated solution that a worker may buffer. Its record is about 30 MB of text.
const MAX_BUFFERED_MOVES: usize = 4_000_000;

/// Solves each of `instances`, and returns the records in the same order. If the interrupt flag is
/// set, the instances that have not been started have no record.
///
/// ```
/// use tilestar::api::{SolverConfig, Suite, solve_batch};
///
/// let suite = Suite::parse("mine", "871602543\n123456870", &Default::default())?;
/// let config = SolverConfig::new(&Default::default())?;
/// let records = solve_batch(&suite.instances, &config, &Default::default())?;
/// assert_eq!([records[0].length, records[1].length], [Some(22), None]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve_batch(
    instances: &[Instance],
    config: &SolverConfig,
    resources: &SearchResources,
) -> Result<Vec<SearchRecord>, ConfigError> {
    let collector = RecordCollector::default();
    Batch::new(instances, config)?.run(resources, &collector);
    Ok(collector.0.into_inner().expect("not poisoned"))
}

/// Receives the records of a [`Batch`]. To stop the batch, set the interrupt flag of its limits.
pub trait BatchSink: Sync {
    /// The output of consecutive instances, which is held until all earlier output is emitted.
    type Buffer: Default + Send;

    /// Runs the `search` of `instance` with an observer. By default, nothing is observed.
    fn observe_search<T>(
        &self,
        _instance: &Instance,
        search: impl FnOnce(&dyn Observer<State>) -> T,
    ) -> T {
        search(&())
    }

    /// Adds the `records` of `instance` to `buffer`. It is called on the worker threads, in any order.
    /// There is one record unless the batch [enumerates solutions](Batch::enumerate_optimal).
    fn append_records(
        &self,
        buffer: &mut Self::Buffer,
        instance: &Instance,
        records: impl ExactSizeIterator<Item = SearchRecord>,
    );

    /// Outputs `buffer`. It is called in input order, by one thread at a time.
    fn emit_buffer(&self, buffer: Self::Buffer);

    /// Outputs the `records` of `instance` in a batch that runs sequentially. Override it to stream
    /// a long solution instead of buffering it.
    fn emit_records(
        &self,
        instance: &Instance,
        records: impl ExactSizeIterator<Item = SearchRecord>,
    ) {
        let mut buffer = Self::Buffer::default();
        self.append_records(&mut buffer, instance, records);
        self.emit_buffer(buffer);
    }
}

#[derive(Default)]
struct RecordCollector(Mutex<Vec<SearchRecord>>);

impl BatchSink for RecordCollector {
    type Buffer = Vec<SearchRecord>;

    fn append_records(
        &self,
        buffer: &mut Self::Buffer,
        _instance: &Instance,
        records: impl ExactSizeIterator<Item = SearchRecord>,
    ) {
        buffer.extend(records);
    }

    fn emit_buffer(&self, buffer: Self::Buffer) {
        self.0.lock().expect("not poisoned").extend(buffer);
    }
}

/// Instances with a configuration that is valid for all of them. It is the streaming form of
/// [`solve_batch`].
#[derive(Clone, Debug)]
pub struct Batch<'a> {
    instances: &'a [Instance],
    config: &'a SolverConfig,
    enumerates_optimal: bool,
}

/// The progress of a parallel batch, and its reorder buffer.
#[derive(Default)]
struct WorkQueue<B> {
    /// The number of instances that workers have taken.
    started_count: usize,
    /// The number of instances whose output has been emitted.
    emitted_count: usize,
    /// The end index and the output of each completed chunk, by its start index.
    completed_chunks: BTreeMap<usize, (usize, B)>,
}

impl<'a> Batch<'a> {
    /// Fails unless `config` can search each of `instances`.
    pub fn new(instances: &'a [Instance], config: &'a SolverConfig) -> Result<Self, ConfigError> {
        config.validate_instances(instances)?;
        Ok(Self { instances, config, enumerates_optimal: false })
    }

    /// Makes the batch produce a record for each optimal solution of each instance.
    pub fn enumerate_optimal(self) -> Result<Self, ConfigError> {
        self.config.require_optimal()?;
        Ok(Self { enumerates_optimal: true, ..self })
    }

    /// Returns whether any instance is unsolvable. It runs no search.
    pub fn has_unsolvable_instance(&self) -> bool {
        self.instances.iter().any(|instance| !self.create_puzzle(instance).is_solvable())
    }

    /// Solves the instances, and passes their records to `sink`. Returns the number of instances
    /// that were searched, which is less than their total only after an interrupt.
    pub fn run(&self, resources: &SearchResources, sink: &impl BatchSink) -> usize {
        register_instance_counts(self.instances, &resources.tables);
        if self.instances.len() == 1 || self.instances.iter().any(may_have_long_solution) {
            self.solve_sequentially(resources, sink)
        } else {
            self.solve_in_parallel(resources, sink)
        }
    }

    /// As [`run`](Self::run), but each search starts after the previous records have been emitted.
    pub fn run_sequentially(&self, resources: &SearchResources, sink: &impl BatchSink) -> usize {
        register_instance_counts(self.instances, &resources.tables);
        self.solve_sequentially(resources, sink)
    }

    /// Solves the batch's only instance with [`Puzzle::solve_with_checkpoint`], and passes the record
    /// of one optimal solution to `sink`. Returns 1, the number of instances that were searched.
    #[cfg(feature = "cache")]
    pub fn run_with_checkpoint(
        &self,
        path: &std::path::Path,
        resources: &SearchResources,
        sink: &impl BatchSink,
    ) -> Result<usize, crate::tiles::CheckpointError> {
        let [instance] = self.instances else {
            return Err(crate::tiles::CheckpointError::InstanceCount(self.instances.len()));
        };
        let puzzle = resources.apply_to(self.create_puzzle(instance));
        let result =
            sink.observe_search(instance, |observer| puzzle.solve_with_checkpoint(path, observer))?;
        let record = SearchRecord::from_tiles(&instance.name, &puzzle, result);
        sink.emit_records(instance, std::iter::once(record));
        Ok(1)
    }

    fn solve_sequentially(&self, resources: &SearchResources, sink: &impl BatchSink) -> usize {
        for (index, instance) in self.instances.iter().enumerate() {
            self.solve_instance(instance, resources, sink, |records| {
                sink.emit_records(instance, records);
            });
            if resources.is_interrupted() {
                return index + 1;
            }
        }
        self.instances.len()
    }

    fn solve_in_parallel<S: BatchSink>(&self, resources: &SearchResources, sink: &S) -> usize {
        let queue = Mutex::new(WorkQueue::<S::Buffer>::default());
        let lock_queue = || queue.lock().expect("not poisoned");
        let take_chunk = |chunk_size: usize| {
            let mut queue = lock_queue();
            let chunk =
                queue.started_count..self.instances.len().min(queue.started_count + chunk_size);
            (!chunk.is_empty() && !resources.is_interrupted()).then(|| {
                queue.started_count = chunk.end;
                chunk
            })
        };
        resources.cores.run_workers(&|_| {
            let mut chunk_size = 1;
            while let Some(chunk) = take_chunk(chunk_size) {
                let (start_time, mut buffer) = (Instant::now(), S::Buffer::default());
                for instance in &self.instances[chunk.clone()] {
                    self.solve_instance(instance, resources, sink, |records| {
                        sink.append_records(&mut buffer, instance, records);
                    });
                }
                let should_grow_chunk = self.instances[chunk.end - 1].board.tiles().len()
                    <= MAX_CHUNKED_CELLS
                    && start_time.elapsed() < TARGET_CHUNK_DURATION;
                chunk_size = if should_grow_chunk {
                    chunk_size * 2
                } else {
                    chunk_size.div_ceil(CHUNK_SHRINK_FACTOR)
                };

                let queue = &mut *lock_queue();
                queue.completed_chunks.insert(chunk.start, (chunk.end, buffer));
                while let Some((end, buffer)) = queue.completed_chunks.remove(&queue.emitted_count)
                {
                    sink.emit_buffer(buffer);
                    queue.emitted_count = end;
                }
            }
        });
        lock_queue().emitted_count
    }

    fn create_puzzle(&self, instance: &Instance) -> Puzzle {
        self.config.create_puzzle(instance).expect("`Batch::new` validated the instances")
    }

    fn solve_instance(
        &self,
        instance: &Instance,
        resources: &SearchResources,
        sink: &impl BatchSink,
        deliver_records: impl FnOnce(&mut dyn ExactSizeIterator<Item = SearchRecord>),
    ) {
        let puzzle = resources.apply_to(self.create_puzzle(instance));
        let create_record = |result| SearchRecord::from_tiles(&instance.name, &puzzle, result);
        let result = if self.enumerates_optimal {
            match sink.observe_search(instance, |observer| puzzle.find_all_optimal(observer)) {
                Ok(solutions) => {
                    return deliver_records(&mut solutions.into_iter().map(Ok).map(create_record));
                }
                Err(error) => Err(error),
            }
        } else {
            sink.observe_search(instance, |observer| puzzle.solve_observed(observer))
        };
        deliver_records(&mut std::iter::once(create_record(result)));
    }
}

/// Estimates the solution length from the shape, assuming a random board.
fn may_have_long_solution(instance: &Instance) -> bool {
    let shape = instance.board.shape();
    shape.cells().saturating_mul(shape.rows() + shape.cols()) > MAX_BUFFERED_MOVES
}

/// Gives `tables` the number of solvable instances of each goal, so that `auto` can amortize the
/// load time of a larger tier over the batch.
fn register_instance_counts(instances: &[Instance], tables: &Tables) {
    let have_same_goal =
        |a: &Instance, b: &Instance| a.board.shape() == b.board.shape() && a.goal == b.goal;
    for group in instances.chunk_by(have_same_goal) {
        let Instance { board, goal, .. } = &group[0];
        if board.shape().has_tables()
            && let Ok(goal) = goal.board(board.shape())
        {
            let solvable = group.iter().filter(|instance| instance.board.can_reach(&goal));
            tables.expect(&goal, solvable.count() as u64);
        }
    }
}
