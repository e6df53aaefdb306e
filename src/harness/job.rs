//! A job is one solver on one instance, timed one or more times.

use std::num::NonZeroU32;

use super::results::row::Row;
use crate::search::Status;

/// One search of an experiment.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub suite_index: usize,
    /// The index of the instance within its suite.
    pub instance_index: usize,
    pub solver_index: usize,
    /// The 1-based number of the instance over all suites.
    pub instance_number: usize,
    /// The 1-based number of the job over all shards.
    pub search_number: usize,
}

/// Calls `run_search` up to `repeat_count` times, and returns its first row with the median, minimum
/// and maximum time. A search that reaches a limit is not repeated. Returns `None` if interrupted.
pub(super) fn repeat_search(
    repeat_count: NonZeroU32,
    mut run_search: impl FnMut() -> Row,
) -> Option<Row> {
    let first_row = run_search();
    let (mut times, mut status) = (vec![first_row.seconds], first_row.status);
    while times.len() < repeat_count.get() as usize
        && matches!(status, Status::Solved | Status::Unsolvable | Status::GaveUp)
    {
        let row = run_search();
        status = row.status;
        // A search that runs out of memory ends early, so its time would be an underestimate.
        times.extend((status != Status::MemoryLimit).then_some(row.seconds));
    }
    times.sort_by(f64::total_cmp);
    let count = times.len();
    (status != Status::Interrupted).then(|| Row {
        seconds: times[(count - 1) / 2].midpoint(times[count / 2]),
        seconds_min: times[0],
        seconds_max: times[count - 1],
        repeats: count as u32,
        ..first_row
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::SearchRecord;
    use crate::search::Status::{Interrupted, Solved, TimeLimit};

    #[test]
    fn repeated_search_has_median_minimum_and_maximum_time() {
        let puzzle = crate::Puzzle::auto("123456780".parse().unwrap());
        let row = Row::from_record(SearchRecord::from_tiles("", &puzzle, puzzle.solve()));
        let measure_times = |repeat_count, results: &[(Status, f64)]| {
            let mut rows =
                results.iter().map(|&(status, seconds)| Row { status, seconds, ..row.clone() });
            let repeat_count = NonZeroU32::new(repeat_count).unwrap();
            let row = repeat_search(repeat_count, || rows.next().unwrap())?;
            Some((row.seconds_min, row.seconds, row.seconds_max, row.repeats))
        };
        let results = [9.0, 1.0, 2.0, 4.0].map(|seconds| (Solved, seconds));
        assert_eq!(measure_times(3, &results), Some((1.0, 2.0, 9.0, 3)));
        assert_eq!(measure_times(4, &results), Some((1.0, 3.0, 9.0, 4)));
        assert_eq!(measure_times(4, &[(TimeLimit, 5.0)]), Some((5.0, 5.0, 5.0, 1)));
        assert_eq!(measure_times(4, &[(Solved, 5.0), (Interrupted, 1.0)]), None);
    }
}
