//! `plot` and `bench --resume` replace only unedited files that tilestar wrote.

use std::fs;

use crate::test_directory::{TestDirectory, assert_stderr_contains};
use crate::{read_files, run_shell};

#[test]
fn plot_refuses_to_replace_foreign_files_without_force() {
    let directory = TestDirectory::new();
    directory.run_bench("--solvers manhattan --out run").success();
    for name in ["summary.md", "summary.tex", "report.html", "coverage.csv", "results.csv"] {
        let output_directory = format!("with-{name}");
        fs::create_dir(directory.path().join(&output_directory)).unwrap();
        directory.write(&format!("{output_directory}/{name}"), "user's text");
        let expected = read_files(&directory, &output_directory);
        assert_stderr_contains(
            directory.run_plot(&format!("run --out {output_directory}")),
            2,
            name,
        );
        assert_eq!(read_files(&directory, &output_directory), expected);
        directory.run_plot(&format!("run --out {output_directory} --force")).success();
        assert_ne!(directory.read_text(&format!("{output_directory}/{name}")), "user's text");
    }
}

#[test]
fn edited_report_is_replaced_only_with_force() {
    let directory = TestDirectory::new();
    directory.run_bench("--solvers manhattan --out run").success();
    let generated = directory.read_text("run/summary.md");
    for command in ["plot run --out run", "bench --solvers manhattan --out run --resume"] {
        let command = format!("tilestar {command}");
        run_shell(&directory, &command).success();
        directory.write("run/summary.md", format!("{generated}A conclusion.\n"));
        let expected = read_files(&directory, "run");
        assert_stderr_contains(run_shell(&directory, &command), 2, "(summary.md)");
        assert!(read_files(&directory, "run") == expected);
        run_shell(&directory, &format!("{command} --force")).success();
        assert_eq!(directory.read_text("run/summary.md"), generated);
    }
    assert!(!directory.path().join("run/report.old-1").exists());
}

#[test]
fn report_without_checksums_is_backed_up() {
    for command in ["plot run --out run", "bench --solvers manhattan --out run --resume"] {
        let directory = TestDirectory::new();
        directory.run_bench("--solvers manhattan --out run").success();
        fs::remove_file(directory.path().join("run/.tilestar.checksums")).unwrap();
        directory.write("run/summary.md", "edited");
        let mut expected = read_files(&directory, "run");
        expected.retain(|name, _| name != "results.csv" && name != "run.json");
        let command = format!("tilestar {command}");
        assert_stderr_contains(run_shell(&directory, &command), 0, "report.old-1");
        assert!(read_files(&directory, "run/report.old-1") == expected);
        run_shell(&directory, &command).success();
        assert!(!directory.path().join("run/report.old-2").exists());
    }
}

#[test]
fn forced_report_replaces_link_and_removes_temporary_files() {
    let directory = TestDirectory::new();
    let script = "tilestar bench --solvers manhattan --out run
        echo notes >notes.md; ln -sf ../notes.md run/summary.md
        touch run/report.html.a1B2c3.tilestar-partial; tilestar plot run --out run --force";
    run_shell(&directory, script).success();
    assert_eq!(directory.read_text("notes.md"), "notes\n");
    assert!(read_files(&directory, "run").keys().all(|name| !name.ends_with("partial")));
}

#[test]
fn forced_run_that_cannot_start_keeps_previous_run() {
    let directory = TestDirectory::new();
    directory.run_bench("--solvers manhattan --out run").success();
    run_shell(&directory, "rm run/summary.tex; mkdir run/summary.tex").success();
    let expected = read_files(&directory, "run");
    assert_stderr_contains(directory.run_bench("--out run --force"), 2, "is a directory");
    assert!(read_files(&directory, "run") == expected);
}
