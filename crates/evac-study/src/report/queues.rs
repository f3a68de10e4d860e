//! Where people queue, and for how long. A wait belongs to the doorway that is passed next.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use evac_scenario::maps::{INTERVAL, QUEUE_SPEED, QUEUE_TIME};
use evac_scenario::{Exit, Layout, Run};
use geo::{Distance, Euclidean, Intersects, Line, MultiPolygon, Point, Translate};
use rstar::primitives::GeomWithData;
use rstar::{RTree, RTreeObject};
use sfm_core::PersonState;

/// So many people who are held up within a metre or two are a queue.
const SHORTEST_QUEUE: usize = 3;
/// A doorway this close to a named door or an exit, in m, is that one.
const SAME_DOOR: f64 = 0.6;
/// One this close to an exit, in m, is told by it.
const NEAR_EXIT: f64 = 3.0;
/// A longer move between two looks, in m, is from one floor to the next.
const LONGEST_STEP: f64 = 6.0;
const MOST_NAMED: usize = 3;

/// What people can queue for: the exits in their order, and then the doorways.
pub(super) struct Places {
    names: Vec<String>,
    exits: Vec<MultiPolygon>,
    doorways: RTree<GeomWithData<Line, usize>>,
}

impl Places {
    pub fn new(layout: &Layout) -> Self {
        let mut names = Vec::from_iter(
            layout
                .exits
                .iter()
                .map(|exit| format!("exit “{}”", exit.name)),
        );
        let mut doorways = Vec::new();
        for door in &layout.doors {
            doorways.extend(
                door.line
                    .lines()
                    .map(|line| GeomWithData::new(line, names.len())),
            );
            names.push(format!("“{}”", door.name));
        }
        for stair in &layout.stairs {
            let lines = stair.doors.iter().flat_map(|door| door.line.lines());
            doorways.extend(lines.map(|line| GeomWithData::new(line, names.len())));
            names.push(format!("stair “{}”", stair.name));
        }
        let found = layout.storeys.iter().flat_map(|storey| {
            let floor = if layout.storeys.len() > 1 {
                &storey.floor
            } else {
                &layout.floor
            };
            floor
                .doorways()
                .into_iter()
                .map(|line| line.translate(storey.shift.x, storey.shift.y))
        });
        for line in found {
            let middle = Point((line.start + line.end) / 2.0);
            let to_doors = layout
                .doors
                .iter()
                .map(|door| Euclidean.distance(&door.line, &middle));
            let to_exits = layout
                .exits
                .iter()
                .map(|exit| Euclidean.distance(&exit.area, &middle));
            if to_doors
                .chain(to_exits)
                .all(|distance| distance > SAME_DOOR)
            {
                doorways.push(GeomWithData::new(line, names.len()));
                let is_near = |exit: &&Exit| Euclidean.distance(&exit.area, &middle) < NEAR_EXIT;
                let exit = layout.exits.iter().find(is_near);
                let by = exit.map_or(String::new(), |exit| format!(" by exit “{}”", exit.name));
                let place = layout.place(middle.x_y().into());
                let floor = (layout.storeys.len() > 1).then_some(&layout.storeys[place.floor].name);
                let on = floor.map_or(String::new(), |floor| format!(" on floor “{floor}”"));
                names.push(format!(
                    "the doorway at ({:.1}, {:.1}){on}{by}",
                    place.position.x, place.position.y
                ));
            }
        }
        Self {
            names,
            exits: layout.exits.iter().map(|exit| exit.area.clone()).collect(),
            doorways: RTree::bulk_load(doorways),
        }
    }

    fn nearest(&self, point: Point) -> Option<usize> {
        let doorway = self.doorways.nearest_neighbor(point);
        let doorway =
            doorway.map(|doorway| (doorway.data, Euclidean.distance(doorway.geom(), &point)));
        let exits = self
            .exits
            .iter()
            .map(|area| Euclidean.distance(area, &point))
            .enumerate();
        let nearest = exits
            .chain(doorway)
            .min_by(|one, other| one.1.total_cmp(&other.1));
        nearest.map(|(place, _)| place)
    }

    fn passed_by(&self, step: Line) -> Option<usize> {
        if step.dx().hypot(step.dy()) > LONGEST_STEP {
            return None;
        }
        let near = self
            .doorways
            .locate_in_envelope_intersecting(step.envelope());
        near.filter(|doorway| doorway.geom().intersects(&step))
            .map(|doorway| doorway.data)
            .min()
    }
}

/// The crowd at one moment.
#[derive(Clone, Default)]
pub(super) struct Still {
    pub time: f64,
    pub queueing: usize,
    pub people: Vec<PersonState>,
}

impl Still {
    /// Becomes the run's present moment if more people queue in it, or if it is the first.
    pub fn keep_if_worse(&mut self, queueing: usize, run: &Run) {
        if queueing > self.queueing || self.people.is_empty() {
            let people = run.people().map(|(person, _)| person).collect();
            *self = Self {
                time: run.time(),
                queueing,
                people,
            };
        }
    }
}

/// Watches the queues of one run.
#[derive(Default)]
pub(super) struct QueueWatch {
    looks: usize,
    departures_seen: usize,
    people: HashMap<u64, Waiter>,
    /// By place.
    queues: BTreeMap<usize, Queue>,
    /// How many queued at the latest look.
    pub queueing: usize,
}

#[derive(Default)]
struct Waiter {
    position: Option<[f64; 2]>,
    was_slow: bool,
    /// The looks at which they queued since the last doorway.
    waits: Vec<Range<usize>>,
}

#[derive(Default)]
struct Queue {
    /// By look.
    lengths: Vec<usize>,
    /// In looks.
    longest_wait: usize,
}

impl Queue {
    fn add(&mut self, waits: Vec<Range<usize>>) {
        self.longest_wait = self.longest_wait.max(waits.iter().map(Range::len).sum());
        for wait in waits {
            self.lengths.resize(self.lengths.len().max(wait.end), 0);
            self.lengths[wait]
                .iter_mut()
                .for_each(|length| *length += 1);
        }
    }
}

impl QueueWatch {
    /// Call it after every step.
    pub fn watch(&mut self, places: &Places, run: &Run) {
        for departure in &run.departures()[self.departures_seen..] {
            let waiter = self.people.remove(&departure.id).unwrap_or_default();
            self.queues
                .entry(departure.exit)
                .or_default()
                .add(waiter.waits);
        }
        self.departures_seen = run.departures().len();
        if run.time() + run.time_step() / 2.0 >= self.looks as f64 * INTERVAL {
            self.look(places, run);
        }
        if run.has_ended() {
            // Those who are left were waiting for whatever is nearest.
            for (_, waiter) in self.people.drain() {
                let nearest = waiter
                    .position
                    .and_then(|position| places.nearest(position.into()));
                nearest.into_iter().for_each(|place| {
                    self.queues
                        .entry(place)
                        .or_default()
                        .add(waiter.waits.clone())
                });
            }
        }
    }

    fn look(&mut self, places: &Places, run: &Run) {
        let mut held: HashMap<[i64; 2], Vec<u64>> = HashMap::new();
        for (person, _) in run.people() {
            let waiter = self.people.entry(person.id).or_default();
            let position = person.position.to_array();
            let before = waiter
                .position
                .replace(position)
                .filter(|_| !waiter.waits.is_empty());
            if let Some(place) =
                before.and_then(|before| places.passed_by(Line::new(before, position)))
            {
                self.queues
                    .entry(place)
                    .or_default()
                    .add(std::mem::take(&mut waiter.waits));
            }
            let wants_to_walk = person.heading.length_squared() > 0.0 && !person.pinned;
            let is_slow = wants_to_walk && person.velocity.dot(person.heading) < QUEUE_SPEED;
            // Whoever sets off is slow for a moment.
            if std::mem::replace(&mut waiter.was_slow, is_slow) && is_slow {
                let square = position.map(|metres| metres.floor() as i64);
                held.entry(square).or_default().push(person.id);
            }
        }
        let mut queueing = 0;
        for ([x, y], ids) in &held {
            let around =
                (0..9).filter_map(|index| held.get(&[x + index % 3 - 1, y + index / 3 - 1]));
            if around.map(Vec::len).sum::<usize>() < SHORTEST_QUEUE {
                continue;
            }
            queueing += ids.len();
            for id in ids {
                let waits = &mut self.people.entry(*id).or_default().waits;
                match waits.last_mut().filter(|wait| wait.end == self.looks) {
                    Some(wait) => wait.end += 1,
                    None => waits.push(self.looks..self.looks + 1),
                }
            }
        }
        self.queueing = queueing;
        self.looks += 1;
    }
}

/// The queues of all runs. Its sums are whole numbers, so their order changes nothing.
#[derive(Default)]
pub(super) struct Queues {
    runs: usize,
    by_place: BTreeMap<usize, Sums>,
}

/// Over the runs that had a queue at one place. Times are in looks.
#[derive(Default)]
struct Sums {
    runs: usize,
    duration: usize,
    most_people: usize,
    longest_wait: usize,
    all_waits: usize,
}

impl Queues {
    /// Adds a run that has ended.
    pub fn add(&mut self, watch: &QueueWatch) {
        self.runs += 1;
        for (place, queue) in &watch.queues {
            let duration = queue
                .lengths
                .iter()
                .filter(|length| **length >= SHORTEST_QUEUE)
                .count();
            if duration as f64 * INTERVAL > QUEUE_TIME[0] {
                let sums = self.by_place.entry(*place).or_default();
                sums.runs += 1;
                sums.duration += duration;
                sums.most_people += queue.lengths.iter().max().unwrap_or(&0);
                sums.longest_wait += queue.longest_wait;
                sums.all_waits += queue.lengths.iter().sum::<usize>();
            }
        }
    }

    /// A sentence for each of the places where most time is lost.
    pub fn in_words(&self, places: &Places) -> Vec<String> {
        let mut worst = Vec::from_iter(&self.by_place);
        worst.sort_by_key(|(_, sums)| std::cmp::Reverse(sums.all_waits));
        let sentence = |(place, sums): &(&usize, &Sums)| {
            let mean = |sum: usize| sum as f64 / sums.runs as f64;
            let share = match sums.runs == self.runs {
                true => String::new(),
                false => format!(", in {} of {} runs", sums.runs, self.runs),
            };
            format!(
                "People queue for {} during {:.0}\u{a0}s{share}: up to {:.0} at once, and the longest wait is {:.0}\u{a0}s.",
                places.names[**place],
                mean(sums.duration) * INTERVAL,
                mean(sums.most_people),
                mean(sums.longest_wait) * INTERVAL
            )
        };
        let mut sentences = Vec::from_iter(worst.iter().take(MOST_NAMED).map(sentence));
        match worst.len().saturating_sub(MOST_NAMED) {
            0 if worst.is_empty() => sentences.push(format!(
                "No queue lasts more than {}\u{a0}s.",
                QUEUE_TIME[0]
            )),
            0 => {}
            1 => sentences.push("Less time is lost in one other queue.".to_owned()),
            more => sentences.push(format!("Less time is lost in {more} other queues.")),
        }
        sentences
    }
}
