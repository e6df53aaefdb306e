//! The state space that a search explores.

/// The index of an action, from 0.
pub type Action = u8;

/// The properties of a [`Domain`]'s step costs that algorithms may rely on.
///
/// A technique that needs one of them checks [`Domain::COST_MODEL`] at compile time: move pruning
/// and one-bit pattern databases need unit costs, and rounding a threshold up needs parity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostModel {
    /// Each step costs what [`Domain::cost`] returns.
    General,
    /// Each step costs 1.
    Unit,
    /// Each step costs 1, and all paths between two states have the same parity.
    UnitWithParity,
}

impl CostModel {
    /// Returns whether each step costs 1.
    pub const fn is_unit(self) -> bool {
        !matches!(self, Self::General)
    }

    /// Returns whether the costs of all paths between two states have the same parity.
    pub const fn has_parity(self) -> bool {
        matches!(self, Self::UnitWithParity)
    }
}

/// A state space with reversible actions.
pub trait Domain: Sync {
    /// A state. Searches clone it often, so it should be small.
    type State: Clone + Send + Sync;
    /// An action resolved for one state, shared by [`apply`](Self::apply), [`cost`](Self::cost) and
    /// the heuristic.
    type Step: Copy;
    /// The number of actions, from 1 to 8. A search of a domain with more does not compile:
    ///
    /// ```compile_fail,E0080
    /// # use tilestar::search::*;
    /// # struct Ring;
    /// impl Domain for Ring {
    ///     const ACTIONS: Action = 9;
    /// #   type State = u8;
    /// #   type Step = ();
    /// #   fn actions(&self, _: &u8) -> u8 { 0 }
    /// #   fn step(&self, _: &u8, _: Action) {}
    /// #   fn apply(&self, state: &u8, (): ()) -> u8 { *state }
    /// #   fn inverse(action: Action) -> Action { action }
    /// #   fn is_goal(&self, _: &u8) -> bool { true }
    /// #   fn fingerprint(&self, _: &u8) -> u64 { 0 }
    /// }
    /// # impl SimpleHeuristic<Ring> for Ring {
    /// #   fn estimate_cost(&self, _: &u8) -> Estimate { 0 }
    /// # }
    /// # let limits = Limits::default();
    /// # let budget = &Budget::start(&limits);
    /// Search { domain: &Ring, heuristic: &Ring, budget, trace: None }.astar(&0);
    /// ```
    const ACTIONS: Action;
    /// The properties of [`cost`](Self::cost). The default assumes none.
    const COST_MODEL: CostModel = CostModel::General;

    /// Returns the legal actions of `state` as a mask, with bit `a` set for action `a`.
    fn actions(&self, state: &Self::State) -> u8;
    /// Resolves `action`, which is legal in `state`.
    fn step(&self, state: &Self::State, action: Action) -> Self::Step;
    /// Returns the successor of `state` by `step`.
    fn apply(&self, state: &Self::State, step: Self::Step) -> Self::State;
    /// Returns the action that undoes `action`.
    fn inverse(action: Action) -> Action;
    /// Returns whether `state` is a goal.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Returns a well-mixed, deterministic hash of `state`, for duplicate detection in beam search.
    fn fingerprint(&self, state: &Self::State) -> u64;

    /// Returns the cost of `step`. It must be 1 if [`COST_MODEL`](Self::COST_MODEL) is unit.
    fn cost(&self, _step: Self::Step) -> u32 {
        1
    }

    /// Returns the heap memory that each state owns.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// Fails to compile unless the actions of `D` fit an action mask.
pub(super) const fn assert_action_count<D: Domain>() {
    const { assert!(D::ACTIONS >= 1 && D::ACTIONS <= 8, "Domain::ACTIONS must be from 1 to 8") }
}

/// Returns the mask of the actions that do not undo `parent_action`.
#[inline(always)]
pub(super) fn get_successor_mask<D: Domain>(parent_action: Option<Action>) -> u8 {
    parent_action.map_or(u8::MAX, |action| !(1 << D::inverse(action)))
}

/// Returns the actions in `mask`, in ascending order.
pub(super) fn iterate_actions(mask: u8) -> impl Iterator<Item = Action> {
    (0..8).filter(move |action| mask >> action & 1 == 1)
}
