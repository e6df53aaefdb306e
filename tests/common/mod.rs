//! Independent oracles for the tests. They share no code with the library's searches.

#![allow(dead_code, reason = "each test binary uses a part")]

#[cfg(feature = "cli")]
pub mod command;
#[cfg(all(feature = "cli", unix))]
pub mod signals;
pub mod textbook;

use std::collections::HashMap;

use tilestar::{Criterion, Goal, Puzzle, Solution, State};

pub type Tiles = Vec<u32>;

pub const DEPTH_22_BOARD: &str = "8 7 1/6 0 2/5 4 3";
/// A 15-puzzle that is intractable for uniform-cost search.
pub const INTRACTABLE_BOARD: &str = "15 14 13 12/11 10 9 8/7 6 5 4/3 1 2 0";

pub fn parse_state(text: &str) -> State {
    text.parse().unwrap()
}

pub fn build_goal(named_goal: &Goal, size: &str) -> State {
    named_goal.board(size.parse().unwrap()).unwrap()
}

/// Returns a state with `tiles` and the shape of `other`.
pub fn build_state(tiles: &[u32], other: &State) -> State {
    State::new(other.shape(), tiles.to_vec()).unwrap()
}

pub fn build_puzzle(tiles: &[u32], goal: &State, criterion: &Criterion) -> Puzzle {
    Puzzle::new(build_state(tiles, goal), criterion.clone()).with_goal(goal.clone()).unwrap()
}

/// Returns the board after the blank moves in the direction `letter`, and the moved tile.
pub fn apply_move(tiles: &[u32], cols: usize, letter: char) -> Option<(Tiles, u32)> {
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
    let cell = match letter {
        'U' if blank >= cols => blank - cols,
        'D' if blank + cols < tiles.len() => blank + cols,
        'L' if blank % cols != 0 => blank - 1,
        'R' if blank % cols != cols - 1 => blank + 1,
        _ => return None,
    };
    let mut next = tiles.to_vec();
    next.swap(blank, cell);
    Some((next, tiles[cell]))
}

pub fn list_neighbors(tiles: &[u32], cols: usize) -> impl Iterator<Item = Tiles> {
    "UDLR".chars().filter_map(move |letter| Some(apply_move(tiles, cols, letter)?.0))
}

/// Returns the board after applying `letters` to `start`, and the moved tiles.
pub fn replay_moves(start: &State, letters: &str) -> (Tiles, Vec<u32>) {
    letters.chars().fold(
        (start.tiles().to_vec(), Vec::new()),
        |(tiles, mut moved_tiles), letter| {
            let (next, tile) =
                apply_move(&tiles, start.shape().cols(), letter).expect("a legal move");
            moved_tiles.push(tile);
            (next, moved_tiles)
        },
    )
}

pub fn assert_reaches_goal(puzzle: &Puzzle, solution: &Solution) {
    let letters: String = solution.moves().map(|step| step.letter()).collect();
    assert_eq!(replay_moves(puzzle.start(), &letters).0, puzzle.goal().tiles(), "{puzzle:?}");
}

/// A breadth-first search's distances from one board.
pub struct Distances {
    pub origin: State,
    pub layers: Vec<Vec<Tiles>>,
    pub by_tiles: HashMap<Tiles, usize, ahash::RandomState>,
}

impl Distances {
    pub fn from(origin: &State) -> Self {
        Self::within(origin, usize::MAX)
    }

    pub fn within(origin: &State, radius: usize) -> Self {
        let mut layers = vec![vec![origin.tiles().to_vec()]];
        let mut by_tiles = HashMap::with_hasher(ahash::RandomState::with_seed(0));
        by_tiles.insert(origin.tiles().to_vec(), 0);
        for depth in 1..=radius {
            let mut layer = Vec::new();
            for tiles in &layers[depth - 1] {
                for next in list_neighbors(tiles, origin.shape().cols()) {
                    if !by_tiles.contains_key(&next) {
                        by_tiles.insert(next.clone(), depth);
                        layer.push(next);
                    }
                }
            }
            if layer.is_empty() {
                break;
            }
            layers.push(layer);
        }
        Self { origin: origin.clone(), layers, by_tiles }
    }

    /// Returns up to `count` seeded boards from each layer, with their distances.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = (&Tiles, usize)> {
        self.layers.iter().enumerate().flat_map(move |(depth, layer)| {
            let stride = layer.len().div_ceil(count);
            let offset = hash_numbers(&[depth as u32]) as usize % stride;
            layer.iter().skip(offset).step_by(stride).map(move |tiles| (tiles, depth))
        })
    }
}

/// Returns a deterministic hash of `numbers`.
pub fn hash_numbers(numbers: &[u32]) -> u32 {
    let mix = |hash: u64, &number| {
        (hash ^ (hash >> 29) ^ u64::from(number)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    };
    (numbers.iter().fold(1, mix) >> 32) as u32
}

/// Returns `tiles` in a pseudorandom order determined by `seed`.
pub fn shuffle_tiles(tiles: &[u32], seed: u32) -> Tiles {
    let mut tiles = tiles.to_vec();
    tiles.sort_by_key(|&tile| hash_numbers(&[seed, tile, seed]));
    tiles
}

/// Returns the named goals of `size`, and one pseudorandom goal.
pub fn list_goals(size: &str) -> Vec<State> {
    let mut goals: Vec<_> =
        Goal::NAMED.iter().map(|named_goal| build_goal(named_goal, size)).collect();
    goals.push(build_state(&shuffle_tiles(goals[0].tiles(), 7), &goals[0]));
    goals
}
