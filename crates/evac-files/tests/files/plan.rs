use ::wkt::ToWkt;
use approx::assert_relative_eq;
use evac_files::Unit;
use evac_files::geo::{Area, CoordsIter, MultiPolygon, Rect, Rotate, Translate, coord, point};
use evac_files::plan::{self, PlanOptions};
use evac_files::wkt::{Shapes, parse_shapes};
use proptest::prelude::*;

use crate::refused;

fn read(text: &str) -> evac_files::Result<plan::Plan> {
    plan::from_wkt(text, &PlanOptions::default())
}

#[test]
fn units_scale_the_plan_and_impossible_sizes_are_refused() {
    let text = "POLYGON ((0 0, 40000 0, 40000 3000, 0 3000, 0 0))";
    refused(read(text), &["40000 m across", "`units`"]);
    let options = PlanOptions {
        units: Some(Unit::Mm),
        ..PlanOptions::default()
    };
    assert_eq!(
        plan::from_wkt(text, &options)
            .unwrap()
            .walkable
            .unsigned_area(),
        120.0
    );
    assert_eq!(serde_json::from_str::<Unit>("\"MM\"").unwrap(), Unit::Mm);
}

#[test]
fn a_slit_in_the_outline_stays_a_wall() {
    let floor = read("POLYGON ((0 0, 5 0, 5 3, 5 0, 10 0, 10 4, 0 4, 0 0))").unwrap();
    assert_eq!(floor.thin_walls, [vec![(5.0, 3.0), (5.0, 0.0)].into()]);
    assert_eq!(floor.notes[0].place, Some(coord! { x: 5.0, y: 3.0 }));
}

#[test]
fn obstacles_may_not_cover_the_floor() {
    let text = "POLYGON ((0 0, 4 0, 4 3, 0 0))";
    refused(
        read(text)
            .unwrap()
            .add_obstacles(parse_shapes(text).unwrap()),
        &["cover all"],
    );
}

#[test]
fn a_file_is_named_in_its_errors() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("floor.WKT");
    std::fs::write(&path, "POLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))").unwrap();
    let error = refused(
        plan::read(&path, &PlanOptions::default()),
        &["floor.WKT", "crosses"],
    );
    assert_eq!(error.place(), Some(coord! { x: 2.0, y: 2.0 }));
}

#[test]
fn a_town_at_survey_coordinates_keeps_every_corner() {
    let corner =
        |east: f64, north: f64| coord! { x: 395_007.123_456 + east, y: 5_268_028.654_321 + north };
    let block = |index: u32| {
        let (east, north) = (
            f64::from(index % 160) * 12.5 + 1.0,
            f64::from(index / 160) * 12.5 + 1.0,
        );
        Rect::new(corner(east, north), corner(east + 9.7, north + 9.7)).to_polygon()
    };
    let outline = Rect::new(corner(0.0, 0.0), corner(2000.0, 2000.0)).to_polygon();
    let blocks: MultiPolygon = (0..160 * 160).map(block).collect();
    let mut town = read(&outline.wkt_string()).unwrap();
    town.add_obstacles(Shapes {
        areas: blocks.clone(),
        lines: Vec::new(),
    })
    .unwrap();

    // Steps of 0.01 µm would tell apart any corner that the grid had moved.
    let sorted = |corners: &mut dyn Iterator<Item = evac_files::geo::Coord>| {
        corners
            .map(|corner| [corner.x, corner.y].map(|metres| (metres * 1e8).round() as i64))
            .collect::<std::collections::BTreeSet<_>>()
    };
    let expected = sorted(&mut blocks.coords_iter().chain(outline.coords_iter()));
    assert!(expected.len() > 100_000 && sorted(&mut town.walkable.coords_iter()) == expected);
}

proptest! {
    #[test]
    fn abutting_obstacles_leave_no_crack(degrees in 0.0..360.0, split in 1.0..9.0, east in 0.0..6e6) {
        let place = |from, to| Rect::new(from, to).to_polygon().rotate_around_point(degrees, point! { x: 0.0, y: 0.0 }).translate(east, east);
        let mut floor = read(&place((0.0, 0.0), (20.0, 10.0)).wkt_string()).unwrap();
        // Together they wall off the east, and each has corners on the edge of another.
        for part in [place((8.0, 0.0), (11.0, split)), place((9.0, split), (10.0, 10.0))] {
            floor.add_obstacles(Shapes { areas: part.into(), lines: Vec::new() }).unwrap();
        }
        prop_assert_eq!(floor.walkable.0.len(), 2);
        prop_assert!(floor.walkable.iter().all(|room| room.interiors().is_empty()));
        assert_relative_eq!(floor.walkable.unsigned_area(), 190.0 - 2.0 * split, epsilon = 1e-3);
    }
}

#[test]
fn storeys_and_lines_off_the_floor_are_refused() {
    let storeys =
        "MULTIPOLYGON Z (((0 0 0, 4 0 0, 4 3 0, 0 0 0)), ((0 0 3.5, 9 0 3.5, 9 3 3.5, 0 0 3.5)))";
    refused(read(storeys), &["elevation 0 m", "elevation 3.5 m"]);
    let astray = "POLYGON ((0 0, 4 0, 4 3, 0 0)) LINESTRING (2000 0, 2000 1000)";
    refused(read(astray), &["off the floor at (2000 0)"]);
    refused(
        read("POLYGON ((0 0, 8000 0, 8000 5000, 0 0))"),
        &["8000 m across", "`units`"],
    );
}
