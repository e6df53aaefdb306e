//! Signal handling: a termination signal stops the searches, and is raised again after the report.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Minimum time after the first signal during which another one is treated as its duplicate.
/// `timeout` sends each signal twice: to the process, and to its process group.
const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(100);

const TIMER_STACK_BYTES: usize = 64 << 10;
/// By shell convention, the exit code after a signal is this value plus the signal number.
const SIGNAL_EXIT_CODE_BASE: c_int = 128;

/// The number of the last termination signal received, or 0.
static RECEIVED_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// While this is set, a termination signal has its default action.
static IS_WAITING_FOR_INPUT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Calls the blocking function `read`, unless a termination signal has been received. A signal
/// during the call terminates the process, so all output must have been flushed.
pub fn wait_for_input<T>(read: impl FnOnce() -> T) -> Option<T> {
    IS_WAITING_FOR_INPUT.store(true, Ordering::SeqCst);
    let result = (!is_received()).then(read);
    IS_WAITING_FOR_INPUT.store(false, Ordering::SeqCst);
    result
}

/// Returns the flag that stops all searches, and installs the handlers that set it on SIGINT,
/// SIGTERM and SIGHUP. A second SIGINT or SIGTERM terminates the process immediately.
///
/// Call it only after the input is read, or read through [`wait_for_input`]: a handler does not
/// interrupt a blocking read.
pub fn get_interrupt_flag() -> Arc<AtomicBool> {
    static INTERRUPT_FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(install_handlers);
    INTERRUPT_FLAG.clone()
}

/// Whether a termination signal has been received.
pub fn is_received() -> bool {
    RECEIVED_SIGNAL.load(Ordering::SeqCst) != 0
}

/// Terminates the process with the signal that it received, if any. A shell stops a loop or a
/// script only if the signal terminated its child; an exit code of 130 is not enough.
pub fn reraise_received_signal() {
    // On Windows, the default action is exit code 3, which means that a limit was reached.
    if cfg!(unix) && is_received() {
        let _ = low_level::emulate_default_handler(RECEIVED_SIGNAL.load(Ordering::SeqCst) as c_int);
    }
}

/// Makes a write beyond `ulimit -f` fail with an error instead of terminating the process.
pub fn ignore_file_size_signal() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// Makes an abort exit with `exit_code`. The Rust runtime aborts, after printing the cause, when an
/// allocation outside the searches' own checks fails or a stack is exhausted.
pub fn exit_on_abort(exit_code: c_int) {
    let condition = Arc::new(AtomicBool::new(true));
    let _ = flag::register_conditional_shutdown(signal_hook::consts::SIGABRT, exit_code, condition);
}

fn install_handlers() -> Arc<AtomicBool> {
    let interrupt_flag = Arc::new(AtomicBool::new(false));
    let debounced_flag = spawn_debounce_timer().unwrap_or_else(|_| interrupt_flag.clone());
    for signal in select_handled_signals() {
        // Registration fails only for signals that cannot be handled, such as SIGKILL.
        let _ = flag::register_usize(signal, RECEIVED_SIGNAL.clone(), signal as usize);
        let repeat_condition = [SIGINT, SIGTERM].contains(&signal).then(|| debounced_flag.clone());
        for condition in repeat_condition.into_iter().chain([IS_WAITING_FOR_INPUT.clone()]) {
            let _ = match cfg!(unix) {
                true => flag::register_conditional_default(signal, condition),
                false => flag::register_conditional_shutdown(
                    signal,
                    SIGNAL_EXIT_CODE_BASE + signal,
                    condition,
                ),
            };
        }
        let _ = flag::register(signal, interrupt_flag.clone());
    }
    interrupt_flag
}

/// Returns a flag that is set at least [`DEBOUNCE_INTERVAL`] after the first signal.
fn spawn_debounce_timer() -> std::io::Result<Arc<AtomicBool>> {
    let debounced_flag = Arc::new(AtomicBool::new(false));
    let timer_flag = debounced_flag.clone();
    thread::Builder::new().stack_size(TIMER_STACK_BYTES).spawn(move || {
        while !is_received() {
            thread::sleep(DEBOUNCE_INTERVAL);
        }
        thread::sleep(DEBOUNCE_INTERVAL);
        timer_flag.store(true, Ordering::SeqCst);
    })?;
    Ok(debounced_flag)
}

/// Returns the termination signals that the parent process, such as `nohup`, did not ignore.
fn select_handled_signals() -> Vec<c_int> {
    #[cfg(target_os = "linux")]
    if let Ok(status) = std::fs::read_to_string("/proc/self/status")
        && let Some(mask) = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))
        && let Ok(mask) = u128::from_str_radix(mask.trim(), 16)
    {
        let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
        return signals.into_iter().filter(|signal| mask >> (signal - 1) & 1 == 0).collect();
    }
    // The inherited actions are unknown, and a SIGHUP handler would override `nohup`.
    vec![SIGINT, SIGTERM]
}
