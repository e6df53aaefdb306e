//! A seeded random number generator whose output is the same on every machine.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// A ChaCha8 generator. Only the keystream comes from a library, so a dependency upgrade cannot
/// change the output.
pub(crate) struct SeededRng(ChaCha8Rng);

impl SeededRng {
    /// Creates the generator of `seed` and `stream`. The streams of one seed are independent.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stream);
        Self(generator)
    }

    /// Returns a uniform sample of `0..bound`, by Lemire's multiply-and-reject method.
    pub fn sample_below(&mut self, bound: usize) -> usize {
        let bound = u32::try_from(bound).expect("boards and layers are smaller than 2^32");
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            let fraction = product as u32;
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (product >> 32) as usize;
            }
        }
    }

    /// Moves a uniform sample of `count` items to the front of `items`, by a partial Fisher-Yates
    /// shuffle.
    pub fn shuffle_prefix<T>(&mut self, items: &mut [T], count: usize) {
        for index in 0..count.min(items.len()) {
            items.swap(index, index + self.sample_below(items.len() - index));
        }
    }

    /// Returns a uniformly distributed number in `0.0..1.0`.
    pub fn sample_fraction(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / (1_u64 << 32) as f64
    }
}
