//! Layer 2: the incremental mixture, and the published network around it.

use std::sync::OnceLock;

use igmm::Igmm;
use learn_core::{Estimator, FormatVersion, OnProgress, Regressor, Samples, check, silent};
use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::components::rule_base;
use crate::{Error, MAX_RULES, Memberships, OnePass, Result, RuleBase, Schema};

/// The published network, which learns in one pass and makes a rule per mixture component.
///
/// ```
/// use infgmn::{Infgmn, Schema};
/// use ndarray::array;
///
/// let settings = Infgmn::published().ranges([1.0, 1.0]).spread(0.05);
/// let mut network = Infgmn::new(Schema::named(&["x"], &["y"]), settings)?;
/// network.learn(array![0.0].view(), array![1.0].view())?;
/// network.learn(array![1.0].view(), array![0.0].view())?;
/// assert_eq!(network.rule_base()?.rules().len(), 2);
/// assert!(network.recall(array![[0.1]].view())?[[0, 0]] > 0.99);
///
/// // The same, layer by layer.
/// let memberships = network.fuzzify(&[0.1])?;
/// let firings = network.fire(&memberships)?;
/// assert!(network.defuzzify(&firings)?[0] > 0.99);
/// # Ok::<(), infgmn::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Infgmn {
    version: FormatVersion<1>,
    schema: Schema,
    mixture: Igmm,
    /// Made again when first needed after learning.
    #[serde(skip)]
    rules: OnceLock<Result<RuleBase>>,
}

#[derive(Deserialize)]
struct Unchecked {
    #[serde(rename = "version")]
    _version: FormatVersion<1>,
    schema: Schema,
    mixture: Igmm,
}

impl TryFrom<Unchecked> for Infgmn {
    type Error = Error;

    fn try_from(saved: Unchecked) -> Result<Self> {
        Self::from_parts(saved.schema, saved.mixture)
    }
}

impl PartialEq for Infgmn {
    fn eq(&self, other: &Self) -> bool {
        (&self.schema, &self.mixture) == (&other.schema, &other.mixture)
    }
}

impl Infgmn {
    /// The published settings for iris: δ 0.2 and τ_nov 0.01, uncapped up to [`MAX_RULES`]. The
    /// published `.pruning(1000, 800.0)` is left to the caller, because on a longer stream it
    /// removes all rules but one.
    pub fn published() -> OnePass {
        OnePass::default()
            .spread(0.2)
            .novelty(0.01)
            .max_components(MAX_RULES)
    }

    /// An untrained network.
    ///
    /// # Errors
    /// If a setting or the schema is invalid.
    pub fn new(schema: Schema, settings: OnePass) -> Result<Self> {
        let mixture = Igmm::new(schema.columns().count(), settings.params)?;
        Self::from_parts(schema, mixture)
    }

    pub(super) fn from_parts(schema: Schema, mixture: Igmm) -> Result<Self> {
        schema.check()?;
        check::length(
            "the mixture",
            "columns",
            mixture.columns(),
            schema.columns().count(),
        )?;
        let network = Self {
            version: FormatVersion,
            schema,
            mixture,
            rules: OnceLock::new(),
        };
        network
            .rules
            .get_or_init(|| rule_base(&network.schema, &network.mixture));
        Ok(network)
    }

    /// Learns a whole table in one pass, as [`Estimator::fit`] does. Ranges that `settings` lacks
    /// are taken from all its rows.
    ///
    /// # Errors
    /// As [`new`](Self::new) and [`learn_batch`](Self::learn_batch), or if there are no rows.
    pub fn fit(
        schema: Schema,
        settings: OnePass,
        inputs: ArrayView2<f64>,
        targets: ArrayView2<f64>,
    ) -> Result<Self> {
        settings
            .schema(schema)
            .fit(&Samples::with_gaps(inputs, targets)?)
    }

    /// Learning mode, for one sample.
    ///
    /// # Errors
    /// As [`learn_batch`](Self::learn_batch).
    pub fn learn(&mut self, input: ArrayView1<f64>, target: ArrayView1<f64>) -> Result<()> {
        self.learn_batch(input.insert_axis(Axis(0)), target.insert_axis(Axis(0)))
    }

    /// Learning mode, for rows in order. NaN marks a missing input.
    ///
    /// # Errors
    /// If a shape is wrong, an input is infinite or a target is not finite. The network is then
    /// left as it was.
    pub fn learn_batch(&mut self, inputs: ArrayView2<f64>, targets: ArrayView2<f64>) -> Result<()> {
        if inputs.nrows() == 0 && targets.nrows() == 0 {
            return Ok(());
        }
        self.learn_samples(&Samples::with_gaps(inputs, targets)?, &mut silent)
    }

    pub(super) fn learn_samples(
        &mut self,
        samples: &Samples,
        on_progress: OnProgress,
    ) -> Result<()> {
        samples.check_shape(self)?;
        self.mixture
            .learn_with_progress(samples.joined()?.view(), on_progress)?;
        self.rules.take();
        Ok(())
    }

    /// Recalling mode: [`fuzzify`](Self::fuzzify), [`fire`](Self::fire) and
    /// [`defuzzify`](Self::defuzzify) for each row.
    ///
    /// # Errors
    /// If the network is untrained, or as [`RuleBase::recall`].
    pub fn recall(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>> {
        self.rules()?.recall(inputs)
    }

    /// Layer 3, as [`RuleBase::fuzzify`]. An untrained network gives an error.
    pub fn fuzzify(&self, row: &[f64]) -> Result<Memberships> {
        self.rules()?.fuzzify(row)
    }

    /// Layer 4, as [`RuleBase::fire`]. An untrained network gives an error.
    pub fn fire(&self, memberships: &Memberships) -> Result<Vec<f64>> {
        self.rules()?.fire(memberships)
    }

    /// Layer 5, as [`RuleBase::defuzzify`]. An untrained network gives an error.
    pub fn defuzzify(&self, firings: &[f64]) -> Result<Vec<f64>> {
        self.rules()?.defuzzify(firings)
    }

    /// The mixture over inputs and outputs.
    pub fn mixture(&self) -> &Igmm {
        &self.mixture
    }

    /// Layers 3 and 4 as they stand: per component, a set on each variable and a rule.
    ///
    /// # Errors
    /// If the network is untrained.
    pub fn rule_base(&self) -> Result<RuleBase> {
        self.rules().cloned()
    }

    pub(super) fn rules(&self) -> Result<&RuleBase> {
        self.rules
            .get_or_init(|| rule_base(&self.schema, &self.mixture))
            .as_ref()
            .map_err(Error::clone)
    }
}

const UNTRAINED: learn_core::Error = learn_core::Error::InvalidModel {
    reason: "it has not learned any sample yet",
};

/// The first prediction after [`learn`](Infgmn::learn) makes the rules again, which allocates.
impl Regressor for Infgmn {
    fn inputs(&self) -> usize {
        self.schema.inputs.len()
    }

    fn outputs(&self) -> usize {
        self.schema.outputs.len()
    }

    fn predict(&self, inputs: ArrayView2<f64>) -> learn_core::Result<Array2<f64>> {
        self.rules().or(Err(UNTRAINED))?.predict(inputs)
    }

    fn predict_row(&self, inputs: &[f64], outputs: &mut [f64]) -> learn_core::Result<()> {
        self.rules()
            .or(Err(UNTRAINED))?
            .predict_row(inputs, outputs)
    }
}
