//! Converts the tokens of one board to a `State`.

use super::blank_detection::{find_aligned_gap, find_empty_cell};
use super::error::{EXPECTED_TILE, EXPECTED_UNROUNDED_BOARD, ParseErrorKind, ReadError, quote};
use super::tokenizer::{BRACKET, COMMA, NEWLINE, SLASH, SPACE, Token, get_span, split_rows};
use super::word_classifier::{MAX_COMPACT_CELLS, MAX_COMPACT_WORDS, TokenKind};
use crate::tiles::{Shape, State, StateError};

/// What is known about a board before it is parsed.
#[derive(Clone, Copy, Default)]
pub(super) struct ParseOptions {
    /// The required shape.
    pub size: Option<Shape>,
    /// The shape of a board that has no rows and this many cells.
    pub default_shape: Option<Shape>,
    /// Whether the board is in a spreadsheet column, which drops a leading zero.
    pub restores_leading_zero: bool,
    /// Whether the caller has a goal for boards that name none.
    pub has_goal: bool,
    /// Whether a name, an index or a comment beside the tiles is an error.
    pub allows_only_tiles: bool,
}

impl ParseOptions {
    pub fn with_size(size: Option<Shape>) -> Self {
        Self { size, ..Self::default() }
    }

    /// Returns these options with a `size` that the text states, which must match the required one.
    pub fn require_size(self, size: Option<Shape>) -> Result<Self, ParseErrorKind> {
        match size.zip(self.size) {
            Some((found, given)) if found != given => Err(ParseErrorKind::WrongShape(found, given)),
            _ => Ok(Self { size: size.or(self.size), ..self }),
        }
    }

    /// Returns the shape of `cell_count` cells written without rows.
    pub fn infer_flat_shape(self, cell_count: usize) -> Option<Shape> {
        let fits = |shape: &Shape| shape.cells() == cell_count;
        let square = || Shape::new(cell_count.isqrt(), cell_count.isqrt()).ok();
        self.size.or(self.default_shape.filter(fits)).or_else(square).filter(fits)
    }
}

/// Whether `tokens` are in compact notation, because they cannot be the numbers of so few tiles.
pub(super) fn is_compact(tokens: &[Token]) -> bool {
    let is_too_large = |token: &Token| match token.kind {
        TokenKind::Number => token.value as usize > tokens.len() + 1,
        kind => matches!(kind, TokenKind::Compact | TokenKind::Word),
    };
    tokens.len() <= MAX_COMPACT_WORDS && tokens.iter().any(is_too_large) && {
        // A symbol for the blank may take four bytes.
        let byte_count: usize = tokens.iter().map(|token| token.len()).sum();
        (2 * tokens.len()..MAX_COMPACT_CELLS + 4).contains(&byte_count)
    }
}

#[derive(Default)]
pub(super) struct StateBuilder {
    /// One token per cell. The buffer is reused from one board to the next.
    cells: Vec<Token>,
}

impl StateBuilder {
    /// Builds a board from `tokens`, which must not be empty. `has_closing_slash` is true if a slash
    /// follows them.
    pub fn build(
        &mut self,
        text: &str,
        tokens: &[Token],
        has_closing_slash: bool,
        options: ParseOptions,
    ) -> Result<State, ReadError> {
        let (line, is_compact) = (tokens[0].line as usize, is_compact(tokens));
        let create_token_error = |token: &Token, expected| {
            ParseErrorKind::Invalid(quote(token.text(text)), expected).at_line(token.line as usize)
        };
        let is_word = |token: &&Token| matches!(token.kind, TokenKind::Word | TokenKind::Compact);
        if let Some(word) = tokens.iter().find(is_word) {
            if word.text(text).contains("E+") || word.text(text).contains("e+") {
                return Err(create_token_error(word, EXPECTED_UNROUNDED_BOARD));
            } else if !is_compact {
                return Err(create_token_error(word, EXPECTED_TILE));
            }
        }
        self.cells.clear();
        if is_compact {
            tokens.iter().for_each(|token| self.push_characters(text, token));
        } else {
            self.cells.extend_from_slice(tokens);
        }
        if !self.cells.iter().all(Token::is_number) {
            self.resolve_symbols(text);
        }
        let row_separator = find_row_separator(&self.cells, is_compact);
        if self.cells.iter().all(|cell| cell.value != 0) {
            self.insert_blank(text, row_separator, is_compact, options)
                .map_err(|kind| kind.at_line(line))?;
        }
        let cells = &self.cells[..];
        let build_state = |shape| {
            let state = State::new(shape, cells.iter().map(|cell| cell.value).collect());
            state.map_err(|error| match error {
                StateError::OutOfRange { cell, tile: u32::MAX, .. } => {
                    create_token_error(&cells[cell], EXPECTED_TILE)
                }
                StateError::Repeated { cell, .. } | StateError::OutOfRange { cell, .. } => {
                    ParseErrorKind::Tiles(error).at_line(cells[cell].line as usize)
                }
                _ => ParseErrorKind::Tiles(error).at_line(line),
            })
        };
        let create_shape = |rows| {
            Shape::new(rows, cells.len() / rows)
                .map_err(|error| ParseErrorKind::Shape(error).at_line(line))
        };
        let written_shape =
            count_rows(cells, row_separator, has_closing_slash)?.map(create_shape).transpose()?;
        // Commas or spaces alone may group the tiles of a board that has another shape.
        let is_grouped = row_separator <= COMMA && !has_closing_slash;
        let shape = match (written_shape, options.infer_flat_shape(cells.len())) {
            _ if cells.len() == 1 && get_span(text, tokens) != "0" => {
                return Err(create_token_error(&tokens[0], EXPECTED_TILE));
            }
            (Some(shape), Some(flat))
                if is_grouped && flat != shape && flat != shape.transposed() =>
            {
                let stated =
                    options.size.or(options.default_shape).filter(|&stated| stated == flat);
                stated.ok_or(ParseErrorKind::AmbiguousShape(shape, flat))
            }
            (Some(shape), _) => options.require_size(written_shape).map(|_| shape),
            (None, flat) if let Some(shape) = options.size.or(flat) => Ok(shape),
            (None, _) => {
                let rows =
                    (1..=cells.len().isqrt()).rfind(|&rows| cells.len().is_multiple_of(rows));
                // An invalid tile is the likelier cause, so it is reported first.
                let shape = build_state(create_shape(rows.unwrap_or(1))?)?.shape();
                Err(ParseErrorKind::AmbiguousShape(shape, shape.transposed()))
            }
        };
        build_state(shape.map_err(|kind| kind.at_line(line))?)
    }

    /// Appends one cell for each character of `token`.
    fn push_characters(&mut self, text: &str, token: &Token) {
        for (index, character) in token.text(text).char_indices() {
            let (kind, value) = match character.to_digit(36) {
                Some(value @ 0..10) => (TokenKind::Number, value),
                Some(value) => (TokenKind::Letter, value),
                None if character.is_numeric() => (TokenKind::Number, u32::MAX),
                None => (TokenKind::Blank, 0),
            };
            let start = token.start + index as u32;
            let end = start + character.len_utf8() as u32;
            let separators = if index == 0 { token.separators | SPACE } else { 0 };
            self.cells.push(Token { start, end, value, separators, kind, ..*token });
        }
    }

    /// Removes dashes if the board has another blank. Makes a letter the blank if it is the only
    /// candidate, or too high for a tile.
    fn resolve_symbols(&mut self, text: &str) {
        let cells = &mut self.cells;
        let is_dash = |cell: &Token| cell.text(text) == "-";
        if cells.iter().filter(|cell| cell.value == 0).count() > 1 && !cells.iter().all(is_dash) {
            let mut separators = 0;
            cells.retain_mut(|cell| {
                cell.separators |= separators;
                separators = if is_dash(cell) { cell.separators } else { 0 };
                !is_dash(cell)
            });
        }
        let is_letter = |cell: &Token| cell.kind == TokenKind::Letter;
        let is_only_candidate =
            cells.iter().filter(|cell| is_letter(cell) || cell.value == 0).count() == 1;
        let cell_count = cells.len();
        for cell in cells.iter_mut().filter(|cell| is_letter(cell)) {
            cell.value =
                if is_only_candidate || cell.value as usize >= cell_count { 0 } else { cell.value };
        }
    }

    /// Finds the blank of a board that has no token for it: an empty cell, a gap in aligned
    /// columns, a dropped leading zero, or the highest number.
    fn insert_blank(
        &mut self,
        text: &str,
        row_separator: u16,
        is_compact: bool,
        options: ParseOptions,
    ) -> Result<(), ParseErrorKind> {
        let (cells, count) = (&self.cells[..], self.cells.len());
        let full_row =
            split_rows(cells, row_separator).max_by_key(|row| row.len()).unwrap_or(cells);
        let short_row = split_rows(cells, row_separator)
            .enumerate()
            .find(|(_, row)| row.len() + 1 == full_row.len());
        let (mut row_start, mut column) = (0, None);
        if let Some((index, row)) = short_row {
            row_start = split_rows(cells, row_separator).take(index).map(<[_]>::len).sum();
            let gap = find_aligned_gap(text, row, full_row, usize::from(!is_compact));
            column = find_empty_cell(text, row, Some(full_row), row_separator)
                .or(gap.filter(|_| row_separator == NEWLINE));
        } else if row_separator == 0 {
            let lacks_cell = options.infer_flat_shape(count).is_none()
                && options.infer_flat_shape(count + 1).is_some()
                && cells.iter().all(|cell| cell.value as usize <= count);
            column = find_empty_cell(text, cells, None, 0)
                .filter(|column| lacks_cell || (1..count).contains(column))
                .or((lacks_cell && is_compact && options.restores_leading_zero).then_some(0));
            if column.is_none() && lacks_cell {
                return Err(ParseErrorKind::MissingBlank(count));
            }
        }
        let cells = &mut self.cells;
        if let Some(column) = column {
            // The first cell of the row keeps the row separator.
            cells.insert(row_start + column, Token { value: 0, ..cells[row_start] });
            cells[row_start + column.max(1)].separators = 0;
        } else if let Some(highest) = cells.iter_mut().find(|cell| cell.value as usize == count) {
            highest.value = 0;
        }
        Ok(())
    }
}

/// Returns the highest-precedence separator that occurs between some of `cells` but not all, or 0. Spaces
/// separate rows only in compact notation, and between groups such as `1,2,3 4,0,5`.
fn find_row_separator(cells: &[Token], is_compact: bool) -> u16 {
    let flags = cells[1..].iter().map(|cell| cell.separators);
    let (in_any_gap, in_every_gap) =
        flags.fold((0, u16::MAX), |(any, every), flags| (any | flags, every & flags));
    // `2 * BRACKET - 1` is the mask of the flags from `SPACE` to `BRACKET`.
    let candidates = (2 * BRACKET - 1) & if is_compact { u16::MAX } else { !SPACE };
    match (in_any_gap & !in_every_gap & candidates).checked_ilog2().map_or(0, |bit| 1 << bit) {
        COMMA if cells[1].separators == COMMA && in_any_gap & SPACE != 0 => SPACE,
        separator => separator,
    }
}

/// Returns the number of rows, or `None` if the board is written without rows.
fn count_rows(
    cells: &[Token],
    separator: u16,
    has_closing_slash: bool,
) -> Result<Option<usize>, ReadError> {
    if separator == 0 {
        let is_column = cells[1..].iter().all(|cell| cell.follows(SLASH | NEWLINE));
        return Ok(has_closing_slash.then_some(if is_column { cells.len() } else { 1 }));
    }
    // Where the first row alone differs, it is the one to report.
    let get_length = |index| split_rows(cells, separator).nth(index).map_or(0, <[_]>::len);
    let expected = get_length(usize::from(get_length(1) == get_length(2)));
    match split_rows(cells, separator).find(|row| row.len() != expected) {
        Some(row) => {
            Err(ParseErrorKind::RaggedRow(row.len(), expected).at_line(row[0].line as usize))
        }
        None => Ok(Some(cells.len() / expected)),
    }
}
