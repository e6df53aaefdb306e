//! The check of a run's results against the optimal costs that its suites state.

use super::results::row::Row;

/// The instances whose `known_length` is disproved by a search. A correct run has none.
#[derive(Clone, Debug, Default)]
pub struct Contradictions {
    /// The number of such instances.
    pub instance_count: usize,
    /// One disproving row for each of the first [`Self::MAX_EXAMPLE_COUNT`] instances.
    pub examples: Vec<Row>,
    last_instance_number: Option<usize>,
}

impl Contradictions {
    /// The maximum length of [`Self::examples`].
    pub const MAX_EXAMPLE_COUNT: usize = 40;

    /// Records `row` if it contradicts its suite. The rows of an instance must be consecutive.
    pub(super) fn check_row(&mut self, row: &Row) {
        if row.contradicts_suite() && self.last_instance_number.replace(row.case) != Some(row.case)
        {
            self.instance_count += 1;
            if self.examples.len() < Self::MAX_EXAMPLE_COUNT {
                self.examples.push(row.clone());
            }
        }
    }
}
