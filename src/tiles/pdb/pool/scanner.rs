//! The inner loop of the search with a catalog, for subtrees whose roots are near the threshold.
//!
//! The **slack** of a partition at a node is the number of moves that lead away from the goal which
//! the threshold still allows. About 90% of all nodes have a partition with no slack. Their subtrees
//! are small, so only the two partitions with the least slack are kept in them. Subtrees are searched
//! breadth first, and nodes have no parent pointers: the scan only decides whether there is a goal.

use super::catalog::{
    BoardState, CatalogHeuristic, MAX_PARTITIONS, MOVE_COUNT, Memo, PartitionState,
};
use super::pattern_pool::PatternMove;
use super::patterns::{CELL_COUNT, PATTERNS_PER_PARTITION, SIDE};
use super::transitions::{PatternState, PendingEntry, PendingMove};
use crate::search::Stats;
use crate::search::ida_star::SubtreeScanner;
use crate::search::tree::{FsmState, Node, PruningFsm};
use crate::tiles::State;
use crate::tiles::packed_state::PackedState;

/// The maximum difference between the threshold and `g + h` of a scanned root. Its subtree has a few
/// hundred nodes on average.
const MAX_ROOT_SLACK: u64 = 4;
/// The number of partitions that a node without slack keeps.
const REDUCED_PARTITION_COUNT: usize = 2;
/// The number of nodes that are expanded together, so that their cache misses overlap.
const BATCH_SIZE: usize = 64;
/// The capacity for a batch's edges. It is the range of a `u8`, so that an index needs no check.
const MAX_EDGES: usize = 4 * BATCH_SIZE;
const TILE_BITS: usize = 5;

/// A node with `N` partitions.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct ScanNode<const N: usize> {
    pattern_states: [PartitionState; N],
    /// [`TILE_BITS`] bits for each cell.
    board: u128,
    fsm_state: FsmState,
    /// `(threshold - g - h) / 2` for each partition: a move away from the goal adds 2 to `g + h`.
    slacks: [u8; N],
    /// The index in the catalog of each partition.
    partitions: [u8; N],
    blank: u8,
}

/// An edge from a node of the batch.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct ScanEdge {
    parent: u8,
    /// Four times the blank's cell, plus the action.
    blank_move: u8,
    /// Four times the tile, plus the action.
    move_index: u8,
}

/// The geometry of one `blank_move`.
#[derive(Clone, Copy)]
struct BlankMove {
    /// The lowest bit of both cells in a packed board.
    cell_bits: u128,
    /// The new cell of the blank.
    target: u8,
}

/// For each cell of the blank: the mask of the legal actions.
static LEGAL_ACTIONS: [u8; 32] = {
    let (mut masks, mut cell) = ([0; 32], 0);
    while cell < CELL_COUNT {
        let (row, col) = (cell / SIDE, cell % SIDE);
        masks[cell] = (row > 0) as u8
            | ((row < SIDE - 1) as u8) << 1
            | ((col > 0) as u8) << 2
            | ((col < SIDE - 1) as u8) << 3;
        cell += 1;
    }
    masks
};

static BLANK_MOVES: [BlankMove; MOVE_COUNT] = {
    let (mut moves, mut index) = ([BlankMove { cell_bits: 0, target: 0 }; MOVE_COUNT], 0);
    while index < 4 * CELL_COUNT {
        let (cell, action) = (index / 4, index % 4);
        if LEGAL_ACTIONS[cell] >> action & 1 == 1 {
            let target = cell.wrapping_add_signed([-(SIDE as isize), SIDE as isize, -1, 1][action]);
            let cell_bits = 1 << (TILE_BITS * cell) | 1 << (TILE_BITS * target);
            moves[index] = BlankMove { cell_bits, target: target as u8 };
        }
        index += 1;
    }
    moves
};

/// The scratch memory of one batch, indexed by edge or by position in `live_edges`.
struct BatchBuffers {
    edges: [ScanEdge; MAX_EDGES],
    /// The indices of the edges that no partition has pruned so far.
    live_edges: [u8; MAX_EDGES],
    pdb_offsets: [u32; MAX_EDGES],
    pending_moves: [PendingMove; MAX_EDGES],
    pending_entries: [PendingEntry; MAX_EDGES],
    successor_states: [[PatternState; MAX_PARTITIONS]; MAX_EDGES],
    successor_slacks: [[u8; MAX_PARTITIONS]; MAX_EDGES],
}

pub(crate) struct CatalogScanner {
    heuristic: CatalogHeuristic,
    goal: u128,
    buffers: Box<BatchBuffers>,
    /// The current and the next level of the nodes with all partitions, and of those reduced to
    /// [`REDUCED_PARTITION_COUNT`] partitions.
    full_levels: [Vec<ScanNode<MAX_PARTITIONS>>; 2],
    reduced_levels: [Vec<ScanNode<REDUCED_PARTITION_COUNT>>; 2],
}

impl CatalogScanner {
    pub fn new(heuristic: CatalogHeuristic, goal: &State) -> Self {
        Self::with_packed_goal(heuristic, pack_board(&BoardState::pack(goal)))
    }

    fn with_packed_goal(heuristic: CatalogHeuristic, goal: u128) -> Self {
        let buffers = Box::new(BatchBuffers {
            edges: [Default::default(); _],
            live_edges: [0; _],
            pdb_offsets: [0; _],
            pending_moves: [Default::default(); _],
            pending_entries: [Default::default(); _],
            successor_states: [Default::default(); _],
            successor_slacks: [Default::default(); _],
        });
        Self {
            heuristic,
            goal,
            buffers,
            full_levels: Default::default(),
            reduced_levels: Default::default(),
        }
    }

    /// Converts `root`, from which the threshold allows `remaining_cost` more moves.
    fn convert_root(
        &self,
        root: &Node<BoardState, Memo>,
        remaining_cost: u32,
    ) -> ScanNode<MAX_PARTITIONS> {
        let partitions: [usize; _] =
            std::array::from_fn(|index| index % self.heuristic.partition_count());
        ScanNode {
            pattern_states: partitions.map(|index| root.memo.pattern_states[index]),
            board: pack_board(&root.state),
            fsm_state: root.fsm_state(),
            slacks: partitions
                .map(|index| ((remaining_cost - u32::from(root.memo.sums[index])) / 2) as u8),
            partitions: std::array::from_fn(|index| index as u8),
            blank: root.state.blank() as u8,
        }
    }
}

impl SubtreeScanner<BoardState, Memo> for CatalogScanner {
    fn max_slack(&self) -> u64 {
        MAX_ROOT_SLACK
    }

    fn clone_boxed(&self) -> Box<dyn SubtreeScanner<BoardState, Memo>> {
        Box::new(Self::with_packed_goal(self.heuristic.clone(), self.goal))
    }

    fn scan(
        &mut self,
        roots: &mut dyn Iterator<Item = &Node<BoardState, Memo>>,
        remaining_cost: u32,
        fsm: &PruningFsm,
        stats: &mut Stats,
    ) -> bool {
        let mut next_full = std::mem::take(&mut self.full_levels[1]);
        next_full.clear();
        next_full.extend(roots.map(|root| self.convert_root(root, remaining_cost)));
        self.full_levels[1] = next_full;
        let Self {
            heuristic,
            goal,
            buffers,
            full_levels: [full, next_full],
            reduced_levels: [reduced, next_reduced],
        } = self;
        next_reduced.clear();
        let mut has_goal = next_full.iter().any(|node| node.board == *goal);
        let mut expander = ScanExpander { heuristic, fsm, goal: *goal, buffers, stats };
        while !has_goal && next_full.len() + next_reduced.len() > 0 {
            std::mem::swap(reduced, next_reduced);
            full.clear();
            for node in next_full.drain(..) {
                if node.slacks.contains(&0) {
                    reduced.push(keep_least_slack_partitions(&node))
                } else {
                    full.push(node)
                }
            }
            next_reduced.clear();
            has_goal = expander.expand_level(full, next_full)
                | expander.expand_level(reduced, next_reduced);
        }
        has_goal
    }
}

fn pack_board(state: &BoardState) -> u128 {
    state[..CELL_COUNT].iter().rev().fold(0, |board, &tile| board << TILE_BITS | u128::from(tile))
}

/// Returns `node` with only the partitions of least slack, earlier ones first among equals.
#[inline]
fn keep_least_slack_partitions(
    node: &ScanNode<MAX_PARTITIONS>,
) -> ScanNode<REDUCED_PARTITION_COUNT> {
    let mut keys: [u16; MAX_PARTITIONS] =
        std::array::from_fn(|index| u16::from(node.slacks[index]) << 8 | index as u16);
    let indices: [usize; REDUCED_PARTITION_COUNT] = std::array::from_fn(|_| {
        let min_key = keys.into_iter().fold(u16::MAX, u16::min);
        keys = keys.map(|key| if key == min_key { u16::MAX } else { key });
        usize::from(min_key) % MAX_PARTITIONS
    });
    ScanNode {
        pattern_states: indices.map(|index| node.pattern_states[index]),
        board: node.board,
        fsm_state: node.fsm_state,
        slacks: indices.map(|index| node.slacks[index]),
        partitions: indices.map(|index| index as u8),
        blank: node.blank,
    }
}

struct ScanExpander<'a> {
    heuristic: &'a CatalogHeuristic,
    fsm: &'a PruningFsm,
    goal: u128,
    buffers: &'a mut BatchBuffers,
    stats: &'a mut Stats,
}

impl ScanExpander<'_> {
    /// Appends the successors of `level` that are within the threshold to `successors`, and returns
    /// whether one is the goal.
    fn expand_level<const N: usize>(
        &mut self,
        level: &[ScanNode<N>],
        successors: &mut Vec<ScanNode<N>>,
    ) -> bool {
        let mut has_goal = false;
        for batch in level.chunks(BATCH_SIZE) {
            let mut live_count = collect_edges(batch, self.buffers);
            self.stats.generated += live_count as u64;
            // Each partition evaluates only the successors that the earlier ones have not pruned.
            for index in 0..N {
                live_count =
                    apply_partition(self.heuristic, batch, index, live_count, self.buffers);
            }
            self.stats.enqueued += live_count as u64;
            has_goal |= self.append_successors(batch, live_count, successors);
        }
        self.stats.expanded += level.len() as u64;
        has_goal
    }

    #[inline(never)]
    fn append_successors<const N: usize>(
        &self,
        batch: &[ScanNode<N>],
        live_count: usize,
        successors: &mut Vec<ScanNode<N>>,
    ) -> bool {
        let (buffers, moves) = (&*self.buffers, &*self.heuristic.moves);
        let live_edges = buffers.live_edges[..live_count].iter().map(|&index| usize::from(index));
        let first_index = successors.len();
        successors.extend(
            live_edges.clone().map(|index| batch[usize::from(buffers.edges[index].parent)]),
        );
        let mut has_goal = false;
        for (node, edge_index) in successors[first_index..].iter_mut().zip(live_edges) {
            let edge = buffers.edges[edge_index];
            for index in 0..N {
                let slot = usize::from(get_effect(moves, edge, node.partitions[index]).slot);
                node.pattern_states[index][slot % PATTERNS_PER_PARTITION] =
                    buffers.successor_states[edge_index][index];
                node.slacks[index] = buffers.successor_slacks[edge_index][index];
            }
            let BlankMove { cell_bits, target } =
                BLANK_MOVES[usize::from(edge.blank_move) % MOVE_COUNT];
            node.board ^= cell_bits.wrapping_mul((edge.move_index / 4).into());
            node.blank = target;
            node.fsm_state = self.fsm.get_next_state(node.fsm_state, edge.move_index % 4);
            has_goal |= node.board == self.goal;
        }
        has_goal
    }
}

#[inline(always)]
fn get_effect(
    moves: &[[PatternMove; MAX_PARTITIONS]; MOVE_COUNT],
    edge: ScanEdge,
    partition: u8,
) -> PatternMove {
    moves[usize::from(edge.move_index) % MOVE_COUNT][usize::from(partition) % MAX_PARTITIONS]
}

/// Lists the unpruned edges from `batch`, and returns their number.
#[inline(never)]
fn collect_edges<const N: usize>(batch: &[ScanNode<N>], buffers: &mut BatchBuffers) -> usize {
    let mut count = 0;
    for (parent, node) in batch.iter().enumerate() {
        let actions =
            LEGAL_ACTIONS[usize::from(node.blank) % 32] & node.fsm_state.allowed_actions();
        for action in 0..4 {
            // Overwritten by the next edge unless the action is allowed.
            buffers.edges[count % MAX_EDGES] = ScanEdge {
                parent: parent as u8,
                blank_move: 4 * node.blank + action,
                move_index: 0,
            };
            count += usize::from(actions >> action & 1);
        }
    }
    for (index, (edge, live_edge)) in
        buffers.edges[..count].iter_mut().zip(&mut buffers.live_edges).enumerate()
    {
        let target = BLANK_MOVES[usize::from(edge.blank_move) % MOVE_COUNT].target;
        let board = batch[usize::from(edge.parent)].board;
        let tile = board.wrapping_shr(TILE_BITS as u32 * u32::from(target)) as u8 % 32;
        (edge.move_index, *live_edge) = (4 * tile + edge.blank_move % 4, index as u8);
    }
    count
}

/// Evaluates the first `live_count` live edges with the partition at `index` in their parents, removes
/// those that it prunes, and returns the number left.
#[inline(never)]
fn apply_partition<const N: usize>(
    CatalogHeuristic { pool, moves, .. }: &CatalogHeuristic,
    batch: &[ScanNode<N>],
    index: usize,
    live_count: usize,
    buffers: &mut BatchBuffers,
) -> usize {
    let (pool, moves, index, live_count) =
        (&**pool, &**moves, index % N, live_count.min(MAX_EDGES));
    for position in 0..live_count {
        let edge_index = usize::from(buffers.live_edges[position]);
        let edge = buffers.edges[edge_index];
        let parent = &batch[usize::from(edge.parent)];
        let effect = get_effect(moves, edge, parent.partitions[index]);
        let pattern_state =
            parent.pattern_states[index][usize::from(effect.slot) % PATTERNS_PER_PARTITION];
        buffers.pending_moves[position] = pool.transitions.begin_move(pattern_state, effect.action);
        buffers.pdb_offsets[position] = effect.pdb_offset;
        buffers.successor_slacks[edge_index][index] = parent.slacks[index];
    }
    for position in 0..live_count {
        let entry = pool.transitions.locate_entry(buffers.pending_moves[position]);
        pool.prefetch_entry(buffers.pdb_offsets[position], entry);
        buffers.pending_entries[position] = entry;
    }
    let mut remaining_count = 0;
    for position in 0..live_count {
        let edge_index = buffers.live_edges[position];
        let (pattern_state, is_closer) =
            pool.read_entry(buffers.pdb_offsets[position], buffers.pending_entries[position]);
        buffers.successor_states[usize::from(edge_index)][index] = pattern_state;
        let slack = &mut buffers.successor_slacks[usize::from(edge_index)][index];
        let is_pruned;
        (*slack, is_pruned) = slack.overflowing_sub(is_closer ^ 1);
        buffers.live_edges[remaining_count % MAX_EDGES] = edge_index;
        remaining_count += usize::from(!is_pruned);
    }
    remaining_count
}
