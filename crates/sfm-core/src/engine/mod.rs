//! The state of a crowd and the two things done to it: rebuilding its lists, and stepping.

mod advance;
mod cohort;
mod guard;
mod lanes;
mod lists;
mod scene;
mod sense;
mod strips;

use fearless_simd::{Level, dispatch};
use glam::DVec2;
use rayon::prelude::*;

pub(crate) use advance::Outcome;
pub(crate) use cohort::{Cohort, lanes_in, read, write};
pub(crate) use lanes::{Pair, Vector, load, ones, splat};
pub(crate) use scene::Scene;

use crate::LANES;
use advance::{Step, StepScratch, publish};
use cohort::Record;
use lists::{ListScratch, Lists, Survey};
use strips::{Cursor, Strips};

/// Lists reach this much further than the law, in m, and last until someone has moved half of it.
const SKIN: f64 = 0.4;
/// Below this many cohorts, waking another thread costs more than it saves.
const PARALLEL_COHORTS: usize = 128;
const SHARES_PER_THREAD: usize = 8;

#[derive(Debug, Default)]
struct Scratch {
    lists: ListScratch,
    step: StepScratch,
    outcome: Outcome,
}

#[derive(Debug)]
pub(crate) struct Engine {
    pub cohorts: Vec<Cohort>,
    previous: Vec<Cohort>,
    lists: Vec<Lists>,
    records: Vec<[Record; LANES]>,
    next_records: Vec<[Record; LANES]>,
    strips: Strips,
    /// One for each share of the work.
    scratch: Vec<Scratch>,
    level: Level,
}

impl Engine {
    pub fn new() -> Self {
        Self {
            cohorts: Vec::new(),
            previous: Vec::new(),
            lists: Vec::new(),
            records: Vec::new(),
            next_records: Vec::new(),
            strips: Strips::default(),
            scratch: Vec::new(),
            level: Level::new(),
        }
    }

    pub fn is_parallel(&self) -> bool {
        self.cohorts.len() >= PARALLEL_COHORTS && rayon::current_num_threads() > 1
    }

    pub fn has_outrun_lists(outcome: &Outcome) -> bool {
        f64::from(outcome.farthest_offset) > SKIN / 2.0
    }

    /// Hides a person from their neighbours at once. The next rebuild frees their place.
    pub fn remove(&mut self, place: usize) {
        self.cohorts[place / LANES].present &= !(1 << (place % LANES));
        if let Some(record) = self.records.as_flattened_mut().get_mut(place) {
            record[2] = f32::NAN;
        }
    }

    /// Sorts people by position and lists their surroundings. Returns each person's old place.
    pub fn rebuild(&mut self, scene: &Scene) -> &[u32] {
        self.reorder(scene);
        self.strips
            .index(&self.cohorts, &scene.walls.period, self.is_parallel());

        let (share, level) = (self.plan_shares(), self.level);
        let bodies = self.next_records.as_flattened();
        let survey = Survey {
            scene,
            strips: &self.strips,
            cohorts: &self.cohorts,
            bodies,
        };
        in_shares(
            share,
            &mut self.lists,
            &mut self.records,
            &mut self.scratch,
            |first, lists, records, scratch| {
                let mut cursor = Cursor::default();
                dispatch!(level, simd => {
                    for (index, (lists, records)) in (first..).zip(lists.iter_mut().zip(records)) {
                        survey.fill(simd, index, lists, &mut cursor, &mut scratch.lists);
                        publish(simd, scene, &survey.cohorts[index], lists, records);
                    }
                });
            },
        );
        &self.strips.order
    }

    pub fn step(&mut self, scene: &Scene, number: u64) -> Outcome {
        let (share, level) = (self.plan_shares(), self.level);
        let (step, lists) = (
            Step {
                scene,
                number,
                records: self.records.as_flattened(),
            },
            &self.lists,
        );
        in_shares(
            share,
            &mut self.cohorts,
            &mut self.next_records,
            &mut self.scratch,
            |first, cohorts, records, scratch| {
                let mut outcome = Outcome::default();
                dispatch!(level, simd => {
                    for (index, (cohort, records)) in (first..).zip(cohorts.iter_mut().zip(records)) {
                        outcome.merge(step.advance(simd, index, cohort, &lists[index], &mut scratch.step));
                        publish(simd, scene, cohort, &lists[index], records);
                    }
                });
                scratch.outcome = outcome;
            },
        );
        std::mem::swap(&mut self.records, &mut self.next_records);
        let mut total = Outcome::default();
        self.scratch
            .iter_mut()
            .for_each(|scratch| total.merge(std::mem::take(&mut scratch.outcome)));
        total
    }

    /// Leaves each person's radius and heading in `next_records`, which is free between steps.
    fn reorder(&mut self, scene: &Scene) {
        let period = &scene.walls.period;
        let parallel = self.is_parallel();
        self.strips.sort(
            &self.cohorts,
            period,
            self.lowest_corner(scene),
            scene.search_distance,
            parallel,
        );

        std::mem::swap(&mut self.cohorts, &mut self.previous);
        let count = self.strips.order.len().div_ceil(LANES);
        self.cohorts.resize_with(count, Cohort::default);
        self.lists.resize_with(count, Lists::default);
        self.records.resize(count, Default::default());
        self.next_records.resize(count, Default::default());
        let share = self.plan_shares();
        let (order, previous) = (&self.strips.order, &self.previous);
        in_shares(
            share,
            &mut self.cohorts,
            &mut self.next_records,
            &mut self.scratch,
            |first, cohorts, bodies, _| {
                for ((cohort, bodies), sources) in cohorts
                    .iter_mut()
                    .zip(bodies)
                    .zip(order.chunks(LANES).skip(first))
                {
                    *cohort = Cohort::default();
                    for (lane, &source) in (0..LANES).zip(sources) {
                        cohort.copy_lane(
                            lane,
                            &previous[source as usize / LANES],
                            source as usize % LANES,
                            period,
                        );
                        bodies[lane] = [
                            cohort.radius[lane],
                            cohort.heading[0][lane],
                            cohort.heading[1][lane],
                            0.0,
                        ];
                    }
                }
            },
        );
    }

    /// A point that nobody is left of or below.
    fn lowest_corner(&self, scene: &Scene) -> DVec2 {
        let lowest = |cohort: &Cohort| {
            lanes_in(cohort.present)
                .map(|lane| cohort.anchor[lane])
                .fold(DVec2::MAX, DVec2::min)
        };
        let low = self.cohorts.iter().map(lowest).fold(DVec2::MAX, DVec2::min) - 2.0;
        let period = &scene.walls.period;
        DVec2::select(period.length.cmpgt(DVec2::ZERO), period.origin, low)
    }

    /// The number of cohorts in each share of the work.
    fn plan_shares(&mut self) -> usize {
        let shares = if self.is_parallel() {
            rayon::current_num_threads() * SHARES_PER_THREAD
        } else {
            1
        };
        if self.scratch.len() < shares {
            self.scratch.resize_with(shares, Scratch::default);
        }
        self.cohorts.len().div_ceil(shares).max(1)
    }
}

/// Runs `work` on matching chunks of two slices, with the index of each chunk's first item.
fn in_shares<A: Send, B: Send>(
    share: usize,
    first: &mut [A],
    second: &mut [B],
    scratch: &mut [Scratch],
    work: impl Fn(usize, &mut [A], &mut [B], &mut Scratch) + Sync,
) {
    if first.len() <= share {
        return work(0, first, second, &mut scratch[0]);
    }
    let chunks = first
        .par_chunks_mut(share)
        .zip(second.par_chunks_mut(share))
        .zip(scratch)
        .with_max_len(1);
    chunks
        .enumerate()
        .for_each(|(index, ((first, second), scratch))| {
            work(index * share, first, second, scratch)
        });
}
