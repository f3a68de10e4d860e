//! Reviewing the mixture against the remembered rows: EM, and splits and mergers where they pay.
//!
//! The recursion alone cannot undo a decision. A component follows a stream that moves and swallows
//! all of it, and the novel rows of an unsettled start stay components for good.

mod em;
mod merges;
mod splits;

use learn_core::seeded_rng;

use crate::merge::{absorb_strays, merge_down};
use crate::{Component, Igmm};
use em::Em;
pub(crate) use em::component_cost;

/// Mass that a component gains beyond twice its due is news. A review is due when news is this
/// share of all the mass, and at least this much.
const NEWS_SHARE: f64 = 1.0 / 64.0;
const LEAST_NEWS: f64 = 8.0;
const REVIEWS_PER_WINDOW: u64 = 4;
const MAX_ROUNDS: usize = 6;
/// Gaps are drawn from the mixture that they then help to fit, so it takes a few turns to settle.
const DRAWS: usize = 3;

impl Igmm {
    /// Whether the stream has grown by half, moved on by a quarter of the window, or brought news.
    #[inline]
    pub(crate) fn is_review_due(&self) -> bool {
        let (state, components) = (&self.state, self.components());
        let since = state.samples - state.reviewed;
        let window = state.params.forgetting.unwrap_or(u64::MAX);
        if since >= (state.reviewed / 2).min(window / REVIEWS_PER_WINDOW) {
            return true;
        }
        // News cannot outweigh the samples that brought it, and is not worth counting after each.
        let enough = LEAST_NEWS.max(NEWS_SHARE * state.samples.min(window) as f64);
        if (since as f64) < enough || !since.is_multiple_of(LEAST_NEWS as u64) {
            return false;
        }
        let growth =
            self.total_mass() / components.iter().map(|c| c.reviewed_mass).sum::<f64>() - 1.0;
        let news = components
            .iter()
            .map(|c| (c.mass - c.reviewed_mass * (1.0 + 2.0 * growth)).max(0.0));
        news.sum::<f64>() >= enough
    }

    /// Reviews the mixture now, as [`fit`](Self::fit) does after its last row. Learning does so by
    /// itself whenever the stream has grown or changed enough. Without a memory it does nothing.
    pub fn review(&mut self) {
        let remembered = self.state.memory.values();
        if remembered.is_empty() {
            return;
        }
        let (params, samples) = (self.state.params.clone(), self.state.samples);
        let mut rng = seeded_rng(samples);
        let draws = if remembered.iter().any(|x| x.is_nan()) {
            DRAWS
        } else {
            1
        };
        // The recursion has seen more rows than are remembered, which a refit has to make up for.
        let is_sample = params.capacity() < samples.min(params.forgetting.unwrap_or(u64::MAX));
        let mass = self.total_mass();
        for _ in 0..draws {
            let rows = self.completed(&remembered, &mut rng);
            let mut em = Em::new(&rows, self.columns(), params.covariance);
            absorb_strays(&mut self.state.components, params.covariance);
            let mut refit = em.refit(self.components(), params.max_components, &mut rng);
            if is_sample && em.score(&refit) - em.optimism(&refit) <= em.score(self.components()) {
                break;
            }
            let scale = mass / refit.iter().map(|c| c.mass).sum::<f64>();
            refit.iter_mut().for_each(|c| c.mass *= scale);
            self.state.components = refit;
        }
        if let Some(distance) = params.merge_below {
            self.merge_closer_than(distance);
        }
        self.state
            .components
            .iter_mut()
            .for_each(|c| (c.age, c.reviewed_mass) = (samples, c.mass));
        self.state.reviewed = samples;
    }
}

impl Em<'_> {
    /// The best mixture of at most `cap` components that splits and mergers reach from `start`.
    fn refit(
        &mut self,
        start: &[Component],
        cap: usize,
        rng: &mut learn_core::SeededRng,
    ) -> Vec<Component> {
        let mut best = self.settled(start.to_vec());
        for _ in 0..MAX_ROUNDS {
            let split = self.split(&best, rng);
            if split.len() == best.len() {
                break;
            }
            let mut trial = self.settled(split);
            if trial.len() > cap {
                merge_down(&mut trial, self.shape, cap);
                trial = self.settled(trial);
            }
            if self.score(&trial) <= self.score(&best) + 1.0 {
                break;
            }
            best = trial;
        }
        best
    }

    /// After EM, and without the components that do not pay for themselves.
    fn settled(&mut self, mut components: Vec<Component>) -> Vec<Component> {
        loop {
            components = self.converged(components);
            if !self.merge(&mut components) {
                return components;
            }
        }
    }
}
