//! Callbacks from a running search.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

/// Receives the events of a search over states of type `S`. Every method does nothing by default.
///
/// A callback that returns an [`Abort`] stops the search once the current batch of nodes has been
/// expanded. The search can then be resumed.
pub trait Observer<S>: Sync {
    /// Returns whether to call [`on_expansion`](Self::on_expansion) and
    /// [`on_threshold`](Self::on_threshold). Tracing slows the search, but changes no count.
    fn is_tracing_enabled(&self) -> bool {
        false
    }

    /// Returns whether tracing also calls [`on_generation`](Self::on_generation).
    fn is_generation_tracing_enabled(&self) -> bool {
        false
    }

    /// Called for each node as it is expanded.
    fn on_expansion(&self, _node: &NodeEvent<S>) -> ObserverResult {
        Ok(())
    }

    /// Called for each successor of the node last expanded, before duplicate detection and pruning.
    fn on_generation(&self, _node: &NodeEvent<S>) -> ObserverResult {
        Ok(())
    }

    /// Called as an iteration of iterative deepening begins, with its cost threshold.
    fn on_threshold(&self, _threshold: f64) -> ObserverResult {
        Ok(())
    }

    /// Called about once a millisecond.
    fn on_progress(&self, _progress: Progress) -> ObserverResult {
        Ok(())
    }

    /// Called when a pattern database is built, or its cache file cannot be used.
    fn on_pdb_event(&self, _event: &PdbEvent) {}

    /// Called when a maze search ends. `states` lazily yields each reached cell once, row by row.
    fn on_reached_states(&self, _states: &mut dyn Iterator<Item = (S, NodeStatus)>) {}
}

/// Ignores all events.
impl<S> Observer<S> for () {}

/// The return value of an [`Observer`] callback. `Ok` continues the search.
pub type ObserverResult = Result<(), Abort>;

/// An observer's request to end the search. `?` converts any error to [`Abort::Fail`].
#[derive(Clone, Debug)]
pub enum Abort {
    /// Stop as if interrupted.
    Stop,
    /// Stop, and return this error to the caller of the solver.
    Fail(ObserverError),
}

impl<E: Error + Send + Sync + 'static> From<E> for Abort {
    fn from(error: E) -> Self {
        Self::Fail(ObserverError(Arc::new(error)))
    }
}

/// The error with which an observer failed a search. It equals only its own clones.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct ObserverError(pub Arc<dyn Error + Send + Sync>);

impl PartialEq for ObserverError {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A node that is being expanded or generated.
#[derive(Debug)]
pub struct NodeEvent<'a, S> {
    /// The node's state.
    pub state: &'a S,
    /// The parent's state, or `None` for the start.
    pub parent: Option<&'a S>,
    /// The cost from the start.
    pub g: f64,
    /// The heuristic value.
    pub h: f64,
}

/// Whether a reached state has been expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeStatus {
    /// The state is in the frontier.
    Open,
    /// The state has been expanded.
    Closed,
}

/// The progress of a running search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// A lower bound on the optimal cost if the heuristic is admissible, in the search's integer
    /// cost unit. For boards that is moves.
    pub lower_bound: u64,
    /// The number of nodes expanded so far.
    pub expanded: u64,
}

/// An event in loading or building pattern databases.
#[derive(Debug)]
#[non_exhaustive]
pub enum PdbEvent {
    /// A build is starting.
    Building {
        /// The number of rows of the board.
        rows: usize,
        /// The number of columns of the board.
        cols: usize,
        /// The name of the tier.
        tier: &'static str,
        /// The size of the databases.
        bytes: u64,
    },
    /// This cache file is damaged or outdated, and will be rebuilt.
    Corrupt(PathBuf),
    /// The databases were built, but could not be written to the cache.
    NotCached(std::io::Error),
}

/// Forwards the tracing events of a search over packed states to an observer of unpacked states.
pub(crate) struct MappedObserver<'a, T, F> {
    pub inner: &'a dyn Observer<T>,
    pub unpack_state: F,
}

impl<T, F> MappedObserver<'_, T, F> {
    fn forward<S>(
        &self,
        &NodeEvent { state, parent, g, h }: &NodeEvent<S>,
        callback: impl FnOnce(&NodeEvent<T>) -> ObserverResult,
    ) -> ObserverResult
    where
        F: Fn(&S) -> T,
    {
        let (state, parent) = ((self.unpack_state)(state), parent.map(&self.unpack_state));
        callback(&NodeEvent { state: &state, parent: parent.as_ref(), g, h })
    }
}

impl<S, T, F: Fn(&S) -> T + Sync> Observer<S> for MappedObserver<'_, T, F> {
    fn is_generation_tracing_enabled(&self) -> bool {
        self.inner.is_generation_tracing_enabled()
    }

    fn on_expansion(&self, node: &NodeEvent<S>) -> ObserverResult {
        self.forward(node, |node| self.inner.on_expansion(node))
    }

    fn on_generation(&self, node: &NodeEvent<S>) -> ObserverResult {
        self.forward(node, |node| self.inner.on_generation(node))
    }

    fn on_threshold(&self, threshold: f64) -> ObserverResult {
        self.inner.on_threshold(threshold)
    }
}
