//! The `[[stairs]]` tables.

mod landing;

use geo::{LineString, MultiPolygon, Polygon};
use sfm_core::{DVec2, RigidMove, SEAM_DEPTH};

pub(crate) use landing::{Landing, STAIR_SPEEDS};

use super::doors::straight_line;
use super::storeys::on_floor;
use super::wall_doors::{is_in_wall, on_wall, run_off};
use super::{Schedule, Storey, index_of, required};
use crate::error::{Error, within};
use crate::geometry::{Segment, show};
use crate::spec::{StairShape, StairSpec};
use landing::{DOOR_DEPTH, Flight};

/// The riser and tread if none is given, in m.
const STEPS: [f64; 2] = [0.175, 0.28];
/// The riser and tread for which speeds on stairs are given, in m.
const STANDARD_STEPS: [f64; 2] = [0.178, 0.279];
/// Flights have up to this many steps unless the scenario says how many there are, and never more than the second.
const LONGEST_FLIGHT: [f64; 2] = [18.0, 60.0];
/// The steps may be higher or lower than asked by this share, so that a whole number of them fits.
const RISER_LEEWAY: f64 = 0.2;

/// A stair with its flights and landings.
#[derive(Debug)]
#[non_exhaustive]
pub struct Stair {
    /// Unique among the stairs.
    pub name: String,
    /// Of a flight, in m.
    pub width: f64,
    /// When people may enter it.
    pub schedule: Schedule,
    /// From the highest floor to the lowest.
    pub doors: Vec<StairDoor>,
    /// What the hand calculation lets down it, per second.
    pub hand_flow: f64,
    /// From the top down.
    pub(crate) landings: Vec<Landing>,
}

/// Where a floor meets a stair.
#[derive(Debug)]
#[non_exhaustive]
pub struct StairDoor {
    /// The index of the floor.
    pub floor: usize,
    /// From post to post.
    pub line: LineString,
    /// The outline of the landing and of the flights below it, for pictures.
    pub area: MultiPolygon,
    /// The same as `line`, with the floor on its left.
    pub(crate) span: Segment,
    /// The floor that is added behind it.
    pub(crate) passage: Polygon,
}

impl StairDoor {
    /// Where people leave the floor for the landing.
    pub(crate) fn seam(&self) -> Segment {
        self.span.shifted(-self.span.normal() * DOOR_DEPTH / 2.0)
    }

    fn new(key: &str, floor: usize, line: &LineString, storey: &Storey) -> Result<Self, Error> {
        let drawn = straight_line(key, line)?;
        let fault = |cause: &str| {
            Error::invalid_at(
                key,
                drawn.at(0.5),
                format!("the door at {} {cause}", show(drawn.at(0.5))),
            )
        };
        if !is_in_wall(&storey.floor, &drawn) {
            return Err(fault(
                "is not on the outline; draw it along a wall, behind which the stair is built",
            ));
        }
        let span = on_wall(&storey.floor, &drawn);
        within(format!("{key} (its width)"), span.length(), 0.5..=20.0)?;
        let is_deep = |passage: &Polygon| {
            let depths = passage
                .exterior()
                .coords()
                .map(|corner| (span.start - DVec2::from(corner.x_y())).dot(span.normal()));
            depths.fold(0.0, f64::max) >= DOOR_DEPTH + SEAM_DEPTH
        };
        let passage = run_off(&storey.floor, &span).filter(is_deep);
        let passage = passage.ok_or_else(|| {
            fault("has floor behind it, where the stair would be; take the stairwell off the plan")
        })?;
        Ok(Self {
            floor,
            line: span.line(),
            area: MultiPolygon(Vec::new()),
            span,
            passage,
        })
    }
}

impl Stair {
    /// In each floor's own coordinates.
    pub(super) fn new(index: usize, spec: &StairSpec, storeys: &[Storey]) -> Result<Self, Error> {
        let key = |name: &str| format!("stairs.{index}.{name}");
        let width = within(
            key("width"),
            *required(key("width"), &spec.width)?,
            0.6..=20.0,
        )?;
        let riser = within(key("riser"), spec.riser.unwrap_or(STEPS[0]), 0.08..=0.25)?;
        let tread = within(key("tread"), spec.tread.unwrap_or(STEPS[1]), 0.18..=0.6)?;
        let mut doors = Vec::new();
        for (name, line) in &spec.doors {
            let key = key(&format!("doors.{name}"));
            let floor = index_of(
                &key,
                "floor",
                name,
                storeys.iter().map(|storey| storey.name.as_str()),
            )?;
            doors.push(on_floor(storeys, floor, || {
                StairDoor::new(&key, floor, &line.to_line(&key)?, &storeys[floor])
            })?);
        }
        if doors.len() < 2 {
            return Err(Error::invalid(
                key("doors"),
                "a stair needs a door on at least two floors",
            ));
        }
        doors.sort_by(|a, b| {
            storeys[b.floor]
                .elevation
                .total_cmp(&storeys[a.floor].elevation)
        });

        let shape = spec.shape.unwrap_or_default();
        let (mut landings, mut above, mut least_flow) = (Vec::new(), None, f64::INFINITY);
        for (number, door) in doors.iter().enumerate() {
            let own = &storeys[door.floor];
            let below = doors.get(number + 1).map(|next| {
                flights(spec, [riser, tread], [own, &storeys[next.floor]])
                    .map_err(|cause| Error::invalid(format!("stairs.{index}"), cause))
            });
            let below = below.transpose()?;
            let flight = below.map(|(flight, _)| flight);
            landings.push(Landing::new(
                shape,
                width,
                (door.floor, own.elevation),
                Some(door.span.length()),
                [above, flight],
            ));
            for step in 1..below.map_or(0, |(_, count)| count) {
                let elevation =
                    own.elevation - f64::from(step) * flight.map_or(0.0, |flight| flight.rise);
                landings.push(Landing::new(
                    shape,
                    width,
                    (door.floor, elevation),
                    None,
                    [flight; 2],
                ));
            }
            least_flow = least_flow.min(flight.map_or(1.0, |flight| flight.flow));
            above = flight;
        }
        let mut stair = Self {
            name: spec
                .name
                .clone()
                .unwrap_or_else(|| format!("stair {}", index + 1)),
            schedule: Schedule::new(
                &format!("stairs.{index}"),
                spec.closed == Some(true),
                spec.opens_at,
                spec.closes_at,
            )?,
            hand_flow: least_flow * crate::hand_calculation::flow(width),
            width,
            doors,
            landings,
        };
        stair.place_landings();
        Ok(stair)
    }

    /// Finds where each landing stands, as seen from the door above it and from the door below.
    fn place_landings(&mut self) {
        let at_doors = Vec::from_iter(
            (0..self.landings.len()).filter(|&index| self.landings[index].door.is_some()),
        );
        let behind = |landing: &Landing, door: &StairDoor| {
            landing
                .door
                .map(|own| RigidMove::between(own.ends(), door.seam().reversed().ends()))
        };
        for (number, door) in self.doors.iter_mut().enumerate() {
            let own = at_doors[number];
            let Some(pose) = behind(&self.landings[own], door) else {
                continue;
            };
            let elevation = self.landings[own].elevation;
            self.landings[own].poses.push((elevation, pose));
            let upwards = (at_doors[number.saturating_sub(1)]..own)
                .rev()
                .map(|index| (index, index + 1));
            let downwards = (own + 1..=*at_doors.get(number + 1).unwrap_or(&own))
                .map(|index| (index, index - 1));
            for chain in [Vec::from_iter(upwards), Vec::from_iter(downwards)] {
                chain.into_iter().fold(pose, |pose, (index, before)| {
                    let pose = self.landings[index]
                        .joined_to(&self.landings[before])
                        .then(&pose);
                    self.landings[index].poses.push((elevation, pose));
                    pose
                });
            }
        }
        for door in &mut self.doors {
            let own = self
                .landings
                .iter()
                .filter(|landing| landing.floor == door.floor);
            door.area = geo::unary_union(&Vec::from_iter(own.map(Landing::outline)));
        }
    }
}

/// The flights from one floor down to the next, and their number.
fn flights(
    spec: &StairSpec,
    [riser, tread]: [f64; 2],
    [upper, lower]: [&Storey; 2],
) -> Result<(Flight, u32), String> {
    let rise = upper.elevation - lower.elevation;
    let steps = (rise / riser).round();
    let least = if spec.shape == Some(StairShape::Straight) {
        1
    } else {
        2
    };
    let count = spec.flights.unwrap_or(
        least
            * (steps / f64::from(least) / LONGEST_FLIGHT[0])
                .ceil()
                .max(1.0) as u32,
    );
    let each = steps / f64::from(count);
    let cause = if count == 0 || !count.is_multiple_of(least) {
        "a dog-leg stair has an even number of `flights`, and a straight one at least 1".to_owned()
    } else if each < 1.0 || (rise / steps / riser - 1.0).abs() > RISER_LEEWAY {
        format!(
            "that is {:.1} steps of {riser} m for {count} flights; check the floors' `elevation`",
            rise / riser
        )
    } else if each > LONGEST_FLIGHT[1] || count > 100 {
        format!(
            "that is {steps} steps of {riser} m for {count} flights; check `flights`, and that each `elevation` is in metres"
        )
    } else {
        // The hand calculation's speed is along the incline.
        let incline =
            |[riser, tread]: [f64; 2]| crate::hand_calculation::stair_factor(riser, tread);
        let over_ground = |steps: [f64; 2]| incline(steps) * steps[1] / steps[0].hypot(steps[1]);
        let own = [rise / steps, tread];
        let ease = over_ground(own) / over_ground(STANDARD_STEPS);
        return Ok((
            Flight {
                run: each * tread,
                rise: rise / f64::from(count),
                ease,
                flow: incline(own),
            },
            count,
        ));
    };
    Err(format!(
        "the flights cannot fit the rise of {rise:.2} m from `{}` to `{}`: {cause}",
        lower.name, upper.name
    ))
}
