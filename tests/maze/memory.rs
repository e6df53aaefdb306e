//! Maze commands under the operating system's memory limits.

use std::process::Command;

use crate::command::{CommandOutput, TILESTAR};
use crate::test_directory::TestDirectory;

/// Runs `arguments` under `ulimit -d` and under `ulimit -v`, each of 80 MB.
fn run_with_limits(directory: &TestDirectory, arguments: &str) -> [CommandOutput; 2] {
    ["-d", "-v"].map(|option| {
        let script = format!("ulimit {option} 80000 && exec \"$0\" {arguments}");
        let mut command = Command::new("sh");
        command.args(["-c", &script, TILESTAR]).current_dir(directory.path());
        command.output().unwrap().into()
    })
}

#[test]
fn size_that_the_file_does_not_hold_is_refused_before_allocation() {
    let directory = TestDirectory::new();
    directory.write("header.map", "type octile\nheight 30000\nwidth 30000\nmap\n...\n");
    directory.write("matrix.txt", "0".repeat(30_000) + &"\n0".repeat(30_000));
    let mut image = Vec::new();
    let mut writer = png::Encoder::new(&mut image, 30_000, 30_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    directory.write("header.png", image);
    for (file, cause) in [
        ("header.map", "this row has 3 cells"),
        ("matrix.txt", "this row has length 1"),
        ("header.png", "the PNG is incomplete"),
    ] {
        for output in run_with_limits(&directory, &format!("maze solve {file}")) {
            output.assert_refused(cause);
        }
    }
}

#[test]
fn failed_allocation_exits_with_3_and_a_record() {
    let directory = TestDirectory::new();
    // Short rows end in free cells, so these are squares. The first grid needs 112 MB; the second
    // fits, but its node table needs 200 MB.
    for (side, expected_rows) in [(30_000, 0), (5_000, 5_000)] {
        directory
            .write("maze.txt", format!("S{}T{}", " ".repeat(side - 2), "\n#".repeat(side - 1)));
        for output in run_with_limits(&directory, "maze solve maze.txt --format json") {
            let record = output.parse_record();
            assert_eq!((output.code, record["status"].as_str()), (3, Some("memory-limit")));
            assert_eq!(record["rows"], expected_rows);
        }
    }
    for output in run_with_limits(&directory, "maze generate --size 30000") {
        assert!(output.code == 3 && output.stderr.contains("not enough memory"), "{output:?}");
    }
}
