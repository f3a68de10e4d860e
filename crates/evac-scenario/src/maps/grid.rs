//! Square cells over the floor, and the density that a crowd gives them.

use geo::{BoundingRect, LinesIter, MultiPolygon, Rect};
use sfm_core::DVec2;

/// In m. A floor that would need more than `MOST_CELLS` gets larger ones.
pub const FINEST_CELL: f64 = 0.5;
const MOST_CELLS: f64 = 4e6;
/// Cells beyond the floor on each side, which take what a person near a wall spreads there.
const BORDER: usize = 3;
/// Points along a cell's side at which the floor is looked for.
const PROBES: usize = 4;
/// A niche counts as at least this share of a cell's surroundings, or one person would be a crowd.
const LEAST_FLOOR: f32 = 0.4;

/// Square cells over a floor, numbered row by row from the south-west.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The first cell's south-west corner, in m.
    pub origin: DVec2,
    /// A cell's side, in m.
    pub cell: f64,
    /// The cells in a row.
    pub columns: usize,
    /// The share of each cell's surroundings that is floor, weighted as people are.
    floor: Vec<f32>,
}

impl Grid {
    pub(super) fn new(walkable: &MultiPolygon) -> Self {
        let bounds = walkable
            .bounding_rect()
            .unwrap_or(Rect::new((0.0, 0.0), (1.0, 1.0)));
        let size = DVec2::new(bounds.width(), bounds.height());
        let cell = (size.element_product() / MOST_CELLS)
            .sqrt()
            .max(FINEST_CELL);
        let [columns, rows] = (size / cell)
            .to_array()
            .map(|cells| cells as usize + 1 + 2 * BORDER);
        let mut grid = Self {
            origin: DVec2::from(bounds.min().x_y()) - BORDER as f64 * cell,
            cell,
            columns,
            floor: vec![0.0; columns * rows],
        };
        let mut floor = grid.zeros();
        for probe in probes(walkable, grid.origin, cell / PROBES as f64, rows * PROBES) {
            grid.spread(probe, |index, weight| {
                floor[index] += weight / (PROBES * PROBES) as f32
            });
        }
        grid.floor = floor;
        grid
    }

    pub(super) fn zeros<T: Clone + Default>(&self) -> Vec<T> {
        vec![T::default(); self.floor.len()]
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.floor.len() / self.columns
    }

    /// The cell of a point.
    pub fn index(&self, point: DVec2) -> usize {
        let at = (point - self.origin) / self.cell;
        (at.y as usize * self.columns + at.x as usize).min(self.floor.len() - 1)
    }

    /// The middle of a cell.
    pub fn centre(&self, index: usize) -> DVec2 {
        self.origin
            + (DVec2::new((index % self.columns) as f64, (index / self.columns) as f64) + 0.5)
                * self.cell
    }

    /// Shares one person among the 4 × 4 nearest cells, so that a cell counts those within about a
    /// square metre, without the jumps of a sharp window.
    pub(super) fn spread(&self, point: DVec2, mut add: impl FnMut(usize, f32)) {
        let at = (point - self.origin) / self.cell - 1.5;
        let weights = |part: f64| {
            [1.0 - part, 2.0 - part, 1.0 + part, part].map(|weight| weight as f32 / 4.0)
        };
        let corner = at.y as usize * self.columns + at.x as usize;
        for (row, north) in weights(at.y.fract()).into_iter().enumerate() {
            for (column, east) in weights(at.x.fract()).into_iter().enumerate() {
                let index = corner + row * self.columns + column;
                if index < self.floor.len() && north * east > 0.0 {
                    add(index, north * east);
                }
            }
        }
    }

    /// People per m² of floor, from the sum of the weights spread to a cell.
    pub(super) fn density(&self, index: usize, weight: f32) -> f32 {
        weight / (self.floor[index].max(LEAST_FLOOR) * (self.cell * self.cell) as f32)
    }

    /// About how much floor a cell holds, in m².
    pub fn floor_area(&self, index: usize) -> f64 {
        f64::from(self.floor[index]) * self.cell * self.cell
    }
}

/// The points of a square lattice that lie on the floor, found row by row between its edges.
fn probes(
    walkable: &MultiPolygon,
    origin: DVec2,
    spacing: f64,
    rows: usize,
) -> impl Iterator<Item = DVec2> {
    let mut crossings = vec![Vec::new(); rows];
    for edge in walkable.lines_iter() {
        let [start, end] =
            [edge.start, edge.end].map(|end| (DVec2::from(end.x_y()) - origin) / spacing - 0.5);
        let spanned = start.y.min(end.y).ceil() as usize..start.y.max(end.y).ceil() as usize;
        for row in spanned {
            crossings[row].push(
                start
                    .lerp(end, (row as f64 - start.y) / (end.y - start.y))
                    .x,
            );
        }
    }
    crossings
        .into_iter()
        .enumerate()
        .flat_map(move |(row, mut crossings)| {
            crossings.sort_by(f64::total_cmp);
            let pairs = crossings.len() / 2;
            let inside = move |pair: usize| {
                crossings[2 * pair].ceil() as u32..crossings[2 * pair + 1].ceil() as u32
            };
            (0..pairs)
                .flat_map(inside)
                .map(move |column| origin + (DVec2::new(column.into(), row as f64) + 0.5) * spacing)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_crowd_has_its_density_up_to_the_walls() {
        let corridor = Rect::new((395_000.0, 7.0), (395_012.0, 9.0))
            .to_polygon()
            .into();
        let grid = Grid::new(&corridor);
        let mut weights = grid.zeros::<f32>();
        let people = probes(&corridor, DVec2::new(395_000.0, 7.0), 0.4, 6).collect::<Vec<_>>();
        assert_eq!(people.len(), 150);
        for &person in &people {
            grid.spread(person, |index, weight| weights[index] += weight);
        }
        for index in people.into_iter().map(|person| grid.index(person)) {
            approx::assert_relative_eq!(
                grid.density(index, weights[index]),
                6.25,
                max_relative = 0.06
            );
        }
    }
}
