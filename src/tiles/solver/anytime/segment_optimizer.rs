//! Shortens a subproblem's solution by solving segments of it again with beam search.

use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use super::incumbent::Subproblem;
use crate::search::{Budget, Cores, Stats};
use crate::tiles::solver::learned_beam::LearnedBeamSearch;
use crate::tiles::{Move, State};

/// The maximum beam width. Wider beams barely shorten solutions, and do not fit the CPU caches.
const MAX_WIDTH: usize = 1 << 20;
/// The number of final moves over which a beam narrows, since width gains little near the goal.
const TAPER_LENGTH: f64 = 40.0;
/// The exponent of the taper: within it, the width is proportional to this power of the remaining
/// moves.
const TAPER_EXPONENT: f64 = 3.0;
/// The number of full levels of work that a beam keeps in reserve, so that it ends before its
/// deadline.
const RESERVE_LEVELS: f64 = 2.0;
/// Pseudo-counts added to a beam's measured expansion rate, which define it at depth 0.
const PRIOR_EXPANSIONS: u64 = 100;
const PRIOR_SECONDS: f64 = 1e-4;

/// The memory model of a beam. A node is two packed arrays and this many bytes.
const NODE_OVERHEAD_BYTES: usize = 24;
/// Each unit of width takes this many nodes, plus this many bytes of other buffers.
const NODES_PER_WIDTH: usize = 6;
const OVERHEAD_BYTES_PER_WIDTH: usize = 600;
/// Each node of an earlier level keeps an edge, until all edges reach the maximum size.
const EDGE_BYTES: usize = 8;
const MAX_HISTORY_BYTES: usize = 1 << 20;

/// The whole solution in both directions. On one core the first search uses all the time, since one
/// wide beam finds shorter solutions than two narrow ones.
pub(super) const FULL_PATH_SEGMENTS: [Segment; 2] =
    [Segment::forward(0..8), Segment::backward(0..8)];

/// A part of a solution, in eighths of its length, and the direction in which to search it.
pub(super) struct Segment {
    eighths: Range<usize>,
    is_backward: bool,
}

impl Segment {
    pub const fn forward(eighths: Range<usize>) -> Self {
        Self { eighths, is_backward: false }
    }

    pub const fn backward(eighths: Range<usize>) -> Self {
        Self { eighths, is_backward: true }
    }
}

#[derive(Clone, Copy)]
pub(super) struct SegmentOptimizer<'a> {
    pub budget: &'a Budget<'a>,
    pub cores: &'a Cores,
    /// A lower bound on the length of the subproblem's solution.
    pub lower_bound: usize,
    /// The caller's other memory use.
    pub held_bytes: u64,
}

impl SegmentOptimizer<'_> {
    /// Searches `segments`, in parallel if cores are idle, and keeps the shortest result. Each beam
    /// has a width of at most `width`, adapted so that it finishes by `deadline`.
    pub fn run(
        &self,
        subproblem: &mut Subproblem,
        segments: &[Segment],
        width: usize,
        deadline: Duration,
    ) -> Stats {
        let (best, stats) = (Mutex::new(subproblem), Mutex::new(Stats::default()));
        let width =
            self.limit_width_to_memory(width.min(MAX_WIDTH), &best.lock().expect("not poisoned"));
        self.cores.for_each(segments.iter(), |segment| {
            let original = best.lock().expect("not poisoned").clone();
            if original.moves.len() <= self.lower_bound || self.budget.elapsed() >= deadline {
                return;
            }
            let (moves, search_stats) = self.solve_segment(&original, segment, width, deadline);
            let mut stats = stats.lock().expect("not poisoned");
            let peak_bytes = stats.peak_bytes + search_stats.peak_bytes;
            stats.merge_sequential(&Stats { peak_bytes, ..search_stats });
            let best = &mut best.lock().expect("not poisoned").moves;
            if let Some(moves) = moves.filter(|moves| moves.len() < best.len()) {
                *best = moves;
            }
        });
        stats.into_inner().expect("not poisoned")
    }

    /// Halves `width` until one beam per core fits the memory limit.
    fn limit_width_to_memory(&self, mut width: usize, subproblem: &Subproblem) -> usize {
        let node_bytes =
            2 * (subproblem.goal.tiles().len() + 2).next_power_of_two() + NODE_OVERHEAD_BYTES;
        let get_beam_bytes = |width: usize| {
            width * (NODES_PER_WIDTH * node_bytes + OVERHEAD_BYTES_PER_WIDTH)
                + (width * subproblem.moves.len() * EDGE_BYTES).min(MAX_HISTORY_BYTES)
        };
        let get_total_bytes =
            |width| self.held_bytes + (self.cores.thread_count() * get_beam_bytes(width)) as u64;
        while width > 1 && self.budget.check_memory(get_total_bytes(width)).is_err() {
            width /= 2;
        }
        width
    }

    fn solve_segment(
        &self,
        original: &Subproblem,
        segment: &Segment,
        max_width: usize,
        deadline: Duration,
    ) -> (Option<Vec<Move>>, Stats) {
        let bounds = [segment.eighths.start, segment.eighths.end];
        let [first, last] = bounds.map(|eighth| original.moves.len() * eighth / 8);
        let mut endpoints =
            [first, last].map(|count| apply_moves(&original.start, &original.moves[..count]));
        if segment.is_backward {
            endpoints.reverse();
        }
        // All paths between two states have the same parity, so an improvement saves at least 2
        // moves.
        let (max_depth, start_time) =
            ((last - first).saturating_sub(2) as u32, self.budget.elapsed());
        let get_width = |depth: u32, expanded: u64| {
            let now = self.budget.elapsed();
            let expansions_per_second = (expanded + PRIOR_EXPANSIONS) as f64
                / ((now - start_time).as_secs_f64() + PRIOR_SECONDS);
            let remaining_expansions =
                expansions_per_second * deadline.saturating_sub(now).as_secs_f64();
            (compute_expansion_share(f64::from(max_depth - depth)) * remaining_expansions)
                .clamp(1.0, max_width as f64) as usize
        };
        let ([start, goal], budget) = (&endpoints, self.budget);
        let outcome = LearnedBeamSearch { start, goal, max_depth }.run(&get_width, budget);
        let moves = outcome.path.ok().map(|path| {
            let mut replacement: Vec<_> = path.into_iter().map(Move::from_action).collect();
            if segment.is_backward {
                replacement = replacement.into_iter().rev().map(Move::opposite).collect();
            }
            [&original.moves[..first], &replacement, &original.moves[last..]].concat()
        });
        (moves, outcome.stats)
    }
}

/// Returns the fraction of the remaining expansions to spend on a level `remaining_moves` from the
/// goal.
fn compute_expansion_share(remaining_moves: f64) -> f64 {
    // `level_count` is the integral of the taper: the remaining work in multiples of this level's
    // width.
    let mean_width = 1.0 / (TAPER_EXPONENT + 1.0);
    let level_count = if remaining_moves < TAPER_LENGTH {
        remaining_moves * mean_width
    } else {
        remaining_moves - (1.0 - mean_width) * TAPER_LENGTH
    };
    1.0 / (level_count + RESERVE_LEVELS)
}

pub(super) fn apply_moves(start: &State, moves: &[Move]) -> State {
    let mut board = start.clone();
    moves.iter().for_each(|&step| _ = board.apply(step));
    board
}
