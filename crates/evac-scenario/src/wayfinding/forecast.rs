//! When those who are on their way will be through each gate, if they keep to their routes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Gates, Routes};
use crate::network::{NONE, Network};

/// Nobody is followed further along their route than this, in m.
const HORIZON: f64 = 150.0;

#[derive(Debug, Default)]
pub(crate) struct Forecast {
    /// By opening.
    queues: Vec<Queue>,
}

#[derive(Clone, Debug, Default)]
struct Queue {
    /// For each person in order: in how many seconds they arrive, and the gate is free again.
    passages: Vec<(f32, f32)>,
    /// The wait that has been added since, by people who changed their route, in s.
    change: f64,
}

/// One person's part in a forecast.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trip {
    pub link: u32,
    /// Of the route, in m of level floor.
    pub length: f64,
    pub speed: f64,
    /// Of the person, in m.
    pub elevation: f32,
}

/// The gate at which somebody will wait longest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Holdup {
    pub opening: u32,
    /// In s.
    pub wait: f64,
}

impl Forecast {
    /// Plays the trips through the gates, first come first served. Each stands for `weight` people.
    pub fn update(
        &mut self,
        network: &Network,
        routes: &Routes,
        gates: &Gates,
        trips: &[Trip],
        weight: f64,
    ) -> Vec<Holdup> {
        self.queues
            .resize_with(network.openings.len(), Queue::default);
        for queue in &mut self.queues {
            queue.passages.clear();
            queue.change = 0.0;
        }
        let mut holdups = vec![
            Holdup {
                opening: NONE,
                wait: 0.0
            };
            trips.len()
        ];
        let arrival = |index: u32, link: u32, time: f64, length: f64| {
            let gate = routes.get(link)?.gate;
            let time = time
                + (length - routes.get(gate)?.remaining).max(0.0) / trips[index as usize].speed;
            Some(Reverse(((time as f32).to_bits(), index, gate)))
        };
        let firsts = (0..)
            .zip(trips)
            .filter_map(|(index, trip)| arrival(index, trip.link, 0.0, trip.length));
        let mut events = BinaryHeap::from_iter(firsts);
        while let Some(Reverse((bits, index, link))) = events.pop() {
            let (time, Some(link)) = (f32::from_bits(bits), routes.get(link)) else {
                continue;
            };
            if !network.is_in_ken(network.portal(link.portal), trips[index as usize].elevation) {
                continue;
            }
            let opening = network.portal(link.portal).opening;
            let (gate, passages) = (
                gates.get(opening),
                &mut self.queues[opening as usize].passages,
            );
            let through = passages
                .last()
                .map_or(gate.blockage() as f32, |last| last.1)
                .max(time);
            passages.push((time, through + (weight / gate.capacity()) as f32));
            if f64::from(through - time) > holdups[index as usize].wait {
                holdups[index as usize] = Holdup {
                    opening,
                    wait: f64::from(through - time),
                };
            }
            if trips[index as usize].length - link.remaining < HORIZON {
                events.extend(arrival(index, link.next, through.into(), link.remaining));
            }
        }
        holdups
    }

    /// When somebody is through who comes to an opening in `time` s.
    #[inline]
    pub fn through(&self, gates: &Gates, opening: u32, time: f64) -> f64 {
        let Some(queue) = self.queues.get(opening as usize) else {
            return time;
        };
        let ahead = queue
            .passages
            .partition_point(|passage| f64::from(passage.0) < time - 0.01);
        let free = ahead
            .checked_sub(1)
            .map_or(gates.get(opening).blockage(), |last| {
                queue.passages[last].1.into()
            });
        time.max(free + queue.change)
    }

    /// Whether nobody is bound for an opening.
    pub fn is_unused(&self, opening: u32) -> bool {
        self.queues
            .get(opening as usize)
            .is_none_or(|queue| queue.passages.is_empty() && queue.change == 0.0)
    }

    /// The time that a trip takes in s, and the part of it that lies beyond what the person knows of queues.
    pub fn duration(
        &self,
        network: &Network,
        routes: &Routes,
        gates: &Gates,
        trip: Trip,
    ) -> (f64, f64) {
        let (mut time, mut length, mut link) = (0.0, trip.length, trip.link);
        while let Some(gate) = routes.gate_from(link) {
            if !network.is_in_ken(network.portal(gate.portal), trip.elevation) {
                return (time + length / trip.speed, gate.remaining / trip.speed);
            }
            let arrival = time + (length - gate.remaining).max(0.0) / trip.speed;
            time = self.through(gates, network.portal(gate.portal).opening, arrival);
            (length, link) = (gate.remaining.min(length), gate.next);
        }
        (time + length / trip.speed, 0.0)
    }

    /// Adds people to the queues of a route, or takes them away.
    pub fn shift(
        &mut self,
        network: &Network,
        routes: &Routes,
        gates: &Gates,
        trip: Trip,
        people: f64,
    ) {
        let mut link = trip.link;
        while let Some(gate) = routes
            .gate_from(link)
            .filter(|gate| network.is_in_ken(network.portal(gate.portal), trip.elevation))
        {
            let opening = network.portal(gate.portal).opening;
            if let Some(queue) = self.queues.get_mut(opening as usize) {
                queue.change += people / gates.get(opening).capacity();
            }
            link = gate.next;
        }
    }
}
