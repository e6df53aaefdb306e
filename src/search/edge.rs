//! The edges from a batch of nodes to their successors, collected without branches.

use super::Action;

/// The maximum number of nodes that are expanded together, so that their cache misses overlap.
pub(super) const MAX_BATCH_SIZE: usize = 64;
/// The maximum number of successors of a batch.
pub(super) const MAX_BATCH_EDGES: usize = MAX_BATCH_SIZE * 8;

/// The index of a parent node and an action from it, packed in one word.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edge(u32);

impl Edge {
    #[inline(always)]
    pub fn parent(self) -> usize {
        (self.0 >> 3) as usize
    }

    #[inline(always)]
    pub fn action(self) -> Action {
        (self.0 & 7) as Action
    }
}

/// For each 4-bit mask: the indices of its set bits, and their count.
const SET_BITS: [([u32; 4], usize); 16] = {
    let mut table = [([0; 4], 0); 16];
    let mut index = 0;
    while index < 16 * 4 {
        let (mask, bit) = (index / 4, index % 4);
        table[mask].0[table[mask].1] = bit as u32;
        table[mask].1 += mask >> bit & 1;
        index += 1;
    }
    table
};

/// Storage for the edges of one batch. The caller keeps the length, so that it stays in a register.
/// The 4 extra slots are padding, since [`append`](Self::append) always writes 4 edges at a time.
pub(super) struct EdgeBuffer(Box<[Edge; MAX_BATCH_EDGES + 4]>);

impl EdgeBuffer {
    pub fn new() -> Self {
        Self(Box::new([Edge::default(); _]))
    }

    /// Appends an edge from `parent` for each action in `mask` after the first `len` edges, and
    /// returns the new length. `action_count` is the domain's number of actions.
    #[inline(always)]
    pub fn append(
        &mut self,
        mut len: usize,
        parent: usize,
        mask: u8,
        action_count: Action,
    ) -> usize {
        for first_action in (0..action_count).step_by(4) {
            let (bits, bit_count) = &SET_BITS[usize::from(mask >> first_action & 15)];
            let base = (parent as u32) << 3 | u32::from(first_action);
            self.0[len % MAX_BATCH_EDGES..][..4].copy_from_slice(&bits.map(|bit| Edge(base + bit)));
            len += bit_count;
        }
        len
    }

    /// Returns the first `len` edges.
    #[inline(always)]
    pub fn get_prefix(&self, len: usize) -> &[Edge] {
        &self.0[..len]
    }
}
