//! What a per-axis model is told about a person's surroundings.

use sfm_core::{Block, Encounters, LANES, Lanes};

/// The number of inputs of each axis's model.
pub const AXIS_FEATURES: usize = 6;

pub(crate) const DEFICIT: usize = 0;
/// The sums over `near`, `close` and `overlap`, in the order of [`depths`].
pub(crate) const ZONES: [usize; 3] = [1, 2, 3];
pub(crate) const RUBBING: usize = 4;
pub(crate) const BLOCKED: usize = 5;

/// The gaps, in m, within which someone is near, close, and in the way.
pub(crate) const NEAR: f32 = 0.6;
const CLOSE: f32 = 0.25;
pub(crate) const IN_THE_WAY: f32 = 1.2;

/// Someone 20° from the heading counts about a third as much as someone straight ahead.
const FOCUS: i32 = 16;
/// The crowding ahead at which the way counts as half blocked.
const HALF_BLOCKED: f32 = 0.3;

/// How deep a gap lies in each zone. The cubes let a neighbour enter a zone without a jolt.
#[inline]
pub(crate) fn depths(gap: f32) -> [f32; 3] {
    let inside = |zone: f32| (1.0 - gap * zone.recip()).max(0.0).powi(3);
    [inside(NEAR), inside(CLOSE), (-gap).max(0.0)]
}

/// The unit vector along which two bodies slide.
#[inline]
pub(crate) fn tangent(other: &Encounters, lane: usize) -> [f32; 2] {
    [-other.normal[1][lane], other.normal[0][lane]]
}

/// The inputs of the x and y models for each person of a block.
///
/// | feature | its component along the axis |
/// | --- | --- |
/// | `deficit` | mass × (desired − actual velocity) |
/// | `near`, `close` | the sum over people and walls of direction × (1 − gap / zone)³, in zones of 0.6 and 0.25 m |
/// | `overlap` | the sum of direction × overlap |
/// | `rubbing` | the sum of overlap × sliding velocity |
/// | `blocked` | mass × desired velocity × how crowded the 1.2 m ahead are, from 0 to 1 |
pub fn axis_features(block: &Block<'_>) -> [[Lanes; AXIS_FEATURES]; 2] {
    let mut features = [[[0.0; LANES]; AXIS_FEATURES]; 2];
    for other in block.people.iter().chain(block.walls) {
        for lane in 0..LANES {
            let (depths, tangent) = (depths(other.gap[lane]), tangent(other, lane));
            let sliding = tangent[0] * other.relative_velocity[0][lane]
                + tangent[1] * other.relative_velocity[1][lane];
            for (axis, sums) in features.iter_mut().enumerate() {
                for (zone, depth) in ZONES.into_iter().zip(depths) {
                    sums[zone][lane] += other.normal[axis][lane] * depth;
                }
                sums[RUBBING][lane] += depths[2] * sliding * tangent[axis];
            }
        }
    }
    let mut crowding = [0.0; LANES];
    for other in block.people {
        for (lane, crowding) in crowding.iter_mut().enumerate() {
            let ahead = -other.normal[0][lane] * block.heading[0][lane]
                - other.normal[1][lane] * block.heading[1][lane];
            *crowding +=
                ahead.max(0.0).powi(FOCUS) * (1.0 - other.gap[lane] / IN_THE_WAY).max(0.0).powi(2);
        }
    }
    for (lane, crowding) in crowding.into_iter().enumerate() {
        let blocked = block.desired_speed[lane] * crowding / (HALF_BLOCKED + crowding);
        for (axis, sums) in features.iter_mut().enumerate() {
            sums[DEFICIT][lane] = block.mass[lane] * block.deficit(lane)[axis];
            sums[BLOCKED][lane] = block.mass[lane] * blocked * block.heading[axis][lane];
        }
    }
    features
}
