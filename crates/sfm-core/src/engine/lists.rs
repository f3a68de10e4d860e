//! The people and walls that a block may meet before the next rebuild.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};
use glam::DVec2;

use super::block::{BlockState, Record, lanes_in, write};
use super::images::Image;
use super::sight::{may_be_felt, may_be_hidden};
use super::strips::{Cursor, Strips};
use super::{Pair, SKIN, Scene, load, splat};
use crate::walls::Segment;
use crate::{ABSENT, LANES, Lanes};

/// The lists of consecutive blocks, end to end, so that a step reads memory in order.
#[derive(Debug, Default)]
pub(super) struct ListStore {
    blocks: usize,
    anchors: Vec<Anchors>,
    /// Each block's rows of people and of walls.
    rows: Vec<[Range<usize>; 2]>,
    people: Vec<PeopleRow>,
    opposition: Vec<Lanes>,
    walls: Vec<WallRow>,
}

/// One block's lists. Row `k` holds the k-th neighbour or wall of each person.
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
    /// Empties the store for this many blocks.
    pub fn clear(&mut self, blocks: usize) {
        self.blocks = blocks;
        self.anchors.clear();
        self.anchors.reserve_exact(blocks);
        self.rows.clear();
        self.people.clear();
        self.opposition.clear();
        self.walls.clear();
    }

    /// Grows to what all the blocks are likely to need. Doubling would waste a third of the
    /// engine's largest buffer.
    fn make_room(&mut self, rows: usize) {
        let needed = self.people.len() + rows;
        if needed > self.people.capacity() {
            let expected = needed * self.blocks / self.anchors.len().max(1);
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
    /// The segments that could come within reach.
    close: Vec<Segment>,
    places: Vec<[u32; LANES]>,
}

pub(super) struct Survey<'a> {
    pub scene: &'a Scene,
    pub strips: &'a Strips,
    pub blocks: &'a [BlockState],
    /// Everybody's radius and heading.
    pub bodies: &'a [Record],
    pub images: &'a [Image],
}

impl Survey<'_> {
    /// Appends the lists of the block at `index`.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        index: usize,
        lists: &mut ListStore,
        cursor: &mut Cursor,
        scratch: &mut ListScratch,
    ) {
        let block = &self.blocks[index];
        let own_places: [u32; LANES] = std::array::from_fn(|lane| (index * LANES + lane) as u32);
        let (mut anchors, first_row, first_wall) =
            (Anchors::default(), lists.people.len(), lists.walls.len());
        scratch.places.clear();
        for lane in lanes_in(block.present) {
            let point = block.anchor[lane];
            [anchors.fixed[0][lane], anchors.fixed[1][lane]] = self.scene.fixed_point.encode(point);
            let clearance = self.list_walls(block, lane, &mut lists.walls, first_wall, scratch);
            anchors.clearance[lane] = clearance as f32;

            let mut count =
                self.strips
                    .search(simd, own_places[lane], point, cursor, &mut scratch.found);
            if !scratch.facing.is_empty() || !self.images.is_empty() {
                count =
                    self.keep_visible(simd, point, &mut scratch.found[..count], &scratch.facing);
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
            let [radius, heading_x, heading_y, _] = simd_math::gather(simd, self.bodies, &place);
            let nobody =
                u32x16::load_array(simd, place).simd_eq(u32x16::load_array(simd, own_places));
            let touch = nobody.select(splat(simd, -ABSENT), radius + load(simd, &block.radius));
            lists.people.push(PeopleRow {
                place,
                touch: *touch,
            });
            if self.scene.reach.opposition {
                let alignment =
                    Pair::new(heading_x, heading_y).dot(Pair::load(simd, &block.heading));

                lists.opposition.push(*(-alignment).max(0.0));
            }
        }
    }

    /// Fills one lane of the rows from `first_row` on, and returns the clearance.
    fn list_walls(
        &self,
        block: &BlockState,
        lane: usize,
        rows: &mut Vec<WallRow>,
        first_row: usize,
        scratch: &mut ListScratch,
    ) -> f64 {
        let Scene {
            grid,
            walls,
            wall_range,
            reach,
            ..
        } = self.scene;
        let point = block.anchor[lane];
        let nearby = grid
            .near(point)
            .iter()
            .map(|&index| &walls.segments[index as usize]);
        let mut least_square = wall_range * wall_range;
        let range = reach.walls + f64::from(block.radius[lane]) + SKIN / 2.0;
        let ListScratch { facing, close, .. } = scratch;
        facing.clear();
        close.clear();
        for segment in nearby {
            let square = segment.nearest(point).distance_squared(point);
            least_square = least_square.min(square);
            if square < wall_range * wall_range && segment.local(point).y > 0.0 {
                facing.push(*segment);
            }
            if square <= range * range {
                close.push(*segment);
            }
        }

        for (row, segment) in (first_row..).zip(
            close
                .iter()
                .filter(|segment| may_be_felt(segment, point, facing)),
        ) {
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
        least_square.sqrt()
    }

    /// Moves the entries that no wall hides to the front, and returns their number.
    #[inline(always)]
    fn keep_visible<S: Simd>(
        &self,
        simd: S,
        point: DVec2,
        entries: &mut [u32],
        facing: &[Segment],
    ) -> usize {
        let mut kept = 0;
        for first in (0..entries.len()).step_by(LANES) {
            let batch = first..entries.len().min(first + LANES);
            let ways = Pair::load(simd, &self.strips.ways_to(&entries[batch.clone()], point));
            let (doubtful, hidden) = may_be_hidden(point, ways, facing);
            for index in batch {
                let entry = entries[index];
                entries[kept] = entry;
                let image =
                    (self.strips.place(entry) as usize).checked_sub(self.blocks.len() * LANES);
                kept += usize::from(match image {
                    Some(image) => self.images[image].is_seen_from(self.scene, point, facing),
                    None if doubtful >> (index - first) & 1 == 0 => true,
                    None => hidden >> (index - first) & 1 == 0 && self.sees(point, entry, facing),
                });
            }
        }
        kept
    }

    fn sees(&self, point: DVec2, entry: u32, facing: &[Segment]) -> bool {
        let place = self.strips.place(entry) as usize;
        let anchor = self.blocks[place / LANES].anchor[place % LANES];
        let other = self
            .strips
            .position(entry, anchor, &self.scene.walls.period);
        !facing.iter().any(|wall| wall.blocks(point, other))
    }
}
