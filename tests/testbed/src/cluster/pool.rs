//! Bounds how many control planes run, and keeps idle ones for the next test.

use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};

use super::plane::Plane;

/// One entry for each test that may start now, with an idle control plane if there is one.
static SLOTS: LazyLock<Mutex<Vec<Option<Plane>>>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(2, usize::from);
    Mutex::new((0..cores.clamp(2, 4)).map(|_| None).collect())
});
static FREED: Condvar = Condvar::new();

fn slots() -> MutexGuard<'static, Vec<Option<Plane>>> {
    SLOTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The sole use of an empty control plane.
pub(super) struct Lease {
    plane: Option<Plane>,
    /// Holds the slot's ordinary plane while one with special flags is in use.
    set_aside: Option<Plane>,
    reusable: bool,
}

impl Lease {
    pub(super) fn take(flags: &[&str]) -> Self {
        let free = FREED.wait_while(slots(), |slots| slots.is_empty());
        let idle = free.unwrap_or_else(PoisonError::into_inner).pop().flatten();
        // Built first, so that a failure below still frees the slot.
        let mut lease = Self { plane: None, set_aside: idle, reusable: flags.is_empty() };
        let reused = lease.set_aside.take_if(|_| flags.is_empty()).inspect(Plane::wipe);
        lease.plane = Some(reused.unwrap_or_else(|| Plane::start(flags)));
        lease
    }

    pub(super) fn plane(&mut self) -> &mut Plane {
        self.plane.as_mut().expect("a lease has its plane until it is dropped")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // After a failure the plane may be broken, and dropping it prints its log.
        let kept = self.plane.take().filter(|_| self.reusable && !std::thread::panicking());
        slots().push(kept.or(self.set_aside.take()));
        FREED.notify_one();
    }
}
