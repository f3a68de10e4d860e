use std::collections::BTreeMap;

use sfm_core::{LookAheadLaw, PairLaw, TrainedRange};

use crate::{Error, Fitted, Layout, Part, Result};

/// A [`PairLaw`] whose parts are regressors. [`Tabulated`](sfm_core::Tabulated) runs it.
///
/// People and walls are felt up to the widest gap that their part was trained on.
#[derive(Clone)]
pub struct PairwiseLaw {
    parts: BTreeMap<Part, Fitted>,
}

impl PairwiseLaw {
    /// # Errors
    /// Without a push and a drive, with half a look-ahead, or if a regressor does not fit its part.
    pub fn new(parts: impl IntoIterator<Item = (Part, Fitted)>) -> Result<Self> {
        let parts: BTreeMap<Part, Fitted> = parts.into_iter().collect();
        for (&part, fitted) in &parts {
            fitted.check(part)?;
            if part.layout() != Layout::Pairwise {
                let fault = "is the whole force, so it cannot be part of a pairwise law".into();
                return Err(Error::Part { part, fault });
            }
        }
        let mut needed = vec![Part::Push, Part::Drive];
        if [Part::Notice, Part::Follow, Part::Pace, Part::Swerve]
            .iter()
            .any(|part| parts.contains_key(part))
        {
            needed.extend([Part::Notice, Part::Pace]);
        }
        match needed.into_iter().find(|part| !parts.contains_key(part)) {
            Some(part) => Err(Error::MissingPart(part)),
            None => Ok(Self { parts }),
        }
    }

    fn at(&self, part: Part, inputs: &[f64]) -> f64 {
        self.parts
            .get(&part)
            .map_or(0.0, |fitted| fitted.at(inputs))
    }

    fn range(&self, part: Part, input: usize) -> [f64; 2] {
        let unlimited = [f64::NEG_INFINITY, f64::INFINITY];
        self.parts
            .get(&part)
            .map_or(unlimited, |fitted| fitted.ranges[input])
    }

    fn wall_part(&self) -> Part {
        if self.parts.contains_key(&Part::WallPush) {
            Part::WallPush
        } else {
            Part::Push
        }
    }
}

impl PairLaw for PairwiseLaw {
    fn reach(&self) -> f64 {
        self.range(Part::Push, 0)[1]
    }
    fn push(&self, gap: f64) -> f64 {
        self.at(Part::Push, &[gap])
    }
    fn wall_reach(&self) -> f64 {
        self.range(self.wall_part(), 0)[1]
    }
    fn wall_push(&self, gap: f64) -> f64 {
        self.at(self.wall_part(), &[gap])
    }
    fn friction(&self, overlap: f64, sliding: f64) -> f64 {
        self.at(Part::Friction, &[overlap, sliding])
    }
    fn drive(&self, deficit: f64) -> f64 {
        self.at(Part::Drive, &[deficit])
    }
    fn avoid(&self, time: f64, impact: f64) -> f64 {
        self.at(Part::Avoid, &[time, impact])
    }
    fn look_ahead(&self) -> Option<&dyn LookAheadLaw> {
        self.parts.contains_key(&Part::Notice).then_some(self as _)
    }
    fn trained_range(&self) -> Option<TrainedRange> {
        let tightest = self.range(Part::Push, 0)[0].max(self.range(self.wall_part(), 0)[0]);
        Some(TrainedRange {
            overlap: self.range(Part::Friction, 0)[1].min(-tightest),
            sliding: self.range(Part::Friction, 1)[1],
            deficit: self.range(Part::Drive, 0)[1],
        })
    }
}

impl LookAheadLaw for PairwiseLaw {
    fn sight(&self) -> f64 {
        self.range(Part::Notice, 0)[1]
    }
    fn notice(&self, gap: f64, bearing: f64) -> f64 {
        self.at(Part::Notice, &[gap, bearing])
    }
    fn follow(&self, pull: f64) -> f64 {
        self.at(Part::Follow, &[pull])
    }
    fn pace(&self, crowding: f64) -> f64 {
        self.at(Part::Pace, &[crowding])
    }
    fn swerve(&self, conflict: f64) -> f64 {
        self.at(Part::Swerve, &[conflict])
    }
}
