//! Linear and logarithmic scales, and their tick values.

/// The maximum number of intervals between the ticks of a linear scale.
const MAX_LINEAR_INTERVAL_COUNT: f64 = 8.0;

/// The mapping from values to positions on an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Linear, starting at zero.
    Linear,
    /// Base-10 logarithmic. Zero is drawn below a break in the axis.
    Log,
}

impl Scale {
    /// Both scales.
    pub const ALL: [Self; 2] = [Self::Linear, Self::Log];

    /// `linear` or `log`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Log => "log",
        }
    }

    pub(super) fn transform_value(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.log10(),
        }
    }

    /// Returns two or more ascending round values that enclose the positive range `min..=max`.
    /// Linear ticks are at least `min_step` apart.
    pub(super) fn compute_ticks(self, min: f64, max: f64, min_step: f64) -> Vec<f64> {
        match self {
            Self::Linear => {
                let step = round_up_step(max / MAX_LINEAR_INTERVAL_COUNT).max(min_step);
                (0..=(max / step).ceil() as u32).map(|index| f64::from(index) * step).collect()
            }
            Self::Log => {
                let min_exponent = min.log10().floor() as i32;
                let max_exponent = (max.log10().ceil() as i32).max(min_exponent + 1);
                (min_exponent..=max_exponent).map(|exponent| 10f64.powi(exponent)).collect()
            }
        }
    }
}

/// Rounds `step` up to 1, 2 or 5 times a power of ten.
pub(super) fn round_up_step(step: f64) -> f64 {
    let power = 10f64.powf(step.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= step).unwrap_or(10.0)
}
