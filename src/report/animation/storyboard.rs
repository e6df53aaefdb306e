//! The content and timing of a solution's animation, independent of the file format.

use super::board_layout::{BoardLayout, CORRECT_TILE_COLOR, MISPLACED_TILE_COLOR};
use crate::report::format::format_thousands;
use crate::report::graphics::{Centiseconds, MIN_FRAME_DELAY, Rgb};
use crate::{Move, State};

/// The pause before the first move.
pub const START_PAUSE: Centiseconds = 100;
/// The pause after the last move.
pub const END_PAUSE: Centiseconds = 200;
/// The total duration of all moves, unless the move interval limits override it.
const PREFERRED_DURATION: Centiseconds = 3000;
/// A move needs at least two GIF frames: one for the tile and one for the caption.
const MIN_MOVE_INTERVAL: Centiseconds = 2 * MIN_FRAME_DELAY;
const MAX_MOVE_INTERVAL: Centiseconds = 40;

pub struct Storyboard {
    pub start: State,
    pub layout: BoardLayout,
    pub moves: Vec<TileMove>,
    /// The time from the start of one move to the start of the next.
    pub move_interval: Centiseconds,
    /// The goal cell of each tile.
    goal_positions: Vec<u32>,
}

/// The movement of `tile` between two cells, given as row-major indices.
pub struct TileMove {
    pub tile: u32,
    pub from: usize,
    pub to: usize,
}

impl Storyboard {
    /// `moves` must lead from `start` to the goal.
    pub fn new(start: State, moves: impl Iterator<Item = Move>) -> Self {
        let mut state = start.clone();
        let apply_move = |blank_move| {
            let to = state.blank();
            state.apply(blank_move).map(|tile| TileMove { tile, from: state.blank(), to })
        };
        let moves = Vec::from_iter(moves.filter_map(apply_move));
        let move_interval = (PREFERRED_DURATION / moves.len().max(1) as Centiseconds)
            .clamp(MIN_MOVE_INTERVAL, MAX_MOVE_INTERVAL);
        let layout = BoardLayout::new(start.shape());
        Self { start, layout, moves, move_interval, goal_positions: state.positions() }
    }

    /// The part of the move interval during which the tile is in motion.
    pub fn slide_duration(&self) -> Centiseconds {
        self.move_interval * 3 / 5
    }

    /// Returns `(cell, tile)` for each tile of the start state.
    pub fn list_start_tiles(&self) -> impl Iterator<Item = (usize, u32)> {
        self.start.tiles().iter().copied().enumerate().filter(|&(_, tile)| tile != 0)
    }

    /// Returns the color of `tile` while it is in `cell`.
    pub fn select_tile_color(&self, tile: u32, cell: usize) -> Rgb {
        let is_at_goal = self.goal_positions[tile as usize] as usize == cell;
        if is_at_goal { CORRECT_TILE_COLOR } else { MISPLACED_TILE_COLOR }
    }

    /// Returns the caption that is shown after `move_count` moves.
    pub fn format_caption(&self, move_count: usize) -> String {
        let [count, total] = [move_count, self.moves.len()].map(|n| format_thousands(n as u64));
        format!("Move {count} of {total}")
    }
}
