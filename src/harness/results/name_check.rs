//! Detection of suite and difficulty names that a spreadsheet changed when it saved a results file.
//!
//! Rows are grouped by these names, so a change in only some rows would split a difficulty in two.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::error::{NameChange, ResultsError, RowConflict};
use super::row::Row;

/// A row and the origin of its names.
pub(super) struct NameSource<'a> {
    pub row: &'a Row,
    pub shard_number: usize,
    pub path: &'a Path,
    /// Whether the names were taken from a manifest.
    pub is_verified: bool,
}

/// Fails if two rows of `sources` have the same instance and solver, if the rows of an instance have
/// different names, or if an unverified name appears to be changed.
pub(super) fn check_names(sources: &[NameSource]) -> Result<(), ResultsError> {
    let mut searches = HashSet::new();
    for &NameSource { row, path, .. } in sources {
        if !searches.insert((row.case, &row.solver)) {
            let (solver, instance_number) = (row.solver.clone(), row.case);
            let source = RowConflict::DuplicateSearch { solver, instance_number };
            return Err(ResultsError::Conflict { path: path.to_owned(), source });
        }
    }
    drop(searches);
    check_column(sources, "suite", |row| &row.suite)?;
    check_column(sources, "difficulty", |row| &row.difficulty)
}

fn check_column(
    sources: &[NameSource],
    column: &'static str,
    get_name: fn(&Row) -> &str,
) -> Result<(), ResultsError> {
    let create_error = |source: &NameSource, change| {
        Err(ResultsError::ChangedName { path: source.path.to_owned(), column, change })
    };
    let (mut names_by_instance, mut shard_names) = (HashMap::new(), HashSet::new());
    let mut originals_by_spelling: HashMap<String, Vec<&str>> = HashMap::new();
    for source in sources {
        let (name, instance_number) = (get_name(source.row), source.row.case);
        let first_name = *names_by_instance.entry(instance_number).or_insert(name);
        if name != first_name {
            let names = [first_name, name].map(str::to_owned);
            return create_error(source, NameChange::Inconsistent { instance_number, names });
        }
        if shard_names.insert((source.shard_number, name)) {
            for spelling in list_resaved_spellings(name) {
                originals_by_spelling.entry(spelling).or_default().push(name);
            }
        }
    }
    let mut checked_names = HashSet::new();
    for source in sources.iter().filter(|source| !source.is_verified) {
        let name = get_name(source.row);
        if !checked_names.insert((source.shard_number, name)) {
            continue;
        }
        // Lossy decoding can map two different names to one.
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return create_error(source, NameChange::InvalidUtf8 { name: name.to_owned() });
        }
        // If this shard also contains `original`, then `name` is a distinct name, not its conversion.
        let original = (originals_by_spelling.get(name).into_iter().flatten())
            .find(|&&original| !shard_names.contains(&(source.shard_number, original)));
        if let Some(&original) = original {
            let (name, original) = (name.to_owned(), original.to_owned());
            return create_error(source, NameChange::Converted { name, original });
        }
    }
    Ok(())
}

/// Returns the other spellings that `name` commonly has after a spreadsheet has saved it.
fn list_resaved_spellings(name: &str) -> Vec<String> {
    let mut spellings = vec![
        name.trim().to_owned(),
        // Characters that the output encoding lacks.
        name.replace(|character: char| !character.is_ascii(), "?"),
        // UTF-8 opened as Latin-1.
        name.bytes().map(char::from).collect(),
    ];
    if let Ok(number) = name.trim().replace(',', ".").parse::<f64>() {
        spellings.extend([number.to_string(), number.to_string().replace('.', ",")]);
    }
    if name.to_lowercase().parse::<bool>().is_ok() {
        spellings.push(name.to_uppercase());
    }
    spellings.retain(|spelling| spelling != name);
    spellings
}
