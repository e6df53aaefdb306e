//! The command under limits that the operating system sets.

#![cfg(all(feature = "cli", target_os = "linux"))]

mod common;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use common::INTRACTABLE_BOARD;
use common::command::{CommandOutput, TILESTAR, build_command};

/// Runs `tilestar solve` with `options` on `board_count` boards, after the shell command `setup`.
fn solve_after(setup: &str, options: &str, board_count: usize) -> CommandOutput {
    let mut command = assert_cmd::Command::new("sh");
    let script = format!("{setup} && exec \"$0\" solve - --format json {options}");
    command.args(["-c", &script, TILESTAR]).env("TILESTAR_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
    command
        .write_stdin(format!("{INTRACTABLE_BOARD}\n").repeat(board_count))
        .output()
        .unwrap()
        .into()
}

#[test]
fn exhausted_memory_gives_a_record_and_exit_status_3() {
    for (setup, options, board_count) in [
        ("ulimit -v 200000", "--heuristic uniform --memory-limit 1G", 1),
        ("ulimit -v 200000", "--algorithm bfs --memory-limit 1G", 1),
        ("ulimit -d 80000", "--algorithm dfs", 1),
        ("ulimit -d 80000", "--width 50000000 --heuristic manhattan --algorithm beam", 1),
        ("ulimit -v 300000", "--heuristic uniform --threads 64", 3),
        ("export SLURM_MEM_PER_NODE=40", "--heuristic uniform", 1),
    ] {
        let output = solve_after(setup, options, board_count);
        assert_eq!(
            (output.code, output.parse_records().len()),
            (3, board_count),
            "{setup}: {output:?}"
        );
        for record in output.parse_records() {
            assert_eq!(record["status"], "memory-limit");
            assert!(record["peak_bytes"].as_u64().unwrap() < 200 << 20);
        }
    }
}

#[test]
fn suspended_time_does_not_count_against_the_time_limit() {
    // The search blocks on the trace pipe, so it is running when the first line arrives.
    let mut command = build_command("solve 867254301 --trace --format json --time-limit 3s", &[]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut trace = BufReader::new(child.stderr.take().unwrap()).lines();
    let send_signal = |signal| {
        let script = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    };
    trace.next().unwrap().unwrap();
    send_signal("STOP");
    std::thread::sleep(Duration::from_millis(3200));
    send_signal("CONT");
    assert!(trace.count() > 1000);
    assert_eq!(
        CommandOutput::from(child.wait_with_output().unwrap()).parse_record()["status"],
        "solved"
    );
}

#[test]
fn failed_allocation_outside_a_search_gives_exit_status_3() {
    let output = solve_after("ulimit -d 8000", "--heuristic uniform", 300_000);
    assert!(output.code == 3 && output.stderr.contains("memory"), "{output:?}");
}
