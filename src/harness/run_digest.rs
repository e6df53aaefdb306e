//! The identifier of a run in `results.csv` and `run.json`.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Prevents a spreadsheet from converting the digest to a number.
const PREFIX: &str = "run-";
const HEX_DIGIT_COUNT: usize = u64::BITS as usize / 4;

/// A hash of a run's suites and settings, written as `run-` and 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RunDigest(pub u64);

impl RunDigest {
    /// The length of the text form in bytes.
    pub const TEXT_LENGTH: usize = PREFIX.len() + HEX_DIGIT_COUNT;

    /// Parses the text form.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix(PREFIX).filter(|digits| {
            digits.len() == HEX_DIGIT_COUNT && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        })?;
        u64::from_str_radix(digits, 16).ok().map(Self)
    }
}

impl fmt::Display for RunDigest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{:0HEX_DIGIT_COUNT$x}", self.0)
    }
}

impl Serialize for RunDigest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for RunDigest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text)
            .ok_or_else(|| de::Error::invalid_value(de::Unexpected::Str(&text), &"a run digest"))
    }
}
