//! The last line of the terminal, which shows the progress of one search at a time.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

/// The ID of the search that owns the line, and its indicator.
static STATUS_LINE: Mutex<Option<(u64, ProgressBar)>> = Mutex::new(None);

fn lock_status_line() -> MutexGuard<'static, Option<(u64, ProgressBar)>> {
    STATUS_LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// indicatif leaves the cursor in the last column. There the terminal's echo of Ctrl-C would wrap,
/// and the wrong line would be cleared.
fn move_cursor_to_line_start(indicator: &ProgressBar) {
    if !indicator.is_hidden() {
        let _ = io::stderr().write_all(b"\r");
    }
}

/// Shows `text`, unless a search other than `search_id` owns the line.
pub fn show_status(search_id: u64, text: String) {
    let mut status_line = lock_status_line();
    let (owner_id, indicator) = status_line.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{wide_msg}").expect("a valid template");
        (search_id, ProgressBar::no_length().with_style(style))
    });
    if *owner_id == search_id {
        indicator.set_message(text);
        move_cursor_to_line_start(indicator);
    }
}

/// Clears the line if `search_id` owns it.
pub fn clear_status(search_id: u64) {
    let mut status_line = lock_status_line();
    if let Some((_, indicator)) = status_line.take_if(|(owner_id, _)| *owner_id == search_id) {
        indicator.finish_and_clear();
    }
}

/// Hides the line while `write_output` runs.
pub fn suspend<T>(write_output: impl FnOnce() -> T) -> T {
    let status_line = lock_status_line();
    let Some((_, indicator)) = &*status_line else { return write_output() };
    let result = indicator.suspend(write_output);
    move_cursor_to_line_start(indicator);
    result
}
