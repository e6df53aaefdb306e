//! The pass over the lines of a plain text, which finds its boards, titles and sizes.

use super::board_accumulator::{BoardAccumulator, is_size_line, parse_size_line};
use super::entry::Entry;
use super::error::{EXPECTED_GOAL_LABEL, MAX_BOARDS, ParseErrorKind, ReadError, quote};
use super::field_names::{Field, find_field, resembles_goal_label};
use super::line_classifier::{
    LineKind, classify_line, count_distinct_tiles, is_column_labels, parse_dimensions,
};
use super::plain_board::parse_plain_board;
use super::state_builder::{ParseOptions, StateBuilder, is_compact};
use super::tokenizer::{
    BRACKET, COLON, MAX_TOKENS, NEWLINE, SLASH, Token, Tokenizer, get_span, split_lines, split_rows,
};
use super::word_classifier::{MIN_COMPACT_WORD_LENGTH, MIN_RECOGNIZED_CELLS, TokenKind};
use crate::tiles::{Shape, ShapeError, State};

/// The number of lines above a board that may be a count or a size: one of each.
const MAX_SIZE_LINES: usize = 2;

/// A title, label, size, count or trailing comment.
pub(super) struct Annotation<'a> {
    pub text: &'a str,
    /// `text` and any comment after it, whose marker may be a typo.
    pub text_with_comment: &'a str,
    pub line: usize,
    /// The index of the first entry below it.
    pub entry_index: usize,
}

impl<'a> Annotation<'a> {
    pub fn new(text: &'a str, line: usize, entry_index: usize) -> Self {
        Self { text, text_with_comment: text, line, entry_index }
    }
}

/// The lines of a plain text, by kind. Goals are still among `entries` and `titles`.
#[derive(Default)]
pub(super) struct Document<'a> {
    pub entries: Vec<Entry>,
    pub titles: Vec<Annotation<'a>>,
    /// The trailing comments whose marker may be a typo within a board or between two lines.
    pub comments: Vec<Annotation<'a>>,
    /// Each size or count line, with its number if it has only one.
    pub sizes: Vec<(Annotation<'a>, Option<usize>)>,
}

#[derive(Default)]
struct TextParser<'a> {
    text: &'a str,
    options: ParseOptions,
    document: Document<'a>,
    accumulator: BoardAccumulator,
    builder: StateBuilder,
    /// The tokens before the accumulated board on its first line.
    label: Vec<Token>,
    /// Whether a slash follows the accumulated board.
    has_closing_slash: bool,
    /// The rows and columns that the last size line or title stated.
    dimensions: [Option<usize>; 2],
    /// Whether the previous board had an index.
    follows_index: bool,
    /// The line of an index that could be a tile. The next board must have an index too.
    unconfirmed_index_line: Option<usize>,
}

pub(super) fn parse_lines(text: &str, options: ParseOptions) -> Result<Document<'_>, ReadError> {
    let mut parser = TextParser { text, options, ..TextParser::default() };
    let hash_is_only_blank = text.contains('#') && !has_non_hash_blank(text);
    let mut tokenizer = Tokenizer::default();
    let (mut follows_plain_board, mut empty_line_count) = (false, 0);
    for (line, range) in split_lines(text) {
        let full_line = &text[range.clone()];
        let plain_board = parser
            .get_options()
            .ok()
            .filter(|_| tokenizer.open_comment_line.is_none() && !parser.follows_index)
            .and_then(|options| parse_plain_board(full_line, options));
        // One line that parses as a board may be a row of a wide board. A second one cannot, since it
        // repeats the tiles of the first.
        if std::mem::replace(&mut follows_plain_board, plain_board.is_some())
            && let Some(board) = plain_board
        {
            parser.flush_board()?;
            parser.push_board(board, None, &[], line)?;
            continue;
        }
        tokenizer.hash_is_blank = hash_is_only_blank || parser.has_hash_as_blank(full_line);
        let content = tokenizer.tokenize(text, line, range.clone());
        if tokenizer.tokens.len() + parser.accumulator.tokens.len() > MAX_TOKENS {
            return Err(ParseErrorKind::Shape(ShapeError::TooLarge).at_line(line));
        }
        if options.allows_only_tiles && content.len() < full_line.len() {
            return Err(ParseErrorKind::MalformedBoard(quote(full_line)).at_line(line));
        }
        let kind = classify_line(text, content, &tokenizer);
        // White space before the marker makes a comment deliberate, unless the line is as short as a
        // size or an index. `push_title` keeps the comment of a title.
        let comment_may_contain_board = content.len() < full_line.len()
            && !content.trim().is_empty()
            && match kind {
                LineKind::Title => false,
                LineKind::Empty | LineKind::Decoration => true,
                LineKind::Tiles { .. } => {
                    !content.ends_with(char::is_whitespace)
                        || tokenizer.tokens.len() <= 2
                            && tokenizer.tokens.iter().all(|token| token.len() < 4)
                }
            };
        match kind {
            LineKind::Empty if content.len() == full_line.len() => empty_line_count += 1,
            LineKind::Empty | LineKind::Decoration => {}
            // A letter alone is a title, unless the board has one tile per line.
            _ if is_single_letter(content)
                && (empty_line_count > 0 || !parser.accumulator.is_column()) =>
            {
                parser.push_title(content, full_line, line)?
            }
            LineKind::Tiles { label_length } => {
                let (mut label, tiles) = tokenizer.tokens.split_at(label_length);
                // A nested list may have several boards on a line.
                let is_nested = tiles[0].follows(BRACKET) && content.contains("[[");
                let spacing = std::mem::take(&mut empty_line_count);
                if spacing > 0 {
                    let next_line = text[range.end..].lines().nth(1).unwrap_or("");
                    let is_isolated = !next_line.contains(char::is_numeric);
                    if is_nested || !parser.accumulator.allows_spacing(tiles, spacing, is_isolated)
                    {
                        parser.flush_board()?;
                    }
                }
                for row in split_rows(tiles, if is_nested { BRACKET } else { 0 }) {
                    let spacing = if is_nested { 0 } else { spacing };
                    if !label.is_empty() || !parser.accumulator.try_push(text, row, spacing) {
                        parser.flush_board()?;
                        parser.label.extend_from_slice(std::mem::take(&mut label));
                        parser.accumulator.try_push(text, row, spacing);
                    }
                }
                parser.has_closing_slash = tokenizer.separators & SLASH != 0;
            }
            LineKind::Title => parser.push_title(content, full_line, line)?,
        }
        if comment_may_contain_board {
            parser.push_comment(&full_line[content.len()..], line)?;
        }
    }
    if let Some(line) = tokenizer.open_comment_line {
        return Err(ParseErrorKind::Unclosed("/* comment").at_line(line));
    }
    parser.flush_board()?;
    parser.check_unconfirmed_index(false)?;
    Ok(parser.document)
}

impl<'a> TextParser<'a> {
    /// Whether `line` is a whole board, after any label, with a `#` before its last tile as the
    /// blank. At the start of a line, `#` begins a comment.
    fn has_hash_as_blank(&self, line: &str) -> bool {
        let Some((before, after)) = line.split_once('#') else { return false };
        let is_label_end = |character: char| character.is_alphabetic() || ":=".contains(character);
        let tiles = before.rsplit(is_label_end).next().unwrap_or(before);
        !before.trim().is_empty()
            && after.contains(char::is_numeric)
            && self.get_options().is_ok_and(|options| {
                parse_plain_board(&format!("{tiles}0{after}"), options).is_some()
            })
    }

    /// Records a `comment` whose marker may be a typo, and rejects one that is a goal line.
    fn push_comment(&mut self, comment: &'a str, line: usize) -> Result<(), ReadError> {
        if resembles_goal_label(comment) {
            return Err(ParseErrorKind::Invalid(quote(comment), EXPECTED_GOAL_LABEL).at_line(line));
        }
        // The accumulated board becomes the next entry.
        self.document.comments.push(Annotation::new(comment, line, self.document.entries.len()));
        Ok(())
    }

    fn push_title(
        &mut self,
        text: &'a str,
        text_with_comment: &'a str,
        line: usize,
    ) -> Result<(), ReadError> {
        self.flush_board()?;
        let [rows, cols] = parse_dimensions(text);
        self.dimensions = [rows.or(self.dimensions[0]), cols.or(self.dimensions[1])];
        // This is the header of a table with one column.
        self.options.restores_leading_zero |=
            !text.contains(':') && find_field(text) == Some(Field::Board);
        let entry_index = self.document.entries.len();
        self.document.titles.push(Annotation { text, text_with_comment, line, entry_index });
        Ok(())
    }

    /// Parses the accumulated lines, if any, and starts the next board.
    fn flush_board(&mut self) -> Result<(), ReadError> {
        let tokens = std::mem::take(&mut self.accumulator.tokens);
        if !tokens.is_empty() {
            self.push_block(&tokens, MAX_SIZE_LINES)?;
        }
        self.accumulator.tokens = tokens;
        self.accumulator.clear();
        self.label.clear();
        Ok(())
    }

    /// Parses `tokens` as a board. If they are not one, parses their first line as column labels or,
    /// up to `max_size_lines` times, as a size or a count.
    fn push_block(&mut self, tokens: &[Token], max_size_lines: usize) -> Result<(), ReadError> {
        let (text, line) = (self.text, tokens[0].line as usize);
        let error = match self.build_board(tokens) {
            Ok((board, index)) => return self.push_board(board, index, tokens, line),
            Err(error) if !self.label.is_empty() => return Err(error),
            Err(error) => error,
        };
        let (first, rest) =
            tokens.split_at(split_rows(tokens, NEWLINE).next().map_or(0, <[_]>::len));
        let next_width = split_rows(rest, NEWLINE).next().map_or(0, <[_]>::len);
        // `1 2 3` is a row, unless the rows below it are numbered too.
        if is_column_labels(text, first) && first[0].value != 1 && rest.len() > next_width {
            let (board, index) = self.build_board(rest).map_err(|_| error)?;
            return self.push_board(board, index, rest, line);
        } else if max_size_lines == 0 || !is_size_line(text, first) {
            return Err(error);
        }
        let size = parse_size_line(text, first);
        self.dimensions = [size.map(Shape::rows), size.map(Shape::cols)];
        let entry_index = self.document.entries.len();
        let annotation = Annotation::new(get_span(text, first), line, entry_index);
        self.document.sizes.push((annotation, size.is_none().then_some(first[0].value as usize)));
        if rest.is_empty() {
            return Ok(());
        }
        // Report the second error only if the first line is too short to be a row.
        let is_too_short_for_row =
            next_width > first.len() + 1 || rest[0].len() > first[0].len() + 2;
        self.push_block(rest, max_size_lines - 1)
            .map_err(|other| if is_too_short_for_row { other } else { error })
    }

    /// Returns the options with the size that the lines above state.
    fn get_options(&self) -> Result<ParseOptions, ParseErrorKind> {
        let size =
            self.dimensions[0].zip(self.dimensions[1]).map(|(rows, cols)| Shape::new(rows, cols));
        self.options.require_size(size.transpose().map_err(ParseErrorKind::Shape)?)
    }

    /// Returns the board in `tokens`, and the first token if it is an index.
    fn build_board(&mut self, tokens: &[Token]) -> Result<(State, Option<Token>), ReadError> {
        let options = self.get_options().map_err(|kind| kind.at_line(tokens[0].line as usize))?;
        let may_have_index = tokens.len() > 1 && tokens[0].line == tokens[tokens.len() - 1].line;
        let mut build = |index: Option<Token>| {
            let tiles = &tokens[usize::from(index.is_some())..];
            Ok((self.builder.build(self.text, tiles, self.has_closing_slash, options)?, index))
        };
        let has_enough_cells =
            |(board, _): &(State, _)| board.tiles().len() >= MIN_RECOGNIZED_CELLS;
        if may_have_index
            && self.follows_index
            && let Ok(result) = build(Some(tokens[0]))
            && has_enough_cells(&result)
        {
            return Ok(result);
        }
        build(None).or_else(|error: ReadError| {
            may_have_index
                .then(|| build(Some(tokens[0])).ok().filter(has_enough_cells))
                .flatten()
                .ok_or(error)
        })
    }

    /// Appends `board`, named by the label and by `index`, the first of its `tokens`.
    fn push_board(
        &mut self,
        board: State,
        index: Option<Token>,
        tokens: &[Token],
        line: usize,
    ) -> Result<(), ReadError> {
        let (text, cell_count) = (self.text, board.tiles().len());
        self.check_unconfirmed_index(index.is_some())?;
        let is_tile =
            |index: &Token| index.value as usize <= cell_count && !index.text(text).ends_with('.');
        let expects_index = self.follows_index || !self.label.is_empty();
        if index.filter(is_tile).is_some() && !expects_index && !is_compact(&tokens[1..]) {
            self.unconfirmed_index_line = Some(line);
        }
        self.follows_index = index.is_some();
        self.label.extend(index);
        let mut entry = Entry::new(board, line);
        if let Some(first) = self.label.first() {
            let label =
                &text[first.start as usize..tokens[usize::from(index.is_some())].start as usize];
            // A label may hold neither another board nor another field.
            let has_board = label.len() >= cell_count
                && count_distinct_tiles(text, &self.label, cell_count)
                    >= cell_count.max(MIN_RECOGNIZED_CELLS);
            let has_field = label.contains(['\'', '"'])
                && self.label.iter().any(|token| token.follows(COLON))
                || label.contains('=') && label.trim_end().ends_with(':');
            if has_board
                || self.options.allows_only_tiles
                || has_field
                || self.label.len() > 1 && self.label.iter().all(Token::is_number)
            {
                return Err(ParseErrorKind::MalformedBoard(quote(label)).at_line(line));
            }
            entry.name = Some(extract_name(label).to_owned()).filter(|name| !name.is_empty());
        }
        if self.document.entries.len() == MAX_BOARDS {
            return Err(ParseErrorKind::TooLong.at_line(line));
        }
        self.document.entries.push(entry);
        Ok(())
    }

    /// Fails if the previous board has an index that could be a tile, and the next has no index.
    fn check_unconfirmed_index(&mut self, next_has_index: bool) -> Result<(), ReadError> {
        let line = self.unconfirmed_index_line.take().filter(|_| !next_has_index);
        line.map_or(Ok(()), |line| Err(ParseErrorKind::AmbiguousIndex.at_line(line)))
    }
}

fn is_single_letter(line: &str) -> bool {
    matches!(line.as_bytes().trim_ascii(), [byte] if byte.is_ascii_alphabetic())
}

/// Returns the name in `label`: the variable of an assignment, or else all of it.
pub(super) fn extract_name(label: &str) -> &str {
    let Some((declaration, _)) = label.split_once('=') else {
        let is_padding =
            |character: char| character.is_whitespace() || ":,;|\"'([{".contains(character);
        let name = label.trim_matches(is_padding).trim_end_matches(['-', '.', ' ']);
        return if name.contains('(') { name } else { name.trim_suffix(')') };
    };
    let declaration = declaration.split_once(": ").map_or(declaration, |(variable, _)| variable);
    let mut words =
        declaration.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.rfind(|word| word.contains(char::is_alphabetic)).unwrap_or(declaration.trim())
}

/// Whether any board in `text` has a blank other than `#`. The scan stops at the first.
fn has_non_hash_blank(text: &str) -> bool {
    let mut tokenizer = Tokenizer::default();
    split_lines(text).any(|(line, range)| {
        let content = tokenizer.tokenize(text, line, range);
        let LineKind::Tiles { label_length } = classify_line(text, content, &tokenizer) else {
            return false;
        };
        let tiles = &tokenizer.tokens[label_length..];
        let has_zero = |token: &Token| {
            token.len() >= MIN_COMPACT_WORD_LENGTH && token.text(text).contains('0')
        };
        tiles.iter().any(|tile| tile.value == 0 || tile.kind == TokenKind::Letter || has_zero(tile))
    })
}
