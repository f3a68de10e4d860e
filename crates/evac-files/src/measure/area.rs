use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use geo::{Area, BoundingRect, Contains, Coord, MultiPolygon};
use serde::{Deserialize, Serialize};

use crate::trajectory::{TrackPoint, Trajectories};
use crate::{Error, Result};

/// A person's speed is taken from this many frames before to as many after.
const SPEED_WINDOW: usize = 5;
/// The width of a bin of the fundamental diagram, in people per m².
const BIN_WIDTH: f64 = 0.25;

/// How crowded an area was, and how fast people moved in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AreaMeasure {
    /// People per m², averaged over all frames, the empty ones too.
    pub density: f64,
    /// The mean speed in m/s over every person and frame inside; none if nobody came.
    pub speed: Option<f64>,
    /// People per m² in the fullest frame.
    pub max_density: f64,
    /// Speed against density, in bins of 0.25 /m², from the sparsest up.
    pub fundamental_diagram: Vec<DiagramBin>,
}

/// The frames in which an area held about the same density.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiagramBin {
    /// Their mean density, in people per m².
    pub density: f64,
    /// Their mean speed, in m/s.
    pub speed: f64,
    /// The standard deviation of speed between these frames, in m/s.
    pub speed_sd: f64,
    /// Density times speed, in people per metre and second.
    pub specific_flow: f64,
    /// How many frames.
    pub frames: usize,
}

/// Those inside the area in one frame.
#[derive(Default)]
struct Occupancy {
    people: usize,
    /// Someone seen in a single frame has no speed.
    with_speed: usize,
    speed_sum: f64,
}

/// Measures the people whose centres are inside the area, over `frames` or the whole recording.
///
/// Speed is the displacement over ±5 frames, or as many as the person's track has up to an end
/// or a periodic edge. It is an error if the area is empty, or if no frame of the range was recorded.
pub fn area(
    trajectories: &Trajectories,
    area: &MultiPolygon,
    frames: Option<RangeInclusive<i64>>,
) -> Result<AreaMeasure> {
    let size = area.unsigned_area();
    let bounds = area.bounding_rect().filter(|_| size > 0.0);
    let bounds = bounds.ok_or(Error::WrongShape {
        expected: "an area to measure in",
        found: "an empty shape",
    })?;
    let (frames, frame_count) = recorded_part(trajectories, frames)?;

    let mut occupancies: BTreeMap<i64, Occupancy> = BTreeMap::new();
    for points in trajectories.stretches().flatten() {
        for (index, point) in points.iter().enumerate() {
            let centre = Coord::from(point.position);
            if frames.contains(&point.frame) && bounds.contains(&centre) && area.contains(&centre) {
                let occupancy = occupancies.entry(point.frame).or_default();
                occupancy.people += 1;
                if let Some(speed) = speed_at(trajectories, points, index) {
                    occupancy.with_speed += 1;
                    occupancy.speed_sum += speed;
                }
            }
        }
    }

    let people = occupancies.values().map(|occupancy| occupancy.people);
    let moving = occupancies
        .values()
        .filter(|occupancy| occupancy.with_speed > 0);
    let speeds: usize = moving.clone().map(|frame| frame.with_speed).sum();
    let speed_sum: f64 = moving.clone().map(|frame| frame.speed_sum).sum();
    let states: Vec<(f64, f64)> = moving
        .map(|frame| {
            (
                frame.people as f64 / size,
                frame.speed_sum / frame.with_speed as f64,
            )
        })
        .collect();
    Ok(AreaMeasure {
        density: people.clone().sum::<usize>() as f64 / (size * frame_count as f64),
        speed: (speeds > 0).then(|| speed_sum / speeds as f64),
        max_density: people.max().unwrap_or(0) as f64 / size,
        fundamental_diagram: diagram(states),
    })
}

/// The part of `wanted` that the recording covers, and how many frames were recorded in it.
fn recorded_part(
    trajectories: &Trajectories,
    wanted: Option<RangeInclusive<i64>>,
) -> Result<(RangeInclusive<i64>, i64)> {
    let recorded = trajectories
        .frames()
        .ok_or_else(|| Error::bad_value("the number of frames", 0, "at least 1"))?;
    let (first, last) = recorded.clone().into_inner();
    let (from, to) = wanted.unwrap_or(recorded).into_inner();
    let (start, end) = (from.clamp(first, last + 1), to.clamp(first - 1, last));
    let stride = stride(trajectories, first);
    let count = (end - first).div_euclid(stride) - (start - first - 1).div_euclid(stride);
    if count < 1 {
        let allowed = format!("a range with some of the recorded frames {first} to {last}");
        return Err(Error::bad_value(
            "the frame range",
            format!("{from} to {to}"),
            allowed,
        ));
    }
    Ok((start..=end, count))
}

/// The step between recorded frames: some files keep only every tenth, and the rest were not empty.
fn stride(trajectories: &Trajectories, first: i64) -> i64 {
    let mut divisor = 0;
    for point in trajectories.tracks().iter().flat_map(|track| &track.points) {
        let mut offset = point.frame - first;
        while offset != 0 {
            (divisor, offset) = (offset, divisor % offset);
        }
        if divisor == 1 {
            break;
        }
    }
    divisor.max(1)
}

/// The speed in m/s around the point with this index.
fn speed_at(trajectories: &Trajectories, points: &[TrackPoint], index: usize) -> Option<f64> {
    let before = points[index.saturating_sub(SPEED_WINDOW)];
    let after = points[(index + SPEED_WINDOW).min(points.len() - 1)];
    (after.frame > before.frame).then(|| trajectories.speed(before, after))
}

fn diagram(mut states: Vec<(f64, f64)>) -> Vec<DiagramBin> {
    let bin = |(density, _): &(f64, f64)| (density / BIN_WIDTH).round() as u64;
    states.sort_by_key(bin);
    states
        .chunk_by(|one, other| bin(one) == bin(other))
        .map(summary)
        .collect()
}

/// Sums up the density and speed of at least one frame.
fn summary(states: &[(f64, f64)]) -> DiagramBin {
    let count = states.len() as f64;
    let density = states.iter().map(|(density, _)| density).sum::<f64>() / count;
    let speed = states.iter().map(|(_, speed)| speed).sum::<f64>() / count;
    let scatter: f64 = states.iter().map(|(_, one)| (one - speed).powi(2)).sum();
    DiagramBin {
        density,
        speed,
        speed_sd: (scatter / (count - 1.0).max(1.0)).sqrt(),
        specific_flow: density * speed,
        frames: states.len(),
    }
}
