//! Reads a solution from a text. The forms are tried in this order:
//!
//! 1. fields of a JSON object, a CSV record or `key: value` lines (`solution_fields`)
//! 2. a list of moves and nothing else (`move_parser`)
//! 3. a sequence of boards
//! 4. a list of moves among other lines
//!
//! An uncertain interpretation is accepted only if replaying it solves the board, so a misread
//! text is never graded as a wrong solution.

use std::collections::HashSet;

use super::move_lexer::{is_one_of, parse_direction_word, split_words, tokenize};
use super::move_parser::{Candidates, has_ellipsis, parse_move_list};
use super::solution_fields::{Field, find_fields, split_key};
use super::{MoveConvention, Moves, NotationError, Step};
use crate::tiles::read;
use crate::{Move, State};

/// The maximum number of fields or lines of numbers that are replayed as possible solutions.
const MAX_CANDIDATE_COUNT: usize = 100;

impl Moves {
    /// Parses a submitted solution from `start` to `goal`, in any form that `docs/teaching.md` lists.
    ///
    /// `convention` applies to directions that name no tile. The moves that are returned either
    /// solve the board or are the only meaning of `text`.
    pub fn parse(
        text: &str,
        start: &State,
        goal: &State,
        convention: MoveConvention,
    ) -> Result<Self, NotationError> {
        let (parser, text) =
            (Parser { start, goal, convention }, text.trim_start_matches('\u{feff}'));
        let fields = find_fields(text)?;
        if let Some(moves) = parser.parse_fields(&fields)? {
            return Ok(moves);
        }
        let error = match parse_move_list(text, start.shape()) {
            // A field that was not accepted may be a count, which is not part of the list.
            Ok(candidates) => {
                match parser.select_candidate(candidates.restrict_certainty(fields.is_empty())) {
                    Some(moves) => return Ok(moves),
                    None => NotationError::Ambiguous,
                }
            }
            Err(error @ NotationError::OutOfMemory(_)) => return Err(error),
            Err(error) => error,
        };
        let boards = parser.parse_boards(text);
        if let Ok(Some(moves)) = boards {
            return Ok(moves);
        }
        parser.parse_embedded_list(text).ok_or_else(|| boards.err().unwrap_or(error))
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    start: &'a State,
    goal: &'a State,
    convention: MoveConvention,
}

impl Parser<'_> {
    fn is_solution(self, moves: &Moves) -> bool {
        moves.replay(self.start, self.goal).is_ok()
    }

    /// Returns the first candidate that solves the board, or else the certain one.
    fn select_candidate(self, candidates: Candidates) -> Option<Moves> {
        let mut sequences = Vec::from_iter(candidates.sequences.into_iter().map(Moves));
        if self.convention == MoveConvention::Tile {
            sequences = sequences.iter().map(Moves::invert_directions).collect();
        }
        // In `move tile left`, the text and `convention` disagree on what the direction describes.
        let has_conflict =
            candidates.stated_convention.is_some_and(|stated| stated != self.convention)
                && sequences
                    .first()
                    .is_some_and(|moves| moves.0.iter().any(|step| matches!(step, Step::Blank(_))));
        if has_conflict {
            sequences.extend(Vec::from_iter(sequences.iter().map(Moves::invert_directions)));
        }
        let index = sequences.iter().position(|moves| self.is_solution(moves));
        index
            .or((candidates.is_certain && !has_conflict).then_some(0))
            .map(|index| sequences.swap_remove(index))
    }

    /// Parses a value that is a list of moves or of boards.
    fn parse_field(self, field: &Field) -> Result<Option<Moves>, NotationError> {
        let parser = Self { convention: field.convention.unwrap_or(self.convention), ..self };
        let is_certain = field.is_certain && parser.convention == self.convention;
        let candidates = parse_move_list(&field.value, self.start.shape());
        match candidates
            .map(|candidates| parser.select_candidate(candidates.restrict_certainty(is_certain)))
        {
            Ok(Some(moves)) => Ok(Some(moves)),
            result => match self.parse_boards(&field.value) {
                Ok(Some(moves)) if is_certain || self.is_solution(&moves) => Ok(Some(moves)),
                _ => result,
            },
        }
    }

    /// Returns the solution on which the certain fields agree or, if there are none, a solution
    /// from another field.
    fn parse_fields(self, fields: &[Field]) -> Result<Option<Moves>, NotationError> {
        if fields.len() > MAX_CANDIDATE_COUNT {
            return Ok(None);
        }
        let (certain, uncertain): (Vec<_>, Vec<_>) =
            fields.iter().partition(|field| field.is_certain);
        // Lines with the same key may each hold a part of the solution.
        let has_repeated_key =
            HashSet::<_>::from_iter(certain.iter().map(|field| &field.key)).len() < certain.len();
        let results = Vec::from_iter(certain.into_iter().map(|field| self.parse_field(field)));
        let is_certain =
            !has_repeated_key && results.iter().all(|result| matches!(result, Ok(Some(_))));
        let mut lists = Vec::from_iter(results.into_iter().flatten().flatten());
        let uncertain = uncertain.into_iter().filter(|field| field.may_be_list);
        let mut other_solutions = uncertain.filter_map(|field| self.parse_field(field).ok()?);
        let Some(first) = lists.first() else { return Ok(other_solutions.next()) };
        // A record does not state the convention of `moves`, but its `tiles` need none.
        let solves_board =
            |moves: &Moves| self.is_solution(moves) || self.is_solution(&moves.invert_directions());
        let compute_length_and_validity = |moves: &Moves| (moves.0.len(), solves_board(moves));
        let length_and_validity = compute_length_and_validity(first);
        if lists[1..].iter().any(|moves| compute_length_and_validity(moves) != length_and_validity)
        {
            return Err(NotationError::SeveralSolutions);
        }
        lists.extend(
            other_solutions.find(|moves| compute_length_and_validity(moves) == length_and_validity),
        );
        let index = lists.iter().position(|moves| self.is_solution(moves));
        Ok(index.or(is_certain.then_some(0)).map(|index| lists.swap_remove(index)))
    }

    /// Returns `None` unless `text` is a sequence of boards that is certain or solves the board.
    fn parse_boards(self, text: &str) -> Result<Option<Moves>, NotationError> {
        let read_boards = |text: &str| read::boards(text, Some(self.start.shape())).ok();
        let entries = read_boards(&remove_captions(text)).or_else(|| read_boards(text));
        let mut boards = Vec::from_iter(entries.into_iter().flatten().map(|entry| entry.board));
        let Some(first) = boards.first() else { return Ok(None) };
        let begins_at_start = first == self.start;
        boards.insert(0, self.start.clone());
        boards.dedup();
        let moves = Moves(boards.windows(2).map(|pair| find_step(&pair[0], &pair[1])).collect());
        // Other words may mean that the boards are a search trace, or the start and the goal.
        let is_caption = |word: &str| {
            word.len() == 1
                || is_one_of(word, &["board", "state", "none", "null"])
                || tokenize(word, false).is_ok()
        };
        if self.is_solution(&moves) {
            Ok(Some(moves))
        } else if boards.len() < 3 || has_ellipsis(text) || !split_words(text).all(is_caption) {
            Ok(None)
        } else if begins_at_start {
            Ok(Some(moves))
        } else {
            Err(NotationError::WrongFirstBoard)
        }
    }

    /// Returns a solution that is all the directions among the lines of `text` or, if there are
    /// none, one line or all lines of tile numbers.
    fn parse_embedded_list(self, text: &str) -> Option<Moves> {
        let (mut direction_lists, mut number_lists) = (Vec::new(), Vec::new());
        for line in text.split(['\n', '\r']) {
            let bracketed = line.find('[').zip(line.rfind(']')).and_then(|(a, b)| line.get(a..=b));
            let parts = [Some(line), split_key(line).map(|(_, value)| value), bracketed];
            let mut lists = parts.into_iter().flatten().map(|part| (part, tokenize(part, false)));
            match lists.find_map(|(list, tokens)| Some((list, tokens.ok()?))) {
                Some((_, tokens)) if tokens.is_empty() => {}
                Some((list, tokens)) if tokens.iter().all(|token| token.as_number().is_some()) => {
                    number_lists.push(list);
                }
                Some((list, _)) => direction_lists.push(list),
                None if may_contain_moves(line) => return None,
                None => {}
            }
        }
        let parse_lists = |lists: &[&str]| {
            let candidates = parse_move_list(&lists.join("\n"), self.start.shape()).ok()?;
            self.select_candidate(candidates.restrict_certainty(false))
        };
        if !direction_lists.is_empty() {
            return parse_lists(&direction_lists);
        }
        // A line that is one number may be the move count.
        let is_count = |line: &str| line.trim().parse() == Ok(number_lists.len() - 1);
        let without_count = match &number_lists[..] {
            [] => return None,
            [count, lists @ ..] | [lists @ .., count] if is_count(count) => lists,
            lists => lists,
        };
        let single_lines = number_lists.chunks(1).take(MAX_CANDIDATE_COUNT);
        let is_list = |lines: &&[&str]| lines[0].trim().contains([' ', ',', '.', '-', '[']);
        parse_lists(without_count).or_else(|| single_lines.filter(is_list).find_map(parse_lists))
    }
}

/// Whether a line that is not a list could be a mistyped part of one, and so cannot be skipped.
fn may_contain_moves(line: &str) -> bool {
    let count_other_letters = |word: &str| word.matches(|c| Move::from_letter(c).is_none()).count();
    let words = split_words(line);
    words.clone().any(|word| parse_direction_word(word).is_some())
        || words.map(count_other_letters).sum::<usize>() <= 1
}

/// Returns `text` with arrows and captions such as `Move 3: left` replaced by line breaks.
fn remove_captions(text: &str) -> String {
    let is_caption = |text: &str| {
        split_words(text).any(|word| word.len() > 1 && !is_one_of(word, &["none", "null"]))
            || (!text.contains(|c: char| c.is_ascii_digit())
                && tokenize(text, false).is_ok_and(|tokens| !tokens.is_empty()))
    };
    let text = text.replace("\r\n", "\n").replace("->", "\n\n").replace('→', "\n\n");
    let lines =
        text.split(['\n', '\r']).map(|line| split_key(line).map_or(line, |(_, value)| value));
    lines.flat_map(|line| [if is_caption(line) { "" } else { line }, "\n"]).collect()
}

/// Returns the move that turns `board` into `next`, or [`Step::Jump`] if there is none.
fn find_step(board: &State, next: &State) -> Step {
    let is_next = |(_, child): &(Move, State)| child == next;
    board.children().find(is_next).map_or(Step::Jump, |(direction, _)| {
        Step::Tile(board.tiles()[next.blank()], Some(direction.opposite()))
    })
}
