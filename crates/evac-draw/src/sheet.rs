//! SVG markup in pixels.

use std::fmt::{Display, Write};

use crate::Colour;
use crate::svg::escape;

pub(crate) type Pixel = [f64; 2];

pub(crate) const MARGIN: f64 = 16.0;
pub(crate) const FONT: f64 = 13.0;

#[derive(Default)]
pub(crate) struct Sheet(String);

impl Sheet {
    pub(crate) fn add(&mut self, markup: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "{markup}");
    }

    pub(crate) fn path(&mut self, data: &str, attributes: impl Display) {
        if !data.is_empty() {
            self.add(format_args!("<path d=\"{data}\" {attributes}/>"));
        }
    }

    pub(crate) fn stroke(
        &mut self,
        pixels: impl IntoIterator<Item = Pixel>,
        width: f64,
        colour: Colour,
    ) {
        let style = format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"");
        self.path(&path_through(pixels), style);
    }

    pub(crate) fn dashes(&mut self, pixels: impl IntoIterator<Item = Pixel>, colour: Colour) {
        self.add("<g stroke-dasharray=\"4 5\">");
        self.stroke(pixels, 2.0, colour);
        self.add("</g>");
    }

    pub(crate) fn rect(&mut self, [x, y]: Pixel, [width, height]: Pixel, attributes: impl Display) {
        self.add(format_args!("<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" {attributes}/>"));
    }

    pub(crate) fn circle(&mut self, [x, y]: Pixel, radius: f64, colour: Colour) {
        self.add(format_args!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"{colour}\"/>"
        ));
    }

    /// Text whose baseline is at the given height.
    pub(crate) fn text(&mut self, text: &str, [x, y]: Pixel, attributes: &str) {
        self.add(format_args!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>",
            escape(text)
        ));
    }

    /// A fault's number in a red disc.
    pub(crate) fn badge(&mut self, number: usize, [x, y]: Pixel) {
        self.circle([x, y], 10.0, Colour(255, 255, 255));
        self.circle([x, y], 9.0, Colour::RED);
        let size = if number < 100 { 11 } else { 8 };
        let style = format!(
            "fill=\"#fff\" font-size=\"{size}\" font-weight=\"bold\" text-anchor=\"middle\""
        );
        self.text(&number.to_string(), [x, y + 3.8], &style);
    }

    /// The whole picture. It shrinks to fit a narrower container, and has no ids or style sheets
    /// that could clash with another picture in the same page.
    pub(crate) fn into_svg(self, title: &str, [width, height]: Pixel) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" style=\"max-width:100%;height:auto\" role=\"img\" \
             aria-label=\"{}\" font-family=\"sans-serif\" font-size=\"{FONT}\" fill=\"{}\" \
             stroke-linejoin=\"round\" stroke-linecap=\"round\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            escape(title),
            Colour::INK,
            self.0
        )
    }
}

/// To a tenth of a pixel.
pub(crate) fn rounded(pixel: Pixel) -> Pixel {
    pixel.map(|value| (value * 10.0).round() / 10.0)
}

/// Path data through the pixels, without the steps that are too small to see.
pub(crate) fn path_through(pixels: impl IntoIterator<Item = Pixel>) -> String {
    let mut rounded = Vec::from_iter(pixels.into_iter().map(rounded));
    rounded.dedup();
    let mut data = String::new();
    for (index, [x, y]) in rounded.into_iter().enumerate() {
        let _ = write!(data, "{}{x} {y}", if index == 0 { 'M' } else { 'L' });
    }
    data
}
