//! Parses a list of moves. Separators, filler words, item numbers (`1.`) and `->` between items
//! are ignored, and the remaining tokens must match one production:
//!
//! ```text
//! runs        = { direction [ count ] }       RRDD, right down, R2D2
//! tiles       = { tile }                      1 2 3 6, 1.2.3.6, 1236
//! slides      = { tile direction }            slide 1 left, 5 D
//! ```
//!
//! The same tokens can also mean `{ count direction }`, `{ index direction }` or
//! `{ direction tile }`, so the result is a list of candidates.

use super::move_lexer::{Notation, Token, is_one_of, split_words, tokenize};
use super::{MoveConvention, NotationError, Step};
use crate::tiles::read::MAX_BYTES;
use crate::{Move, Shape};

/// The largest cell count at which every tile is one digit.
const MAX_SINGLE_DIGIT_CELLS: usize = 10;
/// The maximum number of moves that run lengths may expand to: as many as the longest text has letters.
const MAX_MOVE_COUNT: usize = MAX_BYTES;
/// The smallest number of eight digits, which could be a 3x3 board without its leading zero.
const MIN_COMPACT_BOARD_NUMBER: usize = 10_000_000;

/// The possible meanings of a text. A direction on its own is a [`Step::Blank`], as written.
pub(super) struct Candidates {
    /// The move sequences, in descending order of likelihood.
    pub sequences: Vec<Vec<Step>>,
    /// Whether `sequences[0]` is the only interpretation, and so is accepted even if it is not a
    /// solution.
    pub is_certain: bool,
    /// The convention that the words of the text imply, as in `move tile left`.
    pub stated_convention: Option<MoveConvention>,
}

impl Candidates {
    /// `sequences` has `None` for each production that does not match. Only the first can be certain.
    fn new<const N: usize>(sequences: [Option<Vec<Step>>; N], is_certain: bool) -> Self {
        let is_certain = is_certain && sequences[0].is_some();
        Self {
            sequences: sequences.into_iter().flatten().collect(),
            is_certain,
            stated_convention: None,
        }
    }

    /// Clears `is_certain` unless `condition` holds.
    pub fn restrict_certainty(self, condition: bool) -> Self {
        Self { is_certain: self.is_certain && condition, ..self }
    }
}

/// Parses `text`, all of which must be a list of moves on a board of `shape`.
pub(super) fn parse_move_list(text: &str, shape: Shape) -> Result<Candidates, NotationError> {
    let split_digits = shape.cells() <= MAX_SINGLE_DIGIT_CELLS
        && tokenize(text, false)?.iter().all(|token| is_number(token) || is_right_arrow(token));
    let mut tokens = tokenize(text, split_digits)?;
    let is_numbered = remove_labels(&mut tokens);
    let has_regular_arrows = remove_separator_arrows(&mut tokens);
    let has_word = |names: &[&str]| split_words(text).any(|word| is_one_of(word, names));
    let mut candidates = if tokens.first().is_some_and(is_number) && tokens.iter().all(is_number) {
        let count = find_move_count(text, tokens.len(), split_digits).filter(|_| !is_numbered);
        // Split into digits, a count such as 22 could be replayed as two legal moves.
        if split_digits && count.is_some_and(|count| count >= MAX_SINGLE_DIGIT_CELLS) {
            return Ok(Candidates::new([None], false));
        }
        parse_tiles(&tokens, shape)?
            .restrict_certainty(is_numbered || (is_flat_list(text) && count.is_none()))
    } else if tokens.first().is_some_and(is_number) {
        parse_slides(&tokens, shape, has_word(&["slide", "tile"]))?
    } else {
        parse_runs(&tokens, shape)?
    };
    candidates.stated_convention = if has_word(&["blank"]) {
        Some(MoveConvention::Blank)
    } else {
        has_word(&["slide", "tile", "tiles"]).then_some(MoveConvention::Tile)
    };
    // `U (up)` may be one move written twice.
    let mut notations = tokens.iter().filter_map(|token| match token {
        Token::Direction(_, notation) => Some(notation),
        Token::Number { .. } => None,
    });
    let has_one_notation =
        notations.next().is_none_or(|first| notations.all(|notation| notation == first));
    let has_unmatched_label =
        tokens.iter().any(|token| matches!(token, Token::Number { is_label: true, .. }));
    Ok(candidates.restrict_certainty(
        has_regular_arrows && has_one_notation && !has_unmatched_label && !has_ellipsis(text),
    ))
}

/// Returns whether `text` has consecutive periods, which stand for omitted moves.
pub(super) fn has_ellipsis(text: &str) -> bool {
    text.contains("..") || text.contains(". .") || text.contains('…')
}

/// Returns the first or last number in `text` if it equals the number of the other tiles, as in
/// `4 1 2 3 6`. `token_count` includes that number, as one token per digit if `split_digits`.
fn find_move_count(text: &str, token_count: usize, split_digits: bool) -> Option<usize> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty());
    [numbers.next(), numbers.next_back()].into_iter().flatten().find_map(|number| {
        let other_count = token_count.saturating_sub(if split_digits { number.len() } else { 1 });
        number.parse().ok().filter(|&count| count > 0 && count == other_count)
    })
}

fn is_number(token: &Token) -> bool {
    token.as_number().is_some()
}

fn is_right_arrow(token: &Token) -> bool {
    *token == Token::Direction(Move::Right, Notation::Arrow)
}

/// If `tokens` is a list of items numbered consecutively from 0 or 1, in one or more columns,
/// removes the numbers, sorts the items, and returns true.
fn remove_labels(tokens: &mut Vec<Token>) -> bool {
    let is_label = |token: &Token| matches!(token, Token::Number { is_label: true, .. });
    let (mut items, mut remainder) = (Vec::new(), &tokens[..]);
    while let [Token::Number { value, is_label: true, .. }, body @ ..] = remainder
        && !body.is_empty()
    {
        let item_length = 1 + body[1..].iter().take_while(|token| !is_label(token)).count();
        items.push((*value as usize, &body[..item_length]));
        remainder = &body[item_length..];
    }
    items.sort_by_key(|item| item.0);
    let is_numbered = remainder.is_empty()
        && match items[..] {
            [] => false,
            // `1. 2. 3.` is a list of tiles.
            [(first, item)] => first == 1 && (item.len() == 1 || !item.iter().all(is_number)),
            [(first, _), ..] => {
                first <= 1 && items.iter().zip(first..).all(|(item, n)| item.0 == n)
            }
        };
    if is_numbered {
        *tokens = items.into_iter().flat_map(|item| item.1).copied().collect();
    }
    is_numbered
}

/// Removes the arrows in `up -> left`. Returns false if they do not separate items of equal length.
fn remove_separator_arrows(tokens: &mut Vec<Token>) -> bool {
    let is_arrow = |token: &Token| matches!(token, Token::Direction(_, Notation::Arrow));
    if tokens.last().is_none_or(is_arrow)
        || tokens.iter().any(|token| is_arrow(token) && !is_right_arrow(token))
    {
        return true;
    }
    let mut item_lengths = tokens.split(is_arrow).map(<[Token]>::len);
    let is_regular =
        item_lengths.next().is_none_or(|first| item_lengths.all(|length| length == first));
    tokens.retain(|token| !is_arrow(token));
    is_regular
}

/// Whether the numbers in `text` are laid out as one list, and not as boards, coordinates or counts.
fn is_flat_list(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let lines = text.split(['\n', '\r']).filter(|line| line.contains(is_digit));
    let line_count = lines.clone().count();
    let parse_line = |line: &str| line.trim_matches(|c| !is_digit(c)).parse::<usize>().ok();
    let is_count = |line: Option<&str>| line.and_then(parse_line) == Some(line_count - 1);
    let is_column = lines
        .clone()
        .all(|line| parse_line(line).is_some_and(|number| number < MIN_COMPACT_BOARD_NUMBER))
        && !is_count(lines.clone().next())
        && !is_count(lines.clone().next_back());
    // Coordinates on one line have a delimiter within each pair, and another between pairs.
    let mut gaps =
        text.trim_matches(|c| !is_digit(c)).split(is_digit).filter(|gap| !gap.is_empty());
    let has_one_delimiter =
        gaps.next().is_none_or(|first| gaps.all(|gap| gap.trim() == first.trim()));
    let prefix = text.split(is_digit).next().unwrap_or_default();
    let is_count_phrase =
        split_words(&text[prefix.len()..]).any(|word| is_one_of(word, &["moves", "steps"]));
    (line_count == 1 || is_column)
        && has_one_delimiter
        && !text.contains(['_', '/', '*'])
        && !prefix.ends_with('-')
        && !is_count_phrase
}

/// Collects `steps`, or returns `None` if one of them is `None`.
fn collect_steps(
    steps: impl Iterator<Item = Option<Step>>,
) -> Result<Option<Vec<Step>>, NotationError> {
    let mut sequence = Vec::new();
    for step in steps {
        let Some(step) = step.filter(|_| sequence.len() < MAX_MOVE_COUNT) else { return Ok(None) };
        sequence.try_reserve(1)?;
        sequence.push(step);
    }
    Ok(Some(sequence))
}

/// Returns the number in `token` if a board of `shape` has that tile.
fn parse_tile(token: Token, shape: Shape) -> Option<u32> {
    token.as_number().filter(|&tile| (1..shape.cells()).contains(&(tile as usize)))
}

fn parse_tiles(tokens: &[Token], shape: Shape) -> Result<Candidates, NotationError> {
    let steps = tokens.iter().map(|&token| Some(Step::Tile(parse_tile(token, shape)?, None)));
    Ok(Candidates::new([collect_steps(steps)?], true))
}

/// Parses `{ number direction }`. With `numbers_are_tiles`, the text says that the numbers are tiles.
fn parse_slides(
    tokens: &[Token],
    shape: Shape,
    numbers_are_tiles: bool,
) -> Result<Candidates, NotationError> {
    let pairs = || {
        tokens
            .chunks(2)
            .map(|pair| Some((parse_tile(pair[0], shape), pair.get(1)?.as_direction()?)))
    };
    let collect_slides = |convert_direction: fn(Move) -> Move| {
        collect_steps(
            pairs().map(|pair| Some(Step::Tile(pair?.0?, Some(convert_direction(pair?.1))))),
        )
    };
    let slides = collect_slides(|direction| direction)?;
    if numbers_are_tiles {
        return Ok(Candidates::new([slides], true));
    }
    let indexed_moves = collect_steps(pairs().zip(tokens.iter().step_by(2)).zip(1..).map(
        |((pair, number), index)| (number.as_number()? == index).then_some(Step::Blank(pair?.1)),
    ))?;
    let mut prefix_runs = expand_runs(tokens.iter().rev(), shape)?;
    prefix_runs.iter_mut().for_each(|steps| steps.reverse());
    let is_certain = indexed_moves.is_none() && prefix_runs.is_none();
    Ok(Candidates::new(
        [slides, indexed_moves, prefix_runs, collect_slides(Move::opposite)?],
        is_certain,
    ))
}

/// Parses `{ direction [ count ] }`, and `{ direction tile }` as an alternative.
fn parse_runs(tokens: &[Token], shape: Shape) -> Result<Candidates, NotationError> {
    let collect_slides = |convert_direction: fn(Move) -> Move| {
        collect_steps(tokens.chunks(2).map(|pair| {
            Some(Step::Tile(
                parse_tile(*pair.get(1)?, shape)?,
                Some(convert_direction(pair[0].as_direction()?)),
            ))
        }))
    };
    let runs = expand_runs(tokens.iter(), shape)?;
    let has_detached_count =
        tokens.iter().any(|token| matches!(token, Token::Number { is_suffix: false, .. }));
    let sequences = [runs, collect_slides(|direction| direction)?, collect_slides(Move::opposite)?];
    Ok(Candidates::new(sequences, !has_detached_count))
}

/// Expands `{ direction [ count ] }`. A count is from 1 to the longer side of `shape`.
fn expand_runs<'a>(
    tokens: impl Iterator<Item = &'a Token>,
    shape: Shape,
) -> Result<Option<Vec<Step>>, NotationError> {
    let (valid_counts, mut tokens) = (1..=shape.rows().max(shape.cols()), tokens.peekable());
    let runs = std::iter::from_fn(|| {
        let step = tokens.next()?.as_direction().map(Step::Blank);
        let count = tokens
            .next_if(|token| is_number(token))
            .and_then(|token| token.as_number())
            .unwrap_or(1);
        Some(match valid_counts.contains(&(count as usize)) {
            true => std::iter::repeat_n(step, count as usize),
            false => std::iter::repeat_n(None, 1),
        })
    });
    collect_steps(runs.flatten())
}
