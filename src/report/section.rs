//! The captioned tables that the HTML, Markdown and LaTeX formats share.

use super::format::format_thousands;
use super::statistic::Statistic;
use super::summary::Summary;
use super::table::Table;

pub(super) struct Section {
    /// The statistic that is tabulated by difficulty, or `None` for a table with a row per solver.
    pub statistic: Option<Statistic>,
    pub title: &'static str,
    pub caption: String,
    /// The header followed by the rows.
    pub lines: Vec<Vec<String>>,
}

/// Returns each table that applies to `summary`, limited to `max_difficulty_count` difficulties.
pub(super) fn build_sections(summary: &Summary, max_difficulty_count: usize) -> Vec<Section> {
    let partial_notice = summary.format_partial_notice();
    let create_section = |statistic, title, caption, table: Table| {
        let prefix = partial_notice.as_ref().map_or_default(|notice| format!("{notice} "));
        let (caption, lines) = (format!("{prefix}{caption}"), table.to_sanitized_lines());
        Section { statistic, title, caption, lines }
    };
    let instances = summary.format_instance_count(summary.instance_count());
    let (instances, overall_title) = match partial_notice {
        Some(_) => (format!("the {instances} with results"), "Means over all difficulties"),
        None => (instances, "Means over the whole run"),
    };

    let caption: String = format!(
        "How each solver's searches of {instances} ended. The time includes unfinished searches."
    );
    let mut sections =
        vec![create_section(None, "Coverage", caption, Table::from_outcomes(summary))];

    let mut searches = summary.list_solvable_instances().flat_map(|instance| &instance.searches);
    let has_unproven_solution = searches.any(|search| search.cost.is_some() && !search.is_optimal);
    let statistics: Vec<_> = Statistic::list_all()
        .filter(|&statistic| has_unproven_solution || statistic != Statistic::LengthRatio)
        .collect();
    let is_partly_unsolvable =
        (1..summary.instance_count()).contains(&summary.overall.unsolvable_count);
    let caption = format!(
        "Over {} of {instances}: those that all the compared solvers finished{}.",
        format_thousands(summary.overall.compared_count as u64),
        if is_partly_unsolvable { ", excluding unsolvable ones" } else { "" },
    );
    let table = Table::from_overall(summary, &statistics);
    sections.push(create_section(None, overall_title, caption, table));

    if let Some(table) = Table::from_repeats(summary) {
        let caption = "Each repeated search's median, minimum and maximum time, summed. Every other \
                       time here is the median.";
        sections.push(create_section(None, "Spread of repeated timings", caption.into(), table));
    }

    for statistic in statistics {
        let caption = format_statistic_caption(summary, statistic, max_difficulty_count);
        let table = Table::from_statistic(summary, statistic, max_difficulty_count);
        sections.push(create_section(Some(statistic), statistic.title(), caption, table));
    }
    sections
}

fn format_statistic_caption(
    summary: &Summary,
    statistic: Statistic,
    max_difficulty_count: usize,
) -> String {
    let definition = match statistic {
        Statistic::Mean(_) => "",
        Statistic::BranchingFactor => {
            "The branching factor of a uniform tree that contains the generated nodes and is as \
             deep as the shortest known solution. "
        }
        Statistic::LengthRatio => {
            "1 is optimal. After ≤, an optimum is unknown and its lower bound is used. "
        }
    };
    let noun = summary.instance_noun();
    let mut caption = format!(
        "{definition}A row's means are over the {noun}s that all its compared solvers finished."
    );
    if summary.groups.len() > max_difficulty_count {
        let (total, stem) = (format_thousands(summary.groups.len() as u64), statistic.file_stem());
        caption += &format!(
            " These are the first {max_difficulty_count} difficulties; {stem}.csv has all {total}."
        );
    }
    caption
}
