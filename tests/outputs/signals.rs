//! A termination signal yields a report and then terminates the process.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::build_shell_command;
use crate::test_directory::{DEPTH_80_BOARD, TestDirectory};

const SIGHUP: i32 = 1;
const SIGINT: i32 = 2;
const SIGTERM: i32 = 15;

fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "the condition did not hold within 60 s");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Whether `signal` is in the mask `field` of the child's `/proc/PID/status`.
fn is_in_signal_mask(child: &Child, field: &str, signal: i32) -> bool {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    u128::from_str_radix(mask.trim(), 16).unwrap() >> (signal - 1) & 1 == 1
}

fn is_ignored(child: &Child, signal: i32) -> bool {
    is_in_signal_mask(child, "SigIgn:", signal)
}

/// Spawns tilestar after the shell commands `setup`, and waits until its search has started.
fn spawn_search(directory: &TestDirectory, setup: &str, arguments: &str) -> Child {
    crate::inherited_signals::reset_inherited_signals();
    let script = format!("{setup} exec tilestar {arguments} --time-limit 60");
    let mut command = build_shell_command(directory, &script);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| {
        fs::read_to_string(format!("/proc/{}/comm", child.id())).unwrap() == "tilestar\n"
            && is_in_signal_mask(&child, "SigCgt:", SIGTERM)
            && (is_in_signal_mask(&child, "SigCgt:", SIGHUP) || is_ignored(&child, SIGHUP))
    });
    child
}

fn send_signal(child: &Child, signal: i32) {
    let script = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

#[test]
fn solve_reports_its_bound_and_reraises_the_signal() {
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        let directory = TestDirectory::with_suite(DEPTH_80_BOARD);
        let child = spawn_search(&directory, "", "solve suite.csv --algorithm iddfs --format json");
        send_signal(&child, signal);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(signal));
        let record: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(record["status"] == "interrupted" && record["lower_bound"].is_u64(), "{record}");
    }
}

#[test]
fn ignored_signals_stay_ignored() {
    let directory = TestDirectory::with_suite(DEPTH_80_BOARD);
    let mut child =
        spawn_search(&directory, "trap '' HUP INT;", "solve suite.csv --algorithm iddfs");
    let are_ignored = [SIGHUP, SIGINT].map(|signal| is_ignored(&child, signal));
    send_signal(&child, SIGTERM);
    assert_eq!((are_ignored, child.wait().unwrap().signal()), ([true; 2], Some(SIGTERM)));
}

#[test]
fn terminated_bench_writes_its_report_and_keeps_a_file_created_meanwhile() {
    let directory = TestDirectory::with_suite(&format!("board\n123456708\n{DEPTH_80_BOARD}\n"));
    let mut child = spawn_search(&directory, "", "bench suite.csv --solvers iddfs --out run");
    let results_path = directory.path().join("run/results.csv");
    wait_until(|| fs::read_to_string(&results_path).is_ok_and(|text| text.lines().count() == 2));
    directory.write("run/summary.md", "notes");
    send_signal(&child, SIGTERM);
    assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
    assert!(directory.read_text("run/report.html").contains("iddfs"));
    assert_eq!(directory.read_text("run/report.old-1/summary.md"), "notes");
}

#[test]
fn second_signal_terminates_a_blocked_process() {
    // Nothing reads the trace, so the search blocks when the pipe is full.
    let directory = TestDirectory::with_suite(DEPTH_80_BOARD);
    let child = spawn_search(&directory, "", "solve suite.csv --algorithm iddfs --trace");
    let status_path = format!("/proc/{}/status", child.id());
    let has_state = |state| fs::read_to_string(&status_path).unwrap().contains(state);
    wait_until(|| has_state("(sleeping)"));
    wait_until(|| {
        send_signal(&child, SIGTERM);
        has_state("(zombie)")
    });
    assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(SIGTERM));
}
