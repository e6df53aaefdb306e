//! Finds the position of a blank that is written as an empty cell or as a gap.

use super::tokenizer::{BAR, BRACKET, COMMA, NEWLINE, SEMICOLON, TAB, Token, classify_character};

/// Returns the index in `row` of its only empty cell. `full_row` is a row without an empty cell,
/// or `None` if the board is written without rows.
pub(super) fn find_empty_cell(
    text: &str,
    row: &[Token],
    full_row: Option<&[Token]>,
    row_separator: u16,
) -> Option<usize> {
    let reference_row = full_row.unwrap_or(row);
    let shared_separators =
        reference_row[1..].iter().fold(u16::MAX, |all, cell| all & cell.separators);
    let delimiter = [BRACKET, SEMICOLON, BAR, COMMA, TAB]
        .into_iter()
        .find(|flag| shared_separators & flag != 0)?;
    let boundary = if row_separator == BRACKET { BRACKET } else { row_separator | NEWLINE };
    let is_margin = |character: &char| {
        !character.is_alphanumeric() && classify_character(*character) & boundary == 0
    };
    let is_delimiter = |character: &char| classify_character(*character) == delimiter;
    // Counts the delimiters before the cell at `index`, or after the last cell.
    let count_delimiters = |row: &[Token], index: usize| match row.get(index) {
        Some(cell) => {
            let before = text[..cell.start as usize].chars().rev();
            before.take_while(is_margin).filter(is_delimiter).count()
        }
        None => {
            let after = text[row[index - 1].end as usize..].chars();
            after.take_while(is_margin).filter(is_delimiter).count()
        }
    };
    let min_count =
        (1..reference_row.len()).map(|index| count_delimiters(reference_row, index)).min()?;
    let mut indices = Vec::from_iter(1..row.len());
    indices.retain(|&index| count_delimiters(row, index) > min_count);
    // Without an empty cell between two tiles, it may be before the first or after the last.
    if indices.is_empty() {
        let margins =
            full_row.map_or([0; 2], |row| [0, row.len()].map(|index| count_delimiters(row, index)));
        indices = vec![0, row.len()];
        indices.retain(|&index| count_delimiters(row, index) > margins[index.min(1)]);
    }
    (indices.len() == 1).then(|| indices[0])
}

/// Returns the column of `full_row` where `row` has spaces, if its other cells are aligned.
/// `padding` is the number of spaces between adjacent cells.
pub(super) fn find_aligned_gap(
    text: &str,
    row: &[Token],
    full_row: &[Token],
    padding: usize,
) -> Option<usize> {
    let [line_start, full_line_start] = [row, full_row]
        .map(|row| text[..row[0].start as usize].rfind('\n').map_or(0, |offset| offset + 1));
    // The offsets that a cell of `full_row` would have in the line of `row`.
    let project_cell = |cell: &Token| {
        let start = cell.start as usize - full_line_start + line_start;
        start..start + cell.len()
    };
    let is_aligned = |(cell, column): (&Token, &Token)| {
        (cell.start as usize) < project_cell(column).end
            && project_cell(column).start < cell.end as usize
    };
    let index = row.iter().zip(full_row).take_while(|&pair| is_aligned(pair)).count();
    let gap = project_cell(&full_row[index]);
    let start = gap.start.saturating_sub(padding).max(line_start);
    let end = gap.end + if index < row.len() { padding } else { 0 };
    let is_spaces = text.as_bytes().get(start..end)?.iter().all(|&byte| byte == b' ');
    (is_spaces && row[index..].iter().zip(&full_row[index + 1..]).all(is_aligned)).then_some(index)
}
