//! Layer 2: the incremental mixture, and the published network around it.

use igmm::{Covariance, Igmm};
use learn_core::{FormatVersion, check};
use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::{Error, MAX_RULES, Result, Rule, RuleBase, Schema, Set, Variable};

/// The settings of one-pass learning: those of its mixture.
pub use igmm::Params as OnePass;

/// Conclusions that differ by less than this share of their range are equal.
const ROUNDING: f64 = 1e-13;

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
/// # Ok::<(), infgmn::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Infgmn {
    version: FormatVersion<1>,
    schema: Schema,
    mixture: Igmm,
}

#[derive(Deserialize)]
struct Unchecked {
    version: FormatVersion<1>,
    schema: Schema,
    mixture: Igmm,
}

impl TryFrom<Unchecked> for Infgmn {
    type Error = Error;

    fn try_from(
        Unchecked {
            version,
            schema,
            mixture,
        }: Unchecked,
    ) -> Result<Self> {
        schema.check()?;
        check::length(
            "the mixture",
            "columns",
            mixture.columns(),
            schema.columns().count(),
        )?;
        Ok(Self {
            version,
            schema,
            mixture,
        })
    }
}

impl Infgmn {
    /// The published settings for iris: diagonal covariance, δ 0.2 and τ_nov 0.01, uncapped up to
    /// [`MAX_RULES`]. The published `.pruning(1000, 800.0)` is left to the caller, because on a
    /// longer stream it removes all rules but one.
    pub fn published() -> OnePass {
        OnePass::default()
            .covariance(Covariance::Diagonal)
            .spread(0.2)
            .novelty(0.01)
            .max_components(MAX_RULES)
    }

    /// An untrained network. Ranges in `settings` list the inputs and then the outputs.
    ///
    /// # Errors
    /// If a setting or the schema is invalid.
    pub fn new(schema: Schema, settings: OnePass) -> Result<Self> {
        let mixture = Igmm::new(schema.columns().count(), settings)?;
        Unchecked {
            version: FormatVersion,
            schema,
            mixture,
        }
        .try_into()
    }

    /// Learns a whole table in one pass. Ranges that `settings` lacks are taken from all its rows.
    ///
    /// # Errors
    /// As [`new`](Self::new) and [`learn_batch`](Self::learn_batch), or if there are no rows.
    pub fn fit(
        schema: Schema,
        settings: OnePass,
        inputs: ArrayView2<f64>,
        targets: ArrayView2<f64>,
    ) -> Result<Self> {
        let mixture = Igmm::fit(schema.join(inputs, targets)?.view(), settings)?;
        Unchecked {
            version: FormatVersion,
            schema,
            mixture,
        }
        .try_into()
    }

    /// Learning mode, for one sample.
    ///
    /// # Errors
    /// As [`learn_batch`](Self::learn_batch).
    pub fn learn(&mut self, input: ArrayView1<f64>, target: ArrayView1<f64>) -> Result<()> {
        self.learn_batch(input.insert_axis(Axis(0)), target.insert_axis(Axis(0)))
    }

    /// Learning mode, for rows in order.
    ///
    /// # Errors
    /// If a shape is wrong or a value is not finite. The network is then left as it was.
    pub fn learn_batch(&mut self, inputs: ArrayView2<f64>, targets: ArrayView2<f64>) -> Result<()> {
        Ok(self
            .mixture
            .learn_batch(self.schema.join(inputs, targets)?.view())?)
    }

    /// Recalling mode. For many calls, keep the [`rule_base`](Self::rule_base) and ask that.
    ///
    /// # Errors
    /// If the network is untrained, or as [`RuleBase::recall`].
    pub fn recall(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>> {
        self.rule_base()?.recall(inputs)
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
        let components = self.mixture.components();
        check::at_least("samples learned", components.len(), 1)?;
        let widths: Vec<_> = components
            .iter()
            .map(|c| c.variances().mapv(f64::sqrt))
            .collect();
        let mut ranks = vec![Vec::new(); components.len()];
        let (mut inputs, count) = (Vec::new(), self.schema.inputs.len());
        for (i, (column, &range)) in self
            .schema
            .columns()
            .zip(self.mixture.extents())
            .enumerate()
        {
            let shapes: Vec<[f64; 2]> = components
                .iter()
                .zip(&widths)
                .map(|(c, widths)| [c.mean()[i], widths[i]])
                .collect();
            // Only an output set's centre matters, so equal conclusions can share one set and word.
            let tolerance = if i < count {
                -1.0
            } else {
                ROUNDING * (range[1] - range[0])
            };
            let (shapes, places) = in_order(&shapes, tolerance);
            ranks
                .iter_mut()
                .zip(places)
                .for_each(|(ranks, place)| ranks.push(place));
            let centres: Vec<f64> = shapes.iter().map(|&[centre, _]| centre).collect();
            let words = column.name_sets(&centres, range, |x| x).into_iter();
            let sets = words
                .zip(shapes)
                .map(|(word, [centre, width])| Set::new(word, centre, width));
            inputs.push(Variable::new(&column.name, range, sets).unit(&column.unit));
        }
        let outputs = inputs.split_off(count);
        let rules =
            ranks
                .iter()
                .zip(self.mixture.priors())
                .zip(&widths)
                .map(|((ranks, prior), widths)| Rule {
                    conditions: ranks[..count].iter().copied().map(Some).collect(),
                    conclusions: ranks[count..].to_vec(),
                    // The published sets are densities and ours peak at 1, so the weight takes the difference.
                    log_weight: prior.ln()
                        - widths
                            .iter()
                            .take(count)
                            .map(|width| width.ln())
                            .sum::<f64>(),
                });
        RuleBase::new(inputs, outputs, rules.collect())
    }
}

/// Sorts pairs of centre and width, leaving out those within `tolerance` of the one before.
/// Also returns each pair's place in the result.
fn in_order(shapes: &[[f64; 2]], tolerance: f64) -> (Vec<[f64; 2]>, Vec<usize>) {
    let mut order: Vec<usize> = (0..shapes.len()).collect();
    order.sort_by(|&a, &b| shapes[a][0].total_cmp(&shapes[b][0]));
    let (mut sorted, mut places) = (Vec::<[f64; 2]>::new(), vec![0; shapes.len()]);
    for k in order {
        if sorted
            .last()
            .is_none_or(|last| shapes[k][0] - last[0] > tolerance)
        {
            sorted.push(shapes[k]);
        }
        places[k] = sorted.len() - 1;
    }
    (sorted, places)
}
