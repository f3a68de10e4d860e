//! Sharing the allowed rules among the parts of a law.

use evac::{Layout, Learner, Part};

use super::{TrainError, Training};

/// One rule can only conclude a constant.
const LEAST_PER_PART: usize = 2;
const MOST_PER_PART: usize = 256;

/// How many rules a part deserves beside the others.
fn claim(part: Part) -> f64 {
    match part {
        Part::Push => 5.0,
        Part::WallPush | Part::Friction | Part::Pace => 4.0,
        Part::Notice => 3.5,
        Part::Drive => 3.4,
        Part::Swerve | Part::ForceX | Part::ForceY => 2.5,
    }
}

/// The most rules for each of `parts`.
pub(super) fn share(training: &Training, parts: &[Part]) -> Result<Vec<usize>, TrainError> {
    let Training {
        learner,
        layout,
        max_rules,
        one_pass,
    } = *training;
    for (setting, given) in [
        ("a limit on rules", max_rules.is_some()),
        ("one-pass learning", one_pass),
    ] {
        if given && learner != Learner::Infgmn {
            return Err(TrainError::NotForNetworks { setting, learner });
        }
    }
    let asked = max_rules.unwrap_or(match layout {
        Layout::Pairwise => (4 * parts.len()).clamp(12, 24),
        Layout::PerAxis => 16 * parts.len(),
    });
    let (least, most) = (LEAST_PER_PART * parts.len(), MOST_PER_PART * parts.len());
    if !(least..=most).contains(&asked) {
        return Err(TrainError::Budget {
            asked,
            least,
            most,
            parts: parts.len(),
        });
    }
    let mut shares = vec![LEAST_PER_PART; parts.len()];
    for _ in least..asked {
        let due = |&index: &usize| claim(parts[index]) / (shares[index] as f64 + 0.5);
        let open = (0..parts.len()).filter(|&index| shares[index] < MOST_PER_PART);
        if let Some(next) = open.max_by(|a, b| due(a).total_cmp(&due(b))) {
            shares[next] += 1;
        }
    }
    Ok(shares)
}
