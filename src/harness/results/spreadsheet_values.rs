//! Normalizes the numbers and booleans that a spreadsheet has reformatted.

use std::borrow::Cow;

use crate::harness::run_digest::RunDigest;

/// The maximum time of one search, about 31 years.
const MAX_SECONDS: f64 = 1e9;
const THOUSANDS_SEPARATORS: [char; 7] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’'];
/// The spellings of booleans in common spreadsheet locales, separated by spaces.
const TRUE_SPELLINGS: &str =
    "true 1 yes wahr vrai verdadero verdadeiro vero waar sant prawda истина";
const FALSE_SPELLINGS: &str = "false 0 no falsch faux falso onwaar falskt fałsz ложь";

/// The type of a column of `results.csv`. A cell of a numeric type may be empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ColumnType {
    /// User-defined text, in which surrounding whitespace is significant.
    Text,
    /// Generated text, from which surrounding whitespace is trimmed.
    Identifier,
    /// A non-negative integer.
    Integer,
    /// A finite, non-negative number.
    Float,
    /// A `Float` of at most [`MAX_SECONDS`].
    Seconds,
    Boolean,
    /// A [`RunDigest`].
    Digest,
}

impl ColumnType {
    /// Returns `cell` in the form that the results writer uses. The error describes the expected value.
    pub fn normalize_cell(
        self,
        cell: &str,
        decimal_separator: char,
    ) -> Result<Cow<'_, str>, &'static str> {
        let text = cell.trim();
        let normalize_number = |is_valid: fn(&f64) -> bool| {
            let value = parse_number(text, decimal_separator).filter(is_valid)?;
            Some(Cow::from(value.to_string()))
        };
        match self {
            Self::Text => Ok(cell.into()),
            Self::Identifier => Ok(text.into()),
            Self::Boolean => normalize_boolean(text).map(Cow::from).ok_or("true or false"),
            Self::Digest => RunDigest::parse(text).map(|_| text.into()).ok_or("a run digest"),
            _ if text.is_empty() => Ok(text.into()),
            // Parsing as `f64` would round counts above 2^53.
            Self::Integer if text.bytes().all(|byte| byte.is_ascii_digit()) => Ok(text.into()),
            Self::Integer => {
                normalize_number(|value| value.fract() == 0.0).ok_or("an integer of at least 0")
            }
            Self::Float => normalize_number(|_| true).ok_or("a finite number of at least 0"),
            Self::Seconds => normalize_number(|&value| value <= MAX_SECONDS)
                .ok_or("a number of seconds from 0 to 1,000,000,000"),
        }
    }
}

fn normalize_boolean(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase();
    let is_in = |spellings: &str| spellings.split(' ').any(|spelling| spelling == text);
    is_in(TRUE_SPELLINGS).then_some("true").or_else(|| is_in(FALSE_SPELLINGS).then_some("false"))
}

/// Parses a finite, non-negative number that may have an exponent or thousands separators.
fn parse_number(text: &str, decimal_separator: char) -> Option<f64> {
    // Scientific notation has no thousands separators, so a comma or a period is the decimal one.
    let decimal_separator = match text.contains(['e', 'E']) {
        true if text.contains(',') => ',',
        true => '.',
        false => decimal_separator,
    };
    let mut parts = text.splitn(2, decimal_separator);
    let mut digit_groups = parts.next()?.split(THOUSANDS_SEPARATORS);
    let mut canonical = digit_groups.next()?.to_owned();
    let allows_grouping = (1..=3).contains(&canonical.len()) && !canonical.starts_with('0');
    for group in digit_groups {
        canonical.push_str((allows_grouping && group.len() == 3).then_some(group)?);
    }
    canonical.extend(parts.flat_map(|fraction| [".", fraction]));
    canonical.parse().ok().filter(|value: &f64| value.is_finite() && value.is_sign_positive())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_parsed_with_the_decimal_separator_or_rejected() {
        for (cell, decimal_separator, expected) in [
            ("1.2E+07", '.', Some("12000000")),
            ("1,2E+07", ',', Some("12000000")),
            ("1,2E1", '.', Some("12")),
            ("1,234,567", '.', Some("1234567")),
            ("22.000", ',', Some("22000")),
            ("22.000", '.', Some("22")),
            ("18446744073709551615", '.', Some("18446744073709551615")),
            ("1.234", '.', None),
            ("22.0", ',', None),
            ("-1", '.', None),
            ("inf", '.', None),
            ("###", '.', None),
        ] {
            let actual = ColumnType::Integer.normalize_cell(cell, decimal_separator);
            assert_eq!(actual.ok().as_deref(), expected, "{cell}");
        }
        assert_eq!(ColumnType::Float.normalize_cell("4,9E-06", ',').unwrap(), "0.0000049");
        assert!(ColumnType::Float.normalize_cell("0.125", ',').is_err());
    }
}
