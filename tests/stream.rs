//! End-to-end tests of `solve --stream`.

#![cfg(feature = "cli")]

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use common::command::{build_command, run_command, run_with_stdin};
use serde_json::Value;

fn spawn_stream() -> Child {
    let mut command = build_command("solve - --stream --format json", &[]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

/// Sends `line` and reads its record, leaving standard input open.
fn request_record(child: &mut Child, line: &str) -> Value {
    writeln!(child.stdin.as_mut().unwrap(), "{line}").unwrap();
    let mut response = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut response).unwrap();
    serde_json::from_str(&response).unwrap()
}

#[test]
fn each_line_is_answered_before_the_input_closes() {
    let mut child = spawn_stream();
    for (line, name, status, length) in [
        ("871602543", "1", "solved", Some(22)),
        ("x", "2", "invalid-input", None),
        ("\n1 2 3/4 5 5/7 8 0\r", "4", "invalid-input", None),
        ("123456870", "5", "unsolvable", None),
        (r#"{"name":"mine","board":"1 0/2 3","goal":"0 1/2 3"}"#, "mine", "solved", Some(1)),
    ] {
        let record = request_record(&mut child, line);
        assert_eq!((&record["name"], &record["status"]), (&name.into(), &status.into()));
        assert_eq!(record["length"].as_u64(), length);
        assert_eq!(record["error"].is_string(), status == "invalid-input");
        assert!(!record["error"].to_string().contains("line 1"), "{record}");
    }
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn invalid_csv_row_has_every_column() {
    let output = run_with_stdin("8716025\n871602543", "solve --stream --format csv");
    let column_counts = Vec::from_iter(output.stdout.lines().map(|row| row.split(',').count()));
    assert_eq!(column_counts, [17; 3]);
    assert!(output.stdout.contains("\n1,,,,,invalid-input,") && output.stderr.contains("line 1: "));
    run_command("solve --stream 871602543", &[]).assert_refused("reads standard input");
}

#[cfg(unix)]
#[test]
fn signal_ends_a_stream_that_waits_for_input() {
    use std::os::unix::process::ExitStatusExt;

    let mut child = spawn_stream();
    request_record(&mut child, "871602543");
    // `wait` closes the child's standard input unless it has been taken.
    let _open_stdin = child.stdin.take();
    std::process::Command::new("sh")
        .args(["-c", &format!("kill {}", child.id())])
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}
