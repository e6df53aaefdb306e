//! The default solver above 16 cells: it constructs a solution, and shortens it until the time
//! limit.
//!
//! | file | responsibility |
//! |---|---|
//! | `solver` | the first solution, and the state that is kept between calls |
//! | `scheduler` | divides the time among reductions, beam searches and the optimality proof |
//! | `incumbent` | the best solution so far: a prefix, and a subproblem that beam search can solve |
//! | `reduction`, `reduction_board`, `tile_router` | solve outer rows and columns, a tile at a time |
//! | `segment_optimizer` | solves segments of the subproblem's solution again |
//! | `window_optimizer` | applies the segment optimizer to windows of the whole solution |

mod incumbent;
mod reduction;
mod reduction_board;
mod scheduler;
mod segment_optimizer;
mod solver;
mod tile_router;
mod window_optimizer;

pub(super) use solver::AnytimeSolver;
