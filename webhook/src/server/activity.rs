//! What one connection is doing, for whoever must decide whether to close it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Clone)]
pub(super) struct Activity(Arc<Mutex<State>>);

struct State {
    in_flight: usize,
    idle_since: Instant,
    is_http2: bool,
}

/// A request in flight, until this is dropped.
pub(super) struct Busy(Activity);

impl Activity {
    pub(super) fn new() -> Self {
        Self(Arc::new(Mutex::new(State { in_flight: 0, idle_since: Instant::now(), is_http2: false })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn begin(&self, is_http2: bool) -> Busy {
        let mut state = self.state();
        (state.in_flight, state.is_http2) = (state.in_flight + 1, is_http2);
        Busy(self.clone())
    }

    pub(super) fn idle_time(&self) -> Duration {
        let state = self.state();
        if state.in_flight > 0 { Duration::ZERO } else { state.idle_since.elapsed() }
    }

    pub(super) fn is_http2(&self) -> bool {
        self.state().is_http2
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        let mut state = self.0.state();
        (state.in_flight, state.idle_since) = (state.in_flight - 1, Instant::now());
    }
}
