//! Classifies one line from its tokens.

use std::collections::HashSet;

use super::field_names::{Field, find_field};
use super::tokenizer::{BRACKET, COLON, Token, Tokenizer};
use super::word_classifier::{CharacterSet, MAX_COMPACT_CELLS, TokenKind};
use crate::tiles::Shape;

pub(super) enum LineKind {
    /// White space or empty cells.
    Empty,
    /// Only brackets or a rule such as `+---+`.
    Decoration,
    /// A board, a row, a size or a count, after `label_length` tokens of a label.
    Tiles { label_length: usize },
    /// Prose, which may state a size or name a goal.
    Title,
}

/// Classifies `line`, the line of `text` that `tokenizer` has just returned.
pub(super) fn classify_line(text: &str, line: &str, tokenizer: &Tokenizer) -> LineKind {
    let tokens = &tokenizer.tokens[..];
    if tokens.is_empty()
        && line.chars().all(|character| character.is_whitespace() || ",;\"".contains(character))
    {
        return LineKind::Empty;
    }
    let is_lone_blank = matches!(tokens, [token] if token.len() == 1);
    if tokens.is_empty() || !is_lone_blank && !line.contains(char::is_alphanumeric) {
        return LineKind::Decoration;
    }
    // The label runs to the last word of prose or the last colon, whichever is later.
    let word_end = tokens.iter().rposition(Token::is_word).map_or(0, |index| index + 1);
    let colon_end = tokens.iter().rposition(|token| token.follows(COLON)).unwrap_or(0);
    let ends_in_colon = tokenizer.separators & COLON != 0;
    let label_length = if ends_in_colon { tokens.len() } else { word_end.max(colon_end) };
    if label_length == 0 || is_column_labels(text, tokens) {
        return LineKind::Tiles { label_length: 0 };
    }
    let is_complete = |tokens: &[Token]| collect_characters(text, tokens).is_complete();
    let tail = &tokens[label_length..];
    let number_count = tail.iter().filter(|token| token.is_number()).count();
    // `row: 1 2` or `row [1, 2]`.
    let is_assigned = tail.len() >= 2 && number_count > 0 && tail[0].follows(COLON | BRACKET);
    if number_count >= 3
        || is_complete(tail)
        || word_end == 0 && !tail.is_empty()
        || is_assigned && parse_dimensions(line) == [None, None]
    {
        LineKind::Tiles { label_length }
    } else if tail.last().is_some_and(|last| is_complete(&[*last])) {
        LineKind::Tiles { label_length: tokens.len() - 1 }
    } else if is_complete(tokens) {
        // Rows of a large board in compact notation, such as `ghijk`, look like words.
        LineKind::Tiles { label_length: 0 }
    } else {
        LineKind::Title
    }
}

/// Returns the tiles that `tokens` hold in compact notation.
pub(super) fn collect_characters(text: &str, tokens: &[Token]) -> CharacterSet {
    CharacterSet::from_words(tokens.iter().map(|token| token.text(text)))
}

/// Whether `line` is `0 1 2`, `1 2 3`, `A B C` or `V1 V2 V3`, of any length.
pub(super) fn is_column_labels(text: &str, line: &[Token]) -> bool {
    let get_number = |token: &Token| match token.kind {
        TokenKind::Number | TokenKind::Letter => Some(token.value),
        _ => token.text(text).strip_prefix('V')?.parse().ok(),
    };
    line.len() >= 2
        && !line[0].follows(BRACKET)
        && get_number(&line[0]).is_some_and(|first| {
            // The letter `A` has the value 10.
            (first <= 1 || first == 10 && !line[0].is_number())
                && (first..).zip(line).all(|(number, token)| get_number(token) == Some(number))
        })
}

/// Splits a title such as `rows: 3` into its label and its value.
pub(super) fn split_setting(title: &str) -> Option<(&str, &str)> {
    title.split_once([':', '=', ',', ';', '\t'])
}

/// Returns the rows and columns that a title such as `3x4 puzzle`, `rows: 3` or `size: 4` states.
pub(super) fn parse_dimensions(title: &str) -> [Option<usize>; 2] {
    let words = title.split(|character: char| !character.is_alphanumeric() && character != '×');
    let mut shapes =
        words.filter(|word| word.contains(['x', 'X', '×'])).flat_map(str::parse::<Shape>);
    if let Some(shape) = shapes.next() {
        let is_only = shapes.all(|other| other == shape);
        return [shape.rows(), shape.cols()].map(|side| is_only.then_some(side));
    }
    let Some((label, value)) = split_setting(title) else { return [None, None] };
    let mut numbers =
        value.split(|character: char| !character.is_ascii_digit()).flat_map(str::parse);
    match (find_field(label), numbers.next(), numbers.next()) {
        (Some(Field::Rows), rows, None) => [rows, None],
        (Some(Field::Cols), cols, None) => [None, cols],
        (Some(Field::Size), rows, cols) => [rows, cols.or(rows)],
        _ => [None, None],
    }
}

/// Counts the distinct tiles up to `max_tile` among `tokens`, read as numbers and in compact
/// notation. Returns the larger count.
pub(super) fn count_distinct_tiles(text: &str, tokens: &[Token], max_tile: usize) -> usize {
    let numbers = tokens.iter().filter(|token| !token.is_word()).map(|token| token.value as usize);
    let numbers: HashSet<_> = numbers.filter(|&number| number <= max_tile).collect();
    // The token of `23.0` ends before its fraction.
    let has_zero = tokens.iter().any(|token| text[token.end as usize..].starts_with(".0"));
    let mask = collect_characters(text, tokens).mask | u64::from(has_zero);
    let compact_tiles = 0..MAX_COMPACT_CELLS.min(max_tile + 1);
    numbers.len().max(compact_tiles.filter(|tile| mask >> tile & 1 == 1).count())
}
