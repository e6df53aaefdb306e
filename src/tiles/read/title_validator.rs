//! Rejects a title or a trailing comment that could be a malformed board or row.
//!
//! A title is prose. Its numbers are short and occur between words, as in `Problem 3.2 (15 points)`.
//! A line of any other form is an error, so that a mistyped board is never skipped.

use std::ops::Range;

use super::entry::Entry;
use super::error::{ParseErrorKind, ReadError, quote};
use super::field_names::parse_role;
use super::line_classifier::parse_dimensions;
use super::text_parser::{Annotation, Document};
use super::tokenizer::{BRACKET, COLON, COMMA, Token, Tokenizer};
use super::word_classifier::TokenKind;
use crate::tiles::Shape;

/// Maximum numbers between two words of a title.
const MAX_CONSECUTIVE_NUMBERS: usize = 3;
/// Maximum digits between two words of a title, which is enough for a course number.
const MAX_CONSECUTIVE_DIGITS: usize = 4;
/// Maximum digits between two words beside a 2x2 board, or at the end beside a named board.
const MAX_DIGITS_IN_LIST: usize = 2;
/// Minimum length of a word whose letters count as digits: a 3x3 board without its blank.
const MIN_COMPACT_BOARD_LENGTH: usize = 8;
/// The numbers that are read as years.
const YEAR_RANGE: Range<u32> = 1900..2100;

pub(super) fn check_titles(document: &Document) -> Result<(), ReadError> {
    let entries = &document.entries;
    for annotation in document.titles.iter().chain(&document.comments) {
        let (above, below) = entries.split_at(annotation.entry_index);
        if annotation.text_with_comment.contains(char::is_numeric)
            && is_malformed_board(annotation, above.last(), below.first())
        {
            let text = quote(annotation.text_with_comment);
            return Err(ParseErrorKind::MalformedBoard(text).at_line(annotation.line));
        }
    }
    // A stray `0` would be a 1x1 board.
    match entries.iter().find(|entry| entry.board.tiles().len() == 1 && entries.len() > 1) {
        Some(entry) => Err(ParseErrorKind::MalformedBoard(quote("0")).at_line(entry.line)),
        None => Ok(()),
    }
}

/// Whether `title` has the form of a board or a row like those of the entries `above` and `below`.
fn is_malformed_board(title: &Annotation, above: Option<&Entry>, below: Option<&Entry>) -> bool {
    let text = title.text_with_comment;
    let mut tokenizer = Tokenizer::default();
    // Comment markers would end the tokenization.
    let text_without_markers = text.replace(['#', '%'], " ").replace("//", "  ");
    tokenizer.tokenize(&text_without_markers, 0, 0..text.len());
    let tokens = &tokenizer.tokens[..];
    let shapes = || above.into_iter().chain(below).map(|entry| entry.board.shape());
    let is_named = |entry: Option<&Entry>| entry.is_some_and(|entry| entry.name.is_some());
    let is_beside_2x2 = shapes().any(|shape| shape.cells() <= 4);

    // A list of named boards may mix sizes, and `2013` or `23.10` could be a 2x2 board in it.
    let is_in_list = is_beside_2x2 || is_named(above);
    let is_prose = |token: &Token| {
        let word = token.text(text);
        token.is_word() && word.contains(char::is_numeric) != word.contains(char::is_alphabetic)
            || word.len() == 3 && !token.is_number() && word.parse::<Shape>().is_ok()
            || !is_in_list && is_prose_number(text, token)
    };
    let max_digits = if is_beside_2x2 { MAX_DIGITS_IN_LIST } else { MAX_CONSECUTIVE_DIGITS };
    // The numbers and their digits since the last word of prose.
    let (mut number_count, mut digit_count) = (0, 0);
    for (index, token) in tokens.iter().enumerate() {
        // The `15` of `(15 points)` belongs to the next word, not to the previous number.
        let is_quantity =
            token.follows(BRACKET | COMMA) && tokens.get(index + 1).is_some_and(is_prose);
        if is_prose(token) || is_quantity {
            (number_count, digit_count) = (0, 0);
        }
        if !is_prose(token) {
            number_count += usize::from(token.is_number());
            digit_count += count_digits(text, token);
        }
        if number_count > MAX_CONSECUTIVE_NUMBERS || digit_count > max_digits {
            return true;
        }
    }

    // Beside a named board, a name and a number at the end have the form of another one.
    let ends_in_number = digit_count > 0
        && parse_role(title.text).is_none()
        && parse_dimensions(title.text) == [None, None];
    let continues_list = is_named(above) && above.is_some_and(|entry| entry.line + 1 == title.line);
    let has_board_form = continues_list
        || digit_count > MAX_DIGITS_IN_LIST
        || tokens.last().is_some_and(|token| token.follows(COLON));
    ends_in_number && has_board_form && (is_named(above) || is_named(below))
        || shapes().any(|shape| is_malformed_row(text, tokens, shape))
}

/// Whether `token` is a year, a section number such as `3.2`, or part of a time such as `12:30`.
fn is_prose_number(text: &str, token: &Token) -> bool {
    let is_short = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok();
    let (before, after) = (&text[..token.start as usize], &text[token.end as usize..]);
    let is_time = before.strip_suffix(':').is_some_and(|hour| hour.ends_with(char::is_numeric))
        || after.strip_prefix(':').is_some_and(|minute| minute.starts_with(char::is_numeric));
    let word = token.text(text);
    word.len() == 4 && YEAR_RANGE.contains(&token.value) && !token.follows(COLON)
        || word.split_once('.').is_some_and(|(left, right)| is_short(left) && is_short(right))
        || is_time && is_short(word)
}

/// Counts the digits of `token`. In a long word of compact notation, letters are digits too.
fn count_digits(text: &str, token: &Token) -> usize {
    if token.kind == TokenKind::Compact && token.len() >= MIN_COMPACT_BOARD_LENGTH {
        return token.len();
    }
    // The token of `23.0` ends before its fraction.
    let has_fraction = text[token.end as usize..].starts_with(".0");
    token.text(text).matches(char::is_numeric).count() + usize::from(has_fraction)
}

/// Whether `tokens` could be one more row of a board of `shape`: all of them but one are tiles that
/// such a row would add, or mistyped numbers such as `l0`.
fn is_malformed_row(text: &str, tokens: &[Token], shape: Shape) -> bool {
    let added_tiles = shape.cells()..=shape.cells() + shape.cols();
    let is_tile = |token: &Token| match token.kind {
        TokenKind::Number => added_tiles.contains(&(token.value as usize)),
        _ => (2..=3).contains(&token.len()) && count_digits(text, token) + 1 == token.len(),
    };
    let tile_count = tokens.iter().filter(|token| is_tile(token)).count();
    let starts_like_row =
        tokens.len() == shape.cols() && tokens[0].is_number() && is_tile(&tokens[0]);
    tokens.len() <= tile_count + 1 && (tile_count >= 2 || starts_like_row)
}
