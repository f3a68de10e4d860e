//! The largest inputs that are read. Anything larger is refused at once.

/// Bytes in a plan file.
pub const PLAN_BYTES: u64 = 256 << 20;
/// Corners in a plan, once its blocks are placed and its arcs divided.
pub const CORNERS: usize = 1_000_000;
/// Points at which the outlines of a plan cross one another.
pub const CROSSINGS: usize = 1_000_000;
/// Length of all the outlines of a plan together, in kilometres.
pub const OUTLINE_KILOMETRES: usize = 10_000;
/// Levels of WKT collections within collections, or of DXF blocks within blocks.
pub const NESTING: usize = 32;
/// Entities in a DXF drawing on all layers, counting a block's each time that it is placed.
pub const ENTITIES: usize = 10_000_000;
/// Entities stored in a DXF file, on all layers.
pub const STORED_ENTITIES: usize = 500_000;
/// Width or height of a floor, in metres.
pub const EXTENT: f64 = 20_000.0;
/// Distance of any coordinate from zero, in metres. Every survey grid fits.
pub const COORDINATE: f64 = 1e8;
/// Bytes in a text or CSV trajectory file.
pub const TRAJECTORY_BYTES: u64 = 768 << 20;
/// Positions in a trajectory file, over all people and frames.
pub const POSITIONS: usize = 20_000_000;
/// People in a trajectory file.
pub const PEOPLE: usize = 2_000_000;
