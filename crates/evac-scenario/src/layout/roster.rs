//! Groups whose people are given one by one: in a list, or by a recording.

use std::path::{Path, PathBuf};

use evac_files::people::{self, ListedPerson};
use evac_files::trajectory::{self, ReadOptions};
use geo::{Distance, Euclidean, Point};
use sfm_core::{DVec2, MAX_SPEED, Person};

use super::profiles::{DESIRED_SPEED, PREMOVEMENT};
use super::storeys::{floor_of, on_floor};
use super::{Building, index_of};
use crate::Trail;
use crate::error::{Error, within};
use crate::geometry::{checked_point, least_by, show};
use crate::spec::{GroupSpec, PeopleList, RecordingSpec};

/// A recording whose clock shows more than this at its first frame, in s, is counted from there.
const LATEST_START: f64 = 600.0;

/// Somebody who appears at a given place and time. What is not given comes from their group.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Entrant {
    /// In m.
    pub position: DVec2,
    /// In m/s.
    pub velocity: DVec2,
    /// When they are due, in s.
    pub time: f64,
    /// The index of the exit that they take.
    pub exit: Option<usize>,
    /// In m/s.
    pub desired_speed: Option<f64>,
    /// In m.
    pub radius: Option<f64>,
    /// How long they wait after they appear, in s.
    pub premovement: Option<f64>,
}

/// A group's people, if they are given one by one.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Roster {
    /// In the order of the list, or of the recording's ids.
    pub people: Vec<Entrant>,
    /// Where each was seen to walk, if they come from a recording. The simulation does not read it.
    pub trails: Vec<Trail>,
    /// The file that they come from.
    pub file: Option<PathBuf>,
}

impl Roster {
    pub(super) fn new(
        key: &str,
        spec: &GroupSpec,
        folder: &Path,
        building: &Building,
    ) -> Result<Self, Error> {
        match (&spec.people, &spec.recording) {
            (None, None) => Ok(Self::default()),
            (Some(list), None) => {
                Self::of_list(&format!("{key}.people"), list, spec, folder, building)
            }
            (None, Some(recording)) => Self::of_recording(key, recording, spec, folder, building),
            _ => Err(Error::invalid(
                key,
                "give `people` or `recording`, not both",
            )),
        }
    }

    fn of_list(
        key: &str,
        list: &PeopleList,
        group: &GroupSpec,
        folder: &Path,
        building: &Building,
    ) -> Result<Self, Error> {
        let (rows, file) = match list {
            PeopleList::Rows(rows) => (rows.clone(), None),
            PeopleList::File(file) => {
                let file = folder.join(file);
                (
                    people::read(&file).map_err(|error| Error::invalid(key, error))?,
                    Some(file),
                )
            }
        };
        let entrant = |(row, person)| {
            Entrant::listed(
                &format!("{key} (person {})", row + 1),
                person,
                group,
                building,
            )
        };
        Ok(Self {
            people: rows
                .iter()
                .enumerate()
                .map(entrant)
                .collect::<Result<_, _>>()?,
            trails: Vec::new(),
            file,
        })
    }

    fn of_recording(
        key: &str,
        spec: &RecordingSpec,
        group: &GroupSpec,
        folder: &Path,
        building: &Building,
    ) -> Result<Self, Error> {
        let storey = &building.storeys[floor_of(key, group.floor.as_ref(), &building.storeys)?];
        let (key, has_goal) = (
            &format!("{key}.recording"),
            group.exit.is_some() || group.exit_choice.is_some() || group.direction.is_some(),
        );
        let file = folder.join(super::required(format!("{key}.file"), &spec.file)?);
        // The reader's messages name the options of the command line.
        let invalid =
            |error: evac_files::Error| Error::invalid(key, error.to_string().replace("`--", "`"));
        let options = ReadOptions {
            units: spec.units,
            fps: spec.fps,
            columns: spec
                .columns
                .as_deref()
                .map(str::parse)
                .transpose()
                .map_err(invalid)?,
            any_speed: false,
        };
        let recording = trajectory::read(&file, &options).map_err(invalid)?;
        let first = recording
            .frames()
            .map_or(0.0, |frames| *frames.start() as f64 / recording.fps());
        let zero = if (0.0..=LATEST_START).contains(&first) {
            0.0
        } else {
            first
        };
        let mut roster = Self {
            file: Some(file),
            ..Self::default()
        };
        for track in recording.mended_tracks() {
            let seen = track.points.iter();
            let seen = seen.map(|point| {
                (
                    point.frame as f64 / recording.fps() - zero,
                    DVec2::from(point.position),
                )
            });
            let seen = seen.skip_while(|&(_, point)| !storey.floor.outline.contains(point));
            let trail = Trail::new(seen.map(|(time, point)| (time, point + storey.shift)));
            let trail = trail.ok_or_else(|| {
                let place = track.points[0].position.into();
                let cause = format!(
                    "person {} is first seen at {}, and is never on the floor; check `units` and the plan",
                    track.id,
                    show(place)
                );
                Error::invalid_at(key, place + storey.shift, cause) })?;
            let (time, last) = (trail.start(), Point::from(trail.at(trail.end()).to_array()));
            within(
                format!("{key} (the time of person {})", track.id),
                trail.end(),
                0.0..=1e6,
            )?;
            let exits = building.exits.iter().enumerate();
            let exits = exits.filter(|(_, exit)| {
                exit.schedule.is_ever_open()
                    && !has_goal
                    && geo::Intersects::intersects(&storey.tile, &exit.area)
            });
            roster.people.push(Entrant {
                position: trail.at(time),
                velocity: trail.velocity(time).clamp_length_max(MAX_SPEED / 2.0),
                time,
                exit: least_by(exits, |(_, exit)| Euclidean.distance(&exit.area, &last))
                    .map(|(index, _)| index),
                ..Entrant::default()
            });
            roster.trails.push(trail);
        }
        Ok(roster)
    }
}

impl Entrant {
    fn listed(
        key: &str,
        person: &ListedPerson,
        group: &GroupSpec,
        building: &Building,
    ) -> Result<Self, Error> {
        let checked = |name: &str, value: Option<f64>, range| {
            value
                .map(|value| within(format!("{key}, {name}"), value, range))
                .transpose()
        };
        let position = checked_point(key, [person.x, person.y])?;
        let level = floor_of(
            key,
            person.floor.as_ref().or(group.floor.as_ref()),
            &building.storeys,
        )?;
        let storey = &building.storeys[level];
        if !storey.floor.outline.contains(position) {
            let cause = format!(
                "the person at {} is inside a wall or off the floor",
                show(position)
            );
            return on_floor(&building.storeys, level, || {
                Err(Error::invalid_at(key, position, cause))
            });
        }
        let velocity = DVec2::from([person.vx, person.vy].map(Option::unwrap_or_default));
        checked("speed", Some(velocity.length()), 0.0..=*DESIRED_SPEED.end())?;
        let exits = building.exits.iter().map(|exit| exit.name.as_str());
        Ok(Self {
            position: position + storey.shift,
            velocity,
            time: checked("time", person.time, 0.0..=1e6)?.unwrap_or(0.0),
            exit: person
                .exit
                .as_ref()
                .map(|name| index_of(key, "exit", name, exits))
                .transpose()?,
            desired_speed: checked("desired_speed", person.desired_speed, DESIRED_SPEED)?,
            radius: checked("radius", person.radius, Person::RADIUS)?,
            premovement: checked("premovement", person.premovement, PREMOVEMENT)?,
        })
    }
}
