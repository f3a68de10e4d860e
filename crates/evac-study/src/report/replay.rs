//! One run's tracks, thinned and packed for the page's player.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use evac_scenario::{Layout, Run, Scenario, Trail};
use flate2::{Compression, write::ZlibEncoder};
use geo::BoundingRect;
use serde_json::{Value, json};
use sfm_core::DVec2;

/// Positions in one report. Each takes two to three bytes of it.
pub(super) const MOST_POSITIONS: usize = 5_000_000;
/// Of a larger crowd, an even sample is shown.
const MOST_PEOPLE: usize = 50_000;
/// Seconds between frames, until there are too many.
const FINEST_INTERVAL: f64 = 0.2;
/// Positions are whole numbers of this length, in m.
const STEP: f64 = 0.01;

#[derive(Clone)]
pub(super) struct Replay {
    pub origin: DVec2,
    /// One person in so many is shown.
    pub sampling: usize,
    pub interval: f64,
    frames: usize,
    positions: usize,
    departures_seen: usize,
    time: f64,
    tracks: Vec<Track>,
}

#[derive(Clone, Default)]
struct Track {
    first_frame: usize,
    radius: f64,
    left_at: Option<f64>,
    injured_at: Option<f64>,
    /// East, north and the root of the pressure, which keeps small pressures apart in few bits.
    points: Vec<[i32; 3]>,
}

impl Replay {
    pub fn new(layout: &Layout) -> Self {
        let people: usize = layout.groups.iter().map(|group| group.count).sum();
        let sampling = people.div_ceil(MOST_PEOPLE).max(1);
        let bounds = layout.floor.walkable.bounding_rect();
        Self {
            origin: bounds.map_or(DVec2::ZERO, |bounds| bounds.min().x_y().into()),
            sampling,
            interval: FINEST_INTERVAL,
            frames: 0,
            positions: 0,
            departures_seen: 0,
            time: 0.0,
            tracks: vec![Track::default(); people.div_ceil(sampling)],
        }
    }

    /// Of people of this radius, in m, whose paths are known.
    pub fn of_trails(layout: &Layout, trails: &[Trail], radius: f64) -> Self {
        let mut replay = Self::new(layout);
        let track = |trail: &Trail| {
            let first_frame = (trail.start() / FINEST_INTERVAL).ceil() as usize;
            let point = |frame: usize| {
                let steps =
                    ((trail.at(frame as f64 * FINEST_INTERVAL) - replay.origin) / STEP).round();
                [steps.x as i32, steps.y as i32, 0]
            };
            let points = (first_frame..=(trail.end() / FINEST_INTERVAL) as usize)
                .map(point)
                .collect();
            Track {
                first_frame,
                radius,
                left_at: Some(trail.end()),
                injured_at: None,
                points,
            }
        };
        replay.tracks = trails.iter().step_by(replay.sampling).map(track).collect();
        replay.time = trails.iter().map(Trail::end).fold(0.0, f64::max);
        replay.frames = (replay.time / FINEST_INTERVAL) as usize + 1;
        replay.positions = replay.tracks.iter().map(|track| track.points.len()).sum();
        replay
    }

    /// Notes who has left, and takes a frame if it is time to.
    pub fn watch(&mut self, run: &Run) {
        self.time = run.time();
        for departure in &run.departures()[self.departures_seen..] {
            if let Some(track) = self.track(departure.id) {
                track.left_at = Some(departure.time);
            }
        }
        self.departures_seen = run.departures().len();
        if self.time + run.time_step() / 2.0 < self.frames as f64 * self.interval {
            return;
        }
        let (frame, origin) = (self.frames, self.origin);
        for (person, _) in run.people() {
            let Some(track) = self.track(person.id) else {
                continue;
            };
            if track.points.is_empty() {
                track.first_frame = frame;
            }
            if person.pinned {
                track.injured_at.get_or_insert(run.time());
            }
            track.radius = track.radius.max(person.radius);
            let [east, north] = ((person.position - origin) / STEP)
                .round()
                .as_ivec2()
                .to_array();
            track
                .points
                .push([east, north, (person.pressure.sqrt() / 2.0).round() as i32]);
            self.positions += 1;
        }
        self.frames += 1;
        self.thin_to(MOST_POSITIONS);
    }

    /// Drops every other frame until so few positions are left.
    pub fn thin_to(&mut self, most: usize) {
        while self.positions > most && self.frames > 1 {
            for track in &mut self.tracks {
                let kept = track.points.iter().skip(track.first_frame % 2).step_by(2);
                track.points = kept.copied().collect();
                track.first_frame = track.first_frame.div_ceil(2);
            }
            self.positions = self.tracks.iter().map(|track| track.points.len()).sum();
            self.frames = self.frames.div_ceil(2);
            self.interval *= 2.0;
        }
    }

    /// What assets/tracks.js reads. Coordinates count from the floor's south-west corner.
    pub fn to_json(&self, scenario: &Scenario) -> io::Result<Value> {
        let layout = scenario.layout();
        // A step from floor to floor jumps by whole tiles, as one over a periodic edge does.
        let least = |axis: usize| {
            layout
                .storeys
                .iter()
                .map(|storey| storey.shift[axis].abs())
                .filter(|&shift| shift > 0.0)
                .reduce(f64::min)
        };
        let pitch = DVec2::from([0, 1].map(|axis| least(axis).unwrap_or(0.0)));
        Ok(json!({
            "period": layout.floor.period().length.max(pitch).to_array(),
            "duration": self.time,
            "interval": self.interval,
            "step": STEP,
            "sampling": self.sampling,
            "people": self.tracks.len(),
            "positions": self.positions,
            "tracks": BASE64_STANDARD.encode(self.packed()?),
        }))
    }

    /// Each track's header, and then each of its quantities as differences, which deflate well.
    fn packed(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for track in &self.tracks {
            let hundredths =
                |time: Option<f64>| time.map_or(-1, |time| (time * 100.0).round() as i32);
            let millimetres = (track.radius * 1000.0).round() as i32;
            for number in [
                track.first_frame as i32,
                track.points.len() as i32,
                millimetres,
                hundredths(track.left_at),
                hundredths(track.injured_at),
            ] {
                push_varint(&mut bytes, number);
            }
        }
        for quantity in 0..3 {
            for track in &self.tracks {
                let mut before = 0;
                for point in &track.points {
                    push_varint(
                        &mut bytes,
                        point[quantity] - std::mem::replace(&mut before, point[quantity]),
                    );
                }
            }
        }
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(4));
        encoder.write_all(&bytes)?;
        encoder.finish()
    }

    fn track(&mut self, id: u64) -> Option<&mut Track> {
        let (id, sampling) = (id as usize, self.sampling);
        self.tracks
            .get_mut(id / sampling)
            .filter(|_| id % sampling == 0)
    }
}

/// Seven bits a byte, with the sign in the lowest bit.
fn push_varint(bytes: &mut Vec<u8>, number: i32) {
    let mut rest = ((number << 1) ^ (number >> 31)) as u32;
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_each_position_at_its_time() {
        let track = |first_frame: usize| Track {
            first_frame,
            points: (first_frame..9).map(|frame| [frame as i32; 3]).collect(),
            ..Track::default()
        };
        let mut replay = Replay {
            origin: DVec2::ZERO,
            sampling: 1,
            interval: 1.0,
            frames: 9,
            positions: 15,
            departures_seen: 0,
            time: 8.0,
            tracks: vec![track(0), track(3)],
        };
        replay.thin_to(6);
        assert_eq!(
            (replay.interval, replay.frames, replay.positions),
            (4.0, 3, 5)
        );
        assert_eq!(
            (replay.tracks[1].first_frame, &replay.tracks[1].points[..]),
            (1, &[[4; 3], [8; 3]][..])
        );
    }
}
