//! Small shapes against exhaustive search, for every goal position of the blank.

use std::collections::{HashMap, HashSet};

use ahash::RandomState;
use tilestar::search::Cores;
use tilestar::tiles::Tier;
use tilestar::{Algorithm, Criterion, Goal, Puzzle, State};

use crate::common::{assert_reaches_goal, build_goal, build_puzzle, build_state, shuffle_tiles};

const SIZES: [&str; 12] =
    ["1x1", "1x2", "2x1", "1x6", "9x1", "1x16", "2x2", "2x3", "3x2", "2x4", "4x2", "3x3"];

/// A board that a breadth-first search reached, trying moves in the order U, D, L, R.
#[derive(Clone, Copy)]
struct BfsNode {
    /// Four bits per cell.
    tiles: u64,
    blank: usize,
    distance: usize,
    shortest_path_count: usize,
    /// The first shortest path, at two bits per move, with the last move in the lowest bits.
    path: u64,
}

/// Returns the boards nearest `origin`, in whole layers, until there are at least `max_count` or no
/// more.
fn run_bfs(origin: &State, max_count: usize) -> Vec<BfsNode> {
    let (cols, cells) = (origin.shape().cols(), origin.shape().cells());
    let tiles = origin.tiles().iter().rev().fold(0, |all, &tile| all << 4 | u64::from(tile));
    let mut nodes = vec![BfsNode {
        tiles,
        blank: origin.blank(),
        distance: 0,
        shortest_path_count: 1,
        path: 0,
    }];
    let mut index = HashMap::with_hasher(RandomState::with_seed(0));
    index.insert(tiles, 0);
    let mut layer = 0..1;
    while !layer.is_empty() && nodes.len() < max_count {
        for node_index in layer.clone() {
            let BfsNode { tiles, blank, distance, shortest_path_count, path } = nodes[node_index];
            let col = blank % cols;
            let legal = [blank >= cols, blank + cols < cells, col > 0, col + 1 < cols];
            for step in (0..4).filter(|&step| legal[step]) {
                let to = [blank.wrapping_sub(cols), blank + cols, blank.wrapping_sub(1), blank + 1]
                    [step];
                let tile = tiles >> (4 * to) & 15;
                let tiles = tiles ^ tile << (4 * to) ^ tile << (4 * blank);
                let child = *index.entry(tiles).or_insert(nodes.len());
                if child == nodes.len() {
                    let (distance, path) = (distance + 1, path << 2 | step as u64);
                    nodes.push(BfsNode { tiles, blank: to, distance, shortest_path_count, path });
                } else if child >= layer.end {
                    nodes[child].shortest_path_count += shortest_path_count;
                }
            }
        }
        layer = layer.end..nodes.len();
    }
    nodes
}

/// Returns one shuffled goal for each position of the blank.
fn generate_goals(size: &str) -> impl Iterator<Item = State> {
    let standard_goal = build_goal(&Goal::Standard, size);
    (0..standard_goal.tiles().len()).map(move |blank| {
        let mut tiles =
            shuffle_tiles(&standard_goal.tiles()[..standard_goal.blank()], blank as u32);
        tiles.insert(blank, 0);
        build_state(&tiles, &standard_goal)
    })
}

/// Asserts that no node's first optimal path ends in a sequence of `data/duplicate-moves.txt`.
/// Every prefix of such a path is also a first optimal path, so no path contains such a sequence.
fn assert_pruning_keeps_optimal_paths(nodes: &[BfsNode]) {
    let encode_suffix =
        |path: u64, moves: usize| path & ((1 << (2 * moves)) - 1) | 1 << (2 * moves);
    let lines = include_str!("../../data/duplicate-moves.txt").lines();
    let longest = lines.clone().map(str::len).max().unwrap();
    let mut pruned = HashSet::with_hasher(RandomState::with_seed(0));
    pruned.extend(lines.map(|line| {
        line.chars().fold(1, |path, letter| path << 2 | "UDLR".find(letter).unwrap() as u64)
    }));
    for BfsNode { path, distance, tiles, .. } in nodes {
        let mut suffixes = (1..=longest.min(*distance)).map(|moves| encode_suffix(*path, moves));
        assert!(!suffixes.any(|suffix| pruned.contains(&suffix)), "pruning loses {tiles:x}");
    }
}

fn assert_solvers_match_bfs(goal: &State, max_count: usize, sample_count: usize) {
    let nodes = run_bfs(goal, max_count);
    assert_pruning_keeps_optimal_paths(&nodes);
    let cells = goal.tiles().len();
    for node in nodes.iter().rev().step_by(nodes.len().div_ceil(sample_count)) {
        let tiles = Vec::from_iter((0..cells).map(|cell| (node.tiles >> (4 * cell) & 15) as u32));
        let pdb = build_puzzle(&tiles, goal, &Criterion::Pdb);
        let with_algorithm = |algorithm| pdb.clone().with_algorithm(algorithm);
        let auto = with_algorithm(Algorithm::Auto).with_cores(Cores::new(2));
        let mut solvers: Vec<Puzzle> = vec![auto.clone()];
        // Building the large tier for a line of 16 cells would take seconds.
        for tier in Tier::ALL.into_iter().filter(|&tier| cells <= 10 || tier < Tier::Large) {
            let estimate = pdb.clone().with_tier(tier).estimate() as usize;
            assert!(estimate <= node.distance && estimate % 2 == node.distance % 2, "{pdb:?}");
            assert!(cells > 9 || estimate == node.distance, "one pattern is exact: {pdb:?}");
            let algorithms = [Algorithm::Auto, Algorithm::AStar, Algorithm::IdaStar];
            solvers.extend(algorithms.map(|algorithm| with_algorithm(algorithm).with_tier(tier)));
        }
        for solver in &solvers {
            let solution = solver.solve().unwrap();
            assert!(solution.len() == node.distance && solution.is_optimal(), "{solver:?}");
            assert_reaches_goal(solver, &solution);
        }
        let all = auto.find_all_optimal(&()).unwrap();
        let distinct: HashSet<_> = all.iter().map(|item| Vec::from_iter(item.moves())).collect();
        assert_eq!([all.len(), distinct.len()], [node.shortest_path_count; 2], "{auto:?}");
        for solution in &all {
            assert!(solution.len() == node.distance && solution.is_optimal(), "{auto:?}");
            assert_reaches_goal(&auto, solution);
        }
    }
}

#[test]
fn shapes_of_up_to_nine_cells_and_lines_match_bfs() {
    for goal in SIZES.into_iter().flat_map(generate_goals) {
        assert_solvers_match_bfs(&goal, usize::MAX, 40);
    }
}

#[test]
fn ten_cell_shapes_match_bfs_on_sample() {
    for goal in ["2x5", "5x2"].into_iter().flat_map(generate_goals) {
        assert_solvers_match_bfs(&goal, 20_000, 10);
    }
    assert_solvers_match_bfs(&generate_goals("5x2").nth(3).unwrap(), usize::MAX, 100);
}

#[test]
#[ignore = "slow: run it with --release"]
fn ten_cell_shapes_match_bfs_at_every_depth() {
    for goal in ["2x5", "5x2"].into_iter().flat_map(generate_goals) {
        assert_solvers_match_bfs(&goal, usize::MAX, 500);
    }
}

#[test]
fn pruning_keeps_optimal_paths_on_shallow_fifteen_puzzles() {
    for goal in generate_goals("4x4") {
        let nodes = run_bfs(&goal, 100_000);
        assert!(nodes[nodes.len() - 1].distance >= 14);
        assert_pruning_keeps_optimal_paths(&nodes);
    }
}

#[test]
fn every_criterion_lists_same_optimal_solutions() {
    let goal = build_goal(&Goal::Standard, "3x3");
    let hardest = *run_bfs(&goal, usize::MAX).last().unwrap();
    let tiles = Vec::from_iter((0..9).map(|cell| (hardest.tiles >> (4 * cell) & 15) as u32));
    let lists = [Criterion::Pdb, Criterion::Manhattan, Criterion::Misplaced, Criterion::Euclidean]
        .map(|criterion| {
            let all = build_puzzle(&tiles, &goal, &criterion)
                .with_cores(Cores::new(3))
                .find_all_optimal(&());
            Vec::from_iter(all.unwrap().iter().map(|item| Vec::from_iter(item.moves())))
        });
    assert_eq!((hardest.distance, lists[0].len()), (31, hardest.shortest_path_count));
    assert!(lists.iter().all(|list| *list == lists[0]));
}
