//! Images of boards and mazes, and reports of benchmark runs.
//!
//! [`animation`] draws a sliding-tile solution and [`maze`] draws grid searches. They need only the
//! `svg` feature; the `raster` feature adds PNG and GIF output.
//!
//! The `report` feature adds the reports. A `Summary` aggregates the rows of `results.csv` by
//! difficulty and solver, `Table` and `Chart` present it, and `write_files` saves every format.

pub mod animation;
// Public only for the `tilestar` binary. It is not part of the API.
#[doc(hidden)]
pub mod format;
mod graphics;
pub mod maze;

#[cfg(feature = "report")]
mod chart;
#[cfg(feature = "report")]
mod checksums;
#[cfg(feature = "report")]
mod difficulty_group;
#[cfg(feature = "report")]
mod files;
#[cfg(feature = "report")]
mod formats;
#[cfg(feature = "report")]
mod instance_results;
#[cfg(feature = "report")]
mod metric;
#[cfg(feature = "report")]
mod section;
#[cfg(feature = "report")]
mod standard_report;
#[cfg(feature = "report")]
mod statistic;
#[cfg(feature = "report")]
mod summary;
#[cfg(feature = "report")]
mod table;

#[cfg(feature = "report")]
pub use chart::{Chart, Scale};
#[cfg(feature = "report")]
pub use checksums::Checksums;
#[cfg(feature = "report")]
pub use difficulty_group::{DifficultyGroup, Outcomes};
#[cfg(feature = "report")]
pub use files::{list_file_names, write_files};
#[cfg(feature = "report")]
pub use metric::Metric;
#[cfg(feature = "report")]
pub use standard_report::StandardReport;
#[cfg(feature = "report")]
pub use summary::Summary;
#[cfg(feature = "report")]
pub use table::Table;
