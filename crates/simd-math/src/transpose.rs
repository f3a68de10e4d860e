//! Between records of four 32-bit fields in memory and one vector per field.

use fearless_simd::{f32x4, f32x16, prelude::*};

/// The four fields of `records[indices[lane]]`, one vector each.
///
/// # Panics
///
/// If an index is past the end, as indexing a slice does.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, records: &[[f32; 4]], indices: &[u32; 16]) -> [f32x16<S>; 4] {
    let mut quads = [f32x16::splat(simd, 0.0); 4];
    for (quad, indices) in quads.iter_mut().zip(indices.as_chunks::<4>().0) {
        let a = f32x4::load_array(simd, records[indices[0] as usize]);
        let b = f32x4::load_array(simd, records[indices[1] as usize]);
        let c = f32x4::load_array(simd, records[indices[2] as usize]);
        let d = f32x4::load_array(simd, records[indices[3] as usize]);
        *quad = a.combine(b).combine(c.combine(d));
    }
    let (even_low, odd_low) = quads[0].deinterleave(quads[1]);
    let (even_high, odd_high) = quads[2].deinterleave(quads[3]);
    let (first, third) = even_low.deinterleave(even_high);
    let (second, fourth) = odd_low.deinterleave(odd_high);
    [first, second, third, fourth]
}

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
