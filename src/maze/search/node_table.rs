//! The closed list of a grid search: one node record for each cell.
//!
//! Each search starts a new epoch, so the table is reused without being cleared. The layout is
//! tiled: a cache line, a small page and a huge page each hold a nearly square region, so a frontier
//! touches few of them. The operating system allocates only the pages that are written.

use crate::maze::cell::{Cell, PackedCell};
use crate::maze::direction::DIRECTION_COUNT;
use crate::maze::grid::Grid;
use crate::search::best_first::node_record::{EdgeRelaxer, NodeRecord, ReopenPolicy};
use crate::search::{NodeStatus, Status};
use crate::util::huge_page_buffer::{HUGE_PAGE_BYTES, HugePageBuffer, prefetch};

/// A cache line holds this many rows of two columns.
const CACHE_LINE_ROWS: usize = 4;
/// The size of a block, which is the region on one 4 KiB page.
const BLOCK_ROWS: usize = 16;
const BLOCK_COLS: usize = 32;
/// Blocks are stored in column-major order within horizontal strips of this many rows. One strip
/// holds a benchmark map of 512 rows with its border.
const STRIP_ROWS: usize = (512 + 2_usize).next_multiple_of(BLOCK_ROWS);
const RECORDS_PER_HUGE_PAGE: usize = HUGE_PAGE_BYTES / size_of::<u64>();
const MAX_EPOCH: u16 = (u64::MAX / u64::EPOCH_INCREMENT) as u16;

pub(in crate::maze) struct NodeTable {
    records: HugePageBuffer<u64>,
    /// The index of a cell's record is the sum of its row offset and its column offset.
    row_offsets: Vec<u32>,
    col_offsets: Vec<u32>,
    epoch: u16,
    /// The last epoch in which each huge page was written.
    page_epochs: Vec<u16>,
}

pub(in crate::maze) fn get_node_status(record: u64) -> NodeStatus {
    if record.is_closed() { NodeStatus::Closed } else { NodeStatus::Open }
}

impl NodeTable {
    pub fn new(grid: &Grid) -> Result<Self, Status> {
        let (rows, cols) = (grid.rows() + 2, grid.cols() + 2);
        let strip_height = rows.next_multiple_of(BLOCK_ROWS).min(STRIP_ROWS);
        let width = cols.next_multiple_of(BLOCK_COLS);
        let record_count = rows.next_multiple_of(strip_height) * width;
        // The cache lines of a block are in row-major order.
        let compute_row_offset = |row: usize| {
            row / STRIP_ROWS * STRIP_ROWS * width
                + row % STRIP_ROWS / CACHE_LINE_ROWS * CACHE_LINE_ROWS * BLOCK_COLS
                + row % CACHE_LINE_ROWS
        };
        let compute_col_offset = |col: usize| {
            col / BLOCK_COLS * BLOCK_COLS * strip_height + col % BLOCK_COLS * CACHE_LINE_ROWS
        };
        Ok(Self {
            records: HugePageBuffer::zeroed(record_count).ok_or(Status::MemoryLimit)?,
            row_offsets: (0..rows).map(|row| compute_row_offset(row) as u32).collect(),
            col_offsets: (0..cols).map(|col| compute_col_offset(col) as u32).collect(),
            epoch: 0,
            page_epochs: vec![0; record_count.div_ceil(RECORDS_PER_HUGE_PAGE)],
        })
    }

    /// Makes every cell unreached.
    pub fn start_epoch(&mut self) {
        if self.epoch == MAX_EPOCH {
            let pages = self.records.chunks_mut(RECORDS_PER_HUGE_PAGE).zip(&mut self.page_epochs);
            for (records, epoch) in pages.filter(|(_, epoch)| **epoch != 0) {
                records.fill(0);
                *epoch = 0;
            }
            self.epoch = 0;
        }
        self.epoch += 1;
    }

    /// Returns the relaxer for the records of the current epoch.
    pub fn create_relaxer(&self, reopen_policy: ReopenPolicy) -> EdgeRelaxer {
        EdgeRelaxer::new(reopen_policy, self.epoch_base())
    }

    fn epoch_base(&self) -> u64 {
        u64::from(self.epoch) * u64::EPOCH_INCREMENT
    }

    #[inline(always)]
    fn get_index(&self, cell: PackedCell) -> usize {
        (self.row_offsets[cell.row()] + self.col_offsets[cell.col()]) as usize
    }

    /// Returns the record of `cell`, which must have been reached in this epoch.
    #[inline(always)]
    pub fn get_reached_record(&mut self, cell: PackedCell) -> &mut u64 {
        let index = self.get_index(cell);
        &mut self.records[index]
    }

    /// Returns the record of any `cell`, and counts its page as written in this epoch.
    #[inline(always)]
    pub fn get_or_insert(&mut self, cell: PackedCell) -> &mut u64 {
        let index = self.get_index(cell);
        self.page_epochs[index / RECORDS_PER_HUGE_PAGE] = self.epoch;
        &mut self.records[index]
    }

    /// Returns the record of `cell`, if it has been reached in this epoch.
    #[inline(always)]
    pub fn find_record(&self, cell: PackedCell) -> Option<u64> {
        let index = self.get_index(cell);
        let is_page_written = self.page_epochs[index / RECORDS_PER_HUGE_PAGE] == self.epoch;
        is_page_written.then(|| self.records[index]).filter(|&record| record > self.epoch_base())
    }

    /// Returns the records of the neighbors of `cell`, indexed by direction.
    #[inline(always)]
    pub fn get_neighbor_records(&self, cell: PackedCell) -> [u64; DIRECTION_COUNT] {
        let rows = &self.row_offsets[cell.row() - 1..][..3];
        let cols = &self.col_offsets[cell.col() - 1..][..3];
        let read = |row: usize, col: usize| self.records[(rows[row] + cols[col]) as usize];
        [
            read(0, 1),
            read(1, 2),
            read(2, 1),
            read(1, 0),
            read(0, 2),
            read(2, 2),
            read(2, 0),
            read(0, 0),
        ]
    }

    #[inline(always)]
    pub fn prefetch_record(&self, cell: PackedCell) {
        prefetch(&self.records, self.get_index(cell));
    }

    /// Prefetches the cache lines that hold the top and bottom rows of the square of `radius` around
    /// `cell`. For a `radius` of up to 2, they hold the whole square.
    #[inline(always)]
    pub fn prefetch_region(&self, cell: PackedCell, radius: usize) {
        let get_offset =
            |offsets: &[u32], index: usize| *offsets.get(index.wrapping_sub(radius)).unwrap_or(&0);
        for row in [0, 2 * radius].map(|delta| get_offset(&self.row_offsets, cell.row() + delta)) {
            for col in
                (0..=radius).map(|delta| get_offset(&self.col_offsets, cell.col() + 2 * delta))
            {
                prefetch(&self.records, (row + col) as usize);
            }
        }
    }

    /// Iterates over the cells reached in this epoch, in row-major order.
    pub fn iterate_reached_cells(&self) -> impl Iterator<Item = (Cell, NodeStatus)> {
        let iterate_row =
            |row| (0..self.col_offsets.len()).map(move |col| PackedCell::new(row, col));
        (0..self.row_offsets.len()).flat_map(iterate_row).filter_map(|cell| {
            self.find_record(cell).map(|record| (cell.to_cell(), get_node_status(record)))
        })
    }

    /// The size of the pages written in this epoch.
    pub fn bytes(&self) -> u64 {
        let page_count =
            self.page_epochs.iter().map(|&epoch| u16::from(epoch == self.epoch)).sum::<u16>();
        (usize::from(page_count) * HUGE_PAGE_BYTES).min(size_of_val(&self.records[..])) as u64
    }
}
