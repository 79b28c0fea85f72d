//! Shares tasks between the calling thread and rayon's.

use crate::Result;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Multiplications that are worth calling another thread for: some ten microseconds.
const A_THREAD: usize = 1 << 21;
/// Waking from sleep takes longer than a small network's last task, so the caller first spins.
const SPIN: Duration = Duration::from_micros(300);

/// How long a helper stays awake for the next step.
const LINGER: Duration = Duration::from_micros(100);

/// How many threads some work may use.
#[derive(Clone, Copy, Debug)]
pub struct Threads(usize);

impl Threads {
    pub const ONE: Self = Self(1);

    pub fn all() -> Self {
        Self(rayon::current_num_threads())
    }

    pub fn count(self) -> usize {
        self.0
    }

    pub fn at_most(self, count: usize) -> Self {
        Self(self.0.min(count).max(1))
    }

    pub fn for_work(self, multiplications: usize) -> Self {
        self.at_most(multiplications / A_THREAD)
    }

    pub fn spread<T>(
        self,
        mut tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<()> + Sync,
    ) -> Result<()> {
        if self.0 == 1 {
            return tasks.try_for_each(work);
        }
        let (tasks, outcome) = (Mutex::new(tasks), Mutex::new(Ok(())));
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let working = AtomicUsize::new(self.0);
        let drain = || {
            if let Err(error) = std::iter::from_fn(next).try_for_each(&work) {
                *outcome.lock().unwrap_or_else(PoisonError::into_inner) = Err(error);
            }
            working.fetch_sub(1, Ordering::Relaxed);
        };
        rayon::in_place_scope(|scope| {
            for _ in 1..self.0 {
                scope.spawn(|_| {
                    drain();
                    rayon::spawn(linger);
                });
            }
            drain();
            // One of rayon's own threads finds other work while it waits.
            let until = rayon::current_thread_index().is_none().then(|| Instant::now() + SPIN);
            while working.load(Ordering::Relaxed) > 0 && until.is_some_and(|t| Instant::now() < t) {
                std::thread::yield_now();
            }
        });
        outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

fn linger() {
    let until = Instant::now() + LINGER;
    while rayon::yield_now() == Some(rayon::Yield::Idle) && Instant::now() < until {
        std::thread::yield_now();
    }
}
