//! Prints the summary of a run for `bench` and `plot`.

use std::io::{self, Write};

use tilestar::harness::{Contradictions, Row};
use tilestar::report::format::{escape_control_characters, format_thousands};
use tilestar::report::{Metric, Summary, Table};
use tilestar::search::Status;

use crate::exit_code::ExitStatus;
use crate::output::stdio::Stdout;
use crate::output::text::print_message;

/// The maximum number of difficulties printed. The report's files have all of them.
const MAX_PRINTED_GROUP_COUNT: usize = 40;

/// Prints `contradictions` and the tables of `summary`, and returns the exit status that they imply.
pub fn print_results(summary: &Summary, contradictions: &Contradictions) -> io::Result<ExitStatus> {
    for row in &contradictions.examples {
        print_message(escape_control_characters(&describe_contradiction(row)));
    }
    if contradictions.instance_count > contradictions.examples.len() {
        print_message(format_args!(
            "{} {}s in total contradict their suite.",
            format_thousands(contradictions.instance_count as u64),
            summary.instance_noun()
        ));
    }
    print_tables(summary)?;
    Ok(if contradictions.instance_count == 0 {
        ExitStatus::Success
    } else {
        ExitStatus::NegativeResult
    })
}

fn describe_contradiction(row: &Row) -> String {
    let evidence = match (row.status, row.solution_cost(), row.lower_bound) {
        (_, Some(cost), _) => format!("{} solved it in {cost}", row.solver),
        (Status::Unsolvable, ..) | (_, _, None) => "it is unsolvable".to_owned(),
        (_, _, Some(bound)) => format!("{} proved that it needs at least {bound}", row.solver),
    };
    let known_length = row.known_length.unwrap_or_default();
    format!("{} gives length {known_length} for \"{}\", but {evidence}.", row.suite, row.name)
}

fn print_tables(summary: &Summary) -> io::Result<()> {
    let (mut output, metric, groups) = (Stdout, Metric::Expanded, &summary.groups);
    let is_averaged = summary.instance_count() > groups.len();
    let notice = summary.format_partial_notice().map_or_default(|notice| notice + "\n");
    writeln!(output, "{}{}\n{notice}", metric.title(), if is_averaged { " (mean)" } else { "" })?;
    write!(output, "{}", Table::from_means(summary, metric, MAX_PRINTED_GROUP_COUNT))?;
    if groups.len() > MAX_PRINTED_GROUP_COUNT {
        let omitted_count = format_thousands((groups.len() - MAX_PRINTED_GROUP_COUNT) as u64);
        writeln!(output, "and {omitted_count} more in {}.csv", metric.file_stem())?;
    }
    if groups
        .iter()
        .any(|group| 0 < group.compared_count && group.compared_count < group.instance_count)
    {
        let noun = summary.instance_noun();
        writeln!(
            output,
            "A row's means are over the solvable {noun}s that all its solvers finished."
        )?;
    }
    writeln!(output, "\n{notice}{}", Table::from_outcomes(summary))?;
    if let Some(table) = Table::from_repeats(summary) {
        writeln!(
            output,
            "Times of the repeats, summed over each solver's repeated searches\n{notice}\n{table}"
        )?;
    }
    Ok(())
}
