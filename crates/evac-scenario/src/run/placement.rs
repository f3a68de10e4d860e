//! Drawing people, and finding each a place clear of the others.

use geo::{Area, BooleanOps, MultiPolygon};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use sfm_core::{DVec2, Person};

use super::agent::NO_EXIT;
use super::occupancy::Occupancy;
use crate::Error;

use crate::layout::{Build, Entrant, Goal, Group, Profile};
use crate::setup::Setup;
use crate::spec::Bounded;

/// Random places tried for one person before the area counts as crowded.
const ATTEMPTS: usize = 1000;
/// Given positions may overlap by this much, in m.
pub(super) const GIVEN_OVERLAP: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(super) struct Drawn {
    pub body: Person,
    pub desired_speed: f32,
    pub premovement: f32,
    /// Up and down in m/s, if they are given.
    pub stair_speeds: [Option<f32>; 2],
    pub build: Build,
    pub exit: u16,
}

impl Drawn {
    /// Somebody with the mean traits of a group.
    pub fn typical(group: &Group) -> Self {
        let mean = |of: fn(&Profile) -> &Bounded| {
            group
                .profiles
                .iter()
                .map(|profile| profile.share * of(profile).mean())
                .sum::<f64>()
        };
        Self {
            body: Person {
                radius: mean(|profile| &profile.radius),
                mass: mean(|profile| &profile.mass),
                ..Person::default()
            },
            desired_speed: mean(|profile| &profile.desired_speed) as f32,
            premovement: 0.0,
            stair_speeds: [None; 2],
            build: group.profiles[0].build,
            exit: NO_EXIT,
        }
    }

    /// With what is given of them in place of what was drawn.
    pub fn listed_as(self, entrant: &Entrant) -> Self {
        Self {
            body: Person {
                position: entrant.position,
                velocity: entrant.velocity,
                radius: entrant.radius.unwrap_or(self.body.radius),
                ..self.body
            },
            desired_speed: entrant
                .desired_speed
                .map_or(self.desired_speed, |speed| speed as f32),
            premovement: entrant
                .premovement
                .map_or(self.premovement, |time| time as f32),
            exit: entrant.exit.map_or(self.exit, |exit| exit as u16),
            ..self
        }
    }
}

/// Each group has a stream of its own, so that changing one leaves the others as they were.
pub(super) fn stream(seed: u64, group: usize) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(group as u64);
    rng
}

/// So many items in their exact shares, in random order.
fn in_shares<T: Copy>(
    count: usize,
    shares: impl Iterator<Item = (T, f64)>,
    rng: &mut ChaCha8Rng,
) -> Vec<T> {
    let (mut items, mut total) = (Vec::with_capacity(count), 0.0);
    for (item, share) in shares {
        total += share;
        items.resize((total * count as f64).round() as usize, item);
    }
    items.shuffle(rng);
    items
}

pub(super) fn draw_people(group: &Group, count: usize, rng: &mut ChaCha8Rng) -> Vec<Drawn> {
    let profiles = in_shares(
        count,
        group
            .profiles
            .iter()
            .map(|profile| (profile, profile.share)),
        rng,
    );
    let mut exits = match &group.goal {
        Goal::Exits(exits) => in_shares(
            count,
            exits.iter().map(|&(exit, share)| (exit as u16, share)),
            rng,
        ),
        _ => Vec::new(),
    };
    let draw = |profile: &Profile| Drawn {
        build: profile.build,
        exit: exits.pop().unwrap_or(NO_EXIT),
        body: Person {
            radius: profile.radius.draw(rng),
            mass: profile.mass.draw(rng),
            ..Person::default()
        },
        desired_speed: profile.desired_speed.draw(rng) as f32,
        premovement: profile.premovement.draw(rng) as f32,
        stair_speeds: profile
            .stair_speeds
            .map(|speed| speed.map(|speed| speed.draw(rng) as f32)),
    };
    profiles.into_iter().map(draw).collect()
}

/// Gives a position to everybody who is there from the start. `people` and `streams` are by group.
pub(super) fn place(
    setup: &Setup,
    people: &mut [Vec<Drawn>],
    streams: &mut [ChaCha8Rng],
) -> Result<(), Error> {
    let groups = &setup.layout.groups;
    let mut taken = Occupancy::new(setup, 0.0);
    let mut given: Vec<(&Group, usize)> = Vec::new();
    for (group, people) in groups.iter().zip(people.iter_mut()) {
        for (number, (&position, person)) in group.positions.iter().zip(people).enumerate() {
            if let Some(other) =
                taken.overlapping(position, group.smallest_radius() - GIVEN_OVERLAP)
            {
                let (other_group, other) = given[other];
                let cause = format!(
                    "the person at {} overlaps {}.positions.{other} at {}; move one of them",
                    setup.layout.show(position),
                    other_group.key,
                    setup.layout.show(other_group.positions[other])
                );
                return Err(Error::invalid_at(
                    format!("{}.positions.{number}", group.key),
                    position,
                    cause,
                ));
            }
            person.body.position = position;
            taken.insert(position, group.smallest_radius());
            given.push((group, number));
        }
    }
    taken.truncate(0);
    for (group, people) in groups.iter().zip(people.iter()) {
        people
            .iter()
            .take(group.positions.len())
            .for_each(|person| taken.insert(person.body.position, person.body.radius));
    }

    for (group, people) in groups.iter().zip(people.iter()) {
        let listed = group
            .roster
            .people
            .iter()
            .zip(people)
            .filter(|(entrant, _)| entrant.time == 0.0);
        listed.for_each(|(entrant, person)| {
            taken.insert(
                entrant.position,
                entrant.radius.unwrap_or(person.body.radius),
            )
        });
    }

    // The fullest areas first, so that a group spread over the whole floor does not block them.
    let mut order: Vec<usize> = (0..groups.len())
        .filter(|&index| {
            groups[index].is_scattered() && groups[index].rate.is_none() && groups[index].count > 0
        })
        .collect();
    let density = |index: usize| groups[index].count as f64 / setup.regions[index].size();
    order.sort_by(|&a, &b| density(b).total_cmp(&density(a)));
    for index in order {
        let (people, rng) = (&mut people[index], &mut streams[index]);
        let before = taken.bodies.len();
        if !people
            .iter_mut()
            .all(|person| taken.scatter(&mut person.body, setup, index, ATTEMPTS, rng))
        {
            let scattered = taken.bodies.len() - before;
            taken.truncate(before);
            pack(setup, index, people, &mut taken, rng, scattered)?;
        }
    }
    Ok(())
}

/// For a crowd too dense to scatter: random sites of the widest lattice that has enough.
fn pack(
    setup: &Setup,
    index: usize,
    people: &mut [Drawn],
    taken: &mut Occupancy,
    rng: &mut ChaCha8Rng,
    scattered: usize,
) -> Result<(), Error> {
    let radius = people
        .iter()
        .map(|person| person.body.radius)
        .fold(0.0, f64::max);
    let (group, region) = (&setup.layout.groups[index], &setup.regions[index]);
    let sites_at = |spacing: f64| -> Vec<DVec2> {
        let [flush, inset] = [0.0, radius].map(|inset| {
            let sites = region.lattice(spacing, inset, |cell| {
                setup.out_of_reach(index, cell).is_none()
            });
            let is_free = |&site: &DVec2| {
                taken.overlapping(site, radius).is_none() && setup.has_room_at(site, radius)
            };
            Vec::from_iter(sites.map(|(site, _)| site).filter(is_free))
        });
        if flush.len() > inset.len() {
            flush
        } else {
            inset
        }
    };
    let mut sites = sites_at(2.0 * radius + 1e-3);
    let capacity = sites.len();
    let is_here = |centre: &DVec2| {
        group
            .area
            .as_ref()
            .is_none_or(|area| region.bounds.holds(area, *centre))
    };
    let taken_by_others = taken
        .bodies
        .iter()
        .filter(|(centre, ..)| is_here(centre))
        .count();
    if capacity >= people.len() {
        let wider = (1..=10).map(|step| sites_at(2.0 * radius * (1.0 + 0.03 * f64::from(step))));
        sites = wider
            .take_while(|sites| sites.len() >= people.len())
            .last()
            .unwrap_or(sites);
    }
    sites.shuffle(rng);
    let mut sites = sites.into_iter();
    let mut placed = 0;
    for person in people.iter_mut() {
        // Sites on both sides of a periodic seam can overlap.
        let Some(site) = sites.find(|&site| taken.overlapping(site, person.body.radius).is_none())
        else {
            break;
        };
        person.body.position = site;
        taken.insert(site, person.body.radius);
        placed += 1;
    }
    if placed == people.len() {
        return Ok(());
    }
    Err(does_not_fit(
        setup,
        index,
        radius,
        placed.max(scattered),
        taken_by_others,
    ))
}

/// Names what keeps the rest of a group out: other people, an exit, the walls or their number.
fn does_not_fit(
    setup: &Setup,
    index: usize,
    radius: f64,
    fitting: usize,
    taken_by_others: usize,
) -> Error {
    let (layout, place) = (&setup.layout, setup.regions[index].bounds.centre());
    let group = &layout.groups[index];
    let whole = group.area.as_ref().unwrap_or(&layout.floor.walkable);
    let share_in =
        |area: &MultiPolygon| whole.intersection(area).unsigned_area() / whole.unsigned_area();
    let percent = |share: f64| (100.0 * share).round();
    let on_floor = share_in(&layout.floor.walkable);
    let exit = layout
        .exits
        .iter()
        .map(|exit| (&exit.name, share_in(&exit.inside)))
        .find(|(_, share)| *share > 0.25);
    let remedy = match exit {
        _ if taken_by_others > 0 && 4 * taken_by_others >= group.count - fitting => {
            "people of other groups take up room there; lower their counts, or part the areas"
                .to_owned()
        }
        Some((name, share)) => format!(
            "{}% of the area lies in the exit `{name}`, where nobody starts; move one of them",
            percent(share)
        ),
        None if on_floor < 0.75 => format!(
            "{}% of the area is wall, obstacle or off the floor; move it or enlarge it",
            percent(1.0 - on_floor)
        ),
        None if fitting == 0 => format!(
            "it has no place for a body {:.2} m wide that is clear of the walls; lower the radius, or move the area",
            2.0 * radius
        ),
        None => "lower the count or the radius, or enlarge the area".to_owned(),
    };
    let cause = format!(
        "{} people of `{}` do not fit in their area around {}: about {fitting} would; {remedy}",
        group.count,
        group.name,
        setup.layout.show(place)
    );
    Error::invalid_at(&group.key, place, cause)
}
