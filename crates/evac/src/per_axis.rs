use ndarray::Array2;
use sfm_core::{Block, ForceModel, Forces, LANES, Reach};

use crate::features::{BLOCKED, IN_THE_WAY, NEAR, RUBBING, ZONES, depths, tangent};
use crate::{AXIS_FEATURES, Fitted, Part, Result, axis_features};

/// Far beyond any real force, in N, and still safe to square in single precision.
const MAX_FORCE: f64 = 1e9;
/// The step, in m, over which the slope of a push is taken.
const GAP_STEP: f32 = 0.002;

/// The layout of Paiva (2018): one regressor gives the force along x and one that along y, each
/// from the [features](axis_features) along its axis.
///
/// Inputs are held within their trained ranges, so a feature that was constant in training is ignored.
#[derive(Clone)]
pub struct PerAxisLaw {
    axes: [Fitted; 2],
    /// The force per unit of each feature near rest. The engine's stability and pressure need a
    /// force's parts, which a regressor of the whole does not give.
    gains: [f32; AXIS_FEATURES],
}

impl PerAxisLaw {
    /// # Errors
    /// If a regressor does not take the features, or its ranges are not finite.
    pub fn new(x: Fitted, y: Fitted) -> Result<Self> {
        x.check(Part::ForceX)?;
        y.check(Part::ForceY)?;
        let gains = std::array::from_fn(|feature| gain(&x, feature).max(gain(&y, feature)) as f32);
        Ok(Self {
            axes: [x, y],
            gains,
        })
    }

    fn push(&self, gap: f32) -> f32 {
        ZONES
            .into_iter()
            .zip(depths(gap))
            .map(|(zone, depth)| self.gains[zone] * depth)
            .sum()
    }

    fn add_contacts(&self, block: &Block<'_>, forces: &mut Forces) {
        for other in block.people.iter().chain(block.walls) {
            for (lane, &gap) in other.gap.iter().enumerate() {
                let (push, [x, y]) = (self.push(gap), tangent(other, lane));
                let drag = self.gains[RUBBING] * (-gap).max(0.0);
                forces.radial[lane] += (push - self.push(0.0)).max(0.0) * f32::from(gap < 0.0);
                forces.stiffness[lane] += (self.push(gap - GAP_STEP) - push) / GAP_STEP;
                for (sum, share) in forces.drag.iter_mut().zip([x * x, x * y, y * y]) {
                    sum[lane] += drag * share;
                }
            }
        }
    }
}

fn gain(axis: &Fitted, feature: usize) -> f64 {
    let step = 0.01 * (axis.ranges[feature][1] - axis.ranges[feature][0]);
    let at = |value| {
        axis.at(&std::array::from_fn::<_, AXIS_FEATURES, _>(|i| {
            if i == feature { value } else { 0.0 }
        }))
    };
    let slope = (at(step) - at(-step)) / (2.0 * step);
    if slope > 0.0 {
        slope.min(MAX_FORCE)
    } else {
        0.0
    }
}

impl ForceModel for PerAxisLaw {
    fn reach(&self) -> Reach {
        let looks_ahead = self
            .axes
            .iter()
            .any(|axis| axis.ranges[BLOCKED][0] < axis.ranges[BLOCKED][1]);
        let people = if looks_ahead { IN_THE_WAY } else { NEAR };
        Reach {
            people: people.into(),
            walls: NEAR.into(),
            opposition: false,
        }
    }

    fn forces(&self, block: &Block<'_>, forces: &mut Forces) {
        self.add_contacts(block, forces);
        let outputs = [&mut forces.x, &mut forces.y];
        for ((axis, features), output) in self.axes.iter().zip(axis_features(block)).zip(outputs) {
            let mut outside = [false; LANES];
            let inputs = Array2::from_shape_fn((LANES, AXIS_FEATURES), |(lane, feature)| {
                let (value, [low, high]) =
                    (f64::from(features[feature][lane]), axis.ranges[feature]);
                outside[lane] |= low < high && !(low..=high).contains(&value);
                value.max(low).min(high)
            });
            let predicted = axis.regressor.predict(inputs.view()).unwrap_or_default();
            for lane in 0..LANES {
                // Where the regressor has no answer there is no force, and the call is out of range.
                let force = predicted.get((lane, 0)).filter(|force| force.is_finite());
                output[lane] = force.map_or(0.0, |force| force.clamp(-MAX_FORCE, MAX_FORCE) as f32);
                forces.calls[lane] += 1.0;
                forces.out_of_range[lane] += f32::from(outside[lane] || force.is_none());
            }
        }
    }
}
