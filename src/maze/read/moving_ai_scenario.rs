//! Moving AI scenarios: queries with their published costs.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::error::{MAX_QUOTED_CHARS, ReadError};
use super::line::{Line, split_lines};
use crate::maze::{Cell, Grid, Query};

/// The relative error of a cost printed with six significant digits, as many scenarios are.
const RELATIVE_TOLERANCE: f64 = 1e-5;
/// Half a unit in the last decimal, with a margin for floating-point error.
const PADDED_HALF_UNIT: f64 = 0.5001;
/// The number of decimals beyond which the rounding error of a cost is negligible.
const MAX_DECIMAL_COUNT: usize = 20;
/// The first word of a scenario.
const VERSION_KEYWORD: &str = "version";

/// One line of a scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// The line number, counted from 1.
    pub line: usize,
    /// The index of the difficulty bucket.
    pub bucket: u32,
    /// The map's path as written.
    pub map: String,
    /// The map's rows and columns.
    pub size: (usize, usize),
    /// The start and the target.
    pub query: Query,
    /// The published cost under [`Rules::OCTILE`](crate::maze::Rules::OCTILE), which is rounded.
    pub cost: f64,
    /// Half a unit in the last decimal of `cost`, or 0 if it has fewer than two decimals.
    rounding_error: f64,
}

impl Problem {
    /// Returns whether `cost` equals the published cost, within [`tolerance`](Self::tolerance).
    pub fn agrees_with(&self, cost: f64) -> bool {
        (cost - self.cost).abs() <= self.tolerance()
    }

    /// The maximum rounding error of the published cost.
    pub fn tolerance(&self) -> f64 {
        (RELATIVE_TOLERANCE * self.cost).max(self.rounding_error)
    }

    /// Returns the map file for a scenario at `scenario`: the path as written, relative to the
    /// scenario or else to the working directory. If neither exists, it is the file of the same
    /// name beside the scenario.
    pub fn map_path(&self, scenario: &Path) -> PathBuf {
        let directory = scenario.parent().unwrap_or(Path::new(""));
        let written_path = PathBuf::from(self.map.replace('\\', "/"));
        let sibling_path = directory.join(written_path.file_name().unwrap_or_default());
        let exact_paths = [directory.join(&written_path), written_path];
        exact_paths.into_iter().find(|path| path.is_file()).unwrap_or(sibling_path)
    }

    /// Fails unless `grid` has the size in `size`, and both endpoints are free cells.
    pub fn check(&self, grid: &Grid) -> Result<(), ReadError> {
        let create_error = |message: String| ReadError::at_line(self.line, message);
        let ((rows, cols), (height, width)) = ((grid.rows(), grid.cols()), self.size);
        if (rows, cols) != self.size {
            return Err(create_error(format!(
                "this query is for a map {width} wide and {height} high, but the map is {cols} wide and {rows} high"
            )));
        }
        grid.check_endpoints(self.query.from, self.query.to)
            .map_err(|cause| create_error(cause.to_string()))
    }
}

/// Whether `text` begins with the keyword `version`, in any letter case.
pub fn is_scenario(text: &str) -> bool {
    let first = text.trim_start_matches('\u{feff}').trim_ascii_start();
    first
        .get(..VERSION_KEYWORD.len())
        .is_some_and(|word| word.eq_ignore_ascii_case(VERSION_KEYWORD))
}

/// Reads a scenario, whose fields are separated by tabs or spaces.
pub fn scenario(text: &str) -> Result<Vec<Problem>, ReadError> {
    let mut lines = split_lines(text).filter(|line| !line.is_blank());
    let first = lines.next().ok_or_else(|| ReadError::new("the input contains no scenario"))?;
    if !is_scenario(text)
        || !matches!(first.text.trim_ascii()[VERSION_KEYWORD.len()..].trim_ascii(), "1" | "1.0")
    {
        return Err(first.create_error("a scenario begins with `version 1`"));
    }
    let mut problems = Vec::new();
    for line in lines {
        problems.try_reserve(1).map_err(|_| ReadError::out_of_memory("the queries"))?;
        problems.push(parse_problem(line)?);
    }
    if problems.is_empty() {
        Err(ReadError::new("the scenario has no queries"))
    } else {
        Ok(problems)
    }
}

fn parse_problem(line: Line) -> Result<Problem, ReadError> {
    let words: Vec<_> = line.text.split_ascii_whitespace().collect();
    let [bucket, ref map @ .., width, height, x, y, to_x, to_y, cost] = words[..] else {
        return Err(create_field_count_error(line));
    };
    // A map path may contain spaces, but a trailing number is an extra field.
    if map.is_empty() || map[1..].last().is_some_and(|word| word.parse::<f64>().is_ok()) {
        return Err(create_field_count_error(line));
    }
    // The path keeps its own whitespace.
    let [map_start, map_end] = [map[0], width].map(|word| line.text.substr_range(word));
    let map_path =
        map_start.zip(map_end).map_or("", |(a, b)| line.text[a.start..b.start].trim_ascii());
    let parse_cell = |x, y| {
        Ok::<_, ReadError>(Cell::new(parse_field(line, y, "y")?, parse_field(line, x, "x")?))
    };
    let decimals =
        cost.split_once('.').map(|(_, decimals)| decimals.len().min(MAX_DECIMAL_COUNT) as i32);
    let problem = Problem {
        line: line.number,
        bucket: parse_field(line, bucket, "bucket")?,
        map: map_path.to_owned(),
        size: (parse_field(line, height, "height")?, parse_field(line, width, "width")?),
        query: Query::new(parse_cell(x, y)?, parse_cell(to_x, to_y)?),
        cost: parse_field(line, cost, "length")?,
        rounding_error: decimals
            .filter(|&count| count >= 2)
            .map_or(0.0, |count| PADDED_HALF_UNIT * 0.1_f64.powi(count)),
    };
    let is_valid = problem.cost.is_finite() && problem.cost >= 0.0;
    if is_valid {
        Ok(problem)
    } else {
        Err(line.create_error(format!("{cost:.MAX_QUOTED_CHARS$} is not a length")))
    }
}

fn create_field_count_error(line: Line) -> ReadError {
    line.create_error(
        "expected nine fields: bucket, map, width, height, start x and y, target x and y, length",
    )
}

fn parse_field<T: FromStr>(line: Line, word: &str, name: &str) -> Result<T, ReadError> {
    word.parse().map_err(|_| {
        let word: String = word.chars().take(MAX_QUOTED_CHARS).collect();
        line.create_error(format!("{word:?} is not a valid {name}"))
    })
}
