//! How long the people already bound for each exit will take to get through.

use super::Departure;
use crate::routing::Way;

/// People expect this many per second to pass each metre of a passage.
const SPECIFIC_FLOW: f64 = 1.3;
/// They judge an exit's actual flow over this many seconds.
const MEMORY: f64 = 10.0;

#[derive(Debug, Default)]
pub(super) struct Queues {
    /// By exit, nearest first: a person's distance, and the time until they are through.
    queues: Vec<Vec<(f32, f32)>>,
}

impl Queues {
    /// `speed` is how fast people can get to an exit, in m/s.
    pub fn survey(
        &mut self,
        exits: usize,
        people: impl Iterator<Item = (usize, Way)>,
        speed: f64,
        departures: &[Departure],
        time: f64,
    ) {
        self.queues.resize_with(exits, Vec::new);
        self.queues.iter_mut().for_each(Vec::clear);
        for (exit, way) in people {
            self.queues[exit].push((way.distance as f32, (SPECIFIC_FLOW * way.neck) as f32));
        }
        let mut flows = vec![0.0; exits];
        for departure in departures
            .iter()
            .rev()
            .take_while(|departure| departure.time > time - MEMORY)
        {
            flows[departure.exit] += 1.0 / MEMORY as f32;
        }
        for (queue, seen_flow) in self.queues.iter_mut().zip(flows) {
            queue.sort_unstable_by_key(|&(distance, flow)| (distance.to_bits(), flow.to_bits()));
            let mut total = 0.0;
            for (distance, entry) in queue {
                // An exit stands idle until its next person arrives.
                total = f32::max(total, *distance / speed as f32) + 1.0 / entry.max(seen_flow);
                *entry = total;
            }
        }
    }

    /// In s: the walk, or the wait for those who are nearer, whichever is longer.
    pub fn time_to_leave(&self, exit: usize, way: &Way, speed: f64) -> f64 {
        let wait = self
            .ahead(exit, way)
            .last()
            .map_or(0.0, |&(_, wait)| f64::from(wait));
        wait.max(way.distance / speed)
    }

    /// From 0 at the head of the queue to 1 at its tail.
    pub fn place_in_queue(&self, exit: usize, way: &Way) -> f64 {
        (self.ahead(exit, way).len() + 1) as f64
            / self.queues.get(exit).map_or(1, Vec::len).max(1) as f64
    }

    fn ahead(&self, exit: usize, way: &Way) -> &[(f32, f32)] {
        let queue = self.queues.get(exit).map_or(&[][..], Vec::as_slice);
        &queue[..queue.partition_point(|&(distance, _)| f64::from(distance) < way.distance)]
    }
}
