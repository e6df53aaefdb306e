//! Mazes, through the library and through the command.

#[cfg(feature = "cli")]
#[path = "../common/command.rs"]
#[allow(dead_code, reason = "each test binary uses a part")]
mod command;
#[cfg(feature = "cli")]
#[path = "../common/test_directory.rs"]
mod test_directory;

#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod commands;
mod edge_cases;
mod generators;
#[cfg(feature = "cli")]
mod images;
mod lesson;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod memory;
mod oracle;
mod parser;
mod properties;
mod session;
