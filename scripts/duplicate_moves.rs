//! Prints `data/duplicate-moves.txt`: the move sequences that IDA* can prune.
//!
//! Taylor and Korf, "Pruning duplicate nodes in depth-first search" (1993).
//!
//! A sequence is a duplicate if an earlier one (shorter, or equally long and first in the order U,
//! D, L, R) has the same effect and keeps the blank within the duplicate's bounding box, so that it
//! is legal wherever the duplicate is. The first optimal solution of any board therefore contains
//! no duplicate.

use std::collections::{HashMap, HashSet};

use tilestar::Move;

const MAX_LENGTH: usize = 14;
const GRID_SIDE: usize = 2 * MAX_LENGTH + 1;

/// The blank's maximum displacement in each direction.
type BoundingBox = [i8; 4];
/// Each cell that changed, with the original cell of its tile.
type Permutation = Vec<[u16; 2]>;

fn apply_moves(moves: &[Move], grid: &mut [u16]) -> (Permutation, BoundingBox) {
    let (mut row, mut col, mut bounding_box) = (0, 0, [0; 4]);
    let mut visited = vec![grid.len() / 2];
    for &step in moves {
        let (down, right) = [(-1, 0), (1, 0), (0, -1), (0, 1)][step as usize];
        (row, col) = (row + down, col + right);
        bounding_box[step as usize] = bounding_box[step as usize].max(row * down + col * right);
        let from = visited[visited.len() - 1];
        let to =
            from.wrapping_add_signed(isize::from(down) * GRID_SIDE as isize + isize::from(right));
        grid.swap(from, to);
        visited.push(to);
    }
    visited.sort_unstable();
    let restore = |&cell: &usize| [cell as u16, std::mem::replace(&mut grid[cell], cell as u16)];
    (visited.iter().map(restore).filter(|[cell, origin]| cell != origin).collect(), bounding_box)
}

fn main() {
    let mut grid: Vec<u16> = (0..(GRID_SIDE * GRID_SIDE) as u16).collect();
    let mut boxes_by_permutation: HashMap<Permutation, Vec<BoundingBox>> =
        HashMap::from([(vec![], vec![[0; 4]])]);
    let mut duplicates: HashSet<Vec<Move>> = HashSet::new();
    let mut level: Vec<Vec<Move>> = vec![vec![]];
    for _ in 0..MAX_LENGTH {
        let mut next_level = Vec::new();
        for moves in
            level.iter().flat_map(|moves| Move::ALL.map(|step| [moves, &[step][..]].concat()))
        {
            if (1..moves.len()).any(|first| duplicates.contains(&moves[first..])) {
                continue;
            }
            let (permutation, bounding_box) = apply_moves(&moves, &mut grid);
            let earlier_boxes = boxes_by_permutation.entry(permutation).or_default();
            if earlier_boxes
                .iter()
                .any(|earlier_box| earlier_box.iter().zip(&bounding_box).all(|(a, b)| a <= b))
            {
                println!("{}", moves.iter().map(|step| step.letter()).collect::<String>());
                duplicates.insert(moves);
            } else {
                earlier_boxes.push(bounding_box);
                next_level.push(moves);
            }
        }
        level = next_level;
    }
}
