//! Those who are near a seam, as they appear to the people on its other side.

use glam::DVec2;

use super::Scene;
use super::block::{BlockState, Record, lanes_in, read, write};
use crate::LANES;
use crate::walls::{Seam, Segment};

#[derive(Clone, Copy, Debug)]
pub(super) struct Image {
    /// Of the person.
    pub place: u32,
    /// The side of the seam that the person is at.
    pub side: u32,
    /// Where they appeared when the lists were built.
    pub position: DVec2,
}

/// Lists an image of everybody who has a seam in sight and in reach.
pub(super) fn find(scene: &Scene, blocks: &[BlockState], images: &mut Vec<Image>) {
    images.clear();
    for (index, block) in blocks
        .iter()
        .enumerate()
        .filter(|_| !scene.walls.seams.is_empty())
    {
        for lane in lanes_in(block.present) {
            let point = block.anchor[lane];
            for &side in scene.seam_grid.near(point) {
                let seam = &scene.walls.seams[side as usize];
                let local = seam.line.local(point);
                let along = local.x.max(0.02).min(seam.line.length - 0.02);
                let nearest = seam.line.start + seam.line.tangent * along;
                // Straight before it there is only its own passage.
                let is_in_sight = || {
                    let mut walls = scene.grid.near(point).iter();
                    (along == local.x && local.y < 0.5)
                        || !walls
                            .any(|&wall| scene.walls.segments[wall as usize].blocks(point, nearest))
                };
                if local.y >= 0.0
                    && nearest.distance_squared(point) < scene.search_distance.powi(2)
                    && is_in_sight()
                {
                    images.push(Image {
                        place: (index * LANES + lane) as u32,
                        side,
                        position: seam.onward.point(point),
                    });
                }
            }
        }
    }
}

impl Image {
    /// Whether somebody at `point` sees it, past the walls that face them.
    pub(super) fn is_seen_from(&self, scene: &Scene, point: DVec2, facing: &[Segment]) -> bool {
        let seam: &Seam = &scene.walls.seams[self.side as usize ^ 1];
        let (from, to) = (seam.line.local(point), seam.line.local(self.position));

        // Beyond the seam, the walls of the other side count, and they have been asked already.
        let end = point.lerp(self.position, from.y / (from.y - to.y));
        seam.line.blocks(point, self.position) && !facing.iter().any(|wall| wall.blocks(point, end))
    }

    fn source<'a>(
        &self,
        scene: &'a Scene,
        blocks: &'a [BlockState],
    ) -> (&'a Seam, &'a BlockState, usize) {
        let place = self.place as usize;
        (
            &scene.walls.seams[self.side as usize],
            &blocks[place / LANES],
            place % LANES,
        )
    }

    /// Moves the person to the other side if they are past the seam, and gives their id, place and side.
    pub(super) fn cross(
        &self,
        scene: &Scene,
        blocks: &mut [BlockState],
    ) -> Option<(u64, usize, usize)> {
        let (place, seam) = (self.place as usize, &scene.walls.seams[self.side as usize]);
        let (block, lane) = (&mut blocks[place / LANES], place % LANES);
        (block.present >> lane & 1 == 1 && seam.has_behind(block.position(lane))).then(|| {
            block.anchor[lane] = seam.onward.point(block.position(lane));
            write(&mut block.offset, lane, DVec2::ZERO);
            for vector in [&mut block.velocity, &mut block.heading] {
                write(vector, lane, seam.onward.direction(read(vector, lane)));
            }
            (block.id(lane), place, self.side as usize)
        })
    }

    /// Its radius and heading.
    pub(super) fn body(&self, scene: &Scene, blocks: &[BlockState]) -> Record {
        let (seam, block, lane) = self.source(scene, blocks);
        let heading = seam.onward.direction(read(&block.heading, lane)).as_vec2();
        [block.radius[lane], heading.x, heading.y, 0.0]
    }

    #[inline]
    pub(super) fn record(&self, scene: &Scene, blocks: &[BlockState]) -> Record {
        let (seam, block, lane) = self.source(scene, blocks);
        let [x, y] = scene
            .fixed_point
            .encode(seam.onward.point(block.position(lane)))
            .map(f32::from_bits);
        let velocity = seam.onward.direction(read(&block.velocity, lane)).as_vec2();
        [
            x,
            y,
            if block.present >> lane & 1 == 1 {
                velocity.x
            } else {
                f32::NAN
            },
            velocity.y,
        ]
    }
}
