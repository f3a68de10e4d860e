//! Lays a chart out and draws it with `plotters`.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Chart, Datum, Kind, Series};
use crate::Colour;
use crate::axis::Axis;
use crate::svg::{document, flow_into_rows, printable, shortened, text_width};

/// `plotters` rounds to whole units, so curves are smooth only with several units to a pixel.
const UNITS: f64 = 8.0;
const GRID: Colour = Colour(0xe4, 0xe8, 0xec);
const FONT: f64 = 13.0;
const MARGIN: f64 = 16.0;
const LEGEND_ROW: f64 = 19.0;

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
type Pixel = (f64, f64);

pub(super) fn render(chart: &Chart) -> String {
    let size = chart.size.map(f64::from);
    let mut drawing = String::new();
    let backend = SVGBackend::with_string(
        &mut drawing,
        ((size[0] * UNITS) as u32, (size[1] * UNITS) as u32),
    );
    // Only input and output can fail, and a string has neither.
    let _ = Canvas(backend.into_drawing_area()).draw(chart);
    let body = drawing
        .split_once('>')
        .and_then(|(_, rest)| rest.rsplit_once("</svg>"));
    document(&chart.title, size, UNITS, body.map_or("", |(body, _)| body))
}

/// The plot area: its edges in pixels and its axes.
struct Frame {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
    x: Axis,
    y: Axis,
}

impl Frame {
    fn new(chart: &Chart, top: f64) -> Self {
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
            bottom: height - 54.0,
            x,
            y,
        }
    }

    fn shares(&self, x: f64, y: f64) -> Pixel {
        (self.x.share(x), self.y.share(y))
    }

    /// The pixel at these shares of the axes, kept inside the frame.
    fn pixel(&self, (across, up): Pixel) -> Pixel {
        let x = self.left + across.clamp(0.0, 1.0) * (self.right - self.left);
        (
            x,
            self.bottom - up.clamp(0.0, 1.0) * (self.bottom - self.top),
        )
    }

    /// The stretches of the line that are inside the frame, in pixels.
    fn visible_paths(&self, data: &[Datum]) -> Vec<Vec<Pixel>> {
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
                Some(path) if path.last().copied().map(units) == Some(units(from)) => path.push(to),
                _ => paths.push(vec![from, to]),
            }
        }
        paths
    }
}

/// The part of a segment within the unit square.
fn clip(from: Pixel, to: Pixel) -> Option<[Pixel; 2]> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (start, change) in [(from.0, to.0 - from.0), (from.1, to.1 - from.1)] {
        if change != 0.0 {
            let (at_zero, at_one) = (-start / change, (1.0 - start) / change);
            enter = enter.max(at_zero.min(at_one));
            leave = leave.min(at_zero.max(at_one));
        } else if !(0.0..=1.0).contains(&start) {
            return None;
        }
    }
    let along = |share: f64| {
        (
            from.0 + share * (to.0 - from.0),
            from.1 + share * (to.1 - from.1),
        )
    };
    (enter <= leave).then(|| [along(enter), along(leave)])
}

fn units((x, y): Pixel) -> (i32, i32) {
    ((x * UNITS).round() as i32, (y * UNITS).round() as i32)
}

fn rgb(Colour(red, green, blue): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

/// The whole picture, addressed in pixels.
struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

impl Canvas<'_> {
    fn draw(self, chart: &Chart) -> Drawn {
        let [width, height] = chart.size.map(f64::from);
        let room = width - 2.0 * MARGIN;
        let title_size = (17.0 * room / text_width(&chart.title, 17.0)).clamp(12.0, 17.0);
        self.text(
            &shortened(&chart.title, title_size, room + 1.0),
            (MARGIN, 22.0),
            title_size,
            HPos::Left,
            FontTransform::None,
        )?;
        // Series of one name share the colour of the first.
        let mut names: Vec<&str> = Vec::new();
        let mut coloured: Vec<(&Series, Colour)> = Vec::new();
        for series in &chart.series {
            let known = names.iter().position(|name| *name == series.name);
            coloured.push((series, Colour::series(known.unwrap_or(names.len()))));
            names.extend(known.is_none().then_some(series.name.as_str()));
        }
        coloured.sort_by_key(|(series, _)| series.kind);
        names.retain(|name| !name.is_empty());
        let frame = Frame::new(chart, self.legend(&names, &coloured, room, height / 3.0)?);
        self.axes(chart, &frame)?;
        for (series, colour) in coloured {
            self.series(series, colour, &frame)?;
        }
        self.0.present()
    }

    /// Draws the legend under the title, where it hides no data, and returns the height used.
    fn legend(
        &self,
        names: &[&str],
        series: &[(&Series, Colour)],
        room: f64,
        most_height: f64,
    ) -> Result<f64, DrawingAreaErrorKind<std::io::Error>> {
        let labels: Vec<String> = names
            .iter()
            .map(|name| shortened(name, FONT, room - 46.0))
            .collect();
        let places = flow_into_rows(
            labels.iter().map(|label| text_width(label, FONT) + 46.0),
            room,
        );
        let mut bottom = 46.0;
        for ((name, label), (offset, row)) in names.iter().zip(&labels).zip(places) {
            if row as f64 * LEGEND_ROW > most_height {
                break;
            }
            let (x, y) = (MARGIN + offset, 48.0 + row as f64 * LEGEND_ROW);
            for &(series, colour) in series.iter().filter(|(series, _)| series.name == *name) {
                match series.kind {
                    Kind::Band => self.shade(
                        &[
                            (x, y - 6.0),
                            (x + 22.0, y - 6.0),
                            (x + 22.0, y + 6.0),
                            (x, y + 6.0),
                        ],
                        colour,
                    ),
                    Kind::Line | Kind::DashedLine => {
                        self.curve(&[(x, y), (x + 22.0, y)], series.kind, colour)
                    }
                    Kind::Points | Kind::ErrorBars => {
                        self.dot((x + 11.0, y), 3.5, rgb(colour).filled())
                    }
                }?;
            }
            self.text(label, (x + 28.0, y), FONT, HPos::Left, FontTransform::None)?;
            bottom = y + LEGEND_ROW;
        }
        Ok(bottom)
    }

    fn axes(&self, chart: &Chart, frame: &Frame) -> Drawn {
        let Frame {
            left,
            right,
            top,
            bottom,
            ..
        } = *frame;
        for (share, label) in frame.x.ticks() {
            let (x, _) = frame.pixel((share, 0.0));
            self.path(&[(x, top), (x, bottom)], 1.0, GRID)?;
            self.text(
                &label,
                (x, bottom + 14.0),
                FONT,
                HPos::Center,
                FontTransform::None,
            )?;
        }
        for (share, label) in frame.y.ticks() {
            let (_, y) = frame.pixel((0.0, share));
            self.path(&[(left, y), (right, y)], 1.0, GRID)?;
            self.text(
                &label,
                (left - 7.0, y),
                FONT,
                HPos::Right,
                FontTransform::None,
            )?;
        }
        self.path(
            &[(left, top), (left, bottom), (right, bottom)],
            1.0,
            Colour::GREY,
        )?;
        self.text(
            &chart.x_label,
            ((left + right) / 2.0, bottom + 36.0),
            FONT,
            HPos::Center,
            FontTransform::None,
        )?;
        self.text(
            &chart.y_label,
            (MARGIN + 4.0, (top + bottom) / 2.0),
            FONT,
            HPos::Center,
            FontTransform::Rotate270,
        )
    }

    fn series(&self, series: &Series, colour: Colour, frame: &Frame) -> Drawn {
        let pixel = |x, y| frame.pixel(frame.shares(x, y));
        let in_view = |datum: &&Datum| {
            (frame.x.low..=frame.x.high).contains(&datum.x)
                && (frame.y.low..=frame.y.high).contains(&datum.y)
        };
        for run in series
            .data
            .split(|datum| !datum.is_drawable())
            .filter(|run| !run.is_empty())
        {
            match series.kind {
                Kind::Band => {
                    let upper = run.iter().map(|datum| pixel(datum.x, datum.high));
                    let lower = run.iter().rev().map(|datum| pixel(datum.x, datum.low));
                    self.shade(&upper.chain(lower).collect::<Vec<_>>(), colour)?;
                }
                Kind::Line | Kind::DashedLine if run.len() > 1 => {
                    frame
                        .visible_paths(run)
                        .iter()
                        .try_for_each(|path| self.curve(path, series.kind, colour))?;
                }
                _ => {
                    let (radius, opacity) = if series.data.len() > 100 {
                        (2.0, 0.55)
                    } else {
                        (3.5, 1.0)
                    };
                    for datum in run.iter().filter(in_view) {
                        if datum.low < datum.high {
                            let ((x, low), (_, high)) =
                                (pixel(datum.x, datum.low), pixel(datum.x, datum.high));
                            let bar = [
                                (x - 4.0, low),
                                (x + 4.0, low),
                                (x, low),
                                (x, high),
                                (x - 4.0, high),
                                (x + 4.0, high),
                            ];
                            self.path(&bar, 1.5, colour)?;
                        }
                        self.dot(
                            pixel(datum.x, datum.y),
                            radius,
                            rgb(colour).mix(opacity).filled(),
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    fn curve(&self, pixels: &[Pixel], kind: Kind, colour: Colour) -> Drawn {
        if kind != Kind::DashedLine {
            return self.path(pixels, 2.0, colour);
        }
        let style = rgb(colour).stroke_width((1.75 * UNITS) as u32);
        self.0.draw(&DashedPathElement::new(
            distinct_units(pixels),
            5.0 * UNITS,
            5.0 * UNITS,
            style,
        ))
    }

    fn path(&self, pixels: &[Pixel], width: f64, colour: Colour) -> Drawn {
        self.0.draw(&PathElement::new(
            distinct_units(pixels),
            rgb(colour).stroke_width((width * UNITS) as u32),
        ))
    }

    fn shade(&self, pixels: &[Pixel], colour: Colour) -> Drawn {
        self.0.draw(&Polygon::new(
            distinct_units(pixels),
            rgb(colour).mix(0.2).filled(),
        ))
    }

    fn dot(&self, centre: Pixel, radius: f64, style: ShapeStyle) -> Drawn {
        self.0
            .draw(&Circle::new(units(centre), radius * UNITS, style))
    }

    fn text(&self, text: &str, place: Pixel, size: f64, align: HPos, turn: FontTransform) -> Drawn {
        // The SVG backend divides font sizes by this.
        let font = ("sans-serif", size * UNITS * 1.24)
            .into_font()
            .transform(turn);
        let style = font
            .color(&rgb(Colour::INK))
            .pos(Pos::new(align, VPos::Center));
        self.0.draw_text(&printable(text), &style, units(place))
    }
}

fn distinct_units(pixels: &[Pixel]) -> Vec<(i32, i32)> {
    let mut points: Vec<_> = pixels.iter().copied().map(units).collect();
    points.dedup();
    points
}
