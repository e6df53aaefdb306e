//! Turns a query into a search, and its result into a route.
//!
//! | module | responsibility |
//! |---|---|
//! | `grid_solver`, `session` | the public types: many queries in turn, or one query in steps |
//! | `query_state` | the progress of one query across calls, and its summary |
//! | `landmark_policy` | decides when to build landmarks, and builds them |
//! | `dispatch` | starts and advances the algorithm of a resolved query |
//! | `algorithm_selection` | resolves a query to an algorithm, costs and a heuristic |
//! | `shared_data` | the grid and the data derived from it, which a solver's clones share |

mod algorithm_selection;
mod dispatch;
mod grid_solver;
mod landmark_policy;
mod query_state;
mod session;
mod shared_data;

pub use grid_solver::Solver;
pub use session::SolveSession;
