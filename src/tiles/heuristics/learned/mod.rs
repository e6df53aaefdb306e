//! A learned score for beam search.
//!
//! A board's score is the sum of the weights of its features, and a lower score predicts a shorter
//! distance to the goal. It is not a bound, so the heuristic value that prunes a beam is still the
//! Manhattan distance. `scripts/train_ranking` fits the weights.

mod features;
mod weight_file;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use features::{Features, WEIGHT_COUNT, compute_distance_prior};
use weight_file::encode_header;

use crate::search::{Estimate, Heuristic};
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::{PackedState, Transition};
use crate::tiles::{Shape, State};

/// The maximum number of cells of a board that can be scored.
pub(in crate::tiles) const MAX_CELLS: usize = Features::<256>::MAX_CELLS;

/// Table 0 is for boards whose sides are all in [`COMPACT_SIDES`], and table 1 for the others.
const TABLE_COUNT: usize = 2;
const COMPACT_SIDES: RangeInclusive<usize> = 4..=8;

static WEIGHT_TABLES: LazyLock<Vec<i16>> = LazyLock::new(|| {
    decode_weights(include_bytes!("../../../../data/ranking.bin"), TABLE_COUNT * WEIGHT_COUNT)
        .expect("data/ranking.bin has the format and weight count of this version")
});

/// Returns the weights in `bytes`, or `None` unless its header and length match `weight_count`.
fn decode_weights(bytes: &[u8], weight_count: usize) -> Option<Vec<i16>> {
    let body = bytes.strip_prefix(&encode_header(weight_count)[..])?;
    (body.len() == weight_count * size_of::<i16>())
        .then(|| body.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect())
}

fn select_weight_table(shape: Shape) -> &'static [i16; WEIGHT_COUNT] {
    let is_compact = COMPACT_SIDES.contains(&shape.rows()) && COMPACT_SIDES.contains(&shape.cols());
    &WEIGHT_TABLES.as_chunks().0[usize::from(!is_compact)]
}

pub(in crate::tiles) struct LearnedEvaluator<const N: usize> {
    features: Features<N>,
    table: &'static [i16; WEIGHT_COUNT],
    /// By tile and cell: the sum of the single-tile weights, and the tile's Manhattan distance.
    single_tile_terms: Vec<[(i32, u32); N]>,
    cell_count: usize,
}

#[derive(Clone, Copy)]
pub(in crate::tiles) struct Memo<const N: usize> {
    /// The cell of each tile.
    cells: [u8; N],
    /// The score, relative to the start state's.
    score: i32,
}

impl<const N: usize> Default for Memo<N> {
    fn default() -> Self {
        Self { cells: [0; N], score: 0 }
    }
}

#[derive(Clone, Copy, Default)]
pub(in crate::tiles) struct Probe {
    distance: u32,
    score: i32,
    tile: u8,
    to: u8,
}

impl<const N: usize> LearnedEvaluator<N> {
    /// The maximum number of cells of a board.
    pub const MAX_CELLS: usize = Features::<N>::MAX_CELLS;

    pub fn new(goal: &State) -> Self {
        let (features, table) =
            (Features::new(goal.shape().cols(), goal.tiles()), select_weight_table(goal.shape()));
        let (mut single_tile_terms, cell_count) = (vec![[(0, 0); N]; N], goal.tiles().len());
        for (tile, row) in single_tile_terms.iter_mut().enumerate().take(cell_count) {
            for (cell, (weight, distance)) in row.iter_mut().enumerate().take(cell_count) {
                *distance = features.visit_single_tile_features(tile, cell, |feature| {
                    *weight += i32::from(table[feature])
                });
                *weight += compute_distance_prior(*distance);
            }
        }
        Self { features, table, single_tile_terms, cell_count }
    }
}

impl<const N: usize> Heuristic<TileDomain<[u8; N]>> for LearnedEvaluator<N>
where
    [u8; N]: PackedState,
{
    type Memo = Memo<N>;
    type Probe = Probe;

    fn evaluate(&self, board: &[u8; N]) -> (Estimate, Memo<N>) {
        let (mut memo, mut distance) = (Memo::default(), 0);
        for cell in 0..self.cell_count {
            memo.cells[board.tile(cell)] = cell as u8;
            distance += self.single_tile_terms[board.tile(cell)][cell].1;
        }
        (distance.into(), memo)
    }

    #[inline(always)]
    fn probe(&self, board: &[u8; N], h: Estimate, memo: &Memo<N>, transition: Transition) -> Probe {
        let (Transition { tile, from, to, action }, table) = (transition, self.table);
        let (tile_terms, blank_terms) = (&self.single_tile_terms[tile], &self.single_tile_terms[0]);
        let (old, new) = (tile_terms[from % N], tile_terms[to % N]);
        let mut score =
            memo.score + new.0 - old.0 + blank_terms[from % N].0 - blank_terms[to % N].0;
        self.features.visit_changed_features(
            (board, &memo.cells),
            [from, to],
            action.into(),
            |old, new| {
                score += i32::from(table[new]) - i32::from(table[old]);
            },
        );
        Probe { distance: h as u32 + new.1 - old.1, score, tile: tile as u8, to: to as u8 }
    }

    #[inline(always)]
    fn estimate(&self, probe: &mut Probe) -> Estimate {
        probe.distance.into()
    }

    #[inline(always)]
    fn update_memo(&self, memo: &mut Memo<N>, probe: &Probe) {
        (memo.cells[usize::from(probe.tile) % N], memo.score) = (probe.to, probe.score);
    }

    #[inline(always)]
    fn compute_beam_score(&self, _: &[u8; N], _: Estimate, memo: &Memo<N>) -> Estimate {
        // Subtracting `i32::MIN` makes the score unsigned and preserves its order.
        memo.score.abs_diff(i32::MIN).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weight_file_is_rejected_unless_header_and_length_match() {
        let bytes = b"TILERANK\x01\0\0\0\x02\0\0\0\x01\x01\xff\xff";
        assert_eq!(decode_weights(bytes, 2), Some(vec![257, -1]));
        assert_eq!(decode_weights(bytes, 3), None);
        assert_eq!(decode_weights(&[&bytes[..], &[0]].concat(), 2), None);
        for length in 0..bytes.len() {
            assert_eq!(decode_weights(&bytes[..length], 2), None, "truncated to {length} bytes");
        }
        for index in 0..encode_header(2).len() {
            let mut corrupted = *bytes;
            corrupted[index] ^= 1;
            assert_eq!(decode_weights(&corrupted, 2), None, "byte {index} corrupted");
        }
    }

    #[test]
    fn embedded_weight_file_is_valid() {
        assert_eq!(WEIGHT_TABLES.len(), TABLE_COUNT * WEIGHT_COUNT);
    }
}
