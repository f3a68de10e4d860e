//! The door that closes with an exit whose area is drawn beyond it.

use geo::Intersects;

use crate::Error;
use crate::geometry::{Segment, least_by};
use crate::layout::{Exit, Layout, Schedule};
use crate::network::{Barrier, NONE, Network, Portal};

/// An exit this close to a doorway and straight before it, in m, is that door's, whoever else
/// starts on its side.
const JUST_BEYOND: f64 = 3.0;

/// Gives each exit that has a schedule but no door the door that leads to it. An exit in a dead end
/// needs none, and neither does one that stands in a room, as the head of a stair does.
pub(super) fn close_doors(layout: &Layout, mut network: Network) -> Result<Network, Error> {
    for (index, exit) in layout.exits.iter().enumerate() {
        if needs_door(exit) {
            let spans = doors_of(index, layout, &network)?;
            network.add_barrier(Barrier {
                spans,
                schedule: exit.schedule,
                one_way: None,
                is_wall: true,
            });
        }
    }
    Ok(network)
}

pub(super) fn needs_door(exit: &Exit) -> bool {
    exit.schedule != Schedule::OPEN && exit.door.is_empty()
}

fn doors_of(index: usize, layout: &Layout, network: &Network) -> Result<Vec<Segment>, Error> {
    let (exit, outline) = (&layout.exits[index], &layout.floor.outline);
    let opening_at = |portal: &Portal| network.openings.get(portal.opening as usize);
    let is_doorway = |portal: &Portal| opening_at(portal).is_some_and(|opening| opening.is_doorway);
    let own = network
        .mesh
        .overlap(&exit.inside)?
        .into_iter()
        .map(|(triangle, _)| network.cell_of(triangle));
    let yard = network.flood(own, |portal| !is_doorway(portal));

    let distance = |exit: &Exit, door: &Segment| exit.bounds.distance(door.at(0.5));
    let leads_to_another = |cell: u32, door: u32| {
        let cells = network.flood([cell], |portal| {
            portal.opening != door && portal.width > 0.3
        });
        let mut portals = cells.into_iter().flat_map(|cell| network.portals_of(cell));
        portals.any(|(_, portal)| portal.exit != NONE && portal.exit as usize != index)
    };
    let is_its_door = |portal: &&Portal| {
        let nearest = least_by(&layout.exits, |exit| distance(exit, &portal.span));
        is_doorway(portal)
            && !yard.contains(&portal.to)
            && !layout
                .doors
                .iter()
                .flat_map(|door| &door.spans)
                .any(|span| span.distance(portal.span.at(0.5)) < 0.5)
            && nearest.is_some_and(|nearest| std::ptr::eq(nearest, exit))
            && [portal.from, portal.to]
                .into_iter()
                .all(|cell| leads_to_another(cell, portal.opening))
    };
    let portals = yard
        .iter()
        .flat_map(|&cell| network.portals_of(cell))
        .map(|(_, portal)| portal);
    let mut doors = Vec::from_iter(
        portals
            .filter(is_its_door)
            .filter_map(opening_at)
            .map(|opening| opening.span),
    );
    doors.dedup();

    let faces_exit = |door: &&Segment| {
        [-JUST_BEYOND, JUST_BEYOND].into_iter().any(|reach| {
            let ray = Segment::new(door.at(0.5), door.at(0.5) + door.normal() * reach);
            let seen = Segment::new(ray.start, ray.at(outline.first_hit(&ray).unwrap_or(1.0)));
            seen.line().intersects(&exit.inside)
        })
    };
    let facing = Vec::from_iter(doors.iter().filter(faces_exit).copied());
    let is_in_yard = |triangle: u32| yard.contains(&network.cell_of(triangle));
    let mut is_occupied = false;
    for group in &layout.groups {
        is_occupied |= match &group.area {
            Some(area) => {
                let pieces = network
                    .mesh
                    .overlap(area)?
                    .into_iter()
                    .filter(|(triangle, _)| is_in_yard(*triangle));
                pieces
                    .map(|(_, piece)| crate::network::convex_area(&piece))
                    .sum::<f64>()
                    > 1.0
            }
            None => {
                let listed = group.roster.people.iter().map(|person| person.position);
                group.is_scattered()
                    || group
                        .positions
                        .iter()
                        .copied()
                        .chain(listed)
                        .any(|at| is_in_yard(network.locate(at, NONE)))
            }
        };
    }
    match doors[..] {
        _ if is_occupied || !facing.is_empty() => Ok(facing),
        [] | [_] => Ok(doors),
        [first, second, ..] => {
            let line = |door: Segment| {
                let door = door.shifted(layout.place(door.start).position - door.start);
                format!(
                    "LINESTRING ({:.2} {:.2}, {:.2} {:.2})",
                    door.start.x, door.start.y, door.end.x, door.end.y
                )
            };
            let cause = format!(
                "`{}` is not at a door, and closing it could close the one at {} or the one at {}; list each under [[doors]], open or closed, as in line = \"{}\"",
                exit.name,
                layout.show(first.at(0.5)),
                layout.show(second.at(0.5)),
                line(first)
            );
            Err(Error::invalid_at(
                format!("exits.{index}"),
                first.at(0.5),
                cause,
            ))
        }
    }
}
