//! Whether people move as people do. If not, a column, the unit or the frame rate is wrong.

use std::collections::HashMap;

use geo::{Coord, Vector2DOps};

use super::stretches::{SHORTEST_JUMP, TOP_SPEED, shift};
use super::tracks::{TrackPoint, Trajectories};
use crate::error::rounded;
use crate::{Error, Result};

/// No crowd keeps up more than this, in m/s.
const RUNNING: f64 = 6.0;
/// Even in a jam some reach this at times, in m/s.
const SHUFFLING: f64 = 0.3;
/// A lower frame rate is more likely a time in milliseconds.
const LOWEST_FPS: f64 = 0.2;
/// Speeds span this many moves, which evens out noise in the tracking.
const MOVES: usize = 5;

/// Refuses a table without a header unless its rows bear out the order `id frame x y`.
pub(super) fn check_order(trajectories: &Trajectories, has_more_columns: bool) -> Result<()> {
    // Were the first column the frame, the moves would lead from each id to the next in a frame.
    let (mut along_ids, mut along_frames) = (Mean::default(), Mean::default());
    let mut latest: HashMap<i64, TrackPoint> = HashMap::new();
    let mut x_varies = false;
    for track in trajectories.tracks() {
        for pair in track.points.windows(2) {
            along_frames.add(shift(pair[0], pair[1]));
        }
        for &point in &track.points {
            if let Some(other) = latest.insert(point.frame, point) {
                along_ids.add(shift(other, point));
                x_varies |= other.position[0] != point.position[0];
            }
        }
    }
    let doubt = match (along_frames.length(), along_ids.length()) {
        (_, None) => return Ok(()),
        _ if has_more_columns && !x_varies => "the third column could be the time",
        (Some(walk), Some(gap)) if walk < 0.7 * gap => return Ok(()),
        _ => "the first column could be the frame",
    };
    Err(Error::UnknownColumns(format!(
        "no header names the columns, and {doubt}"
    )))
}

#[derive(Default)]
struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    fn add(&mut self, shift: Coord) {
        self.sum += shift.magnitude();
        self.count += 1;
    }

    fn length(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// A file that `states_all`, in metres, may be of a simulated rush or standstill.
pub(super) fn check_speeds(trajectories: &Trajectories, states_all: bool) -> Result<()> {
    let speed = |from, to| trajectories.speed(from, to);
    let (mut means, mut tops, mut jump) = (Vec::new(), Vec::new(), None);
    for (track, stretches) in trajectories.tracks().iter().zip(trajectories.stretches()) {
        let mut speeds = Vec::new();
        for points in stretches {
            let spans = points.windows(points.len().clamp(2, MOVES + 1));
            speeds.extend(spans.map(|span| speed(span[0], span[span.len() - 1])));
            let is_jump = |pair: &&[TrackPoint]| {
                shift(pair[0], pair[1]).magnitude() > SHORTEST_JUMP
                    && speed(pair[0], pair[1]) > TOP_SPEED
            };
            jump = jump.or_else(|| Some((track.id, points.windows(2).find(is_jump)?)));
        }
        if let Some(top) = speeds.iter().copied().reduce(f64::max) {
            tops.push(top);
            means.push(speeds.iter().sum::<f64>() / speeds.len() as f64);
        }
    }
    let is_trusted = states_all && trajectories.fps() >= LOWEST_FPS;
    let finding = match (ranked(means, 0.5).zip(ranked(tops, 0.9)), jump) {
        (Some((usual, _)), _) if usual > if is_trusted { TOP_SPEED } else { RUNNING } => {
            format!("most people move at {usual:.1} m/s or more")
        }
        (Some((_, top)), _) if !is_trusted && top > 0.0 && top < SHUFFLING => {
            format!("hardly anybody ever moves faster than {} m/s", rounded(top))
        }
        (_, Some((id, pair))) => format!(
            "person {id} jumps {:.1} m from frame {} to frame {}, as if two people had that id",
            shift(pair[0], pair[1]).magnitude(),
            pair[0].frame,
            pair[1].frame
        ),
        _ => return Ok(()),
    };
    Err(Error::UnlikelySpeed {
        finding,
        fps: trajectories.fps(),
    })
}

fn ranked(mut values: Vec<f64>, share: f64) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get((share * values.len() as f64) as usize).copied()
}
