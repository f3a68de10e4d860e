//! Pieces of the cases' scenario files.

/// The corners x0, y0, x1, y1.
pub(super) type Rectangle = [f64; 4];

pub(super) fn polygon([x0, y0, x1, y1]: Rectangle) -> String {
    format!("'POLYGON (({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))'")
}

/// A floor that is the union of rectangles.
pub(super) fn floor(rooms: &[Rectangle]) -> String {
    let parts: Vec<String> = rooms
        .iter()
        .map(|&room| polygon(room).replace('\'', ""))
        .collect();
    format!("floor.wkt = 'GEOMETRYCOLLECTION ({})'\n", parts.join(", "))
}

pub(super) fn exit(name: &str, area: Rectangle) -> String {
    format!("[[exits]]\nname = '{name}'\narea = {}\n", polygon(area))
}

pub(super) fn group(count: usize, area: Rectangle) -> String {
    format!("[[groups]]\ncount = {count}\narea = {}\n", polygon(area))
}

pub(super) fn line_at(name: &str, x: f64, [y0, y1]: [f64; 2]) -> String {
    format!("[[lines]]\nname = '{name}'\nline = 'LINESTRING ({x} {y0}, {x} {y1})'\n")
}

/// A 30 × 20 m hall with 1 m doors in its long walls, each at an x and in the north wall or not.
pub(super) fn hall(doors: &[(&str, f64, bool)]) -> String {
    let (mut rooms, mut exits) = (vec![[0.0, 0.0, 30.0, 20.0]], String::new());
    for &(name, x, north) in doors {
        let across = |half_width: f64, near: f64, far: f64| {
            let [y0, y1] = if north {
                [20.0 + near, 20.0 + far]
            } else {
                [-far, -near]
            };
            [x - half_width, y0, x + half_width, y1]
        };
        rooms.extend([across(0.5, 0.0, 0.2), across(2.0, 0.2, 3.0)]);
        exits += &exit(name, across(2.0, 1.5, 3.0));
    }
    floor(&rooms) + &exits
}

/// 100 people in an 8 × 5 m room with a 1 m door in a short wall.
pub(super) fn door_room() -> String {
    let room = [0.0, 0.0, 8.0, 5.0];
    floor(&[room, [8.0, 2.0, 8.2, 3.0], [8.2, 0.0, 12.0, 5.0]])
        + &exit("out", [10.0, 0.0, 12.0, 5.0])
        + &line_at("door", 8.1, [2.0, 3.0])
        + &group(100, room)
}
