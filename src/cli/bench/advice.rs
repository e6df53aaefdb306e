//! Adds the names of command-line options to the errors of the harness.

use anyhow::{Error, anyhow};
use tilestar::harness::{ExperimentError, ResultsError, RunError, Setting};

pub fn explain_experiment_error(error: ExperimentError) -> Error {
    match error {
        // Unwrapped, because the exit status and further advice depend on the error's type.
        ExperimentError::Suite(error) => error.into(),
        ExperimentError::Config(error) => error.into(),
        ExperimentError::InvalidSolver { source, .. } => Error::new(*source).context("--solvers"),
        // These messages start with the parameter's name, which is also the option's name.
        ExperimentError::TilesOnly { .. } => anyhow!("--{error}"),
        ExperimentError::UnusedParameter { .. } => anyhow!("--{error}; change --solvers"),
        _ => error.into(),
    }
}

pub fn explain_run_error(error: RunError) -> Error {
    let advice = match &error {
        RunError::Locked { .. } => "wait for it, or choose another --out",
        RunError::OutputIsDirectory { .. } | RunError::ContainsRun { .. } => "choose another --out",
        RunError::OutputExists { has_run: true, .. } => {
            "choose another --out, --resume to finish its run, or --force to replace it"
        }
        RunError::OutputExists { .. } => "choose another --out, or --force to replace it",
        RunError::ModifiedFiles { .. } => {
            "move them, choose another --out, or give --force to replace them"
        }
        RunError::Results(ResultsError::ChangedName { .. }) => {
            "correct the name and save the file as UTF-8, or repeat the run's `bench` command with \
             --resume, which takes names from the suite"
        }
        RunError::SettingsChanged { path, settings, command } => {
            let names = Vec::from_iter(settings.iter().map(describe_setting)).join(" and ");
            return anyhow!(
                "cannot resume: the run in {} differs from this one in {}. Its command was: {}",
                path.display(),
                if names.is_empty() { "its digest" } else { &names },
                command.join(" ")
            );
        }
        _ => return error.into(),
    };
    anyhow!("{error}; {advice}")
}

fn describe_setting(setting: &Setting) -> &'static str {
    match setting {
        Setting::Version => "the version of tilestar",
        Setting::Suites => "the suite",
        Setting::Solvers => "--solvers",
        Setting::TimeLimit => "--time-limit",
        Setting::MemoryLimit => "--memory-limit",
        Setting::Tier => "--tier",
        Setting::RepeatCount => "--repeat",
        Setting::Shard => "--shard",
    }
}
