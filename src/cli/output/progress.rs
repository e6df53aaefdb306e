//! Reports pattern database builds and the progress of long searches on standard error.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use indicatif::DecimalBytes;
use tilestar::State;
use tilestar::search::{Observer, ObserverResult, PdbEvent, Progress};

use super::status_line;
use super::text::{escape_control_characters, format_thousands, print_message};

/// Pattern databases up to this size build in milliseconds, so their events are not reported.
const BUILD_NOTICE_THRESHOLD_BYTES: u64 = 8_000_000;
/// The time between updates of the status line, and before the first.
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);

static IS_STDERR_TERMINAL: LazyLock<bool> = LazyLock::new(|| std::io::stderr().is_terminal());
static NEXT_SEARCH_ID: AtomicU64 = AtomicU64::new(0);
static IS_CACHE_ERROR_REPORTED: AtomicBool = AtomicBool::new(false);

/// The observer of one search, or of one load of pattern databases. Dropping it clears the status
/// line.
#[derive(Default)]
pub struct ProgressReporter<'a> {
    /// The name of the instance, if there are several.
    name: Option<&'a str>,
    /// Whether the latest build was reported.
    is_build_reported: AtomicBool,
    last_sample: Mutex<Option<ProgressSample>>,
}

/// The expansion count at the last update of the status line.
struct ProgressSample {
    search_id: u64,
    time: Instant,
    expanded: u64,
}

impl<'a> ProgressReporter<'a> {
    pub fn new(name: Option<&'a str>) -> Self {
        Self { name, is_build_reported: false.into(), last_sample: None.into() }
    }

    /// Shows the lower bound in moves, the expansion count and its rate, if an update is due.
    pub fn show_progress(&self, lower_bound: Option<u64>, expanded: u64) {
        if !*IS_STDERR_TERMINAL {
            return;
        }
        let (mut sample, time) = (self.last_sample.lock().expect("not poisoned"), Instant::now());
        let sample = sample.get_or_insert_with(|| ProgressSample {
            search_id: NEXT_SEARCH_ID.fetch_add(1, Ordering::Relaxed),
            time,
            expanded,
        });
        let interval = time - sample.time;
        if interval < REFRESH_INTERVAL {
            return;
        }
        let rate = expanded.saturating_sub(sample.expanded) as f64 / interval.as_secs_f64();
        (sample.time, sample.expanded) = (time, expanded);
        let name =
            self.name.map_or_default(|name| format!("{:.20}: ", escape_control_characters(name)));
        let bound = lower_bound
            .map_or_default(|bound| format!("at least {} moves; ", format_thousands(bound)));
        let [expanded, rate] = [expanded, rate as u64].map(format_thousands);
        let text = format!("{name}{bound}{expanded} expanded, {rate} per second");
        status_line::show_status(sample.search_id, text);
    }

    /// Clears the status line, and restarts the measurement of the rate.
    fn clear_progress(&self) {
        if let Some(sample) = self.last_sample.lock().expect("not poisoned").take() {
            status_line::clear_status(sample.search_id);
        }
    }
}

impl Observer<State> for ProgressReporter<'_> {
    fn on_progress(&self, Progress { lower_bound, expanded }: Progress) -> ObserverResult {
        self.show_progress(Some(lower_bound), expanded);
        Ok(())
    }

    fn on_pdb_event(&self, event: &PdbEvent) {
        match event {
            PdbEvent::Building { rows, cols, tier, bytes } => {
                let is_large = *bytes > BUILD_NOTICE_THRESHOLD_BYTES;
                self.is_build_reported.store(is_large, Ordering::Relaxed);
                if is_large {
                    self.clear_progress();
                    let size = DecimalBytes(*bytes);
                    print_message(format_args!(
                        "Building the {tier} pattern databases for {rows}x{cols} ({size})."
                    ));
                }
            }
            PdbEvent::Corrupt(path) => {
                let path = path.to_string_lossy();
                let path = escape_control_characters(&path);
                print_message(format_args!("{path} is damaged or outdated; rebuilding."));
            }
            PdbEvent::NotCached(error)
                if self.is_build_reported.load(Ordering::Relaxed)
                    && !IS_CACHE_ERROR_REPORTED.swap(true, Ordering::Relaxed) =>
            {
                let cause = error.to_string();
                let cause = escape_control_characters(&cause);
                print_message(format_args!("The pattern databases were not cached: {cause}."));
            }
            _ => {}
        }
    }
}

impl Drop for ProgressReporter<'_> {
    fn drop(&mut self) {
        self.clear_progress();
    }
}
