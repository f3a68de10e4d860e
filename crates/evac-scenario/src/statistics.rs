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
    /// The 95th percentile: the lowest of the values that at least 95% of them do not exceed.
    pub p95: f64,
    /// The 95% confidence interval of the mean, from Student's t; none for one value.
    pub ci95: Option<[f64; 2]>,
}

impl Statistics {
    /// Of amounts, such as times or flows; none without values. Unless a value is negative, the
    /// confidence interval stops at zero.
    pub fn of(values: &[f64]) -> Option<Self> {
        let mut statistics = Self::of_differences(values)?;
        if values.iter().all(|value| *value >= 0.0) {
            statistics.ci95 = statistics.ci95.map(|[low, high]| [low.max(0.0), high]);
        }
        Some(statistics)
    }

    /// Of values that could have had either sign; none without values.
    pub fn of_differences(values: &[f64]) -> Option<Self> {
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

    /// The lowest of the ascending values that at least `share` of them do not exceed.
    pub fn quantile(ascending: &[f64], share: f64) -> Option<f64> {
        // A product that should be whole can come out a rounding error above it.
        let rank = (share * ascending.len() as f64 - 1e-9).ceil() as usize;
        ascending.get(rank.saturating_sub(1)).copied()
    }

    /// How far the confidence interval reaches above the mean.
    pub fn margin(&self) -> Option<f64> {
        self.ci95.map(|[_, high]| high - self.mean)
    }
}

/// The mean and, for several values, `±` the margin, to the precision given or one decimal. An
/// interval that stops at zero is given by its ends.
impl std::fmt::Display for Statistics {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let decimals = formatter.precision().unwrap_or(1);
        if formatter.sign_plus() && self.mean >= 0.0 {
            formatter.write_str("+")?;
        }
        write!(formatter, "{:.decimals$}", self.mean)?;
        match self.ci95.zip(self.margin()) {
            Some(([0.0, high], margin)) if margin > self.mean => {
                write!(formatter, " (0 to {high:.decimals$})")
            }
            Some((_, margin)) => write!(formatter, " ± {margin:.decimals$}"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Statistics;

    #[test]
    fn the_95th_percentile_is_a_ranked_value() {
        for (count, rank) in [(1, 1), (19, 19), (20, 19), (50, 48), (100, 95), (101, 96)] {
            let values = Vec::from_iter((1..=count).rev().map(f64::from));
            assert_eq!(Statistics::of(&values).unwrap().p95, f64::from(rank));
        }
    }

    #[test]
    fn only_the_interval_of_a_difference_goes_below_zero() {
        // Student's t for one degree of freedom is 12.706.
        let time = Statistics::of(&[10.0, 30.0]).unwrap();
        assert_eq!(time.ci95.unwrap()[0], 0.0);
        assert_eq!(time.to_string(), "20.0 (0 to 147.1)");
        let delay = Statistics::of_differences(&[10.0, 30.0]).unwrap();
        assert_eq!(format!("{:.1}", delay.ci95.unwrap()[0]), "-107.1");
        assert_eq!(format!("{delay:+}"), "+20.0 ± 127.1");
    }
}
