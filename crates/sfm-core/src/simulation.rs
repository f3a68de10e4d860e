use std::sync::{Arc, OnceLock};

use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::{BlockState, Engine, Outcome, Scene, lanes_in, read, write};
use crate::error::{Error, check};
use crate::{
    ForceModel, Intent, LANES, MAX_EXTENT, MAX_PEOPLE, MAX_SPEED, Neighbours, Period, Person,
    PersonState, RigidMove, Settings, WallId, Walls,
};

/// Lists are rebuilt at least this often, in s, since they hold who can see whom and their headings.
const LIST_LIFETIME: f64 = 0.4;

/// A crowd on a floor. Each person carries a `Tag` of yours, such as their destination.
///
/// Large crowds are stepped on the current [`rayon`] pool. Once its buffers have grown to the
/// crowd, a step allocates nothing.
pub struct Simulation<Tag = ()> {
    scene: Scene,
    engine: Engine,
    /// By place, like the lanes of the blocks.
    tags: Vec<Tag>,

    first_position: Option<DVec2>,
    /// By id. It is made when somebody is looked up, and lasts until people are sorted again.
    places: OnceLock<FxHashMap<u64, usize>>,
    added: u64,
    removed: u64,
    /// The id, the place and the side of each crossing of a seam that has not been taken.
    crossings: Vec<(u64, usize, usize)>,
    steps: u64,
    rebuild_at: u64,
    totals: Outcome,
}

impl<Tag: Copy + Send + Sync> Simulation<Tag> {
    /// An empty floor. Fails if a setting or the model's reach is out of range.
    pub fn new(
        walls: Arc<Walls>,
        model: Arc<dyn ForceModel>,
        settings: Settings,
    ) -> Result<Self, Error> {
        Ok(Self {
            scene: Scene::new(walls, model, settings)?,
            engine: Engine::new(),
            tags: Vec::new(),

            first_position: None,
            places: OnceLock::new(),
            added: 0,
            removed: 0,
            crossings: Vec::new(),
            steps: 0,
            rebuild_at: 0,
            totals: Outcome::default(),
        })
    }

    /// Adds a person, who stands until steered, and returns their id. Put the centre on the floor:
    /// it stays on the side of every wall on which it starts.
    pub fn add(&mut self, person: Person, tag: Tag) -> Result<u64, Error> {
        person.check()?;
        check("x", person.position.x, -1e8..=1e8)?;
        check("y", person.position.y, -1e8..=1e8)?;
        let is_empty = self.count() == 0;
        self.first_position.take_if(|_| is_empty);
        let first = *self.first_position.get_or_insert(person.position);
        check(
            "the crowd's extent in m",
            (person.position - first).abs().max_element(),
            0.0..=MAX_EXTENT,
        )?;
        check(
            "the number of people",
            (self.count() + 1) as f64,
            1.0..=MAX_PEOPLE as f64,
        )?;
        self.scene.admit(person.radius)?;

        // The places of those who were removed are freed by sorting.
        if self.tags.len() >= MAX_PEOPLE {
            self.rebuild();
        }
        if let Some(places) = self.places.get_mut() {
            places.insert(self.added, self.tags.len());
        }
        let (index, lane) = (self.tags.len() / LANES, self.tags.len() % LANES);
        self.engine
            .blocks
            .resize_with(index + 1, BlockState::default);
        let block = &mut self.engine.blocks[index];
        block.anchor[lane] = person.position;
        write(&mut block.velocity, lane, person.velocity);
        block.radius[lane] = person.radius as f32;
        block.full_radius[lane] = person.radius as f32;
        block.mass[lane] = person.mass as f32;
        block.pressure[lane] = 0.0;
        block.top_speed[lane] = MAX_SPEED as f32;
        (block.id[lane], block.id_high[lane]) = (self.added as u32, (self.added >> 32) as u16);
        block.present |= 1 << lane;
        self.tags.push(tag);
        self.rebuild_at = self.steps;
        self.added += 1;
        Ok(self.added - 1)
    }

    /// Takes a person off the floor, and returns their tag. None if they are not on it.
    pub fn remove(&mut self, id: u64) -> Option<Tag> {
        let place = self.place_of(id)?;
        self.engine.remove(place);
        self.removed += 1;
        Some(self.tags[place])
    }

    /// A person with their tag, if they are on the floor.
    pub fn person(&self, id: u64) -> Option<(PersonState, &Tag)> {
        let place = self.place_of(id)?;
        let block = &self.engine.blocks[place / LANES];
        Some((
            state_of(block, place % LANES, &self.scene.walls.period()),
            &self.tags[place],
        ))
    }

    /// A person's tag, if they are on the floor.
    pub fn tag_mut(&mut self, id: u64) -> Option<&mut Tag> {
        self.place_of(id).map(|place| &mut self.tags[place])
    }

    /// Turns a person into a fixed obstacle, if they are on the floor.
    pub fn pin(&mut self, id: u64) {
        if let Some(place) = self.place_of(id) {
            self.engine.blocks[place / LANES].pinned |= 1 << (place % LANES);
        }
    }

    /// Changes a person's radius as [`Intent::with_radius`] does, if they are on the floor.
    pub fn set_radius(&mut self, id: u64, radius: f64) {
        if let Some(place) = self.place_of(id) {
            self.engine.blocks[place / LANES].set_radius(place % LANES, radius);
        }
    }

    /// Puts up a wall without thickness along `line`, such as a door that closes. People stay on
    /// the side of it on which their centre is. Fails if a coordinate is out of range.
    pub fn add_wall(&mut self, line: &[DVec2]) -> Result<WallId, Error> {
        self.rebuild_at = self.steps;
        self.scene.add_wall(line)
    }

    /// Takes down a wall that was added. Returns whether it was still there.
    pub fn remove_wall(&mut self, wall: WallId) -> bool {
        self.rebuild_at = self.steps;
        self.scene.remove_wall(wall)
    }

    /// Tells `on_crossing` of each who has been carried over a [seam](crate::WallsBuilder::seam) since
    /// the last call: their id, their tag, the side that they left, and the move.
    pub fn take_crossings(
        &mut self,
        mut on_crossing: impl FnMut(u64, &mut Tag, usize, &RigidMove),
    ) {
        for (id, place, side) in self.crossings.drain(..) {
            on_crossing(
                id,
                &mut self.tags[place],
                side,
                &self.scene.walls.seams[side].onward,
            );
        }
    }

    /// Asks everybody what they want, in parallel for a large crowd.
    pub fn steer(&mut self, decide: impl Fn(&PersonState, &mut Tag) -> Intent + Sync) {
        self.steer_among(|person, _, tag| decide(person, tag));
    }

    /// As [`steer`](Self::steer), for people who look at those around them.
    pub fn steer_among(
        &mut self,
        decide: impl Fn(&PersonState, Neighbours<'_>, &mut Tag) -> Intent + Sync,
    ) {
        let (period, parallel) = (self.scene.walls.period(), self.engine.is_parallel());
        let (blocks, surroundings) = self.engine.with_surroundings(&self.scene);
        let steer_block = |(index, (block, tags)): (usize, (&mut BlockState, &mut [Tag]))| {
            (block.watched, block.braced) = (0, 0);
            for lane in lanes_in(block.present) {
                let person = state_of(block, lane, &period);
                let neighbours = surroundings.of(index * LANES + lane, person.radius);
                let intent = decide(&person, neighbours, &mut tags[lane]);
                write(&mut block.heading, lane, intent.heading);
                block.desired_speed[lane] = intent.speed as f32;
                block.top_speed[lane] = intent.top_speed.unwrap_or(MAX_SPEED) as f32;
                block.watched |= u16::from(intent.watched) << lane;
                block.braced |= u16::from(intent.braced) << lane;
                if let Some(radius) = intent.radius {
                    block.set_radius(lane, radius);
                }
            }
        };
        if parallel {
            let chunks = blocks.par_iter_mut().zip(self.tags.par_chunks_mut(LANES));
            chunks.enumerate().for_each(steer_block);
        } else {
            let chunks = blocks.iter_mut().zip(self.tags.chunks_mut(LANES));
            chunks.enumerate().for_each(steer_block);
        }
    }

    /// Advances by one time step. Fails if the model gives a force that is not finite; that person
    /// is left where they were.
    pub fn step(&mut self) -> Result<(), Error> {
        if self.steps >= self.rebuild_at {
            self.rebuild();
        }
        let outcome = self.engine.step(&self.scene, self.steps);
        self.steps += 1;
        self.totals.merge(outcome);
        if Engine::has_outrun_lists(&outcome) {
            self.rebuild_at = self.steps;
        }
        outcome.not_finite.map_or(Ok(()), |place| {
            let block = &self.engine.blocks[place / LANES];
            let DVec2 { x, y } = block.position(place % LANES);
            Err(Error::ForceNotFinite {
                person: block.id(place % LANES),
                x,
                y,
                time: self.time(),
            })
        })
    }

    /// Everybody on the floor, in an order that follows their positions.
    pub fn people(&self) -> impl Iterator<Item = (PersonState, &Tag)> {
        self.select(|block| block.present)
    }

    /// The same people, with their tags to be changed.
    pub fn people_mut(&mut self) -> impl Iterator<Item = (PersonState, &mut Tag)> {
        let (period, blocks) = (self.scene.walls.period(), &self.engine.blocks);
        self.tags
            .iter_mut()
            .enumerate()
            .filter_map(move |(place, tag)| {
                let (index, lane) = (place / LANES, place % LANES);
                (blocks[index].present >> lane & 1 == 1)
                    .then(|| (state_of(&blocks[index], lane, &period), tag))
            })
    }

    /// Those whose [`Intent`] is [watched](Intent::watched).
    pub fn watched(&self) -> impl Iterator<Item = (PersonState, &Tag)> {
        self.select(|block| block.present & block.watched)
    }

    /// The number of people on the floor.
    pub fn count(&self) -> usize {
        (self.added - self.removed) as usize
    }

    /// The simulated time, in s.
    pub fn time(&self) -> f64 {
        self.steps as f64 * self.scene.settings.time_step
    }

    /// The highest pressure on anybody in the last step, in N/m.
    pub fn peak_pressure(&self) -> f64 {
        let pressures = |block: &BlockState| {
            lanes_in(block.present)
                .map(|lane| block.pressure[lane])
                .fold(0.0, f32::max)
        };
        self.engine
            .blocks
            .iter()
            .map(pressures)
            .fold(0.0, f32::max)
            .into()
    }

    /// How often a centre had to be stopped at a wall because the forces did not hold it.
    pub fn wall_stops(&self) -> u64 {
        self.totals.wall_stops
    }

    /// The share of a learned law's calls that lay outside the range it was trained on.
    pub fn out_of_range(&self) -> f64 {
        self.totals.out_of_range as f64 / self.totals.calls.max(1) as f64
    }

    /// Frees the memory that only stepping needs, which is most of it. The next step takes it again.
    pub fn shrink(&mut self) {
        self.engine.release();
        self.rebuild_at = self.steps;
    }

    fn rebuild(&mut self) {
        self.scene.refresh_grid();
        self.places.take();
        let order = self.engine.rebuild(&self.scene, &mut self.crossings);
        reorder(&mut self.tags, order);
        self.rebuild_at = self.steps + (LIST_LIFETIME / self.scene.settings.time_step) as u64;
    }

    fn place_of(&self, id: u64) -> Option<usize> {
        let blocks = &self.engine.blocks;
        let is_present = |&place: &usize| blocks[place / LANES].present >> (place % LANES) & 1 == 1;
        let with_id = |place: usize| (blocks[place / LANES].id(place % LANES), place);
        let places = self
            .places
            .get_or_init(|| (0..self.tags.len()).map(with_id).collect());
        places.get(&id).copied().filter(is_present)
    }

    fn select(
        &self,
        chosen: impl Fn(&BlockState) -> u16,
    ) -> impl Iterator<Item = (PersonState, &Tag)> {
        let period = self.scene.walls.period();
        self.engine
            .blocks
            .iter()
            .enumerate()
            .flat_map(move |(index, block)| {
                lanes_in(chosen(block)).map(move |lane| {
                    (
                        state_of(block, lane, &period),
                        &self.tags[index * LANES + lane],
                    )
                })
            })
    }
}

#[inline]
fn state_of(block: &BlockState, lane: usize, period: &Period) -> PersonState {
    PersonState {
        id: block.id(lane),
        position: period.wrap(block.position(lane)),
        velocity: read(&block.velocity, lane),
        heading: read(&block.heading, lane),
        radius: block.radius[lane].into(),
        pressure: block.pressure[lane].into(),
        pinned: block.pinned >> lane & 1 == 1,
    }
}

/// Keeps the items that `order` lists, in that order. A second buffer would be a ninth of a run's memory.
fn reorder<T: Copy>(items: &mut Vec<T>, order: &[u32]) {
    let mut is_needed = vec![false; items.len()];
    order.iter().for_each(|&old| is_needed[old as usize] = true);
    let mut is_filled = vec![false; order.len()];
    // Each move frees the place that it took from. Chains begin where nothing is lost; the rest are cycles.
    let chains = (0..order.len()).filter(|&place| !is_needed[place]);
    for start in chains.chain(0..order.len()) {
        let (first, mut place) = (items[start], start);
        while is_filled.get(place) == Some(&false) {
            let old = order[place] as usize;
            items[place] = if old == start { first } else { items[old] };
            (is_filled[place], place) = (true, old);
        }
    }
    items.truncate(order.len());
}
