//! One line of `results.csv`. The field names of these structs are the column names of format 1.

use serde::{Deserialize, Serialize, Serializer};

use crate::api::{DomainKind, SearchRecord};
use crate::harness::run_digest::RunDigest;
use crate::search::Status;

/// The initial capacity of a buffer for one encoded row.
pub(super) const TYPICAL_ROW_BYTES: usize = 256;

/// The result of one solver on one instance, which is a board or a maze query.
///
/// The fields are the first columns of `results.csv`, in order. Those from `name` to `seconds` are
/// as in [`SearchRecord`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The name of the suite.
    #[serde(with = "escaped_text")]
    pub suite: String,
    /// The name of the group of instances that are averaged together.
    #[serde(with = "escaped_text")]
    pub difficulty: String,
    /// The start state on one line. For a maze: the map, the rules and the start cell.
    #[serde(with = "escaped_text")]
    pub board: String,
    /// The canonical solver string.
    #[serde(with = "escaped_text")]
    pub solver: String,
    /// The name of the instance, which need not be unique.
    #[serde(with = "escaped_text")]
    pub name: String,
    /// The height of the board or grid.
    pub rows: usize,
    /// The width of the board or grid.
    pub cols: usize,
    /// The algorithm that ran.
    #[serde(with = "escaped_text")]
    pub algorithm: String,
    /// The heuristic that the search used.
    #[serde(with = "escaped_text")]
    pub heuristic: String,
    /// The reason that the search ended.
    #[serde(with = "escaped_text")]
    pub status: Status,
    /// The number of moves in the solution, if one was found.
    pub length: Option<u64>,
    /// Whether the solution is proven optimal.
    pub optimal: bool,
    /// A proven lower bound on the optimal cost.
    #[serde(serialize_with = "serialize_cost")]
    pub lower_bound: Option<f64>,
    /// The number of nodes expanded.
    pub expanded: u64,
    /// The number of successors generated.
    pub generated: u64,
    /// The number of insertions into the frontier.
    pub enqueued: u64,
    /// The peak size of the frontier.
    pub max_queue: u64,
    /// The peak memory of the search.
    pub peak_bytes: u64,
    /// The search time, or the median time if the search was repeated.
    pub seconds: f64,
    /// The name or board of the goal. For a maze: the target cell.
    #[serde(with = "escaped_text")]
    pub goal: String,
    /// The optimal cost that the suite states, if any.
    #[serde(serialize_with = "serialize_cost")]
    pub known_length: Option<f64>,
    /// The 1-based number of the instance in the complete run. With `solver`, it identifies the row.
    pub case: usize,
    /// The minimum time of the repeats.
    pub seconds_min: f64,
    /// The maximum time of the repeats.
    pub seconds_max: f64,
    /// The number of times that the search was timed.
    pub repeats: u32,
    /// For mazes: the cost of the path, if one was found.
    #[serde(serialize_with = "serialize_cost")]
    pub cost: Option<f64>,
    /// For mazes: the number of neighbors examined.
    pub visits: Option<u64>,
    /// For mazes: the maximum rounding error of `known_length`.
    #[serde(serialize_with = "serialize_cost")]
    pub known_margin: Option<f64>,
    /// The number of searches in the complete run, over all shards (the `searches` column), or 0 if
    /// unknown. A report of fewer rows is labelled as partial.
    #[serde(skip)]
    pub run_search_count: usize,
    /// The domain of the instance. Format 1 has no column for it, so the results reader derives it.
    #[serde(skip)]
    pub domain: DomainKind,
}

/// The position of a row in its run: the last columns of `results.csv`. With them, a results file
/// can be resumed, merged and sorted without its manifest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::harness) struct RunPosition {
    /// The 1-based number of the search in the complete run.
    #[serde(rename = "search")]
    pub search_number: usize,
    #[serde(rename = "searches")]
    pub search_count: usize,
    /// A column separate from `shard_count`, because a spreadsheet would convert `1/2` to a date.
    #[serde(rename = "shard")]
    pub shard_number: usize,
    /// The number of shards that have at least one instance.
    #[serde(rename = "shards")]
    pub shard_count: usize,
    /// The last column. Its length is fixed, so truncation at any byte of the row is detectable.
    #[serde(rename = "run")]
    pub run_digest: RunDigest,
}

impl Row {
    /// Creates the row of a search that was timed once. The fields that identify the instance, the
    /// solver and the run have default values.
    pub(in crate::harness) fn from_record(record: SearchRecord) -> Self {
        let stats = record.stats;
        Self {
            suite: String::new(),
            difficulty: String::new(),
            board: String::new(),
            solver: String::new(),
            name: String::new(),
            rows: record.rows,
            cols: record.cols,
            algorithm: record.algorithm.name().to_owned(),
            heuristic: record.heuristic.to_owned(),
            // An anytime solution whose improvement was interrupted is not a valid measurement.
            status: if record.is_interrupted() { Status::Interrupted } else { record.status },
            length: record.length,
            optimal: record.optimal,
            lower_bound: record.lower_bound,
            expanded: stats.expanded,
            generated: stats.generated,
            enqueued: stats.enqueued,
            max_queue: stats.max_queue,
            peak_bytes: stats.peak_bytes,
            seconds: stats.seconds,
            goal: String::new(),
            known_length: None,
            case: 0,
            seconds_min: stats.seconds,
            seconds_max: stats.seconds,
            repeats: 1,
            cost: record.cost,
            visits: record.visits,
            known_margin: None,
            run_search_count: 0,
            domain: DomainKind::default(),
        }
    }

    /// The cost of the solution, if one was found. For a board, it is the number of moves.
    pub fn solution_cost(&self) -> Option<f64> {
        self.cost.or(self.length.map(|length| length as f64))
    }

    /// Returns whether this search disproves [`known_length`](Self::known_length).
    pub fn contradicts_suite(&self) -> bool {
        let tolerance = self.known_margin.unwrap_or(0.0);
        self.known_length.is_some_and(|known_length| {
            self.status == Status::Unsolvable
                || self.solution_cost().is_some_and(|cost| cost < known_length - tolerance)
                || self.lower_bound.is_some_and(|bound| bound > known_length + tolerance)
        })
    }
}

/// Serializes an integral `cost` without a decimal point.
fn serialize_cost<S: Serializer>(cost: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    cost.map(|cost| cost.to_string()).serialize(serializer)
}

/// Serializes a value as text that a spreadsheet does not evaluate as a formula.
mod escaped_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::api::csv_escape::{escape_formula, unescape_formula};

    pub fn serialize<S: Serializer>(
        value: &impl Display,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&escape_formula(&value.to_string()))
    }

    pub fn deserialize<'de, T, D>(deserializer: D) -> Result<T, D::Error>
    where
        T: FromStr<Err: Display>,
        D: Deserializer<'de>,
    {
        unescape_formula(<&str>::deserialize(deserializer)?).parse().map_err(D::Error::custom)
    }
}
