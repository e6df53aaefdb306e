//! Enforcement of [`Limits`] while a search runs.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::memory_pool::MemoryQuota;
use super::{Abort, Limits, MemoryPool, ObserverError, ObserverResult, Progress, Status};

/// A poller lengthens its interval while two polls are closer together than this.
const MIN_POLL_PERIOD: Duration = Duration::from_micros(250);
/// A poller shortens its interval while two polls are further apart than this.
const MAX_POLL_PERIOD: Duration = Duration::from_millis(2);
/// The factor by which a poller changes its interval.
const POLL_INTERVAL_FACTOR: u64 = 4;
/// The maximum number of expansions between two polls. It bounds the interval of a search that is
/// resumed in short steps, each with a new clock.
const MAX_POLL_INTERVAL: u64 = 1 << 16;
const NO_DEADLINE: u64 = u64::MAX;

type ProgressCallback<'a> = &'a (dyn Fn(Progress) -> ObserverResult + Sync);

/// [`Limits`] with a running clock. All threads of one search share it.
pub struct Budget<'a> {
    limits: &'a Limits,
    start_time: Instant,
    /// The deadline of the current phase of the search, in nanoseconds from `start_time`.
    phase_deadline: AtomicU64,
    quota: MemoryQuota<'a>,
    /// The size of the pattern databases that count against an explicit memory limit.
    pdb_bytes: AtomicU64,
    /// The first abort that an observer returned.
    abort: OnceLock<Abort>,
    on_progress: Option<ProgressCallback<'a>>,
    /// The lower bound and the number of expansions that the next progress report starts from.
    reported_bound: AtomicU64,
    reported_expansions: AtomicU64,
}

impl<'a> Budget<'a> {
    /// Starts the clock of `limits`.
    pub fn start(limits: &'a Limits) -> Self {
        Self {
            limits,
            start_time: limits.clock.now(),
            phase_deadline: NO_DEADLINE.into(),
            quota: MemoryQuota::new(&limits.memory_pool),
            pdb_bytes: 0.into(),
            abort: OnceLock::new(),
            on_progress: None,
            reported_bound: 0.into(),
            reported_expansions: 0.into(),
        }
    }

    /// Calls `on_progress` about once a millisecond. The reported values start at `initial`.
    pub(crate) fn with_progress(
        self,
        on_progress: ProgressCallback<'a>,
        initial: Progress,
    ) -> Self {
        let (reported_bound, reported_expansions) =
            (initial.lower_bound.into(), initial.expanded.into());
        Self { on_progress: Some(on_progress), reported_bound, reported_expansions, ..self }
    }

    /// The time since [`start`](Self::start).
    pub fn elapsed(&self) -> Duration {
        self.limits.clock.now() - self.start_time
    }

    /// The error with which an observer failed the search, if any.
    pub fn observer_error(&self) -> Option<ObserverError> {
        if let Some(Abort::Fail(error)) = self.abort.get() { Some(error.clone()) } else { None }
    }

    pub(crate) fn memory_pool(&self) -> &'a MemoryPool {
        &self.limits.memory_pool
    }

    /// Returns the time until the phase deadline or the time limit, whichever is earlier.
    pub(crate) fn get_remaining_time(&self) -> Option<Duration> {
        let nanos = self.phase_deadline.load(Ordering::Relaxed);
        let phase_deadline = (nanos != NO_DEADLINE).then(|| Duration::from_nanos(nanos));
        let deadline = phase_deadline.into_iter().chain(self.limits.time).min();
        deadline.map(|deadline| deadline.saturating_sub(self.elapsed()))
    }

    /// Makes time checks fail once [`elapsed`](Self::elapsed) reaches `deadline`, until the next call.
    pub(crate) fn set_phase_deadline(&self, deadline: Option<Duration>) {
        let nanos = deadline.and_then(|time| time.as_nanos().try_into().ok());
        self.phase_deadline.store(nanos.unwrap_or(NO_DEADLINE), Ordering::Relaxed);
    }

    /// Raises the lower bound that progress reports show to at least `lower_bound`.
    pub(crate) fn report_lower_bound(&self, lower_bound: u64) {
        self.reported_bound.fetch_max(lower_bound, Ordering::Relaxed);
    }

    /// Records the result of an observer callback. An abort fails every later time check.
    pub(crate) fn record_observer_result(&self, result: ObserverResult) {
        if let Err(abort) = result {
            self.abort.get_or_init(|| abort);
        }
    }

    /// Returns whether an observer has stopped or failed the search.
    #[inline]
    pub(crate) fn is_aborted(&self) -> bool {
        self.abort.get().is_some()
    }

    /// Fails if the search has been interrupted or aborted, or a deadline has passed.
    pub(crate) fn check_time(&self) -> Result<(), Status> {
        let interrupt = self.limits.interrupt.as_ref();
        if self.is_aborted() || interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Err(Status::Interrupted)
        } else if self.get_remaining_time().is_some_and(|time| time.is_zero()) {
            Err(Status::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// Counts `bytes` of pattern databases against an explicit memory limit.
    pub(crate) fn set_pdb_bytes(&self, bytes: u64) {
        self.pdb_bytes.store(bytes, Ordering::Relaxed);
    }

    /// Returns the part of an explicit memory limit that is left for the search, else `u64::MAX`.
    #[inline]
    pub(crate) fn get_memory_limit(&self) -> u64 {
        let pdb_bytes = self.pdb_bytes.load(Ordering::Relaxed);
        self.limits.memory.map_or(u64::MAX, |limit| limit.saturating_sub(pdb_bytes))
    }

    /// Records that `bytes` of the search's memory were allocated before it started.
    #[inline]
    pub(crate) fn record_allocated_bytes(&self, bytes: u64) {
        self.quota.record_allocated_bytes(bytes);
    }

    /// Fails if the search may not hold a total of `bytes`.
    #[inline]
    pub(crate) fn check_memory(&self, bytes: u64) -> Result<(), Status> {
        let is_within_limit = match self.limits.memory {
            Some(_) => bytes <= self.get_memory_limit(),
            None => self.quota.is_within_share(bytes),
        };
        if is_within_limit && self.quota.can_grow_to(bytes) {
            Ok(())
        } else {
            Err(Status::MemoryLimit)
        }
    }
}

/// Checks a [`Budget`]'s time and reports progress about once a millisecond, by adapting the number
/// of expansions between two clock readings. Each thread has its own.
pub(crate) struct LimitPoller {
    /// The expansion count at which to poll next.
    next_poll: u64,
    /// The number of expansions between two polls.
    interval: u64,
    /// The expansion count at the last progress report.
    reported_expansions: u64,
    last_poll_time: Option<Duration>,
}

impl Default for LimitPoller {
    fn default() -> Self {
        Self { next_poll: 0, interval: 1, reported_expansions: 0, last_poll_time: None }
    }
}

impl LimitPoller {
    /// Fails if the search must stop. `expanded` is this thread's expansion count.
    #[inline]
    pub fn check(
        &mut self,
        budget: &Budget,
        expanded: u64,
        lower_bound: u64,
    ) -> Result<(), Status> {
        if expanded < self.next_poll && !budget.is_aborted() {
            return Ok(());
        }
        self.poll(budget, expanded, lower_bound)
    }

    #[cold]
    fn poll(&mut self, budget: &Budget, expanded: u64, lower_bound: u64) -> Result<(), Status> {
        let now = budget.elapsed();
        let period = now.saturating_sub(self.last_poll_time.replace(now).unwrap_or(now));
        if period < MIN_POLL_PERIOD {
            self.interval =
                self.interval.saturating_mul(POLL_INTERVAL_FACTOR).min(MAX_POLL_INTERVAL);
        } else if let Some(on_progress) = budget.on_progress {
            let new_expansions =
                expanded - std::mem::replace(&mut self.reported_expansions, expanded);
            let previous = budget.reported_expansions.fetch_add(new_expansions, Ordering::Relaxed);
            budget.report_lower_bound(lower_bound);
            budget.record_observer_result(on_progress(Progress {
                lower_bound: budget.reported_bound.load(Ordering::Relaxed),
                expanded: previous + new_expansions,
            }));
        }
        if period > MAX_POLL_PERIOD {
            self.interval = self.interval.div_ceil(POLL_INTERVAL_FACTOR);
        }
        let result = budget.check_time();
        // A stopped search polls immediately when it is resumed.
        (self.next_poll, self.interval) =
            if result.is_ok() { (expanded + self.interval, self.interval) } else { (0, 1) };
        result
    }
}
