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
    words: Words,
}

type Words = &'static [(&'static str, f64)];

impl Quantity {
    /// The column under which a rule learner sees it, with words for at least `sets` sets.
    pub(crate) fn column(&self, sets: usize) -> Column {
        let column = Column::new(self.name).unit(self.unit);
        match self.words.len() >= sets {
            true => column.words_near(self.words.iter().copied()),
            false => column,
        }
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

const fn quantity(name: &'static str, unit: &'static str, words: Words) -> Quantity {
    Quantity { name, unit, words }
}

#[rustfmt::skip]
mod words {
    use super::Words;

    pub const GAP: Words = &[("crushed", -0.2), ("squeezed", -0.1), ("pressed", -0.04), ("touching", 0.0), ("tight", 0.06), ("close", 0.15), ("clear", 0.3), ("wide", 0.6)];
    pub const FORCE: Words = &[("none", 0.0), ("faint", 20.0), ("gentle", 150.0), ("firm", 600.0), ("strong", 2e3), ("hard", 8e3), ("violent", 3e4), ("crushing", 1e5)];
    pub const FRICTION: Words = &[("violent backward", -5e4), ("strong backward", -3e3), ("light backward", -200.0), ("none", 0.0), ("light forward", 200.0), ("strong forward", 3e3), ("violent forward", 5e4)];
    pub const OVERLAP: Words = &[("none", 0.0), ("slight", 0.02), ("moderate", 0.05), ("deep", 0.1), ("extreme", 0.2)];
    pub const SLIDING: Words = &[("fast backward", -2.0), ("backward", -1.0), ("slowly backward", -0.4), ("still", 0.0), ("slowly forward", 0.4), ("forward", 1.0), ("fast forward", 2.0)];
    pub const DEFICIT: Words = &[("very negative", -7.0), ("negative", -2.5), ("none", 0.0), ("moderate", 2.5), ("large", 7.0)];
    pub const DRIVE: Words = &[("hard braking", -14.0), ("braking", -5.0), ("none", 0.0), ("firm", 5.0), ("utmost", 14.0)];
    pub const HEADWAY: Words = &[("none", -0.1), ("short", 0.3), ("moderate", 0.7), ("long", 1.2), ("ample", 2.0)];
    pub const BEARING: Words = &[("behind", -1.0), ("passed", -0.5), ("beside", 0.0), ("oblique", 0.6), ("ahead", 1.0)];
    pub const NOTICE: Words = &[("none", 0.0), ("slight", 0.15), ("partial", 0.5), ("full", 1.0), ("intense", 2.0)];
    pub const AMOUNT: Words = &[("none", 0.0), ("light", 0.4), ("moderate", 0.9), ("heavy", 1.7), ("extreme", 2.6), ("utmost", 5.0)];
    pub const PACE: Words = &[("halt", 0.0), ("shuffle", 0.2), ("slow", 0.45), ("steady", 0.75), ("free", 1.0)];
    pub const SWERVE: Words = &[("sharply left", -1.0), ("left", -0.5), ("none", 0.0), ("right", 0.5), ("sharply right", 1.0)];
    pub const CONFLICT: Words = &[("pressing on the right", -3.0), ("on the right", -1.0), ("none", 0.0), ("on the left", 1.0), ("pressing on the left", 3.0)];
}

pub(crate) const GAP: Quantity = quantity("gap", "m", words::GAP);
pub(crate) const PUSH: Quantity = quantity("push", "N", words::FORCE);
pub(crate) const WALL_GAP: Quantity = quantity("wall_gap", "m", words::GAP);
pub(crate) const WALL_PUSH: Quantity = quantity("wall_push", "N", words::FORCE);
pub(crate) const OVERLAP: Quantity = quantity("overlap", "m", words::OVERLAP);
pub(crate) const SLIDING: Quantity = quantity("sliding", "m/s", words::SLIDING);
pub(crate) const FRICTION: Quantity = quantity("friction", "N", words::FRICTION);
pub(crate) const DEFICIT: Quantity = quantity("deficit", "m/s", words::DEFICIT);
pub(crate) const DRIVE: Quantity = quantity("drive", "m/s²", words::DRIVE);
pub(crate) const HEADWAY: Quantity = quantity("headway", "m", words::HEADWAY);
pub(crate) const BEARING: Quantity = quantity("bearing", "", words::BEARING);
pub(crate) const NOTICE: Quantity = quantity("notice", "", words::NOTICE);
pub(crate) const CROWDING: Quantity = quantity("crowding", "", words::AMOUNT);
pub(crate) const PACE: Quantity = quantity("pace", "", words::PACE);
pub(crate) const CONFLICT: Quantity = quantity("conflict", "", words::CONFLICT);
pub(crate) const SWERVE: Quantity = quantity("swerve", "", words::SWERVE);
pub(crate) const FORCE_X: Quantity = quantity("force_x", "N", &[]);
pub(crate) const FORCE_Y: Quantity = quantity("force_y", "N", &[]);

macro_rules! along {
    ($axis:literal) => {
        [
            quantity(concat!("deficit_", $axis), "kg m/s", &[]),
            quantity(concat!("near_", $axis), "", &[]),
            quantity(concat!("close_", $axis), "", &[]),
            quantity(concat!("overlap_", $axis), "m", &[]),
            quantity(concat!("rubbing_", $axis), "m²/s", &[]),
            quantity(concat!("blocked_", $axis), "kg m/s", &[]),
        ]
    };
}

pub(crate) const ALONG_X: [Quantity; crate::AXIS_FEATURES] = along!("x");
pub(crate) const ALONG_Y: [Quantity; crate::AXIS_FEATURES] = along!("y");
