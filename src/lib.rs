//! A fast sliding-tile puzzle solver, with a harness for comparing search algorithms.
//!
//! A [`State`] is a board. A [`Puzzle`] adds a [`Goal`] and a search configuration, and solving it
//! returns a [`Solution`] or a [`SolveError`].
//!
//! ```
//! use std::assert_matches;
//! use tilestar::{Criterion, Puzzle, SolveError, State};
//!
//! let start: State = "8 7 1/6 0 2/5 4 3".parse()?;
//! let solution = Puzzle::new(start, Criterion::Manhattan).solve()?;
//! assert!(solution.len() == 22 && solution.is_optimal());
//!
//! let swapped = Puzzle::auto("1 2 3/4 5 6/8 7 0".parse()?);
//! assert_matches!(swapped.solve(), Err(SolveError::Unsolvable(_)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Puzzle::new`] is A* with a [`Criterion`], which may be your own function. [`Puzzle::auto`] is
//! the fastest optimal search up to 16 cells. The library neither prints nor exits.
//!
//! [`Hints`] suggests moves in a game. [`maze`] runs the same searches on grids, and [`search`] on a
//! puzzle of your own. The `examples` directory has a short program for most of these.
//!
//! # Features
//!
//! All are on by default. The solver needs none of them.
//!
//! | feature | adds | enables |
//! |---|---|---|
//! | `machine` | a default memory limit taken from the machine or container, instead of 2 GiB | |
//! | `cache` | a disk cache for pattern databases | |
//! | `png` | maze input from images | |
//! | `svg` | `report::animation` and `report::maze`: SVG images of solutions and maze searches | |
//! | `raster` | PNG and GIF output of those images | `svg` |
//! | `harness` | the `harness` module: parallel experiments and their results | `machine`, `png` |
//! | `report` | the rest of the `report` module: summaries, tables and charts | `harness`, `raster` |
//! | `cli` | the `tilestar` command | all others |

pub mod api;
#[cfg(feature = "harness")]
pub mod harness;
pub mod maze;
#[cfg(feature = "svg")]
pub mod report;
pub mod search;
pub mod tiles;
// Public only for the `tilestar` binary. It is not part of the API.
#[doc(hidden)]
pub mod util;

pub use tiles::{
    Algorithm, Criterion, Goal, Hint, Hints, Move, Puzzle, Shape, Solution, SolveError, State,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeDoctests;

#[cfg(doctest)]
#[doc = include_str!("../docs/mazes.md")]
struct MazeGuideDoctests;
