//! The time source of time limits and search timings.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Interval at which the heartbeat thread of [`Clock::excluding_suspension`] reads the clock.
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(50);
/// Longest interval between two readings that counts as running time. A longer interval means that
/// not even the heartbeat thread was scheduled, so the process was suspended.
const MAX_READING_INTERVAL: Duration = Duration::from_millis(250);
const HEARTBEAT_STACK_BYTES: usize = 64 << 10;

/// A monotonic time source. The default is the system's monotonic clock. Clones share the source.
#[derive(Clone, Default)]
pub struct Clock(Option<Arc<dyn Fn() -> Instant + Send + Sync>>);

impl Clock {
    /// Creates a clock that calls `read_time`, whose results must never decrease.
    pub fn from_fn(read_time: impl Fn() -> Instant + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(read_time)))
    }

    /// Creates a clock that pauses while the process is suspended, as by Ctrl-Z or a batch
    /// scheduler. It runs a heartbeat thread until its last clone is dropped. If that thread cannot
    /// start, the result is the default clock.
    pub fn excluding_suspension() -> Self {
        let running_time = Arc::new(Mutex::new(RunningTime::new(Instant::now())));
        let read_time = |time: &Mutex<RunningTime>| {
            time.lock().unwrap_or_else(PoisonError::into_inner).advance_to(Instant::now())
        };
        let weak_time = Arc::downgrade(&running_time);
        let heartbeat =
            std::thread::Builder::new().stack_size(HEARTBEAT_STACK_BYTES).spawn(move || {
                while weak_time.upgrade().map(|time| read_time(&time)).is_some() {
                    std::thread::sleep(HEARTBEAT_INTERVAL);
                }
            });
        heartbeat.map_or_default(|_| Self::from_fn(move || read_time(&running_time)))
    }

    /// Returns the current time. It is comparable only with other readings of this clock.
    #[inline]
    pub fn now(&self) -> Instant {
        self.0.as_ref().map_or_else(Instant::now, |read_time| read_time())
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clock").finish_non_exhaustive()
    }
}

/// System time with the suspended intervals removed.
struct RunningTime {
    last_system_time: Instant,
    now: Instant,
}

impl RunningTime {
    fn new(system_time: Instant) -> Self {
        Self { last_system_time: system_time, now: system_time }
    }

    fn advance_to(&mut self, system_time: Instant) -> Instant {
        let interval = system_time - std::mem::replace(&mut self.last_system_time, system_time);
        if interval <= MAX_READING_INTERVAL {
            self.now += interval;
        }
        self.now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_time_excludes_suspended_intervals() {
        let start = Instant::now();
        let mut time = RunningTime::new(start);
        let readings = [50, 100, 60_000, 60_050].map(|millis| {
            (time.advance_to(start + Duration::from_millis(millis)) - start).as_millis()
        });
        assert_eq!(readings, [50, 100, 100, 150]);
    }
}
