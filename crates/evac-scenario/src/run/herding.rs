//! Searching in smoke, after Helbing, Farkas and Vicsek (2000).

use rstar::RTree;
use rstar::primitives::GeomWithData;
use sfm_core::{DVec2, PersonState};

use crate::setup::{Floor, Smoke};

/// People turn back from a wall at this gap, in m.
const ARM_LENGTH: f64 = 0.4;

/// Everybody's place and heading at the last tick.
#[derive(Debug, Default)]
pub(super) struct Herd(RTree<GeomWithData<[f64; 2], DVec2>>);

impl Herd {
    pub fn new(people: impl Iterator<Item = PersonState>) -> Self {
        Self(RTree::bulk_load(
            people
                .map(|person| GeomWithData::new(person.position.to_array(), person.heading))
                .collect(),
        ))
    }

    /// A mix of the person's own direction, which walls reflect, and their neighbours' mean.
    pub fn direction(
        &self,
        floor: &Floor,
        smoke: &Smoke,
        person: &PersonState,
        bearing: &mut f32,
    ) -> DVec2 {
        let from_wall = floor
            .nearest_wall(person.position)
            .map(|wall| person.position - wall);
        let normal = from_wall
            .filter(|away| away.length() < person.radius + ARM_LENGTH)
            .map(DVec2::normalize_or_zero);
        let reflect = |direction: DVec2| {
            normal.map_or(direction, |normal| {
                direction - 2.0 * direction.dot(normal).min(0.0) * normal
            })
        };

        let own = reflect(DVec2::from_angle((*bearing).into()));
        *bearing = own.to_angle() as f32;
        let near = self
            .0
            .locate_within_distance(person.position.to_array(), smoke.herding_radius.powi(2));
        let (sum, count) = near.fold((DVec2::ZERO, 0.0), |(sum, count), other| {
            (sum + other.data, count + 1.0)
        });
        reflect(
            own.lerp(sum / f64::max(count, 1.0), smoke.herding)
                .try_normalize()
                .unwrap_or(own),
        )
    }
}
