//! The columns of `results.csv` in format 1.

use super::spreadsheet_values::ColumnType::{
    self, Boolean, Digest, Float, Identifier, Integer, Seconds, Text,
};

/// The columns that only mazes use. A file of tile results may omit them.
pub(super) const OPTIONAL_COLUMNS: [&str; 3] = ["cost", "visits", "known_margin"];

/// The name and type of each column: the fields of `Row`, followed by those of `RunPosition`.
pub(super) const COLUMNS: [(&str, ColumnType); 33] = [
    ("suite", Text),
    ("difficulty", Text),
    ("board", Identifier),
    ("solver", Identifier),
    ("name", Text),
    ("rows", Integer),
    ("cols", Integer),
    ("algorithm", Identifier),
    ("heuristic", Identifier),
    ("status", Identifier),
    ("length", Integer),
    ("optimal", Boolean),
    ("lower_bound", Float),
    ("expanded", Integer),
    ("generated", Integer),
    ("enqueued", Integer),
    ("max_queue", Integer),
    ("peak_bytes", Integer),
    ("seconds", Seconds),
    ("goal", Identifier),
    ("known_length", Float),
    ("case", Integer),
    ("seconds_min", Seconds),
    ("seconds_max", Seconds),
    ("repeats", Integer),
    ("cost", Float),
    ("visits", Integer),
    ("known_margin", Float),
    ("search", Integer),
    ("searches", Integer),
    ("shard", Integer),
    ("shards", Integer),
    ("run", Digest),
];
