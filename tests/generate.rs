//! Seeded boards, from the library and from `tilestar generate`.

#![cfg(feature = "cli")]

mod common;

use std::collections::{HashMap, HashSet};

use common::command::{self, build_command, run_command};
use common::{Distances, build_goal, build_puzzle, list_goals};
use tilestar::api::{Instance, Suite, SuiteOptions};
use tilestar::tiles::generate::{self, DepthError, Sampler};
use tilestar::{Criterion, Goal, State};

fn generate_instances(options: &str) -> Vec<Instance> {
    let output = run_command(&format!("generate {options}"), &[]);
    assert!(
        output.code == 0 && output.stdout.starts_with("name,difficulty,board,goal,length\n"),
        "{output:?}"
    );
    Suite::parse("generated", &output.stdout, &SuiteOptions::default()).unwrap().instances
}

/// Users cite a seed instead of the boards, so these must never change.
#[test]
fn seed_determines_boards() {
    for (options, expected) in [
        ("", ["8 3 7/0 2 1/5 4 6", "7 1 6/8 4 2/3 5 0"]),
        (
            "--size 4x4 --seed 18446744073709551615",
            ["6 0 7 11/2 1 4 14/10 5 9 12/15 3 8 13", "6 13 10 12/1 8 2 4/9 5 15 7/11 14 0 3"],
        ),
        ("--size 1x6 --seed 3", ["0 1 2 3 4 5/", "1 2 0 3 4 5/"]),
        ("--depth 20 --seed 1 --goal snail", ["3 6 5/7 1 8/0 4 2", "3 1 0/8 6 4/2 5 7"]),
        (
            "--size 4x4 --depth 17",
            ["1 2 8 0/5 6 7 3/13 10 12 4/14 9 11 15", "2 3 7 4/1 5 0 8/9 6 14 15/13 12 10 11"],
        ),
        (
            "--size 4x4 --depth 16",
            ["1 9 2 3/6 0 11 4/5 10 8 7/13 14 15 12", "1 3 7 4/5 2 11 8/6 13 12 15/9 0 10 14"],
        ),
        (
            "--size 4x4 --depth 36 --seed 2",
            ["1 10 0 14/5 6 8 4/9 11 2 3/7 13 15 12", "2 3 0 4/8 6 13 10/14 1 7 11/9 5 15 12"],
        ),
        (
            "--size 5x5 --depth 6",
            [
                "1 2 0 4 5/6 7 3 9 10/11 12 8 13 15/16 17 18 14 20/21 22 23 19 24",
                "1 2 3 4 5/6 7 13 8 9/11 12 0 14 10/16 17 18 19 15/21 22 23 24 20",
            ],
        ),
        (
            "--size 5x5 --depth 30",
            [
                "6 1 3 5 14/11 2 8 7 4/16 12 0 10 9/21 17 13 20 15/22 18 23 19 24",
                "1 8 3 4 5/11 2 7 0 10/22 6 12 13 14/18 16 19 9 15/17 21 23 24 20",
            ],
        ),
    ] {
        let cases = generate_instances(&format!("--count 2 {options}"));
        assert_eq!(cases.iter().map(|case| case.board.to_string()).collect::<Vec<_>>(), expected);
    }
}

/// Pearson's chi-squared test, with a margin of five standard deviations.
fn assert_uniform(boards: impl Iterator<Item = State>, category_count: usize) {
    let mut counts = HashMap::new();
    boards.take(50 * category_count).for_each(|board| *counts.entry(board).or_insert(0.0) += 1.0);
    let chi_squared: f64 = counts.values().map(|count| (count - 50.0_f64).powi(2) / 50.0).sum();
    assert_eq!(counts.len(), category_count);
    assert!(
        chi_squared < category_count as f64 + 5.0 * (2.0 * category_count as f64).sqrt(),
        "{chi_squared}"
    );
}

#[test]
fn random_boards_are_solvable_and_equally_likely() {
    for goal in ["1x1", "1x5", "4x1", "2x2", "2x3", "3x2"].into_iter().flat_map(list_goals) {
        let reference = Distances::from(&goal);
        let boards = generate::random(&goal, 1);
        assert_uniform(
            boards.inspect(|item| assert!(reference.by_tiles.contains_key(item.tiles()))),
            reference.by_tiles.len(),
        );
    }
    for goal in ["4x4", "5x8", "100x100"].into_iter().flat_map(list_goals) {
        assert!(generate::random(&goal, 1).take(20).all(|board| board.can_reach(&goal)));
    }
}

#[test]
fn enumerated_depth_is_sampled_uniformly() {
    let goal = build_goal(&Goal::Standard, "3x3");
    let second = |seed| Sampler::new(&goal, 2, seed).at_depth(5).last().unwrap().unwrap();
    assert_uniform((0..).map(second), Distances::within(&goal, 5).layers[5].len());
}

#[test]
fn all_lists_each_board_once_with_its_distance() {
    let small = ["1x1", "1x9", "9x1", "1x40", "2x2", "2x3", "4x2"].into_iter().flat_map(list_goals);
    for goal in small.chain([build_goal(&Goal::Standard, "3x3")]) {
        let mut reference = Distances::from(&goal).by_tiles;
        let boards: Vec<_> = generate::all(&goal).unwrap().collect();
        assert!(boards.is_sorted_by_key(|(_, distance)| distance));
        for (board, distance) in boards {
            assert_eq!(reference.remove(board.tiles()), Some(distance as usize));
        }
        assert!(reference.is_empty());
    }
}

#[test]
fn exhausted_depth_yields_every_board_and_count() {
    for goal in ["1x7", "2x3", "4x4", "6x6"].into_iter().flat_map(list_goals) {
        let mut sampler = Sampler::new(&goal, 10_000, 0);
        for (depth, layer) in (0..).zip(Distances::within(&goal, 6).layers) {
            let mut items: Vec<_> = sampler.at_depth(depth).collect();
            assert_eq!(
                items.pop(),
                Some(Err(DepthError::Exhausted { depth, board_count: layer.len() }))
            );
            let boards = items.into_iter().map(|board| board.unwrap().tiles().to_vec());
            assert_eq!(boards.collect::<HashSet<_>>(), HashSet::from_iter(layer));
        }
    }
}

#[test]
fn walks_give_distinct_boards_at_the_exact_depth() {
    for (size, depth) in [("4x4", 17), ("4x4", 34), ("2x6", 41), ("5x5", 25), ("12x12", 16)] {
        for goal in list_goals(size).iter().step_by(3) {
            let mut sampler = Sampler::new(goal, 8, 5);
            let boards: HashSet<_> = sampler.at_depth(depth).map(Result::unwrap).collect();
            assert_eq!(boards.len(), 8);
            for board in boards {
                let solution =
                    build_puzzle(board.tiles(), goal, &Criterion::Manhattan).solve().unwrap();
                assert_eq!(solution.len(), depth as usize, "{board}");
            }
        }
    }
}

#[test]
fn depth_sample_is_independent_of_other_requests() {
    let goal = build_goal(&Goal::Standard, "4x4");
    let mut reused_sampler = Sampler::new(&goal, 6, 9);
    for depth in [25, 8, 16, 12] {
        let fewer: Vec<_> = Sampler::new(&goal, 3, 9).at_depth(depth).collect();
        assert_eq!(reused_sampler.at_depth(depth).take(3).collect::<Vec<_>>(), fewer);
    }
    assert_eq!(generate_instances("--depth 9,4..6,5..=7"), generate_instances("--depth 4,5,6,7,9"));
}

#[test]
fn output_round_trips_with_shape_goal_and_lengths() {
    for (options, size, count) in [
        ("--all --size 1x1", "1x1", 1),
        ("--all --size 1x4", "1x4", 4),
        ("--all --size 4x1 --goal blank-first", "4x1", 4),
        ("--all --size 2x3 --goal 541023", "2x3", 360),
        ("--all --goal 21/03", "2x2", 12),
        ("--size 3x2 --depth 3..5 --count 2 --goal snail", "3x2", 6),
    ] {
        let cases = generate_instances(options);
        let reference = Distances::from(&build_goal(&cases[0].goal, size));
        assert_eq!(cases.iter().map(|case| &case.name).collect::<HashSet<_>>().len(), count);
        for Instance { board, difficulty, length, .. } in cases {
            let distance = reference.by_tiles[board.tiles()];
            assert_eq!(board.shape().to_string(), size);
            assert_eq!((length, difficulty), (Some(distance as u64), distance.to_string()));
        }
    }
    assert!(
        generate_instances("")
            .iter()
            .all(|case| case.length.is_none() && case.difficulty == "random")
    );
}

#[test]
fn too_few_boards_are_written_and_explained() {
    for (options, code, boards, cause) in [
        ("--depth 31 --count 2", 0, 2, ""),
        ("--depth 31 --count 3", 0, 2, "depth 31 has only 2 boards"),
        ("--depth 31..4294967295 --count 1", 1, 1, "none needs more than 31 moves"),
        ("--size 1x1 --depth 1", 1, 0, "more than 0 moves"),
        ("--size 1x9000 --depth 9000", 1, 0, "more than 8999 moves"),
        ("--size 4x4 --depth 81", 1, 0, "more than 80 moves"),
        ("--size 3x4 --depth 60 --time-limit 50ms", 3, 0, "time limit"),
        ("--size 6x6 --depth 4294967295 --time-limit 50ms --count 1", 3, 0, "time limit"),
    ] {
        let output = run_command(&format!("generate {options}"), &[]);
        assert_eq!((output.code, output.stdout.lines().count() - 1), (code, boards), "{output:?}");
        assert!(
            output.stderr.contains(cause) && output.stderr.is_empty() == cause.is_empty(),
            "{output:?}"
        );
    }
}

#[test]
fn invalid_options_are_rejected() {
    for (options, cause) in [
        ("--all --size 3x4", "too many 3x4 boards"),
        ("--all --depth 3", "cannot be used with"),
        ("--depth 9..3", "smaller depth comes first"),
        ("--depth -1", "number of moves"),
        ("--count 0", "--count"),
        ("--size 3000x3000", "at most"),
        ("--size 4x4 --goal 123456780", "--goal"),
    ] {
        run_command(&format!("generate {options}"), &[]).assert_refused(cause);
    }
}

#[test]
fn output_is_streamed_and_its_failure_reported() {
    command::assert_closed_pipe_is_silent(build_command("generate --count 4000000000", &[]));
    #[cfg(target_os = "linux")]
    command::assert_full_disk_is_reported(build_command("generate", &[]));
}

#[test]
fn seeded_suites_match_their_generator() {
    let lines = include_str!("../scripts/data.sh").lines();
    let commands: Vec<_> =
        lines.filter_map(|item| item.strip_prefix("generate_suite ")?.split_once(' ')).collect();
    assert!(commands.iter().any(|(name, _)| *name == "depths"));
    for (name, options) in commands {
        // The deepest 15-puzzles take seconds to find, and no depth depends on another.
        let fast_options = options.trim_suffix(",50,55,60");
        let mut shipped = Suite::built_in(name).unwrap().instances;
        shipped.retain(|case| case.length < Some(50));
        assert_eq!(shipped, generate_instances(fast_options), "run scripts/data.sh");
    }
}

#[test]
fn eight_puzzle_suite_lengths_match_bfs() {
    let reference = Distances::from(&build_goal(&Goal::Standard, "3x3"));
    let [classic, depths] =
        ["classic", "depths"].map(|name| Suite::built_in(name).unwrap().instances);
    for case in classic.iter().chain(&depths) {
        let distance = reference.by_tiles.get(case.board.tiles()).map(|&distance| distance as u64);
        assert_eq!((case.length, &case.goal), (distance, &Goal::Standard), "{}", case.name);
    }
    let expected = (2..=30).step_by(2).chain([31]);
    let difficulties =
        expected.flat_map(|depth| vec![depth.to_string(); reference.layers[depth].len().min(10)]);
    assert!(depths.iter().map(|case| case.difficulty.clone()).eq(difficulties));
    assert_eq!(depths.iter().map(|case| &case.board).collect::<HashSet<_>>().len(), depths.len());
}
