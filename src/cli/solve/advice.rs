//! Advice about the options to change after a search stops without a solution.

use tilestar::{Algorithm, Criterion, SolveError};

/// Returns advice for a search that reached a limit or gave up.
pub fn get_search_advice(error: &SolveError) -> Option<&'static str> {
    let summary = error.summary()?;
    let is_user_selected = !matches!(summary.algorithm, Algorithm::Auto | Algorithm::IdaStar);
    let stopped_loading_pdb =
        summary.heuristic == Criterion::Pdb.name() && summary.stats.expanded == 0;
    Some(match error {
        SolveError::MemoryLimit(_) if summary.algorithm == Algorithm::Auto => {
            "a solution this long does not fit: try a larger --memory-limit"
        }
        SolveError::MemoryLimit(_) if stopped_loading_pdb => {
            "the pattern databases do not fit in the free memory: try a smaller --tier"
        }
        SolveError::TimeLimit(_) if stopped_loading_pdb => {
            "try a longer --time-limit, or `tilestar tables build` first: the limit includes building"
        }
        SolveError::MemoryLimit(_) if is_user_selected => {
            "try the default solver (no --algorithm, --heuristic, --weight or --width), which needs little memory, or raise --memory-limit"
        }
        SolveError::MemoryLimit(_) => "try a larger --memory-limit",
        SolveError::TimeLimit(_) if is_user_selected => {
            "try the default solver (no --algorithm, --heuristic, --weight or --width), or a longer --time-limit"
        }
        SolveError::TimeLimit(_) => "try a longer --time-limit",
        SolveError::GaveUp(_) if summary.algorithm == Algorithm::Beam => {
            "try a larger --width, or the default solver, which always finds a solution"
        }
        SolveError::GaveUp(_) => {
            "try the default solver (no --algorithm, --heuristic, --weight or --width)"
        }
        _ => return None,
    })
}
