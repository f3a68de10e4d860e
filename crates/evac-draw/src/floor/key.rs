//! What stands below the map: scale bar, legend, colour bar, list of faults and caption.

use std::ops::Range;

use super::FloorPicture;
use super::frame::Frame;
use super::heat::{SHADES, colour_of};
use crate::Colour;
use crate::axis::Axis;
use crate::sheet::{FONT, MARGIN, Pixel, Sheet};
use crate::svg::{
    flow_into_rows, number_label, round_number_below, shortened, text_width, wrapped,
};

const ROW: f64 = 20.0;

/// Returns the height of the whole picture.
pub(super) fn draw(picture: &FloorPicture, frame: &Frame, sheet: &mut Sheet) -> f64 {
    let room = frame.size[0];
    let mut baseline = frame.top + frame.size[1] + ROW;

    let metres = round_number_below((room / 4.0).min(140.0) / frame.pixels_per_metre);
    let (bar, length) = (
        metres * frame.pixels_per_metre,
        format!("{} m", number_label(metres, metres)),
    );
    let ends = [
        [MARGIN, baseline - 8.0],
        [MARGIN, baseline - 2.0],
        [MARGIN + bar, baseline - 2.0],
        [MARGIN + bar, baseline - 8.0],
    ];
    sheet.stroke(ends, 1.5, Colour::INK);
    sheet.text(&length, [MARGIN + bar + 6.0, baseline], "");

    let labels: Vec<String> = picture
        .legend
        .iter()
        .map(|(label, _)| shortened(label, FONT, room - 34.0))
        .collect();
    let widths = labels.iter().map(|label| text_width(label, FONT) + 34.0);
    let places = flow_into_rows(
        std::iter::once(bar + text_width(&length, FONT) + 34.0).chain(widths),
        room,
    );
    for ((label, (_, colour)), (offset, row)) in
        labels.iter().zip(&picture.legend).zip(&places[1..])
    {
        let [x, y] = [MARGIN + offset, baseline + *row as f64 * ROW];
        sheet.circle([x + 6.0, y - 4.5], 6.0, *colour);
        sheet.text(label, [x + 17.0, y], "");
    }
    baseline += places.last().map_or(0.0, |(_, row)| *row as f64 * ROW);

    if let Some((label, range)) = &picture.colour_bar {
        sheet.text(&shortened(label, FONT, room), [MARGIN, baseline + 24.0], "");
        colour_bar(
            range,
            [MARGIN, baseline + 30.0],
            (room - 10.0).min(320.0),
            sheet,
        );
        baseline += 58.0;
    }
    for (number, (_, message)) in (1..)
        .zip(&picture.markers)
        .filter(|(_, (_, message))| !message.is_empty())
    {
        sheet.badge(number, [MARGIN + 9.0, baseline + 19.5]);
        baseline = paragraph(message, [MARGIN + 25.0, baseline + 6.0], room - 25.0, sheet);
    }
    paragraph(&picture.caption, [MARGIN, baseline + 6.0], room, sheet) + MARGIN - 6.0
}

/// Writes the text on the lines below `baseline`, and returns the last baseline.
fn paragraph(text: &str, [left, mut baseline]: Pixel, width: f64, sheet: &mut Sheet) -> f64 {
    for line in wrapped(text, FONT, width) {
        baseline += 18.0;
        sheet.text(&line, [left, baseline], "");
    }
    baseline
}

fn colour_bar(range: &Range<f64>, [left, top]: Pixel, width: f64, sheet: &mut Sheet) {
    let step = width / SHADES as f64;
    for shade in 0..SHADES {
        // Each shade reaches under the next, so that no seam shows.
        let size = [width - shade as f64 * step, 10.0];
        sheet.rect(
            [left + shade as f64 * step, top],
            size,
            format_args!("fill=\"{}\"", colour_of(shade)),
        );
    }
    let rising = range.start.min(range.end)..range.start.max(range.end);
    for (share, label) in Axis::fit(std::iter::empty(), Some(&rising), 7.0).ticks() {
        let x = left + width * if rising == *range { share } else { 1.0 - share };
        sheet.rect([x - 0.5, top + 10.0], [1.0, 4.0], "");
        sheet.text(
            &label,
            [x, top + 26.0],
            "font-size=\"12\" text-anchor=\"middle\"",
        );
    }
}
