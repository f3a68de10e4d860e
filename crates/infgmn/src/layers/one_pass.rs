//! The settings of the published network.

use igmm::{Covariance, Igmm, Params};
use learn_core::{Estimator, OnProgress, Samples};

use crate::{Error, Infgmn, Result, Schema};

/// How an [`Infgmn`] learns: by the published recursion, with diagonal covariances.
///
/// The defaults suit regression. [`Infgmn::published`] has the paper's settings for iris.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct OnePass {
    schema: Option<Schema>,
    pub(super) params: Params,
}

impl Default for OnePass {
    fn default() -> Self {
        let params = Params::published().covariance(Covariance::Diagonal);
        Self {
            schema: None,
            params,
        }
        .spread(0.05)
        .novelty(0.1)
        .max_components(64)
    }
}

impl OnePass {
    /// The names, units and words of the columns, for [`Estimator::fit`]. Default: [`Schema::numbered`].
    pub fn schema(self, schema: Schema) -> Self {
        Self {
            schema: Some(schema),
            ..self
        }
    }

    /// δ, as [`Params::spread`]. Smaller values give more rules. Default: 0.05.
    pub fn spread(self, spread: f64) -> Self {
        self.with(|params| params.spread(spread))
    }

    /// τ_nov, as [`Params::novelty`]. Larger values give more rules. Default: 0.1.
    pub fn novelty(self, novelty: f64) -> Self {
        self.with(|params| params.novelty(novelty))
    }

    /// t_max and sp_min, as [`Params::pruning`]. Default: no pruning.
    pub fn pruning(self, max_age: u64, min_mass: f64) -> Self {
        self.with(|params| params.pruning(max_age, min_mass))
    }

    /// As [`Params::merge_below`]. Default: no merging.
    pub fn merge_below(self, distance: f64) -> Self {
        self.with(|params| params.merge_below(distance))
    }

    /// The most rules, as [`Params::max_components`]. Default: 64.
    pub fn max_components(self, count: usize) -> Self {
        self.with(|params| params.max_components(count))
    }

    /// As [`Params::ranges`], for the inputs and then the outputs.
    pub fn ranges(self, ranges: impl Into<Vec<f64>>) -> Self {
        self.with(|params| params.ranges(ranges))
    }

    /// As [`Params::forgetting`]. Default: nothing is forgotten.
    pub fn forgetting(self, window: u64) -> Self {
        self.with(|params| params.forgetting(window))
    }

    fn with(self, change: impl FnOnce(Params) -> Params) -> Self {
        Self {
            params: change(self.params),
            ..self
        }
    }
}

/// Rows are learned in order. Progress is as in [`Igmm::learn_with_progress`].
impl Estimator for OnePass {
    type Model = Infgmn;
    type Error = Error;

    fn fit_with_progress(&self, samples: &Samples, on_progress: OnProgress) -> Result<Infgmn> {
        let schema = Schema::for_samples(self.schema.as_ref(), samples)?;
        let rows = samples.screened().joined()?;
        let mixture = Igmm::fit_with_progress(rows.view(), self.params.clone(), on_progress)?;
        Infgmn::from_parts(schema, mixture)
    }

    /// The network keeps the settings that it was made with.
    fn train(
        &self,
        network: &mut Infgmn,
        samples: &Samples,
        on_progress: OnProgress,
    ) -> Result<()> {
        network.learn_samples(&samples.screened(), on_progress)?;
        network.rules().map(drop)
    }
}
