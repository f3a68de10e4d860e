//! Keeping sets in range, in order, apart and monotone.
//!
//! The slope of the centroid along an input is the covariance, under the rules' shares, of their
//! conclusions and the slopes of their log-memberships. If an input's sets are equally wide, and
//! their centres and the conclusions both follow the order of the rules, that covariance has one
//! sign everywhere, whatever the weights and the other inputs are.

use super::draft::{Draft, DraftSet, Problem};

/// The push aims a little past the limit, so that enforcing the limit changes little.
const SEPARATION_MARGIN: f64 = 1.05;

/// How hard sets are pushed apart in the end.
pub(super) const FINAL_STIFFNESS: f64 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Sets may pass each other, and fade to nothing.
    Free,
    /// Sets keep their order and a gap, and are pushed towards their separation this hard.
    Ordered { stiffness: f64 },
    /// The separation is enforced too.
    Final,
}

impl Problem<'_> {
    /// Changes the gradient so that a step respects the constraints.
    pub(super) fn steer(&self, draft: &Draft, stage: Stage, gradient: &mut Draft) {
        gradient.sets[self.tuned_variables().end..]
            .iter_mut()
            .for_each(|slopes| slopes.fill(DraftSet::default()));
        let stiffness = match stage {
            Stage::Free => 0.0,
            Stage::Ordered { stiffness } => stiffness,
            Stage::Final => FINAL_STIFFNESS,
        };
        let wanted = SEPARATION_MARGIN * self.fit.readability.separation;
        for (input, slopes) in gradient.sets[..self.data.inputs].iter_mut().enumerate() {
            let sets = &draft.sets[input];
            for upper in (1..sets.len()).filter(|_| stiffness > 0.0) {
                let gap = sets[upper].centre - sets[upper - 1].centre;
                for set in [upper - 1, upper] {
                    let push = stiffness * (wanted - gap * sets[set].sharpness).max(0.0);
                    slopes[set].sharpness -= push * gap;
                    slopes[upper].centre -= push * sets[set].sharpness;
                    slopes[upper - 1].centre += push * sets[set].sharpness;
                }
            }
            if self.limits[input].chain.is_some() {
                let shared = slopes.iter().map(|slope| slope.sharpness).sum();
                slopes.iter_mut().for_each(|slope| slope.sharpness = shared);
            }
        }
    }

    /// Half the squared shortfalls from the separation: what [`steer`](Self::steer) pushes against.
    pub(super) fn crowding(&self, draft: &Draft) -> f64 {
        let shortfall = |gap: f64, set: &DraftSet| {
            (self.fit.readability.separation - gap * set.sharpness).max(0.0)
        };
        let pairs = draft.sets[..self.data.inputs]
            .iter()
            .flat_map(|sets| sets.windows(2));
        let shortfalls = pairs.flat_map(|pair| {
            pair.iter()
                .map(|set| shortfall(pair[1].centre - pair[0].centre, set))
        });
        shortfalls
            .map(|shortfall| 0.5 * shortfall * shortfall)
            .sum()
    }

    /// The upper of the two neighbours that are least apart, if they are well short of the separation.
    pub(super) fn most_crowded(&self, sets: &[DraftSet]) -> Option<usize> {
        let apart = |&upper: &usize| {
            (sets[upper].centre - sets[upper - 1].centre)
                * sets[upper].sharpness.min(sets[upper - 1].sharpness)
        };
        let closest = (1..sets.len()).min_by(|a, b| apart(a).total_cmp(&apart(b)));
        closest.filter(|upper| apart(upper) < 0.85 * self.fit.readability.separation)
    }

    /// Moves `draft` to a nearby one that meets the constraints of `stage`.
    pub(super) fn constrain(&self, draft: &mut Draft, stage: Stage) {
        self.keep_mirrored(draft);
        let reach = self.fit.readability.weight_ratio.ln() / 2.0;
        draft
            .rules
            .iter_mut()
            .for_each(|rule| rule.log_weight = rule.log_weight.clamp(-reach, reach));
        for variable in self.tuned_variables() {
            let (limits, sets) = (&self.limits[variable], &mut draft.sets[variable]);
            if stage != Stage::Free {
                space_out(sets, limits.gap, limits.bounds);
            } else if limits.chain.is_some() {
                space_out(sets, 0.0, limits.bounds);
            } else {
                sets.iter_mut().for_each(|set| {
                    set.centre = set.centre.max(limits.bounds[0]).min(limits.bounds[1])
                });
            }
            if variable >= self.data.inputs {
                continue;
            }
            let may_fade = stage == Stage::Free && limits.chain.is_none();
            let least = if may_fade {
                0.0
            } else {
                limits.least_sharpness()
            };
            sets.iter_mut()
                .for_each(|set| set.sharpness = set.sharpness.max(least));
            for upper in (1..sets.len()).filter(|_| stage == Stage::Final) {
                let least =
                    self.fit.readability.separation / (sets[upper].centre - sets[upper - 1].centre);
                sets[upper - 1..=upper]
                    .iter_mut()
                    .for_each(|set| set.sharpness = set.sharpness.max(least));
            }
            if limits.chain.is_some() {
                let sharpest = sets.iter().map(|set| set.sharpness).fold(0.0, f64::max);
                sets.iter_mut().for_each(|set| set.sharpness = sharpest);
            }
        }
    }
}

/// Moves the centres as little as possible so that they rise by at least `gap` within `bounds`,
/// by pooling adjacent violators.
fn space_out(sets: &mut [DraftSet], gap: f64, [low, high]: [f64; 2]) {
    let inside = sets.iter().all(|set| (low..=high).contains(&set.centre));
    if inside
        && sets
            .windows(2)
            .all(|pair| pair[1].centre - pair[0].centre >= gap)
    {
        return;
    }
    let mut pools: Vec<(f64, usize)> = Vec::with_capacity(sets.len());
    for (i, set) in sets.iter().enumerate() {
        let (mut mean, mut size) = (set.centre - gap * i as f64, 1);
        while let Some((below, count)) = pools.pop_if(|(below, _)| *below > mean) {
            size += count;
            mean += (below - mean) * count as f64 / size as f64;
        }
        pools.push((mean, size));
    }
    let top = high - gap * sets.len().saturating_sub(1) as f64;
    let means = pools
        .into_iter()
        .flat_map(|(mean, size)| std::iter::repeat_n(mean, size));
    for (i, (set, mean)) in sets.iter_mut().zip(means).enumerate() {
        set.centre = mean.min(top).max(low) + gap * i as f64;
    }
}
