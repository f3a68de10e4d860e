//! The hydraulic method of the SFPE Handbook, which authorities accept for sizing exits.

/// People per second and metre of effective width, through doors and corridors.
pub const SPECIFIC_FLOW: f64 = 1.3;
/// What people leave free along each side, in m.
const BOUNDARY_LAYER: f64 = 0.15;
/// The method is meant for doors. A gap under 0.6 m is given that door's effective width, in m.
const LEAST_EFFECTIVE_WIDTH: f64 = 0.3;

/// The part of a clear width that people use, in m.
pub fn effective_width(clear_width: f64) -> f64 {
    (clear_width - 2.0 * BOUNDARY_LAYER).max(LEAST_EFFECTIVE_WIDTH)
}

/// The people per second who pass a door or a corridor of this clear width, in m.
///
/// ```
/// let flow = evac_scenario::hand_calculation::flow(1.2);
/// assert!((flow - 1.17).abs() < 1e-9);
/// ```
pub fn flow(clear_width: f64) -> f64 {
    SPECIFIC_FLOW * effective_width(clear_width)
}

/// The speed on the level in m/s, at a density in people per m².
pub fn speed(density: f64) -> f64 {
    1.4 * (1.0 - 0.266 * density.max(0.54)).max(0.0)
}

/// Speeds along the incline of a stair, and its flow, over those on the level. The steps are in m.
///
/// ```
/// use evac_scenario::hand_calculation::{SPECIFIC_FLOW, stair_factor};
///
/// assert!((SPECIFIC_FLOW * stair_factor(0.178, 0.279) - 1.01).abs() < 0.01);
/// ```
pub fn stair_factor(riser: f64, tread: f64) -> f64 {
    (0.863 * (tread / riser).sqrt() / 1.4).min(1.0)
}
