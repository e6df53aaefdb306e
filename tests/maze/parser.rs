//! The parsers of mazes and scenarios.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tilestar::maze::{Cell, Grid, Maze, Query, Rules, read};

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.@GT\nSOW.\n";
const SCENARIO: &str = "version 1\n3\tmaps/old/a.map\t4\t2\t2\t0\t0\t1\t2.41421\n";

fn parse_grid(text: &str) -> Grid {
    text.parse().unwrap()
}

fn create_formatting_variants(text: &str) -> [String; 6] {
    [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.trim_end_matches('\n').to_owned(),
        text.lines().map(|line| line.trim_end().to_owned() + "\n").collect(),
        format!("\u{feff}{text}"),
        format!("\n{text}\n\n"),
    ]
}

#[test]
fn all_formats_give_the_same_grid() {
    let expected =
        Grid::from_fn(2, 4, |cell| matches!((cell.row, cell.col), (0, 0 | 2) | (1, 0 | 3)));
    for text in [
        MAP,
        ".#.#\n.##.\n",
        ".#.#  \n.##.\t\n",
        "    .#.#\n    .##.\n",
        "\t.#.#\n\t.##.\n",
        " . # . #\n . # # .\n",
        ".  #  .  #\n.  #  #  .\n",
        ".\t#\t.\t#\n.\t#\t#\t.\n",
        ".#.# / .##. /\n",
        "  0101\n  0110\n",
        "\t0,1,0,1,\n\t0,1,1,0,\n,,,,\n",
        "\"0\";\"1\";\"0\";\"1\"\n0; 1; 1; 0\n",
        "0\t1\t0\t1\n\n0\t1\t1\t0\n",
        "[0 1 0 1; 0 1 1 0]\n",
        "0,1,0,1;0,1,1,0\n",
        "[[0 1\n  0 1]\n [0 1\n  1 0]]\n",
        "S# #\n ##e\n",
        "0101\n0110\n",
        "0 1 0 1\n0 1 1 0\n",
        "0,1,0,1\n0,1,1,0\n",
        "0.0 1.000e+00 0. 1.\n0E+00 1E+00 1 0\n",
        "[[0, 1, 0, 1], [0, 1, 1, 0]]\n",
        "[\n [0, 1, 0, 1],\n [0, 1, 1, 0]\n]\n",
    ] {
        let maze = read::text(text).unwrap();
        assert_eq!(Ok(&maze.grid), expected.as_ref(), "{text:?}");
        assert_eq!(maze.rules, if text == MAP { Rules::OCTILE } else { Rules::FOUR });
        for variant in create_formatting_variants(text) {
            assert_eq!(read::text(&variant).as_ref(), Ok(&maze), "{variant:?}");
        }
    }
}

#[test]
fn endpoints_are_parsed_and_short_rows_end_in_free_cells() {
    for target in ["T", "G", "E"] {
        let Maze { grid: walls, start, target, .. } = format!("#S\n\n #{target}").parse().unwrap();
        assert_eq!((start, target), (Some(Cell::new(0, 1)), Some(Cell::new(2, 2))));
        assert_eq!(walls, parse_grid("#../.../.#."));
    }
}

#[test]
fn spaces_outside_a_walled_maze_are_not_cells() {
    assert_eq!(parse_grid("  \n#S#  \n# #  \n#T#  \n   \n"), parse_grid("#.#/#.#/#.#"));
}

#[test]
fn indentation_of_a_walled_maze_is_not_cells() {
    for (text, expected) in [
        ("#####\nS   #\n### #\nT   #\n#####\n", "#####/....#/###.#/....#/#####"),
        ("# ###\n#   #\n### #\n", "#.###/#...#/###.#"),
        ("S  .\n###.\nT  .\n", "..../###./...."),
    ] {
        for indent in ["", " ", "    ", "\t"] {
            let indented = String::from_iter(text.lines().map(|row| format!("{indent}{row}\n")));
            assert_eq!(parse_grid(&format!("\n{indented}{indent}")), parse_grid(expected));
        }
    }
}

#[test]
fn uneven_indentation_never_adds_cells_to_a_dotted_maze() {
    for rows in [["S. .", "###.", "T..."], ["S...", "## .", "T..."], ["#S .", "###.", "#T #"]] {
        let expected = parse_grid(&rows.join("\n").replace(' ', "."));
        for (indents, suffix) in (0..27)
            .flat_map(|code| ["", "  "].map(|suffix| ([code % 3, code / 3 % 3, code / 9], suffix)))
        {
            let format_row = |(row, indent)| format!("{}{row}{suffix}\n", " ".repeat(indent));
            let text = String::from_iter(rows.into_iter().zip(indents).map(format_row));
            if indents == [indents[0]; 3] {
                assert_eq!(parse_grid(&text), expected, "{text:?}");
            } else {
                let message = read::text(&text).unwrap_err().message;
                assert!(message.contains("not indented like the first"), "{text:?}: {message}");
            }
        }
    }
}

#[test]
fn leading_spaces_are_cells_if_a_right_edge_or_an_outer_wall_aligns_the_rows() {
    assert_eq!(parse_grid("S. .\n ##.\nT...\n"), parse_grid("..../.##./...."));
    assert_eq!(parse_grid("#####\n S. T\n#.\n#####\n"), parse_grid("#####/...../#..../#####"));
}

#[test]
fn exact_map_path_takes_precedence_over_sibling_file() {
    let directory = tempfile::tempdir().unwrap();
    let [scenario, sibling, exact] =
        ["a.scen", "a.map", "my  maps/a.map"].map(|name| directory.path().join(name));
    std::fs::create_dir(exact.parent().unwrap()).unwrap();
    std::fs::write(&sibling, MAP).unwrap();
    std::fs::write(&exact, MAP).unwrap();
    for (written, expected) in [
        ("my  maps/a.map", &exact),
        ("my  maps\\a.map", &exact),
        (exact.to_str().unwrap(), &exact),
        ("missing/a.map", &sibling),
    ] {
        let problems = read::scenario(&SCENARIO.replace("maps/old/a.map", written)).unwrap();
        assert_eq!(problems[0].map_path(&scenario), *expected, "{written}");
    }
}

#[test]
fn rows_of_spaces_are_cells_of_an_open_maze() {
    assert_eq!(
        parse_grid("    \nS##T\n ## \n    \n####\n"),
        parse_grid("..../.##./.##./..../####")
    );
    assert_eq!(parse_grid("S##T\n    \n"), parse_grid(".##./...."));
    assert_eq!(parse_grid("S##T\n"), parse_grid(".##."));
}

#[test]
fn errors_name_the_line_and_cause() {
    let edit_map = |from, to| MAP.replace(from, to);
    for (text, expected) in [
        ("\n \n", "the input contains no maze"),
        ("..\n.█\n", "line 2: '█' at character 2 is not a wall"),
        ("S.\n.S\n", "line 2: the start is marked at both 0,0 and 1,1"),
        ("..\n\n..\n", "line 2: an empty line splits the maze"),
        ("###\nS.T\n###\n\n###\n", "line 4: an empty line splits the maze"),
        ("###\nS T\n###\n\n###\n# #\n###\n", "line 4: an empty line splits the maze"),
        ("S  #\n\n ## \n\nT  #\n", "line 2: an empty line splits the maze"),
        ("S...\n###\nT...\n", "line 2: this row has 3 cells, but the first has 4"),
        ("S...\n  ###.\n  T...\n", "line 2: this row is not indented like the first"),
        ("S . .\n# #\nT . .\n", "line 2: this row has 2 cells"),
        ("S .   .\n#   # .\n", "line 1: a gap in this row could hold a cell"),
        ("S\t\t.\n#\t\t.\n", "line 1: a gap in this row could hold a cell"),
        ("S . . .\n# ## .\n", "line 2: line 1 has spaces between its cells"),
        ("# # # #\n# S   #\n# #   #\n# T   #\n", "the symbols are 2 columns apart"),
        ("#####\n  S   #\n  ### #\n  #####\n", "line 2: this row extends beyond the wall"),
        ("  S   \n  ### \n  T   \n", "every line begins with whitespace"),
        ("S#T \n ## \n", "every line ends with whitespace"),
        ("S#T\n # \n \n", "line 3: this line of whitespace could be a margin"),
        (",0,1\n,0,1\n", "line 1: a cell is empty (field 1)"),
        ("\t0\t1\n\t0\t1\n", "line 1: a cell is empty (field 1)"),
        ("0,1,\n,0,1\n", "line 2: a cell is empty (field 1)"),
        ("0,1\n,\n0,1\n", "line 2: a cell is empty"),
        ("0, ,1\n0, ,1\n", "line 1: a cell is empty (field 2)"),
        ("0,0;1,0\n0,0;0,0\n", "line 1: semicolons are mixed"),
        ("01\n01\n\n00\n10\n", "line 3: an empty line splits the maze"),
        ("[[0, 1],\n [0, 0]]\n[[1, 1]]\n", "line 3: expected one matrix"),
        ("[[0, 1],\n [0, 0],\n", "the matrix has 3 [ and 2 ]"),
        (&edit_map("octile", "hex"), "line 1: the map type `hex` is not supported"),
        ("0 1\n0\n", "line 2: this row has length 1, but the first has length 2"),
        ("0 1\n0 2\n", "line 2: \"2\" is not 0 (free) or 1 (blocked)"),
        ("10 10\n0 1 0 1\n", "line 1: \"10\" is not 0"),
        ("0,,1\n0,,1\n", "line 1: a cell is empty"),
        (SCENARIO, "line 1: this is a scenario"),
        (&edit_map("height 2", "height 3"), "the header gives a height of 3, but 2 rows follow"),
        (&edit_map("height 2", "height 1"), "line 6: the header gives a height of 1, but more"),
        (
            &edit_map("width 4", "width 5"),
            "line 5: the header gives a width of 5, but this row has 4",
        ),
        (&edit_map("width 4", "width 3"), "line 5: the header gives a width of 3"),
        (&edit_map("width 4", "width 4000000000"), "a maze has 1 to 65000 rows"),
        (&edit_map("width 4", "width -4"), "line 3: the width is not a non-negative integer"),
        (&edit_map("width 4\n", ""), "line 3: the header needs a height and a width"),
        (&edit_map("SOW", "S?W"), "line 6: '?' at character 2 is not free"),
    ] {
        let message = read::text(text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{text:?}: {message}");
    }
}

#[test]
fn scenarios_give_x_before_y_and_width_before_height() {
    let spaced = SCENARIO.replace('\t', " ").replace("version 1", "version 1.0");
    for text in create_formatting_variants(SCENARIO).into_iter().chain([spaced]) {
        let [problem] = &read::scenario(&text).unwrap()[..] else { panic!("{text:?}") };
        assert_eq!((problem.bucket, problem.size), (3, (2, 4)));
        assert_eq!(problem.query, Query::new((0, 2), (1, 0)));
        assert!(problem.agrees_with(1.0 + 2_f64.sqrt()) && !problem.agrees_with(2.4143));
        assert_eq!(problem.map_path("here/a.scen".as_ref()), std::path::Path::new("here/a.map"));
        assert!(
            problem.check(&parse_grid(MAP)).is_ok()
                && problem.check(&parse_grid("../../../..")).is_err()
        );
    }
    for (from, to) in
        [("\t2.41421", ""), ("2.41421", "nan"), ("\t0\t1", "\t-1\t1"), ("421", "421\t1")]
    {
        assert_eq!(read::scenario(&SCENARIO.replace(from, to)).unwrap_err().line, Some(2), "{to}");
    }
}

#[cfg(feature = "png")]
#[test]
fn png_must_be_black_and_white() {
    use png::{BitDepth, ColorType};
    let encode_png = |color_type, depth, pixels: &[u8]| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
        encoder.set_color(color_type);
        encoder.set_depth(depth);
        if color_type == ColorType::Indexed {
            encoder.set_palette(&[255, 255, 255, 0, 0, 0][..]);
        }
        encoder.write_header().unwrap().write_image_data(pixels).unwrap();
        bytes
    };
    for bytes in [
        encode_png(ColorType::Grayscale, BitDepth::One, &[0b0100_0000]),
        encode_png(ColorType::Grayscale, BitDepth::Sixteen, &[0, 255, 255, 0]),
        encode_png(ColorType::Indexed, BitDepth::Eight, &[1, 0]),
        encode_png(ColorType::GrayscaleAlpha, BitDepth::Eight, &[0, 255, 0, 0]),
        encode_png(ColorType::Rgb, BitDepth::Eight, &[9, 0, 20, 250, 255, 240]),
        encode_png(ColorType::Rgba, BitDepth::Eight, &[0, 0, 0, 255, 0, 0, 0, 0]),
    ] {
        assert!(read::is_png(&bytes) && read::png(&bytes[..40]).is_err());
        assert_eq!(read::png(&bytes).unwrap().grid, parse_grid("#."));
    }
    // A 1-bit image of one color has the highest ratio of decoded size to file size.
    let (mut bytes, side) = (Vec::new(), 1024);
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(BitDepth::One);
    encoder.set_palette(&[255, 255, 255][..]);
    let mut writer = encoder.write_header().unwrap();
    // Malformed metadata is ignored.
    writer.write_chunk(png::chunk::tEXt, b"no separator").unwrap();
    writer.write_chunk(png::chunk::iCCP, b"no profile").unwrap();
    writer.write_image_data(&vec![0; (side * side / 8) as usize]).unwrap();
    drop(writer);
    assert_eq!(read::png(&bytes).unwrap().grid.count_free_cells(), u64::from(side * side));
    for (color_type, pixels, expected) in [
        (ColorType::Rgb, &[0, 0, 0, 255, 0, 0][..], "the pixel at 0,1 (#ff0000) is neither black"),
        (ColorType::Grayscale, &[255, 211], "(#d3d3d3) are different light colors"),
        (ColorType::Grayscale, &[240, 255], "are different light colors"),
        (ColorType::Rgb, &[255, 255, 255, 255, 192, 203], "(#ffc0cb) are different light colors"),
        (ColorType::Grayscale, &[0, 50], "are different dark colors"),
        (ColorType::GrayscaleAlpha, &[0, 0, 0, 50], "are different light colors"),
        (ColorType::GrayscaleAlpha, &[255, 255, 0, 0], "white and transparent pixels"),
    ] {
        let message =
            read::png(&encode_png(color_type, BitDepth::Eight, pixels)).unwrap_err().message;
        assert!(message.contains(expected), "{pixels:?}: {message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn margins_and_delimiters_never_change_the_grid(
        rows in prop::collection::vec("[#.]{4}", 2..5),
        indent in " {0,5}|\t",
        delimiter in " {0,3}|\t",
        suffix in " {0,2}",
    ) {
        prop_assume!(rows.concat().contains('.'));
        let format_row = |row: &String| {
            let cells = Vec::from_iter(row.chars().map(String::from));
            format!("{indent}{}{suffix}\n", cells.join(&delimiter))
        };
        let expected = Grid::from_fn(rows.len(), 4, |cell| rows[cell.row].as_bytes()[cell.col] == b'.');
        prop_assert_eq!(String::from_iter(rows.iter().map(format_row)).parse(), Ok(expected.unwrap()));
    }

    #[test]
    fn parsed_maze_round_trips(
        text in r"(type octile\nheight [0-2]\nwidth [0-3]\nmap\n|version 1\n)?([#. ST\n\r/é]{0,12}|[01 ,\[\]\n]{0,12}|[.@\n]{0,9})",
    ) {
        prop_assert!(read::scenario(&text).is_err());
        if let Ok(maze) = read::text(&text) {
            prop_assert_eq!(maze.to_string().parse(), Ok(Maze { rules: Rules::FOUR, ..maze }));
        }
    }
}
