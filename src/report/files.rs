//! Renders all files of a report and writes them to a directory.

use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::chart::{Chart, Scale};
use super::checksums::Checksums;
use super::formats::{csv, html, latex, markdown};
use super::metric::Metric;
use super::statistic::Statistic;
use super::summary::Summary;
use crate::harness::FileError;
use crate::util::atomic_file::AtomicFile;

#[derive(Clone, Copy)]
enum ReportFile {
    Html,
    Markdown,
    Latex,
    Coverage,
    Csv(Statistic),
    Svg(Metric, Scale),
    Png(Metric, Scale),
}

impl ReportFile {
    fn list_all() -> impl Iterator<Item = Self> + Send {
        let list_charts = |metric| Scale::ALL.map(|s| [Self::Png(metric, s), Self::Svg(metric, s)]);
        // The HTML file is first because its rendering time is the largest for large runs.
        [Self::Html, Self::Markdown, Self::Latex, Self::Coverage]
            .into_iter()
            .chain(Metric::ALL.into_iter().flat_map(list_charts).flatten())
            .chain(Statistic::list_all().map(Self::Csv))
    }

    fn file_name(self) -> String {
        match self {
            Self::Html => "report.html".to_owned(),
            Self::Markdown => "summary.md".to_owned(),
            Self::Latex => "summary.tex".to_owned(),
            Self::Coverage => "coverage.csv".to_owned(),
            Self::Csv(statistic) => format!("{}.csv", statistic.file_stem()),
            Self::Svg(metric, scale) => format!("{}_{}.svg", metric.file_stem(), scale.name()),
            Self::Png(metric, scale) => format!("{}_{}.png", metric.file_stem(), scale.name()),
        }
    }

    fn render_contents(self, summary: &Summary, manifest_paths: &[PathBuf]) -> io::Result<Vec<u8>> {
        match self {
            Self::Html => {
                let read_manifest = crate::harness::read_manifest_metadata;
                html::render_page(
                    summary,
                    &Vec::from_iter(manifest_paths.iter().filter_map(read_manifest)),
                )
                .map(Vec::from)
            }
            Self::Markdown => Ok(markdown::render_tables(summary).into()),
            Self::Latex => Ok(latex::render_tables(summary).into()),
            Self::Coverage => csv::render_coverage(summary),
            Self::Csv(statistic) => csv::render_statistic(summary, statistic),
            Self::Svg(metric, scale) => {
                Chart::new(summary, metric, scale).render_svg().map(Vec::from)
            }
            Self::Png(metric, scale) => Chart::new(summary, metric, scale).render_png(),
        }
    }
}

/// Returns the name of every file that [`write_files`] writes.
pub fn list_file_names() -> impl Iterator<Item = String> {
    ReportFile::list_all().map(ReportFile::file_name)
}

/// Writes the HTML page, the tables, the charts and their [`Checksums`] into `directory`, on the current
/// rayon pool. No existing file is replaced until all the new ones are complete.
///
/// The page's methodology section lists the settings in the `run.json` files at `manifest_paths`.
/// A manifest that is missing or malformed is ignored.
pub fn write_files(
    summary: &Summary,
    manifest_paths: &[PathBuf],
    directory: &Path,
) -> Result<(), FileError> {
    let convert_error = |name: &str, error| FileError::writing(&directory.join(name), error);
    let render_file = |file: ReportFile| match file.render_contents(summary, manifest_paths) {
        Ok(contents) => Ok((file.file_name(), contents)),
        Err(error) => Err(convert_error(&file.file_name(), error)),
    };
    let mut files: Vec<_> =
        ReportFile::list_all().par_bridge().map(render_file).collect::<Result<_, _>>()?;
    files.sort();
    let mut staged_files = Vec::new();
    for (name, contents) in &files {
        let file =
            AtomicFile::create(&directory.join(name)).and_then(|file| file.with_contents(contents));
        staged_files.push((name, file.map_err(|error| convert_error(name, error))?));
    }
    Checksums::read(directory)?.record_files(&files)?;
    staged_files
        .into_iter()
        .try_for_each(|(name, file)| file.commit().map(drop).map_err(|e| convert_error(name, e)))
}
