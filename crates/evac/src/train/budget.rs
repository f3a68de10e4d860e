//! Sharing the allowed rules among the parts of a law.

use crate::Part::{self, *};
use crate::{Error, Layout, Learner, Result};

use super::Training;

pub(super) const MOST_PER_PART: usize = 256;

/// The order in which parts get further rules, round after round. A second input takes two at once.
#[rustfmt::skip]
const TURNS: [Part; 19] = [
    Push, Push, WallPush, Pace, Notice, Notice, Push, WallPush, Swerve, Pace,
    Push, WallPush, Notice, Notice, Drive, Friction, Push, ForceX, ForceY,
];

/// A line takes two rules, and a product of two inputs three.
fn least_rules(part: &Part) -> usize {
    1 + part.inputs().len().min(2)
}

/// The most rules for each of `parts`.
pub(super) fn share(training: &Training, parts: &[Part]) -> Result<Vec<usize>> {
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
            return Err(Error::NotForNetworks { setting, learner });
        }
    }
    let asked = max_rules.unwrap_or(match layout {
        Layout::Pairwise => (5 * parts.len() - 1).min(24),
        Layout::PerAxis => 16 * parts.len(),
    });
    let (least, most) = (
        parts.iter().map(least_rules).sum(),
        MOST_PER_PART * parts.len(),
    );
    if !(least..=most).contains(&asked) {
        return Err(Error::Budget {
            asked,
            least,
            most,
            parts: parts.len(),
        });
    }
    let mut shares: Vec<usize> = parts.iter().map(least_rules).collect();
    let mut turns = TURNS.iter().cycle();
    while shares.iter().sum::<usize>() < asked {
        let turn = turns.next();
        if let Some(index) = parts.iter().position(|part| Some(part) == turn) {
            shares[index] = (shares[index] + 1).min(MOST_PER_PART);
        }
    }
    Ok(shares)
}
