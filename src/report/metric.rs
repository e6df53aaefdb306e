//! The measures of search effort by which solvers are compared.

use crate::harness::Row;

/// A measure of search effort. Each has a summary CSV and two charts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The number of nodes whose successors were generated.
    Expanded,
    /// The maximum size of the frontier.
    MaxQueue,
    /// The number of insertions into the frontier.
    Enqueued,
    /// The search time in seconds.
    Seconds,
}

impl Metric {
    /// Every metric, in declaration order.
    pub const ALL: [Self; 4] = [Self::Expanded, Self::MaxQueue, Self::Enqueued, Self::Seconds];

    /// The common prefix of the names of this metric's files.
    pub fn file_stem(self) -> &'static str {
        match self {
            Self::Expanded => "nodes_expanded",
            Self::MaxQueue => "max_queue_size",
            Self::Enqueued => "nodes_enqueued",
            Self::Seconds => "seconds",
        }
    }

    /// The metric's name in headings and axis titles.
    pub fn title(self) -> &'static str {
        match self {
            Self::Expanded => "Nodes expanded",
            Self::MaxQueue => "Maximum queue size",
            Self::Enqueued => "Nodes enqueued",
            Self::Seconds => "Search time",
        }
    }

    pub(super) fn extract_value(self, row: &Row) -> f64 {
        match self {
            Self::Expanded => row.expanded as f64,
            Self::MaxQueue => row.max_queue as f64,
            Self::Enqueued => row.enqueued as f64,
            Self::Seconds => row.seconds,
        }
    }
}
