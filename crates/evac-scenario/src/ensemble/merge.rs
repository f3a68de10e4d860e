//! Putting shards together.

use std::collections::{BTreeMap, BTreeSet};

use super::{Ensemble, EnsembleError};

/// The most stretches of seeds that a message lists.
const LISTED: usize = 8;

impl Ensemble {
    /// The ensemble that one machine would have made, from parts in any order, each with a name
    /// for messages. They must share their inputs and hold consecutive seeds, each exactly once.
    pub fn merge(parts: impl IntoIterator<Item = (String, Self)>) -> Result<Self, EnsembleError> {
        let mut parts = parts.into_iter().peekable();
        let (first_name, first) = parts.peek().cloned().ok_or(EnsembleError::Empty)?;
        let (mut runs, mut asked) = (BTreeMap::new(), BTreeSet::new());
        for (name, part) in parts {
            if part.fingerprint != first.fingerprint {
                return Err(EnsembleError::DifferentInputs {
                    one: first_name,
                    other: name,
                });
            }
            asked.extend(part.missing_seeds);
            for run in part.runs {
                let seed = run.seed;
                if let Some((one, _)) = runs.insert(seed, (name.clone(), run)) {
                    return Err(EnsembleError::DoubledSeed {
                        seed,
                        one,
                        other: name,
                    });
                }
            }
        }
        asked.extend(runs.keys());
        let (&low, &high) = asked
            .first()
            .zip(asked.last())
            .ok_or(EnsembleError::Empty)?;
        let starts =
            std::iter::once(i128::from(low)).chain(runs.keys().map(|&seed| i128::from(seed) + 1));
        let ends = runs
            .keys()
            .map(|&seed| i128::from(seed) - 1)
            .chain([high.into()]);
        let gaps: Vec<_> = starts
            .zip(ends)
            .filter(|(start, end)| start <= end)
            .collect();
        if !gaps.is_empty() {
            return Err(EnsembleError::MissingSeeds(listed(&gaps)));
        }
        Ok(Self {
            runs: runs.into_values().map(|(_, run)| run).collect(),
            missing_seeds: Vec::new(),
            ..first
        })
    }
}

/// Seeds in words, such as `1 to 4, 7`.
pub(super) fn seeds_in_words(seeds: impl Iterator<Item = u64>) -> String {
    let seeds: Vec<i128> = seeds.map(i128::from).collect();
    let stretches = seeds.chunk_by(|one, next| one + 1 == *next);
    listed(&Vec::from_iter(
        stretches.map(|stretch| (stretch[0], stretch[stretch.len() - 1])),
    ))
}

fn listed(stretches: &[(i128, i128)]) -> String {
    let words = stretches.iter().take(LISTED).map(|(start, end)| {
        if start == end {
            start.to_string()
        } else {
            format!("{start} to {end}")
        }
    });
    let more = (stretches.len() > LISTED).then(|| "…".to_owned());
    words.chain(more).collect::<Vec<_>>().join(", ")
}
