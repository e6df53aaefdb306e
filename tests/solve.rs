//! End-to-end tests of `tilestar solve`.

#![cfg(feature = "cli")]

mod common;

use common::command::{self, CommandOutput, build_command, run_command, run_with_stdin};
use common::{
    DEPTH_22_BOARD, Distances, INTRACTABLE_BOARD, build_goal, build_state, parse_state,
    replay_moves,
};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tilestar::Goal;

const FIELDS: &str = "name,rows,cols,algorithm,heuristic,status,length,optimal,lower_bound,moves,\
tiles,expanded,generated,enqueued,max_queue,peak_bytes,seconds";
const UNSOLVABLE: &str = "123456870";

fn create_file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn get_path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

fn select_fields(record: &Value, fields: &str) -> Value {
    fields.split(' ').map(|field| record[field].clone()).collect()
}

#[test]
fn board_is_read_from_arguments_file_or_stdin() {
    let board_file = create_file("8 7 1\n6 0 2\n5 4 3\n");
    for output in [
        run_command("solve --format json 871602543", &[]),
        run_command("solve --format json 8 7 1 6 0 2 5 4 3", &[]),
        run_command("solve --format json", &[DEPTH_22_BOARD]),
        run_command("solve --format json", &[get_path(&board_file)]),
        run_with_stdin("871602543\n", "solve --format json"),
        run_with_stdin("8 7 1\n6 0 2\n5 4 3", "solve --format json -"),
    ] {
        assert_eq!((output.code, output.stderr.as_str()), (0, ""));
        let record = output.parse_record();
        let summary = select_fields(&record, "rows cols status length optimal lower_bound");
        assert_eq!(summary, json!([3, 3, "solved", 22, true, 22]));
        let (end, moved_tiles) =
            replay_moves(&parse_state(DEPTH_22_BOARD), record["moves"].as_str().unwrap());
        assert_eq!(
            (end, json!(moved_tiles)),
            (vec![1, 2, 3, 4, 5, 6, 7, 8, 0], record["tiles"].clone())
        );
    }
}

#[test]
fn text_shows_the_board_the_goal_the_moves_and_the_counts() {
    let output = run_command("solve 120453786 --heuristic manhattan", &[]);
    let words = output.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "1 2 0 1 2 3 4 5 3 4 5 6 7 8 6 7 8 0",
        "2 moves, proven shortest",
        "1. slide 3 up 2. slide 6 up",
        "Where the blank goes: DD",
        "2 expanded, 4 generated, 5 enqueued, max queue 3",
    ] {
        assert!(words.contains(part), "no {part:?} in {}", output.stdout);
    }
    assert!(
        run_command("solve 871602543 --algorithm greedy", &[])
            .stdout
            .contains("not proven shortest")
    );
}

#[test]
fn move_letters_support_tile_convention() {
    let record = run_command("solve 012453786 --moves tile --format json", &[]).parse_record();
    assert_eq!(select_fields(&record, "moves tiles"), json!(["LLUU", [1, 2, 3, 6]]));
    assert!(
        run_command("solve 012453786 --moves tile", &[])
            .stdout
            .contains("Where the tile goes: LLUU")
    );
}

#[test]
fn csv_and_json_records_are_equal() {
    let suite = "name,board\n\"a, \"\"b\"\" é\\\",871602543\ndone,123456780\nno,123456870\n";
    let [as_json, as_csv] = ["json", "csv"].map(|format| {
        run_with_stdin(suite, &format!("solve --heuristic manhattan --format {format}"))
    });
    assert_eq!(as_csv.stdout.lines().next(), Some(FIELDS));
    let rows: Vec<_> = csv::Reader::from_reader(as_csv.stdout.as_bytes()).into_records().collect();
    let records = as_json.parse_records();
    assert_eq!((rows.len(), records.len(), &records[0]["name"]), (3, 3, &json!("a, \"b\" é\\")));
    for (row, record) in rows.into_iter().zip(&records) {
        assert_eq!(record.as_object().unwrap().len(), FIELDS.split(',').count());
        for (field, cell) in FIELDS.split(',').zip(&row.unwrap()) {
            let expected = match &record[field] {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => other.to_string().replace(['[', ']'], "").replace(',', " "),
            };
            assert!(cell == expected || field == "seconds", "{field}: {cell} is not {expected}");
        }
    }
}

#[test]
fn names_are_escaped_for_spreadsheets_and_terminals() {
    let suite = "name,board\n=1+1,123456708\nred\u{1b}[31m,123456870\n";
    assert!(run_with_stdin(suite, "solve --format csv").stdout.contains("\n'=1+1,"));
    assert!(!run_with_stdin(suite, "solve").stdout.contains('\u{1b}'));
    assert!(!run_with_stdin(suite, "solve --format json").stderr.contains('\u{1b}'));
}

#[test]
fn options_select_the_search() {
    for (options, expected) in [
        ("--heuristic uniform", json!(["astar", "uniform", true])),
        ("--criterion misplaced", json!(["astar", "misplaced", true])),
        ("--heuristic manhattan --optimal", json!(["astar", "manhattan", true])),
        ("--heuristic euclidean", json!(["astar", "euclidean", true])),
        (
            "--algorithm astar --heuristic linear-conflict",
            json!(["astar", "linear-conflict", true]),
        ),
        ("--algorithm idastar", json!(["idastar", "manhattan", true])),
        ("--algorithm bfs", json!(["bfs", "uniform", true])),
        ("--algorithm iddfs", json!(["iddfs", "uniform", true])),
        ("--algorithm dfs", json!(["dfs", "uniform", false])),
        ("--algorithm greedy", json!(["greedy", "manhattan", false])),
        ("--weight 5", json!(["astar", "manhattan", false])),
    ] {
        let record =
            run_command(&format!("solve 871602543 --format json {options}"), &[]).parse_record();
        assert_eq!(select_fields(&record, "algorithm heuristic optimal"), expected);
        assert!(record["optimal"] == false || record["length"] == 22, "{record}");
        assert!(record["lower_bound"].as_u64().unwrap() <= 22, "{record}");
    }
}

#[test]
fn goal_and_size_options_are_applied() {
    for (arguments, expected) in [
        ("102345678 --goal blank-first", json!([3, 3, "L"])),
        ("123840765 --goal snail", json!([3, 3, "L"])),
        ("123456780 --goal 123450786", json!([3, 3, "U"])),
        ("123045 --size 2x3", json!([2, 3, "RR"])),
        ("123045 --size 6x1", json!([6, 1, "DD"])),
        ("0 --size 1x1", json!([1, 1, ""])),
    ] {
        let record = run_command(&format!("solve --format json {arguments}"), &[]).parse_record();
        assert_eq!(select_fields(&record, "rows cols moves"), expected);
    }
}

#[test]
fn each_status_has_its_exit_code() {
    for (board, options, status, code) in [
        (UNSOLVABLE, "", "unsolvable", 1),
        (INTRACTABLE_BOARD, "--heuristic uniform --time-limit 20ms", "time-limit", 3),
        (INTRACTABLE_BOARD, "--heuristic uniform --memory-limit 2M", "memory-limit", 3),
        (DEPTH_22_BOARD, "--algorithm hill-climbing", "gave-up", 3),
    ] {
        let output = run_command(&format!("solve --format json {options}"), &[board]);
        let summary = select_fields(&output.parse_record(), "status length moves tiles optimal");
        assert_eq!((output.code, summary), (code, json!([status, null, null, null, false])));
        assert!(output.stderr.contains(if code == 1 { "swapping tiles 7 and 8" } else { "try " }));
        assert_eq!(run_command(&format!("solve {options}"), &[board]).code, code);
    }
}

#[test]
fn the_highest_exit_code_applies() {
    assert_eq!(run_with_stdin("123456870\n123456708\n", "solve").code, 1);
    let output =
        run_with_stdin("871602543\n123456870\n123456708\n", "solve --algorithm hill-climbing");
    assert_eq!(output.code, 3);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("113456780", "repeated"),
        ("missing.txt", "no such file"),
        ("871602543 --size 4x4", "4x4"),
        ("871602543 --goal 1230", "goal"),
        ("871602543 --heuristic psychic", "manhattan"),
        ("871602543 --algorithm bfs --heuristic manhattan", "no heuristic"),
        ("871602543 --algorithm greedy --optimal", "--optimal"),
        ("871602543 --weight 2 --optimal", "--optimal"),
        ("871602543 --weight 0.5", "weight"),
        ("871602543 --weight nan", "weight"),
        ("871602543 --time-limit -1", "--time-limit"),
        ("871602543 --memory-limit lots", "--memory-limit"),
        ("871602543 --threads 0", "--threads"),
    ] {
        run_command(&format!("solve {arguments}"), &[]).assert_refused(cause);
    }
    run_with_stdin("123456780\n123456788\n", "solve").assert_refused("line 2");
    run_with_stdin("", "solve").assert_refused("stdin");
}

#[test]
fn records_keep_the_input_order_on_any_number_of_threads() {
    let distances = Distances::from(&build_goal(&Goal::Standard, "2x4"));
    let mut boards: Vec<_> = distances.sample(15).collect();
    boards.sort_by_key(|(tiles, _)| common::hash_numbers(tiles));
    let input: String =
        boards.iter().map(|item| format!("{}\n", build_state(item.0, &distances.origin))).collect();
    let [single_threaded, multithreaded] = [1, 7].map(|threads| {
        let line = format!("solve --heuristic manhattan --format json --threads {threads}");
        let mut records = run_with_stdin(&input, &line).parse_records();
        records.iter_mut().for_each(|record| record["seconds"] = Value::Null);
        records
    });
    assert_eq!(single_threaded, multithreaded);
    let expected = (1..).zip(&boards).map(|(number, item)| json!([number.to_string(), item.1]));
    assert!(multithreaded.iter().map(|record| select_fields(record, "name length")).eq(expected));
}

#[test]
fn closed_pipe_exits_silently() {
    let suite_file = create_file(&"871602543\n".repeat(5000));
    for format in ["text", "json", "csv"] {
        let line = format!("solve --threads 3 --format {format}");
        command::assert_closed_pipe_is_silent(build_command(&line, &[get_path(&suite_file)]));
    }
    let long_output_command = build_command("solve 871602543 --algorithm dfs --format csv", &[]);
    command::assert_closed_pipe_is_silent(long_output_command);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let suite_file = create_file("871602543\n123456708\n");
    for format in ["text", "json", "csv"] {
        for input in [DEPTH_22_BOARD, get_path(&suite_file)] {
            let line = format!("solve --format {format}");
            command::assert_full_disk_is_reported(build_command(&line, &[input]));
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn default_memory_limit_is_below_ulimit() {
    let script = r#"ulimit -v 200000 && exec "$0" solve "$1" --heuristic uniform --format json"#;
    let mut shell = std::process::Command::new("sh");
    shell.env("TILESTAR_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
    let output = CommandOutput::from(
        shell.args(["-c", script, command::TILESTAR, INTRACTABLE_BOARD]).output().unwrap(),
    );
    assert!(output.code == 3 && output.stderr.contains("try the default solver"), "{output:?}");
    let record = output.parse_record();
    assert!(record["status"] == "memory-limit" && record["expanded"].as_u64() > Some(100_000));
}

#[test]
fn completions_list_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let output = run_command("completions", &[shell]);
        assert!(
            output.code == 0
                && output.stdout.contains("audit")
                && output.stdout.contains("memory-limit")
        );
    }
    run_command("completions cmd", &[]).assert_refused("bash");
    #[cfg(target_os = "linux")]
    command::assert_full_disk_is_reported(build_command("completions bash", &[]));
}

#[test]
fn default_names_are_unique_across_files() {
    let directory = tempfile::tempdir().unwrap();
    for (file, text) in [("a", "1203\n1230"), ("b", "1203\nown: 1230"), ("c", "1203")] {
        std::fs::write(directory.path().join(file), text).unwrap();
    }
    let output = build_command("solve a b c --format json", &[]).current_dir(&directory).output();
    let names = CommandOutput::from(output.unwrap())
        .parse_records()
        .into_iter()
        .map(|item| item["name"].clone());
    assert_eq!(Vec::from_iter(names), ["a: 1", "a: 2", "b: 1", "own", "c"]);
}
