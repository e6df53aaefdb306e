//! Creation of an experiment from suite names and solver strings, with their defaults.

use std::path::{Path, PathBuf};

use super::experiment::Experiment;
use crate::Algorithm;
use crate::api::{
    ConfigError, DomainKind, MazeSuite, MazeSuiteError, SolverConfig, Suite, SuiteError,
    SuiteOptions,
};
use crate::tiles::{Tables, Tier};

/// The suite of an [`ExperimentConfig`] that names none.
pub const DEFAULT_SUITE: &str = "classic";
/// The suite name that denotes standard input.
const STANDARD_INPUT: &str = "-";

/// The suites and solvers of an experiment, as a user names them.
#[derive(Clone, Debug, Default)]
pub struct ExperimentConfig {
    /// Built-in suite names, files of boards, Moving AI `.scen` files, or `-` for standard input. A
    /// built-in name takes precedence over a file. If empty, the suite is [`DEFAULT_SUITE`].
    pub suites: Vec<PathBuf>,
    /// [Solver strings](SolverConfig::parse). If empty, the solvers are [`SolverConfig::TEXTBOOK`] for
    /// boards and [`MazeSuite::select_default_solvers`] for mazes.
    pub solvers: Vec<String>,
    /// For boards: the required size and goal.
    pub suite_options: SuiteOptions,
    /// For boards: the width of every beam search among the solvers.
    pub width: Option<usize>,
    /// For boards: the pattern database tier.
    pub tier: Option<Tier>,
    /// For boards: the source of pattern databases.
    pub tables: Tables,
}

/// The reason that an [`ExperimentConfig`] is invalid.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the documentation of each variant names its fields")]
pub enum ExperimentError {
    /// A suite of boards could not be read.
    #[error(transparent)]
    Suite(#[from] SuiteError),
    /// A suite of mazes could not be read.
    #[error(transparent)]
    MazeSuite(#[from] MazeSuiteError),
    /// A solver cannot be used with the width or with one of the instances.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The solver string `text` is invalid.
    #[error("invalid solver {text:?}")]
    InvalidSolver { text: String, source: Box<ConfigError> },
    /// The suite `name` does not exist.
    #[error(
        "{} is neither a file nor a built-in suite ({})",
        name.display(),
        Vec::from_iter(Suite::built_in_names().chain([MazeSuite::LESSON])).join(", ")
    )]
    UnknownSuite { name: PathBuf },
    /// `maze_suite` contains mazes, and `other_suite` does not.
    #[error(
        "{} contains mazes, but {} is neither lesson nor a .scen file; run them separately",
        maze_suite.display(),
        other_suite.display()
    )]
    MixedDomains { maze_suite: PathBuf, other_suite: PathBuf },
    /// `parameter` applies to boards, but the suites contain mazes.
    #[error("{parameter} applies to boards, not to mazes")]
    TilesOnly { parameter: &'static str },
    /// `parameter` applies only to the solvers `used_by`, which are not in the experiment.
    #[error("{parameter} applies to {used_by}, and no such solver is selected")]
    UnusedParameter { parameter: &'static str, used_by: &'static str },
}

impl ExperimentConfig {
    /// Reads the suites and validates the solvers.
    pub fn load_experiment(&self) -> Result<Experiment, ExperimentError> {
        let names =
            if self.suites.is_empty() { vec![DEFAULT_SUITE.into()] } else { self.suites.clone() };
        let maze_suite = names.iter().find(|name| is_maze_suite(name)).cloned();
        let other_suite = names.iter().find(|name| !is_maze_suite(name)).cloned();
        let experiment = match (maze_suite, other_suite) {
            (None, _) => self.load_tile_experiment(&names)?,
            (Some(_), None) => self.load_maze_experiment(&names)?,
            (Some(maze_suite), Some(other_suite)) => {
                return Err(ExperimentError::MixedDomains { maze_suite, other_suite });
            }
        };
        Ok(experiment.with_input_paths(names))
    }

    fn load_tile_experiment(&self, names: &[PathBuf]) -> Result<Experiment, ExperimentError> {
        let mut solvers =
            self.parse_solvers(DomainKind::Tiles, || SolverConfig::TEXTBOOK.into())?;
        if let Some(width) = self.width {
            let is_beam = |solver: &SolverConfig| solver.algorithm() == Algorithm::Beam;
            if !solvers.iter().any(is_beam) {
                return Err(ExperimentError::UnusedParameter {
                    parameter: "width",
                    used_by: "beam",
                });
            }
            for solver in solvers.iter_mut().filter(|solver| is_beam(solver)) {
                *solver = solver.clone().with_width(width)?;
            }
        }
        if self.tier.is_some() && !solvers.iter().any(SolverConfig::uses_precomputation) {
            let (parameter, used_by) = ("tier", "auto and pdb");
            return Err(ExperimentError::UnusedParameter { parameter, used_by });
        }
        let suites = names.iter().map(|name| load_tile_suite(name, &self.suite_options));
        let suites = suites.collect::<Result<_, _>>()?;
        Ok(Experiment::from_tile_suites(suites, solvers, self.tables.clone(), self.tier)?)
    }

    fn load_maze_experiment(&self, names: &[PathBuf]) -> Result<Experiment, ExperimentError> {
        let tile_parameters = [
            ("size", self.suite_options.size.is_some()),
            ("goal", self.suite_options.goal.is_some()),
            ("tier", self.tier.is_some()),
            ("width", self.width.is_some()),
        ];
        if let Some(&(parameter, _)) = tile_parameters.iter().find(|(_, is_set)| *is_set) {
            return Err(ExperimentError::TilesOnly { parameter });
        }
        let load_suite = |name: &PathBuf| match name.as_os_str() == MazeSuite::LESSON {
            true => Ok(MazeSuite::lesson()),
            false => MazeSuite::open(name),
        };
        let suites: Vec<_> = names.iter().map(load_suite).collect::<Result<_, _>>()?;
        let solvers =
            self.parse_solvers(DomainKind::Maze, || MazeSuite::select_default_solvers(&suites))?;
        Ok(Experiment::from_maze_suites(suites, solvers)?)
    }

    fn parse_solvers(
        &self,
        domain: DomainKind,
        select_defaults: impl FnOnce() -> Vec<SolverConfig>,
    ) -> Result<Vec<SolverConfig>, ExperimentError> {
        if self.solvers.is_empty() {
            return Ok(select_defaults());
        }
        let parse_solver = |text: &String| {
            SolverConfig::parse(domain, text).map_err(|error| ExperimentError::InvalidSolver {
                text: text.clone(),
                source: error.into(),
            })
        };
        self.solvers.iter().map(parse_solver).collect()
    }
}

fn is_maze_suite(name: &Path) -> bool {
    name.as_os_str() == MazeSuite::LESSON
        || name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("scen"))
}

fn load_tile_suite(name: &Path, options: &SuiteOptions) -> Result<Suite, ExperimentError> {
    if name == Path::new(STANDARD_INPUT) {
        return Ok(Suite::read("stdin", std::io::stdin().lock(), options)?);
    }
    let built_in = name.to_str().and_then(|name| Suite::built_in_with(name, options));
    built_in.unwrap_or_else(|| Suite::open(name, options)).map_err(|error| {
        match name.exists() || error.line().is_some() {
            true => error.into(),
            false => ExperimentError::UnknownSuite { name: name.to_owned() },
        }
    })
}
