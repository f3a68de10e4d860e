//! Floors that are found from walls alone.

use approx::assert_relative_eq;
use evac_files::geo::{Area, Vector2DOps};
use evac_files::plan::{self, Plan, PlanOptions, Role, from_dxf};

use crate::dxf::{drawing, lines, rectangle};
use crate::refused;

fn read(entities: &str) -> evac_files::Result<Plan> {
    let roles = [
        ("W", Role::Walls),
        ("G", Role::Windows),
        ("D", Role::Doors),
        ("T", Role::Rooms),
    ];
    let used = roles
        .into_iter()
        .filter(|(layer, _)| entities.contains(&format!(" 8 {layer} ")));
    let layers = used.map(|(layer, role)| (layer.to_owned(), role)).collect();
    from_dxf(
        drawing(6, "", entities).as_bytes(),
        &PlanOptions {
            units: None,
            layers,
        },
    )
}

fn walls(pieces: &[[f64; 4]]) -> String {
    pieces.iter().map(|piece| rectangle("W", *piece)).collect()
}

fn text(x: f64, y: f64, words: &str) -> String {
    format!("0 MTEXT 8 T 10 {x} 20 {y} 1 {words} ")
}

/// Rooms of 5 and 4.8 by 6 m with a door between them, and gaps in the west and the east wall.
fn two_rooms() -> String {
    walls(&[
        [-0.3, -0.3, 10.3, 0.0],
        [-0.3, 6.0, 10.3, 6.3],
        [-0.3, 0.0, 0.0, 2.0],
        [-0.3, 3.2, 0.0, 6.0],
        [10.0, 0.0, 10.3, 2.0],
        [10.0, 4.0, 10.3, 6.0],
        [5.0, 0.0, 5.2, 5.1],
    ])
}

fn exits(plan: &Plan) -> Vec<String> {
    let exits = plan.exits.iter();
    exits
        .map(|exit| {
            format!(
                "{} {:.2}",
                exit.name,
                exit.line.unwrap().delta().magnitude()
            )
        })
        .collect()
}

fn rooms(plan: &Plan) -> Vec<&str> {
    plan.rooms.iter().map(|room| room.name.as_str()).collect()
}

#[test]
fn walls_give_rooms_doors_and_exits() {
    let names =
        text(2.0, 2.0, r"30m2\POffice") + &text(2.0, 1.0, "1.04") + &text(-5.0, 0.0, "Street");
    let plan = read(&(two_rooms() + &names + &rectangle("W", [2.0, 4.0, 2.7, 4.7]))).unwrap();
    assert_eq!(rooms(&plan), ["Office 1.04", "room"]);
    assert_eq!(exits(&plan), ["east 2.00", "west 1.20"]);
    assert_relative_eq!(
        plan.rooms[0].area.unsigned_area(),
        30.0 - 0.49,
        epsilon = 0.03
    );
    assert_eq!(plan.doors.len(), 1);
    assert_relative_eq!(plan.doors[0].line.delta().magnitude(), 0.9, epsilon = 0.003);
    let doorways = 0.2 * 0.9 + 0.3 * 3.2;
    assert_relative_eq!(
        plan.walkable.unsigned_area(),
        58.8 - 0.49 + doorways,
        epsilon = 0.06
    );
}

#[test]
fn a_window_is_never_an_exit() {
    let window = |layer| two_rooms() + &lines(layer, &[[10.15, 2.0, 10.15, 4.0]]);
    assert_eq!(exits(&read(&window("G")).unwrap()), ["west 1.20"]);
    refused(
        read(&window("X7")),
        &["layer `X7`", "(10.15 3)", "`windows`"],
    );
}

#[test]
fn a_corridor_that_ends_in_the_open_is_inside() {
    let plan = read(&walls(&[
        [0.0, 0.0, 12.0, 0.2],
        [0.0, 2.2, 5.0, 2.4],
        [6.0, 2.2, 12.0, 2.4],
        [3.0, 2.4, 3.2, 7.0],
        [8.0, 2.4, 8.2, 7.0],
        [3.0, 7.0, 8.2, 7.2],
    ]))
    .unwrap();
    assert_eq!(rooms(&plan), ["corridor", "room"]);
    assert_eq!(exits(&plan), ["east 2.00", "west 2.00"]);
}

#[test]
fn a_wide_passage_is_inside_even_if_its_corners_are_notched() {
    for width in [2.0, 6.0] {
        let north = [
            [0.0, 0.0, 5.0, 0.2],
            [6.0, 0.0, 20.0, 0.2],
            [-0.1, 0.1, 0.1, 5.0],
            [19.9, 0.1, 20.1, 5.0],
            [0.0, 5.0, 20.0, 5.2],
        ];
        let south = [-0.1, -width - 3.0, 20.1, -width];
        let plan = read(&(walls(&north) + &walls(&[south]))).unwrap();
        assert_eq!((plan.exits.len(), plan.doors.len()), (2, 1), "{width}");
    }
}

#[test]
fn a_pilaster_is_no_door_post() {
    let pilaster = [2.0, 0.0, 2.4, 0.3];
    let plan = read(&(two_rooms() + &walls(&[pilaster, [0.0, 1.9, 4.0, 2.0]]))).unwrap();
    assert!(
        plan.doors
            .iter()
            .all(|door| (door.line.start.x - 2.2).abs() > 0.1)
    );
}

#[test]
fn a_door_needs_a_gap_in_its_wall() {
    let swing = "0 ARC 8 D 10 2 20 0 40 0.9 50 0 51 90 ";
    refused(read(&(two_rooms() + swing)), &["no gap", "(2 0)"]);
    refused(
        read(&walls(&[[0.0, 0.0, 9.0, 0.2]])),
        &["enclose no room", "`units`"],
    );
}

#[test]
fn beside_an_outline_walls_are_obstacles_and_texts_still_name_rooms() {
    let floor = rectangle("walkablearea", [0.0, 0.0, 10.0, 6.0]) + &walls(&[[5.0, 0.0, 5.2, 5.0]]);
    let plan = read(&(floor + &text(1.0, 1.0, "WC") + &text(8.0, 1.0, "WC"))).unwrap();
    assert_relative_eq!(plan.walkable.unsigned_area(), 59.0, epsilon = 1e-6);
    assert_eq!((rooms(&plan), plan.exits.len()), (vec!["WC 1", "WC 2"], 0));
}

#[test]
fn roles_are_proposed_from_the_names_of_layers() {
    let expected = [
        ("A-DOOR-IDEN", Some(Role::Ignore)),
        ("A-WALL-DEMO", Some(Role::Ignore)),
        ("A-WALL-EXST", Some(Role::Walls)),
        ("Curtain_wall", Some(Role::Windows)),
        ("Innentueren", Some(Role::Doors)),
        ("Outdoor", None),
        ("S-COLS", Some(Role::Walls)),
    ];
    let entities =
        String::from_iter(expected.map(|(layer, _)| lines(layer, &[[0.0, 0.0, 1.0, 0.0]])));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.dxf");
    std::fs::write(&path, drawing(6, "", &entities)).unwrap();
    let layers = plan::layers(&path, &PlanOptions::default()).unwrap();
    assert_eq!(
        Vec::from_iter(layers.iter().map(|layer| (layer.name.as_str(), layer.role))),
        expected
    );
}
