//! Instance generators: uniformly [`random`] boards, boards at an exact depth from a [`Sampler`],
//! or [`all`] boards.
//!
//! The same arguments give the same boards on every machine, whichever optimal paths the solver
//! finds.
//!
//! ```
//! use tilestar::tiles::generate::{self, Sampler};
//! use tilestar::{Goal, Puzzle};
//!
//! let goal = Goal::Standard.board("3x3".parse()?)?;
//! let (count, seed) = (5, 42);
//! for board in Sampler::new(&goal, count, seed).at_depth(20) {
//!     assert_eq!(Puzzle::auto(board?).solve()?.len(), 20);
//! }
//! assert!(generate::random(&goal, seed).take(count).all(|board| board.can_reach(&goal)));
//! assert_eq!(generate::all(&goal)?.count(), 181_440);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bfs_layer;
mod enumerate;
mod random;
mod random_walk;
mod sampler;

pub use enumerate::{TooManyBoards, all};
pub use random::random;
pub use sampler::{DepthError, Sampler};
