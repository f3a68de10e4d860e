//! The `[[exits]]` tables. However an exit is drawn at a door, it becomes that door.

use std::cell::OnceCell;

use geo::{Area, BooleanOps, Contains, LineString, MinimumRotatedRect, MultiPolygon, Polygon};
use sfm_core::DVec2;

use super::doors::{SHORT_OF_POST, between_posts, straight_line};
use super::pieces::{Piece, on_one_side};
use super::{Floor, Schedule};
use crate::error::Error;
use crate::geometry::{Bounds, Segment, coord, edges, least_by, show};
use crate::spec::ExitSpec;

/// The length of the passage that is laid behind a door in the outline, in m. People walk on into
/// it, as they do outdoors, and so hold up those behind them.
const RUN_OFF: f64 = 1.8;
const LEAST_RUN_OFF: f64 = 0.25;
/// An exit with a wall this close behind its entry, in m, gets that passage too.
const SHALLOW: f64 = 0.95;
/// An area that reaches no further than this from a wall or a doorway, in m, marks a door there.
const DOOR_MARK: f64 = 2.0;
/// So does a deeper one, if it is no larger than this either way.
const WIDEST_DOOR: f64 = 6.0;
/// A small area behind a wider opening than this, in m, is an exit of its own.
const WIDEST_MARKED: f64 = 3.7;

/// A door to safety, or an area in which a person is out.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exit {
    /// Unique among the exits.
    pub name: String,
    /// Where it is, for pictures: the area, or the space just behind the door.
    pub area: MultiPolygon,
    /// When it is closed, its door is wall.
    pub schedule: Schedule,
    /// Whoever crosses one of these is out. The exit is on their left.
    pub(crate) entries: Vec<Segment>,
    /// So is whoever is in here.
    pub(crate) inside: MultiPolygon,
    /// The lines that close it. None if it is not at a door.
    pub(crate) door: Vec<Segment>,
    /// The floor that was added behind its door.
    pub(crate) run_off: MultiPolygon,
    /// The width that stands for those entries that are not from wall to wall, in m.
    pub(crate) open_width: f64,
    pub(crate) bounds: Bounds,
}

enum Shape {
    Area(MultiPolygon),
    Line(LineString),
}

/// The listed exits. The drawing's count too if nothing is listed, or if the list amends one.
pub(super) fn all(listed: &[ExitSpec], floor: &Floor) -> Result<Vec<Exit>, Error> {
    let has_no_shape = |spec: &ExitSpec| spec.area.is_none() && spec.line.is_none();
    let amends =
        !floor.plan.exits.is_empty() && (listed.is_empty() || listed.iter().any(has_no_shape));
    let drawn = floor.plan.exits.iter().filter(|_| amends);
    let mut exits = Vec::from_iter(drawn.map(|exit| {
        (
            exit.name.clone(),
            "floor.file".to_owned(),
            Shape::Area(exit.area.clone()),
            Schedule::OPEN,
        )
    }));
    for (index, spec) in listed.iter().enumerate() {
        let key = format!("exits.{index}");
        let schedule = Schedule::new(
            &key,
            spec.closed == Some(true),
            spec.opens_at,
            spec.closes_at,
        )?;
        let (key, shape) = match (&spec.area, &spec.line) {
            (Some(area), None) => (
                format!("{key}.area"),
                Shape::Area(area.to_area(format!("{key}.area"))?),
            ),
            (None, Some(line)) => (
                format!("{key}.line"),
                Shape::Line(line.to_line(format!("{key}.line"))?),
            ),
            (None, None) if amends => {
                let names = exits.iter().map(|exit| exit.0.as_str());
                let amended = spec.name.as_ref().map_or(Ok(index), |name| {
                    super::index_of(format!("{key}.name"), "exit", name, names)
                })?;
                exits
                    .get_mut(amended)
                    .ok_or_else(|| Error::invalid(key, "give a `line` or an `area`"))?
                    .3 = schedule;
                continue;
            }
            _ => return Err(Error::invalid(key, "give exactly one of `line` and `area`")),
        };
        exits.push((
            spec.name
                .clone()
                .unwrap_or_else(|| format!("exit {}", index + 1)),
            key,
            shape,
            schedule,
        ));
    }
    let doorways = OnceCell::new();
    let exit = |(name, key, shape, schedule): (String, String, Shape, Schedule)| {
        let none = || MultiPolygon(Vec::new());
        let exit = Exit {
            name,
            area: none(),
            schedule,
            entries: Vec::new(),
            inside: none(),
            door: Vec::new(),
            run_off: none(),
            open_width: 0.0,
            bounds: Bounds::of(&none()),
        };
        Builder {
            exit,
            key: &key,
            floor,
            doorways: &doorways,
        }
        .build(&shape)
    };
    exits.into_iter().map(exit).collect()
}

struct Builder<'a> {
    exit: Exit,
    key: &'a str,
    floor: &'a Floor,
    doorways: &'a OnceCell<Vec<Segment>>,
}

impl Builder<'_> {
    fn build(mut self, shape: &Shape) -> Result<Exit, Error> {
        match shape {
            Shape::Line(line) => self.add_line(line)?,
            Shape::Area(area) => {
                self.floor.check_on_floor(self.key, area)?;
                for part in area {
                    self.add_area(part)?;
                }
            }
        }
        let mut exit = self.exit;
        exit.inside.0.extend(exit.run_off.clone());
        exit.area.0.extend(exit.inside.clone());
        exit.bounds = Bounds::of(&exit.area);
        Ok(exit)
    }

    fn add_line(&mut self, line: &LineString) -> Result<(), Error> {
        let door = straight_line(self.key, line)?;
        let outline = &self.floor.outline;
        let is_along_wall = |share: f64| {
            let wall = outline.nearest_wall(door.at(share));
            wall.is_some_and(|wall| {
                wall.distance(door.at(share)) <= SHORT_OF_POST
                    && wall.normal().dot(door.normal()).abs() > 0.8
            })
        };
        let is_over_gap = outline.clearance(door.at(0.5))
            > outline
                .clearance(door.start)
                .max(outline.clearance(door.end))
                + 0.15;
        if [0.1, 0.3, 0.5, 0.7, 0.9].into_iter().all(is_along_wall) && !is_over_gap {
            return self.add_door_in_wall(self.on_wall(&door));
        }
        self.floor.check_on_floor(self.key, line)?;
        for span in between_posts(self.key, line, self.floor)? {
            self.add_door_in_opening(span);
        }
        Ok(())
    }

    /// The line moved onto the wall that it runs along, with the floor on its left.
    fn on_wall(&self, door: &Segment) -> Segment {
        let outline = &self.floor.outline;
        let is_parallel = |wall: &&Segment| wall.normal().dot(door.normal()).abs() > 0.8;
        let wall_at = |point: DVec2| {
            least_by(
                outline
                    .walls_within(point, 2.0 * SHORT_OF_POST)
                    .filter(is_parallel),
                |wall| wall.distance(point),
            )
        };
        let [start, end] =
            [door.start, door.end].map(|end| wall_at(end).map_or(end, |wall| wall.nearest(end)));
        let is_reversed =
            wall_at(door.at(0.5)).is_some_and(|wall| wall.along().dot(door.along()) < 0.0);
        if is_reversed {
            Segment::new(end, start)
        } else {
            Segment::new(start, end)
        }
    }

    fn add_area(&mut self, shape: &Polygon) -> Result<(), Error> {
        let mut pieces = on_one_side(self.key, shape, self.floor)?;
        if let Some(wider) = self.as_wide_as_its_door(&pieces) {
            pieces = Piece::all(&wider, self.floor);
        }
        if pieces.is_empty() {
            // It touches the floor from outside.
            let along_wall = |edge: &Segment| {
                let shared = self
                    .floor
                    .outline
                    .walls_within(edge.at(0.5), edge.length() / 2.0 + 0.01)
                    .filter_map(|wall| {
                        let shared = Segment::new(wall.nearest(edge.start), wall.nearest(edge.end));
                        (edge.covers(&shared, 0.01) && shared.length() > 0.1).then_some(shared)
                    });
                Vec::from_iter(shared)
            };
            for door in edges(&shape.clone().into())
                .flat_map(|edge| along_wall(&edge))
                .collect::<Vec<_>>()
            {
                self.add_door_in_wall(self.on_wall(&door))?;
            }
        }
        for piece in pieces {
            if !self.add_doorways_under(&piece) {
                self.add_piece(piece, shape)?;
            }
        }
        if self.exit.entries.is_empty() && self.exit.inside.0.is_empty() {
            let place = Bounds::of(shape).centre();
            let cause = format!(
                "`{}` touches the floor only at a point, near {}; draw it across a door, or give a `line`",
                self.exit.name,
                show(place)
            );
            return Err(Error::invalid_at(self.key, place, cause));
        }
        Ok(())
    }

    fn doorways(&self) -> &[Segment] {
        self.doorways.get_or_init(|| {
            let all = self
                .floor
                .outline
                .constrictions(&self.floor.walkable)
                .into_iter();
            all.filter(|found| found.is_doorway)
                .map(|found| found.span)
                .collect()
        })
    }

    /// A small mark that stands free just beyond a door, widened to that door.
    fn as_wide_as_its_door(&self, pieces: &[Piece]) -> Option<Polygon> {
        let [piece] = pieces else { return None };
        let corners = || edges(&piece.area).map(|edge| edge.start);
        let widened = |door: Segment| {
            let depths = corners().map(|corner| (corner - door.start).dot(door.normal()));
            let (near, far) = depths.fold((f64::MAX, f64::MIN), |(near, far), depth| {
                (near.min(depth), far.max(depth))
            });
            let is_mark = (0.0..=DOOR_MARK).contains(&near)
                && corners().all(|corner| (0.001..0.999).contains(&door.share_at(corner)))
                && self
                    .floor
                    .outline
                    .first_hit(&Segment::new(
                        door.at(0.5),
                        door.at(0.5) + door.normal() * far,
                    ))
                    .is_none();
            is_mark.then(|| (near, door.strip(near, far)))
        };
        let doors = self
            .doorways()
            .iter()
            .filter(|door| piece.walls.is_empty() && door.length() <= WIDEST_MARKED);
        least_by(
            doors
                .flat_map(|door| [*door, door.reversed()])
                .filter_map(widened),
            |found| found.0,
        )
        .map(|found| found.1)
    }

    /// If the piece covers a doorway and sticks out before it, adds that doorway and what is behind.
    fn add_doorways_under(&mut self, piece: &Piece) -> bool {
        let (floor, bounds) = (self.floor, Bounds::of(&piece.area));
        let is_covered = |span: &Segment| {
            let sides = [-0.02, 0.02].map(|side| span.at(0.5) + span.normal() * side);
            sides.iter().all(|&point| bounds.holds(&piece.area, point))
        };
        let covered = Vec::from_iter(self.doorways().iter().copied().filter(is_covered));
        if covered.is_empty() {
            return false;
        }
        let cuts = geo::unary_union(&Vec::from_iter(covered.iter().map(|span| {
            let beyond = 0.003 / span.length();
            Segment::new(span.at(-beyond), span.at(1.0 + beyond)).strip(-0.001, 0.001)
        })));
        let parts = Vec::from_iter(
            piece
                .area
                .difference(&cuts)
                .iter()
                .map(|part| Piece::new(part, floor)),
        );
        let mut doors = Vec::new();
        let mut behind = MultiPolygon(Vec::new());
        for part in parts {
            let corners = || edges(&part.area).map(|edge| edge.start);
            let is_before = |door: &Segment| {
                let depth = |point: DVec2| (door.start - point).dot(door.normal());
                let is_real_entry = |entry: &&Segment| door.distance(entry.at(0.5)) > 0.01;
                corners().any(|corner| door.distance(corner) < 0.01)
                    && corners().all(|corner| (-0.01..=DOOR_MARK).contains(&depth(corner)))
                    && part.entries.iter().filter(is_real_entry).any(|entry| {
                        entry.normal().dot(door.normal()) > 0.7
                            && (entry.length() > door.length() + 0.1
                                || !floor.outline.is_wall_to_wall(entry))
                    })
            };
            let before = doors.len();
            doors.extend(
                covered
                    .iter()
                    .flat_map(|span| [*span, span.reversed()])
                    .filter(is_before),
            );
            if doors.len() == before {
                behind.0.extend(part.area);
            }
        }
        for part in behind.iter().filter(|_| !doors.is_empty()) {
            let entries = Piece::new(part, floor).entries.into_iter();
            self.exit.entries.extend(entries.filter(|entry| {
                covered
                    .iter()
                    .all(|span| span.distance(entry.at(0.5)) > 0.01)
            }));
            self.exit.open_width = self.exit.open_width.max(longest_side(part));
            self.exit.inside.0.push(part.clone());
        }
        for door in &doors {
            self.add_door_in_opening(*door);
            let is_dead_end = |wall: &&Segment| {
                wall.normal().dot(door.normal()) < -0.9
                    && wall.distance(door.at(0.5)) < SHALLOW
                    && (0.1..0.9).contains(&door.share_at(wall.at(0.5)))
            };
            self.exit.run_off.0.extend(
                piece
                    .walls
                    .iter()
                    .filter(is_dead_end)
                    .filter_map(|wall| run_off(floor, wall)),
            );
        }
        !doors.is_empty()
    }

    fn add_piece(&mut self, piece: Piece, shape: &Polygon) -> Result<(), Error> {
        let outline = &self.floor.outline;
        let sides = straightened(&piece.walls);
        let is_across_passage = !piece.entries.is_empty()
            && piece
                .entries
                .iter()
                .all(|entry| outline.is_wall_to_wall(entry));
        let is_crossed =
            |side: &&Segment| shape.contains(&coord(side.at(0.5) - side.normal() * 0.02));
        let crossed = Vec::from_iter(sides.iter().filter(is_crossed));
        let depth = piece.depth(self.floor);
        let marks_door =
            |door: &Segment| depth <= DOOR_MARK || depth.max(door.length()) <= WIDEST_DOOR;
        let turns_left = |a: &Segment, b: &Segment| {
            a.end.distance(b.start) < 0.03 && a.normal().perp_dot(b.normal()) > 0.5
        };
        let ends_recess = |side: &&Segment| {
            sides.iter().any(|jamb| turns_left(jamb, side))
                && sides.iter().any(|jamb| turns_left(side, jamb))
        };
        let recesses = Vec::from_iter(sides.iter().filter(ends_recess));
        let door = match (&sides[..], &crossed[..], &recesses[..]) {
            ([door], ..) | (_, &[door], _) | (.., &[door]) => Some(*door),
            // In a corner, and too shallow to enter.
            _ if depth < 0.3 => least_by(sides.iter().copied(), |side| -side.length()),
            _ => None,
        };
        if let Some(door) = door.filter(|door| {
            !is_across_passage && marks_door(door) && run_off(self.floor, door).is_some()
        }) {
            return self.add_door_in_wall(door);
        }

        if let ([entry], true) = (&piece.entries[..], is_across_passage) {
            let is_just_behind = |wall: &&Segment| {
                wall.normal().dot(entry.normal()) < -0.9 && wall.distance(entry.at(0.5)) < SHALLOW
            };
            for wall in sides.iter().filter(is_just_behind) {
                let added = run_off(self.floor, wall);
                self.exit.door.extend(added.as_ref().map(|_| *wall));
                self.exit.run_off.0.extend(added);
            }
        } else if is_across_passage
            && piece
                .entries
                .iter()
                .all(|entry| entry.length() <= WIDEST_DOOR)
        {
            self.exit.door.push(piece.entries[0]);
        }
        let border: f64 = piece.entries.iter().map(Segment::length).sum();
        let width = piece.area.iter().map(longest_side).sum::<f64>().min(border);
        self.exit.open_width += if is_across_passage { 0.0 } else { width };
        self.exit.entries.extend(piece.entries);
        self.exit.inside.0.extend(piece.area);
        Ok(())
    }

    /// `door` has the floor on its left.
    fn add_door_in_wall(&mut self, door: Segment) -> Result<(), Error> {
        let behind = run_off(self.floor, &door).ok_or_else(|| {
            let cause = format!(
                "`{}` is in the wall at {}, which has floor on its other side; leave a gap in the wall for it, or take the floor behind it off the plan",
                self.exit.name,
                show(door.at(0.5))
            );
            Error::invalid_at(self.key, door.at(0.5), cause)
        })?;
        self.exit.run_off.0.push(behind);
        self.exit.entries.push(door.reversed());
        self.exit.door.push(door);
        Ok(())
    }

    fn add_door_in_opening(&mut self, span: Segment) {
        self.exit.entries.extend([span, span.reversed()]);
        self.exit.door.push(span);
        self.exit.area.0.push(span.strip(-0.1, 0.1));
    }
}

/// The passage behind a wall that has the floor on its left, as far as no other floor is there.
fn run_off(floor: &Floor, wall: &Segment) -> Option<Polygon> {
    let outline = &floor.outline;
    let bulge = outline.clearance(wall.at(0.5)) + 0.001;
    let free = |share: f64| {
        let start = wall.at(share) - wall.normal() * bulge;
        let ray = Segment::new(start, start - wall.normal() * (RUN_OFF + 0.05));
        outline
            .first_hit(&ray)
            .map_or(RUN_OFF, |share| share * ray.length() - 0.05)
    };
    let rays = (wall.length() / 0.1).ceil().max(2.0);
    let depth = (1..rays as u32)
        .map(|ray| free(f64::from(ray) / rays))
        .fold(RUN_OFF, f64::min);
    (depth >= LEAST_RUN_OFF && !floor.period().is_seam(wall.start, wall.end))
        .then(|| wall.strip(-depth, bulge))
}

/// Consecutive walls joined for as long as they hardly bend, without the very short ones.
fn straightened(walls: &[Segment]) -> Vec<Segment> {
    let continues = |side: &Segment, wall: &Segment| {
        side.end.distance(wall.start) < 1e-4 && side.normal().dot(wall.normal()) > 0.9
    };
    let mut sides: Vec<Segment> = Vec::new();
    for wall in walls {
        match sides.last_mut() {
            Some(side) if continues(side, wall) => side.end = wall.end,
            _ => sides.push(*wall),
        }
    }
    if let [first, .., last] = sides[..]
        && continues(&last, &first)
    {
        sides[0].start = last.start;
        sides.pop();
    }
    sides.retain(|side| side.length() > 0.02);
    sides
}

fn longest_side(area: &Polygon) -> f64 {
    let sides = area
        .minimum_rotated_rect()
        .filter(|_| area.unsigned_area() > 0.0)
        .map(MultiPolygon::from);
    sides
        .iter()
        .flat_map(edges)
        .map(|side| side.length())
        .fold(0.0, f64::max)
}
