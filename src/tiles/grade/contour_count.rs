//! Counts the states inside an f-contour: those that A* must expand, and those that it may expand.

use std::collections::{HashMap, VecDeque};
use std::hash::BuildHasherDefault;

use crate::Puzzle;
use crate::search::{Budget, Domain, Heuristic, Status};
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::PackedState;
use crate::tiles::solver::HeuristicVisitor;

/// The node counts of expanding a set of states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct NodeCounts {
    pub expanded: u64,
    /// The number of successors, including parents.
    pub successors: u64,
    /// The number of distinct states among the expanded states and their successors.
    pub reached: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ContourCounts {
    /// The counts for the states whose `g + h` is less than the bound.
    pub below: NodeCounts,
    /// The counts for the states whose `g + h` is at most the bound.
    pub within: NodeCounts,
    pub reaches_goal: bool,
}

/// A breadth-first search that does not expand states whose `g + h` exceeds `bound`.
pub(super) struct ContourCounter<'a> {
    pub puzzle: &'a Puzzle,
    pub bound: f64,
    /// A term that is added to the heuristic value, as a function of the blank's cell.
    pub blank_cost: &'a dyn Fn(usize) -> f64,
    /// The number of expansions after which the count fails with [`Status::GaveUp`].
    pub max_expansions: u64,
    pub budget: &'a Budget<'a>,
}

impl HeuristicVisitor for ContourCounter<'_> {
    type Output = Result<ContourCounts, Status>;

    fn visit<B: PackedState, H: Heuristic<TileDomain<B>>>(self, heuristic: H) -> Self::Output {
        let Self { puzzle, bound, blank_cost, max_expansions, budget } = self;
        let (domain, unit) = (TileDomain::<B>::new(puzzle.goal()), heuristic.unit() as f64);
        // Each tile's fixed-point term is rounded down, so an f-value this close to the bound may equal it.
        let rounding_error =
            if unit > 1.0 { puzzle.goal().tiles().len() as f64 / unit } else { 0.0 };
        let start = B::pack(puzzle.start());
        // For each reached state: whether it is the start or has a parent with f below the bound.
        let mut reached = HashMap::with_hasher(BuildHasherDefault::<ahash::AHasher>::default());
        reached.insert(start.clone(), true);
        let (mut queue, mut counts) = (VecDeque::from([(start, 0_u32)]), ContourCounts::default());
        counts.below.reached = 1;
        while let Some((board, g)) = queue.pop_front() {
            budget.check_time()?;
            let h = heuristic.evaluate(&board).0 as f64 / unit + blank_cost(board.blank());
            let f = f64::from(g) + h;
            if f > bound {
                continue;
            }
            if counts.within.expanded == max_expansions {
                return Err(Status::GaveUp);
            }
            // While a table or queue grows, it holds its old slots and twice as many new ones: 3 times
            // its capacity. The factor 4 also covers the load factor of the hash table.
            let slot_count = 4 * reached.capacity() + 3 * queue.capacity();
            let bytes = slot_count * size_of::<(B, u32)>() + reached.len() * domain.heap_bytes();
            budget.check_memory(bytes as u64)?;

            let (actions, is_below) = (domain.actions(&board), f < bound - rounding_error);
            counts.reaches_goal |= domain.is_goal(&board);
            for (node_counts, is_included) in
                [(&mut counts.within, true), (&mut counts.below, is_below)]
            {
                node_counts.expanded += u64::from(is_included);
                node_counts.successors += u64::from(is_included) * u64::from(actions.count_ones());
            }
            for action in (0..TileDomain::<B>::ACTIONS).filter(|action| actions >> action & 1 == 1)
            {
                let child = domain.apply(&board, domain.step(&board, action));
                let is_reached_below_bound = reached.entry(child.clone()).or_insert_with(|| {
                    queue.push_back((child, g + 1));
                    false
                });
                counts.below.reached += u64::from(is_below && !*is_reached_below_bound);
                *is_reached_below_bound |= is_below;
            }
        }
        counts.within.reached = reached.len() as u64;
        Ok(counts)
    }
}
