//! Shortens a solution whose area is too large for beam search, one window at a time.
//!
//! A window is a run of moves during which the blank stays in a small rectangle. These moves solve
//! a subproblem on that rectangle, so any other solution of it can replace them.

use std::time::Duration;

use super::incumbent::Subproblem;
use super::segment_optimizer::{FULL_PATH_SEGMENTS, SegmentOptimizer, apply_moves};
use crate::search::Stats;
use crate::tiles::heuristics::compute_manhattan_distance;
use crate::tiles::{Move, Shape, State};

/// Makes one pass over `moves`, with half-overlapping windows of at most `max_cells` cells and
/// beams of at most `width`.
pub(super) fn optimize_windows(
    moves: &mut Vec<Move>,
    (max_cells, width): (usize, usize),
    optimizer: SegmentOptimizer,
    deadline: Duration,
) -> Stats {
    let (mut offset, mut stats) = (0, Stats::default());
    while offset < moves.len() && optimizer.budget.check_time().is_ok() {
        let mut window = extract_window(&moves[offset..], max_cells);
        let (original_length, lower_bound) =
            (window.moves.len(), compute_manhattan_distance(&window.start, &window.goal) as usize);
        if original_length > lower_bound {
            stats.merge_sequential(&SegmentOptimizer { lower_bound, ..optimizer }.run(
                &mut window,
                &FULL_PATH_SEGMENTS,
                width,
                deadline,
            ));
        }
        let stride = window.moves.len().div_ceil(2);
        moves.splice(offset..offset + original_length, window.moves);
        offset += stride;
    }
    stats
}

/// Returns the subproblem of the longest prefix of `moves` whose bounding box has at most
/// `max_cells` cells.
fn extract_window(moves: &[Move], max_cells: usize) -> Subproblem {
    let get_dimensions = |top_left: [i32; 2], bottom_right: [i32; 2]| {
        [0, 1].map(|axis| (bottom_right[axis] - top_left[axis] + 1) as usize)
    };
    let (mut blank, mut top_left, mut bottom_right, mut move_count) = ([0; 2], [0; 2], [0; 2], 0);
    for step in moves {
        blank = [0, 1].map(|axis| blank[axis] + step.offset()[axis]);
        let expanded = (
            [0, 1].map(|axis| top_left[axis].min(blank[axis])),
            [0, 1].map(|axis| bottom_right[axis].max(blank[axis])),
        );
        if get_dimensions(expanded.0, expanded.1).iter().product::<usize>() > max_cells {
            break;
        }
        ((top_left, bottom_right), move_count) = (expanded, move_count + 1);
    }
    let [rows, cols] = get_dimensions(top_left, bottom_right);
    let mut tiles: Vec<u32> = (0..(rows * cols) as u32).collect();
    tiles.swap(0, -top_left[0] as usize * cols + -top_left[1] as usize);
    let start = State::from_permutation(Shape::new(rows, cols).expect("a small shape"), tiles);
    let moves = moves[..move_count].to_vec();
    Subproblem { goal: apply_moves(&start, &moves), start, moves }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Budget, Cores, Limits};
    use crate::tiles::Goal;

    #[test]
    fn window_optimization_removes_cycles_and_keeps_final_state() {
        let start = Goal::BlankFirst.board(Shape::new(40, 40).unwrap()).unwrap();
        // Three rotations around a 2x2 square are the identity.
        let moves_with_cycle = "DRUL".repeat(3) + "DDRR";
        let mut moves: Vec<_> =
            moves_with_cycle.repeat(19).chars().filter_map(Move::from_letter).collect();
        let (goal, limits) = (apply_moves(&start, &moves), Limits::default());
        let (budget, cores) = (&Budget::start(&limits), &Cores::new(1));
        let optimizer = SegmentOptimizer { budget, cores, lower_bound: 0, held_bytes: 0 };
        optimize_windows(&mut moves, (30, 64), optimizer, Duration::from_secs(3600));
        assert_eq!((apply_moves(&start, &moves), moves.len()), (goal, 19 * 4));
    }
}
