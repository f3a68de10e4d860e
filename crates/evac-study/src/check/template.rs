//! A commented scenario to start from.

use evac_files::plan::{DrawnGroup, LayerSummary, Plan, Room, Unit};
use evac_files::wkt::area_to_text;
use geo::{Area, BooleanOps, Buffer, Coord, MapCoords, MultiPolygon, Rect, Vector2DOps};

use super::contents::centre;

/// Floor for each person, in m², where the plan gives no number: about that of an office.
const FLOOR_PER_PERSON: f64 = 10.0;
const MOST_GUESSED: f64 = 1000.0;

const HEAD: &str =
    "# An evacuation scenario. Lengths are in metres and times in seconds.\nversion = 1\n";
const OPTIONS: &str = include_str!("template/options.toml");

/// A scenario, and what in it is a guess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    /// The scenario file.
    pub text: String,
    /// What the plan does not say, and the user must set. Each is marked `GUESS` in the text.
    pub guesses: Vec<&'static str>,
}

/// What the `[floor]` table says.
#[derive(Clone, Copy, Debug)]
pub struct PlanFile<'a> {
    /// The plan's path from the scenario's folder.
    pub path: &'a str,
    /// The unit that the user gave.
    pub units: Option<Unit>,
    /// A drawing's layers, with the roles that it was read with.
    pub layers: &'a [LayerSummary],
}

/// A room with two doors, which runs as it is.
pub fn from_scratch() -> String {
    [HEAD, include_str!("template/room.toml"), OPTIONS].join("\n")
}

/// A scenario for a plan that was read from this file.
pub fn for_plan(plan: &Plan, file: PlanFile) -> Template {
    let (mut sections, mut guesses) = (vec![HEAD.to_owned(), floor(file)], Vec::new());
    if plan.exits.is_empty() {
        guesses.push("the exit");
        sections.push(format!(
            "# GUESS: the plan marks no exit. Replace this one by a `line` across each real door.\n\
             [[exits]]\nname = \"placeholder\"\narea = {}\n",
            as_value(&placeholder_exit(&plan.walkable))
        ));
    }
    for exit in &plan.exits {
        let [x, y] = centre(&exit.area);
        let found = exit.line.map_or("drawn".to_owned(), |line| {
            format!("{:.2} m wide,", line.delta().magnitude())
        });
        sections.push(format!(
            "[[exits]]   # {found} at ({x:.1}, {y:.1})\nname = {}\n# closed = true   # or: closes_at = 60\n",
            quoted(&exit.name)
        ));
    }
    let is_occupied = |room: &Room| room.doors > 0 && !room.is_corridor;
    let rooms = plan.rooms.iter().map(|room| {
        let (name, size) = (quoted(&room.name), room.area.unsigned_area());
        match room.doors {
            _ if is_occupied(room) => format!("  {name},   # {size:.1} m²\n"),
            0 => format!("  # {name},   # {size:.1} m², left empty as it has no door\n"),
            _ => format!("  # {name},   # {size:.1} m², left empty as a corridor\n"),
        }
    });
    if plan.groups.is_empty() && plan.rooms.iter().any(is_occupied) {
        guesses.push("the number of people");
        sections.push(format!(
            "[[groups]]   # for another density or a `count`, move a room into a group of its own\n\
             name = \"occupants\"\ndensity = {}   # GUESS: people per square metre\nroom = [\n{}]\n",
            1.0 / FLOOR_PER_PERSON,
            String::from_iter(rooms)
        ));
    } else if plan.groups.is_empty() {
        guesses.push("the number of people");
        sections.push(format!(
            "[[groups]]   # anywhere on the floor, unless given an `area`\nname = \"occupants\"\n{}\n",
            guessed_count(&plan.walkable)
        ));
    } else if plan.groups.iter().any(|group| group.count.is_none()) {
        guesses.push("the number of people");
        sections.extend(plan.groups.iter().map(|group| listed(group, plan)));
    } else {
        let people: usize = plan.groups.iter().filter_map(|group| group.count).sum();
        sections.push(format!("# The drawing places {people} people. Any [[groups]] here replace all of the drawing's.\n"));
        let commented = |group| {
            listed(group, plan)
                .lines()
                .map(|line| format!("# {line}\n"))
                .collect::<String>()
        };
        sections.extend(plan.groups.iter().map(commented));
    }
    sections.push(OPTIONS.to_owned());
    Template {
        text: sections.join("\n"),
        guesses,
    }
}

/// A scenario for a plan that cannot be read yet, in which to set `units` or `layers`.
pub fn for_faulty_plan(file: PlanFile) -> String {
    [HEAD, &floor(file), OPTIONS].join("\n")
}

fn floor(file: PlanFile) -> String {
    let units = file.units.map_or("# units = \"m\"".to_owned(), |unit| {
        format!("units = \"{unit}\"")
    });
    let mut text = format!(
        "[floor]\nfile = {}\n{units}   # m, cm, mm, ft or in, over what the plan declares\n\
         # obstacles = [\"LINESTRING (5 0, 5 3)\"]   # polygons, or lines as thin walls\n",
        quoted(file.path)
    );
    if !file.layers.is_empty() {
        text += "\n[floor.layers]   # walls, windows, doors, rooms, obstacles, walkablearea, exits or ignore\n";
    }
    for layer in file.layers {
        let role = layer
            .role
            .map_or("ignore".to_owned(), |role| role.to_string());
        let off = if layer.needs_listing { "" } else { "# " };
        text += &format!(
            "{off}{} = \"{role}\"   # {}\n",
            quoted(&layer.name),
            layer.reason
        );
    }
    text
}

fn listed(group: &DrawnGroup, plan: &Plan) -> String {
    let count = group.count.map_or_else(
        || guessed_count(&group.area.intersection(&plan.walkable)),
        |count| format!("count = {count}"),
    );
    let traits = [
        ("radius", group.radius),
        ("desired_speed", group.desired_speed),
    ];
    let traits = traits
        .into_iter()
        .filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)));
    format!(
        "[[groups]]\nname = {}\n{count}\narea = {}\n{}",
        quoted(&group.name),
        as_value(&group.area),
        traits.collect::<String>()
    )
}

fn guessed_count(area: &MultiPolygon) -> String {
    let count = (area.unsigned_area() / FLOOR_PER_PERSON)
        .ceil()
        .min(MOST_GUESSED);
    format!("count = {count}   # GUESS; or people per square metre: density = 0.5")
}

/// A square around the easternmost place in the largest room that a body can reach.
fn placeholder_exit(walkable: &MultiPolygon) -> MultiPolygon {
    let rooms = walkable.buffer(-0.3);
    let largest = rooms
        .iter()
        .max_by(|one, other| one.unsigned_area().total_cmp(&other.unsigned_area()));
    let corners = largest
        .into_iter()
        .flat_map(|room| room.exterior().coords().copied());
    let east = corners
        .max_by(|one, other| one.x.total_cmp(&other.x))
        .unwrap_or(centre(walkable).into());
    let reach = Coord { x: 0.6, y: 0.6 };
    Rect::new(east - reach, east + reach).to_polygon().into()
}

fn as_value(area: &MultiPolygon) -> String {
    let to_millimetre = |metres: f64| (metres * 1000.0).round() / 1000.0 + 0.0;
    quoted(&area_to_text(&area.map_coords(|Coord { x, y }| Coord {
        x: to_millimetre(x),
        y: to_millimetre(y),
    })))
}

fn quoted(text: &str) -> String {
    // A JSON string is a TOML string that stays on one line, as a key must.
    serde_json::Value::from(text).to_string()
}
