//! Heuristic search over any [`Domain`], independent of tiles and mazes.
//!
//! [`Puzzle`](crate::Puzzle) solves a board. Use this module to search a puzzle of your own, as
//! `examples/pancakes.rs` does.
//!
//! | type | responsibility |
//! |---|---|
//! | [`Domain`], [`CostModel`] | states, actions, step costs and the goal test |
//! | [`SimpleHeuristic`], [`Heuristic`] | the heuristic value of a state, from scratch or incrementally |
//! | [`Search`] | the inputs of every algorithm, and the entry point of each |
//! | [`ResumableSearch`] | the state of one search, which can step, pause and resume |
//! | [`Observer`] | receives expansions, generations and progress, and may abort the search |
//! | [`Limits`], [`Budget`] | time and memory limits, before and after the clock starts |
//! | [`Outcome`], [`SearchSummary`], [`Stats`] | the result, its lower bound and its node counts |

mod algorithm;
mod beam;
pub(crate) mod best_first;
pub(crate) mod budget;
mod clock;
pub(crate) mod closed_list;
mod context;
mod cores;
mod domain;
mod edge;
pub(crate) mod frontier;
mod heuristic;
mod hill_climbing;
pub(crate) mod ida_star;
mod limits;
mod memory_pool;
mod observer;
mod parameters;
mod resumable;
mod statistics;
mod status;
pub(crate) mod tree;
mod unknown_name;

pub use algorithm::Algorithm;
pub(crate) use beam::BeamSearch;
pub use beam::WidthFn;
pub use budget::Budget;
pub use clock::Clock;
pub use context::Search;
pub use cores::Cores;
pub use domain::{Action, CostModel, Domain};
pub use heuristic::{Estimate, Heuristic, SimpleHeuristic};
pub(crate) use hill_climbing::HillClimbing;
pub use limits::Limits;
pub use memory_pool::MemoryPool;
pub(crate) use observer::MappedObserver;
pub use observer::{
    Abort, NodeEvent, NodeStatus, Observer, ObserverError, ObserverResult, PdbEvent, Progress,
};
pub use parameters::{MAX_BEAM_WIDTH, MAX_WEIGHT, ParameterError, validate_weight, validate_width};
pub use resumable::{FrontierNode, ReachedNode, ResumableSearch, StepResult};
pub use statistics::{SearchSummary, Stats};
pub use status::{Outcome, Status};
pub use unknown_name::UnknownName;
