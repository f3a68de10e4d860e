//! Charts of numbers against numbers.

mod frame;
mod render;

use std::ops::Range;

use crate::{Colour, axis};

/// A titled chart with labelled axes and a legend.
///
/// Series with the same name share a colour and one entry in the legend, so a mean and its band
/// belong together. A series with an empty name has no entry. Points that are not finite are left
/// out, and break a line.
#[derive(Clone, Debug)]
#[must_use]
pub struct Chart {
    title: String,
    x_label: String,
    y_label: String,
    x_range: Option<Range<f64>>,
    y_range: Option<Range<f64>>,
    size: [u32; 2],
    series: Vec<Series>,
    colours: Vec<(String, Colour)>,
}

#[derive(Clone, Debug)]
struct Series {
    name: String,
    kind: Kind,
    data: Vec<Datum>,
}

/// In the order of drawing, so that nothing hides behind a band.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Band,
    Points,
    DashedLine,
    Line,
    ErrorBars,
}

#[derive(Clone, Copy, Debug)]
struct Datum {
    x: f64,
    y: f64,
    low: f64,
    high: f64,
}

impl Datum {
    fn point((x, y): (f64, f64)) -> Self {
        Self {
            x,
            y,
            low: y,
            high: y,
        }
    }

    fn is_drawable(&self) -> bool {
        [self.x, self.y, self.low, self.high]
            .iter()
            .all(|value| value.abs() < axis::LARGEST)
    }
}

impl Chart {
    /// An empty chart of 720 × 440 pixels. Put the units in the axis labels.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
    ) -> Self {
        Self {
            title: title.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            x_range: None,
            y_range: None,
            size: [720, 440],
            series: Vec::new(),
            colours: Vec::new(),
        }
    }

    /// Sets the size in pixels, each side kept within 240 to 4000. A legend of more than two rows
    /// adds to the height.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.size = [width, height].map(|side| side.clamp(240, 4000));
        self
    }

    /// Fixes the horizontal axis. An infinite end is fitted to the data, as both are by default.
    pub fn x_range(mut self, range: Range<f64>) -> Self {
        self.x_range = Some(range);
        self
    }

    /// Fixes the vertical axis: `0.0..f64::INFINITY` starts it at zero and fits the top.
    pub fn y_range(mut self, range: Range<f64>) -> Self {
        self.y_range = Some(range);
        self
    }

    /// Gives the series of this name a colour, so that it is the same in several charts.
    pub fn colour(mut self, name: impl Into<String>, colour: Colour) -> Self {
        self.colours.push((name.into(), colour));
        self
    }

    /// Adds a line through `(x, y)` points.
    pub fn line(
        self,
        name: impl Into<String>,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.with(name, Kind::Line, points.into_iter().map(Datum::point))
    }

    /// Adds a dashed line through `(x, y)` points, as for a limit or a reference.
    pub fn dashed_line(
        self,
        name: impl Into<String>,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.with(name, Kind::DashedLine, points.into_iter().map(Datum::point))
    }

    /// Adds a dot at each `(x, y)`.
    pub fn points(
        self,
        name: impl Into<String>,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.with(name, Kind::Points, points.into_iter().map(Datum::point))
    }

    /// Adds a shaded band through `(x, low, high)`.
    pub fn band(
        self,
        name: impl Into<String>,
        spans: impl IntoIterator<Item = (f64, f64, f64)>,
    ) -> Self {
        self.with(
            name,
            Kind::Band,
            spans.into_iter().map(|(x, low, high)| Datum {
                x,
                y: low,
                low,
                high,
            }),
        )
    }

    /// Adds a dot for each `(x, y, error)`, with a bar from `y − error` to `y + error`.
    pub fn error_bars(
        self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = (f64, f64, f64)>,
    ) -> Self {
        let datum = |(x, y, error): (f64, f64, f64)| {
            // One run has a mean but no spread, and should still show.
            let error = if error.is_finite() { error.abs() } else { 0.0 };
            Datum {
                x,
                y,
                low: y - error,
                high: y + error,
            }
        };
        self.with(name, Kind::ErrorBars, values.into_iter().map(datum))
    }

    /// The chart as an `<svg>` element, for a file of its own or for an HTML page.
    pub fn to_svg(&self) -> String {
        render::render(self)
    }

    fn with(
        mut self,
        name: impl Into<String>,
        kind: Kind,
        data: impl Iterator<Item = Datum>,
    ) -> Self {
        self.series.push(Series {
            name: name.into(),
            kind,
            data: data.collect(),
        });
        self
    }
}
