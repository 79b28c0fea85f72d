mod bench;
mod eval;
mod export;
mod inspect;
mod predict;
mod prepare;
mod synth;
mod train;
mod watch;

pub use bench::Bench;
pub use eval::Eval;
pub use export::Export;
pub use inspect::Inspect;
pub use predict::Predict;
pub use prepare::Prepare;
pub use synth::Synth;
pub use train::Train;
pub use watch::Watch;
