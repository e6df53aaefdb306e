//! Terminal and file output that the commands share.

mod file;
pub mod progress;
pub mod record;
pub mod status_line;
pub mod stdio;
pub mod text;
pub mod trace;

pub use file::*;
