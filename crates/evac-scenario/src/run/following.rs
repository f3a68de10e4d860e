//! Following a route: through its portals, to its waypoints, and past its gates.

use sfm_core::{DVec2, PersonState};

use super::agent::{Agent, Progress, State};
use super::planning::Planner;
use super::spread_evenly;
use super::steering::{SQUEEZING, Steering, Wish};
use crate::layout::{Build, Waypoint};
use crate::network::{Destination, NONE, Portal, Target};
use crate::wayfinding::{Bearing, Crossing, Link, Walker, heading};

/// Someone this much nearer to their target than ever before, in m, is making progress.
const PROGRESS: f32 = 0.1;
/// A waypoint's area counts as reached from this distance, in m.
const ARRIVED: f64 = 0.05;
/// From this far before a gate, in m, people mind its limit, its width and whose turn it is.
const AT_GATE: f64 = 1.0;
/// Those who have been wedged before a gate for this long, in s, turn sideways, and draw in to this
/// share of their least radius at most. Without that an arch can stand for good.
const WEDGED: f64 = 0.7;
const TIGHTEST: f64 = 0.75;

/// The slow work out their direction less often: when they have gone as far as someone at this speed,
/// in m/s, does in a tick, and at least every so many ticks.
const SHUFFLING: (f64, u64) = (1.2, 4);

impl Steering<'_> {
    #[inline]
    pub fn follow_route(
        &self,
        person: &PersonState,
        agent: &mut Agent,
        progress: Progress,
        cell: u32,
    ) -> Wish {
        let (network, routes) = (&self.setup.network, &self.planner.routes);
        // Whoever has just stepped over a seam walks on until they are carried to its other side.
        let seam = routes
            .get(progress.link)
            .map(|link| network.portal(link.portal))
            .filter(|portal| portal.seam != NONE);
        if let Some(portal) = seam.filter(|portal| {
            portal
                .span
                .along()
                .perp_dot(person.position - portal.span.start)
                > 0.0
        }) {
            return Wish::towards(portal.span.normal());
        }
        let waypoint = self.waypoint(agent);
        let ticks = (SHUFFLING.0 / person.velocity.length()) as u64;
        let is_due = self.is_due(person, ticks.clamp(1, SHUFFLING.1));
        if !is_due && agent.course != [0; 2] && waypoint.is_none() && !progress.best.is_nan() {
            let mut wish = Wish::towards(DVec2::from(agent.course.map(f64::from)));
            self.mind_openings(person, agent, progress, &mut wish);
            return wish;
        }
        let aim = |cell, from| waypoint?.kind.aim(cell, from);
        let spread = 0.15 * f64::from(agent.crowd).powi(2);
        let mut length = routes.length_from(network, person.position, progress.link);
        let (mut direction, mut clear) = {
            let Progress {
                link, last_opening, ..
            } = progress;
            heading(
                network,
                routes,
                &Walker {
                    position: person.position,
                    radius: person.radius,
                    link,
                    last_opening,
                    spread,
                    taste: spread_evenly(person.id, 0),
                },
                aim,
            )
        };
        let last_cell = || {
            routes
                .from(progress.link)
                .last()
                .map_or(cell, |(_, link)| network.portal(link.portal).to)
        };
        if let Some(point) = waypoint
            .filter(|_| length < 8.0)
            .and_then(|_| aim(last_cell(), person.position))
        {
            let way = point - person.position;
            let is_in_sight = progress.link == NONE
                || direction.normalize_or_zero().dot(way.normalize_or_zero()) > 0.95;
            let is_point = matches!(
                self.setup.layout.groups[usize::from(agent.group)].waypoints
                    [usize::from(agent.waypoint)],
                Waypoint::Point(_)
            );
            let reach = match is_point {
                true => Waypoint::REACH + (spread / 2.0).min(3.0),
                false if person.velocity.length() < 0.2 => person.radius + 3.0 * ARRIVED,
                false => ARRIVED,
            };
            if is_in_sight && way.length() <= reach {
                return self.arrive(person, agent, progress);
            }
            if progress.link == NONE {
                (direction, length, clear) = (way, way.length() - 1e3, way.length() - reach);
            }
        } else if progress.link == NONE {
            return self.arrive(person, agent, progress);
        }
        if (length as f32) < progress.best - PROGRESS {
            self.found.progress.raise();
        }
        if (length as f32) < progress.best - PROGRESS || progress.best.is_nan() {
            agent.state = State::Walking(Progress {
                best: length as f32,
                ..progress
            });
        }
        agent.course = (direction.normalize_or_zero() * 127.0)
            .to_array()
            .map(|part| (part + 0.5f64.copysign(part)) as i8);
        let to_portal = routes
            .get(progress.link)
            .map(|link| network.portal(link.portal).span.distance(person.position));
        let mut wish = Wish {
            clear: clear.min(to_portal.unwrap_or(clear)),
            ..Wish::towards(direction)
        };
        self.mind_openings(person, agent, progress, &mut wish);
        wish
    }

    /// At the end of a route: a waypoint, or somewhere new in the smoke.
    fn arrive(&self, person: &PersonState, agent: &mut Agent, progress: Progress) -> Wish {
        let passed = self.planner.routes.get(progress.passed);
        let onward = passed.map_or(person.heading, |link| {
            self.setup.network.portal(link.portal).span.normal()
        });
        self.found.progress.raise();
        self.found.needs_planning.raise();
        agent.state = match self.waypoint(agent) {
            Some(_) => State::LOST,
            None if agent.searching => State::Searching(Bearing::new(onward.to_angle())),
            None => State::LOST,
        };
        agent.waypoint += u16::from(self.waypoint(agent).is_some());
        agent.time = self.time as f32;
        Wish::towards(person.heading)
    }

    /// Turns sideways for a narrow opening, and keeps to the limit and the turns of a gate.
    #[inline]
    fn mind_openings(
        &self,
        person: &PersonState,
        agent: &Agent,
        progress: Progress,
        wish: &mut Wish,
    ) {
        let (network, Planner { routes, gates, .. }) = (&self.setup.network, self.planner);
        let portal_of = |link: &Link| network.portal(link.portal);
        let is_near = |portal: &&Portal| {
            portal
                .span
                .nearest(person.position)
                .distance_squared(person.position)
                < AT_GATE * AT_GATE
        };
        let Some(link) = routes.get(progress.link) else {
            return;
        };
        if let Some(portal) = routes.get(link.opening).map(portal_of).filter(is_near) {
            wish.radius = (f64::from(portal.width) / 2.0 - Build::SLACK).max(agent.least_radius());
        }
        let is_shut = |portal: &&Portal| {
            let exit = self
                .setup
                .layout
                .exits
                .get(portal.exit as usize)
                .map(|exit| exit.schedule);
            let barriers = portal
                .barriers
                .iter()
                .map(|&barrier| network.barriers[barrier as usize].schedule);
            barriers
                .chain(exit.filter(|_| link.exit == portal.exit))
                .any(|schedule| !schedule.is_open(self.time))
        };
        let mut ahead = routes
            .from(progress.link)
            .take(4)
            .map(|(_, link)| portal_of(link));
        if self.setup.has_schedules && ahead.any(|portal| is_shut(&portal) && is_near(&portal)) {
            wish.pace = 0.0;
            return;
        }
        let Some(portal) = routes.get(link.gate).map(portal_of) else {
            return;
        };
        let behind = routes.get(progress.last_opening).map(portal_of);
        if is_near(&portal) {
            let (gate, least) = (gates.get(portal.opening), agent.least_radius());
            wish.pace = gate.throttle();
            if gate.idle > WEDGED && person.pressure > 0.0 && least < agent.radius.into() {
                let drawn_in = (person.radius - SQUEEZING * self.elapsed).max(TIGHTEST * least);
                wish.radius = wish.radius.min(drawn_in);
            }
            if !gates.ask(network, portal) && self.planner.is_considerate {
                let aside = portal.span.along().normalize()
                    * (portal.span.share_at(person.position) - 0.5).signum();
                (wish.direction, wish.pace) = (aside - portal.span.normal(), 0.7);
            }
        }
        if gates.is_two_way(portal.opening)
            && (is_near(&portal) || behind.is_some_and(|behind| behind.width < 1.2))
        {
            wish.radius = agent.least_radius();
        }
    }

    /// Keeps track of the route, and of the gates that are passed.
    pub fn change_cell(&self, person: &PersonState, agent: &mut Agent, before: u32, cell: u32) {
        let (network, routes) = (&self.setup.network, &self.planner.routes);
        let note = |portal: u32, is_undone| {
            if network.is_gate(network.portal(portal))
                && let Ok(mut crossings) = self.found.crossings.lock()
            {
                crossings.push(Crossing {
                    person: person.id,
                    portal,
                    is_undone,
                });
            }
        };
        let was_walking = matches!(agent.state, State::Walking(_));
        if let State::Walking(progress) = &mut agent.state {
            let ahead = || routes.from(progress.link).take(16);
            if let Some(steps) =
                ahead().position(|(_, link)| network.portal(link.portal).to == cell)
            {
                let mut moved = *progress;
                for (index, link) in ahead().take(steps + 1) {
                    if link.gate == index {
                        note(link.portal, false);
                    }
                    (moved.link, moved.passed) = (link.next, index);
                    moved.last_opening = if link.opening == index {
                        index
                    } else {
                        moved.last_opening
                    };
                }
                *progress = moved;
                return;
            }
            if let Some(link) = routes
                .get(progress.passed)
                .filter(|link| network.portal(link.portal).from == cell)
            {
                if link.gate == progress.passed {
                    note(link.portal, true);
                }
                let last_opening = if progress.last_opening == progress.passed {
                    NONE
                } else {
                    progress.last_opening
                };
                *progress = Progress {
                    link: progress.passed,
                    passed: NONE,
                    last_opening,
                    ..*progress
                };
                return;
            }
            agent.state = State::Lost {
                exit: routes.get(progress.link).map_or(NONE, |link| link.exit),
            };
        }
        if let Some((portal, _)) = network
            .portals_of(before)
            .find(|(_, portal)| portal.to == cell)
        {
            note(
                portal,
                was_walking
                    && self
                        .planner
                        .gates
                        .is_against(network, network.portal(portal)),
            );
        }
    }

    #[inline]
    fn waypoint(&self, agent: &Agent) -> Option<&Target> {
        self.setup
            .targets
            .waypoint(agent.group.into(), agent.waypoint.into())
    }
}
