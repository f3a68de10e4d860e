//! The direction in which to walk along a route: straight on for as far as its portals allow, and
//! clear of the first corner that is in the way.

use sfm_core::DVec2;

use super::{Link, Routes};
use crate::geometry::Segment;
use crate::network::{NONE, Network, Portal};

/// People aim this much wider of a corner than their body needs, in m, where there is room.
const CLEARANCE: f64 = 0.3;
/// On a stair they keep only this far from the walls.
const HANDRAIL: f64 = 0.05;
/// They keep this far from the corner of a zone or an exit, in m.
const OPEN_CLEARANCE: f64 = 0.15;
/// The sine and cosine of the widest angle by which they steer clear. Any wider, and a fast walker
/// zigzags between the posts of a door without entering it.
const WIDEST_TURN: (f64, f64) = (0.514, 0.857);
/// In a passage broader than this, in m, the same company spreads people further in proportion.
const BROAD: f64 = 2.5;
/// Further out than that, they cut this share of the rest off their bend, or the inside would empty.
const CUTTING: f64 = 0.025;
/// On a stair people aim for their own line across an opening until they are this near to it, in m.
const COMMITTED: f64 = 0.3;
/// No more portals are looked through than this.
const LOOK_AHEAD: usize = 40;

pub(crate) struct Walker {
    pub position: DVec2,
    pub radius: f64,
    /// The link of the next portal, and that of the last opening that was passed.
    pub link: u32,
    pub last_opening: u32,
    /// How much further out than a lone walker they may take a bend or a door, in m.
    pub spread: f64,
    /// From 0 for someone who keeps to the post of a crowded door, to 1 for its middle.
    pub taste: f64,
}

/// One side of the directions that lead through all portals so far.
#[derive(Clone, Copy)]
struct Bound {
    direction: DVec2,
    /// Grows with the angle to the left of straight ahead.
    angle: f64,
    distance: f64,
}

/// The direction to walk in, of any length, and the distance in m for which it holds. If the route
/// ends in a cell, `aim` gives the point there to head for from a given point.
#[inline]
pub(crate) fn heading(
    network: &Network,
    routes: &Routes,
    walker: &Walker,
    aim: impl Fn(u32, DVec2) -> Option<DVec2>,
) -> (DVec2, f64) {
    let Some(first) = routes.get(walker.link) else {
        return (DVec2::ZERO, 0.0);
    };
    let ahead = network.portal(first.portal).span.along().perp();
    let bound = |direction: DVec2, distance: f64| {
        let (along, left) = (ahead.dot(direction), ahead.perp_dot(direction));
        let angle =
            (1.0 - along / (along.abs() + left.abs()).max(f64::MIN_POSITIVE)).copysign(left);
        Bound {
            direction,
            angle,
            distance,
        }
    };
    let lane = lane(network, routes, walker, first);
    let in_bend = lane.is_some();
    let unbounded = |angle| Bound {
        direction: ahead,
        angle,
        distance: f64::INFINITY,
    };
    let (mut left, mut right) = (unbounded(f64::INFINITY), unbounded(f64::NEG_INFINITY));
    let (mut ends, mut last) = ([DVec2::NAN; 2], first);
    // Beyond a seam: where the walker is in the coordinates there, and the turn that leads back.
    let (mut position, mut back) = (walker.position, DVec2::X);
    for (index, link) in routes.from(walker.link).take(LOOK_AHEAD) {
        if let Some(onward) = network
            .move_at(network.portal(last.portal))
            .filter(|_| index != walker.link)
        {
            (position, back) = (onward.point(position), onward.inverse().direction(back));
        }
        let portal = network.portal(link.portal);
        let is_on_stair = network.cells[portal.from as usize].is_on_stair;
        let clearance = if is_on_stair { HANDRAIL } else { CLEARANCE };
        let own_line = (is_on_stair && link.opening == index && walker.spread > 0.0)
            .then(|| stair_lane(portal, walker))
            .filter(|_| portal.span.distance(position) > COMMITTED);
        for (side, end) in [portal.span.start, portal.span.end].into_iter().enumerate() {
            let lane = lane
                .filter(|&(at, pivot, _)| at == index && pivot == side)
                .map(|(.., offset)| offset);
            if std::mem::replace(&mut ends[side], end) == end
                && index != first.opening
                && own_line.is_none()
            {
                continue;
            }
            let (towards, distance) = back.rotate(end - position).normalize_and_length();
            let has_other_lane = in_bend && lane.is_none();
            let fans_out = index == first.opening
                && !has_other_lane
                && (portal.exit != NONE && portal.room[side] == 0.0
                    || network.openings[portal.opening as usize].is_doorway);
            let spread = if fans_out { walker.spread } else { 0.0 };
            let sine = sine_clear_of(portal, side, distance, walker, [clearance, spread])
                .max(lane.map_or(0.0, |offset| offset / distance))
                .min(1.0);
            let sideways = if side == 0 {
                -towards.perp()
            } else {
                towards.perp()
            };
            let new = bound(
                towards * (1.0 - sine * sine).sqrt() + sideways * sine,
                distance,
            );
            let edge = own_line.map(|edges| back.rotate(edges[side] - position));
            for new in [Some(new), edge.map(|edge| bound(edge, distance + 0.01))]
                .into_iter()
                .flatten()
            {
                match side {
                    0 if new.angle < left.angle => left = new,
                    1 if new.angle > right.angle => right = new,
                    _ => {}
                }
            }
        }
        if left.angle <= right.angle {
            let nearer = if left.distance < right.distance {
                left
            } else {
                right
            };
            return (nearer.direction, nearer.distance);
        }
        last = link;
    }
    let portal = network.portal(last.portal);
    let end = match last.next {
        NONE => aim(portal.to, position)
            .filter(|_| portal.seam == NONE)
            .unwrap_or_else(|| portal.span.nearest(position) + portal.span.normal() * 0.01),
        _ => last.point,
    };
    let free = bound(back.rotate(end - position), end.distance(position));
    let chosen = if free.angle > left.angle {
        left
    } else if free.angle < right.angle {
        right
    } else {
        free
    };
    (chosen.direction, chosen.distance)
}

/// The sine of the angle at which to pass an end of a portal that is `distance` m away.
#[inline]
fn sine_clear_of(
    portal: &Portal,
    side: usize,
    distance: f64,
    walker: &Walker,
    [clearance, spread]: [f64; 2],
) -> f64 {
    let room = f64::from(portal.room[side]);
    if room == 0.0 {
        // Out in the open it takes little company to walk abreast.
        let wider = walker.taste * (4.0 * spread.sqrt()).min(portal.span.length() / 2.0);
        return ((OPEN_CLEARANCE + wider) / distance).min(WIDEST_TURN.0);
    }
    let grazing = walker.radius.min(room) / distance;
    let widest = match grazing < WIDEST_TURN.1 {
        true => grazing * WIDEST_TURN.1 + (1.0 - grazing * grazing).sqrt() * WIDEST_TURN.0,
        false => 1.0,
    };
    let alone = (walker.radius + clearance).min(room);
    ((alone + walker.taste * spread.min(room - alone)) / distance).min(widest)
}

/// The left and right edge of the part of a stair's opening that somebody aims for. Turn follows turn
/// there, so in company each keeps to a line of their own, or all would end in one file.
#[inline]
fn stair_lane(portal: &Portal, walker: &Walker) -> [DVec2; 2] {
    let width = portal.span.length();
    let margin = (walker.radius + HANDRAIL).min(width / 2.0);
    let middle = margin + walker.taste * (width - 2.0 * margin);
    let leeway = (width - 4.0 * walker.spread).max(0.01);
    [middle - leeway, middle + leeway].map(|edge| portal.span.at((edge / width).clamp(0.0, 1.0)))
}

/// In a crowd, people keep their distance from the inner wall through a bend. This gives the link
/// of the opening to which that applies, the end of it, and the distance in m.
#[inline]
fn lane(
    network: &Network,
    routes: &Routes,
    walker: &Walker,
    first: &Link,
) -> Option<(u32, usize, f64)> {
    let is_level =
        |link: &&Link| !network.cells[network.portal(link.portal).from as usize].is_on_stair;
    let next = routes
        .get(first.opening)
        .filter(|_| walker.spread > 0.0)
        .filter(is_level)?;
    let from_end = |link: &Link, side: u8| {
        let span = network.portal(link.portal).span;
        if side == 0 { span } else { span.reversed() }
    };
    let in_bend = routes.get(walker.last_opening).and_then(|last| {
        let inner_wall = Segment::new(
            from_end(last, last.pivot?).start,
            from_end(next, last.pivot?).start,
        );
        Some((last.pivot?, inner_wall.distance(walker.position)))
    });
    let (side, offset) = in_bend.or_else(|| {
        let span = from_end(next, next.pivot?);
        Some((next.pivot?, span.share_at(walker.position) * span.length()))
    })?;
    let usable = from_end(next, side).length() - walker.radius - CLEARANCE;
    let spread = walker.spread * (usable / BROAD).max(1.0);
    let offset = offset - CUTTING * (offset - BROAD).max(0.0);
    Some((
        first.opening,
        side.into(),
        offset.min(walker.radius + CLEARANCE + spread).min(usable),
    ))
}
