//! Distinct boards at an exact, proven depth.

use std::collections::HashSet;
use std::iter::once;
use std::time::Duration;

use super::bfs_layer::{self, BfsLayer};
use super::enumerate::is_enumerable;
use super::random_walk::RandomWalkSampler;
use crate::State;
use crate::search::{Clock, Limits, Status};
use crate::util::rng::SeededRng;

// These constants select between enumeration and random walks, so they determine a seed's boards.
/// Layers are always enumerated until their boards total this many cells.
const MIN_ENUMERATED_CELLS: usize = 2 << 20;
/// Enumeration continues up to this total while a layer has fewer than [`MIN_BOARDS_PER_SAMPLE`]
/// boards for each requested board.
const MAX_ENUMERATED_CELLS: usize = 64 << 20;
const MIN_BOARDS_PER_SAMPLE: usize = 4;

/// The maximum optimal solution length of a 15-puzzle whose goal has the blank in a corner.
const FIFTEEN_PUZZLE_DIAMETER: u32 = 80;

/// The reason that a [`Sampler`] yielded fewer boards than requested.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DepthError {
    /// Every board at this depth has been yielded.
    #[error("depth {depth} has only {board_count} board{}", if *board_count == 1 { "" } else { "s" })]
    Exhausted {
        /// The requested depth.
        depth: u32,
        /// The number of boards at that depth.
        board_count: usize,
    },
    /// The depth exceeds every board's distance from the goal.
    #[error("depth {depth} has no boards: none needs more than {max_depth} moves")]
    TooDeep {
        /// The requested depth.
        depth: u32,
        /// An upper bound on the distance of any board.
        max_depth: u32,
    },
    /// A limit was reached before the next board was found. Whether one exists is unknown.
    #[error(
        "the {} limit was reached before board {} at depth {depth} was found and proven",
        if *status == Status::MemoryLimit { "memory" } else { "time" },
        generated_count + 1
    )]
    Limit {
        /// The requested depth.
        depth: u32,
        /// The number of boards yielded before the limit.
        generated_count: usize,
        /// The limit that was reached.
        status: Status,
    },
}

/// Samples distinct boards with a given optimal solution length.
///
/// If a depth has few enough boards to enumerate, the sample is uniform. Deeper boards come from
/// random walks that are measured by an optimal search, and are not uniform.
pub struct Sampler {
    goal: State,
    count: usize,
    seed: u64,
    limits: Limits,
    layer: Box<dyn BfsLayer>,
    /// The total number of cells of the boards in the layers before `layer`.
    enumerated_cells: usize,
}

type BoardIterator<'a> = Box<dyn Iterator<Item = Result<State, DepthError>> + 'a>;

impl Sampler {
    /// The time allowed by default for finding and proving each board.
    pub const TIME_LIMIT: Duration = Duration::from_secs(30);

    /// Creates a sampler that yields `count` boards at each depth.
    pub fn new(goal: &State, count: usize, seed: u64) -> Self {
        let limits = Limits { time: Some(Self::TIME_LIMIT), ..Limits::default() };
        Self {
            goal: goal.clone(),
            count,
            seed,
            limits,
            layer: bfs_layer::create_goal_layer(goal),
            enumerated_cells: 0,
        }
    }

    /// Sets the time limit per board. A limit can truncate the sequence of boards, but never
    /// changes it.
    pub fn with_time_limit(self, time: Duration) -> Self {
        Self { limits: Limits { time: Some(time), ..self.limits }, ..self }
    }

    /// Measures the time limit with `clock`.
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { limits: Limits { clock, ..self.limits }, ..self }
    }

    /// Yields the boards at `depth`. If there are fewer than `count`, the last item is the error.
    ///
    /// The boards do not depend on earlier calls, but ascending depths are the fastest order.
    pub fn at_depth(&mut self, depth: u32) -> impl Iterator<Item = Result<State, DepthError>> {
        self.advance_layer_toward(depth);
        let max_depth =
            if self.layer.len() == 0 { self.layer.depth() - 1 } else { self.get_known_max_depth() };
        let rng = SeededRng::new(self.seed, depth.into());
        if depth > max_depth {
            Box::new(once(Err(DepthError::TooDeep { depth, max_depth })))
        } else if depth == self.layer.depth() {
            self.sample_layer(rng)
        } else {
            self.sample_random_walks(depth, rng)
        }
    }

    /// Advances `layer` toward `depth`, within the enumeration limits.
    fn advance_layer_toward(&mut self, depth: u32) {
        if depth < self.layer.depth() {
            (self.layer, self.enumerated_cells) = (bfs_layer::create_goal_layer(&self.goal), 0);
        }
        let shape = self.goal.shape();
        while self.layer.depth() < depth && self.layer.len() > 0 {
            let cells = self.enumerated_cells + self.layer.len() * shape.cells();
            let is_layer_too_small = self.layer.len() / MIN_BOARDS_PER_SAMPLE < self.count;
            if !is_enumerable(shape)
                && cells
                    > if is_layer_too_small { MAX_ENUMERATED_CELLS } else { MIN_ENUMERATED_CELLS }
            {
                break;
            }
            self.layer.advance();
            self.enumerated_cells = cells;
        }
    }

    /// Returns an upper bound on the depth of any board, or `u32::MAX` if none is known.
    fn get_known_max_depth(&self) -> u32 {
        let (shape, blank) = (self.goal.shape(), self.goal.blank());
        if shape.is_line() {
            blank.max(shape.cells() - 1 - blank) as u32
        } else if (shape.rows(), shape.cols()) == (4, 4) {
            let corner_distances =
                [0, 3, 12, 15].map(|corner| shape.distance(blank, corner) as u32);
            FIFTEEN_PUZZLE_DIAMETER + corner_distances.into_iter().fold(u32::MAX, u32::min)
        } else {
            u32::MAX
        }
    }

    fn sample_layer(&self, mut rng: SeededRng) -> BoardIterator<'_> {
        let (depth, board_count) = (self.layer.depth(), self.layer.len());
        let mut indices: Vec<usize> = (0..board_count).collect();
        rng.shuffle_prefix(&mut indices, self.count);
        let boards = indices.into_iter().map(|index| Ok(self.layer.board(index)));
        Box::new(boards.chain([Err(DepthError::Exhausted { depth, board_count })]).take(self.count))
    }

    fn sample_random_walks(&self, depth: u32, rng: SeededRng) -> BoardIterator<'_> {
        let mut walk_sampler =
            RandomWalkSampler { goal: &self.goal, depth, rng, limits: &self.limits };
        let (mut generated, mut has_failed) = (HashSet::new(), false);
        Box::new((0..self.count).map_while(move |generated_count| {
            let board = (!has_failed)
                .then(|| walk_sampler.find_board(|board| generated.insert(board.clone())))?;
            has_failed = board.is_err();
            Some(board.map_err(|status| DepthError::Limit { depth, generated_count, status }))
        }))
    }
}
