//! A force model with all that others need to know of it.

use std::sync::Arc;

use crate::{ABSENT, Block, Encounters, ForceModel, Forces, LANES, Lanes, PairLaw, Positions};

/// The digest looks at this many blocks of people, each with this many neighbours and a wall.
const PROBES: usize = 256;
const NEIGHBOURS: usize = 3;

/// A force model under the name by which results know it. Cloning is cheap.
#[derive(Clone)]
pub struct Law {
    name: String,
    model: Arc<dyn ForceModel>,
}

impl Law {
    /// Names a model.
    pub fn new(name: impl Into<String>, model: Arc<dyn ForceModel>) -> Self {
        Self {
            name: name.into(),
            model,
        }
    }

    /// As given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its forces.
    pub fn model(&self) -> &Arc<dyn ForceModel> {
        &self.model
    }

    /// Its functions, if it is a sum over pairs.
    pub fn pairs(&self) -> Option<&dyn PairLaw> {
        self.model.pairs()
    }

    /// Whether its people see who comes the other way, and so can give way and take turns.
    pub fn looks_ahead(&self) -> bool {
        self.model.reach().opposition
    }

    /// A number that tells laws apart by what they do: the FNV-1a hash of the forces on 4,096
    /// people who walk, run and are crushed.
    pub fn digest(&self) -> u64 {
        let reach = self.model.reach();
        let mut count = 0_u32;
        let mut spread = |least: f32, most: f32| -> Lanes {
            std::array::from_fn(|_| {
                count += 1;
                let share = (count.wrapping_mul(count).wrapping_mul(0x9e37_79b9) >> 8) as f32
                    / (1 << 24) as f32;
                least + (most - least) * share
            })
        };
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for probe in 0..PROBES {
            let pace = (1 + probe % 8) as f32;
            let direction = |along: Lanes| [along, along.map(|x| (1.0 - x * x).sqrt())];
            let rows = Vec::from_iter((0..=NEIGHBOURS).map(|row| {
                let reach = if row < NEIGHBOURS {
                    reach.people
                } else {
                    reach.walls
                } as f32;
                Encounters {
                    gap: spread(-0.04 * pace, reach.min(ABSENT / 2.0)),
                    normal: direction(spread(-1.0, 1.0)),
                    relative_velocity: [spread(-pace, pace), spread(-pace, pace)],
                    radius: [if row < NEIGHBOURS { 0.2 } else { 0.0 }; LANES],
                    opposition: spread(0.0, 1.0),
                }
            }));
            let block = Block {
                step: 0,
                present: u16::MAX,
                id: &[0; LANES],
                positions: Positions::default(),
                velocity: &[spread(-pace, pace), spread(-pace, pace)],
                heading: &direction(spread(-1.0, 1.0)).map(|axis| axis.map(|value| -value)),
                desired_speed: &spread(0.0, pace),
                mass: &[80.0; LANES],
                radius: &spread(0.15, 0.35),
                people: &rows[..NEIGHBOURS],
                walls: &rows[NEIGHBOURS..],
            };
            let mut forces = Forces::default();
            self.model.forces(&block, &mut forces);
            for byte in forces
                .x
                .iter()
                .chain(&forces.y)
                .flat_map(|force| force.to_le_bytes())
            {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        }
        hash
    }
}

impl std::fmt::Debug for Law {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Law").field(&self.name).finish()
    }
}
