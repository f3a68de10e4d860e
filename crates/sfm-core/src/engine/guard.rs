//! Keeps centres on the floor, whatever the force law does.

use glam::DVec2;

use super::Scene;
use super::block::{BlockState, read, write};
use crate::{Lanes, WALL_MARGIN};

/// Replaces a move into a wall by a slide along it, or else by none. Returns whether it did.
pub(super) fn keep_on_floor(
    scene: &Scene,
    block: &mut BlockState,
    lane: usize,
    before: &[Lanes; 2],
) -> bool {
    let from = block.anchor[lane] + read(before, lane);
    let Some(away) = obstruction(scene, from, block.position(lane)) else {
        return false;
    };
    let velocity = read(&block.velocity, lane);
    let slide = velocity - away * velocity.dot(away).min(0.0);
    write(&mut block.velocity, lane, slide);
    write(
        &mut block.offset,
        lane,
        read(before, lane) + slide * scene.settings.time_step,
    );
    if obstruction(scene, from, block.position(lane)).is_some() {
        write(&mut block.velocity, lane, DVec2::ZERO);
        write(&mut block.offset, lane, read(before, lane));
    }
    true
}

/// The direction away from a wall that the move crosses, or approaches within the margin.
fn obstruction(scene: &Scene, from: DVec2, to: DVec2) -> Option<DVec2> {
    scene
        .grid
        .near(from)
        .iter()
        .map(|&index| &scene.walls.segments[index as usize])
        .find_map(|wall| {
            let distance = wall.nearest(to).distance_squared(to);
            let too_close = distance < WALL_MARGIN * WALL_MARGIN
                && distance < wall.nearest(from).distance_squared(from);
            (too_close || wall.blocks(from, to))
                .then(|| (from - wall.nearest(from)).normalize_or_zero())
        })
}
