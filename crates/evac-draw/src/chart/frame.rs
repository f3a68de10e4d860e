//! Where data falls within a chart.

use super::{Chart, Datum};
use crate::axis::Axis;
use crate::sheet::{FONT, MARGIN, Pixel, rounded};
use crate::svg::text_width;

/// The plot area: its edges in pixels and its axes.
pub(super) struct Frame {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
    pub x: Axis,
    pub y: Axis,
}

impl Frame {
    pub(super) fn new(chart: &Chart, top: f64, full_height: f64) -> Self {
        let [width, height] = chart.size.map(f64::from);
        let data = chart
            .series
            .iter()
            .flat_map(|series| &series.data)
            .filter(|datum| datum.is_drawable());
        let x = Axis::fit(
            data.clone().map(|datum| datum.x),
            chart.x_range.as_ref(),
            width / 65.0,
        );
        let shown = data.filter(|datum| (x.low..=x.high).contains(&datum.x));
        let y = Axis::fit(
            shown.flat_map(|datum| [datum.low, datum.high]),
            chart.y_range.as_ref(),
            height / 45.0,
        );
        let labels = y
            .ticks()
            .iter()
            .map(|(_, label)| text_width(label, FONT))
            .fold(0.0, f64::max);
        Self {
            left: MARGIN + 28.0 + labels,
            right: width - 24.0,
            top,
            bottom: full_height - 54.0,
            x,
            y,
        }
    }

    pub(super) fn shares(&self, x: f64, y: f64) -> Pixel {
        [self.x.share(x), self.y.share(y)]
    }

    /// The pixel at these shares of the axes, kept inside the frame.
    pub(super) fn pixel(&self, [across, up]: Pixel) -> Pixel {
        let x = self.left + across.clamp(0.0, 1.0) * (self.right - self.left);
        [
            x,
            self.bottom - up.clamp(0.0, 1.0) * (self.bottom - self.top),
        ]
    }

    /// The stretches of the line that are inside the frame, in pixels.
    pub(super) fn visible_paths(&self, data: &[Datum]) -> Vec<Vec<Pixel>> {
        let mut paths: Vec<Vec<Pixel>> = Vec::new();
        for pair in data.windows(2) {
            let Some(ends) = clip(
                self.shares(pair[0].x, pair[0].y),
                self.shares(pair[1].x, pair[1].y),
            ) else {
                continue;
            };
            let [from, to] = ends.map(|end| self.pixel(end));
            match paths.last_mut() {
                Some(path) if path.last().copied().map(rounded) == Some(rounded(from)) => {
                    path.push(to)
                }
                _ => paths.push(vec![from, to]),
            }
        }
        paths
    }
}

/// The part of a segment within the unit square.
fn clip(from: Pixel, to: Pixel) -> Option<[Pixel; 2]> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (start, change) in [0, 1].map(|axis| (from[axis], to[axis] - from[axis])) {
        if change != 0.0 {
            let (at_zero, at_one) = (-start / change, (1.0 - start) / change);
            enter = enter.max(at_zero.min(at_one));
            leave = leave.min(at_zero.max(at_one));
        } else if !(0.0..=1.0).contains(&start) {
            return None;
        }
    }
    let along = |share: f64| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
    (enter <= leave).then(|| [along(enter), along(leave)])
}
