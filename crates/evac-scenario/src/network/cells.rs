//! Triangles joined into convex cells (Hertel and Mehlhorn, 1983).

use super::mesh::{Mesh, NONE};
use crate::geometry::Segment;

/// Each triangle's cell, and the number of cells. No cell reaches across a fixed edge.
pub(super) fn merge(mesh: &Mesh) -> (Vec<u32>, usize) {
    // Edge `k` of triangle `t` is half-edge `3 t + k`.
    let count = 3 * mesh.triangles.len();
    let side = |edge: usize| {
        let corners = mesh.triangles[edge / 3].corners;
        Segment::new(corners[edge % 3], corners[(edge + 1) % 3])
    };
    let twin = |edge: usize| {
        let beyond = mesh.triangles[edge / 3].neighbours[edge % 3] as usize;
        let mut back = mesh.triangles.get(beyond)?.neighbours.iter();
        Some(3 * beyond + back.position(|&other| other as usize == edge / 3)?)
    };
    let mut next = Vec::from_iter((0..count).map(|edge| edge - edge % 3 + (edge + 1) % 3));
    let mut previous = Vec::from_iter((0..count).map(|edge| edge - edge % 3 + (edge + 2) % 3));
    let loose = (0..count).filter(|&edge| !mesh.triangles[edge / 3].is_fixed[edge % 3]);
    let mut loose = Vec::from_iter(
        loose.filter_map(|edge| Some([edge, twin(edge).filter(|&twin| twin > edge)?])),
    );
    loose.sort_by(|a, b| side(b[0]).length().total_cmp(&side(a[0]).length()));

    let mut is_removed = vec![false; count];
    for [edge, twin] in loose {
        let joints = [(previous[edge], next[twin]), (previous[twin], next[edge])];
        let is_convex = |&(before, after): &(usize, usize)| {
            side(before).normal().perp_dot(side(after).normal()) > -1e-5
        };
        if joints.iter().all(is_convex) {
            for (before, after) in joints {
                (next[before], previous[after]) = (after, before);
            }
            (is_removed[edge], is_removed[twin]) = (true, true);
        }
    }

    let (mut cell_of, mut cells) = (vec![NONE; mesh.triangles.len()], 0);
    for first in 0..cell_of.len() {
        if cell_of[first] != NONE {
            continue;
        }
        let mut stack = vec![first];
        while let Some(triangle) = stack.pop() {
            if std::mem::replace(&mut cell_of[triangle], cells) == NONE {
                let joined = (0..3).filter(|k| is_removed[3 * triangle + k]);
                stack.extend(joined.map(|k| mesh.triangles[triangle].neighbours[k] as usize));
            }
        }
        cells += 1;
    }
    (cell_of, cells as usize)
}
