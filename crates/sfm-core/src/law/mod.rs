//! Force laws that are sums over pairs.

mod pair_law;
mod parameters;
mod social_force;
mod sum;
mod table;
mod tabulated;

pub use pair_law::{LookAheadLaw, PairLaw, TrainedRange};
pub use parameters::{LookAhead, Parameters};
pub use social_force::SocialForce;
pub use tabulated::Tabulated;
