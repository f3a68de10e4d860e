//! Lines, shapes and text in pixels, drawn with `plotters`.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Kind;
use crate::Colour;
use crate::svg::printable;

/// `plotters` rounds to whole units, so curves are smooth only with several units to a pixel.
pub(super) const UNITS: f64 = 8.0;
pub(super) const FONT: f64 = 13.0;
pub(super) const MARGIN: f64 = 16.0;

pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub(super) type Pixel = (f64, f64);

pub(super) struct Canvas<'a>(pub DrawingArea<SVGBackend<'a>, Shift>);

impl Canvas<'_> {
    pub(super) fn curve(&self, pixels: &[Pixel], kind: Kind, colour: Colour) -> Drawn {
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

    pub(super) fn path(&self, pixels: &[Pixel], width: f64, colour: Colour) -> Drawn {
        self.0.draw(&PathElement::new(
            distinct_units(pixels),
            rgb(colour).stroke_width((width * UNITS) as u32),
        ))
    }

    pub(super) fn shade(&self, pixels: &[Pixel], colour: Colour) -> Drawn {
        self.0.draw(&Polygon::new(
            distinct_units(pixels),
            rgb(colour).mix(0.2).filled(),
        ))
    }

    pub(super) fn dot(&self, centre: Pixel, radius: f64, style: ShapeStyle) -> Drawn {
        self.0
            .draw(&Circle::new(units(centre), radius * UNITS, style))
    }

    pub(super) fn text(
        &self,
        text: &str,
        place: Pixel,
        size: f64,
        align: HPos,
        turn: FontTransform,
    ) -> Drawn {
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

pub(super) fn units((x, y): Pixel) -> (i32, i32) {
    ((x * UNITS).round() as i32, (y * UNITS).round() as i32)
}

pub(super) fn rgb(Colour(red, green, blue): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}
