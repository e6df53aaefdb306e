//! The partition of a run's instances among processes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Shard K of N, written `K/N`. Instances are assigned round-robin, so every shard has some of each
/// difficulty, and all solvers of one instance are timed on the same machine.
///
/// ```
/// let shard: tilestar::harness::Shard = "2/3".parse()?;
/// assert!((1..9).filter(|&number| shard.contains(number)).eq([2, 5, 8]));
/// # Ok::<(), tilestar::harness::ShardError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    /// K, in `1..=count`.
    pub(super) number: usize,
    /// N.
    pub(super) count: usize,
}

/// The error of parsing a [`Shard`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected K/N with K from 1 to N, such as 1/4, got {text:?}")]
pub struct ShardError {
    /// The rejected text.
    pub text: String,
}

impl Shard {
    /// Returns whether the instance with the 1-based `instance_number` belongs to this shard.
    pub fn contains(self, instance_number: usize) -> bool {
        instance_number % self.count == self.number % self.count
    }
}

impl Default for Shard {
    /// Returns `1/1`, the complete run.
    fn default() -> Self {
        Self { number: 1, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let parse_shard = |(number, count): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        (text.split_once('/').and_then(parse_shard))
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or_else(|| ShardError { text: text.to_owned() })
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Self, ShardError> {
        text.parse()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
