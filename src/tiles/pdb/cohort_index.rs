//! Numbers the cohorts of a pattern size.
//!
//! The cohorts of one set are consecutive. Sets of even parity come first, which suits the builder,
//! since every move changes the parity.

use super::cell_masks::{CellMasks, iterate_cells};
use crate::tiles::Shape;
use crate::util::huge_page_buffer::HugePageBuffer;

/// The number of low bits of a key that are ranked separately, so that two small tables rank it.
const LOW_BITS: u32 = 13;
const LOW_MASK: u32 = (1 << LOW_BITS) - 1;

/// The index of a set's first cohort, followed by the region index of each cell.
pub(super) type SetEntry = [u32; 4];
const FIRST_COHORT_BITS: u8 = 28;
const REGION_BITS: u8 = 4;

/// Returns the bit offset of the region index of `cell` in a [`SetEntry`].
pub(super) fn get_region_bit_offset(cell: usize) -> u8 {
    FIRST_COHORT_BITS + REGION_BITS * cell as u8
}

#[inline(always)]
pub(super) fn decode_cohort(entry: &SetEntry, region_bit_offset: u8) -> u32 {
    // Cell 0 shares `entry[0]`, but its region index is always 0.
    entry[0]
        + (entry[usize::from(region_bit_offset / 32) % 4].wrapping_shr(region_bit_offset.into())
            & ((1 << REGION_BITS) - 1))
}

/// The widths of a set and of a key, which is a set with [`CohortSpace::key_prefix`] above it.
const SET_BITS: u32 = 25;
const KEY_BITS: u32 = 28;

/// The maximum number of cells of a board that uses [`CohortIndex::direct`].
pub(super) const MAX_DIRECT_CELLS: usize = 16;

/// Returns the index of `set` in [`CohortIndex::direct`]. Sets of different sizes cannot collide,
/// so one extra bit, which distinguishes a shape from its transpose, makes it unique.
pub(super) fn get_direct_index(shape: Shape, set: u32) -> u32 {
    u32::from(shape.rows() < shape.cols()) << shape.cells() | set
}

/// The [`SetEntry`] of a small board, with the first cohort in 16 bits.
pub(super) type DirectEntry = u64;
const DIRECT_REGION_BITS: u8 = 3;

/// Returns the bit offset of the region index of `cell` in a [`DirectEntry`].
pub(super) fn get_direct_region_bit_offset(cell: usize) -> u8 {
    u16::BITS as u8 + DIRECT_REGION_BITS * cell as u8
}

#[inline(always)]
pub(super) fn decode_direct_cohort(entry: DirectEntry, region_bit_offset: u8) -> u32 {
    u32::from(entry as u16)
        + (entry.wrapping_shr(region_bit_offset.into()) & ((1 << DIRECT_REGION_BITS) - 1)) as u32
}

/// The rank of each value of a key's low bits among the values with the same population count.
static LOW_RANKS: [u16; 1 << LOW_BITS] = {
    let (mut ranks, mut counts) = ([0; 1 << LOW_BITS], [0; LOW_BITS as usize + 1]);
    let mut low = 0;
    while low < ranks.len() {
        ranks[low] = counts[low.count_ones() as usize];
        counts[low.count_ones() as usize] += 1;
        low += 1;
    }
    ranks
};

/// The cohorts of every pattern of one size on one shape.
#[derive(Clone, Copy)]
pub(super) struct CohortSpace {
    pub shape: Shape,
    pub masks: CellMasks,
    pub tile_count: usize,
    /// The number of cohorts.
    pub count: usize,
    /// The number of cohorts whose set has even parity.
    pub even_count: usize,
    /// The index of this space in its [`CohortIndex`], shifted above the bits of a set.
    pub key_prefix: u32,
}

/// The numbering of several [`CohortSpace`]s, in shared arrays to save an indirection per lookup.
pub(super) struct CohortIndex {
    /// For each value of a key's high bits, the index in `entries` of the first set that has them.
    high_ranks: Box<[u32; 1 << (KEY_BITS - LOW_BITS)]>,
    pub entries: Vec<SetEntry>,
    spaces: Vec<CohortSpace>,
    /// On small boards, the entries by [`get_direct_index`]. Skipping the ranking saves 10% of
    /// search time.
    pub direct: HugePageBuffer<DirectEntry>,
}

impl CohortIndex {
    /// Creates an empty index for `shape` and its transpose. Returns `None` if allocation fails.
    pub fn new(shape: Shape) -> Option<Self> {
        let all_cells = CellMasks::new(shape).all_cells;
        let get_max_index = || {
            get_direct_index(shape, all_cells).max(get_direct_index(shape.transposed(), all_cells))
        };
        let direct = HugePageBuffer::zeroed(if shape.cells() <= MAX_DIRECT_CELLS {
            get_max_index() as usize + 1
        } else {
            0
        })?;
        Some(Self {
            high_ranks: bytemuck::zeroed_box(),
            entries: Vec::new(),
            spaces: Vec::new(),
            direct,
        })
    }

    /// Returns the space of patterns of `tile_count` tiles on `shape`, numbering it on first use.
    pub fn get_or_insert_space(&mut self, shape: Shape, tile_count: usize) -> CohortSpace {
        if let Some(&existing) =
            self.spaces.iter().find(|space| (space.shape, space.tile_count) == (shape, tile_count))
        {
            return existing;
        }
        let (masks, key_prefix) = (CellMasks::new(shape), (self.spaces.len() as u32) << SET_BITS);
        let first_entry = self.entries.len();
        let mut counts = [0; 2];
        for set in masks.iterate_sets(tile_count) {
            let low_rank = u32::from(LOW_RANKS[(set & LOW_MASK) as usize]);
            self.high_ranks[((key_prefix | set) >> LOW_BITS) as usize] =
                self.entries.len() as u32 - low_rank;
            let count = &mut counts[usize::from(masks.is_odd(set))];
            let mut entry = [*count, 0, 0, 0];
            for (region_index, region) in (0..).zip(masks.iterate_regions(set)) {
                for bit in iterate_cells(if region_index > 0 { region } else { 0 })
                    .map(get_region_bit_offset)
                {
                    entry[usize::from(bit / 32)] |= region_index << (bit % 32);
                }
                *count += 1;
            }
            self.entries.push(entry);
        }
        for (set, entry) in masks.iterate_sets(tile_count).zip(&mut self.entries[first_entry..]) {
            entry[0] += counts[0] * u32::from(masks.is_odd(set));
            if shape.cells() <= MAX_DIRECT_CELLS {
                let first_cohort = entry[0];
                let encode_region = |cell| {
                    u64::from(decode_cohort(entry, get_region_bit_offset(cell)) - first_cohort)
                        << get_direct_region_bit_offset(cell)
                };
                self.direct[get_direct_index(shape, set) as usize] = u64::from(first_cohort)
                    + iterate_cells(masks.all_cells & !set).map(encode_region).sum::<u64>();
            }
        }
        let [even_count, odd_count] = counts.map(|count| count as usize);
        let space = CohortSpace {
            shape,
            masks,
            tile_count,
            count: even_count + odd_count,
            even_count,
            key_prefix,
        };
        self.spaces.push(space);
        space
    }

    /// The size of the entries in bytes.
    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.entries[..]) + size_of_val(&self.direct[..])) as u64
    }

    /// Returns the index of `key` in `entries`. Bits above [`KEY_BITS`] are ignored.
    #[inline(always)]
    pub fn rank_key(&self, key: u32) -> u32 {
        let high = self.high_ranks[(key >> LOW_BITS) as usize % self.high_ranks.len()];
        high + u32::from(LOW_RANKS[(key & LOW_MASK) as usize])
    }

    pub fn get_cohort(&self, space: &CohortSpace, set: u32, blank: usize) -> usize {
        if space.shape.cells() <= MAX_DIRECT_CELLS {
            let entry = self.direct[get_direct_index(space.shape, set) as usize];
            return decode_direct_cohort(entry, get_direct_region_bit_offset(blank)) as usize;
        }
        decode_cohort(
            &self.entries[self.rank_key(space.key_prefix | set) as usize],
            get_region_bit_offset(blank),
        ) as usize
    }
}
