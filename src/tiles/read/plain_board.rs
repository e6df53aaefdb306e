//! Parses the most common notations of a small board without tokenizing them.

use super::state_builder::ParseOptions;
use super::word_classifier::MIN_RECOGNIZED_CELLS;
use crate::tiles::{Shape, State};

/// The maximum number of cells, so that the set of tiles fits in a `u64`.
const MAX_CELLS: u16 = 64;

/// Parses `871602543`, `8 7 1 6 0 2 5 4 3`, `8 7 1/6 0 2/5 4 3` or `[1, 2, 0, 3]`, with 4 to 64
/// cells. Returns `None` for any other line, valid or not, which the full grammar then parses.
pub(super) fn parse_plain_board(line: &str, options: ParseOptions) -> Option<State> {
    let line = line.as_bytes().trim_ascii();
    let line = line.strip_prefix(b"[").and_then(|rest| rest.strip_suffix(b"]")).unwrap_or(line);
    let delimiter = line.iter().copied().find(|byte| !byte.is_ascii_digit());
    // Bit `n` of `seen` is set once tile `n` has occurred. `value` is the number being read.
    let (mut tiles, mut count, mut seen, mut value) =
        ([0_u8; MAX_CELLS as usize], 0, 0_u64, None::<u16>);
    let (mut row_count, mut col_count) = (1, 0);
    for (index, &byte) in line.iter().enumerate() {
        if byte.is_ascii_digit() {
            value = Some(10 * value.unwrap_or(0) + u16::from(byte - b'0'));
            if delimiter.is_some() && index + 1 < line.len() && value < Some(MAX_CELLS) {
                continue;
            }
        } else if byte == b' ' && value.is_none() {
            continue;
        } else if byte != b'/' && (Some(byte) != delimiter || !matches!(byte, b' ' | b',')) {
            return None;
        }
        let tile = value.take().filter(|&tile| tile < MAX_CELLS && seen >> tile & 1 == 0)?;
        (tiles[count], seen, count) = (tile as u8, seen | 1 << tile, count + 1);
        if byte == b'/' {
            col_count = if row_count == 1 { count } else { col_count };
            row_count = (count == row_count * col_count).then_some(row_count + 1)?;
        }
    }
    let shape = match (row_count, col_count) {
        (1, _) => options.infer_flat_shape(count)?,
        (_, 1) => return None,
        _ => Shape::new(row_count, col_count).ok()?,
    };
    let is_complete = count >= MIN_RECOGNIZED_CELLS
        && count == shape.cells()
        && seen.trailing_ones() as usize == count;
    (is_complete && line.last()?.is_ascii_digit() && options.size.is_none_or(|size| size == shape))
        .then(|| {
            State::from_permutation(shape, tiles[..count].iter().map(|&tile| tile.into()).collect())
        })
}
