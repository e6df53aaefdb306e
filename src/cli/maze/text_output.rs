//! The text output of `maze solve`.

use std::io::{self, Write};

use tilestar::api::{DomainResult, MazeProblem, SearchRecord};
use tilestar::maze::{Maze, Route};
use tilestar::search::Status;

use crate::output::text::{
    format_count, format_decimal, format_sentence, format_thousands, write_statistics,
};

/// The largest grid that is drawn as text.
const MAX_DRAWN_ROWS: usize = 64;
const MAX_DRAWN_COLS: usize = 120;
/// The maximum number of decimals of a path cost, in text output and in an image caption.
const COST_DECIMALS: i32 = 4;
const CAPTION_COST_DECIMALS: i32 = 2;

/// Writes the grid, the result and the statistics. `title` identifies one of several searches.
pub fn write_result(
    writer: &mut dyn Write,
    problem: &MazeProblem,
    record: &SearchRecord,
    title: Option<&str>,
) -> io::Result<()> {
    let SearchRecord { rows, cols, visits, .. } = *record;
    title.map_or(Ok(()), |title| writeln!(writer, "== {title} =="))?;
    let (rules, start, target) = (problem.rules(), problem.start(), problem.target());
    writeln!(writer, "{rows}x{cols}, {rules}, from {start} to {target}")?;
    if rows <= MAX_DRAWN_ROWS && cols <= MAX_DRAWN_COLS {
        writer.write_all(&draw_grid(problem, record.route()))?;
    } else {
        writeln!(
            writer,
            "Too large to draw here: --image draws it, and --format json lists the path."
        )?;
    }
    if let DomainResult::Maze(result) = &record.result {
        writeln!(writer, "\n{}", result.as_ref().map_or_else(format_sentence, format_route))?;
    }
    write_statistics(writer, record)?;
    writeln!(writer, "Visits: {}", format_thousands(visits.unwrap_or(0)))?;
    title.map_or(Ok(()), |_| writeln!(writer))
}

/// Returns the grid as text, with `*` on the cells of `route` between its endpoints.
fn draw_grid(problem: &MazeProblem, route: Option<&Route>) -> Vec<u8> {
    let (grid, start, target) = (problem.grid(), problem.start(), problem.target());
    let maze = Maze { start: Some(start), target: Some(target), ..grid.clone().into() };
    let mut text = maze.to_string().into_bytes();
    for cell in
        route.into_iter().flat_map(Route::path).filter(|cell| ![start, target].contains(cell))
    {
        text[cell.row * (grid.cols() + 1) + cell.col] = b'*';
    }
    text
}

fn format_route(route: &Route) -> String {
    let (cost, steps) =
        (format_decimal(route.cost(), COST_DECIMALS), format_count(route.len() as u64, "step"));
    match route.doubt() {
        None => format!("Cost {cost} in {steps}, proven cheapest."),
        Some(cause) => format!("Cost {cost} in {steps}, not proven cheapest: {cause}."),
    }
}

/// Formats the result and the expansion count as the caption of an image.
pub fn format_caption(SearchRecord { cost, optimal, status, stats, .. }: &SearchRecord) -> String {
    let outcome = match cost.map(|cost| format_decimal(cost, CAPTION_COST_DECIMALS)) {
        Some(cost) if *optimal => format!("cost {cost}"),
        Some(cost) => format!("cost {cost}, not proven optimal"),
        None if *status == Status::Unsolvable => "no path".to_owned(),
        None => status.name().replace('-', " "),
    };
    format!("{outcome}; {} expanded", format_thousands(stats.expanded))
}

/// Returns advice for a search that reached a limit or gave up.
pub fn get_search_advice(status: Status) -> Option<&'static str> {
    match status {
        Status::TimeLimit => Some("try a longer --time-limit"),
        Status::MemoryLimit => Some("try a larger --memory-limit"),
        Status::GaveUp => Some("try the default algorithm, which finds a path if there is one"),
        _ => None,
    }
}
