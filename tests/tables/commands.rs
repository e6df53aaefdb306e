//! `tables`, and the options of `solve` and `bench` that use pattern databases.

use std::collections::{HashMap, HashSet};
use std::fs;

use serde_json::{Value, json};

use crate::cache_directory::{BOARD, CACHE_FILE_NAME, CacheDirectory};
use crate::common::{parse_state, replay_moves};

const DEPTH_80_BOARD: &str = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1";

fn format_6x6_board() -> String {
    Vec::from_iter((1..36).chain([0]).map(|tile| tile.to_string())).join(" ")
}

#[test]
fn tables_are_listed_and_chosen_by_size_goal_and_tier() {
    let directory = CacheDirectory::new();
    assert!(
        directory.run_successfully("tables list").stderr.contains("no pattern databases")
            && !directory.cache_path().exists()
    );
    assert!(
        directory
            .run_successfully("tables build --size 3x4 --tier small --threads 2")
            .stdout
            .contains(CACHE_FILE_NAME)
    );
    directory.run_successfully("tables build --size 3x3");
    directory.run_successfully("tables build --goal 123804765");
    let listed = directory.run_successfully("tables list").stdout;
    assert!(
        listed.contains(directory.cache_path().join(CACHE_FILE_NAME).to_str().unwrap())
            && listed.contains(" kB")
    );
    for (filter, count) in [
        ("", 3),
        ("--size 3x4", 1),
        ("--size 4x3 --goal blank-first", 1),
        ("--size 4x4", 0),
        ("--goal standard", 2),
        ("--goal snail", 1),
        ("--goal 123804765", 1),
        ("--tier large", 2),
        ("--size 3x3 --tier small", 2),
    ] {
        for action in ["list", "verify"] {
            let output = directory.run_successfully(&format!("tables {action} {filter}"));
            assert_eq!(
                output.stdout.matches(".tilestar-tables").count(),
                count,
                "{filter}: {output:?}"
            );
        }
    }
    directory.run_successfully("tables remove --size 3x3");
    assert_eq!(directory.list_files(), [CACHE_FILE_NAME]);
}

#[test]
fn remove_deletes_only_tilestars_files() {
    let directory = CacheDirectory::new();
    directory.run_successfully("tables build --size 2x3");
    let user_files =
        ["4x3-blank0-small.tilestar-tables.bak", "4x3-blank0-small.txt", "my.tilestar-tables"];
    // Names that tilestar could have written, on any version.
    let cache_file_stems = ["1x1-blank0-large", "4x4-blank15-small", "5x1-blank3-tiny"];
    for name in cache_file_stems
        .map(|stem| format!("{stem}.tilestar-partial"))
        .iter()
        .map(|item| &**item)
        .chain(user_files)
    {
        fs::write(directory.cache_path().join(name), "text").unwrap();
    }
    assert_eq!(directory.run("tables verify", &[]).code, 1);
    assert_eq!(directory.run_successfully("tables remove").stdout.lines().count(), 4);
    assert_eq!(directory.list_files(), user_files);
}

#[test]
fn invalid_options_are_rejected_before_any_output() {
    let directory = CacheDirectory::new();
    fs::write(directory.path().join("mixed"), format!("{BOARD}\n{}\n", format_6x6_board()))
        .unwrap();
    for (line, cause) in [
        ("solve mixed --heuristic pdb --format csv", "up to 25 cells, not 6x6"),
        ("bench mixed --solvers manhattan,idastar:pdb", "up to 25 cells, not 6x6"),
        ("tables build --size 6x6", "up to 25 cells, not 6x6"),
        ("tables build --tier tiny", "a larger tier"),
        ("tables build --size 4x4 --goal 1230", "--goal"),
        ("tables remove --goal sideways", "--goal"),
        ("solve 1230 --tier giant", "small, large"),
        ("solve 1230 --tier small --heuristic manhattan", "--tier"),
        ("bench --tier small", "--tier"),
        ("bench fifteen --size 3x3", "3x3"),
        ("bench fifteen --goal snail", "--goal"),
        ("solve 1230 --all --algorithm greedy", "--all"),
        ("solve 1230 --all --weight 2", "--all"),
    ] {
        directory.run(line, &[]).assert_refused(cause);
    }
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
}

#[test]
fn all_lists_every_optimal_solution_in_each_format() {
    let (directory, hardest) = (CacheDirectory::new(), "867254301");
    let records =
        directory.run_successfully(&format!("solve {hardest} --all --format json")).parse_records();
    let moves = Vec::from_iter(records.iter().map(|record| record["moves"].as_str().unwrap()));
    assert_eq!([moves.len(), HashSet::<&&str>::from_iter(&moves).len()], [40, 40]);
    let text = directory.run_successfully(&format!("solve {hardest} --all")).stdout;
    let csv = directory
        .run_successfully(&format!("solve {hardest} --all --heuristic manhattan --format csv"))
        .stdout;
    assert!(text.contains("40 shortest solutions of 31 moves") && csv.lines().count() == 41);
    for letters in moves {
        assert_eq!(replay_moves(&parse_state(hardest), letters).0, [1, 2, 3, 4, 5, 6, 7, 8, 0]);
        assert!(
            text.contains(&format!("  {letters}\n"))
                && csv.contains(&format!("true,31,{letters},"))
        );
    }

    fs::write(directory.path().join("boards"), "0321\n1230\n2130\n").unwrap();
    let output = directory.run("solve boards --all --format json", &[]);
    let actual = Vec::from_iter(
        output.parse_records().iter().map(|item| json!([item["name"], item["moves"]])),
    );
    let expected = json!([["1", "DRULDR"], ["1", "RDLURD"], ["2", ""], ["3", null]]);
    assert_eq!((output.code, json!(actual)), (1, expected));
}

#[test]
fn a_time_limit_reports_the_proven_bound() {
    let directory = CacheDirectory::new();
    for (options, advice) in
        [("", "longer --time-limit"), ("--all", "longer"), ("--tier large", "tables build")]
    {
        let output = directory
            .run(&format!("solve --time-limit 50ms --format json {options}"), &[DEPTH_80_BOARD]);
        let bound = output.parse_record()["lower_bound"].as_u64().unwrap();
        assert!(
            output.code == 3 && (58..=80).contains(&bound) && bound.is_multiple_of(2),
            "{output:?}"
        );
        assert!(
            output.stderr.contains(&format!("shorter than {bound} moves"))
                && output.stderr.contains(advice)
        );
        assert!(!output.stderr.contains(['\r', '\u{1b}']), "progress is for terminals: {output:?}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_during_a_build_is_exit_130_and_leaves_no_file() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    crate::common::signals::reset_inherited_signals();
    for (line, arguments, message) in [
        (
            "solve --tier large",
            &[DEPTH_80_BOARD][..],
            "Interrupted; no solution is shorter than 58",
        ),
        ("tables build", &[], ""),
        ("bench fifteen --solvers auto --tier large", &[], ""),
    ] {
        let directory = CacheDirectory::new();
        let mut command = directory.build_command(line, arguments);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let first_line =
            BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        assert!(
            first_line.starts_with("Building the large pattern databases for 4x4"),
            "{first_line}"
        );
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let output = crate::common::command::CommandOutput::from(child.wait_with_output().unwrap());
        assert!(
            output.code == 130
                && output.stdout.contains(message)
                && directory.list_files().is_empty(),
            "{output:?}"
        );
    }
}

#[test]
fn bench_uses_fixed_tier_and_records_it() {
    let directory = CacheDirectory::new();
    let boards = directory.run_successfully("generate --size 3x4 --count 6").stdout;
    fs::write(directory.path().join("suite.csv"), boards).unwrap();
    let bench = |options: &str| {
        let solvers = "--solvers auto,pdb,idastar:pdb";
        directory
            .run_successfully(&format!("bench suite.csv {solvers} --out out --force {options}"));
        let mut reader = csv::Reader::from_path(directory.path().join("out/results.csv")).unwrap();
        let mut rows: Vec<HashMap<String, String>> =
            reader.deserialize().map(Result::unwrap).collect();
        let is_nondeterministic = |name: &str| name.starts_with("seconds") || name == "run";
        rows.iter_mut().for_each(|row| row.retain(|name, _| !is_nondeterministic(name)));
        assert!(rows.iter().all(|row| row["optimal"] == "true" && row["heuristic"] == "pdb"));
        let info = fs::read(directory.path().join("out/run.json")).unwrap();
        (rows, serde_json::from_slice::<Value>(&info).unwrap()["tables"].take())
    };
    let (default_run, tiny_run) = (bench("--threads 1"), bench("--tier tiny"));
    assert_eq!(default_run, bench("--threads 4 --tier small"));
    assert!(default_run.0 != tiny_run.0 && tiny_run.1[0]["tier"] == "tiny");
    let bytes = default_run.1[0]["bytes"].as_u64().unwrap();
    assert_eq!(
        default_run.1,
        json!([{"size": "3x4", "blank": [2, 3], "tier": "small", "bytes": bytes}])
    );
    assert!(
        (bytes..bytes + 200)
            .contains(&directory.cache_path().join(CACHE_FILE_NAME).metadata().unwrap().len())
    );
}

#[test]
fn anytime_search_skips_build_beyond_time_limit() {
    let directory = CacheDirectory::new();
    let boards = directory.run_successfully("generate --size 5x5 --count 1 --seed 1").stdout;
    fs::write(directory.path().join("suite.csv"), boards).unwrap();
    let message = directory.run_successfully("solve suite.csv --tier large").stderr;
    assert!(!message.contains("Building"), "{message}");
}
