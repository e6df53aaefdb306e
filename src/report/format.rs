//! Formatting of numbers and user-supplied names for display.

use std::borrow::Cow;

/// Replaces control characters, bidirectional overrides and the noncharacters U+FFFE and U+FFFF with
/// escape sequences, so that `text` can neither control a terminal nor invalidate an XML document.
pub fn escape_control_characters(text: &str) -> Cow<'_, str> {
    let needs_escape = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(needs_escape) {
        return text.into();
    }
    let escape_character =
        |c: char| if needs_escape(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape_character).collect::<String>().into()
}

/// Formats `count` with thousands separators: `1,234,567`.
pub fn format_thousands(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", format_thousands(thousands), count % 1000),
    }
}

/// Formats `count` followed by the singular or regular plural of `noun`: `1 move`, `2 moves`.
pub fn format_count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", format_thousands(count), if count == 1 { "" } else { "s" })
}

/// Formats `seconds` to three significant digits in s, ms, µs or ns: `1.25 ms`.
pub fn format_duration(seconds: f64) -> String {
    /// The minimum value that rounds to 1 at three significant digits.
    const MIN_VALUE: f64 = 0.9995;
    let mut units = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")].into_iter();
    let (units_per_second, unit) =
        units.find(|(factor, _)| seconds * factor >= MIN_VALUE).unwrap_or((1e9, "ns"));
    let value = seconds * units_per_second;
    let rounding_scale = 10f64.powi(2 - value.log10().clamp(0.0, 2.0) as i32);
    format!("{} {unit}", (value * rounding_scale).round() / rounding_scale)
}

/// Replaces the middle of `text` with an ellipsis if it has more than `max_length` characters.
pub(super) fn truncate_middle(text: &str, max_length: usize) -> Cow<'_, str> {
    let length = text.chars().count();
    if length <= max_length {
        return text.into();
    }
    let (prefix_length, suffix_length) = (max_length.saturating_sub(1) / 2, max_length / 2);
    let suffix = text.chars().skip(length - suffix_length);
    text.chars().take(prefix_length).chain(['…']).chain(suffix).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_have_three_significant_digits() {
        let times = [0.0, 2e-8, 0.000_999_9, 0.001_254, 0.012_54, 0.125_4, 1.0, 7200.4];
        let expected = ["0 ns", "20 ns", "1 ms", "1.25 ms", "12.5 ms", "125 ms", "1 s", "7200 s"];
        assert_eq!(times.map(format_duration), expected);
    }

    #[test]
    fn truncation_keeps_prefix_and_suffix() {
        assert_eq!(truncate_middle("très facile", 11), "très facile");
        assert_eq!(truncate_middle("très facile", 6), "tr…ile");
    }
}
