//! Large arrays for random access: huge pages reduce TLB misses, and prefetching overlaps cache
//! misses.

#![allow(
    unsafe_code,
    reason = "prefetching and a branch-free deref are on every search's hot path"
)]

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Pod;

/// The size of a huge page.
pub(crate) const HUGE_PAGE_BYTES: usize = 2 << 20;
/// The minimum size of a buffer that is rounded up to whole huge pages.
#[cfg(target_os = "linux")]
const MIN_MAPPED_BYTES: usize = HUGE_PAGE_BYTES / 4;

/// A zero-initialized array. A large one uses transparent huge pages on Linux.
pub(crate) struct HugePageBuffer<T> {
    items: NonNull<[T]>,
    /// Owns the memory of `items`, and is never used to access it.
    _owner: Box<dyn Any>,
}

// SAFETY: the buffer owns its items as a `Vec` does, and both owner types are `Send` and `Sync`.
unsafe impl<T: Send> Send for HugePageBuffer<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for HugePageBuffer<T> {}

impl<T: Pod> HugePageBuffer<T> {
    /// Allocates `len` zeroed items. Returns `None` if the allocation fails.
    pub fn zeroed(len: usize) -> Option<Self> {
        #[cfg(target_os = "linux")]
        if let bytes = len.checked_mul(size_of::<T>())?
            && bytes >= MIN_MAPPED_BYTES
        {
            let mut map =
                memmap2::MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE_BYTES)).ok()?;
            // An error is ignored, since normal pages also work.
            let _ = map.advise(memmap2::Advice::HugePage);
            let items = bytemuck::cast_slice_mut(&mut map[..bytes]).into();
            return Some(Self { items, _owner: Box::new(map) });
        }
        let mut vec: Vec<T> = bytemuck::allocation::try_zeroed_vec(len).ok()?;
        Some(Self { items: vec.as_mut_slice().into(), _owner: Box::new(vec) })
    }
}

impl<T> Deref for HugePageBuffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the owner lives as long as `self`, and its memory does not move with it.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for HugePageBuffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes this the only reference.
        unsafe { self.items.as_mut() }
    }
}

/// Starts loading `items[index]` into the CPU cache. `index` may be out of bounds.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that cannot fault at any address, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is a hint that cannot fault at any address, and every AArch64 has it.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}
