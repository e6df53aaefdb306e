//! Compares a heuristic of your own with two that are built in.

use tilestar::{Criterion, Puzzle, State};

/// Counts the tiles outside their goal row, plus those outside their goal column. A move reduces
/// this count by at most 1, so it is admissible.
fn out_of_line(board: &State, goal: &State) -> u32 {
    let (homes, cols) = (goal.positions(), goal.shape().cols());
    let tiles = board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
    let faults = tiles.map(|(cell, &tile)| {
        let home = homes[tile as usize] as usize;
        u32::from(cell / cols != home / cols) + u32::from(cell % cols != home % cols)
    });
    faults.sum()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start: State = "8 7 1/6 0 2/5 4 3".parse()?;
    // `admissible` asserts that the function never overestimates. If unsure, use
    // `Criterion::custom`.
    let criteria = [Criterion::Misplaced, Criterion::admissible(out_of_line), Criterion::Manhattan];

    let mut counts = Vec::new();
    for criterion in criteria {
        let name = criterion.name();
        let solution = Puzzle::new(start.clone(), criterion).solve()?;
        println!("{name:>9}: {} moves, {} expanded", solution.len(), solution.stats().expanded);
        assert!(solution.len() == 22 && solution.is_optimal());
        counts.push(solution.stats().expanded);
    }
    assert!(counts.is_sorted_by(|weaker, stronger| weaker > stronger));
    Ok(())
}
