//! Aggregation of results rows by difficulty and solver.

use std::collections::HashMap;
use std::sync::Arc;

use super::difficulty_group::{DifficultyGroup, Outcomes};
use super::format::{format_count, format_thousands};
use super::instance_results::{InstanceResults, SearchResult};
use crate::api::DomainKind;
use crate::harness::Row;

/// A run's results by difficulty and solver. Collect it from [`Row`]s in any order.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The names of the suites, in the run's order.
    pub suites: Vec<String>,
    /// The names of the solvers, in order of first appearance.
    pub solvers: Vec<String>,
    /// A group for each difficulty of each suite, in the run's order.
    pub groups: Vec<DifficultyGroup>,
    /// All instances as one group, whose suite and difficulty are empty.
    pub overall: DifficultyGroup,
    /// The domain of the rows, or `None` if there are no rows.
    pub(super) domain: Option<DomainKind>,
    instances: Vec<Arc<InstanceResults>>,
    row_count: usize,
    /// The number of rows in the complete run, or 0 if unknown.
    run_search_count: usize,
}

impl Summary {
    /// Returns the sentence that labels every table and chart if rows of the run are missing, as in
    /// one shard or an interrupted run. Returns `None` for a complete run.
    pub fn format_partial_notice(&self) -> Option<String> {
        (self.row_count < self.run_search_count).then(|| {
            let [present, total] =
                [self.row_count, self.run_search_count].map(|n| format_thousands(n as u64));
            format!("Partial run: {present} of {total} searches.")
        })
    }

    /// Returns the difficulty of `group`, prefixed with its suite if the run has several suites.
    pub fn format_group_label(&self, group: &DifficultyGroup) -> String {
        match self.suites.len() {
            1 => group.difficulty.clone(),
            _ => format!("{}: {}", group.suite, group.difficulty),
        }
    }

    /// Returns the groups in the run's order, except that a suite whose difficulties are all
    /// integers is sorted in ascending order.
    pub fn sort_groups_by_depth(&self) -> Vec<&DifficultyGroup> {
        let mut groups = Vec::from_iter(&self.groups);
        for suite in groups.chunk_by_mut(|a, b| a.suite == b.suite) {
            if suite.iter().all(|group| group.depth().is_some()) {
                suite.sort_by_cached_key(|group| group.depth());
            }
        }
        groups
    }

    /// The word for an instance in output: `board`, or `problem` for a maze query, as in Moving AI's
    /// benchmarks.
    pub fn instance_noun(&self) -> &'static str {
        match self.domain {
            Some(DomainKind::Maze) => "problem",
            _ => "board",
        }
    }

    /// Formats `count` followed by [`Self::instance_noun`]: `2 boards`.
    pub(super) fn format_instance_count(&self, count: usize) -> String {
        format_count(count as u64, self.instance_noun())
    }

    /// The number of instances that have at least one row.
    pub fn instance_count(&self) -> usize {
        self.instances.len()
    }

    /// The outcomes of `solver`, an index into [`Self::solvers`], over the whole run.
    pub fn outcomes(&self, solver: usize) -> Outcomes {
        self.overall.outcomes(solver)
    }

    /// Returns the median, minimum and maximum time of each repeated search of `solver`.
    pub(super) fn list_repeated_timings(&self, solver: usize) -> impl Iterator<Item = [f64; 3]> {
        self.instances.iter().filter_map(move |i| i.find_search(solver)?.repeated_timings)
    }

    /// Returns the instances that no solver proved unsolvable.
    pub(super) fn list_solvable_instances(&self) -> impl Iterator<Item = &InstanceResults> {
        self.instances.iter().map(Arc::as_ref).filter(|instance| !instance.is_unsolvable())
    }
}

impl FromIterator<Row> for Summary {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let (mut solvers, mut domain) = (Vec::new(), None);
        let mut searches_by_group: HashMap<_, Vec<SearchResult>> = HashMap::new();
        let (mut row_count, mut run_search_count) = (0, 0);
        for row in rows {
            row_count += 1;
            run_search_count = run_search_count.max(row.run_search_count);
            domain = Some(row.domain);
            let solver = solvers.iter().position(|name| *name == row.solver).unwrap_or_else(|| {
                solvers.push(row.solver.clone());
                solvers.len() - 1
            });
            let search = SearchResult::new(&row, solver);
            searches_by_group.entry((row.suite, row.difficulty)).or_default().push(search);
        }

        let mut searches_by_group = Vec::from_iter(searches_by_group);
        for (_, searches) in &mut searches_by_group {
            searches.sort_by_key(|search| search.instance_number);
        }
        searches_by_group.sort_by_key(|(_, searches)| searches[0].instance_number);
        let (mut instances, mut groups) = (Vec::new(), Vec::new());
        for ((suite, difficulty), searches) in searches_by_group {
            let start = instances.len();
            let chunks = searches.chunk_by(|a, b| a.instance_number == b.instance_number);
            instances.extend(chunks.map(InstanceResults::new).map(Arc::new));
            groups.push(DifficultyGroup::new(
                suite,
                difficulty,
                &instances[start..],
                solvers.len(),
            ));
        }
        let chunks = groups.chunk_by(|a, b| a.suite == b.suite);
        let suites = chunks.map(|chunk| chunk[0].suite.clone()).collect();
        let overall = DifficultyGroup::new(String::new(), String::new(), &instances, solvers.len());
        Self { suites, solvers, groups, overall, domain, instances, row_count, run_search_count }
    }
}
