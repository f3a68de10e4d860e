//! The `[floor]` table.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use evac_files::plan::{self, Plan, PlanOptions};
use evac_files::wkt::Shapes;
use geo::buffer::{BufferStyle, LineCap, LineJoin};
use geo::orient::Direction;
use geo::{Buffer, LineString, MultiLineString, MultiPolygon, Orient, Polygon};
use sfm_core::{DVec2, Period, Walls, WallsBuilder};

use super::on_floor::{Outlined, check_touches};
use super::shapes::{add_obstacles, funnel_room};
use crate::Error;
use crate::geometry::{Bounds, Segment, vector};
use crate::outline::Outline;
use crate::spec::{FloorSpec, Periodic};

/// Lines become walls this thick, in m, so that lines that cross, touch or repeat are one wall.
const THIN_WALL: f64 = 0.002;

/// A floor plan with its obstacles, in m. For a building of several, it holds them all side by side.
#[derive(Debug)]
pub struct Floor {
    /// The plan as it was read, with the scenario's obstacles and columns.
    pub plan: Plan,
    /// The plan's file, if it has one.
    pub file: Option<PathBuf>,
    /// Where people can stand, with thin walls cut out and a short passage behind each exit door.
    pub walkable: MultiPolygon,
    pub(crate) walls: Arc<Walls>,
    /// What is simulated, if that is not `walkable`: the floors, and the stairs laid out in pieces.
    unfolded: Option<MultiPolygon>,
    /// Of what is simulated, so the seams of a periodic floor are in it.
    pub(crate) outline: Outline,
}

impl Floor {
    pub(crate) fn new(key: &str, spec: &FloorSpec, folder: &Path) -> Result<Self, Error> {
        let file = spec.file.as_ref().map(|path| folder.join(path));
        let options = PlanOptions {
            units: spec.units,
            layers: spec.layers.clone(),
        };
        let mut plan = match (&file, &spec.wkt, &spec.funnel_room) {
            (Some(path), None, None) => plan::read(path, &options)
                .map_err(|error| Error::in_geometry(format!("{key}.file"), &error))?,
            (None, Some(text), None) => plan::from_wkt(text.as_wkt(), &options)
                .map_err(|error| Error::in_geometry(format!("{key}.wkt"), &error))?,
            (None, None, Some(room)) => funnel_room(key, room)?,
            _ => {
                return Err(Error::invalid(
                    key,
                    "give exactly one of `file`, `wkt` and `funnel_room`",
                ));
            }
        };
        add_obstacles(key, spec, &mut plan)?;
        let wraps = |axis| {
            f64::from(
                spec.periodic
                    .is_some_and(|periodic| periodic == axis || periodic == Periodic::Xy),
            )
        };
        Self::of_plan(
            plan,
            file,
            DVec2::new(wraps(Periodic::X), wraps(Periodic::Y)),
        )
    }

    /// This plan again, with the obstacles of `spec` too. A drawing's exits are on its own floor only.
    pub(super) fn repeated(&self, key: &str, spec: &FloorSpec) -> Result<Self, Error> {
        let mut plan = Plan {
            exits: Vec::new(),
            notes: Vec::new(),
            ..self.plan.clone()
        };
        add_obstacles(key, spec, &mut plan)?;
        Self::of_plan(plan, self.file.clone(), DVec2::ZERO)
    }

    /// Floors side by side. `unfolded` is simulated, with its `seams`, and `walkable` is shown.
    pub(super) fn of_several(
        plan: Plan,
        walkable: MultiPolygon,
        unfolded: MultiPolygon,
        seams: &[[Segment; 2]],
    ) -> Result<Self, Error> {
        let walls = seams.iter().fold(Walls::builder(), |walls, [one, other]| {
            walls.seam(one.ends(), other.ends())
        });
        let mut floor = Self::with_walls(plan, None, unfolded, walls)?;
        floor.unfolded = Some(std::mem::replace(&mut floor.walkable, walkable));
        Ok(floor)
    }

    /// Where people are simulated.
    pub(crate) fn surface(&self) -> &MultiPolygon {
        self.unfolded.as_ref().unwrap_or(&self.walkable)
    }

    /// `wraps` is 1 on a periodic axis, and else 0.
    fn of_plan(plan: Plan, file: Option<PathBuf>, wraps: DVec2) -> Result<Self, Error> {
        let in_obstacles = |error| Error::in_geometry("floor.obstacles", &error);
        let mut solid = plan.clone();
        let style = BufferStyle::new(THIN_WALL / 2.0)
            .line_cap(LineCap::Square)
            .line_join(LineJoin::Bevel);
        let areas = MultiLineString(plan.thin_walls.clone()).buffer_with_style(style);
        solid
            .add_obstacles(Shapes {
                areas,
                lines: Vec::new(),
            })
            .map_err(in_obstacles)?;
        let walkable = solid.walkable;

        let bounds = Bounds::of(&walkable);
        let period = Period {
            origin: bounds.low,
            length: (bounds.high - bounds.low) * wraps,
        };
        Self::with_walls(plan, file, walkable, Walls::builder().periodic(period))
    }

    /// This floor with these areas added.
    pub(super) fn extended(self: &Arc<Self>, areas: Vec<&Polygon>) -> Result<Arc<Self>, Error> {
        if areas.is_empty() {
            return Ok(self.clone());
        }
        let (period, parts) = (self.period(), self.walkable.iter().chain(areas).cloned());
        let walkable = plan::union(&Vec::from_iter(parts))
            .map_err(|error| Error::in_geometry("exits", &error))?;
        Self::with_walls(
            self.plan.clone(),
            self.file.clone(),
            walkable,
            Walls::builder().periodic(period),
        )
        .map(Arc::new)
    }

    fn with_walls(
        plan: Plan,
        file: Option<PathBuf>,
        walkable: MultiPolygon,
        mut walls: WallsBuilder,
    ) -> Result<Self, Error> {
        let walkable = walkable.orient(Direction::Default);
        let points = |ring: &LineString| ring.coords().copied().map(vector).collect::<Vec<_>>();

        for polygon in &walkable {
            walls = walls.outline(&points(polygon.exterior()));
            walls = polygon
                .interiors()
                .iter()
                .fold(walls, |walls, hole| walls.obstacle(&points(hole)));
        }
        Ok(Self {
            walls: Arc::new(
                walls
                    .build()
                    .map_err(|error| Error::invalid("floor", error))?,
            ),
            outline: Outline::new(&walkable),
            unfolded: None,
            plan,
            file,
            walkable,
        })
    }

    /// The nearest point of any wall.
    pub fn nearest_wall(&self, point: DVec2) -> Option<DVec2> {
        let is_wall = |wall: &&Segment| !self.period().is_seam(wall.start, wall.end);
        Some(
            self.outline
                .walls_by_distance(point)
                .find(is_wall)?
                .nearest(point),
        )
    }

    /// The distance to the nearest wall, in m.
    pub fn clearance(&self, point: DVec2) -> f64 {
        match self.period().wraps() {
            true => self
                .nearest_wall(point)
                .map_or(f64::INFINITY, |wall| wall.distance(point)),
            false => self.outline.clearance(point),
        }
    }

    /// The gaps in walls that could hold a door, from post to post.
    pub fn doorways(&self) -> Vec<geo::Line> {
        let all = Outline::new(&self.walkable)
            .constrictions(&self.walkable)
            .into_iter();
        let doorways = all.filter(|found| found.is_doorway).map(|found| found.span);
        doorways
            .map(|span| geo::Line::new(span.start.to_array(), span.end.to_array()))
            .collect()
    }

    /// Where the floor wraps around.
    pub fn period(&self) -> Period {
        self.walls.period()
    }

    pub(super) fn check_on_floor(
        &self,
        key: impl Display,
        shape: &impl Outlined,
    ) -> Result<(), Error> {
        let corner_is_on = shape
            .coords_iter()
            .next()
            .is_some_and(|corner| self.outline.contains(vector(corner)));
        if corner_is_on {
            Ok(())
        } else {
            check_touches(key, shape, &self.walkable)
        }
    }
}
