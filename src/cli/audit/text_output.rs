//! The text output of `audit`.

use tilestar::api::AuditResult;
use tilestar::tiles::grade::{Audit, HeuristicDefect, HeuristicSample};

use crate::output::text::{format_count, format_decimal, format_indented_board, format_thousands};

/// The maximum number of decimals of a printed heuristic value.
const VALUE_DECIMALS: i32 = 6;

pub fn format_result(result: &AuditResult) -> String {
    let audit = &result.audit;
    let mut lines = vec![format_admissibility(audit), format_consistency(audit)];
    lines.extend(format_coverage(audit, result.empty_row_count));
    lines.extend(result.truncation.as_ref().map(|cause| {
        format!("Skipped: the last line, which has no line ending and may be truncated ({cause}).")
    }));
    lines.extend(
        result
            .suggested_goal
            .as_ref()
            .map(|goal| format!("h is 0 at the {goal} goal: did you mean --goal {goal}?")),
    );
    lines.join("\n") + "\n"
}

fn format_admissibility(audit: &Audit) -> String {
    let boards = format_count(audit.measured_count, "board");
    let Some(HeuristicSample { board, h, distance }) = &audit.overestimate else {
        let verdict = if audit.is_complete() { "Admissible" } else { "Admissible so far" };
        return match audit.measured_count {
            0 => "Admissibility was not checked: no board's distance is known.".to_owned(),
            _ => format!("{verdict}: h overestimates on none of {boards}."),
        };
    };
    let cause = match audit.defect {
        Some(HeuristicDefect::BlankCounted) => {
            "\nThe values fit a heuristic that counts the blank as a tile."
        }
        Some(HeuristicDefect::TwoPerPair) => {
            "\nThe values fit two moves for each reversed pair. Moving one tile out of a line can resolve\n\
             several pairs: add two for each tile that must leave its row or column."
        }
        None => "",
    };
    format!(
        "Not admissible: h overestimates on {} of {boards}.\n\
         The nearest has h = {} but is {} from the goal:\n{}{cause}",
        format_thousands(audit.overestimate_count),
        format_decimal(*h, VALUE_DECIMALS),
        format_count(distance.unwrap_or(0), "move"),
        format_indented_board(board),
    )
}

fn format_consistency(audit: &Audit) -> String {
    let pairs = format_count(audit.pair_count, "pair");
    let Some([high, low]) = &audit.inconsistency else {
        let verdict = if audit.is_complete() { "Consistent" } else { "Consistent so far" };
        return match audit.pair_count {
            0 if !audit.is_complete() => {
                "Consistency was not checked: no two boards are a move apart.".to_owned()
            }
            _ => format!("{verdict}: h differs by at most 1 within {pairs} of adjacent boards."),
        };
    };
    format!(
        "Not consistent: h differs by more than 1 in {} of {pairs} of adjacent boards.\n\
         In the pair nearest the goal, one move takes h from {} at\n{}\nto {} at\n{}",
        format_thousands(audit.inconsistency_count),
        format_decimal(high.h, VALUE_DECIMALS),
        format_indented_board(&high.board),
        format_decimal(low.h, VALUE_DECIMALS),
        format_indented_board(&low.board),
    )
}

/// Returns a line for each part of the state space or the file that was not checked.
fn format_coverage(audit: &Audit, empty_row_count: u64) -> Vec<String> {
    let total = audit.state_space_size.map_or("far more".to_owned(), format_thousands);
    let coverage = format!(
        "The file covers {} of {total}. The rest, and the moves to them, were not checked.",
        format_count(audit.board_count, "board")
    );
    let coverage = match audit.board_count + audit.unsolvable_count {
        0 => "The file has no heuristic values.".to_owned(),
        _ => coverage,
    };
    let omissions = [
        (empty_row_count, "row", "with an empty h"),
        (audit.unsolvable_count, "board", "that cannot reach the goal"),
        (
            audit.board_count - audit.measured_count,
            "distance",
            "that could not be proven within --time-limit",
        ),
    ];
    let omissions = omissions.into_iter().filter(|omission| omission.0 > 0);
    let omissions = omissions
        .map(|(count, noun, reason)| format!("Skipped: {} {reason}.", format_count(count, noun)));
    (!audit.is_complete()).then_some(coverage).into_iter().chain(omissions).collect()
}
