//! Unoptimized reference implementations of the heuristics and of A*.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use tilestar::{Criterion, State};

use super::{Tiles, list_neighbors};

/// The criteria that have a formula.
pub const CRITERIA: [Criterion; 5] = [
    Criterion::Uniform,
    Criterion::Misplaced,
    Criterion::Manhattan,
    Criterion::Euclidean,
    Criterion::LinearConflict,
];

/// Returns the maximum error of the library's fixed-point heuristic values.
pub fn get_max_rounding_error(goal: &State) -> f64 {
    goal.tiles().len() as f64 / 65536.0
}

pub fn evaluate_heuristic(criterion: &Criterion, tiles: &[u32], goal: &State) -> f64 {
    let cols = goal.shape().cols();
    let mut goal_cells = vec![0; tiles.len()];
    goal.tiles().iter().enumerate().for_each(|(cell, &tile)| goal_cells[tile as usize] = cell);
    let locate_cell = |cell: usize| [cell / cols, cell % cols];
    let position_pairs: Vec<_> = (0..tiles.len())
        .filter(|&cell| tiles[cell] != 0)
        .map(|cell| (locate_cell(cell), locate_cell(goal_cells[tiles[cell] as usize])))
        .collect();
    let sum = |cost: fn(f64, f64) -> f64| -> f64 {
        let compute_difference = |a: usize, b: usize| a.abs_diff(b) as f64;
        position_pairs
            .iter()
            .map(|(position, goal_position)| {
                cost(
                    compute_difference(position[0], goal_position[0]),
                    compute_difference(position[1], goal_position[1]),
                )
            })
            .sum()
    };
    match criterion {
        Criterion::Uniform => 0.0,
        Criterion::Misplaced => sum(|rows, cols| (rows + cols).min(1.0)),
        Criterion::Manhattan => sum(|rows, cols| rows + cols),
        Criterion::Euclidean => sum(|rows, cols| (rows * rows + cols * cols).sqrt()),
        Criterion::LinearConflict => {
            sum(|rows, cols| rows + cols) + 2.0 * count_conflicting_tiles(&position_pairs) as f64
        }
        other => panic!("{other} has no formula"),
    }
}

/// Sums over rows and columns: the tiles whose goal is in the line, minus their longest increasing
/// subsequence.
fn count_conflicting_tiles(position_pairs: &[([usize; 2], [usize; 2])]) -> usize {
    let mut conflict_count = 0;
    for axis in 0..2 {
        let mut in_goal_line: Vec<_> =
            position_pairs.iter().filter(|pair| pair.0[axis] == pair.1[axis]).collect();
        in_goal_line.sort_by_key(|(position, _)| position[axis]);
        for line in in_goal_line.chunk_by(|a, b| a.0[axis] == b.0[axis]) {
            let mut subsequence_lengths: Vec<usize> = Vec::new();
            for (_, goal_position) in line {
                let predecessors = line
                    .iter()
                    .zip(&subsequence_lengths)
                    .filter(|(other, _)| other.1 < *goal_position);
                subsequence_lengths
                    .push(1 + predecessors.map(|(_, &length)| length).max().unwrap_or(0));
            }
            conflict_count += line.len() - subsequence_lengths.iter().max().unwrap();
        }
    }
    conflict_count
}

/// Returns the expanded, generated, enqueued and max queue counts, for a `criterion` with integer
/// values. Ties go to the larger g and then the newest board. A node's parent is never generated.
pub fn compute_astar_counts(criterion: &Criterion, start: &[u32], goal: &State) -> [u64; 4] {
    let [mut expanded, mut generated, mut enqueued, mut max_queue] = [0, 0, 1, 1];
    let mut best_costs = HashMap::from([(start.to_vec(), 0)]);
    let mut open = HashSet::from([start.to_vec()]);
    let mut heap = BinaryHeap::from([(Reverse(0), 0, 0, start.to_vec(), Tiles::new())]);
    loop {
        let (_, g, _, tiles, parent) = heap.pop().expect("the board is solvable");
        if !open.remove(&tiles) {
            continue;
        }
        if tiles == goal.tiles() {
            return [expanded, generated, enqueued, max_queue];
        }
        expanded += 1;
        for child in list_neighbors(&tiles, goal.shape().cols()).filter(|child| *child != parent) {
            generated += 1;
            if best_costs.get(&child).is_none_or(|&previous_g| g + 1 < previous_g) {
                enqueued += 1;
                best_costs.insert(child.clone(), g + 1);
                open.insert(child.clone());
                let f = g + 1 + evaluate_heuristic(criterion, &child, goal) as u32;
                heap.push((Reverse(f), g + 1, enqueued, child, tiles.clone()));
            }
        }
        max_queue = max_queue.max(open.len() as u64);
    }
}
