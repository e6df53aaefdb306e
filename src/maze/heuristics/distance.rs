//! Evaluation of the distance heuristics for one target.

use super::differential::{LandmarkDistances, Landmarks};
use super::kind::Heuristic;
use crate::maze::cell::PackedCell;
use crate::maze::step_costs::StepCosts;
use crate::util::huge_page_buffer::prefetch;

#[derive(Clone, Copy)]
enum Formula<'a> {
    /// The weighted sum of the axis distances.
    Linear,
    Euclidean {
        straight_cost: f64,
    },
    /// The maximum of the weighted sum and the differential heuristic.
    Differential {
        landmarks: &'a Landmarks,
        target_distances: &'a LandmarkDistances,
    },
}

/// A heuristic resolved for one target, in the units of [`StepCosts`].
#[derive(Clone, Copy)]
pub(in crate::maze) struct GridHeuristic<'a> {
    pub target: PackedCell,
    /// The weights of the greater and of the lesser axis distance.
    weights: (u64, u64),
    formula: Formula<'a>,
}

impl<'a> GridHeuristic<'a> {
    pub fn new(heuristic: Heuristic, costs: StepCosts, target: PackedCell) -> Self {
        let StepCosts { straight, diagonal } = costs;
        let (weights, formula) = match heuristic {
            Heuristic::OpenGrid => ((straight, straight.min(diagonal - straight)), Formula::Linear),
            Heuristic::Constant => ((0, 0), Formula::Linear),
            Heuristic::Manhattan => ((straight, straight), Formula::Linear),
            Heuristic::Euclidean => ((0, 0), Formula::Euclidean { straight_cost: straight as f64 }),
        };
        Self { target, weights, formula }
    }

    pub fn with_landmarks(self, landmarks: &'a Landmarks) -> Self {
        let target_distances = landmarks.get_distances(self.target);
        Self { formula: Formula::Differential { landmarks, target_distances }, ..self }
    }

    /// Prefetches the memory that evaluating `cell` reads.
    #[inline(always)]
    pub fn prefetch_cell(&self, cell: PackedCell) {
        if let Formula::Differential { landmarks, .. } = self.formula {
            prefetch(landmarks.get_distances(cell), 0);
        }
    }

    #[inline(always)]
    pub fn evaluate(&self, cell: PackedCell) -> u64 {
        let (major, minor) = cell.compute_axis_distances(self.target);
        let weighted_sum = major * self.weights.0 + minor * self.weights.1;
        match self.formula {
            Formula::Linear => weighted_sum,
            // Step costs are integers, so rounding down preserves consistency.
            Formula::Euclidean { straight_cost } => {
                (((major * major + minor * minor) as f64).sqrt() * straight_cost) as u64
            }
            Formula::Differential { landmarks, target_distances } => {
                weighted_sum.max(landmarks.compute_lower_bound(cell, target_distances))
            }
        }
    }
}
