use geo::MultiPolygon;
use rand::{Rng, RngExt};
use sfm_core::DVec2;

use crate::Error;
use crate::geometry::Bounds;
use crate::routing::{Mesh, NONE};

/// Where the centres of a group may start.
#[derive(Debug)]
pub(crate) struct Region {
    mesh: Mesh,
    /// The area of the triangles up to and including each.
    cumulative: Vec<f64>,
    pub bounds: Bounds,
}

impl Region {
    pub fn new(area: &MultiPolygon) -> Result<Self, Error> {
        let mesh = Mesh::new(area)?;
        let sum = |total: &mut f64, triangle| {
            let [a, b, c] = mesh.corners(triangle);
            *total += (b - a).perp_dot(c - a) / 2.0;
            Some(*total)
        };
        let cumulative = (0..mesh.triangles.len() as u32).scan(0.0, sum).collect();
        Ok(Self {
            mesh,
            cumulative,
            bounds: Bounds::of(area),
        })
    }

    /// In m².
    pub fn size(&self) -> f64 {
        self.cumulative.last().copied().unwrap_or(0.0)
    }

    /// A point drawn evenly, unless the region is empty.
    pub fn draw(&self, rng: &mut impl Rng) -> Option<DVec2> {
        let area = rng.random::<f64>() * self.size();
        let triangle = self
            .cumulative
            .partition_point(|&total| total < area)
            .min(self.cumulative.len().checked_sub(1)?);
        let [a, b, c] = self.mesh.corners(triangle as u32);
        Some(a.lerp(b.lerp(c, rng.random()), rng.random::<f64>().sqrt()))
    }

    /// The points of a hexagonal lattice that lie inside, row by row.
    pub fn lattice(&self, spacing: f64) -> impl Iterator<Item = DVec2> {
        let step = DVec2::new(spacing, spacing * 0.75f64.sqrt());
        let Bounds { low, high } = self.bounds;
        let [columns, rows] = ((high - low) / step)
            .max(DVec2::ZERO)
            .to_array()
            .map(|count| count as u32 + 1);
        let site = move |column: u32, row: u32| {
            low + 1e-5 + step * DVec2::new(f64::from(column) + f64::from(row % 2) / 2.0, row.into())
        };
        let mut hint = NONE;
        (0..rows)
            .flat_map(move |row| (0..columns).map(move |column| site(column, row)))
            .filter(move |&point| {
                self.mesh
                    .locate(point, hint, 0.0)
                    .is_some_and(|(triangle, nearest)| {
                        hint = triangle;
                        nearest == point
                    })
            })
    }
}
