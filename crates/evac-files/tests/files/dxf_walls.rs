//! Walls that are drawn with a thickness.

use std::f64::consts::PI;

use approx::assert_relative_eq;
use evac_files::geo::{Area, Contains, Point};

use crate::dxf::{drawing, read, rectangle, room_with};
use crate::refused;

const SQUARE: &str = "92 2 72 0 73 1 93 4 10 2 20 2 10 8 20 2 10 8 20 8 10 2 20 8 97 0";
const ISLAND: &str = "92 2 72 0 73 1 93 4 10 4 20 4 10 6 20 4 10 6 20 6 10 4 20 6 97 0";
/// The half of a disc of radius 2 that lies north of (12 5), with its arc drawn clockwise.
const DOME: &str =
    "92 0 93 2 72 2 10 12 20 5 40 2 50 180 51 360 73 0 72 1 10 14 20 5 11 10 21 5 97 0";
const BEND: &str = "0 LWPOLYLINE 8 obstacles 43 0.4 10 15 20 2 10 18 20 2 10 18 20 6";
const MULTILINE: &str = "0 MLINE 8 obstacles 71 1 72 2 73 2 10 1 20 9 \
    11 1 21 9 12 1 22 0 13 0 23 1 74 2 41 0 41 0 75 0 74 2 41 -0.3 41 0 75 0 \
    11 11 21 9 12 1 22 0 13 0 23 1 74 2 41 0 41 0 75 0 74 2 41 -0.3 41 0 75 0";

fn hatch(layer: &str, paths: &[&str], style: u8) -> String {
    format!(
        "0 HATCH 8 {layer} 10 0 20 0 91 {} {} 75 {style} 76 1 98 1 10 3 20 3 ",
        paths.len(),
        paths.join(" ")
    )
}

pub fn every_wall() -> String {
    room_with(
        "",
        &format!(
            "{} {BEND} {MULTILINE}",
            hatch("obstacles", &[SQUARE, ISLAND, DOME], 0)
        ),
    )
}

/// Asserts how much floor the entity takes, and that a point is solid and another is not.
#[track_caller]
fn takes(entity: &str, area: f64, solid: (f64, f64), free: (f64, f64)) {
    let floor = read(&room_with("", entity)).unwrap().walkable;
    assert_relative_eq!(200.0 - floor.unsigned_area(), area, max_relative = 0.002);
    assert!(!floor.contains(&Point::from(solid)) && floor.contains(&Point::from(free)));
}

#[test]
fn a_hatch_is_solid_but_for_its_islands() {
    let wall = |paths: &[&str], style| hatch("obstacles", paths, style);
    takes(&wall(&[SQUARE, ISLAND], 0), 32.0, (3.0, 3.0), (5.0, 5.0));
    takes(&wall(&[SQUARE, ISLAND], 2), 36.0, (5.0, 5.0), (1.0, 1.0));
    takes(&wall(&[DOME], 0), 2.0 * PI, (12.0, 6.0), (12.0, 4.0));
    let bulging = "92 2 72 1 73 1 93 2 10 10 20 5 42 1 10 14 20 5 42 0";
    takes(&wall(&[bulging], 0), 2.0 * PI, (12.0, 4.0), (12.0, 6.0));
    let gaping = DOME.replace("11 10 21 5", "11 11 21 5");
    refused(
        read(&room_with("", &wall(&[&gaping], 0))),
        &["open", "(11 5)"],
    );
}

#[test]
fn a_hatch_and_its_outline_are_one_area() {
    let outline = |layer| rectangle(layer, [2.0, 2.0, 8.0, 8.0]);
    let exits = outline("exits") + &hatch("exits", &[SQUARE, DOME], 0);
    assert_eq!(read(&room_with("", &exits)).unwrap().exits.len(), 2);
    let floor = hatch("walkablearea", &[SQUARE, ISLAND], 0);
    let plan = read(&drawing(6, "", &(outline("walkablearea") + &floor))).unwrap();
    assert_eq!(plan.walkable.unsigned_area(), 32.0);
    refused(
        read(&room_with("", &floor)),
        &["hatch inside", "`obstacles`"],
    );
}

#[test]
fn a_polyline_keeps_its_width() {
    takes(BEND, 7.0 * 0.4, (18.19, 1.81), (18.0, 6.01));
    let tapering = "0 LWPOLYLINE 8 obstacles 10 2 20 5 40 1 41 0.2 10 12 20 5";
    takes(tapering, 6.0, (2.1, 5.4), (11.9, 5.2));
    let curved = "0 POLYLINE 8 obstacles 40 0.5 41 0.5 0 VERTEX 10 10 20 5 42 1 0 VERTEX 10 14 20 5 0 SEQEND";
    takes(curved, PI, (12.0, 2.8), (12.0, 4.0));
    takes(curved, PI, (14.24, 4.999), (13.76, 5.001));
    let column = rectangle("obstacles", [2.0, 2.0, 3.0, 3.0]) + "43 0.2";
    takes(&column, 1.44, (2.5, 2.5), (3.2, 2.5));
    for layer in ["obstacles", "walkablearea"] {
        let outer_wall = rectangle(layer, [0.0, 0.0, 20.0, 10.0]) + "43 0.4";
        takes(&outer_wall, 200.0 - 19.6 * 9.6, (0.1, 5.0), (5.0, 5.0));
    }
}

#[test]
fn multilines_and_traces_are_solid() {
    takes(MULTILINE, 3.0, (5.0, 8.8), (5.0, 9.1));
    let cut = MULTILINE.replacen("74 2 41 0 41 0", "74 4 41 0 41 0 41 2 41 3", 1);
    refused(read(&room_with("", &cut)), &["MLINE", "(1 9)", "explode"]);
    let trace = "0 TRACE 8 obstacles 10 1 20 1 11 5 21 1 12 1 22 2 13 5 23 2";
    takes(trace, 4.0, (3.0, 1.5), (3.0, 2.5));
}
