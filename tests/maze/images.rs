//! `maze solve --image` and `--animate`.

use std::fs;
use std::io::Cursor;

use assert_cmd::assert::{Assert, OutputAssertExt};

use crate::commands::LESSON;
use crate::test_directory::{TestDirectory, assert_stderr_contains};

type Rgb = [u8; 3];

const EXPANDED_COLOR: Rgb = [0x8f, 0xcd, 0xf0];
const PATH_COLOR: Rgb = [0xd5, 0x5e, 0x00];

fn create_maze_directory(text: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write("maze.txt", text);
    directory
}

fn solve_maze(directory: &TestDirectory, options: &str) -> Assert {
    directory.build_command(&format!("maze solve maze.txt {options}")).assert()
}

/// Returns the pixel rows of `a.png`.
fn read_png_rows(directory: &TestDirectory) -> Vec<Vec<Rgb>> {
    let bytes = Cursor::new(fs::read(directory.path().join("a.png")).unwrap());
    let mut decoder = png::Decoder::new(bytes);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().unwrap();
    let mut buffer = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut buffer).unwrap();
    let parse_row = |row: &[u8]| {
        row.chunks(frame.color_type.samples()).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
    };
    buffer.chunks(frame.line_size).map(parse_row).collect()
}

#[test]
fn dijkstra_panel_has_more_expanded_pixels_than_astar_panel() {
    let directory = create_maze_directory(LESSON);
    solve_maze(&directory, "--algorithm dijkstra,astar --image a.png").success();
    let rows = read_png_rows(&directory);
    let count_pixels = |half: usize, color: Rgb| {
        let halves = rows.iter().flat_map(|row| row.chunks(row.len() / 2).nth(half).unwrap());
        halves.filter(|&&pixel| pixel == color).count()
    };
    assert!(
        count_pixels(0, EXPANDED_COLOR) > count_pixels(1, EXPANDED_COLOR)
            && count_pixels(1, EXPANDED_COLOR) > 10_000
    );
    assert!(count_pixels(0, PATH_COLOR) > 2_000 && count_pixels(1, PATH_COLOR) > 2_000);
}

#[test]
fn large_maze_is_downsampled() {
    let directory = create_maze_directory(&(".".repeat(6000) + "\n").repeat(300));
    solve_maze(&directory, "--from 0,0 --to 299,5999 --image a.png --animate a.svg").success();
    assert!(read_png_rows(&directory)[0].len() < 1200);
    assert!(directory.read_text("a.svg").contains("A block is 12x12 cells"));
}

#[test]
fn short_search_animation_has_one_frame_per_expansion() {
    let directory = create_maze_directory("S#T/...");
    solve_maze(&directory, "--animate a.gif --image a.svg").success();
    let bytes = fs::read(directory.path().join("a.gif")).unwrap();
    assert_eq!(gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter().count(), 1 + 4);
    assert!(directory.read_text("a.svg").contains("cost 4; 4 expanded"));
}

#[test]
fn search_without_path_is_drawn() {
    let directory = create_maze_directory("S#T");
    solve_maze(&directory, "--image a.svg --animate a.gif").code(1);
    assert!(directory.read_text("a.svg").contains("no path"));
}

#[test]
fn image_never_overwrites_input_or_other_image() {
    let directory = create_maze_directory("S.T");
    directory.write("maze.png", "S.T");
    let overwrite_result =
        directory.build_command("maze solve maze.png --image ./maze.png").assert();
    assert_stderr_contains(overwrite_result, 2, "would replace the input");
    assert_stderr_contains(
        solve_maze(&directory, "--image a.svg --animate a.svg"),
        2,
        "different files",
    );
    assert_stderr_contains(solve_maze(&directory, "--image a.gif"), 2, ".svg or .png");
    assert_stderr_contains(solve_maze(&directory, "--image absent/a.png"), 2, "cannot write");
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
    assert_eq!(directory.read_text("maze.png"), "S.T");
}
