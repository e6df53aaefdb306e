//! The names of the search algorithms, shared by tiles and mazes.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::UnknownName;

/// A search algorithm. [`FOR_TILES`](Self::FOR_TILES) and [`FOR_MAZES`](Self::FOR_MAZES) list those
/// that each domain supports.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = UnknownName, parse_err_fn = UnknownName::for_enum::<Algorithm>)]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest search for the instance, which also selects its own heuristic. It is optimal
    /// except on boards of more than 16 cells, where it is an anytime search.
    #[default]
    Auto,
    /// A* graph search.
    #[serde(rename = "astar")]
    #[strum(serialize = "astar")]
    AStar,
    /// Iterative-deepening A*.
    #[serde(rename = "idastar")]
    #[strum(serialize = "idastar")]
    IdaStar,
    /// Dijkstra's algorithm: A* without a heuristic.
    Dijkstra,
    /// Breadth-first search, which minimizes the number of steps.
    Bfs,
    /// Depth-first graph search.
    Dfs,
    /// Iterative-deepening depth-first search, which minimizes the number of steps.
    Iddfs,
    /// Greedy best-first search, ordered by the heuristic value alone.
    Greedy,
    /// Steepest descent on the heuristic value. It gives up at a local minimum.
    HillClimbing,
    /// Beam search: breadth-first search that keeps a fixed number of nodes at each depth.
    Beam,
    /// Jump point search: A* on the grid cells where an optimal path may turn.
    Jps,
}

impl Algorithm {
    /// The algorithms that solve boards.
    pub const FOR_TILES: [Self; 9] = [
        Self::Auto,
        Self::AStar,
        Self::IdaStar,
        Self::Bfs,
        Self::Dfs,
        Self::Iddfs,
        Self::Greedy,
        Self::HillClimbing,
        Self::Beam,
    ];

    /// The algorithms that solve mazes.
    pub const FOR_MAZES: [Self; 9] = [
        Self::Auto,
        Self::AStar,
        Self::Dijkstra,
        Self::Bfs,
        Self::Dfs,
        Self::Iddfs,
        Self::Greedy,
        Self::HillClimbing,
        Self::Jps,
    ];

    /// The name used on the command line and in results.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns whether the algorithm uses no heuristic.
    pub fn is_uninformed(self) -> bool {
        matches!(self, Self::Dijkstra | Self::Bfs | Self::Dfs | Self::Iddfs)
    }

    /// Returns whether the algorithm is optimal, given unit costs and an admissible heuristic. Above
    /// 16 cells, `Auto` also needs [`Puzzle::optimal_only`](crate::Puzzle::optimal_only).
    pub fn is_optimal(self) -> bool {
        !matches!(self, Self::Dfs | Self::Greedy | Self::HillClimbing | Self::Beam)
    }
}
