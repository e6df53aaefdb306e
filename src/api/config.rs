//! The validated configuration of a search, for boards and for mazes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::config_error::ConfigError;
use super::suite::Instance;
use crate::maze::{self, Cell, Query, Rules};
use crate::search::{Algorithm, UnknownName, validate_weight, validate_width};
use crate::tiles::{Criterion, Puzzle, Tier};

/// The type of problem that a solver searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DomainKind {
    /// Sliding-tile boards.
    #[default]
    Tiles,
    /// Grid mazes.
    Maze,
}

impl DomainKind {
    /// The algorithms that the domain supports.
    pub fn algorithms(self) -> &'static [Algorithm] {
        match self {
            Self::Tiles => &Algorithm::FOR_TILES,
            Self::Maze => &Algorithm::FOR_MAZES,
        }
    }

    /// Returns the algorithm of this domain that has `name`, in any letter case.
    pub fn parse_algorithm(self, name: &str) -> Result<Algorithm, UnknownName> {
        let algorithm = name.trim().parse().ok();
        algorithm.filter(|algorithm| self.algorithms().contains(algorithm)).ok_or_else(|| {
            let expected = self.algorithms().iter().map(|algorithm| algorithm.name()).collect();
            UnknownName { found: name.to_owned(), expected }
        })
    }
}

/// The unvalidated options of a search, as a user gives them. It is also the serialized form of
/// [`SolverConfig`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SolverOptions {
    /// The type of problem.
    pub domain: DomainKind,
    /// The algorithm. [`Algorithm::Auto`] is replaced if another option implies an algorithm.
    pub algorithm: Algorithm,
    /// The name of a [`Criterion`] or of a [`maze::Heuristic`].
    pub heuristic: Option<String>,
    /// The weight of weighted A*.
    pub weight: Option<f64>,
    /// The width of beam search.
    pub width: Option<usize>,
    /// The name of a fixed [`Tier`] of pattern databases.
    pub tier: Option<String>,
    /// Whether only proven optimal solutions of boards are accepted.
    pub optimal: bool,
    /// Whether expansions will be traced or drawn. That implies A*, since `auto` switches between
    /// searches and skips nodes.
    #[serde(skip_serializing)]
    pub trace: bool,
}

/// The heuristic of a configuration, which also identifies the domain.
#[derive(Clone, Debug)]
pub(super) enum DomainHeuristic {
    /// `None` stands for the algorithm's default.
    Tiles(Option<Criterion>),
    Maze(Option<maze::Heuristic>),
}

impl DomainHeuristic {
    pub fn parse(domain: DomainKind, name: Option<&str>) -> Result<Self, UnknownName> {
        let name = name.map(str::trim);
        Ok(match domain {
            DomainKind::Tiles => Self::Tiles(name.map(str::parse).transpose()?),
            DomainKind::Maze => Self::Maze(name.map(str::parse).transpose()?),
        })
    }

    fn name(&self) -> Option<&'static str> {
        match self {
            Self::Tiles(criterion) => criterion.as_ref().map(Criterion::name),
            Self::Maze(heuristic) => heuristic.map(maze::Heuristic::name),
        }
    }
}

/// An algorithm with a heuristic and parameters that are valid for it.
///
/// It is created from [`SolverOptions`], from a [solver string](Self::parse) or by deserializing,
/// each of which validates. It displays as its solver string.
///
/// ```
/// use tilestar::api::{SolverConfig, SolverOptions};
///
/// let config = SolverConfig::new(&SolverOptions { weight: Some(2.0), ..Default::default() })?;
/// assert_eq!(config.to_string(), "astar:manhattan:2");
/// assert!(serde_json::from_str::<SolverConfig>(r#"{"algorithm":"bfs","weight":2}"#).is_err());
/// # Ok::<(), tilestar::api::ConfigError>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "SolverOptions", into = "SolverOptions")]
pub struct SolverConfig {
    algorithm: Algorithm,
    heuristic: DomainHeuristic,
    weight: f64,
    width: usize,
    tier: Option<Tier>,
    optimal_only: bool,
}

impl SolverConfig {
    /// A* with each of the four heuristics that AI courses compare.
    pub const TEXTBOOK: [Self; 4] = [
        Self::from_criterion(Criterion::Uniform),
        Self::from_criterion(Criterion::Misplaced),
        Self::from_criterion(Criterion::Manhattan),
        Self::from_criterion(Criterion::Euclidean),
    ];

    const fn from_criterion(criterion: Criterion) -> Self {
        Self::new_unchecked(Algorithm::AStar, DomainHeuristic::Tiles(Some(criterion)))
    }

    const fn new_unchecked(algorithm: Algorithm, heuristic: DomainHeuristic) -> Self {
        let width = Puzzle::DEFAULT_BEAM_WIDTH;
        Self { algorithm, heuristic, weight: 1.0, width, tier: None, optimal_only: false }
    }

    /// Applies the defaults to `options`, and validates them.
    pub fn new(options: &SolverOptions) -> Result<Self, ConfigError> {
        let heuristic = DomainHeuristic::parse(options.domain, options.heuristic.as_deref())?;
        Self::from_options(options, heuristic)
    }

    /// As [`new`](Self::new) for boards, with `criterion` instead of `options.heuristic`. A custom
    /// criterion serializes as `custom`, which does not deserialize.
    pub fn with_criterion(
        options: &SolverOptions,
        criterion: Criterion,
    ) -> Result<Self, ConfigError> {
        Self::from_options(options, DomainHeuristic::Tiles(Some(criterion)))
    }

    /// Creates the configuration of A* with `criterion`.
    pub fn astar(criterion: Criterion) -> Result<Self, ConfigError> {
        Self::from_parts(Algorithm::AStar, DomainHeuristic::Tiles(Some(criterion)))
    }

    fn from_options(
        options: &SolverOptions,
        heuristic: DomainHeuristic,
    ) -> Result<Self, ConfigError> {
        let mut config = Self::from_parts(infer_algorithm(options, &heuristic), heuristic)?;
        config = options.weight.into_iter().try_fold(config, Self::with_weight)?;
        config = options.width.into_iter().try_fold(config, Self::with_width)?;
        if options.optimal {
            config.require_tiles("optimal")?;
            config.require_optimal()?;
            config.optimal_only = true;
        }
        if let Some(tier) = &options.tier {
            config.require_tiles("tier")?;
            if !config.uses_precomputation() {
                return Err(ConfigError::UnusedTier { solver: config.to_string() });
            }
            config.tier = Some(tier.parse()?);
        }
        Ok(config)
    }

    /// Validates that the domain has `algorithm`, and that `algorithm` can use `heuristic`.
    pub(super) fn from_parts(
        algorithm: Algorithm,
        heuristic: DomainHeuristic,
    ) -> Result<Self, ConfigError> {
        use DomainHeuristic::{Maze, Tiles};
        let mut config = Self::new_unchecked(algorithm, heuristic);
        config.domain().parse_algorithm(algorithm.name())?;
        match &config.heuristic {
            Tiles(None) | Maze(None) => {}
            Tiles(Some(Criterion::Uniform)) if algorithm.is_uninformed() => {}
            Tiles(Some(Criterion::Learned)) => {
                config.require_algorithm("the learned heuristic", Algorithm::Beam)?;
            }
            Maze(Some(maze::Heuristic::OpenGrid)) if algorithm == Algorithm::Auto => {}
            Maze(Some(_)) if algorithm == Algorithm::Auto => config.algorithm = Algorithm::AStar,
            _ if config.takes_heuristic() => {}
            _ => return Err(ConfigError::UnusedHeuristic { solver: algorithm.to_string() }),
        }
        Ok(config)
    }

    /// Sets the weight of A* on boards.
    pub fn with_weight(self, weight: f64) -> Result<Self, ConfigError> {
        self.require_tiles("weight")?;
        validate_weight(weight)?;
        self.require_algorithm("weight", Algorithm::AStar)?;
        let config = Self { weight, ..self };
        if config.optimal_only {
            config.require_optimal()?;
        }
        Ok(config)
    }

    /// Sets the width of beam search.
    pub fn with_width(self, width: usize) -> Result<Self, ConfigError> {
        self.require_tiles("width")?;
        self.require_algorithm("width", Algorithm::Beam)?;
        validate_width(width)?;
        Ok(Self { width, ..self })
    }

    /// Applies options that a list of maze solvers shares. `heuristic` goes to each informed solver
    /// that has no heuristic; it is an error if there is no such solver. `trace` is as in
    /// [`SolverOptions`], and applies only if `configs` has one element.
    pub fn apply_maze_options(
        configs: &[Self],
        heuristic: Option<maze::Heuristic>,
        trace: bool,
    ) -> Result<Vec<Self>, ConfigError> {
        let uses_shared_heuristic = |config: &Self| {
            matches!(config.heuristic, DomainHeuristic::Maze(None))
                && !config.algorithm.is_uninformed()
        };
        if let Some(first) = configs.first()
            && heuristic.is_some()
            && !configs.iter().any(uses_shared_heuristic)
        {
            return Err(ConfigError::UnusedHeuristic { solver: first.to_string() });
        }
        let heuristic = DomainHeuristic::Maze(heuristic);
        let apply_options = |config: &Self| match (uses_shared_heuristic(config), configs.len()) {
            (false, _) => Ok(config.clone()),
            (true, 1) => Self::from_options(
                &SolverOptions { trace, ..config.clone().into() },
                heuristic.clone(),
            ),
            (true, _) => Self::from_parts(config.algorithm, heuristic.clone()),
        };
        configs.iter().map(apply_options).collect()
    }

    fn require_algorithm(
        &self,
        parameter: &'static str,
        expected: Algorithm,
    ) -> Result<(), ConfigError> {
        let found = self.algorithm;
        (found == expected).ok_or(ConfigError::UnusedParameter { parameter, expected, found })
    }

    pub(super) fn require_optimal(&self) -> Result<(), ConfigError> {
        self.is_optimal().ok_or_else(|| ConfigError::NotOptimal { solver: self.to_string() })
    }

    fn require_tiles(&self, parameter: &'static str) -> Result<(), ConfigError> {
        (self.domain() == DomainKind::Tiles).ok_or(ConfigError::TilesOnly { parameter })
    }

    fn takes_heuristic(&self) -> bool {
        !self.algorithm.is_uninformed() && self.algorithm != Algorithm::Auto
    }

    /// The type of problem that this configuration solves.
    pub fn domain(&self) -> DomainKind {
        match self.heuristic {
            DomainHeuristic::Tiles(_) => DomainKind::Tiles,
            DomainHeuristic::Maze(_) => DomainKind::Maze,
        }
    }

    /// The algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Returns whether the algorithm and the weight give optimal solutions of boards.
    pub fn is_optimal(&self) -> bool {
        self.algorithm.is_optimal() && self.weight == 1.0
    }

    /// Returns whether the search may use pattern databases or, on a maze, landmarks.
    pub fn uses_precomputation(&self) -> bool {
        self.algorithm == Algorithm::Auto || self.requires_pdb()
    }

    fn requires_pdb(&self) -> bool {
        matches!(self.heuristic, DomainHeuristic::Tiles(Some(Criterion::Pdb)))
    }

    fn get_criterion(&self) -> Result<&Criterion, ConfigError> {
        match &self.heuristic {
            DomainHeuristic::Tiles(Some(criterion)) => Ok(criterion),
            DomainHeuristic::Tiles(None) if self.algorithm == Algorithm::Beam => {
                Ok(&Criterion::Learned)
            }
            DomainHeuristic::Tiles(None) => Ok(&Criterion::Manhattan),
            DomainHeuristic::Maze(_) => Err(ConfigError::WrongDomain { solver: self.to_string() }),
        }
    }

    fn get_maze_heuristic(&self) -> Result<maze::Heuristic, ConfigError> {
        match self.heuristic {
            DomainHeuristic::Maze(heuristic) => Ok(heuristic.unwrap_or_default()),
            DomainHeuristic::Tiles(_) => Err(ConfigError::WrongDomain { solver: self.to_string() }),
        }
    }

    /// Fails unless this configuration can search each of `instances`.
    pub fn validate_instances(&self, instances: &[Instance]) -> Result<(), ConfigError> {
        self.get_criterion()?;
        instances.iter().try_for_each(|instance| {
            let shape = instance.board.shape();
            if let crate::Goal::Board(goal) = &instance.goal
                && goal.shape() != shape
            {
                return Err(crate::tiles::GoalMismatch { goal: goal.shape(), board: shape }.into());
            }
            (!self.requires_pdb() || shape.has_tables()).ok_or(ConfigError::BoardTooLarge(shape))
        })
    }

    /// Fails unless this configuration can search a maze under `rules`.
    pub fn validate_rules(&self, rules: Rules) -> Result<(), ConfigError> {
        self.get_maze_heuristic()?;
        Ok(rules.check_algorithm(self.algorithm)?)
    }

    /// Creates the puzzle that searches `instance`. It cannot fail once
    /// [`validate_instances`](Self::validate_instances) has accepted `instance`.
    pub fn create_puzzle(&self, instance: &Instance) -> Result<Puzzle, ConfigError> {
        let puzzle = Puzzle::new(instance.board.clone(), self.get_criterion()?.clone())
            .with_algorithm(self.algorithm)
            .with_weight(self.weight)
            .with_width(self.width)
            .with_goal(instance.goal.clone())?;
        let puzzle = self.tier.into_iter().fold(puzzle, Puzzle::with_tier);
        Ok(if self.optimal_only { puzzle.optimal_only() } else { puzzle })
    }

    /// Creates the query for a path from `start` to `target`. It fails if the domain is not mazes.
    pub fn create_query(&self, start: Cell, target: Cell) -> Result<Query, ConfigError> {
        let query = Query::new(start, target).with_algorithm(self.algorithm);
        Ok(query.with_heuristic(self.get_maze_heuristic()?))
    }
}

/// Returns the algorithm of `options`, or, if it is `auto`, the one that another option implies.
fn infer_algorithm(options: &SolverOptions, heuristic: &DomainHeuristic) -> Algorithm {
    use Criterion::{Learned, LinearConflict, Pdb};
    use DomainHeuristic::{Maze, Tiles};
    match heuristic {
        _ if options.algorithm != Algorithm::Auto => options.algorithm,
        _ if options.weight.is_some() => Algorithm::AStar,
        Tiles(_) if options.width.is_some() => Algorithm::Beam,
        Tiles(Some(Learned)) => Algorithm::Beam,
        Tiles(Some(LinearConflict | Pdb)) => Algorithm::IdaStar,
        Tiles(None) | Maze(None) if !options.trace => Algorithm::Auto,
        _ => Algorithm::AStar,
    }
}

impl TryFrom<SolverOptions> for SolverConfig {
    type Error = ConfigError;

    fn try_from(options: SolverOptions) -> Result<Self, ConfigError> {
        Self::new(&options)
    }
}

impl From<SolverConfig> for SolverOptions {
    fn from(config: SolverConfig) -> Self {
        let heuristic = config.heuristic.name().filter(|_| config.takes_heuristic());
        Self {
            domain: config.domain(),
            algorithm: config.algorithm,
            heuristic: heuristic.map(str::to_owned),
            weight: (config.weight != 1.0).then_some(config.weight),
            width: (config.algorithm == Algorithm::Beam).then_some(config.width),
            tier: config.tier.map(|tier| tier.name().to_owned()),
            optimal: config.optimal_only,
            trace: false,
        }
    }
}

impl fmt::Display for SolverConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { algorithm, weight, width, .. } = self;
        let heuristic = match self.heuristic {
            _ if !self.takes_heuristic() => return algorithm.fmt(f),
            DomainHeuristic::Maze(None | Some(maze::Heuristic::OpenGrid)) => {
                return algorithm.fmt(f);
            }
            DomainHeuristic::Maze(Some(heuristic)) => heuristic.name(),
            DomainHeuristic::Tiles(_) => self.get_criterion().map_or_default(Criterion::name),
        };
        match algorithm {
            Algorithm::Beam => write!(f, "{algorithm}:{heuristic}:{width}"),
            _ if *weight != 1.0 => write!(f, "{algorithm}:{heuristic}:{weight}"),
            Algorithm::AStar => f.pad(heuristic),
            _ => write!(f, "{algorithm}:{heuristic}"),
        }
    }
}
