//! The application layer that every front end calls. It neither prints nor exits.
//!
//! | item | responsibility |
//! |---|---|
//! | [`Suite`], [`MazeSuite`] | the instances to solve, read from text of bounded size |
//! | [`InstanceStream`] | the instances of a pipe, one line at a time |
//! | [`SolverConfig`] | a validated choice of algorithm, heuristic and parameters |
//! | [`SearchResources`] | the limits, threads and pattern databases of a call |
//! | [`solve_batch`], [`Batch`] | solves boards in parallel, with the records in input order |
//! | [`solve_maze`], [`MazeProblem`] | searches a maze with one or more configurations |
//! | [`SearchRecord`] | the result of one search of a board or a maze |
//! | [`check_solution`], [`audit_heuristic`] | grade a solution, a node count or a heuristic |
//! | [`Record`] | the JSON and CSV form of each result |

mod audit;
mod batch;
mod check;
mod check_result;
mod config;
mod config_error;
pub mod csv_escape;
mod maze_problem;
mod maze_suite;
mod record;
mod resources;
mod serialization;
mod solver_string;
mod stream;
mod suite;
mod text_input;
mod trace_record;
mod verdict;

pub use audit::{AuditInputError, AuditOptions, AuditResult, audit_heuristic};
pub use batch::{Batch, BatchSink, solve_batch};
pub use check::{CheckError, CheckOptions, check_solution};
pub use check_result::{CheckResult, CountCheck, SolutionCheck};
pub use config::{DomainKind, SolverConfig, SolverOptions};
pub use config_error::ConfigError;
pub use maze_problem::{MazeOptions, MazeProblem, solve_maze};
pub use maze_suite::{MazeInstance, MazeMap, MazeSuite, MazeSuiteError, read_maze};
pub use record::{DomainResult, SearchRecord};
pub use resources::SearchResources;
pub use serialization::{Field, Record};
pub use stream::{InstanceStream, InvalidLine};
pub use suite::{Instance, Suite, SuiteError, SuiteErrorKind, SuiteOptions};
pub use text_input::read_text;
pub use trace_record::{TraceRecord, TracedState};
pub use verdict::Verdict;
