//! SVG markup in pixels.

use std::fmt::{Display, Write};

use crate::Colour;
use crate::svg::escape;

pub(super) type Pixel = [f64; 2];

pub(super) const MARGIN: f64 = 16.0;
pub(super) const FONT: f64 = 13.0;

#[derive(Default)]
pub(super) struct Sheet(String);

impl Sheet {
    pub(super) fn add(&mut self, markup: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "{markup}");
    }

    pub(super) fn path(&mut self, data: &str, attributes: impl Display) {
        if !data.is_empty() {
            self.add(format_args!("<path d=\"{data}\" {attributes}/>"));
        }
    }

    pub(super) fn rect(&mut self, [x, y]: Pixel, [width, height]: Pixel, attributes: impl Display) {
        self.add(format_args!("<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" {attributes}/>"));
    }

    pub(super) fn circle(&mut self, [x, y]: Pixel, radius: f64, colour: Colour) {
        self.add(format_args!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"{colour}\"/>"
        ));
    }

    /// Text whose baseline is at the given height.
    pub(super) fn text(&mut self, text: &str, [x, y]: Pixel, attributes: &str) {
        self.add(format_args!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>",
            escape(text)
        ));
    }

    /// A fault's number in a red disc.
    pub(super) fn badge(&mut self, number: usize, [x, y]: Pixel) {
        self.circle([x, y], 10.0, Colour(255, 255, 255));
        self.circle([x, y], 9.0, Colour::RED);
        let size = if number < 100 { 11 } else { 8 };
        let style = format!(
            "fill=\"#fff\" font-size=\"{size}\" font-weight=\"bold\" text-anchor=\"middle\""
        );
        self.text(&number.to_string(), [x, y + 3.8], &style);
    }

    pub(super) fn into_markup(self) -> String {
        format!(
            "<g font-size=\"{FONT}\" fill=\"{}\">\n{}</g>\n",
            Colour::INK,
            self.0
        )
    }
}

/// Path data through the pixels, without the steps that are too small to see.
pub(super) fn path_through(pixels: impl Iterator<Item = Pixel>) -> String {
    let mut rounded: Vec<Pixel> = pixels
        .map(|pixel| pixel.map(|value| (value * 10.0).round() / 10.0))
        .collect();
    rounded.dedup();
    let mut data = String::new();
    for (index, [x, y]) in rounded.into_iter().enumerate() {
        let _ = write!(data, "{}{x} {y}", if index == 0 { 'M' } else { 'L' });
    }
    data
}
