use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::error::check_limit;
use crate::geometry::checked_point;
use crate::{Error, Result, limits};

/// Frame numbers up to this size are exact as `f64`, and their differences cannot overflow.
const LARGEST_FRAME: u64 = 1 << 52;

/// One person in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// The same for this person in every frame.
    pub id: u32,
    /// The body's centre, in metres.
    pub position: [f64; 2],
    /// In m/s.
    pub velocity: [f64; 2],
    /// Contact force per length of the body's outline, in N/m.
    pub pressure: f32,
}

/// Where in a building somebody is, and whom they belong to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Label {
    /// In metres.
    pub elevation: f32,
    /// The index of a name given to [`Writer::with_names`](super::Writer::with_names).
    pub floor: u16,
    /// Likewise.
    pub group: u16,
}

/// Everyone's path, in memory: read from a file, or filled by a simulation.
#[derive(Clone, Debug, PartialEq)]
pub struct Trajectories {
    fps: f64,
    tracks: TrackList,
    frames: Option<RangeInclusive<i64>>,
}

/// One person's path.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// The person's number in the file or simulation.
    pub id: u64,
    /// At least one, in rising order of frame.
    pub points: Vec<TrackPoint>,
}

/// Where a person was in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrackPoint {
    /// The time is `frame / fps` seconds.
    pub frame: i64,
    /// In metres.
    pub position: [f64; 2],
}

impl Trajectories {
    /// No people yet, at `fps` frames a second.
    pub fn new(fps: f64) -> Result<Self> {
        Ok(Self {
            fps: checked_fps(fps)?,
            tracks: TrackList::default(),
            frames: None,
        })
    }

    /// Appends the people present at time `frame / fps`. Frame numbers must rise.
    pub fn push_frame(&mut self, frame: u64, samples: &[Sample]) -> Result<()> {
        let frame = next_frame(frame, self.frames.as_ref().map(|frames| *frames.end()))?;
        self.frames = Some(self.frames.as_ref().map_or(frame, |frames| *frames.start())..=frame);
        for &Sample { id, position, .. } in samples {
            checked_point(position[0], position[1])?;
            let points = self.tracks.points_of(id.into());
            if points.last().is_some_and(|last| last.frame == frame) {
                return Err(Error::RepeatedFrame {
                    id: id.into(),
                    frame,
                });
            }
            points.push(TrackPoint { frame, position });
        }
        Ok(())
    }

    /// Frames a second.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// One track a person: by id if read from a file, or else in order of appearance.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks.tracks
    }

    /// The first and the last frame, if there is any.
    pub fn frames(&self) -> Option<RangeInclusive<i64>> {
        self.frames.clone()
    }
}

pub(super) fn checked_fps(fps: f64) -> Result<f64> {
    if (1e-6..=1e6).contains(&fps) {
        Ok(fps)
    } else {
        Err(Error::bad_value(
            "the frame rate",
            fps,
            "between 0.000001 and 1000000 frames a second",
        ))
    }
}

/// The frame number as it is stored, if it comes after the `previous` one.
pub(super) fn next_frame(frame: u64, previous: Option<i64>) -> Result<i64> {
    if frame <= LARGEST_FRAME && Some(frame as i64) > previous {
        Ok(frame as i64)
    } else {
        Err(Error::bad_value(
            "the frame number",
            frame,
            "above the one before and below 2^52",
        ))
    }
}

#[derive(Clone, Debug, Default)]
struct TrackList {
    tracks: Vec<Track>,
    slots: HashMap<u64, usize>,
    latest: usize,
}

impl PartialEq for TrackList {
    fn eq(&self, other: &Self) -> bool {
        self.tracks == other.tracks
    }
}

impl TrackList {
    fn points_of(&mut self, id: u64) -> &mut Vec<TrackPoint> {
        // Rows come person by person or frame by frame, so the hash map is seldom needed.
        let is_theirs = |slot: &usize| self.tracks.get(*slot).is_some_and(|track| track.id == id);
        let guess = [self.latest, self.latest + 1].into_iter().find(is_theirs);
        self.latest = guess.unwrap_or_else(|| {
            *self.slots.entry(id).or_insert_with(|| {
                self.tracks.push(Track {
                    id,
                    points: Vec::new(),
                });
                self.tracks.len() - 1
            })
        });
        &mut self.tracks[self.latest].points
    }
}

/// Gathers the rows of a file, which may come in any order.
#[derive(Default)]
pub(super) struct Rows {
    list: TrackList,
    count: usize,
}

impl Rows {
    pub(super) fn push(&mut self, id: i64, frame: i64, position: [f64; 2]) -> Result<()> {
        checked_point(position[0], position[1])?;
        let id = u64::try_from(id).map_err(|_| Error::bad_value("the id", id, "0 or more"))?;
        if frame.unsigned_abs() > LARGEST_FRAME {
            return Err(Error::bad_value("the frame number", frame, "below 2^52"));
        }
        self.list.points_of(id).push(TrackPoint { frame, position });
        self.count += 1;
        check_limit(self.count, limits::POSITIONS, "positions")?;
        check_limit(self.list.tracks.len(), limits::PEOPLE, "people")
    }

    pub(super) fn into_trajectories(self, fps: f64) -> Result<Trajectories> {
        let mut tracks = self.list.tracks;
        tracks.sort_unstable_by_key(|track| track.id);
        for Track { id, points } in &mut tracks {
            points.sort_by_key(|point| point.frame);
            points.dedup();
            if let Some(pair) = points
                .windows(2)
                .find(|pair| pair[0].frame == pair[1].frame)
            {
                return Err(Error::RepeatedFrame {
                    id: *id,
                    frame: pair[0].frame,
                });
            }
        }
        let first = tracks
            .iter()
            .filter_map(|track| track.points.first())
            .map(|point| point.frame)
            .min();
        let last = tracks
            .iter()
            .filter_map(|track| track.points.last())
            .map(|point| point.frame)
            .max();
        let (first, last) = first.zip(last).ok_or_else(no_rows)?;
        let slots = tracks
            .iter()
            .enumerate()
            .map(|(slot, track)| (track.id, slot))
            .collect();
        Ok(Trajectories {
            fps: checked_fps(fps)?,
            tracks: TrackList {
                tracks,
                slots,
                latest: 0,
            },
            frames: Some(first..=last),
        })
    }
}

pub(super) fn no_rows() -> Error {
    Error::malformed("trajectory data", "there are no rows of id, frame, x and y")
}
