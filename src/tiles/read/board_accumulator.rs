//! Groups lines of tiles into boards.
//!
//! A board holds each tile once, so it ends where two tiles repeat. One repeated tile is a typo
//! within the board.

use super::error::MAX_BOARDS;
use super::line_classifier::{collect_characters, is_column_labels};
use super::tokenizer::{BRACKET, NEWLINE, SLASH, Token, get_span};
use super::word_classifier::{
    MAX_COMPACT_WORDS, MIN_COMPACT_WORD_LENGTH, MIN_RECOGNIZED_CELLS, TokenKind,
};
use crate::tiles::Shape;

/// The exclusive upper bound on a number that counts as a tile when it is alone on its line.
const COLUMN_TILE_LIMIT: u32 = 1000;

/// The lines of one board, and any size, count or column labels directly above it.
#[derive(Default)]
pub(super) struct BoardAccumulator {
    pub tokens: Vec<Token>,
    /// The number of leading tokens that may be a count and a size, or column labels.
    prefix_length: usize,
    /// The number of tokens in the last line.
    last_row_length: usize,
    max_value: u32,
    /// The number of empty lines between rows, once there are two rows.
    row_spacing: Option<usize>,
    /// The label that starts the next row, if the rows are numbered.
    row_label: Option<u32>,
    /// `last_seen[tile] == generation` if `tile` is in the board.
    last_seen: Vec<u32>,
    /// Incremented for each board, which empties `last_seen` without writing to it.
    generation: u32,
}

impl BoardAccumulator {
    pub fn clear(&mut self) {
        self.tokens.clear();
        (self.prefix_length, self.max_value, self.row_label) = (0, 0, None);
        self.row_spacing = None;
        self.generation += 1;
    }

    /// Whether `row` may continue the board after `empty_line_count` empty lines, which requires
    /// evenly spaced rows of one length. `is_isolated` is true if the next line has no digit.
    pub fn allows_spacing(
        &self,
        row: &[Token],
        empty_line_count: usize,
        is_isolated: bool,
    ) -> bool {
        // A row may lack a token for the blank.
        row.len().abs_diff(self.last_row_length) <= 1
            && self.row_spacing.map_or(is_isolated, |spacing| spacing == empty_line_count)
    }

    /// Whether the board so far has one tile per line.
    pub fn is_column(&self) -> bool {
        self.last_row_length == 1
            && self.tokens.last().is_some_and(|token| token.value < COLUMN_TILE_LIMIT)
    }

    /// Appends `row`, which follows `empty_line_count` empty lines, and returns true, unless it
    /// belongs to the next board.
    pub fn try_push(&mut self, text: &str, mut row: &[Token], empty_line_count: usize) -> bool {
        let token_count = self.tokens.len();
        // A first line such as `0 1 2` labels the columns if `row` is numbered or has higher tiles.
        if self.last_row_length == token_count
            && self.row_label.is_none()
            && is_column_labels(text, &self.tokens)
        {
            let is_permutation_row = row.iter().all(|token| (token.value as usize) < token_count);
            if row.len() == token_count + 1 && row[0].is_number() && row[0].value <= 1 {
                self.clear();
                self.row_label = Some(row[0].value);
            } else if row.len() == token_count && !is_permutation_row && self.tokens[0].value != 1 {
                self.prefix_length = token_count;
                self.generation += 1;
            }
        }
        if let Some(label) = self.row_label {
            if row[0].value != label || row.len() == 1 {
                return false;
            }
            (self.row_label, row) = (Some(label + 1), &row[1..]);
        } else if token_count > 0 && self.ends_before(text, row) {
            return false;
        }
        let start = self.tokens.len();
        self.tokens.extend_from_slice(row);
        self.tokens[start].separators |= self.row_label.map_or(0, |_| NEWLINE);
        if start > 0 && row.len().abs_diff(self.last_row_length) <= 1 {
            self.row_spacing = Some(empty_line_count);
        }
        self.last_row_length = row.len();
        // After a count, one long word is a row in compact notation rather than a size.
        let may_be_prefix = row.len() > 1 || row[0].len() < MIN_COMPACT_WORD_LENGTH || start == 0;
        if start == self.prefix_length && start <= 1 && may_be_prefix && is_size_line(text, row) {
            self.prefix_length += row.len();
            return true;
        }
        for token in row.iter().filter(|token| token.kind != TokenKind::Compact) {
            self.max_value = self.max_value.max(token.value);
            let tile = token.value as usize;
            if tile <= Shape::MAX_CELLS && token.kind != TokenKind::Letter {
                self.last_seen.resize(self.last_seen.len().max(tile + 1), u32::MAX);
                self.last_seen[tile] = self.generation;
            }
        }
        true
    }

    /// Whether the accumulated board ends before `row`.
    fn ends_before(&self, text: &str, row: &[Token]) -> bool {
        let is_repeat = |token: &&Token| {
            token.is_number() && self.last_seen.get(token.value as usize) == Some(&self.generation)
        };
        if row.iter().filter(is_repeat).nth(1).is_some() {
            return true;
        }
        let tiles = &self.tokens[self.prefix_length.min(self.tokens.len() - 1)..];
        let has_different_length =
            row.len().abs_diff(self.last_row_length) > 1 && !row[0].follows(SLASH);
        if has_different_length
            && self.max_value as usize <= tiles.len()
            && tiles.len() >= MIN_RECOGNIZED_CELLS
        {
            return true;
        }
        // The rest compares characters, for compact notation. A short first word may be an index.
        let [previous, next] = [tiles, row].map(|words| match words {
            [index, rest @ ..] if rest.len() == 1 && index.len() < rest[0].len() => rest,
            _ => words,
        });
        let has_only_long_words = |words: &[Token]| {
            words.iter().take(MAX_COMPACT_WORDS).all(|word| word.len() >= MIN_COMPACT_WORD_LENGTH)
        };
        // Smaller words of digits could also be the numbers of a large board.
        let is_compact_word = |word: &Token| {
            word.value as usize > Shape::MAX_CELLS
                || word.kind == TokenKind::Compact && word.len() >= MIN_COMPACT_WORD_LENGTH
        };
        let is_compact = previous.iter().take(MAX_COMPACT_WORDS).chain(next).any(is_compact_word);
        if !is_compact && !has_only_long_words(previous) {
            return false;
        }
        let [previous, next] = [previous, next].map(|words| collect_characters(text, words));
        let shared_count = (previous.mask & next.mask).count_ones() as usize;
        // Tiles repeat, a complete board is followed by its own tiles, or a count precedes a board.
        is_compact && shared_count >= 2
            || previous.is_complete() && shared_count >= previous.count.min(next.count).max(3)
            || self.tokens.len() == 1 && next.is_complete() && self.tokens[0].len() < next.count - 1
    }
}

/// Whether `line` may be a count or a size.
pub(super) fn is_size_line(text: &str, line: &[Token]) -> bool {
    let is_count =
        |token: &Token| token.is_number() && (1..=MAX_BOARDS as u32).contains(&token.value);
    !line[0].follows(BRACKET)
        && (matches!(line, [token] if is_count(token)) || parse_size_line(text, line).is_some())
}

/// Parses `3 4`, `3x4` or `3 x 4`, each of which may also be a row.
pub(super) fn parse_size_line(text: &str, line: &[Token]) -> Option<Shape> {
    match line {
        [rows, cols] if rows.is_number() && cols.is_number() && !cols.follows(SLASH) => {
            Shape::new(rows.value as usize, cols.value as usize).ok()
        }
        [token] | [_, token, _] if !token.is_number() => get_span(text, line).parse().ok(),
        _ => None,
    }
}
