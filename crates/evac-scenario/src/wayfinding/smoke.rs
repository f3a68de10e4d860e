//! Searching in smoke: along walls, through doorways, and with the herd (Helbing and others, 2000).

use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashSet;
use sfm_core::{DVec2, PersonState};

use crate::layout::{Floor, Smoke};
use crate::network::{Destination, Network, Portal};

/// People feel a wall at this gap, in m.
const ARM_LENGTH: f64 = 0.4;

/// Where somebody who searches would go by themselves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bearing {
    /// In radians.
    pub angle: f32,
    /// 1 if they keep walls on their right, −1 if on their left, and 0 until they meet one.
    pub hand: f32,
}

impl Bearing {
    pub fn new(angle: f64) -> Self {
        Self {
            angle: angle as f32,
            hand: 0.0,
        }
    }
}

/// Everybody's place and heading at the last tick.
#[derive(Debug, Default)]
pub(crate) struct Herd(RTree<GeomWithData<[f64; 2], DVec2>>);

impl Herd {
    pub fn new(people: impl Iterator<Item = PersonState>) -> Self {
        let headings =
            people.map(|person| GeomWithData::new(person.position.to_array(), person.heading));
        Self(RTree::bulk_load(headings.collect()))
    }

    /// A mix of the person's own direction and their neighbours' mean. A wall at hand turns it: along
    /// the wall if the person `follows_walls`, and else back, as in the published model.
    pub fn direction(
        &self,
        floor: &Floor,
        smoke: &Smoke,
        person: &PersonState,
        bearing: &mut Bearing,
        follows_walls: bool,
    ) -> DVec2 {
        let from_wall = floor
            .nearest_wall(person.position)
            .map(|wall| person.position - wall);
        let normal = from_wall
            .filter(|away| away.length() < person.radius + ARM_LENGTH)
            .map(DVec2::normalize_or_zero);
        let mut along_wall =
            |direction: DVec2| match normal.filter(|normal| normal.dot(direction) < -0.05) {
                Some(normal) if !follows_walls => direction.reflect(normal),
                Some(normal) => {
                    if bearing.hand == 0.0 {
                        bearing.hand = direction.perp_dot(normal).signum() as f32;
                    }
                    -normal.perp() * f64::from(bearing.hand)
                }
                None => direction,
            };
        let own = along_wall(DVec2::from_angle(bearing.angle.into()));
        let near = self
            .0
            .locate_within_distance(person.position.to_array(), smoke.herding_radius.powi(2));
        let (sum, count) = near.fold((DVec2::ZERO, 0.0), |(sum, count), other| {
            (sum + other.data, count + 1.0)
        });
        let mixed = own.lerp(sum / f64::max(count, 1.0), smoke.herding);
        let mixed = along_wall(mixed.try_normalize().unwrap_or(own));
        bearing.angle = own.to_angle() as f32;
        mixed
    }
}

/// The cells that each person has been in or has seen all of.
#[derive(Debug, Default)]
pub(crate) struct Explored(FxHashSet<(u64, u32)>);

impl Explored {
    /// Adds the cell that a person is in, and the others of that room that are within `sight` m.
    pub fn look_around(&mut self, network: &Network, person: &PersonState, cell: u32, sight: f64) {
        let is_seen = |portal: &Portal| {
            !network.is_doorway(portal) && network.extent_from(person.position, portal.to) < sight
        };
        self.0.extend(
            network
                .flood([cell], is_seen)
                .into_iter()
                .map(|cell| (person.id, cell)),
        );
    }

    /// Whether a portal leads to where a person has not been.
    pub fn is_new(&self, person: u64, portal: &Portal) -> bool {
        !self.0.contains(&(person, portal.to))
    }
}

/// Any portal for which a test holds.
pub(crate) struct AnyPortal<Test>(pub Test);

impl<Test: Fn(&Portal) -> bool> Destination for AnyPortal<Test> {
    fn ends_at(&self, portal: &Portal) -> bool {
        self.0(portal)
    }

    fn ignores_zones(&self) -> bool {
        true
    }
}
