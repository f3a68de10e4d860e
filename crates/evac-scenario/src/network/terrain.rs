//! What each cell is part of: zones, flights and floors.

use sfm_core::DVec2;

use super::{Barrier, Network, convex_area};
use crate::layout::{Layout, Schedule};

impl Network {
    pub(super) fn survey_cells(&mut self, layout: &Layout) {
        // The middle of a cell's largest triangle is well inside it.
        let mut middles = vec![(0.0, DVec2::NAN); self.cells.len()];
        for (triangle, &cell) in self.mesh.triangles.iter().zip(&self.cell_of) {
            let area = convex_area(&triangle.corners);
            if area > middles[cell as usize].0 {
                middles[cell as usize] = (area, triangle.corners.iter().sum::<DVec2>() / 3.0);
            }
        }
        for (cell, (_, middle)) in self
            .cells
            .iter_mut()
            .zip(middles)
            .filter(|(_, middle)| middle.0 > 0.0)
        {
            let covering = (0..)
                .zip(&layout.zones)
                .filter(|(_, zone)| zone.bounds.holds(&zone.area, middle));
            cell.zones.extend(covering.map(|(index, _)| index));
            cell.elevation = layout.place(middle).elevation as f32;
            if let Some(landing) = layout.landing_at(middle) {
                cell.is_on_stair = true;
                if let Some(arm) = landing
                    .arms
                    .iter()
                    .flatten()
                    .find(|arm| arm.depth(middle).is_some())
                {
                    let [speed, flow, crowd] = arm.slopes();
                    (cell.slopes, cell.flight) = (
                        vec![speed],
                        Some(super::Steps {
                            flow,
                            crowd,
                            ease: arm.flight.ease,
                        }),
                    );
                }
            }
        }
        self.start_zones(layout, 0.0);
    }

    /// Lets the factors hold of those zones that have started by a time, in s.
    pub fn start_zones(&mut self, layout: &Layout, time: f64) {
        for cell in self.cells.iter_mut().filter(|cell| cell.flight.is_none()) {
            let zones = cell.zones.iter().map(|&zone| &layout.zones[zone as usize]);
            cell.slopes = zones
                .filter(|zone| zone.starts_at <= time)
                .filter_map(|zone| zone.slope)
                .collect();
        }
    }

    /// Shuts the ways into each zone from the time at which it is blocked.
    pub(super) fn block_zones(&mut self, layout: &Layout) {
        for (index, zone) in (0..).zip(&layout.zones) {
            let Some(closes_at) = zone.blocked_at else {
                continue;
            };
            let is_in = |cell: u32| self.cells[cell as usize].zones.contains(&index);
            for portal in self
                .portals
                .iter_mut()
                .filter(|portal| is_in(portal.to) && !is_in(portal.from))
            {
                portal.barriers.push(self.barriers.len() as u32);
            }
            self.barriers.push(Barrier {
                spans: Vec::new(),
                schedule: Schedule {
                    closes_at,
                    ..Schedule::OPEN
                },
                one_way: None,
                is_wall: false,
            });
        }
    }
}
