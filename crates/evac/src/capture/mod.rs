//! Recording what people sense in a run, and showing it to other models.

mod observation;
mod sampler;

use sfm_core::{Block, ForceModel, Forces, Reach};

pub use observation::{Encounter, Observation, force_r_squared, replay};
pub use sampler::Sampler;

/// A model under which everybody who walks wants one speed, to provoke a crush to learn from.
pub struct Hurried<M> {
    /// The forces.
    pub model: M,
    /// The least desired speed, in m/s.
    pub speed: f32,
}

impl<M: std::ops::Deref<Target: ForceModel> + Send + Sync> ForceModel for Hurried<M> {
    fn reach(&self) -> Reach {
        self.model.reach()
    }

    fn forces(&self, block: &Block<'_>, forces: &mut Forces) {
        let desired_speed = &block
            .desired_speed
            .map(|own| if own > 0.0 { own.max(self.speed) } else { 0.0 });
        self.model.forces(
            &Block {
                desired_speed,
                ..*block
            },
            forces,
        );
    }
}
