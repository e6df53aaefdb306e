//! Reaches an exact depth by random walks, each measured by an optimal search.
//!
//! Only solution lengths affect the result, never paths, so a change of solver changes no board.

use std::time::Duration;

use crate::search::{Budget, Limits, Status};
use crate::util::rng::SeededRng;
use crate::{Move, Puzzle, State};

/// The number of consecutive walks that are rejected for reducing the distance. The next one is
/// accepted, to escape a local maximum.
const MAX_RETRIES: u32 = 8;
/// The maximum length of one walk, so that the time limit is checked even for a huge depth.
const MAX_WALK_LENGTH: u32 = 1000;

pub(super) struct RandomWalkSampler<'a> {
    pub goal: &'a State,
    pub depth: u32,
    pub rng: SeededRng,
    pub limits: &'a Limits,
}

impl RandomWalkSampler<'_> {
    /// Returns a board at `depth` that satisfies `is_accepted`, or the limit that was reached
    /// first.
    pub fn find_board(
        &mut self,
        mut is_accepted: impl FnMut(&State) -> bool,
    ) -> Result<State, Status> {
        let budget = Budget::start(self.limits);
        loop {
            let board = self.walk_to_depth(&budget)?;
            if is_accepted(&board) {
                return Ok(board);
            }
        }
    }

    fn walk_to_depth(&mut self, budget: &Budget) -> Result<State, Status> {
        let (mut board, mut distance, mut retry_count) = (self.goal.clone(), 0, 0);
        while distance < self.depth {
            // A move changes the distance by one, so a walk of this length cannot overshoot.
            let candidate =
                self.apply_random_walk(board.clone(), (self.depth - distance).min(MAX_WALK_LENGTH));
            budget.check_time()?;
            let candidate_distance =
                self.compute_distance(&candidate, budget.get_remaining_time())?;
            if candidate_distance >= distance || retry_count == MAX_RETRIES {
                (board, distance, retry_count) = (candidate, candidate_distance, 0);
            } else {
                retry_count += 1;
            }
        }
        Ok(board)
    }

    /// Applies `move_count` random moves. A move is reversed only at the end of a single row or
    /// column.
    fn apply_random_walk(&mut self, mut board: State, move_count: u32) -> State {
        let mut inverse_move = None;
        for _ in 0..move_count {
            let is_legal = |&step: &Move| board.shape().neighbor(board.blank(), step).is_some();
            let mut allowed_moves: Vec<Move> = Move::ALL.into_iter().filter(is_legal).collect();
            if allowed_moves.len() > 1 {
                allowed_moves.retain(|&step| Some(step) != inverse_move);
            }
            let step = allowed_moves[self.rng.sample_below(allowed_moves.len())];
            board.apply(step);
            inverse_move = Some(step.opposite());
        }
        board
    }

    fn compute_distance(&self, board: &State, time: Option<Duration>) -> Result<u32, Status> {
        let puzzle = Puzzle::auto(board.clone()).optimal_only().with_goal(self.goal.clone());
        let puzzle = puzzle.expect("a walk keeps the goal's shape");
        let result = puzzle.with_limits(Limits { time, ..self.limits.clone() }).solve();
        result.map(|solution| solution.len() as u32).map_err(|error| error.status())
    }
}
