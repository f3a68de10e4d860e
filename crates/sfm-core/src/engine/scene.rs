//! What stays the same from step to step.

use std::sync::Arc;

use glam::DVec2;

use super::SKIN;
use super::block::FixedPoint;
use crate::error::{Error, check};
use crate::walls::SegmentGrid;
use crate::{ForceModel, MAX_SPEED, Reach, Settings, WallId, Walls};

pub(crate) struct Scene {
    pub walls: Arc<Walls>,
    pub settings: Settings,
    pub reach: Reach,
    pub(super) model: Arc<dyn ForceModel>,
    pub(super) fixed_point: FixedPoint,
    /// Lists the segments within `wall_range` of any point.
    pub(super) grid: SegmentGrid,
    /// The same for the seams.
    pub(super) seam_grid: SegmentGrid,
    grid_is_stale: bool,
    pub(super) wall_range: f64,
    /// Centres closer than this are listed as neighbours, in m.
    pub(super) search_distance: f64,
    largest_radius: f64,
    /// The added walls, each with its number of segments. They are the last of `walls`, in order.
    added: Vec<(WallId, usize)>,
    next_wall: u64,
}

impl Scene {
    pub fn new(
        walls: Arc<Walls>,
        model: Arc<dyn ForceModel>,
        settings: Settings,
    ) -> Result<Self, Error> {
        settings.check()?;
        let reach = model.reach();
        check("the model's reach for people", reach.people, 0.0..=10.0)?;
        check("the model's reach for walls", reach.walls, 0.0..=10.0)?;
        Ok(Self {
            fixed_point: FixedPoint::new(&walls.period),
            walls,
            settings,
            reach,
            model,
            grid: SegmentGrid::default(),
            seam_grid: SegmentGrid::default(),
            grid_is_stale: false,
            wall_range: 0.0,
            search_distance: 1.0,
            largest_radius: 0.0,
            added: Vec::new(),
            next_wall: 0,
        })
    }

    pub fn add_wall(&mut self, line: &[DVec2]) -> Result<WallId, Error> {
        let wall = Walls::builder()
            .periodic(self.walls.period)
            .thin_wall(line)
            .build()?;
        let id = WallId(self.next_wall);
        self.next_wall += 1;
        self.added.push((id, wall.segments.len()));
        Arc::make_mut(&mut self.walls)
            .segments
            .extend(wall.segments);
        self.grid_is_stale = true;
        Ok(id)
    }

    pub fn remove_wall(&mut self, wall: WallId) -> bool {
        let Some(index) = self.added.iter().position(|&(id, _)| id == wall) else {
            return false;
        };
        let segments = &mut Arc::make_mut(&mut self.walls).segments;
        let first = segments.len()
            - self.added[index..]
                .iter()
                .map(|added| added.1)
                .sum::<usize>();
        segments.drain(first..first + self.added.remove(index).1);
        self.grid_is_stale = true;
        true
    }

    /// Brings the grid up to date, once for all the changes since the last step.
    pub fn refresh_grid(&mut self) {
        if std::mem::take(&mut self.grid_is_stale) {
            self.grid = SegmentGrid::new(&self.walls.segments, self.wall_range, SKIN / 2.0);
            let seams = Vec::from_iter(self.walls.seams.iter().map(|seam| seam.line));
            self.seam_grid = SegmentGrid::new(&seams, self.wall_range, 0.0);
        }
    }

    /// Widens the searches for a body of this radius.
    pub fn admit(&mut self, radius: f64) -> Result<(), Error> {
        if radius <= self.largest_radius {
            return Ok(());
        }
        let search_distance = self.reach.people + 2.0 * radius + SKIN;
        let longest_move = MAX_SPEED * self.settings.time_step + 0.1;
        let needed = 2.0 * search_distance.max(SKIN + longest_move);
        if let Some(&length) = self
            .walls
            .period
            .length
            .to_array()
            .iter()
            .find(|&&length| length > 0.0 && length < needed)
        {
            return Err(Error::PeriodTooShort { length, needed });
        }
        (self.largest_radius, self.search_distance) = (radius, search_distance);
        let range = search_distance
            .max(self.reach.walls + radius + SKIN / 2.0)
            .max(longest_move);
        if range > self.wall_range {
            // With room to spare, so that a source of mixed sizes builds the grid once or twice.
            (self.wall_range, self.grid_is_stale) = (range + 0.15, true);
        }
        Ok(())
    }
}
