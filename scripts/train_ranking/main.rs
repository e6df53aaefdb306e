//! Fits the weights in `data/ranking.bin` by self-play, in about ten minutes on two cores:
//! `cargo run --release --example train_ranking -- data/ranking.bin`
//!
//! A narrow beam search solves scrambled boards. At each depth, the weights are updated to favor
//! the nodes whose descendants stay in the beam. No published instance is used.

mod episode;
#[path = "../../src/tiles/heuristics/learned/features.rs"]
mod features;
mod tying;
#[path = "../../src/tiles/heuristics/learned/weight_file.rs"]
mod weight_file;

use episode::TrainingProblem;
use features::{WEIGHT_COUNT, WEIGHT_UNIT};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tying::ParameterTying;

/// The minimum length of a scramble, and the range added to it at the start of the ramp.
const MIN_SCRAMBLE_LENGTH: usize = 10;
const INITIAL_SCRAMBLE_RANGE: usize = 50;
/// The range at the end of the ramp, as a multiple of `rows * cols^3`, enough to mix the board.
const MIXING_FACTOR: usize = 6;
/// One scramble in this many is shortened by the divisor.
const SHORT_SCRAMBLE_PERIOD: usize = 4;
const SHORT_SCRAMBLE_DIVISOR: usize = 8;
/// The moves counted toward a batch for a failed episode, per unit of Manhattan distance, and for
/// the setup of every episode.
const FAILURE_COST_FACTOR: usize = 2;
const EPISODE_SETUP_COST: usize = 10;
/// The fraction of the learning rate that decays over a stage.
const LEARNING_RATE_DECAY: f32 = 0.98;
/// The number of batches between progress reports.
const REPORT_INTERVAL: usize = 200;
/// The weights of the previous mean and of the new sample in the mean squared gradient.
const MEAN_SQUARE_DECAY: f32 = 0.98;
const MEAN_SQUARE_GAIN: f32 = 0.02;
/// The minimum mean square as a fraction of the new sample, which clips the step of a rare feature.
const MIN_MEAN_SQUARE_FRACTION: f32 = 0.2;
/// A step is divided by `(mean square + STEP_EPSILON)^STEP_EXPONENT`.
const STEP_EPSILON: f32 = 3.0;
const STEP_EXPONENT: f32 = 0.75;

/// A stage of training, over which the learning rate decays linearly to almost zero.
struct Stage {
    /// The rows, columns and relative frequency of each shape.
    shapes: &'static [(usize, usize, usize)],
    width: usize,
    batch_count: usize,
    /// The number of solution moves per batch.
    moves_per_batch: usize,
    learning_rate: f32,
    /// The batches over which scrambles grow to their full length.
    ramp_batches: usize,
}

const PRETRAINING_STAGE: Stage = Stage {
    shapes: &[(7, 7, 1)],
    width: 32,
    batch_count: 800,
    moves_per_batch: 1000,
    learning_rate: 0.05,
    ramp_batches: 200,
};
const COMPACT_SHAPES: &[(usize, usize, usize)] =
    &[(4, 5, 1), (4, 7, 1), (5, 5, 8), (5, 6, 1), (6, 6, 12), (7, 7, 8), (8, 8, 1)];
const OTHER_SHAPES: &[(usize, usize, usize)] = &[
    (2, 12, 6),
    (2, 24, 2),
    (3, 8, 6),
    (3, 16, 3),
    (4, 20, 1),
    (7, 12, 1),
    (9, 9, 3),
    (10, 10, 4),
    (11, 11, 2),
    (12, 12, 2),
    (13, 13, 1),
    (14, 14, 1),
];
/// The stages after pretraining, for the table of compact boards and for that of the others.
const STAGES_BY_TABLE: [&[Stage]; 2] = [
    &[
        Stage {
            shapes: COMPACT_SHAPES,
            width: 48,
            batch_count: 2500,
            moves_per_batch: 2000,
            learning_rate: 0.06,
            ramp_batches: 0,
        },
        Stage {
            shapes: COMPACT_SHAPES,
            width: 160,
            batch_count: 1400,
            moves_per_batch: 2000,
            learning_rate: 0.04,
            ramp_batches: 0,
        },
    ],
    &[Stage {
        shapes: OTHER_SHAPES,
        width: 32,
        batch_count: 2200,
        moves_per_batch: 2000,
        learning_rate: 0.05,
        ramp_batches: 400,
    }],
];

#[derive(Clone)]
struct Trainer<'a> {
    tying: &'a ParameterTying,
    parameters: Vec<f32>,
    /// A running mean of each parameter's squared gradient.
    mean_squares: Vec<f32>,
    rng: ChaCha8Rng,
}

fn main() -> std::io::Result<()> {
    let path = std::env::args_os().nth(1).expect("usage: train_ranking FILE");
    let tying = &ParameterTying::new();
    let zeros = vec![0.0; tying.parameter_count()];
    let rng = ChaCha8Rng::seed_from_u64(1);
    let mut pretrained = Trainer { tying, parameters: zeros.clone(), mean_squares: zeros, rng };
    pretrained.train(&PRETRAINING_STAGE);
    let tables = std::thread::scope(|scope| {
        let threads = STAGES_BY_TABLE.map(|stages| {
            let mut trainer = pretrained.clone();
            scope.spawn(move || {
                stages.iter().for_each(|stage| trainer.train(stage));
                trainer.compute_weights()
            })
        });
        threads.map(|thread| thread.join().expect("training does not panic"))
    });
    let mut bytes = weight_file::encode_header(tables.len() * WEIGHT_COUNT);
    bytes.extend(
        tables.iter().flat_map(|table| table.iter()).flat_map(|weight| weight.to_le_bytes()),
    );
    std::fs::write(path, bytes)
}

impl Trainer<'_> {
    fn compute_weights(&self) -> Box<[i16; WEIGHT_COUNT]> {
        let mut sums = vec![0.0; WEIGHT_COUNT];
        for &(weight, parameter) in &self.tying.links {
            sums[weight as usize] += self.parameters[parameter as usize];
        }
        let weights: Vec<_> =
            sums.iter().map(|sum| (sum * WEIGHT_UNIT as f32).round() as i16).collect();
        weights.try_into().expect("the sizes agree")
    }

    fn sample_below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn train(&mut self, stage: &Stage) {
        let repeated = |&(rows, cols, frequency)| std::iter::repeat_n((rows, cols), frequency);
        let shapes: Vec<_> = stage.shapes.iter().flat_map(repeated).collect();
        let (mut failure_count, mut total_length, mut total_distance) = (0, 0, 0);
        for batch in 1..=stage.batch_count {
            let (weights, mut gradient, mut moves) =
                (self.compute_weights(), vec![0.0; WEIGHT_COUNT], 0);
            while moves < stage.moves_per_batch {
                let (rows, cols) = shapes[self.sample_below(shapes.len())];
                let goal_blank = self.sample_below(rows * cols) * self.sample_below(2);
                let ramp_factor = (batch as f64 / stage.ramp_batches as f64).min(1.0).powi(2);
                let max_scramble_length = INITIAL_SCRAMBLE_RANGE
                    + (ramp_factor * (MIXING_FACTOR * rows * cols.pow(3)) as f64) as usize;
                let scramble_length = (MIN_SCRAMBLE_LENGTH
                    + self.sample_below(max_scramble_length))
                    / if self.sample_below(SHORT_SCRAMBLE_PERIOD) == 0 {
                        SHORT_SCRAMBLE_DIVISOR
                    } else {
                        1
                    };
                let scramble = (0..scramble_length).map(|_| self.sample_below(4));
                let problem = TrainingProblem::new(rows, cols, goal_blank);
                let (length, distance) =
                    problem.run_episode(scramble, stage.width, &weights, &mut gradient);
                moves +=
                    length.unwrap_or(FAILURE_COST_FACTOR * distance as usize) + EPISODE_SETUP_COST;
                match length {
                    Some(length) => {
                        (total_length, total_distance) =
                            (total_length + length, total_distance + distance)
                    }
                    None => failure_count += 1,
                }
            }
            self.apply_gradient(
                &gradient,
                stage.learning_rate
                    * (1.0 - LEARNING_RATE_DECAY * batch as f32 / stage.batch_count as f32),
            );
            if batch % REPORT_INTERVAL == 0 {
                let (ratio, batch_total) =
                    (total_length as f64 / f64::from(total_distance), stage.batch_count);
                eprintln!(
                    "batch {batch} of {batch_total}: {ratio:.3} x Manhattan, {failure_count} failures"
                );
                (failure_count, total_length, total_distance) = (0, 0, 0);
            }
        }
    }

    /// Takes an RMSprop step with a larger exponent, which damps frequent features: dozens change
    /// with each move.
    fn apply_gradient(&mut self, gradient: &[f32], learning_rate: f32) {
        let mut parameter_gradients = vec![0.0_f32; self.parameters.len()];
        for &(weight, parameter) in &self.tying.links {
            parameter_gradients[parameter as usize] += gradient[weight as usize];
        }
        for ((parameter, mean_squares), derivative) in
            self.parameters.iter_mut().zip(&mut self.mean_squares).zip(parameter_gradients)
        {
            *mean_squares = (MEAN_SQUARE_DECAY * *mean_squares
                + MEAN_SQUARE_GAIN * derivative * derivative)
                .max(MIN_MEAN_SQUARE_FRACTION * derivative * derivative);
            *parameter -=
                learning_rate * derivative / (*mean_squares + STEP_EPSILON).powf(STEP_EXPONENT);
        }
    }
}
