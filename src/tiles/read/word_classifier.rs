//! Classifies one word as a tile, as tiles in compact notation, or as prose.
//!
//! Compact notation has one character per tile, as in `871602543` or `871/6_2/543`.

use std::borrow::Cow;

use crate::tiles::Shape;

/// Maximum cells in compact notation: ten digits and 26 letters.
pub(super) const MAX_COMPACT_CELLS: usize = 36;
/// Maximum words of a board in compact notation.
pub(super) const MAX_COMPACT_WORDS: usize = 8;
/// Minimum length of a word that is evidence of compact notation: a row of a 3x3 board.
pub(super) const MIN_COMPACT_WORD_LENGTH: usize = 3;
/// Minimum cells of a board that is recognized from its tiles alone: a 2x2 board.
pub(super) const MIN_RECOGNIZED_CELLS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TokenKind {
    Number,
    /// A symbol or a word that can only be the blank.
    Blank,
    /// A tile from `a` = 10, or the blank.
    Letter,
    /// Compact notation that is not all digits.
    Compact,
    /// Prose or a date.
    Word,
}

/// The tiles that characters stand for in compact notation. A symbol is the blank.
#[derive(Clone, Copy, Default)]
pub(super) struct CharacterSet {
    /// Bit `n` is set if tile `n` occurs.
    pub mask: u64,
    /// The number of characters, repeats included.
    pub count: usize,
}

impl CharacterSet {
    /// Stops once there are too many characters for a board.
    pub fn from_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let characters = words.into_iter().flat_map(str::chars).take(2 * MAX_COMPACT_CELLS);
        characters.fold(Self::default(), |Self { mask, count }, character| Self {
            mask: mask | 1 << character.to_digit(36).unwrap_or(0),
            count: count + 1,
        })
    }

    /// Whether these are the tiles of a board, each once. A letter or the highest number may be
    /// the blank.
    pub fn is_complete(self) -> bool {
        (MIN_RECOGNIZED_CELLS..=MAX_COMPACT_CELLS).contains(&self.count) && {
            // The bits of the tiles from 1 to `count - 1`. Bits from 10 upward are letters.
            let tiles = (1 << self.count) - 2;
            let blank = self.mask & !tiles;
            self.mask & tiles == tiles
                && (blank == 1 || blank == 1 << self.count || blank >= 1 << 10)
        }
    }
}

/// Returns the kind of `word`, its tile number, and its length without a suffix such as `.0`.
pub(super) fn classify_word(word: &str) -> (TokenKind, u32, usize) {
    const BLANK_WORDS: [&str; 10] =
        ["-1", "−1", "none", "null", "nil", "nan", "na", "blank", "empty", "gap"];
    let stem = match word.split_once('.') {
        Some((stem, fraction)) if fraction.bytes().all(|byte| byte == b'0') => stem,
        _ => word,
    };
    if !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_digit()) {
        // In compact notation, the dot of `78.` is the blank.
        let length = if word.ends_with('.') && !word.contains('0') { word } else { stem }.len();
        return (TokenKind::Number, stem.parse().unwrap_or(u32::MAX), length);
    }
    let scientific = parse_scientific(word).filter(|&value| value <= Shape::MAX_CELLS as u64);
    let hexadecimal =
        word.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok());
    if let Some(value) = hexadecimal.or(scientific.map(|value| value as u32)) {
        return (TokenKind::Number, value, word.len());
    }
    let length = word.chars().count();
    let non_hex_count = word
        .matches(|character: char| character.is_alphabetic() && !character.is_ascii_hexdigit())
        .count();
    let starts_with_letter = word.starts_with(char::is_alphabetic);
    let kind = match (word.contains(char::is_numeric), non_hex_count) {
        _ if BLANK_WORDS.iter().any(|blank| blank.eq_ignore_ascii_case(stem)) => TokenKind::Blank,
        _ if word.starts_with("-1.") && word.parse() == Ok(-1.0) => TokenKind::Blank,
        _ if !word.contains(char::is_alphanumeric) => TokenKind::Blank,
        _ if length == 1 && starts_with_letter => {
            let value = u32::from_str_radix(word, 36).unwrap_or(u32::MAX);
            return (TokenKind::Letter, value, word.len());
        }
        _ if CharacterSet::from_words([word]).is_complete() => TokenKind::Compact,
        // A name such as `P1`, or the column label `V12`.
        _ if length == 2 && starts_with_letter || word.starts_with('V') => TokenKind::Word,
        (true, 0 | 1) => TokenKind::Compact,
        // A row of a 4x4 board, such as `abcd`.
        (false, 0) if length == 4 => TokenKind::Compact,
        _ => TokenKind::Word,
    };
    (kind, 0, word.len())
}

/// Parses a whole number such as `8.000e+00` or `2.2E+01`. Returns `None` if `word` omits digits of
/// the number, as `8.72E+08` does, because a spreadsheet may have rounded it.
pub(super) fn parse_scientific(word: &str) -> Option<u64> {
    let (mantissa, exponent) = word.split_once(['e', 'E'])?;
    let exponent: usize = exponent.strip_prefix('+')?.parse().ok()?;
    let decimal_count = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let value: f64 = word.parse().ok()?;
    (exponent <= decimal_count && value >= 0.0 && value.fract() == 0.0).then_some(value as u64)
}

/// Replaces the digits `０` to `９`, which East Asian input methods type, with ASCII digits.
pub(super) fn replace_full_width_digits(text: &str) -> Cow<'_, str> {
    let is_full_width = |character| ('０'..='９').contains(&character);
    if text.is_ascii() || !text.contains(is_full_width) {
        return text.into();
    }
    let convert = |character| match is_full_width(character) {
        true => char::from(b'0' + (character as u32 - '０' as u32) as u8),
        false => character,
    };
    text.chars().map(convert).collect()
}

/// Returns the length of the date, such as `2024-03-15` or `3/15/2024`, that starts `text`.
pub(super) fn measure_date(text: &str) -> Option<usize> {
    const MAX_DATE_LENGTH: usize = "2024-03-15".len();
    let is_date_byte = |byte: &u8| byte.is_ascii_digit() || b"-/.".contains(byte);
    let date = &text[..text.bytes().take(MAX_DATE_LENGTH + 1).take_while(is_date_byte).count()];
    let mut lengths = date.split(['-', '/', '.']).map(str::len);
    let lengths = [(); 4].map(|()| lengths.next().unwrap_or(0));
    matches!(lengths, [4, 1 | 2, 1 | 2, 0] | [1 | 2, 1 | 2, 4, 0]).then_some(date.len())
}
