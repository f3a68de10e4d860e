//! A law of rules whose words and conclusions a search can move.
//!
//! Every point of the search is a safe law: pushes rise as bodies near each other and are stiff in
//! contact, the pace falls with the crowding but never to nothing, a lone walker is not slowed,
//! and oncomers swerve enough not to lock.

use infgmn::RuleBase;

use super::budget::MOST_PER_PART;
use crate::Part::{self, *};
use crate::{Error, LearnedModel, People, Predictor, Result};

/// The overlap in m, the sliding and the deficit in m/s at which the last words are. Recordings
/// show nothing near them, so the rules run on to there in straight lines.
const DEEPEST: f64 = 0.3;
const FASTEST: f64 = 4.0;
const LARGEST_DEFICIT: f64 = 7.0;

/// Push, drive, notice, pace and swerve take so many rules.
const FEWEST_RULES: usize = 12;
/// What further rules are spent on, the most useful first: a new part, or one more word in a part.
const EXTRAS: [(Part, usize); 8] = [
    (Follow, 2),
    (Avoid, 3),
    (Friction, 3),
    (Drive, 1),
    (WallPush, 3),
    (Pace, 1),
    (Notice, 1),
    (Swerve, 1),
];

/// The family of laws with so many rules. A point has a coordinate for each number that may move:
/// the logarithm of its ratio to a plain first guess.
#[derive(Clone, Debug)]
pub struct Curves {
    extras: Vec<Part>,
}

/// Hands out a point's numbers in turn, and notes the bounds of each.
struct Numbers<'a> {
    point: &'a [f64],
    bounds: Vec<[f64; 2]>,
}

impl Numbers<'_> {
    fn next(&mut self, least: f64, guess: f64, most: f64) -> f64 {
        let coordinate = self.point.get(self.bounds.len()).unwrap_or(&0.0);
        self.bounds
            .push([least, most].map(|bound| (bound / guess).ln()));
        (guess * coordinate.exp()).clamp(least, most)
    }
}

type Curve = (Part, Vec<Vec<f64>>, Vec<f64>);

impl Curves {
    /// With at most this many rules; by default 24.
    ///
    /// # Errors
    /// With fewer than the 12 of the simplest law.
    pub fn new(max_rules: Option<usize>) -> Result<Self> {
        let asked = max_rules.unwrap_or(24);
        let mut spare = asked.checked_sub(FEWEST_RULES).ok_or(Error::Budget {
            asked,
            least: FEWEST_RULES,
            most: MOST_PER_PART,
            parts: 5,
        })?;
        let affordable = EXTRAS.into_iter().filter(|(_, rules)| {
            let left = spare.checked_sub(*rules);
            spare = left.unwrap_or(spare);
            left.is_some()
        });
        Ok(Self {
            extras: affordable.map(|(part, _)| part).collect(),
        })
    }

    /// The least and the greatest value of each coordinate. The first guess is all zeros.
    pub fn bounds(&self) -> Vec<[f64; 2]> {
        let mut numbers = Numbers {
            point: &[],
            bounds: Vec::new(),
        };
        self.draw(&mut numbers);
        numbers.bounds
    }

    /// The law at a point, which remembers `teacher` as where it came from.
    ///
    /// # Errors
    /// If a coordinate is NaN.
    pub fn model(&self, teacher: &str, point: &[f64]) -> Result<LearnedModel> {
        let (people, curves) = self.draw(&mut Numbers {
            point,
            bounds: Vec::new(),
        });
        let part = |(part, knots, values): Curve| {
            let knots = Vec::from_iter(knots.into_iter().map(all_rounded));
            let rules = RuleBase::interpolating(&part.schema(), &knots, &all_rounded(values))?;
            Ok((part, Predictor::Rules(rules)))
        };
        let parts: Vec<_> = curves.into_iter().map(part).collect::<Result<_>>()?;
        Ok(LearnedModel::new(teacher, parts)?.with_people(Some(people)))
    }

    /// Each number is given by its least value, the first guess and its greatest value.
    fn draw(&self, numbers: &mut Numbers) -> (People, Vec<Curve>) {
        let mut next = |least, guess, most| numbers.next(least, guess, most);
        let has = |part| self.extras.contains(&part);
        let people = People {
            desired_speed: [next(0.4, 1.4, 5.0), next(0.08, 0.15, 0.3)].map(rounded),
            radius: rounded(next(0.14, 0.18, 0.35)),
        };
        let mut curves = Vec::new();
        for part in [Push, WallPush]
            .into_iter()
            .filter(|&part| part == Push || has(part))
        {
            let (touch, reach) = (next(10.0, 60.0, 2500.0), next(0.05, 0.2, 0.8));
            let crushed = touch + DEEPEST * next(1.2e4, 1.5e4, 1.5e5);
            curves.push((
                part,
                vec![vec![-DEEPEST, 0.0, reach]],
                vec![crushed, touch, 0.0],
            ));
        }
        // These two are products: nothing unless both inputs are something.
        if has(Friction) {
            let friction = DEEPEST * FASTEST * next(2e3, 5e3, 3e5);
            curves.push((
                Friction,
                vec![vec![0.0, DEEPEST], vec![0.0, FASTEST]],
                vec![0.0, 0.0, 0.0, friction],
            ));
        }
        if has(Avoid) {
            let knots = vec![
                vec![0.0, next(0.2, 1.0, 5.0)],
                vec![0.0, next(0.1, 0.7, 3.0)],
            ];
            curves.push((Avoid, knots, vec![0.0, next(0.05, 1.5, 15.0), 0.0, 0.0]));
        }
        let (small, relaxation_time) = (
            if has(Drive) { 0.5 } else { LARGEST_DEFICIT },
            next(0.15, 0.7, 1.2),
        );
        let (mut knots, mut drives) = (vec![0.0, small], vec![0.0, small / relaxation_time]);
        if has(Drive) {
            knots.push(LARGEST_DEFICIT);
            drives.push(drives[1] + (LARGEST_DEFICIT - small) / next(0.15, 0.7, 1.2));
        }
        curves.push((Drive, vec![knots], drives));

        let sight = next(0.4, 1.1, 1.4);
        let (mut headways, mut notices) = (vec![-0.1, sight], vec![1.0, 0.0]);
        if has(Notice) {
            headways.insert(1, sight * next(0.1, 0.3, 0.9));
            notices.insert(1, next(0.02, 0.45, 0.98));
        }
        let bearings = vec![1.0 - next(0.07, 0.4, 1.9), 1.0];
        curves.push((
            Notice,
            vec![headways, bearings],
            notices.into_iter().flat_map(|ahead| [0.0, ahead]).collect(),
        ));
        if has(Follow) {
            curves.push((
                Follow,
                vec![vec![0.0, 1.0]],
                vec![0.0, next(0.05, 2.0, 10.0)],
            ));
        }

        // Up to its first word the crowding slows nobody.
        let (mut knots, mut paces, creep) = (
            vec![next(0.005, 0.2, 2.0)],
            vec![1.0],
            next(0.08, 0.12, 0.9),
        );
        if has(Pace) {
            knots.push(knots[0] + next(0.02, 0.5, 8.0));
            paces.push(creep + (1.0 - creep) * next(0.05, 0.45, 0.97));
        }
        knots.push(knots[knots.len() - 1] + next(0.02, 1.0, 8.0));
        paces.push(creep);
        curves.push((Pace, vec![knots], paces));

        let (mut knots, mut swerves) = (
            vec![0.0, next(0.02, 0.3, 3.0)],
            vec![0.0, next(0.35, 0.6, 0.95)],
        );
        if has(Swerve) {
            knots.push(knots[1] + next(0.05, 1.0, 5.0));
            swerves.push(1.0);
        }
        curves.push((Swerve, vec![knots], swerves));
        (people, curves)
    }
}

/// To four digits, so that the printed rules are the law.
fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

fn all_rounded(values: Vec<f64>) -> Vec<f64> {
    values.into_iter().map(rounded).collect()
}
