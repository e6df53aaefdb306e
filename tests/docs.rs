//! Runs the `console` examples of the README and the manual. `TRYCMD=overwrite` updates them.
#![cfg(feature = "cli")]

use std::path::Path;

// This test changes the process's working directory, so it must be the only test in this file.
#[test]
fn console_examples_match_documented_output() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let working_directory = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&working_directory).unwrap();

    let cases = trycmd::TestCases::new();
    cases.register_bin("tilestar", Path::new(env!("CARGO_BIN_EXE_tilestar")));
    cases.env("TILESTAR_CACHE_DIR", working_directory.path().join("cache").to_str().unwrap());
    cases.case(root.join("README.md")).case(root.join("docs/*.md")).run();
}
