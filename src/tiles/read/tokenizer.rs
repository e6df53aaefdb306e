//! Splits one line into tokens. A token is a span of the text, so tokenizing allocates nothing.

use std::ops::Range;

use super::field_names::resembles_goal_label;
use super::word_classifier::{TokenKind, classify_word, measure_date};
use crate::tiles::Shape;

/// Maximum tokens in a board: its cells, and row and column labels or dashes between them.
pub(super) const MAX_TOKENS: usize = 2 * Shape::MAX_CELLS + 64;

// Bit flags for the separators between two tokens. Up to `BRACKET`, a higher bit has higher
// precedence as a row separator.
pub(super) const SPACE: u16 = 1;
pub(super) const COMMA: u16 = 1 << 1;
pub(super) const TAB: u16 = 1 << 2;
pub(super) const BAR: u16 = 1 << 3;
pub(super) const SEMICOLON: u16 = 1 << 4;
pub(super) const NEWLINE: u16 = 1 << 5;
pub(super) const SLASH: u16 = 1 << 6;
pub(super) const BRACKET: u16 = 1 << 7;
/// `:` or `=`, which ends a label.
pub(super) const COLON: u16 = 1 << 8;
/// Quotes and box drawing, which end a word and mean nothing else.
const DECORATION: u16 = 1 << 9;

#[derive(Clone, Copy)]
pub(super) struct Token {
    /// The byte offsets in the text.
    pub start: u32,
    pub end: u32,
    pub line: u32,
    /// The tile number, saturated at `u32::MAX`.
    pub value: u32,
    /// The separators between the previous token and this one.
    pub separators: u16,
    pub kind: TokenKind,
}

impl Token {
    pub fn text(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// Whether any of `separators` directly precedes this token.
    pub fn follows(self, separators: u16) -> bool {
        self.separators & separators != 0
    }

    pub fn is_number(&self) -> bool {
        self.kind == TokenKind::Number
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }
}

/// Returns the text from the first to the last of `tokens`, which must not be empty.
pub(super) fn get_span<'a>(text: &'a str, tokens: &[Token]) -> &'a str {
    &text[tokens[0].start as usize..tokens[tokens.len() - 1].end as usize]
}

/// Splits `tokens` before each token that follows `separator`.
pub(super) fn split_rows(tokens: &[Token], separator: u16) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(move |_, next| !next.follows(separator))
}

/// Returns the number, from 1, and the byte range of each line.
pub(super) fn split_lines(text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
    (1..).zip(text.split('\n').scan(0, |offset, line| {
        let start = std::mem::replace(offset, *offset + line.len() + 1);
        Some(start..start + line.len())
    }))
}

/// Returns the separator flag of `character`, or 0 if it is part of a word.
pub(super) fn classify_character(character: char) -> u16 {
    match character {
        '\t' => TAB,
        '\n' => NEWLINE,
        ',' | '&' | '，' => COMMA,
        '|' | '│' | '┃' | '║' => BAR,
        ';' | '\\' | '；' => SEMICOLON,
        '/' | '／' => SLASH,
        '(' | '[' | '{' | '<' | ')' | ']' | '}' | '>' => BRACKET,
        ':' | '=' | '：' => COLON,
        '"' | '\'' | '`' | '‘'..='‟' | '─'..='╿' | '\u{1a}' => DECORATION,
        '\u{feff}' | '\u{200b}'..='\u{200f}' => DECORATION,
        _ if character.is_whitespace() || character == char::REPLACEMENT_CHARACTER => SPACE,
        _ => 0,
    }
}

/// The tokens of the current line, and the state that carries over to the next line.
#[derive(Default)]
pub(super) struct Tokenizer {
    pub tokens: Vec<Token>,
    /// The separators after the last token.
    pub separators: u16,
    /// Whether a `#` that no letter follows is the blank instead of a comment.
    pub hash_is_blank: bool,
    /// The line of a `/*` that is not closed yet.
    pub open_comment_line: Option<usize>,
}

impl Tokenizer {
    /// Tokenizes `text[range]`, which is line number `line`, and returns it without its comment.
    /// Stops after [`MAX_TOKENS`].
    pub fn tokenize<'a>(&mut self, text: &'a str, line: usize, range: Range<usize>) -> &'a str {
        self.tokens.clear();
        // A slash or a bracket at the end of the previous line still separates rows.
        self.separators = self.separators & (SLASH | BRACKET) | NEWLINE;
        let (text, mut offset) = (&text[..range.end], range.start);
        while let Some(character) = text[offset..].chars().next()
            && self.tokens.len() <= MAX_TOKENS
        {
            let rest = &text[offset..];
            offset += match character {
                _ if self.open_comment_line.is_some() => {
                    let end = rest.find("*/").inspect(|_| self.open_comment_line = None);
                    end.map_or(rest.len(), |end| end + 2)
                }
                ' ' => {
                    self.separators |= SPACE;
                    1
                }
                '0'..='9' => self.push_word(rest, line, offset),
                '#' if !self.is_hash_text(rest) => break,
                '%' | '/' | 'd'
                    if ["%", "//", "dtype="].iter().any(|marker| rest.starts_with(marker)) =>
                {
                    break;
                }
                // In `1 2/* 3` the star is the blank.
                '/' if rest.starts_with("/*") && self.separators != 0 => {
                    self.open_comment_line = Some(line);
                    2
                }
                '\\' | '[' | '$' if let Some(length) = measure_markup(rest) => length,
                _ => match classify_character(character) {
                    0 => self.push_word(rest, line, offset),
                    flag => {
                        self.separators |= flag;
                        character.len_utf8() + usize::from(rest.starts_with("\\\\"))
                    }
                },
            };
        }
        if let Some(first) = self.tokens.first_mut() {
            // Indentation, and separators of lower precedence than a line break, are ignored.
            first.separators &= !(NEWLINE - 1);
        }
        &text[range.start..offset]
    }

    /// Whether the `#` that starts `rest` is the blank, or part of a name such as `Puzzle #1`.
    fn is_hash_text(&self, rest: &str) -> bool {
        self.hash_is_blank
            && !rest[1..].contains(|character: char| character.is_alphabetic() || character == '#')
            || self.tokens.last().is_some_and(Token::is_word)
                && rest[1..].starts_with(char::is_numeric)
    }

    /// Appends the word that starts `rest`, at `offset` in the text, and returns its length.
    fn push_word(&mut self, rest: &str, line: usize, mut offset: usize) -> usize {
        let mut push = |start: usize, (kind, value, length): (TokenKind, u32, usize)| {
            let separators = std::mem::take(&mut self.separators);
            let (start, end) = (start as u32, (start + length) as u32);
            self.tokens.push(Token { start, end, line: line as u32, value, separators, kind });
            length
        };
        let (mut digit_count, mut value) = (0, 0_u32);
        for digit in rest.bytes().take_while(u8::is_ascii_digit) {
            value = value.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
            digit_count += 1;
        }
        // Nearly every word is a number before a space, a comma or the end of the line.
        if matches!(rest.as_bytes().get(digit_count), None | Some(b' ' | b',' | b'\r')) {
            return push(offset, (TokenKind::Number, value, digit_count));
        } else if let Some(length) = measure_date(rest) {
            return push(offset, (TokenKind::Word, 0, length));
        }
        let ends_word = |&(index, character): &(usize, char)| match character {
            '#' => index > 0 && !self.hash_is_blank,
            _ => character == '%' || classify_character(character) != 0,
        };
        let word =
            &rest[..rest.char_indices().find(ends_word).map_or(rest.len(), |(index, _)| index)];
        let is_tile = |part: &str| !part.is_empty() && classify_word(part).0 != TokenKind::Word;
        // A single dash may be the blank, as in `8716-2543`.
        let is_dashed = word.matches('-').nth(1).is_some() && word.split('-').all(is_tile);
        for part in word.splitn(if is_dashed { MAX_TOKENS } else { 1 }, '-') {
            push(offset, classify_word(part));
            offset += part.len() + 1;
        }
        word.len()
    }
}

/// Returns the length of the LaTeX command or R axis label (`[,1]`, `[1,]`) that starts `text`.
fn measure_markup(text: &str) -> Option<usize> {
    let is_digit = |character: char| character.is_ascii_digit();
    let rest = if let Some(label) = text.strip_prefix('[') {
        let rest = label.trim_prefix(',').trim_start_matches(is_digit);
        let rest = if label.starts_with(',') { rest } else { rest.strip_prefix(',')? };
        // Before a comma or a bracket, this is a row with an empty cell.
        rest.strip_prefix(']').filter(|rest| !rest.starts_with([',', ']']))?
    } else if let Some(command) = text.strip_prefix('\\') {
        let mut rest = command.trim_start_matches(|character: char| character.is_ascii_lowercase());
        let name = &command[..command.len() - rest.len()];
        while matches!(name, "begin" | "end") && rest.starts_with('{') {
            rest = rest
                .trim_start_matches(|character: char| character != '}' && !is_digit(character))
                .trim_prefix('}');
        }
        (name.len() > 1 && !resembles_goal_label(name)).then_some(rest)?
    } else {
        text.strip_prefix("$$")?
    };
    Some(text.len() - rest.len())
}
