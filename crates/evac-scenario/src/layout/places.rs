//! From a point of the simulation to its place in the building and in pictures.

use geo::MultiPolygon;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use sfm_core::{DVec2, PersonState, RigidMove};

use super::stairs::Landing;
use super::{Building, Stair, Storey};
use crate::geometry::{Bounds, show};

/// Where somebody or something is in a building.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The index of the floor; on a stair, of the floor under which it is drawn.
    pub floor: usize,
    /// The index of the stair, if it is on one.
    pub stair: Option<usize>,
    /// In the floors' own coordinates, in m.
    pub position: DVec2,
    /// In m.
    pub elevation: f64,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Floor(usize),
    Landing { stair: usize, index: usize },
}

/// Empty for a single floor.
#[derive(Debug, Default)]
pub(super) struct Places(RTree<GeomWithData<Rectangle<[f64; 2]>, Part>>);

impl Places {
    pub fn new(storeys: &[Storey], stairs: &[Stair]) -> Self {
        let floors = storeys
            .iter()
            .enumerate()
            .map(|(index, storey)| (Bounds::of(&storey.tile), Part::Floor(index)));
        let landings = stairs.iter().enumerate().flat_map(|(stair, own)| {
            let landings = own.landings.iter().enumerate();
            landings.map(move |(index, landing)| {
                (
                    Bounds::of(&MultiPolygon(landing.surface())),
                    Part::Landing { stair, index },
                )
            })
        });
        Self(RTree::bulk_load(
            floors
                .chain(landings)
                .map(|(bounds, part)| GeomWithData::new(bounds.grown(0.2).into(), part))
                .collect(),
        ))
    }

    #[inline]
    fn part(&self, point: DVec2) -> Part {
        let found = (self.0.size() > 0)
            .then(|| self.0.locate_at_point(point.into()))
            .flatten();
        found.map_or(Part::Floor(0), |found| found.data)
    }
}

impl Building {
    /// Of a point of the simulation, or of a floor in a picture.
    pub fn place(&self, point: DVec2) -> Place {
        match self.places.part(point) {
            Part::Floor(floor) => {
                let Storey {
                    shift, elevation, ..
                } = self.storeys[floor];
                Place {
                    floor,
                    stair: None,
                    position: point - shift,
                    elevation,
                }
            }
            Part::Landing { stair, index } => {
                let landing = &self.stairs[stair].landings[index];
                let (position, elevation) = landing.in_building(point);
                Place {
                    floor: landing.floor,
                    stair: Some(stair),
                    position,
                    elevation,
                }
            }
        }
    }

    /// Such a point for a message, with its floor if there are several.
    pub fn show(&self, point: DVec2) -> String {
        let Place {
            floor,
            stair,
            position,
            ..
        } = self.place(point);
        let floor = &self.storeys[floor].name;
        match stair {
            _ if self.storeys.len() == 1 => show(position),
            None => format!("{} on the floor `{floor}`", show(position)),
            Some(stair) => format!(
                "{} on the stair `{}` below `{floor}`",
                show(position),
                self.stairs[stair].name
            ),
        }
    }

    #[inline]
    pub(crate) fn landing_at(&self, point: DVec2) -> Option<&Landing> {
        match self.places.part(point) {
            Part::Floor(_) => None,
            Part::Landing { stair, index } => Some(&self.stairs[stair].landings[index]),
        }
    }

    /// A person as pictures show them: somebody on a stair is behind its door on the floor above.
    #[inline]
    pub(crate) fn pictured(&self, mut person: PersonState) -> PersonState {
        if let Some(landing) = self.landing_at(person.position) {
            let pose = landing
                .pose()
                .then(&RigidMove::shift(self.storeys[landing.floor].shift));
            person.position = pose.point(person.position);
            (person.velocity, person.heading) = (
                pose.direction(person.velocity),
                pose.direction(person.heading),
            );
        }
        person
    }
}
