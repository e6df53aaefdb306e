//! A bitmap of the free cells, padded with a blocked border one cell wide.

use super::cell::{Cell, PackedCell};
use super::direction::NeighborMask;
use crate::util::bit_matrix::transpose;
use crate::util::huge_page_buffer::{HugePageBuffer, prefetch};

const WORD_BYTES: usize = size_of::<u64>();
const WORD_BITS: usize = u64::BITS as usize;
/// The padding before the first row and after the last, so that a word can be read on either side
/// of any cell.
const PADDING_BYTES: usize = WORD_BYTES;
/// The number of cells that one word holds at any bit offset within a byte.
const CELLS_PER_WRITE: usize = WORD_BITS - 8;

/// Rows and columns include the border, except where a parameter is a [`Cell`].
pub(super) struct BitGrid {
    bytes: HugePageBuffer<u8>,
    /// The number of bytes in a row, which is a multiple of the word size.
    stride: usize,
    /// The number of rows, including the two of the border.
    pub padded_row_count: usize,
}

impl PartialEq for BitGrid {
    fn eq(&self, other: &Self) -> bool {
        self.stride == other.stride && *self.bytes == *other.bytes
    }
}

impl Eq for BitGrid {}

impl BitGrid {
    /// Returns a grid of blocked cells, or `None` if the allocation fails.
    pub fn new(rows: usize, cols: usize) -> Option<Self> {
        let (stride, padded_row_count) = ((cols + 2).div_ceil(WORD_BITS) * WORD_BYTES, rows + 2);
        let bytes = HugePageBuffer::zeroed(stride * padded_row_count + 2 * PADDING_BYTES)?;
        Some(Self { bytes, stride, padded_row_count })
    }

    /// Returns a copy, or `None` if the allocation fails.
    pub fn try_clone(&self) -> Option<Self> {
        let mut bytes = HugePageBuffer::zeroed(self.bytes.len())?;
        bytes.copy_from_slice(&self.bytes);
        Some(Self { bytes, ..*self })
    }

    #[inline(always)]
    pub fn get_bit_index(&self, row: usize, col: usize) -> usize {
        (PADDING_BYTES + row * self.stride) * 8 + col
    }

    #[inline(always)]
    pub fn is_free(&self, cell: Cell) -> bool {
        let index = self.get_bit_index(cell.row + 1, cell.col + 1);
        self.bytes[index / 8] >> (index % 8) & 1 == 1
    }

    pub fn set_free(&mut self, cell: Cell, is_free: bool) {
        let index = self.get_bit_index(cell.row + 1, cell.col + 1);
        let byte = &mut self.bytes[index / 8];
        *byte = *byte & !(1 << (index % 8)) | u8::from(is_free) << (index % 8);
    }

    /// Frees each of the `cell_count` cells from `first` rightward whose item in `free_flags` is true.
    pub fn free_cells(
        &mut self,
        first: Cell,
        cell_count: usize,
        mut free_flags: impl Iterator<Item = bool>,
    ) {
        for offset in (0..cell_count).step_by(CELLS_PER_WRITE) {
            let flags = (0..(cell_count - offset).min(CELLS_PER_WRITE)).zip(&mut free_flags);
            let mask = flags.fold(0, |mask, (bit, is_free)| mask | u64::from(is_free) << bit);
            let index = self.get_bit_index(first.row + 1, first.col + 1 + offset);
            self.write_word(index / 8, self.read_word(index / 8) | mask << (index % 8));
        }
    }

    pub fn count_free_cells(&self) -> u64 {
        let words = self.bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        words.map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline(always)]
    fn read_word(&self, byte_index: usize) -> u64 {
        let bytes = &self.bytes[byte_index..byte_index + WORD_BYTES];
        u64::from_le_bytes(bytes.try_into().expect("the slice has the size of a word"))
    }

    fn write_word(&mut self, byte_index: usize, word: u64) {
        self.bytes[byte_index..byte_index + WORD_BYTES].copy_from_slice(&word.to_le_bytes());
    }

    /// Returns the word one row above `byte_index`, the word at it, and the word one row below.
    #[inline(always)]
    pub fn read_adjacent_rows(&self, byte_index: usize) -> [u64; 3] {
        [
            self.read_word(byte_index - self.stride),
            self.read_word(byte_index),
            self.read_word(byte_index + self.stride),
        ]
    }

    #[inline(always)]
    pub fn get_neighbor_mask(&self, cell: PackedCell) -> NeighborMask {
        let left_index = self.get_bit_index(cell.row(), cell.col()) - 1;
        let [above, middle, below] =
            self.read_adjacent_rows(left_index / 8).map(|word| word >> (left_index % 8) & 0b111);
        (above | middle << 3 | below << 6) as NeighborMask
    }

    /// Prefetches column `col` of the rows within `radius` of `row`.
    #[inline(always)]
    pub fn prefetch_rows(&self, row: usize, col: usize, radius: usize) {
        let top = (self.get_bit_index(row, col) / 8).wrapping_sub(radius * self.stride);
        (0..=2 * radius).for_each(|row| prefetch(&self.bytes, top.wrapping_add(row * self.stride)));
    }

    /// Returns the transpose of a grid of `cols` columns, or `None` if the allocation fails.
    pub fn build_transpose(&self, cols: usize) -> Option<Self> {
        let mut transposed = Self::new(cols, self.padded_row_count - 2)?;
        for top in (0..self.padded_row_count).step_by(WORD_BITS) {
            for left in (0..transposed.padded_row_count).step_by(WORD_BITS) {
                let mut block = [0; WORD_BITS];
                for (word, row) in block.iter_mut().zip(top..self.padded_row_count) {
                    *word = self.read_word(self.get_bit_index(row, left) / 8);
                }
                transpose(&mut block);
                for (word, row) in block.into_iter().zip(left..transposed.padded_row_count) {
                    transposed.write_word(transposed.get_bit_index(row, top) / 8, word);
                }
            }
        }
        Some(transposed)
    }
}
