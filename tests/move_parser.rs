//! The notations in which a solution can be written.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tilestar::State;
use tilestar::tiles::grade::{MoveConvention, Moves, NotationError, ReplayError};

/// Its only optimal solution is RRDD, which slides the tiles 1, 2, 3 and 6.
const START: &str = "012453786";
const BOARDS: [&str; 5] = [
    "0 1 2/4 5 3/7 8 6",
    "1 0 2/4 5 3/7 8 6",
    "1 2 0/4 5 3/7 8 6",
    "1 2 3/4 5 0/7 8 6",
    "1 2 3/4 5 6/7 8 0",
];

/// The move count and the replay error, if any.
type Grade = Result<(usize, Option<ReplayError>), NotationError>;

/// Grades `text` as a solution of `start`.
fn grade_solution_for_board(start: &str, text: &str, convention: MoveConvention) -> Grade {
    let start: State = start.parse().unwrap();
    let goal = tilestar::Goal::Standard.board(start.shape()).unwrap();
    let moves = Moves::parse(text, &start, &goal, convention)?;
    Ok((moves.0.len(), moves.replay(&start, &goal).err()))
}

fn grade_solution(text: &str) -> Grade {
    grade_solution_for_board(START, text, MoveConvention::Blank)
}

/// Asserts `predicate` of each text, with LF and with CRLF, and reports all failures.
#[track_caller]
fn assert_all(texts: &[&str], predicate: fn(&Grade) -> bool) {
    let variants = texts.iter().flat_map(|text| [text.to_string(), text.replace('\n', "\r\n")]);
    let results = variants.map(|text| (grade_solution(&text), text));
    let failures = Vec::from_iter(results.filter(|(result, _)| !predicate(result)));
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn correct_solution_is_valid_in_every_notation() {
    let texts = [
        "RRDD",
        "r r d d",
        "R-R-D-D\n",
        "Right, RIGHT, down, then down.",
        "['right', 'right', 'down', 'down']",
        "{\"R\", \"R\", \"D\", \"D\"}",
        "right -> right -> down -> down",
        "R → R → D → D",
        "→→↓↓",
        "➡️ ➡️ ⬇️ ⬇️",
        ">>vv",
        "R2D2",
        "R2 D D",
        "2R2D",
        "right 2, down 2",
        "1 2 3 6",
        "1236",
        "1.2.3.6\n",
        "1. 2. 3. 6.",
        "[1, 2, 3, 6]",
        "1->2->3->6.",
        "1\n2\n3\n6\n",
        "1. 1\n2. 2\n3. 3\n4. 6\n",
        "1. right\n2. right\n3. down\n4. down",
        "1. right  3. down\n2. right  4. down",
        "Step 0: R\nStep 1: R\nStep 2: D\nStep 3: D\n",
        "1 R\n2 R\n3 D\n4 D\n",
        "1. slide 1 left 2. slide 2 left 3. slide 3 up 4. slide 6 up",
        "1 L\n2 L\n3 U\n6 U\n",
        "[(1, 'left'), (2, 'left'), (3, 'up'), (6, 'up')]",
        "4\nRRDD\n",
        "RRDD\n4\n",
        "4\n1\n2\n3\n6\n",
        "4\n1 2 3 6\n",
        "Solution:\nright\nright\ndown\ndown\n",
        "Moves: 4\nSolution: 1 2 3 6\nTime: 0.25 s\n",
        "Moves: 4\nRRDD\n",
        "moves: R\nmoves: R\nmoves: D\nmoves: D\n",
        "Solved in 4 moves: RRDD",
        "path_to_goal: ['Right', 'Right',\n 'Down', 'Down']\ncost_of_path: 4\n",
        "Searching...\nFound ['R', 'R', 'D', 'D'] in 3 ms\nExpanded 12 nodes\n",
        "Nodes expanded: 12\nRRDD\nDone\n",
        "{\"expanded\": 4, \"moves\": [\"right\", \"right\", \"down\", \"down\"]}",
        "{\n \"moves\": 4,\n \"tiles\": [1, 2, 3, 6]\n}",
        "name;moves\nAda;RRDD\n",
    ];
    assert_all(&texts, |result| *result == Ok((4, None)));
}

#[test]
fn wrong_solution_in_an_unambiguous_notation_is_graded() {
    let texts = [
        "",
        "[]",
        "RRD",
        "R2D",
        "L2U2",
        "1 2 6",
        "1.2.6",
        "1\n2\n6\n",
        "1. right\n2. down\n",
        "slide 1 right",
        "1 L\n5 D\n",
        "Solution:\nright\ndown\n",
        "path_to_goal: ['Right', 'Down']\ncost_of_path: 2\n",
        "{\"moves\": \"RRD\", \"tiles\": [1, 2, 3]}",
        "name,moves\nAda,RRD\n",
    ];
    assert_all(&texts, |result| matches!(result, Ok((_, Some(_)))));
}

#[test]
fn ambiguous_text_is_an_error_and_never_a_grade() {
    let texts = [
        "RRDX",
        "R\nR\nD\nD\nX\n",
        "RRDD\nthen go left\n",
        "sideways",
        "R→↓",
        "right 1",
        "R999999999999",
        "R (right), R (right), D (down), D (down)",
        "[(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)]",
        "(1, 1), (1, 2), (1, 3), (2, 3), (3, 3)",
        "1,1 1,2 1,3 2,3 3,3",
        "1 1\n1 2\n1 3\n2 3\n3 3\n",
        "0 1 2 5 8",
        "4 moves",
        "Moves: 4",
        "-1",
        "No solution",
        "Possible moves: right, down",
        "Searching...\nRRD\n",
        "{\"moves\": null}",
        "{\"moves\": \"RRD",
        "{\"moves\": \"RRDD\", \"tiles\": [1, 2, 6]}",
        "{\"moves\": \"RR\"}\n{\"moves\": \"DD\"}\n",
        "name,moves\nAda,RR\nBob,DD\n",
        "Start:\n0 1 2\n4 5 3\n7 8 6\nGoal:\n1 2 3\n4 5 6\n7 8 0\n",
    ];
    assert_all(&texts, Result::is_err);
}

#[test]
fn count_or_ellipsis_in_a_list_is_never_graded_as_a_move() {
    let boards = format!("{}\n{}\n...\n{}\n", BOARDS[0], BOARDS[1], BOARDS[4]);
    let texts = [
        "4 1 2 3 6",
        "4, 1, 2, 3, 6",
        "1 2 3 6 4",
        "4 1236",
        "R, R, ..., D",
        "R R . . . D",
        "1 .. 6",
        "moves: R, ..., D",
        "['R', ..., 'D']",
        "R, R, …, D",
        &boards,
    ];
    assert_all(&texts, Result::is_err);
    assert_eq!(grade_solution("R, R, D, D..."), Ok((4, None)));
    let text = "22 6 5 4 6 7 1 2 3 6 7 5 8 1 2 3 5 8 4 7 8 5 6";
    assert_eq!(
        grade_solution_for_board("871602543", text, MoveConvention::Blank),
        Err(NotationError::Ambiguous)
    );
}

#[test]
fn convention_stated_in_the_text_is_accepted() {
    let texts = [
        "move tile left, left, up, up",
        "slide left, slide left, slide up, slide up",
        "move the blank tile R R D D",
    ];
    assert_all(&texts, |result| *result == Ok((4, None)));
    assert_eq!(
        grade_solution_for_board(
            START,
            "move blank right, right, down, down",
            MoveConvention::Tile
        ),
        Ok((4, None))
    );
    assert_eq!(grade_solution("move tile left, left, up"), Err(NotationError::Ambiguous));
}

#[test]
fn sequence_of_boards_is_replayed() {
    let grids = BOARDS.map(|board| board.replace('/', "\n") + "\n");
    let lists = BOARDS.map(|board| format!("[{}]", board.replace([' ', '/'], ", ")));
    let captioned = grids.iter().enumerate().map(|(index, grid)| format!("Step {index}:\n{grid}"));
    let texts = [
        grids.join("\n"),
        grids[1..].join("\n"),
        grids.join("\n").replace('0', "_"),
        grids.join("  |\n  v\n"),
        format!("Minimum number of moves = 4\n{}", String::from_iter(captioned)),
        BOARDS.join(" -> "),
        BOARDS.map(|board| board.replace([' ', '/'], "")).join("\n"),
        lists.join("\n"),
        format!("{{\"path\": [{}]}}", lists.join(", ")),
    ];
    assert_all(&texts.each_ref().map(String::as_str), |result| *result == Ok((4, None)));

    let with_missing_board = [0, 1, 3, 4].map(|index| &*grids[index]).join("\n");
    assert!(matches!(
        grade_solution(&with_missing_board),
        Ok((3, Some(ReplayError::IllegalMove { number: 2, .. })))
    ));
    assert!(matches!(
        grade_solution(&grids[..4].join("\n")),
        Ok((3, Some(ReplayError::GoalNotReached(_))))
    ));
    let reversed = [4, 3, 2, 1, 0].map(|index| &*grids[index]).join("\n");
    assert_eq!(grade_solution(&reversed), Err(NotationError::WrongFirstBoard));
}

#[test]
fn count_is_not_read_as_a_tile() {
    // Sliding tile 5 alone solves this board.
    for text in ["Moves: 5\nUDUDR\n", "Path length: 5\nUDUDR\n", "5\nUDUDR\n"] {
        assert_eq!(
            grade_solution_for_board("1 2 3/4 0 5", text, MoveConvention::Blank),
            Ok((5, None)),
            "{text}"
        );
    }
}

#[test]
fn convention_applies_only_to_directions_without_a_tile() {
    for text in ["DRU2L2", "5 D\n2 R\n1 U\n4 U\n7 L\n8 L\n", "Where the blank goes: ULDDRR"] {
        assert_eq!(
            grade_solution_for_board("253106478", text, MoveConvention::Tile),
            Ok((6, None)),
            "{text}"
        );
    }
}

#[test]
fn tile_numbers_have_several_digits_on_large_boards() {
    let start = "1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12";
    for text in ["11 12", "11.12", "11 L\n12 U\n"] {
        assert_eq!(
            grade_solution_for_board(start, text, MoveConvention::Blank),
            Ok((2, None)),
            "{text}"
        );
    }
    assert_eq!(
        grade_solution_for_board(start, "1112", MoveConvention::Blank),
        Err(NotationError::Ambiguous)
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    /// Also checks that no input panics.
    #[test]
    fn log_lines_never_fail_a_correct_solution(
        list in r"RRDD|1 2 3 6|\['right', 'right', 'down', 'down'\]|path: R2D2",
        before in r"((Time|Nodes expanded|Moves|Steps|cost_of_path)(: | = )[0-9]{1,3}(\.[0-9])?\n|Done\n|\n){0,3}",
        after in r"((Time|Nodes expanded|Moves|Steps|cost_of_path)(: | = )[0-9]{1,3}(\.[0-9])?\n|Done\n|\n){0,3}",
        noise in r#"(moves|tile|up|R|→|é|[0-9]|[ \n\r.:,=\[\]{}"-]){0,12}"#,
    ) {
        prop_assert_eq!(grade_solution(&format!("{before}{list}\n{after}")), Ok((4, None)));
        if let Ok((move_count, None)) = grade_solution(&noise) {
            prop_assert!(move_count >= 4);
        }
    }
}
