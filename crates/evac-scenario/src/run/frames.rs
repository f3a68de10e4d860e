//! Watching a run frame by frame.

use evac_files::trajectory::Sample;
use sfm_core::PersonState;

use super::Run;
use crate::{Error, RunResult};

impl Run<'_> {
    /// The frame rate nearest to `wanted` per second that is a whole number of steps.
    pub fn frame_rate(&self, wanted: f64) -> f64 {
        1.0 / (self.steps_per_frame(wanted) as f64 * self.time_step())
    }

    /// Runs to the end, and calls `on_frame` with each frame's number and people, ordered by id, at
    /// [`frame_rate(fps)`](Self::frame_rate). Someone who has left since the frame before appears
    /// once more where they left, so that the frames hold every crossing of a line.
    pub fn record<E: From<Error>>(
        mut self,
        fps: f64,
        mut on_frame: impl FnMut(u64, &[Sample]) -> Result<(), E>,
    ) -> Result<RunResult, E> {
        let steps_per_frame = self.steps_per_frame(fps);
        let mut samples = Vec::new();
        for frame in 0.. {
            samples.extend(self.people().map(|(person, _)| sample(&person)));
            samples.sort_unstable_by_key(|sample| sample.id);
            on_frame(frame, &samples)?;
            samples.clear();
            if self.ending.is_some() {
                break;
            }
            for _ in 0..steps_per_frame {
                if self.step()? {
                    samples.extend(self.leavers.iter().map(sample));
                }
            }
        }
        Ok(self.result())
    }

    fn steps_per_frame(&self, fps: f64) -> u64 {
        ((1.0 / (fps * self.time_step())).round() as u64).clamp(1, 1_000_000)
    }
}

fn sample(person: &PersonState) -> Sample {
    Sample {
        id: person.id,
        position: person.position.into(),
        velocity: person.velocity.into(),
        pressure: person.pressure as f32,
    }
}
