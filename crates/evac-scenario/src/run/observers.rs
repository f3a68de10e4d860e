//! Watching a run.

use evac_files::trajectory::{Sample, Writer};
use sfm_core::PersonState;

use super::Run;
use crate::{Error, RunResult};

/// Something that looks at a run at its start and after every step. Any closure on a `&Run` is one.
pub trait Observer {
    /// Looks. An error, such as [`Error::Cancelled`], ends the run with it.
    fn observe(&mut self, run: &Run) -> Result<(), Error>;
}

impl<Look: FnMut(&Run)> Observer for Look {
    fn observe(&mut self, run: &Run) -> Result<(), Error> {
        self(run);
        Ok(())
    }
}

/// Writes a run's trajectories, and finishes the file when the run ends.
pub struct Trajectory {
    writer: Option<Writer>,
    frames: Frames,
}

impl Trajectory {
    /// `fps` is the writer's, and should be a [`Run::frame_rate`].
    pub fn new(writer: Writer, fps: f64) -> Self {
        Self {
            writer: Some(writer),
            frames: Frames::new(fps),
        }
    }
}

impl Observer for Trajectory {
    fn observe(&mut self, run: &Run) -> Result<(), Error> {
        if let Some((writer, (frame, samples))) = self.writer.as_mut().zip(self.frames.take(run)) {
            writer.write_frame(frame, samples)?;
        }
        Ok(self
            .writer
            .take_if(|_| run.has_ended())
            .map_or(Ok(()), Writer::finish)?)
    }
}

struct Frames {
    fps: f64,
    samples: Vec<Sample>,
    is_spent: bool,
}

impl Frames {
    fn new(fps: f64) -> Self {
        Self {
            fps,
            samples: Vec::new(),
            is_spent: false,
        }
    }

    /// Call it after every step. It gives a frame when one is due.
    fn take(&mut self, run: &Run) -> Option<(u64, &[Sample])> {
        let sample = |person: &PersonState| Sample {
            id: person.id as u32,
            position: person.position.into(),
            velocity: person.velocity.into(),
            pressure: person.pressure as f32,
        };
        if std::mem::take(&mut self.is_spent) {
            self.samples.clear();
        }
        self.samples.extend(run.leavers.iter().map(sample));
        let steps = run.steps_per_frame(self.fps);
        self.is_spent = run.steps.is_multiple_of(steps) || run.has_ended();
        self.is_spent.then(|| {
            self.samples
                .extend(run.people().map(|(person, _)| sample(&person)));
            self.samples.sort_unstable_by_key(|sample| sample.id);
            (run.steps.div_ceil(steps), &self.samples[..])
        })
    }
}

impl Run {
    /// Runs to the end, and shows the start and every step to each observer in turn.
    pub fn watch(mut self, observers: &mut [&mut dyn Observer]) -> Result<RunResult, Error> {
        loop {
            observers
                .iter_mut()
                .try_for_each(|observer| observer.observe(&self))?;
            if !self.step()? {
                return Ok(self.result());
            }
        }
    }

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
        let mut frames = Frames::new(fps);
        loop {
            frames
                .take(&self)
                .map_or(Ok(()), |(frame, samples)| on_frame(frame, samples))?;
            if !self.step()? {
                return Ok(self.result());
            }
        }
    }

    fn steps_per_frame(&self, fps: f64) -> u64 {
        ((1.0 / (fps * self.time_step())).round() as u64).clamp(1, 1_000_000)
    }
}
