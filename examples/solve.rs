//! Solves a 15-puzzle, and prints the moves.

use std::time::Duration;

use tilestar::{Puzzle, State};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start: State = "5 1 7 3/9 2 11 4/13 6 15 8/0 10 14 12".parse()?;
    let puzzle = Puzzle::auto(start).with_time_limit(Duration::from_secs(60));
    let solution = puzzle.solve()?;

    for (tile, step) in solution.tiles().zip(solution.moves()) {
        // A move is the direction of the blank, so the tile moves in the opposite direction.
        println!("slide {tile} {:?}", step.opposite());
    }
    println!("{} moves, {} states expanded", solution.len(), solution.stats().expanded);

    assert!(solution.is_optimal());
    assert_eq!(solution.states().last().as_ref(), Some(puzzle.goal()));
    Ok(())
}
