//! The result of one search of a board or a maze.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::config::DomainKind;
use super::serialization::{Field, Record};
use crate::maze::{Grid, MazeError, Query, Route};
use crate::search::{Algorithm, SearchSummary, Stats, Status};
use crate::tiles::grade::MoveConvention;
use crate::{Puzzle, Solution, SolveError};

/// The result of one search. [`Record`] gives its JSON and CSV form.
///
/// ```
/// use tilestar::Puzzle;
/// use tilestar::api::SearchRecord;
///
/// let puzzle = Puzzle::auto("1 2 3/4 0 5".parse()?);
/// let record = serde_json::to_value(SearchRecord::from_tiles("easy", &puzzle, puzzle.solve()))?;
/// assert_eq!(record["moves"], "R");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchRecord {
    /// The name of the instance.
    pub name: String,
    /// The number of rows of the board or grid.
    pub rows: usize,
    /// The number of columns of the board or grid.
    pub cols: usize,
    /// The algorithm that ran.
    pub algorithm: Algorithm,
    /// The name of the heuristic that the search used.
    pub heuristic: &'static str,
    /// The reason that the search ended.
    pub status: Status,
    /// The number of moves or steps of the solution.
    pub length: Option<u64>,
    /// Whether the solution is proven optimal.
    pub optimal: bool,
    /// A proven lower bound on the optimal cost, or `None` if the instance is unsolvable.
    pub lower_bound: Option<f64>,
    /// For mazes: the cost of the path.
    pub cost: Option<f64>,
    /// For mazes: the number of neighbors examined.
    pub visits: Option<u64>,
    /// The node counts, memory and time.
    pub stats: Stats,
    /// The solution, or the reason that there is none.
    pub result: DomainResult,
    /// Whether the letters of the `moves` field describe the blank or the tile.
    pub move_convention: MoveConvention,
}

/// The solver's own result, in either domain.
#[derive(Clone, Debug, PartialEq)]
pub enum DomainResult {
    /// The result for a board.
    Tiles(Result<Solution, SolveError>),
    /// The result for a maze.
    Maze(Result<Route, MazeError>),
}

impl SearchRecord {
    /// Creates the record of `result`, which came from solving `puzzle`.
    pub fn from_tiles(name: &str, puzzle: &Puzzle, result: Result<Solution, SolveError>) -> Self {
        let (status, summary) = match &result {
            Ok(solution) => (Status::Solved, Some(solution.summary())),
            Err(error) => (error.status(), error.summary()),
        };
        let shape = puzzle.start().shape();
        Self {
            name: name.to_owned(),
            rows: shape.rows(),
            cols: shape.cols(),
            algorithm: summary.map_or(puzzle.algorithm(), |summary| summary.algorithm),
            heuristic: summary.map_or(puzzle.criterion().name(), |summary| summary.heuristic),
            status,
            length: result.as_ref().ok().map(|solution| solution.len() as u64),
            optimal: result.as_ref().is_ok_and(Solution::is_optimal),
            lower_bound: summary.map(|summary| summary.lower_bound),
            cost: None,
            visits: None,
            stats: summary.map_or_default(|summary| summary.stats),
            result: DomainResult::Tiles(result),
            move_convention: MoveConvention::Blank,
        }
    }

    /// Creates the record of `result`, which came from searching `grid`. If the query was rejected
    /// without a search, returns that error.
    pub fn from_maze(
        name: &str,
        grid: &Grid,
        result: Result<Route, MazeError>,
    ) -> Result<Self, MazeError> {
        let (status, summary) = match &result {
            Ok(route) => (Status::Solved, route.summary().clone()),
            Err(MazeError::Unsolved { status, summary }) => (*status, summary.clone()),
            Err(error) => return Err(error.clone()),
        };
        let record = Self::from_maze_summary(name, status, &summary, result);
        Ok(Self { rows: grid.rows(), cols: grid.cols(), ..record })
    }

    /// Creates the record of `query` on a maze that could not be loaded for lack of memory. Its size
    /// is 0x0.
    pub fn from_unloaded_maze(name: &str, query: Query) -> Self {
        let summary = SearchSummary {
            algorithm: query.algorithm,
            heuristic: query.heuristic.name(),
            lower_bound: 0.0,
            interrupted: false,
            visits: Some(0),
            stats: Stats::default(),
        };
        let status = Status::MemoryLimit;
        let error = MazeError::Unsolved { status, summary: summary.clone() };
        Self::from_maze_summary(name, status, &summary, Err(error))
    }

    fn from_maze_summary(
        name: &str,
        status: Status,
        summary: &SearchSummary,
        result: Result<Route, MazeError>,
    ) -> Self {
        let route = result.as_ref().ok();
        Self {
            name: name.to_owned(),
            rows: 0,
            cols: 0,
            algorithm: summary.algorithm,
            heuristic: summary.heuristic,
            status,
            length: route.map(|route| route.len() as u64),
            optimal: route.is_some_and(Route::is_optimal),
            lower_bound: (status != Status::Unsolvable).then_some(summary.lower_bound),
            cost: route.map(Route::cost),
            visits: summary.visits,
            stats: summary.stats,
            result: DomainResult::Maze(result),
            move_convention: MoveConvention::Blank,
        }
    }

    /// Writes the CSV header of the records of `domain`, before there is a record.
    pub fn write_domain_csv_header(domain: DomainKind, writer: &mut impl Write) -> io::Result<()> {
        Self::create_template(domain).write_csv_header(writer)
    }

    /// Creates a record that has the field names of `domain`, and arbitrary values.
    pub(super) fn create_template(domain: DomainKind) -> Self {
        // The field names depend only on the variant of `result`.
        let mut template = Self::from_unloaded_maze("", Query::new((0, 0), (0, 0)));
        if domain == DomainKind::Tiles {
            let error = SolveError::UnsupportedAlgorithm(template.algorithm);
            template.result = DomainResult::Tiles(Err(error));
        }
        template
    }

    /// The solution, if this is the record of a solved board.
    pub fn solution(&self) -> Option<&Solution> {
        if let DomainResult::Tiles(Ok(solution)) = &self.result { Some(solution) } else { None }
    }

    /// The path, if this is the record of a solved maze.
    pub fn route(&self) -> Option<&Route> {
        if let DomainResult::Maze(Ok(route)) = &self.result { Some(route) } else { None }
    }

    /// Returns whether an interrupt ended the search, possibly after it had found a solution.
    pub fn is_interrupted(&self) -> bool {
        self.status == Status::Interrupted
            || self.solution().is_some_and(|solution| solution.summary().interrupted)
    }
}

impl Record for SearchRecord {
    fn list_fields(&self) -> impl Iterator<Item = (&'static str, Field<'_>)> {
        let common_fields = [
            ("name", Field::Text(self.name.as_str().into())),
            ("rows", self.rows.into()),
            ("cols", self.cols.into()),
            ("algorithm", Field::Identifier(self.algorithm.name())),
            ("heuristic", Field::Identifier(self.heuristic)),
            ("status", Field::Identifier(self.status.name())),
            ("length", self.length.into()),
            ("optimal", self.optimal.into()),
            ("lower_bound", self.lower_bound.into()),
        ];
        let domain_fields = match &self.result {
            DomainResult::Tiles(_) => {
                let moves =
                    self.solution().map(|solution| Field::Moves(solution, self.move_convention));
                let tiles = self.solution().map(Field::Tiles);
                [Some(("moves", moves.into())), Some(("tiles", tiles.into())), None]
            }
            DomainResult::Maze(_) => [
                Some(("cost", self.cost.into())),
                Some(("path", self.route().map(Field::Path).into())),
                Some(("visits", self.visits.into())),
            ],
        };
        let stats_fields = [
            ("expanded", self.stats.expanded.into()),
            ("generated", self.stats.generated.into()),
            ("enqueued", self.stats.enqueued.into()),
            ("max_queue", self.stats.max_queue.into()),
            ("peak_bytes", self.stats.peak_bytes.into()),
            ("seconds", self.stats.seconds.into()),
        ];
        common_fields.into_iter().chain(domain_fields.into_iter().flatten()).chain(stats_fields)
    }
}

impl Serialize for SearchRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize_fields(serializer)
    }
}
