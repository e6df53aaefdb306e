//! The closed list's record of a state, packed in one word, and edge relaxation on it.

use std::hint::select_unpredictable;

use crate::search::Action;

/// The treatment of a lower-cost path to a state that has been reached before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReopenPolicy {
    /// Ignore the path.
    Never,
    /// Record the path unless the state has been expanded.
    WhileOpen,
    /// Record the path and expand the state again, as an inconsistent heuristic requires.
    Always,
}

/// The parent action of the start.
pub(crate) const NO_ACTION: Action = 15;
const COST_SHIFT: u32 = 5;

/// From the lowest bit: the closed flag, the parent action in four bits, the cost `g`, and in any
/// remaining bits the epoch of a table that is reused without being cleared.
///
/// `g` is stored inverted, so a lower cost gives a greater record, and 0 means unreached.
pub(crate) trait NodeRecord: Copy + Into<u64> {
    const COST_BITS: u32;
    const COST_MASK: u64 = (1 << Self::COST_BITS) - 1;
    const MAX_COST: u64 = Self::COST_MASK - 1;
    /// The difference between the records of two consecutive epochs.
    const EPOCH_INCREMENT: u64 = 1 << (Self::COST_BITS + COST_SHIFT);

    fn from_bits(bits: u64) -> Self;

    #[inline(always)]
    fn g(self) -> u64 {
        !self.into() >> COST_SHIFT & Self::COST_MASK
    }

    #[inline(always)]
    fn parent_action(self) -> Action {
        (self.into() >> 1 & 15) as Action
    }

    #[inline(always)]
    fn is_closed(self) -> bool {
        self.into() & 1 == 1
    }

    #[inline(always)]
    fn close(&mut self) {
        *self = Self::from_bits((*self).into() | 1);
    }
}

impl NodeRecord for u32 {
    const COST_BITS: u32 = 27;

    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        bits as Self
    }
}

impl NodeRecord for u64 {
    const COST_BITS: u32 = 50;

    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        bits
    }
}

/// Counts of the successors of one batch.
#[derive(Clone, Copy, Default)]
pub(crate) struct ExpansionCounts {
    pub generated: u64,
    /// Successors inserted into the frontier.
    pub enqueued: u64,
    /// Successors whose state had no record.
    pub newly_reached: u64,
    /// Enqueued successors whose state was closed.
    pub reopened: u64,
}

/// Compares a path with a state's record, and updates the record under a [`ReopenPolicy`].
#[derive(Clone, Copy)]
pub(crate) struct EdgeRelaxer {
    /// An upper bound on the records of earlier epochs.
    epoch_base: u64,
    /// A record with any of these bits set is never replaced within its epoch.
    no_replace_mask: u64,
}

impl EdgeRelaxer {
    /// `epoch_base` is a multiple of [`NodeRecord::EPOCH_INCREMENT`] that no earlier record exceeds.
    pub fn new(reopen_policy: ReopenPolicy, epoch_base: u64) -> Self {
        let no_replace_mask = match reopen_policy {
            ReopenPolicy::Never => u64::MAX,
            ReopenPolicy::WhileOpen => 1,
            ReopenPolicy::Always => 0,
        };
        Self { epoch_base, no_replace_mask }
    }

    /// Returns the value below which a record is unreached or has a cost greater than `g`.
    #[inline(always)]
    pub fn encode_cost<R: NodeRecord>(self, g: u64) -> u64 {
        self.epoch_base + ((R::COST_MASK - g) << COST_SHIFT)
    }

    #[inline(always)]
    pub fn create_open_record<R: NodeRecord>(self, g: u64, parent_action: Action) -> R {
        R::from_bits(self.encode_cost::<R>(g) | u64::from(parent_action) << 1)
    }

    #[inline(always)]
    pub fn is_unreached(self, record: impl NodeRecord) -> bool {
        record.into() <= self.epoch_base
    }

    /// Replaces `record` if a path of cost `g` improves on it, and returns whether it did. The
    /// outcome is unpredictable, so this function has no branch.
    #[inline(always)]
    pub fn relax_edge<R: NodeRecord>(
        self,
        record: &mut R,
        g: u64,
        parent_action: Action,
        counts: &mut ExpansionCounts,
    ) -> bool {
        let (previous, is_unreached) = (*record, self.is_unreached(*record));
        // Only 64-bit records have epochs, so only they can keep the closed flag of an earlier search.
        let is_from_earlier_epoch = is_unreached & (R::COST_BITS > 32);
        let is_replaceable = (previous.into() & self.no_replace_mask == 0) | is_from_earlier_epoch;
        let is_improved = is_replaceable & (previous.into() < self.encode_cost::<R>(g));
        *record =
            select_unpredictable(is_improved, self.create_open_record(g, parent_action), previous);
        counts.newly_reached += u64::from(is_unreached);
        counts.reopened += u64::from(is_improved & previous.is_closed() & !is_from_earlier_epoch);
        counts.enqueued += u64::from(is_improved);
        is_improved
    }
}
