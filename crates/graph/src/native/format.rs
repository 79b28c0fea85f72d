//! The number formats of a matrix product's two sides. Sums are always `f32`.
//!
//! A side is a row of 32-bit words, kept in `f32` slices. A word holds one `f32` or two bf16.

use super::runs::LANES;
use fearless_simd::{Level, f32x16, prelude::*};

pub trait Format: Copy {
    type Simd: Simd;
    /// Words that hold a run of numbers.
    const WORDS: usize;

    fn simd(self) -> Self::Simd;

    /// Adds the products of each lane's words to that lane's sum.
    fn add_products(self, sums: Lanes<Self>, left: Lanes<Self>, right: Lanes<Self>) -> Lanes<Self>;

    /// Writes run number `run` of a row.
    fn store(self, numbers: Lanes<Self>, row: &mut [f32], run: usize);
}

pub type Lanes<F> = f32x16<<F as Format>::Simd>;

#[derive(Clone, Copy)]
pub struct F32<S>(pub S);

impl<S: Simd> Format for F32<S> {
    type Simd = S;
    const WORDS: usize = LANES;

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    fn add_products(self, sums: f32x16<S>, left: f32x16<S>, right: f32x16<S>) -> f32x16<S> {
        left.mul_add(right, sums)
    }

    #[inline(always)]
    fn store(self, numbers: f32x16<S>, row: &mut [f32], run: usize) {
        numbers.store_array(&mut row.as_chunks_mut().0[run]);
    }
}

/// The instructions that kernels use.
#[derive(Clone, Copy, Debug)]
pub struct Processor {
    pub(super) level: Level,
    #[cfg(target_arch = "x86_64")]
    pub(super) bf16: Option<super::bf16::Bf16>,
}

impl Processor {
    /// Products in `f32`, at a SIMD level.
    pub fn at(level: Level) -> Self {
        Self {
            level,
            #[cfg(target_arch = "x86_64")]
            bf16: None,
        }
    }

    /// The best level, with products in bf16 if they are quicker there.
    pub fn fastest() -> Self {
        let level = fearless_simd::dispatch!(Level::new(), simd => simd.level());
        Self {
            level,
            #[cfg(target_arch = "x86_64")]
            bf16: super::bf16::Bf16::if_quicker(level),
        }
    }

    /// Each that this machine has, so that tests reach them all.
    pub fn all() -> Vec<Self> {
        let best = Level::new();
        let levels = [
            Some(Level::baseline()),
            #[cfg(target_arch = "x86_64")]
            best.as_sse4_2().map(Level::Sse4_2),
            #[cfg(target_arch = "x86_64")]
            best.as_avx2().map(Level::Avx2),
            Some(best),
        ];
        let rounding = Some(Self::fastest()).filter(|fastest| fastest.rounds());
        levels.into_iter().flatten().map(Self::at).chain(rounding).collect()
    }

    /// Its SIMD level.
    pub fn level(self) -> Level {
        self.level
    }

    /// Whether its products are in bf16.
    pub fn rounds(self) -> bool {
        cfg_select! {
            target_arch = "x86_64" => self.bf16.is_some(),
            _ => false,
        }
    }

    /// The words that a row of numbers takes, in whole runs.
    pub(super) fn stride(self, numbers: usize) -> usize {
        numbers.next_multiple_of(LANES) >> usize::from(self.rounds())
    }
}

/// Evaluates `$body`, compiled for a processor, with its [`Format`] as `$format`.
macro_rules! in_format {
    ($processor:expr, $format:ident => $body:expr) => {
        match $processor {
            #[cfg(target_arch = "x86_64")]
            $crate::native::Processor { bf16: Some($format), .. } => fearless_simd::Simd::vectorize(
                $crate::native::format::Format::simd($format),
                #[inline(always)]
                || $body,
            ),
            processor => fearless_simd::dispatch!(processor.level, simd => {
                let $format = $crate::native::format::F32(simd);
                $body
            }),
        }
    };
}
pub(super) use in_format;

/// The upper half of an `f32`, rounded to the nearest and ties to even, as the processor does it.
pub fn to_bf16(value: f32) -> u32 {
    let bits = value.to_bits();
    bits.wrapping_add(0x7fff + (bits >> 16 & 1)) >> 16
}
