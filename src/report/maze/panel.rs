//! The drawing of one search: walls, reached cells, path and endpoints.

use std::collections::BTreeMap;

use super::downsampled_grid::DownsampledGrid;
use super::recorder::Recording;
use super::scene::{Scene, Shape};
use crate::maze::{Cell, Grid, Route};
use crate::report::graphics::{Point, Rgb, mix_colors};
use crate::search::NodeStatus;

const WALL_COLOR: Rgb = [0x1a, 0x1a, 0x1a];
const FREE_COLOR: Rgb = [0xf0, 0xf0, 0xf0];
const EXPANDED_COLOR: Rgb = [0x8f, 0xcd, 0xf0];
const FRONTIER_COLOR: Rgb = [0xf0, 0xe4, 0x42];
const PATH_COLOR: Rgb = [0xd5, 0x5e, 0x00];
const START_COLOR: Rgb = [0x00, 0x9e, 0x73];
const TARGET_COLOR: Rgb = [0xa0, 0x30, 0x80];

pub const LEGEND_ENTRIES: [(&str, Rgb); 5] = [
    ("start", START_COLOR),
    ("target", TARGET_COLOR),
    ("path", PATH_COLOR),
    ("expanded", EXPANDED_COLOR),
    ("frontier", FRONTIER_COLOR),
];

/// The wall density of a block that has only walls. The number of density levels keeps the image
/// within the 16 colors of a GIF's palette.
const MAX_WALL_DENSITY: u32 = 4;
const MIN_PATH_WIDTH: i32 = 3;
const MIN_ENDPOINT_RADIUS: i32 = 7;

/// The part of the image that is the same in every panel.
pub struct Background {
    pub blocks: DownsampledGrid,
    /// For each block, the fraction of its cells that are walls, from 0 to [`MAX_WALL_DENSITY`].
    wall_densities: Vec<u8>,
    start: Cell,
    target: Cell,
}

impl Background {
    pub fn new(grid: &Grid, start: Cell, target: Cell) -> Self {
        let blocks = DownsampledGrid::new(grid);
        let compute_wall_density = |index| {
            let (mut wall_count, mut cell_count) = (0, 0);
            blocks.list_cells(index, grid).for_each(|cell| {
                wall_count += u32::from(!grid.is_free(cell));
                cell_count += 1;
            });
            ((wall_count * MAX_WALL_DENSITY + cell_count / 2) / cell_count) as u8
        };
        let wall_densities = (0..blocks.block_count()).map(compute_wall_density).collect();
        Self { blocks, wall_densities, start, target }
    }
}

pub struct Panel {
    pub title: String,
    pub outcome: String,
    pub recording: Recording,
    /// The blocks at which the path starts, changes direction and ends.
    path_vertices: Vec<Point>,
}

impl Panel {
    pub fn new(
        title: &str,
        outcome: &str,
        recording: Recording,
        route: Option<&Route>,
        blocks: DownsampledGrid,
    ) -> Self {
        let mut path_vertices: Vec<Point> = Vec::new();
        let compute_direction =
            |from: Point, to: Point| ((to.0 - from.0).signum(), (to.1 - from.1).signum());
        for block in route.into_iter().flat_map(Route::path).map(|cell| blocks.locate_block(cell)) {
            match &mut path_vertices[..] {
                [.., last] if *last == block => {}
                [.., previous, last]
                    if compute_direction(*previous, *last) == compute_direction(*last, block) =>
                {
                    *last = block
                }
                _ => path_vertices.push(block),
            }
        }
        Self { title: title.to_owned(), outcome: outcome.to_owned(), recording, path_vertices }
    }

    /// Draws the grid with its top left corner at `origin`. `find_frame` maps an expansion count to
    /// the index of the frame that first shows it.
    pub fn draw(
        &self,
        scene: &mut Scene,
        background: &Background,
        origin: Point,
        find_frame: &dyn Fn(u64) -> usize,
    ) {
        let Background { blocks, wall_densities, start, target } = background;
        let last_frame = find_frame(self.recording.expansion_count);
        let darken_color =
            |color, density| mix_colors(color, WALL_COLOR, density, MAX_WALL_DENSITY);
        draw_blocks(scene, *blocks, origin, |index| {
            Some((0, darken_color(FREE_COLOR, wall_densities[index].into())))
        });
        draw_blocks(scene, *blocks, origin, |index| match self.recording.statuses[index]? {
            NodeStatus::Open => Some((last_frame, FRONTIER_COLOR)),
            NodeStatus::Closed => {
                // An expanded block must not be drawn in the wall color.
                let density = u32::from(wall_densities[index]).min(MAX_WALL_DENSITY - 1);
                let frame = self.recording.first_expansions[index].map_or(last_frame, find_frame);
                Some((frame, darken_color(EXPANDED_COLOR, density)))
            }
        });

        let block_size = blocks.pixels_per_block();
        let locate_center = |(column, row): Point| {
            let offset = block_size / 2;
            (origin.0 + column * block_size + offset, origin.1 + row * block_size + offset)
        };
        let points = self.path_vertices.iter().copied().map(locate_center).collect();
        let width = (block_size / 4).max(MIN_PATH_WIDTH) as u32;
        scene.add_shape(last_frame, PATH_COLOR, Shape::Polyline { points, width });
        let radius = (block_size * 3 / 8).max(MIN_ENDPOINT_RADIUS);
        for (&cell, color) in [(start, START_COLOR), (target, TARGET_COLOR)] {
            let center = locate_center(blocks.locate_block(cell));
            // Every frame redraws the endpoints above the blocks that it adds.
            for frame in 0..=last_frame {
                scene.add_shape(frame, color, Shape::Circle { center, radius });
            }
        }
    }
}

/// Draws run-length encoded blocks. `select_style` maps a block index to its frame index and color,
/// or to `None` if the block is not drawn.
fn draw_blocks(
    scene: &mut Scene,
    blocks: DownsampledGrid,
    origin: Point,
    select_style: impl Fn(usize) -> Option<(usize, Rgb)>,
) {
    let mut runs_by_style: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for row in 0..blocks.row_count {
        let indices = (row * blocks.column_count..).take(blocks.column_count);
        let styles = Vec::from_iter(indices.map(&select_style));
        let mut column = 0;
        for run in styles.chunk_by(|a, b| a == b) {
            let length = run.len() as i32;
            if let Some(style) = run[0] {
                runs_by_style.entry(style).or_default().push(((column, row as i32), length));
            }
            column += length;
        }
    }
    let pixels_per_block = blocks.pixels_per_block();
    for ((frame, color), runs) in runs_by_style {
        scene.add_shape(frame, color, Shape::Runs { origin, pixels_per_block, runs });
    }
}
