use std::collections::BTreeMap;
use std::path::PathBuf;

use evac_files::Unit;
use evac_files::people::ListedPerson;
use serde::{Deserialize, Deserializer, Serialize};

use super::distribution::Distribution;
use super::places::Rooms;
use super::shape::Shape;

spec! {
    /// People who start in one place and are alike. Give one of `count`, `density`, `positions`,
    /// `people` and `recording`.
    GroupSpec {
        /// For messages and reports.
        name: String,
        /// The name of their floor, if there are several.
        floor: String,
        /// People per m² of the floor in `area`.
        density: f64,
        /// Where they are placed at random; by default the whole floor.
        area: Shape,
        /// In place of `area`: rooms of the drawing.
        room: Rooms,
        /// Where each stands.
        #[serde(deserialize_with = "points")]
        positions: Vec<[f64; 2]>,
        /// Each with their own place, and perhaps their own time and traits.
        people: PeopleList,
        /// Those of a recording, each as they were first seen.
        recording: RecordingSpec,
        /// Makes the group a source, whose people enter at this many per second.
        rate: f64,
        /// The populations that they are drawn from.
        population: Shares,
        /// By default the population's, or else the preset's.
        desired_speed: Distribution,
        /// Likewise.
        radius: Distribution,
        /// Likewise.
        mass: Distribution,
        /// The time before a person sets off.
        premovement: Distribution,
        /// Whether they turn sideways for a narrow gap.
        sideways: bool,
        /// The speed over the ground, down steps of 178 × 279 mm; by default in proportion to `desired_speed`.
        stair_speed_down: Distribution,
        /// The same upwards.
        stair_speed_up: Distribution,
        /// The exits that they take.
        exit: Shares,
        /// How they choose, without an `exit`.
        exit_choice: ExitChoice,
        /// Makes them walk this way and seek no exit.
        direction: [f64; 2],
        /// How far they see in smoke.
        visibility: f64,
        /// In smoke, the weight of their neighbours' direction against their own: 0 to 1.
        herding: f64,
        /// Who counts as a neighbour for that; 5 m by default.
        herding_radius: f64,
        ; exactly
        /// The number of people.
        count: usize,
        ; lists
        /// The places to pass, in order.
        waypoints: Vec<WaypointSpec>,
    }
}

spec! {
    /// A kind of people, with the defaults that it gives a [`GroupSpec`].
    PopulationSpec {
        /// By default the preset's.
        desired_speed: Distribution,
        /// Likewise.
        radius: Distribution,
        /// Likewise.
        mass: Distribution,
        /// The time before a person sets off.
        premovement: Distribution,
        /// Whether they turn sideways for a narrow gap.
        sideways: bool,
        /// The speed over the ground, down steps of 178 × 279 mm; by default in proportion to `desired_speed`.
        stair_speed_down: Distribution,
        /// The same upwards.
        stair_speed_up: Distribution,
    }
}

spec! {
    /// A file of trajectories, with what it may leave unsaid.
    RecordingSpec {
        /// In any format that `evac measure` reads.
        file: PathBuf,
        /// Of its coordinates.
        units: Unit,
        /// Its frames a second.
        fps: f64,
        /// The order of its columns, such as `frame,id,x,y`.
        columns: String,
    }
}

/// People one by one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a CSV file's name in quotes, or a list such as [{ x = 1, y = 2, time = 5 }]"
)]
pub enum PeopleList {
    /// A CSV file.
    File(PathBuf),
    /// The people themselves.
    Rows(Vec<ListedPerson>),
}

impl From<&str> for PeopleList {
    fn from(file: &str) -> Self {
        Self::File(file.into())
    }
}

impl From<Vec<ListedPerson>> for PeopleList {
    fn from(rows: Vec<ListedPerson>) -> Self {
        Self::Rows(rows)
    }
}

/// One name, or several with their shares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a name, or shares such as { adults = 0.8, elderly = 0.2 }"
)]
pub enum Shares {
    /// For everybody.
    One(String),
    /// The shares need not sum to 1.
    Several(BTreeMap<String, f64>),
}

impl From<&str> for Shares {
    fn from(name: &str) -> Self {
        Self::One(name.to_owned())
    }
}

impl<const N: usize> From<[(&str, f64); N]> for Shares {
    fn from(shares: [(&str, f64); N]) -> Self {
        Self::Several(shares.map(|(name, share)| (name.to_owned(), share)).into())
    }
}

/// A place to pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a point such as [3, 4], a WKT polygon, or { floor = 'NAME', at = [3, 4] }"
)]
pub enum WaypointSpec {
    /// Reached from close by.
    Point([f64; 2]),
    /// Reached by entering it.
    Area(Shape),
    /// On another floor than the group's.
    OnFloor {
        /// Its name.
        floor: String,
        /// A point or an area there.
        at: Box<WaypointSpec>,
    },
}

/// How people choose their way out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExitChoice {
    /// By time, with queues and zones.
    #[default]
    Quickest,
    /// By distance alone.
    Nearest,
}

/// Tells a decimal comma, as in `[1,5, 2]`, from other mistakes.
fn points<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<[f64; 2]>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(try_from = "Vec<f64>")]
    struct Point([f64; 2]);

    impl TryFrom<Vec<f64>> for Point {
        type Error = String;

        fn try_from(numbers: Vec<f64>) -> Result<Self, String> {
            let wrong = |numbers: Vec<f64>| {
                format!(
                    "expected [x, y] with decimal points, and found {} numbers",
                    numbers.len()
                )
            };
            numbers.try_into().map(Self).map_err(wrong)
        }
    }
    let points = Option::<Vec<Point>>::deserialize(deserializer)?;
    Ok(points.map(|points| points.into_iter().map(|point| point.0).collect()))
}
