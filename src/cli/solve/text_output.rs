//! The text output of `solve`.

use std::io::{self, Write};

use tilestar::api::{DomainResult, Instance, SearchRecord};
use tilestar::tiles::grade::MoveConvention;
use tilestar::{Goal, Solution};

use crate::output::text::{
    MAX_DRAWN_SIDE, escape_control_characters, format_board, format_count, format_sentence,
    format_thousands, write_statistics,
};

/// A solution with more moves than this is truncated to [`TRUNCATED_MOVE_COUNT`].
const MAX_LISTED_MOVES: usize = 400;
const TRUNCATED_MOVE_COUNT: usize = 20;
/// The move list uses a second column only beyond this many rows.
const MIN_MOVE_ROWS: usize = 5;
const LINE_WIDTH: usize = 80;
/// The number of spaces between the start and the goal.
const BOARD_GAP: usize = 5;

#[derive(Clone, Copy)]
pub struct TextOptions {
    pub convention: MoveConvention,
    /// Whether each instance has a title, because there are several.
    pub has_titles: bool,
    /// Whether all optimal solutions are listed, one per line.
    pub lists_all: bool,
}

/// Writes the boards, the result and the statistics of `record`. With `options.lists_all`, it also
/// consumes and lists `other_records`.
pub fn write_result(
    writer: &mut dyn Write,
    instance: &Instance,
    record: &SearchRecord,
    other_records: &mut dyn ExactSizeIterator<Item = SearchRecord>,
    TextOptions { convention, has_titles, lists_all }: TextOptions,
) -> io::Result<()> {
    if has_titles {
        writeln!(writer, "== {} ==", escape_control_characters(&instance.name))?;
    }
    write_boards(writer, instance)?;
    match record.solution() {
        Some(first) if lists_all && !first.is_empty() => {
            let count = format_count(1 + other_records.len() as u64, "shortest solution");
            let length = format_count(first.len() as u64, "move");
            writeln!(writer, "{count} of {length}. Where the {convention} goes:")?;
            for record in std::iter::once(record.clone()).chain(other_records) {
                let letters =
                    record.solution().map(|solution| format_letters(solution, convention));
                writeln!(writer, "  {}", letters.unwrap_or_default())?;
            }
        }
        Some(solution) => write_moves(writer, solution, convention)?,
        None => {}
    }
    if let DomainResult::Tiles(Err(error)) = &record.result {
        writeln!(writer, "{}", format_sentence(error))?;
    }
    // An unsolvable board is not searched, and has no bound.
    if record.lower_bound.is_some() {
        write_statistics(writer, record)?;
    }
    if has_titles { writeln!(writer) } else { Ok(()) }
}

/// Writes the start and the goal, side by side if they fit.
fn write_boards(writer: &mut dyn Write, instance: &Instance) -> io::Result<()> {
    let shape = instance.board.shape();
    let goal = match &instance.goal {
        Goal::Board(_) => "Goal".to_owned(),
        named => format!("Goal ({named})"),
    };
    if shape.rows().max(shape.cols()) > MAX_DRAWN_SIDE {
        return writeln!(
            writer,
            "Board ({shape}) and {} are too large to draw.\n",
            goal.to_lowercase()
        );
    }
    let goal_board = instance.goal.board(shape).expect("`Batch::new` validated the goal");
    let (left, right) = (format_board(&instance.board), format_board(&goal_board));
    let width = left.lines().next().map_or(0, str::len).max("Board".len()) + BOARD_GAP;
    if 2 * width > LINE_WIDTH + BOARD_GAP {
        return writeln!(writer, "Board\n{left}\n\n{goal}\n{right}\n");
    }
    for (left, right) in [("Board", &*goal)].into_iter().chain(left.lines().zip(right.lines())) {
        writeln!(writer, "{left:width$}{right}")?;
    }
    writeln!(writer)
}

fn write_moves(
    writer: &mut dyn Write,
    solution: &Solution,
    convention: MoveConvention,
) -> io::Result<()> {
    if solution.is_empty() {
        return writeln!(writer, "Already solved: 0 moves.");
    }
    let length = format_count(solution.len() as u64, "move");
    if solution.is_optimal() {
        writeln!(writer, "Solved in {length}, proven shortest.")?;
    } else {
        let bound = format_thousands(solution.lower_bound());
        writeln!(writer, "Solved in {length}, not proven shortest; none is shorter than {bound}.")?;
    }
    let listed_count =
        if solution.len() > MAX_LISTED_MOVES { TRUNCATED_MOVE_COUNT } else { solution.len() };
    let digit_count = listed_count.to_string().len();
    let steps: Vec<String> = (solution.moves().zip(solution.tiles()).zip(1..=listed_count))
        .map(|((step, tile), number)| {
            format!("{number:digit_count$}. slide {tile} {}", step.opposite())
        })
        .collect();
    let width = steps.iter().map(String::len).max().unwrap_or(0) + 2;
    let rows = listed_count.div_ceil(LINE_WIDTH / width).max(listed_count.min(MIN_MOVE_ROWS));
    for row in 0..rows {
        let cells = steps.iter().skip(row).step_by(rows).map(|step| format!("{step:width$}"));
        writeln!(writer, "  {}", cells.collect::<String>().trim_end())?;
    }
    if listed_count < solution.len() {
        let omitted_count = format_thousands((solution.len() - listed_count) as u64);
        return writeln!(
            writer,
            "  and {omitted_count} more: --format json or csv writes them all"
        );
    }
    writeln!(writer, "Where the {convention} goes: {}", format_letters(solution, convention))
}

fn format_letters(solution: &Solution, convention: MoveConvention) -> String {
    solution.moves().map(|step| convention.convert_move(step).letter()).collect()
}
