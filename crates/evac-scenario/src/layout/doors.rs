//! The `[[doors]]` tables.

use geo::LineString;
use sfm_core::DVec2;

use super::{Floor, Schedule};
use crate::error::{Error, within};
use crate::geometry::{Segment, Shift, checked_point, least_by, show};
use crate::spec::DoorSpec;

/// A door's line may stop this far short of its post, in m.
pub(super) const SHORT_OF_POST: f64 = 0.2;
/// Doors this close together, in m, are in one doorway.
const SAME_DOOR: f64 = 0.4;

/// An opening inside the building that has a name, and perhaps rules.
#[derive(Debug)]
#[non_exhaustive]
pub struct Door {
    /// Unique among the doors.
    pub name: String,
    /// From post to post.
    pub line: LineString,
    /// When it is closed, it is wall.
    pub schedule: Schedule,
    /// The most people that pass in a second.
    pub max_flow: Option<f64>,
    /// The only direction in which people take it.
    pub one_way: Option<DVec2>,
    pub(crate) spans: Vec<Segment>,
}

/// The listed doors, and those of the drawing that none of them replaces by its name or its place.
/// Each is listed with its index. The drawing's names get the `prefix`.
pub(super) fn all(
    listed: &[(usize, &DoorSpec)],
    floor: &Floor,
    prefix: &str,
) -> Result<Vec<Door>, Error> {
    let drawn = &floor.plan.doors;
    let door = |(index, spec): (usize, &DoorSpec)| {
        let key = |name| format!("doors.{index}.{name}");
        let line = match (&spec.line, &spec.name) {
            (None, Some(name)) if !drawn.is_empty() => {
                let names = drawn.iter().map(|door| door.name.as_str());
                drawn[super::index_of(key("name"), "door", name, names)?]
                    .line
                    .into()
            }
            (line, _) => super::required(key("line"), line)?.to_line(key("line"))?,
        };
        Door::new(index, spec, line, floor)
    };
    let mut doors: Vec<Door> = listed.iter().copied().map(door).collect::<Result<_, _>>()?;
    for found in drawn {
        let middle = DVec2::from(((found.line.start + found.line.end) / 2.0).x_y());
        let replaces = |door: &Door| {
            door.name == found.name
                || door
                    .spans
                    .iter()
                    .any(|span| span.distance(middle) < SAME_DOOR)
        };
        if !doors[..listed.len()].iter().any(replaces) {
            // An obstacle may stand in it, which leaves no door to name.
            let spec = DoorSpec::new().name(found.name.as_str());
            doors.extend(Door::new(doors.len(), &spec, found.line.into(), floor).ok());
        }
    }
    let is_drawn = listed
        .iter()
        .map(|(_, spec)| spec.line.is_none())
        .chain(std::iter::repeat(true));
    for (door, _) in doors
        .iter_mut()
        .zip(is_drawn)
        .filter(|(_, is_drawn)| *is_drawn)
    {
        door.name.insert_str(0, prefix);
    }
    Ok(doors)
}

impl Shift for Door {
    fn shift(&mut self, by: DVec2) {
        self.line.shift(by);
        self.spans.shift(by);
    }
}

impl Door {
    fn new(index: usize, spec: &DoorSpec, line: LineString, floor: &Floor) -> Result<Self, Error> {
        let key = |name: &str| format!("doors.{index}.{name}");
        floor.check_on_floor(key("line"), &line)?;
        let spans = between_posts(&key("line"), &line, floor)?;
        let one_way = spec
            .one_way
            .map(|way| checked_point(key("one_way"), way))
            .transpose()?;
        let is_across = |way: DVec2| {
            spans
                .iter()
                .all(|span| span.normal().dot(way).abs() > 0.2 * way.length())
        };
        if !one_way.is_none_or(is_across) {
            return Err(Error::invalid(
                key("one_way"),
                "must point through the door, as [0, -1] does for one that runs along x",
            ));
        }
        Ok(Self {
            name: spec
                .name
                .clone()
                .unwrap_or_else(|| format!("door {}", index + 1)),
            schedule: Schedule::new(
                &format!("doors.{index}"),
                spec.closed == Some(true),
                spec.opens_at,
                spec.closes_at,
            )?,
            max_flow: spec
                .max_flow
                .map(|flow| within(key("max_flow"), flow, 0.001..=1000.0))
                .transpose()?,
            one_way,
            line,
            spans,
        })
    }
}

/// The openings that a line closes, each from wall to wall.
pub(super) fn between_posts(
    key: &str,
    line: &LineString,
    floor: &Floor,
) -> Result<Vec<Segment>, Error> {
    let outline = &floor.outline;
    let post = |end: DVec2, other: DVec2| {
        let onward = Segment::new(end, end + (end - other).normalize_or_zero() * SHORT_OF_POST);
        let ahead = outline.first_hit(&onward).map(|share| onward.at(share));
        let beside = least_by(
            outline
                .walls_within(end, SHORT_OF_POST)
                .map(|wall| wall.nearest(end)),
            |foot| foot.distance(end),
        );
        let found = if outline.touches(end) {
            beside
        } else {
            ahead.or(beside)
        };
        found.ok_or_else(|| {
            let cause = format!("ends at {}, away from any wall, so people would walk round it; draw it from post to post", show(end));
            Error::invalid_at(key, end, cause)
        })
    };
    let straight = straight_line(key, line)?;
    let spans = super::pieces::spans_of(&straight.line(), floor).into_iter();
    let spans = spans.map(|span| {
        Ok(Segment::new(
            post(span.start, span.end)?,
            post(span.end, span.start)?,
        ))
    });
    let spans: Vec<Segment> = spans.collect::<Result<_, Error>>()?;
    // A line drawn just before a wall and past both posts is longer than its opening.
    let spans = Vec::from_iter(spans.iter().flat_map(|span| outline.clip(span)));
    if spans.is_empty() {
        let cause = format!(
            "lies in or along the wall at {}, where the plan has no opening; leave a gap in the wall there",
            show(straight.at(0.5))
        );
        return Err(Error::invalid_at(key, straight.at(0.5), cause));
    }
    Ok(spans)
}

/// A door's line, which may have points between its ends but no bend.
pub(super) fn straight_line(key: &str, line: &LineString) -> Result<Segment, Error> {
    let points = Vec::from_iter(line.coords().map(|point| DVec2::from(point.x_y())));
    let chord = Segment::new(points[0], points[points.len() - 1]);
    match points
        .into_iter()
        .find(|&point| chord.distance(point) > 0.05)
    {
        Some(bend) => Err(Error::invalid_at(
            key,
            bend,
            format!("bends at {}; a door is one straight line", show(bend)),
        )),
        None => Ok(chord),
    }
}
