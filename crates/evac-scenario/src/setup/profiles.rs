//! What a group's people are like: their own keys, their populations' and the preset's.

use sfm_core::Person;

use super::groups::Context;
use crate::error::{Error, within};
use crate::file::{Bounded, Distribution, GroupKeys, Mix, PopulationKeys};

#[derive(Debug)]
pub(crate) struct Profile {
    /// The shares of a group sum to 1.
    pub share: f64,
    pub desired_speed: Bounded,
    pub radius: Bounded,
    pub mass: Bounded,
    pub premovement: Bounded,
}

impl Context<'_> {
    pub(super) fn profiles(&self, key: &str, keys: &GroupKeys) -> Result<Vec<Profile>, Error> {
        let shares: Vec<(&String, f64)> = match &keys.population {
            None => {
                return Ok(vec![self.profile(
                    key,
                    keys,
                    "",
                    &PopulationKeys::default(),
                    1.0,
                )?]);
            }
            Some(Mix::One(name)) => vec![(name, 1.0)],
            Some(Mix::Shares(shares)) => {
                shares.iter().map(|(name, &share)| (name, share)).collect()
            }
        };
        let mix_key = format!("{key}.population");
        let total = within(
            format!("{mix_key} (the sum of its shares)"),
            shares.iter().map(|(_, share)| share).sum(),
            1e-9..=1e9,
        )?;
        let populations = &self.scenario.populations;
        let profile = |(name, share): (&String, f64)| {
            let population = populations.get(name).ok_or_else(|| {
                Error::unknown(
                    &mix_key,
                    "population",
                    name,
                    populations.keys().map(String::as_str),
                )
            })?;
            self.profile(
                key,
                keys,
                name,
                population,
                within(format!("{mix_key}.{name}"), share, 0.0..=1e9)? / total,
            )
        };
        shares
            .into_iter()
            .map(profile)
            .filter(|profile| !profile.as_ref().is_ok_and(|profile| profile.share == 0.0))
            .collect()
    }

    /// A value comes from the group, or else its population, or else the preset.
    fn profile(
        &self,
        key: &str,
        group: &GroupKeys,
        name: &str,
        population: &PopulationKeys,
        share: f64,
    ) -> Result<Profile, Error> {
        let pick = |quantity: &str,
                    own: Option<Distribution>,
                    shared: Option<Distribution>,
                    preset: Distribution,
                    allowed| match (own, shared) {
            (Some(own), _) => own.bounded(format!("{key}.{quantity}"), allowed),
            (None, Some(shared)) => {
                shared.bounded(format!("populations.{name}.{quantity}"), allowed)
            }
            (None, None) => preset.bounded(format!("model.{quantity}"), allowed),
        };
        Ok(Profile {
            share,
            desired_speed: pick(
                "desired_speed",
                group.desired_speed,
                population.desired_speed,
                self.model.desired_speed,
                0.1..=12.0,
            )?,
            radius: pick(
                "radius",
                group.radius,
                population.radius,
                self.model.radius,
                Person::RADIUS,
            )?,
            mass: pick(
                "mass",
                group.mass,
                population.mass,
                self.model.mass,
                Person::MASS,
            )?,
            premovement: pick(
                "premovement",
                group.premovement,
                population.premovement,
                Distribution::Fixed(0.0),
                0.0..=86_400.0,
            )?,
        })
    }
}
