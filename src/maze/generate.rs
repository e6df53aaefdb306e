//! Seeded maze generators. A seed gives the same maze on every machine.

use super::cell::Cell;
use super::direction::{DIRECTION_OFFSETS, EAST, NORTH, NORTHEAST};
use super::grid::{Grid, GridBuilder, GridError};
use super::instance::Maze;
use crate::search::Action;
use crate::util::rng::SeededRng;

/// The number of equally likely values with which a density is compared.
const DENSITY_RESOLUTION: usize = 1 << 31;
/// The RNG streams of a generator's layout, and of the walls that [`passable`] removes.
const LAYOUT_STREAM: u64 = 0;
const CARVING_STREAM: u64 = 1;
/// [`passable`] lengthens its carved segment by one cell after this many attempts.
const ATTEMPTS_PER_SEGMENT_LENGTH: usize = 4;

/// The reason that a maze could not be generated.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The size is invalid, or the maze does not fit in memory.
    #[error(transparent)]
    Grid(#[from] GridError),
    /// The density is not a probability.
    #[error("density must be between 0 and 1, got {0}")]
    Density(f64),
    /// The outer wall would enclose fewer than two cells.
    #[error("a perfect maze needs at least 3x5 or 5x3 cells, including its outer wall")]
    TooSmall,
}

/// Blocks each cell with probability `density`, except the start at the top left and the target at
/// the bottom right. The target may be unreachable.
pub fn random(rows: usize, cols: usize, density: f64, seed: u64) -> Result<Maze, GenerateError> {
    if !(0.0..=1.0).contains(&density) {
        return Err(GenerateError::Density(density));
    }
    let mut rng = SeededRng::new(seed, LAYOUT_STREAM);
    let threshold = (density * DENSITY_RESOLUTION as f64) as usize;
    let grid = Grid::from_fn(rows, cols, |_| rng.sample_below(DENSITY_RESOLUTION) >= threshold)?;
    create_maze(grid, Cell::new(0, 0), Cell::new(rows - 1, cols - 1))
}

/// Generates [`random`]'s maze, then frees cells until straight steps connect the start and the target.
pub fn passable(rows: usize, cols: usize, density: f64, seed: u64) -> Result<Maze, GenerateError> {
    let mut maze = random(rows, cols, density, seed)?;
    let (mut rng, target) = (SeededRng::new(seed, CARVING_STREAM), Cell::new(rows - 1, cols - 1));
    // Each attempt traverses the boundary of the start's connected component, so the segments
    // lengthen to limit the number of attempts.
    for attempt in 0.. {
        let mut cell = find_closest_reachable_cell(&maze.grid, target);
        if cell == target {
            break;
        }
        let target_distance = target.row - cell.row + target.col - cell.col;
        for _ in 0..(1 + attempt / ATTEMPTS_PER_SEGMENT_LENGTH).min(target_distance) {
            let (row_distance, col_distance) = (target.row - cell.row, target.col - cell.col);
            let is_vertical = rng.sample_below(row_distance + col_distance) < row_distance;
            *(if is_vertical { &mut cell.row } else { &mut cell.col }) += 1;
            maze.grid.set_free(cell, true)?;
        }
    }
    Ok(maze)
}

/// Returns the cell closest to the bottom right `target` that is reachable from the top left. It is on
/// the boundary of that component, so a left-hand wall follower finds it in constant memory.
fn find_closest_reachable_cell(grid: &Grid, target: Cell) -> Cell {
    let follow_wall = |&(cell, heading): &(Cell, Action)| {
        // Left, straight ahead, right and back, as clockwise quarter turns.
        let directions = (3..7).map(|turn| (heading + turn) % 4);
        directions
            .map(|direction| (offset_cell(cell, direction, 1), direction))
            .find(|&(neighbor, _)| grid.is_free(neighbor))
    };
    let mut closest = Cell::new(0, 0);
    let first_state = follow_wall(&(closest, EAST));
    for (index, state) in std::iter::successors(first_state, follow_wall).enumerate() {
        if closest == target || index > 0 && Some(state) == first_state {
            break;
        }
        closest = std::cmp::max_by_key(closest, state.0, |cell| cell.row + cell.col);
    }
    closest
}

/// Generates a maze with exactly one path between any two free cells, by randomized depth-first
/// search. If `rows` or `cols` is even, the bottom or right wall is two cells thick.
pub fn perfect(rows: usize, cols: usize, seed: u64) -> Result<Maze, GenerateError> {
    let mut builder = GridBuilder::new(rows, cols)?;
    if rows.min(cols) < 3 || rows.max(cols) < 5 {
        return Err(GenerateError::TooSmall);
    }
    // The vertices of the spanning tree are the cells whose row and column are both odd.
    let (start, target) = (Cell::new(1, 1), Cell::new((rows - 3) | 1, (cols - 3) | 1));
    let (mut rng, mut stack, mut cell) = (SeededRng::new(seed, LAYOUT_STREAM), Vec::new(), start);
    let bits = &mut builder.bits;
    bits.set_free(start, true);
    loop {
        let is_unvisited = |vertex: Cell| {
            vertex.row <= target.row && vertex.col <= target.col && !bits.is_free(vertex)
        };
        let mut directions =
            (NORTH..NORTHEAST).filter(|&direction| is_unvisited(offset_cell(cell, direction, 2)));
        if let count @ 1.. = directions.clone().count()
            && let Some(direction) = directions.nth(rng.sample_below(count))
        {
            bits.set_free(offset_cell(cell, direction, 1), true);
            cell = offset_cell(cell, direction, 2);
            bits.set_free(cell, true);
            stack.try_reserve(1).map_err(|_| GridError::OutOfMemory { rows, cols })?;
            stack.push(direction);
        } else if let Some(direction) = stack.pop() {
            cell = offset_cell(cell, direction, -2);
        } else {
            return create_maze(builder.build(), start, target);
        }
    }
}

/// Returns the cell `step_count` steps from `cell`. A negative coordinate wraps to one outside any grid.
fn offset_cell(cell: Cell, direction: Action, step_count: i32) -> Cell {
    let (row_offset, col_offset) = DIRECTION_OFFSETS[usize::from(direction)];
    let add_offset = |coordinate: usize, offset: i32| {
        coordinate.wrapping_add_signed((offset * step_count) as isize)
    };
    Cell::new(add_offset(cell.row, row_offset), add_offset(cell.col, col_offset))
}

fn create_maze(mut grid: Grid, start: Cell, target: Cell) -> Result<Maze, GenerateError> {
    grid.set_free(start, true)?;
    grid.set_free(target, true)?;
    Ok(Maze { start: Some(start), target: Some(target), ..grid.into() })
}
