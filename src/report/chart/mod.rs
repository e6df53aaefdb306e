//! The report's charts. Each one computes its layout in pixels, and `canvas` writes it as SVG.
//!
//! [`Chart`] plots one metric against difficulty, [`CactusPlot`] the solved count against time, and
//! [`ScatterPlot`] one solver against another.

mod cactus_plot;
mod canvas;
mod difficulty_axis;
mod horizontal_axis;
mod layout;
mod legend;
mod marker;
mod metric_chart;
mod scale;
mod scatter;
mod series;
mod style;
mod value_axis;

pub(super) use cactus_plot::CactusPlot;
pub(super) use canvas::Figure;
pub use metric_chart::Chart;
pub use scale::Scale;
pub(super) use scatter::ScatterPlot;
