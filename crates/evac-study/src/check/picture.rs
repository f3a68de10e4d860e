//! A check as a picture.

use evac_draw::{Colour, Disc, FloorPicture};
use evac_scenario::{Floor, Layout, Sketch};
use geo::MultiPolygon;

use super::Check;

impl Check {
    /// What was understood, with a numbered mark at each finding, as an `<svg>` element.
    pub fn to_svg(&self) -> String {
        let mut picture = match &self.sketch {
            Sketch::Layout(layout) => with_contents(floor_picture(layout), layout),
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
        picture.caption(unplaced.join(" ")).to_svg()
    }
}

/// The floor with its exits.
pub(crate) fn floor_picture(layout: &Layout) -> FloorPicture {
    let mut picture = bare(&layout.floor);
    for exit in &layout.exits {
        picture = match exit.closes_at {
            0.0 => picture.area(format!("{} (closed)", exit.name), &exit.area, Colour::GREY),
            f64::INFINITY => picture.area(&exit.name, &exit.area, Colour::GREEN),
            time => picture.area(
                format!("{} (until {time} s)", exit.name),
                &exit.area,
                Colour::GREEN,
            ),
        };
    }
    picture
}

fn bare(floor: &Floor) -> FloorPicture {
    FloorPicture::new(&floor.plan.walkable).thin_walls(&floor.plan.thin_walls)
}

fn with_contents(mut picture: FloorPicture, layout: &Layout) -> FloorPicture {
    for line in &layout.lines {
        picture = picture.line(&line.name, &line.line, Colour::BLUE);
    }
    for zone in &layout.zones {
        picture = picture.area(&zone.name, &zone.area, Colour::ORANGE);
    }
    for group in &layout.groups {
        if let Some(area) = &group.area {
            picture = picture.area(
                format!("{}: {}", group.name, group.count),
                area,
                Colour::BLUE,
            );
        }
        picture = group.waypoints.iter().fold(picture, |picture, area| {
            picture.area("", area, Colour::PURPLE)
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
