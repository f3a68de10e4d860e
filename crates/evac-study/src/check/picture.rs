//! A check as a picture.

use evac_draw::{Colour, Disc, FloorPicture};
use evac_scenario::{Floor, Layout, Scenario, Schedule, Sketch};
use geo::MultiPolygon;

use super::{Check, RoomContents};

impl Check {
    /// What was understood, with a numbered mark at each finding, as an `<svg>` element.
    pub fn to_svg(&self) -> String {
        let mut picture = match &self.sketch {
            Sketch::Layout(layout) => {
                with_groups(plan_picture(layout, self.scenario.as_ref(), true), layout)
            }
            Sketch::Floor(floor) => {
                let exits = floor
                    .plan
                    .exits
                    .iter()
                    .map(|exit| (&exit.name, &exit.area, Colour::GREEN));
                let groups = floor
                    .plan
                    .groups
                    .iter()
                    .map(|group| (&group.name, &group.area, Colour::BLUE));
                exits
                    .chain(groups)
                    .fold(bare(floor), |picture, (name, area, colour)| {
                        picture.area(name, area, colour)
                    })
            }
            Sketch::Lines(lines) => FloorPicture::new(&MultiPolygon(Vec::new())).thin_walls(lines),
        };
        let mut unplaced = Vec::new();
        for finding in &self.findings {
            match finding.place {
                Some(place) => picture = picture.marker(place.into(), finding.to_string()),
                None => unplaced.push(format!("{finding}.")),
            }
        }
        picture.grid().caption(unplaced.join(" ")).to_svg()
    }
}

/// The floor with its rooms, exits, doors, lines and zones.
pub(crate) fn floor_picture(layout: &Layout, scenario: Option<&Scenario>) -> FloorPicture {
    // The names of all of a drawing's doors would hide the queues in them.
    plan_picture(layout, scenario, layout.floor.plan.doors.is_empty())
}

fn plan_picture(
    layout: &Layout,
    scenario: Option<&Scenario>,
    names_open_doors: bool,
) -> FloorPicture {
    let mut picture = bare(&layout.floor);
    for exit in &layout.exits {
        let colour = if exit.schedule.is_ever_open() {
            Colour::GREEN
        } else {
            Colour::RED
        };
        picture = picture.area(scheduled(&exit.name, exit.schedule), &exit.area, colour);
    }
    for (line, schedule) in scenario.into_iter().flat_map(Scenario::barriers) {
        picture = match schedule {
            Schedule::OPEN => picture,
            _ if schedule.is_ever_open() => picture.line("", &line, Colour::RED),
            _ => picture.thin_walls(&[line]),
        };
    }
    for line in &layout.lines {
        picture = picture.line(&line.name, &line.line, Colour::BLUE);
    }
    for door in &layout.doors {
        let colour = if door.schedule.is_ever_open() {
            Colour::GREEN
        } else {
            Colour::RED
        };
        let is_named = names_open_doors || door.schedule != Schedule::OPEN;
        let label = is_named.then(|| scheduled(&door.name, door.schedule));
        picture = picture.line(label.unwrap_or_default(), &door.line, colour);
    }
    for zone in &layout.zones {
        picture = picture.area(&zone.name, &zone.area, Colour::ORANGE);
    }
    picture
}

fn scheduled(name: &str, schedule: Schedule) -> String {
    match schedule {
        Schedule::OPEN => name.to_owned(),
        _ => format!("{name} ({schedule})"),
    }
}

fn bare(floor: &Floor) -> FloorPicture {
    let picture = FloorPicture::new(&floor.plan.walkable).thin_walls(&floor.plan.thin_walls);
    let rooms = RoomContents::of(&floor.plan).into_iter();
    rooms.fold(picture, |picture, room| {
        picture.room(room.name, room.centre.into())
    })
}

fn with_groups(mut picture: FloorPicture, layout: &Layout) -> FloorPicture {
    for group in &layout.groups {
        if let Some(area) = &group.area {
            picture = picture.area(
                format!("{}: {}", group.name, group.count),
                area,
                Colour::BLUE,
            );
        }
        picture = group.waypoints.iter().fold(picture, |picture, waypoint| {
            picture.area("", &waypoint.area(), Colour::PURPLE)
        });
        picture = picture.people(group.positions.iter().map(|&position| Disc {
            centre: position.into(),
            radius: group.largest_radius(),
            colour: Colour::BLUE,
            heading: None,
        }));
    }
    picture
}
