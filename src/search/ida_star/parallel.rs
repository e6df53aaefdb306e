//! One iteration of IDA* as a queue of subtrees, which any number of threads search.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::depth_first::{DepthFirstSearch, IterationContext};
use crate::search::tree::{NodeOf, TreeExpander, reconstruct_path};
use crate::search::{Action, Cores, Domain, FrontierNode, Heuristic, Search, Stats, Status};

/// The maximum number of subtrees in a task.
const SUBTREES_PER_TASK: usize = 8;
/// The intended number of expansions in a subtree.
const EXPANSIONS_PER_SUBTREE: u64 = 512;
/// The minimum number of subtrees for each thread, for load balancing.
const MIN_SUBTREES_PER_THREAD: usize = 64;
/// The maximum memory of the subtree roots for each thread.
const MAX_ROOT_BYTES_PER_THREAD: usize = 1 << 20;
/// The roots take at most the memory limit divided by this.
const ROOT_MEMORY_DIVISOR: u64 = 16;

/// A depth-first search, and the task that it has begun and not finished.
struct Worker<D: Domain, H: Heuristic<D>> {
    dfs: DepthFirstSearch<D, H>,
    task_index: Option<usize>,
}

pub(super) struct ParallelIteration<D: Domain, H: Heuristic<D>> {
    /// The root of each subtree, and the path to it from the start.
    roots: Vec<NodeOf<D, H>>,
    root_paths: Vec<Vec<Action>>,
    root_bytes: u64,
    /// Ranges of `roots` of equal depth.
    tasks: Vec<Range<usize>>,
    next_task_index: usize,
    /// The workers that no thread is running, those with unfinished tasks last.
    workers: Vec<Worker<D, H>>,
}

impl<D: Domain, H: Heuristic<D>> ParallelIteration<D, H> {
    /// Expands the top of the tree breadth first with `expander`, for an iteration of about
    /// `expected_size` expansions. Returns `None` if the tree ends or reaches a goal within that part.
    pub fn split_tree(
        search: &Search<D, H>,
        context: &IterationContext,
        root: &NodeOf<D, H>,
        (expected_size, thread_count): (u64, usize),
        expander: &mut TreeExpander<H::Probe>,
    ) -> Result<Option<Self>, Status> {
        let node_bytes = size_of::<NodeOf<D, H>>() + search.domain.heap_bytes();
        let max_bytes = (search.budget.get_memory_limit() / ROOT_MEMORY_DIVISOR)
            .min((MAX_ROOT_BYTES_PER_THREAD * thread_count) as u64);
        let subtree_count = ((expected_size / EXPANSIONS_PER_SUBTREE) as usize)
            .max(MIN_SUBTREES_PER_THREAD * thread_count)
            .min((max_bytes as usize / node_bytes).max(thread_count));
        let mut levels = vec![vec![root.clone()]];
        while let [.., level] = &levels[..]
            && level.len() < subtree_count
        {
            let (depth, mut successors) = (levels.len() as u32 - 1, Vec::new());
            expander.expand_level(
                (search, context.fsm),
                (level, depth),
                context.threshold,
                &mut successors,
            );
            search.budget.check_time()?;
            if successors.is_empty()
                || successors.iter().any(|node| search.domain.is_goal(&node.state))
            {
                return Ok(None);
            }
            levels.push(successors);
        }
        let get_path = |index| reconstruct_path(levels[1..].iter().map(Vec::as_slice), index).1;
        let root_paths = (0..levels[levels.len() - 1].len()).map(get_path).collect();
        Ok(levels.pop().map(|roots| Self::from_roots(search, roots, root_paths)))
    }

    /// Creates an iteration of the subtrees at the ends of `paths` from `root`. It omits those that
    /// the heuristic or the move pruning excludes.
    pub fn from_paths(
        search: &Search<D, H>,
        context: &IterationContext,
        root: &NodeOf<D, H>,
        paths: &[Vec<Action>],
    ) -> Self {
        let (mut expander, mut successors) = (TreeExpander::new(), Vec::new());
        let mut follow_path = |path: &Vec<Action>| {
            (0..).zip(path).try_fold(root.clone(), |node, (depth, &action)| {
                expander.expand_level(
                    (search, context.fsm),
                    (&[node], depth),
                    context.threshold,
                    &mut successors,
                );
                successors.drain(..).find(|node| node.edge.action() == action)
            })
        };
        let (roots, paths) =
            paths.iter().filter_map(|path| Some((follow_path(path)?, path.clone()))).unzip();
        Self::from_roots(search, roots, paths)
    }

    fn from_roots(
        search: &Search<D, H>,
        roots: Vec<NodeOf<D, H>>,
        root_paths: Vec<Vec<Action>>,
    ) -> Self {
        let same_depth_groups = root_paths.chunk_by(|a, b| a.len() == b.len());
        let task_sizes =
            same_depth_groups.flat_map(|group| group.chunks(SUBTREES_PER_TASK)).map(<[_]>::len);
        let tasks = task_sizes
            .scan(0, |end, size| Some(std::mem::replace(end, *end + size)..*end))
            .collect();
        let node_bytes = size_of::<(NodeOf<D, H>, Vec<Action>)>() + search.domain.heap_bytes();
        let root_bytes = root_paths.iter().map(|path| (node_bytes + path.len()) as u64).sum();
        Self { roots, root_paths, root_bytes, tasks, next_task_index: 0, workers: Vec::new() }
    }

    /// Continues the iteration until all tasks are finished, and then returns `true`. Returns `false`
    /// after about `max_expansions`. The first thread calls `run_lookahead` before it takes a task.
    /// New workers take their scanner from `prototype`.
    pub fn run(
        &mut self,
        search: &Search<D, H>,
        context: &IterationContext,
        (cores, prototype): (&Cores, &DepthFirstSearch<D, H>),
        run_lookahead: &(dyn Fn() -> Result<(), Status> + Sync),
        max_expansions: u64,
    ) -> Result<bool, Status> {
        context.reserve_memory(self.stats().peak_bytes, search.budget)?;
        let next_task_index = AtomicUsize::new(self.next_task_index);
        let is_lookahead_taken = AtomicBool::new(false);
        let waiting_workers = Mutex::new(std::mem::take(&mut self.workers));
        let stopped_workers = Mutex::new(Vec::new());
        let (roots, root_paths, tasks, scanner) =
            (&self.roots, &self.root_paths, &self.tasks, &prototype.scanner);
        let run_worker = |Worker { dfs, task_index }: &mut Worker<D, H>,
                          spawn_workers_on_idle_cores: &dyn Fn()| {
            if !is_lookahead_taken.swap(true, Ordering::Relaxed) {
                run_lookahead()?;
            }
            let quota = max_expansions.div_ceil(cores.thread_count() as u64);
            let pause_at = dfs.expander.stats.expanded.saturating_add(quota);
            loop {
                let index =
                    task_index.unwrap_or_else(|| next_task_index.fetch_add(1, Ordering::Relaxed));
                let Some(task) = tasks.get(index) else { return Ok(()) };
                if task_index.replace(index).is_none() {
                    dfs.set_roots(&roots[task.clone()], root_paths[task.start].len() as u32);
                }
                if !dfs.run(search, context, &root_paths[task.clone()], pause_at)? {
                    return Ok(());
                }
                *task_index = None;
                spawn_workers_on_idle_cores();
            }
        };
        cores.run_workers(&|spawn_workers_on_idle_cores| {
            let worker = waiting_workers.lock().expect("not poisoned").pop();
            let mut worker = worker.unwrap_or_else(|| {
                let mut dfs = DepthFirstSearch::new();
                dfs.scanner = scanner.as_ref().map(|scanner| scanner.clone_boxed());
                Worker { dfs, task_index: None }
            });
            if let Err(status) = run_worker(&mut worker, spawn_workers_on_idle_cores) {
                context.stop_status.get_or_init(|| status);
            }
            stopped_workers.lock().expect("not poisoned").push(worker);
        });
        let workers = [waiting_workers, stopped_workers].map(|workers| workers.into_inner());
        self.workers =
            workers.into_iter().flat_map(|workers| workers.expect("not poisoned")).collect();
        self.workers.sort_by_key(|worker| worker.task_index.is_some());
        self.next_task_index = next_task_index.into_inner().min(self.tasks.len());
        context.check_stop_status()?;
        let are_workers_finished = self.workers.iter().all(|worker| worker.task_index.is_none());
        Ok(self.next_task_index == self.tasks.len() && are_workers_finished)
    }

    /// The combined counts of the workers.
    pub fn stats(&self) -> Stats {
        let mut stats = Stats { peak_bytes: self.root_bytes, ..Stats::default() };
        self.workers.iter().for_each(|worker| stats.merge_concurrent(&worker.dfs.expander.stats));
        stats
    }

    /// Returns the least [`TreeExpander::min_pruned_cost`] of the workers.
    pub fn get_min_pruned_cost(&self) -> u64 {
        let costs = self.workers.iter().map(|worker| worker.dfs.expander.min_pruned_cost);
        costs.min().unwrap_or(u64::MAX)
    }

    /// Returns the nodes on the workers' stacks, then the roots of the unassigned tasks.
    pub fn iterate_frontier(
        &self,
        search: &Search<D, H>,
    ) -> impl Iterator<Item = FrontierNode<D::State>> {
        let roots =
            self.roots.iter().zip(&self.root_paths).skip(self.get_first_unassigned_root_index());
        (self.workers.iter().rev().flat_map(|worker| worker.dfs.iterate_frontier(search)))
            .chain(roots.map(move |(node, path)| node.to_frontier_node(search, path.len() as u32)))
    }

    /// Returns the paths to the nodes of [`iterate_frontier`](Self::iterate_frontier).
    pub fn list_pending_paths(&self) -> Vec<Vec<Action>> {
        let mut paths = Vec::new();
        for Worker { dfs, task_index } in &self.workers {
            if let Some(index) = *task_index {
                paths
                    .extend(dfs.iterate_pending_paths(&self.root_paths[self.tasks[index].clone()]));
            }
        }
        paths.extend_from_slice(&self.root_paths[self.get_first_unassigned_root_index()..]);
        paths
    }

    fn get_first_unassigned_root_index(&self) -> usize {
        self.tasks.get(self.next_task_index).map_or(self.roots.len(), |task| task.start)
    }
}
