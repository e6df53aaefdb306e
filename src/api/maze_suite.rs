//! Named lists of queries on mazes, and bounded reading of maze files.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::config::{DomainKind, SolverConfig};
use super::text_input::read_text;
use crate::maze::{Grid, Maze, Query, Rules, read};

/// The size of the largest grid with a comma after each cell, plus 1 MiB for a header.
const MAX_MAZE_BYTES: usize = 2 * Grid::MAX_CELLS + (1 << 20);
const MAX_SCENARIO_BYTES: usize = 512 << 20;
const PNG_SIGNATURE_BYTES: u64 = 8;

/// The mazes of the `lesson` suite, with their optimal costs at diagonal costs of 1 and 3.
const LESSON_MAZES: [(&str, &str, [f64; 2]); 2] = [
    ("3x3", ".../.#T/S##", [3.0, 5.0]),
    ("15x15", include_str!("../../data/lesson.txt"), [18.0, 25.0]),
];

/// Reads a maze as text or, with the `png` feature, as a PNG. The file's bytes are not retained.
pub fn read_maze(mut source: impl Read) -> io::Result<Maze> {
    let mut bytes = Vec::new();
    source.by_ref().take(PNG_SIGNATURE_BYTES).read_to_end(&mut bytes)?;
    #[cfg(feature = "png")]
    if read::is_png(&bytes) {
        source.take(MAX_MAZE_BYTES as u64).read_to_end(&mut bytes)?;
        return Ok(read::png(&bytes)?);
    }
    Ok(read::text(&read_text(bytes.chain(source), MAX_MAZE_BYTES)?)?)
}

/// Queries on mazes, in the order of their source.
#[derive(Clone, Debug)]
pub struct MazeSuite {
    /// `lesson`, or a scenario's name without `.map.scen`.
    pub name: String,
    pub(crate) maps: Vec<MazeMap>,
    pub(crate) instances: Vec<MazeInstance>,
}

/// A grid of a [`MazeSuite`], with its movement rules.
#[derive(Clone, Debug)]
pub struct MazeMap {
    /// The file name, or the size of a built-in map.
    pub name: String,
    /// The file, or `None` for a built-in map.
    pub path: Option<PathBuf>,
    /// The free and blocked cells.
    pub grid: Grid,
    /// The movement rules.
    pub rules: Rules,
}

/// One query of a [`MazeSuite`].
#[derive(Clone, Debug)]
pub struct MazeInstance {
    /// The name of the instance.
    pub name: String,
    /// The scenario's bucket, or the name of a built-in instance.
    pub difficulty: String,
    /// An index into [`MazeSuite::maps`].
    pub map_index: usize,
    /// The start and the target.
    pub query: Query,
    /// The optimal cost, if the source gives it.
    pub cost: Option<f64>,
    /// The maximum rounding error of `cost`.
    pub tolerance: f64,
}

/// A scenario or map file that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}", path.display())]
pub struct MazeSuiteError {
    /// The file.
    pub path: PathBuf,
    /// The cause.
    pub source: io::Error,
}

impl MazeSuiteError {
    fn new(path: &Path, source: impl Into<io::Error>) -> Self {
        Self { path: path.to_owned(), source: source.into() }
    }
}

impl MazeSuite {
    /// The name of the built-in suite.
    pub const LESSON: &str = "lesson";

    /// Creates the built-in suite: two textbook mazes with corner cutting, each at diagonal costs of
    /// 1 and 3.
    pub fn lesson() -> Self {
        let (mut maps, mut instances) = (Vec::new(), Vec::new());
        for (size, text, costs) in LESSON_MAZES {
            let Ok(Maze { grid, start: Some(from), target: Some(to), .. }) = text.parse() else {
                unreachable!("the lesson's mazes have a start and a target")
            };
            for (diagonal, cost) in [1.0, 3.0].into_iter().zip(costs) {
                let rules = Rules::eight(diagonal).expect("at least 1").cutting_corners(true);
                let (name, query) = (format!("{size}, diagonal {diagonal}"), Query::new(from, to));
                let (difficulty, map_index, cost) = (name.clone(), maps.len(), Some(cost));
                instances.push(MazeInstance {
                    name,
                    difficulty,
                    map_index,
                    query,
                    cost,
                    tolerance: 0.0,
                });
                maps.push(MazeMap { name: size.to_owned(), path: None, grid: grid.clone(), rules });
            }
        }
        Self { name: Self::LESSON.to_owned(), maps, instances }
    }

    /// The maps that the instances refer to.
    pub fn maps(&self) -> &[MazeMap] {
        &self.maps
    }

    /// The instances, in the order of their source.
    pub fn instances(&self) -> &[MazeInstance] {
        &self.instances
    }

    /// Reads a Moving AI scenario and its maps. Buckets are the difficulties.
    pub fn open(path: &Path) -> Result<Self, MazeSuiteError> {
        let text = File::open(path).and_then(|file| read_text(file, MAX_SCENARIO_BYTES));
        let text = text.map_err(|error| MazeSuiteError::new(path, error))?;
        let convert_error = |error: read::ReadError| MazeSuiteError::new(path, error);
        let (mut maps, mut instances, mut map_indices) = (Vec::new(), Vec::new(), HashMap::new());
        for problem in read::scenario(&text).map_err(convert_error)? {
            let map_index = *map_indices.entry(problem.map.clone()).or_insert(maps.len());
            if map_index == maps.len() {
                let file = problem.map_path(path);
                let maze = File::open(&file).and_then(read_maze);
                let grid = maze.map_err(|error| MazeSuiteError::new(&file, error))?.grid;
                let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
                maps.push(MazeMap { name, path: Some(file), grid, rules: Rules::OCTILE });
            }
            problem.check(&maps[map_index].grid).map_err(convert_error)?;
            let query = problem.query;
            instances.try_reserve(1).map_err(|error| MazeSuiteError::new(path, error))?;
            instances.push(MazeInstance {
                name: format!("query {}", instances.len() + 1),
                difficulty: problem.bucket.to_string(),
                map_index,
                query,
                // Between two different cells, 0 can only mean that no length is given.
                cost: Some(problem.cost).filter(|&cost| cost > 0.0 || query.from == query.to),
                tolerance: problem.tolerance(),
            });
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self { name: name.trim_suffix(".map").to_owned(), maps, instances })
    }

    /// Returns the default solvers for `suites`. They include JPS if it is valid on every map.
    pub fn select_default_solvers(suites: &[Self]) -> Vec<SolverConfig> {
        let supports_jps =
            suites.iter().flat_map(|suite| &suite.maps).all(|map| map.rules.supports_jps());
        let names =
            if supports_jps { "dijkstra astar jps" } else { "bfs constant manhattan astar" };
        names.split(' ').flat_map(|name| SolverConfig::parse(DomainKind::Maze, name)).collect()
    }
}
