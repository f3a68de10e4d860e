//! Between records of four 32-bit fields in memory and one vector per field.

use fearless_simd::{f32x4, f32x8, f32x16, prelude::*};

/// The four fields of `records[indices[lane]]`, one vector each.
///
/// # Panics
///
/// If an index is past the end, as indexing a slice does.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, records: &[[f32; 4]], indices: &[u32; 16]) -> [f32x16<S>; 4] {
    let record = |lane: usize| &records[indices[lane] as usize];
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = simd.level() {
        let [low, high] = [
            transpose_eight(avx2, std::array::from_fn(record)),
            transpose_eight(avx2, std::array::from_fn(|lane| record(lane + 8))),
        ];
        return std::array::from_fn(
            #[inline(always)]
            |field| {
                f32x8::load_array(simd, low[field]).combine(f32x8::load_array(simd, high[field]))
            },
        );
    }
    let mut quads = [f32x16::splat(simd, 0.0); 4];
    for (index, quad) in quads.iter_mut().enumerate() {
        let a = f32x4::load_array_ref(simd, record(4 * index));
        let b = f32x4::load_array_ref(simd, record(4 * index + 1));
        let c = f32x4::load_array_ref(simd, record(4 * index + 2));
        let d = f32x4::load_array_ref(simd, record(4 * index + 3));
        *quad = a.combine(b).combine(c.combine(d));
    }
    let (even_low, odd_low) = quads[0].deinterleave(quads[1]);
    let (even_high, odd_high) = quads[2].deinterleave(quads[3]);
    let (first, third) = even_low.deinterleave(even_high);
    let (second, fourth) = odd_low.deinterleave(odd_high);
    [first, second, third, fourth]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// AVX2 shuffles quickly only within each half of a vector, which `deinterleave` does not keep to.
    #[inline(always)]
    fn transpose_eight(avx2: Avx2, records: [&[f32; 4]; 8]) -> [[f32; 8]; 4] {
        use std::arch::x86_64::{_mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let pair = |lane: usize| {
            let low = f32x4::load_array_ref(avx2, records[lane]);
            low.combine(f32x4::load_array_ref(avx2, records[lane + 4]))
                .into()
        };
        let (a, b, c, d) = (pair(0), pair(1), pair(2), pair(3));
        let low = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
        let high = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
        [
            *f32x8::simd_from(avx2, _mm256_shuffle_ps::<0x44>(low.0, low.1)),
            *f32x8::simd_from(avx2, _mm256_shuffle_ps::<0xee>(low.0, low.1)),
            *f32x8::simd_from(avx2, _mm256_shuffle_ps::<0x44>(high.0, high.1)),
            *f32x8::simd_from(avx2, _mm256_shuffle_ps::<0xee>(high.0, high.1)),
        ]
    }
);

/// Sixteen records made of the lanes of four vectors.
#[inline(always)]
pub fn to_records<S: Simd>(fields: [f32x16<S>; 4], records: &mut [[f32; 4]; 16]) {
    let (even_low, even_high) = fields[0].interleave(fields[2]);
    let (odd_low, odd_high) = fields[1].interleave(fields[3]);
    let (a, b) = even_low.interleave(odd_low);
    let (c, d) = even_high.interleave(odd_high);
    let quads = records.as_flattened_mut().as_chunks_mut::<16>().0;
    for (quad, vector) in quads.iter_mut().zip([a, b, c, d]) {
        vector.store_array(quad);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    #[test]
    fn gathering_and_storing_permutes_records() {
        let records: Vec<[f32; 4]> = (0..20u8)
            .map(|i| [0.0, 0.25, 0.5, 0.75].map(|part| f32::from(i) + part))
            .collect();
        let indices = std::array::from_fn(|lane| (lane as u32 * 7) % 20);
        let mut stored = [[0.0; 4]; 16];
        let third = dispatch!(Level::new(), simd => {
            let fields = gather(simd, &records, &indices);
            to_records(fields, &mut stored);
            fields[2].to_array()
        });
        assert_eq!(stored, indices.map(|i| records[i as usize]));
        assert_eq!(third, indices.map(|i| i as f32 + 0.5));
    }
}
