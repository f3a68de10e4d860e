use glam::DVec2;

use super::Segment;

const MAX_CELLS: f64 = 2e6;

/// For each cell of a grid, the segments within a given range of it.
#[derive(Debug, Default)]
pub(crate) struct SegmentGrid {
    origin: DVec2,
    cells_per_metre: f64,
    behind: f64,
    columns: usize,
    rows: usize,
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl SegmentGrid {
    /// Leaves out those whose face and corner are turned away from a cell by more than `behind` m.
    pub fn new(segments: &[Segment], range: f64, behind: f64) -> Self {
        let Some((low, high)) = super::bounds(segments) else {
            return Self::default();
        };
        let size = high - low + 2.0 * range;
        let cell = (size.element_product() / MAX_CELLS).sqrt().max(range / 3.0);
        let mut grid = Self {
            origin: low - range,
            behind,
            cells_per_metre: 1.0 / cell,
            columns: (size.x / cell) as usize + 1,
            rows: (size.y / cell) as usize + 1,
            ..Self::default()
        };

        // A counting sort, filled from the back so that each cell lists its segments in order.
        let mut starts = vec![0u32; grid.columns * grid.rows + 1];
        for segment in segments {
            grid.for_cells_near(segment, range, |cell| starts[cell] += 1);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut members = vec![0; total as usize];
        for (index, segment) in segments.iter().enumerate().rev() {
            grid.for_cells_near(segment, range, |cell| {
                starts[cell] -= 1;
                members[starts[cell] as usize] = index as u32;
            });
        }
        (grid.starts, grid.members) = (starts, members);
        grid
    }

    /// The indices of all segments that face `point` within range, and of a few more.
    #[inline]
    pub fn near(&self, point: DVec2) -> &[u32] {
        let cell = (point - self.origin) * self.cells_per_metre;
        let (column, row) = (cell.x as usize, cell.y as usize);
        if cell.min_element() < 0.0 || column >= self.columns || row >= self.rows {
            return &[];
        }
        let index = row * self.columns + column;
        &self.members[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    fn for_cells_near(&self, segment: &Segment, range: f64, mut visit: impl FnMut(usize)) {
        let [start, end] = [segment.start, segment.end()]
            .map(|point| (point - self.origin) * self.cells_per_metre);
        let half_diagonal = 0.71 / self.cells_per_metre;
        let (reach, behind) = (range + half_diagonal, self.behind + half_diagonal);
        let range = range * self.cells_per_metre;
        let span = |a: f64, b: f64, count: usize| {
            (a.min(b) - range) as usize..=((a.max(b) + range) as usize).min(count - 1)
        };
        for row in span(start.y, end.y, self.rows) {
            let x_at = |y: f64| {
                start.x + (end.x - start.x) * ((y - start.y) / (end.y - start.y)).clamp(0.0, 1.0)
            };
            let (left, right) = if (end.y - start.y).abs() < 1e-9 {
                (start.x, end.x)
            } else {
                (x_at(row as f64 - range), x_at(row as f64 + 1.0 + range))
            };
            for column in span(left, right, self.columns) {
                let middle = self.origin
                    + (DVec2::new(column as f64, row as f64) + 0.5) / self.cells_per_metre;
                let is_near = segment.nearest(middle).distance_squared(middle) <= reach * reach;
                let faces = segment.local(middle).y > -behind
                    || segment
                        .jutting
                        .is_some_and(|incoming| incoming.dot(middle - segment.start) > -behind);
                if is_near && faces {
                    visit(row * self.columns + column);
                }
            }
        }
    }
}
