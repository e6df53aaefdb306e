//! Advice about command-line options, which the library's errors do not name.

use tilestar::api::{AuditInputError, ConfigError, SuiteError, SuiteErrorKind};
use tilestar::maze::Endpoint;
use tilestar::tiles::read::{EstimatesError, ReadError, ReadParameter};

/// Returns advice for the first cause of `error` that concerns an option.
pub fn get_error_advice(error: &anyhow::Error) -> Option<&'static str> {
    error.chain().find_map(|cause| {
        if let Some(error) = cause.downcast_ref() {
            return get_config_advice(error);
        } else if let Some(AuditInputError::NoSolvableBoard) = cause.downcast_ref() {
            return Some("give the boards' goal with --goal");
        } else if let Some(AuditInputError::Parse(error)) = cause.downcast_ref() {
            return match error {
                EstimatesError::Read(error) => get_read_advice(error),
                EstimatesError::Goal(_) => Some("check --goal"),
                _ => None,
            };
        }
        match &*cause.downcast_ref::<SuiteError>()?.kind {
            SuiteErrorKind::Read(error) => get_read_advice(error),
            SuiteErrorKind::InvalidGoal { .. } => Some("check --goal"),
            SuiteErrorKind::ConflictingGoals { .. } => Some("remove --goal or the board's goal"),
            _ => None,
        }
    })
}

fn get_read_advice(error: &ReadError) -> Option<&'static str> {
    Some(match error.find_missing_parameter()? {
        ReadParameter::Size => "or give --size",
        ReadParameter::Goal => "or give --goal",
    })
}

fn get_config_advice(error: &ConfigError) -> Option<&'static str> {
    Some(match error {
        ConfigError::NotOptimal { .. } => "--optimal, --all and --checkpoint require one",
        ConfigError::UnusedTier { .. } => "remove --tier",
        ConfigError::MissingEndpoint(Endpoint::Start) => "mark it with S, or give --from R,C",
        ConfigError::MissingEndpoint(Endpoint::Target) => "mark it with T, or give --to R,C",
        ConfigError::CornerCuttingWithoutDiagonals => "give --diagonal sqrt2, or another cost",
        _ => return None,
    })
}
