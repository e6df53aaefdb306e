//! Tests of the PDBs and of the IDA* variants against breadth-first search.

use std::collections::VecDeque;

use ahash::RandomState;

use super::canonical_goal::CanonicalGoal;
use super::cell_masks::iterate_cells;
use super::database::Database;
use super::distance_decoder::{AbstractState, DistanceDecoder};
use super::permutation_rank::{self, MAX_TILES};
use super::tier::Tier;
use crate::search::ida_star::{BeamLookahead, IdaStar, IdaStarConfig};
use crate::search::{Budget, Cores, Limits, Search};
use crate::tiles::domain::TileDomain;
use crate::tiles::heuristics::{TileDistance, TileDistanceHeuristic};
use crate::tiles::packed_state::PackedState;
use crate::tiles::{Goal, Move, Shape, State, move_pruning};

/// The blank's cell, then the cell of each of a pattern's tiles.
type Positions = [u8; MAX_TILES + 1];

/// Returns the distance of each abstract state from the goal, counting only moves of pattern tiles.
fn compute_bfs_distances(
    CanonicalGoal { shape, blank }: CanonicalGoal,
    goal_cells: u32,
) -> Vec<(Positions, u8)> {
    let mut goal = [u8::MAX; _];
    goal.iter_mut()
        .zip([blank].into_iter().chain(iterate_cells(goal_cells)))
        .for_each(|(position, cell)| *position = cell as u8);
    let mut visited = std::collections::HashSet::with_hasher(RandomState::with_seed(0));
    let (mut queue, mut distances) = (VecDeque::from([(goal, 0)]), Vec::new());
    while let Some((positions, distance)) = queue.pop_front() {
        if !visited.insert(positions) {
            continue;
        }
        distances.push((positions, distance));
        for cell in Move::ALL.iter().filter_map(|&step| shape.neighbor(positions[0].into(), step)) {
            let mut next: Positions = positions;
            if let Some(tile) = positions.iter().position(|&position| usize::from(position) == cell)
            {
                next.swap(0, tile);
                queue.push_back((next, distance + 1));
            } else {
                next[0] = cell as u8;
                queue.push_front((next, distance));
            }
        }
    }
    distances
}

fn assert_pdb_matches_bfs(canonical_goal: CanonicalGoal, goal_cells: u32) {
    let mut database = Database::allocate(canonical_goal, &[vec![goal_cells]]).unwrap();
    database.build(&Cores::new(2), &Budget::start(&Limits::default())).unwrap();
    let (pattern, tile_count) = (&database.views[0][0], goal_cells.count_ones() as usize);
    let expected_distances = compute_bfs_distances(canonical_goal, goal_cells);
    for (sample_index, &(positions, distance)) in expected_distances.iter().enumerate() {
        let (blank, positions) = (usize::from(positions[0]), &positions[1..=tile_count]);
        let set = positions.iter().map(|cell| 1 << cell).sum();
        let mut permutation: [u8; MAX_TILES] = std::array::from_fn(|tile| tile as u8);
        permutation[..tile_count].sort_by_key(|&tile| positions[usize::from(tile)]);
        let cohort = database.index.get_cohort(&pattern.space, set, blank);
        let rank = permutation_rank::rank_permutation(&permutation[..tile_count]);
        let bit = database.get_bit(pattern.get_row_offset(rank) + cohort);
        assert_eq!(
            bit,
            distance >> 1 & 1,
            "{canonical_goal:?} {goal_cells:b}: {positions:?}, blank {blank}"
        );
        // Full decoding is slow and reads only the bits checked above, so a sample suffices.
        if sample_index % (1 + expected_distances.len() / 200) == 0 {
            let mut decoders = [DistanceDecoder::new(
                &database,
                pattern,
                AbstractState { set, blank, permutation, rank },
            )];
            DistanceDecoder::decode_all(&mut decoders);
            assert_eq!(decoders[0].distance, distance, "{canonical_goal:?} {goal_cells:b}");
        }
    }
}

#[test]
fn pdb_entries_match_bfs_distances() {
    let sizes =
        [("2x2", 3), ("2x3", 5), ("4x2", 7), ("3x3", 8), ("2x5", 6), ("3x4", 4), ("1x7", 6)];
    let larger_sizes = [("4x4", 4), ("5x5", 3), ("2x12", 3), ("12x2", 3), ("25x1", 3), ("1x25", 3)];
    for (size, max_tile_count) in sizes.into_iter().chain(larger_sizes) {
        let shape: Shape = size.parse().unwrap();
        for tile_count in 1..=max_tile_count {
            let mut shuffled_cells = Vec::from_iter(0..shape.cells());
            shuffled_cells.sort_by_key(|cell| (cell + 7 * tile_count).pow(3) % 31);
            let goal_cells = shuffled_cells[1..=tile_count].iter().map(|cell| 1 << cell).sum();
            assert_pdb_matches_bfs(CanonicalGoal { shape, blank: shuffled_cells[0] }, goal_cells);
        }
    }
}

fn assert_partitions_are_valid(shape: Shape, blanks: impl Iterator<Item = usize>) {
    for blank in blanks {
        let mut tiles = Vec::from_iter(0..shape.cells() as u32);
        tiles.swap(0, blank);
        let canonical_goal = CanonicalGoal::from_goal(&State::new(shape, tiles).unwrap()).0;
        let bytes = [Tier::Small, Tier::Large].map(|tier| {
            let patterns = canonical_goal.select_patterns(tier);
            for (view, patterns) in canonical_goal.views().iter().zip(&patterns) {
                let mut goal_cells =
                    Vec::from_iter(patterns.iter().flat_map(|&set| iterate_cells(set)));
                goal_cells.sort_unstable();
                assert!(
                    goal_cells
                        .into_iter()
                        .eq((0..shape.cells()).filter(|&cell| cell != view.blank))
                );
            }
            Database::allocate(canonical_goal, &patterns).unwrap().bits.len()
        });
        assert!(bytes[0] + bytes[1] < 256_000_000, "{canonical_goal:?} takes {bytes:?}");
    }
}

#[test]
fn each_tile_is_in_one_pattern_and_both_cached_tiers_fit_the_limit() {
    for size in ["4x4", "2x8", "3x5", "3x6", "4x5"] {
        assert_partitions_are_valid(size.parse().unwrap(), [0, 1, 6].into_iter());
    }
}

#[test]
#[ignore = "slow: run it with --release"]
fn every_shape_has_valid_partitions() {
    for (rows, cols) in (1..=5).flat_map(|rows| (rows..=25 / rows).map(move |cols| (rows, cols))) {
        let quadrant =
            (0..rows * cols).filter(|cell| 2 * (cell / cols) < rows && 2 * (cell % cols) < cols);
        assert_partitions_are_valid(Shape::new(rows, cols).unwrap(), quadrant);
    }
}

/// PDBs are exact on these shapes, so the test uses weaker heuristics to get large iterations.
#[test]
fn lookahead_fringe_and_parallel_iterations_match_bfs_distance() {
    let (limits, cores) = (Limits::default(), [1, 3].map(Cores::new));
    let mut differing_counts = [0; 6];
    for shape in ["2x3", "3x2", "2x4", "4x2", "3x3"].map(|size| size.parse::<Shape>().unwrap()) {
        let build_board = |positions: &Positions| {
            let mut tiles = vec![0; shape.cells()];
            (0..shape.cells()).for_each(|tile| tiles[usize::from(positions[tile])] = tile as u32);
            State::new(shape, tiles).unwrap()
        };
        for blank in 0..shape.cells() {
            let expected_distances = compute_bfs_distances(
                CanonicalGoal { shape, blank },
                ((1 << shape.cells()) - 1) ^ 1 << blank,
            );
            let goal = build_board(&expected_distances[0].0);
            let boards = expected_distances.iter().rev().step_by(expected_distances.len() / 3);
            for ((positions, distance), (metric, threshold_increment)) in
                boards.flat_map(|sample| {
                    [(sample, (TileDistance::Manhattan, 2)), (sample, (TileDistance::Misplaced, 1))]
                })
            {
                let (domain, heuristic) =
                    (&TileDomain::new(&goal), &TileDistanceHeuristic::<u64>::new(metric, &goal));
                let search =
                    Search { domain, heuristic, budget: &Budget::start(&limits), trace: None };
                // The smaller fringe overflows during the search; the larger one rarely does.
                let variants =
                    [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1 << 13), (0, 0, 1 << 24)];
                let counts = variants.map(|(lookahead, cores_index, fringe_bytes)| {
                    let mut config = IdaStarConfig::new(cores[cores_index].clone())
                        .with_move_pruning(|_| move_pruning::select_fsm(u64::MAX))
                        .with_fringe(fringe_bytes);
                    config.min_level_width = 8;
                    if threshold_increment == 2 {
                        config = config.with_parity_rounding();
                    }
                    if lookahead == 1 {
                        config = config.with_lookahead(BeamLookahead::SameHeuristic);
                    }
                    let mut start = build_board(positions);
                    let packed = &u64::pack(&start);
                    let outcome =
                        search.run_to_end(packed, IdaStar::new(domain, heuristic, packed, config));
                    let path = outcome.path.unwrap();
                    assert_eq!([path.len() as u64, outcome.lower_bound], [u64::from(*distance); 2]);
                    assert!(
                        path.iter()
                            .all(|&action| start.apply(Move::ALL[usize::from(action)]).is_some())
                    );
                    assert_eq!(start, goal);
                    outcome.stats.expanded
                });
                (0..6).for_each(|variant| {
                    differing_counts[variant] += u32::from(counts[variant] != counts[0])
                });
            }
        }
    }
    assert!(
        differing_counts[1..].iter().all(|&count| count >= 10),
        "boards on which each variant changed the expansion count: {differing_counts:?}"
    );
}

#[test]
fn fringe_search_falls_back_to_ida_star_at_memory_limit() {
    let start: State = "14 9 6 2/13 8 3 0/12 1 10 11/5 4 15 7".parse().unwrap();
    let goal = Goal::standard(start.shape());
    let (domain, heuristic) = (
        &TileDomain::new(&goal),
        &TileDistanceHeuristic::<u64>::new(TileDistance::Manhattan, &goal),
    );
    let [unconstrained_bytes, constrained_bytes] = [1 << 26, 100_000].map(|bytes| {
        let limits = Limits { memory: Some(bytes), ..Limits::default() };
        let search = Search { domain, heuristic, budget: &Budget::start(&limits), trace: None };
        let config = IdaStarConfig::new(Cores::new(1))
            .with_move_pruning(|_| move_pruning::select_fsm(u64::MAX))
            .with_parity_rounding()
            .with_fringe(1 << 26);
        let packed = &u64::pack(&start);
        let outcome = search.run_to_end(packed, IdaStar::new(domain, heuristic, packed, config));
        assert_eq!((outcome.path.unwrap().len(), outcome.lower_bound), (50, 50));
        outcome.stats.peak_bytes
    });
    assert!(
        constrained_bytes <= 100_000 && unconstrained_bytes > 100_000,
        "{constrained_bytes} {unconstrained_bytes}"
    );
}
