//! A scenario and its check as pictures.

use evac_draw::{Colour, Disc, FloorPicture};
use evac_scenario::{Floor, Layout, Scenario, Schedule, Sketch, Storey};
use geo::{BoundingRect, Coord, Geometry, Intersects, MultiPolygon, Translate};

use super::{Check, RoomContents};

/// A picture of several floors gives each about this many pixels across, within the bounds of a picture.
const PIXELS_PER_FLOOR: f64 = 520.0;

impl Check {
    /// What was understood, with a numbered mark at each finding, as an `<svg>` element. Several
    /// floors lie side by side.
    pub fn to_svg(&self) -> String {
        self.picture(None)
    }

    /// The same of the floor of this name alone, in its own coordinates; none if there is no such floor.
    pub fn floor_to_svg(&self, name: &str) -> Option<String> {
        let storey = self
            .layout()?
            .storeys
            .iter()
            .find(|storey| storey.name == name)?;
        Some(self.picture(Some(storey)))
    }

    fn picture(&self, storey: Option<&Storey>) -> String {
        let window = Window(storey);
        let mut picture = match &self.sketch {
            Sketch::Layout(layout) => {
                window.with_groups(window.plan(layout, self.scenario.as_ref(), true), layout)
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
                    .fold(window.bare(floor), |picture, (name, area, colour)| {
                        picture.area(name, area, colour)
                    })
            }
            Sketch::Lines(lines) => FloorPicture::new(&MultiPolygon(Vec::new())).thin_walls(lines),
        };
        let mut unplaced = Vec::new();
        for finding in &self.findings {
            match finding.place.and_then(|place| window.point(place)) {
                Some(place) => picture = picture.marker(place.into(), finding.to_string()),
                None => unplaced.push(format!("{finding}.")),
            }
        }
        let picture = picture.caption(unplaced.join(" "));
        match self
            .layout()
            .filter(|layout| layout.storeys.len() > 1 && storey.is_none())
        {
            Some(layout) => {
                let columns = layout
                    .storeys
                    .iter()
                    .filter(|storey| storey.shift.y == 0.0)
                    .count();
                picture
                    .width((PIXELS_PER_FLOOR * columns as f64).max(900.0) as u32)
                    .to_svg()
            }
            None => picture.grid().to_svg(),
        }
    }
}

/// What a picture shows: everything, or one floor of several in its own coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a>(pub Option<&'a Storey>);

impl Window<'_> {
    /// Where a point of the layout is in it, if it is.
    pub fn point(self, point: [f64; 2]) -> Option<[f64; 2]> {
        self.shape(&geo::Point::from(point)).map(Into::into)
    }

    fn shape<Shape: Clone + Translate<f64> + Into<Geometry>>(self, shape: &Shape) -> Option<Shape> {
        let Some(storey) = self.0 else {
            return Some(shape.clone());
        };
        let bounds = shape.clone().into().bounding_rect()?;
        bounds
            .intersects(&storey.tile)
            .then(|| shape.translate(-storey.shift.x, -storey.shift.y))
    }

    /// The floor with its rooms, stairs, exits, doors, lines and zones.
    pub fn floor_picture(self, layout: &Layout, scenario: &Scenario) -> FloorPicture {
        // The names of all of a drawing's doors would hide the queues in them.
        self.plan(layout, Some(scenario), layout.floor.plan.doors.is_empty())
    }

    fn plan(
        self,
        layout: &Layout,
        scenario: Option<&Scenario>,
        names_open_doors: bool,
    ) -> FloorPicture {
        let colour = |schedule: Schedule| {
            if schedule.is_ever_open() {
                Colour::GREEN
            } else {
                Colour::RED
            }
        };
        let (mut areas, mut lines, mut picture) =
            (Vec::new(), Vec::new(), self.bare(&layout.floor));
        for exit in &layout.exits {
            areas.push((
                scheduled(&exit.name, exit.schedule),
                &exit.area,
                colour(exit.schedule),
            ));
        }
        for zone in &layout.zones {
            let blocked = zone
                .blocked_at
                .map_or(String::new(), |time| format!(" (blocked from {time} s)"));
            areas.push((
                format!("{}{blocked}", zone.name),
                &zone.area,
                Colour::ORANGE,
            ));
        }
        for (line, schedule) in scenario.into_iter().flat_map(Scenario::barriers) {
            match schedule {
                Schedule::OPEN => {}
                _ if schedule.is_ever_open() => lines.push((String::new(), line, Colour::RED)),
                _ => picture = picture.thin_walls(self.shape(&line).as_slice()),
            }
        }
        lines.extend(
            layout
                .lines
                .iter()
                .map(|line| (line.name.clone(), line.line.clone(), Colour::BLUE)),
        );
        for door in &layout.doors {
            let is_named = names_open_doors || door.schedule != Schedule::OPEN;
            let label = is_named.then(|| scheduled(&door.name, door.schedule));
            lines.push((
                label.unwrap_or_default(),
                door.line.clone(),
                colour(door.schedule),
            ));
        }
        for stair in &layout.stairs {
            let label = scheduled(&format!("stair {}", stair.name), stair.schedule);
            lines.extend(
                stair
                    .doors
                    .iter()
                    .map(|door| (label.clone(), door.line.clone(), colour(stair.schedule))),
            );
        }
        for (label, area, colour) in areas {
            picture = self
                .shape(area)
                .into_iter()
                .fold(picture, |picture, area| picture.area(&label, &area, colour));
        }
        for (label, line, colour) in lines {
            picture = self
                .shape(&line)
                .into_iter()
                .fold(picture, |picture, line| picture.line(&label, &line, colour));
        }
        match self.0 {
            Some(storey) => picture.title(title_of(storey)),
            None => titles(layout).fold(picture, |picture, (title, place)| {
                picture.room(title, place)
            }),
        }
    }

    fn bare(self, floor: &Floor) -> FloorPicture {
        let walkable = floor
            .plan
            .walkable
            .iter()
            .filter_map(|part| self.shape(part))
            .collect();
        let walls = Vec::from_iter(
            floor
                .plan
                .thin_walls
                .iter()
                .filter_map(|wall| self.shape(wall)),
        );
        let rooms = RoomContents::of(&floor.plan)
            .into_iter()
            .filter_map(|room| Some((room.name, self.point(room.centre)?)));
        rooms.fold(
            FloorPicture::new(&walkable).thin_walls(&walls),
            |picture, (name, centre)| picture.room(name, centre.into()),
        )
    }

    fn with_groups(self, mut picture: FloorPicture, layout: &Layout) -> FloorPicture {
        for group in &layout.groups {
            if let Some(area) = group.area.as_ref().and_then(|area| self.shape(area)) {
                picture = picture.area(
                    format!("{}: {}", group.name, group.count),
                    &area,
                    Colour::BLUE,
                );
            }
            let waypoints = group
                .waypoints
                .iter()
                .filter_map(|waypoint| self.shape(&waypoint.area()));
            picture = waypoints.fold(picture, |picture, area| {
                picture.area("", &area, Colour::PURPLE)
            });
            let places = group
                .positions
                .iter()
                .copied()
                .chain(group.roster.people.iter().map(|person| person.position));
            picture = picture.people(places.filter_map(|place| self.point(place.into())).map(
                |centre| Disc {
                    centre,
                    radius: group.largest_radius(),
                    colour: Colour::BLUE,
                    heading: None,
                },
            ));
        }
        picture
    }
}

fn title_of(storey: &Storey) -> String {
    format!("Floor {}, {} m", storey.name, storey.elevation)
}

/// Where there are several floors, the title of each and its place below the plan.
pub(crate) fn titles(layout: &Layout) -> impl Iterator<Item = (String, Coord)> {
    let several = layout.storeys.iter().filter(|_| layout.storeys.len() > 1);
    several.map(|storey| {
        (
            title_of(storey),
            Coord {
                x: storey.tile.center().x,
                y: storey.tile.min().y - 1.2,
            },
        )
    })
}

fn scheduled(name: &str, schedule: Schedule) -> String {
    match schedule {
        Schedule::OPEN => name.to_owned(),
        _ => format!("{name} ({schedule})"),
    }
}
