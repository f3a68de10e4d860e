//! From a `[[groups]]` table to its group.

use std::sync::Arc;

use geo::{Area, BooleanOps, MultiPolygon};
use sfm_core::DVec2;

use super::pieces::on_one_side;
use super::profiles::{profiles, shares};
use super::storeys::{floor_of, on_floor};
use super::{Building, Goal, Group, Roster, Smoke, Waypoint, index_of};
use crate::error::{Error, within};
use crate::geometry::{Shift, checked_point};
use crate::model::Model;
use crate::spec::{GroupSpec, ScenarioSpec, WaypointSpec};

pub(super) struct Context<'a> {
    pub scenario: &'a ScenarioSpec,
    pub building: &'a Building,
    pub model: &'a Model,
}

impl Context<'_> {
    pub fn group(
        &self,
        index: usize,
        spec: &GroupSpec,
        drawn_area: Option<MultiPolygon>,
        roster: Arc<Roster>,
    ) -> Result<Group, Error> {
        let key = format!("groups.{index}");
        let storeys = &self.building.storeys;
        // The rows of a list may each name their own.
        let level = if spec.people.is_some() && spec.floor.is_none() {
            0
        } else {
            floor_of(&key, spec.floor.as_ref(), storeys)?
        };
        let (floor, shift) = (&storeys[level].floor, storeys[level].shift);
        let mut area = on_floor(storeys, level, || {
            let area = super::rooms::area_of(&key, &spec.area, &spec.room, floor)?.or(drawn_area);
            area.iter()
                .try_for_each(|area| floor.check_on_floor(format!("{key}.area"), area))?;
            Ok(area)
        })?;
        let own_floor = || {
            area.as_ref().map_or_else(
                || floor.walkable.clone(),
                |area| area.intersection(&floor.walkable),
            )
        };
        let position = |(number, point): (usize, &[f64; 2])| {
            let key = format!("{key}.positions.{number}");
            let point = checked_point(&key, *point)?;
            // Beyond its own floor it might lie on the next.
            let is_astray = storeys.len() > 1 && !floor.outline.contains(point);
            let cause = format!(
                "the person at {} is inside a wall or off the floor",
                crate::geometry::show(point)
            );
            on_floor(storeys, level, || {
                if is_astray {
                    Err(Error::invalid_at(key, point, cause))
                } else {
                    Ok(point + shift)
                }
            })
        };
        let positions: Vec<DVec2> = spec
            .positions
            .iter()
            .flatten()
            .enumerate()
            .map(position)
            .collect::<Result<_, _>>()?;
        let count = match (spec.count, spec.density, &spec.positions) {
            _ if spec.people.is_some() || spec.recording.is_some() => {
                let is_alone = (spec.count, spec.density, spec.rate) == (None, None, None)
                    && spec.positions.is_none()
                    && area.is_none();
                let cause = "`people` and `recording` go without `count`, `density`, `positions`, `area`, `room` and `rate`";
                is_alone
                    .then_some(roster.people.len())
                    .ok_or_else(|| Error::invalid(&key, cause))?
            }
            (Some(count), None, None) => count,
            (None, Some(density), None) => {
                let size = own_floor().unsigned_area();
                (within(format!("{key}.density"), density, 0.0..=20.0)? * size).round() as usize
            }
            (count, None, Some(_))
                if count.is_none_or(|count| count == positions.len())
                    && area.is_none()
                    && spec.rate.is_none() =>
            {
                positions.len()
            }
            (_, _, Some(_)) => {
                return Err(Error::invalid(
                    key,
                    "`positions` goes without `area`, `room`, `density`, `rate` and a different `count`",
                ));
            }
            _ => {
                return Err(Error::invalid(
                    key,
                    "give exactly one of `count`, `density`, `positions`, `people` and `recording`",
                ));
            }
        };
        let waypoint = |(number, waypoint)| {
            self.waypoint(&format!("{key}.waypoints.{number}"), waypoint, level)
        };
        if storeys.len() > 1 && positions.is_empty() && roster.people.is_empty() {
            let mut own = own_floor();
            own.shift(shift);
            area = Some(own);
        }
        Ok(Group {
            name: spec
                .name
                .clone()
                .unwrap_or_else(|| format!("group {}", index + 1)),
            count,
            area,
            positions,
            rate: spec
                .rate
                .map(|rate| within(format!("{key}.rate"), rate, 1e-4..=1e5))
                .transpose()?,
            waypoints: spec
                .waypoints
                .iter()
                .enumerate()
                .map(waypoint)
                .collect::<Result<_, _>>()?,
            profiles: profiles(&key, spec, &self.scenario.populations, self.model)?,
            goal: self.goal(&key, spec)?,
            smoke: smoke(&key, spec)?,
            listed_radius: roster
                .people
                .iter()
                .filter_map(|person| person.radius)
                .fold(0.0, f64::max),
            roster,
            key,
        })
    }

    fn waypoint(&self, key: &str, spec: &WaypointSpec, level: usize) -> Result<Waypoint, Error> {
        let storeys = &self.building.storeys;
        let (floor, shift) = (&storeys[level].floor, storeys[level].shift);
        match spec {
            WaypointSpec::OnFloor { floor, at } => {
                self.waypoint(key, at, floor_of(key, Some(floor), storeys)?)
            }
            WaypointSpec::Point(point) => on_floor(storeys, level, || {
                let point = checked_point(key, *point)?;
                floor.check_on_floor(key, &Waypoint::Point(point).area())?;
                Ok(Waypoint::Point(point + shift))
            }),
            WaypointSpec::Area(text) => on_floor(storeys, level, || {
                let (area, mut reachable) = (text.to_area(key)?, MultiPolygon(Vec::new()));
                floor.check_on_floor(key, &area)?;
                for part in &area {
                    reachable.0.extend(
                        on_one_side(key, part, floor)?
                            .into_iter()
                            .flat_map(|piece| piece.area),
                    );
                }
                reachable.shift(shift);
                Ok(Waypoint::Area(reachable))
            }),
        }
    }

    fn goal(&self, key: &str, spec: &GroupSpec) -> Result<Goal, Error> {
        match (&spec.exit, spec.exit_choice, spec.direction) {
            (None, None, Some(direction))
                if spec.waypoints.is_empty() && spec.visibility.is_none() =>
            {
                let key = format!("{key}.direction");
                checked_point(&key, direction)?
                    .try_normalize()
                    .map(Goal::Direction)
                    .ok_or_else(|| Error::invalid(key, "has no length"))
            }
            (_, _, Some(_)) => Err(Error::invalid(
                key,
                "`direction` goes without `exit`, `exit_choice`, `waypoints` and `visibility`",
            )),
            (Some(_), Some(_), None) => Err(Error::invalid(
                key,
                "give `exit` or `exit_choice`, not both",
            )),
            (Some(mix), None, None) => {
                let key = format!("{key}.exit");
                let names = || self.building.exits.iter().map(|exit| exit.name.as_str());
                let shares = shares(&key, mix)?.into_iter();
                let exits =
                    shares.map(|(name, share)| Ok((index_of(&key, "exit", name, names())?, share)));
                exits.collect::<Result<_, _>>().map(Goal::Exits)
            }
            (None, choice, None) => Ok(Goal::Choose(choice.unwrap_or_default())),
        }
    }
}

fn smoke(key: &str, spec: &GroupSpec) -> Result<Option<Smoke>, Error> {
    let Some(visibility) = spec.visibility else {
        let herds = spec.herding.or(spec.herding_radius).is_some();
        return if herds {
            Err(Error::invalid(
                key,
                "`herding` needs a `visibility`: people who know the way do not follow others",
            ))
        } else {
            Ok(None)
        };
    };
    Ok(Some(Smoke {
        visibility: within(format!("{key}.visibility"), visibility, 0.1..=f64::INFINITY)?,
        herding: within(
            format!("{key}.herding"),
            spec.herding.unwrap_or(0.0),
            0.0..=1.0,
        )?,
        herding_radius: within(
            format!("{key}.herding_radius"),
            spec.herding_radius.unwrap_or(5.0),
            0.1..=50.0,
        )?,
    }))
}
