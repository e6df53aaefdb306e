//! The generic searches on a domain whose steps differ in cost, against Dijkstra's algorithm.

use pathfinding::directed::dijkstra::dijkstra;
use tilestar::search::{
    Action, Budget, Cores, Domain, Estimate, Limits, Search, SimpleHeuristic, Status,
};

/// A square grid in which each edge has a seeded cost. The goal is the last cell.
struct WeightedGrid {
    side: u32,
    seed: u32,
    min_cost: u32,
}

impl Domain for WeightedGrid {
    type State = (u32, u32);
    type Step = [(u32, u32); 2];
    const ACTIONS: Action = 4;

    fn actions(&self, &(row, col): &(u32, u32)) -> u8 {
        let is_legal = [row > 0, row + 1 < self.side, col > 0, col + 1 < self.side];
        (0..4).map(|action| u8::from(is_legal[action]) << action).sum()
    }

    fn step(&self, &(row, col): &(u32, u32), action: Action) -> Self::Step {
        let (rows, cols) = [(-1, 0), (1, 0), (0, -1), (0, 1)][usize::from(action)];
        [(row, col), (row.strict_add_signed(rows), col.strict_add_signed(cols))]
    }

    fn apply(&self, _: &(u32, u32), [_, target]: Self::Step) -> (u32, u32) {
        target
    }

    fn inverse(action: Action) -> Action {
        action ^ 1
    }

    fn is_goal(&self, &cell: &(u32, u32)) -> bool {
        cell == (self.side - 1, self.side - 1)
    }

    fn fingerprint(&self, &(row, col): &(u32, u32)) -> u64 {
        u64::from(row * self.side + col + self.seed * 999 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    fn cost(&self, [source, target]: Self::Step) -> u32 {
        let hash = self.fingerprint(&source).rotate_left(17) ^ self.fingerprint(&target);
        self.min_cost + (hash.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 61) as u32
    }
}

impl SimpleHeuristic<WeightedGrid> for WeightedGrid {
    fn estimate_cost(&self, &(row, col): &(u32, u32)) -> Estimate {
        (self.min_cost * (2 * self.side - 2 - row - col)).into()
    }
}

impl WeightedGrid {
    fn compute_optimal_cost(&self) -> u64 {
        let get_successors = |&cell: &(u32, u32)| {
            let actions = (0..4).filter(move |action| self.actions(&cell) >> action & 1 == 1);
            actions
                .map(move |action| self.step(&cell, action))
                .map(|step| (step[1], self.cost(step)))
        };
        dijkstra(&(0, 0), get_successors, |cell| self.is_goal(cell)).unwrap().1.into()
    }

    fn replay_path(&self, path: &[Action]) -> u64 {
        let (end, cost) = path.iter().fold(((0, 0), 0), |(cell, cost), &action| {
            let step = self.step(&cell, action);
            (step[1], cost + self.cost(step))
        });
        assert!(self.is_goal(&end));
        cost.into()
    }
}

#[test]
fn bounds_and_optimal_paths_hold_with_step_costs() {
    let (limits, start) = (Limits::default(), &(0, 0));
    let mut suboptimal_bfs_count = 0;
    for seed in 0..40 {
        // The last grids are large enough for parallel iterations.
        let side = if seed < 38 { 5 } else { 11 };
        let grid = WeightedGrid { side, seed, min_cost: if seed < 38 { seed % 3 } else { 1 } };
        let budget = &Budget::start(&limits);
        let search = Search { domain: &grid, heuristic: &grid, budget, trace: None };
        let expected = grid.compute_optimal_cost();
        let cores = Cores::new(1 + seed as usize % 2);
        for outcome in [search.astar(start), search.idastar(start, &cores)] {
            let cost = grid.replay_path(&outcome.path.unwrap());
            assert_eq!(
                (cost, outcome.cost, outcome.lower_bound),
                (expected, Some(expected), expected),
                "seed {seed}"
            );
        }
        let bfs = search.breadth_first(start);
        suboptimal_bfs_count += u32::from(grid.replay_path(bfs.path.as_ref().unwrap()) > expected);
        let beam = search.beam(start, &|_, _| 100, 2 * side);
        assert!(grid.replay_path(beam.path.as_ref().unwrap()) >= expected);
        for outcome in [bfs, beam, search.depth_first(start), search.greedy(start)] {
            assert!(outcome.lower_bound <= expected, "seed {seed}");
            assert_ne!(outcome.path, Err(Status::Unsolvable));
        }
    }
    assert!(suboptimal_bfs_count > 10);
}
