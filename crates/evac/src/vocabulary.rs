//! The variables of the rules, and the words for their values.

use std::fmt;

use infgmn::Column;

/// An input or output of a [`Part`](crate::Part).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    /// Its name in rules, `.fll` files and tables of samples.
    pub name: &'static str,
    /// Its unit, or nothing.
    pub unit: &'static str,
    /// What it measures, in a phrase.
    pub meaning: &'static str,
    words: Words,
}

type Words = &'static [(&'static str, f64)];

impl Quantity {
    /// The column under which a rule learner sees it.
    pub(crate) fn column(&self) -> Column {
        Column::new(self.name)
            .unit(self.unit)
            .words_near(self.words.iter().copied())
    }
}

/// The name, with the unit in brackets.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.unit {
            "" => f.write_str(self.name),
            unit => write!(f, "{} ({unit})", self.name),
        }
    }
}

const fn quantity(
    name: &'static str,
    unit: &'static str,
    words: Words,
    meaning: &'static str,
) -> Quantity {
    Quantity {
        name,
        unit,
        meaning,
        words,
    }
}

#[rustfmt::skip]
mod words {
    use super::Words;

    pub const GAP: Words = &[("crushed", -0.22), ("squeezed", -0.11), ("pressed", -0.04), ("touching", 0.0), ("brushing", 0.035), ("tight", 0.08), ("close", 0.15), ("near", 0.23), ("clear", 0.34), ("open", 0.47), ("wide", 0.63), ("far", 0.9)];
    pub const FORCE: Words = &[("none", 0.0), ("trace", 3.0), ("faint", 18.0), ("light", 75.0), ("gentle", 250.0), ("firm", 700.0), ("strong", 2e3), ("hard", 6e3), ("violent", 2e4), ("crushing", 7e4)];
    pub const OVERLAP: Words = &[("none", 0.0), ("slight", 0.02), ("moderate", 0.05), ("deep", 0.1), ("extreme", 0.2)];
    pub const SLIDING: Words = &[("still", 0.0), ("slow", 0.4), ("brisk", 1.2), ("fast", 3.0)];
    pub const DEFICIT: Words = &[("none", 0.0), ("small", 0.8), ("moderate", 2.5), ("large", 7.0)];
    pub const DRIVE: Words = &[("none", 0.0), ("mild", 0.5), ("gentle", 1.5), ("firm", 5.0), ("utmost", 14.0)];
    pub const HEADWAY: Words = &[("negative", -0.15), ("none", 0.0), ("short", 0.3), ("moderate", 0.6), ("long", 1.0), ("ample", 2.0)];
    pub const BEARING: Words = &[("behind", -1.0), ("passed", -0.5), ("beside", 0.0), ("oblique", 0.5), ("nearly ahead", 0.85), ("ahead", 1.0)];
    pub const NOTICE: Words = &[("none", 0.0), ("faint", 0.04), ("slight", 0.15), ("partial", 0.45), ("strong", 0.75), ("full", 1.0), ("intense", 2.0)];
    pub const AMOUNT: Words = &[("none", 0.0), ("faint", 0.08), ("slight", 0.2), ("light", 0.35), ("moderate", 0.55), ("marked", 1.0), ("heavy", 1.7), ("extreme", 2.6), ("utmost", 5.0)];
    pub const PACE: Words = &[("halt", 0.0), ("creep", 0.14), ("shuffle", 0.22), ("slow", 0.45), ("steady", 0.7), ("brisk", 0.87), ("nearly free", 0.98), ("free", 1.0)];
    pub const TIME: Words = &[("now", 0.0), ("imminent", 0.25), ("soon", 0.7), ("near", 1.3), ("later", 2.5), ("remote", 5.0)];
    pub const PULL: Words = &[("none", 0.0), ("slight", 0.2), ("clear", 0.6), ("strong", 1.5)];
    pub const SWERVE: Words = &[("none", 0.0), ("slight", 0.2), ("marked", 0.5), ("sharp", 1.0)];
}

#[rustfmt::skip]
mod quantities {
    use super::{Quantity, quantity, words};

    pub const GAP: Quantity = quantity("gap", "m", words::GAP, "the clear distance between two bodies; below 0 they overlap");
    pub const PUSH: Quantity = quantity("push", "N", words::FORCE, "the force that drives the two apart");
    pub const WALL_GAP: Quantity = quantity("wall_gap", "m", words::GAP, "the clear distance from a body to a wall");
    pub const WALL_PUSH: Quantity = quantity("wall_push", "N", words::FORCE, "the force away from that wall");
    pub const OVERLAP: Quantity = quantity("overlap", "m", words::OVERLAP, "how far a body is pressed into another, or into a wall");
    pub const SLIDING: Quantity = quantity("sliding", "m/s", words::SLIDING, "how fast the two rub past each other");
    pub const FRICTION: Quantity = quantity("friction", "N", words::FORCE, "the force that resists that sliding");
    pub const DEFICIT: Quantity = quantity("deficit", "m/s", words::DEFICIT, "how far a person's velocity is from the one that they want");
    pub const DRIVE: Quantity = quantity("drive", "m/s²", words::DRIVE, "their acceleration towards that velocity");
    pub const COLLISION: Quantity = quantity("collision", "s", words::TIME, "how soon a body would touch another, or a wall, if both went on as they do");
    pub const IMPACT: Quantity = quantity("impact", "m/s", words::SLIDING, "how fast they would then meet");
    pub const AVOID: Quantity = quantity("avoid", "m/s²", words::DRIVE, "the acceleration away from that meeting");
    pub const HEADWAY: Quantity = quantity("headway", "m", words::HEADWAY, "the gap to somebody in sight");
    pub const BEARING: Quantity = quantity("bearing", "", words::BEARING, "where that person is, from 1 straight ahead to -1 behind");
    pub const NOTICE: Quantity = quantity("notice", "", words::NOTICE, "how much that person counts as being in the way");
    pub const PULL: Quantity = quantity("pull", "m/s", words::PULL, "how much faster or slower those ahead walk one's own way, summed by notice");
    pub const FOLLOW: Quantity = quantity("follow", "m/s²", words::DRIVE, "the acceleration towards their speed");
    pub const CROWDING: Quantity = quantity("crowding", "", words::AMOUNT, "the sum of notice over everybody in sight");
    pub const PACE: Quantity = quantity("pace", "", words::PACE, "the share of the desired speed that is still wanted");
    pub const CONFLICT: Quantity = quantity("conflict", "", words::AMOUNT, "the sum of notice over oncomers, those on one side less those on the other");
    pub const SWERVE: Quantity = quantity("swerve", "", words::SWERVE, "the share of the desired speed that is wanted away from them");
    pub const FORCE_X: Quantity = quantity("force_x", "N", &[], "the whole force on a person along x");
    pub const FORCE_Y: Quantity = quantity("force_y", "N", &[], "the whole force on a person along y");

    macro_rules! along {
        ($axis:literal) => {
            [
                quantity(concat!("deficit_", $axis), "kg m/s", &[], "mass × (desired − actual velocity)"),
                quantity(concat!("near_", $axis), "", &[], "people and walls within 0.6 m, summed by nearness and direction"),
                quantity(concat!("close_", $axis), "", &[], "the same within 0.25 m"),
                quantity(concat!("overlap_", $axis), "m", &[], "the sum of direction × overlap"),
                quantity(concat!("rubbing_", $axis), "m²/s", &[], "the sum of overlap × sliding velocity"),
                quantity(concat!("blocked_", $axis), "kg m/s", &[], "mass × desired velocity × how crowded the 1.2 m ahead are"),
            ]
        };
    }

    pub const ALONG_X: [Quantity; crate::AXIS_FEATURES] = along!("x");
    pub const ALONG_Y: [Quantity; crate::AXIS_FEATURES] = along!("y");
}

pub(crate) use quantities::*;
