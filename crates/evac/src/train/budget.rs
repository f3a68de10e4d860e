//! Sharing the allowed rules among the parts of a law.

use crate::Part::{self, *};
use crate::{Error, Layout, Learner, Result};

use super::Training;

pub(super) const MOST_PER_PART: usize = 256;

/// The order in which parts get further rules, round after round. A second input takes two at once.
#[rustfmt::skip]
const TURNS: [Part; 26] = [
    Push, Push, WallPush, Pace, Notice, Notice, Push, WallPush, Swerve, Pace,
    Avoid, Avoid, Avoid, Avoid, Avoid, Avoid, Follow,
    Push, WallPush, Notice, Notice, Drive, Friction, Push, ForceX, ForceY,
];

/// A line takes two rules, and a product of two inputs three.
fn least_rules(part: &Part) -> usize {
    1 + part.inputs().len().min(2)
}

impl Training {
    /// Checks that the settings go together.
    ///
    /// # Errors
    /// If a setting for rules is given for a network.
    pub fn check(&self) -> Result<()> {
        let learner = self.learner;
        let for_rules = [
            ("a limit on rules", self.max_rules.is_some()),
            ("one-pass learning", self.one_pass),
        ];
        match for_rules
            .into_iter()
            .find(|&(_, given)| given && learner != Learner::Infgmn)
        {
            Some((setting, _)) => Err(Error::NotForNetworks { setting, learner }),
            None => Ok(()),
        }
    }
}

/// The most rules for each of `parts`.
pub(super) fn share(training: &Training, parts: &[Part]) -> Result<Vec<usize>> {
    training.check()?;
    let Training {
        layout, max_rules, ..
    } = *training;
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
