//! Errors of reading and merging results files.

use std::path::PathBuf;

use crate::harness::file_error::FileError;

/// A results file could not be read, or its rows could not be combined into one run.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the documentation of each variant names its fields")]
pub enum ResultsError {
    /// An I/O operation failed.
    #[error(transparent)]
    File(#[from] FileError),
    /// The header of the file at `path` is invalid.
    #[error("cannot read {}", path.display())]
    Header { path: PathBuf, source: HeaderError },
    /// The row with the 1-based `row_number`, counting the header, is invalid.
    #[error("cannot read {}: row {row_number}", path.display())]
    Row { path: PathBuf, row_number: u64, source: RowError },
    /// A row of the file at `path` is inconsistent with another row or with the experiment.
    #[error("cannot use {}", path.display())]
    Conflict { path: PathBuf, source: RowConflict },
    /// A spreadsheet appears to have changed a name in `column` of the file at `path`.
    #[error("cannot use {}: {column} {change}", path.display())]
    ChangedName { path: PathBuf, column: &'static str, change: NameChange },
}

/// The defect of a header.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HeaderError {
    /// No line at the start of the file has a `solver` column.
    #[error("the file is not a results.csv of tilestar: no header has a solver column")]
    NotFound,
    /// The required column of this name is missing.
    #[error("the header has no column named {0}")]
    MissingColumn(&'static str),
    /// The column of this name occurs more than once.
    #[error("the header has more than one column named {0}")]
    DuplicateColumn(&'static str),
}

/// The defect of a row.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the documentation of each variant names its fields")]
pub enum RowError {
    /// The row has `cell_count` cells, too few for the header's `column_count` columns.
    #[error("the row has {cell_count} cells, but the header has {column_count}")]
    MissingCells { cell_count: usize, column_count: usize },
    /// The `value` in `column` is not of the `expected` type.
    #[error("{column} is \"{value:.40}\", which is not {expected}")]
    InvalidValue { column: &'static str, value: String, expected: &'static str },
    /// The `value` in `column` is too large, or is empty although it is required.
    #[error("{column} cannot be \"{value:.40}\"")]
    OutOfRange { column: &'static str, value: String },
    /// The `number` in `column`, which is `search` or `shard`, is not in `1..=count`.
    #[error("{column} must be from 1 to {count}, got {number}")]
    InvalidIndex { column: &'static str, number: usize, count: usize },
    /// Deserialization failed for another reason, such as an unknown status.
    #[error("{0}")]
    Deserialize(String),
}

/// An inconsistency of a row. `other_path` is the file of the row that it conflicts with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the documentation of each variant names its fields")]
pub enum RowConflict {
    /// The run digests differ.
    #[error("its rows are from another run than {}: the suites or settings differ", other_path.display())]
    DifferentRun { other_path: PathBuf },
    /// The `count` in `column`, which is `searches` or `shards`, differs from `other_count`.
    #[error("{column} is {count} in one row, but {other_count} in a row of {}", other_path.display())]
    DifferentCount { column: &'static str, count: usize, other_count: usize, other_path: PathBuf },
    /// Two rows have the same `solver` and `instance_number`.
    #[error("the file has {solver} on case {instance_number} twice")]
    DuplicateSearch { solver: String, instance_number: usize },
    /// Two files have the same search of an unsharded run.
    #[error("the run is given twice, here and in {}", other_path.display())]
    DuplicateRun { other_path: PathBuf },
    /// Two files have the same search of shard `shard_number`.
    #[error("shard {shard_number} is given twice, here and in {}", other_path.display())]
    DuplicateShard { shard_number: usize, other_path: PathBuf },
    /// The run digest or the shard differs from that of the experiment being resumed.
    #[error("its rows are from another suite, other settings or another shard")]
    DifferentExperiment,
    /// The `solver` and `instance_number` of the row are not those of the job `search_number`.
    #[error(
        "search {search_number} of this run is not {solver} on case {instance_number}; delete that \
         row to run the search again"
    )]
    UnknownSearch { search_number: usize, solver: String, instance_number: usize },
}

/// Evidence that a spreadsheet changed a suite name or a difficulty name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the documentation of each variant names its fields")]
pub enum NameChange {
    /// Two rows of the instance `instance_number` have different `names`.
    #[error("of case {instance_number} is both \"{}\" and \"{}\"", names[0], names[1])]
    Inconsistent { instance_number: usize, names: [String; 2] },
    /// `name` contains a replacement character.
    #[error("\"{name}\" is not valid UTF-8")]
    InvalidUtf8 { name: String },
    /// `name` is what a spreadsheet converts another shard's `original` name to.
    #[error("\"{name}\" may be another shard's \"{original}\", changed by a spreadsheet")]
    Converted { name: String, original: String },
}
