//! Dijkstra's algorithm on intervals of edges (Mitchell, Mount and Papadimitriou, 1987), with the
//! filter of Xin and Wang (2009).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sfm_core::DVec2;

use super::corners::{Corners, WIDE};
use super::field::{Root, RootKind, View};
use super::{Mesh, NONE};

/// People aim this much wider of a corner than their body needs, in m, where there is room.
const BERTH: f64 = 0.3;
/// In m.
const EPSILON: f64 = 1e-7;

/// The part of a triangle's edge through which a root sees into it.
#[derive(Clone, Copy)]
struct Window {
    root: u32,
    triangle: u32,
    edge: usize,
    left: DVec2,
    right: DVec2,
}

#[derive(Clone, Copy)]
enum Event {
    Window(Window),
    Corner { vertex: usize, root: u32 },
}

pub(super) struct Sweep<'a> {
    mesh: &'a Mesh,
    corners: &'a Corners,
    radius: f64,
    pub roots: Vec<Root>,
    pub views: Vec<(u32, View)>,
    /// By vertex: the length of its shortest way, and the root that it leads to first.
    pub shortest: Vec<(f64, u32)>,
    events: Vec<Event>,
    free_events: Vec<usize>,
    /// The bits of a distance, which order as it does.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
}

impl<'a> Sweep<'a> {
    pub fn run(mesh: &'a Mesh, corners: &'a Corners, radius: f64) -> Self {
        let shortest = vec![(f64::INFINITY, NONE); mesh.points.len()];
        let mut sweep = Self {
            mesh,
            corners,
            radius,
            roots: Vec::new(),
            views: Vec::new(),
            shortest,
            events: Vec::new(),
            free_events: Vec::new(),
            queue: BinaryHeap::new(),
        };
        sweep.start();
        while let Some(Reverse((_, index))) = sweep.queue.pop() {
            sweep.free_events.push(index);
            match sweep.events[index] {
                Event::Window(window) => sweep.cross(window),
                Event::Corner { vertex, root } if sweep.shortest[vertex].1 == root => {
                    sweep.turn(vertex, root)
                }
                Event::Corner { .. } => {}
            }
        }
        sweep
    }

    fn start(&mut self) {
        let ends = |&(triangle, edge): &(u32, usize)| {
            [edge, (edge + 1) % 3].map(|k| self.mesh.corners(triangle)[k])
        };
        let width: f64 = self
            .corners
            .doors
            .iter()
            .map(ends)
            .map(|[start, end]| start.distance(end))
            .sum();
        let neck = (width + 2.0 * self.radius).min(4.0 * WIDE);
        let doors: Vec<_> = self
            .corners
            .doors
            .iter()
            .map(|door| (*door, ends(door)))
            .collect();
        for ((triangle, edge), [left, right]) in doors {
            let kind = RootKind::Edge {
                outward: (right - left).perp().normalize_or_zero(),
            };
            let root = self.add_root(Root {
                origin: left,
                kind,
                distance: 0.0,
                neck,
            });
            self.push(
                0.0,
                Event::Window(Window {
                    root,
                    triangle,
                    edge,
                    left,
                    right,
                }),
            );
        }
        for (vertex, &inward) in self
            .corners
            .inward
            .iter()
            .enumerate()
            .filter(|(_, inward)| **inward != DVec2::ZERO)
        {
            let origin = self.mesh.points[vertex];
            let root = self.add_root(Root {
                origin,
                kind: RootKind::End {
                    inward: inward.normalize_or_zero() * BERTH,
                },
                distance: 0.0,
                neck,
            });
            self.shortest[vertex] = (0.0, root);
            self.radiate(vertex, root, [DVec2::ZERO; 2]);
        }
    }

    /// Ways bend round this corner into the shadow that it casts from `parent`.
    fn turn(&mut self, vertex: usize, parent: u32) {
        let (origin, parent) = (self.mesh.points[vertex], self.roots[parent as usize]);
        let Some(outward) = self.corners.outward[vertex] else {
            return;
        };
        let room = self.corners.room_before(origin, outward);
        let neck = if room < WIDE {
            parent.neck.min(room + 2.0 * self.radius)
        } else {
            parent.neck
        };

        let ray = parent.ray_through(origin).normalize_or_zero();
        let side = outward.perp_dot(ray).signum();
        let kind = RootKind::Bend {
            berth: side * BERTH.min(room / 2.0),
            onward: -ray,
        };
        let root = self.add_root(Root {
            origin,
            kind,
            distance: self.shortest[vertex].0,
            neck,
        });
        self.radiate(
            vertex,
            root,
            [ray.perp() * side + ray * 1e-5, outward.perp() * side],
        );
    }

    /// Sends windows out from a vertex, in the directions that oppose neither of `bounds`.
    fn radiate(&mut self, vertex: usize, root: u32, bounds: [DVec2; 2]) {
        let origin = self.mesh.points[vertex];
        for &(triangle, k) in &self.corners.fans[vertex] {
            self.views.push((triangle, View::whole(root)));
            let [right, left] =
                [1, 2].map(|step| self.mesh.triangles[triangle as usize][(k + step) % 3] as usize);
            self.reach(left, root);
            self.reach(right, root);
            let ends = (self.mesh.points[left], self.mesh.points[right]);
            let clipped = bounds.iter().try_fold(ends, |(left, right), bound| {
                let (at_left, at_right) = (bound.dot(left - origin), bound.dot(right - origin));
                let cut = || left.lerp(right, at_left / (at_left - at_right));
                match (at_left >= 0.0, at_right >= 0.0) {
                    (true, true) => Some((left, right)),
                    (true, false) => Some((left, cut())),
                    (false, true) => Some((cut(), right)),
                    (false, false) => None,
                }
            });
            if let Some((left, right)) = clipped {
                self.pass(root, triangle, (k + 1) % 3, left, right);
            }
        }
    }

    /// Carries a window across its triangle to the other two edges.
    fn cross(&mut self, window: Window) {
        if self.is_beaten(&window) {
            return;
        }
        let Window {
            root,
            triangle,
            edge,
            left,
            right,
        } = window;
        let corners = self.mesh.corners(triangle);
        let [start, end, apex] = [0, 1, 2].map(|step| corners[(edge + step) % 3]);
        let [left_ray, right_ray] = [left, right].map(|point| {
            self.roots[root as usize]
                .ray_through(point)
                .normalize_or_zero()
        });
        self.views.push((
            triangle,
            View::between(root, (left, left_ray), (right, right_ray)),
        ));

        let (past_left, short_of_right) = (
            -left_ray.perp_dot(apex - left),
            right_ray.perp_dot(apex - right),
        );
        if past_left > -EPSILON && short_of_right > -EPSILON {
            self.reach(
                self.mesh.triangles[triangle as usize][(edge + 2) % 3] as usize,
                root,
            );
        }
        let hit = |from: DVec2, ray: DVec2, base: DVec2| {
            let along = ray.perp_dot(from - base) / ray.perp_dot(apex - base);
            base.lerp(
                apex,
                if along.is_nan() {
                    1.0
                } else {
                    along.clamp(0.0, 1.0)
                },
            )
        };
        if past_left > 0.0 {
            let far = if short_of_right >= 0.0 {
                apex
            } else {
                hit(right, right_ray, start)
            };
            self.pass(
                root,
                triangle,
                (edge + 2) % 3,
                hit(left, left_ray, start),
                far,
            );
        }
        if short_of_right > 0.0 {
            let far = if past_left >= 0.0 {
                apex
            } else {
                hit(left, left_ray, end)
            };
            self.pass(
                root,
                triangle,
                (edge + 1) % 3,
                far,
                hit(right, right_ray, end),
            );
        }
    }

    /// Queues a window into the triangle beyond an edge.
    fn pass(&mut self, root: u32, from: u32, edge: usize, left: DVec2, right: DVec2) {
        let triangle = self.mesh.neighbours[from as usize][edge];
        let Some(edge) = self
            .mesh
            .neighbours
            .get(triangle as usize)
            .and_then(|beyond| beyond.iter().position(|&other| other == from))
        else {
            return;
        };
        let window = Window {
            root,
            triangle,
            edge,
            left,
            right,
        };
        let source = &self.roots[root as usize];
        // Seen edge-on or from behind, a window would never leave its triangle.
        let faces_root = (right - left).perp_dot(source.ray_through(left)) > 0.0;
        if left.distance(right) > EPSILON && faces_root && !self.is_beaten(&window) {
            let nearest = crate::geometry::nearest_on(left, right, source.origin);
            let distance = [left, right, nearest]
                .map(|point| source.distance_from(point))
                .into_iter()
                .fold(f64::INFINITY, f64::min);
            self.push(distance, Event::Window(window));
        }
    }

    /// Whether all of the window is reached sooner by way of an end of its edge.
    fn is_beaten(&self, window: &Window) -> bool {
        let root = &self.roots[window.root as usize];
        [(0, window.right), (1, window.left)]
            .into_iter()
            .any(|(step, farthest)| {
                let vertex = self.mesh.triangles[window.triangle as usize][(window.edge + step) % 3]
                    as usize;
                self.shortest[vertex].0 + self.mesh.points[vertex].distance(farthest)
                    < root.distance_from(farthest) - EPSILON
            })
    }

    fn reach(&mut self, vertex: usize, root: u32) {
        let distance = self.roots[root as usize].distance_from(self.mesh.points[vertex]);
        if distance < self.shortest[vertex].0 - EPSILON {
            self.shortest[vertex] = (distance, root);
            self.push(distance, Event::Corner { vertex, root });
        }
    }

    fn add_root(&mut self, root: Root) -> u32 {
        self.roots.push(root);
        self.roots.len() as u32 - 1
    }

    fn push(&mut self, distance: f64, event: Event) {
        let index = self.free_events.pop().unwrap_or_else(|| {
            self.events.push(event);
            self.events.len() - 1
        });
        self.events[index] = event;
        self.queue
            .push(Reverse((distance.max(0.0).to_bits(), index)));
    }
}
