//! The size classes of pattern databases.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::permutation_rank::MAX_TILES;
use crate::search::UnknownName;
use crate::tiles::Shape;

/// The maximum number of cells of a board with pattern databases.
pub(super) const MAX_PDB_CELLS: usize = 25;
/// The maximum number of cells of a board that has a distinct tiny tier and defaults to the small
/// one.
const MAX_SMALL_BOARD_CELLS: usize = 16;
/// The maximum number of tile placements of one pattern in each tier.
const MAX_TINY_PLACEMENTS: u64 = 600_000;
const MAX_SMALL_PLACEMENTS: u64 = 7_000_000;
const MAX_LARGE_PLACEMENTS: u64 = 600_000_000;
/// The number of rows and columns of the only shape that has pool tiers.
pub(super) const POOL_SIDE: usize = 5;
/// The number of patterns in each pool tier.
const EXTRA_LARGE_POOL_SIZE: usize = 16;
pub(super) const HUGE_POOL_SIZE: usize = 48;

impl Shape {
    /// Returns whether pattern databases are available for this shape, which needs at most 25
    /// cells.
    pub fn has_tables(self) -> bool {
        self.cells() <= MAX_PDB_CELLS
    }
}

/// A size class of pattern databases. Larger ones take longer to build and make searches faster.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = UnknownName, parse_err_fn = UnknownName::for_enum::<Tier>)]
#[non_exhaustive]
pub enum Tier {
    /// Built in a few milliseconds and never cached: 5-5-5 on 4x4. Above 16 cells it is the same as
    /// `Small`.
    Tiny,
    /// Built in a fraction of a second: 6-6-3 on 4x4, and 5-5-5-5-4 on 5x5.
    Small,
    /// Built in seconds, and at most 240 MB: 7-8 on 4x4, and 6-6-6-6 on 5x5.
    Large,
    /// On 5x5, a pool of 16 six-tile databases (362 MB), from which `auto` selects partitions for each
    /// board. On other shapes it is the same as `Large`.
    ExtraLarge,
    /// As `ExtraLarge`, with 48 databases (1.09 GB).
    Huge,
}

impl Tier {
    /// Every tier, smallest first.
    pub const ALL: [Self; 5] = [Self::Tiny, Self::Small, Self::Large, Self::ExtraLarge, Self::Huge];

    /// The name used on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns the tier that [`Criterion::Pdb`](crate::Criterion::Pdb) uses on `shape` by default.
    pub fn default_for_shape(shape: Shape) -> Self {
        if shape.cells() <= MAX_SMALL_BOARD_CELLS { Self::Small } else { Self::Large }
    }

    /// Returns the number of patterns in the tier's pool, if it is a pool.
    pub(super) fn get_pool_size(self) -> Option<usize> {
        match self {
            Self::Tiny | Self::Small | Self::Large => None,
            Self::ExtraLarge => Some(EXTRA_LARGE_POOL_SIZE),
            Self::Huge => Some(HUGE_POOL_SIZE),
        }
    }

    pub(in crate::tiles) fn is_pool(self) -> bool {
        self.get_pool_size().is_some()
    }

    /// Returns the largest tier up to this one that has a fixed partition. It is the tier that
    /// [`Criterion::Pdb`](crate::Criterion::Pdb) uses when it is given this one.
    pub fn without_pool(self) -> Self {
        self.min(Self::Large)
    }

    /// Returns the maximum number of tiles in a pattern on a board of `cells` cells.
    pub(super) fn get_pattern_size(self, cells: usize) -> usize {
        let max_placement_count = match self {
            Self::Tiny if cells <= MAX_SMALL_BOARD_CELLS => MAX_TINY_PLACEMENTS,
            Self::Tiny | Self::Small => MAX_SMALL_PLACEMENTS,
            Self::Large | Self::ExtraLarge | Self::Huge => MAX_LARGE_PLACEMENTS,
        };
        (1..cells.min(MAX_TILES + 1))
            .take_while(|&tile_count| count_placements(cells, tile_count) <= max_placement_count)
            .last()
            .unwrap_or(1)
    }

    /// Returns the largest tier that has the same patterns as this one on `shape`.
    pub(in crate::tiles) fn canonical(self, shape: Shape) -> Self {
        if self.is_pool() && (shape.rows(), shape.cols()) == (POOL_SIDE, POOL_SIDE) {
            return self;
        }
        let get_size = |tier: Self| tier.get_pattern_size(shape.cells());
        Self::ALL
            .into_iter()
            .rfind(|&tier| !tier.is_pool() && get_size(tier) == get_size(self))
            .unwrap_or(self)
    }
}

/// Returns the number of placements of `tile_count` distinct tiles on `cells` cells.
pub(super) fn count_placements(cells: usize, tile_count: usize) -> u64 {
    (0..tile_count).map(|placed| (cells - placed) as u64).product()
}
