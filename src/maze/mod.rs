//! Pathfinding on grids, with the search core that also solves boards.
//!
//! | type | responsibility |
//! |---|---|
//! | [`Grid`], [`Cell`] | the free and blocked cells |
//! | [`Maze`] | a grid with the start and target that its file marks |
//! | [`Rules`] | the legal steps and their costs |
//! | [`Query`] | a start, a target, an [`Algorithm`] and a [`Heuristic`] |
//! | [`Solver`] | answers queries on one grid, and reuses its memory and preprocessing |
//! | [`SolveSession`] | the search for one query, which can step, pause and resume |
//! | [`Route`], [`MazeError`] | the path, or the reason that there is none |
//!
//! ```
//! use tilestar::maze::{Algorithm, Cell, Grid, Query, Rules, Solver};
//!
//! let grid: Grid = ".../.#./.##".parse()?;
//! let mut solver = Solver::new(&grid, Rules::eight(3.0)?.cutting_corners(true))?;
//! let query = Query::new((2, 0), (1, 2));
//! let route = solver.solve(query)?;
//! assert!(route.cost() == 5.0 && route.is_optimal());
//! assert_eq!(route.path().last(), Some(Cell::new(1, 2)));
//!
//! let bfs_route = solver.solve(query.with_algorithm(Algorithm::Bfs))?;
//! assert!(bfs_route.cost() == 7.0 && !bfs_route.is_optimal());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bit_grid;
mod cell;
mod direction;
mod error;
pub mod generate;
mod grid;
mod heuristics;
mod instance;
mod jps;
mod query;
pub mod read;
mod route;
mod rules;
mod search;
mod solver;
mod step_costs;
mod waypoints;

pub use cell::Cell;
pub use error::{Endpoint, MazeError};
pub use grid::{Grid, GridError};
pub use heuristics::Heuristic;
pub use instance::Maze;
pub use query::{Query, SuboptimalityCause};
pub use route::Route;
pub use rules::{DiagonalCostError, Rules};
pub use solver::{SolveSession, Solver};

pub use crate::search::{Algorithm, NodeStatus, Observer, SearchSummary};
