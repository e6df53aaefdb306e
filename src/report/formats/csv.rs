//! The summary CSV files, which have a row for each difficulty and a column for each solver.

use std::io;

use crate::api::csv_escape::escape_formula;
use crate::report::difficulty_group::DifficultyGroup;
use crate::report::metric::Metric;
use crate::report::statistic::Statistic;
use crate::report::summary::Summary;

/// Returns the file of `statistic`. A cell is empty if the solver has no exact value.
pub fn render_statistic(summary: &Summary, statistic: Statistic) -> io::Result<Vec<u8>> {
    // Times are rounded to nanoseconds, and other values to three decimals.
    let rounding_scale = if statistic == Statistic::Mean(Metric::Seconds) { 1e9 } else { 1e3 };
    let format_value = |value: f64| ((value * rounding_scale).round() / rounding_scale).to_string();
    render_csv(summary, &[], |group| {
        Vec::from_fn(summary.solvers.len(), |solver| {
            let value = statistic.compute_value(group, solver);
            value.filter(|_| statistic.is_exact(group)).map_or_default(format_value)
        })
    })
}

/// Returns the file of each difficulty's instance counts and each solver's solved count.
pub fn render_coverage(summary: &Summary) -> io::Result<Vec<u8>> {
    render_csv(summary, &["boards", "unsolvable", "compared"], |group| {
        let counts = [group.instance_count, group.unsolvable_count, group.compared_count];
        let solved_counts = (0..summary.solvers.len()).map(|solver| group.outcomes(solver).solved);
        counts.into_iter().chain(solved_counts).map(|count| count.to_string()).collect()
    })
}

/// `format_cells` returns a group's cells for `leading_columns`, followed by one for each solver.
fn render_csv(
    summary: &Summary,
    leading_columns: &[&str],
    format_cells: impl Fn(&DifficultyGroup) -> Vec<String>,
) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for column in ["difficulty"].iter().chain(leading_columns) {
        writer.write_field(column)?;
    }
    writer.write_record(summary.solvers.iter().map(|name| escape_formula(name).into_owned()))?;
    for group in &summary.groups {
        writer.write_field(&*escape_formula(&summary.format_group_label(group)))?;
        writer.write_record(format_cells(group))?;
    }
    // A row with empty values keeps the header and the column types of a complete run.
    if let Some(notice) = summary.format_partial_notice() {
        writer.write_field(notice)?;
        writer.write_record(vec![""; leading_columns.len() + summary.solvers.len()])?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}
