//! Where the floor lies on the sheet.

use geo_types::{Coord, LineString, MultiPolygon, Rect, coord};

use super::FloorPicture;
use crate::sheet::{MARGIN, Pixel, path_through};

/// Pixels between the floor and the edge of the map.
const PADDING: f64 = 14.0;
/// Coordinates beyond this, in metres, count as infinite.
pub(super) const FARTHEST: f64 = 1e12;

/// The map's place on the sheet and its scale. Pixels count from the map's own corner.
pub(super) struct Frame {
    pub top: f64,
    pub size: Pixel,
    pub pixels_per_metre: f64,
    centre: Coord,
}

impl Frame {
    pub(super) fn fit(picture: &FloorPicture, top: f64) -> Self {
        let areas =
            std::iter::once(&picture.walkable).chain(picture.areas.iter().map(|area| &area.shape));
        let lines = areas
            .flat_map(rings)
            .chain(&picture.thin_walls)
            .chain(picture.lines.iter().map(|line| &line.shape));
        let everything = lines
            .flatten()
            .copied()
            .chain(picture.markers.iter().map(|(place, _)| *place));
        let chosen = picture
            .view
            .filter(|view| is_drawable(&view.min()) && is_drawable(&view.max()));
        let view = chosen
            .or_else(|| bounds(everything))
            .unwrap_or(Rect::new((0.0, 0.0), (10.0, 5.0)));
        let width = picture.width - 2.0 * MARGIN;
        // The coordinates of a grid stand in the padding.
        let padding = if picture.has_grid {
            3.0 * PADDING
        } else {
            PADDING
        };
        let room = width - 2.0 * padding;
        let pixels_per_metre = room / view.width().max(view.height()).max(1e-3);
        let height = (view.height() * pixels_per_metre + 2.0 * padding).round();
        Self {
            top,
            size: [width, height],
            pixels_per_metre,
            centre: view.center(),
        }
    }

    pub(super) fn pixel(&self, point: Coord) -> Option<Pixel> {
        let offset = (point - self.centre) * self.pixels_per_metre;
        is_drawable(&point)
            .then_some([self.size[0] / 2.0 + offset.x, self.size[1] / 2.0 - offset.y])
    }

    /// The coordinates that the map spans along x (0) or y (1), in metres.
    pub(super) fn span(&self, axis: usize) -> [f64; 2] {
        let half = self.size[axis] / 2.0 / self.pixels_per_metre;
        [-half, half].map(|offset| [self.centre.x, self.centre.y][axis] + offset)
    }

    pub(super) fn shows(&self, pixel: &Pixel, reach: f64) -> bool {
        (0..2).all(|axis| (-reach..=self.size[axis] + reach).contains(&pixel[axis]))
    }

    pub(super) fn line(&self, line: &LineString) -> String {
        path_through(line.coords().filter_map(|point| self.pixel(*point)))
    }

    pub(super) fn area(&self, area: &MultiPolygon) -> String {
        rings(area).map(|ring| self.line(ring)).collect()
    }
}

fn is_drawable(point: &Coord) -> bool {
    point.x.abs() < FARTHEST && point.y.abs() < FARTHEST
}

pub(super) fn rings(area: &MultiPolygon) -> impl Iterator<Item = &LineString> {
    area.iter()
        .flat_map(|polygon| std::iter::once(polygon.exterior()).chain(polygon.interiors()))
}

pub(super) fn bounds(points: impl Iterator<Item = Coord>) -> Option<Rect> {
    points
        .filter(is_drawable)
        .map(|point| Rect::new(point, point))
        .reduce(|all, one| {
            let (low, high, point) = (all.min(), all.max(), one.min());
            Rect::new(
                coord! { x: low.x.min(point.x), y: low.y.min(point.y) },
                coord! { x: high.x.max(point.x), y: high.y.max(point.y) },
            )
        })
}
