//! Uniformly random solvable boards.

use crate::State;
use crate::util::rng::SeededRng;

/// The RNG stream of random boards. `Sampler` uses each depth as a stream number.
const RNG_STREAM: u64 = u64::MAX;

/// Returns an infinite sequence of independent, uniform samples of the boards that can reach
/// `goal`.
pub fn random(goal: &State, seed: u64) -> impl Iterator<Item = State> + use<> {
    let (goal, mut rng) = (goal.clone(), SeededRng::new(seed, RNG_STREAM));
    std::iter::repeat_with(move || sample_board(&goal, &mut rng))
}

fn sample_board(goal: &State, rng: &mut SeededRng) -> State {
    let (shape, mut tiles) = (goal.shape(), goal.tiles().to_vec());
    if shape.is_line() {
        tiles.remove(goal.blank());
        tiles.insert(rng.sample_below(shape.cells()), 0);
        return State::from_permutation(shape, tiles);
    }
    rng.shuffle_prefix(&mut tiles, shape.cells());
    let board = State::from_permutation(shape, tiles.clone());
    if board.can_reach(goal) {
        return board;
    }
    // This swap is a bijection from unsolvable to solvable boards, so the distribution stays
    // uniform. It exchanges cells 0 and 1, or cells 2 and 3 if the blank is in cell 0 or 1.
    let first_cell = if board.blank() < 2 { 2 } else { 0 };
    tiles.swap(first_cell, first_cell + 1);
    State::from_permutation(shape, tiles)
}
