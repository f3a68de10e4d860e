//! One step for one block: sense, ask the model, integrate, keep the walls.

use fearless_simd::{mask32x16, prelude::*, u32x16};

use super::block::{BlockState, Record, lanes_in};
use super::lists::Lists;
use super::{Pair, Scene, Vector, guard, load, sense, splat};
use crate::{Block, Encounters, Forces, LANES, Positions, WALL_MARGIN};

/// A contact network is stable while `dt² · 2 Σ slope < 4 mass`. This leaves a tenth in hand.
const STABLE_MASS_PER_SLOPE: f32 = 0.55;

/// What a step found. Merging does not depend on the order, so neither on the threads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    pub farthest_offset: f32,
    pub wall_stops: u64,
    pub calls: u64,
    pub out_of_range: u64,
    /// The last place at which the force was not finite.
    pub not_finite: Option<usize>,
}

impl Outcome {
    pub fn merge(&mut self, other: Self) {
        self.farthest_offset = self.farthest_offset.max(other.farthest_offset);
        self.wall_stops += other.wall_stops;
        self.calls += other.calls;
        self.out_of_range += other.out_of_range;
        self.not_finite = self.not_finite.max(other.not_finite);
    }
}

#[derive(Debug, Default)]
pub(super) struct StepScratch {
    people: Vec<Encounters>,
    walls: Vec<Encounters>,
}

pub(super) struct Step<'a> {
    pub scene: &'a Scene,
    pub number: u64,
    pub records: &'a [Record],
}

impl Step<'_> {
    #[inline(always)]
    pub fn advance<S: Simd>(
        &self,
        simd: S,
        index: usize,
        block: &mut BlockState,
        lists: &Lists<'_>,
        scratch: &mut StepScratch,
    ) -> Outcome {
        let mut forces = Forces::default();
        self.find_forces(simd, (index, block), lists, scratch, &mut forces);

        let present = mask32x16::from_bitmask(simd, block.present.into());
        let mut velocity = self.accelerate(simd, block, &forces);
        if block.braced != 0 {
            let braced = mask32x16::from_bitmask(simd, block.braced.into());
            let heading = Pair::load(simd, &block.heading);
            velocity = velocity.only(!braced) + (heading * velocity.dot(heading)).only(braced);
        }
        let speed = velocity.length();
        let finite = speed.is_finite();
        let moving = mask32x16::from_bitmask(simd, (block.present & !block.pinned).into()) & finite;
        let top_speed = load(simd, &block.top_speed);
        let velocity = (velocity * (top_speed / speed.max(top_speed))).only(moving);
        let before = block.offset;
        let offset = Pair::load(simd, &before)
            + velocity * splat(simd, self.scene.settings.time_step as f32);
        block.velocity = velocity.to_lanes();
        block.offset = offset.to_lanes();
        block.pressure = *(load(simd, &forces.radial)
            / (load(simd, &block.full_radius) * std::f32::consts::TAU));

        let near_wall = moving
            & (offset.length() + 2.0 * WALL_MARGIN as f32).simd_gt(load(simd, lists.clearance));
        let mut wall_stops = 0;
        for lane in lanes_in(near_wall.to_bitmask() as u16) {
            wall_stops += u64::from(guard::keep_on_floor(self.scene, block, lane, &before));
        }
        let zero = splat(simd, 0.0);
        Outcome {
            farthest_offset: Pair::load(simd, &block.offset).length().reduce_max(),
            wall_stops,
            calls: present.select(load(simd, &forces.calls), zero).reduce_sum() as u64,
            out_of_range: present
                .select(load(simd, &forces.out_of_range), zero)
                .reduce_sum() as u64,
            not_finite: lanes_in((present & !finite).to_bitmask() as u16)
                .next()
                .map(|lane| index * LANES + lane),
        }
    }

    #[inline(always)]
    fn find_forces<S: Simd>(
        &self,
        simd: S,
        (index, block): (usize, &BlockState),
        lists: &Lists<'_>,
        scratch: &mut StepScratch,
        forces: &mut Forces,
    ) {
        for (rows, needed) in [
            (&mut scratch.people, lists.people.len()),
            (&mut scratch.walls, lists.walls.len()),
        ] {
            if rows.len() < needed {
                rows.resize(needed, Encounters::default());
            }
        }
        let people = sense::people(
            simd,
            self.scene,
            (index * LANES, block),
            lists,
            self.records,
            &mut scratch.people,
        );
        let walls = sense::walls(simd, self.scene, block, lists, &mut scratch.walls);
        let sensed = Block {
            step: self.number,
            present: block.present,
            id: &block.id,
            positions: Positions(Some((&block.anchor, &block.offset))),
            velocity: &block.velocity,
            heading: &block.heading,
            desired_speed: &block.desired_speed,
            mass: &block.mass,
            radius: &block.radius,
            people: &scratch.people[..people],
            walls: &scratch.walls[..walls],
        };
        self.scene.model.forces(&sensed, forces);
    }

    /// Solves `(m + dt · drag) Δv = dt · force`, which is implicit in the person's own friction. In
    /// a crush too stiff for the step, `m` is raised to what is stable; forces at rest are unchanged.
    #[inline(always)]
    fn accelerate<S: Simd>(&self, simd: S, block: &BlockState, forces: &Forces) -> Pair<S> {
        let dt = self.scene.settings.time_step as f32;
        let mass = load(simd, &block.mass)
            .max(load(simd, &forces.stiffness) * (STABLE_MASS_PER_SLOPE * dt * dt));
        let per_mass = splat(simd, dt) / mass;
        let xx = load(simd, &forces.drag[0]) * per_mass + 1.0;
        let xy = load(simd, &forces.drag[1]) * per_mass;
        let yy = load(simd, &forces.drag[2]) * per_mass + 1.0;
        let mut kick = Pair::new(load(simd, &forces.x), load(simd, &forces.y)) * per_mass;
        if self.scene.settings.noise > 0.0 {
            let walking = load(simd, &block.desired_speed).simd_gt(0.0);
            kick = kick + self.noise(simd, block).only(walking);
        }
        let determinant = (xx * yy - xy * xy).max(xx + yy - 1.0);
        let change =
            Pair::new(yy * kick.x - xy * kick.y, xx * kick.y - xy * kick.x) * determinant.recip();
        Pair::load(simd, &block.velocity) + change
    }

    /// Uniform kicks, keyed by seed, step and person. A few steps of them are Gaussian.
    #[inline(always)]
    fn noise<S: Simd>(&self, simd: S, block: &BlockState) -> Pair<S> {
        let settings = &self.scene.settings;
        let key = split_mix(split_mix(settings.seed) ^ self.number);
        let bits = mix(mix(u32x16::load_array(simd, block.id) ^ key as u32) + (key >> 32) as u32);
        let scale = (settings.noise * (12.0 * settings.time_step).sqrt() / 65536.0) as f32;
        let x: Vector<S> = (bits >> 16).cast_signed().to_float();
        let y: Vector<S> = (bits & 0xffff).cast_signed().to_float();
        Pair::new((x - 32767.5) * scale, (y - 32767.5) * scale)
    }
}

/// Writes what neighbours will read of this block.
#[inline(always)]
pub(super) fn publish<S: Simd>(
    simd: S,
    scene: &Scene,
    block: &BlockState,
    lists: &Lists<'_>,
    records: &mut [Record; LANES],
) {
    let position = scene
        .fixed_point
        .shift(lists.anchor, Pair::load(simd, &block.offset));
    let velocity = Pair::load(simd, &block.velocity);
    let velocity_x = mask32x16::from_bitmask(simd, block.present.into())
        .select(velocity.x, splat(simd, f32::NAN));
    simd_math::to_records([position.x, position.y, velocity_x, velocity.y], records);
}

/// The finaliser of SplitMix64.
#[inline(always)]
fn split_mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// The finaliser of MurmurHash3, in lanes.
#[inline(always)]
fn mix<S: Simd>(value: u32x16<S>) -> u32x16<S> {
    let value = (value ^ (value >> 16)) * 0x85eb_ca6b;
    let value = (value ^ (value >> 13)) * 0xc2b2_ae35;
    value ^ (value >> 16)
}
