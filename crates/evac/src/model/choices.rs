use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::Error;

/// What learns a law.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Learner {
    /// Fuzzy rules.
    #[default]
    Infgmn,
    /// A multilayer perceptron.
    Mlp,
    /// A radial basis function network.
    Rbf,
}

/// How a force is divided into parts to learn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// Small functions that do not depend on the axes, summed over the neighbours.
    #[default]
    Pairwise,
    /// One model of the whole force for each axis.
    PerAxis,
}

macro_rules! named {
    ($type:ident, $kind:literal, $($variant:ident => $name:literal),+) => {
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $name),+ })
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                match name.to_ascii_lowercase().as_str() {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(Error::Unknown { kind: $kind, name: name.into(), known: [$($name),+].join(", ") }),
                }
            }
        }
    };
}

named!(Learner, "learner", Infgmn => "infgmn", Mlp => "mlp", Rbf => "rbf");
named!(Layout, "layout", Pairwise => "pairwise", PerAxis => "per-axis");
