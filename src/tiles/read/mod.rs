//! Parses boards as people type and save them. `docs/input.md` is the user's reference.
//!
//! ```
//! use tilestar::tiles::read;
//!
//! let board = read::board("[[8, 7, 1], [6, None, 2], [5, 4, 3]]", None)?;
//! assert_eq!(board, "871602543".parse()?);
//! # Ok::<(), read::ReadError>(())
//! ```
//!
//! # Grammar
//!
//! ```text
//! text    = json | line* [header record*]
//! line    = board | row | size | count | goal | title | comment
//! board   = [label | index] tile+     every tile of a board
//! row     = [label] tile+             joined to the next rows until tiles repeat
//! size    = N | R C | RxC             of the boards below it
//! count   = N                         of all the boards, above the first
//! goal    = "Goal" [goal-name]        without a name, marks the next board
//! title   = (word | short-number)+    without a goal-name, and unlike a board or row
//! comment = ("#" | "%" | "//") text   also after a line, unless it could hold a board
//! header  = CSV column names, one of them "board"
//! json    = objects whose keys are column names, alone or in arrays
//! ```
//!
//! A board holds each number once, so rows that are grouped wrongly are an error and never
//! another board.

// `parser` selects the format. `text_parser` makes one pass over a plain text: `tokenizer` and
// `line_classifier` work on a line, `board_accumulator` groups rows, and `state_builder` validates
// a board. `title_validator` then checks the other lines, and `entry_metadata` attaches names and
// goals. `suite_csv` and `json` pass their fields to `record`. `plain_board` is the fast path for
// both a line and a field.
mod blank_detection;
mod board_accumulator;
mod entry;
mod entry_metadata;
mod error;
mod field_names;
mod heuristic_csv;
mod json;
mod line_classifier;
mod parser;
mod plain_board;
mod record;
mod state_builder;
mod suite_csv;
mod text_parser;
mod title_validator;
mod tokenizer;
mod value_parser;
mod word_classifier;

pub use entry::Entry;
pub use error::{MAX_BOARDS, MAX_BYTES, ReadError, ReadParameter};
pub use heuristic_csv::{Estimates, EstimatesError, estimates};
pub use parser::{board, boards, goal};
pub(crate) use parser::{parse_goal_for_shape, parse_instances};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/input.md")]
struct Manual;
