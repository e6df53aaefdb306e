//! `summary.tex`: the tables as LaTeX floats that need no package, each of which fits on a page.

mod text;

use std::ops::Range;

use crate::report::section::{Section, build_sections};
use crate::report::summary::Summary;
use text::{MAX_CELL_WIDTH, escape_text, estimate_width, format_cell, list_macro_definitions};

const MAX_DIFFICULTIES: usize = 36;
/// The text width of the `article` class and the gap between columns, in `\footnotesize` digits.
const LINE_WIDTH: f64 = 81.0;
const COLUMN_GAP: f64 = 3.0;
/// The number of text lines, including the header, that fit on a page under a caption.
const MAX_TABLE_LINES: usize = 38;
/// The number of tables between two `\clearpage` commands. LaTeX fails with "Too many unprocessed
/// floats" when its queue is full, which is at 18 floats in releases before 2015 and 52 since.
const MAX_QUEUED_FLOATS: usize = 16;

pub fn render_tables(summary: &Summary) -> String {
    let mut tables = Vec::new();
    for section in build_sections(summary, MAX_DIFFICULTIES) {
        let (first_index, row_ranges) = (tables.len(), split_rows(&section));
        for columns in split_columns(&section) {
            for rows in &row_ranges {
                let is_continued = tables.len() > first_index;
                tables.push(format_table(&section, &columns, rows.clone(), is_continued));
            }
        }
    }
    let batches = Vec::from_iter(tables.chunks(MAX_QUEUED_FLOATS).map(<[String]>::concat));
    "% \\input this file, or copy one table. No package is needed.\n".to_owned()
        + &batches.join("\n\\clearpage\n")
}

/// Returns the column indices of each table that `section` is split into to fit the page width.
fn split_columns(Section { statistic, lines, .. }: &Section) -> Vec<Vec<usize>> {
    let widths = Vec::from_fn(lines[0].len(), |column| {
        let max_width = lines.iter().map(|line| estimate_width(&line[column])).fold(0.0, f64::max);
        COLUMN_GAP + max_width.min(MAX_CELL_WIDTH)
    });
    // Each table repeats the solver, or the difficulty with its instance count and cost.
    let repeated_columns = 0..if statistic.is_some() { 3 } else { 1 };
    let mut tables: Vec<Vec<usize>> = Vec::new();
    for column in repeated_columns.end..widths.len() {
        let has_capacity = |table: &[usize]| {
            table.iter().map(|&index| widths[index]).sum::<f64>() + widths[column] <= LINE_WIDTH
        };
        match tables.last_mut() {
            Some(table) if has_capacity(table) => table.push(column),
            _ => tables.push(repeated_columns.clone().chain([column]).collect()),
        }
    }
    tables
}

/// Returns the indices into `lines` of each table that `section` is split into to fit the page height.
fn split_rows(Section { lines, .. }: &Section) -> Vec<Range<usize>> {
    let heights =
        Vec::from_iter(lines.iter().map(|cells| {
            cells.iter().map(|cell| text::estimate_line_count(cell)).max().unwrap_or(1)
        }));
    let mut tables: Vec<Range<usize>> = Vec::new();
    for row in 1..lines.len() {
        match tables.last_mut() {
            Some(rows)
                if heights[0] + heights[rows.start..=row].iter().sum::<usize>()
                    <= MAX_TABLE_LINES =>
            {
                rows.end += 1
            }
            _ => tables.push(row..row + 1),
        }
    }
    tables
}

fn format_table(
    Section { title, caption, lines, .. }: &Section,
    columns: &[usize],
    rows: Range<usize>,
    is_continued: bool,
) -> String {
    let format_row = |cells: &Vec<String>| {
        let cells =
            Vec::from_iter(columns.iter().map(|&index| format_cell(&cells[index], index == 0)));
        format!("    {} \\\\\n", cells.join(" & "))
    };
    let (header, body) =
        (format_row(&lines[0]), String::from_iter(lines[rows].iter().map(format_row)));
    let definitions = list_macro_definitions(&[&header, &body]);
    let title = format!("{title}{}", if is_continued { " (continued)" } else { "" });
    let (caption, alignments) = (escape_text(caption, ""), "r".repeat(columns.len() - 1));
    format!(
        r"
\begin{{table}}[htbp]
{definitions}  \centering\footnotesize\renewcommand{{\arraystretch}}{{1.15}}
  \caption[{title}]{{{title}. {caption}}}
  \medskip
  \begin{{tabular}}{{l{alignments}}}
    \hline
{header}    \hline
{body}    \hline
  \end{{tabular}}
\end{{table}}
"
    )
}
