//! Successors that are jump points.

use std::hint::select_unpredictable;

use super::block_scan::scan_row;
use super::pruning::{START_ACTION, SUCCESSOR_DIRECTIONS};
use crate::maze::bit_grid::BitGrid;
use crate::maze::cell::PackedCell;
use crate::maze::direction::{
    Connectivity, DIRECTION_COUNT, DIRECTION_OFFSETS, EAST, NORTH, NORTHEAST, NORTHWEST, SOUTH,
    SOUTHEAST, SOUTHWEST, WEST, iterate_directions, split_diagonal,
};
use crate::maze::search::context::{Expander, GridNode, SearchContext};
use crate::maze::search::node_table::NodeTable;
use crate::maze::search::parameters::SearchParameters;
use crate::maze::search::tracer::Tracer;
use crate::maze::waypoints::collect_path;
use crate::search::best_first::node_record::ExpansionCounts;
use crate::search::frontier::{Frontier, FrontierEntry};
use crate::search::{Action, Status};
use crate::util::huge_page_buffer::prefetch;

/// The number of successors whose data is prefetched. Few cells have more.
const PREFETCHED_SUCCESSOR_COUNT: usize = 4;
/// The number of rows and columns on each side of a cell that are prefetched for its expansion.
const PREFETCH_RADIUS: usize = 2;
/// The `search_count` at which the skip cache is allocated. Fewer searches do not amortize it.
const SKIP_CACHE_MIN_SEARCH_COUNT: u64 = 8;
/// The exclusive upper bound on the padded cell count of a grid with a skip cache.
const SKIP_CACHE_CELL_LIMIT: usize = 1 << 24;

/// A jump point, and the index of its parent in [`JpsBuffers::expanded_nodes`].
pub(in crate::maze) type JpsNode = GridNode<u32>;

/// The memory that the jump point searches of one grid reuse.
#[derive(Default)]
pub(in crate::maze) struct JpsBuffers {
    /// The nodes of the current search in order of expansion, so the start is at index 0.
    expanded_nodes: Vec<JpsNode>,
    /// The successors of one cell, each with the direction of the last step to it.
    successors: Vec<(PackedCell, Action)>,
    /// For each cell and primary direction: the distance to the first cell at which the scan ends or
    /// finds a jump point, or 0 if it is not yet computed. The cache changes no result.
    skip_cache: Vec<[u8; 4]>,
    search_count: u64,
}

impl JpsBuffers {
    /// Prepares the buffers for a new search of `bits`.
    pub fn reset(&mut self, bits: &BitGrid) {
        self.search_count += 1;
        if self.search_count == SKIP_CACHE_MIN_SEARCH_COUNT
            && let cell_count @ ..SKIP_CACHE_CELL_LIMIT =
                bits.get_bit_index(bits.padded_row_count, 0)
        {
            // The cache is optional, so a failed allocation leaves it empty.
            self.skip_cache = bytemuck::try_zeroed_vec(cell_count).unwrap_or_default();
        }
        self.expanded_nodes.clear();
        // At most two primary scans cross a row, and each makes two secondary scans there. Each of
        // the scans that start at the expanded cell may write two more entries.
        self.successors.resize(4 * bits.padded_row_count + 2 * DIRECTION_COUNT, Default::default());
    }
}

/// `CONNECTIVITY` is the discriminant of a [`Connectivity`], so that each one is compiled separately.
pub(in crate::maze) struct JpsExpander<'a, const CONNECTIVITY: usize> {
    bits: &'a BitGrid,
    /// The transpose of `bits`, in which columns are scanned as rows.
    transposed_bits: &'a BitGrid,
    target: PackedCell,
    /// The bit index of `target` in `bits` and in `transposed_bits`.
    target_indices: (usize, usize),
    expanded_nodes: &'a mut Vec<JpsNode>,
    successors: &'a mut [(PackedCell, Action)],
    skip_cache: &'a mut [[u8; 4]],
}

impl<'a, const CONNECTIVITY: usize> JpsExpander<'a, CONNECTIVITY> {
    const IS_FOUR_CONNECTED: bool = CONNECTIVITY == Connectivity::Four as usize;
    const CUTS_CORNERS: bool = CONNECTIVITY == Connectivity::EightWithCornerCutting as usize;

    pub fn new(
        parameters: &SearchParameters<'a>,
        transposed_bits: &'a BitGrid,
        buffers: &'a mut JpsBuffers,
    ) -> Self {
        let (bits, target) = (parameters.bits, parameters.heuristic.target);
        let JpsBuffers { expanded_nodes, successors, skip_cache, .. } = buffers;
        let target_indices = (
            bits.get_bit_index(target.row(), target.col()),
            transposed_bits.get_bit_index(target.col(), target.row()),
        );
        Self {
            bits,
            transposed_bits,
            target,
            target_indices,
            expanded_nodes,
            successors,
            skip_cache,
        }
    }

    #[inline(always)]
    fn get_successor_mask(&self, cell: PackedCell, parent_action: Action) -> u8 {
        SUCCESSOR_DIRECTIONS[CONNECTIVITY][usize::from(parent_action)]
            [self.bits.get_neighbor_mask(cell)]
    }

    /// Returns the result of [`scan_row`] from `cell` in the straight `direction`, and the distance to
    /// the target, which exceeds the scanned distance unless the target is on the scanned segment.
    #[inline(always)]
    fn find_straight_scan_end(
        &self,
        cell: PackedCell,
        direction: Action,
    ) -> ((usize, bool), usize) {
        let (bits, index, target_index) = if matches!(direction, EAST | WEST) {
            (self.bits, self.bits.get_bit_index(cell.row(), cell.col()), self.target_indices.0)
        } else {
            let bits = self.transposed_bits;
            (bits, bits.get_bit_index(cell.col(), cell.row()), self.target_indices.1)
        };
        if matches!(direction, EAST | SOUTH) {
            (scan_row::<true>(bits, index, Self::CUTS_CORNERS), target_index.wrapping_sub(index))
        } else {
            (scan_row::<false>(bits, index, Self::CUTS_CORNERS), index.wrapping_sub(target_index))
        }
    }

    /// Scans from `cell` in the straight `direction`, and appends any jump point to the first `count`
    /// successors. Returns the new count.
    #[inline(always)]
    fn scan_straight(&mut self, cell: PackedCell, direction: Action, count: usize) -> usize {
        let ((distance, is_jump_point), target_distance) =
            self.find_straight_scan_end(cell, direction);
        let reaches_target = target_distance <= distance;
        let distance = select_unpredictable(reaches_target, target_distance, distance);
        self.successors[count] = (cell.offset_by(direction, distance), direction);
        count + usize::from(is_jump_point | reaches_target)
    }

    #[inline(always)]
    fn get_secondary_directions(primary: Action) -> [Action; 2] {
        if Self::IS_FOUR_CONNECTED { [EAST, WEST] } else { split_diagonal(primary) }
    }

    /// Returns whether a scan in the `primary` direction can continue past `cell`, and whether `cell`
    /// has a forced neighbor.
    #[inline(always)]
    fn classify_cell(&self, cell: PackedCell, primary: Action) -> (bool, bool) {
        let successor_mask = self.get_successor_mask(cell, primary);
        let [first, second] = Self::get_secondary_directions(primary);
        let natural_mask = 1 << primary | 1 << first | 1 << second;
        (
            successor_mask >> primary & 1 == 1,
            Self::CUTS_CORNERS && successor_mask & !natural_mask != 0,
        )
    }

    /// Computes the entry of the skip cache for `origin` and `primary`.
    #[cold]
    fn compute_skip_distance(&self, origin: PackedCell, primary: Action) -> u8 {
        let is_stop = |&distance: &u8| {
            let cell = origin.offset_by(primary, distance.into());
            let finds_jump_point = |direction| self.find_straight_scan_end(cell, direction).0.1;
            self.classify_cell(cell, primary) != (true, false)
                || Self::get_secondary_directions(primary).into_iter().any(finds_jump_point)
        };
        (1..u8::MAX).find(is_stop).unwrap_or(u8::MAX)
    }

    /// Returns the number of steps that a scan in the `primary` direction can take from `cell` without
    /// passing a jump point, or the row or column of the target.
    #[inline(always)]
    fn get_skip_distance(&mut self, cell: PackedCell, primary: Action) -> usize {
        let (index, slot) =
            (self.bits.get_bit_index(cell.row(), cell.col()), usize::from(primary % 4));
        let Some(distances) = self.skip_cache.get(index) else { return 1 };
        if distances[slot] == 0 {
            self.skip_cache[index][slot] = self.compute_skip_distance(cell, primary);
        }
        let (row_sign, col_sign) = DIRECTION_OFFSETS[usize::from(primary)];
        let row_distance = (self.target.row() as i32 - cell.row() as i32) * row_sign;
        let col_distance = (self.target.col() as i32 - cell.col() as i32) * col_sign;
        let target_distance =
            if Self::IS_FOUR_CONNECTED { row_distance } else { row_distance.min(col_distance) };
        // If the target is not ahead, `target_distance - 1` is negative and wraps to a large value.
        ((target_distance - 1) as u32).min(u32::from(self.skip_cache[index][slot]) - 1) as usize + 1
    }

    /// Scans from `cell` in the `primary` direction, and appends the jump points that it and its
    /// secondary scans find to the first `count` successors. Returns the new count.
    #[inline(always)]
    fn scan_primary(&mut self, mut cell: PackedCell, primary: Action, mut count: usize) -> usize {
        let [first, second] = Self::get_secondary_directions(primary);
        loop {
            cell = cell.offset_by(primary, self.get_skip_distance(cell, primary));
            let (can_continue, has_forced_neighbor) = self.classify_cell(cell, primary);
            if has_forced_neighbor || cell == self.target {
                self.successors[count] = (cell, primary);
                return count + 1;
            }
            count = self.scan_straight(cell, first, count);
            count = self.scan_straight(cell, second, count);
            if !can_continue {
                return count;
            }
        }
    }

    /// Writes the successors of `cell` to `self.successors`, and returns their number.
    #[inline(never)]
    fn find_successors(&mut self, cell: PackedCell, parent_action: Action) -> usize {
        let successor_mask = self.get_successor_mask(cell, parent_action.min(START_ACTION));
        // Each arm is specialized for its constant direction.
        iterate_directions(successor_mask).fold(0, |count, direction| match direction {
            NORTH if Self::IS_FOUR_CONNECTED => self.scan_primary(cell, NORTH, count),
            SOUTH if Self::IS_FOUR_CONNECTED => self.scan_primary(cell, SOUTH, count),
            NORTH => self.scan_straight(cell, NORTH, count),
            EAST => self.scan_straight(cell, EAST, count),
            SOUTH => self.scan_straight(cell, SOUTH, count),
            WEST => self.scan_straight(cell, WEST, count),
            // This arm lets the compiler omit the diagonal scans.
            _ if Self::IS_FOUR_CONNECTED => count,
            NORTHEAST => self.scan_primary(cell, NORTHEAST, count),
            SOUTHEAST => self.scan_primary(cell, SOUTHEAST, count),
            SOUTHWEST => self.scan_primary(cell, SOUTHWEST, count),
            _ => self.scan_primary(cell, NORTHWEST, count),
        })
    }
}

impl<const CONNECTIVITY: usize> Expander for JpsExpander<'_, CONNECTIVITY> {
    type Payload = u32;

    #[inline(always)]
    fn expand(
        &mut self,
        context: &mut SearchContext,
        &FrontierEntry { item: (cell, parent_index), g, .. }: &FrontierEntry<JpsNode>,
        parent_action: Action,
        frontier: &mut impl Frontier<JpsNode>,
        counts: &mut ExpansionCounts,
    ) {
        let (count, node_index) =
            (self.find_successors(cell, parent_action), self.expanded_nodes.len() as u32);
        self.expanded_nodes.push((cell, parent_index));
        counts.generated += count as u64;
        // Jump points are far apart in memory, so prefetching overlaps their cache misses.
        for (index, &(successor, _)) in
            self.successors[..PREFETCHED_SUCCESSOR_COUNT].iter().enumerate()
        {
            let successor = select_unpredictable(index < count, successor, cell);
            context.node_table.prefetch_record(successor);
            context.parameters.heuristic.prefetch_cell(successor);
            prefetch(self.skip_cache, self.bits.get_bit_index(successor.row(), successor.col()));
        }
        for &(successor, direction) in &self.successors[..count] {
            let g = g + context.parameters.costs.compute_open_grid_cost(cell, successor);
            context.relax_edge((successor, node_index), g, direction, frontier, counts);
        }
    }

    #[cold]
    #[inline(never)]
    fn trace_expansion(
        &mut self,
        tracer: Tracer,
        parameters: SearchParameters,
        (cell, parent_index): JpsNode,
        g: u64,
        parent_action: Action,
    ) {
        // The start has no parent, since `expanded_nodes` is still empty.
        let parent = self.expanded_nodes.get(parent_index as usize).map(|&(parent, _)| parent);
        tracer.trace_expansion(&parameters, (cell, g), parent, || {
            let count = self.find_successors(cell, parent_action);
            let add_cost = |&(successor, _): &_| {
                (successor, parameters.costs.compute_open_grid_cost(cell, successor))
            };
            self.successors[..count].iter().map(add_cost).collect()
        });
    }

    fn collect_reversed_path(
        &self,
        _: &mut NodeTable,
        (goal, parent_index): JpsNode,
    ) -> Result<Vec<PackedCell>, Status> {
        let mut next_index = Some(parent_index);
        let ancestors = std::iter::from_fn(|| {
            let index = next_index?;
            let &(cell, parent_index) = self.expanded_nodes.get(index as usize)?;
            next_index = (index != 0).then_some(parent_index);
            Some(cell)
        });
        collect_path(std::iter::once(goal).chain(ancestors))
    }

    #[inline(always)]
    fn reserve_expansions(&mut self, count: usize) -> Result<(), Status> {
        self.expanded_nodes.try_reserve(count).map_err(|_| Status::MemoryLimit)
    }

    #[inline(always)]
    fn prefetch_node(&self, context: &SearchContext, cell: PackedCell) {
        context.node_table.prefetch_region(cell, PREFETCH_RADIUS);
        self.bits.prefetch_rows(cell.row(), cell.col(), PREFETCH_RADIUS);
        if !Self::IS_FOUR_CONNECTED {
            self.transposed_bits.prefetch_rows(cell.col(), cell.row(), PREFETCH_RADIUS);
        }
    }

    fn bytes(&self) -> u64 {
        (size_of_val(&self.expanded_nodes[..]) + size_of_val(self.successors)) as u64
    }
}
