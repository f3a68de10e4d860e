use geo::LineString;
use serde::{Deserialize, Serialize};

use crate::trajectory::{TrackPoint, Trajectories};

/// Who crossed a counting line, and when. Each person counts once, at the first crossing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineMeasure {
    /// People who crossed, in either direction.
    pub count: usize,
    /// People per second, as [`flow`] defines it.
    pub flow: Option<f64>,
    /// The crossing times in seconds, ascending, interpolated between frames.
    pub times: Vec<f64>,
}

/// Counts the people who cross the line. The jump at a periodic edge crosses none.
pub fn line(trajectories: &Trajectories, line: &LineString) -> LineMeasure {
    let first_crossing = |stretches: Vec<&[TrackPoint]>| {
        stretches
            .iter()
            .flat_map(|points| points.windows(2))
            .find_map(|pair| {
                let fraction = crossing(pair[0].position, pair[1].position, line)?;
                let frame =
                    pair[0].frame as f64 + fraction * (pair[1].frame - pair[0].frame) as f64;
                Some(frame / trajectories.fps())
            })
    };
    let mut times: Vec<f64> = trajectories
        .stretches()
        .filter_map(first_crossing)
        .collect();
    times.sort_by(f64::total_cmp);
    LineMeasure {
        count: times.len(),
        flow: flow(&times),
        times,
    }
}

/// The fraction of the move, from 0 to 1, at which it first crosses the line in either direction.
///
/// A move that ends exactly on the line has not crossed it yet; the move that leaves it has.
#[inline]
pub fn crossing(from: [f64; 2], to: [f64; 2], line: &LineString) -> Option<f64> {
    let fractions = line.0.windows(2).filter_map(|ends| {
        let (start, end) = (ends[0].into(), ends[1].into());
        let (before, after) = (side(start, end, from), side(start, end, to));
        if before * after > 0.0 || after == 0.0 {
            return None;
        }
        // Two segments judge their shared corner alike, so no move slips between them.
        (side(from, to, start) * side(from, to, end) <= 0.0)
            .then(|| (before / (before - after)).abs())
    });
    fractions.reduce(f64::min)
}

/// Positive if `point` is to the left of the way from `start` to `end`.
#[inline]
fn side(start: [f64; 2], end: [f64; 2], point: [f64; 2]) -> f64 {
    (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])
}

/// People per second, (count − 1) / (last − first), from crossing times in any order.
///
/// There is none unless two people crossed at different times.
pub fn flow(times: &[f64]) -> Option<f64> {
    let first = times.iter().copied().reduce(f64::min)?;
    let last = times.iter().copied().reduce(f64::max)?;
    (last > first).then(|| (times.len() - 1) as f64 / (last - first))
}
