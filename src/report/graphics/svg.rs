//! SVG documents and looping SMIL animations, which also play inside an HTML `<img>`.
//!
//! A viewer without SMIL support ignores the animation elements and shows the static attributes.

use super::text_metrics::FONT_FAMILY;
use super::units::{Centiseconds, Rgb, Size};

/// Builds animation elements for one loop. Each element goes inside the element that it animates.
#[derive(Clone, Copy)]
pub struct Timeline {
    /// The duration of one loop.
    pub duration: Centiseconds,
}

impl Timeline {
    /// Sets `attribute` to the value of each keyframe at its time. The first time must be 0.
    pub fn animate_discrete(self, attribute: &str, keyframes: &[(Centiseconds, String)]) -> String {
        let tag = format!(r#"animate attributeName="{attribute}" calcMode="discrete""#);
        self.format_element(&tag, keyframes)
    }

    /// Makes an element visible from `start_time` until `end_time`.
    pub fn animate_visibility(self, start_time: Centiseconds, end_time: Centiseconds) -> String {
        let keyframes = [(0, "hidden"), (start_time, "visible"), (end_time, "hidden")];
        let keyframes = keyframes[usize::from(start_time == 0)..]
            .iter()
            .filter(|(time, _)| *time < self.duration)
            .map(|&(time, value)| (time, value.into()));
        self.animate_discrete("visibility", &Vec::from_iter(keyframes))
    }

    /// Interpolates linearly between the `(x, y)` positions of `keyframes`, and holds the last
    /// position until the loop ends. The first time must be 0.
    pub fn animate_translation(self, keyframes: &[(Centiseconds, (u32, u32))]) -> String {
        let final_keyframe = keyframes.last().map(|&(_, position)| (self.duration, position));
        let keyframes = keyframes.iter().chain(&final_keyframe);
        let keyframes = keyframes.map(|&(time, (x, y))| (time, format!("{x} {y}")));
        let tag = r#"animateTransform attributeName="transform" type="translate""#;
        self.format_element(tag, &Vec::from_iter(keyframes))
    }

    fn format_element(self, tag: &str, keyframes: &[(Centiseconds, String)]) -> String {
        // `keyTimes` are fractions of the duration, rounded here to six decimals.
        let format_fraction =
            |time| ((f64::from(time) / f64::from(self.duration) * 1e6).round() / 1e6).to_string();
        let (times, values): (Vec<_>, Vec<_>) =
            keyframes.iter().map(|(time, value)| (format_fraction(*time), value.as_str())).unzip();
        let (times, values) = (times.join(";"), values.join(";"));
        let seconds = f64::from(self.duration) / 100.0;
        format!(
            r#"<{tag} dur="{seconds}s" repeatCount="indefinite" keyTimes="{times}" values="{values}"/>"#
        )
    }
}

/// Returns a color as `#rrggbb`.
pub fn format_color([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Returns a document with a transparent background. `body` is markup, whose text elements are
/// centered on their `x` coordinate.
pub fn format_layer((width, height): Size, body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONT_FAMILY}" text-anchor="middle">
{body}</svg>
"#
    )
}

/// Returns a document like [`format_layer`], with an opaque `background` and a `title` in markup.
pub fn format_document(size: Size, background: Rgb, title: &str, body: &str) -> String {
    let ((width, height), fill) = (size, format_color(background));
    let rectangle = format!(r#"<rect width="{width}" height="{height}" fill="{fill}"/>"#);
    format_layer(size, &format!("<title>{title}</title>\n{rectangle}\n{body}"))
}
