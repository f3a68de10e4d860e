//! People sorted into horizontal strips, one search distance high, and by x within each.

use fearless_simd::{prelude::*, u32x16};
use glam::DVec2;
use rayon::prelude::*;

use super::block::{BlockState, lanes_in};
use super::images::Image;
use super::{Vector, splat};
use crate::{LANES, Lanes, Period};

// A key is the strip, the x and the person's old place, from the highest bits to the lowest.
const PLACE_BITS: u32 = 24;
const X_BITS: u32 = 22;
const X_STEPS_PER_METRE: f64 = 32.0;
/// Set in the place of a copy beyond the edge of a periodic floor, or in the number of an image.
const GHOST: u64 = 1 << (PLACE_BITS - 1);
/// Covers the rounding of x in the keys and in single precision, in m.
const SLACK: f32 = 0.08;

#[derive(Debug, Default)]
pub(super) struct Strips {
    origin: DVec2,
    distance: f64,
    keys: Vec<u64>,
    /// The old place of the person at each new place.
    pub order: Vec<u32>,
    new_place: Vec<u32>,
    // By entry, followed by a vector's worth of padding.
    strip: Vec<u32>,
    x: Vec<f32>,
    y: Vec<f32>,
    place: Vec<u32>,
}

/// Where the search of each of three strips got to, for the next person along.
#[derive(Default)]
pub(super) struct Cursor {
    strip: Option<u32>,
    entries: [usize; 3],
}

impl Strips {
    /// Finds the new [`order`](Self::order). Nobody may be left of or below `low`.
    pub fn sort(
        &mut self,
        blocks: &[BlockState],
        images: &[Image],
        period: &Period,
        low: DVec2,
        distance: f64,
        (parallel, needs_places): (bool, bool),
    ) {
        (self.origin, self.distance) = (low - 3.0 * distance, distance);
        let mut keys = std::mem::take(&mut self.keys);
        keys.clear();
        let (first, last) = (
            period.origin - distance,
            period.origin + period.length + distance,
        );
        let beside_cell = |point: DVec2| {
            (0..2).all(|axis| {
                period.length[axis] == 0.0 || (first[axis]..last[axis]).contains(&point[axis])
            })
        };
        for (index, block) in blocks.iter().enumerate() {
            for lane in lanes_in(block.present) {
                let (point, place) = (block.anchor[lane], (index * LANES + lane) as u64);
                keys.push(self.key(point) | place);
                if period.wraps() {
                    let ghosts = period
                        .images()
                        .skip(1)
                        .map(|shift| point + shift)
                        .filter(|&ghost| beside_cell(ghost));
                    keys.extend(ghosts.map(|ghost| self.key(ghost) | GHOST | place));
                }
            }
        }
        keys.extend(
            (0..)
                .zip(images)
                .map(|(number, image)| self.key(image.position) | GHOST | number),
        );
        sort_keys(
            &mut keys,
            if parallel {
                rayon::current_num_threads()
            } else {
                1
            },
        );
        self.order.clear();
        self.order.extend(
            keys.iter()
                .filter(|&key| key & GHOST == 0)
                .map(|key| (key % GHOST) as u32),
        );
        self.keys = keys;
        if needs_places {
            self.new_place.resize(blocks.len() * LANES, 0);
            for (new, &old) in self.order.iter().enumerate() {
                self.new_place[old as usize] = new as u32;
            }
        }
    }

    /// If the sort was told that they are needed.
    pub fn new_place(&self, old: u32) -> u32 {
        self.new_place[old as usize]
    }

    /// Prepares the search, once the blocks are in the new order.
    pub fn index(
        &mut self,
        blocks: &[BlockState],
        images: &[Image],
        period: &Period,
        parallel: bool,
    ) {
        let count = self.keys.len();
        for column in [&mut self.strip, &mut self.place] {
            column.resize(count + LANES, 0);
            column[count..].fill(u32::MAX);
        }
        self.x.resize(count + LANES, 0.0);
        self.y.resize(count + LANES, 0.0);

        let (keys, new_place, origin, distance) =
            (&self.keys, &self.new_place, self.origin, self.distance);
        type Columns<'a> = (
            ((&'a mut [u32], &'a mut [u32]), &'a mut [f32]),
            &'a mut [f32],
        );
        let fill = |first: usize, (((strips, places), xs), ys): Columns<'_>| {
            for (index, &key) in keys[first..first + strips.len()].iter().enumerate() {
                strips[index] = (key >> (PLACE_BITS + X_BITS)) as u32;
                if let Some(image) = images
                    .get((key % GHOST) as usize)
                    .filter(|_| key & GHOST != 0)
                {
                    places[index] = (blocks.len() * LANES) as u32 + (key % GHOST) as u32;
                    [xs[index], ys[index]] = (image.position - origin).as_vec2().to_array();
                    continue;
                }
                let place = if period.wraps() || !images.is_empty() {
                    new_place[(key % GHOST) as usize] as usize
                } else {
                    first + index
                };
                let mut point = blocks[place / LANES].anchor[place % LANES] - origin;
                if key & GHOST != 0 {
                    let steps = (key >> PLACE_BITS) % (1 << X_BITS);
                    let roughly = DVec2::new(
                        steps as f64 / X_STEPS_PER_METRE,
                        (f64::from(strips[index]) + 0.5) * distance,
                    );
                    point +=
                        ((roughly - point) / period.length.max(DVec2::ONE)).round() * period.length;
                }
                (places[index], xs[index], ys[index]) =
                    (place as u32, point.x as f32, point.y as f32);
            }
        };
        let (strips, places) = (&mut self.strip[..count], &mut self.place[..count]);
        if parallel {
            const CHUNK: usize = 4096;
            let columns = strips
                .par_chunks_mut(CHUNK)
                .zip(places.par_chunks_mut(CHUNK));
            let columns = columns
                .zip(self.x.par_chunks_mut(CHUNK))
                .zip(self.y.par_chunks_mut(CHUNK));
            columns
                .enumerate()
                .for_each(|(chunk, columns)| fill(chunk * CHUNK, columns));
        } else {
            fill(0, (((strips, places), &mut self.x), &mut self.y));
        }
    }

    /// Writes the entries within the search distance of the person at `place` and `point` to the
    /// start of `found`, and returns their number. One cursor serves people in the sorted order.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        place: u32,
        point: DVec2,
        cursor: &mut Cursor,
        found: &mut Vec<u32>,
    ) -> usize {
        let own_strip = (self.key(point) >> (PLACE_BITS + X_BITS)) as u32;
        let [x, y] = (point - self.origin).as_vec2().to_array();
        let distance = self.distance as f32;
        let (left, right) = (x - distance - SLACK, x + distance + SLACK);
        if cursor.strip != Some(own_strip) {
            cursor.strip = Some(own_strip);
            for (strip, entry) in (own_strip - 1..).zip(&mut cursor.entries) {
                let first = pack(strip.into(), left.into());
                *entry = self.keys.partition_point(|&key| key < first);
            }
        }

        let iota = u32x16::load_array(simd, const { iota() });
        let mut count = 0;
        for (strip, start) in (own_strip - 1..).zip(&mut cursor.entries) {
            let mut entry = *start;
            loop {
                let window = entry..entry + LANES;
                let in_strip = u32x16::from_slice(simd, &self.strip[window.clone()]).simd_eq(strip);
                let xs = Vector::from_slice(simd, &self.x[window.clone()]);
                let (dx, dy) = (
                    xs - x,
                    Vector::from_slice(simd, &self.y[window.clone()]) - y,
                );
                let is_other = u32x16::from_slice(simd, &self.place[window]).simd_ne(place);
                let near = in_strip
                    & is_other
                    & (dx * dx + dy * dy).simd_lt(splat(simd, distance * distance));
                if found.len() < count + LANES {
                    found.resize(2 * (count + LANES), 0);
                }
                (iota + entry as u32)
                    .compress(near)
                    .store_slice(&mut found[count..count + LANES]);
                count += near.to_bitmask().count_ones() as usize;
                *start += (in_strip & xs.simd_lt(left)).to_bitmask().count_ones() as usize;
                if (in_strip & xs.simd_lt(right)).to_bitmask() >> (LANES - 1) == 0 {
                    break;
                }
                entry += LANES;
            }
        }
        count
    }

    /// From `point` to the first [`LANES`] entries, in single precision.
    #[inline]
    pub fn ways_to(&self, entries: &[u32], point: DVec2) -> [Lanes; 2] {
        let (from, mut ways) = ((point - self.origin).as_vec2(), [[0.0; LANES]; 2]);
        for (lane, &entry) in (0..LANES).zip(entries) {
            ways[0][lane] = self.x[entry as usize] - from.x;
            ways[1][lane] = self.y[entry as usize] - from.y;
        }
        ways
    }

    /// The new place of an entry's person.
    #[inline]
    pub fn place(&self, entry: u32) -> u32 {
        self.place[entry as usize]
    }

    /// Where an entry stands, given its person's anchor: a period away from it, for a ghost.
    #[inline]
    pub fn position(&self, entry: u32, anchor: DVec2, period: &Period) -> DVec2 {
        if !period.wraps() {
            return anchor;
        }
        self.origin + DVec2::new(self.x[entry as usize].into(), self.y[entry as usize].into())
    }

    #[inline]
    fn key(&self, point: DVec2) -> u64 {
        let point = point - self.origin;
        pack(u64::from((point.y * (1.0 / self.distance)) as u32), point.x)
    }
}

#[inline]
fn pack(strip: u64, x: f64) -> u64 {
    let steps = u64::from((x * X_STEPS_PER_METRE) as u32).min((1 << X_BITS) - 1);
    (strip << X_BITS | steps) << PLACE_BITS
}

const fn iota() -> [u32; LANES] {
    let mut values = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        values[lane] = lane as u32;
        lane += 1;
    }
    values
}

/// Sorts in place, with one part for each thread.
fn sort_keys(keys: &mut [u64], threads: usize) {
    if threads < 2 || keys.len() < 2 {
        return keys.sort_unstable();
    }
    let (low, _, high) = keys.select_nth_unstable(keys.len() / 2);
    rayon::join(
        || sort_keys(low, threads / 2),
        || sort_keys(high, threads - threads / 2),
    );
}
