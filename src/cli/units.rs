//! Parses the values of `--time-limit` and `--memory-limit`.

use std::time::Duration;

const MIN_MEMORY_BYTES: f64 = 1024.0;

/// Parses a floating-point number and the unit after it. `parse_unit` gets `1` followed by the unit
/// in lowercase, and returns its value.
fn parse_quantity(text: &str, parse_unit: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = text.trim()[number.len()..].to_lowercase();
    Some(number.trim().parse::<f64>().ok()? * parse_unit(&format!("1{unit}"))?)
}

/// Parses a positive duration, such as `1.5s`, `1h30m`, or a number of seconds. `M` means minutes.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let parse_seconds = |text: &str| Some(humantime::parse_duration(text).ok()?.as_secs_f64());
    let seconds = (text.trim().parse().ok())
        .or_else(|| parse_quantity(text, parse_seconds))
        .or_else(|| parse_seconds(&text.to_lowercase()));
    (seconds.filter(|&seconds| seconds > 0.0))
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a time above zero, such as 500ms, 10s, 5m or 2h")
}

/// Parses a size in bytes. Every prefix is binary: `512M` and `512MB` are 512 MiB.
pub fn parse_memory_size(text: &str) -> Result<u64, &'static str> {
    let parser = parse_size::Config::new().with_binary();
    let bytes = parse_quantity(text, |unit| Some(parser.parse_size(unit).ok()? as f64));
    (bytes.filter(|&bytes| bytes >= MIN_MEMORY_BYTES).map(|bytes| bytes as u64))
        .ok_or("expected a size of at least 1K, with its unit, such as 512M or 4G")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_have_documented_values() {
        for (texts, milliseconds) in [
            (&["0.5", ".5", "500ms", "5e-1s", "+.5 SEC"][..], 500),
            (&["1.5s", " 1500 MS "], 1500),
            (&["5m", "5M", "5 min", "300"], 300_000),
            (&["1.5h", "1h30m", "0.0625d"], 5_400_000),
        ] {
            for text in texts {
                assert_eq!(parse_duration(text), Ok(Duration::from_millis(milliseconds)), "{text}");
            }
        }
        for text in ["", "0", "0s", "-1", "nan", "inf", "s", "5 parsecs", "1e30"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn memory_sizes_use_binary_prefixes() {
        for text in ["512M", "512mb", "512 MiB", ".5G", "524288k", "536870912", "536870912B"] {
            assert_eq!(parse_memory_size(text), Ok(512 << 20), "{text}");
        }
        assert_eq!(parse_memory_size("2T"), Ok(2 << 40));
        for text in ["", "512", "-1G", "G", "lots"] {
            assert!(parse_memory_size(text).is_err(), "{text}");
        }
    }
}
