//! A building: its floors, and what is on and between them.

use std::sync::Arc;

use evac_files::plan::{self, Plan};
use geo::{BooleanOps, MultiPolygon, Polygon};
use sfm_core::DVec2;

use super::places::Places;
use super::storeys::{floor_of, on_floor};
use super::{
    CountingLine, Door, Exit, Floor, Stair, Storey, Zone, check_count, check_unique, doors, exits,
};
use crate::Error;
use crate::geometry::{Bounds, Segment, Shift, least_by};
use crate::spec::ScenarioSpec;

/// Landings are simulated this far apart, and this far from the floors, in m.
const LANDING_GAP: f64 = 2.0;

/// What stays the same when the people or the law are changed. With several floors, all coordinates
/// are those in which the floors lie side by side; see [`Storey::shift`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Building {
    /// The plan, of all floors.
    pub floor: Arc<Floor>,
    /// In the order of the scenario; one, if it has a `[floor]`.
    pub storeys: Vec<Storey>,
    /// The ways between them.
    pub stairs: Vec<Stair>,
    /// Open or closed, floor by floor.
    pub exits: Vec<Exit>,
    /// The openings that the scenario or the drawing names.
    pub doors: Vec<Door>,
    /// Where people are counted.
    pub lines: Vec<CountingLine>,
    /// Where people walk at another speed, may not walk, or are counted.
    pub zones: Vec<Zone>,
    pub(crate) seams: Vec<Seam>,
    pub(super) places: Places,
}

/// Two lines that are one, each with the floor on its left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    pub sides: [Segment; 2],
    /// If it is in a door: the floor, which is on the first side, and the stair.
    pub door: Option<(usize, usize)>,
}

/// What is on one floor, in its own coordinates.
struct Contents {
    /// With the passages behind its doors.
    floor: Arc<Floor>,
    exits: Vec<Exit>,
    doors: Vec<Door>,
    lines: Vec<CountingLine>,
    zones: Vec<Zone>,
}

impl Building {
    pub(super) fn new(spec: &ScenarioSpec, mut storeys: Vec<Storey>) -> Result<Self, Error> {
        let drawn_exits = storeys
            .iter()
            .map(|storey| storey.floor.plan.exits.len())
            .sum();
        let counts = [
            ("exits", spec.exits.len().max(drawn_exits)),
            ("doors", spec.doors.len()),
            ("lines", spec.lines.len()),
            ("zones", spec.zones.len()),
            (
                "stairs",
                spec.stairs.iter().map(|stair| stair.doors.len()).sum(),
            ),
        ];
        counts
            .into_iter()
            .try_for_each(|(key, count)| check_count(key, count))?;
        // Until the stairs are known the floors are arranged without them, for the places of faults.
        let plans = Bounds::around(
            storeys
                .iter()
                .map(|storey| Bounds::of(&storey.floor.walkable))
                .flat_map(|own| [own.low, own.high]),
        );
        Storey::arrange(&mut storeys, plans);
        let stair = |(index, own)| Stair::new(index, own, &storeys);
        let stairs: Vec<Stair> = spec
            .stairs
            .iter()
            .enumerate()
            .map(stair)
            .collect::<Result<_, _>>()?;
        let contents =
            (0..storeys.len()).map(|index| Contents::new(spec, &storeys, index, &stairs));
        let contents: Vec<Contents> = contents.collect::<Result<_, _>>()?;

        let mut building = Self {
            floor: contents[0].floor.clone(),
            storeys,
            stairs,
            exits: Vec::new(),
            doors: Vec::new(),
            lines: Vec::new(),
            zones: Vec::new(),
            seams: Vec::new(),
            places: Places::default(),
        };
        if contents.len() > 1 {
            building.unfold(&contents)?;
        }
        for (mut own, storey) in contents.into_iter().zip(&building.storeys) {
            if building.storeys.len() > 1 {
                own.shift(storey);
            }
            building.exits.extend(own.exits);
            building.doors.extend(own.doors);
            building.lines.extend(own.lines);
            building.zones.extend(own.zones);
        }
        check_unique("stairs", building.stairs.iter().map(|stair| &stair.name))?;
        check_unique("exits", building.exits.iter().map(|exit| &exit.name))?;
        check_unique("doors", building.doors.iter().map(|door| &door.name))?;
        check_unique("lines", building.lines.iter().map(|line| &line.name))?;
        Ok(building)
    }

    /// Lays the floors side by side and the landings below them, and joins them by seams.
    fn unfold(&mut self, contents: &[Contents]) -> Result<(), Error> {
        let areas = contents.iter().map(|own| &own.floor.walkable);
        let areas = areas.chain(
            self.stairs
                .iter()
                .flat_map(|stair| &stair.doors)
                .map(|door| &door.area),
        );
        let tile = Bounds::around(areas.map(Bounds::of).flat_map(|own| [own.low, own.high]));
        Storey::arrange(&mut self.storeys, tile);
        let (mut plan, mut surface, mut shown) =
            (Plan::new(MultiPolygon(Vec::new())), Vec::new(), Vec::new());
        for (own, storey) in contents.iter().zip(&self.storeys) {
            let mut walkable = own.floor.walkable.clone();
            walkable.shift(storey.shift);
            surface.extend(walkable);
            append(&mut plan, storey);
            let mut visible = storey.floor.walkable.clone();
            visible
                .0
                .extend(own.exits.iter().flat_map(|exit| exit.run_off.clone()));
            visible.shift(storey.shift);
            shown.extend(visible);
        }
        let floors = Bounds::around(
            self.storeys
                .iter()
                .flat_map(|storey| [tile.low + storey.shift, tile.high + storey.shift]),
        );
        let (mut corner, mut row_height) = (floors.low - DVec2::Y * LANDING_GAP, 0.0_f64);
        for (index, stair) in self.stairs.iter_mut().enumerate() {
            for landing in &mut stair.landings {
                let Bounds { low, high } = Bounds::of(&MultiPolygon(landing.surface()));
                if corner.x > floors.high.x.max(floors.low.x + 200.0) {
                    corner = DVec2::new(floors.low.x, corner.y - std::mem::take(&mut row_height));
                }
                landing.shift((corner - DVec2::new(low.x, high.y)).floor());
                corner.x += high.x - low.x + LANDING_GAP;
                row_height = row_height.max(high.y - low.y + LANDING_GAP);
                surface.extend(landing.surface());
            }
            let mut landings = stair.landings.iter().filter_map(|landing| landing.door);
            for door in &mut stair.doors {
                let shift = self.storeys[door.floor].shift;
                door.span.shift(shift);
                door.line.shift(shift);
                door.area.shift(shift);
                let threshold = door.span.strip(-0.11, 0.01);
                [&mut shown, &mut plan.walkable.0]
                    .into_iter()
                    .for_each(|areas| {
                        areas.extend(door.area.iter().cloned().chain([threshold.clone()]))
                    });
                self.seams.extend(landings.next().map(|landing| Seam {
                    sides: [door.seam(), landing],
                    door: Some((door.floor, index)),
                }));
            }
            for pair in stair.landings.windows(2) {
                let arms = pair[0].arms[1].zip(pair[1].arms[0]);
                self.seams.extend(arms.map(|(upper, lower)| Seam {
                    sides: [upper.seam(), lower.seam()],
                    door: None,
                }));
            }
        }
        let united = |parts: &[Polygon]| {
            plan::union(parts).map_err(|error| Error::in_geometry("floors", &error))
        };
        plan.walkable = united(&plan.walkable.0)?;
        let seams = Vec::from_iter(self.seams.iter().map(|seam| seam.sides));
        self.floor = Arc::new(Floor::of_several(
            plan,
            united(&shown)?,
            united(&surface)?,
            &seams,
        )?);
        self.places = Places::new(&self.storeys, &self.stairs);
        Ok(())
    }
}

/// Adds what pictures and notes need of a floor's plan.
fn append(all: &mut Plan, storey: &Storey) {
    let (mut own, by) = (storey.floor.plan.clone(), storey.shift);
    own.walkable.shift(by);
    own.thin_walls.shift(by);
    own.rooms.iter_mut().for_each(|room| room.area.shift(by));
    for note in &mut own.notes {
        note.message = format!("on the floor `{}`: {}", storey.name, note.message);
        note.place = note.place.map(|place| place + crate::geometry::coord(by));
    }
    own.doors
        .iter_mut()
        .for_each(|door| door.line = geo::Translate::translate(&door.line, by.x, by.y));
    all.walkable.0.extend(own.walkable);
    all.thin_walls.extend(own.thin_walls);
    all.rooms.extend(own.rooms);
    all.doors.extend(own.doors);
    all.notes.extend(own.notes);
}

impl Contents {
    fn new(
        spec: &ScenarioSpec,
        storeys: &[Storey],
        index: usize,
        stairs: &[Stair],
    ) -> Result<Self, Error> {
        let on_this = (storeys, index);
        let exit_specs = listed("exits", &spec.exits, |own| &own.floor, on_this)?;
        let door_specs = listed("doors", &spec.doors, |own| &own.floor, on_this)?;
        let line_specs = listed("lines", &spec.lines, |own| &own.floor, on_this)?;
        let zone_specs = listed("zones", &spec.zones, |own| &own.floor, on_this)?;
        let storey = &storeys[index];
        let stair_doors = Vec::from_iter(
            stairs
                .iter()
                .flat_map(|stair| &stair.doors)
                .filter(|door| door.floor == index),
        );
        // A drawing's doors to the outside are ways out only on the ground floor.
        let is_ground = least_by(storeys, |other| other.elevation.abs())
            .is_some_and(|ground| ground.elevation == storey.elevation);
        on_floor(storeys, index, || {
            let spans = Vec::from_iter(stair_doors.iter().map(|door| door.span));
            let exits = exits::all(
                &exit_specs,
                &storey.floor,
                is_ground && spec.exits.is_empty(),
                &spans,
            )?;
            let mut taken = Vec::from_iter(exits.iter().flat_map(|exit| &exit.area));
            for door in &stair_doors {
                let threshold = door.span.strip(-0.6, -0.01);
                if taken
                    .iter()
                    .any(|other| geo::Area::unsigned_area(&threshold.intersection(*other)) > 1e-3)
                {
                    let cause = format!(
                        "the stair's door at {} is in an exit or in another stair's door; move one of them",
                        crate::geometry::show(door.span.at(0.5))
                    );
                    return Err(Error::invalid_at("stairs", door.span.at(0.5), cause));
                }
                taken.push(&door.passage);
            }
            let passages = exits
                .iter()
                .flat_map(|exit| &exit.run_off)
                .chain(stair_doors.iter().map(|door| &door.passage));
            let floor = storey.floor.extended(passages.collect())?;
            let prefix = if storeys.len() > 1 {
                format!("{}: ", storey.name)
            } else {
                String::new()
            };
            Ok(Self {
                doors: doors::all(&door_specs, &floor, &prefix)?,
                lines: line_specs
                    .iter()
                    .map(|&(index, own)| CountingLine::new(index, own, &floor))
                    .collect::<Result<_, _>>()?,
                zones: zone_specs
                    .iter()
                    .map(|&(index, own)| Zone::new(index, own, &floor))
                    .collect::<Result<_, _>>()?,
                exits,
                floor,
            })
        })
    }

    fn shift(&mut self, storey: &Storey) {
        // One that was drawn generously would reach the next floor, or into a stair's door.
        self.zones
            .iter_mut()
            .for_each(|zone| zone.area = zone.area.intersection(&storey.floor.plan.walkable));
        self.exits.shift(storey.shift);
        self.doors.shift(storey.shift);
        self.lines.shift(storey.shift);
        self.zones.shift(storey.shift);
    }
}

/// The entries of a list that are on one floor, with their indices.
fn listed<'a, T>(
    list: &str,
    entries: &'a [T],
    floor: fn(&T) -> &Option<String>,
    (storeys, wanted): (&[Storey], usize),
) -> Result<Vec<(usize, &'a T)>, Error> {
    let mut own = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        if floor_of(&format!("{list}.{index}"), floor(entry).as_ref(), storeys)? == wanted {
            own.push((index, entry));
        }
    }
    Ok(own)
}
