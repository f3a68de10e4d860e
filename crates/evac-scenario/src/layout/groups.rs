//! Groups: how many people, where, like what, and bound for where.

use std::sync::Arc;

use geo::MultiPolygon;
use sfm_core::{DVec2, MAX_PEOPLE};

use super::group_tables::Context;
use super::{Building, Profile, Roster};
use crate::Error;
use crate::geometry::Bounds;
use crate::model::Model;
use crate::spec::{Distribution, ExitChoice, GroupSpec, ScenarioSpec};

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
    pub(super) listed_radius: f64,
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
            .map(|profile| profile.radius.most)
            .fold(self.listed_radius, f64::max)
    }

    /// The narrowest gap that everybody in the group gets through, in m.
    pub fn narrowest_gap(&self) -> f64 {
        let gaps = self.profiles.iter().map(|profile| {
            profile
                .build
                .narrowest_gap(profile.radius.most.max(self.listed_radius))
        });
        gaps.fold(0.0, f64::max)
    }

    /// Whether its people are placed at random.
    pub fn is_scattered(&self) -> bool {
        self.positions.is_empty() && self.roster.people.is_empty()
    }

    /// The highest speed that anybody in it may want, in m/s.
    pub(crate) fn top_speed(&self) -> f64 {
        let listed = self
            .roster
            .people
            .iter()
            .filter_map(|person| person.desired_speed);
        self.profiles
            .iter()
            .map(|profile| profile.desired_speed.most)
            .chain(listed)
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
        scenario: &ScenarioSpec,
        building: &Building,
        model: &Model,
        roster: impl Fn(usize, &GroupSpec) -> Result<Arc<Roster>, Error>,
    ) -> Result<Vec<Self>, Error> {
        let drawn = building.storeys.iter().flat_map(|storey| {
            storey
                .floor
                .plan
                .groups
                .iter()
                .map(move |group| (storey, group))
        });
        super::check_count("groups", scenario.groups.len().max(drawn.clone().count()))?;
        let context = Context {
            scenario,
            building,
            model,
        };
        let mut groups: Vec<Self> = (scenario.groups.iter().enumerate())
            .map(|(index, spec)| context.group(index, spec, None, roster(index, spec)?))
            .collect::<Result<_, _>>()?;
        for (index, (storey, drawn)) in drawn.enumerate().filter(|_| scenario.groups.is_empty()) {
            if drawn.count.is_none() {
                let cause = format!(
                    "the drawing does not say how many people start in `{}`; write number=20 inside it on a `parameters` layer, or list [[groups]] in the scenario",
                    drawn.name
                );
                return Err(Error::invalid_at(
                    "floor.file",
                    Bounds::of(&drawn.area).centre() + storey.shift,
                    cause,
                ));
            }
            let spec = GroupSpec {
                name: Some(drawn.name.clone()),
                floor: Some(storey.name.clone()),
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
