//! A limit on the number of threads, which concurrent searches share.

use std::sync::atomic::{AtomicIsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::util::system_memory::can_allocate;

/// Address space that a new thread may take: its stack, and a heap of glibc's allocator.
const THREAD_ADDRESS_SPACE_BYTES: u64 = 66 << 20;

/// A limit on the number of running threads. Clones share it, so that a core which one search
/// releases can be used by another.
#[derive(Clone, Debug)]
pub struct Cores {
    total: usize,
    idle_count: Arc<AtomicIsize>,
}

impl Default for Cores {
    fn default() -> Self {
        Self::new(1)
    }
}

/// The right to run one thread. Dropping it releases the core.
struct ThreadPermit<'a>(&'a AtomicIsize);

impl Drop for ThreadPermit<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

impl Cores {
    /// Allows `thread_count` threads, including the caller's.
    pub fn new(thread_count: usize) -> Self {
        let total = thread_count.max(1);
        Self { total, idle_count: Arc::new(AtomicIsize::new(total as isize - 1)) }
    }

    /// The maximum number of threads.
    pub fn thread_count(&self) -> usize {
        self.total
    }

    fn try_acquire(&self) -> Option<ThreadPermit<'_>> {
        let decrement = |count: isize| (count > 0).then_some(count - 1);
        let result = self.idle_count.try_update(Ordering::Relaxed, Ordering::Relaxed, decrement);
        result.ok().map(|_| ThreadPermit(&self.idle_count))
    }

    /// Sleeps for `duration`, during which another thread may use this thread's core.
    pub(crate) fn release_core_and_sleep(&self, duration: Duration) {
        self.idle_count.fetch_add(1, Ordering::Relaxed);
        std::thread::sleep(duration);
        self.idle_count.fetch_sub(1, Ordering::Relaxed);
    }

    /// Calls `run_task` on each of `tasks`, on this thread and on any idle cores.
    pub(crate) fn for_each<T>(
        &self,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        run_task: impl Fn(T) + Sync,
    ) {
        if tasks.len() <= 1 {
            return tasks.for_each(run_task);
        }
        let tasks = Mutex::new(tasks);
        let take_task = || tasks.lock().expect("not poisoned").next();
        self.run_workers(&|_| std::iter::from_fn(take_task).for_each(&run_task));
    }

    /// Runs `worker` on this thread and on every idle core, and waits for all of them.
    ///
    /// `worker` should take tasks from a shared queue until it is empty. Between tasks it should call
    /// its argument, which spawns workers on the cores that have become idle.
    pub fn run_workers(&self, worker: &(dyn Fn(&dyn Fn()) + Sync)) {
        if self.total == 1 {
            return worker(&|| ());
        }
        std::thread::scope(|scope| {
            let spawn_workers_on_idle_cores = || {
                while let Some(permit) = self.try_acquire()
                    && can_allocate(THREAD_ADDRESS_SPACE_BYTES)
                {
                    let thread = std::thread::Builder::new().spawn_scoped(scope, move || {
                        worker(&|| ());
                        drop(permit);
                    });
                    // The running workers complete the tasks of a thread that cannot start.
                    if thread.is_err() {
                        break;
                    }
                }
            };
            spawn_workers_on_idle_cores();
            worker(&spawn_workers_on_idle_cores);
            // Release this core while the scope joins the other workers.
            self.idle_count.fetch_add(1, Ordering::Relaxed);
        });
        self.idle_count.fetch_sub(1, Ordering::Relaxed);
    }
}
