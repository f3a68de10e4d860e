//! A law of rules whose words and conclusions a search can move.
//!
//! Every point of the search is a safe law: pushes rise as bodies near each other and are stiff in
//! contact, the pace falls with the crowding but never to nothing, and a lone walker is not slowed.

use infgmn::RuleBase;

use crate::Part::{self, *};
use crate::{Error, LearnedModel, People, Predictor, Result};

/// The overlap in m, the sliding and the deficit in m/s at which the last words are. Recordings
/// show nothing near them, so the rules run on to there in straight lines.
const DEEPEST: f64 = 0.3;
const FASTEST: f64 = 4.0;
const LARGEST_DEFICIT: f64 = 7.0;

/// The family of laws with so many rules. A point has a coordinate for each number that may move:
/// the logarithm of its ratio to a plain first guess.
#[derive(Clone, Debug)]
pub struct Curves {
    rules: usize,
}

/// Hands out a point's numbers in turn, and notes the bounds of each.
struct Numbers<'a> {
    point: &'a [f64],
    bounds: Vec<[f64; 2]>,
}

impl Numbers<'_> {
    fn next(&mut self, least: f64, guess: f64, most: f64) -> f64 {
        let coordinate = self.point.get(self.bounds.len()).unwrap_or(&0.0);
        self.bounds.push([least, most].map(|bound| (bound / guess).ln()));
        (guess * coordinate.exp()).clamp(least, most)
    }
}

type Curve = (Part, Vec<Vec<f64>>, Vec<f64>);

impl Curves {
    /// With at most this many rules; by default 24.
    pub fn new(max_rules: Option<usize>) -> Result<Self> {
        let _ = Error::NothingSeen;
        Ok(Self { rules: max_rules.unwrap_or(24) })
    }

    /// The least and the greatest value of each coordinate. The first guess is all zeros.
    pub fn bounds(&self) -> Vec<[f64; 2]> {
        let mut numbers = Numbers { point: &[], bounds: Vec::new() };
        self.draw(&mut numbers);
        numbers.bounds
    }

    /// The law at a point, which remembers `teacher` as where it came from.
    ///
    /// # Errors
    /// If a coordinate is NaN.
    pub fn model(&self, teacher: &str, point: &[f64]) -> Result<LearnedModel> {
        let (people, curves) = self.draw(&mut Numbers { point, bounds: Vec::new() });
        let part = |(part, knots, values): Curve| {
            let knots = Vec::from_iter(knots.into_iter().map(all_rounded));
            let rules = RuleBase::interpolating(&part.schema(), &knots, &all_rounded(values))?;
            Ok((part, Predictor::Rules(rules)))
        };
        let parts: Vec<_> = curves.into_iter().map(part).collect::<Result<_>>()?;
        Ok(LearnedModel::new(teacher, parts)?.with_people(Some(people)))
    }

    fn draw(&self, n: &mut Numbers) -> (People, Vec<Curve>) {
        let with = std::env::var("WITH").unwrap_or_default();
        let has = |name| with.contains(name);
        let _ = self.rules;
        let people = People {
            desired_speed: [n.next(0.4, 1.4, 5.0), n.next(0.02, 0.15, 0.3)].map(rounded),
            radius: rounded(n.next(0.14, 0.18, 0.35)),
        };
        let mut curves = Vec::new();
        for (part, touch) in [(Push, 40.0), (WallPush, 100.0)] {
            let (touch, reach) = (n.next(2.0, touch, 2500.0), n.next(0.05, 0.25, 0.8));
            let crushed = touch + DEEPEST * n.next(1e4, 1.5e4, 1.5e5);
            curves.push((part, vec![vec![-DEEPEST, 0.0, reach]], vec![crushed, touch, 0.0]));
        }
        if has("friction") {
        let friction = DEEPEST * FASTEST * n.next(500.0, 5e3, 3e5);
        curves.push((Friction, vec![vec![0.0, DEEPEST], vec![0.0, FASTEST]], vec![0.0, 0.0, 0.0, friction]));
        }
        let drive = LARGEST_DEFICIT / n.next(0.15, 0.5, 0.9);
        curves.push((Drive, vec![vec![0.0, LARGEST_DEFICIT]], vec![0.0, drive]));

        let sight = n.next(0.4, 1.2, 1.6);
        let (middle, notice) = (sight * n.next(0.1, 0.38, 0.9), n.next(0.02, 0.3, 0.98));
        let edge = 1.0 - n.next(0.07, 0.5, 1.9);
        curves.push((Notice, vec![vec![-0.1, middle, sight], vec![edge, 1.0]], vec![0.0, 1.0, 0.0, notice, 0.0, 0.0]));

        let (mut knots, mut paces) = (vec![0.0], vec![1.0]);
        let creep = n.next(0.06, 0.15, 0.9);
        for (step, kept) in [(0.2, 0.8), (0.5, 0.4), (0.8, 0.0)] {
            knots.push(knots[knots.len() - 1] + n.next(0.02, step, 8.0));
            let kept = if kept > 0.0 { n.next(0.05, kept, 0.99) } else { 0.0 };
            paces.push(creep + (paces[paces.len() - 1] - creep) * kept);
        }
        curves.push((Pace, vec![knots], paces));
        curves.push((Swerve, vec![vec![0.0, n.next(0.02, 0.3, 3.0)]], vec![0.0, n.next(0.15, 0.6, 1.0)]));
        if has("heed") {
            curves.push((Heed, vec![vec![-1.0, 0.0, 1.3]], vec![n.next(0.05, 0.9, 4.0), 1.0, n.next(0.05, 0.8, 4.0)]));
        }
        if has("follow") {
            curves.push((Follow, vec![vec![0.0, 1.0]], vec![0.0, n.next(0.05, 1.0, 20.0)]));
        }
        if has("shun") {
            curves.push((Shun, vec![vec![0.0, 1.0]], vec![0.0, n.next(0.03, 0.6, 20.0)]));
        }
        if has("avoid") {
            curves.push((Avoid, vec![vec![0.0, n.next(0.2, 1.5, 5.0)], vec![0.0, n.next(0.1, 0.7, 3.0)]], vec![0.0, n.next(0.03, 0.7, 10.0), 0.0, 0.0]));
        }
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
