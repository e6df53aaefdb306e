//! The application layer, as a binding or a server calls it.

mod common;

use std::assert_matches;
use std::sync::Arc;

use common::{DEPTH_22_BOARD, Distances};
use serde_json::{Value, json};
use tilestar::api::{
    CheckError, CheckOptions, ConfigError, DomainKind, Instance, MazeOptions, MazeProblem, Record,
    SearchResources, SolverConfig, Suite, check_solution, solve_batch, solve_maze,
};
use tilestar::search::{Cores, ParameterError};
use tilestar::tiles::grade::{ExpansionBounds, ExpansionBoundsError};
use tilestar::{Algorithm, Criterion, Goal, Puzzle};

fn parse_instances(text: &str) -> Vec<Instance> {
    Suite::parse("test", text, &Default::default()).unwrap().instances
}

fn deserialize_config(options: &Value) -> Result<SolverConfig, String> {
    serde_json::from_value(options.clone()).map_err(|error| error.to_string())
}

#[test]
fn options_imply_an_algorithm_and_survive_serialization() {
    for (options, expected) in [
        (json!({}), "auto"),
        (json!({"trace": true}), "manhattan"),
        (json!({"heuristic": "misplaced"}), "misplaced"),
        (json!({"heuristic": "pdb", "tier": "tiny", "optimal": true}), "idastar:pdb"),
        (json!({"heuristic": "learned"}), "beam:learned:1000"),
        (json!({"weight": 1.1}), "astar:manhattan:1.1"),
        (json!({"width": 7, "heuristic": "pdb"}), "beam:pdb:7"),
        (json!({"algorithm": "bfs", "heuristic": "uniform"}), "bfs"),
        (json!({"domain": "maze", "heuristic": "open-grid"}), "astar"),
        (json!({"domain": "maze", "algorithm": "jps", "heuristic": "euclidean"}), "jps:euclidean"),
    ] {
        let config = deserialize_config(&options).unwrap();
        assert_eq!(config.to_string(), expected);
        assert_eq!(SolverConfig::parse(config.domain(), expected).unwrap().to_string(), expected);
        let serialized = serde_json::to_value(&config).unwrap();
        let restored = deserialize_config(&serialized).unwrap();
        assert_eq!(restored.to_string(), expected);
        assert_eq!(serde_json::to_value(restored).unwrap(), serialized);
        assert_eq!(serialized["tier"], options["tier"]);
    }
}

#[test]
fn deserializing_rejects_invalid_options() {
    for (options, expected) in [
        (json!({"weight": 0.5}), "got 0.5"),
        (json!({"width": 0}), "got 0"),
        (json!({"algorithm": "jps"}), "not one of"),
        (json!({"algorithm": "astar", "heuristic": "learned"}), "applies to beam"),
        (json!({"algorithm": "greedy", "optimal": true}), "does not guarantee"),
        (json!({"heuristic": "manhattan", "tier": "small"}), "tier applies"),
        (json!({"domain": "maze", "weight": 2}), "not to mazes"),
        (json!({"domain": "maze", "heuristic": "pdb"}), "open-grid"),
        (json!({"wieght": 2}), "unknown field"),
    ] {
        let error = deserialize_config(&options).unwrap_err();
        assert!(error.contains(expected), "{options}: {error}");
    }
    let error = SolverConfig::parse(DomainKind::Tiles, "astar:manhattan:0.5").unwrap_err();
    assert_eq!(error, ConfigError::OutOfRange(ParameterError::Weight(0.5)));
}

#[test]
fn batch_records_match_bfs_distances_in_input_order() {
    let distances = Distances::from(&"1 2 3/4 5 0".parse().unwrap());
    let samples = Vec::from_iter(distances.sample(1000));
    let boards = samples.iter().map(|(tiles, _)| common::build_state(tiles, &distances.origin));
    let instances = parse_instances(&String::from_iter(boards.map(|board| format!("{board}\n"))));
    let mut resources = SearchResources { cores: Cores::new(4), ..Default::default() };
    let records = solve_batch(&instances, &SolverConfig::TEXTBOOK[2], &resources).unwrap();
    let expected = samples.iter().map(|&(_, distance)| Some(distance as u64));
    assert!(records.iter().map(|record| record.length).eq(expected));

    resources.limits.interrupt = Some(Arc::new(true.into()));
    assert_eq!(solve_batch(&instances, &SolverConfig::TEXTBOOK[2], &resources), Ok(Vec::new()));
}

#[test]
fn mismatched_input_is_an_error_and_not_a_panic() {
    let mut instances = parse_instances(DEPTH_22_BOARD);
    let maze_config = SolverConfig::parse(DomainKind::Maze, "bfs").unwrap();
    let result = solve_batch(&instances, &maze_config, &Default::default());
    assert_matches!(result, Err(ConfigError::WrongDomain { .. }));
    let mut maze = MazeProblem::new("", &"S.T".parse().unwrap(), MazeOptions::default()).unwrap();
    let result = solve_maze(&mut maze, &SolverConfig::TEXTBOOK, &Default::default());
    assert_matches!(result, Err(ConfigError::WrongDomain { .. }));

    let options = CheckOptions { heuristic: Some(Criterion::Learned), ..Default::default() };
    let result = check_solution(&instances[0], &options, &Default::default(), &());
    assert_matches!(result, Err(CheckError::Config(ConfigError::UnusedParameter { .. })));

    let puzzle = Puzzle::new(instances[0].board.clone(), Criterion::Manhattan);
    let solution = puzzle.clone().with_algorithm(Algorithm::Greedy).solve().unwrap();
    assert_matches!(
        ExpansionBounds::from_solution(&puzzle, &solution),
        Err(ExpansionBoundsError::NotOptimal)
    );
    assert_matches!(
        ExpansionBounds::from_unsolvable(&puzzle),
        Err(ExpansionBoundsError::WrongSolvability { .. })
    );

    instances[0].goal = Goal::Board("1230".parse().unwrap());
    let result = solve_batch(&instances, &SolverConfig::TEXTBOOK[2], &Default::default());
    assert_matches!(result, Err(ConfigError::GoalMismatch(_)));
}

#[test]
fn record_keeps_its_key_order_number_format_and_quoting() {
    let config = &SolverConfig::TEXTBOOK[2];
    let mut record =
        solve_batch(&parse_instances("120453786"), config, &Default::default()).unwrap().remove(0);
    (record.name, record.stats.peak_bytes, record.stats.seconds) = ("a;=\"b\"".into(), 9, 1.5e-7);
    let mut output = Vec::new();
    record.write_json(&mut output).unwrap();
    record.write_csv_row(&mut output).unwrap();
    let expected = r#"{"name":"a;=\"b\"","rows":3,"cols":3,"algorithm":"astar","heuristic":"manhattan","status":"solved","length":2,"optimal":true,"lower_bound":2,"moves":"DD","tiles":[3,6],"expanded":2,"generated":4,"enqueued":5,"max_queue":3,"peak_bytes":9,"seconds":0.00000015}
"a;'=""b""",3,3,astar,manhattan,solved,2,true,2,DD,3 6,2,4,5,3,9,0.00000015
"#;
    assert_eq!(String::from_utf8(output).unwrap(), expected);
}
