//! `report.html`: the whole report as one file, with no scripts or external resources.

mod methodology;
mod toggle;

use std::io;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use rayon::prelude::*;

use crate::harness::ManifestMetadata;
use crate::report::chart::{CactusPlot, Chart, Figure, Scale, ScatterPlot};
use crate::report::format::{escape_control_characters, format_count, truncate_middle};
use crate::report::graphics::text_metrics::FONT_FAMILY;
use crate::report::metric::Metric;
use crate::report::section::{Section, build_sections};
use crate::report::statistic::Statistic;
use crate::report::summary::Summary;
use crate::report::table::sanitize_cell;
use methodology::render_methodology;
use toggle::Toggle;

// These four limits keep the page under 5 MB.
const MAX_DIFFICULTIES: usize = 100;
const MAX_SOLVER_PAIRS: usize = 120;
const MAX_SCATTER_POINTS_PER_PAGE: usize = 30_000;
const MAX_SCATTER_POINTS_PER_PLOT: usize = 1_500;

const MAX_TITLE_LENGTH: usize = 100;
const SCATTER_METRICS: [Metric; 2] = [Metric::Expanded, Metric::Seconds];

/// `manifests` are the `run.json` of each shard.
pub fn render_page(summary: &Summary, manifests: &[ManifestMetadata]) -> io::Result<String> {
    let sections = build_sections(summary, MAX_DIFFICULTIES);
    let solver_sections = sections.iter().filter(|section| section.statistic.is_none());
    let quality_sections = sections.iter().filter(|section| {
        matches!(section.statistic, Some(Statistic::BranchingFactor | Statistic::LengthRatio))
    });
    let suites = summary.suites.join(", ");
    let title = escape_control_characters(&truncate_middle(&suites, MAX_TITLE_LENGTH)).into_owned();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) ": tilestar report" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { main {
                h1 { (title) }
                @if let Some(notice) = summary.format_partial_notice() {
                    p { strong { (notice) } " The results below may differ from those of the complete run." }
                }
                p.note {
                    (format_count(summary.solvers.len() as u64, "solver")) " on "
                    (summary.format_instance_count(summary.instance_count())) ", compared by tilestar."
                }
                section {
                    h2 { "Summary" }
                    div.columns {
                        div { @for section in solver_sections { (render_table(section)) } }
                        (render_cactus_plot(summary)?)
                    }
                }
                (render_difficulty_section(summary, &sections)?)
                section {
                    h2 { "Quality of search" }
                    div.columns { @for section in quality_sections { div { (render_table(section)) } } }
                }
                @if summary.solvers.len() > 1 { (render_scatter_section(summary)?) }
                section { h2 { "Method" } (render_methodology(manifests, summary.instance_noun())) }
            } }
        }
    };
    Ok(page.into_string())
}

fn render_cactus_plot(summary: &Summary) -> io::Result<Markup> {
    let scale_toggle = create_scale_toggle("time");
    Ok(html! {
        div.chart {
            div.controls { (scale_toggle.render_radio_buttons()) }
            (render_each_scale(&scale_toggle, |scale| CactusPlot::new(summary, scale))?)
        }
    })
}

fn render_difficulty_section(summary: &Summary, sections: &[Section]) -> io::Result<Markup> {
    let metric_toggle = Toggle::new("metric", "Measure", Metric::ALL.map(Metric::title), 0);
    let scale_toggle = create_scale_toggle("scale");
    let has_box_plot = summary.groups.iter().any(|group| group.compared_count > 1);
    let render_panel = |(index, metric)| -> io::Result<Markup> {
        let means = sections.iter().find(|s| s.statistic == Some(Statistic::Mean(metric)));
        Ok(html! {
            div class=(metric_toggle.format_class(index)) {
                div.columns {
                    div.chart {
                        (render_each_scale(&scale_toggle, |scale| Chart::new_narrow(summary, metric, scale))?)
                    }
                    @if let Some(means) = means { div { (render_table(means)) } }
                }
                @if has_box_plot {
                    div.wide tabindex="0" {
                        (render_each_scale(&scale_toggle, |scale| Chart::new_box_plot(summary, metric, scale))?)
                    }
                }
            }
        })
    };
    let panels: Vec<_> = Metric::ALL.into_par_iter().enumerate().map(render_panel).collect();
    Ok(html! {
        section {
            h2 { "By difficulty" }
            div.controls { (metric_toggle.render_radio_buttons()) (scale_toggle.render_radio_buttons()) }
            @for panel in panels { (panel?) }
        }
    })
}

fn render_scatter_section(summary: &Summary) -> io::Result<Markup> {
    let solver_count = summary.solvers.len();
    // Pairs are selected by increasing index distance, so every solver appears despite the limit.
    let pairs = (1..solver_count)
        .flat_map(|distance| (distance..solver_count).map(move |index| [index - distance, index]));
    let mut pairs = Vec::from_iter(pairs.take(MAX_SOLVER_PAIRS));
    pairs.sort_unstable();
    let format_pair =
        |pair: &[usize; 2]| pair.map(|s| sanitize_cell(&summary.solvers[s])).join(" against ");
    let pair_toggle = Toggle::new("pair", "Solvers", pairs.iter().map(format_pair), 0);
    let plot_count = pairs.len() * SCATTER_METRICS.len();
    let max_points = (MAX_SCATTER_POINTS_PER_PAGE / plot_count).min(MAX_SCATTER_POINTS_PER_PLOT);
    let render_panel = |(index, &pair)| -> io::Result<Markup> {
        Ok(html! {
            div class={ "columns scatter " (pair_toggle.format_class(index)) } {
                @for metric in SCATTER_METRICS {
                    div.chart { (render_figure(&ScatterPlot::new(summary, metric, pair, max_points))?) }
                }
            }
        })
    };
    let panels: Vec<_> = pairs.par_iter().enumerate().map(render_panel).collect();
    Ok(html! {
        section {
            h2 { "One solver against another" }
            div.controls { (pair_toggle.render_dropdown()) }
            @if pairs.len() < solver_count * (solver_count - 1) / 2 {
                p.note { "To limit the page size, only the " (MAX_SOLVER_PAIRS) " pairs nearest each other in the list of solvers are drawn." }
            }
            @for panel in panels { (panel?) }
        }
    })
}

fn create_scale_toggle(name: &'static str) -> Toggle {
    Toggle::new(name, "Scale", Scale::ALL.map(Scale::name), Scale::Log as usize)
}

/// Renders a figure for each scale, of which `toggle` shows one.
fn render_each_scale<F: Figure>(
    toggle: &Toggle,
    create_figure: impl Fn(Scale) -> F,
) -> io::Result<Markup> {
    Ok(html! {
        @for (index, scale) in Scale::ALL.into_iter().enumerate() {
            div class=(toggle.format_class(index)) { (render_figure(&create_figure(scale))?) }
        }
    })
}

fn render_table(Section { title, caption, lines, .. }: &Section) -> Markup {
    html! {
        h3 { (title) }
        p.note { (caption) }
        div.table tabindex="0" { table aria-label=(title) {
            thead { tr { @for cell in &lines[0] { th scope="col" { (cell) } } } }
            tbody {
                @for line in &lines[1..] {
                    tr { th scope="row" { (line[0]) } @for cell in &line[1..] { td { (cell) } } }
                }
            }
        } }
    }
}

/// Renders `figure` as inline SVG. Attributes that the style sheet or the SVG defaults supply are
/// removed, which halves its size.
fn render_figure(figure: &impl Figure) -> io::Result<Markup> {
    // User-supplied text cannot match these, because its quotation marks are escaped.
    let font_family = format!(r#" font-family="{FONT_FAMILY}""#);
    let attributes = [&font_family, r#" opacity="1""#, r#" stroke="none""#, r#" stroke-width="1""#];
    let svg = attributes.iter().fold(figure.to_svg()?, |svg, attribute| svg.replace(attribute, ""));
    Ok(html! { figure { (PreEscaped(svg)) } })
}
