//! The `[[groups]]` tables: how many people, where, like what, and bound for where.

use std::sync::Arc;

use geo::{Area, BooleanOps, MultiPolygon};
use sfm_core::{DVec2, MAX_PEOPLE};

use super::pieces::on_one_side;
use super::profiles::{Profile, profiles, shares};
use super::{Building, Exit, Floor, Roster, index_of};
use crate::error::{Error, within};
use crate::geometry::{Bounds, checked_point};
use crate::model::Model;
use crate::spec::{Distribution, ExitChoice, GroupSpec, ScenarioSpec, WaypointSpec};

/// A place to pass on the way out.
#[derive(Clone, Debug, PartialEq)]
pub enum Waypoint {
    /// Reached within [`Waypoint::REACH`], or from further off in a crowd. In a doorway, it stands
    /// for all of the doorway.
    Point(DVec2),
    /// Reached by entering it.
    Area(MultiPolygon),
}

impl Waypoint {
    /// In m.
    pub const REACH: f64 = 0.75;

    /// Where it is reached by someone who is alone.
    pub fn area(&self) -> MultiPolygon {
        match self {
            Self::Point(point) => crate::geometry::disc(*point, Self::REACH).into(),
            Self::Area(area) => area.clone(),
        }
    }
}

/// People who start in one place and are alike.
#[derive(Debug)]
pub struct Group {
    /// As given, or `group 1` and so on.
    pub name: String,
    /// The number of people.
    pub count: usize,
    /// Where they are placed at random; the whole floor if there are no `positions` either.
    pub area: Option<MultiPolygon>,
    /// Where each stands, if that is given.
    pub positions: Vec<DVec2>,
    /// Who appears when and where, if that is given.
pub roster: Arc<Roster>,
/// For a source, the people who enter per second.
    pub rate: Option<f64>,
    /// The places to pass, in order.
    pub waypoints: Vec<Waypoint>,
    pub(crate) key: String,
    pub(crate) profiles: Vec<Profile>,
    pub(crate) goal: Goal,
    pub(crate) smoke: Option<Smoke>,
/// The broadest body that the roster gives a size, in m, or 0.
listed_radius: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Goal {
    Choose(ExitChoice),
    /// Exits with their shares of the people, who take the quickest once theirs has closed.
    Exits(Vec<(usize, f64)>),
    Direction(DVec2),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Smoke {
    pub visibility: f64,
    pub herding: f64,
    pub herding_radius: f64,
}

impl Group {
    /// The radius of the broadest body that the group may hold, in m.
    pub fn largest_radius(&self) -> f64 {
        self.profiles
            .iter()
            .map(|profile| profile.radius.most).fold(self.listed_radius, f64::max)
    }

    /// The narrowest gap that everybody in the group gets through, in m.
    pub fn narrowest_gap(&self) -> f64 {
        let gaps = self
            .profiles
            .iter()
            .map(|profile| profile.build.narrowest_gap(profile.radius.most.max(self.listed_radius)));
        gaps.fold(0.0, f64::max)
    }

    /// Whether its people are placed at random.
pub fn is_scattered(&self) -> bool {
self.positions.is_empty() && self.roster.people.is_empty()
}

/// The highest speed that anybody in it may want, in m/s.
pub(crate) fn top_speed(&self) -> f64 {
let listed = self.roster.people.iter().filter_map(|person| person.desired_speed);
self.profiles.iter().map(|profile| profile.desired_speed.most).chain(listed).fold(0.0, f64::max)
}

pub(crate) fn smallest_radius(&self) -> f64 {
        self.profiles
            .iter()
            .map(|profile| profile.radius.least)
            .fold(f64::INFINITY, f64::min)
    }

    /// The listed groups, or else those of the drawing.
    pub(super) fn all(
        scenario: &ScenarioSpec,
        building: &Building, model: &Model, roster: impl Fn(usize, &GroupSpec) -> Result<Arc<Roster>, Error>, ) -> Result<Vec<Self>, Error> {
let Building { floor, exits, .. } = building;
        super::check_count("groups", scenario.groups.len().max(floor.plan.groups.len()))?;
        let context = Context {
            scenario,
            floor,
            exits,
            model,
        };
        let mut groups: Vec<Self> = scenario
            .groups
            .iter()
            .enumerate()
            .map(|(index, spec)| context.group(index, spec, None, roster(index, spec)?))
            .collect::<Result<_, _>>()?;
        for (index, drawn) in floor
            .plan
            .groups
            .iter()
            .enumerate()
            .filter(|_| scenario.groups.is_empty())
        {
            if drawn.count.is_none() {
                let cause = format!(
                    "the drawing does not say how many people start in `{}`; write number=20 inside it on a `parameters` layer, or list [[groups]] in the scenario",
                    drawn.name
                );
                let bounds = Bounds::of(&drawn.area);
                return Err(Error::invalid_at(
                    "floor.file",
                    bounds.low.midpoint(bounds.high),
                    cause,
                ));
            }
            let spec = GroupSpec {
                name: Some(drawn.name.clone()),
                count: drawn.count,
                radius: drawn.radius.map(Distribution::Fixed),
                desired_speed: drawn.desired_speed.map(Distribution::Fixed),
                ..GroupSpec::default()
            };
            groups.push(context.group(index, &spec, Some(drawn.area.clone()), Arc::default())?);
        }
        match groups
            .iter()
            .fold(0usize, |total, group| total.saturating_add(group.count))
        {
            0 => Err(Error::invalid(
                "groups",
                "there is nobody on the floor; add [[groups]] with a `count`",
            )),
            total if total > MAX_PEOPLE => Err(Error::invalid(
                "groups",
                format!("there are {total} people, and the limit is {MAX_PEOPLE}"),
            )),
            _ => Ok(groups),
        }
    }
}

struct Context<'a> {
    scenario: &'a ScenarioSpec,
    floor: &'a Floor,
    exits: &'a [Exit],
    model: &'a Model,
}

impl Context<'_> {
    fn group(
        &self,
        index: usize,
        spec: &GroupSpec,
        drawn_area: Option<MultiPolygon>, roster: Arc<Roster>,
    ) -> Result<Group, Error> {
        let key = format!("groups.{index}");
        let area = super::rooms::area_of(&key, &spec.area, &spec.room, self.floor)?.or(drawn_area);
        if let Some(area) = &area {
            self.floor.check_on_floor(format!("{key}.area"), area)?;
        }
        let position = |(number, point): (usize, &[f64; 2])| {
            checked_point(format!("{key}.positions.{number}"), *point)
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
let is_alone = (spec.count, spec.density, spec.rate) == (None, None, None) && spec.positions.is_none() && area.is_none();
let cause = "`people` and `recording` go without `count`, `density`, `positions`, `area`, `room` and `rate`";
is_alone.then_some(roster.people.len()).ok_or_else(|| Error::invalid(&key, cause))?
}
(Some(count), None, None) => count,
            (None, Some(density), None) => {
                let size_of = |floor: &MultiPolygon| {
                    area.as_ref().map_or_else(
                        || floor.unsigned_area(),
                        |area| area.intersection(floor).unsigned_area(),
                    )
                };
                let outside = self.exits.iter().filter(|exit| !exit.run_off.0.is_empty());
                let outside = outside
                    .map(|exit| size_of(&exit.run_off.difference(&self.floor.plan.walkable)));
                let size = size_of(&self.floor.walkable) - outside.sum::<f64>();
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
        let waypoint =
            |(number, waypoint)| self.waypoint(&format!("{key}.waypoints.{number}"), waypoint);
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
listed_radius: roster.people.iter().filter_map(|person| person.radius).fold(0.0, f64::max),
roster,
            key,
        })
    }

    fn waypoint(&self, key: &str, spec: &WaypointSpec) -> Result<Waypoint, Error> {
        let waypoint = match spec {
            WaypointSpec::Point(point) => Waypoint::Point(checked_point(key, *point)?),
            WaypointSpec::Area(text) => Waypoint::Area(text.to_area(key)?),
        };
        self.floor.check_on_floor(key, &waypoint.area())?;
        let Waypoint::Area(area) = waypoint else {
            return Ok(waypoint);
        };
        let mut reachable = Vec::new();
        for part in &area {
            reachable.extend(
                on_one_side(key, part, self.floor)?
                    .into_iter()
                    .flat_map(|piece| piece.area),
            );
        }
        Ok(Waypoint::Area(MultiPolygon(reachable)))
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
                let names = || self.exits.iter().map(|exit| exit.name.as_str());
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
