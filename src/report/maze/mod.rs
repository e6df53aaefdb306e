//! Still and animated images of maze searches: the walls, the reached cells and the path.
//!
//! ```
//! use tilestar::maze::{Grid, Query, Rules, Solver};
//! use tilestar::report::maze::{MazePicture, Recorder};
//!
//! let grid: Grid = ".../.#./.##".parse()?;
//! let (query, recorder) = (Query::new((2, 0), (1, 2)), Recorder::new(&grid, false));
//! let route = Solver::new(&grid, Rules::FOUR)?.solve_within(query, &Default::default(), &recorder)?;
//! let mut picture = MazePicture::new(&grid, query.from, query.to);
//! picture.add_search("auto", "cost 5", recorder, Some(&route));
//! assert!(picture.render_svg().starts_with(b"<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod downsampled_grid;
mod panel;
mod picture;
mod recorder;
mod scene;

pub use picture::MazePicture;
pub use recorder::Recorder;
