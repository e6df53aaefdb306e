//! Node expansion for the searches that keep no closed list: IDA* and beam search.

mod batch_evaluator;
mod expander;
mod fsm_pruning;
mod node;

pub(super) use batch_evaluator::BatchEvaluator;
pub(crate) use expander::TreeExpander;
pub(crate) use fsm_pruning::{FsmState, PruningFsm};
pub(crate) use node::Node;
pub(super) use node::{NodeOf, reconstruct_path};
