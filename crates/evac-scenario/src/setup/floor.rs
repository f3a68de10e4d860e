//! The `[floor]` table.

use std::path::PathBuf;
use std::sync::Arc;

use evac_files::plan::{self, DrawnExit, Plan, PlanOptions};
use evac_files::wkt::{self, Shapes};
use geo::buffer::{BufferStyle, LineCap, LineJoin};
use geo::{
    Buffer, Line, LineString, MultiLineString, MultiPolygon, Point, Polygon, Rect, Translate,
};
use rstar::RTree;
use sfm_core::{DVec2, Period, Walls};

use crate::error::{Error, within};
use crate::file::{FloorKeys, FunnelRoomKeys, Periodic, Source};
use crate::geometry::{Bounds, checked_point, coord, disc, edges, nearest_on, vector};

/// Lines become walls this thick, in m, so that lines that cross, touch or repeat are one wall.
const THIN_WALL: f64 = 0.002;
/// The angle of each piece of the arc that a centre takes round a corner, in radians.
const ARC_PIECE: f64 = 0.6;

/// A floor plan with its obstacles, in m.
#[derive(Debug)]
pub struct Floor {
    /// The plan as it was read, with the scenario's obstacles and columns.
    pub plan: Plan,
    /// The plan's file, if it has one.
    pub file: Option<PathBuf>,
    /// Where people can stand, with thin walls cut out too.
    pub walkable: MultiPolygon,
    pub(crate) walls: Arc<Walls>,
    /// A periodic floor with its neighbouring copies; otherwise `walkable`.
    tiled: MultiPolygon,
    outline: RTree<Line>,
}

impl Floor {
    pub(super) fn new(keys: &FloorKeys, source: &Source) -> Result<Self, Error> {
        let file = keys.file.as_ref().map(|path| source.resolve(path));
        let options = PlanOptions {
            units: keys.units,
            layers: keys.layers.clone(),
        };
        let mut plan = match (&file, &keys.wkt, &keys.funnel_room) {
            (Some(path), None, None) => plan::read(path, &options)
                .map_err(|error| Error::in_geometry("floor.file", &error))?,
            (None, Some(text), None) => plan::from_wkt(text, &options)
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
        plan.add_obstacles(obstacles(keys)?).map_err(in_obstacles)?;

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
        let wraps = |axis| {
            f64::from(
                keys.periodic
                    .is_some_and(|periodic| periodic == axis || periodic == Periodic::Xy),
            )
        };
        let period = Period {
            origin: bounds.low,
            length: (bounds.high - bounds.low) * DVec2::new(wraps(Periodic::X), wraps(Periodic::Y)),
        };
        let points = |ring: &LineString| ring.coords().copied().map(vector).collect::<Vec<_>>();
        let walls = walkable
            .iter()
            .fold(Walls::builder().periodic(period), |walls, polygon| {
                polygon
                    .interiors()
                    .iter()
                    .fold(walls.outline(&points(polygon.exterior())), |walls, hole| {
                        walls.obstacle(&points(hole))
                    })
            });
        let walls = Arc::new(
            walls
                .build()
                .map_err(|error| Error::invalid("floor", error))?,
        );
        let copies: Vec<MultiPolygon> = period
            .images()
            .map(|shift| walkable.translate(shift.x, shift.y))
            .collect();
        let tiled = if period.wraps() {
            geo::unary_union(&copies)
        } else {
            walkable.clone()
        };
        Ok(Self {
            plan,
            file,
            walkable,
            walls,
            outline: RTree::bulk_load(edges(&tiled).collect()),
            tiled,
        })
    }

    /// Where the centre of a body of this radius, in m, can be. Narrower gaps are closed.
    pub fn free_space(&self, radius: f64) -> MultiPolygon {
        self.tiled
            .buffer_with_style(BufferStyle::new(-radius).line_join(LineJoin::Round(ARC_PIECE)))
    }

    /// The nearest point of any wall.
    pub fn nearest_wall(&self, point: DVec2) -> Option<DVec2> {
        let wall = self.outline.nearest_neighbor(Point(coord(point)))?;
        Some(nearest_on(vector(wall.start), vector(wall.end), point))
    }

    /// Where the floor wraps around.
    pub fn period(&self) -> Period {
        self.walls.period()
    }
}

fn obstacles(keys: &FloorKeys) -> Result<Shapes, Error> {
    let mut all = Shapes {
        areas: MultiPolygon(Vec::new()),
        lines: Vec::new(),
    };
    for (index, text) in keys.obstacles.iter().enumerate() {
        let shapes = wkt::parse_shapes(text)
            .map_err(|error| Error::in_geometry(format!("floor.obstacles.{index}"), &error))?;
        all.areas.0.extend(shapes.areas);
        all.lines.extend(shapes.lines);
    }
    for (index, column) in keys.columns.iter().enumerate() {
        let centre = checked_point(format!("floor.columns.{index}.centre"), column.centre)?;
        // A radius of 0 is no column, which gives a sweep its control.
        if within(
            format!("floor.columns.{index}.radius"),
            column.radius,
            0.0..=1000.0,
        )? > 0.0
        {
            all.areas.0.push(disc(centre, column.radius));
        }
    }
    Ok(all)
}

/// A room from the origin whose east wall is a funnel to a door, with an exit named `door` outside.
fn funnel_room(keys: &FunnelRoomKeys) -> Result<Plan, Error> {
    let key = |name| format!("floor.funnel_room.{name}");
    let [length, width] = [
        within(key("size"), keys.size[0], 1.0..=1000.0)?,
        within(key("size"), keys.size[1], 1.0..=1000.0)?,
    ];
    let door = within(key("door_width"), keys.door_width, 0.1..=width)?;
    let angle = within(key("angle"), keys.angle, 0.0..=80.0)?;
    let (post, neck) = (
        (width - door) / 2.0,
        length + (width - door) / 2.0 * angle.to_radians().tan(),
    );
    let (outside, end) = (neck + 0.2, neck + 5.0);
    let south = [
        (0.0, 0.0),
        (length, 0.0),
        (neck, post),
        (outside, post),
        (outside, 0.0),
        (end, 0.0),
    ];
    let north = south.iter().rev().map(|&(x, y)| (x, width - y));
    let mut outline: Vec<(f64, f64)> = south.into_iter().chain(north).collect();
    outline.dedup();
    let exit = DrawnExit {
        name: "door".to_owned(),
        area: Rect::new((neck + 1.0, 0.0), (end, width))
            .to_polygon()
            .into(),
    };
    let walkable = Polygon::new(outline.into(), Vec::new()).into();
    Ok(Plan {
        walkable,
        thin_walls: Vec::new(),
        exits: vec![exit],
        groups: Vec::new(),
        notes: Vec::new(),
    })
}
