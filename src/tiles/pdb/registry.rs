//! The registry of PDBs in memory, which are loaded or built on first use and shared by searches.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};
use std::time::Duration;

use super::canonical_goal::CanonicalGoal;
use super::database::Database;
#[cfg(feature = "cache")]
use super::disk_cache::Cache;
use super::goal_mapping::GoalMapping;
use super::pool::PatternPool;
use super::tier::{MAX_PDB_CELLS, Tier};
use crate::search::{Budget, Cores, Limits, Observer, PdbEvent, Status};
use crate::tiles::{Shape, State};
use crate::util::system_memory::can_allocate;

/// The memory limit divided by this is reserved for the search, and the PDBs may use the rest.
const SEARCH_MEMORY_DIVISOR: u64 = 8;
/// Smaller allocations are made without first probing the allocator.
const MIN_PROBED_BYTES: u64 = 1 << 20;
/// The interval at which a thread checks its limits while another thread loads a tier.
const LOAD_POLL_INTERVAL: Duration = Duration::from_micros(500);
/// The measured single-core cost model of loading or building a tier.
const SETUP_NANOS: u64 = 500_000;
const READ_NANOS_PER_BYTE: u64 = 1;
const BUILD_NANOS_PER_BYTE: u64 = 35;

/// A registry of pattern databases, each loaded or built on first use. Clones share them, and
/// dropping the last clone frees them.
///
/// By default a puzzle uses [`Tables::process_wide`]. Neither that nor [`Tables::default`] accesses
/// the disk.
#[derive(Clone, Default)]
pub struct Tables(Arc<Registry>);

#[derive(Default)]
struct Registry {
    #[cfg(feature = "cache")]
    cache: Option<Cache>,
    tier_sets: Mutex<HashMap<CanonicalGoal, Arc<PdbTierSet>>>,
}

/// The reason that pattern databases are unavailable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The board is too large.
    #[error("pattern databases cover boards of up to {MAX_PDB_CELLS} cells, not {0}")]
    TooLarge(Shape),
    /// A limit was reached.
    #[error("the pattern databases were not finished: {0}")]
    Stopped(Status),
    /// The cache file could not be written.
    #[error("the pattern databases cannot be cached")]
    NotCached(#[source] std::io::Error),
}

/// The resources and limits for loading or building a tier.
#[derive(Clone, Copy)]
pub(crate) struct PdbLoadContext<'a> {
    pub tables: &'a Tables,
    pub cores: &'a Cores,
    pub budget: &'a Budget<'a>,
    pub observer: &'a dyn Observer<State>,
    /// Whether the search can continue without the tier. If so, a build that is expected to exceed
    /// the time limit fails immediately with [`Status::GaveUp`].
    pub is_optional: bool,
    /// The maximum total memory of all tiers of the goal, including a build.
    pub max_bytes: Option<u64>,
}

impl Tables {
    /// Creates a registry that also stores its databases in `cache`. Searches write at most 256 MB
    /// per shape.
    #[cfg(feature = "cache")]
    pub fn cached(cache: Cache) -> Self {
        Self(Arc::new(Registry { cache: Some(cache), ..Registry::default() }))
    }

    /// The databases of every [`Puzzle`](crate::Puzzle) that is given no others. They stay in
    /// memory until [`clear`](Self::clear) is called, and never access the disk.
    pub fn process_wide() -> Self {
        static PROCESS_WIDE: LazyLock<Tables> = LazyLock::new(Tables::default);
        PROCESS_WIDE.clone()
    }

    /// Releases the databases in memory. A running search keeps those that it uses.
    pub fn clear(&self) {
        lock_unpoisoned(&self.0.tier_sets).clear();
    }

    /// Registers `instance_count` pending instances with `goal`, so that
    /// [`Algorithm::Auto`](crate::Algorithm::Auto) can amortize a larger tier over them.
    pub fn expect(&self, goal: &State, instance_count: u64) {
        if let Ok(tier_set) = self.get_tier_set(goal) {
            tier_set.pending_count.fetch_add(instance_count, Ordering::Relaxed);
        }
    }

    /// Returns the largest tier up to `max_tier` that can be built for `goal` and searched within
    /// `memory_limit` bytes.
    pub fn select_tier(&self, goal: &State, max_tier: Tier, memory_limit: u64) -> Option<Tier> {
        let tier_set = self.get_tier_set(goal).ok()?;
        let max_tier = max_tier.canonical(goal.shape());
        let max_bytes = compute_pdb_allowance(memory_limit);
        tier_set.iterate_tiers().find(|&tier| {
            tier <= max_tier
                && tier_set
                    .measure_footprint(tier, max_bytes)
                    .is_some_and(|footprint| footprint.build_peak <= max_bytes)
        })
    }

    /// Loads or builds a tier for `goal` now, and returns its size in bytes.
    pub fn load_or_build_tier(
        &self,
        goal: &State,
        tier: Tier,
        cores: &Cores,
        limits: &Limits,
        observer: &dyn Observer<State>,
    ) -> Result<u64, TableError> {
        let context = PdbLoadContext {
            tables: self,
            cores,
            budget: &Budget::start(limits),
            observer,
            is_optional: false,
            max_bytes: None,
        };
        let database = self
            .get_tier_set(goal)?
            .load_or_build_database(tier, context)
            .map_err(TableError::Stopped)?;
        Ok(database.bits.len() as u64)
    }

    /// Writes a loaded `tier` to the cache regardless of the 256 MB limit, and returns its path.
    /// Returns `None` if there is no cache or the tier is not loaded.
    #[cfg(feature = "cache")]
    pub fn persist_tier(&self, goal: &State, tier: Tier) -> Result<Option<PathBuf>, TableError> {
        let (tier_set, tier) = (self.get_tier_set(goal)?, tier.canonical(goal.shape()));
        let cache_and_database = self.0.cache.as_ref().zip(tier_set.tiers[tier as usize].get());
        cache_and_database
            .map(|(cache, database)| cache.persist_tier(database, tier))
            .transpose()
            .map_err(TableError::NotCached)
    }

    pub(crate) fn get_tier_set(&self, goal: &State) -> Result<Arc<PdbTierSet>, TableError> {
        if !goal.shape().has_tables() {
            return Err(TableError::TooLarge(goal.shape()));
        }
        let canonical_goal = CanonicalGoal::from_goal(goal).0;
        Ok(lock_unpoisoned(&self.0.tier_sets)
            .entry(canonical_goal)
            .or_insert_with(|| Arc::new(PdbTierSet::new(canonical_goal)))
            .clone())
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").finish_non_exhaustive()
    }
}

/// Returns the part of `memory_limit` that pattern databases may take. The rest is for the search.
pub(crate) fn compute_pdb_allowance(memory_limit: u64) -> u64 {
    memory_limit - memory_limit / SEARCH_MEMORY_DIVISOR
}

/// The memory that a tier takes, in bytes.
#[derive(Clone, Copy)]
struct Footprint {
    resident: u64,
    /// The peak of a build, `resident` included.
    build_peak: u64,
}

/// Locks `mutex`, ignoring poisoning: no update under these locks can be left incomplete.
fn lock_unpoisoned<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The tiers of one canonical goal, and the search statistics that decide when to load a larger
/// one.
pub(crate) struct PdbTierSet {
    canonical_goal: CanonicalGoal,
    /// [`Tier::canonical`] of each tier for this shape.
    canonical_tiers: [Tier; Tier::ALL.len()],
    tiers: [OnceLock<Arc<Database>>; Tier::ALL.len()],
    pools: [OnceLock<Arc<PatternPool>>; Tier::ALL.len()],
    footprints: [OnceLock<Footprint>; Tier::ALL.len()],
    /// Held while a tier is loaded or built.
    load_lock: Mutex<()>,
    /// The most recently used mapping. Consecutive instances usually share a goal.
    last_mapping: Mutex<Option<Arc<GoalMapping>>>,
    /// Whether each tier is in the cache, looked up once. A file that fails to load does not count.
    on_disk: [Mutex<Option<bool>>; Tier::ALL.len()],
    /// The number of instances registered by [`Tables::expect`] that have not started.
    pub pending_count: AtomicU64,
    /// The numbers of instances started and of nodes expanded since the last tier was loaded.
    pub started_count: AtomicU64,
    pub expansion_count: AtomicU64,
}

impl PdbTierSet {
    fn new(canonical_goal: CanonicalGoal) -> Self {
        let (
            tiers,
            load_lock,
            last_mapping,
            on_disk,
            pending_count,
            started_count,
            expansion_count,
        ) = Default::default();
        Self {
            canonical_goal,
            canonical_tiers: Tier::ALL.map(|tier| tier.canonical(canonical_goal.shape)),
            tiers,
            pools: Default::default(),
            footprints: Default::default(),
            load_lock,
            last_mapping,
            on_disk,
            pending_count,
            started_count,
            expansion_count,
        }
    }

    /// Returns the tiers that are distinct on this shape, largest first.
    pub fn iterate_tiers(&self) -> impl Iterator<Item = Tier> {
        Tier::ALL.into_iter().rev().filter(|&tier| self.canonical_tiers[tier as usize] == tier)
    }

    pub fn is_loaded(&self, tier: Tier) -> bool {
        self.tiers[tier as usize].get().is_some()
    }

    /// Returns the footprint of `tier`, or `None` if it certainly exceeds `max_bytes`.
    fn measure_footprint(&self, tier: Tier, max_bytes: u64) -> Option<Footprint> {
        let footprint = &self.footprints[tier as usize];
        if footprint.get().is_none() && self.canonical_goal.estimate_min_bytes(tier) <= max_bytes {
            let database = Database::allocate_tier(self.canonical_goal, tier).ok()?;
            let (resident, build_peak) = (database.resident_bytes(), database.build_bytes());
            footprint.get_or_init(|| Footprint { resident, build_peak });
        }
        footprint.get().copied()
    }

    /// Returns the memory of the tiers that are loaded.
    pub fn resident_bytes(&self) -> u64 {
        self.tiers.iter().filter_map(OnceLock::get).map(|database| database.resident_bytes()).sum()
    }

    /// Returns whether `tier` can be loaded or built within `max_bytes`, with the tiers that are
    /// loaded.
    pub fn can_fit(&self, tier: Tier, tables: &Tables, max_bytes: u64) -> bool {
        if let Some(database) = self.tiers[tier as usize].get() {
            return database.resident_bytes() <= max_bytes;
        }
        let max_bytes = max_bytes.saturating_sub(self.resident_bytes());
        self.measure_footprint(tier, max_bytes).is_some_and(|footprint| {
            max_bytes
                >= if self.is_on_disk(tier, tables) {
                    footprint.resident
                } else {
                    footprint.build_peak
                }
        })
    }

    fn is_on_disk(&self, tier: Tier, tables: &Tables) -> bool {
        *lock_unpoisoned(&self.on_disk[tier as usize])
            .get_or_insert_with(|| tables.contains_tier(self.canonical_goal, tier))
    }

    /// Estimates the time that one core takes to load or build `tier`.
    pub fn estimate_load_time(&self, tier: Tier, tables: &Tables) -> Duration {
        if self.is_loaded(tier) {
            return Duration::ZERO;
        }
        let bytes = self.canonical_goal.estimate_min_bytes(tier);
        let on_disk = self.is_on_disk(tier, tables);
        let view_count =
            if tier.is_pool() { 1 } else { self.canonical_goal.count_distinct_views() as u64 };
        Duration::from_nanos(
            SETUP_NANOS
                + bytes
                    * view_count
                    * if on_disk { READ_NANOS_PER_BYTE } else { BUILD_NANOS_PER_BYTE },
        )
    }

    pub fn get_goal_mapping(
        &self,
        goal: &State,
        tier: Tier,
        context: PdbLoadContext,
    ) -> Result<Arc<GoalMapping>, Status> {
        if let Some(mapping) = lock_unpoisoned(&self.last_mapping)
            .as_ref()
            .filter(|mapping| mapping.tier == tier && mapping.goal == *goal)
        {
            return Ok(mapping.clone());
        }
        let mapping =
            Arc::new(GoalMapping::new(self.load_or_build_database(tier, context)?, tier, goal));
        *lock_unpoisoned(&self.last_mapping) = Some(mapping.clone());
        Ok(mapping)
    }

    /// Loads or builds `tier`, which is a pool.
    pub fn get_pool(
        &self,
        tier: Tier,
        context: PdbLoadContext,
    ) -> Result<Arc<PatternPool>, Status> {
        let slot = &self.pools[tier as usize];
        if let Some(pool) = slot.get() {
            return Ok(pool.clone());
        }
        let pool = PatternPool::new(self.load_or_build_database(tier, context)?)?;
        Ok(slot.get_or_init(|| Arc::new(pool)).clone())
    }

    fn load_or_build_database(
        &self,
        tier: Tier,
        context: PdbLoadContext,
    ) -> Result<Arc<Database>, Status> {
        let tier = self.canonical_tiers[tier as usize];
        let slot = &self.tiers[tier as usize];
        // While another thread loads a tier, this one releases its core and keeps checking its own
        // limits.
        let _load_guard = loop {
            match (slot.get(), self.load_lock.try_lock()) {
                (Some(database), _) => return Ok(database.clone()),
                (_, Ok(guard)) => break guard,
                (_, Err(TryLockError::Poisoned(guard))) => break guard.into_inner(),
                (_, Err(TryLockError::WouldBlock)) => context.budget.check_time()?,
            }
            context.cores.release_core_and_sleep(LOAD_POLL_INTERVAL);
        };
        if let Some(database) = slot.get() {
            return Ok(database.clone());
        }
        let PdbLoadContext { tables, cores, budget, observer, is_optional, max_bytes } = context;
        let mut database = Database::allocate_tier(self.canonical_goal, tier)?;
        let resident_bytes = database.resident_bytes();
        let can_fit = |bytes: u64| {
            max_bytes.is_none_or(|max_bytes| self.resident_bytes() + bytes <= max_bytes)
                && budget.memory_pool().can_hold(bytes)
                && (bytes < MIN_PROBED_BYTES || can_allocate(bytes - resident_bytes))
        };
        if !can_fit(resident_bytes) {
            return Err(Status::MemoryLimit);
        }
        let load_result = tables.load_from_cache(&mut database, tier);
        if load_result != Ok(true) {
            *lock_unpoisoned(&self.on_disk[tier as usize]) = Some(false);
            if is_optional
                && budget
                    .get_remaining_time()
                    .is_some_and(|remaining| remaining <= self.estimate_load_time(tier, tables))
            {
                return Err(Status::GaveUp);
            }
            if let Err(path) = load_result {
                observer.on_pdb_event(&PdbEvent::Corrupt(path));
                database.bits.fill(0);
            }
            if !can_fit(database.build_bytes()) {
                return Err(Status::MemoryLimit);
            }
            let (shape, bytes) = (self.canonical_goal.shape, database.bits.len() as u64);
            observer.on_pdb_event(&PdbEvent::Building {
                rows: shape.rows(),
                cols: shape.cols(),
                tier: tier.name(),
                bytes,
            });
            database.build(cores, budget)?;
            tables.store_within_quota(&database, tier, context);
        }
        self.expansion_count.store(0, Ordering::Relaxed);
        self.started_count.store(0, Ordering::Relaxed);
        Ok(slot.get_or_init(|| Arc::new(database)).clone())
    }
}

#[cfg(feature = "cache")]
impl Tables {
    /// Returns the cache for `tier`. The tiny tier has none, since building it is as fast as
    /// reading it.
    fn get_cache(&self, tier: Tier) -> Option<&Cache> {
        self.0.cache.as_ref().filter(|_| tier > Tier::Tiny)
    }

    fn contains_tier(&self, canonical_goal: CanonicalGoal, tier: Tier) -> bool {
        self.get_cache(tier).is_some_and(|cache| cache.contains_tier(canonical_goal, tier))
    }

    fn load_from_cache(&self, database: &mut Database, tier: Tier) -> Result<bool, PathBuf> {
        self.get_cache(tier).map_or(Ok(false), |cache| cache.load(database, tier))
    }

    fn store_within_quota(
        &self,
        database: &Database,
        tier: Tier,
        PdbLoadContext { budget, observer, .. }: PdbLoadContext,
    ) {
        if let Some(Err(error)) =
            self.get_cache(tier).map(|cache| cache.store_within_quota(database, tier, budget))
        {
            observer.on_pdb_event(&PdbEvent::NotCached(error));
        }
    }
}

#[cfg(not(feature = "cache"))]
impl Tables {
    fn contains_tier(&self, _: CanonicalGoal, _: Tier) -> bool {
        false
    }

    fn load_from_cache(&self, _: &mut Database, _: Tier) -> Result<bool, PathBuf> {
        Ok(false)
    }

    fn store_within_quota(&self, _: &Database, _: Tier, _: PdbLoadContext) {}
}
