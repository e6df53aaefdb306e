//! The domain-specific part of an experiment: one [`Runner`](runner::Runner) per domain.

pub(super) mod maze;
pub(super) mod runner;
pub(super) mod tiles;
