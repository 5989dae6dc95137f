//! Fits the pool that reads and judges in parallel into a limit on address space (`ulimit -v`).

use std::num::NonZero;

/// glibc reserves 64 MiB for each thread's heap. This leaves three quarters of a limit for data.
const BYTES_PER_THREAD: usize = 256 << 20;

/// With no limit the pool is left to start on first use, with a thread for each core.
pub(crate) fn fit_address_space() {
    if let Some(limit) = address_space_limit() {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        // This fails only if the pool is running, and then that pool serves.
        _ = rayon::ThreadPoolBuilder::new()
            .num_threads((limit / BYTES_PER_THREAD).clamp(1, cores))
            .build_global();
    }
}

fn address_space_limit() -> Option<usize> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let line = limits.lines().find_map(|line| line.strip_prefix("Max address space"))?;
    line.split_whitespace().next()?.parse().ok()
}
