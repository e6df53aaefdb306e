//! A solution as an animated SVG, whose static attributes show the start state.

use super::board_layout::{BACKGROUND_COLOR, format_caption_group};
use super::storyboard::{END_PAUSE, START_PAUSE, Storyboard, TileMove};
use crate::report::format::format_count;
use crate::report::graphics::Centiseconds;
use crate::report::graphics::svg::{Timeline, format_color, format_document};

pub fn render_svg(storyboard: &Storyboard) -> String {
    let Storyboard { start, layout, moves, move_interval, .. } = storyboard;
    let compute_start_time = |index: usize| START_PAUSE + index as Centiseconds * move_interval;
    let timeline = Timeline { duration: compute_start_time(moves.len()) + END_PAUSE };
    let mut moves_by_tile = vec![Vec::new(); start.tiles().len()];
    for (index, tile_move) in moves.iter().enumerate() {
        moves_by_tile[tile_move.tile as usize].push((compute_start_time(index), tile_move));
    }

    let mut body = String::new();
    for (cell, tile) in storyboard.list_start_tiles() {
        let format_fill = |cell| format_color(storyboard.select_tile_color(tile, cell));
        let ((x, y), fill) = (layout.locate_cell(cell), format_fill(cell));
        body += &format!(r#"<g transform="translate({x} {y})" fill="{fill}">"#);
        let (mut positions, mut fills) = (vec![(0, (x, y))], vec![(0, fill)]);
        for &(start_time, &TileMove { from, to, .. }) in &moves_by_tile[tile as usize] {
            let end_time = start_time + storyboard.slide_duration();
            positions.push((start_time, layout.locate_cell(from)));
            positions.push((end_time, layout.locate_cell(to)));
            if format_fill(from) != format_fill(to) {
                fills.push((end_time, format_fill(to)));
            }
        }
        if positions.len() > 1 {
            body += &timeline.animate_translation(&positions);
        }
        if fills.len() > 1 {
            body += &timeline.animate_discrete("fill", &fills);
        }
        body += &(layout.format_tile(tile) + "</g>\n");
    }

    let format_caption_element = |move_count: usize| {
        let start_time = move_count.checked_sub(1).map_or(0, compute_start_time);
        let is_last = move_count == moves.len();
        let end_time = if is_last { timeline.duration } else { compute_start_time(move_count) };
        let visibility = if move_count > 0 { r#" visibility="hidden""# } else { "" };
        let animation = timeline.animate_visibility(start_time, end_time);
        format!("\n<text{visibility}>{}{animation}</text>", storyboard.format_caption(move_count))
    };
    let captions = String::from_iter((0..=moves.len()).map(format_caption_element));
    body += &(format_caption_group(layout.locate_caption(), &captions) + "\n");

    let length = format_count(moves.len() as u64, "move");
    let title = format!("A {} sliding-tile puzzle solved in {length}", start.shape());
    format_document(layout.image_size(), BACKGROUND_COLOR, &title, &body)
}
