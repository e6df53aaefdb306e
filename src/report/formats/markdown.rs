//! `summary.md`: the tables in GitHub Flavored Markdown.

use crate::report::section::{Section, build_sections};
use crate::report::summary::Summary;

const MAX_DIFFICULTIES: usize = 200;

pub fn render_tables(summary: &Summary) -> String {
    let format_row = |cells: &Vec<String>| {
        format!("| {} |\n", Vec::from_iter(cells.iter().map(|cell| escape_text(cell))).join(" | "))
    };
    let format_section = |Section { title, caption, lines, .. }| {
        let delimiter_row = "|:--|".to_owned() + &"--:|".repeat(lines[0].len() - 1);
        let body: String = lines[1..].iter().map(format_row).collect();
        format!("## {title}\n\n{caption}\n\n{}{delimiter_row}\n{body}", format_row(&lines[0]))
    };
    let sections = build_sections(summary, MAX_DIFFICULTIES);
    Vec::from_iter(sections.into_iter().map(format_section)).join("\n")
}

/// Inserts a backslash before each character that could start markup, a formula or a link.
fn escape_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        let follows_digit = escaped.ends_with(|c: char| c.is_ascii_digit());
        if r"\`*_~^[]<>&|$@#:".contains(character) || character == '.' && !follows_digit {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
