//! The heuristics that a query can name, and their admissibility.

use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::maze::rules::Rules;
use crate::search::UnknownName;

/// A heuristic for the cost from a cell to the target.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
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
#[strum(parse_err_ty = UnknownName, parse_err_fn = UnknownName::for_enum::<Heuristic>)]
#[non_exhaustive]
pub enum Heuristic {
    /// The optimal cost on a grid without walls, under the same rules.
    #[default]
    OpenGrid,
    /// Zero for every cell, which makes A* equivalent to Dijkstra's algorithm.
    Constant,
    /// The row distance plus the column distance.
    Manhattan,
    /// The straight-line distance.
    Euclidean,
}

impl Heuristic {
    /// All heuristics.
    pub const ALL: [Self; 4] = [Self::OpenGrid, Self::Constant, Self::Manhattan, Self::Euclidean];

    /// The name used on the command line and in results.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns whether the heuristic never overestimates under `rules`.
    pub fn is_admissible(self, rules: Rules) -> bool {
        let min_diagonal_cost = match self {
            Self::OpenGrid | Self::Constant => 1.0,
            Self::Manhattan => 2.0,
            Self::Euclidean => SQRT_2,
        };
        rules.diagonal().is_none_or(|cost| cost >= min_diagonal_cost)
    }
}
