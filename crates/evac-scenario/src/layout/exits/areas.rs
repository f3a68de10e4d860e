//! Finding the door that an exit's area marks.

use geo::{Area, BooleanOps, Contains, MinimumRotatedRect, MultiPolygon, Polygon};
use sfm_core::DVec2;

use super::{Builder, on_wall, run_off};
use crate::Error;
use crate::geometry::{Bounds, Segment, coord, edges, least_by, show};
use crate::layout::pieces::{Piece, on_one_side};

/// An exit with a wall this close behind its entry, in m, gets that passage too.
const SHALLOW: f64 = 0.95;
/// An area that reaches no further than this from a wall or a doorway, in m, marks a door there.
const DOOR_MARK: f64 = 2.0;
/// So does a deeper one, if it is no larger than this either way.
const WIDEST_DOOR: f64 = 6.0;
/// An area that shares no more than this with a wall, in m, only grazes it.
const GRAZE: f64 = 0.35;
/// A small area behind a wider opening than this, in m, is an exit of its own.
const WIDEST_MARKED: f64 = 3.7;

impl Builder<'_> {
    pub(super) fn add_area(&mut self, shape: &Polygon) -> Result<(), Error> {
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
                self.add_door_in_wall(on_wall(self.floor, &door))?;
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
        let marks_door = |door: &Segment| {
            door.length() > GRAZE && (depth <= DOOR_MARK || depth.max(door.length()) <= WIDEST_DOOR)
        };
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
