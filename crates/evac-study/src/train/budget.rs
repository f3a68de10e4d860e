//! Sharing the allowed rules among the parts of a law.

use evac::Part::{self, *};
use evac::{Layout, Learner};

use super::{TrainError, Training};

/// One rule can only conclude a constant.
const LEAST_PER_PART: usize = 2;
const MOST_PER_PART: usize = 256;

/// The order in which parts get further rules, round after round. A part with a sign needs an odd
/// number: one rule for none, and the rest in pairs.
#[rustfmt::skip]
const TURNS: [Part; 21] = [
    Push, Drive, Friction, Push, WallPush, Pace, Notice, Swerve, WallPush, Pace,
    Friction, Friction, Notice, Push, WallPush, Drive, Drive, Swerve, Swerve, ForceX, ForceY,
];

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
        Layout::Pairwise => (4 * parts.len()).min(24),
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
    let mut turns = TURNS.iter().cycle();
    while shares.iter().sum::<usize>() < asked {
        let turn = turns.next();
        if let Some(index) = parts.iter().position(|part| Some(part) == turn) {
            shares[index] = (shares[index] + 1).min(MOST_PER_PART);
        }
    }
    Ok(shares)
}
