//! Splits a list of moves into tokens.

use super::NotationError;
use crate::Move;

/// The maximum number of characters of an unknown word that an error message quotes.
const MAX_QUOTED_CHARS: usize = 40;

/// Words that a list may contain, and that name no move.
#[rustfmt::skip]
const FILLER_WORDS: [&str; 17] = [
    "move", "moves", "slide", "tile", "tiles", "blank", "the", "then", "and", "step", "steps",
    "solution", "path", "action", "actions", "direction", "directions",
];
/// Ignored, like whitespace. U+FE0F follows an arrow that is written as an emoji.
const SEPARATORS: &str = ",;:.-–_=|/*•'\"`‘’“”[](){}\u{fe0f}\u{feff}";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    Letter,
    Word,
    Arrow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Direction(Move, Notation),
    Number {
        /// Saturates at `u32::MAX`.
        value: u32,
        /// Whether it directly follows a letter, as in `R2`.
        is_suffix: bool,
        /// Whether it is punctuated like an item number: `1.`, `1)` or `1:`.
        is_label: bool,
    },
}

impl Token {
    pub fn as_number(self) -> Option<u32> {
        if let Self::Number { value, .. } = self { Some(value) } else { None }
    }

    pub fn as_direction(self) -> Option<Move> {
        if let Self::Direction(direction, _) = self { Some(direction) } else { None }
    }
}

/// Returns the tokens of `text`. With `split_digits`, each digit outside a label is one number.
pub(super) fn tokenize(text: &str, split_digits: bool) -> Result<Vec<Token>, NotationError> {
    let (mut remainder, mut tokens, mut follows_letter) = (text, Vec::new(), false);
    while let Some(first) = remainder.chars().next() {
        let suffix = match first {
            '0'..='9' => remainder.trim_start_matches(|c: char| c.is_ascii_digit()),
            _ if first.is_alphabetic() => remainder.trim_start_matches(char::is_alphabetic),
            _ => &remainder[first.len_utf8()..],
        };
        let word = &remainder[..remainder.len() - suffix.len()];
        tokens.try_reserve(word.len())?;
        if first.is_ascii_digit() {
            let is_label = suffix.strip_prefix(['.', ')', ':']).is_some_and(|item| {
                !item.starts_with(|c: char| c.is_ascii_digit()) && !item.chars().all(is_separator)
            });
            let create_number =
                |value| Token::Number { value, is_suffix: follows_letter, is_label };
            if split_digits && !is_label {
                tokens.extend(word.bytes().map(|digit| create_number((digit - b'0').into())));
            } else {
                tokens.push(create_number(word.parse().unwrap_or(u32::MAX)));
            }
        } else if let Some(direction) = parse_direction_word(word) {
            tokens.push(Token::Direction(direction, Notation::Word));
        } else if word.chars().all(|c| Move::from_letter(c).is_some()) {
            let directions = word.chars().filter_map(Move::from_letter);
            tokens
                .extend(directions.map(|direction| Token::Direction(direction, Notation::Letter)));
        } else if word.chars().all(|c| parse_arrow(c).is_some()) {
            let directions = word.chars().filter_map(parse_arrow);
            tokens.extend(directions.map(|direction| Token::Direction(direction, Notation::Arrow)));
        } else if !is_separator(first) && !is_one_of(word, &FILLER_WORDS) {
            return Err(NotationError::UnknownWord(word.chars().take(MAX_QUOTED_CHARS).collect()));
        }
        (remainder, follows_letter) = (suffix, first.is_alphabetic());
    }
    Ok(tokens)
}

/// Iterates over the runs of letters in `text`.
pub(super) fn split_words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether `word` is in `names`, in any letter case.
pub(super) fn is_one_of(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

pub(super) fn parse_direction_word(word: &str) -> Option<Move> {
    let names = ["up", "down", "left", "right", "north", "south", "west", "east"];
    names.iter().position(|name| name.eq_ignore_ascii_case(word)).map(|index| Move::ALL[index % 4])
}

fn parse_arrow(symbol: char) -> Option<Move> {
    let arrows = ["^↑⬆⇧▲", "vV↓⬇⇩▼", "<←⬅⇦◀", ">→➡⇨▶"];
    arrows.iter().position(|arrows| arrows.contains(symbol)).map(|index| Move::ALL[index])
}

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || SEPARATORS.contains(symbol)
}
