//! Seeded mazes.

use pathfinding::prelude::bfs_reach;
use tilestar::maze::{Cell, Maze, Rules, generate};

use crate::oracle::list_neighbors;

#[test]
fn seed_determines_maze() {
    let random = generate::random(3, 8, 0.3, 1).unwrap();
    assert_eq!(random.to_string(), "S..#....\n..##..#.\n..#...#T\n");
    assert_eq!(
        generate::perfect(7, 9, 1).unwrap().to_string(),
        "#########\n#S#.....#\n#.#####.#\n#...#...#\n###.#.#.#\n#.....#T#\n#########\n"
    );
    assert_ne!(generate::perfect(21, 21, 1), generate::perfect(21, 21, 2));
}

#[test]
fn perfect_maze_is_spanning_tree() {
    for (rows, cols) in [(3, 5), (5, 3), (4, 6), (21, 40), (64, 131)] {
        let Maze { grid, start, target, .. } = generate::perfect(rows, cols, 3).unwrap();
        let get_successors = |&cell: &Cell| {
            list_neighbors(&grid, Rules::FOUR, cell).into_iter().map(|(neighbor, _)| neighbor)
        };
        let cells: Vec<_> = bfs_reach(start.unwrap(), get_successors).collect();
        let vertex_count = (rows - 1) / 2 * ((cols - 1) / 2);
        assert_eq!(
            (cells.len(), grid.count_free_cells() as usize),
            (2 * vertex_count - 1, 2 * vertex_count - 1)
        );
        assert_eq!(cells.iter().flat_map(get_successors).count(), 2 * (cells.len() - 1));
        assert!(start != target && cells.contains(&target.unwrap()));
    }
}

#[test]
fn random_maze_has_requested_density_and_round_trips() {
    let maze = generate::random(200, 150, 0.2, 9).unwrap();
    assert!((23_700..24_300).contains(&maze.grid.count_free_cells()));
    assert_eq!(maze.to_string().parse(), Ok(maze));
    assert_eq!(generate::random(9, 9, 1.0, 0).unwrap().grid.count_free_cells(), 2);
    assert_eq!(generate::random(9, 9, 0.0, 0).unwrap().grid.count_free_cells(), 81);
}

#[test]
fn invalid_parameters_are_rejected() {
    for (rows, cols, density) in [(0, 5, 0.2), (usize::MAX, 2, 0.2), (5, 5, 20.0), (5, 5, f64::NAN)]
    {
        assert!(generate::random(rows, cols, density, 0).is_err());
    }
    assert!(generate::perfect(4, 4, 0).is_err());
}

#[test]
fn passable_maze_differs_from_random_only_if_that_is_unsolvable() {
    let is_solvable = |Maze { grid, start, target, .. }: &Maze| {
        let get_successors = |&cell: &Cell| {
            list_neighbors(grid, Rules::FOUR, cell).into_iter().map(|(neighbor, _)| neighbor)
        };
        bfs_reach(start.unwrap(), get_successors).any(|cell| Some(cell) == *target)
    };
    for (rows, cols) in [(1, 9), (9, 1), (2, 2), (12, 30)] {
        for seed in 0..220 {
            let density = (seed % 11) as f64 / 10.0;
            let random = generate::random(rows, cols, density, seed).unwrap();
            let passable = generate::passable(rows, cols, density, seed).unwrap();
            assert!(is_solvable(&passable), "{passable}");
            assert_eq!(random == passable, is_solvable(&random), "{random}");
        }
    }
}
