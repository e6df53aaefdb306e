//! Tables of formatted values, built from a summary.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::difficulty_group::{DifficultyGroup, Outcomes};
use super::format::{
    escape_control_characters, format_duration, format_thousands, truncate_middle,
};
use super::metric::Metric;
use super::statistic::Statistic;
use super::summary::Summary;
use crate::api::DomainKind;

const MAX_CELL_LENGTH: usize = 40;

/// Rows of text under a header. `Display` aligns the columns for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// The column names.
    pub header: Vec<String>,
    /// The cells of each row.
    pub rows: Vec<Vec<String>>,
}

/// Truncates `text` to [`MAX_CELL_LENGTH`] characters and escapes its control characters.
pub(super) fn sanitize_cell(text: &str) -> String {
    escape_control_characters(&truncate_middle(text, MAX_CELL_LENGTH)).into()
}

impl Table {
    /// Tabulates each solver's mean of `metric` for the first `max_row_count` difficulties.
    pub fn from_means(summary: &Summary, metric: Metric, max_row_count: usize) -> Self {
        Self::from_statistic(summary, Statistic::Mean(metric), max_row_count)
    }

    /// Tabulates the first `max_row_count` difficulties. The columns are the difficulty, the
    /// instance count, the mean solution cost and each solver's `statistic`.
    pub(super) fn from_statistic(
        summary: &Summary,
        statistic: Statistic,
        max_row_count: usize,
    ) -> Self {
        let cost_column = if summary.domain == Some(DomainKind::Maze) { "cost" } else { "moves" };
        let count_column = format!("{}s", summary.instance_noun());
        let header = ["difficulty".to_owned(), count_column, cost_column.to_owned()];
        let format_row = |group: &DifficultyGroup| {
            let [compared, total] =
                [group.compared_count, group.instance_count].map(|n| format_thousands(n as u64));
            let count = if compared == total { total } else { format!("{compared} of {total}") };
            let cost = match group.mean_cost {
                Some(cost) if group.is_optimal => ((cost * 10.0).round() / 10.0).to_string(),
                Some(cost) => format!("≤ {}", (cost * 10.0).ceil() / 10.0),
                None if group.is_unsolvable() => "unsolvable".to_owned(),
                None => "?".to_owned(),
            };
            let values = (0..summary.solvers.len()).map(|s| statistic.format_value(group, s));
            [summary.format_group_label(group), count, cost].into_iter().chain(values).collect()
        };
        let groups = summary.sort_groups_by_depth().into_iter().take(max_row_count);
        Self {
            header: [&header[..], &summary.solvers].concat(),
            rows: groups.map(format_row).collect(),
        }
    }

    /// Tabulates each solver's `statistics` over the whole run.
    pub(super) fn from_overall(summary: &Summary, statistics: &[Statistic]) -> Self {
        let mut table = Self::from_solvers(summary);
        for statistic in statistics {
            let format_cell = |solver| statistic.format_value(&summary.overall, solver);
            table.push_column(statistic.column_name(), (0..summary.solvers.len()).map(format_cell));
        }
        table
    }

    fn from_solvers(summary: &Summary) -> Self {
        let rows = summary.solvers.iter().map(|name| vec![name.clone()]).collect();
        Self { header: vec!["solver".to_owned()], rows }
    }

    /// Tabulates each solver's search count by status, and its total time. A status other than
    /// `solved` is omitted if no search has it.
    pub fn from_outcomes(summary: &Summary) -> Self {
        let list_counts = |outcomes: &Outcomes| {
            [
                ("solved", outcomes.solved),
                ("unsolvable", outcomes.unsolvable),
                ("time limit", outcomes.time_limit),
                ("memory limit", outcomes.memory_limit),
                ("gave up", outcomes.gave_up),
                ("not run", summary.instance_count().saturating_sub(outcomes.search_count())),
            ]
        };
        let outcomes = Vec::from_fn(summary.solvers.len(), |solver| summary.outcomes(solver));
        let mut table = Self::from_solvers(summary);
        for (index, (name, _)) in list_counts(&Outcomes::default()).into_iter().enumerate() {
            let counts = outcomes.iter().map(|outcomes| list_counts(outcomes)[index].1 as u64);
            if index == 0 || counts.clone().any(|count| count > 0) {
                table.push_column(name, counts.map(format_thousands));
            }
        }
        let times = outcomes.iter().map(|outcomes| format_duration(outcomes.seconds));
        table.push_column("search time", times);
        table
    }

    /// Tabulates the sums of the median, minimum and maximum times of each solver's repeated
    /// searches. Returns `None` if no search was repeated.
    pub fn from_repeats(summary: &Summary) -> Option<Self> {
        let list_timings = || (0..summary.solvers.len()).map(|s| summary.list_repeated_timings(s));
        list_timings().flatten().next()?;
        let mut table = Self::from_solvers(summary);
        let counts = list_timings().map(|timings| format_thousands(timings.count() as u64));
        table.push_column("searches", counts);
        for (index, name) in ["median", "fastest", "slowest"].into_iter().enumerate() {
            let sums = list_timings().map(|timings| timings.map(|t| t[index]).reduce(|a, b| a + b));
            table.push_column(name, sums.map(|sum| sum.map_or("n/a".to_owned(), format_duration)));
        }
        Some(table)
    }

    fn push_column(&mut self, name: &str, cells: impl Iterator<Item = String>) {
        self.header.push(name.to_owned());
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }

    /// Returns the header followed by the rows, with [`sanitize_cell`] applied to every cell.
    pub(super) fn to_sanitized_lines(&self) -> Vec<Vec<String>> {
        let lines = std::iter::once(&self.header).chain(&self.rows);
        lines.map(|line| line.iter().map(|cell| sanitize_cell(cell)).collect()).collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.to_sanitized_lines();
        let widths = Vec::from_fn(self.header.len(), |column| {
            let cells = lines.iter().flat_map(|line| line.get(column));
            cells.map(|cell| cell.width()).max().unwrap_or(0)
        });
        for line in &lines {
            for (column, (cell, width)) in line.iter().zip(&widths).enumerate() {
                let padding = " ".repeat(width - cell.width());
                match column {
                    0 => write!(f, "{cell}{padding}")?,
                    _ => write!(f, "  {padding}{cell}")?,
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
