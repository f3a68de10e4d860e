use ndarray::{aview2, s};
use sfm_core::{ABSENT, Block, Encounters, ForceModel, Forces, LANES, Lanes};

/// What one person sensed at one step. The fields are those of a [`Block`].
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "Block documents them")]
pub struct Observation {
    pub step: u64,
    pub id: u32,
    pub velocity: [f32; 2],
    pub heading: [f32; 2],
    pub desired_speed: f32,
    pub mass: f32,
    pub radius: f32,
    pub people: Vec<Encounter>,
    pub walls: Vec<Encounter>,
}

/// One neighbour or point of a wall. The fields are those of [`Encounters`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "Encounters documents them")]
pub struct Encounter {
    pub gap: f32,
    pub normal: [f32; 2],
    pub relative_velocity: [f32; 2],
    pub radius: f32,
    pub opposition: f32,
}

impl Encounter {
    const NOBODY: Self = Self {
        gap: ABSENT,
        normal: [0.0; 2],
        relative_velocity: [0.0; 2],
        radius: 0.0,
        opposition: 0.0,
    };

    /// The speed at which the two slide past each other, in m/s.
    pub fn sliding(&self) -> f32 {
        (self.normal[0] * self.relative_velocity[1] - self.normal[1] * self.relative_velocity[0])
            .abs()
    }
}

impl Observation {
    pub(super) fn of(block: &Block<'_>, lane: usize) -> Self {
        let pair = |lanes: &[Lanes; 2]| [lanes[0][lane], lanes[1][lane]];
        let met = |rows: &[Encounters]| {
            let present = rows.iter().filter(|row| row.gap[lane] < ABSENT);
            let encounter = |row: &Encounters| Encounter {
                gap: row.gap[lane],
                normal: pair(&row.normal),
                relative_velocity: pair(&row.relative_velocity),
                radius: row.radius[lane],
                opposition: row.opposition[lane],
            };
            present.map(encounter).collect()
        };
        Self {
            step: block.step,
            id: block.id[lane],
            velocity: pair(block.velocity),
            heading: pair(block.heading),
            desired_speed: block.desired_speed[lane],
            mass: block.mass[lane],
            radius: block.radius[lane],
            people: met(block.people),
            walls: met(block.walls),
        }
    }

    /// Packs `observations` into blocks, in order, and collects what `read` gives for their lanes.
    pub fn map_blocks<T>(observations: &[Self], read: impl Fn(&Block<'_>) -> [T; LANES]) -> Vec<T> {
        let read_chunk = |chunk: &[Self]| {
            let person = |lane: usize| &chunk[lane % chunk.len()];
            let block = Block {
                step: chunk[0].step,
                present: u16::MAX >> (LANES - chunk.len()),
                id: &std::array::from_fn(|lane| person(lane).id),
                positions: Default::default(),
                velocity: &pairs(|lane| person(lane).velocity),
                heading: &pairs(|lane| person(lane).heading),
                desired_speed: &std::array::from_fn(|lane| person(lane).desired_speed),
                mass: &std::array::from_fn(|lane| person(lane).mass),
                radius: &std::array::from_fn(|lane| person(lane).radius),
                people: &rows(std::array::from_fn(|lane| &person(lane).people[..])),
                walls: &rows(std::array::from_fn(|lane| &person(lane).walls[..])),
            };
            read(&block).into_iter().take(chunk.len())
        };
        observations.chunks(LANES).flat_map(read_chunk).collect()
    }
}

fn pairs(of: impl Fn(usize) -> [f32; 2]) -> [Lanes; 2] {
    [0, 1].map(|axis| std::array::from_fn(|lane| of(lane)[axis]))
}

fn rows(lists: [&[Encounter]; LANES]) -> Vec<Encounters> {
    let row = |index: usize| {
        let met = lists.map(|list| list.get(index).copied().unwrap_or(Encounter::NOBODY));
        Encounters {
            gap: met.map(|other| other.gap),
            normal: pairs(|lane| met[lane].normal),
            relative_velocity: pairs(|lane| met[lane].relative_velocity),
            radius: met.map(|other| other.radius),
            opposition: met.map(|other| other.opposition),
        }
    };
    (0..lists.iter().map(|list| list.len()).max().unwrap_or(0))
        .map(row)
        .collect()
}

/// The x and y of the force, in N, that `model` gives for each observation.
pub fn replay(model: &dyn ForceModel, observations: &[Observation]) -> Vec<[f64; 2]> {
    Observation::map_blocks(observations, |block| {
        let mut forces = Forces::default();
        model.forces(block, &mut forces);
        std::array::from_fn(|lane| [forces.x[lane].into(), forces.y[lane].into()])
    })
}

/// R² of `learned` forces against the `truth`, along x and y, unless a force is not finite.
pub fn force_r_squared(truth: &[[f64; 2]], learned: &[[f64; 2]]) -> Option<[f64; 2]> {
    let along = |axis: usize| {
        let [truth, learned] =
            [truth, learned].map(|forces| aview2(forces).slice_move(s![.., axis..=axis]));
        learn_core::metrics::r_squared(truth, learned).ok()
    };
    Some([along(0)?, along(1)?])
}
