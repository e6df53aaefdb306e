//! Converts the fields of a CSV record or a JSON object to an [`Entry`].

use super::entry::Entry;
use super::error::{EXPECTED_LENGTH, MAX_BOARDS, ParseErrorKind, ReadError, quote};
use super::field_names::{ALIASES, Field, Role, normalize_key, parse_goal_name, parse_role};
use super::state_builder::ParseOptions;
use super::value_parser::{find_goal_shape, parse_board, parse_goal_with_shape};
use super::word_classifier::{parse_scientific, replace_full_width_digits};
use crate::tiles::{Goal, Shape, State};

/// The column names of a table or the keys of an object, and the index of each field among them.
pub(super) struct Columns {
    pub names: Vec<String>,
    /// Indexed by [`Field`]. The extra element is for [`Field::Goal`], which has no aliases.
    indices: [Option<usize>; ALIASES.len() + 1],
}

impl Columns {
    pub fn from_names(names: Vec<String>) -> Result<Self, ParseErrorKind> {
        let find_unique = |is_match: &dyn Fn(usize) -> bool| {
            let mut matches = (0..names.len()).filter(|&index| is_match(index));
            match (matches.next(), matches.next()) {
                (Some(first), Some(second)) => Err(ParseErrorKind::DuplicateColumn(
                    quote(&names[first]),
                    quote(&names[second]),
                )),
                (index, _) => Ok(index),
            }
        };
        // Part 0 of a name is the text before a parenthesis, and part 1 the text after it.
        let get_key = |name: &str, part| normalize_key(name.split('(').nth(part).unwrap_or(""));
        let keys = Vec::from_iter(names.iter().map(|name| [get_key(name, 0), get_key(name, 1)]));
        let mut indices = [None; _];
        indices[Field::Goal as usize] = find_unique(&|index| {
            matches!(parse_role(&keys[index][0]), Some(Role::Goal | Role::End))
        })?;
        for (field, aliases) in ALIASES {
            let find_alias = |alias: &str| {
                // A length may be named in parentheses, as in `f* (optimal)`.
                let is_match = |index: usize| {
                    let is_alias = names[index] == alias
                        || keys[index][0] == alias
                        || keys[index][1] == alias && alias.starts_with("optimal");
                    is_alias && !indices.contains(&Some(index))
                };
                find_unique(&is_match).transpose()
            };
            indices[field as usize] = aliases.split(' ').find_map(find_alias).transpose()?;
        }
        Ok(Self { names, indices })
    }

    pub fn get_index(&self, field: Field) -> Option<usize> {
        self.indices[field as usize]
    }

    /// Returns the indices of the named columns that map to no field.
    pub fn list_unknown(&self) -> impl Iterator<Item = usize> {
        (0..self.names.len())
            .filter(|&index| !self.indices.contains(&Some(index)) && !self.names[index].is_empty())
    }
}

#[derive(Default)]
pub(super) struct RecordParser {
    pub entries: Vec<Entry>,
    pub options: ParseOptions,
    /// The text of the goal for records that name none.
    default_goal: String,
    /// The previous record's goal, cached because most records repeat it.
    goal_text: String,
    goal_shape: Option<Shape>,
    goal: Option<(Shape, Goal)>,
}

impl RecordParser {
    pub fn new(options: ParseOptions, default_goal: Option<&Goal>) -> Self {
        let default_goal = default_goal.map_or_default(Goal::to_string);
        Self { options, default_goal, ..Self::default() }
    }

    /// Parses the record at `line` and appends it to `entries`. `get_cell` returns the text in a
    /// column. A goal name in an unknown column is an error and, if `checks_unknown_boards`, so is
    /// a board, since it may be the goal.
    pub fn push_record<'a>(
        &mut self,
        columns: &Columns,
        get_cell: impl Fn(usize) -> &'a str,
        line: usize,
        checks_unknown_boards: bool,
    ) -> Result<(), ReadError> {
        let get_field = |field| {
            Some(get_cell(columns.get_index(field)?).trim()).filter(|cell| !cell.is_empty())
        };
        let add_column_context = |field| {
            move |error: ReadError| {
                error.in_column(
                    line,
                    columns.get_index(field).map_or("goal", |index| &columns.names[index]),
                )
            }
        };
        let goal_text = get_field(Field::Goal).unwrap_or(&self.default_goal);
        if goal_text != self.goal_text {
            (self.goal_shape, self.goal) = (find_goal_shape(goal_text), None);
            goal_text.clone_into(&mut self.goal_text);
        }
        // A single number in a size column could count the side, the tiles or the cells.
        let size =
            get_field(Field::Size).filter(|size| size.contains(['x', 'X', '×'])).map(str::parse);
        let parse_dimensions =
            || Some(format!("{}x{}", get_field(Field::Rows)?, get_field(Field::Cols)?).parse());
        let size = size.or_else(parse_dimensions).transpose().map_err(ParseErrorKind::Shape);
        let mut options = size
            .and_then(|size| self.options.require_size(size))
            .map_err(|kind| kind.at_line(line))?;
        options.default_shape = self.goal_shape.or(options.default_shape);
        let board = parse_board(columns.get_index(Field::Board).map_or("", &get_cell), options);
        let board = board.map_err(add_column_context(Field::Board))?;
        let shape = board.shape();
        if !self.goal_text.is_empty() && self.goal.as_ref().is_none_or(|cached| cached.0 != shape) {
            let goal = parse_goal_with_shape(&self.goal_text, shape, options);
            self.goal = Some((shape, goal.map_err(add_column_context(Field::Goal))?));
        }
        let has_goal =
            options.has_goal || self.goal.is_some() || columns.get_index(Field::Goal).is_some();
        if !has_goal
            && let Some(index) = columns
                .list_unknown()
                .find(|&index| may_contain_goal(get_cell(index), &board, checks_unknown_boards))
        {
            return Err(
                ParseErrorKind::UnknownGoalColumn(quote(&columns.names[index])).at_line(line)
            );
        }
        if self.entries.len() == MAX_BOARDS {
            return Err(ParseErrorKind::TooLong.at_line(line));
        }
        self.entries.push(Entry {
            name: get_field(Field::Name).map(str::to_owned),
            difficulty: get_field(Field::Difficulty).map(str::to_owned),
            goal: self.goal.as_ref().map(|(_, goal)| goal.clone()),
            length: get_field(Field::Length)
                .map_or(Ok(None), parse_length)
                .map_err(add_column_context(Field::Length))?,
            board,
            line,
        });
        Ok(())
    }
}

/// Whether `cell` could give `board` a goal other than the standard one. In a nested JSON value,
/// every key and value counts.
fn may_contain_goal(cell: &str, board: &State, checks_boards: bool) -> bool {
    let is_goal = |text: &str| match parse_goal_name(text) {
        Some(goal) => goal != Goal::Standard,
        None => {
            checks_boards
                && parse_board(text, ParseOptions::with_size(Some(board.shape())))
                    .is_ok_and(|other| other != *board && other != Goal::standard(board.shape()))
        }
    };
    let is_goal_key = |text: &str| parse_role(text) == Some(Role::Goal);
    is_goal(cell)
        || cell.starts_with(['{', '['])
            && cell.split('"').any(|part| is_goal(part) || is_goal_key(part))
}

/// Returns `None` if `cell` says that the length is unknown.
fn parse_length(cell: &str) -> Result<Option<u64>, ReadError> {
    let cell = &*replace_full_width_digits(cell);
    // The leading space adds the empty word, which matches a cell of punctuation such as `?`.
    const UNKNOWN_WORDS: &str =
        " na nan none null unknown unsolvable impossible inf true false yes no";
    // A spreadsheet writes 22 as `22.0` or `22,00`. Three decimals could be thousands.
    let digits = [".0", ",0", ".00", ",00"].iter().find_map(|suffix| cell.strip_suffix(suffix));
    match digits.unwrap_or(cell).parse() {
        Ok(length) => Ok(Some(length)),
        _ if let Some(length) = parse_scientific(&cell.replace(',', ".")) => Ok(Some(length)),
        _ if cell == "-1" || UNKNOWN_WORDS.split(' ').any(|word| word == normalize_key(cell)) => {
            Ok(None)
        }
        _ => Err(ParseErrorKind::Invalid(quote(cell), EXPECTED_LENGTH).into()),
    }
}

pub(super) fn count_newlines(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}
