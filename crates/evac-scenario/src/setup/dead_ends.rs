//! Why somebody has no way out.

use sfm_core::DVec2;

use super::Setup;
use crate::Error;
use crate::geometry::Segment;
use crate::layout::{Building, Exit, Group};
use crate::network::{NONE, Target};

impl Exit {
    /// Why a body that needs a gap of this width, in m, cannot enter it; none if it can.
    pub fn obstruction(&self, building: &Building, gap: f64) -> Option<String> {
        let floor = &building.floor;
        let (name, first) = (&self.name, self.entries.first()?.at(0.5));
        let is_door = !self.door.is_empty();
        let width = self.entries.iter().map(Segment::length).fold(0.0, f64::max);
        if is_door && width < gap {
            return Some(format!(
                "the exit `{name}` at {} is {width:.2} m wide, which is narrower than their bodies need ({gap:.2} m)",
                building.show(first)
            ));
        }
        let has_room = |entry: &Segment| {
            let steps = (entry.length() / 0.02).ceil().clamp(1.0, 500.0);
            let before = |step: u32| entry.at(f64::from(step) / steps) - entry.normal() * 0.01;
            (0..=steps as u32).any(|step| floor.clearance(before(step)) >= gap / 2.0 - 0.01)
        };
        (!self.entries.iter().any(has_room)).then(|| {
            format!("walls or obstacles leave the exit `{name}` at {} narrower than their bodies need ({gap:.2} m)", building.show(first))
        })
    }
}

impl Setup {
    /// The fault of a group that starts at `point` and cannot get to the `target`, which is
    /// `unreached` in words and is made of these `exits`.
    pub(super) fn dead_end(
        &self,
        key: &str,
        group: &Group,
        point: DVec2,
        unreached: &str,
        target: &Target,
        exits: &[Exit],
    ) -> Error {
        let (gap, floor) = (group.narrowest_gap(), &self.layout.floor);
        let open = exits.iter().filter(|exit| exit.schedule.is_ever_open());
        let obstructions: Option<Vec<String>> = open
            .map(|exit| exit.obstruction(&self.layout, gap))
            .collect();
        let cell = self.network.cell_of(self.network.locate(point, NONE));
        let widest = target.widest_from(&self.network, cell);
        let part = floor
            .walkable
            .iter()
            .find(|part| geo::Intersects::intersects(*part, &geo::Point::from(point.to_array())));
        let is_connected =
            |exit: &Exit| part.is_some_and(|part| geo::Intersects::intersects(part, &exit.area));
        let level = self.layout.place(point).floor;
        let mut stairs = self
            .layout
            .stairs
            .iter()
            .filter(|stair| stair.schedule.is_ever_open());
        let has_way_off = stairs.any(|stair| stair.doors.iter().any(|door| door.floor == level))
            || self
                .layout
                .exits
                .iter()
                .any(|exit| self.layout.place(exit.bounds.centre()).floor == level);
        let cause = match obstructions.and_then(|all| all.into_iter().next()) {
            Some(obstruction) => format!("{obstruction}; widen it"),
            None if widest > 0.0 => format!(
                "the widest way has a gap of {widest:.2} m, which is narrower than their bodies need ({gap:.2} m); widen it"
            ),
            None if self.layout.storeys.len() > 1 && !has_way_off => {
                "its floor has no exit and no open stair; give it one".to_owned()
            }
            None if self.layout.storeys.len() > 1 => format!(
                "every way there has a closed door or stair, a blocked zone, a wall, or a gap narrower than their bodies need ({gap:.2} m), or no stair leads there; open one"
            ),
            None if !exits.is_empty() && !exits.iter().any(is_connected) => {
                "the place is walled in; open it".to_owned()
            }
            None => format!(
                "every way has a door that is closed or one-way, a blocked zone, a wall, or a gap narrower than their bodies need ({gap:.2} m); open one"
            ),
        };
        let cause = format!(
            "{unreached} be reached from {}, where people of `{}` start: {cause}, or let the group start elsewhere",
            self.layout.show(point),
            group.name,
        );
        Error::invalid_at(key, point, cause)
    }
}
