//! The result of a search.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::{Action, Stats, UnknownName};

/// The reason that a search ended.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = UnknownName, parse_err_fn = UnknownName::for_enum::<Status>)]
pub enum Status {
    /// A solution was found.
    Solved,
    /// No solution exists.
    Unsolvable,
    /// The time limit was reached.
    TimeLimit,
    /// The memory limit was reached.
    MemoryLimit,
    /// An incomplete algorithm ended without a solution.
    GaveUp,
    /// The interrupt flag or an observer stopped the search.
    Interrupted,
}

impl Status {
    /// The name used in JSON and CSV.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The result of running an algorithm to its end.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The actions from the start to a goal, or the reason that none were found.
    pub path: Result<Vec<Action>, Status>,
    /// The cost of `path`.
    pub cost: Option<u64>,
    /// A lower bound on the optimal cost, provided that the heuristic is admissible.
    pub lower_bound: u64,
    /// The node counts. `seconds` is not measured.
    pub stats: Stats,
}
