//! A solution as a GIF. Tiles and captions are rasterized once each, as sprites, and a frame covers
//! only the two cells of a move or the caption.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::board_layout::{
    BACKGROUND_COLOR, CAPTION_COLOR, CAPTION_SIZE, CORRECT_TILE_COLOR, MISPLACED_TILE_COLOR,
    format_caption_group,
};
use super::storyboard::{END_PAUSE, START_PAUSE, Storyboard, TileMove};
use crate::report::graphics::gif::GifEncoder;
use crate::report::graphics::indexed_image::{IndexedImage, Palette};
use crate::report::graphics::svg::format_color;
use crate::report::graphics::{MIN_FRAME_DELAY, Rgb};

/// The number of captions that are rasterized at once, which bounds their memory.
const CAPTION_BATCH_SIZE: usize = 64;

pub fn render_gif(storyboard: &Storyboard) -> io::Result<Vec<u8>> {
    let Storyboard { layout, moves, move_interval, .. } = storyboard;
    let colors = [MISPLACED_TILE_COLOR, CORRECT_TILE_COLOR, CAPTION_COLOR];
    let mut palette = Palette::new(BACKGROUND_COLOR, &colors);
    let mut encoder = GifEncoder::new(layout.image_size(), &palette)?;
    let sprites = render_tile_sprites(storyboard, &mut palette)?;
    let get_sprite = |tile, cell| &sprites[&(tile, storyboard.select_tile_color(tile, cell))];

    let mut first_frame = IndexedImage::new(layout.image_size());
    for (cell, tile) in storyboard.list_start_tiles() {
        first_frame.paste_image(get_sprite(tile, cell), layout.locate_cell(cell));
    }
    let first_caption = &render_captions(storyboard, 0..1, &mut palette)?[0];
    first_frame.paste_image(first_caption, layout.locate_caption());
    encoder.write_frame(&first_frame, (0, 0), START_PAUSE)?;

    // Unless there is only one frame, each lasts at least twice `MIN_FRAME_DELAY` (25 per second).
    let frame_count = (storyboard.slide_duration() / (2 * MIN_FRAME_DELAY)).max(1);
    let frame_delay = storyboard.slide_duration() / frame_count;
    let mut move_count = 0;
    for batch in moves.chunks(CAPTION_BATCH_SIZE) {
        let move_counts = (move_count + 1..).take(batch.len());
        let captions = render_captions(storyboard, move_counts, &mut palette)?;
        for (&TileMove { tile, from, to }, caption) in batch.iter().zip(&captions) {
            let (start, end) = (layout.locate_cell(from), layout.locate_cell(to));
            let origin = start.min(end);
            let size = (
                start.0.abs_diff(end.0) + layout.cell_size,
                start.1.abs_diff(end.1) + layout.cell_size,
            );
            for frame_number in 1..=frame_count {
                let interpolate = |start, end| {
                    (start * (frame_count - frame_number) + end * frame_number) / frame_count
                };
                let offset = (
                    interpolate(start.0, end.0) - origin.0,
                    interpolate(start.1, end.1) - origin.1,
                );
                let sprite = get_sprite(tile, if frame_number < frame_count { from } else { to });
                let mut frame = IndexedImage::new(size);
                frame.paste_image(sprite, offset);
                encoder.write_frame(&frame, origin, frame_delay)?;
            }
            move_count += 1;
            let pause = if move_count == moves.len() { END_PAUSE } else { 0 };
            let delay = move_interval - frame_count * frame_delay + pause;
            encoder.write_frame(caption, layout.locate_caption(), delay)?;
        }
    }
    encoder.into_bytes()
}

/// Renders a sprite for each combination of tile and color that occurs in the animation.
fn render_tile_sprites(
    storyboard: &Storyboard,
    palette: &mut Palette,
) -> io::Result<BTreeMap<(u32, Rgb), IndexedImage>> {
    let Storyboard { layout, moves, .. } = storyboard;
    let destinations = moves.iter().map(|tile_move| (tile_move.to, tile_move.tile));
    let keys: BTreeSet<_> = (storyboard.list_start_tiles().chain(destinations))
        .map(|(cell, tile)| (tile, storyboard.select_tile_color(tile, cell)))
        .collect();
    let bodies = keys.iter().map(|&(tile, color)| {
        format!(r#"<g fill="{}">{}</g>"#, format_color(color), layout.format_tile(tile))
    });
    let size = (layout.cell_size, layout.cell_size);
    let sprites = IndexedImage::render_sprites(size, bodies, palette)?;
    Ok(keys.into_iter().zip(sprites).collect())
}

/// Renders the caption for each of `move_counts`.
fn render_captions(
    storyboard: &Storyboard,
    move_counts: impl Iterator<Item = usize>,
    palette: &mut Palette,
) -> io::Result<Vec<IndexedImage>> {
    let bodies = move_counts.map(|move_count| {
        let text_element = format!("<text>{}</text>", storyboard.format_caption(move_count));
        format_caption_group((0, 0), &text_element)
    });
    IndexedImage::render_sprites(CAPTION_SIZE, bodies, palette)
}
