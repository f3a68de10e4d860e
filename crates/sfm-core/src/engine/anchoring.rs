//! Where the lists are built for.
//!
//! They last until somebody is half a skin from their anchor. A walker who is anchored that far ahead
//! of where they are uses them for twice as long.

use glam::DVec2;

use super::block::{BlockState, lanes_in, read, write};
use super::{SKIN, Scene};

/// The way ahead, in m.
const LEAD: f64 = 0.95 * SKIN / 2.0;
/// Anybody slower, in m/s, stays within reach of where they are for as long as any lists last.
const WALKING: f64 = 0.45;
/// An anchor is this many times its lead from any wall ahead.
const CAUTION: f64 = 1.25;

pub(super) fn reanchor(scene: &Scene, block: &mut BlockState) {
    for lane in lanes_in(block.present) {
        let (position, velocity) = (
            scene.walls.period.wrap(block.position(lane)),
            read(&block.velocity, lane),
        );
        let square = velocity.length_squared();
        let mut lead = DVec2::ZERO;
        if square > WALKING * WALKING {
            let ahead = (velocity * (LEAD / square.sqrt())).as_vec2().as_dvec2();
            let end = position + ahead * CAUTION;
            let walls = scene
                .grid
                .near(position)
                .iter()
                .map(|&wall| &scene.walls.segments[wall as usize]);
            let seams = scene
                .seam_grid
                .near(position)
                .iter()
                .map(|&side| &scene.walls.seams[side as usize].line);
            if !walls.chain(seams).any(|line| line.blocks(position, end)) {
                lead = ahead;
            }
        }
        block.anchor[lane] = scene.walls.period.wrap(position + lead);
        write(&mut block.offset, lane, -lead);
    }
}
