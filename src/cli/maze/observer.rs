//! Forwards the events of a maze search to the trace, the image recorder and the status line.

use tilestar::api::TracedState;
use tilestar::maze::Cell;
use tilestar::report::maze::Recorder;
use tilestar::search::{NodeEvent, NodeStatus, Observer, ObserverResult, Progress};

use crate::output::progress::ProgressReporter;
use crate::output::trace::Trace;

pub struct MazeObserver<'a> {
    pub trace: Option<Trace<'a>>,
    pub recorder: Option<Recorder>,
    pub progress: ProgressReporter<'a>,
}

impl Observer<Cell> for MazeObserver<'_> {
    fn is_tracing_enabled(&self) -> bool {
        self.trace.is_some() || self.recorder.as_ref().is_some_and(Recorder::is_tracing_enabled)
    }

    fn on_expansion(&self, node: &NodeEvent<Cell>) -> ObserverResult {
        if let Some(trace) = &self.trace {
            trace.write_expansion(TracedState::Cell(*node.state), node.g, node.h);
        }
        self.recorder.iter().try_for_each(|recorder| recorder.on_expansion(node))
    }

    fn on_progress(&self, progress: Progress) -> ObserverResult {
        if self.trace.is_none() {
            self.progress.show_progress(None, progress.expanded);
        }
        Ok(())
    }

    fn on_reached_states(&self, cells: &mut dyn Iterator<Item = (Cell, NodeStatus)>) {
        self.recorder.iter().for_each(|recorder| recorder.on_reached_states(cells));
    }
}
