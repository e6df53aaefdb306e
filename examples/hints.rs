//! Gives hints to a player who follows all of them except one.

use std::time::Duration;

use tilestar::{Hints, Puzzle, State};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut board: State = "8 7 1/6 0 2/5 4 3".parse()?;
    // Use one `Hints` for the whole game. The time limit applies to each call.
    let puzzle = Puzzle::auto(board.clone()).with_time_limit(Duration::from_secs(10));
    let mut hints = Hints::new(puzzle.clone());

    let mut turn = 0;
    while let Some(hint) = hints.hint(&board)? {
        turn += 1;
        println!("{board}: slide {}, {} moves to go", hint.tile, hint.moves_left);
        let other = board.children().map(|(step, _)| step).find(|&step| step != hint.step);
        board.apply(other.filter(|_| turn == 5).unwrap_or(hint.step));
    }
    println!("solved in {turn} moves");

    // The optimal length is 22, and one wrong move adds at most 2.
    assert!(puzzle.is_goal(&board) && turn <= 24);
    Ok(())
}
