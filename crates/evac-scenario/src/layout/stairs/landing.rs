//! One landing, with the nearer half of each flight that meets it.
//!
//! A stair winds over itself, which a plane cannot hold. So each landing is simulated in a place of
//! its own, and seams join it to the next in the middle of a flight, and to the floor in the door.

use geo::{MapCoords, MultiPolygon, Polygon, Rect};
use sfm_core::{DVec2, RigidMove};

use crate::geometry::{Segment, coord, vector};
use crate::layout::Slope;
use crate::spec::StairShape;

/// The thickness of the wall that a stair's door is in, in m.
pub(super) const DOOR_DEPTH: f64 = 0.2;
/// Between the two flights of a dog-leg stair, in m.
const WELL: f64 = 0.2;
/// A dog-leg's landing with a door is this much deeper than a flight is wide, in m.
const DOOR_ROOM: f64 = 0.3;
/// A passage goes on for this far behind a seam, in m, so that its end is not felt.
const RUN_ON: f64 = 1.4;
/// Fruin's speeds over the ground for people of 30 to 50 years, up and down, as shares of 1.34 m/s.
pub(crate) const STAIR_SPEEDS: [f64; 2] = [0.50 / 1.34, 0.65 / 1.34];
/// A stair passes this share of its downward flow upwards (Weidmann, 1993).
const UPWARD_FLOW: f64 = 0.87;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight {
    /// Over the ground, in m.
    pub run: f64,
    pub rise: f64,
    /// The factor of its steps on speeds, which is 1 for standard ones.
    pub ease: f64,
    /// What it passes downwards, over what a corridor of its width does.
    pub flow: f64,
}

/// Half a flight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arm {
    /// Its first step, with the landing on its left.
    pub mouth: Segment,
    pub flight: Flight,
    /// 1 if it leads up, and −1 if down.
    sense: f64,
}

/// Its coordinates are those in which it is simulated.
#[derive(Debug)]
pub(crate) struct Landing {
    /// The index of its floor, or of the floor above it.
    pub floor: usize,
    pub elevation: f64,
    /// The seam in its door, with the landing on its left.
    pub door: Option<Segment>,
    /// The one that leads up, and the one that leads down.
    pub arms: [Option<Arm>; 2],
    platform: Rect,
    /// By the elevation of a door, from the highest down: the move to that floor's own coordinates.
    /// They agree if the doors lie above each other as the stair's shape needs.
    pub(super) poses: Vec<(f64, RigidMove)>,
}

impl Arm {
    /// With the landing on its left.
    pub fn seam(&self) -> Segment {
        self.mouth
            .shifted(-self.mouth.normal() * self.flight.run / 2.0)
    }

    /// How far a point is up or down it, in m over the ground; none if it is not on it.
    pub fn depth(&self, point: DVec2) -> Option<f64> {
        let depth = (self.mouth.start - point).dot(self.mouth.normal());
        (depth > 0.0 && (-1e-3..=1.001).contains(&self.mouth.share_at(point))).then_some(depth)
    }

    /// The factors on the speed of somebody alone, on the flow, and on the speed of a crowd. The hand
    /// calculation has the last two alike, but its speed is along the incline.
    pub fn slopes(&self) -> [Slope; 3] {
        let level = self.flight.run / self.flight.run.hypot(self.flight.rise);
        let (uphill, Flight { ease, flow, .. }) = (-self.mouth.normal() * self.sense, self.flight);
        [
            STAIR_SPEEDS.map(|share| share * ease),
            [UPWARD_FLOW * flow, flow],
            [UPWARD_FLOW * flow * level, flow * level],
        ]
        .map(|[up, down]| Slope { uphill, up, down })
    }
}

impl Landing {
    /// `door` is the width of its door, and `flights` are those above and below it.
    pub(super) fn new(
        shape: StairShape,
        width: f64,
        (floor, elevation): (usize, f64),
        door: Option<f64>,
        flights: [Option<Flight>; 2],
    ) -> Self {
        let line = |from: [f64; 2], to: [f64; 2]| Segment::new(from.into(), to.into());
        let opening = door.unwrap_or(0.0);
        let is_passed = shape == StairShape::Straight && flights.iter().all(Option::is_some);
        // Half its breadth, and its depth.
        let (half, depth) = match shape {
            StairShape::DogLeg => (
                (width + WELL / 2.0).max(opening / 2.0),
                width + door.map_or(0.0, |_| DOOR_ROOM),
            ),
            StairShape::Straight if is_passed => (width / 2.0, width.min(1.5).max(opening)),
            StairShape::Straight => (width.max(opening) / 2.0, width.min(1.5)),
        };
        let far = |right: f64| line([right, depth], [right - width, depth]);
        let mouths = match shape {
            StairShape::DogLeg => [far(-WELL / 2.0), far(WELL / 2.0 + width)],
            StairShape::Straight if is_passed => [line([-half, 0.0], [half, 0.0]), far(half)],
            StairShape::Straight => [far(width / 2.0); 2],
        };
        let door = door.map(|width| match is_passed {
            true => line(
                [-half, (depth + width) / 2.0],
                [-half, (depth - width) / 2.0],
            ),
            false => line([-width / 2.0, 0.0], [width / 2.0, 0.0]),
        });
        Self {
            floor,
            elevation,
            door: door.map(|door| door.shifted(-door.normal() * DOOR_DEPTH / 2.0)),
            arms: [0, 1].map(|way| {
                flights[way].map(|flight| Arm {
                    mouth: mouths[way],
                    flight,
                    sense: [1.0, -1.0][way],
                })
            }),
            platform: Rect::new((-half, 0.0), (half, depth)),
            poses: Vec::new(),
        }
    }

    /// The move from its coordinates to those of the landing next to it.
    pub(super) fn joined_to(&self, other: &Self) -> RigidMove {
        let way = usize::from(other.elevation < self.elevation);
        let seams = self.arms[way].zip(other.arms[1 - way]);
        seams.map_or(RigidMove::shift(DVec2::ZERO), |(own, theirs)| {
            RigidMove::between(own.seam().ends(), theirs.seam().reversed().ends())
        })
    }

    /// Its platform and its passages, which reach `beyond` m past their seams.
    fn parts(&self, beyond: f64) -> MultiPolygon {
        let arms = self
            .arms
            .iter()
            .flatten()
            .map(|arm| (arm.seam(), arm.flight.run / 2.0));
        let passages = arms.chain(self.door.map(|door| (door, DOOR_DEPTH / 2.0)));
        passages
            .map(|(seam, length)| seam.strip(-beyond, length + 0.01))
            .chain([self.platform.to_polygon()])
            .collect()
    }

    /// What is simulated, in parts that overlap.
    pub fn surface(&self) -> Vec<Polygon> {
        self.parts(RUN_ON).0
    }

    /// Where it is, in its floor's own coordinates.
    pub(super) fn outline(&self) -> MultiPolygon {
        let pose = self.pose();
        geo::unary_union(&self.parts(1e-3).0).map_coords(|corner| coord(pose.point(vector(corner))))
    }

    /// The move to its floor's own coordinates.
    pub fn pose(&self) -> RigidMove {
        let not_below = self
            .poses
            .iter()
            .rfind(|(elevation, _)| *elevation >= self.elevation);
        not_below.map_or(RigidMove::shift(DVec2::ZERO), |pose| pose.1)
    }

    /// Where a point of it is in the building: in the floors' own coordinates, and how high.
    pub fn in_building(&self, point: DVec2) -> (DVec2, f64) {
        let climb =
            |arm: &Arm| Some(arm.sense * arm.depth(point)? * arm.flight.rise / arm.flight.run);
        let elevation = self.elevation + self.arms.iter().flatten().find_map(climb).unwrap_or(0.0);
        let around = self.poses.windows(2).find(|pair| pair[1].0 <= elevation);
        // Where the doors do not agree, the difference is spread over the storey.
        let place = around.map_or(self.pose().point(point), |pair| {
            let [(high, upper), (low, lower)] = [pair[0], pair[1]];
            lower
                .point(point)
                .lerp(upper.point(point), (elevation - low) / (high - low))
        });
        (place, elevation)
    }

    /// Moves where it is simulated.
    pub fn shift(&mut self, by: DVec2) {
        self.door = self.door.map(|door| door.shifted(by));
        self.arms
            .iter_mut()
            .flatten()
            .for_each(|arm| arm.mouth = arm.mouth.shifted(by));
        self.platform = Rect::new(
            self.platform.min() + coord(by),
            self.platform.max() + coord(by),
        );
        self.poses
            .iter_mut()
            .for_each(|(_, pose)| *pose = RigidMove::shift(-by).then(pose));
    }
}
