//! The interactive prompts of `solve`, for a terminal with no board argument.

use std::io::{self, BufRead, Write};

use tilestar::Criterion;
use tilestar::api::{Instance, Suite, SuiteOptions};

use crate::output::text::escape_control_characters;

/// A first line with this many tiles is read as a whole board, not as a row.
const MIN_SINGLE_LINE_CELLS: usize = 9;

const CRITERIA: [(&str, &str, Option<Criterion>); 5] = [
    ("uniform", "uniform-cost search", Some(Criterion::Uniform)),
    ("misplaced", "A* with the misplaced-tile heuristic", Some(Criterion::Misplaced)),
    ("manhattan", "A* with the Manhattan distance", Some(Criterion::Manhattan)),
    ("euclidean", "A* with the Euclidean distance", Some(Criterion::Euclidean)),
    ("auto", "the fastest search for the board", None),
];

/// Each method fails with [`io::ErrorKind::UnexpectedEof`] when the input ends.
pub struct Prompt<R, W> {
    pub input: R,
    pub output: W,
}

impl<R: BufRead, W: Write> Prompt<R, W> {
    pub fn read_instance(&mut self, options: &SuiteOptions) -> io::Result<Instance> {
        let classic = Suite::built_in("classic").expect("the suite is built in").instances;
        let boards: Vec<_> =
            classic.iter().map(|instance| (&*instance.name, instance.board.to_string())).collect();
        let sources = [("classic", "one of the boards that courses use"), ("own", "type a board")];
        let mut is_typed = self.read_choice("Which board? (Ctrl-D exits.)", &sources)? == 1;
        loop {
            let (name, text) = match is_typed {
                true => ("board", self.read_rows(options)?),
                false => boards[self.read_choice("Which classic board?", &boards)?].clone(),
            };
            match Suite::parse(name, &text, options)
                .map(|suite| <[_; 1]>::try_from(suite.instances))
            {
                Ok(Ok([instance])) => return Ok(instance),
                Ok(Err(_)) => writeln!(self.output, "That is more than one board.\n")?,
                Err(error) => {
                    writeln!(self.output, "{}\n", escape_control_characters(&error.to_string()))?
                }
            }
            // Options that reject one classic board reject all of them.
            is_typed = true;
        }
    }

    /// Returns `None` if the user selects `auto`.
    pub fn read_criterion(&mut self) -> io::Result<Option<Criterion>> {
        let choices = CRITERIA.map(|(name, description, _)| (name, description));
        Ok(CRITERIA[self.read_choice("Which heuristic?", &choices)?].2.clone())
    }

    /// Prompts until the input is the number or name of one of `choices`, and returns its index.
    fn read_choice(
        &mut self,
        question: &str,
        choices: &[(&str, impl AsRef<str>)],
    ) -> io::Result<usize> {
        writeln!(self.output, "{question}")?;
        for (number, (name, description)) in (1..).zip(choices) {
            writeln!(self.output, "  {number}. {name:11} {}", description.as_ref())?;
        }
        loop {
            let answer = self.read_line("> ")?;
            let answer = answer.trim_end_matches(['.', ')']);
            let is_selected = |&index: &usize| {
                answer.parse() == Ok(index + 1) || answer.eq_ignore_ascii_case(choices[index].0)
            };
            if let Some(selection) = (0..choices.len()).find(is_selected) {
                return writeln!(self.output).map(|()| selection);
            }
            writeln!(self.output, "Type a number from 1 to {}.", choices.len())?;
        }
    }

    /// Reads rows until they form a square or match `--size`, or until an empty line.
    fn read_rows(&mut self, options: &SuiteOptions) -> io::Result<String> {
        writeln!(self.output, "Type the board a row at a time, with 0 for the blank,")?;
        writeln!(
            self.output,
            "or on one line, as in 1 2 3/4 0 5. An empty line ends the input early."
        )?;
        let mut rows: Vec<String> = Vec::new();
        while rows.first().is_none_or(|first| rows.len() < infer_line_count(first, options)) {
            match self.read_line(&format!("row {}> ", rows.len() + 1))? {
                row if !row.is_empty() => rows.push(row),
                _ if rows.is_empty() => {}
                _ => break,
            }
        }
        writeln!(self.output).map(|()| rows.join("\n"))
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<String> {
        write!(self.output, "{prompt}")?;
        self.output.flush()?;
        let mut line = Vec::new();
        if self.input.read_until(b'\n', &mut line)? == 0 {
            writeln!(self.output)?;
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(String::from_utf8_lossy(&line).trim().to_owned())
    }
}

/// Returns the number of input lines of a board whose first line is `first`.
fn infer_line_count(first: &str, options: &SuiteOptions) -> usize {
    let width = match first.split([' ', '\t', ',']).filter(|word| !word.is_empty()).count() {
        1 => first.chars().count(),
        words => words,
    };
    match options.size {
        _ if first.trim_end_matches('/').contains('/') => 1,
        Some(size) if width < size.cells() => size.rows(),
        None if width < MIN_SINGLE_LINE_CELLS => width,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_prompt(input: &str) -> (io::Result<String>, String) {
        let mut prompt = Prompt { input: input.as_bytes(), output: Vec::new() };
        let instance = prompt.read_instance(&SuiteOptions::default());
        (
            instance.map(|instance| instance.board.to_string()),
            String::from_utf8(prompt.output).unwrap(),
        )
    }

    #[test]
    fn board_is_selected_or_typed() {
        for (input, expected) in [
            ("1\n5\n", "8 7 1/6 0 2/5 4 3"),
            ("Classic\r\noh boy\r\n", "8 7 1/6 0 2/5 4 3"),
            ("2\n8 7 1\n6 0 2\n5 4 3\n", "8 7 1/6 0 2/5 4 3"),
            ("2\n871\n602\n543\n", "8 7 1/6 0 2/5 4 3"),
            ("2\n\n871602543\n", "8 7 1/6 0 2/5 4 3"),
            ("2\n1 2 3/4 0 5\n", "1 2 3/4 0 5"),
            ("2\n1 2 3\n4 0 5\n\n", "1 2 3/4 0 5"),
            ("2\n1 2 3 0\n4 5 6 7\n\n", "1 2 3 0/4 5 6 7"),
        ] {
            assert_eq!(run_prompt(input).0.unwrap(), expected, "{input:?}");
        }
    }

    #[test]
    fn invalid_input_repeats_the_prompt_until_eof() {
        let (selection, output) = run_prompt("3\n\n2\n1 2\n2 0\n1 2\n0 3\n");
        assert_eq!(selection.unwrap(), "1 2/0 3");
        assert_eq!(output.matches("Type a number from 1 to 2.").count(), 2);
        assert!(output.contains("2 is repeated"), "{output}");
        for input in ["", "1\n", "2\n1 2 3\n", "x"] {
            assert_eq!(run_prompt(input).0.unwrap_err().kind(), io::ErrorKind::UnexpectedEof);
        }
    }
}
