//! Parses solver strings such as `astar:manhattan:2`.

use std::str::FromStr;

use super::config::{DomainHeuristic, DomainKind, SolverConfig};
use super::config_error::ConfigError;
use crate::{Algorithm, Criterion};

impl SolverConfig {
    /// Parses a solver string of `domain`: `HEURISTIC` (with A*), `ALGORITHM` or
    /// `ALGORITHM:HEURISTIC`. For boards, a last number is the weight of A* (`astar:manhattan:2`) or
    /// the width of beam search (`beam:500`, `beam:pdb:500`).
    ///
    /// ```
    /// use tilestar::api::{DomainKind, SolverConfig};
    ///
    /// assert_eq!(SolverConfig::parse(DomainKind::Tiles, "beam:50")?.to_string(), "beam:learned:50");
    /// assert_eq!(SolverConfig::parse(DomainKind::Maze, "astar:manhattan")?.to_string(), "manhattan");
    /// # Ok::<(), tilestar::api::ConfigError>(())
    /// ```
    pub fn parse(domain: DomainKind, text: &str) -> Result<Self, ConfigError> {
        let Some((algorithm, parameters)) = text.split_once(':') else {
            return parse_single_name(domain, text);
        };
        let algorithm = domain.parse_algorithm(algorithm)?;
        let (heuristic, number) = match parameters.split_once(':') {
            Some((heuristic, number)) => (Some(heuristic), Some(number)),
            None if parameters.trim().parse::<f64>().is_ok() => (None, Some(parameters)),
            None => (Some(parameters), None),
        };
        let config = Self::from_parts(algorithm, DomainHeuristic::parse(domain, heuristic)?)?;
        match (number, algorithm) {
            (None, _) => Ok(config),
            (Some(width), Algorithm::Beam) => {
                config.with_width(parse_number(width, "width", "a positive integer")?)
            }
            (Some(weight), _) => config.with_weight(parse_number(weight, "weight", "a number")?),
        }
    }
}

/// Parses a solver string that is the name of a heuristic or of an algorithm.
fn parse_single_name(domain: DomainKind, name: &str) -> Result<SolverConfig, ConfigError> {
    match (DomainHeuristic::parse(domain, Some(name)), domain.parse_algorithm(name)) {
        (Ok(heuristic @ DomainHeuristic::Tiles(Some(Criterion::Learned))), _) => {
            SolverConfig::from_parts(Algorithm::Beam, heuristic)
        }
        (Ok(heuristic), _) => SolverConfig::from_parts(Algorithm::AStar, heuristic),
        (_, Ok(algorithm)) => {
            SolverConfig::from_parts(algorithm, DomainHeuristic::parse(domain, None)?)
        }
        (Err(mut error), Err(algorithm_error)) => {
            error.expected.extend(algorithm_error.expected);
            Err(error.into())
        }
    }
}

fn parse_number<T: FromStr>(
    text: &str,
    parameter: &'static str,
    expected: &'static str,
) -> Result<T, ConfigError> {
    let create_error = |_| ConfigError::InvalidNumber { parameter, expected, found: text.into() };
    text.trim().parse().map_err(create_error)
}
