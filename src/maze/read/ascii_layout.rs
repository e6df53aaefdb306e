//! Decides which whitespace in a drawing is cells, and which is margin or a delimiter.
//!
//! | drawing | margin | spaces inside |
//! |---|---|---|
//! | dots, and whitespace between all symbols | ignored | delimiters |
//! | dots, and no spaces inside | ignored | |
//! | an outer wall | ignored | free cells |
//! | dots and spaces | ignored; uneven indentation is an error unless the rows end in one column | free cells |
//! | spaces only, and no outer wall | an error, except a row of spaces of the full width | free cells |

use super::error::{NO_MAZE_MESSAGE, ReadError};
use super::legend::{is_visible_free_cell, is_wall};
use super::line::Line;

/// The position of the cells in the lines of a drawing.
pub(super) struct Layout<'a> {
    pub rows: &'a [Line<'a>],
    pub column_count: usize,
    /// The bytes of whitespace before the first cell of every row.
    indent: usize,
    /// Whether whitespace separates the cells.
    is_delimited: bool,
}

impl<'a> Layout<'a> {
    /// Returns the layout of `lines`, or an error if it is ambiguous.
    pub fn infer(lines: &'a [Line<'a>]) -> Result<Self, ReadError> {
        let rows = trim_lines(lines, Line::is_blank);
        if rows.is_empty() {
            return Err(ReadError::new(NO_MAZE_MESSAGE));
        }
        let visible_rows = || rows.iter().filter(|row| !row.is_blank());
        let indent = visible_rows().map(measure_indent).min().unwrap_or(0);
        let column_count = visible_rows().map(|row| measure_width(row, indent)).max().unwrap_or(0);
        let layout = Self { rows, column_count, indent, is_delimited: false };
        if rows.iter().any(|row| row.text.contains(is_visible_free_cell)) {
            layout.resolve_dotted()
        } else {
            layout.resolve_undotted(trim_lines(lines, |line| line.text.is_empty()))
        }
    }

    /// Iterates over the byte offset and the symbol of each cell that is written in `row`.
    pub fn iterate_cells(&self, row: Line<'a>) -> impl Iterator<Item = (usize, char)> {
        let symbols = row.text.trim_ascii_end().char_indices().skip(self.indent);
        symbols.filter(|(_, symbol)| !(self.is_delimited && symbol.is_ascii_whitespace()))
    }

    /// Returns the text of the cells in `row`, unless delimiters separate them.
    pub fn get_undelimited_cells(&self, row: Line<'a>) -> Option<&'a [u8]> {
        row.text.trim_ascii_end().as_bytes().get(self.indent..).filter(|_| !self.is_delimited)
    }

    /// Resolves the layout of a drawing that writes at least one free cell as a dot.
    fn resolve_dotted(self) -> Result<Self, ReadError> {
        if let Some(row) = self.rows.iter().find(|row| row.is_blank()) {
            return Err(create_empty_line_error(row));
        }
        if !self.rows.iter().any(has_inner_whitespace) {
            return self.require_rectangle(|row| measure_width(row, measure_indent(row)));
        }
        let Some(undelimited) = self.rows.iter().find(|row| !is_delimited(row)) else {
            self.check_delimiters()?;
            return Self { is_delimited: true, ..self }.require_rectangle(count_words);
        };
        let is_clearly_delimited = |row: &&Line| {
            is_delimited(row) && count_words(row) > 2 && row.text.contains(is_visible_free_cell)
        };
        if let Some(delimited) = self.rows.iter().find(is_clearly_delimited) {
            return Err(undelimited.create_error(format!(
                "line {} has spaces between its cells, but this row has adjacent symbols; \
                 write every free cell as a dot, and use the same spacing in every row",
                delimited.number
            )));
        }
        self.check_outer_wall()?;
        self.check_leading_spaces()?;
        Ok(self)
    }

    /// Resolves the layout of a drawing whose free cells are all spaces. `padded_rows` is
    /// `self.rows` with the lines of whitespace above and below.
    fn resolve_undotted(self, padded_rows: &'a [Line<'a>]) -> Result<Self, ReadError> {
        self.check_no_delimiter()?;
        self.check_outer_wall()?;
        self.check_empty_lines()?;
        let full_width = self.indent + self.column_count;
        let first_width = padded_rows[0].text.chars().count();
        let is_rectangle = padded_rows.iter().all(|row| row.text.chars().count() == first_width);
        let has_drawn_margin = is_rectangle && padded_rows.len() > self.rows.len();
        let is_enclosed = self.has_wall_corners()
            && match self.has_solid_top_and_bottom() {
                true => self.indent == 0 || !has_drawn_margin,
                false => self.has_solid_sides() && !has_drawn_margin,
            };
        if is_enclosed {
            return Ok(self);
        }
        if self.indent > 0 || (is_rectangle && first_width > full_width) {
            return Err(ReadError::new(format!(
                "every line {} with whitespace, which could be a margin or free cells; remove it, \
                 or write the free cells as dots",
                if self.indent > 0 { "begins" } else { "ends" }
            )));
        }
        let visible_lines = self.rows[0].number..=self.rows[self.rows.len() - 1].number;
        let is_ambiguous = |row: &&Line| {
            row.is_blank() && row.text.len() != full_width && !visible_lines.contains(&row.number)
        };
        match padded_rows.iter().find(is_ambiguous) {
            Some(row) => Err(row.create_error(
                "this line of whitespace could be a margin or a row of free cells; remove it, or \
                 write the free cells as dots",
            )),
            None => Ok(Self { rows: padded_rows, ..self }),
        }
    }

    /// Fails unless all rows have the same indentation and the same `count_cells`.
    fn require_rectangle(self, count_cells: fn(&Line) -> usize) -> Result<Self, ReadError> {
        let first = &self.rows[0];
        let column_count = count_cells(first);
        for row in self.rows {
            let cell_count = count_cells(row);
            if cell_count != column_count {
                return Err(row.create_error(format!(
                    "this row has {cell_count} cells, but the first has {column_count}; write \
                     every free cell as a dot"
                )));
            } else if measure_indent(row) != measure_indent(first) {
                return Err(create_indentation_error(row));
            }
        }
        Ok(Self { column_count, ..self })
    }

    /// Fails if a gap between delimited cells is wide enough to hold a blank cell.
    fn check_delimiters(&self) -> Result<(), ReadError> {
        let split_gaps = |row: &Line<'a>| {
            let gaps = row.text.trim_ascii().split(|symbol: char| !symbol.is_ascii_whitespace());
            gaps.filter(|gap| !gap.is_empty())
        };
        let min_gap = self.rows.iter().flat_map(split_gaps).map(str::len).min().unwrap_or(0);
        let could_hold_cell = |gap: &str| gap.len() > 2 * min_gap || gap.matches('\t').count() > 1;
        self.rows.iter().find(|row| split_gaps(row).any(could_hold_cell)).map_or(Ok(()), |row| {
            Err(row.create_error(
                "a gap in this row could hold a cell; write every free cell as a dot, and space \
                 the cells evenly",
            ))
        })
    }

    /// Fails if the symbols are evenly spaced, so that a space could be a delimiter or a cell.
    fn check_no_delimiter(&self) -> Result<(), ReadError> {
        let suggests_delimiters =
            |row: &Line| count_words(row) > 2 || row.text.matches(is_wall).count() > 1;
        if !self.rows.iter().all(is_delimited) || !self.rows.iter().any(suggests_delimiters) {
            return Ok(());
        }
        let cells = self.rows.iter().flat_map(|&row| self.iterate_cells(row).enumerate());
        let columns = cells.filter(|(_, (_, symbol))| *symbol != ' ').map(|(column, _)| column);
        match columns.fold(0, compute_gcd) {
            0 | 1 => Ok(()),
            stride => Err(ReadError::new(format!(
                "the symbols are {stride} columns apart, so a space could be a free cell or a \
                 delimiter; write the free cells as dots"
            ))),
        }
    }

    /// Fails if equal walls run along the top and the bottom, but a row lies outside them.
    fn check_outer_wall(&self) -> Result<(), ReadError> {
        let ([top, _], has_equal_walls) =
            (self.get_outer_rows(), self.has_equal_top_and_bottom_walls());
        let is_outside = |row: &&Line| {
            !row.is_blank()
                && (measure_indent(row) < measure_indent(top)
                    || measure_width(row, 0) > measure_width(top, 0))
        };
        self.rows.iter().filter(|_| has_equal_walls).find(is_outside).map_or(Ok(()), |row| {
            Err(row.create_error(format!(
                "this row extends beyond the wall on line {}; align the rows, or write the free \
                 cells beside that wall as dots",
                top.number
            )))
        })
    }

    /// Fails if the rows of a dotted drawing are indented unequally, unless an outer wall or a common
    /// right edge shows that the extra spaces are free cells.
    fn check_leading_spaces(&self) -> Result<(), ReadError> {
        let is_rectangle =
            self.rows.iter().all(|row| measure_width(row, self.indent) == self.column_count);
        if is_rectangle || self.has_equal_top_and_bottom_walls() {
            return Ok(());
        }
        let first_indent = measure_indent(&self.rows[0]);
        let misaligned_row = self.rows.iter().find(|row| measure_indent(row) != first_indent);
        misaligned_row.map_or(Ok(()), |row| Err(create_indentation_error(row)))
    }

    /// An empty line is a row of free cells without its trailing spaces, unless it splits an outer
    /// wall or the whole drawing is double-spaced.
    fn check_empty_lines(&self) -> Result<(), ReadError> {
        let is_empty =
            |row: &&Line| row.is_blank() && row.text.len() < self.indent + self.column_count;
        let is_double_spaced =
            self.rows.len() > 3 && self.rows.iter().skip(1).step_by(2).all(|row| is_empty(&row));
        let has_outer_wall = self.has_wall_corners() || self.has_solid_top_and_bottom();
        let empty_row =
            self.rows.iter().find(is_empty).filter(|_| is_double_spaced || has_outer_wall);
        empty_row.map_or(Ok(()), |row| Err(create_empty_line_error(row)))
    }

    fn get_outer_rows(&self) -> [&Line<'a>; 2] {
        [&self.rows[0], &self.rows[self.rows.len() - 1]]
    }

    /// Whether `row` has a symbol in the first and in the last column.
    fn is_full_width(&self, row: &Line) -> bool {
        measure_width(row, measure_indent(row)) == self.column_count
    }

    fn has_wall_corners(&self) -> bool {
        self.column_count > 2
            && self.get_outer_rows().iter().all(|row| self.is_full_width(row) && has_wall_ends(row))
    }

    fn has_solid_top_and_bottom(&self) -> bool {
        self.get_outer_rows().iter().all(|row| {
            has_wall_ends(row) && !has_inner_whitespace(row) && row.text.trim_ascii().len() > 2
        })
    }

    /// Whether solid walls of equal length run along the top and the bottom.
    fn has_equal_top_and_bottom_walls(&self) -> bool {
        let [top, bottom] = self.get_outer_rows().map(|row| row.text.trim_ascii().len());
        self.has_solid_top_and_bottom() && top == bottom
    }

    fn has_solid_sides(&self) -> bool {
        self.rows.iter().all(|row| self.is_full_width(row))
    }
}

/// Removes the lines at both ends for which `is_margin` holds.
fn trim_lines<'a>(lines: &'a [Line<'a>], is_margin: fn(&Line<'a>) -> bool) -> &'a [Line<'a>] {
    let lines = &lines[lines.iter().take_while(|line| is_margin(line)).count()..];
    &lines[..lines.len() - lines.iter().rev().take_while(|line| is_margin(line)).count()]
}

fn measure_indent(row: &Line) -> usize {
    row.text.len() - row.text.trim_ascii_start().len()
}

/// Returns the number of characters after `indent`, without trailing whitespace.
fn measure_width(row: &Line, indent: usize) -> usize {
    row.text.trim_ascii_end().chars().count().saturating_sub(indent)
}

fn count_words(row: &Line) -> usize {
    row.text.split_ascii_whitespace().count()
}

/// Whether no two symbols of `row` are adjacent.
fn is_delimited(row: &Line) -> bool {
    row.text.split_ascii_whitespace().all(|word| word.chars().nth(1).is_none())
}

fn has_inner_whitespace(row: &Line) -> bool {
    let text = row.text.trim_ascii();
    text.contains(' ') || text.contains('\t')
}

fn has_wall_ends(row: &Line) -> bool {
    let text = row.text.trim_ascii();
    text.starts_with(is_wall) && text.ends_with(is_wall)
}

fn compute_gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { compute_gcd(b, a % b) }
}

fn create_indentation_error(row: &Line) -> ReadError {
    row.create_error(
        "this row is not indented like the first; align the rows, and write every free cell as a dot",
    )
}

fn create_empty_line_error(row: &Line) -> ReadError {
    row.create_error(
        "an empty line splits the maze; a file holds one maze, so remove the line, or write its \
         free cells as dots",
    )
}
