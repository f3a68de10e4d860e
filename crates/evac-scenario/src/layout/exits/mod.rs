//! The `[[exits]]` tables. However an exit is drawn at a door, it becomes that door.

mod areas;

use std::cell::OnceCell;

use geo::{LineString, MultiPolygon};
use sfm_core::DVec2;

use super::doors::{SHORT_OF_POST, between_posts, straight_line};
use super::wall_doors::{is_in_wall, on_wall, run_off};
use super::{Floor, Schedule};
use crate::error::Error;
use crate::geometry::{Bounds, Segment, Shift, show};
use crate::spec::ExitSpec;

/// A door to safety, or an area in which a person is out.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exit {
    /// Unique among the exits.
    pub name: String,
    /// Where it is, for pictures: the area, or the space just behind the door.
    pub area: MultiPolygon,
    /// When it is closed, its door is wall.
    pub schedule: Schedule,
    /// Whoever crosses one of these is out. The exit is on their left.
    pub(crate) entries: Vec<Segment>,
    /// So is whoever is in here.
    pub(crate) inside: MultiPolygon,
    /// The lines that close it. None if it is not at a door.
    pub(crate) door: Vec<Segment>,
    /// The floor that was added behind its door.
    pub(crate) run_off: MultiPolygon,
    /// The width that stands for those entries that are not from wall to wall, in m.
    pub(crate) open_width: f64,
    pub(crate) bounds: Bounds,
}

enum Shape {
    Area(MultiPolygon),
    Line(LineString),
}

/// The listed exits, each given with its index. Those of the drawing count too if they are `wanted`
/// or the list amends one, unless they lead to a stair.
pub(super) fn all(
    listed: &[(usize, &ExitSpec)],
    floor: &Floor,
    wanted: bool,
    stair_doors: &[Segment],
) -> Result<Vec<Exit>, Error> {
    let has_no_shape = |(_, spec): &(usize, &ExitSpec)| spec.area.is_none() && spec.line.is_none();
    let amends = !floor.plan.exits.is_empty() && (wanted || listed.iter().any(has_no_shape));
    let drawn = floor.plan.exits.iter().filter(|exit| {
        let is_at =
            |door: &Segment| Bounds::of(&exit.area).distance(door.at(0.5)) < 2.0 * SHORT_OF_POST;
        amends && !stair_doors.iter().any(is_at)
    });
    let mut exits = Vec::from_iter(drawn.map(|exit| {
        (
            exit.name.clone(),
            "floor.file".to_owned(),
            exit.line.map_or_else(
                || Shape::Area(exit.area.clone()),
                |line| Shape::Line(line.into()),
            ),
            Schedule::OPEN,
        )
    }));
    for &(index, spec) in listed {
        let key = format!("exits.{index}");
        let schedule = Schedule::new(
            &key,
            spec.closed == Some(true),
            spec.opens_at,
            spec.closes_at,
        )?;
        let (key, shape) = match (&spec.area, &spec.line) {
            (Some(area), None) => (
                format!("{key}.area"),
                Shape::Area(area.to_area(format!("{key}.area"))?),
            ),
            (None, Some(line)) => (
                format!("{key}.line"),
                Shape::Line(line.to_line(format!("{key}.line"))?),
            ),
            (None, None) if amends => {
                let names = exits.iter().map(|exit| exit.0.as_str());
                let amended = spec.name.as_ref().map_or(Ok(index), |name| {
                    super::index_of(format!("{key}.name"), "exit", name, names)
                })?;
                exits
                    .get_mut(amended)
                    .ok_or_else(|| Error::invalid(key, "give a `line` or an `area`"))?
                    .3 = schedule;
                continue;
            }
            _ => return Err(Error::invalid(key, "give exactly one of `line` and `area`")),
        };
        exits.push((
            spec.name
                .clone()
                .unwrap_or_else(|| format!("exit {}", index + 1)),
            key,
            shape,
            schedule,
        ));
    }
    let doorways = OnceCell::new();
    let exit = |(name, key, shape, schedule): (String, String, Shape, Schedule)| {
        let none = || MultiPolygon(Vec::new());
        let exit = Exit {
            name,
            area: none(),
            schedule,
            entries: Vec::new(),
            inside: none(),
            door: Vec::new(),
            run_off: none(),
            open_width: 0.0,
            bounds: Bounds::of(&none()),
        };
        Builder {
            exit,
            key: &key,
            floor,
            doorways: &doorways,
        }
        .build(&shape)
    };
    exits.into_iter().map(exit).collect()
}

struct Builder<'a> {
    exit: Exit,
    key: &'a str,
    floor: &'a Floor,
    doorways: &'a OnceCell<Vec<Segment>>,
}

impl Builder<'_> {
    fn build(mut self, shape: &Shape) -> Result<Exit, Error> {
        match shape {
            Shape::Line(line) => self.add_line(line)?,
            Shape::Area(area) => {
                self.floor.check_on_floor(self.key, area)?;
                for part in area {
                    self.add_area(part)?;
                }
            }
        }
        let mut exit = self.exit;
        exit.inside.0.extend(exit.run_off.clone());
        exit.area.0.extend(exit.inside.clone());
        exit.bounds = Bounds::of(&exit.area);
        Ok(exit)
    }

    fn add_line(&mut self, line: &LineString) -> Result<(), Error> {
        let door = straight_line(self.key, line)?;
        if is_in_wall(self.floor, &door) {
            return self.add_door_in_wall(on_wall(self.floor, &door));
        }
        self.floor.check_on_floor(self.key, line)?;
        for span in between_posts(self.key, line, self.floor)? {
            self.add_door_in_opening(span);
        }
        Ok(())
    }

    /// `door` has the floor on its left.
    fn add_door_in_wall(&mut self, door: Segment) -> Result<(), Error> {
        let behind = run_off(self.floor, &door).ok_or_else(|| {
            let cause = format!(
                "`{}` is in the wall at {}, which has floor on its other side; leave a gap in the wall for it, or take the floor behind it off the plan",
                self.exit.name,
                show(door.at(0.5))
            );
            Error::invalid_at(self.key, door.at(0.5), cause)
        })?;
        self.exit.run_off.0.push(behind);
        self.exit.entries.push(door.reversed());
        self.exit.door.push(door);
        Ok(())
    }

    fn add_door_in_opening(&mut self, span: Segment) {
        self.exit.entries.extend([span, span.reversed()]);
        self.exit.door.push(span);
        self.exit.area.0.push(span.strip(-0.1, 0.1));
    }
}

impl Shift for Exit {
    fn shift(&mut self, by: DVec2) {
        [&mut self.area, &mut self.inside, &mut self.run_off]
            .into_iter()
            .for_each(|area| area.shift(by));
        [&mut self.entries, &mut self.door]
            .into_iter()
            .for_each(|lines| lines.shift(by));
        self.bounds = Bounds::of(&self.area);
    }
}
