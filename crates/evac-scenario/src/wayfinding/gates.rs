//! What goes on at each opening: who passes, how fast they may, and whose turn it is.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::hand_calculation;
use crate::network::{Network, Portal};

/// People judge a gate's flow over about this long, in s.
const MEMORY: f64 = 10.0;
/// A gate that nobody has passed for this long, in s, though somebody wants to, looks blocked.
const BLOCKED: f64 = 4.0;
/// Asking to pass holds for this long, in s, since those who queue are not steered at every tick.
const ASKING: f64 = 0.25;
/// The flow of this many seconds may be made up for later.
const ARREARS: f64 = 2.0;
/// Through a gate narrower than this, in m, two streams take turns.
const SINGLE_FILE: f64 = 1.15;
/// The length of a turn, in s.
const TURN: f64 = 15.0;
/// For this long after two streams met at a gate, in s, people there expect oncomers.
const TWO_WAY: f64 = 10.0;

/// Somebody's passing of a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Crossing {
    pub person: u64,
    pub portal: u32,
    /// Whether they were pushed back through it.
    pub is_undone: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Gate {
    /// The people per second who are let through; infinite if there is no limit.
    limit: f64,
    /// What people expect it to pass before they have seen it, per second.
    expected: f64,
    /// How many more have passed than the limit allows.
    excess: f64,
    /// Whether somebody has just asked to pass, in each direction, and until when that holds.
    asked: [AtomicBool; 2],
    wanted_until: [f64; 2],
    /// The direction that has its turn, and since when.
    turn: (usize, f64),
    last_met: f64,
    /// For how long nobody has passed, though somebody may and wants to, in s.
    pub idle: f64,
    recent_flow: f64,
    pub people: usize,
    most: usize,
    pub first: f64,
    pub last: f64,
    /// For how long somebody was about to pass, in s.
    pub busy: f64,
}

#[derive(Debug)]
pub(crate) struct Gates {
    /// By opening.
    gates: Vec<Gate>,
    time: f64,
}

impl Gates {
    pub fn new(network: &Network, specific_flow: Option<f64>) -> Self {
        let gates = network.openings.iter().map(|opening| {
            let effective = hand_calculation::effective_width(opening.width);
            let limits = opening
                .max_flow
                .into_iter()
                .chain(specific_flow.map(|flow| flow * effective));
            let limit = limits.fold(f64::INFINITY, f64::min);
            let expected = if limit.is_finite() {
                limit
            } else {
                hand_calculation::flow(opening.width)
            };
            Gate {
                limit,
                expected,
                last_met: f64::NEG_INFINITY,
                ..Gate::default()
            }
        });
        Self {
            gates: gates.collect(),
            time: 0.0,
        }
    }

    #[inline]
    pub fn get(&self, opening: u32) -> &Gate {
        &self.gates[opening as usize]
    }

    /// Takes in the crossings and wishes since the last call.
    pub fn update(&mut self, network: &Network, crossings: &[Crossing], time: f64) {
        let elapsed = time - std::mem::replace(&mut self.time, time);
        for crossing in crossings {
            let portal = network.portal(crossing.portal);
            let gate = &mut self.gates[portal.opening as usize];
            let count = if crossing.is_undone { -1 } else { 1 };
            // Where a zone or a flight slows people, the limit falls too.
            let factors = [portal.from, portal.to]
                .map(|cell| network.flow_factor(cell, portal.span.normal()));
            gate.excess += f64::from(count) / factors[0].min(factors[1]).min(1.0);
            gate.recent_flow += f64::from(count) / MEMORY;
            gate.first = if gate.people == 0 { time } else { gate.first };
            gate.people = gate.people.saturating_add_signed(count as isize);
            // Somebody who is jostled to and fro has not passed again.
            if gate.people > gate.most {
                (gate.most, gate.last) = (gate.people, time);
            }
            gate.idle = 0.0;
        }
        for (gate, opening) in self.gates.iter_mut().zip(&network.openings) {
            gate.recent_flow *= 1.0 - elapsed / MEMORY;
            let wanted = [0, 1].map(|side| {
                if std::mem::take(gate.asked[side].get_mut()) {
                    gate.wanted_until[side] = time + ASKING;
                }
                time < gate.wanted_until[side]
            });
            // A queue makes up for the moments in which nobody happened to pass.
            let arrears = if wanted == [false; 2] {
                0.0
            } else {
                (ARREARS * gate.limit).clamp(2.0, 1e6)
            };
            gate.excess = (gate.excess - (gate.limit * elapsed).min(1e9)).max(-arrears);
            if wanted == [false; 2] {
                continue;
            }
            gate.busy += elapsed;
            gate.idle += if gate.excess <= 0.0 { elapsed } else { 0.0 };
            if wanted == [true; 2] && opening.width < SINGLE_FILE {
                gate.last_met = time;
            }
            let (side, since) = gate.turn;
            if wanted[1 - side] && (!wanted[side] || time - since > TURN) {
                gate.turn = (1 - side, time);
            } else if !wanted[1 - side] {
                gate.turn.1 = time;
            }
        }
    }

    /// Whether people near a gate expect oncomers in single file.
    #[inline]
    pub fn is_two_way(&self, opening: u32) -> bool {
        self.time - self.get(opening).last_met < TWO_WAY
    }

    /// Whether a portal is a gate that others have passed, and leads against their stream.
    pub fn is_against(&self, network: &Network, portal: &Portal) -> bool {
        let gate = self.gates.get(portal.opening as usize);
        gate.is_some_and(|gate| gate.people > 0 && gate.turn.0 != side_of(network, portal))
    }

    /// Notes that somebody is about to cross a gate. Returns whether it is their turn.
    #[inline]
    pub fn ask(&self, network: &Network, portal: &Portal) -> bool {
        let (gate, side) = (self.get(portal.opening), side_of(network, portal));
        // Reading first keeps the threads from fighting over the cache line.
        if !gate.asked[side].load(Ordering::Relaxed) {
            gate.asked[side].store(true, Ordering::Relaxed);
        }
        gate.turn.0 == side || gate.last_met < self.time
    }
}

/// Which of its opening's two directions a portal is.
#[inline]
fn side_of(network: &Network, portal: &Portal) -> usize {
    usize::from(
        network.openings[portal.opening as usize]
            .span
            .along()
            .dot(portal.span.along())
            < 0.0,
    )
}

impl Gate {
    /// The factor on the speed of those about to pass that holds the flow to the limit. The first
    /// few who come together are not held up.
    #[inline]
    pub fn throttle(&self) -> f64 {
        let band = (0.6 * self.limit).clamp(0.6, 1e9);
        (1.0 - (self.excess - 0.4) / band).clamp(0.0, 1.0)
    }

    /// In people per second.
    pub fn capacity(&self) -> f64 {
        self.expected.max(self.recent_flow.min(self.limit))
    }

    /// How long people expect it to stay blocked, in s.
    pub fn blockage(&self) -> f64 {
        3.0 * (self.idle - BLOCKED).max(0.0)
    }
}
