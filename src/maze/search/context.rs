//! The data that every successor generator reads and writes, and the trait that they implement.

use super::node_table::NodeTable;
use super::parameters::SearchParameters;
use super::tracer::Tracer;
use crate::maze::cell::PackedCell;
use crate::maze::direction::reverse_direction;
use crate::maze::waypoints::collect_path;
use crate::search::best_first::node_record::{EdgeRelaxer, ExpansionCounts, NO_ACTION, NodeRecord};
use crate::search::frontier::{Frontier, FrontierEntry};
use crate::search::{Action, Status};

/// The item of a frontier entry: a cell and its [`Expander::Payload`].
pub(in crate::maze) type GridNode<P = ()> = (PackedCell, P);

/// The parameters, closed list and tracer that a search borrows while it starts or advances.
pub(in crate::maze) struct SearchContext<'a> {
    pub parameters: SearchParameters<'a>,
    pub node_table: &'a mut NodeTable,
    pub relaxer: EdgeRelaxer,
    pub tracer: Option<Tracer<'a>>,
}

impl SearchContext<'_> {
    pub fn reborrow(&mut self) -> SearchContext<'_> {
        SearchContext { node_table: self.node_table, ..*self }
    }

    /// Records and enqueues `node` if the path of cost `g` improves on its record.
    #[inline(always)]
    pub fn relax_edge<P>(
        &mut self,
        node: GridNode<P>,
        g: u64,
        parent_action: Action,
        frontier: &mut impl Frontier<GridNode<P>>,
        counts: &mut ExpansionCounts,
    ) {
        if self.relaxer.relax_edge(self.node_table.get_or_insert(node.0), g, parent_action, counts)
        {
            frontier.push(FrontierEntry {
                h: self.parameters.heuristic.evaluate(node.0),
                item: node,
                g,
            });
        }
    }
}

fn get_adjacent_parent(cell: PackedCell, parent_action: Action) -> Option<PackedCell> {
    (parent_action != NO_ACTION).then(|| cell.offset_by(reverse_direction(parent_action), 1))
}

/// Generates the successors of a cell. The default methods assume that they are its neighbors.
pub(in crate::maze) trait Expander {
    /// The data stored with a cell in the frontier.
    type Payload: Copy + Default;

    /// Generates the successors of `entry`, and enqueues those that improve on their records.
    fn expand(
        &mut self,
        context: &mut SearchContext,
        entry: &FrontierEntry<GridNode<Self::Payload>>,
        parent_action: Action,
        frontier: &mut impl Frontier<GridNode<Self::Payload>>,
        counts: &mut ExpansionCounts,
    );

    /// Reports the expansion of `node` at cost `g` to `tracer`. It is called before `expand`.
    #[cold]
    #[inline(never)]
    fn trace_expansion(
        &mut self,
        tracer: Tracer,
        parameters: SearchParameters,
        (cell, _): GridNode<Self::Payload>,
        g: u64,
        parent_action: Action,
    ) {
        let parent = get_adjacent_parent(cell, parent_action);
        tracer.trace_expansion(&parameters, (cell, g), parent, || {
            parameters.list_neighbors(cell, parent)
        });
    }

    /// Returns the waypoints from `goal` back to the start.
    fn collect_reversed_path(
        &self,
        node_table: &mut NodeTable,
        (goal, _): GridNode<Self::Payload>,
    ) -> Result<Vec<PackedCell>, Status> {
        let get_parent = |&cell: &PackedCell| {
            get_adjacent_parent(cell, node_table.get_reached_record(cell).parent_action())
        };
        collect_path(std::iter::successors(Some(goal), get_parent))
    }

    /// Allocates the memory for `count` more calls of `expand`.
    #[inline(always)]
    fn reserve_expansions(&mut self, _count: usize) -> Result<(), Status> {
        Ok(())
    }

    /// Prefetches the memory that expanding `cell` reads.
    #[inline(always)]
    fn prefetch_node(&self, context: &SearchContext, cell: PackedCell) {
        context.node_table.prefetch_region(cell, 1);
        context.parameters.bits.prefetch_rows(cell.row(), cell.col(), 1);
    }

    /// The size of the expander's buffers, in bytes.
    fn bytes(&self) -> u64 {
        0
    }
}
