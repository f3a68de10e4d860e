//! What a group's people are like: their own spec, their populations' and the preset's.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use sfm_core::Person;

use crate::error::{Error, within};
use crate::model::Model;
use crate::spec::{Bounded, Distribution, GroupSpec, PopulationSpec, Shares};

/// In m/s and in s.
pub(super) const DESIRED_SPEED: RangeInclusive<f64> = 0.1..=12.0;
pub(super) const PREMOVEMENT: RangeInclusive<f64> = 0.0..=86_400.0;

/// The populations that every scenario can name, and mixes of them.
#[derive(Default, serde::Deserialize)]
struct Standard {
    populations: BTreeMap<String, PopulationSpec>,
    mixes: BTreeMap<String, Shares>,
}

static STANDARD: LazyLock<Standard> = LazyLock::new(|| {
    toml::from_str(include_str!("../../presets/populations.toml")).unwrap_or_default()
});

#[derive(Debug)]
pub(crate) struct Profile {
    /// The shares of a group sum to 1.
    pub share: f64,
    pub desired_speed: Bounded,
    pub radius: Bounded,
    pub mass: Bounded,
    pub premovement: Bounded,
    /// Up and down, if they are given.
    pub stair_speeds: [Option<Bounded>; 2],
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
pub(super) fn shares<'a>(key: &str, mix: &'a Shares) -> Result<Vec<(&'a String, f64)>, Error> {
    let shares = match mix {
        Shares::One(name) => return Ok(vec![(name, 1.0)]),
        Shares::Several(shares) => shares,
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

pub(super) fn profiles(
    key: &str,
    group: &GroupSpec,
    populations: &BTreeMap<String, PopulationSpec>,
    model: &Model,
) -> Result<Vec<Profile>, Error> {
    // A value comes from the group, or else its population, or else the preset.
    let profile = |name: &str, population: &PopulationSpec, share: f64| {
        let pick = |quantity: &str, values: [Option<Distribution>; 3], allowed| {
            let mut given = values.into_iter().zip([
                key.to_owned(),
                format!("populations.{name}"),
                "model".to_owned(),
            ]);
            let (value, owner) = given.find(|(value, _)| value.is_some()).unwrap_or_default();
            value
                .unwrap_or(Distribution::Fixed(0.0))
                .bounded(format!("{owner}.{quantity}"), allowed)
        };
        let preset = &model.spec;
        let on_stairs = |quantity, own: Option<Distribution>, theirs: Option<Distribution>| {
            own.or(theirs)
                .map(|_| pick(quantity, [own, theirs, None], 0.05..=2.5))
                .transpose()
        };
        Ok::<_, Error>(Profile {
            share,
            build: match group.sideways.or(population.sideways) {
                Some(true) => Build::Supple,
                None if model.law.looks_ahead() => Build::ByRadius,
                _ => Build::Rigid,
            },
            desired_speed: pick(
                "desired_speed",
                [
                    group.desired_speed,
                    population.desired_speed,
                    preset.desired_speed,
                ],
                DESIRED_SPEED,
            )?,
            radius: pick(
                "radius",
                [group.radius, population.radius, preset.radius],
                Person::RADIUS,
            )?,
            mass: pick(
                "mass",
                [group.mass, population.mass, preset.mass],
                Person::MASS,
            )?,
            stair_speeds: [
                on_stairs(
                    "stair_speed_up",
                    group.stair_speed_up,
                    population.stair_speed_up,
                )?,
                on_stairs(
                    "stair_speed_down",
                    group.stair_speed_down,
                    population.stair_speed_down,
                )?,
            ],
            premovement: pick(
                "premovement",
                [group.premovement, population.premovement, None],
                PREMOVEMENT,
            )?,
        })
    };
    let Some(mix) = &group.population else {
        return Ok(vec![profile("", &PopulationSpec::default(), 1.0)?]);
    };
    let mix_key = format!("{key}.population");
    let mut profiles = Vec::new();
    for (name, share) in shares(&mix_key, mix)? {
        let unknown = || {
            let names = populations
                .keys()
                .chain(STANDARD.populations.keys())
                .chain(STANDARD.mixes.keys());
            Error::unknown(&mix_key, "population", name, names.map(String::as_str))
        };
        let parts = match (populations.get(name), STANDARD.mixes.get(name)) {
            (None, Some(mix)) => shares(&mix_key, mix)?,
            _ => vec![(name, 1.0)],
        };
        for (part, of_it) in parts {
            let population = populations
                .get(part)
                .or_else(|| STANDARD.populations.get(part));
            profiles.push(profile(
                part,
                population.ok_or_else(unknown)?,
                share * of_it,
            )?);
        }
    }
    profiles.retain(|profile| profile.share > 0.0);
    Ok(profiles)
}
