//! What a floor's table adds to its plan, or draws in place of one.

use evac_files::plan::{DrawnExit, Plan};
use evac_files::wkt::{self, Shapes};
use geo::{MultiPolygon, Polygon, Rect};

use super::on_floor::check_touches;
use crate::error::{Error, within};
use crate::geometry::{checked_point, disc};
use crate::spec::{FloorSpec, FunnelRoom};

pub(super) fn add_obstacles(floor: &str, spec: &FloorSpec, plan: &mut Plan) -> Result<(), Error> {
    // One that stands in a hole of the plan changes nothing, and was not misread.
    let outlines = plan
        .walkable
        .iter()
        .map(|part| Polygon::new(part.exterior().clone(), Vec::new()));
    let outlines = MultiPolygon::from_iter(outlines);
    let mut all = Shapes {
        areas: MultiPolygon(Vec::new()),
        lines: Vec::new(),
    };
    for (index, text) in spec.obstacles.iter().enumerate() {
        let key = format!("{floor}.obstacles.{index}");
        let shapes =
            wkt::parse_shapes(text.as_wkt()).map_err(|error| Error::in_geometry(&key, &error))?;
        shapes
            .areas
            .iter()
            .try_for_each(|area| check_touches(&key, area, &outlines))?;
        shapes
            .lines
            .iter()
            .try_for_each(|line| check_touches(&key, line, &outlines))?;
        all.areas.0.extend(shapes.areas);
        all.lines.extend(shapes.lines);
    }
    for (index, column) in spec.columns.iter().enumerate() {
        let centre = checked_point(format!("{floor}.columns.{index}.centre"), column.centre)?;
        // A radius of 0 is no column, which gives a sweep its control.
        if within(
            format!("{floor}.columns.{index}.radius"),
            column.radius,
            0.0..=1000.0,
        )? > 0.0
        {
            let column = disc(centre, column.radius);
            check_touches(format!("{floor}.columns.{index}"), &column, &outlines)?;
            all.areas.0.push(column);
        }
    }
    plan.add_obstacles(all)
        .map_err(|error| Error::in_geometry(format!("{floor}.obstacles"), &error))
}

/// A room from the origin whose east wall is a funnel to a door, with an exit named `door` outside.
pub(super) fn funnel_room(floor: &str, spec: &FunnelRoom) -> Result<Plan, Error> {
    let key = |name| format!("{floor}.funnel_room.{name}");
    let [length, width] = [
        within(key("size"), spec.size[0], 1.0..=1000.0)?,
        within(key("size"), spec.size[1], 1.0..=1000.0)?,
    ];
    let door = within(key("door_width"), spec.door_width, 0.1..=width)?;
    let angle = within(key("angle"), spec.angle, 0.0..=80.0)?;
    let (post, door_x) = (
        (width - door) / 2.0,
        length + (width - door) / 2.0 * angle.to_radians().tan(),
    );
    let (outside, end) = (door_x + 0.2, door_x + 5.0);
    let south = [
        (0.0, 0.0),
        (length, 0.0),
        (door_x, post),
        (outside, post),
        (outside, 0.0),
        (end, 0.0),
    ];
    let north = south.iter().rev().map(|&(x, y)| (x, width - y));
    let mut outline: Vec<(f64, f64)> = south.into_iter().chain(north).collect();
    outline.dedup();
    let exit = DrawnExit {
        name: "door".to_owned(),
        area: Rect::new((door_x + 1.0, 0.0), (end, width))
            .to_polygon()
            .into(),
        line: None,
    };
    let walkable = Polygon::new(outline.into(), Vec::new()).into();
    Ok(Plan {
        exits: vec![exit],
        ..Plan::new(walkable)
    })
}
