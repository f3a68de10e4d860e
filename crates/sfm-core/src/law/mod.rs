//! Force laws: the built-in one, and the ways to bring your own.

mod named;
mod pair_law;
mod parameters;
mod scalar;
mod social_force;
mod sum;
mod table;
mod tabulated;

pub use named::Law;
pub use pair_law::{LookAheadLaw, PairLaw, TrainedRange};
pub use parameters::{LookAhead, Parameters};
pub use scalar::{PersonLaw, Scalar, View};
pub use social_force::SocialForce;
pub use tabulated::Tabulated;
