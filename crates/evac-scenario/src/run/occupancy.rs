//! Where there is room for one more body.

use std::collections::HashMap;

use rand_chacha::ChaCha8Rng;
use sfm_core::{DVec2, Period, Person};

use crate::layout::Group;
use crate::setup::Setup;

/// The bodies placed so far, in a grid.
pub(super) struct Occupancy {
    pub cell: f64,
    period: Period,
    /// The last body put into each cell.
    cells: HashMap<[i32; 2], u32, rustc_hash::FxBuildHasher>,
    /// The centre, the radius, and the body put into the same cell before.
    pub bodies: Vec<(DVec2, f64, Option<u32>)>,
}

impl Occupancy {
    /// For finding the bodies that come within `reach` m of a place, or within the largest radius.
    pub fn new(setup: &Setup, reach: f64) -> Self {
        let largest = setup
            .layout
            .groups
            .iter()
            .map(Group::largest_radius)
            .fold(0.1, f64::max);
        let cell = largest + reach.max(largest);
        Self {
            cell,
            period: setup.layout.floor.period(),
            cells: HashMap::default(),
            bodies: Vec::new(),
        }
    }

    pub fn insert(&mut self, centre: DVec2, radius: f64) {
        let earlier = self
            .cells
            .insert(self.cell_of(centre), self.bodies.len() as u32);
        self.bodies.push((centre, radius, earlier));
    }

    /// Moves `body` to a random free place and takes it. Returns whether one was found.
    pub fn scatter(
        &mut self,
        body: &mut Person,
        setup: &Setup,
        group: usize,
        attempts: usize,
        rng: &mut ChaCha8Rng,
    ) -> bool {
        let is_free = |&(point, cell): &(DVec2, u32)| {
            self.overlapping(point, body.radius).is_none()
                && setup.has_room_at(point, body.radius)
                && setup.out_of_reach(group, cell).is_none()
        };
        let found = (0..attempts)
            .filter_map(|_| setup.regions[group].draw(rng))
            .find(is_free)
            .map(|(point, _)| point);
        if let Some(position) = found {
            body.position = position;
            self.insert(position, body.radius);
        }
        found.is_some()
    }

    pub fn overlapping(&self, centre: DVec2, radius: f64) -> Option<usize> {
        let overlaps = |(_, other, theirs): &(usize, DVec2, f64)| {
            other.distance_squared(centre) < (radius + theirs).powi(2)
        };
        self.around(centre).find(overlaps).map(|(body, ..)| body)
    }

    /// The bodies within a cell of a place, and some more: the number, centre and radius of each.
    pub fn around(&self, place: DVec2) -> impl Iterator<Item = (usize, DVec2, f64)> {
        self.period.images().flat_map(move |shift| {
            let [column, row] = self.cell_of(place + shift);
            let cells = (0..9).map(move |index| {
                [
                    column.wrapping_add(index / 3 - 1),
                    row.wrapping_add(index % 3 - 1),
                ]
            });
            let chain = |cell| {
                std::iter::successors(self.cells.get(&cell).copied(), |&body| {
                    self.bodies[body as usize].2
                })
            };
            cells.flat_map(chain).map(move |body| {
                let (centre, radius, _) = self.bodies[body as usize];
                (body as usize, centre - shift, radius)
            })
        })
    }

    pub fn truncate(&mut self, count: usize) {
        for (centre, _, earlier) in self.bodies.split_off(count).into_iter().rev() {
            match earlier {
                Some(body) => self.cells.insert(self.cell_of(centre), body),
                None => self.cells.remove(&self.cell_of(centre)),
            };
        }
    }

    fn cell_of(&self, point: DVec2) -> [i32; 2] {
        ((point - self.period.origin) / self.cell)
            .floor()
            .as_ivec2()
            .to_array()
    }
}
