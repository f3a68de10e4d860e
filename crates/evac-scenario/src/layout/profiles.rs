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
    pub build: Build,
}

/// Whether someone can turn sideways to pass a gap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Build {
    Supple,
    /// Supple, unless broader than anybody on foot.
    ByRadius,
    Rigid,
}

impl Build {
    /// Bodies of a greater radius, in m, are taken for wheelchairs.
    const BROADEST_ON_FOOT: f64 = 0.3;
    /// What a body needs beside it to move on, in m.
    pub const SLACK: f64 = 0.05;

    /// The radius, in m, of a body that is turned as far as it can be.
    pub fn least_radius(self, radius: f64) -> f64 {
        match self {
            Self::Rigid => radius,
            Self::ByRadius if radius > Self::BROADEST_ON_FOOT => radius,
            _ => (0.7 * radius - Self::SLACK).max(0.125).min(radius),
        }
    }

    /// In m. It allows for thin walls, whose ends are a millimetre longer than drawn.
    pub fn narrowest_gap(self, radius: f64) -> f64 {
        (2.0 * (self.least_radius(radius) + Self::SLACK)).min(2.0 * radius + 0.02) - 0.003
    }
}

/// Names with shares that sum to 1.
pub(super) fn shares<'a>(key: &str, mix: &'a Mix) -> Result<Vec<(&'a String, f64)>, Error> {
    let shares = match mix {
        Mix::One(name) => return Ok(vec![(name, 1.0)]),
        Mix::Shares(shares) => shares,
    };
    let total = within(
        format!("{key} (the sum of its shares)"),
        shares.values().sum(),
        1e-9..=1e9,
    )?;
    let checked = |(name, &share)| {
        Ok((
            name,
            within(format!("{key}.{name}"), share, 0.0..=1e9)? / total,
        ))
    };
    shares.iter().map(checked).collect()
}

impl Context<'_> {
    pub(super) fn profiles(&self, key: &str, keys: &GroupKeys) -> Result<Vec<Profile>, Error> {
        let Some(mix) = &keys.population else {
            return Ok(vec![self.profile(
                key,
                keys,
                "",
                &PopulationKeys::default(),
                1.0,
            )?]);
        };
        let (mix_key, populations) = (format!("{key}.population"), &self.scenario.populations);
        let profile = |(name, share): (&String, f64)| {
            let unknown = || {
                Error::unknown(
                    &mix_key,
                    "population",
                    name,
                    populations.keys().map(String::as_str),
                )
            };
            self.profile(
                key,
                keys,
                name,
                populations.get(name).ok_or_else(unknown)?,
                share,
            )
        };
        let mut profiles: Vec<Profile> = shares(&mix_key, mix)?
            .into_iter()
            .map(profile)
            .collect::<Result<_, _>>()?;
        profiles.retain(|profile| profile.share > 0.0);
        Ok(profiles)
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
            build: match group.sideways.or(population.sideways) {
                Some(true) => Build::Supple,
                None if self.model.is_considerate() => Build::ByRadius,
                _ => Build::Rigid,
            },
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
