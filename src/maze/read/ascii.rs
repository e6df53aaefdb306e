//! Mazes drawn with one character for each cell.

use super::ascii_layout::Layout;
use super::error::ReadError;
use super::legend::{CellKind, EXPECTED_CHARACTERS, classify_character, is_wall};
use super::line::Line;
use crate::maze::grid::GridBuilder;
use crate::maze::{Cell, Endpoint, Maze};

pub(super) fn parse_drawing<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
) -> Result<Maze, ReadError> {
    let mut rows = Vec::new();
    for line in lines {
        rows.try_reserve(1).map_err(|_| ReadError::out_of_memory("the lines of the maze"))?;
        rows.push(line);
    }
    // An unknown symbol is reported first, since it would also make the layout look irregular.
    rows.iter().try_for_each(|&line| check_symbols(line))?;
    let layout = Layout::infer(&rows)?;
    let mut builder = GridBuilder::new(layout.rows.len(), layout.column_count)?;
    let (mut start, mut target) = (None, None);
    let mut free_flags = Vec::with_capacity(layout.column_count);
    for (row, &line) in layout.rows.iter().enumerate() {
        // Most rows have only walls and free cells, and are copied without decoding characters.
        if let Some(bytes) = layout.get_undelimited_cells(line)
            && bytes.iter().fold(true, |all_match, &byte| all_match & is_ascii_wall_or_free(byte))
        {
            let flags = bytes.iter().map(|&byte| !is_wall(byte.into()));
            builder.fill_row(row, flags.chain(std::iter::repeat(true)));
            continue;
        }
        free_flags.clear();
        for (offset, symbol) in layout.iterate_cells(line) {
            let kind = classify_character(symbol)
                .ok_or_else(|| line.create_character_error(offset, EXPECTED_CHARACTERS))?;
            if let CellKind::Endpoint(endpoint) = kind {
                let slot = if endpoint == Endpoint::Start { &mut start } else { &mut target };
                set_endpoint(slot, endpoint, Cell::new(row, free_flags.len()), line)?;
            }
            free_flags.push(kind != CellKind::Wall);
        }
        // `Layout::infer` accepts a short row only if its omitted trailing spaces are free cells.
        free_flags.resize(layout.column_count, true);
        builder.fill_row(row, free_flags.iter().copied());
    }
    Ok(Maze { start, target, ..builder.build().into() })
}

fn is_ascii_wall_or_free(byte: u8) -> bool {
    byte.is_ascii()
        & matches!(classify_character(byte.into()), Some(CellKind::Wall | CellKind::Free))
}

fn check_symbols(line: Line) -> Result<(), ReadError> {
    let is_known = |symbol: char| classify_character(symbol).is_some() | (symbol == '\t');
    // A fold without an early exit is vectorized.
    if line.text.bytes().fold(true, |all_known, byte| all_known & is_known(byte.into())) {
        return Ok(());
    }
    let offset = line.text.find(|symbol| !is_known(symbol));
    offset.map_or(Ok(()), |offset| Err(line.create_character_error(offset, EXPECTED_CHARACTERS)))
}

fn set_endpoint(
    slot: &mut Option<Cell>,
    endpoint: Endpoint,
    cell: Cell,
    line: Line,
) -> Result<(), ReadError> {
    slot.replace(cell).map_or(Ok(()), |first| {
        Err(line.create_error(format!("the {endpoint} is marked at both {first} and {cell}")))
    })
}
