//! Reads the boards and files that a command's arguments name.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail};
use tilestar::api::{Instance, Suite, SuiteOptions, read_text};
use tilestar::tiles::read::MAX_BYTES;

/// Reads `arguments` as files if the first names one, and otherwise as one board. `-` or an empty
/// list means standard input.
pub fn read_instances(arguments: &[OsString], options: &SuiteOptions) -> Result<Vec<Instance>> {
    let read_stdin = || Suite::read("stdin", std::io::stdin().lock(), options);
    let Some(first) = arguments.first() else {
        return Ok(read_stdin()?.instances);
    };
    // `- 1 2 3` is a board whose blank is a dash.
    let is_file = |argument: &OsString| Path::new(argument).exists();
    if is_file(first) || (first == "-" && arguments.get(1).is_none_or(is_file)) {
        let mut instances = Vec::new();
        for argument in arguments {
            let suite = if argument == "-" {
                read_stdin()
            } else {
                Suite::open(argument.as_ref(), options)
            };
            let mut suite = suite?;
            if arguments.len() > 1 {
                qualify_default_names(&mut suite);
            }
            instances.append(&mut suite.instances);
        }
        return Ok(instances);
    }
    let text = arguments.join(" ".as_ref());
    match Suite::parse("board", &text.to_string_lossy(), options) {
        Ok(suite) => Ok(suite.instances),
        Err(_) if is_path_like(&first.to_string_lossy()) => {
            bail!("{}: no such file, and it is not a board", first.display())
        }
        Err(error) => Err(error.into()),
    }
}

/// Prefixes each default name with the suite's name, since every file numbers its boards from 1.
fn qualify_default_names(suite: &mut Suite) {
    for (number, instance) in (1_u64..).zip(&mut suite.instances) {
        if instance.name == number.to_string() && instance.name != suite.name {
            instance.name = format!("{}: {number}", suite.name);
        }
    }
}

/// Reads the text of a file, or of standard input if `path` is `-`.
pub fn read_file(path: &Path) -> Result<String> {
    let text = match path == Path::new("-") {
        true => read_text(std::io::stdin().lock(), MAX_BYTES),
        false => File::open(path).and_then(|file| read_text(file, MAX_BYTES)),
    };
    text.with_context(|| format!("cannot read {}", path.display()))
}

/// Returns whether `argument` has a letter that is not a tile, and has either a period or no tile
/// delimiter.
pub fn is_path_like(argument: &str) -> bool {
    argument.contains(|c: char| c.is_alphabetic() && !c.is_ascii_hexdigit())
        && (argument.contains('.') || !argument.contains([' ', ',']))
}
