//! Closes inherited descriptors, and makes room for the files that `read` opens.

use std::os::fd::RawFd;

use nix::libc;
use nix::sys::resource::{Resource, getrlimit, setrlimit};

use super::{LockError, SPARE_DESCRIPTORS, step};

/// The kernel's default ceiling on descriptor numbers.
const HIGHEST: u64 = 1 << 20;

/// Raises the limit on open files as far as it goes, and returns how many may then be opened.
pub fn room_for_files() -> Result<u64, LockError> {
    let (_, hard) = step("read the limit on open files", getrlimit(Resource::RLIMIT_NOFILE))?;
    step("raise the limit on open files", setrlimit(Resource::RLIMIT_NOFILE, hard, hard))?;
    Ok(hard.saturating_sub(SPARE_DESCRIPTORS))
}

/// Closes everything above the standard streams, except `keep`. The caller must never again use or
/// drop anything else that owns a descriptor.
pub(super) fn close_all_but(keep: &[RawFd]) -> Result<(), LockError> {
    let mut keep = keep.to_vec();
    keep.sort_unstable();
    let mut first = 3;
    for kept in keep.into_iter().chain([RawFd::MAX]) {
        if first < kept {
            close_range(first, kept - 1)?;
        }
        first = first.max(kept.saturating_add(1));
    }
    Ok(())
}

fn close_range(first: RawFd, last: RawFd) -> Result<(), LockError> {
    // SAFETY: takes only integers, and nothing uses these descriptors again.
    if unsafe { libc::syscall(libc::SYS_close_range, first, last, 0) } == 0 {
        return Ok(());
    }
    // Kernels before 5.9, and container engines of that age, lack the call.
    let (_, hard) = step("close inherited descriptors", getrlimit(Resource::RLIMIT_NOFILE))?;
    for descriptor in first..=last.min(hard.min(HIGHEST) as RawFd) {
        // SAFETY: as above. Linux releases the descriptor even when it returns an error.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}
