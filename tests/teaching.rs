//! `check`, `audit`, `--trace` and `--animate`, checked against independent searches and replays.
#![cfg(feature = "cli")]

mod common;

use std::collections::HashSet;
use std::fmt::Write;

use common::command::{self, CommandOutput, build_command, run_command, run_with_stdin};
use common::{
    DEPTH_22_BOARD, Distances, build_puzzle, build_state, list_goals, parse_state, replay_moves,
    textbook,
};
use serde_json::{Value, json};
use tilestar::report::animation::{Format, TileAnimation};
use tilestar::tiles::grade::{Audit, ExpansionBounds, HeuristicDefect};
use tilestar::{Criterion, Puzzle, State};

const DEPTH_4_BOARD: &str = "012453786";

fn run_check(board: &str, options: &str, unsplit_arguments: &[&str]) -> (i32, Value) {
    let output = run_command(&format!("check {board} --format json {options}"), unsplit_arguments);
    (output.code, output.parse_record())
}

#[track_caller]
fn assert_fields(record: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(record.get(key), Some(value), "{key} in {record}");
    }
}

#[test]
fn check_grades_validity_and_length() {
    for (options, code, expected) in [
        ("--solution RRDD", 0, json!({"valid": true, "length": 4, "shortest": 4, "optimal": true})),
        ("--solution RLRRDD", 0, json!({"valid": true, "length": 6, "optimal": false})),
        ("--solution RLRRDD --optimal", 1, json!({"valid": true, "shortest": 4})),
        ("--solution RLRRDD --heuristic manhattan", 1, json!({"optimal": false})),
        ("--solution RRDD --optimal", 0, json!({"optimal": true})),
        (
            "--solution RRRD",
            1,
            json!({"valid": false, "first_bad_move": 3, "other_convention": false}),
        ),
        ("--solution RRD", 1, json!({"valid": false, "first_bad_move": null, "shortest": 4})),
        (
            "--solution LLUU",
            1,
            json!({"valid": false, "first_bad_move": 1, "other_convention": true}),
        ),
        ("--solution LLUU --moves tile", 0, json!({"valid": true})),
        ("--solution 1236 --moves tile", 0, json!({"valid": true})),
        ("--solution 1,2,6", 1, json!({"first_bad_move": 3})),
        ("", 0, json!({"valid": null, "shortest": 4})),
    ] {
        let (actual_code, record) = run_check(DEPTH_4_BOARD, options, &[]);
        assert_eq!(actual_code, code, "{options}");
        assert_fields(&record, expected);
    }
    assert_eq!(run_with_stdin("R\nR\nD\nD\n", "check 012453786 --solution-file -").code, 0);
    assert_eq!(run_check("123456780", "--solution", &[""]).0, 0);
    run_command("check 012453786 --solution RRDX", &[]).assert_refused("\"RRDX\" is not a move");
    run_command("check 012453786 --expanded 4", &[]).assert_refused("--heuristic");
    for command in ["check", "solve --algorithm astar"] {
        run_command(&format!("{command} 012453786 --heuristic learned"), &[])
            .assert_refused("applies to beam");
    }
}

#[test]
fn check_reports_unknown_optimal_length() {
    let mut board = common::build_goal(&tilestar::Goal::Standard, "8x8");
    let steps = (0..8000).map(|index| {
        tilestar::Move::ALL[common::hash_numbers(&[index, index, index]) as usize % 4]
    });
    let walk: Vec<_> = steps.filter(|&step| board.apply(step).is_some()).collect();
    let reverse_moves: String = walk.iter().rev().map(|step| step.opposite().letter()).collect();
    let options = "--time-limit 50ms --heuristic manhattan --solution";
    let (code, record) = run_check(&board.to_string(), options, &[&reverse_moves]);
    assert_fields(&record, json!({"valid": true, "shortest": null, "expanded_min": null}));
    // Only a shorter solution, found in time, could prove the solution suboptimal.
    assert!([(3, &Value::Null), (1, &json!(false))].contains(&(code, &record["optimal"])));
}

#[test]
fn expansion_bounds_match_known_values() {
    for (name, min_count, max_count) in [
        ("uniform", 81_751, 106_719),
        ("misplaced", 5_749, 9_122),
        ("euclidean", 1_007, 1_068),
        ("manhattan", 217, 742),
    ] {
        let (code, record) =
            run_check("871602543", &format!("--heuristic {name} --expanded {max_count}"), &[]);
        assert_eq!(code, 0);
        assert_fields(&record, json!({"expanded_min": min_count, "expanded_max": max_count}));
    }
    for (count, code) in [(216, 1), (217, 0), (743, 1)] {
        let options = format!("--heuristic manhattan --expanded {count}");
        assert_eq!(run_check("871602543", &options, &[]).0, code);
    }
    for (count, code) in [("0", 0), ("181,440", 0), ("181439", 1)] {
        let options = format!("--heuristic pdb --expanded {count}");
        assert_eq!(run_check("123456870", &options, &[]).0, code);
    }
}

#[test]
fn expansion_bounds_match_bfs_and_contain_actual_counts() {
    for goal in list_goals("2x3") {
        for (tiles, length) in Distances::from(&goal).sample(1) {
            let from_start = Distances::from(&build_state(tiles, &goal));
            for criterion in &textbook::CRITERIA {
                let count_states_below = |tolerance: f64| {
                    let f = |(tiles, &g): (&Vec<_>, &usize)| {
                        g as f64 + textbook::evaluate_heuristic(criterion, tiles, &goal)
                    };
                    from_start
                        .by_tiles
                        .iter()
                        .map(f)
                        .filter(|&f| f < length as f64 + tolerance)
                        .count() as u64
                };
                let puzzle = build_puzzle(tiles, &goal, criterion);
                let solution = puzzle.solve().unwrap();
                let bounds = ExpansionBounds::from_solution(&puzzle, &solution).unwrap();
                assert_eq!(
                    bounds.range(),
                    count_states_below(-1e-9).max(length as u64)..=count_states_below(1e-9)
                );
                let expanded_count = solution.stats().expanded;
                assert!(
                    bounds.contains_count(expanded_count)
                        && bounds.contains_count(expanded_count + 1),
                    "{puzzle:?}"
                );
            }
        }
    }
}

/// Evaluates `criterion` on `board`, with the blank counted as a tile.
fn evaluate_with_blank(criterion: &Criterion, board: &State, goal: &State) -> f64 {
    let cols = goal.shape().cols();
    let (blank_cell, goal_cell) = (board.blank(), goal.blank());
    let blank_distance = ((blank_cell / cols).abs_diff(goal_cell / cols)
        + (blank_cell % cols).abs_diff(goal_cell % cols)) as f64;
    let blank = if matches!(criterion, Criterion::Misplaced) {
        blank_distance.min(1.0)
    } else {
        blank_distance
    };
    textbook::evaluate_heuristic(criterion, board.tiles(), goal) + blank
}

#[test]
fn count_mismatch_causes_are_diagnosed() {
    let puzzle = Puzzle::new(parse_state(DEPTH_22_BOARD), Criterion::Misplaced);
    let solution = puzzle.solve().unwrap();
    let bounds = ExpansionBounds::from_solution(&puzzle, &solution).unwrap();
    let count = |criterion| {
        Puzzle::new(parse_state(DEPTH_22_BOARD), criterion).solve().unwrap().stats().expanded
    };
    for (count, cause) in [
        (solution.stats().enqueued, "enqueued"),
        (solution.stats().generated + solution.stats().expanded, "generated"),
        (count(Criterion::Manhattan), "manhattan"),
        (1_000_000, "tree-search"),
        (22, "overestimate"),
    ] {
        let causes: Vec<_> =
            bounds.diagnose_count(count).iter().map(|cause| cause.name()).collect();
        assert!(causes.contains(&cause) && causes.len() <= 3, "{count}: {causes:?}, not {cause}");
    }

    // On many boards, counting the blank leaves the expansion count within the bounds.
    let blank =
        Criterion::custom(|board, goal| evaluate_with_blank(&Criterion::Manhattan, board, goal));
    let count = Puzzle::new(parse_state("423871560"), blank).solve().unwrap().stats().expanded;
    let (_, record) =
        run_check("423871560", &format!("--heuristic manhattan --expanded {count}"), &[]);
    assert!(record["causes"].as_array().unwrap().contains(&json!("blank-counted")), "{record}");
}

/// Evaluates a defective linear conflict, which adds 2 for each reversed pair of tiles in a line.
fn evaluate_two_per_pair(board: &State, goal: &State) -> f64 {
    let tiles = board.tiles();
    let mut h = textbook::evaluate_heuristic(&Criterion::Manhattan, tiles, goal);
    for (a, b) in (0..9).flat_map(|b| (0..b).map(move |a| (a, b))) {
        if tiles[b] != 0 && tiles[a] > tiles[b] {
            let cells = [a, b, tiles[a] as usize - 1, tiles[b] as usize - 1];
            let in_line = cells.iter().all(|item| item / 3 == a / 3)
                || cells.iter().all(|item| item % 3 == a % 3);
            h += 2.0 * f64::from(in_line);
        }
    }
    h
}

#[test]
fn audit_detects_common_defects() {
    let goal = parse_state("123456780");
    let bfs = Distances::from(&goal);
    let audit = Audit::of_function(&goal, evaluate_two_per_pair).unwrap();
    let is_overestimate = |(tiles, distance): &(&Vec<u32>, &usize)| {
        evaluate_two_per_pair(&build_state(tiles, &goal), &goal) > **distance as f64
    };
    let distances: Vec<_> =
        bfs.by_tiles.iter().filter(is_overestimate).map(|item| *item.1 as u64).collect();
    assert_eq!(audit.overestimate_count, distances.len() as u64);
    assert_eq!(audit.overestimate.unwrap().distance, distances.into_iter().min());
    assert_eq!((audit.defect, audit.pair_count), (Some(HeuristicDefect::TwoPerPair), 241_920));

    for goal in list_goals("2x3") {
        for criterion in [Criterion::Misplaced, Criterion::Manhattan] {
            let audit = Audit::of_function(&goal, |board, goal| {
                evaluate_with_blank(&criterion, board, goal)
            })
            .unwrap();
            assert_eq!(audit.defect, Some(HeuristicDefect::BlankCounted));
            assert_eq!(audit.overestimate.unwrap().distance, Some(1));
        }
        for criterion in &textbook::CRITERIA {
            let h = |board: &State, goal: &State| {
                textbook::evaluate_heuristic(criterion, board.tiles(), goal)
            };
            let admissible_audit = Audit::of_function(&goal, h).unwrap();
            assert_eq!(
                (admissible_audit.is_admissible(), admissible_audit.is_consistent()),
                (Some(true), Some(true))
            );
        }
        let doubled = |board: &State, goal: &State| {
            2.0 * textbook::evaluate_heuristic(&Criterion::Manhattan, board.tiles(), goal)
        };
        assert_eq!(Audit::of_function(&goal, doubled).unwrap().defect, None);
    }
}

/// Returns `header`, then the result of `row` for each 2x3 board's text, Euclidean estimate and
/// distance.
fn build_table(header: &str, row: impl Fn(&str, f64, usize) -> String) -> String {
    let goal = parse_state("1 2 3/4 5 0");
    let mut text = header.to_owned();
    for (tiles, distance) in Distances::from(&goal).sample(1000) {
        let h = textbook::evaluate_heuristic(&Criterion::Euclidean, tiles, &goal);
        writeln!(text, "{}", row(&build_state(tiles, &goal).to_string(), h, distance)).unwrap();
    }
    text
}

fn run_audit(text: &str) -> (i32, Value) {
    let output = run_with_stdin(text, "audit - --format json");
    (output.code, output.parse_record())
}

#[test]
fn audit_reads_spreadsheet_exports() {
    for text in [
        build_table("board,h\n", |board, h, _| format!("{board},{h}")),
        build_table("", |board, h, _| format!("\"{board}\",{:.2}", h)),
        build_table("\u{feff}My values\r\n\r\nh(n);Board\r\n", |board, h, _| {
            format!("{h:.3};{board}\r\n\r").replace('.', ",")
        }),
        build_table(",board,length,euclid\n", |board, h, distance| {
            format!("0,\"{}\",{distance},{:e}", board.replace('/', "\n"), h as f32)
        }),
        build_table("board\th\n", |board, _, distance| {
            format!("{board}\t{}", distance as f64 + 1e-9)
        }),
    ] {
        let (code, record) = run_audit(&text);
        assert_eq!(code, 0, "{text}");
        assert_fields(
            &record,
            json!({"admissible": true, "consistent": true, "boards": 360, "pairs": 420}),
        );
    }
    for (text, cause) in [
        ("board,h\n123456780,0\n123456708,one\n", "line 3"),
        ("board,h\n123456780,NaN\n", "line 2"),
        ("board,a,b\n123456780,0,0\n", "name exactly one of them h"),
        ("name,board,length\nx,123456780,0\n", "name exactly one of them h"),
        ("board,h\n123456780,0\n123456780,1\n", "two values"),
        ("board,h\n123456780,0\n1230,0\n", "line 3"),
        ("board,h\n123804765,0\n", "--goal"),
        ("", "no row"),
    ] {
        run_with_stdin(text, "audit -").assert_refused(cause);
    }
}

#[test]
fn audit_reports_nearest_counterexample_and_coverage() {
    let format_raised_row = |board: &str, _, distance| {
        format!("{board},{}", distance as f64 + if distance >= 7 { 0.01 } else { 0.0 })
    };
    let (code, record) = run_audit(&build_table("board,h\n", format_raised_row));
    assert_eq!(code, 1);
    assert_fields(&record, json!({"admissible": false, "h": 7.01, "distance": 7, "step_to_h": 6}));

    let (code, record) = run_audit(&build_table("board,h\n", |board, _, distance| {
        format!("{board},{}", if distance == 4 { 0 } else { distance })
    }));
    assert_eq!(code, 1);
    assert_fields(&record, json!({"admissible": true, "consistent": false, "h": 3, "distance": 3}));

    let (code, record) = run_audit("board,h\n123456780,0\n123456708,1\n123456870,9\n120453786,\n");
    assert_eq!(code, 3);
    assert_fields(
        &record,
        json!({"admissible": null, "consistent": null, "boards": 2, "pairs": 1, "unsolvable": 1}),
    );

    assert_fields(&run_audit("1 2/3 0,0,\n1 2/0 3,\n").1, json!({"boards": 1}));

    let (_, record) = run_audit("board,h\n1 2 3 4/5 6 7 8/9 10 11 12/13 0 14 15,3\n");
    assert_fields(&record, json!({"admissible": false, "consistent": null, "distance": 2}));
}

#[test]
fn audit_of_a_truncated_file_is_inconclusive() {
    let text = build_table("board,h\n", |board, _, distance| format!("{board},{distance}"));
    assert_eq!((run_audit(&text).0, run_audit(text.trim_end()).0), (0, 0));
    // Truncate at every byte of a row with a two-digit value, whose neighbors are in the file.
    let (last, others): (Vec<_>, Vec<_>) = text.lines().partition(|row| row.ends_with(",21"));
    let prefix = others.join("\n") + "\n";
    for length in 0..last[0].len() {
        let (code, record) = run_audit(&format!("{prefix}{}", &last[0][..length]));
        assert_eq!((code, &record["consistent"]), (3, &Value::Null), "{length}");
    }
    assert_eq!(run_audit("board,h\n123456780,0\n123456708,5").0, 1);
    assert_eq!(run_audit("board,h\n120453786,2\n123450786,0").0, 1);
}

#[test]
fn audit_of_a_header_without_rows_is_inconclusive() {
    for text in ["board,h\n", "board,h", "name,board,h\r\n\r\n", "board,h\n1234"] {
        let (exit_code, record) = run_audit(text);
        assert_eq!(exit_code, 3, "{text:?}");
        assert_fields(&record, json!({"admissible": null, "consistent": null, "boards": 0}));
    }
}

#[test]
fn check_reads_the_output_of_solve() {
    for board in ["871602543", "123456780", "123456708"] {
        for options in ["text", "json", "csv", "text --trace"] {
            for convention in ["blank", "tile"] {
                let line = format!("solve {board} --moves {convention} --format {options}");
                let output = run_command(&line, &[]).stdout;
                let output =
                    run_with_stdin(&output, &format!("check {board} --optimal --solution-file -"));
                assert_eq!(output.code, 0, "{line}: {output:?}");
            }
        }
    }
}

#[test]
fn a_trace_lists_each_expansion_with_its_true_g_and_h() {
    let output =
        run_command("solve 871602543 --trace --heuristic manhattan --format json --threads 4", &[]);
    let (bfs, goal) =
        (Distances::within(&parse_state(DEPTH_22_BOARD), 22), parse_state("123456780"));
    let (mut expanded_boards, mut previous_f) = (HashSet::new(), 0.0);
    for (line, number) in output.stderr.lines().zip(1..) {
        let step: Value = serde_json::from_str(line).unwrap();
        let board = parse_state(step["board"].as_str().unwrap());
        let (g, h) = (
            bfs.by_tiles[board.tiles()],
            textbook::evaluate_heuristic(&Criterion::Manhattan, board.tiles(), &goal),
        );
        assert_fields(&step, json!({"expansion": number, "g": g, "h": h as u64}));
        assert!(g as f64 + h >= previous_f && expanded_boards.insert(board));
        previous_f = g as f64 + h;
    }
    assert_eq!(output.parse_record()["expanded"], expanded_boards.len());
}

#[test]
fn traces_of_several_boards_keep_their_order() {
    let boards = "name,board\n\"a,b\",123456708\nc,120453786\n";
    let CommandOutput { stdout, stderr, .. } = run_with_stdin(boards, "solve --trace --format csv");
    assert_eq!(stdout.lines().count(), 3);
    let rows = "name,expansion,g,h,board\n\"a,b\",1,0,1,1 2 3/4 5 6/7 0 8\nc,1,0,2,1 2 0/4 5 3/7 8 6\nc,2,1,1,1 2 3/4 5 0/7 8 6\n";
    assert_eq!(stderr, rows);
    let text = run_with_stdin(boards, "solve --trace").stdout;
    let headings: Vec<_> = text.lines().filter(|line| line.starts_with("==")).collect();
    assert_eq!(headings, ["== a,b: trace ==", "== a,b ==", "== c: trace ==", "== c =="]);
    command::assert_closed_pipe_is_silent(build_command(
        "solve --trace --algorithm iddfs",
        &[common::INTRACTABLE_BOARD],
    ));
}

/// Returns the pixels after the last frame, and the total duration in centiseconds.
fn decode_gif(gif: &[u8]) -> (Vec<u8>, u32) {
    let mut decoder = gif::DecodeOptions::new().read_info(gif).unwrap();
    let width = usize::from(decoder.width());
    let (mut pixels, mut time) = (vec![0; width * usize::from(decoder.height())], 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (y, row) in (usize::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into())) {
            pixels[y * width + usize::from(frame.left)..][..row.len()].copy_from_slice(row);
        }
        time += u32::from(frame.delay);
    }
    // Exclude the bottom 33 pixel rows, which hold the caption.
    pixels.truncate(pixels.len() - 33 * width);
    (pixels, time)
}

#[test]
fn animations_end_at_the_goal_on_any_shape() {
    for start in [DEPTH_22_BOARD, "0 1 2 3/", "0/1/2/", "4 1 3/0 2 5"] {
        let puzzle = Puzzle::new(parse_state(start), Criterion::Manhattan);
        let solution = puzzle.solve().unwrap();
        let animation = TileAnimation::new(&solution).unwrap();
        let goal_animation =
            TileAnimation::new(&Puzzle::auto(puzzle.goal().clone()).solve().unwrap());
        let (end, time) = decode_gif(&animation.encode(Format::Gif));
        assert!(end == decode_gif(&goal_animation.unwrap().encode(Format::Gif)).0, "{start}");

        // Each slide in the SVG ends at a key time. Sorted by time, the slides match the solution.
        let svg = String::from_utf8(animation.encode(Format::Svg)).unwrap();
        assert!(svg.contains(&format!("dur=\"{}s\"", f64::from(time) / 100.0)));
        let mut slides = Vec::new();
        for line in svg.lines().filter(|line| line.contains("animateTransform")) {
            let tile: u32 =
                line.rsplit('>').nth(2).unwrap().trim_end_matches("</text").parse().unwrap();
            let times = line.split("keyTimes=\"").nth(1).unwrap().split('"').next().unwrap();
            slides.extend(times.split(';').step_by(2).skip(1).map(|time| (time, tile)));
        }
        slides.sort();
        let letters: String = solution.moves().map(|step| step.letter()).collect();
        assert!(slides.iter().map(|item| item.1).eq(replay_moves(puzzle.start(), &letters).1));
    }
}

#[test]
fn animate_validates_output_before_searching() {
    let directory = tempfile::tempdir().unwrap();
    let path = |name: &str| directory.path().join(name).to_str().unwrap().to_owned();
    let animate = |arguments: &str, name| {
        run_command(&format!("solve {arguments} --animate"), &[&path(name)])
    };
    animate(DEPTH_4_BOARD, "a.png").assert_refused(".svg or .gif");
    animate(DEPTH_4_BOARD, "missing/a.svg").assert_refused("cannot write");
    animate(&common::build_goal(&tilestar::Goal::Standard, "51x51").to_string(), "a.gif")
        .assert_refused("at most 2500 cells");
    assert_eq!(animate("123456870", "a.GIF").code, 1);
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);

    assert_eq!(animate(DEPTH_4_BOARD, "a.GIF").code, 0);
    let written = std::fs::read(path("a.GIF")).unwrap();
    assert!(written.starts_with(b"GIF89a"));
    let long = animate("871602543 --algorithm dfs", "a.GIF");
    assert!(long.code == 3 && long.stderr.contains("at most 10000 moves"), "{long:?}");
    assert_eq!(std::fs::read(path("a.GIF")).unwrap(), written);
}

#[test]
fn closed_pipe_keeps_failed_verdict() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = build_command("check 012453786 --solution RRD", &[]).stdout(writer).output();
    let output = CommandOutput::from(output.unwrap());
    assert_eq!((output.code, &*output.stderr), (1, ""));
}
