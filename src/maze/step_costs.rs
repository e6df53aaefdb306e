//! Step costs as integers. Floating-point sums would break ties between paths of equal cost.

use super::cell::PackedCell;
use super::direction::is_diagonal;
use super::rules::Rules;
use crate::search::Action;

/// Two paths compare as their real costs do if their diagonal step counts differ by at most this.
const MAX_EXACT_DIAGONAL_DIFFERENCE: u64 = 400_000;
/// The minimum cost of a straight step for a heuristic with fractional values.
const MIN_FRACTIONAL_RESOLUTION: u64 = 1 << 12;

/// The costs of the two kinds of step, in integer units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct StepCosts {
    pub straight: u64,
    /// On a 4-connected grid, the cost of two straight steps.
    pub diagonal: u64,
}

impl StepCosts {
    /// The costs under which a path's cost is its number of steps.
    pub const UNIT: Self = Self { straight: 1, diagonal: 1 };

    /// Approximates the diagonal cost by a search of the Stern-Brocot tree, so that no fraction with
    /// a smaller denominator lies between the cost and the result. √2 becomes 665857/470832.
    pub fn from_rules(rules: Rules) -> Self {
        let cost = rules.diagonal().unwrap_or(2.0);
        let integer_part = cost as u64;
        if cost.fract() == 0.0 || cost > u32::MAX.into() {
            return Self { straight: 1, diagonal: integer_part };
        }
        let (mut lower, mut upper) = ((integer_part, 1), (integer_part + 1, 1));
        loop {
            let (diagonal, straight) = (lower.0 + upper.0, lower.1 + upper.1);
            let mediant = diagonal as f64 / straight as f64;
            if mediant == cost || straight > MAX_EXACT_DIAGONAL_DIFFERENCE {
                return Self { straight, diagonal };
            }
            *(if mediant < cost { &mut lower } else { &mut upper }) = (diagonal, straight);
        }
    }

    /// Returns the same ratio, with a straight step of at least [`MIN_FRACTIONAL_RESOLUTION`] units.
    pub fn increase_resolution(self) -> Self {
        let factor = MIN_FRACTIONAL_RESOLUTION.div_ceil(self.straight);
        Self { straight: self.straight * factor, diagonal: self.diagonal.saturating_mul(factor) }
    }

    pub fn get_step_cost(self, direction: Action) -> u64 {
        if is_diagonal(direction) { self.diagonal } else { self.straight }
    }

    /// Returns the optimal cost between `from` and `to` on a grid without walls.
    #[inline(always)]
    pub fn compute_open_grid_cost(self, from: PackedCell, to: PackedCell) -> u64 {
        let (major, minor) = from.compute_axis_distances(to);
        (major - minor) * self.straight + minor * self.diagonal.min(2 * self.straight)
    }

    /// Converts a lower bound of `units` to one on the real cost under `rules`. It is scaled down if
    /// the diagonal cost was rounded up.
    pub fn convert_lower_bound(self, units: u64, rules: Rules) -> f64 {
        let ratio = rules.diagonal().map_or(1.0, |cost| cost / self.convert_to_cost(self.diagonal));
        self.convert_to_cost(units) * ratio.min(1.0)
    }

    /// Converts `units` to the public scale, on which a straight step costs 1.
    pub fn convert_to_cost(self, units: u64) -> f64 {
        units as f64 / self.straight as f64
    }
}
