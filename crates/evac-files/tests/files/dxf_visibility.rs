//! Nothing that a drawing hides is live.

use evac_files::geo::{Area, Euclidean, Length};
use evac_files::plan::{PlanOptions, Role, from_dxf};

use crate::dxf::{lines, read, rectangle, room_with};
use crate::refused;

/// A room with one exit, and a block `door` that holds a square on this layer.
fn room(layer_in_block: &str, entities: &str) -> String {
    let door = format!(
        "0 BLOCK 2 door {} 0 ENDBLK",
        rectangle(layer_in_block, [0.0, 0.0, 1.0, 1.0])
    );
    let text = room_with(
        &door,
        &(rectangle("exits", [19.0, 4.0, 20.0, 6.0]) + entities),
    );
    let layers = "0 LAYER 2 EXITS-frozen 70 1 0 LAYER 2 exits-off 62 -7 0 LAYER 2 frozen 70 1 \
        0 LAYER 2 off 62 -7 0 LAYER 2 obstacles-off 62 -7 0 LAYER 2 exits 70 4";
    with_section(&text, &format!("TABLES 0 TABLE 2 LAYER {layers} 0 ENDTAB"))
}

fn with_section(text: &str, section: &str) -> String {
    let section = format!("0 SECTION 2 {section} 0 ENDSEC 0 EOF");
    text.replace(
        "0\nEOF",
        &Vec::from_iter(section.split_whitespace()).join("\n"),
    )
}

#[test]
fn a_hidden_exit_is_no_exit() {
    let square = |layer| rectangle(layer, [0.0, 0.0, 1.0, 1.0]);
    for (layer_in_block, entity, exits) in [
        ("0", square("exits"), 2),
        ("0", square("exits") + "60 1", 1),
        ("0", square("exits") + "67 1", 1),
        ("0", square("exits") + "410 Layout1", 1),
        ("0", square("exits-frozen"), 1),
        ("0", square("exits-off"), 1),
        ("0", "0 INSERT 8 exits 2 door".into(), 2),
        ("0 60 1", "0 INSERT 8 exits 2 door".into(), 1),
        ("0", "0 INSERT 8 exits 2 door 60 1".into(), 1),
        ("0", "0 INSERT 8 exits-off 2 door".into(), 1),
        ("exits-frozen", "0 INSERT 8 exits 2 door".into(), 1),
        ("exits", "0 INSERT 8 frozen 2 door".into(), 1),
        ("exits", "0 INSERT 8 off 2 door".into(), 2),
    ] {
        let plan = read(&room(layer_in_block, &entity)).unwrap();
        assert_eq!(plan.exits.len(), exits, "{layer_in_block}: {entity}");
    }
}

#[test]
fn hidden_walls_need_a_decision() {
    let text = room("0", "0 INSERT 8 obstacles-off 2 door");
    refused(
        read(&text),
        &["`obstacles-off`", "switched off", "`layers`"],
    );
    for (role, area) in [(Role::Obstacles, 199.0), (Role::Ignore, 200.0)] {
        let options = PlanOptions {
            units: None,
            layers: [("obstacles-off".to_owned(), role)].into(),
        };
        let plan = from_dxf(text.as_bytes(), &options).unwrap();
        assert_eq!(plan.walkable.unsigned_area(), area);
    }
}

#[test]
fn a_clip_hides_what_lies_outside_it() {
    let contents = [
        rectangle("0", [0.0, 0.0, 1.0, 1.0]),
        rectangle("0", [2.0, 0.0, 4.0, 1.0]),
        rectangle("0", [5.0, 0.0, 6.0, 1.0]),
        lines("0", &[[0.0, 1.5, 6.0, 1.5]]),
    ];
    let block = format!("0 BLOCK 2 row {} 0 ENDBLK", contents.concat());
    let text = room_with(&block, "0 INSERT 360 A1 8 obstacles 2 row 10 4 20 4 41 2");
    // The boundary is in the drawing's coordinates, and the first matrix leads back to the block's.
    let matrices = "0.5 0 0 -2 0 1 0 -4 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1 0".replace(' ', " 40 ");
    let clipped = |flags: &str| {
        read(&with_section(
            &text,
            &format!(
                "OBJECTS 0 DICTIONARY 5 A1 3 ACAD_FILTER 360 A2 0 DICTIONARY 5 A2 3 SPATIAL 360 A3 \
             0 SPATIAL_FILTER 5 A3 70 2 10 3 20 3 10 10 20 6 {flags} 40 {matrices}"
            ),
        ))
    };
    let plan = clipped("71 1").unwrap();
    assert_eq!(plan.walkable.unsigned_area(), 196.0);
    approx::assert_relative_eq!(Euclidean.length(&plan.thin_walls[0]), 6.0, epsilon = 1e-5);
    assert_eq!(clipped("71 0").unwrap().walkable.unsigned_area(), 192.0);
    refused(clipped("71 1 360 A4"), &["`row`", "inverted", "explode"]);
}
