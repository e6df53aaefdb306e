//! Output files are written atomically, and never replace an input.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::test_directory::{TestDirectory, assert_stderr_contains, get_stdout};
use crate::{read_files, run_shell};

#[test]
fn output_never_replaces_input() {
    let directory = TestDirectory::new();
    let setup = "echo 120453786 | tee b.svg results.csv >seconds.csv; echo S.T >m.svg
        ln b.svg hard.svg; ln -s b.svg soft.svg; ln m.svg maze-link.svg
        mkdir out; ln b.svg out/run.json
        printf 'type octile\nheight 1\nwidth 2\nmap\n..\n' >out/summary.md
        printf 'version 1\n0\tsummary.md\t2\t1\t0\t0\t1\t0\t1\n' >out/a.scen";
    run_shell(&directory, setup).success();
    let expected = [".", "out"].map(|path| read_files(&directory, path));
    for arguments in [
        "solve b.svg --animate b.svg",
        "solve b.svg --animate hard.svg",
        "solve b.svg --animate soft.svg",
        "solve --animate b.svg <b.svg",
        "solve 120453786 --animate b.svg >>b.svg",
        "maze solve m.svg --image maze-link.svg",
        "maze solve - --animate m.svg <m.svg",
        "bench results.csv --out . --force",
        "bench seconds.csv --out . --force",
        "bench - --out . --force <results.csv",
        "bench b.svg --out out --force",
        "bench out/a.scen --out out --force",
    ] {
        assert_stderr_contains(
            run_shell(&directory, &format!("tilestar {arguments}")),
            2,
            "would replace",
        );
        assert!([".", "out"].map(|path| read_files(&directory, path)) == expected, "{arguments}");
    }
    let script = "tilestar maze solve m.svg --image new.svg --animate out/../new.svg";
    assert_stderr_contains(run_shell(&directory, script), 2, "different files");
}

#[test]
fn output_never_replaces_goal_file() {
    for (path, command) in [
        ("g.svg", "solve 120453786 --goal g.svg --animate g.svg"),
        ("g.svg", "solve 120453786 --goal ./g.svg --animate e/../g.svg"),
        ("e/results.csv", "bench --goal e/results.csv --out e --force"),
        ("e/summary.md", "bench --goal e/summary.md --out e --force"),
    ] {
        let (directory, goal) = (TestDirectory::new(), "1 2 3/4 5 6/7 8 0\n");
        std::fs::create_dir(directory.path().join("e")).unwrap();
        directory.write(path, goal);
        assert_stderr_contains(
            run_shell(&directory, &format!("tilestar {command}")),
            2,
            "would replace",
        );
        assert_eq!(directory.read_text(path), goal, "{command}");
    }
}

#[test]
fn failed_write_keeps_existing_files() {
    let directory = TestDirectory::new();
    directory.write("old.svg", "previous");
    directory.run_bench("--out .").success();
    directory.build_command("man .").status().unwrap();
    let expected = read_files(&directory, ".");
    for (block_count, arguments) in [
        (1, "solve 871602543 --animate old.svg"),
        (1, "solve 871602543 --animate new.gif"),
        (0, "maze solve S.T --image old.svg"),
        (0, "man ."),
        (0, "bench --solvers manhattan --out . --force"),
        (0, "bench --out . --resume"),
        (16, "plot . --out ."),
    ] {
        let script = format!("ulimit -f {block_count}; tilestar {arguments}");
        assert_stderr_contains(run_shell(&directory, &script), 2, "cannot write");
        assert!(read_files(&directory, ".") == expected, "{arguments}");
    }
    let script = "ulimit -f 1; tilestar generate --all >boards.csv";
    assert_stderr_contains(run_shell(&directory, script), 2, "cannot write to standard output");
}

#[test]
fn output_follows_links_and_keeps_permissions() {
    let directory = TestDirectory::new();
    let long_name = "é".repeat(125);
    let script = format!(
        "umask 022; echo old >private.svg; chmod 600 private.svg
        ln -s private.svg link.svg; ln -s target.svg dangling.svg
        for name in link dangling {long_name}; do tilestar solve 1203 --animate $name.svg; done"
    );
    run_shell(&directory, &script).success();
    for (name, expected_mode) in [("private", 0o600), ("target", 0o644), (&long_name, 0o644)] {
        let name = format!("{name}.svg");
        let mode = fs::metadata(directory.path().join(&name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, expected_mode, "{name}");
        assert!(directory.read_text(&name).contains("<svg"));
    }
    assert!(directory.path().join("link.svg").is_symlink());
    assert_eq!(read_files(&directory, ".").len(), 5);
}

#[test]
fn pipes_and_devices_are_written_directly() {
    for script in [
        "ln -s /dev/fd/3 a.svg; tilestar solve 1203 --animate a.svg 3>&1 >/dev/null",
        "mkfifo a.svg; cat a.svg & tilestar solve 1203 --animate a.svg >/dev/null; wait; test -p a.svg",
    ] {
        assert!(get_stdout(&run_shell(&TestDirectory::new(), script).success()).contains("</svg>"));
    }
}
