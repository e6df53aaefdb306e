//! Signal actions of child processes.

use std::sync::Arc;

use signal_hook::consts::{SIGHUP, SIGINT};

/// Makes later child processes start with the default actions for SIGHUP and SIGINT, even if the
/// tests run under `nohup` or in the background. `exec` resets a handled signal, not an ignored one.
pub fn reset_inherited_signals() {
    for signal in [SIGHUP, SIGINT] {
        signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
    }
}
