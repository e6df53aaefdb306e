//! The JSON and CSV form of one expansion in a trace.

use std::io::{self, Write};

use super::config::DomainKind;
use super::serialization::{Field, Record};
use crate::State;
use crate::maze::Cell;

/// `g` and `h` are rounded to multiples of `1 / COST_SCALE`, because searches compute them in fixed
/// point.
const COST_SCALE: f64 = 1e3;

/// The state of an expanded node.
#[derive(Clone, Copy, Debug)]
pub enum TracedState<'a> {
    /// A board.
    Board(&'a State),
    /// A maze cell.
    Cell(Cell),
}

/// One expansion, borrowed from an observer's event.
#[derive(Clone, Copy, Debug)]
pub struct TraceRecord<'a> {
    /// The name of the instance or of the solver.
    pub name: &'a str,
    /// The number of the expansion, from 1.
    pub expansion: u64,
    /// The cost from the start.
    pub g: f64,
    /// The heuristic value.
    pub h: f64,
    /// The expanded state.
    pub state: TracedState<'a>,
}

impl TraceRecord<'_> {
    /// Writes the CSV header of a trace in `domain`.
    pub fn write_domain_csv_header(domain: DomainKind, writer: &mut impl Write) -> io::Result<()> {
        // The field names depend only on the variant of `state`.
        let board = "0".parse().expect("a valid board");
        let state = match domain {
            DomainKind::Tiles => TracedState::Board(&board),
            DomainKind::Maze => TracedState::Cell(Cell::new(0, 0)),
        };
        TraceRecord { name: "", expansion: 0, g: 0.0, h: 0.0, state }.write_csv_header(writer)
    }
}

impl Record for TraceRecord<'_> {
    fn list_fields(&self) -> impl Iterator<Item = (&'static str, Field<'_>)> {
        let round_cost = |cost: f64| Field::Float((cost * COST_SCALE).round() / COST_SCALE);
        let common_fields = [
            ("name", Field::Text(self.name.into())),
            ("expansion", self.expansion.into()),
            ("g", round_cost(self.g)),
            ("h", round_cost(self.h)),
        ];
        let state_fields = match self.state {
            TracedState::Board(board) => [Some(("board", board.into())), None],
            TracedState::Cell(Cell { row, col }) => {
                [Some(("row", row.into())), Some(("col", col.into()))]
            }
        };
        common_fields.into_iter().chain(state_fields.into_iter().flatten())
    }
}
