//! The `[[groups]]` tables: how many people, where, like what, and bound for where.

use geo::{Area, BooleanOps, MultiPolygon};
use sfm_core::{DVec2, MAX_PEOPLE};

use super::layout::{check_on_floor, index_of_exit};
use super::{Exit, Floor, Model, Profile};
use crate::error::{Error, within};
use crate::file::{Distribution, ExitChoice, GroupKeys, ScenarioKeys, Waypoint};
use crate::geometry::{Bounds, checked_point, disc, parse_area};

/// A waypoint given as a point is reached within this distance, in m.
const WAYPOINT_RADIUS: f64 = 0.75;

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
    /// For a source, the people who enter per second.
    pub rate: Option<f64>,
    /// The areas to pass, in order.
    pub waypoints: Vec<MultiPolygon>,
    pub(crate) key: String,
    pub(crate) profiles: Vec<Profile>,
    pub(crate) goal: Goal,
    pub(crate) smoke: Option<Smoke>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    Choose(ExitChoice),
    /// While it is open; the quickest after that.
    Exit(usize),
    Direction(DVec2),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Smoke {
    pub visibility: f64,
    pub herding: f64,
    pub herding_radius: f64,
}

impl Group {
    /// The radius of the broadest body that the group may hold, in m. Its routes fit that body.
    pub fn largest_radius(&self) -> f64 {
        self.profiles
            .iter()
            .map(|profile| profile.radius.most)
            .fold(0.0, f64::max)
    }

    pub(crate) fn smallest_radius(&self) -> f64 {
        self.profiles
            .iter()
            .map(|profile| profile.radius.least)
            .fold(f64::INFINITY, f64::min)
    }

    /// The listed groups, or else those of the drawing.
    pub(super) fn all(
        scenario: &ScenarioKeys,
        floor: &Floor,
        exits: &[Exit],
        model: &Model,
    ) -> Result<Vec<Self>, Error> {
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
            .map(|(index, keys)| context.group(index, keys, None))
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
            let keys = GroupKeys {
                name: Some(drawn.name.clone()),
                count: drawn.count,
                radius: drawn.radius.map(Distribution::Fixed),
                desired_speed: drawn.desired_speed.map(Distribution::Fixed),
                ..GroupKeys::default()
            };
            groups.push(context.group(index, &keys, Some(drawn.area.clone()))?);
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

pub(super) struct Context<'a> {
    pub scenario: &'a ScenarioKeys,
    floor: &'a Floor,
    exits: &'a [Exit],
    pub model: &'a Model,
}

impl Context<'_> {
    fn group(
        &self,
        index: usize,
        keys: &GroupKeys,
        drawn_area: Option<MultiPolygon>,
    ) -> Result<Group, Error> {
        let key = format!("groups.{index}");
        let area = keys
            .area
            .as_ref()
            .map(|text| parse_area(format!("{key}.area"), text))
            .transpose()?
            .or(drawn_area);
        if let Some(area) = &area {
            check_on_floor(format!("{key}.area"), area, Bounds::of(area), self.floor)?;
        }
        let position = |(number, point): (usize, &Vec<f64>)| match point[..] {
            [x, y] => checked_point(format!("{key}.positions.{number}"), [x, y]),
            _ => Err(Error::invalid(
                format!("{key}.positions.{number}"),
                format!(
                    "expected [x, y] with decimal points, and found {} numbers",
                    point.len()
                ),
            )),
        };
        let positions: Vec<DVec2> = keys
            .positions
            .iter()
            .flatten()
            .enumerate()
            .map(position)
            .collect::<Result<_, _>>()?;
        let count = match (keys.count, keys.density, &keys.positions) {
            (Some(count), None, None) => count,
            (None, Some(density), None) => {
                let walkable = &self.floor.walkable;
                let size = area.as_ref().map_or_else(
                    || walkable.unsigned_area(),
                    |area| area.intersection(walkable).unsigned_area(),
                );
                (within(format!("{key}.density"), density, 0.0..=20.0)? * size).round() as usize
            }
            (count, None, Some(_))
                if count.is_none_or(|count| count == positions.len())
                    && area.is_none()
                    && keys.rate.is_none() =>
            {
                positions.len()
            }
            (_, _, Some(_)) => {
                return Err(Error::invalid(
                    key,
                    "`positions` goes without `area`, `density`, `rate` and a different `count`",
                ));
            }
            _ => {
                return Err(Error::invalid(
                    key,
                    "give exactly one of `count`, `density` and `positions`",
                ));
            }
        };
        let waypoint = |(number, waypoint): (usize, &Waypoint)| match waypoint {
            Waypoint::Point(point) => Ok(disc(
                checked_point(format!("{key}.waypoints.{number}"), *point)?,
                WAYPOINT_RADIUS,
            )
            .into()),
            Waypoint::Area(text) => parse_area(format!("{key}.waypoints.{number}"), text),
        };
        Ok(Group {
            name: keys
                .name
                .clone()
                .unwrap_or_else(|| format!("group {}", index + 1)),
            count,
            area,
            positions,
            rate: keys
                .rate
                .map(|rate| within(format!("{key}.rate"), rate, 1e-4..=1e5))
                .transpose()?,
            waypoints: keys
                .waypoints
                .iter()
                .enumerate()
                .map(waypoint)
                .collect::<Result<_, _>>()?,
            profiles: self.profiles(&key, keys)?,
            goal: self.goal(&key, keys)?,
            smoke: smoke(&key, keys)?,
            key,
        })
    }

    fn goal(&self, key: &str, keys: &GroupKeys) -> Result<Goal, Error> {
        match (&keys.exit, keys.exit_choice, keys.direction) {
            (None, None, Some(direction))
                if keys.waypoints.is_empty() && keys.visibility.is_none() =>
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
            (Some(name), None, None) => {
                index_of_exit(format!("{key}.exit"), name, self.exits).map(Goal::Exit)
            }
            (None, choice, None) => Ok(Goal::Choose(choice.unwrap_or_default())),
        }
    }
}

fn smoke(key: &str, keys: &GroupKeys) -> Result<Option<Smoke>, Error> {
    let Some(visibility) = keys.visibility else {
        let herds = keys.herding.or(keys.herding_radius).is_some();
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
            keys.herding.unwrap_or(0.0),
            0.0..=1.0,
        )?,
        herding_radius: within(
            format!("{key}.herding_radius"),
            keys.herding_radius.unwrap_or(5.0),
            0.1..=50.0,
        )?,
    }))
}
