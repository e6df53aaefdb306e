//! The optional techniques of IDA*. Each checks the cost model that it needs at compile time.

use std::marker::PhantomData;

use crate::search::tree::PruningFsm;
use crate::search::{Budget, Cores, Domain, Outcome};

/// Selects the move pruning for an iteration from its expected number of expansions.
pub(crate) type FsmSelector = fn(u64) -> &'static PruningFsm;
/// Runs a beam search with the given width and maximum depth.
pub(crate) type BeamFn = dyn Fn(&Budget, usize, u32) -> Outcome + Send + Sync;

/// A narrow beam search before each large iteration. It often finds a solution within the threshold,
/// which saves the last and largest iteration.
pub(crate) enum BeamLookahead {
    /// A beam search with the heuristic of the IDA* search.
    SameHeuristic,
    Custom(Box<BeamFn>),
}

/// The options of an IDA* search of the domain `D`. The default is textbook IDA*.
pub(crate) struct IdaStarConfig<D> {
    pub cores: Cores,
    /// The first threshold, if it exceeds the heuristic value of the start. It must be a lower bound.
    pub lower_bound: u64,
    /// The minimum number of successors collected at one depth before the search descends. 1 gives
    /// the textbook order.
    pub min_level_width: u64,
    /// `None` prunes only the inverse of the last action.
    pub(super) select_fsm: Option<FsmSelector>,
    pub(super) threshold_increment: u32,
    pub(super) max_fringe_bytes: u64,
    pub(super) lookahead: Option<BeamLookahead>,
    /// Whether a large iteration is a `ParallelIteration` even on one thread. Only that type can be
    /// saved in a snapshot.
    pub(super) is_checkpointed: bool,
    domain: PhantomData<fn(&D)>,
}

impl<D: Domain> IdaStarConfig<D> {
    pub fn new(cores: Cores) -> Self {
        Self {
            cores,
            lower_bound: 0,
            min_level_width: 1,
            select_fsm: None,
            threshold_increment: 1,
            max_fringe_bytes: 0,
            lookahead: None,
            is_checkpointed: false,
            domain: PhantomData,
        }
    }

    /// Prunes the action sequences that duplicate an earlier sequence of at most the same length.
    pub fn with_move_pruning(self, select_fsm: FsmSelector) -> Self {
        const { assert!(D::COST_MODEL.is_unit(), "move pruning requires unit costs") }
        Self { select_fsm: Some(select_fsm), ..self }
    }

    /// Raises the threshold by 2 at a time. The heuristic value of the start must have the parity of
    /// the solution cost.
    pub fn with_parity_rounding(self) -> Self {
        const { assert!(D::COST_MODEL.has_parity(), "threshold rounding requires parity") }
        Self { threshold_increment: 2, ..self }
    }

    /// Keeps the search tree between iterations while it takes at most `max_bytes`.
    pub fn with_fringe(self, max_bytes: u64) -> Self {
        const { assert!(D::COST_MODEL.is_unit(), "fringe search requires unit costs") }
        Self { max_fringe_bytes: max_bytes, ..self }
    }

    /// Runs `lookahead` before each large iteration.
    pub fn with_lookahead(self, lookahead: BeamLookahead) -> Self {
        const { assert!(D::COST_MODEL.is_unit(), "beam lookahead requires unit costs") }
        Self { lookahead: Some(lookahead), ..self }
    }
}
