/// A force law as a few scalar functions. [`Tabulated`](crate::Tabulated) makes it a
/// [`ForceModel`](crate::ForceModel).
///
/// A person feels `mass · drive` along their velocity deficit and, from each neighbour and wall,
/// `push` along the line between them and `friction` against their sliding.
///
/// ```
/// use sfm_core::{PairLaw, Tabulated};
///
/// struct Spring;
///
/// impl PairLaw for Spring {
///     fn reach(&self) -> f64 {
///         0.2
///     }
///
///     fn push(&self, gap: f64) -> f64 {
///         5000.0 * (0.2 - gap)
///     }
/// }
///
/// let model = Tabulated::new(&Spring)?;
/// # Ok::<(), sfm_core::Error>(())
/// ```
pub trait PairLaw: Send + Sync {
    /// The gap beyond which people do not push each other, in m.
    fn reach(&self) -> f64;

    /// The repulsion in N between two bodies `gap` m apart. The gap is negative in contact.
    fn push(&self, gap: f64) -> f64;

    /// The gap beyond which walls do not push, in m; by default as for people.
    fn wall_reach(&self) -> f64 {
        self.reach()
    }

    /// The repulsion in N of a wall `gap` m from the body; by default as for people.
    fn wall_push(&self, gap: f64) -> f64 {
        self.push(gap)
    }

    /// The size in N of the friction at an `overlap` in m and a `sliding` speed in m/s, both
    /// positive; by default none.
    fn friction(&self, overlap: f64, sliding: f64) -> f64 {
        let _ = (overlap, sliding);
        0.0
    }

    /// The acceleration in m/s² of someone whose velocity is `deficit` m/s from the desired one;
    /// by default that of a relaxation time of 0.5 s.
    fn drive(&self, deficit: f64) -> f64 {
        deficit / 0.5
    }

    /// The acceleration in m/s² of someone who would touch another body or a wall in `time` s, at an
    /// `impact` speed in m/s; by default none. It acts along the line between the two as they would
    /// then stand, for as far as the law reaches or sees.
    fn avoid(&self, time: f64, impact: f64) -> f64 {
        let _ = (time, impact);
        0.0
    }

    /// How people react to what lies ahead; by default not at all.
    fn look_ahead(&self) -> Option<&dyn LookAheadLaw> {
        None
    }

    /// For a learned law, the inputs it was trained on. Calls outside them are counted.
    fn trained_range(&self) -> Option<TrainedRange> {
        None
    }
}

/// The part of a [`PairLaw`] that turns the people ahead into a desired velocity.
///
/// *Crowding* is the sum of `notice` over the neighbours. *Conflict* is the same sum over those who
/// come the other way, each counted from −1 (pass on the left) to 1 (pass on the right). The
/// desired velocity is the desired speed times `pace(crowding)` forwards and `swerve(conflict)`
/// sideways. *Pull* is the same sum over those who go one's own way, each counted by how much
/// faster they do. Under such a law a wall that is not touched steers a person but never holds them back.
pub trait LookAheadLaw {
    /// The gap beyond which nobody is noticed, in m.
    fn sight(&self) -> f64;

    /// How much a neighbour counts, at a `gap` in m and a `bearing` from 1 (ahead) to −1 (behind),
    /// the cosine of the angle from the heading.
    fn notice(&self, gap: f64, bearing: f64) -> f64;

    /// The acceleration in m/s² along the heading, towards the speed of the people ahead, for a pull
    /// of this size in m/s; by default none.
    fn follow(&self, pull: f64) -> f64 {
        let _ = pull;
        0.0
    }

    /// The share of the desired speed that is wanted at this crowding.
    fn pace(&self, crowding: f64) -> f64;

    /// The share of the desired speed that is wanted sideways, for a conflict of this size.
    fn swerve(&self, conflict: f64) -> f64;
}

/// The extreme inputs that a learned law has seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrainedRange {
    /// The deepest overlap of two bodies or of a body and a wall, in m.
    pub overlap: f64,
    /// The fastest sliding in contact, in m/s.
    pub sliding: f64,
    /// The largest velocity deficit, in m/s.
    pub deficit: f64,
}
