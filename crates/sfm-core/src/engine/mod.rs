//! The state of a crowd and the two things done to it: rebuilding its lists, and stepping.

mod advance;
mod anchoring;
mod block;
mod guard;
mod images;
mod lanes;
mod lists;
mod neighbours;
mod scene;
mod sense;
mod share;
mod sight;
mod strips;

use fearless_simd::{Level, dispatch};
use glam::DVec2;
use rayon::prelude::*;

pub(crate) use advance::Outcome;
pub(crate) use block::{BlockState, lanes_in, read, write};
pub(crate) use lanes::{Pair, Vector, load, ones, splat};
pub use neighbours::Neighbours;
pub(crate) use neighbours::Surroundings;
pub(crate) use scene::Scene;

use crate::LANES;
use advance::{Step, publish};
use block::Record;
use images::Image;
use lists::Survey;
use share::{Share, Split, share_size};
use strips::{Cursor, Strips};

/// Lists reach this much further than the law, in m, and last until someone has moved half of it.
const SKIN: f64 = 0.4;
/// Below this many blocks, waking another thread costs more than it saves.
const PARALLEL_BLOCKS: usize = 128;

#[derive(Debug)]
pub(crate) struct Engine {
    pub blocks: Vec<BlockState>,
    previous: Vec<BlockState>,

    records: Vec<[Record; LANES]>,
    next_records: Vec<[Record; LANES]>,
    /// A copy of the blocks' own, to read while those are steered.
    braced: Vec<u16>,
    /// Their records follow those of the blocks that were listed.
    images: Vec<Image>,
    listed_blocks: usize,
    strips: Strips,
    shares: Vec<Share>,
    level: Level,
}

impl Engine {
    pub fn new() -> Self {
        Self {
            blocks: Vec::new(),
            previous: Vec::new(),

            records: Vec::new(),
            next_records: Vec::new(),
            braced: Vec::new(),
            images: Vec::new(),
            listed_blocks: 0,
            strips: Strips::default(),
            shares: Vec::new(),
            level: Level::new(),
        }
    }

    pub fn is_parallel(&self) -> bool {
        self.blocks.len() >= PARALLEL_BLOCKS && rayon::current_num_threads() > 1
    }

    pub fn has_outrun_lists(outcome: &Outcome) -> bool {
        f64::from(outcome.farthest_offset) > SKIN / 2.0
    }

    /// Hides a person from their neighbours at once. The next rebuild frees their place.
    pub fn remove(&mut self, place: usize) {
        self.blocks[place / LANES].present &= !(1 << (place % LANES));
        if let Some(record) = self.records.as_flattened_mut().get_mut(place) {
            record[2] = f32::NAN;
        }
    }

    /// The blocks, to be changed, beside what their people could see after the last step.
    pub fn with_surroundings<'a>(
        &'a mut self,
        scene: &'a Scene,
    ) -> (&'a mut [BlockState], Surroundings<'a>) {
        self.braced.clear();
        self.braced.extend(
            self.blocks[..self.listed_blocks]
                .iter()
                .map(|block| block.braced),
        );
        self.braced.resize(self.records.len(), 0);
        let per_share = share_size(self.listed_blocks);
        let surroundings = Surroundings {
            shares: &self.shares,
            per_share,
            listed: self.listed_blocks * LANES,
            braced: &self.braced,
            records: self.records.as_flattened(),
            fixed_point: &scene.fixed_point,
        };
        (&mut self.blocks, surroundings)
    }

    /// Sorts people by position and lists their surroundings. Returns each person's old place.
    /// Those who have stepped over a seam are carried on first, and added to `crossings`.
    pub fn rebuild(&mut self, scene: &Scene, crossings: &mut Vec<(u64, usize, usize)>) -> &[u32] {
        crossings.retain(|&(_, place, _)| {
            self.blocks[place / LANES].present >> (place % LANES) & 1 == 1
        });
        crossings.extend(
            self.images
                .iter()
                .filter_map(|image| image.cross(scene, &mut self.blocks)),
        );
        self.reorder(scene);
        for (_, place, _) in crossings {
            *place = self.strips.new_place(*place as u32) as usize;
        }
        self.strips.index(
            &self.blocks,
            &self.images,
            &scene.walls.period,
            self.is_parallel(),
        );

        let (split, level) = (self.split(), self.level);
        let bodies = self.next_records.as_flattened();
        let survey = Survey {
            scene,
            strips: &self.strips,
            blocks: &self.blocks,
            bodies,
            images: &self.images,
        };
        split.run(&mut self.previous, &mut self.records[..self.listed_blocks], &mut self.shares, |first, _, records, share| {
            let mut cursor = Cursor::default();
            share.lists.clear(records.len());
            dispatch!(level, simd => {
                for (index, records) in records.iter_mut().enumerate() {
                    survey.fill(simd, first + index, &mut share.lists, &mut cursor, &mut share.listing);
                    publish(simd, scene, &survey.blocks[first + index], &share.lists.get(index), records);
                }
            });
        });
        self.publish_images(scene);
        &self.strips.order
    }

    pub fn step(&mut self, scene: &Scene, number: u64) -> Outcome {
        let (split, level) = (self.split(), self.level);
        let step = Step {
            scene,
            number,
            records: self.records.as_flattened(),
        };
        split.run(&mut self.blocks, &mut self.next_records[..self.listed_blocks], &mut self.shares, |first, blocks, records, share| {
            let mut outcome = Outcome::default();
            dispatch!(level, simd => {
                for (index, (block, records)) in blocks.iter_mut().zip(records).enumerate() {
                    let lists = share.lists.get(index);
                    outcome.merge(step.advance(simd, first + index, block, &lists, &mut share.step));
                    publish(simd, scene, block, &lists, records);
                }
            });
            share.outcome = outcome;
        });
        std::mem::swap(&mut self.records, &mut self.next_records);
        self.publish_images(scene);
        let mut total = Outcome::default();
        self.shares
            .iter_mut()
            .for_each(|share| total.merge(std::mem::take(&mut share.outcome)));
        total
    }

    /// Frees all but the people. The next step must rebuild.
    pub fn release(&mut self) {
        *self = Self {
            blocks: std::mem::take(&mut self.blocks),
            ..Self::new()
        };
    }

    fn publish_images(&mut self, scene: &Scene) {
        let records = self.records[self.listed_blocks..].as_flattened_mut();
        for (record, image) in records.iter_mut().zip(&self.images) {
            *record = image.record(scene, &self.blocks);
        }
    }

    /// Leaves each person's radius and heading in `next_records`, which is free between steps.
    fn reorder(&mut self, scene: &Scene) {
        let period = &scene.walls.period;
        let parallel = self.is_parallel();
        let reanchor = |block: &mut BlockState| anchoring::reanchor(scene, block);
        if parallel {
            self.blocks
                .par_iter_mut()
                .with_min_len(64)
                .for_each(reanchor);
        } else {
            self.blocks.iter_mut().for_each(reanchor);
        }
        images::find(scene, &self.blocks, &mut self.images);
        self.strips.sort(
            &self.blocks,
            &self.images,
            period,
            self.lowest_corner(scene),
            scene.search_distance,
            (parallel, period.wraps() || !scene.walls.seams.is_empty()),
        );

        std::mem::swap(&mut self.blocks, &mut self.previous);
        let count = self.strips.order.len().div_ceil(LANES);
        self.blocks.resize_with(count, BlockState::default);

        self.listed_blocks = count;
        for records in [&mut self.records, &mut self.next_records] {
            records.resize(
                count + self.images.len().div_ceil(LANES),
                Default::default(),
            );
        }
        let bodies = self.next_records[count..].as_flattened_mut();
        for (body, image) in bodies.iter_mut().zip(&mut self.images) {
            *body = image.body(scene, &self.previous);
            image.place = self.strips.new_place(image.place);
        }
        let split = self.split();
        self.shares
            .resize_with(count.div_ceil(split.blocks), Share::default);
        let (order, previous) = (&self.strips.order, &self.previous);
        split.run(
            &mut self.blocks,
            &mut self.next_records[..count],
            &mut self.shares,
            |first, blocks, bodies, _| {
                for ((block, bodies), sources) in blocks
                    .iter_mut()
                    .zip(bodies)
                    .zip(order.chunks(LANES).skip(first))
                {
                    *block = BlockState::default();
                    for (lane, &source) in (0..LANES).zip(sources) {
                        block.copy_lane(
                            lane,
                            &previous[source as usize / LANES],
                            source as usize % LANES,
                        );
                        bodies[lane] = [
                            block.radius[lane],
                            block.heading[0][lane],
                            block.heading[1][lane],
                            0.0,
                        ];
                    }
                }
            },
        );
    }

    /// A point that nobody is left of or below.
    fn lowest_corner(&self, scene: &Scene) -> DVec2 {
        let lowest = |block: &BlockState| {
            lanes_in(block.present)
                .map(|lane| block.anchor[lane])
                .fold(DVec2::MAX, DVec2::min)
        };
        let images = self.images.iter().map(|image| image.position);
        let low = self
            .blocks
            .iter()
            .map(lowest)
            .chain(images)
            .fold(DVec2::MAX, DVec2::min)
            - 2.0;
        let period = &scene.walls.period;
        DVec2::select(period.length.cmpgt(DVec2::ZERO), period.origin, low)
    }

    fn split(&self) -> Split {
        Split {
            blocks: share_size(self.blocks.len()),
            parallel: self.is_parallel(),
        }
    }
}
