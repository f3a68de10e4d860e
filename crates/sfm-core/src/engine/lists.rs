//! The people and walls that a cohort may meet before the next rebuild.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};
use glam::DVec2;

use super::cohort::{Cohort, Record, lanes_in, write};
use super::strips::{Cursor, Strips};
use super::{Pair, SKIN, Scene, load, splat};
use crate::walls::Segment;
use crate::{ABSENT, LANES, Lanes};

/// The lists of consecutive cohorts, end to end, so that a step reads memory in order.
#[derive(Debug, Default)]
pub(super) struct ListStore {
    cohorts: usize,
    anchors: Vec<Anchors>,
    /// Each cohort's rows of people and of walls.
    rows: Vec<[Range<usize>; 2]>,
    people: Vec<PeopleRow>,
    opposition: Vec<Lanes>,
    walls: Vec<WallRow>,
}

/// One cohort's lists. Row `k` holds the k-th neighbour or wall of each person.
pub(super) struct Lists<'a> {
    /// In fixed point.
    pub anchor: &'a [[u32; LANES]; 2],
    /// The distance from each anchor to the nearest wall, or less, in m.
    pub clearance: &'a Lanes,
    pub people: &'a [PeopleRow],
    /// Empty if the model does not ask for it.
    pub opposition: &'a [Lanes],
    pub walls: &'a [WallRow],
}

#[derive(Debug, Default)]
#[repr(align(64))]
struct Anchors {
    fixed: [[u32; LANES]; 2],
    clearance: Lanes,
}

impl ListStore {
    /// Empties the store for this many cohorts.
    pub fn clear(&mut self, cohorts: usize) {
        self.cohorts = cohorts;
        self.anchors.clear();
        self.anchors.reserve_exact(cohorts);
        self.rows.clear();
        self.people.clear();
        self.opposition.clear();
        self.walls.clear();
    }

    /// Grows to what all the cohorts are likely to need. Doubling would waste a third of the
    /// engine's largest buffer.
    fn make_room(&mut self, rows: usize) {
        let needed = self.people.len() + rows;
        if needed > self.people.capacity() {
            let expected = needed * self.cohorts / self.anchors.len().max(1);
            self.people
                .reserve_exact(expected.max(needed) + expected / 16 - self.people.len());
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Lists<'_> {
        let [people, walls] = self.rows[index].clone();
        Lists {
            anchor: &self.anchors[index].fixed,
            clearance: &self.anchors[index].clearance,
            opposition: self.opposition.get(people.clone()).unwrap_or_default(),
            people: &self.people[people],
            walls: &self.walls[walls],
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct PeopleRow {
    pub place: [u32; LANES],
    /// The sum of the radii, and far below zero in a lane with no neighbour.
    pub touch: Lanes,
}

/// A segment in the frame of its face. A zeroed lane is never felt.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct WallRow {
    pub tangent: [Lanes; 2],
    /// The anchor's distance along the face and in front of it.
    pub anchor: [Lanes; 2],
    /// The distance along the face from the anchor to the face's end.
    pub remaining: Lanes,
    /// The previous face's tangent, or zero if the corner does not jut.
    pub incoming: [Lanes; 2],
}

#[derive(Debug, Default)]
pub(super) struct ListScratch {
    found: Vec<u32>,
    /// The segments in range that face the person.
    facing: Vec<Segment>,
    places: Vec<[u32; LANES]>,
}

pub(super) struct Survey<'a> {
    pub scene: &'a Scene,
    pub strips: &'a Strips,
    pub cohorts: &'a [Cohort],
    /// Everybody's radius and heading.
    pub bodies: &'a [Record],
}

impl Survey<'_> {
    /// Appends the lists of the cohort at `index`.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        index: usize,
        lists: &mut ListStore,
        cursor: &mut Cursor,
        scratch: &mut ListScratch,
    ) {
        let cohort = &self.cohorts[index];
        let own_places: [u32; LANES] = std::array::from_fn(|lane| (index * LANES + lane) as u32);
        let (mut anchors, first_row, first_wall) =
            (Anchors::default(), lists.people.len(), lists.walls.len());
        scratch.places.clear();
        for lane in lanes_in(cohort.present) {
            let point = cohort.anchor[lane];
            [anchors.fixed[0][lane], anchors.fixed[1][lane]] = self.scene.fixed_point.encode(point);
            let clearance = self.list_walls(
                cohort,
                lane,
                &mut lists.walls,
                first_wall,
                &mut scratch.facing,
            );
            anchors.clearance[lane] = clearance as f32;

            let mut count =
                self.strips
                    .search(simd, own_places[lane], point, cursor, &mut scratch.found);
            if !scratch.facing.is_empty() {
                count = self.keep_visible(
                    point,
                    clearance,
                    &mut scratch.found[..count],
                    &scratch.facing,
                );
            }
            if scratch.places.len() < count {
                scratch.places.resize(count, own_places);
            }
            for (row, &entry) in scratch.places.iter_mut().zip(&scratch.found[..count]) {
                row[lane] = self.strips.place(entry);
            }
        }

        lists.anchors.push(anchors);
        lists.make_room(scratch.places.len());
        lists.rows.push([
            first_row..first_row + scratch.places.len(),
            first_wall..lists.walls.len(),
        ]);
        for &place in &scratch.places {
            let [radius, heading_x, heading_y, _] = lane_math::gather(simd, self.bodies, &place);
            let nobody =
                u32x16::load_array(simd, place).simd_eq(u32x16::load_array(simd, own_places));
            let touch = nobody.select(splat(simd, -ABSENT), radius + load(simd, &cohort.radius));
            lists.people.push(PeopleRow {
                place,
                touch: *touch,
            });
            if self.scene.reach.opposition {
                let alignment =
                    Pair::new(heading_x, heading_y).dot(Pair::load(simd, &cohort.heading));

                lists.opposition.push(*(-alignment).max(0.0));
            }
        }
    }

    /// Fills one lane of the rows from `first_row` on, and returns the clearance.
    fn list_walls(
        &self,
        cohort: &Cohort,
        lane: usize,
        rows: &mut Vec<WallRow>,
        first_row: usize,
        facing: &mut Vec<Segment>,
    ) -> f64 {
        let Scene {
            grid,
            walls,
            wall_range,
            reach,
            ..
        } = self.scene;
        let point = cohort.anchor[lane];
        let nearby = grid
            .near(point)
            .iter()
            .map(|&index| &walls.segments[index as usize]);
        let mut least_square = wall_range * wall_range;
        facing.clear();
        for segment in nearby.clone() {
            let square = segment.nearest(point).distance_squared(point);
            least_square = least_square.min(square);
            if square < wall_range * wall_range && segment.local(point).y > 0.0 {
                facing.push(*segment);
            }
        }

        let range = reach.walls + f64::from(cohort.radius[lane]) + SKIN / 2.0;
        if least_square < range * range {
            for (row, segment) in (first_row..)
                .zip(nearby.filter(|segment| may_be_felt(segment, point, range, facing)))
            {
                if rows.len() == row {
                    rows.push(WallRow::default());
                }
                let (row, local) = (&mut rows[row], segment.local(point));
                write(&mut row.tangent, lane, segment.tangent);
                write(&mut row.anchor, lane, local);
                write(
                    &mut row.incoming,
                    lane,
                    segment.local_direction(segment.jutting.unwrap_or_default()),
                );
                row.remaining[lane] = (segment.length - local.x) as f32;
            }
        }
        least_square.sqrt()
    }

    /// Moves the entries that no wall hides to the front, and returns their number.
    fn keep_visible(
        &self,
        point: DVec2,
        clearance: f64,
        entries: &mut [u32],
        facing: &[Segment],
    ) -> usize {
        let mut kept = 0;
        for index in 0..entries.len() {
            let place = self.strips.place(entries[index]) as usize;
            let anchor = self.cohorts[place / LANES].anchor[place % LANES];
            let other = self
                .strips
                .position(entries[index], anchor, &self.scene.walls.period);
            entries[kept] = entries[index];
            let in_the_open = other.distance_squared(point) < clearance * clearance;
            kept +=
                usize::from(in_the_open || !facing.iter().any(|wall| wall.blocks(point, other)));
        }
        kept
    }
}

/// Whether the face or its corner can be a visible, locally nearest point before the next rebuild.
fn may_be_felt(segment: &Segment, point: DVec2, range: f64, facing: &[Segment]) -> bool {
    let nearest = segment.nearest(point);
    if nearest.distance_squared(point) > range * range {
        return false;
    }
    let local = segment.local(point);
    let felt_within = |slack: f64| {
        let face = local.y > -slack && (-slack..segment.length + slack).contains(&local.x);
        face || segment
            .jutting
            .is_some_and(|incoming| local.x < slack && incoming.dot(point - segment.start) > -slack)
    };
    if !felt_within(SKIN / 2.0) {
        return false;
    }
    // What is not felt yet may be just round a corner, and come into view as it begins to count.
    let short_of = if felt_within(0.0) { 1e-4 } else { SKIN };
    let end = nearest.move_towards(point, short_of);
    !facing.iter().any(|wall| wall.blocks(point, end))
}
