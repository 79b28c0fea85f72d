//! The SIMD level that the kernels use.

use fearless_simd::Level;

#[cfg(test)]
static FORCED: std::sync::RwLock<Option<Level>> = std::sync::RwLock::new(None);

/// The processor's best.
#[inline]
pub fn level() -> Level {
    #[cfg(test)]
    if let Some(forced) = *FORCED.read().unwrap() {
        return forced;
    }
    Level::new()
}

/// Runs `test` at each level that this processor has. Kernels run on other threads too, so the
/// choice is the whole process's.
#[cfg(test)]
pub fn at_every_level(test: impl Fn(Level)) {
    use std::sync::{Mutex, PoisonError};
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let best = Level::new();
    let levels = [
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        best.as_sse4_2().map(Level::Sse4_2),
        #[cfg(target_arch = "x86_64")]
        best.as_avx2().map(Level::Avx2),
        Some(best),
    ];
    for level in levels.into_iter().flatten() {
        *FORCED.write().unwrap() = Some(level);
        test(level);
    }
}
