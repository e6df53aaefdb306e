//! Reduces goals by symmetry.
//!
//! PDBs depend on a goal only through its blank's cell. Reflections and transposition map that cell
//! into one corner region, so the standard and blank-first goals, for example, share their PDBs.

use crate::tiles::{Shape, State};

/// The shape and the blank's cell of a goal, after reduction by symmetry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct CanonicalGoal {
    pub shape: Shape,
    pub blank: usize,
}

impl CanonicalGoal {
    /// Returns the canonical form of `goal`, and the map from the cells of `goal` to its cells.
    pub fn from_goal(goal: &State) -> (Self, impl Fn(usize) -> usize + use<>) {
        let shape = goal.shape();
        let (last_row, last_col) = (shape.rows() - 1, shape.cols() - 1);
        let (row, col) = shape.locate(goal.blank());
        let reflect_cell = move |cell| {
            let (r, c) = shape.locate(cell);
            (
                if 2 * row > last_row { last_row - r } else { r },
                if 2 * col > last_col { last_col - c } else { c },
            )
        };
        let (row, col) = reflect_cell(goal.blank());
        let is_transposed = (last_row, col) < (last_col, row);
        let map_cell = move |cell| {
            let (r, c) = reflect_cell(cell);
            if is_transposed { c * shape.rows() + r } else { r * shape.cols() + c }
        };
        (
            Self {
                shape: if is_transposed { shape.transposed() } else { shape },
                blank: map_cell(goal.blank()),
            },
            map_cell,
        )
    }

    /// Returns the index of `cell` in the transposed view.
    pub fn transpose_cell(self, cell: usize) -> usize {
        let (row, col) = self.shape.locate(cell);
        col * self.shape.rows() + row
    }

    /// Returns this goal and its transpose.
    pub fn views(self) -> [Self; 2] {
        [self, Self { shape: self.shape.transposed(), blank: self.transpose_cell(self.blank) }]
    }

    /// Returns 1 if transposition is a symmetry, so that both views share their PDBs, else 2.
    pub fn count_distinct_views(self) -> usize {
        if self.views()[1] == self { 1 } else { 2 }
    }
}
