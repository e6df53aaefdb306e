//! The text output of `check`.

use tilestar::SolveError;
use tilestar::api::{CheckResult, CountCheck, SolutionCheck};
use tilestar::search::Status;
use tilestar::tiles::grade::{CountMismatchCause, MoveConvention, ReplayError, Step};

use crate::output::text::{format_count, format_indented_board, format_thousands};

pub fn format_result(result: &CheckResult, convention: MoveConvention) -> String {
    let solution = result.solution.as_ref().map(|solution| format_validity(solution, convention));
    let parts =
        [solution, Some(format_optimality(result)), result.count.as_ref().map(format_count_check)];
    parts.into_iter().flatten().map(|part| part + "\n").collect()
}

fn format_validity(solution: &SolutionCheck, convention: MoveConvention) -> String {
    let length = format_count(solution.length, "move");
    let mut text = match &solution.error {
        None => format!("Valid: the goal is reached in {length}."),
        Some(ReplayError::GoalNotReached(board)) => {
            format!(
                "Not valid: after {length}, all legal, this is not the goal:\n{}",
                format_indented_board(board)
            )
        }
        Some(ReplayError::IllegalMove { number, step, board }) => {
            let reason = match (*step, convention) {
                (Step::Blank(direction), MoveConvention::Blank) => {
                    format!("the blank cannot go {direction}")
                }
                (Step::Blank(direction), MoveConvention::Tile) => {
                    format!("no tile can go {}", direction.opposite())
                }
                (Step::Tile(tile, Some(direction)), _) => {
                    format!("tile {tile} cannot go {direction}")
                }
                (Step::Tile(tile, None), _) => format!("there is no tile {tile} beside the blank"),
                (Step::Jump, _) => "the next board is not one move from this one".to_owned(),
            };
            format!("Not valid: at move {number}, {reason}:\n{}", format_indented_board(board))
        }
    };
    if solution.is_valid_in_other_convention {
        let other = convention.opposite();
        text += &format!(
            "\nIt is valid if the directions say where the {other} goes: use --moves {other}."
        );
    }
    text
}

fn format_optimality(result: &CheckResult) -> String {
    let is_optimal = result.valid_length().and(result.is_optimal());
    let bound = format_thousands(result.lower_bound().unwrap_or(0));
    match (result.optimal_length(), is_optimal, &result.reference) {
        (.., Err(SolveError::Unsolvable(reason))) => format!("The board is unsolvable: {reason}."),
        (_, Some(true), _) => "Shortest: no solution has fewer moves.".to_owned(),
        (Some(length), Some(false), _) => {
            format!("Not shortest: it can be done in {}.", format_count(length, "move"))
        }
        (Some(length), None, _) => {
            format!("A shortest solution has {}.", format_count(length, "move"))
        }
        (None, Some(false), Ok(reference)) => format!(
            "Not shortest: it can be done in {}, and perhaps in as few as {bound}.",
            format_count(reference.len() as u64, "move")
        ),
        (None, ..) => format!(
            "The shortest length is not known: it is at least {bound}, and the search stopped \
             before a proof. A longer --time-limit may find one."
        ),
    }
}

fn format_count_check(count: &CountCheck) -> String {
    let astar = format!("A* ({})", count.heuristic);
    let range = match &count.range {
        Ok(range) => range,
        Err(status) => {
            let reason = match status {
                Status::TimeLimit => "counting reached --time-limit",
                Status::MemoryLimit => "counting reached --memory-limit",
                Status::Interrupted => "interrupted",
                _ => {
                    "counting requires the optimal length, or an unsolvable board of at most 10 cells"
                }
            };
            return format!("The nodes that {astar} expands are not known: {reason}.");
        }
    };
    let (min_count, max_count) = (format_thousands(*range.start()), format_thousands(*range.end()));
    let mut text = match min_count == max_count {
        true => format!("A correct {astar} that searches this board expands {max_count} nodes."),
        false => format!(
            "A correct {astar} expands {min_count} to {max_count} nodes, by how it breaks ties and whether \
             it counts the goal."
        ),
    };
    match count.reported.map(format_thousands).zip(count.is_possible) {
        Some((reported, true)) => text += &format!("\nPossible: {reported}."),
        Some((reported, false)) => text += &format!("\nImpossible: {reported}. Likely causes:"),
        None => {}
    }
    count.causes.iter().fold(text, |text, &cause| format!("{text}\n  - {}", describe_cause(cause)))
}

fn describe_cause(cause: CountMismatchCause) -> String {
    match cause {
        CountMismatchCause::Enqueued => {
            "it fits the nodes enqueued: count a node as it leaves the queue"
        }
        CountMismatchCause::Generated => {
            "it fits the nodes generated: count a node as it leaves the queue"
        }
        CountMismatchCause::BlankCounted => "it fits a heuristic that counts the blank as a tile",
        CountMismatchCause::OtherCriterion(name) => return format!("it fits A* ({name})"),
        CountMismatchCause::EarlyGoalTest => {
            "it fits a goal test on generating a node, not on expanding it"
        }
        CountMismatchCause::TreeSearch => {
            "tree search: boards that were already expanded are expanded again"
        }
        CountMismatchCause::Overestimate => {
            "the heuristic overestimates (see tilestar audit), or the queue ignores g(n)"
        }
    }
    .to_owned()
}
