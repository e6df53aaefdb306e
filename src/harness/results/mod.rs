//! `results.csv`, which has one [`Row`](row::Row) per search.

mod columns;
pub(super) mod error;
pub(super) mod merge;
mod name_check;
pub(super) mod reader;
pub(super) mod row;
mod spreadsheet_values;
pub(super) mod writer;

/// The name of the results file in a run directory.
pub const RESULTS_FILE_NAME: &str = "results.csv";
