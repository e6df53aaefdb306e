//! The best solution so far, split so that searches can replace its last part.

use super::reduction::{Reduction, solve_path_or_cycle};
use crate::search::{Budget, Status};
use crate::tiles::move_sequence::MoveSequence;
use crate::tiles::{Move, Shape, State};

/// The maximum number of cells of a subproblem. On more, beam search often fails to reach the goal.
const MAX_SUBPROBLEM_CELLS: usize = 225;
/// The same limit on boards with a side of at most [`MAX_NARROW_SIDE`] cells.
const MAX_NARROW_SUBPROBLEM_CELLS: usize = 144;
const MAX_NARROW_SIDE: usize = 4;

/// Returns the maximum number of cells of a subproblem of a board of `shape`.
pub(super) fn get_max_subproblem_cells(shape: Shape) -> usize {
    let is_narrow = shape.rows().min(shape.cols()) <= MAX_NARROW_SIDE;
    if is_narrow { MAX_NARROW_SUBPROBLEM_CELLS } else { MAX_SUBPROBLEM_CELLS }
}

/// A rectangle of the board that is small enough for beam search, and its best solution so far.
#[derive(Clone)]
pub(super) struct Subproblem {
    pub start: State,
    pub goal: State,
    pub moves: Vec<Move>,
}

/// A complete solution: `prefix`, followed by the moves of `subproblem`.
pub(super) struct Incumbent {
    /// The moves that solve every cell outside the subproblem.
    pub prefix: MoveSequence,
    pub subproblem: Subproblem,
}

impl Incumbent {
    /// Constructs a solution by [`Reduction::reduce_to`]. `held_bytes` is the caller's other memory
    /// use.
    pub fn construct(
        start: &State,
        goal: &State,
        lookahead_depth: u32,
        budget: &Budget,
        held_bytes: u64,
    ) -> Result<Self, Status> {
        let reduce = |start, goal, cell_count| {
            let mut reduction = Reduction::new(start, goal, held_bytes);
            reduction
                .reduce_to(cell_count, lookahead_depth, budget)
                .map(|()| reduction.into_subproblem())
        };
        let (prefix, start, goal) = reduce(start, goal, get_max_subproblem_cells(goal.shape()))?;
        let (mut path, last_start, last_goal) = reduce(&start, &goal, 0)?;
        solve_path_or_cycle(&last_start, &last_goal)
            .iter()
            .for_each(|step| path.push_or_undo(step));
        let moves = path.iter().collect();
        Ok(Self { prefix, subproblem: Subproblem { start, goal, moves } })
    }

    /// The inverse of [`into_parts`](Self::into_parts): undoes the subproblem's moves in
    /// `solution`.
    pub fn from_parts(mut solution: MoveSequence, subproblem: Subproblem) -> Self {
        subproblem.moves.iter().rev().for_each(|step| solution.push_or_undo(step.opposite()));
        Self { prefix: solution, subproblem }
    }

    /// Returns the complete solution, without copying the prefix, and the subproblem. Inverse moves
    /// at the boundary cancel, so the solution may be shorter than [`len`](Self::len).
    pub fn into_parts(mut self) -> (MoveSequence, Subproblem) {
        self.subproblem.moves.iter().for_each(|&step| self.prefix.push_or_undo(step));
        (self.prefix, self.subproblem)
    }

    pub fn len(&self) -> u64 {
        (self.prefix.len() + self.subproblem.moves.len()) as u64
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.prefix.iter().chain(self.subproblem.moves.iter().copied())
    }

    /// Replaces the complete solution with `moves`, which leaves no subproblem to optimize.
    pub fn replace_moves(&mut self, moves: impl IntoIterator<Item = Move>) {
        self.prefix = moves.into_iter().collect();
        self.subproblem.moves.clear();
    }
}
