use evac_files::geo::{Area, coord};
use evac_files::wkt::{parse_area, parse_line, parse_shapes};

use crate::refused;

const ROOM: &str = "POLYGON ((0 0, 4 0, 4 3, 0 3, 0 0))";

#[test]
fn every_spelling_of_a_room_is_the_same_room() {
    for text in [
        "\u{feff}polygon((0 0,\r\n4 0,4 3,0 3,0 0))\r\n\r\n",
        "POLYGON ((0 0, 0 3, 4 3, 4 0, 0 0))",
        "POLYGON ((0 0, 4 0, 4 0, 4 3, 2 3, 0 3, 0 0, 0 0))",
        "POLYGON Z ((0 0 1, 4 0 1, 4 3 2, 0 3 1, 0 0 1))",
        "POLYGON ((0 0 1, 4 0 1, 4 3 2, 0 3 1, 0 0 1))",
        "SRID=25832;MULTIPOLYGON (((0 0, 4 0, 4 3, 0 3, 0 0)))",
        "MULTIPOLYGON (((0 0, 3 0, 3 3, 0 3, 0 0)), ((2 0, 4 0, 4 3, 2 3, 2 0)))",
        "POLYGON ((0 0, 2 0, 2 3, 0 3, 0 0))\nPOLYGON ((2 0, 4 0, 4 3, 2 3, 2 0))",
        "GEOMETRYCOLLECTION (GEOMETRYCOLLECTION (POLYGON EMPTY, POLYGON ((0 0, 4 0, 4 3, 0 3, 0 0))))",
        "MULTIPOLYGON (EMPTY, ((0 0, 4 0, 4 3, 0 3, 0 0)))",
    ] {
        assert_eq!(
            parse_area(text).unwrap(),
            parse_area(ROOM).unwrap(),
            "{text}"
        );
    }
    assert_eq!(parse_area(ROOM).unwrap().signed_area(), 12.0);
}

#[test]
fn holes_may_touch_each_other_and_the_outline() {
    let text = "POLYGON ((0 0, 4 0, 4 3, 0 3, 0 0), (0 0, 1 0, 1 1, 0 1, 0 0), (1 1, 2 1, 2 2, 1 2, 1 1), (2 1, 3 1, 3 2, 2 2, 2 1))";
    assert_eq!(parse_area(text).unwrap().unsigned_area(), 9.0);
}

#[test]
fn faults_name_their_place() {
    for (text, phrase, (x, y)) in [
        (
            "POLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))",
            "crosses itself at (2 2)",
            (2.0, 2.0),
        ),
        (
            "POLYGON ((0 0, 2 2, 4 4, 4 0, 2 2, 0 4, 0 0))",
            "crosses itself at (2 2)",
            (2.0, 2.0),
        ),
        (
            "POLYGON ((0 0, 4 0, 4 3, 0 3))",
            "ends at (0 3)",
            (0.0, 3.0),
        ),
        (
            "POLYGON ((0 0, 4 0, 4 3, 0 0), (5 0, 7 0, 7 2, 5 2, 5 0))",
            "outside",
            (6.0, 1.0),
        ),
        ("POLYGON ((1 1, 4 1, 2 1, 1 1))", "no area", (1.0, 1.0)),
    ] {
        assert_eq!(
            refused(parse_area(text), &[phrase]).place(),
            Some(coord! { x: x, y: y })
        );
    }
}

#[test]
fn nothing_is_dropped_or_guessed() {
    refused(parse_area(&format!("{ROOM} and more")), &["and more"]);
    refused(parse_area(&format!("POLYGON EMPTY {ROOM}")), &["EMPTY"]);
    refused(parse_area(&ROOM[..ROOM.len() - 1]), &["`)` is missing"]);
    refused(
        parse_area("POLYGON ((0 0, 4,5 0, 4 3, 0 0))"),
        &["`4` is not a point"],
    );
    refused(parse_area("POLYGON ((0 0, 1e999 0, 4 3, 0 0))"), &["inf"]);
    refused(parse_area("POLYGON ((0 0, NaN 0, 4 3, 0 0))"), &["NaN"]);
    refused(parse_area("LINESTRING (0 0, 1 1)"), &["expected a POLYGON"]);
    refused(parse_line(ROOM), &["expected one LINESTRING"]);
    refused(parse_line("LINESTRING (1 1, 1 1)"), &["no length"]);
    refused(
        parse_area(&"GEOMETRYCOLLECTION (".repeat(100_000)),
        &["32 levels"],
    );
}

#[test]
fn a_polygon_without_thickness_is_a_line() {
    let shapes =
        parse_shapes("GEOMETRYCOLLECTION (LINESTRING (0 0, 0 1), POLYGON ((1 1, 4 1, 1 1)))")
            .unwrap();
    assert_eq!((shapes.areas.0.len(), shapes.lines.len()), (0, 2));
}
