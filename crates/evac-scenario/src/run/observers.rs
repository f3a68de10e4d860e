//! Watching a run.

use evac_files::trajectory::{Label, Sample, Writer};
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
        if run.steps == 0 {
            let layout = &run.setup.layout;
            let stairs = Vec::from_iter(
                layout
                    .stairs
                    .iter()
                    .map(|stair| format!("stair {}", stair.name)),
            );
            let floors = layout
                .storeys
                .iter()
                .map(|storey| &storey.name)
                .chain(&stairs)
                .map(String::as_str);
            self.writer = self.writer.take().map(|writer| {
                writer.with_names(
                    floors,
                    layout.groups.iter().map(|group| group.name.as_str()),
                )
            });
        }
        if let Some(writer) = &mut self.writer
            && let Some((frame, people)) = self.frames.take(run, writer.is_flat())
        {
            writer.write_labelled(frame, people.iter().copied())?;
        }
        Ok(self
            .writer
            .take_if(|_| run.has_ended())
            .map_or(Ok(()), Writer::finish)?)
    }
}

struct Frames {
    fps: f64,
    people: Vec<(Sample, Label)>,
    is_spent: bool,
}

impl Frames {
    fn new(fps: f64) -> Self {
        Self {
            fps,
            people: Vec::new(),
            is_spent: false,
        }
    }

    /// Call it after every step. It gives a frame when one is due. In a flat one the floors lie side by side.
    fn take(&mut self, run: &Run, is_flat: bool) -> Option<(u64, &[(Sample, Label)])> {
        let layout = &run.setup.layout;
        let sample = |(person, group): (PersonState, usize)| {
            let (place, person) = (layout.place(person.position), layout.pictured(person));
            let sample = Sample {
                id: person.id as u32,
                position: if is_flat {
                    person.position
                } else {
                    place.position
                }
                .into(),
                velocity: person.velocity.into(),
                pressure: person.pressure as f32,
            };
            let floor = place
                .stair
                .map_or(place.floor, |stair| layout.storeys.len() + stair);
            (
                sample,
                Label {
                    elevation: place.elevation as f32,
                    floor: floor as u16,
                    group: group as u16,
                },
            )
        };
        if std::mem::take(&mut self.is_spent) {
            self.people.clear();
        }
        self.people.extend(run.leavers.iter().copied().map(sample));
        let steps = run.steps_per_frame(self.fps);
        self.is_spent = run.steps.is_multiple_of(steps) || run.has_ended();
        self.is_spent.then(|| {
            self.people.extend(
                run.inside()
                    .map(|(person, agent)| sample((person, agent.group.into()))),
            );
            (run.steps.div_ceil(steps), &self.people[..])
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
                return Ok(self.into_result());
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
            if let Some((frame, people)) = frames.take(&self, true) {
                let mut samples = Vec::from_iter(people.iter().map(|(sample, _)| *sample));
                samples.sort_unstable_by_key(|sample| sample.id);
                on_frame(frame, &samples)?;
            }
            if !self.step()? {
                return Ok(self.into_result());
            }
        }
    }

    fn steps_per_frame(&self, fps: f64) -> u64 {
        ((1.0 / (fps * self.time_step())).round() as u64).clamp(1, 1_000_000)
    }
}
