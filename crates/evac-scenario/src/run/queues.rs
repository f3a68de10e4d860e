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
    pub fn survey(
        &mut self,
        exits: usize,
        people: impl Iterator<Item = (usize, Way)>,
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
            for (_, entry) in queue {
                total += 1.0 / entry.max(seen_flow);
                *entry = total;
            }
        }
    }

    /// In s: the walk, or the wait for those who are nearer, whichever is longer.
    pub fn time_to_leave(&self, exit: usize, way: &Way, speed: f64) -> f64 {
        let queue = self.queues.get(exit).map_or(&[][..], Vec::as_slice);
        let ahead = queue.partition_point(|&(distance, _)| f64::from(distance) < way.distance);
        let wait = queue[..ahead]
            .last()
            .map_or(0.0, |&(_, wait)| f64::from(wait));
        wait.max(way.distance / speed)
    }
}
