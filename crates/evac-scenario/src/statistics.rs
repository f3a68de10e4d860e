use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// A summary of one figure over several runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Statistics {
    /// The number of values.
    pub count: usize,
    /// Their mean.
    pub mean: f64,
    /// The sample standard deviation; none for one value.
    pub sd: Option<f64>,
    /// The 95th percentile, interpolated between the two nearest ranks.
    pub p95: f64,
    /// The 95% confidence interval of the mean, from Student's t; none for one value.
    pub ci95: Option<[f64; 2]>,
}

impl Statistics {
    /// None without values.
    pub fn of(values: &[f64]) -> Option<Self> {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let p95 = Self::quantile(&sorted, 0.95)?;
        let count = sorted.len() as f64;
        let mean = sorted.iter().sum::<f64>() / count;
        let sd = (count > 1.0).then(|| {
            (sorted
                .iter()
                .map(|value| (value - mean).powi(2))
                .sum::<f64>()
                / (count - 1.0))
                .sqrt()
        });
        let half_width = sd
            .zip(StudentsT::new(0.0, 1.0, count - 1.0).ok())
            .map(|(sd, t)| t.inverse_cdf(0.975) * sd / count.sqrt());
        Some(Self {
            count: sorted.len(),
            mean,
            sd,
            p95,
            ci95: half_width.map(|half| [mean - half, mean + half]),
        })
    }

    /// The value below which `share` of the ascending values lie, interpolated between ranks.
    pub fn quantile(ascending: &[f64], share: f64) -> Option<f64> {
        let rank = share * ascending.len().checked_sub(1)? as f64;
        let below = ascending.get(rank.floor() as usize)?;
        let above = ascending.get(rank.ceil() as usize)?;
        Some(below + (above - below) * rank.fract())
    }

    /// Half the width of the confidence interval.
    pub fn margin(&self) -> Option<f64> {
        self.ci95.map(|[low, high]| (high - low) / 2.0)
    }
}

/// The mean and, for several values, `±` the margin, to the precision given or one decimal.
impl std::fmt::Display for Statistics {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let decimals = formatter.precision().unwrap_or(1);
        if formatter.sign_plus() && self.mean >= 0.0 {
            formatter.write_str("+")?;
        }
        write!(formatter, "{:.decimals$}", self.mean)?;
        self.margin()
            .map_or(Ok(()), |margin| write!(formatter, " ± {margin:.decimals$}"))
    }
}
