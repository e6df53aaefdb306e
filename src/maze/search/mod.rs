//! The grid side of best-first search: node records, successor generation and tracing. Iterative
//! deepening and hill climbing are built on the same parts.

pub(super) mod best_first;
pub(super) mod context;
pub(super) mod hill_climbing;
pub(super) mod iddfs;
pub(super) mod neighbor_expander;
pub(super) mod node_table;
pub(super) mod parameters;
pub(super) mod tracer;
