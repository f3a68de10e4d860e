use std::f64::consts::PI;

use approx::assert_relative_eq;
use evac_files::Unit;
use evac_files::geo::{Area, BoundingRect, Rect, coord};
use evac_files::plan::{Plan, PlanOptions, Role, from_dxf};

use crate::refused;

/// A drawing from group codes and values that are written on one line, apart by spaces.
pub fn drawing(unit_code: u8, blocks: &str, entities: &str) -> String {
    let pairs = format!(
        "0 SECTION 2 HEADER 9 $INSUNITS 70 {unit_code} 0 ENDSEC 0 SECTION 2 BLOCKS {blocks} 0 ENDSEC \
         0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF"
    );
    pairs
        .split_whitespace()
        .map(|word| format!("{word}\n"))
        .collect()
}

pub fn rectangle(layer: &str, [west, south, east, north]: [f64; 4]) -> String {
    format!(
        "0 LWPOLYLINE 8 {layer} 70 1 10 {west} 20 {south} 10 {east} 20 {south} 10 {east} 20 {north} 10 {west} 20 {north} "
    )
}

pub fn lines(layer: &str, ends: &[[f64; 4]]) -> String {
    ends.iter()
        .map(|[x0, y0, x1, y1]| format!("0 LINE 8 {layer} 10 {x0} 20 {y0} 11 {x1} 21 {y1} "))
        .collect()
}

pub fn read(text: &str) -> evac_files::Result<Plan> {
    from_dxf(text.as_bytes(), &PlanOptions::default())
}

pub fn room_with(blocks: &str, entities: &str) -> String {
    drawing(
        6,
        blocks,
        &(rectangle("JPS-WalkableArea", [0.0, 0.0, 20.0, 10.0]) + entities),
    )
}

pub fn furnished() -> String {
    let blocks = format!(
        "0 BLOCK 2 desk 10 1 20 0 {} 0 ENDBLK 0 BLOCK 2 pair 0 INSERT 2 DESK 70 2 44 3 0 ENDBLK",
        rectangle("0", [1.0, 0.0, 3.0, 1.0])
    );
    let entities = [
        "0 INSERT 8 obstacles 2 pair 10 10 20 2 50 90 0 CIRCLE 8 obstacles 10 -15 20 5 40 1 210 0 220 0 230 -1 ",
        "0 LWPOLYLINE 8 obstacles 70 1 10 12 20 8 42 1 10 14 20 8 0 DIMENSION 8 obstacles ",
        &lines("obstacles", &[[17.0, 0.0, 17.0, 3.0]]),
        &rectangle("exits", [19.0, 4.0, 20.0, 6.0]),
        &rectangle("distributions", [1.0, 1.0, 5.0, 9.0]),
        r"0 MTEXT 8 parameters 10 2 20 2 1 {\fArial|b0;Number=20\Pradius=0,2}",
    ];
    room_with(&blocks, &entities.concat())
}

#[test]
fn blocks_arcs_and_parameters_are_understood() {
    let plan = read(&furnished()).unwrap();
    assert_relative_eq!(
        plan.walkable.unsigned_area(),
        196.0 - 1.5 * PI,
        epsilon = 0.02
    );
    let holes: Vec<Rect> = plan.walkable.0[0]
        .interiors()
        .iter()
        .filter_map(|hole| hole.bounding_rect())
        .collect();
    for expected in [
        [9.0, 2.0, 10.0, 4.0],
        [9.0, 5.0, 10.0, 7.0],
        [14.0, 4.0, 16.0, 6.0],
        [12.0, 7.0, 14.0, 8.0],
    ] {
        let expected = Rect::new((expected[0], expected[1]), (expected[2], expected[3]));
        let close = |hole: &Rect| {
            [hole.min() - expected.min(), hole.max() - expected.max()]
                .iter()
                .all(|off| off.x.hypot(off.y) < 0.003)
        };
        assert!(holes.iter().any(close), "{expected:?} is not in {holes:?}");
    }
    assert_eq!(
        (plan.thin_walls.len(), plan.exits[0].name.as_str()),
        (1, "exit-1")
    );
    assert_eq!(
        (plan.groups[0].count, plan.groups[0].radius),
        (Some(20), Some(0.2))
    );
    assert!(plan.notes.len() == 1 && plan.notes[0].message.contains("DIMENSION"));
    assert_eq!(
        read(&format!(
            "\u{feff}{}\r\n",
            furnished().replace('\n', "\r\n")
        ))
        .unwrap(),
        plan
    );
}

#[test]
fn loose_lines_close_or_are_refused() {
    let sides = [
        [4.0, 3.0, 4.0, 0.0],
        [0.0, 0.0, 4.0, 0.0004],
        [0.0, 3.0, 4.0, 3.0],
        [4.0, 3.0, 0.0, 3.0],
        [0.0, 0.0, 0.0, 3.0],
    ];
    let plan = read(&drawing(6, "", &lines("walkablearea", &sides))).unwrap();
    assert_eq!((plan.walkable.unsigned_area(), plan.notes.len()), (12.0, 0));
    let error = refused(
        read(&drawing(6, "", &lines("walkablearea", &sides[..4]))),
        &["`walkablearea`", "open", "(0 0)", "(0 3)"],
    );
    assert_eq!(error.place().map(|place| place.x), Some(0.0));
}

#[test]
fn a_wall_between_two_loose_columns_is_kept() {
    let column = |x: f64| {
        lines(
            "obstacles",
            &[
                [x, 4.0, x + 1.0, 4.0],
                [x + 1.0, 4.0, x + 1.0, 5.0],
                [x + 1.0, 5.0, x, 5.0],
                [x, 5.0, x, 4.0],
            ],
        )
    };
    let plan = read(&room_with(
        "",
        &[
            column(2.0),
            column(8.0),
            lines("obstacles", &[[3.0, 4.5, 8.0, 4.5]]),
        ]
        .concat(),
    ))
    .unwrap();
    assert_eq!(plan.walkable.unsigned_area(), 198.0);
    assert_eq!(plan.thin_walls, [vec![(3.0, 4.5), (8.0, 4.5)].into()]);
}

#[test]
fn an_inner_outline_is_a_hole_but_a_copy_or_an_annex_is_not() {
    let outlines = [
        [0.0, 0.0, 20.0, 10.0],
        [2.0, 2.0, 4.0, 4.0],
        [19.0, 0.0, 21.0, 1.0],
    ]
    .map(|bounds| rectangle("walkablearea", bounds));
    let plan = read(&room_with("", &outlines.concat())).unwrap();
    assert_eq!(
        (plan.walkable.unsigned_area(), plan.notes[0].place),
        (197.0, Some(coord! { x: 3.0, y: 3.0 }))
    );
}

#[test]
fn a_wrong_unit_is_named() {
    let floor = rectangle("walkablearea", [0.0, 0.0, 20.0, 10.0]);
    refused(
        read(&drawing(4, "", &floor)),
        &["0.02 m across", "$INSUNITS", "`units`"],
    );
    let options = PlanOptions {
        units: Some(Unit::M),
        ..PlanOptions::default()
    };
    assert_eq!(
        from_dxf(drawing(4, "", &floor).as_bytes(), &options)
            .unwrap()
            .walkable
            .unsigned_area(),
        200.0
    );

    let in_millimetres = rectangle("walkablearea", [0.0, 0.0, 8000.0, 5000.0])
        + &rectangle("exits", [0.0, 0.0, 1000.0, 500.0]);
    assert_eq!(
        read(&drawing(4, "", &in_millimetres))
            .unwrap()
            .walkable
            .unsigned_area(),
        40.0
    );
    for unit_code in [0, 6] {
        refused(
            read(&drawing(unit_code, "", &in_millimetres)),
            &["8000 m across", "`units`"],
        );
    }
}

#[test]
fn layers_can_be_given_roles() {
    let text = drawing(6, "", &rectangle("A-FLOR", [0.0, 0.0, 4.0, 3.0]));
    refused(read(&text), &["A-FLOR", "`layers`"]);
    let with = |name: &str| {
        from_dxf(
            text.as_bytes(),
            &PlanOptions {
                units: None,
                layers: [(name.to_owned(), Role::WalkableArea)].into(),
            },
        )
    };
    assert_eq!(with("a-flor").unwrap().walkable.unsigned_area(), 12.0);
    refused(with("a-floor"), &["`a-floor`", "A-FLOR"]);
}

#[test]
fn damage_is_named() {
    let text = furnished();
    refused(read(&text[..text.len() - 20]), &["cut short"]);
    refused(
        read(&text.replace("\n-15\n", "\n-15,5\n")),
        &["line ", "`-15,5`"],
    );
    refused(
        read(&text.replace("Number=20", "number=2.000")),
        &["number=2.000", "(2 2)"],
    );
    refused(read(&text.replace("0,2", "200")), &["radius=200", "metres"]);
}

#[test]
fn blocks_that_never_end_are_refused() {
    refused(
        read(&room_with(
            "0 BLOCK 2 a 0 INSERT 2 a 0 ENDBLK",
            "0 INSERT 2 a",
        )),
        &["32 levels"],
    );
    let vast = "0 INSERT 2 a 70 30000 71 30000";
    refused(
        read(&room_with("0 BLOCK 2 a 0 LINE 0 ENDBLK", vast)),
        &["10000000 entities"],
    );
}

#[test]
fn doors_of_an_unlikely_size_give_a_wrong_unit_away() {
    // A room of 20 by 10 m with an exit of 1 by 2 m, at so many units to the metre.
    let room = |unit_code, scale: f64| {
        let shape = |layer, bounds: [f64; 4]| rectangle(layer, bounds.map(|metres| metres * scale));
        let shapes =
            shape("walkablearea", [0.0, 0.0, 20.0, 10.0]) + &shape("exits", [19.0, 4.0, 20.0, 6.0]);
        read(&drawing(unit_code, "", &shapes))
    };
    refused(
        room(1, 1000.0),
        &["508 m across when read in inches", "`units`"],
    );
    refused(
        room(5, 1000.0),
        &["200 m across", "exit 20 m wide", "`units`"],
    );
    refused(room(1, 1.0), &["0.508 m across", "`units`"]);
    refused(room(4, 100.0), &["2 m across", "`units`"]);
    assert_eq!(room(5, 100.0).unwrap().walkable.unsigned_area(), 200.0);
}

#[test]
fn a_second_storey_is_refused() {
    let upper = |layer| rectangle(layer, [5.0, 0.0, 30.0, 10.0]);
    let block = format!("0 BLOCK 2 storey {} 0 ENDBLK", upper("0"));
    for shape in [
        upper("walkablearea") + "38 3.5",
        upper("obstacles") + "38 3.5",
        "0 INSERT 8 walkablearea 2 storey 30 3.5".to_owned(),
        "0 LINE 8 obstacles 10 1 20 1 30 3.5 11 4 21 1 31 3.5".to_owned(),
    ] {
        refused(
            read(&room_with(&block, &shape)),
            &["elevation 0 m", "elevation 3.5 m"],
        );
    }
    let table = rectangle("obstacles", [1.0, 1.0, 2.0, 2.0]) + "38 0.75";
    assert_eq!(
        read(&room_with("", &table))
            .unwrap()
            .walkable
            .unsigned_area(),
        199.0
    );
}

#[test]
fn shapes_off_the_floor_are_refused_but_outer_walls_are_not() {
    for layer in ["obstacles", "exits", "distributions"] {
        let astray = rectangle(layer, [50.0, 0.0, 51.0, 2.0]);
        refused(
            read(&room_with("", &astray)),
            &[layer, "off the floor at (50 0)"],
        );
    }
    let outer_wall = rectangle("obstacles", [20.1, 0.0, 20.4, 10.0]);
    let everywhere = rectangle("distributions", [-5.0, -5.0, 25.0, 15.0]);
    assert_eq!(
        read(&room_with("", &(outer_wall + &everywhere)))
            .unwrap()
            .groups
            .len(),
        1
    );
}

#[test]
fn what_cannot_be_read_is_refused() {
    let start = rectangle("distributions", [1.0, 1.0, 5.0, 5.0]);
    let blocks = format!(
        "0 BLOCK 2 site 70 4 0 ENDBLK 0 BLOCK 2 table {} 0 ENDBLK",
        rectangle("furniture", [1.0, 1.0, 2.0, 2.0])
    );
    for (entity, phrases) in [
        (
            "0 3DFACE 8 obstacles 10 3 20 4",
            ["`obstacles`", "3DFACE", "(3 4)"],
        ),
        ("0 REGION 8 exits", ["`exits`", "REGION", "polyline"]),
        (
            "0 SPLINE 8 obstacles 71 3 11 3 21 4",
            ["SPLINE", "(3 4)", "polyline"],
        ),
        (
            "0 CIRCLE 8 obstacles 10 3 20 4 40 1 210 1 230 0",
            ["flat", "(3 4)", "plane"],
        ),
        (
            "0 LINE 8 exits 10 20 20 4 11 20 21 4.9",
            ["`exits`", "(20 4)", "closed outline"],
        ),
        (
            "0 LINE 8 walkablearea 10 9 20 0 11 9 21 8",
            ["(9 0)", "wall", "`obstacles`"],
        ),
        ("0 INSERT 2 site 10 3 20 4", ["`site`", "external", "(3 4)"]),
        ("0 INSERT 8 obstacles 2 lost", ["`lost`", "missing", "bind"]),
        (
            "0 INSERT 8 obstacles 2 table",
            ["`furniture`", "`obstacles`", "`layers`"],
        ),
        (
            "0 TEXT 8 parameters 10 2 20 2 1 numbr=20",
            ["numbr=20", "(2 2)", "only number"],
        ),
        (
            "0 TEXT 8 parameters 10 9 20 2 1 number=20",
            ["number=20", "(9 2)", "no distribution"],
        ),
    ] {
        refused(
            read(&room_with(&blocks, &format!("{start}{entity}"))),
            &phrases,
        );
    }
}

#[test]
fn unclear_layer_names_are_refused_and_negated_ones_respected() {
    let with = |layer: &str| {
        let text = room_with("", &rectangle("NAME", [18.0, 0.0, 22.0, 1.0]));
        read(&text.replace("NAME", layer))
    };
    for layer in [
        "obstacle",
        "jps-obstalces",
        "Obsticles",
        "Exit",
        "exitz",
        "walkable",
        "walkabel area",
        "Walls",
        "exits not in use",
        "exits and obstacles",
    ] {
        refused(with(layer), &[&format!("`{layer}`"), "`layers`"]);
    }
    for (layer, area, exits) in [
        ("non-walkable area", 198.0, 0),
        ("NotWalkableArea", 198.0, 0),
        ("unwalkable", 198.0, 0),
        ("no exits", 200.0, 0),
        ("not an exit", 200.0, 0),
        ("no_obstacles", 200.0, 0),
        ("A-WALL-EXIST", 200.0, 0),
        ("A-WALL", 200.0, 0),
        ("text", 200.0, 0),
        ("perimeters", 200.0, 0),
        ("NorthExits", 200.0, 1),
        ("Walkable Area 2", 202.0, 0),
    ] {
        let plan = with(layer).unwrap();
        assert_eq!(
            (plan.walkable.unsigned_area(), plan.exits.len()),
            (area, exits),
            "{layer}"
        );
    }
    assert!(
        with("A-WALL-EXIST").unwrap().notes[0]
            .message
            .contains("A-WALL-EXIST")
    );
}

#[test]
fn names_are_read_in_the_code_page_of_the_drawing() {
    let text = room_with("", &rectangle("Стены", [1.0, 1.0, 2.0, 2.0]));
    let text = text.replace("HEADER\n", "HEADER\n9\n$DWGCODEPAGE\n3\nANSI_1251\n");
    let options = PlanOptions {
        units: None,
        layers: [("Стены".to_owned(), Role::Obstacles)].into(),
    };
    let plan = from_dxf(&encoding_rs::WINDOWS_1251.encode(&text).0, &options).unwrap();
    assert_eq!(plan.walkable.unsigned_area(), 199.0);
}
