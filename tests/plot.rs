//! End-to-end tests of `tilestar plot` and `bench --shard`.
#![cfg(feature = "cli")]

#[path = "common/test_directory.rs"]
mod test_directory;

use std::fs;
use std::path::Path;

use test_directory::*;

/// Copies the run that version 0.1.0 wrote to `old`. Never regenerate that fixture.
fn create_directory_with_format_1_run() -> TestDirectory {
    let directory = TestDirectory::new();
    fs::create_dir(directory.path().join("old")).unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    for name in ["results.csv", "run.json", "suite.csv"] {
        directory.write(&format!("old/{name}"), fs::read(fixture.join(name)).unwrap());
    }
    directory
}

#[test]
fn results_of_format_1_still_open() {
    let directory = create_directory_with_format_1_run();
    let run = directory.run_plot("old --out new").success();
    assert!(get_stdout(&run).contains("=très; \"dur\"") && get_stderr(&run).contains("12 of 12"));
    assert_eq!(directory.read_column("new/nodes_expanded.csv", "manhattan"), ["2", "233", "0", ""]);
    for (old, new) in
        directory.read_rows("old/results.csv").iter().zip(directory.read_rows("new/results.csv"))
    {
        assert!(old.iter().all(|(name, cell)| new[name] == *cell), "{new:?}");
    }
    directory.run_plot("old --out old").success();
    directory
        .run_bench("old/suite.csv --solvers manhattan --memory-limit 2M --out again")
        .success();
}

#[test]
fn shards_merge_into_complete_run_in_any_order() {
    let directory = TestDirectory::new();
    directory.run_bench("--out whole").success();
    // The six boards leave the seventh shard empty.
    for shard_count in [4, 7] {
        let shard_directories = Vec::from_iter((1..=shard_count).rev().map(|k| {
            directory
                .run_bench(&format!("--shard {k}/{shard_count} --out {k}of{shard_count}"))
                .success();
            format!("{k}of{shard_count}")
        }));
        let run = directory
            .run_plot(&format!("{} --out all{shard_count}", shard_directories.join(" ")))
            .success();
        assert!(!get_stderr(&run).contains("missing"));
        assert_eq!(
            directory.read_counts(&format!("all{shard_count}")),
            directory.read_counts("whole")
        );
        let chart = |name| directory.read_text(&format!("{name}/nodes_expanded_log.svg"));
        assert_eq!(chart(format!("all{shard_count}")), chart("whole".to_owned()));
    }
    assert_eq!(directory.read_column("2of4/results.csv", "case"), [["2"; 4], ["6"; 4]].concat());

    assert_stderr_contains(
        directory.run_plot("1of4 3of4 --out part"),
        0,
        "Shards 2, 4 are missing",
    );
    assert_stderr_contains(
        directory.run_plot("1of4 2of4/results.csv 3of4 --out part"),
        0,
        "Shard 4 is missing",
    );
    assert!(!directory.path().join("part/results.old-1.csv").exists());
    assert_stderr_contains(
        directory.run_plot("1of4 2of4 2of4 --out bad"),
        2,
        "shard 2 is given twice",
    );
    assert_stderr_contains(
        directory.run_plot("1of4 2of7 --out bad"),
        2,
        "shards is 6 in one row, but 4",
    );
    directory.run_bench("--shard 2/4 --time-limit 5 --out other").success();
    assert_stderr_contains(directory.run_plot("1of4 other --out bad"), 2, "another run");
    assert_stderr_contains(directory.run_plot("7of7 --out bad"), 2, "no results");
    assert!(!directory.path().join("bad").exists());
    for shard in ["0/4", "5/4", "1/0", "2"] {
        assert_stderr_contains(directory.run_bench(&format!("--shard {shard}")), 2, "K/N");
    }
}

#[test]
fn file_resaved_by_spreadsheet_gives_same_rows() {
    let directory = create_directory_with_format_1_run();
    directory.run_plot("old --out clean").success();
    let mut reader = csv::Reader::from_path(directory.path().join("clean/results.csv")).unwrap();
    let header = reader.headers().unwrap().clone();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    for (delimiter, decimal_separator, utf16) in
        [(b',', ".", false), (b';', ",", false), (b'\t', ",", true)]
    {
        let resave = |(name, cell): (&str, &str)| match (name, cell.parse::<f64>()) {
            ("optimal", _) => cell.to_uppercase(),
            // The spreadsheet removed the apostrophe that escapes a formula.
            ("name", _) if utf16 => cell.trim_start_matches('\'').to_owned(),
            ("name" | "difficulty", _) | (_, Err(_)) => cell.to_owned(),
            (_, Ok(number)) => format!("{number:E}").replace('.', decimal_separator),
        };
        let mut writer = csv::WriterBuilder::new();
        writer.delimiter(delimiter).terminator(csv::Terminator::CRLF);
        let mut writer = writer.from_writer(Vec::from("\u{feff}"));
        writer.write_record(header.iter().rev().chain(["notes"])).unwrap();
        for row in rows.iter().rev() {
            let cells = Vec::from_iter(header.iter().zip(row).map(resave));
            writer.write_record(cells.into_iter().rev().chain(["mine".to_owned()])).unwrap();
        }
        writer.write_record(vec![""; header.len() + 1]).unwrap();
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let utf16_bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        directory.write("saved.csv", if utf16 { &utf16_bytes } else { text.as_bytes() });
        directory.run_plot(&format!("saved.csv --out {delimiter}")).success();
        for file in ["results.csv", "seconds.csv"] {
            let [saved, clean] = [&delimiter.to_string(), "clean"].map(|f| format!("{f}/{file}"));
            assert_eq!(directory.read_text(&saved), directory.read_text(&clean));
        }
    }
}

#[test]
fn invalid_file_is_rejected_with_cause() {
    let directory = create_directory_with_format_1_run();
    let text = directory.read_text("old/results.csv");
    for (corrupt_text, cause) in [
        (text.replacen(",233,", ",###,", 1), "row 5: expanded is \"###\""),
        (text.replacen(",233,", ",,", 1), "row 5: expanded cannot be \"\""),
        (text.replacen(",solved,", ",done,", 1), "row 2: \"done\" is not one of"),
        (text.replacen(",expanded,", ",nodes,", 1), "no column named expanded"),
        (text.repeat(2), "manhattan on case 1 twice"),
        (directory.read_text("old/suite.csv"), "not a results.csv"),
        (String::new(), "not a results.csv"),
    ] {
        directory.write("damaged.csv", corrupt_text);
        assert_stderr_contains(directory.run_plot("damaged.csv --out new"), 2, cause);
    }
}

#[test]
fn plot_preserves_existing_results() {
    let directory = create_directory_with_format_1_run();
    let annotated = directory.read_text("old/results.csv").replace('\n', ",note\n");
    directory.write("old/results.csv", &annotated);
    directory.run_plot("old/results.csv --out ./old/").success();
    directory.run_bench("--out other").success();
    assert_stderr_contains(directory.run_plot("other --out old"), 2, "contains a separate run");
    assert_eq!(directory.read_text("old/results.csv"), annotated);

    directory.write("seconds.csv", &annotated);
    assert_stderr_contains(directory.run_plot("seconds.csv --out ."), 2, "would replace");
    assert_eq!(directory.read_text("seconds.csv"), annotated);

    directory.run_plot("old --out new").success();
    let merged = directory.read_text("new/results.csv");
    assert_stderr_contains(directory.run_plot("other --out new"), 0, "results.old-1.csv");
    assert_eq!(directory.read_text("new/results.old-1.csv"), merged);
}

#[test]
fn html_methodology_uses_only_manifests_of_merged_run() {
    let directory = TestDirectory::new();
    for shard in [1, 2] {
        directory
            .run_bench(&format!(
                "--solvers manhattan --time-limit 7 --shard {shard}/2 --out s{shard}"
            ))
            .success();
    }
    directory.run_plot("s1 s2/results.csv --out both").success();
    let page = directory.read_text("both/report.html");
    assert!(page.contains("--shard 1/2 --out s1<br>") && page.contains("--shard 2/2 --out s2<"));
    assert!(page.contains("<dt>Time limit</dt><dd>7 s</dd>"));

    directory.run_bench("--solvers greedy --out other").success();
    directory.write("other/copy.csv", directory.read_text("s1/results.csv"));
    directory.run_plot("other/copy.csv --out alone").success();
    assert!(!directory.read_text("alone/report.html").contains("<dt>Command"));
}

#[test]
fn every_summary_shows_the_spread_of_repeats() {
    let directory = TestDirectory::with_suite("123456708\n120453786\n");
    directory.run_bench("suite.csv --solvers manhattan --out once").success();
    assert!(!directory.read_text("once/report.html").contains("Spread of repeated"));
    let mut rows = directory.read_rows("once/results.csv");
    let header = Vec::from_iter(rows[0].keys().cloned());
    let mut text = header.join(",") + "\n";
    for row in &mut rows {
        let times =
            [("repeats", "3"), ("seconds_min", "1"), ("seconds", "2"), ("seconds_max", "4")];
        row.extend(times.map(|(name, cell)| (name.to_owned(), cell.to_owned())));
        text += &(Vec::from_iter(header.iter().map(|name| &*row[name])).join(",") + "\n");
    }
    directory.write("timed.csv", text);
    directory.run_plot("timed.csv --out timed").success();
    let cells = "<td>2</td><td>4 s</td><td>2 s</td><td>8 s</td>";
    assert!(directory.read_text("timed/report.html").contains(cells));
    assert!(["md", "tex"].iter().all(|extension| {
        directory.read_text(&format!("timed/summary.{extension}")).contains("slowest")
    }));
}
