//! Runs the search that a [`Puzzle`](super::Puzzle) describes.
//!
//! | file | responsibility |
//! |---|---|
//! | `session` | `Puzzle::solve` and [`SolveSession`], the resumable form of it |
//! | `context` | the limits, observer, totals and pattern databases of one call |
//! | `dispatch` | selects the packed state type and the heuristic type |
//! | `algorithm_selection` | starts the generic search for an `Algorithm` |
//! | `tile_search` | erases the types of a started search |
//! | `optimal` | `auto` with a proof: IDA* that upgrades its pattern databases |
//! | `tuned_ida_star` | starts the IDA* of `auto` |
//! | `checkpoint` | saves and resumes an optimal search |
//! | `anytime` | `auto` above 16 cells: a solution that improves until the time limit |
//! | `learned_beam` | beam search with the learned score |
//! | `enumeration` | all optimal solutions |

mod algorithm_selection;
mod anytime;
#[cfg(feature = "cache")]
mod checkpoint;
mod context;
mod dispatch;
mod enumeration;
mod learned_beam;
mod optimal;
mod session;
mod tile_search;
mod tuned_ida_star;

#[cfg(feature = "cache")]
pub use checkpoint::CheckpointError;
pub(super) use context::{SearchTotals, SolveContext};
pub(super) use dispatch::HeuristicVisitor;
pub use session::SolveSession;

/// The maximum number of cells on which `auto` returns only optimal solutions.
const MAX_ALWAYS_OPTIMAL_CELLS: usize = 16;
