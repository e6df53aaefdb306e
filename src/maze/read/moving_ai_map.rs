//! Moving AI maps: <https://movingai.com/benchmarks/formats.html>.

use super::error::{MAX_QUOTED_CHARS, ReadError};
use super::line::{Line, split_lines};
use crate::maze::grid::GridBuilder;
use crate::maze::{Grid, Maze, Rules};

pub(super) fn is_header(line: Line) -> bool {
    let word = line.text.split_ascii_whitespace().next().unwrap_or_default();
    ["type", "height", "width"].iter().any(|key| word.eq_ignore_ascii_case(key))
}

pub(super) fn parse_map(text: &str) -> Result<Maze, ReadError> {
    let mut lines = split_lines(text).filter(|line| !line.is_blank());
    let (height, width) = parse_header(&mut lines)?;
    Grid::check_size(height, width)?;
    // The rows are validated first, so that a wrong header causes no allocation.
    check_rows(lines.clone(), height, width)?;
    let mut builder = GridBuilder::new(height, width)?;
    for (row, line) in lines.enumerate() {
        builder.fill_row(row, line.text.as_bytes().iter().map(is_free));
    }
    Ok(Maze { rules: Rules::OCTILE, ..builder.build().into() })
}

/// Swamp (`S`) can be entered from the ground, and water (`W`) cannot.
fn is_free(symbol: &u8) -> bool {
    (*symbol == b'.') | (*symbol == b'G') | (*symbol == b'S')
}

fn check_rows<'a>(
    mut lines: impl Iterator<Item = Line<'a>>,
    height: usize,
    width: usize,
) -> Result<(), ReadError> {
    let is_known = |symbol: &u8| is_free(symbol) | matches!(symbol, b'@' | b'O' | b'T' | b'W');
    for row in 0..height {
        let line = lines.next().ok_or_else(|| {
            ReadError::new(format!("the header gives a height of {height}, but {row} rows follow"))
        })?;
        let symbols = line.text.trim_ascii_end().as_bytes();
        // A fold without an early exit is vectorized.
        if !symbols.iter().fold(true, |all_known, symbol| all_known & is_known(symbol)) {
            let offset = symbols.iter().take_while(|symbol| is_known(symbol)).count();
            return Err(line.create_character_error(offset, "free (. G S) or blocked (@ O T W)"));
        } else if symbols.len() != width {
            return Err(line.create_error(format!(
                "the header gives a width of {width}, but this row has {} cells",
                symbols.len()
            )));
        }
    }
    lines.next().map_or(Ok(()), |line| {
        Err(line
            .create_error(format!("the header gives a height of {height}, but more rows follow")))
    })
}

/// Consumes the header, including the line `map`, and returns the height and the width.
fn parse_header<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<(usize, usize), ReadError> {
    let (mut height, mut width) = (None, None);
    for line in lines {
        let words: Vec<_> =
            line.text.split_ascii_whitespace().take(3).map(str::to_ascii_lowercase).collect();
        let parse_size = |word: &str| {
            word.parse().map(Some).map_err(|_| {
                line.create_error(format!("the {} is not a non-negative integer", words[0]))
            })
        };
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["type", "octile"] => {}
            ["type", name] => {
                return Err(line.create_error(format!(
                    "the map type `{name:.MAX_QUOTED_CHARS$}` is not supported; for a grid of square cells, write \
                     `type octile`"
                )));
            }
            ["height", word] if height.is_none() => height = parse_size(word)?,
            ["width", word] if width.is_none() => width = parse_size(word)?,
            ["map"] => {
                let size = height.zip(width);
                return size
                    .ok_or_else(|| line.create_error("the header needs a height and a width"));
            }
            _ => {
                return Err(line.create_error(
                    "expected the lines `type octile`, `height N`, `width N` and `map`, once each",
                ));
            }
        }
    }
    Err(ReadError::new("the map ends before the header line `map`"))
}
