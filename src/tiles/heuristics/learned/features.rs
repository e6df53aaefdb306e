//! The features of a board, each an index into one table of learned weights.
//!
//! Every feature consists of offsets between cells, so one table serves any shape and goal. A
//! tile's *goal offset* is the offset from its cell to its goal position. `scripts/train_ranking`
//! also compiles this file, so it imports nothing.

/// A displacement or a position, as `[rows down, columns right]`.
pub type Offset = [i32; 2];

/// The fixed-point scale of weights. Adding it to a board's score divides the board's odds of being
/// on the best path by e.
pub const WEIGHT_UNIT: i32 = 1024;
/// The coefficient of [`compute_distance_prior`], in percent of [`WEIGHT_UNIT`].
const DISTANCE_PRIOR_PERCENT: i64 = 35;

/// Maps to an index each offset whose components are at most `.0` in magnitude. Larger components are
/// clamped.
#[derive(Clone, Copy)]
pub struct OffsetRange(pub i32);

impl OffsetRange {
    pub const fn len(self) -> usize {
        self.side() * self.side()
    }

    const fn side(self) -> usize {
        2 * self.0 as usize + 1
    }

    /// Scales `offset` down into the range, preserving its direction.
    fn scale_to_fit(self, offset: Offset) -> Offset {
        let max_length = offset[0].abs().max(offset[1].abs()).max(self.0);
        offset
            .map(|length| length.signum() * ((length.abs() * self.0 + max_length - 1) / max_length))
    }

    pub fn index(self, offset: Offset) -> usize {
        let [down, right] = offset.map(|length| (length.clamp(-self.0, self.0) + self.0) as usize);
        down * self.side() + right
    }
}

/// The range of goal offsets in single-tile features.
pub const GOAL_OFFSET: OffsetRange = OffsetRange(9);
/// The range of goal offsets in features that have a second component.
pub const SHORT_OFFSET: OffsetRange = OffsetRange(3);
/// The range of goal offsets in 2x2 squares: only their signs.
pub const DIRECTION: OffsetRange = OffsetRange(1);
/// A cell's proximity to an edge along each axis: negative near the top or left, and 0 in the
/// interior.
pub const EDGE_PROXIMITY: OffsetRange = OffsetRange(2);
/// The range of offsets between two tiles or between two goal positions.
pub const PAIR_OFFSET: OffsetRange = OffsetRange(7);

/// The offsets of a cell's neighbors, clockwise from the right. Offset `i + 4` is the opposite of
/// offset `i`.
pub const NEIGHBOR_OFFSETS: [Offset; 8] =
    [[0, 1], [1, 1], [1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1]];
/// The index in [`NEIGHBOR_OFFSETS`] of the direction of each action: up, down, left and right.
const NEIGHBOR_BY_ACTION: [usize; 4] = [6, 2, 4, 0];
/// The index of a tile's own code, after the codes of its neighbors.
const CENTER: usize = NEIGHBOR_OFFSETS.len();
/// The two layouts in which tiles can be adjacent: the current board and the goal.
const BOARD_LAYOUT: usize = 0;
const GOAL_LAYOUT: usize = 1;
/// The numbers of short offset codes and of direction codes. The last code of each is for the blank
/// or a cell outside the board, and has weight 0.
pub const OFFSET_CODE_COUNT: usize = SHORT_OFFSET.len() + 1;
pub const DIRECTION_CODE_COUNT: usize = DIRECTION.len() + 1;

// The base index of each kind of feature in the weight table. Each doc comment gives its key.
/// A tile's goal offset.
pub const TILE_BASE: usize = 0;
/// The edge proximity of a tile's cell or of its goal position, then its short goal offset.
pub const TILE_EDGE_BASE: usize = TILE_BASE + GOAL_OFFSET.len();
/// The offset of a tile's goal position from the blank's, then its short goal offset.
pub const GOAL_BLANK_BASE: usize = TILE_EDGE_BASE + 2 * EDGE_PROXIMITY.len() * OFFSET_CODE_COUNT;
/// The blank's goal offset, and its edge proximity.
pub const BLANK_BASE: usize = GOAL_BLANK_BASE + PAIR_OFFSET.len() * OFFSET_CODE_COUNT;
pub const BLANK_EDGE_BASE: usize = BLANK_BASE + GOAL_OFFSET.len();
/// The offset between two tiles' goal positions, then between their cells. This detects conflicts.
pub const PAIR_BASE: usize = BLANK_EDGE_BASE + EDGE_PROXIMITY.len();
/// Two adjacent tiles: the layout, whether they lie along an edge, their direction, and both short
/// goal offsets.
pub const NEIGHBOR_BASE: usize = PAIR_BASE + PAIR_OFFSET.len() * PAIR_OFFSET.len();
/// A 2x2 square of tiles: the layout, then the directions of their goal offsets in row-major order.
pub const SQUARE_BASE: usize = NEIGHBOR_BASE + 2 * 2 * 4 * OFFSET_CODE_COUNT * OFFSET_CODE_COUNT;
pub const WEIGHT_COUNT: usize = SQUARE_BASE + 2 * DIRECTION_CODE_COUNT.pow(4);

/// Returns the fixed part of a tile's weight, which is proportional to `distance` to the power
/// 1.25.
pub fn compute_distance_prior(distance: u32) -> i32 {
    // The fourth root of `distance`, with 8 fractional bits.
    let root = (u64::from(distance) << 32).isqrt().isqrt() as i64;
    ((i64::from(distance) * root * i64::from(WEIGHT_UNIT) * DISTANCE_PRIOR_PERCENT / 100) >> 8)
        as i32
}

/// The eight cells around a cell, or the eight tiles around a tile in the goal.
#[derive(Clone, Copy, Default)]
struct Adjacency {
    neighbors: [u8; 8],
    /// For each neighbor, the offset of its weights from [`NEIGHBOR_BASE`].
    table_offsets: [u16; 8],
}

/// A goal offset, encoded in the [`SHORT_OFFSET`] and [`DIRECTION`] ranges.
#[derive(Clone, Copy)]
struct OffsetCode {
    goal_offset: u8,
    direction: u8,
}

const EMPTY_CODE: OffsetCode = OffsetCode {
    goal_offset: OFFSET_CODE_COUNT as u8 - 1,
    direction: DIRECTION_CODE_COUNT as u8 - 1,
};

/// The feature tables of one goal, for packed states of `N` bytes. Byte `N - 2` stands for cells
/// outside the board, so it must be unused and 0.
pub struct Features<const N: usize> {
    size: Offset,
    goal_positions: Vec<Offset>,
    /// The encoded goal offset, indexed by tile and cell.
    codes: Vec<[OffsetCode; N]>,
    /// By two tiles: the offset of that pair's weights from [`PAIR_BASE`].
    pair_rows: Vec<[u16; N]>,
    /// By two cells: the offset between them.
    cell_offsets: Vec<[u8; N]>,
    /// The adjacency by cell in the board layout, and by tile in the goal layout.
    adjacencies: Vec<[Adjacency; 2]>,
}

impl<const N: usize> Features<N> {
    pub const MAX_CELLS: usize = N - 2;

    /// `goal` lists the tiles in row-major order, with 0 for the blank.
    pub fn new(cols: usize, goal: &[u32]) -> Self {
        let size = [(goal.len() / cols) as i32, cols as i32];
        let locate = |cell: usize| [cell as i32 / size[1], cell as i32 % size[1]];
        let is_inside =
            |position: Offset| (0..2).all(|axis| (0..size[axis]).contains(&position[axis]));
        let find_cell = |position: Offset| {
            is_inside(position).then(|| (position[0] * size[1] + position[1]) as usize)
        };
        let positions: Vec<_> = (0..goal.len()).map(locate).collect();
        let mut goal_positions = positions.clone();
        goal.iter()
            .zip(&positions)
            .for_each(|(&tile, &position)| goal_positions[tile as usize] = position);

        let get_pair_row = |offset: Offset| {
            (PAIR_OFFSET.index(PAIR_OFFSET.scale_to_fit(offset)) * PAIR_OFFSET.len()) as u16
        };
        let (mut codes, mut pair_rows) =
            (vec![[EMPTY_CODE; N]; N], vec![[get_pair_row([0, 0]); N]; N]);
        for (tile, &goal_position) in goal_positions.iter().enumerate().skip(1) {
            for (code, goal_offset) in codes[tile]
                .iter_mut()
                .zip(positions.iter().map(|&position| subtract(goal_position, position)))
            {
                *code = OffsetCode {
                    goal_offset: SHORT_OFFSET.index(goal_offset) as u8,
                    direction: DIRECTION.index(goal_offset) as u8,
                };
            }
            (1..goal.len()).for_each(|other| {
                pair_rows[tile][other] =
                    get_pair_row(subtract(goal_positions[other], goal_position))
            });
        }

        let encode_cell_offset = |from: Offset, cell: usize| {
            positions.get(cell).map_or(0, |&to| {
                PAIR_OFFSET.index(PAIR_OFFSET.scale_to_fit(subtract(to, from))) as u8
            })
        };
        let build_adjacency = |layout: usize, position: Offset| {
            let is_on_edge = |position: Offset| {
                (0..2).any(|axis| position[axis] == 0 || position[axis] == size[axis] - 1)
            };
            let get_neighbor = |position| match layout {
                BOARD_LAYOUT => find_cell(position).unwrap_or(Self::MAX_CELLS) as u8,
                _ => find_cell(position).map_or(0, |cell| goal[cell] as u8),
            };
            let compute_table_offset = |index: usize| {
                let is_along_edge = usize::from(
                    is_on_edge(position) && is_on_edge(add(position, NEIGHBOR_OFFSETS[index])),
                );
                (((layout * 2 + is_along_edge) * 4 + index % 4)
                    * OFFSET_CODE_COUNT
                    * OFFSET_CODE_COUNT) as u16
            };
            let neighbors = NEIGHBOR_OFFSETS.map(|step| get_neighbor(add(position, step)));
            Adjacency { neighbors, table_offsets: std::array::from_fn(compute_table_offset) }
        };
        Self {
            cell_offsets: positions
                .iter()
                .map(|&position| std::array::from_fn(|cell| encode_cell_offset(position, cell)))
                .collect(),
            adjacencies: positions
                .iter()
                .zip(&goal_positions)
                .map(|(&position, &goal_position)| {
                    [
                        build_adjacency(BOARD_LAYOUT, position),
                        build_adjacency(GOAL_LAYOUT, goal_position),
                    ]
                })
                .collect(),
            size,
            goal_positions,
            codes,
            pair_rows,
        }
    }

    /// Calls `on_feature` with each single-tile feature of `tile` in `cell`, and returns the tile's
    /// Manhattan distance from its goal position.
    pub fn visit_single_tile_features(
        &self,
        tile: usize,
        cell: usize,
        mut on_feature: impl FnMut(usize),
    ) -> u32 {
        let (position, goal_position) =
            ([cell as i32 / self.size[1], cell as i32 % self.size[1]], self.goal_positions[tile]);
        let encode_edge_proximity = |position: Offset| {
            let get_distance_to_end = |axis: usize| self.size[axis] - 1 - position[axis];
            EDGE_PROXIMITY.index([0, 1].map(|axis| {
                (EDGE_PROXIMITY.0 - get_distance_to_end(axis)).max(0)
                    - (EDGE_PROXIMITY.0 - position[axis]).max(0)
            }))
        };
        let goal_offset = subtract(goal_position, position);
        if tile == 0 {
            [
                BLANK_BASE + GOAL_OFFSET.index(goal_offset),
                BLANK_EDGE_BASE + encode_edge_proximity(position),
            ]
            .into_iter()
            .for_each(on_feature);
            return 0;
        }
        on_feature(TILE_BASE + GOAL_OFFSET.index(goal_offset));
        let goal_blank_row = GOAL_BLANK_BASE
            + PAIR_OFFSET.index(subtract(goal_position, self.goal_positions[0]))
                * OFFSET_CODE_COUNT;
        for row in [
            TILE_EDGE_BASE + encode_edge_proximity(position) * OFFSET_CODE_COUNT,
            TILE_EDGE_BASE
                + (EDGE_PROXIMITY.len() + encode_edge_proximity(goal_position)) * OFFSET_CODE_COUNT,
            goal_blank_row,
        ] {
            on_feature(row + SHORT_OFFSET.index(goal_offset));
        }
        goal_offset[0].unsigned_abs() + goal_offset[1].unsigned_abs()
    }

    /// Calls `on_change(old, new)` for each multi-tile feature that a move replaces. The tile moves
    /// from cell `from` to cell `to`, and the blank by `action`. `tiles` is indexed by cell, and
    /// `cells` by tile.
    #[inline(always)]
    pub fn visit_changed_features(
        &self,
        (tiles, cells): (&[u8; N], &[u8; N]),
        [from, to]: [usize; 2],
        action: usize,
        mut on_change: impl FnMut(usize, usize),
    ) {
        let (codes, tile) = (&self.codes[..N], usize::from(tiles[from % N]) % N);
        let (pair_rows, old, new) =
            (&self.pair_rows[tile], &self.cell_offsets[from], &self.cell_offsets[to]);
        for (cell, &other) in tiles.iter().enumerate().take(self.goal_positions.len()) {
            let row = PAIR_BASE + usize::from(pair_rows[usize::from(other) % N]);
            on_change(row + usize::from(old[cell]), row + usize::from(new[cell]));
        }

        let get_code = |tile: u8, cell: u8| codes[usize::from(tile) % N][usize::from(cell) % N];
        let (source, destination) =
            (&self.adjacencies[from][BOARD_LAYOUT], &self.adjacencies[to][BOARD_LAYOUT]);
        let goal_adjacency = &self.adjacencies[tile][GOAL_LAYOUT];
        // The codes of the eight neighbors, then the tile's own code.
        let [mut before, mut after] = [
            [get_code(tile as u8, from as u8); CENTER + 1],
            [get_code(tile as u8, to as u8); CENTER + 1],
        ];
        for index in 0..NEIGHBOR_OFFSETS.len() {
            let (old, new) = (source.neighbors[index], destination.neighbors[index]);
            before[index] = get_code(tiles[usize::from(old) % N], old);
            after[index] = get_code(tiles[usize::from(new) % N], new);
        }
        // The tile's previous cell now holds the blank.
        after[NEIGHBOR_BY_ACTION[action % 4]] = EMPTY_CODE;
        visit_neighborhood_features(
            BOARD_LAYOUT,
            (source, &before),
            (destination, &after),
            &mut on_change,
        );
        for (index, other) in goal_adjacency.neighbors.into_iter().enumerate() {
            before[index] = get_code(other, cells[usize::from(other) % N]);
            after[index] = before[index];
        }
        visit_neighborhood_features(
            GOAL_LAYOUT,
            (goal_adjacency, &before),
            (goal_adjacency, &after),
            &mut on_change,
        );
    }
}

type Neighborhood<'a> = (&'a Adjacency, &'a [OffsetCode; CENTER + 1]);

/// Calls `on_change` for each adjacent pair and 2x2 square that contains the moved tile.
#[inline(always)]
fn visit_neighborhood_features(
    layout: usize,
    before: Neighborhood,
    after: Neighborhood,
    on_change: &mut impl FnMut(usize, usize),
) {
    for index in 0..NEIGHBOR_OFFSETS.len() {
        let get_feature = |(adjacency, codes): Neighborhood| {
            let (a, b) = if index < 4 {
                (codes[CENTER], codes[index])
            } else {
                (codes[index], codes[CENTER])
            };
            NEIGHBOR_BASE
                + usize::from(adjacency.table_offsets[index])
                + usize::from(a.goal_offset) * OFFSET_CODE_COUNT
                + usize::from(b.goal_offset)
        };
        on_change(get_feature(before), get_feature(after));
    }
    // The cells of each square, in row-major order.
    for square in [[CENTER, 0, 2, 1], [4, CENTER, 3, 2], [5, 6, 4, CENTER], [6, 7, CENTER, 0]] {
        let get_feature = |(_, codes): Neighborhood| {
            let append_digit = |code, index: usize| {
                code * DIRECTION_CODE_COUNT + usize::from(codes[index].direction)
            };
            SQUARE_BASE + square.into_iter().fold(layout, append_digit)
        };
        on_change(get_feature(before), get_feature(after));
    }
}

fn add(a: Offset, b: Offset) -> Offset {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn subtract(a: Offset, b: Offset) -> Offset {
    [a[0] - b[0], a[1] - b[1]]
}
