//! Enumeration of all optimal solutions.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::context::{SearchTotals, SolveContext};
use super::dispatch::HeuristicVisitor;
use super::session::{Solver, run_in_context};
use crate::search::ida_star::SolutionCallback;
use crate::search::{Algorithm, Heuristic, Observer, Search, Stats, Status};
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::PackedState;
use crate::tiles::{Move, Puzzle, Solution, SolveError, State};

impl Puzzle {
    /// Returns every optimal solution, sorted by their moves. Each carries the counts of the whole
    /// search. If the puzzle's own algorithm and criterion are not optimal, [`Algorithm::Auto`] is used.
    ///
    /// ```
    /// let solutions = tilestar::Puzzle::auto("0 3/2 1".parse()?).find_all_optimal(&())?;
    /// assert_eq!(solutions.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find_all_optimal(
        &self,
        observer: &dyn Observer<State>,
    ) -> Result<Vec<Solution>, SolveError> {
        let mut puzzle = self.clone().optimal_only();
        if !(self.algorithm.is_optimal() && self.weight == 1.0 && self.criterion().is_admissible())
        {
            puzzle = puzzle.with_algorithm(Algorithm::Auto).with_weight(1.0);
        }
        let mut solver = Solver::new(&puzzle)?;
        run_in_context(&puzzle, &mut SearchTotals::new(&puzzle), observer, |context| {
            let length = solver.run(context)?.len();
            drop(solver);
            enumerate_solutions(context, length)
        })
    }
}

/// Returns all solutions of `length` moves, by the heuristic with which that length was proven.
fn enumerate_solutions(
    context: &mut SolveContext,
    length: usize,
) -> Result<Vec<Solution>, SolveError> {
    let (puzzle, budget, paths) = (context.puzzle, context.budget, Mutex::new(Vec::new()));
    let solution_bytes = 2 * size_of::<Solution>() + length + size_of_val(puzzle.start.tiles());
    let on_solution = &|path| {
        let mut paths = paths.lock().expect("not poisoned");
        paths.push(path);
        let result = budget.check_memory((paths.len() * solution_bytes) as u64);
        result.err().map_or(ControlFlow::Continue(()), ControlFlow::Break)
    };
    // A catalog may be for the reverse direction, so the fixed partition replaces it.
    let instance =
        context.totals.heuristic_instance.clone().map_or_else(|| context.load_heuristic(), Ok)?;
    let enumerator = PathEnumerator { context, length: length as u32, on_solution };
    let (result, stats) = instance.dispatch(&puzzle.goal, enumerator);
    context.totals.stats.merge_sequential(&stats);
    result.map_err(|status| context.create_error(status))?;

    let (mut paths, summary) = (paths.into_inner().expect("not poisoned"), context.summarize());
    paths.sort_unstable();
    let create_solution = |path: Vec<_>| {
        let moves = Arc::new(path.into_iter().map(Move::from_action).collect());
        Solution::verify_moves(&puzzle.start, &puzzle.goal, moves, summary.clone())
    };
    Ok(paths.into_iter().map(create_solution).collect())
}

struct PathEnumerator<'a> {
    context: &'a SolveContext<'a>,
    length: u32,
    on_solution: SolutionCallback<'a>,
}

impl HeuristicVisitor for PathEnumerator<'_> {
    type Output = (Result<(), Status>, Stats);

    fn visit<S: PackedState, H: Heuristic<TileDomain<S>>>(self, heuristic: H) -> Self::Output {
        let SolveContext { puzzle, budget, totals, .. } = self.context;
        let (domain, heuristic) = (&TileDomain::new(&puzzle.goal), &heuristic);
        let workload = (self.length, totals.stats.expanded);
        let search = Search { domain, heuristic, budget, trace: None };
        search.enumerate_optimal_paths(
            &S::pack(&puzzle.start),
            workload,
            &puzzle.cores,
            self.on_solution,
        )
    }
}
