//! Reads one board per line, as each line arrives.

use std::io::{self, BufRead, ErrorKind, Read};

use super::config::{DomainKind, SolverConfig};
use super::record::SearchRecord;
use super::serialization::{Field, Record};
use super::suite::{Instance, Suite, SuiteOptions};
use super::text_input::MAX_LINE_BYTES;

/// An iterator over the lines of a source that never reads beyond the line that it yields. Each
/// line that is not blank yields an instance or an [`InvalidLine`]. An I/O error, or a line over the
/// length limit, ends the stream.
///
/// ```
/// use tilestar::api::{InstanceStream, SolverConfig};
///
/// let (config, options) = (SolverConfig::new(&Default::default())?, Default::default());
/// let mut stream = InstanceStream::new(&b"871602543\n\n87160254\n"[..], &options, &config);
/// assert_eq!(stream.next().unwrap()?.unwrap().name, "1");
/// assert_eq!(stream.next().unwrap()?.unwrap_err().line_number, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct InstanceStream<'a, R> {
    /// `None` after an error.
    source: Option<R>,
    options: &'a SuiteOptions,
    config: &'a SolverConfig,
    line: Vec<u8>,
    line_number: u64,
}

/// A line that does not hold exactly one board that the solver accepts. As a [`Record`] it has the
/// fields of a [`SearchRecord`]: `name` is the line number, `status` is `invalid-input`, and the
/// others are null.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line_number}: {cause}")]
#[non_exhaustive]
pub struct InvalidLine {
    /// The number of the line, from 1.
    pub line_number: u64,
    /// The reason that the line is invalid.
    pub cause: String,
}

impl<'a, R: BufRead> InstanceStream<'a, R> {
    /// Creates a stream whose instances are valid for `config`. An instance without a name of its
    /// own is named by its line number.
    pub fn new(source: R, options: &'a SuiteOptions, config: &'a SolverConfig) -> Self {
        Self { source: Some(source), options, config, line: Vec::new(), line_number: 0 }
    }

    /// Reads the next line that is not blank. Returns `false` at the end of the source.
    fn read_line(&mut self) -> io::Result<bool> {
        while let Some(source) = &mut self.source {
            self.line.clear();
            self.line_number += 1;
            let length =
                source.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut self.line)?;
            if length > MAX_LINE_BYTES {
                let (number, limit) = (self.line_number, MAX_LINE_BYTES >> 20);
                let message = format!("line {number} is longer than the limit of {limit} MiB");
                return Err(io::Error::new(ErrorKind::InvalidData, message));
            } else if length == 0 || !self.line.trim_ascii().is_empty() {
                return Ok(length > 0);
            }
        }
        Ok(false)
    }

    fn parse_line(&self) -> Result<Instance, String> {
        let suite = Suite::read(&self.line_number.to_string(), &self.line[..], self.options)
            // The parser sees one line, so its line number is not that of the stream.
            .map_err(|error| error.kind.to_string().trim_start_matches("line 1: ").to_owned())?;
        self.config.validate_instances(&suite.instances).map_err(|error| error.to_string())?;
        let [instance] = <[_; 1]>::try_from(suite.instances)
            .map_err(|instances| format!("expected 1 board, found {}", instances.len()))?;
        Ok(instance)
    }
}

impl<R: BufRead> Iterator for InstanceStream<'_, R> {
    type Item = io::Result<Result<Instance, InvalidLine>>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.read_line() {
            Ok(has_line) => has_line.then(|| {
                let line_number = self.line_number;
                Ok(self.parse_line().map_err(|cause| InvalidLine { line_number, cause }))
            }),
            Err(error) => {
                self.source = None;
                Some(Err(error))
            }
        }
    }
}

impl Record for InvalidLine {
    fn list_fields(&self) -> impl Iterator<Item = (&'static str, Field<'_>)> {
        let template = SearchRecord::create_template(DomainKind::Tiles);
        let names = Vec::from_iter(template.list_fields().map(|(name, _)| name));
        names.into_iter().map(|name| match name {
            "name" => (name, Field::Text(self.line_number.to_string().into())),
            "status" => (name, Field::Identifier("invalid-input")),
            _ => (name, Field::Null),
        })
    }

    /// JSON has the additional field `error`, which is the cause.
    fn serialize_fields<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let error_field = ("error", Field::Text(self.cause.as_str().into()));
        serializer.collect_map(self.list_fields().chain([error_field]))
    }
}
