//! Ranks and unranks the permutations of a pattern's tiles.
//!
//! The tile with label `t` adds `t!` to the rank for each smaller label that follows it. Swapping
//! two adjacent tiles therefore changes the rank by a constant, and the relative order of labels 0
//! to 3 determines the rank modulo 24.

/// The maximum number of tiles in a pattern.
pub(super) const MAX_TILES: usize = 8;
pub(super) const FACTORIALS: [usize; MAX_TILES + 1] = [1, 1, 2, 6, 24, 120, 720, 5040, 40320];
/// A word has one bit for each relative order of the [`TILES_PER_WORD`] smallest labels.
pub(super) const RANKS_PER_WORD: usize = FACTORIALS[TILES_PER_WORD];
pub(super) const TILES_PER_WORD: usize = 4;
/// The size of a word in a finished PDB. The builder pads it to a `u32`.
pub(super) const WORD_BYTES: usize = RANKS_PER_WORD / 8;

/// Returns the number of words that hold one bit per permutation of `tile_count` tiles.
pub(super) fn count_words(tile_count: usize) -> usize {
    FACTORIALS[tile_count].div_ceil(RANKS_PER_WORD)
}

/// Returns the change in rank when `tile` moves from just before `other` to just after it.
pub(super) fn compute_swap_delta(tile: u8, other: u8) -> i16 {
    let weight = FACTORIALS[usize::from(tile.max(other))] as i16;
    if other > tile { weight } else { -weight }
}

pub(super) fn rank_permutation(permutation: &[u8]) -> usize {
    let count_inversions = |index: usize| {
        permutation[index + 1..].iter().filter(|&&later| later < permutation[index]).count()
    };
    (0..permutation.len())
        .map(|index| count_inversions(index) * FACTORIALS[usize::from(permutation[index])])
        .sum()
}

pub(super) fn unrank_permutation(rank: usize, tile_count: usize) -> Vec<u8> {
    let mut permutation = Vec::with_capacity(tile_count);
    for (tile, weight) in FACTORIALS[..tile_count].iter().enumerate() {
        permutation.insert(tile - rank / weight % (tile + 1), tile as u8);
    }
    permutation
}

/// Moves the tile at index `from` of `permutation` to index `to`, and returns the change in rank.
pub(super) fn shift_tile(permutation: &mut [u8], from: usize, to: usize) -> isize {
    let mut rank_delta = 0;
    for index in from..to {
        rank_delta += isize::from(compute_swap_delta(permutation[index], permutation[index + 1]));
        permutation.swap(index, index + 1);
    }
    for index in (to..from).rev() {
        rank_delta += isize::from(compute_swap_delta(permutation[index], permutation[index + 1]));
        permutation.swap(index, index + 1);
    }
    rank_delta
}
