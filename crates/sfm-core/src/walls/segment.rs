use glam::DVec2;

/// A face of a wall, with the floor on its left. It owns the corner at its start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub start: DVec2,
    pub tangent: DVec2,
    pub length: f64,
    /// The tangent of the face before, if the corner between them juts into the floor.
    pub jutting: Option<DVec2>,
}

impl Segment {
    pub fn new(before: DVec2, start: DVec2, end: DVec2) -> Option<Self> {
        let tangent = (end - start).try_normalize()?;
        let incoming = (start - before).try_normalize()?;
        let turn = incoming.perp_dot(tangent);
        let juts = turn < 0.0 || (turn < 1e-9 && incoming.dot(tangent) < 0.0);
        Some(Self {
            start,
            tangent,
            length: start.distance(end),
            jutting: juts.then_some(incoming),
        })
    }

    pub fn end(&self) -> DVec2 {
        self.start + self.tangent * self.length
    }

    /// How far `point` is along the face (x) and in front of it (y).
    #[inline]
    pub fn local(&self, point: DVec2) -> DVec2 {
        self.local_direction(point - self.start)
    }

    #[inline]
    pub fn local_direction(&self, direction: DVec2) -> DVec2 {
        DVec2::new(
            direction.dot(self.tangent),
            self.tangent.perp_dot(direction),
        )
    }

    #[inline]
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        self.start + self.tangent * self.local(point).x.max(0.0).min(self.length)
    }

    /// Whether the way from `from` to `to` enters the wall through this face.
    #[inline]
    pub fn blocks(&self, from: DVec2, to: DVec2) -> bool {
        let (from, to) = (self.local(from), self.local(to));
        if from.y <= 0.0 || to.y > 0.0 {
            return false;
        }
        // A little too long, so that no way slips between two faces.
        let along = from.x + (to.x - from.x) * from.y / (from.y - to.y);
        (-1e-7..=self.length + 1e-7).contains(&along)
    }
}
