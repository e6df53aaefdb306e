//! The movement rules of a grid.

use std::f64::consts::SQRT_2;
use std::fmt;
use std::str::FromStr;

use super::direction::Connectivity;

/// The legal steps and their costs. A straight step costs 1.
///
/// It parses from a diagonal cost: `none`, `sqrt2` or a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    diagonal: Option<f64>,
    cut_corners: bool,
}

/// A value that is not a valid diagonal cost.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the diagonal cost must be none, sqrt2 or a finite number of at least 1, got {0:?}")]
pub struct DiagonalCostError(pub String);

impl Rules {
    /// A 4-connected grid, without diagonal steps.
    pub const FOUR: Self = Self { diagonal: None, cut_corners: false };
    /// Moving AI's rules: diagonals cost √2 and cut no corners.
    pub const OCTILE: Self = Self { diagonal: Some(SQRT_2), cut_corners: false };

    /// Creates the rules of an 8-connected grid whose diagonal steps cost `diagonal` and cut no
    /// corners. Fails unless `diagonal` is finite and at least 1.
    pub fn eight(diagonal: f64) -> Result<Self, DiagonalCostError> {
        if diagonal >= 1.0 && diagonal.is_finite() {
            Ok(Self { diagonal: Some(diagonal), cut_corners: false })
        } else {
            Err(DiagonalCostError(diagonal.to_string()))
        }
    }

    /// Sets whether a diagonal step may pass one or two blocked neighbors.
    pub fn cutting_corners(self, cut_corners: bool) -> Self {
        Self { cut_corners: cut_corners && self.diagonal.is_some(), ..self }
    }

    /// The cost of a diagonal step, or `None` on a 4-connected grid.
    pub fn diagonal(self) -> Option<f64> {
        self.diagonal
    }

    /// Returns whether a diagonal step may pass blocked neighbors.
    pub fn cuts_corners(self) -> bool {
        self.cut_corners
    }

    /// Returns whether jump point search is optimal. It is, unless diagonal steps cut corners and
    /// cost 2 or more.
    pub fn supports_jps(self) -> bool {
        self.jps_connectivity().is_some()
    }

    pub(super) fn connectivity(self) -> Connectivity {
        match self.diagonal {
            None => Connectivity::Four,
            Some(_) if self.cut_corners => Connectivity::EightWithCornerCutting,
            Some(_) => Connectivity::Eight,
        }
    }

    /// The connectivity with which jump point search finds optimal paths, if any.
    pub(super) fn jps_connectivity(self) -> Option<Connectivity> {
        match self.diagonal {
            // Two straight steps replace such a diagonal, unless it passes between two blocked cells.
            Some(2.0..) => (!self.cut_corners).then_some(Connectivity::Four),
            _ => Some(self.connectivity()),
        }
    }
}

impl FromStr for Rules {
    type Err = DiagonalCostError;

    fn from_str(text: &str) -> Result<Self, DiagonalCostError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "none" => Ok(Self::FOUR),
            "sqrt2" | "√2" => Ok(Self::OCTILE),
            number => {
                let rules = number.parse().ok().and_then(|cost| Self::eight(cost).ok());
                rules.ok_or_else(|| DiagonalCostError(text.to_owned()))
            }
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.diagonal {
            None => return f.write_str("four neighbours"),
            Some(SQRT_2) => f.write_str("diagonals at √2")?,
            Some(cost) => write!(f, "diagonals at {cost}")?,
        }
        f.write_str(if self.cut_corners { ", corners cut" } else { ", no corners cut" })
    }
}
