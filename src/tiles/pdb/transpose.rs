//! Parallel transposition of a bit matrix, in blocks of 64x64 bits.

use crate::search::Cores;
use crate::util::bit_matrix::transpose;

const BLOCK_SIZE: usize = 64;

/// A row-major bit matrix with `row_bytes` bytes per row, least significant bit first.
pub(super) struct BitMatrix<'a> {
    pub bytes: &'a [u8],
    pub row_bytes: usize,
}

impl BitMatrix<'_> {
    /// Writes the transpose to `output`, with each row padded to whole bytes.
    pub fn transpose_into(&self, output: &mut [u8], cores: &Cores) {
        let Self { bytes, row_bytes } = *self;
        let output_row_bytes = (bytes.len() / row_bytes).div_ceil(8);
        // A task covers up to one cache line (8 blocks) of each row, and fewer on short rows so that
        // there are enough tasks.
        let blocks_per_task = (row_bytes / BLOCK_SIZE).clamp(1, 8);
        let tasks = output.chunks_mut(blocks_per_task * BLOCK_SIZE * output_row_bytes).enumerate();
        cores.for_each(tasks, |(task, output)| {
            for (block_row, rows) in bytes.chunks(BLOCK_SIZE * row_bytes).enumerate() {
                for (output, column) in
                    output.chunks_mut(BLOCK_SIZE * output_row_bytes).zip(task * blocks_per_task..)
                {
                    let mut block = [0; BLOCK_SIZE];
                    for (word, row) in block.iter_mut().zip(rows.chunks_exact(row_bytes)) {
                        let mut bytes = [0; 8];
                        copy_word(&row[8 * column..], &mut bytes);
                        *word = u64::from_le_bytes(bytes);
                    }
                    transpose(&mut block);
                    for (word, row) in block.iter().zip(output.chunks_exact_mut(output_row_bytes)) {
                        copy_word(&word.to_le_bytes(), &mut row[8 * block_row..]);
                    }
                }
            }
        });
    }
}

/// Copies eight bytes, or fewer at the end of a row.
#[inline(always)]
fn copy_word(from: &[u8], to: &mut [u8]) {
    match (from.first_chunk::<8>(), to.first_chunk_mut()) {
        (Some(from), Some(to)) => *to = *from,
        _ => to.iter_mut().zip(from).for_each(|(to, from)| *to = *from),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transpose_swaps_row_and_column_of_every_bit() {
        let get_bit = |bytes: &[u8], index: usize| bytes[index / 8] >> (index % 8) & 1;
        for (rows, row_bytes) in [(1_usize, 3), (9, 3), (64, 8), (65, 90), (203, 630), (70, 15)] {
            let bytes =
                Vec::from_iter((0..rows * row_bytes).map(|index| (index * index % 509) as u8));
            let (columns, stride) = (8 * row_bytes, rows.next_multiple_of(8));
            let mut output = vec![u8::MAX; columns * stride / 8];
            BitMatrix { bytes: &bytes, row_bytes }.transpose_into(&mut output, &Cores::new(2));
            for (column, row) in (0..columns * stride).map(|index| (index / stride, index % stride))
            {
                let expected =
                    if row < rows { get_bit(&bytes, 8 * row * row_bytes + column) } else { 0 };
                assert_eq!(
                    get_bit(&output, column * stride + row),
                    expected,
                    "{rows}: {row}, {column}"
                );
            }
        }
    }
}
