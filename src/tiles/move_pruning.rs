//! The finite state machines with which depth-first searches prune duplicate move sequences.
//!
//! Taylor and Korf, "Pruning duplicate nodes in depth-first search" (1993).

use std::sync::LazyLock;

use super::Move;
use crate::search::Action;
use crate::search::tree::PruningFsm;
use crate::tiles::domain::TileDomain;

/// One move sequence per line, sorted by length. Each has the same effect as an earlier sequence
/// that is legal wherever it is, so the first optimal solution is never pruned.
/// `scripts/duplicate_moves.rs` generates the file.
const DUPLICATE_SEQUENCES: &str = include_str!("../../data/duplicate-moves.txt");

/// The minimum expansion count of an iteration at which each state machine saves more time than it
/// takes to build.
const MIN_LENGTH_10_EXPANSIONS: u64 = 200;
const MIN_LENGTH_12_EXPANSIONS: u64 = 2_000;
const MIN_FULL_EXPANSIONS: u64 = 5_000_000;

pub(super) static INVERSE_PAIR_FSM: LazyLock<PruningFsm> =
    LazyLock::new(PruningFsm::from_inverse_pairs::<TileDomain<u64>>);

fn build_fsm(max_length: usize) -> PruningFsm {
    let parse_actions =
        |line: &'static str| line.chars().filter_map(Move::from_letter).map(|step| step as Action);
    PruningFsm::from_sequences(
        Move::ALL.len() as _,
        DUPLICATE_SEQUENCES.lines().take_while(|line| line.len() <= max_length).map(parse_actions),
    )
}

/// Returns the state machine for an iteration of about `expansion_count` expansions. Each prunes
/// slightly more than the previous one, and takes about seven times as long to build.
pub(super) fn select_fsm(expansion_count: u64) -> &'static PruningFsm {
    static LENGTH_10_FSM: LazyLock<PruningFsm> = LazyLock::new(|| build_fsm(10));
    static LENGTH_12_FSM: LazyLock<PruningFsm> = LazyLock::new(|| build_fsm(12));
    static FULL_FSM: LazyLock<PruningFsm> = LazyLock::new(|| build_fsm(usize::MAX));
    match expansion_count {
        ..MIN_LENGTH_10_EXPANSIONS => &INVERSE_PAIR_FSM,
        MIN_LENGTH_10_EXPANSIONS..MIN_LENGTH_12_EXPANSIONS => &LENGTH_10_FSM,
        MIN_LENGTH_12_EXPANSIONS..MIN_FULL_EXPANSIONS => &LENGTH_12_FSM,
        MIN_FULL_EXPANSIONS.. => &FULL_FSM,
    }
}

/// Builds every state machine now, so that no timed search includes that work.
#[cfg(feature = "harness")]
pub(crate) fn build_all_fsms() {
    (0..u64::BITS).for_each(|power| _ = select_fsm(1 << power));
}
