//! The `[floor]` table.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use evac_files::plan::{self, DrawnExit, Plan, PlanOptions};
use evac_files::wkt::{self, Shapes};
use geo::buffer::{BufferStyle, LineCap, LineJoin};
use geo::orient::Direction;
use geo::{
    Buffer, CoordsIter, Intersects, LineString, MultiLineString, MultiPolygon, Orient, Polygon,
    Rect,
};
use sfm_core::{DVec2, Period, Walls};

use crate::error::{Error, within};
use crate::geometry::{Bounds, Segment, checked_point, disc, show, vector};
use crate::outline::Outline;
use crate::spec::{FloorSpec, FunnelRoom, Periodic};

/// Lines become walls this thick, in m, so that lines that cross, touch or repeat are one wall.
const THIN_WALL: f64 = 0.002;

/// A floor plan with its obstacles, in m.
#[derive(Debug)]
pub struct Floor {
    /// The plan as it was read, with the scenario's obstacles and columns.
    pub plan: Plan,
    /// The plan's file, if it has one.
    pub file: Option<PathBuf>,
    /// Where people can stand, with thin walls cut out and a short passage behind each exit door.
    pub walkable: MultiPolygon,
    pub(crate) walls: Arc<Walls>,
    /// Of `walkable`, so the seams of a periodic floor are in it.
    pub(crate) outline: Outline,
}

impl Floor {
    pub(crate) fn new(spec: &FloorSpec, folder: &Path) -> Result<Self, Error> {
        let file = spec.file.as_ref().map(|path| folder.join(path));
        let options = PlanOptions {
            units: spec.units,
            layers: spec.layers.clone(),
        };
        let mut plan = match (&file, &spec.wkt, &spec.funnel_room) {
            (Some(path), None, None) => plan::read(path, &options)
                .map_err(|error| Error::in_geometry("floor.file", &error))?,
            (None, Some(text), None) => plan::from_wkt(text.as_wkt(), &options)
                .map_err(|error| Error::in_geometry("floor.wkt", &error))?,
            (None, None, Some(room)) => funnel_room(room)?,
            _ => {
                return Err(Error::invalid(
                    "floor",
                    "give exactly one of `file`, `wkt` and `funnel_room`",
                ));
            }
        };
        let in_obstacles = |error| Error::in_geometry("floor.obstacles", &error);
        plan.add_obstacles(obstacles(spec, &plan.walkable)?)
            .map_err(in_obstacles)?;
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

    /// This floor as it was before it was extended.
    pub(super) fn bare(&self) -> Result<Self, Error> {
        Self::of_plan(
            self.plan.clone(),
            self.file.clone(),
            self.period().length.map(|length| f64::from(length > 0.0)),
        )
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
        Self::with_walls(plan, file, walkable, period)
    }

    /// This floor with these areas added.
    pub(super) fn extended(self, areas: Vec<&Polygon>) -> Result<Self, Error> {
        if areas.is_empty() {
            return Ok(self);
        }
        let (period, parts) = (self.period(), self.walkable.iter().chain(areas).cloned());
        let walkable = plan::union(&Vec::from_iter(parts))
            .map_err(|error| Error::in_geometry("exits", &error))?;
        Self::with_walls(self.plan, self.file, walkable, period)
    }

    fn with_walls(
        plan: Plan,
        file: Option<PathBuf>,
        walkable: MultiPolygon,
        period: Period,
    ) -> Result<Self, Error> {
        let walkable = walkable.orient(Direction::Default);
        let points = |ring: &LineString| ring.coords().copied().map(vector).collect::<Vec<_>>();
        let mut walls = Walls::builder().periodic(period);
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
        let all = self.outline.constrictions(&self.walkable).into_iter();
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

pub(super) trait Outlined: Intersects<MultiPolygon> + CoordsIter<Scalar = f64> {}
impl Outlined for MultiPolygon {}
impl Outlined for Polygon {}
impl Outlined for LineString {}

fn check_touches(
    key: impl Display,
    shape: &impl Outlined,
    floor: &MultiPolygon,
) -> Result<(), Error> {
    if shape.intersects(floor) {
        return Ok(());
    }
    let (place, plan) = (Bounds::of(shape).centre(), Bounds::of(floor));
    let surrounds = |part: &Polygon| {
        Polygon::new(part.exterior().clone(), Vec::new()).intersects(&crate::geometry::coord(place))
    };
    if floor.iter().any(surrounds) {
        let cause = format!(
            "lies off the floor, inside the wall or obstacle at {}; move one of them",
            show(place)
        );
        return Err(Error::invalid_at(key, place, cause));
    }
    let cause = format!(
        "lies off the floor, at {}; the floor spans {} to {}, and coordinates here are always metres",
        show(place),
        show(plan.low),
        show(plan.high)
    );
    Err(Error::invalid_at(key, place, cause))
}

fn obstacles(spec: &FloorSpec, walkable: &MultiPolygon) -> Result<Shapes, Error> {
    // One that stands in a hole of the plan changes nothing, and was not misread.
    let outlines = walkable
        .iter()
        .map(|part| Polygon::new(part.exterior().clone(), Vec::new()));
    let outlines = MultiPolygon::from_iter(outlines);
    let mut all = Shapes {
        areas: MultiPolygon(Vec::new()),
        lines: Vec::new(),
    };
    for (index, text) in spec.obstacles.iter().enumerate() {
        let key = format!("floor.obstacles.{index}");
        let shapes =
            wkt::parse_shapes(text.as_wkt()).map_err(|error| Error::in_geometry(&key, &error))?;
        shapes
            .areas
            .iter()
            .try_for_each(|area| check_touches(&key, area, &outlines))?;
        shapes
            .lines
            .iter()
            .try_for_each(|line| check_touches(&key, line, &outlines))?;
        all.areas.0.extend(shapes.areas);
        all.lines.extend(shapes.lines);
    }
    for (index, column) in spec.columns.iter().enumerate() {
        let centre = checked_point(format!("floor.columns.{index}.centre"), column.centre)?;
        // A radius of 0 is no column, which gives a sweep its control.
        if within(
            format!("floor.columns.{index}.radius"),
            column.radius,
            0.0..=1000.0,
        )? > 0.0
        {
            let column = disc(centre, column.radius);
            check_touches(format!("floor.columns.{index}"), &column, &outlines)?;
            all.areas.0.push(column);
        }
    }
    Ok(all)
}

/// A room from the origin whose east wall is a funnel to a door, with an exit named `door` outside.
fn funnel_room(spec: &FunnelRoom) -> Result<Plan, Error> {
    let key = |name| format!("floor.funnel_room.{name}");
    let [length, width] = [
        within(key("size"), spec.size[0], 1.0..=1000.0)?,
        within(key("size"), spec.size[1], 1.0..=1000.0)?,
    ];
    let door = within(key("door_width"), spec.door_width, 0.1..=width)?;
    let angle = within(key("angle"), spec.angle, 0.0..=80.0)?;
    let (post, door_x) = (
        (width - door) / 2.0,
        length + (width - door) / 2.0 * angle.to_radians().tan(),
    );
    let (outside, end) = (door_x + 0.2, door_x + 5.0);
    let south = [
        (0.0, 0.0),
        (length, 0.0),
        (door_x, post),
        (outside, post),
        (outside, 0.0),
        (end, 0.0),
    ];
    let north = south.iter().rev().map(|&(x, y)| (x, width - y));
    let mut outline: Vec<(f64, f64)> = south.into_iter().chain(north).collect();
    outline.dedup();
    let exit = DrawnExit {
        name: "door".to_owned(),
        area: Rect::new((door_x + 1.0, 0.0), (end, width))
            .to_polygon()
            .into(),
        line: None,
    };
    let walkable = Polygon::new(outline.into(), Vec::new()).into();
    Ok(Plan {
        exits: vec![exit],
        ..Plan::new(walkable)
    })
}
