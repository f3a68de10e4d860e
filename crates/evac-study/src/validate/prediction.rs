//! Where a law takes each person in the next two seconds, among the recorded neighbours.

use std::sync::Arc;

use evac_scenario::{Entrant, Error, Scenario, Trail};
use geo::{Contains, Line};
use sfm_core::{ABSENT, Block, DVec2, Encounters, ForceModel, Forces, LANES, Reach};

use super::recording::Recording;

/// In s.
pub(super) const HORIZON: f64 = 2.0;
/// Neighbours are noted at so many moments of it, and walk straight in between.
const MOMENTS: usize = 9;
/// Those who never come this near to a person's recorded path, in m, are left out.
const NEAR: f64 = 2.6;

/// The crowd from one moment on.
pub(crate) struct Snapshot {
    /// Those who stay in view to the end, each with the index of their group.
    people: Vec<(usize, Entrant)>,
    /// Where they then were.
    ends: Vec<DVec2>,
    others: Arc<Others>,
}

struct Others {
    /// Everybody in view, at each moment.
    courses: Vec<[Option<Motion>; MOMENTS]>,
    /// By person, the courses of their neighbours.
    near: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
struct Motion {
    position: DVec2,
    velocity: DVec2,
    heading: DVec2,
}

impl Recording {
    /// About so many people's predictions, at evenly spread moments, but none that overlap.
    pub(crate) fn snapshots(&self, predictions: usize) -> Vec<Snapshot> {
        let spans = self
            .people
            .iter()
            .map(|(_, trail)| trail.end() - trail.start() - HORIZON - Trail::STEP);
        let seconds: f64 = spans.map(|span| span.max(0.0)).sum();
        let start = self.people[0].1.start();
        let interval = (seconds / predictions as f64)
            .min((self.duration - start) / 3.0)
            .max(HORIZON);
        let times = (0..).map(|number| start + (f64::from(number) + 0.5) * interval);
        let snapshots = times
            .take_while(|&time| time < self.duration)
            .map(|time| self.snapshot(time));
        snapshots
            .filter(|snapshot| !snapshot.people.is_empty())
            .collect()
    }

    fn snapshot(&self, time: f64) -> Snapshot {
        let layout = self.scenario.layout();
        let seen = self
            .people
            .iter()
            .filter(|(_, trail)| trail.start() < time + HORIZON && trail.end() > time);
        let seen = Vec::from_iter(seen);
        let course = |trail: &Trail| {
            std::array::from_fn(|moment| {
                let time = time + HORIZON * moment as f64 / (MOMENTS - 1) as f64;
                trail.covers(time).then(|| Motion {
                    position: trail.at(time),
                    velocity: trail.velocity(time),
                    heading: (trail.at(time + HORIZON) - trail.at(time - HORIZON))
                        .normalize_or_zero(),
                })
            })
        };
        let courses = Vec::from_iter(seen.iter().map(|(_, trail)| course(trail)));
        let is_neighbour = |own: usize, other: usize| {
            let both = courses[own]
                .iter()
                .zip(&courses[other])
                .filter_map(|(own, other): (&Option<Motion>, _)| own.zip(*other));
            let mut ways = both
                .map(|(own, other)| [own.position, other.position])
                .filter(|[a, b]| a.distance(*b) < NEAR);
            own != other
                && ways.any(|[a, b]| {
                    layout
                        .floor
                        .walkable
                        .contains(&Line::new(a.to_array(), b.to_array()))
                })
        };
        let (mut people, mut ends, mut near) = (Vec::new(), Vec::new(), Vec::new());
        for (own, ((group, row), trail)) in seen.iter().enumerate() {
            let position = trail.at(time);
            if trail.covers(time - Trail::STEP)
                && trail.covers(time + HORIZON)
                && layout
                    .floor
                    .walkable
                    .contains(&geo::Point::from(position.to_array()))
            {
                let listed = layout.groups[*group].roster.people[*row];
                people.push((
                    *group,
                    Entrant {
                        position,
                        velocity: trail.velocity(time),
                        ..listed
                    },
                ));
                ends.push(trail.at(time + HORIZON));
                near.push(Vec::from_iter(
                    (0..seen.len()).filter(|&other| is_neighbour(own, other)),
                ));
            }
        }
        Snapshot {
            people,
            ends,
            others: Arc::new(Others { courses, near }),
        }
    }
}

impl Snapshot {
    /// For each person, how far from their real place keeping their velocity takes them, in m.
    pub fn errors_of_keeping(&self) -> impl Iterator<Item = DVec2> {
        let starts = self.people.iter().map(|(_, person)| person);
        starts
            .zip(&self.ends)
            .map(|(person, end)| person.position + person.velocity * HORIZON - *end)
    }

    /// The same under the scenario's law.
    pub fn errors(&self, scenario: &Scenario) -> Result<Vec<DVec2>, Error> {
        let time_step = scenario.time_step();
        let among = AmongRecorded {
            law: scenario.law().model().clone(),
            others: self.others.clone(),
            time_step,
        };
        let mut run = scenario
            .with_model(Arc::new(among), "prediction")
            .start_from(&self.people)?;
        let mut ends = Vec::from_iter(self.people.iter().map(|(_, person)| person.position));
        while run.time() + time_step / 2.0 < HORIZON && run.step()? {
            for person in run.leavers() {
                ends[person.id as usize] =
                    person.position + person.velocity * (HORIZON - run.time());
            }
        }
        run.people()
            .for_each(|(person, _)| ends[person.id as usize] = person.position);
        Ok(ends
            .iter()
            .zip(&self.ends)
            .map(|(predicted, real)| predicted - real)
            .collect())
    }
}

/// A law under which people meet the recorded crowd in place of each other.
struct AmongRecorded {
    law: Arc<dyn ForceModel>,
    others: Arc<Others>,
    time_step: f64,
}

impl ForceModel for AmongRecorded {
    fn reach(&self) -> Reach {
        self.law.reach()
    }

    fn forces(&self, block: &Block<'_>, forces: &mut Forces) {
        let at = block.step as f64 * self.time_step / HORIZON * (MOMENTS - 1) as f64;
        let (moment, reach) = ((at as usize).min(MOMENTS - 2), self.law.reach());
        let mut rows: Vec<Encounters> = Vec::with_capacity(32);
        for lane in (0..LANES).filter(|lane| block.present >> lane & 1 == 1) {
            let own = |lanes: &[sfm_core::Lanes; 2]| {
                DVec2::new(lanes[0][lane].into(), lanes[1][lane].into())
            };
            let (position, touch) = (
                block.positions.at(lane),
                2.0 * f64::from(block.radius[lane]),
            );
            let mut count = 0;
            for &other in &self.others.near[block.id[lane] as usize] {
                let [Some(from), Some(to)] = &self.others.courses[other][moment..moment + 2] else {
                    continue;
                };
                let apart = position - from.position.lerp(to.position, at - moment as f64);
                if apart.length_squared() >= (reach.people + touch).powi(2) {
                    continue;
                }
                if count == rows.len() {
                    rows.push(Encounters {
                        gap: [ABSENT; LANES],
                        ..Encounters::default()
                    });
                }
                let (row, (normal, distance)) = (&mut rows[count], apart.normalize_and_length());
                let relative = from.velocity - own(block.velocity);
                (row.gap[lane], row.radius[lane]) = ((distance - touch) as f32, block.radius[lane]);
                row.opposition[lane] = (-from.heading.dot(own(block.heading))).max(0.0) as f32;
                for axis in 0..2 {
                    row.normal[axis][lane] = normal[axis] as f32;
                    row.relative_velocity[axis][lane] = relative[axis] as f32;
                }
                count += 1;
            }
        }
        self.law.forces(
            &Block {
                people: &rows,
                ..*block
            },
            forces,
        );
    }
}
