//! Commands use fewer threads when the requested ones do not fit.

use crate::run_shell;
use crate::test_directory::TestDirectory;

#[test]
fn commands_finish_with_fewer_threads() {
    // A default stack size of 1 PiB makes spawning fail, as `ulimit -u` does except for root.
    for setup in ["ulimit -v 200000", "ulimit -d 100000", "export RUST_MIN_STACK=$((1 << 50))"] {
        let directory = TestDirectory::with_suite(&"871602543\n".repeat(200));
        let script = format!(
            "set -e; {setup}
            tilestar solve suite.csv --heuristic manhattan --threads 200 --format csv >solved.csv
            tilestar bench suite.csv --solvers manhattan --threads 200 --out run
            tilestar plot run --out plotted"
        );
        run_shell(&directory, &script).success();
        for path in ["solved.csv", "plotted/results.csv"] {
            assert_eq!(directory.read_column(path, "length"), ["22"; 200], "{setup}");
        }
    }
}
