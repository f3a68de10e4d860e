//! What a force model is given, and what it returns.

use glam::DVec2;

use crate::PairLaw;

/// The number of people in a [`Block`].
pub const LANES: usize = 16;

/// One value for each person of a [`Block`].
pub type Lanes = [f32; LANES];

/// The gap, in m, in the lanes of an [`Encounters`] that hold nobody. Their normal is zero.
pub const ABSENT: f32 = 1000.0;

/// The forces on people, from what they sense. The engine alone integrates.
///
/// This is the fast path, for sixteen people at once. A [`PersonLaw`](crate::PersonLaw) or a
/// [`PairLaw`] is easier to write.
///
/// ```
/// use sfm_core::{Block, ForceModel, Forces, LANES, Reach};
///
/// /// People who walk as they like and ignore each other.
/// struct Ghosts;
///
/// impl ForceModel for Ghosts {
///     fn reach(&self) -> Reach {
///         Reach { people: 0.0, walls: 0.0, opposition: false }
///     }
///
///     fn forces(&self, block: &Block<'_>, forces: &mut Forces) {
///         for lane in 0..LANES {
///             let [x, y] = block.deficit(lane);
///             forces.x[lane] = block.mass[lane] * x / 0.5;
///             forces.y[lane] = block.mass[lane] * y / 0.5;
///         }
///     }
/// }
/// ```
pub trait ForceModel: Send + Sync {
    /// How far the model senses.
    fn reach(&self) -> Reach;

    /// Fills in `forces`, which arrives zeroed. Lanes that hold nobody are ignored.
    fn forces(&self, block: &Block<'_>, forces: &mut Forces);

    /// The model's functions, if it is a sum over pairs and can tell them.
    fn pairs(&self) -> Option<&dyn PairLaw> {
        None
    }
}

/// What a [`ForceModel`] needs to sense.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// The widest gap between two bodies that matters, in m: 0 to 10.
    pub people: f64,
    /// The widest gap between a body and a wall that matters, in m: 0 to 10.
    pub walls: f64,
    /// Whether the model reads [`Encounters::opposition`], which is zero otherwise.
    pub opposition: bool,
}

/// Up to [`LANES`] people, with the people and walls that each can see within reach.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    /// The number of steps taken so far.
    pub step: u64,
    /// Bit `lane` is set if that lane holds a person.
    pub present: u16,
    /// The low half of each person's id.
    pub id: &'a [u32; LANES],
    /// Where they are.
    pub positions: Positions<'a>,
    /// The x and y of the velocity, in m/s.
    pub velocity: &'a [Lanes; 2],
    /// The x and y of the desired direction: a unit vector or zero.
    pub heading: &'a [Lanes; 2],
    /// In m/s.
    pub desired_speed: &'a Lanes,
    /// In kg.
    pub mass: &'a Lanes,
    /// In m.
    pub radius: &'a Lanes,
    /// Other people, in no order of distance.
    pub people: &'a [Encounters],
    /// Each locally nearest point of the walls, once.
    pub walls: &'a [Encounters],
}

impl Block<'_> {
    /// The desired velocity less the actual one, in m/s, for a `lane` below [`LANES`].
    pub fn deficit(&self, lane: usize) -> [f32; 2] {
        [0, 1].map(|axis| {
            self.desired_speed[lane] * self.heading[axis][lane] - self.velocity[axis][lane]
        })
    }
}

/// The centres of a [`Block`]'s people. By default they are all at the origin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Positions<'a>(pub(crate) Option<(&'a [DVec2; LANES], &'a [Lanes; 2])>);

impl Positions<'_> {
    /// In m, for a `lane` below [`LANES`].
    pub fn at(&self, lane: usize) -> DVec2 {
        self.0.map_or(DVec2::ZERO, |(anchor, [x, y])| {
            anchor[lane] + DVec2::new(x[lane].into(), y[lane].into())
        })
    }
}

/// One neighbour, or one point of a wall, for each person of a [`Block`].
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Encounters {
    /// The distance less the radii, in m: negative in contact, and [`ABSENT`] for nobody.
    pub gap: Lanes,
    /// The x and y of the unit vector from the other to this person.
    pub normal: [Lanes; 2],
    /// The x and y of the other's velocity less this person's, in m/s.
    pub relative_velocity: [Lanes; 2],
    /// The other's, in m; 0 for a wall.
    pub radius: Lanes,
    /// From 0 for someone heading at a right angle to this person or less, to 1 for head-on.
    pub opposition: Lanes,
}

/// A model's answer for a [`Block`]. Only `x` and `y` are required.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
#[non_exhaustive]
pub struct Forces {
    /// In N.
    pub x: Lanes,
    /// In N.
    pub y: Lanes,
    /// The sum of the sizes of the contact forces, in N, from which pressure follows.
    pub radial: Lanes,
    /// The sum of the pushes' slopes, in N/m, with which the engine stays stable in a crush.
    pub stiffness: Lanes,
    /// The xx, xy and yy of minus the derivative of friction by the person's own velocity, in kg/s,
    /// with which the engine treats friction implicitly.
    pub drag: [Lanes; 3],
    /// How often a learned law was consulted.
    pub calls: Lanes,
    /// How many of those calls lay outside the range that it was trained on.
    pub out_of_range: Lanes,
}
