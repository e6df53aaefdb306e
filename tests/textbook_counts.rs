//! Recomputes the node counts in `docs/textbook.md`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use ahash::AHashMap;
use tilestar::tiles::generate::Sampler;
use tilestar::{Algorithm, Criterion, Puzzle, State};

const PAGE: &str = include_str!("../docs/textbook.md");
const GOAL: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 0];

fn generate_boards(depth: u32) -> Vec<State> {
    let goal: State = "123456780".parse().unwrap();
    Sampler::new(&goal, 100, 0).at_depth(depth).map(Result::unwrap).collect()
}

/// Returns the start of the table row for `depth`: the mean counts of BFS (column 0), misplaced
/// tiles (1) and Manhattan distance (2).
fn format_row(depth: u32, count: impl Fn(&State, usize) -> u64) -> String {
    let boards = generate_boards(depth);
    let mean = |column| (boards.iter().map(|board| count(board, column)).sum::<u64>() + 50) / 100;
    format!("| {depth} | {} | {} | {} |", mean(0), mean(1), mean(2))
}

fn assert_page_contains(lines: Vec<String>) {
    assert!(lines.iter().all(|line| PAGE.contains(line)), "\n{}", lines.join("\n"));
}

fn compute_tilestar_rows(depths: RangeInclusive<u32>) -> Vec<String> {
    let count_generated = |board: &State, column: usize| {
        let criterion = [Criterion::Uniform, Criterion::Misplaced, Criterion::Manhattan];
        let algorithm = if column == 0 { Algorithm::Bfs } else { Algorithm::AStar };
        let puzzle =
            Puzzle::new(board.clone(), criterion[column].clone()).with_algorithm(algorithm);
        puzzle.solve().unwrap().stats().generated
    };
    depths.step_by(2).map(|depth| format_row(depth, count_generated)).collect()
}

/// Counts generated nodes by the textbook's conventions: every successor counts, ties are broken
/// first in, first out, and breadth-first search tests for the goal on generation.
fn count_textbook_nodes(start: &State, column: usize) -> u64 {
    let h = |board: &[u8; 9]| -> u8 {
        let tiles = (0..9_u8).zip(board).filter(|&(_, &tile)| tile != 0);
        let distance = tiles.map(|(cell, tile)| {
            (cell / 3).abs_diff((tile - 1) / 3) + (cell % 3).abs_diff((tile - 1) % 3)
        });
        distance.map(|distance| [0, distance.min(1), distance][column]).sum()
    };
    let start: [u8; 9] = std::array::from_fn(|cell| start.tiles()[cell] as u8);
    let (mut best_costs, mut generated) = (AHashMap::from([(start, 0)]), 0);
    let mut frontier = BinaryHeap::from([Reverse((h(&start), 0, 0, start))]);
    loop {
        let Reverse((_, _, g, board)) = frontier.pop().unwrap();
        if board == GOAL {
            return generated;
        } else if best_costs[&board] < g {
            continue;
        }
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        for to in
            (0..9).filter(|to| (blank / 3).abs_diff(to / 3) + (blank % 3).abs_diff(to % 3) == 1)
        {
            let mut child = board;
            child.swap(blank, to);
            generated += 1;
            if column == 0 && child == GOAL {
                return generated;
            } else if best_costs.get(&child).is_none_or(|&best_g| g + 1 < best_g) {
                best_costs.insert(child, g + 1);
                frontier.push(Reverse((g + 1 + h(&child), generated, g + 1, child)));
            }
        }
    }
}

#[test]
fn shallow_rows_match_documentation() {
    assert_page_contains(compute_tilestar_rows(8..=16));
    assert_page_contains(vec![format_row(12, count_textbook_nodes)]);
}

#[test]
#[ignore = "slow: generates over 200 million nodes"]
fn deep_rows_match_documentation() {
    assert_page_contains(compute_tilestar_rows(18..=28));
    assert_page_contains([20, 28].map(|depth| format_row(depth, count_textbook_nodes)).into());
}
