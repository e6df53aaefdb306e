//! `tilestar maze solve` and `tilestar maze generate`.

use std::collections::HashMap;
use std::f64::consts::SQRT_2;

use serde_json::{Value, json};
use tilestar::maze::{Algorithm, Cell, Maze, Query, Rules};

use crate::command::{
    CommandOutput, assert_closed_pipe_is_silent, build_command, run_command, run_with_stdin,
};
use crate::oracle::{compute_optimal_cost, is_approximately_equal, list_neighbors};
use crate::test_directory::TestDirectory;

pub const LESSON: &str = include_str!("../../data/lesson.txt");
const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n..@\n...\n";

fn solve_maze(maze: &str, options: &str) -> CommandOutput {
    run_with_stdin(maze, &format!("maze solve - {options}"))
}

fn solve_to_record(maze: &str, options: &str) -> Value {
    solve_maze(maze, &format!("{options} --format json")).parse_record()
}

/// Returns the exit code and a record for each algorithm. All the algorithms share one solver.
fn solve_with_all_algorithms(maze: &str, options: &str) -> (i32, Vec<Value>) {
    let all = Algorithm::FOR_MAZES.map(Algorithm::name).join(",");
    let output = solve_maze(maze, &format!("{options} --algorithm {all} --format json"));
    assert_eq!(output.parse_records().len(), Algorithm::FOR_MAZES.len(), "{output:?}");
    (output.code, output.parse_records())
}

#[test]
fn json_and_csv_records_are_equal() {
    let json = solve_to_record("S#T/...", "--algorithm astar");
    let expected = json!({
        "name": "stdin", "rows": 2, "cols": 3, "algorithm": "astar", "heuristic": "open-grid",
        "status": "solved", "length": 4, "optimal": true, "lower_bound": 4, "cost": 4,
        "path": [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]], "visits": 7, "expanded": 4,
    });
    let csv = solve_maze("S#T/...", "--algorithm astar --format csv").stdout;
    let row: HashMap<String, String> =
        csv::Reader::from_reader(csv.as_bytes()).deserialize().next().unwrap().unwrap();
    assert_eq!(row.len(), json.as_object().unwrap().len());
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(json[field], *value, "{field}");
        let text = value.to_string().replace("],[", " ").replace(['[', ']', '"'], "");
        assert_eq!(row[field], text, "{field}");
    }
}

#[test]
fn paths_are_valid_and_optimal_flags_match_oracle() {
    let text = run_command("maze generate --size 9x23 --density 0.3 --seed 4", &[]).stdout;
    let Maze { grid, start, target, .. } = text.parse().unwrap();
    let query = Query::new(start.unwrap(), target.unwrap());
    for (diagonal, cuts_corners) in [("none", false), ("1", true), ("sqrt2", true), ("2.5", false)]
    {
        let rules = diagonal.parse::<Rules>().unwrap().cutting_corners(cuts_corners);
        let optimal_cost = compute_optimal_cost(&grid, rules, query, |cost| cost).unwrap();
        let options =
            format!("--diagonal {diagonal} {}", if cuts_corners { "--cut-corners" } else { "" });
        let (_, records) = solve_with_all_algorithms(&text, &options);
        assert_eq!(records[0]["optimal"], true);
        for record in records.iter().filter(|record| record["status"] != "gave-up") {
            let path: Vec<(usize, usize)> = serde_json::from_value(record["path"].clone()).unwrap();
            let path = Vec::from_iter(path.into_iter().map(Cell::from));
            let step = |pair: &[Cell]| {
                list_neighbors(&grid, rules, pair[0])
                    .into_iter()
                    .find(|neighbor| neighbor.0 == pair[1])
                    .unwrap()
                    .1
            };
            let cost = path.windows(2).map(step).sum();
            assert_eq!((path[0], path[path.len() - 1]), (query.from, query.to));
            assert!(is_approximately_equal(cost, record["cost"].as_f64().unwrap()), "{record}");
            assert!(
                record["optimal"] == false || is_approximately_equal(cost, optimal_cost),
                "{record}"
            );
        }
    }
}

#[test]
fn the_start_may_be_the_target() {
    let (code, records) = solve_with_all_algorithms("../..", "--from 0,1 --to 0,1");
    assert_eq!(code, 0);
    for record in records {
        assert_eq!(json!([record["cost"], record["path"]]), json!([0, [[0, 1]]]));
    }
}

#[test]
fn invalid_endpoint_is_reported() {
    for (endpoints, cause) in [
        ("--from 0,3 --to 0,0", "the start 0,3 is in a wall"),
        (
            "--from 0,0 --to 0,1",
            "target 0,1 is in a wall; the row comes first, so did you mean 1,0",
        ),
        ("--from 0,0 --to 9,9", "the target 9,9 is off the map"),
        ("--from 2,1 --to 0,0", "did you mean 1,2?"),
        ("--from -1,0 --to 0,0", "counted from 0"),
        ("--to 0,0", "give --from"),
        ("--from 0,0", "give --to"),
    ] {
        solve_maze(".#.#/...#", &format!("{endpoints} --format csv")).assert_refused(cause);
    }
}

#[test]
fn every_algorithm_reports_unsolvable() {
    let (code, records) = solve_with_all_algorithms(".#.", "--from 0,0 --to 0,2 --diagonal sqrt2");
    assert_eq!(code, 1);
    for result in records {
        let actual = json!([result["status"], result["cost"], result["path"], result["optimal"]]);
        assert_eq!(actual, json!(["unsolvable", null, null, false]));
    }
    assert!(solve_maze("S#T", "").stdout.contains("No path leads"));
}

#[test]
fn corners_are_cut_only_on_request() {
    let cost =
        |cut| solve_to_record(".#/..", &format!("--from 0,0 --to 1,1 --diagonal sqrt2 {cut}"));
    assert_eq!(cost("")["cost"], 2);
    assert_eq!(cost("--cut-corners")["cost"], SQRT_2);
}

#[test]
fn searches_are_independent() {
    let records = solve_maze(LESSON, "--algorithm astar,dfs,astar --format json").parse_records();
    for field in ["path", "cost", "expanded", "visits"] {
        assert_eq!(records[0][field], records[2][field]);
    }
}

#[test]
fn unproven_path_reports_its_cause() {
    let misleading_maze = "T..../...#./...#S/.....";
    for (maze, options, cost, reason) in [
        (misleading_maze, "--diagonal 1", 4, None),
        (misleading_maze, "--diagonal 1 --heuristic manhattan", 5, Some("manhattan overestimates")),
        (".../.#T/S##", "--diagonal 1", 3, None),
        (".../.#T/S##", "--diagonal 3", 5, None),
        (LESSON, "--diagonal 1 --algorithm bfs", 18, None),
        (LESSON, "--diagonal 3 --heuristic manhattan", 25, None),
        (LESSON, "--diagonal 3 --algorithm bfs", 32, Some("bfs finds the fewest steps")),
    ] {
        let options = format!("{options} --cut-corners");
        let actual = solve_to_record(maze, &options);
        assert_eq!(json!([actual["cost"], actual["optimal"]]), json!([cost, reason.is_none()]));
        let verdict = reason.map_or(", proven cheapest.".to_owned(), |reason| {
            format!(", not proven cheapest: {reason}")
        });
        assert!(solve_maze(maze, &options).stdout.contains(&verdict), "{options}");
    }
}

#[test]
fn encoding_and_line_endings_do_not_change_result() {
    let directory = TestDirectory::new();
    let solve_file = |bytes: &[u8]| {
        directory.write("maze", bytes);
        let mut command =
            directory.build_command("maze solve maze --from 0,0 --to 1,2 --format json");
        let result = CommandOutput::from(command.output().unwrap()).parse_record();
        json!([result["rows"], result["cols"], result["cost"], result["path"]])
    };
    for (text, cost) in [(" ##\n   \n# #\n", 3.0), ("0 0 1\n0 0 0\n", 3.0), (MAP, 1.0 + SQRT_2)] {
        let expected = solve_file(text.as_bytes());
        assert_eq!(expected[2].as_f64(), Some(cost));
        let utf16_bytes =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let trimmed = Vec::from_iter(text.lines().map(str::trim_end)).join("\n");
        for variant in [text.replace('\n', "\r\n").into(), trimmed.into_bytes(), utf16_bytes] {
            assert_eq!(solve_file(&variant), expected, "{variant:?}");
        }
    }

    let mut image = Vec::new();
    let mut writer = png::Encoder::new(&mut image, 3, 2).write_header().unwrap();
    writer.write_image_data(&[255, 0, 0, 255, 255, 255]).unwrap();
    drop(writer);
    assert_eq!(solve_file(&image), solve_file(b".##\n...\n"));
}

#[test]
fn bad_files_and_options_are_refused() {
    for (maze, options, cause) in [
        (&*MAP.replace("height 2", "height 3"), "", "height"),
        (&MAP.replace("height 2", "height 1"), "", "height"),
        (&MAP.replace("width 3", "width 4"), "", "width"),
        ("", "", "no maze"),
        ("S.\n?T", "", "line 2"),
        ("S.T", "--cut-corners", "needs diagonal steps"),
        ("S.T", "--diagonal 0.5", "at least 1"),
        ("S.T", "--diagonal 3 --cut-corners --algorithm astar,jps", "use astar"),
        ("S.T", "--algorithm bfs --heuristic manhattan", "bfs takes no heuristic"),
        ("S.T", "--algorithm idastar", "dijkstra"),
    ] {
        solve_maze(maze, options).assert_refused(cause);
    }
    run_command("maze solve absent.txt", &[]).assert_refused("absent.txt");
    run_command("maze generate --density 20", &[]).assert_refused("density");
    run_command("maze generate --size 0x5", &[]).assert_refused("row");
}

#[test]
fn limit_or_incomplete_search_exits_with_3() {
    let empty_maze = run_command("maze generate --size 300 --density 0", &[]).stdout;
    for (maze, options, status) in [
        (&*empty_maze, "--algorithm dijkstra --time-limit 0.000001", "time-limit"),
        (&empty_maze, "--algorithm dijkstra --memory-limit 100K", "memory-limit"),
        ("S#T/...", "--algorithm hill-climbing", "gave-up"),
    ] {
        let output = solve_maze(maze, &format!("{options} --format json"));
        assert!(output.code == 3 && output.parse_record()["status"] == status, "{output:?}");
    }
    assert!(solve_maze(&empty_maze, "").stdout.contains("Too large to draw here"));
}

#[test]
fn the_trace_has_each_expansion() {
    let output = solve_maze(LESSON, "--trace --format json");
    let expansions =
        Vec::from_iter(output.stderr.lines().map(|line| line.parse::<Value>().unwrap()));
    assert_eq!(output.parse_record()["expanded"], expansions.len());
    for expansion in expansions {
        let [row, col, h] = ["row", "col", "h"].map(|name| expansion[name].as_u64().unwrap());
        assert_eq!(h, row.abs_diff(5) + col.abs_diff(10));
    }
}

#[test]
fn a_generated_maze_depends_on_its_seed_and_has_a_path() {
    for kind in ["--perfect", "--density 0.6"] {
        let generate_maze = |seed| {
            run_command(&format!("maze generate --size 11x31 {kind} --seed {seed}"), &[]).stdout
        };
        assert!(generate_maze(1) == generate_maze(1) && generate_maze(1) != generate_maze(2));
        let result = solve_to_record(&generate_maze(1), "");
        assert_eq!(
            json!([result["rows"], result["cols"], result["status"]]),
            json!([11, 31, "solved"])
        );
    }
}

#[test]
fn output_errors_are_handled() {
    assert_closed_pipe_is_silent(build_command("maze generate --size 900", &[]));
    #[cfg(target_os = "linux")]
    for line in ["maze generate", "maze solve S.T"] {
        crate::command::assert_full_disk_is_reported(build_command(line, &[]));
    }
}
