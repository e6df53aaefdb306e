//! Controls that show and hide parts of the page with CSS alone.
//!
//! Each option has an id. An element that has this id as a class is visible only while the option is
//! selected. A browser without `:has` ignores the rules and shows every element.

use maud::{Markup, PreEscaped, html};

pub(super) struct Toggle {
    /// A CSS identifier that is unique within the page.
    name: &'static str,
    /// The accessible name of the control.
    label: &'static str,
    options: Vec<String>,
    /// The index of the option that is selected initially.
    default_index: usize,
}

impl Toggle {
    pub fn new(
        name: &'static str,
        label: &'static str,
        options: impl IntoIterator<Item: Into<String>>,
        default_index: usize,
    ) -> Self {
        Self { name, label, options: options.into_iter().map(Into::into).collect(), default_index }
    }

    /// Returns the class of the elements that the option at `index` shows.
    pub fn format_class(&self, index: usize) -> String {
        format!("{}-{index}", self.name)
    }

    fn render_style(&self) -> Markup {
        let format_rule = |id| format!("main:not(:has(#{id}:checked)) .{id}{{display:none}}\n");
        let ids = (0..self.options.len()).map(|index| self.format_class(index));
        html! { style { @for id in ids { (PreEscaped(format_rule(id))) } } }
    }

    pub fn render_radio_buttons(&self) -> Markup {
        html! {
            (self.render_style())
            div.buttons role="radiogroup" aria-label=(self.label) {
                @for (index, text) in self.options.iter().enumerate() {
                    @let id = self.format_class(index);
                    input type="radio" name=(self.name) id=(id) checked[index == self.default_index];
                    label for=(id) { (text) }
                }
            }
        }
    }

    pub fn render_dropdown(&self) -> Markup {
        html! {
            (self.render_style())
            select aria-label=(self.label) {
                @for (index, text) in self.options.iter().enumerate() {
                    option id=(self.format_class(index)) selected[index == self.default_index] { (text) }
                }
            }
        }
    }
}
