//! Who crossed which line and left by which exit, and when.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use sfm_core::{DVec2, PersonState};

use crate::geometry::Segment;
use crate::network::NONE;
use crate::setup::{Counter, Setup};

/// One person's leaving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Departure {
    /// The person's id.
    pub id: u64,
    /// The index of their group in the layout.
    pub group: usize,
    /// The index of the exit in the layout.
    pub exit: usize,
    /// When their centre passed its door or entered its area, in s.
    pub time: f64,
}

#[derive(Debug)]
pub(super) struct Tally {
    pub departures: Vec<Departure>,
    /// The times of first crossings, by line and by door.
    pub lines: Vec<Vec<f64>>,
    pub doors: Vec<Vec<f64>>,
    /// By exit, the last doorway of each who took it; [`NONE`] for someone who passed none.
    pub approaches: Vec<BTreeSet<u32>>,
    /// By person.
    pub last_doorway: FxHashMap<u64, u32>,
    counted: FxHashSet<(u64, Counter)>,
}

/// A crossing of an exit's border.
pub(super) struct Entry {
    pub exit: usize,
    pub time: f64,
    /// Straight in.
    pub direction: DVec2,
}

impl Tally {
    pub fn new(setup: &Setup) -> Self {
        let layout = &setup.layout;
        Self {
            departures: Vec::new(),
            lines: vec![Vec::new(); layout.lines.len()],
            doors: vec![Vec::new(); layout.doors.len()],
            approaches: vec![BTreeSet::new(); layout.exits.len()],
            last_doorway: FxHashMap::default(),
            counted: FxHashSet::default(),
        }
    }

    /// Looks at the step of `dt` s that ended at `time`, and returns the exit entered in it.
    #[inline]
    pub fn observe(
        &mut self,
        setup: &Setup,
        person: &PersonState,
        time: f64,
        dt: f64,
    ) -> Option<Entry> {
        // The single-precision offset can leave a hairline between two steps; overlap them.
        let moved = Segment::new(
            person.position - person.velocity * (dt + 1e-4),
            person.position,
        );
        let mut first: Option<Entry> = None;
        for (counter, line, share) in setup.tripwires.crossed_by(moved) {
            let time = time - (1.0 - share) * dt;
            let times = match counter {
                Counter::Line(index) => &mut self.lines[index as usize],
                Counter::Door(index) => &mut self.doors[index as usize],
                Counter::Exit(index) => {
                    let (exit, direction) = (index as usize, line.normal());
                    let is_first = first
                        .as_ref()
                        .is_none_or(|first| (time, exit) < (first.time, first.exit));
                    if is_first
                        && direction.dot(person.velocity) > 0.0
                        && setup.layout.exits[exit].schedule.is_open(time)
                    {
                        first = Some(Entry {
                            exit,
                            time,
                            direction,
                        });
                    }
                    continue;
                }
            };
            times.extend(self.counted.insert((person.id, counter)).then_some(time));
        }
        first
    }

    /// For when the openings are numbered anew.
    pub fn forget_doorways(&mut self) {
        self.last_doorway.clear();
        self.approaches.fill(BTreeSet::from([NONE]));
    }

    pub fn depart(&mut self, departure: Departure) {
        self.approaches[departure.exit]
            .insert(self.last_doorway.remove(&departure.id).unwrap_or(NONE));
        self.departures.push(departure);
    }
}
