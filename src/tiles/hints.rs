//! Move suggestions for an interactive game.

use super::{GoalMismatch, Move, Puzzle, Solution, SolveError, State};

/// A move to suggest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The direction in which the blank moves.
    pub step: Move,
    /// The tile to slide.
    pub tile: u32,
    /// Whether the move is proven to start an optimal solution.
    pub is_optimal: bool,
    /// Following the hints reaches the goal in at most this many moves, this one included.
    pub moves_left: usize,
}

/// Suggests moves in one game. It stores a solution, so following its hints always reaches the
/// goal. It searches again only if the player deviates, or after half of a solution that is not
/// proven optimal.
///
/// ```
/// use tilestar::{Hints, Puzzle, State};
///
/// let mut board: State = "8 7 1/6 0 2/5 4 3".parse()?;
/// let mut hints = Hints::new(Puzzle::auto(board.clone()));
/// while let Some(hint) = hints.hint(&board)? {
///     assert!(hint.is_optimal);
///     board.apply(hint.step);
/// }
/// assert_eq!(board.to_string(), "1 2 3/4 5 6/7 8 0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hints {
    /// Its start state is the board at the current move of `plan`.
    puzzle: Puzzle,
    plan: Option<Plan>,
}

#[derive(Clone, Debug)]
struct Plan {
    solution: Solution,
    move_index: usize,
    /// The number of remaining moves at which to search for a shorter solution.
    replan_threshold: usize,
}

/// The reason that no [`Hint`] is available.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum HintError {
    /// The board's shape differs from the goal's.
    #[error(transparent)]
    Shape(#[from] GoalMismatch),
    /// The board was not solved.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl Hints {
    /// Creates hints that use the goal and algorithm of `puzzle`. Its limits apply to each call.
    pub fn new(puzzle: Puzzle) -> Self {
        Self { puzzle, plan: None }
    }

    /// Returns the move to make on `board`, or `None` if `board` is the goal.
    pub fn hint(&mut self, board: &State) -> Result<Option<Hint>, HintError> {
        let goal_shape = self.puzzle.goal.shape();
        if board.shape() != goal_shape {
            return Err(GoalMismatch { goal: goal_shape, board: board.shape() }.into());
        }
        if self.puzzle.is_goal(board) {
            return Ok(None);
        }
        let mut plan = match self.advance_to(board) {
            Some(plan) => plan,
            None => Plan::new(self.puzzle.solve()?),
        };
        if !plan.solution.is_optimal() && plan.count_remaining_moves() <= plan.replan_threshold {
            plan.replan_threshold /= 2;
            let new_solution = self
                .puzzle
                .solve()
                .ok()
                .filter(|new_solution| new_solution.len() <= plan.count_remaining_moves());
            plan = new_solution.map_or(plan, Plan::new);
        }
        let (step, moves_left) = (plan.get_next_move(), plan.count_remaining_moves());
        let from = goal_shape.neighbor(board.blank(), step).expect("a solution's moves are legal");
        let (tile, is_optimal) = (board.tiles()[from], plan.solution.is_optimal());
        self.plan = Some(plan);
        Ok(Some(Hint { step, tile, is_optimal, moves_left }))
    }

    /// Sets the puzzle's start to `board`. Returns the plan if `board` is its current or next
    /// state.
    fn advance_to(&mut self, board: &State) -> Option<Plan> {
        let (mut plan, start) = (self.plan.take(), &mut self.puzzle.start);
        if let Some(plan) = plan.as_mut().filter(|_| start != board) {
            start.apply(plan.get_next_move());
            plan.move_index += 1;
        }
        if start == board {
            return plan;
        }
        start.clone_from(board);
        None
    }
}

impl Plan {
    fn new(solution: Solution) -> Self {
        Self { replan_threshold: solution.len() / 2, solution, move_index: 0 }
    }

    fn count_remaining_moves(&self) -> usize {
        self.solution.len() - self.move_index
    }

    fn get_next_move(&self) -> Move {
        self.solution.move_sequence().get(self.move_index)
    }
}
