//! Maps the bit set of a cohort's permutations across a move, a word at a time.
//!
//! A move maps each word to one other word and permutes the bits within it in one of a few ways, so
//! a word costs three byte lookups regardless of its population count.

use super::permutation_rank::{
    self, FACTORIALS, MAX_TILES, RANKS_PER_WORD, TILES_PER_WORD, WORD_BYTES,
};

/// The number of words per cohort of the largest pattern, rounded up to a power of two so that a
/// mask replaces the bounds check.
const WORD_CAPACITY: usize = (FACTORIALS[MAX_TILES] / RANKS_PER_WORD).next_power_of_two();

/// For each byte of a source word and each value of that byte, the bits to set in the target word.
type ByteMap = [[u32; 256]; WORD_BYTES];

/// A move of the tile at one index of a permutation to another index. 0 is the identity.
#[derive(Clone, Copy)]
pub(super) struct TileShift(pub u8);

impl TileShift {
    pub fn new((from, to): (usize, usize)) -> Self {
        Self(if from == to { 0 } else { (from * MAX_TILES + to) as u8 })
    }
}

/// The `[target, source]` word pairs whose bits are permuted by the same [`ByteMap`]. Map 0 is the
/// identity.
struct WordGroup {
    map: usize,
    words: Vec<[u16; 2]>,
}

pub(super) struct PermutationMaps {
    maps: Vec<ByteMap>,
    /// The groups of each [`TileShift`].
    groups: Vec<Vec<WordGroup>>,
}

impl PermutationMaps {
    /// Creates the maps for patterns of `tile_count` tiles, where a move skips at most `max_shift`
    /// tiles.
    pub fn new(tile_count: usize, max_shift: usize) -> Self {
        let low_tile_count = tile_count.min(TILES_PER_WORD);
        let maps = (0..TILES_PER_WORD * TILES_PER_WORD)
            .map(|map| build_byte_map(low_tile_count, map / TILES_PER_WORD, map % TILES_PER_WORD))
            .collect();
        let permutations: Vec<_> = (0..permutation_rank::count_words(tile_count))
            .map(|word| permutation_rank::unrank_permutation(word * RANKS_PER_WORD, tile_count))
            .collect();
        let groups = (0..MAX_TILES * MAX_TILES).map(|shift| {
            let (from, to) = (shift / MAX_TILES, shift % MAX_TILES);
            let is_possible =
                from.max(to) < tile_count && (1..=max_shift).contains(&from.abs_diff(to));
            if is_possible { group_words(&permutations, from, to) } else { Vec::new() }
        });
        Self { maps, groups: groups.collect() }
    }

    /// Sets the bit in `target` of each permutation that `shift` maps to one that is set in
    /// `source`.
    #[inline]
    pub fn gather_bits(&self, shift: TileShift, source: &[u32], target: &mut [u32; WORD_CAPACITY]) {
        if shift.0 == 0 {
            return target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
        }
        for WordGroup { map, words } in &self.groups[usize::from(shift.0)] {
            if *map == 0 {
                for &[to, from] in words {
                    target[usize::from(to) % WORD_CAPACITY] |= source[usize::from(from)];
                }
            } else {
                let map = &self.maps[*map];
                for &[to, from] in words {
                    let [a, b, c, _] = source[usize::from(from)].to_le_bytes().map(usize::from);
                    target[usize::from(to) % WORD_CAPACITY] |= map[0][a] | map[1][b] | map[2][c];
                }
            }
        }
    }
}

/// Pairs each word with its image under the shift from index `from` to `to`, and groups the pairs by
/// their byte map. A low tile has a label below `TILES_PER_WORD`.
fn group_words(permutations: &[Vec<u8>], from: usize, to: usize) -> Vec<WordGroup> {
    let mut groups: Vec<_> = (0..TILES_PER_WORD * TILES_PER_WORD)
        .map(|map| WordGroup { map, words: Vec::new() })
        .collect();
    let mut permutation = Vec::new();
    for (word, original) in permutations.iter().enumerate() {
        permutation.clone_from(original);
        let rank = (word * RANKS_PER_WORD).wrapping_add_signed(permutation_rank::shift_tile(
            &mut permutation,
            from,
            to,
        ));
        let is_low_tile = |tile: &&u8| usize::from(**tile) < TILES_PER_WORD;
        let (low_from, low_to) = (
            original[..from].iter().filter(is_low_tile).count(),
            permutation[..to].iter().filter(is_low_tile).count(),
        );
        // Both directions of a shift by one index are the same swap, so they share a map.
        let (low_from, low_to) =
            if low_from == low_to + 1 { (low_to, low_from) } else { (low_from, low_to) };
        let map = if is_low_tile(&&permutation[to]) && low_from != low_to {
            low_from * TILES_PER_WORD + low_to
        } else {
            0
        };
        groups[map].words.push([word as u16, (rank / RANKS_PER_WORD) as u16]);
    }
    groups.retain(|group| !group.words.is_empty());
    groups
}

/// Builds the permutation of a word's bits for a shift of a low tile from index `from` to `to`.
fn build_byte_map(low_tile_count: usize, from: usize, to: usize) -> ByteMap {
    let mut map = [[0; 256]; WORD_BYTES];
    for target in (0..FACTORIALS[low_tile_count]).filter(|_| from.max(to) < low_tile_count) {
        let source = target.wrapping_add_signed(permutation_rank::shift_tile(
            &mut permutation_rank::unrank_permutation(target, low_tile_count),
            from,
            to,
        ));
        map[source / 8][1 << (source % 8)] = 1 << target;
    }
    for bytes in &mut map {
        for byte in 1..256_usize {
            bytes[byte] = bytes[byte & (byte - 1)] | bytes[byte.isolate_lowest_one()];
        }
    }
    map
}
