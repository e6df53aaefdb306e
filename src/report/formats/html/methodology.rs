//! The methodology section: the settings of the run and the definitions of its statistics.

use maud::{Markup, html};

use crate::harness::{Machine, ManifestLimits, ManifestMetadata};
use crate::report::format::{
    escape_control_characters, format_count, format_duration, format_thousands, truncate_middle,
};

/// The maximum number of values listed for one setting. Each shard has its own command and start time.
const MAX_VALUE_COUNT: usize = 4;
const MAX_VALUE_LENGTH: usize = 1000;

/// Returns the name and formatted value of each setting of `invocation`, which is a manifest or one
/// of its `resumed` entries. A setting that is not recorded gives `None`.
fn format_settings(invocation: &ManifestMetadata) -> [(&'static str, Option<String>); 9] {
    let ManifestMetadata { command, limits, machine, repeat_count, pdbs, thread_count, .. } =
        invocation;
    let time_limit = limits.as_ref().and_then(|limits| limits.per_search.seconds);
    let pdb_names = pdbs.iter().map(|pdb| format!("{} {}", pdb.size, pdb.tier));
    [
        ("Command", join_strings(command.iter().cloned(), " ")),
        ("Version", invocation.version.clone()),
        ("Started", invocation.started.clone()),
        ("Machine", machine.as_ref().and_then(format_machine)),
        ("Concurrent searches", thread_count.map(|count| format_thousands(count as u64))),
        ("Timings per search", repeat_count.map(|count| format_thousands(count.get().into()))),
        ("Time limit", time_limit.map(format_duration)),
        ("Memory limit", limits.as_ref().and_then(format_memory_limit)),
        ("Pattern databases", join_strings(pdb_names, ", ")),
    ]
}

fn format_machine(machine: &Machine) -> Option<String> {
    let core_count = machine.core_count.map(|count| format_count(count.get() as u64, "core"));
    let fields = [machine.cpu.clone(), core_count, Some(machine.os.clone())];
    join_strings(fields.into_iter().flatten(), ", ")
}

fn format_memory_limit(limits: &ManifestLimits) -> Option<String> {
    let format_size = |bytes: u64| match bytes >> 20 {
        0 => format_count(bytes, "byte"),
        mebibytes => format!("{} MiB", format_thousands(mebibytes)),
    };
    let shared_limit =
        limits.shared_bytes.map(|bytes| format_size(bytes) + ", shared by the running searches");
    limits.per_search.bytes.map(format_size).or(shared_limit)
}

/// Returns each recorded setting with its distinct values over all shards and invocations.
fn collect_settings(manifests: &[ManifestMetadata]) -> Vec<(&'static str, Vec<String>)> {
    let mut settings =
        format_settings(&ManifestMetadata::default()).map(|(name, _)| (name, Vec::new()));
    let resumed_invocations = manifests.iter().flat_map(|manifest| &manifest.resumed);
    for invocation in manifests.iter().chain(resumed_invocations) {
        for ((_, values), (_, value)) in settings.iter_mut().zip(format_settings(invocation)) {
            values.extend(value.filter(|value| !values.contains(value)));
        }
    }
    settings.into_iter().filter(|(_, values)| !values.is_empty()).collect()
}

/// `manifests` are the `run.json` of each shard, and `noun` is the word for an instance.
pub(super) fn render_methodology(manifests: &[ManifestMetadata], noun: &str) -> Markup {
    html! {
        dl {
            @for (name, values) in collect_settings(manifests) {
                dt { (name) }
                dd {
                    @for (index, value) in values.iter().take(MAX_VALUE_COUNT).enumerate() {
                        @if index > 0 { br; }
                        (escape_control_characters(&truncate_middle(value, MAX_VALUE_LENGTH)))
                    }
                    @if values.len() > MAX_VALUE_COUNT { br; "and " (values.len() - MAX_VALUE_COUNT) " more" }
                }
            }
        }
        dl {
            dt { "Source" }
            dd { "Every table and chart is computed from " code { "results.csv" } ", which has a row for each search." }
            dt { "Means" }
            dd {
                "Within a row, every mean is over the same " (noun) "s: those that all the compared solvers "
                "finished, as the second column counts. Excluding the hard ones understates the effort, so read "
                "the coverage first. A solver that has none in common with those that finished more is "
                em { "unfinished" } ". Unsolvable ones are not averaged with solvable ones."
            }
            dt { "Counts" }
            dd {
                "A node is " em { "expanded" } " when its successors are generated; the goal is not. "
                em { "Enqueued" } " counts insertions into the frontier, including the start. The "
                em { "queue size" } " is the maximum frontier size, or a depth-first search's maximum stack depth."
            }
            dt { "Times" }
            dd { "The search alone, on one thread, without loading or building pattern databases. Times under a millisecond are noisy." }
            dt { "Branching factor" }
            dd {
                "The " var { "b" } " for which " var { "b" } " + " var { "b" } sup { "2" } " + … + "
                var { "b" } sup { var { "d" } } " is the number of nodes generated, where " var { "d" }
                " is the shortest known length. It is computed for each search and then averaged, excluding "
                "searches that start at the goal."
            }
            dt { "Optimum" }
            dd { "A length that a search proved optimal, or that the suite states and no search contradicts. In a maze, it is a cost." }
        }
    }
}

/// Joins `items` with `separator`. Returns `None` if `items` is empty.
fn join_strings(items: impl Iterator<Item = String>, separator: &str) -> Option<String> {
    items.reduce(|joined, item| joined + separator + &item)
}
