//! Heuristic functions, evaluated from scratch or incrementally.

use super::Domain;

/// A heuristic value, in the [unit](Heuristic::unit) of its heuristic.
pub type Estimate = u64;

/// A heuristic that evaluates each state from scratch. Every implementor is a [`Heuristic`].
pub trait SimpleHeuristic<D: Domain>: Sync {
    /// Returns the estimated cost from `state` to a goal.
    fn estimate_cost(&self, state: &D::State) -> Estimate;
}

/// A heuristic that derives a child's value from its parent's.
///
/// A child is evaluated in three stages: [`probe`](Self::probe),
/// [`prefetch_entries`](Self::prefetch_entries) and [`estimate`](Self::estimate). A search runs each
/// stage on a whole batch of children, so that their cache misses overlap, and constructs only the
/// children that it keeps.
pub trait Heuristic<D: Domain>: Sync {
    /// The data that each node stores, besides its heuristic value, to evaluate its children.
    type Memo: Copy + Default + Send + Sync;
    /// The intermediate result of evaluating one child, passed between the stages.
    type Probe: Copy + Default + Send;

    /// Returns the heuristic value that represents a cost of 1. A large unit gives fixed-point
    /// fractions.
    fn unit(&self) -> Estimate {
        1
    }

    /// Evaluates `state` from scratch.
    fn evaluate(&self, state: &D::State) -> (Estimate, Self::Memo);

    /// Begins to evaluate the child of `parent` by `step`. `h` and `memo` are the parent's.
    fn probe(
        &self,
        parent: &D::State,
        h: Estimate,
        memo: &Self::Memo,
        step: D::Step,
    ) -> Self::Probe;

    /// Called right after [`probe`](Self::probe), for a heuristic that needs the child's state.
    /// `build_child` constructs it.
    #[inline(always)]
    fn inspect_child(&self, _probe: &mut Self::Probe, _build_child: impl FnOnce() -> D::State)
    where
        Self: Sized,
    {
    }

    /// Starts the memory reads whose addresses depend on those that `probe` started.
    fn prefetch_entries(&self, _probe: &mut Self::Probe) {}

    /// Returns the child's heuristic value.
    fn estimate(&self, probe: &mut Self::Probe) -> Estimate;

    /// Updates `memo`, a copy of the parent's, to the child's. Called after `estimate`.
    fn update_memo(&self, _memo: &mut Self::Memo, _probe: &Self::Probe) {}

    /// Returns the beam search priority of `state`; lower values are kept first. Never used as a
    /// bound, so it may be inadmissible.
    fn compute_beam_score(&self, _state: &D::State, h: Estimate, _memo: &Self::Memo) -> Estimate {
        h
    }
}

impl<D: Domain, T: SimpleHeuristic<D>> Heuristic<D> for T {
    type Memo = ();
    type Probe = Estimate;

    fn evaluate(&self, state: &D::State) -> (Estimate, ()) {
        (self.estimate_cost(state), ())
    }

    fn probe(&self, _: &D::State, h: Estimate, (): &(), _: D::Step) -> Estimate {
        h
    }

    fn inspect_child(&self, probe: &mut Estimate, build_child: impl FnOnce() -> D::State) {
        *probe = self.estimate_cost(&build_child());
    }

    fn estimate(&self, probe: &mut Estimate) -> Estimate {
        *probe
    }
}

/// Runs the first evaluation stage on the child of `parent` by `step`.
#[inline(always)]
pub(super) fn probe_child<D: Domain, H: Heuristic<D>>(
    domain: &D,
    heuristic: &H,
    (parent, h, memo): (&D::State, Estimate, &H::Memo),
    step: D::Step,
) -> H::Probe {
    let mut probe = heuristic.probe(parent, h, memo, step);
    heuristic.inspect_child(&mut probe, || domain.apply(parent, step));
    probe
}

/// Runs all evaluation stages on the child of `parent` by `step`.
pub(super) fn evaluate_child<D: Domain, H: Heuristic<D>>(
    domain: &D,
    heuristic: &H,
    parent @ (_, _, &memo): (&D::State, Estimate, &H::Memo),
    step: D::Step,
) -> (Estimate, H::Memo) {
    let (mut probe, mut memo) = (probe_child(domain, heuristic, parent, step), memo);
    heuristic.prefetch_entries(&mut probe);
    let h = heuristic.estimate(&mut probe);
    heuristic.update_memo(&mut memo, &probe);
    (h, memo)
}
