//! Divides the time of one call among reductions, beam searches and the optimality proof.
//!
//! The constants are tuning parameters: they affect solution lengths, never correctness. A constant
//! named `*_DIVISOR` gives a phase the available time divided by its value.

use std::time::Duration;

use super::incumbent::{Incumbent, get_max_subproblem_cells};
use super::reduction::Reduction;
use super::segment_optimizer::{FULL_PATH_SEGMENTS, Segment, SegmentOptimizer};
use super::window_optimizer::optimize_windows;
use crate::search::Action;
use crate::tiles::Move;
use crate::tiles::heuristics::learned::LearnedEvaluator;
use crate::tiles::move_sequence::MoveSequence;
use crate::tiles::solver::context::SolveContext;
use crate::tiles::solver::optimal::OptimalSolver;

/// The time spent improving the first solution if the caller sets no time limit.
pub(super) const DEFAULT_IMPROVEMENT_TIME: Duration = Duration::from_secs(1);

/// The proof attempt that precedes repeated reductions.
const PRE_REDUCTION_PROOF_DIVISOR: u32 = 50;
/// The weight of a subproblem move, relative to a prefix move, when reductions get their time
/// share.
const SUBPROBLEM_MOVE_WEIGHT: f64 = 20.0;
/// The increase in lookahead depth between two reductions, and the maximum depth.
const LOOKAHEAD_INCREMENT: u32 = 2;
const MAX_LOOKAHEAD_DEPTH: u32 = 31;
/// A reduction starts only if this multiple of the previous one's duration is available.
const REDUCTION_TIME_GROWTH: u32 = 2;

/// The width of the first beam search, which runs forward.
const FIRST_BEAM_WIDTH: usize = 16;
/// The width and the time of the second beam search, which runs backward.
const SECOND_BEAM_WIDTH: usize = 256;
const SECOND_BEAM_DIVISOR: u32 = 8;
/// The rounds of beam searches whose width is limited only by time. The short rounds provide a good
/// solution in case of an interrupt, and tighten the depth limit of the last round.
const BEAM_ROUND_DIVISORS: [u32; 4] = [4096, 256, 16, 1];
/// A round other than the last is skipped unless it is longer than this, since setup would
/// dominate.
const MIN_BEAM_ROUND_TIME: Duration = Duration::from_millis(40);
/// The rounds that share any time that the full-path searches leave, as they do when they fail.
const PARTIAL_SEGMENT_ROUNDS: [[Segment; 2]; 3] = [
    [Segment::forward(4..8), Segment::backward(0..4)],
    [Segment::backward(0..5), Segment::forward(3..8)],
    [Segment::forward(2..6), Segment::forward(6..8)],
];

/// No proof is attempted once the lower bound reaches this many moves.
const MAX_PROOF_BOUND: u64 = 4096;
/// The proof is given the incumbent only if that is shorter than this, which bounds the copy.
const MAX_PROOF_INCUMBENT_LENGTH: u64 = 2 * MAX_PROOF_BOUND;
/// The first proof attempt, out of at most [`DEFAULT_IMPROVEMENT_TIME`].
const INITIAL_PROOF_DIVISOR: u32 = 200;
/// The second proof attempt as a multiple of the first, with and without pattern databases.
const SECOND_PROOF_FACTOR_WITH_PDB: u32 = 25;
const SECOND_PROOF_FACTOR_WITHOUT_PDB: u32 = 2;
/// A later proof attempt. It starts only if the proof is estimated to finish within it.
const PROOF_RETRY_DIVISOR: u32 = 2;
/// The difference between consecutive IDA* thresholds, by parity.
const THRESHOLD_INCREMENT: f64 = 2.0;
/// An optimistic ratio between the durations of consecutive IDA* iterations.
const ITERATION_TIME_GROWTH: f64 = 5.0;
/// The expected completed fraction of the iteration in which a proof attempt stopped.
const COMPLETED_ITERATION_FRACTION: f64 = 0.5;
/// With pattern databases, beam searches get the larger of these two times, and the proof the rest.
const MIN_BEAM_TIME: Duration = Duration::from_secs(2);
const BEAM_TIME_DIVISOR: u32 = 5;

/// The maximum solution length for window optimization. Above it, reductions save more moves.
const MAX_WINDOW_OPTIMIZED_LENGTH: u64 = 1 << 14;
/// The window sizes below the subproblem's: the capacities of the learned evaluator's state types.
const SMALL_WINDOW_CELLS: [usize; 3] = [
    LearnedEvaluator::<32>::MAX_CELLS,
    LearnedEvaluator::<64>::MAX_CELLS,
    LearnedEvaluator::<128>::MAX_CELLS,
];
/// The initial beam width for windows, and the factor by which it grows after a stalled pass.
const INITIAL_WINDOW_BEAM_WIDTH: usize = 4;
const WINDOW_BEAM_WIDTH_GROWTH: usize = 4;
/// A pass has stalled if it shortens the solution by less than this percentage.
const MIN_PASS_GAIN_PERCENT: usize = 2;
/// The proof attempt after a stalled pass, and the maximum gap between the incumbent and the lower
/// bound at which it is made.
const STALLED_PROOF_DIVISOR: u32 = 3;
const MAX_PROVABLE_GAP: u64 = 24;

/// The lookahead depth and the duration of the latest completed reduction.
pub(super) struct ReductionProgress {
    pub lookahead_depth: u32,
    pub duration: Duration,
}

impl Default for ReductionProgress {
    fn default() -> Self {
        Self { lookahead_depth: 1, duration: Duration::ZERO }
    }
}

/// Improves an incumbent until a deadline. All times are measured by the context's budget.
pub(super) struct AnytimeScheduler<'a, 'b> {
    pub context: &'b mut SolveContext<'a>,
    pub proof: &'b mut OptimalSolver,
    pub reduction_progress: &'b mut ReductionProgress,
    pub incumbent: Incumbent,
    /// The size of the previous call's solution, which stays in memory during this call.
    pub retained_bytes: u64,
    pub deadline: Duration,
}

impl AnytimeScheduler<'_, '_> {
    /// Returns the best solution at the deadline, at an interrupt, or once it is proven optimal.
    pub fn run(mut self) -> Incumbent {
        self.repeat_reduction();
        self.optimize_solution();
        self.incumbent
    }

    /// Ends the current phase, and returns the time until the deadline. The result is zero if the
    /// search is interrupted or the incumbent is proven optimal.
    fn poll_remaining_time(&self) -> Duration {
        let budget = self.context.budget;
        budget.set_phase_deadline(Some(self.deadline));
        let is_finished = self.compute_gap() == 0 || budget.check_time().is_err();
        if is_finished { Duration::ZERO } else { self.deadline.saturating_sub(budget.elapsed()) }
    }

    /// Returns the time at which a phase that starts now and has `timeout` must end.
    fn compute_phase_deadline(&self, timeout: Duration) -> Duration {
        self.deadline.min(self.context.budget.elapsed().saturating_add(timeout))
    }

    /// Returns the number of moves by which the incumbent exceeds the lower bound.
    fn compute_gap(&self) -> u64 {
        self.incumbent.len().saturating_sub(self.context.totals.lower_bound)
    }

    fn compute_held_bytes(&self) -> u64 {
        self.retained_bytes + MoveSequence::compute_bytes(self.incumbent.len())
    }

    /// Repeats the reduction with increasing lookahead, for a share of the time that grows with the
    /// prefix's share of the solution.
    fn repeat_reduction(&mut self) {
        let SolveContext { puzzle, budget, .. } = *self.context;
        let prefix_weight = self.incumbent.prefix.len() as f64;
        let subproblem_weight =
            SUBPROBLEM_MOVE_WEIGHT * self.incumbent.subproblem.moves.len() as f64;
        if prefix_weight == 0.0 {
            return;
        }
        // A short scramble can extend beyond the subproblem and still be easy to solve optimally.
        self.advance_proof(self.poll_remaining_time() / PRE_REDUCTION_PROOF_DIVISOR);
        let time_share = prefix_weight / (prefix_weight + subproblem_weight);
        let deadline = self.compute_phase_deadline(self.poll_remaining_time().mul_f64(time_share));
        budget.set_phase_deadline(Some(deadline));
        while let lookahead_depth = self.reduction_progress.lookahead_depth + LOOKAHEAD_INCREMENT
            && lookahead_depth <= MAX_LOOKAHEAD_DEPTH
            && self.compute_gap() > 0
            && let start_time = budget.elapsed()
            && start_time + REDUCTION_TIME_GROWTH * self.reduction_progress.duration <= deadline
            && let Ok(candidate) = Incumbent::construct(
                &puzzle.start,
                &puzzle.goal,
                lookahead_depth,
                budget,
                self.compute_held_bytes(),
            )
        {
            let move_count = candidate.len() + self.incumbent.len();
            let bytes = self.retained_bytes
                + Reduction::estimate_bytes(puzzle.goal.tiles().len() as u64, move_count);
            let stats = &mut self.context.totals.stats;
            stats.peak_bytes = stats.peak_bytes.max(bytes);
            if candidate.len() < self.incumbent.len() {
                self.incumbent = candidate;
            }
            *self.reduction_progress =
                ReductionProgress { lookahead_depth, duration: budget.elapsed() - start_time };
        }
    }

    /// Divides the time between the subproblem and window optimization, in proportion to the
    /// lengths of the subproblem's solution and of the prefix.
    fn optimize_solution(&mut self) {
        let (prefix_length, length) = (self.incumbent.prefix.len(), self.incumbent.len());
        if prefix_length == 0 || length > MAX_WINDOW_OPTIMIZED_LENGTH {
            return self.optimize_subproblem();
        }
        let deadline = self.deadline;
        self.deadline -= self.poll_remaining_time().mul_f64(prefix_length as f64 / length as f64);
        self.optimize_subproblem();
        self.deadline = deadline;
        self.run_window_passes();
    }

    /// Optimizes windows of the whole solution until the deadline, widening the beams when a pass
    /// stalls.
    fn run_window_passes(&mut self) {
        let SolveContext { puzzle, budget, .. } = *self.context;
        let max_window_cells = get_max_subproblem_cells(puzzle.goal.shape());
        let mut width = INITIAL_WINDOW_BEAM_WIDTH;
        while !self.poll_remaining_time().is_zero() {
            // Later calls skip reductions, which are rarely shorter than an optimized solution.
            self.reduction_progress.lookahead_depth = MAX_LOOKAHEAD_DEPTH;
            let mut moves: Vec<_> = self.incumbent.moves().collect();
            let previous_length = moves.len();
            let held_bytes = self.compute_held_bytes() + size_of_val(&moves[..]) as u64;
            let optimizer =
                SegmentOptimizer { budget, cores: &puzzle.cores, lower_bound: 0, held_bytes };
            for max_cells in SMALL_WINDOW_CELLS.into_iter().chain([max_window_cells]) {
                let stats =
                    optimize_windows(&mut moves, (max_cells, width), optimizer, self.deadline);
                self.context.totals.stats.merge_sequential(&stats);
            }
            let has_stalled = moves.len() * 100 > previous_length * (100 - MIN_PASS_GAIN_PERCENT);
            self.incumbent.replace_moves(moves);
            if has_stalled {
                width = width.saturating_mul(WINDOW_BEAM_WIDTH_GROWTH);
                if self.compute_gap() <= MAX_PROVABLE_GAP {
                    self.advance_proof(self.poll_remaining_time() / STALLED_PROOF_DIVISOR);
                }
            }
        }
    }

    /// Runs beam searches of increasing width on the subproblem, and the proof whenever it is
    /// estimated to finish in time.
    fn optimize_subproblem(&mut self) {
        let total_time = self.poll_remaining_time();
        let has_pdb = self.context.puzzle.goal.shape().has_tables();
        let [forward, backward] = FULL_PATH_SEGMENTS;
        let initial_proof_timeout =
            total_time.min(DEFAULT_IMPROVEMENT_TIME) / INITIAL_PROOF_DIVISOR;
        self.optimize_segments(&[forward], FIRST_BEAM_WIDTH, total_time);
        self.advance_proof(initial_proof_timeout);
        self.optimize_segments(&[backward], SECOND_BEAM_WIDTH, total_time / SECOND_BEAM_DIVISOR);
        let proof_factor =
            if has_pdb { SECOND_PROOF_FACTOR_WITH_PDB } else { SECOND_PROOF_FACTOR_WITHOUT_PDB };
        let mut proof_timeout = proof_factor * initial_proof_timeout;
        self.advance_proof(proof_timeout);

        let beam_time =
            if has_pdb { MIN_BEAM_TIME.max(total_time / BEAM_TIME_DIVISOR) } else { total_time };
        let final_proof_time = total_time.saturating_sub(beam_time);
        for divisor in BEAM_ROUND_DIVISORS {
            let retry_timeout = self.poll_remaining_time() / PROOF_RETRY_DIVISOR;
            if proof_timeout < retry_timeout
                && self.estimate_proof_seconds(proof_timeout) < retry_timeout.as_secs_f64()
            {
                proof_timeout = retry_timeout;
                self.advance_proof(proof_timeout);
            }
            let timeout = self.poll_remaining_time().saturating_sub(final_proof_time) / divisor;
            if divisor == 1 || timeout > MIN_BEAM_ROUND_TIME {
                self.optimize_segments(&FULL_PATH_SEGMENTS, usize::MAX, timeout);
            }
        }
        for (index, segments) in PARTIAL_SEGMENT_ROUNDS.iter().enumerate() {
            let remaining_rounds = (PARTIAL_SEGMENT_ROUNDS.len() - index) as u32;
            let timeout =
                self.poll_remaining_time().saturating_sub(final_proof_time) / remaining_rounds;
            self.optimize_segments(segments, usize::MAX, timeout);
        }
        self.advance_proof(self.poll_remaining_time());
    }

    /// Estimates the time to prove the incumbent optimal, if reaching the current lower bound took
    /// `previous_timeout`.
    fn estimate_proof_seconds(&self, previous_timeout: Duration) -> f64 {
        let iteration_count =
            self.compute_gap() as f64 / THRESHOLD_INCREMENT - COMPLETED_ITERATION_FRACTION;
        previous_timeout.as_secs_f64() * ITERATION_TIME_GROWTH.powf(iteration_count)
    }

    /// Searches `segments` of the subproblem's solution, with beams that finish within `timeout`.
    fn optimize_segments(&mut self, segments: &[Segment], max_width: usize, timeout: Duration) {
        if self.poll_remaining_time().is_zero() || timeout.is_zero() {
            return;
        }
        let SolveContext { puzzle, budget, .. } = *self.context;
        let lower_bound =
            (self.context.totals.lower_bound as usize).saturating_sub(self.incumbent.prefix.len());
        let held_bytes = self.compute_held_bytes();
        let optimizer = SegmentOptimizer { budget, cores: &puzzle.cores, lower_bound, held_bytes };
        let deadline = self.compute_phase_deadline(timeout);
        let stats = optimizer.run(&mut self.incumbent.subproblem, segments, max_width, deadline);
        self.context.totals.stats.merge_sequential(&stats);
    }

    /// Runs IDA* for up to `timeout`. It raises the lower bound, and may find an optimal solution.
    fn advance_proof(&mut self, timeout: Duration) {
        if self.poll_remaining_time().is_zero()
            || self.context.totals.lower_bound >= MAX_PROOF_BOUND
        {
            return;
        }
        self.context.budget.set_phase_deadline(Some(self.compute_phase_deadline(timeout)));
        let actions = (self.incumbent.len() < MAX_PROOF_INCUMBENT_LENGTH)
            .then(|| self.incumbent.moves().map(|step| step as Action).collect::<Vec<_>>());
        if let Ok(Some(path)) = self.proof.advance(self.context, actions.as_deref(), u64::MAX) {
            self.incumbent.replace_moves(path.into_iter().map(Move::from_action));
        }
    }
}
