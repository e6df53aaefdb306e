//! `tilestar bench` on mazes.

use crate::test_directory::{TestDirectory, assert_stderr_contains};

/// The map is not square, so that swapped x and y coordinates are detected.
const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n..@.\n....\n";
const SCENARIO: &str = "version 1
0\tmaps/a.map\t4\t2\t0\t0\t1\t1\t1.41421356
1\tmaps/a.map\t4\t2\t0\t0\t3\t0\t4.41421356
1\tmaps/a.map\t4\t2\t0\t1\t3\t1\t3
";

fn create_directory_with_scenario(text: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write("a.map", MAP);
    directory.write("a.map.scen", text);
    directory
}

#[test]
fn lesson_suite_has_expected_costs_and_visits() {
    let directory = TestDirectory::new();
    directory.run_bench("lesson --solvers bfs,constant --out run").success();
    let column = |name| directory.read_column("run/results.csv", name);
    assert_eq!(column("cost"), ["3", "3", "7", "5", "18", "18", "32", "25"]);
    assert_eq!(column("visits")[4..], ["1290", "1283", "1290", "1239"]);
    assert_eq!(column("optimal")[4..], ["true", "true", "false", "true"]);
}

#[test]
fn buckets_are_difficulties_and_the_run_can_be_plotted_again() {
    let directory = create_directory_with_scenario(SCENARIO);
    directory.run_bench("a.map.scen --out run").success();
    assert_eq!(
        directory.read_column("run/results.csv", "solver")[..3],
        ["dijkstra", "astar", "jps"]
    );
    assert_eq!(directory.read_column("run/nodes_expanded.csv", "difficulty"), ["0", "1"]);
    directory.run_plot("run --out again").success();
    assert_eq!(directory.read_text("again/results.csv"), directory.read_text("run/results.csv"));
}

#[test]
fn counts_depend_on_neither_threads_nor_shards() {
    let directory = create_directory_with_scenario(SCENARIO);
    let bench = |options| {
        directory.run_bench(&format!("a.map.scen --solvers auto,astar {options}")).success()
    };
    bench("--threads 1 --out whole");
    bench("--threads 2 --shard 1/2 --out one");
    bench("--threads 2 --shard 2/2 --out two");
    directory.run_plot("one two --out merged").success();
    assert_eq!(directory.read_counts("merged"), directory.read_counts("whole"));
}

#[test]
fn contradicted_scenario_length_exits_with_1() {
    for wrong_length in ["4.41521356", "4.41321356"] {
        let directory =
            create_directory_with_scenario(&SCENARIO.replace("4.41421356", wrong_length));
        assert_stderr_contains(
            directory.run_bench("a.map.scen --solvers jps --out run"),
            1,
            "query 2",
        );
    }
}

#[test]
fn invalid_scenarios_and_mixed_suites_are_rejected_before_any_search() {
    for (text, arguments, cause) in [
        (&*SCENARIO.replace("4\t2", "2\t4"), "", "line 2"),
        (&SCENARIO.replace("3\t0", "2\t0"), "", "is in a wall"),
        (&SCENARIO.replace("a.map", "b.map"), "", "b.map"),
        (SCENARIO, "classic", "run them separately"),
        (SCENARIO, "lesson --solvers jps", "use astar"),
        (SCENARIO, "--tier small", "not to mazes"),
    ] {
        let directory = create_directory_with_scenario(text);
        assert_stderr_contains(
            directory.run_bench(&format!("a.map.scen {arguments} --out run")),
            2,
            cause,
        );
        assert!(!directory.path().join("run").exists());
    }
}
