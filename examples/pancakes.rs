//! A custom search domain: the pancake puzzle, which sorts a stack by reversing prefixes of it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use tilestar::search::{Action, Budget, Cores, Domain, Estimate, Heuristic, Limits, Search};

const HEIGHT: usize = 7;

/// The sizes of the pancakes, from the top.
type Stack = [u8; HEIGHT];

struct Pancakes;

impl Domain for Pancakes {
    type State = Stack;
    /// The number of pancakes to flip.
    type Step = usize;
    const ACTIONS: Action = HEIGHT as Action - 1;

    fn actions(&self, _: &Stack) -> u8 {
        u8::MAX >> (8 - Self::ACTIONS)
    }

    fn step(&self, _: &Stack, action: Action) -> usize {
        usize::from(action) + 2
    }

    fn apply(&self, stack: &Stack, count: usize) -> Stack {
        let mut flipped = *stack;
        flipped[..count].reverse();
        flipped
    }

    fn inverse(action: Action) -> Action {
        action
    }

    fn is_goal(&self, stack: &Stack) -> bool {
        stack.is_sorted()
    }

    fn fingerprint(&self, stack: &Stack) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(stack)
    }
}

/// The gap heuristic: the number of adjacent pancakes whose sizes are not consecutive, with the
/// plate as the largest pancake. A flip removes at most one gap.
struct Gaps;

impl Heuristic<Pancakes> for Gaps {
    type Memo = ();
    type Probe = Estimate;

    fn evaluate(&self, stack: &Stack) -> (Estimate, ()) {
        let below = stack[1..].iter().chain(&[HEIGHT as u8]);
        (stack.iter().zip(below).filter(|&(a, b)| a.abs_diff(*b) > 1).count() as Estimate, ())
    }

    // This evaluates the child from scratch. Updating the parent's value would be faster.
    fn probe(&self, parent: &Stack, _: Estimate, _: &(), count: usize) -> Estimate {
        self.evaluate(&Pancakes.apply(parent, count)).0
    }

    fn estimate(&self, probe: &mut Estimate) -> Estimate {
        *probe
    }
}

fn main() {
    let start = [0, 2, 6, 4, 1, 5, 3];
    let limits = Limits::default();
    let budget = Budget::start(&limits);
    let search = Search { domain: &Pancakes, heuristic: &Gaps, budget: &budget, trace: None };

    let outcomes = [
        ("breadth-first", search.breadth_first(&start)),
        ("A*", search.astar(&start)),
        ("IDA*", search.idastar(&start, &Cores::default())),
        ("greedy", search.greedy(&start)),
        ("depth-first", search.depth_first(&start)),
    ];
    let [fewest, astar, idastar, ..] = outcomes.map(|(name, outcome)| {
        let path = outcome.path.expect("every stack can be sorted");
        println!("{name:>13}: {} flips, {} expanded", path.len(), outcome.stats.expanded);
        let flip = |stack, &action| Pancakes.apply(&stack, Pancakes.step(&stack, action));
        assert!(path.iter().fold(start, flip).is_sorted());
        path.len()
    });
    assert_eq!([astar, idastar], [fewest; 2]);
}
