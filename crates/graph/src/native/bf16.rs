//! AVX-512's bf16 products, which do twice the work of `f32` ones in the same time.
//!
//! They are assembly so that they inline into code for plain AVX-512, which intrinsics would not.
#![allow(unsafe_code, reason = "two instructions that the SIMD library lacks")]

use super::format::Format;
use super::runs::LANES;
use fearless_simd::{Avx512, Level, SimdInto, f32x16};
use std::arch::asm;
use std::arch::x86_64::{__cpuid, __m256, __m512};

/// Proof that the processor has them.
#[derive(Clone, Copy, Debug)]
pub struct Bf16(Avx512);

impl Bf16 {
    /// Only AMD's processors run them at the rate of `f32` products.
    pub fn if_quicker(level: Level) -> Option<Self> {
        let is_amd = __cpuid(0).ebx == u32::from_le_bytes(*b"Auth");
        level.as_avx512().filter(|_| is_amd && is_x86_feature_detected!("avx512bf16")).map(Self)
    }
}

impl Format for Bf16 {
    type Simd = Avx512;
    const WORDS: usize = LANES / 2;

    #[inline(always)]
    fn simd(self) -> Avx512 {
        self.0
    }

    #[inline(always)]
    fn add_products(
        self,
        sums: f32x16<Avx512>,
        left: f32x16<Avx512>,
        right: f32x16<Avx512>,
    ) -> f32x16<Avx512> {
        // SAFETY: `self` is the proof.
        unsafe { add_products(sums.into(), left.into(), right.into()) }.simd_into(self.0)
    }

    #[inline(always)]
    fn store(self, numbers: f32x16<Avx512>, row: &mut [f32], run: usize) {
        // SAFETY: `self` is the proof.
        let words = unsafe { round(numbers.into()) };
        row.as_chunks_mut::<{ LANES / 2 }>().0[run] = bytemuck::cast(words);
    }
}

/// # Safety
/// The processor must have `avx512bf16`.
#[inline]
#[target_feature(enable = "avx512f")]
unsafe fn add_products(mut sums: __m512, left: __m512, right: __m512) -> __m512 {
    // SAFETY: it touches only these registers.
    unsafe {
        asm!(
            "vdpbf16ps {}, {}, {}",
            inout(zmm_reg) sums, in(zmm_reg) left, in(zmm_reg) right,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

/// # Safety
/// The processor must have `avx512bf16`.
#[inline]
#[target_feature(enable = "avx512f")]
unsafe fn round(numbers: __m512) -> __m256 {
    let words;
    // SAFETY: it touches only these registers.
    unsafe {
        asm!(
            "vcvtneps2bf16 {}, {}",
            lateout(ymm_reg) words, in(zmm_reg) numbers,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    words
}
