//! Joins the pieces of a track that the tracking lost and found again under a new id.

use geo::{Coord, Vector2DOps};

use super::stretches::shift;
use super::tracks::{Track, Trajectories};

/// A person is found again within this time, in s. The pieces may also overlap by a little.
const LONGEST_GAP: f64 = 2.0;
const LONGEST_OVERLAP: f64 = 0.25;
/// They are then this near to where they were expected, in m, and this much more for each second.
const NEAR: [f64; 2] = [0.2, 0.3];
/// Their velocity has changed by less than this, in m/s, which tells them from an oncomer.
const VELOCITY_CHANGE: f64 = 0.9;
/// Velocities are taken over this long, in s, which evens out most of the sway.
const WINDOW: f64 = 1.0;

impl Trajectories {
    /// The tracks, with each that begins where another has just broken off joined to that one.
    pub fn mended_tracks(&self) -> Vec<Track> {
        let tracks = self.tracks();
        let first_frame = |track: usize| tracks[track].points[0].frame;
        let mut by_start = Vec::from_iter(0..tracks.len());
        by_start.sort_by_key(|&track| first_frame(track));
        let mut joints = Vec::new();
        for (index, track) in tracks.iter().enumerate() {
            let end = track.points[track.points.len() - 1].frame;
            let gap = |next: usize| (first_frame(next) - end) as f64 / self.fps();
            let from = by_start.partition_point(|&next| gap(next) < -LONGEST_OVERLAP);
            let later = by_start[from..]
                .iter()
                .take_while(|&&next| gap(next) <= LONGEST_GAP);
            for &next in later.filter(|&&next| first_frame(next) > first_frame(index)) {
                joints.extend(
                    self.misfit(track, &tracks[next], gap(next))
                        .map(|misfit| (misfit, index, next)),
                );
            }
        }
        joints.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut onward, mut is_piece) = (vec![None; tracks.len()], vec![false; tracks.len()]);
        for (_, track, next) in joints {
            if onward[track].is_none() && !is_piece[next] {
                (onward[track], is_piece[next]) = (Some(next), true);
            }
        }
        let joined = |first: usize| {
            let mut track = tracks[first].clone();
            for piece in std::iter::successors(onward[first], |&piece| onward[piece]) {
                let end = track.points[track.points.len() - 1].frame;
                track.points.extend(
                    tracks[piece]
                        .points
                        .iter()
                        .filter(|point| point.frame > end),
                );
            }
            track
        };
        (0..tracks.len())
            .filter(|&track| !is_piece[track])
            .map(joined)
            .collect()
    }

    /// From 0 to 1, if `next` can be the same person `gap` s after the end of `track`.
    fn misfit(&self, track: &Track, next: &Track, gap: f64) -> Option<f64> {
        let (last, first) = (*track.points.last()?, *next.points.first()?);
        let frames = (WINDOW * self.fps()).ceil() as i64;
        let before = *track
            .points
            .iter()
            .find(|point| point.frame >= last.frame - frames)?;
        let after = *next
            .points
            .iter()
            .take_while(|point| point.frame <= first.frame + frames)
            .last()?;
        let velocities = [(before, last), (first, after)]
            .into_iter()
            .filter(|(from, to)| from.frame < to.frame);
        let velocities = Vec::from_iter(velocities.map(|(from, to)| self.velocity(from, to)));
        let mean = velocities.iter().fold(Coord::zero(), |sum, &one| {
            sum + one / velocities.len() as f64
        });
        let is_steady = velocities
            .iter()
            .all(|&one| 2.0 * (one - mean).magnitude() < VELOCITY_CHANGE);
        let misfit =
            (shift(last, first) - mean * gap).magnitude() / (NEAR[0] + NEAR[1] * gap.max(0.0));
        (is_steady && misfit < 1.0).then_some(misfit)
    }
}
