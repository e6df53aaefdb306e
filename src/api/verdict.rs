//! The overall result of grading.

/// Whether a submitted solution, node count or heuristic is correct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every requested check passed.
    Passed,
    /// A check failed.
    Failed,
    /// No check failed, but a limit or incomplete input prevented one.
    Inconclusive,
}
