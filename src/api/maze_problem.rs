//! Searches one maze with one or more configurations.

use super::config::SolverConfig;
use super::config_error::ConfigError;
use super::record::SearchRecord;
use crate::maze::{Cell, Endpoint, Grid, Maze, Rules, Solver};
use crate::search::{Limits, Observer};

/// Options that override what a maze file states.
#[derive(Clone, Copy, Debug, Default)]
pub struct MazeOptions {
    /// The start cell.
    pub start: Option<Cell>,
    /// The target cell.
    pub target: Option<Cell>,
    /// The movement rules, except for corner cutting.
    pub rules: Option<Rules>,
    /// Whether a diagonal step may pass blocked neighbors.
    pub cut_corners: bool,
}

/// A grid with movement rules, and a start and a target that are free cells. Its searches reuse
/// their memory.
#[derive(Clone)]
pub struct MazeProblem {
    name: String,
    solver: Solver,
    start: Cell,
    target: Cell,
}

impl MazeProblem {
    /// Applies `options` to `maze`, and validates the rules and the endpoints. `name` is the name
    /// in the records.
    pub fn new(name: &str, maze: &Maze, options: MazeOptions) -> Result<Self, ConfigError> {
        let rules = options.rules.unwrap_or(maze.rules);
        if options.cut_corners && rules.diagonal().is_none() {
            return Err(ConfigError::CornerCuttingWithoutDiagonals);
        }
        let start =
            options.start.or(maze.start).ok_or(ConfigError::MissingEndpoint(Endpoint::Start))?;
        let target =
            options.target.or(maze.target).ok_or(ConfigError::MissingEndpoint(Endpoint::Target))?;
        maze.grid.check_endpoints(start, target)?;
        let solver = Solver::new(&maze.grid, rules.cutting_corners(options.cut_corners))?;
        Ok(Self { name: name.to_owned(), solver, start, target })
    }

    /// The grid.
    pub fn grid(&self) -> &Grid {
        self.solver.grid()
    }

    /// The movement rules.
    pub fn rules(&self) -> Rules {
        self.solver.rules()
    }

    /// The start cell.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The target cell.
    pub fn target(&self) -> Cell {
        self.target
    }

    /// Fails unless each of `configs` can search this maze.
    pub fn validate_configs(&self, configs: &[SolverConfig]) -> Result<(), ConfigError> {
        configs.iter().try_for_each(|config| config.validate_rules(self.rules()))
    }

    /// Searches with `config` within `limits`, and reports the search's events to `observer`.
    pub fn solve(
        &mut self,
        config: &SolverConfig,
        limits: &Limits,
        observer: &dyn Observer<Cell>,
    ) -> Result<SearchRecord, ConfigError> {
        let query = config.create_query(self.start, self.target)?;
        let result = self.solver.solve_within(query, limits, observer);
        Ok(SearchRecord::from_maze(&self.name, self.grid(), result)?)
    }
}

/// Searches `problem` with each of `configs`, and returns the records in the same order.
///
/// ```
/// use tilestar::api::{DomainKind, MazeProblem, SolverConfig, solve_maze};
///
/// let mut problem = MazeProblem::new("detour", &"S#T/...".parse()?, Default::default())?;
/// let configs = [SolverConfig::parse(DomainKind::Maze, "bfs")?];
/// assert_eq!(solve_maze(&mut problem, &configs, &Default::default())?[0].cost, Some(4.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve_maze(
    problem: &mut MazeProblem,
    configs: &[SolverConfig],
    limits: &Limits,
) -> Result<Vec<SearchRecord>, ConfigError> {
    problem.validate_configs(configs)?;
    configs.iter().map(|config| problem.solve(config, limits, &())).collect()
}
