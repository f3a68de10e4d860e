//! Draws a chart's title, legend, axes and series.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, FONT, MARGIN, UNITS, rgb};
use super::frame::Frame;
use super::{Chart, Datum, Kind, Series};
use crate::Colour;
use crate::svg::{document, flow_into_rows, shortened, text_width};

const GRID: Colour = Colour(0xe4, 0xe8, 0xec);
const LEGEND_ROW: f64 = 19.0;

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
    ) -> Drawn<f64> {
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
}
