use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::error::{Error, within};

/// A normal distribution is cut off this many standard deviations from its mean.
const NORMAL_CUT: f64 = 3.0;
/// Further out for a lognormal one, whose late tail decides an evacuation time.
const LOGNORMAL_CUT: f64 = 4.0;

/// How a quantity varies from person to person.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub enum Distribution {
    /// The same for all.
    Fixed(f64),
    /// The least and the greatest value.
    Uniform(f64, f64),
    /// The mean and standard deviation; cut off three deviations from the mean.
    Normal(f64, f64),
    /// The mean and standard deviation of the value itself, not of its logarithm.
    Lognormal(f64, f64),
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number, { uniform = [least, most] }, { normal = [mean, sd] } or { lognormal = [mean, sd] }"
)]
enum Written {
    Number(f64),
    Shaped(BTreeMap<String, [f64; 2]>),
}

impl From<f64> for Distribution {
    fn from(value: f64) -> Self {
        Self::Fixed(value)
    }
}

impl TryFrom<Written> for Distribution {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let shapes = match written {
            Written::Number(value) => return Ok(Self::Fixed(value)),
            Written::Shaped(shapes) => Vec::from_iter(
                shapes
                    .into_iter()
                    .map(|(name, values)| (name.to_lowercase(), values)),
            ),
        };
        match &shapes[..] {
            [(name, [least, most])] if name == "uniform" => Ok(Self::Uniform(*least, *most)),
            [(name, [mean, sd])] if name == "normal" => Ok(Self::Normal(*mean, *sd)),
            [(name, [mean, sd])] if name == "lognormal" => Ok(Self::Lognormal(*mean, *sd)),
            _ => Err("expected one of uniform, normal and lognormal"),
        }
    }
}

impl From<Distribution> for Written {
    fn from(distribution: Distribution) -> Self {
        let (name, values) = match distribution {
            Distribution::Fixed(value) => return Self::Number(value),
            Distribution::Uniform(least, most) => ("uniform", [least, most]),
            Distribution::Normal(mean, sd) => ("normal", [mean, sd]),
            Distribution::Lognormal(mean, sd) => ("lognormal", [mean, sd]),
        };
        Self::Shaped([(name.to_owned(), values)].into())
    }
}

/// A checked distribution with its cut-offs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounded {
    shape: Distribution,
    pub least: f64,
    pub most: f64,
}

impl Distribution {
    /// Fails if the values given are outside `allowed`; the tails are cut off at its ends.
    pub(crate) fn bounded(
        self,
        key: impl Display,
        allowed: RangeInclusive<f64>,
    ) -> Result<Bounded, Error> {
        let check = |value| within(&key, value, allowed.clone());
        let check_sd = |sd| {
            within(
                format!("{key} (standard deviation)"),
                sd,
                0.0..=*allowed.end() - *allowed.start(),
            )
        };
        let (least, most) = match self {
            Self::Fixed(value) => (check(value)?, value),
            Self::Uniform(least, most) if least > most => {
                return Err(Error::invalid(
                    key,
                    format!("the least value, {least}, is above the greatest, {most}"),
                ));
            }
            Self::Uniform(least, most) => (check(least)?, check(most)?),
            Self::Normal(mean, sd) => (
                check(mean)? - NORMAL_CUT * check_sd(sd)?,
                mean + NORMAL_CUT * sd,
            ),
            Self::Lognormal(mean, _) if mean <= 0.0 => {
                return Err(Error::invalid(key, "a lognormal mean must be above 0"));
            }
            Self::Lognormal(mean, sd) => (
                lognormal(check(mean)?, check_sd(sd)?, -LOGNORMAL_CUT),
                lognormal(mean, sd, LOGNORMAL_CUT),
            ),
        };
        Ok(Bounded {
            shape: self,
            least: least.max(*allowed.start()),
            most: most.min(*allowed.end()),
        })
    }
}

impl Bounded {
    pub fn mean(&self) -> f64 {
        match self.shape {
            Distribution::Uniform(least, most) => least.midpoint(most),
            Distribution::Fixed(mean)
            | Distribution::Normal(mean, _)
            | Distribution::Lognormal(mean, _) => mean,
        }
    }

    pub fn draw(&self, rng: &mut impl Rng) -> f64 {
        let draw_once = || match self.shape {
            Distribution::Fixed(value) => value,
            Distribution::Uniform(least, most) => least + (most - least) * rng.random::<f64>(),
            Distribution::Normal(mean, sd) => mean + sd * rng.sample::<f64, _>(StandardNormal),
            Distribution::Lognormal(mean, sd) => lognormal(mean, sd, rng.sample(StandardNormal)),
        };
        std::iter::repeat_with(draw_once)
            .take(1000)
            .find(|value| (self.least..=self.most).contains(value))
            .unwrap_or(self.least)
    }
}

fn lognormal(mean: f64, sd: f64, deviations: f64) -> f64 {
    let variance = (sd / mean).powi(2).ln_1p();
    mean * (variance.sqrt() * deviations - variance / 2.0).exp()
}
