//! The choice of heuristic.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use strum::IntoStaticStr;

use super::State;
use crate::search::UnknownName;

/// The heuristic of a search. Every built-in criterion is admissible and consistent, and ignores
/// the blank.
#[derive(Clone, Debug, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Criterion {
    /// Always 0, which makes A* a uniform-cost search.
    Uniform,
    /// The number of tiles that are not in their goal positions.
    Misplaced,
    /// The sum of the tiles' Manhattan distances from their goal positions.
    Manhattan,
    /// The sum of the tiles' Euclidean distances from their goal positions.
    Euclidean,
    /// Manhattan, plus two for each tile that must leave its row or column to let others pass.
    LinearConflict,
    /// Additive pattern databases, for boards of up to 25 cells. See [`Tables`](super::Tables).
    Pdb,
    /// Manhattan distance, with a learned score by which [beam search](super::Algorithm::Beam)
    /// finds much shorter solutions on boards of up to 254 cells. Other algorithms ignore the
    /// score.
    Learned,
    /// The caller's own function. See [`Criterion::custom`] and [`Criterion::admissible`].
    Custom(CustomCriterion),
}

type HeuristicFn = dyn Fn(&State, &State) -> f64 + Send + Sync;

/// A heuristic function of a board and the goal, supplied by the caller.
#[derive(Clone)]
pub struct CustomCriterion {
    function: Arc<HeuristicFn>,
    is_admissible: bool,
}

impl CustomCriterion {
    pub(crate) fn estimate(&self, board: &State, goal: &State) -> f64 {
        (self.function)(board, goal)
    }
}

impl fmt::Debug for CustomCriterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CustomCriterion").field("admissible", &self.is_admissible).finish()
    }
}

impl Criterion {
    /// The built-in criteria, starting with the four that AI courses compare.
    pub const NAMED: [Self; 7] = [
        Self::Uniform,
        Self::Misplaced,
        Self::Manhattan,
        Self::Euclidean,
        Self::LinearConflict,
        Self::Pdb,
        Self::Learned,
    ];

    /// Creates a criterion from `function(board, goal)`, which estimates the number of moves to the
    /// goal.
    ///
    /// If `function` is admissible, A* finds an optimal solution even if it is inconsistent. The
    /// library cannot verify that, so the solution is not marked optimal unless the criterion comes
    /// from [`admissible`](Self::admissible).
    pub fn custom<N: Into<f64>>(
        function: impl Fn(&State, &State) -> N + Send + Sync + 'static,
    ) -> Self {
        Self::from_function(function, false)
    }

    /// As [`custom`](Self::custom), but the caller guarantees that `function` never overestimates.
    ///
    /// ```
    /// use tilestar::{Criterion, Puzzle, State};
    ///
    /// let is_blank_misplaced = |board: &State, goal: &State| u32::from(board.blank() != goal.blank());
    /// let start: State = "1 2 3/4 0 6/7 5 8".parse()?;
    /// assert!(Puzzle::new(start.clone(), Criterion::admissible(is_blank_misplaced)).solve()?.is_optimal());
    /// assert!(!Puzzle::new(start, Criterion::custom(is_blank_misplaced)).solve()?.is_optimal());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn admissible<N: Into<f64>>(
        function: impl Fn(&State, &State) -> N + Send + Sync + 'static,
    ) -> Self {
        Self::from_function(function, true)
    }

    fn from_function<N: Into<f64>>(
        function: impl Fn(&State, &State) -> N + Send + Sync + 'static,
        is_admissible: bool,
    ) -> Self {
        let function = Arc::new(move |board: &State, goal: &State| function(board, goal).into());
        Self::Custom(CustomCriterion { function, is_admissible })
    }

    pub(crate) fn is_admissible(&self) -> bool {
        !matches!(self, Self::Custom(CustomCriterion { is_admissible: false, .. }))
    }

    /// The name used on the command line and in results.
    pub fn name(&self) -> &'static str {
        self.into()
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Criterion {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        // strum's `EnumString` cannot exclude `Custom` without also disabling its name.
        let is_match = |criterion: &Self| criterion.name().eq_ignore_ascii_case(text.trim());
        Self::NAMED.into_iter().find(is_match).ok_or_else(|| UnknownName {
            found: text.to_owned(),
            expected: Self::NAMED.iter().map(Self::name).collect(),
        })
    }
}
