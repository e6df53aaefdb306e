//! Sliding-tile puzzles: parsing, generating and solving boards, and grading solutions.

mod criterion;
mod domain;
pub mod generate;
mod goal;
pub mod grade;
mod heuristics;
mod hints;
pub(crate) mod move_pruning;
mod move_sequence;
mod moves;
mod packed_state;
mod pdb;
mod puzzle;
pub mod read;
mod shape;
mod solution;
mod solvability;
mod solver;
mod state;

pub use criterion::{Criterion, CustomCriterion};
pub use goal::{Goal, GoalMismatch};
pub use hints::{Hint, HintError, Hints};
pub use moves::Move;
#[cfg(feature = "cache")]
pub use pdb::{Cache, CachedFile};
pub use pdb::{TableError, Tables, Tier};
pub use puzzle::Puzzle;
pub use shape::{Shape, ShapeError};
pub use solution::{Solution, SolveError};
pub use solvability::Unsolvable;
#[cfg(feature = "cache")]
pub use solver::CheckpointError;
pub use solver::SolveSession;
pub use state::{State, StateError};

pub use crate::search::{Algorithm, Observer};
