//! Parameter tying. Each weight is a sum of parameters. Features that are reflections or rotations
//! of each other share all their parameters, and similar features share some, so that rare features
//! generalize from frequent ones.

use std::collections::HashMap;

use crate::features::*;

/// The mapping from parameters to weights.
#[derive(Default)]
pub struct ParameterTying {
    ids: HashMap<(usize, Vec<Offset>), u32>,
    /// Pairs of a weight index and the index of one of its parameters.
    pub links: Vec<(u32, u32)>,
}

fn enumerate_offsets(range: OffsetRange) -> impl Iterator<Item = (usize, Offset)> + Clone {
    let lengths = -range.0..=range.0;
    lengths
        .clone()
        .flat_map(move |down| lengths.clone().map(move |right| [down, right]))
        .enumerate()
}

fn clamp_offset(offset: Offset, max_length: i32) -> Offset {
    offset.map(|length| length.clamp(-max_length, max_length))
}

/// Applies one of the eight symmetries of a square to `offset`.
fn apply_symmetry(symmetry: usize, offset: Offset) -> Offset {
    [0, 1].map(|axis| offset[axis ^ symmetry >> 2] * if symmetry >> axis & 1 == 1 { -1 } else { 1 })
}

impl ParameterTying {
    pub fn new() -> Self {
        let mut tying = Self::default();
        tying.tie_single_tiles();
        tying.tie_pairs();
        for layout in 0..2 {
            tying.tie_neighbors(layout);
            tying.tie_squares(layout);
        }
        tying
    }

    pub fn parameter_count(&self) -> usize {
        self.ids.len()
    }

    /// Adds to `weight` the parameter of `feature` up to symmetry. `family` is any number that
    /// distinguishes a family of parameters.
    fn tie_offsets(&mut self, weight: usize, family: usize, feature: &[Offset]) {
        let image =
            |symmetry| feature.iter().map(|&offset| apply_symmetry(symmetry, offset)).collect();
        self.tie_images(weight, family, image);
    }

    fn tie_images(&mut self, weight: usize, family: usize, image: impl Fn(usize) -> Vec<Offset>) {
        let (canonical_image, next_id) =
            ((0..8).map(image).min().expect("there are eight symmetries"), self.ids.len() as u32);
        self.links
            .push((weight as u32, *self.ids.entry((family, canonical_image)).or_insert(next_id)));
    }

    fn tie_single_tiles(&mut self) {
        for (index, goal_offset) in enumerate_offsets(GOAL_OFFSET) {
            self.tie_offsets(TILE_BASE + index, TILE_BASE, &[goal_offset]);
            self.tie_offsets(BLANK_BASE + index, BLANK_BASE, &[goal_offset]);
        }
        for (index, edge) in enumerate_offsets(EDGE_PROXIMITY) {
            self.tie_offsets(BLANK_EDGE_BASE + index, BLANK_EDGE_BASE, &[edge]);
        }
        for (code, goal_offset) in enumerate_offsets(SHORT_OFFSET) {
            for (layout, (index, edge)) in (0..2).flat_map(|layout| {
                enumerate_offsets(EDGE_PROXIMITY).map(move |item| (layout, item))
            }) {
                let weight = TILE_EDGE_BASE
                    + (layout * EDGE_PROXIMITY.len() + index) * OFFSET_CODE_COUNT
                    + code;
                self.tie_offsets(weight, TILE_EDGE_BASE + layout, &[edge, goal_offset]);
            }
            for (index, goal_position) in enumerate_offsets(PAIR_OFFSET) {
                self.tie_offsets(
                    GOAL_BLANK_BASE + index * OFFSET_CODE_COUNT + code,
                    GOAL_BLANK_BASE,
                    &[goal_position, clamp_offset(goal_offset, 2)],
                );
            }
        }
    }

    fn tie_pairs(&mut self) {
        for (row, goal_positions) in enumerate_offsets(PAIR_OFFSET).filter(|item| item.1 != [0, 0])
        {
            for (index, cell_offset) in enumerate_offsets(PAIR_OFFSET) {
                for max_length in [1, 2, 4, PAIR_OFFSET.0] {
                    let feature = [
                        clamp_offset(goal_positions, max_length),
                        clamp_offset(cell_offset, max_length),
                    ];
                    self.tie_offsets(
                        PAIR_BASE + row * PAIR_OFFSET.len() + index,
                        PAIR_BASE + max_length as usize,
                        &feature,
                    );
                }
            }
        }
    }

    fn tie_neighbors(&mut self, layout: usize) {
        let offset_pairs = enumerate_offsets(SHORT_OFFSET)
            .flat_map(|a| enumerate_offsets(SHORT_OFFSET).map(move |b| (a, b)));
        for (table, ((row, a), (col, b))) in
            (0..8).flat_map(|item| offset_pairs.clone().map(move |pair| (item, pair)))
        {
            let weight = NEIGHBOR_BASE
                + ((layout * 8 + table) * OFFSET_CODE_COUNT + row) * OFFSET_CODE_COUNT
                + col;
            let (step, is_along_edge) = (NEIGHBOR_OFFSETS[table % 4], table >= 4);
            for max_length in [1, 3].into_iter().chain(is_along_edge.then_some(2)) {
                let family = NEIGHBOR_BASE + layout * 4 + max_length as usize;
                self.tie_offsets(
                    weight,
                    family,
                    &[step, clamp_offset(a, max_length), clamp_offset(b, max_length)],
                );
                self.tie_offsets(
                    weight,
                    family,
                    &[
                        subtract([0, 0], step),
                        clamp_offset(b, max_length),
                        clamp_offset(a, max_length),
                    ],
                );
            }
        }
    }

    fn tie_squares(&mut self, layout: usize) {
        let directions: Vec<_> = enumerate_offsets(DIRECTION).map(|item| item.1).collect();
        for code in 0..DIRECTION_CODE_COUNT.pow(4) {
            let digits = [3, 2, 1, 0]
                .map(|power| code / DIRECTION_CODE_COUNT.pow(power) % DIRECTION_CODE_COUNT);
            if digits.contains(&directions.len()) {
                continue;
            }
            let image = |symmetry| {
                let mut corners: Vec<_> =
                    ([[-1, -1], [-1, 1], [1, -1], [1, 1]].into_iter().zip(digits))
                        .map(|(corner, digit)| {
                            [corner, directions[digit]].map(|item| apply_symmetry(symmetry, item))
                        })
                        .collect();
                corners.sort_unstable();
                corners.concat()
            };
            self.tie_images(
                SQUARE_BASE + layout * DIRECTION_CODE_COUNT.pow(4) + code,
                SQUARE_BASE + layout,
                image,
            );
        }
    }
}
