//! Heuristics that sum a distance per tile: uniform, misplaced, Manhattan and Euclidean.

use super::fixed_point::FIXED_POINT_UNIT;
use crate::search::{Estimate, Heuristic};
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::{PackedState, Transition};
use crate::tiles::{Shape, State};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TileDistance {
    Zero,
    Misplaced,
    Manhattan,
    Euclidean,
}

impl TileDistance {
    /// Returns the cost of a tile that is `rows` rows and `cols` columns from its goal position.
    fn compute_cost(self, rows: u64, cols: u64) -> Estimate {
        match self {
            Self::Zero => 0,
            Self::Misplaced => Estimate::from(rows + cols > 0),
            Self::Manhattan => rows + cols,
            Self::Euclidean => {
                let squared = u128::from(rows * rows + cols * cols);
                (squared * u128::from(FIXED_POINT_UNIT * FIXED_POINT_UNIT)).isqrt() as Estimate
            }
        }
    }
}

/// Returns the sum of the tiles' Manhattan distances from their positions in `goal`.
pub(crate) fn compute_manhattan_distance(board: &State, goal: &State) -> u64 {
    let goal_positions = goal.positions();
    let tiles = board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
    tiles
        .map(|(cell, &tile)| {
            board.shape().distance(cell, goal_positions[tile as usize] as usize) as u64
        })
        .sum()
}

pub(crate) struct TileDistanceHeuristic<S> {
    metric: TileDistance,
    shape: Shape,
    goal_positions: Vec<u32>,
    /// The cost by tile and cell. It is empty for heap-allocated states.
    table: Vec<u32>,
    state_type: std::marker::PhantomData<S>,
}

impl<S: PackedState> TileDistanceHeuristic<S> {
    const STRIDE: usize = S::MAX_CELLS.next_power_of_two();

    pub fn new(metric: TileDistance, goal: &State) -> Self {
        let (shape, goal_positions) = (goal.shape(), goal.positions());
        let mut heuristic =
            Self { metric, shape, goal_positions, table: Vec::new(), state_type: <_>::default() };
        if !S::IS_HEAP_ALLOCATED {
            let mut table = vec![0; Self::STRIDE * Self::STRIDE];
            for (tile, costs) in
                table.chunks_mut(Self::STRIDE).enumerate().take(shape.cells()).skip(1)
            {
                for (cell, cost) in costs[..shape.cells()].iter_mut().enumerate() {
                    *cost = heuristic.compute_cost(tile, cell) as u32;
                }
            }
            heuristic.table = table;
        }
        heuristic
    }

    fn compute_cost(&self, tile: usize, cell: usize) -> Estimate {
        let (position, goal_position) =
            (self.shape.locate(cell), self.shape.locate(self.goal_positions[tile] as usize));
        self.metric.compute_cost(
            position.0.abs_diff(goal_position.0) as u64,
            position.1.abs_diff(goal_position.1) as u64,
        )
    }

    #[inline(always)]
    fn get_cost(&self, tile: usize, cell: usize) -> Estimate {
        if S::IS_HEAP_ALLOCATED {
            self.compute_cost(tile, cell)
        } else {
            self.table[..Self::STRIDE * Self::STRIDE][tile * Self::STRIDE + cell % Self::STRIDE]
                .into()
        }
    }
}

impl<S: PackedState> Heuristic<TileDomain<S>> for TileDistanceHeuristic<S> {
    type Memo = ();
    type Probe = Estimate;

    fn unit(&self) -> Estimate {
        if self.metric == TileDistance::Euclidean { FIXED_POINT_UNIT } else { 1 }
    }

    fn evaluate(&self, board: &S) -> (Estimate, ()) {
        let cells = (0..self.shape.cells()).filter(|&cell| cell != board.blank());
        (cells.map(|cell| self.get_cost(board.tile(cell), cell)).sum(), ())
    }

    #[inline(always)]
    fn probe(
        &self,
        _: &S,
        h: Estimate,
        _: &(),
        Transition { tile, from, to, .. }: Transition,
    ) -> Estimate {
        h + self.get_cost(tile, to) - self.get_cost(tile, from)
    }

    #[inline(always)]
    fn estimate(&self, h: &mut Estimate) -> Estimate {
        *h
    }
}
