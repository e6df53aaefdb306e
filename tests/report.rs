//! Summaries, charts and documents of synthetic rows, whose expected values are computed by hand.
#![cfg(feature = "report")]

use std::fs;

use tilestar::api::DomainKind;
use tilestar::harness::Row;
use tilestar::report::{self, Chart, Metric, Scale, Summary, Table};
use tilestar::search::Status::{self, Solved, TimeLimit, Unsolvable};

fn create_row(
    difficulty: &str,
    case: usize,
    solver: usize,
    (status, node_count): (Status, u64),
) -> Row {
    Row {
        suite: "suite".into(),
        difficulty: difficulty.into(),
        board: String::new(),
        solver: format!("s{solver}"),
        name: String::new(),
        rows: 3,
        cols: 3,
        algorithm: String::new(),
        heuristic: String::new(),
        status,
        length: (status == Solved).then_some(5),
        optimal: false,
        lower_bound: None,
        expanded: node_count,
        generated: node_count,
        enqueued: node_count,
        max_queue: node_count,
        peak_bytes: 0,
        seconds: 1.0,
        seconds_min: 1.0,
        seconds_max: 1.0,
        repeats: 1,
        goal: String::new(),
        known_length: None,
        known_margin: None,
        cost: None,
        visits: None,
        run_search_count: 0,
        domain: DomainKind::Tiles,
        case,
    }
}

/// Returns a summary of one difficulty, given each solver's status and node count on each board.
fn build_summary<const SOLVERS: usize>(boards: &[[(Status, u64); SOLVERS]]) -> Summary {
    let searches =
        |solver| (1..).zip(boards).map(move |(case, b)| create_row("d", case, solver, b[solver]));
    (0..SOLVERS).flat_map(searches).collect()
}

fn list_means(summary: &Summary) -> Vec<Option<f64>> {
    (0..summary.solvers.len())
        .map(|s| summary.groups[0].compute_mean(s, Metric::Expanded))
        .collect()
}

/// Writes a report and returns its HTML, Markdown and LaTeX. `manifest` is the text of `run.json`.
fn render_documents(summary: &Summary, manifest: Option<&str>) -> [String; 3] {
    let directory = tempfile::tempdir().unwrap();
    if let Some(manifest) = manifest {
        fs::write(directory.path().join("run.json"), manifest).unwrap();
    }
    report::write_files(summary, &[directory.path().join("run.json")], directory.path()).unwrap();
    assert!(report::list_file_names().all(|name| directory.path().join(name).is_file()));
    ["report.html", "summary.md", "summary.tex"]
        .map(|name| fs::read_to_string(directory.path().join(name)).unwrap())
}

fn create_solved_row(case: usize, solver: usize, length: u64, generated: u64) -> Row {
    Row { length: Some(length), ..create_row("d", case, solver, (Solved, generated)) }
}

#[test]
fn means_cover_instances_that_all_compared_solvers_finished() {
    let summary = build_summary(&[
        [(TimeLimit, 99), (Solved, 10), (Solved, 1)],
        [(TimeLimit, 99), (Solved, 20), (Solved, 2)],
        [(TimeLimit, 99), (TimeLimit, 99), (Solved, 900)],
    ]);
    assert_eq!(list_means(&summary), [None, Some(15.0), Some(1.5)]);
    let table = Table::from_means(&summary, Metric::Expanded, 9);
    assert_eq!(table.rows, [["d", "2 of 3", "≤ 5", "unfinished", "15", "2"]]);
    let table = Table::from_outcomes(&summary);
    assert_eq!(table.header, ["solver", "solved", "time limit", "search time"]);
    assert_eq!(table.rows[1], ["s1", "2", "1", "3 s"]);
    let svg = Chart::new(&summary, Metric::Expanded, Scale::Log).render_svg().unwrap();
    assert!(svg.contains("\nunfinished\n") && svg.contains("Hollow markers"));
}

#[test]
fn disjoint_coverage_compares_solver_with_more_finished_instances() {
    let (first, second) = ([(Solved, 1), (TimeLimit, 9)], [(TimeLimit, 9), (Solved, 2)]);
    assert_eq!(list_means(&build_summary(&[first, second, second])), [None, Some(2.0)]);
}

#[test]
fn unsolvable_boards_never_lower_a_mean() {
    assert_eq!(list_means(&build_summary(&[[(Unsolvable, 0)], [(Solved, 8)]])), [Some(8.0)]);
    assert_eq!(list_means(&build_summary(&[[(Unsolvable, 0)], [(TimeLimit, 8)]])), [None]);
    let only_unsolvable = build_summary(&[[(Unsolvable, 0)]]);
    assert_eq!(list_means(&only_unsolvable), [Some(0.0)]);
    assert!(only_unsolvable.groups[0].is_unsolvable());
}

#[test]
fn difficulty_order_is_independent_of_row_order() {
    let rows = [("a", 3), ("a", 2), ("z", 4), ("z", 1)];
    let summary: Summary =
        rows.iter().map(|&(d, case)| create_row(d, case, 0, (Solved, 1))).collect();
    assert_eq!(Vec::from_iter(summary.groups.iter().map(|g| &g.difficulty)), ["z", "a"]);
}

#[test]
fn chart_sorts_numeric_difficulties_in_ascending_order() {
    let rows = [("57", 1), ("9", 2), ("41", 3)];
    let summary: Summary =
        rows.iter().map(|&(d, case)| create_row(d, case, 0, (Solved, 1))).collect();
    let svg = Chart::new(&summary, Metric::Expanded, Scale::Log).render_svg().unwrap();
    assert!(["\n9\n", "\n41\n", "\n57\n"].map(|label| svg.find(label).unwrap()).is_sorted());
}

#[test]
fn chart_size_is_bounded_for_any_difficulty_and_solver_count() {
    for (boards, solvers) in [(0, 0), (1, 1), (60, 4), (400, 4), (401, 4), (3, 60), (25_000, 4)] {
        let search = |i: usize| {
            let case = i / solvers;
            create_row(
                &format!("board {case}"),
                case,
                i % solvers,
                (Solved, (i * i % 100_003) as u64),
            )
        };
        let summary: Summary = (0..boards * solvers).map(search).collect();
        for scale in Scale::ALL {
            let chart = Chart::new(&summary, Metric::Expanded, scale);
            let svg = chart.render_svg().unwrap();
            assert!(svg.len() < 250_000, "{} bytes", svg.len());
            assert!(svg.matches("\nboard ").count() <= 45);
            assert!(chart.render_png().unwrap().len() < 1 << 20);
        }
    }
}

#[test]
fn png_draws_each_solver_in_its_color_at_its_value() {
    let summary = build_summary(&[[(Solved, 10), (Solved, 1000)]]);
    let png = Chart::new(&summary, Metric::Expanded, Scale::Log).render_png().unwrap();
    let mut decoder = png::Decoder::new(std::io::Cursor::new(png));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    let find_lowest_row = |color: [u8; 3]| {
        pixels.chunks(3).rposition(|pixel| pixel == color).unwrap() / frame.width as usize
    };
    let (vermilion, sky_blue) = ([0xd5, 0x5e, 0x00], [0x56, 0xb4, 0xe9]);
    assert!(find_lowest_row(vermilion) > find_lowest_row(sky_blue) + frame.height as usize / 2);
}

#[test]
fn branching_factor_matches_uniform_tree() {
    // The first is Russell and Norvig's example.
    for (nodes, depth, factor) in [
        (52, 5, 1.92),
        (2 + 4 + 8, 3, 2.0),
        (9, 9, 1.0),
        (3, 1, 3.0),
        (0, 4, 0.0),
        (9999, 9999, 1.0),
    ] {
        let summary = Summary::from_iter([create_solved_row(1, 0, depth, nodes)]);
        let actual = summary.overall.compute_branching_factor(0).unwrap();
        assert!((actual - factor).abs() < 0.005, "{nodes} at depth {depth}: {actual}");
    }
}

#[test]
fn suboptimal_and_empty_solutions_do_not_lower_branching_factor() {
    let rows = [
        create_solved_row(1, 0, 3, 14),
        create_solved_row(1, 1, 39, 39),
        create_solved_row(2, 0, 0, 0),
        create_solved_row(2, 1, 0, 0),
    ];
    let group = Summary::from_iter(rows).overall;
    assert_eq!(
        [0, 1].map(|s| format!("{:.3}", group.compute_branching_factor(s).unwrap())),
        ["2.000", "3.000"]
    );
}

#[test]
fn length_ratio_divides_by_known_optimum_or_lower_bound() {
    let compute_ratio = |other_row: Row, known_length| {
        let rows =
            [create_solved_row(1, 0, 30, 1), other_row].map(|row| Row { known_length, ..row });
        let group = Summary::from_iter(rows).overall;
        (group.compute_length_ratio(0), group.has_known_optima())
    };
    let proven = Row { optimal: true, ..create_solved_row(1, 1, 20, 1) };
    let bounded = Row { lower_bound: Some(10.0), ..create_solved_row(1, 1, 20, 1) };
    assert_eq!(compute_ratio(proven.clone(), None), (Some(1.5), true));
    assert_eq!(compute_ratio(bounded.clone(), Some(15.0)), (Some(2.0), true));
    assert_eq!(compute_ratio(bounded.clone(), None), (Some(3.0), false));
    assert_eq!(compute_ratio(create_solved_row(1, 1, 20, 1), None), (None, false));
    // A stated optimum that a search contradicts is ignored.
    assert_eq!(compute_ratio(proven, Some(15.0)), (Some(1.5), true));
    assert_eq!(compute_ratio(bounded.clone(), Some(25.0)), (Some(3.0), false));

    let [_, markdown, latex] = render_documents(&Summary::from_iter([bounded]), None);
    assert!(markdown.contains("| d | 1 | ≤ 20 | ≤ 2.000 |") && latex.contains(r"$\le$ 2.000 \\"));
}

#[test]
fn overall_means_cover_commonly_finished_instances() {
    let boards = [("a", 10, Solved), ("a", 20, Solved), ("b", 60, Solved), ("b", 900, TimeLimit)];
    let rows = (1..).zip(boards).flat_map(|(case, (difficulty, cost, second))| {
        [
            create_row(difficulty, case, 0, (Solved, cost)),
            create_row(difficulty, case, 1, (second, 2 * cost)),
        ]
    });
    let [page, markdown, latex] = render_documents(&rows.collect(), None);
    assert!([&page, &markdown, &latex].iter().all(|text| text.contains("Over 3 of 4 boards")));
    assert!(
        markdown.contains("| b | 1 of 2 | ≤ 5 | 60 | 120 |") && markdown.contains("| s0 | 30 |")
    );
    assert!(latex.contains("s1 & 60 & 60 & 60 & 1 s &"));
    assert!(page.contains("s0</th><td>30</td>"));
}

#[test]
fn scatter_plot_draws_unfinished_searches_beyond_scale() {
    let summary = build_summary(&[
        [(Solved, 10), (Solved, 1000)],
        [(Solved, 1000), (Solved, 10)],
        [(TimeLimit, 1), (Solved, 10)],
        [(Solved, 10), (TimeLimit, 1)],
        [(Solved, 10), (TimeLimit, 1)],
        [(Unsolvable, 0), (Unsolvable, 0)],
    ]);
    let [page, ..] = render_documents(&summary, None);
    let chart = page.split("<svg").find(|svg| svg.contains("expanded, board by board")).unwrap();
    let parse_circle =
        |point: &str| [1, 3, 5].map(|index| point.split('"').nth(index).unwrap().parse().unwrap());
    let mut points: Vec<[i32; 3]> = chart.split("<circle").skip(1).map(parse_circle).collect();
    points.sort();
    let [top_edge, high, right, right_edge] = points[..] else { panic!("{points:?}") };
    assert!(top_edge[0] == high[0] && top_edge[1] < high[1] && high[1] < right[1]);
    assert!(right_edge[1] == right[1] && right_edge[0] > right[0] && right[0] > high[0]);
    assert!(top_edge[2] > high[2], "two boards make a larger point");
    for note in ["s0 does better on 3 boards", "s1 does better on 2 boards", "not run by both: 1."]
    {
        assert!(chart.contains(note), "{note}");
    }
}

#[test]
fn names_are_escaped_in_every_format() {
    let name = "<i>&|*_`[$%#{\\}~^--\"\n";
    let create_named_row = |(case, solver)| Row {
        suite: name.into(),
        solver: format!("{name}{solver}"),
        ..create_row(name, case, solver, (Solved, 1))
    };
    let summary = [(1, 0), (1, 1), (2, 0), (2, 1)].map(create_named_row).into_iter().collect();
    let [page, markdown, latex] = render_documents(&summary, Some(r#"{"command": ["<i>"]}"#));
    assert!(!page.contains("<i>") && page.contains("<dd>&lt;i&gt;</dd>"));
    assert!(page.contains("<h1>&lt;i&gt;&amp;|*"));
    assert!(markdown.contains(r#"| \<i\>\&\|\*\_\`\[\$%\#{\\}\~\^--"\\n | 2 |"#));
    let tex = concat!(
        r"\textless{}i\textgreater{}\&\textbar{}{*}\_\`{}{[}\$\%\#\{\textbackslash{}\}",
        r"\textasciitilde{}\textasciicircum{}-{}-\texttt{\char34}\textbackslash{}n\strut} & 2 &"
    );
    assert!(latex.replace(r"\penalty50{}", "").contains(tex));
}

#[test]
fn methodology_ignores_malformed_manifest_fields() {
    let summary = build_summary(&[[(Solved, 1)]]);
    let [page, ..] =
        render_documents(&summary, Some(r#"{"limits": {"seconds": 2}, "machine": 7}"#));
    assert!(page.contains("<dt>Time limit</dt><dd>2 s</dd>") && !page.contains("Machine"));
    assert_eq!(render_documents(&summary, Some("{truncated")), render_documents(&summary, None));
    assert!(render_documents(&Summary::from_iter([]), None)[0].contains("0 solvers on 0 boards"));
}

#[test]
fn large_html_report_is_bounded_and_notes_merged_data() {
    // Uncorrelated costs and scattered failures fill every chart.
    for (boards, difficulties, solvers) in [(25_000, 10_000, 4), (8_400, 60, 12), (900, 400, 20)] {
        let search = |i: usize| {
            let (case, noise) =
                (i / solvers, (i as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20);
            let status = if noise % 50 == 0 { TimeLimit } else { Solved };
            let cost = 1.001f64.powi((noise % 19_997) as i32);
            let row = create_row(
                &(case % difficulties).to_string(),
                case,
                i % solvers,
                (status, cost as u64),
            );
            Row { seconds: cost / 1e7, ..row }
        };
        let [page, markdown, latex] =
            render_documents(&(0..boards * solvers).map(search).collect(), None);
        assert!(page.len() < 5_000_000, "{solvers} solvers: {} bytes", page.len());
        assert!(page.contains("are close") && page.contains("Each box pools"));
        assert_eq!(page.contains("These are the first 100"), difficulties > 100);
        assert_eq!(page.contains("only the 120 pairs"), solvers > 16);
        assert!(latex.lines().all(|line| line.matches('&').count() < 12), "too wide for a page");
        assert!(markdown.len() + latex.len() < 1 << 20);
    }
}

/// Returns the number of dark pixels in the PNG chart of one solver named `name`.
fn count_dark_pixels(name: &str) -> usize {
    let row = Row { solver: name.into(), ..create_row("d", 1, 0, (Solved, 1)) };
    let png = Chart::new(&Summary::from_iter([row]), Metric::Expanded, Scale::Log).render_png();
    let mut reader = png::Decoder::new(std::io::Cursor::new(png.unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels.chunks(3).filter(|pixel| pixel.iter().all(|&channel| channel < 0x80)).count()
}

#[test]
fn png_text_is_shaped() {
    // Arabic letters take smaller joined forms, unless U+200C ZERO WIDTH NON-JOINER separates them.
    let letters = ["ع"; 8];
    let empty_count = count_dark_pixels("");
    let [joined_count, isolated_count] =
        ["", "\u{200c}"].map(|separator| count_dark_pixels(&letters.join(separator)) - empty_count);
    assert!(joined_count > 0);
    assert!(joined_count < isolated_count * 9 / 10, "{joined_count} and {isolated_count}");
}

#[test]
fn png_label_with_character_outside_embedded_font_keeps_other_characters() {
    assert!(count_dark_pixels("WWWWWWWW 简单") > count_dark_pixels("简单") + 500);
}
