//! Reports of partial runs, of results that a spreadsheet has saved, and of extreme values.
#![cfg(feature = "cli")]

#[path = "common/test_directory.rs"]
mod test_directory;

use std::fs;

use test_directory::*;
use tilestar::api::csv_escape;
use tilestar::harness::{ResultsReader, Row};
use tilestar::report::{self, Chart, Metric, Scale, Summary};

const SUITE: &str = "difficulty,board\n01,123456708\n01,123456078\n\
    très facile,123450786\ntrès facile,120453786\n";
const BENCH_ARGUMENTS: &str = "suite.csv --solvers manhattan,misplaced";

/// Asserts that every table, chart and summary CSV in `report_directory` has `notice`.
#[track_caller]
fn assert_report_has_notice(directory: &TestDirectory, report_directory: &str, notice: &str) {
    for name in report::list_file_names().filter(|name| !name.ends_with(".png")) {
        let text = directory.read_text(&format!("{report_directory}/{name}"));
        let markers = ["<svg", "<h1>", "<h3>", "## ", r"\begin{table}"];
        let part_count: usize = markers.iter().map(|marker| text.matches(marker).count()).sum();
        assert_eq!(text.matches(notice).count(), part_count.max(1), "{name}");
    }
}

fn delete_last_row(directory: &TestDirectory, path: &str) {
    directory.write(
        path,
        directory.read_text(path).trim_end().rsplit_once('\n').unwrap().0.to_owned() + "\n",
    );
}

/// Rewrites `path` as a spreadsheet does: in Windows-1252, with `01` converted to a number.
fn resave_file(directory: &TestDirectory, path: &str) {
    let text = directory.read_text(path).replace(",01,", ",1,");
    directory.write(
        path,
        Vec::from_iter(text.chars().map(|character| u8::try_from(character).unwrap())),
    );
}

fn run_two_shards() -> TestDirectory {
    let directory = TestDirectory::with_suite(SUITE);
    for shard in [1, 2] {
        let run =
            directory.run_bench(&format!("{BENCH_ARGUMENTS} --shard {shard}/2 --out s{shard}"));
        assert_eq!(get_stdout(&run.success()).matches("Partial run: 4 of 8 searches.").count(), 2);
    }
    directory
}

#[test]
fn every_output_of_partial_run_has_notice() {
    let directory = run_two_shards();
    assert_report_has_notice(&directory, "s1", "Partial run: 4 of 8 searches.");
    assert!(directory.read_text("s1/summary.md").contains("Over 2 of the 2 boards with results"));
    assert_eq!(directory.read_column("s1/coverage.csv", "boards"), ["1", "1", ""]);

    assert!(!get_stdout(&directory.run_plot("s1 s2 --out all").success()).contains("Partial"));
    for name in report::list_file_names().filter(|name| !name.ends_with(".png")) {
        assert!(!directory.read_text(&format!("all/{name}")).contains("Partial"), "{name}");
    }

    delete_last_row(&directory, "s2/results.csv");
    directory.run_plot("s1 s2 --out all").success();
    assert_report_has_notice(&directory, "all", "Partial run: 7 of 8 searches.");
    assert!(get_stdout(&directory.run_plot("s2 --out one").success()).contains("  not run\n"));
}

#[test]
fn resume_takes_names_from_suite() {
    let directory = TestDirectory::with_suite(SUITE);
    directory.run_bench(&format!("{BENCH_ARGUMENTS} --out out")).success();
    let expected = (directory.read_counts("out"), directory.read_text("out/nodes_expanded.csv"));
    delete_last_row(&directory, "out/results.csv");
    resave_file(&directory, "out/results.csv");
    assert_stderr_contains(
        directory.run_bench(&format!("{BENCH_ARGUMENTS} --out out --resume")),
        0,
        "1 of 8",
    );
    assert_eq!(
        (directory.read_counts("out"), directory.read_text("out/nodes_expanded.csv")),
        expected
    );

    directory.write(
        "out/results.csv",
        directory.read_text("out/results.csv").replacen("misplaced", "x", 1),
    );
    let run = directory.run_bench(&format!("{BENCH_ARGUMENTS} --out out --resume"));
    assert_stderr_contains(run, 2, "search 2 of this run is not x on case 1");
}

#[test]
fn plot_restores_names_from_run_json_or_refuses() {
    let directory = run_two_shards();
    directory.run_plot("s1 s2 --out clean").success();
    directory.write("copy.csv", directory.read_text("s1/results.csv"));
    directory.write("numeric.csv", directory.read_text("s1/results.csv").replace(",01,", ",1,"));
    directory.write("encoded.csv", directory.read_text("s1/results.csv").replace(",01,", ",a,"));
    resave_file(&directory, "encoded.csv");
    resave_file(&directory, "s1/results.csv");
    for inputs in ["s1 s2", "copy.csv s2"] {
        directory.run_plot(&format!("{inputs} --out merged")).success();
        assert_eq!(
            directory.read_text("merged/results.csv"),
            directory.read_text("clean/results.csv")
        );
    }
    assert_stderr_contains(
        directory.run_plot("numeric.csv s2 --out bad"),
        2,
        "\"1\" may be another shard's \"01\"",
    );
    assert_stderr_contains(directory.run_plot("encoded.csv s2 --out bad"), 2, "is not valid UTF-8");
    directory.write("split.csv", directory.read_text("copy.csv").replacen(",01,", ",1,", 1));
    assert_stderr_contains(
        directory.run_plot("split.csv --out bad"),
        2,
        "difficulty of case 1 is both \"1\" and \"01\"",
    );
}

#[test]
fn no_delimiter_exposes_formula() {
    let alphabet = ['a', ';', '"', '\'', '=', '\t', '\n', ' ', ','];
    for index in 0..alphabet.len().pow(5) {
        let name = String::from_iter((0..5).map(|digit| alphabet[index / 9_usize.pow(digit) % 9]));
        let escaped = csv_escape::escape_formula(&name);
        assert_eq!(csv_escape::unescape_formula(&escaped), name);
        for field in escaped.split([';', '\t', '\n']) {
            assert!(!field.trim_start_matches(['"', ' ']).starts_with('='), "{name:?}");
        }
    }
    assert_eq!(csv_escape::escape_formula("a;\"=1+1;"), "a;'\"=1+1;");
}

#[test]
fn extreme_value_in_any_column_is_refused_or_drawn() {
    let directory = TestDirectory::with_suite("123456708\n");
    directory.run_bench("suite.csv --solvers manhattan --out out").success();
    let text = directory.read_text("out/results.csv");
    let [header, cells] = [0, 1].map(|n| Vec::from_iter(text.lines().nth(n).unwrap().split(',')));
    let (long_number, max_count) = ("9".repeat(400), u64::MAX.to_string());
    let invalid_values = ["-1", "NaN", "inf", "1e999", &long_number];
    let column_dependent_values = ["0", "5e-324", "1e9", &max_count, "1e100", "1.7e308", "=1"];
    let text_columns =
        ["suite", "difficulty", "board", "solver", "name", "algorithm", "heuristic", "goal"];
    let path = directory.path().join("edited.csv");
    for (index, column) in header.iter().enumerate() {
        for value in invalid_values.iter().chain(&column_dependent_values) {
            let mut edited = cells.clone();
            edited[index] = value;
            fs::write(&path, format!("{}\n{}\n", header.join(","), edited.join(","))).unwrap();
            let Ok(summary) = ResultsReader::open(&path).unwrap().collect::<Result<Summary, _>>()
            else {
                continue;
            };
            // A short `run` cell marks a truncated row, which is skipped.
            let is_exempt = text_columns.contains(column) || *column == "run";
            assert!(is_exempt || !invalid_values.contains(value), "{column} accepted {value}");
            report::Table::from_means(&summary, Metric::Seconds, 1).to_string();
            Chart::new(&summary, Metric::Seconds, Scale::Log).render_svg().unwrap();
        }
    }
    let mut edited = cells.clone();
    edited[header.iter().position(|&column| column == "seconds").unwrap()] = "1e100";
    directory.write("edited.csv", format!("{}\n{}\n", header.join(","), edited.join(",")));
    assert_stderr_contains(
        directory.run_plot("edited.csv --out bad"),
        2,
        "row 2: seconds is \"1e100\", which is not",
    );
}

#[test]
fn report_of_extreme_rows_is_written() {
    let directory = TestDirectory::with_suite(SUITE);
    directory.run_bench(&format!("{BENCH_ARGUMENTS} --out out")).success();
    let path = directory.path().join("out/results.csv");
    let rows = ResultsReader::open(&path).unwrap();
    let rows = Vec::from_iter(rows.map(Result::unwrap));
    for values in [[1e100, 5e-324], [f64::MAX, f64::MAX], [f64::NAN, -1.0], [f64::INFINITY, 0.0]] {
        let edit_row = |(row, value): (&Row, f64)| Row {
            seconds: value,
            seconds_min: value,
            seconds_max: value,
            repeats: u32::MAX,
            cost: Some(value),
            lower_bound: Some(value),
            known_length: Some(value),
            length: Some(value as u64),
            optimal: false,
            expanded: value as u64,
            generated: value as u64,
            max_queue: u64::MAX,
            ..row.clone()
        };
        let summary: Summary = rows.iter().zip(values.into_iter().cycle()).map(edit_row).collect();
        report::write_files(&summary, &[], directory.path()).unwrap();
        assert!(
            directory.read_text("max_queue_size_log.svg").contains("10,000,000,000,000,000,000")
        );
    }
}
