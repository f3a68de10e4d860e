//! Writing an engine as text, as a picture, and in the formats of other fuzzy tools.

mod fcl;
mod fis;
mod fll;
pub(crate) mod identifier;
mod portable;
mod svg;
mod text;

use std::fmt;
use std::str::FromStr;

use crate::names::find;
use crate::{Engine, Error, Result};
use portable::{Portable, Weights};

/// A way of writing rules. Each describes exactly the function that recall computes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Sentences, and a table of the words' meanings.
    Text,
    /// The fuzzylite language, which [`Engine::from_fll`] reads back.
    Fll,
    /// `.fis`, for fuzzylite and Octave. Weights exceed 1 if fuzzylite would otherwise drop rules.
    Fis,
    /// `.fis` with no weight above 1, as MATLAB requires.
    FisMatlab,
    /// The Fuzzy Control Language of IEC 61131-7. It follows the standard's grammar if every rule
    /// has a condition, one conclusion and no Gaussian on an input, and is otherwise in fuzzylite's dialect.
    Fcl,
    /// The rule viewer at a typical input. [`Engine::viewer`] takes any input.
    Svg,
}

impl Format {
    /// Every format, with the name that `parse` takes.
    pub const ALL: [(&str, Self); 6] = [
        ("text", Self::Text),
        ("fll", Self::Fll),
        ("fis", Self::Fis),
        ("fis-matlab", Self::FisMatlab),
        ("fcl", Self::Fcl),
        ("svg", Self::Svg),
    ];
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(Self::ALL[find("format", name, Self::ALL.iter().map(|(name, _)| *name))?].1)
    }
}

impl Engine {
    /// The engine as the contents of a file.
    pub fn export(&self, format: Format) -> String {
        let write = |f: &mut fmt::Formatter| match format {
            Format::Text => write!(f, "{self}"),
            Format::Fll => fll::write(f, &Portable::new(self, Weights::Raised).with_room_to_edit()),
            Format::Fis => fis::write(f, &Portable::new(self, Weights::RaisedIfNeeded)),
            Format::FisMatlab => fis::write(f, &Portable::new(self, Weights::AtMostOne)),
            Format::Fcl => fcl::write(f, self),
            Format::Svg => f.write_str(&self.viewer(&self.typical_input()).unwrap_or_default()),
        };
        fmt::from_fn(write).to_string()
    }

    fn typical_input(&self) -> Vec<f64> {
        self.inputs
            .iter()
            .map(|input| {
                input
                    .assumed
                    .unwrap_or(f64::midpoint(input.range[0], input.range[1]))
            })
            .collect()
    }
}
