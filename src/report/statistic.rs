//! The statistics that are tabulated by difficulty and solver.

use super::difficulty_group::DifficultyGroup;
use super::format::{format_duration, format_thousands};
use super::metric::Metric;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Statistic {
    Mean(Metric),
    BranchingFactor,
    LengthRatio,
}

impl Statistic {
    pub fn list_all() -> impl Iterator<Item = Self> + Send {
        Metric::ALL.map(Self::Mean).into_iter().chain([Self::BranchingFactor, Self::LengthRatio])
    }

    pub fn file_stem(self) -> &'static str {
        match self {
            Self::Mean(metric) => metric.file_stem(),
            Self::BranchingFactor => "branching_factor",
            Self::LengthRatio => "length_over_optimum",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Mean(metric) => metric.title(),
            Self::BranchingFactor => "Effective branching factor",
            Self::LengthRatio => "Length over optimum",
        }
    }

    pub fn column_name(self) -> &'static str {
        match self {
            Self::Mean(Metric::Expanded) => "expanded",
            Self::Mean(Metric::MaxQueue) => "queue",
            Self::Mean(Metric::Enqueued) => "enqueued",
            Self::Mean(Metric::Seconds) => "time",
            Self::BranchingFactor => "branching",
            Self::LengthRatio => "length ratio",
        }
    }

    pub fn compute_value(self, group: &DifficultyGroup, solver: usize) -> Option<f64> {
        match self {
            Self::Mean(metric) => group.compute_mean(solver, metric),
            Self::BranchingFactor => group.compute_branching_factor(solver),
            Self::LengthRatio => group.compute_length_ratio(solver),
        }
    }

    /// Whether the values of `group` are exact. Otherwise they are upper bounds.
    pub fn is_exact(self, group: &DifficultyGroup) -> bool {
        self != Self::LengthRatio || group.has_known_optima()
    }

    /// Returns the text of the table cell for `group` and `solver`.
    pub fn format_value(self, group: &DifficultyGroup, solver: usize) -> String {
        match (self, self.compute_value(group, solver)) {
            (_, None) if group.is_compared(solver) => "n/a".to_owned(),
            (_, None) if group.outcomes(solver).search_count() == 0 => "not run".to_owned(),
            (_, None) => "unfinished".to_owned(),
            (Self::Mean(Metric::Seconds), Some(mean)) => format_duration(mean),
            (Self::Mean(_), Some(mean)) => format_thousands(mean.round() as u64),
            (Self::BranchingFactor, Some(mean)) => format!("{mean:.2}"),
            (Self::LengthRatio, Some(mean)) => {
                // Four significant digits. An upper bound is rounded up.
                let decimal_count = 3 - mean.log10().clamp(0.0, 3.0) as usize;
                if self.is_exact(group) {
                    return format!("{mean:.decimal_count$}");
                }
                let rounding_scale = 10f64.powi(decimal_count as i32);
                format!("≤ {:.decimal_count$}", (mean * rounding_scale).ceil() / rounding_scale)
            }
        }
    }
}
