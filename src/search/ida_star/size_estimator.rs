//! Extrapolation of the number of expansions in the next iteration.

use std::ops::RangeInclusive;

/// The range of plausible ratios between the sizes of consecutive iterations.
const GROWTH_FACTORS: RangeInclusive<u64> = 3..=8;
/// The ratio that is assumed for iterations that a known lower bound skips.
const TYPICAL_GROWTH_FACTOR: u64 = 6;
/// The maximum number of skipped iterations that the estimate accounts for.
const MAX_SKIPPED_ITERATIONS: u32 = 8;

/// The sizes of the last two iterations.
#[derive(Clone, Copy, Default)]
pub(super) struct IterationSizeEstimator {
    previous_size: u64,
    last_size: u64,
}

impl IterationSizeEstimator {
    /// Creates an estimator for a search that begins after `count` iterations that it does not run.
    pub fn from_skipped_iterations(count: u32) -> Self {
        let last_size = if count == 0 {
            0
        } else {
            TYPICAL_GROWTH_FACTOR.pow(count.min(MAX_SKIPPED_ITERATIONS))
        };
        Self { previous_size: last_size / TYPICAL_GROWTH_FACTOR, last_size }
    }

    /// Creates an estimator that expects `size` expansions in the iteration that is
    /// `iteration_offset` iterations after the last one.
    pub fn from_expected_size(size: u64, iteration_offset: u32) -> Self {
        let last_size = size / TYPICAL_GROWTH_FACTOR.pow(iteration_offset);
        Self { previous_size: last_size / TYPICAL_GROWTH_FACTOR, last_size }
    }

    pub fn record_iteration(&mut self, size: u64) {
        self.previous_size = std::mem::replace(&mut self.last_size, size);
    }

    /// Returns the expected size of the iteration that is `iteration_offset` iterations after
    /// the last one.
    pub fn estimate_size(self, iteration_offset: u32) -> u64 {
        let growth_factor = self.last_size / self.previous_size.max(1);
        self.last_size
            * growth_factor
                .clamp(*GROWTH_FACTORS.start(), *GROWTH_FACTORS.end())
                .pow(iteration_offset)
    }
}
