//! Leads the portals on each seam to its other side.

use sfm_core::RigidMove;

use super::Network;
use crate::Error;
use crate::layout::Layout;

impl Network {
    /// The passage behind a seam then counts as the cell before it, and has no portals.
    pub(super) fn join_seams(&mut self, layout: &Layout) -> Result<(), Error> {
        let mut stands_for = Vec::from_iter(0..self.cells.len() as u32);
        for seam in &layout.seams {
            let mut portals = [0; 2];
            for (side, line) in seam.sides.iter().enumerate() {
                let outward = self.portals_on(line).into_iter();
                let outward =
                    Vec::from_iter(outward.filter(|&portal| {
                        self.portals[portal].span.along().dot(line.along()) < 0.0
                    }));
                let [portal] = outward[..] else {
                    let cause = format!(
                        "the stair cannot be joined to its door at {}; move the door away from corners and other doors",
                        layout.show(line.at(0.5))
                    );
                    return Err(Error::invalid_at("stairs", line.at(0.5), cause));
                };
                portals[side] = portal;
            }
            for side in 0..2 {
                let (own, other) = (portals[side], portals[1 - side]);
                let (before, behind, onward) = (
                    self.portals[own].from,
                    self.portals[own].to,
                    self.portals[other].from,
                );
                for cell in self.flood([behind], |portal| portal.to != before) {
                    stands_for[cell as usize] = before;
                    self.cells[cell as usize].portals = 0..0;
                }
                let portal = &mut self.portals[own];
                (portal.to, portal.twin, portal.seam) =
                    (onward, other as u32, self.moves.len() as u32);
                self.moves.push(RigidMove::between(
                    seam.sides[side].ends(),
                    seam.sides[1 - side].reversed().ends(),
                ));
            }
        }
        self.cell_of
            .iter_mut()
            .for_each(|cell| *cell = stands_for[*cell as usize]);
        Ok(())
    }
}
