//! Duplicate pruning by a finite-state machine (Taylor and Korf, 1993).

use crate::search::domain::assert_action_count;
use crate::search::{Action, Domain};

/// Recognizes forbidden action sequences, so that a tree search can prune duplicate states without
/// storing any.
#[derive(Clone, Debug)]
pub(crate) struct PruningFsm {
    /// A row for each state and a column for each action.
    transitions: Vec<FsmState>,
    initial_state: FsmState,
}

/// The mask of the allowed actions in the low byte, and above it the offset of the state's row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FsmState(pub(super) u32);

impl FsmState {
    #[inline(always)]
    pub fn allowed_actions(self) -> u8 {
        self.0 as u8
    }
}

impl PruningFsm {
    /// Creates the machine that forbids only an action followed by its inverse.
    pub fn from_inverse_pairs<D: Domain>() -> Self {
        assert_action_count::<D>();
        Self::from_sequences(D::ACTIONS, (0..D::ACTIONS).map(|action| [action, D::inverse(action)]))
    }

    /// Creates the machine that forbids every path containing one of `sequences`, by the construction
    /// of Aho and Corasick (1975).
    pub fn from_sequences<S: IntoIterator<Item = Action>>(
        action_count: Action,
        sequences: impl IntoIterator<Item = S>,
    ) -> Self {
        const FORBIDDEN: u32 = 0;
        const ROOT: u32 = 1;
        const UNSET: u32 = ROOT;
        let row_len = usize::from(action_count);
        // Build the trie of the sequences.
        let mut table = [vec![FORBIDDEN; row_len], vec![UNSET; row_len]].concat();
        for sequence in sequences {
            let mut state = ROOT;
            let mut actions = sequence.into_iter().peekable();
            while let Some(action) = actions.next() {
                let index = state as usize * row_len + usize::from(action);
                if actions.peek().is_none() {
                    table[index] = FORBIDDEN;
                } else if table[index] == UNSET {
                    table[index] = (table.len() / row_len) as u32;
                    table.resize(table.len() + row_len, UNSET);
                }
                state = table[index];
            }
        }
        // Add the failure transitions breadth first. Each state is queued with the state of its
        // longest proper suffix, whose row is then already complete.
        let mut queue = vec![(ROOT as usize, None)];
        let mut queue_index = 0;
        while let Some(&(state, suffix_state)) = queue.get(queue_index) {
            queue_index += 1;
            for action in 0..row_len {
                let fallback =
                    suffix_state.map_or(ROOT, |row: usize| table[row * row_len + action]);
                let target = &mut table[state * row_len + action];
                if *target == UNSET || fallback == FORBIDDEN {
                    *target = fallback;
                } else if *target != FORBIDDEN {
                    queue.push((*target as usize, Some(fallback as usize)));
                }
            }
        }
        assert!(table.len() <= 1 << 24, "row offsets must fit 24 bits");
        let get_allowed_actions = |row: &[u32]| {
            (0..).zip(row).map(|(bit, &target)| u32::from(target != FORBIDDEN) << bit).sum::<u32>()
        };
        let states: Vec<_> = (0..)
            .step_by(row_len)
            .zip(table.chunks(row_len))
            .map(|(offset, row)| FsmState(offset << 8 | get_allowed_actions(row)))
            .collect();
        let transitions = table.into_iter().map(|state| states[state as usize]).collect();
        Self { transitions, initial_state: states[ROOT as usize] }
    }

    pub(super) fn initial_state(&self) -> FsmState {
        self.initial_state
    }

    #[inline(always)]
    pub fn get_next_state(&self, state: FsmState, action: Action) -> FsmState {
        self.transitions[(state.0 >> 8) as usize + usize::from(action)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn path_is_allowed_unless_it_contains_a_forbidden_sequence() {
        // The sequences overlap, and the last contains the first.
        let sequences: [&[Action]; _] =
            [&[0, 0], &[0, 1, 2, 1], &[1, 2, 2], &[2, 0, 1, 2, 0], &[1, 0, 0, 2]];
        let fsm = PruningFsm::from_sequences(3, sequences.map(<[_]>::to_vec));
        let mut paths = vec![(Vec::new(), fsm.initial_state())];
        while let Some((path, state)) = paths.pop() {
            for action in 0..3 {
                let path = [&path[..], &[action]].concat();
                let is_allowed = state.allowed_actions() >> action & 1 == 1;
                let is_forbidden = sequences.iter().any(|sequence| path.ends_with(sequence));
                assert_eq!(is_allowed, !is_forbidden, "{path:?}");
                if is_allowed && path.len() < 8 {
                    paths.push((path, fsm.get_next_state(state, action)));
                }
            }
        }
    }
}
