//! A closed pipe hides no failure and skips no file.

use std::io::{self, PipeWriter};

use assert_cmd::assert::OutputAssertExt;

use crate::test_directory::{TestDirectory, get_stdout};

fn create_closed_pipe() -> PipeWriter {
    io::pipe().unwrap().1
}

#[test]
fn closed_stdout_keeps_exit_code() {
    let directory = TestDirectory::with_suite(&("871602543\n".repeat(2000) + "123456870\n"));
    for (arguments, expected_code) in [
        ("solve 871602543", 0),
        ("solve 123456870", 1),
        ("solve suite.csv --threads 2", 1),
        ("solve suite.csv --format csv --trace", 1),
        ("solve 871602543 --algorithm hill-climbing", 3),
        ("maze solve S#T --trace", 1),
        ("generate --size 2x2 --depth 50", 1),
        ("completions bash", 0),
    ] {
        directory
            .build_command(arguments)
            .stdout(create_closed_pipe())
            .assert()
            .code(expected_code);
    }
}

#[test]
fn closed_stream_skips_no_file() {
    let directory = TestDirectory::new();
    let maze = directory.build_command("maze generate --size 60").assert().success();
    directory.write("maze.txt", get_stdout(&maze));
    for arguments in [
        "solve 871602543 --heuristic manhattan --animate",
        "solve 871602543 --trace --animate",
        "solve 871602543 --trace --format json --animate",
        "maze solve maze.txt --algorithm bfs,astar --trace --image",
        "maze solve maze.txt --trace --format csv --animate",
    ] {
        directory.build_command(&format!("{arguments} expected.svg")).assert().success();
        let mut command = directory.build_command(&format!("{arguments} actual.svg"));
        command.stdout(create_closed_pipe()).stderr(create_closed_pipe()).assert().success();
        assert!(
            directory.read_text("actual.svg") == directory.read_text("expected.svg"),
            "{arguments}"
        );
        directory.write("actual.svg", "");
    }
}

#[test]
fn closed_stderr_changes_no_record() {
    let directory = TestDirectory::with_suite("871602543\n123456870\n120453786\n");
    let mut command = directory.build_command("solve suite.csv --trace --format json");
    let output = command.stderr(create_closed_pipe()).assert().code(1);
    let parse_length =
        |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["length"].as_u64();
    assert_eq!(
        Vec::from_iter(get_stdout(&output).lines().map(parse_length)),
        [Some(22), None, Some(2)]
    );
}
