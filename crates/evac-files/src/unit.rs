use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// The unit of length in which a file gives coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Unit {
    /// Metres.
    M,
    /// Centimetres.
    Cm,
    /// Millimetres.
    Mm,
    /// Feet.
    Ft,
    /// Inches.
    In,
}

impl Unit {
    /// The length of one unit, in metres.
    pub fn metres(self) -> f64 {
        match self {
            Self::M => 1.0,
            Self::Cm => 0.01,
            Self::Mm => 0.001,
            Self::Ft => 0.3048,
            Self::In => 0.0254,
        }
    }

    /// The abbreviation, such as `cm`.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::M => "m",
            Self::Cm => "cm",
            Self::Mm => "mm",
            Self::Ft => "ft",
            Self::In => "in",
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.symbol())
    }
}

impl FromStr for Unit {
    type Err = Error;

    /// Reads the symbol or the English name, in any letter case.
    fn from_str(name: &str) -> Result<Self, Error> {
        match name
            .trim()
            .to_ascii_lowercase()
            .replace("meter", "metre")
            .as_str()
        {
            "m" | "metre" | "metres" => Ok(Self::M),
            "cm" | "centimetre" | "centimetres" => Ok(Self::Cm),
            "mm" | "millimetre" | "millimetres" => Ok(Self::Mm),
            "ft" | "foot" | "feet" => Ok(Self::Ft),
            "in" | "inch" | "inches" => Ok(Self::In),
            _ => Err(Error::UnknownUnit(name.to_owned())),
        }
    }
}

impl TryFrom<String> for Unit {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}
