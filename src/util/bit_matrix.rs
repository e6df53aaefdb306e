//! Bit matrices of 64x64 bits, with one `u64` per row.

/// Transposes `matrix` in place by swapping its off-diagonal blocks, at each block size from 32 to
/// 1.
#[inline(always)]
pub(crate) fn transpose(matrix: &mut [u64; 64]) {
    for block_size in [32, 16, 8, 4, 2, 1] {
        let low_mask = u64::MAX / ((1 << block_size) + 1);
        for rows in matrix.chunks_exact_mut(2 * block_size) {
            let (upper, lower) = rows.split_at_mut(block_size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> block_size ^ *lower) & low_mask;
                *upper ^= difference << block_size;
                *lower ^= difference;
            }
        }
    }
}
