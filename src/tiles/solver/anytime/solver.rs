//! The entry point of the anytime search, and its state between calls.

use std::sync::Arc;
use std::time::Duration;

use super::incumbent::{Incumbent, Subproblem};
use super::reduction::{Reduction, solve_path_or_cycle};
use super::scheduler::{AnytimeScheduler, DEFAULT_IMPROVEMENT_TIME, ReductionProgress};
use crate::search::{Stats, Status};
use crate::tiles::move_sequence::MoveSequence;
use crate::tiles::solver::context::SolveContext;
use crate::tiles::solver::dispatch::HeuristicInstance;
use crate::tiles::solver::optimal::OptimalSolver;
use crate::tiles::{Algorithm, Criterion, Puzzle, Shape};

/// The fraction of the time limit that the first reduction may use. The rest is for the replay that
/// verifies the solution, which takes up to a fifth as long.
const FIRST_REDUCTION_TIME_FRACTION: f64 = 0.85;
/// The time reserved for writing the solution, as a multiple of the first reduction's time.
const OUTPUT_TIME_FACTOR: f64 = 1.5;
/// The approximate length of a reduction per unit of Manhattan distance on a large square board.
const MOVES_PER_MANHATTAN_UNIT: u64 = 3;

/// The state of an anytime search between calls.
pub(in crate::tiles::solver) struct AnytimeSolver {
    /// The best solution, shared with the caller, and the subproblem that its last moves solve.
    best: Option<(Arc<MoveSequence>, Subproblem)>,
    /// The part of each call's time limit that is reserved for writing the solution.
    output_time: Duration,
    reduction_progress: ReductionProgress,
    proof: OptimalSolver,
}

impl AnytimeSolver {
    pub fn new() -> Self {
        Self {
            best: None,
            output_time: Duration::ZERO,
            reduction_progress: ReductionProgress::default(),
            proof: OptimalSolver::for_anytime_search(),
        }
    }

    /// Searches until the time limit or a proof of optimality, and returns the best solution. A
    /// later call continues from that solution and from the lower bound.
    pub fn run(&mut self, context: &mut SolveContext) -> Result<Arc<MoveSequence>, Status> {
        let (Puzzle { start, goal, limits, .. }, budget) = (context.puzzle, context.budget);
        (context.totals.algorithm, context.totals.heuristic) =
            (Algorithm::Auto, Criterion::Learned.name());
        if context.totals.stats.enqueued == 0 {
            // The start state is counted, as in every search.
            context.totals.stats.merge_sequential(&Stats {
                enqueued: 1,
                max_queue: 1,
                ..Stats::default()
            });
        }
        if goal.shape().is_line() {
            return Ok(Arc::new(solve_path_or_cycle(start, goal)));
        }
        let (incumbent, retained_bytes) = match &self.best {
            None => (self.construct_first_solution(context)?, 0),
            Some((moves, subproblem)) => {
                // The caller may still hold `moves`, so the search continues on a copy.
                let bytes = MoveSequence::compute_bytes(moves.len() as u64);
                if moves.len() as u64 <= context.totals.lower_bound
                    || budget.check_memory(2 * bytes).is_err()
                {
                    return Ok(moves.clone());
                }
                (Incumbent::from_parts(MoveSequence::clone(moves), subproblem.clone()), bytes)
            }
        };
        let deadline = match limits.time {
            Some(limit) => limit.saturating_sub(self.output_time),
            None => budget.elapsed() + DEFAULT_IMPROVEMENT_TIME,
        };
        let Self { proof, reduction_progress, .. } = self;
        let scheduler = AnytimeScheduler {
            context,
            proof,
            reduction_progress,
            incumbent,
            retained_bytes,
            deadline,
        };
        let (moves, subproblem) = scheduler.run().into_parts();
        budget.set_phase_deadline(None);
        context.is_interrupted = budget.check_time() == Err(Status::Interrupted);
        context.totals.heuristic = Criterion::Learned.name();

        // An improved incumbent can still be longer, if fewer moves cancel at its boundary.
        let previous = self.best.take().filter(|(previous, _)| previous.len() < moves.len());
        Ok(self.best.insert(previous.unwrap_or_else(|| (Arc::new(moves), subproblem))).0.clone())
    }

    fn construct_first_solution(
        &mut self,
        context: &mut SolveContext,
    ) -> Result<Incumbent, Status> {
        let (Puzzle { start, goal, limits, .. }, budget) = (context.puzzle, context.budget);
        let totals = &mut *context.totals;
        let estimate_bytes =
            |move_count| Reduction::estimate_bytes(goal.tiles().len() as u64, move_count);
        budget
            .check_memory(estimate_bytes(estimate_move_count(goal.shape(), totals.lower_bound)))?;
        totals.raise_lower_bound(HeuristicInstance::LinearConflict.evaluate(start, goal) as u64);
        budget.report_lower_bound(totals.lower_bound);

        budget.set_phase_deadline(
            limits.time.map(|limit| limit.mul_f64(FIRST_REDUCTION_TIME_FRACTION)),
        );
        let progress = &mut self.reduction_progress;
        let incumbent = Incumbent::construct(start, goal, progress.lookahead_depth, budget, 0)?;
        progress.duration = budget.elapsed();
        self.output_time = progress.duration.mul_f64(OUTPUT_TIME_FACTOR);
        totals.stats.peak_bytes = estimate_bytes(incumbent.len());
        Ok(incumbent)
    }
}

/// Estimates the length of a reduction. Narrow boards need more moves: 50% more on two rows.
fn estimate_move_count(shape: Shape, manhattan_distance: u64) -> u64 {
    let short_side = shape.rows().min(shape.cols()) as u64;
    MOVES_PER_MANHATTAN_UNIT * (manhattan_distance + manhattan_distance / short_side)
}
