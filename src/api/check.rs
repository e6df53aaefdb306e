//! Grades a submitted solution or node count of one board.

use std::time::Duration;

use super::check_result::{CheckResult, CountCheck, SolutionCheck};
use super::config::SolverConfig;
use super::config_error::ConfigError;
use super::resources::SearchResources;
use super::suite::Instance;
use crate::search::{Observer, Status};
use crate::tiles::grade::{
    ExpansionBounds, ExpansionBoundsError, MoveConvention, Moves, NotationError,
};
use crate::{Criterion, Puzzle, Solution, SolveError, State};

/// The default time limit of each search, on boards of up to [`MAX_PROVABLE_CELLS`].
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);
/// The default time limit on larger boards, where more time rarely yields a proof.
const LARGE_BOARD_TIME_LIMIT: Duration = Duration::from_secs(5);
/// The largest cell count at which optimality is usually proven within the time limit.
const MAX_PROVABLE_CELLS: usize = 16;
/// The largest unsolvable board whose reachable states are counted. At 12 cells there are 239,500,800.
const MAX_ENUMERATED_CELLS: usize = 10;

/// The submitted work, and the requirements on it.
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// The solution, in any notation that [`Moves::parse`] reads.
    pub solution: Option<String>,
    /// Whether directions in `solution` describe the blank or the tile.
    pub move_convention: MoveConvention,
    /// Whether a valid solution must also be optimal. `heuristic` implies it.
    pub optimal: bool,
    /// The heuristic of the A* search that is graded.
    pub heuristic: Option<Criterion>,
    /// The number of expansions that this search reported. It requires `heuristic`.
    pub expanded: Option<u64>,
}

/// The reason that submitted work could not be graded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The heuristic is not valid for A* on the board, or the goal does not fit the board.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The solution cannot be parsed.
    #[error("cannot read the solution")]
    Notation(#[from] NotationError),
    /// An expansion count was given without a heuristic.
    #[error("an expansion count requires the heuristic of its search")]
    MissingHeuristic,
}

/// Replays the submitted solution, solves `instance` for comparison, and computes the bounds on the
/// expansion count. Without a time limit, each search has 60 s, or 5 s above 16 cells.
///
/// ```
/// use tilestar::api::{CheckOptions, Suite, Verdict, check_solution};
///
/// let suite = Suite::parse("board", "012453786", &Default::default())?;
/// let options = CheckOptions { solution: Some("RLRRDD".into()), optimal: true, ..Default::default() };
/// let result = check_solution(&suite.instances[0], &options, &Default::default(), &())?;
/// assert_eq!((result.verdict(), result.optimal_length()), (Verdict::Failed, Some(4)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check_solution(
    instance: &Instance,
    options: &CheckOptions,
    resources: &SearchResources,
    observer: &dyn Observer<State>,
) -> Result<CheckResult, CheckError> {
    if options.expanded.is_some() && options.heuristic.is_none() {
        return Err(CheckError::MissingHeuristic);
    }
    let create_puzzle = |config: Result<SolverConfig, ConfigError>| {
        let config = config?;
        config.validate_instances(std::slice::from_ref(instance))?;
        let puzzle = resources.apply_to(config.create_puzzle(instance)?);
        let is_provable = instance.board.tiles().len() <= MAX_PROVABLE_CELLS;
        let default_limit = if is_provable { DEFAULT_TIME_LIMIT } else { LARGE_BOARD_TIME_LIMIT };
        Ok::<_, ConfigError>(puzzle.with_time_limit(resources.limits.time.unwrap_or(default_limit)))
    };
    let astar =
        options.heuristic.clone().map(SolverConfig::astar).map(create_puzzle).transpose()?;
    let puzzle = create_puzzle(SolverConfig::new(&Default::default()))?;
    let replay_text = |text| replay_solution(text, &puzzle, options.move_convention);
    let solution = options.solution.as_deref().map(replay_text).transpose()?;
    let reference = puzzle.solve_observed(observer);
    let count = astar.map(|astar| check_count(&astar, &reference, options.expanded));
    Ok(CheckResult { solution, reference, count, requires_optimal: options.optimal })
}

fn replay_solution(
    text: &str,
    puzzle: &Puzzle,
    convention: MoveConvention,
) -> Result<SolutionCheck, NotationError> {
    let (start, goal) = (puzzle.start(), puzzle.goal());
    let moves = Moves::parse(text, start, goal, convention)?;
    let error = moves.replay(start, goal).err();
    let is_valid_in_other_convention =
        error.is_some() && moves.invert_directions().replay(start, goal).is_ok();
    Ok(SolutionCheck { length: moves.0.len() as u64, error, is_valid_in_other_convention })
}

fn check_count(
    astar: &Puzzle,
    reference: &Result<Solution, SolveError>,
    reported: Option<u64>,
) -> CountCheck {
    let get_status = |error| match error {
        ExpansionBoundsError::Search(error) => error.status(),
        _ => Status::GaveUp,
    };
    let bounds = match reference {
        Ok(solution) => ExpansionBounds::from_solution(astar, solution).map_err(get_status),
        Err(SolveError::Unsolvable(_)) if astar.start().tiles().len() <= MAX_ENUMERATED_CELLS => {
            ExpansionBounds::from_unsolvable(astar).map_err(get_status)
        }
        Err(SolveError::Interrupted(_)) => Err(Status::Interrupted),
        Err(_) => Err(Status::GaveUp),
    };
    let comparison = bounds.as_ref().ok().zip(reported);
    CountCheck {
        heuristic: astar.criterion().name(),
        reported,
        is_possible: comparison.map(|(bounds, count)| bounds.contains_count(count)),
        causes: comparison.map_or_default(|(bounds, count)| bounds.diagnose_count(count)),
        range: bounds.map(|bounds| bounds.range()),
    }
}
