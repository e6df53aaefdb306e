//! End-to-end tests of `tilestar bench`.
#![cfg(feature = "cli")]

#[cfg(unix)]
#[path = "common/signals.rs"]
mod signals;
#[path = "common/test_directory.rs"]
mod test_directory;

use std::collections::HashMap;
use std::fs;

use test_directory::*;

const METRICS: [&str; 4] = ["nodes_expanded", "max_queue_size", "nodes_enqueued", "seconds"];

#[test]
fn default_run_compares_four_heuristics_on_classic_suite() {
    let directory = TestDirectory::new();
    let run = directory.run_bench("--out out").success();
    assert!(get_stdout(&run).contains("oh boy") && get_stdout(&run).contains("unsolvable"));

    let lengths = ["0", "1", "2", "4", "22", ""].map(|length| [length; 4]).concat();
    assert_eq!(directory.read_column("out/results.csv", "length"), lengths);
    let depth_22_row = &directory.read_rows("out/nodes_expanded.csv")[4];
    for (solver, expected_range) in [
        ("uniform", 81_751..=106_719),
        ("misplaced", 5_749..=9_122),
        ("manhattan", 217..=742),
        ("euclidean", 1_007..=1_068),
    ] {
        assert!(expected_range.contains(&depth_22_row[solver].parse::<u32>().unwrap()), "{solver}");
    }
    for metric in METRICS {
        let csv_path = format!("out/{metric}.csv");
        assert!(
            directory
                .read_text(&csv_path)
                .starts_with("difficulty,uniform,misplaced,manhattan,euclidean\n")
        );
        assert_eq!(
            directory.read_column(&csv_path, "difficulty"),
            ["trivial", "very easy", "easy", "doable", "oh boy", "impossible"]
        );
        for scale in ["log", "linear"] {
            let svg = directory.read_text(&format!("out/{metric}_{scale}.svg"));
            assert!(svg.contains(&format!("({scale} scale)")) && svg.contains("\neuclidean\n"));
            let png = fs::read(directory.path().join(format!("out/{metric}_{scale}.png"))).unwrap();
            assert!(png.starts_with(b"\x89PNG"));
        }
    }
    let manifest: serde_json::Value =
        serde_json::from_str(&directory.read_text("out/run.json")).unwrap();
    assert_eq!(manifest["format"], 1);
    assert_eq!(manifest["limits"]["seconds"], 60.0);
    assert_eq!(manifest["command"], serde_json::json!(["tilestar", "bench", "--out", "out"]));
}

#[test]
fn rows_and_counts_are_independent_of_thread_count() {
    let directory = TestDirectory::new();
    let [single_threaded, multithreaded] = [1, 7].map(|threads| {
        let solvers = "--solvers euclidean,manhattan";
        directory
            .run_bench(&format!("depths {solvers} --threads {threads} --out {threads}"))
            .success();
        directory.read_counts(&threads.to_string())
    });
    assert!(single_threaded.len() > 200);
    assert_eq!(single_threaded, multithreaded);
}

#[test]
fn earlier_results_are_replaced_only_with_force() {
    let directory = TestDirectory::new();
    fs::write(directory.path().join("seconds.csv"), "mine").unwrap();
    fs::write(directory.path().join("notes.txt"), "mine").unwrap();
    assert!(get_stderr(&directory.run_bench("--out .").code(2)).contains("--force"));
    directory.run_bench("no-such-suite --out . --force").code(2);
    assert_eq!(directory.read_text("seconds.csv"), "mine");

    directory.run_bench("--out . --force").success();
    assert_eq!(directory.read_rows("seconds.csv").len(), 6);
    assert_eq!(directory.read_text("notes.txt"), "mine");
}

#[test]
fn each_run_creates_new_dated_directory() {
    let directory = TestDirectory::new();
    for _ in 0..3 {
        directory.run_bench("--solvers manhattan").success();
    }
    assert_eq!(fs::read_dir(directory.path().join("reports")).unwrap().count(), 3);
}

#[test]
fn search_at_limit_has_row_but_is_excluded_from_means() {
    let directory = TestDirectory::with_suite(&format!(
        "difficulty,board\neasy,120453786\nhard,{DEPTH_80_BOARD}\n"
    ));
    let run =
        directory.run_bench("suite.csv --solvers uniform --memory-limit 16M --out out").success();
    assert!(get_stdout(&run).contains("unfinished") && get_stdout(&run).contains("memory limit"));
    assert_eq!(directory.read_column("out/results.csv", "status"), ["solved", "memory-limit"]);
    assert_eq!(directory.read_column("out/nodes_expanded.csv", "uniform")[1], "");
    assert!(directory.read_text("out/nodes_expanded_log.svg").contains("uniform (1 finished)"));
}

#[test]
fn contradicted_known_length_exits_with_1() {
    for (board, length, cause) in [
        ("120453786", 1, "solved it in 2"),
        ("120453786", 4, "solved it in 2"),
        ("123456870", 9, "it is unsolvable"),
        (DEPTH_80_BOARD, 0, "needs at least"),
    ] {
        let directory =
            TestDirectory::with_suite(&format!("name,board,length\nodd,{board},{length}\n"));
        let run = directory.run_bench("suite.csv --memory-limit 16M --out out").code(1);
        assert_eq!(get_stderr(&run).matches(cause).count(), 1, "{}", get_stderr(&run));
        assert_eq!(directory.read_rows("out/results.csv").len(), 4);
    }
}

#[test]
fn duplicate_suites_are_renamed_and_duplicate_solvers_run_once() {
    let directory =
        TestDirectory::with_suite("name,difficulty,board\nx,a,123456708\nx,a,120453786\n");
    directory
        .run_bench("suite.csv suite.csv --solvers manhattan,astar:manhattan --out out")
        .success();
    assert_eq!(directory.read_column("out/results.csv", "case"), ["1", "2", "3", "4"]);
    let means = "difficulty,manhattan\nsuite: a,1.5\nsuite (2): a,1.5\n";
    assert_eq!(directory.read_text("out/nodes_expanded.csv"), means);
}

#[test]
fn suite_is_read_from_standard_input() {
    let directory = TestDirectory::with_suite("871602543");
    let suite = fs::File::open(directory.path().join("suite.csv")).unwrap();
    assert!(
        directory
            .build_command("bench - --out out")
            .stdin(suite)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(directory.read_column("out/nodes_expanded.csv", "manhattan"), ["233"]);
}

#[test]
fn names_are_escaped_in_every_output() {
    let name = "=1+1<b>&;=2\u{1b}[2J../é";
    let directory =
        TestDirectory::with_suite(&format!("name,difficulty,board\n{name},{name},123456708\n"));
    let run = directory.run_bench("suite.csv --out out").success();
    assert!(get_stdout(&run).contains("=1+1<b>") && !get_stdout(&run).contains('\u{1b}'));
    for file in ["results", "coverage", "seconds"] {
        let rows = directory.read_rows(&format!("out/{file}.csv"));
        assert!(rows.iter().flat_map(HashMap::values).all(|cell| !cell.starts_with('=')));
        assert!(!directory.read_text(&format!("out/{file}.csv")).contains(";="));
    }
    let svg = directory.read_text("out/seconds_log.svg");
    assert!(svg.contains("=1+1&lt;b&gt;&amp;") && !svg.contains('\u{1b}'));
    let path = directory.path().join("out/results.csv");
    let row = tilestar::harness::ResultsReader::open(&path).unwrap().next().unwrap().unwrap();
    assert_eq!((&*row.name, &*row.difficulty), (name, name));
}

#[test]
fn every_solver_reports_bounds_consistent_with_optimal_length() {
    let directory = TestDirectory::with_suite("board\n871602543\n");
    let criteria = ["uniform", "misplaced", "manhattan", "euclidean", "linear-conflict", "pdb"];
    let informed_templates = ["idastar:_", "greedy:_", "hill-climbing:_", "astar:_:3"];
    let pairs = informed_templates
        .iter()
        .flat_map(|template| criteria[1..].iter().map(|c| template.replace('_', c)));
    let algorithms = tilestar::Algorithm::FOR_TILES.map(|algorithm| algorithm.name());
    let solvers = format!(
        "{},{},{}",
        criteria.join(","),
        algorithms.join(","),
        Vec::from_iter(pairs).join(",")
    );
    directory.run_bench(&format!("suite.csv --solvers {solvers} --out out")).success();
    let rows = directory.read_rows("out/results.csv");
    assert!(rows.len() >= 30);
    for row in &rows {
        let solver =
            tilestar::api::SolverConfig::parse(Default::default(), &row["solver"]).unwrap();
        assert!(row["optimal"] == "true" || !solver.is_optimal(), "{row:?}");
        assert!(row["optimal"] == "false" || row["length"] == "22", "{row:?}");
        assert!(row["lower_bound"].parse::<u32>().unwrap() <= 22, "{row:?}");
    }
    assert!(rows.iter().any(|row| row["status"] == "gave-up"));
}

#[test]
fn repeats_add_times_and_no_rows() {
    let directory = TestDirectory::with_suite(&format!("board\n871602543\n{DEPTH_80_BOARD}\n"));
    let run =
        directory.run_bench("suite.csv --solvers manhattan --memory-limit 2M --repeat 5 --out out");
    assert!(get_stdout(&run.success()).contains("slowest"));
    assert_eq!(directory.read_column("out/results.csv", "repeats"), ["5", "1"]);
    let row = &directory.read_rows("out/results.csv")[0];
    let times = ["seconds_min", "seconds", "seconds_max"].map(|n| row[n].parse::<f64>().unwrap());
    assert!(times.is_sorted() && times[0] < times[2]);
    assert_stderr_contains(directory.run_bench("--repeat 0"), 2, "from 1");
}

#[test]
fn resume_refuses_another_suite_or_other_settings_and_changes_nothing() {
    let directory = TestDirectory::with_suite("board\n123456708\n120453786\n");
    directory.run_bench("suite.csv --resume --out out").success();
    let read_run_files = || {
        ["results.csv", "run.json", "seconds.csv"].map(|f| directory.read_text(&format!("out/{f}")))
    };
    let before = read_run_files();
    for other in
        ["--solvers bfs", "--time-limit 5", "--memory-limit 1G", "--repeat 2", "--shard 1/2"]
    {
        let cause = format!("differs from this one in {}.", other.split(' ').next().unwrap());
        assert_stderr_contains(
            directory.run_bench(&format!("suite.csv {other} --resume --out out")),
            2,
            &cause,
        );
    }
    directory.write("suite.csv", "board\n123456708\n123405786\n");
    assert_stderr_contains(directory.run_bench("suite.csv --resume --out out"), 2, "in the suite.");
    assert_eq!(read_run_files(), before);

    fs::remove_file(directory.path().join("out/run.json")).unwrap();
    assert_stderr_contains(directory.run_bench("suite.csv --resume --out out"), 2, "another suite");
    directory.write("suite.csv", "Board\r\n1 2 3 4 5 6 7 0 8\r\n120453786");
    assert_stderr_contains(
        directory.run_bench("suite.csv --threads 3 --resume --out out"),
        0,
        "0 of 8 searches",
    );
    assert_eq!(directory.read_text("out/results.csv"), before[0]);
}

#[test]
fn resume_reruns_truncated_row_and_backs_up_edited_file() {
    let directory = TestDirectory::new();
    directory.run_bench("--out out").success();
    let (text, expected_counts) =
        (directory.read_text("out/results.csv"), directory.read_counts("out"));
    for removed_byte_count in [2, 60] {
        directory.write("out/results.csv", &text[..text.len() - removed_byte_count]);
        assert_stderr_contains(directory.run_bench("--resume --out out"), 0, "1 of 24 searches");
        assert_eq!(directory.read_counts("out"), expected_counts);
    }
    let quoted = text.replacen(",doable,", ",\"doable,", 1);
    directory.write("out/results.csv", quoted);
    assert_stderr_contains(directory.run_bench("--resume --out out"), 2, "row 14");

    let annotated = text.replace('\n', ",note\n");
    directory.write("out/results.csv", &annotated);
    assert_stderr_contains(directory.run_bench("--resume --out out"), 0, "results.old-1.csv");
    assert_eq!(
        [directory.read_text("out/results.old-1.csv"), directory.read_text("out/results.csv")],
        [annotated, text]
    );
}

#[cfg(unix)]
mod interruption {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command, ExitStatus, Stdio};
    use std::time::Duration;

    use super::*;

    const LONG_RUN_ARGUMENTS: &str = "suite.csv --solvers idastar --threads 2 --out out";

    /// Starts a run, and returns when two searches have finished and a third is still running.
    fn start_long_run() -> (TestDirectory, Child) {
        let directory =
            TestDirectory::with_suite(&format!("board\n123456708\n{DEPTH_80_BOARD}\n120453786\n"));
        let child = spawn_and_wait_for_rows(&directory, LONG_RUN_ARGUMENTS, 2);
        (directory, child)
    }

    /// Starts `bench`, and returns once it has written `row_count` rows.
    fn spawn_and_wait_for_rows(
        directory: &TestDirectory,
        arguments: &str,
        row_count: usize,
    ) -> Child {
        signals::reset_inherited_signals();
        let mut command = directory.build_command(&format!("bench {arguments}"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let results = directory.path().join("out/results.csv");
        loop {
            let has_exited = child.try_wait().unwrap().is_some();
            if fs::read_to_string(&results).map_or(0, |text| text.matches('\n').count()) > row_count
            {
                return child;
            }
            assert!(!has_exited, "the run ended early");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn signal_and_wait(mut child: Child, signal: &str) -> ExitStatus {
        if child.try_wait().unwrap().is_none() {
            let kill = format!("kill -{signal} {}", child.id());
            Command::new("sh").args(["-c", &kill]).status().unwrap();
        }
        child.wait().unwrap()
    }

    #[test]
    fn repeatedly_interrupted_run_has_each_row_once() {
        let directory = TestDirectory::new();
        let arguments = "depths --solvers misplaced,manhattan,bfs --threads 3";
        directory.run_bench(&format!("{arguments} --out whole")).success();
        let resume = format!("{arguments} --resume --out out");
        let (mut previous_rows, mut interrupted_count) = (String::new(), 0);
        for signal in ["KILL", "INT", "KILL", "TERM", "KILL", "INT", "KILL"] {
            let rows =
                (previous_rows.lines().count() + 30).min(directory.read_counts("whole").len());
            interrupted_count += usize::from(
                !signal_and_wait(spawn_and_wait_for_rows(&directory, &resume, rows), signal)
                    .success(),
            );
            let text = directory.read_text("out/results.csv");
            assert!(previous_rows.lines().all(|line| text.contains(line)), "a row was lost");
            previous_rows = text[..text.rfind('\n').unwrap()].to_owned();
        }
        assert!(interrupted_count > 0);
        directory.run_bench(&resume).success();
        assert_eq!(directory.read_counts("out"), directory.read_counts("whole"));
        let text = directory.read_text("out/results.csv");
        assert!(previous_rows.lines().all(|line| text.contains(line)), "a search was run again");
        assert!(!directory.path().join("out/results.old-1.csv").exists());
    }

    #[test]
    fn locked_directory_is_rejected() {
        let (directory, child) = start_long_run();
        let before = directory.read_text("out/results.csv");
        let runs = [
            directory.run_bench(LONG_RUN_ARGUMENTS),
            directory.run_bench(&format!("{LONG_RUN_ARGUMENTS} --resume")),
            directory.run_bench("--force --out out"),
            directory.run_plot("out --out out"),
        ];
        signal_and_wait(child, "KILL");
        runs.into_iter().for_each(|run| assert_stderr_contains(run, 2, "another tilestar"));
        assert_eq!(directory.read_text("out/results.csv"), before);
    }

    #[test]
    fn a_killed_run_keeps_its_finished_rows() {
        let (directory, mut child) = start_long_run();
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(directory.read_column("out/results.csv", "status"), ["solved"; 2]);
    }

    #[test]
    fn interrupted_run_reports_finished_searches() {
        let (directory, child) = start_long_run();
        assert_eq!(signal_and_wait(child, "INT").signal(), Some(2));
        assert_eq!(directory.read_column("out/results.csv", "case"), ["1", "3"]);
        assert!(directory.read_text("out/seconds_log.svg").contains("2 boards"));
    }

    /// A file size limit causes a partial write, as a full disk does.
    #[test]
    fn full_disk_is_error_and_truncates_no_row() {
        for (blocks, expected_path) in [(4, "results.csv"), (16, "out/")] {
            let directory = TestDirectory::new();
            let script = format!("ulimit -f {blocks}; exec \"$0\" bench --out out");
            let mut shell = assert_cmd::Command::new("sh");
            shell.env(CACHE_ENV_VAR.0, CACHE_ENV_VAR.1);
            let run = shell
                .args(["-c", &script, TILESTAR])
                .current_dir(directory.path())
                .assert()
                .code(2);
            assert!(
                get_stderr(&run).contains("cannot write")
                    && get_stderr(&run).contains(expected_path)
            );
            assert!(directory.read_text("out/results.csv").ends_with('\n'));
            assert!(!directory.read_rows("out/results.csv").is_empty());
        }
    }
}
