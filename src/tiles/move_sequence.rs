//! A sequence of moves, packed into two bits each.

use super::{Move, State};

const MOVES_PER_BYTE: u64 = 4;
const MOVES_PER_WORD: usize = 32;
/// `reserve` adds `1 / RESERVE_SLACK_DIVISOR` of the requested capacity, to amortize reallocation.
const RESERVE_SLACK_DIVISOR: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct MoveSequence {
    full_words: Vec<u64>,
    /// The moves after the last full word, the first in the lowest bits.
    last_word: u64,
    len: usize,
}

impl MoveSequence {
    pub fn compute_bytes(move_count: u64) -> u64 {
        move_count.div_ceil(MOVES_PER_BYTE)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, step: Move) {
        self.last_word |= (step as u64) << (self.len % MOVES_PER_WORD * 2);
        self.len += 1;
        if self.len.is_multiple_of(MOVES_PER_WORD) {
            self.full_words.push(std::mem::take(&mut self.last_word));
        }
    }

    /// Appends `step`, or removes the last move if `step` is its inverse.
    #[inline(always)]
    pub fn push_or_undo(&mut self, step: Move) {
        match self.len.checked_sub(1) {
            Some(last) if self.get(last) == step.opposite() => self.truncate(last),
            _ => self.push(step),
        }
    }

    #[inline(always)]
    fn get_word(&self, index: usize) -> u64 {
        self.full_words.get(index / MOVES_PER_WORD).copied().unwrap_or(self.last_word)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Move {
        Move::ALL[(self.get_word(index) >> (index % MOVES_PER_WORD * 2) & 3) as usize]
    }

    /// Keeps the first `len` moves, which must exist.
    pub fn truncate(&mut self, len: usize) {
        self.last_word = self.get_word(len) & ((1 << (len % MOVES_PER_WORD * 2)) - 1);
        self.full_words.truncate(len / MOVES_PER_WORD);
        self.len = len;
    }

    /// Reserves capacity for a total of `move_count` moves. Returns `false` if the allocation
    /// fails.
    pub fn reserve(&mut self, move_count: usize) -> bool {
        let word_count = move_count / MOVES_PER_WORD;
        word_count <= self.full_words.capacity()
            || self
                .full_words
                .try_reserve_exact(
                    word_count + word_count / RESERVE_SLACK_DIVISOR - self.full_words.len(),
                )
                .is_ok()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Move> + DoubleEndedIterator {
        (0..self.len).map(|index| self.get(index))
    }
}

impl Extend<Move> for MoveSequence {
    fn extend<I: IntoIterator<Item = Move>>(&mut self, moves: I) {
        moves.into_iter().for_each(|step| self.push(step));
    }
}

impl FromIterator<Move> for MoveSequence {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        let mut sequence = Self::default();
        sequence.extend(moves);
        sequence
    }
}

/// A faster [`State::apply`] for long sequences: it neither divides nor branches on the direction.
pub(super) struct Replay {
    pub tiles: Vec<u32>,
    blank: usize,
    col: usize,
    cols: usize,
}

impl Replay {
    pub fn new(start: &State) -> Self {
        let (blank, cols) = (start.blank(), start.shape().cols());
        Self { tiles: start.tiles().to_vec(), blank, col: blank % cols, cols }
    }

    #[inline(always)]
    pub fn apply(&mut self, step: Move) -> Option<u32> {
        let [down, right] = step.offset();
        let col = self.col.wrapping_add_signed(right as isize);
        let cell =
            self.blank.wrapping_add_signed(down as isize * self.cols as isize + right as isize);
        let tile = std::mem::take(self.tiles.get_mut(cell).filter(|_| col < self.cols)?);
        self.tiles[self.blank] = tile;
        (self.blank, self.col) = (cell, col);
        Some(tile)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn move_sequence_matches_vector(steps in prop::collection::vec(0..4_usize, 1..200), length_seed: usize) {
            let mut moves: Vec<Move> = steps.iter().map(|&step| Move::ALL[step]).collect();
            let mut sequence: MoveSequence = moves.iter().copied().collect();
            let prefix_length = length_seed % (moves.len() + 1);
            sequence.truncate(prefix_length);
            moves.truncate(prefix_length);
            sequence.extend(Move::ALL);
            moves.extend(Move::ALL);
            prop_assert_eq!(sequence.iter().collect::<Vec<_>>(), moves);
        }

        #[test]
        fn replay_matches_state_apply(steps in prop::collection::vec(0..4_usize, 60)) {
            let mut board: State = "1 2 3/4 0 5".parse().unwrap();
            let mut replay = Replay::new(&board);
            for step in steps {
                prop_assert_eq!(replay.apply(Move::ALL[step]), board.apply(Move::ALL[step]));
            }
            prop_assert_eq!(replay.tiles, board.tiles());
        }
    }
}
