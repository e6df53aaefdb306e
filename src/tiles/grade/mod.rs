//! The components of grading: parsing and replaying a solution ([`Moves`]), bounding the expansion
//! count of A* ([`ExpansionBounds`]), and testing a heuristic ([`Audit`]).
//!
//! ```
//! use tilestar::tiles::grade::{Audit, ExpansionBounds, MoveConvention, Moves};
//! use tilestar::{Criterion, Puzzle, State};
//!
//! let puzzle = Puzzle::new("1 2 0/4 5 3/7 8 6".parse()?, Criterion::Manhattan);
//! let moves = Moves::parse("down, down", puzzle.start(), puzzle.goal(), MoveConvention::Blank)?;
//! assert!(moves.replay(puzzle.start(), puzzle.goal()).is_ok());
//! assert!(ExpansionBounds::from_solution(&puzzle, &puzzle.solve()?)?.contains_count(2));
//!
//! // Misplaced tiles, with the blank counted as one.
//! let misplaced = |board: &State, goal: &State| {
//!     board.tiles().iter().zip(goal.tiles()).filter(|(a, b)| a != b).count() as f64
//! };
//! let counterexample = Audit::of_function(&"1 2 3/4 5 0".parse()?, misplaced)?.overestimate.unwrap();
//! assert_eq!((counterexample.h, counterexample.distance), (2.0, Some(1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod contour_count;
mod expansion_bounds;
mod heuristic_defect;
mod move_convention;
mod move_lexer;
mod move_parser;
mod notation_error;
mod solution_fields;
mod solution_parser;
mod solution_validator;

pub use audit::{Audit, AuditError, HeuristicSample};
pub use expansion_bounds::{CountMismatchCause, ExpansionBounds, ExpansionBoundsError};
pub use heuristic_defect::HeuristicDefect;
pub use move_convention::MoveConvention;
pub use notation_error::NotationError;
pub use solution_validator::{Moves, ReplayError, Step};
