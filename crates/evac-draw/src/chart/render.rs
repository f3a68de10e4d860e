//! Draws a chart's title, legend, axes and series.

use super::frame::Frame;
use super::{Chart, Datum, Kind, Series};
use crate::Colour;
use crate::sheet::{FONT, MARGIN, Pixel, Sheet, path_through};
use crate::svg::{flow_into_rows, shortened, text_width, wrapped};

const GRID: Colour = Colour(0xe4, 0xe8, 0xec);
const LEGEND_ROW: f64 = 19.0;
const CENTRED: &str = "text-anchor=\"middle\"";

pub(super) fn render(chart: &Chart) -> String {
    let mut sheet = Sheet::default();
    let [width, height] = chart.size.map(f64::from);
    let room = width - 2.0 * MARGIN;
    let title_size = (17.0 * room / text_width(&chart.title, 17.0)).clamp(12.0, 17.0);
    let title = shortened(&chart.title, title_size, room + 1.0);
    sheet.text(
        &title,
        [MARGIN, 28.0],
        &format!("font-size=\"{title_size:.1}\""),
    );
    // Series of one name share the colour of the first.
    let mut names: Vec<&str> = Vec::new();
    let mut coloured: Vec<(&Series, Colour)> = Vec::new();
    for series in &chart.series {
        let known = names.iter().position(|name| *name == series.name);
        let given = chart.colours.iter().find(|(name, _)| *name == series.name);
        let by_turn = Colour::series(known.unwrap_or(names.len()));
        coloured.push((series, given.map_or(by_turn, |(_, colour)| *colour)));
        names.extend(known.is_none().then_some(series.name.as_str()));
    }
    coloured.sort_by_key(|(series, _)| series.kind);
    names.retain(|name| !name.is_empty());
    let top = legend(&names, &coloured, room, &mut sheet);
    // A long legend makes the chart taller, and not its plot smaller.
    let height = height + (top - 48.0 - 2.0 * LEGEND_ROW).max(0.0);
    let frame = Frame::new(chart, top, height);
    axes(chart, &frame, &mut sheet);
    for (series, colour) in coloured {
        plot(series, colour, &frame, &mut sheet);
    }
    sheet.into_svg(&chart.title, [width, height])
}

/// Draws the legend under the title, where it hides no data, and returns the height used.
fn legend(names: &[&str], series: &[(&Series, Colour)], room: f64, sheet: &mut Sheet) -> f64 {
    let labels = Vec::from_iter(names.iter().map(|name| wrapped(name, FONT, room - 46.0)));
    let widths = names.iter().map(|name| text_width(name, FONT) + 46.0);
    let (mut bottom, mut more_lines) = (46.0, 0);
    for ((name, lines), (offset, row)) in
        names.iter().zip(&labels).zip(flow_into_rows(widths, room))
    {
        let [x, y] = [
            MARGIN + offset,
            48.0 + (row + more_lines) as f64 * LEGEND_ROW,
        ];
        more_lines += lines.len().saturating_sub(1);
        for &(series, colour) in series.iter().filter(|(series, _)| series.name == *name) {
            match series.kind {
                Kind::Band => sheet.rect([x, y - 6.0], [22.0, 12.0], shade(colour)),
                Kind::Points | Kind::ErrorBars => sheet.circle([x + 11.0, y], 3.5, colour),
                kind => curve([[x, y], [x + 22.0, y]], kind, colour, sheet),
            }
        }
        bottom = y;
        for line in lines {
            sheet.text(line, [x + 28.0, bottom + 4.5], "");
            bottom += LEGEND_ROW;
        }
    }
    bottom
}

fn axes(chart: &Chart, frame: &Frame, sheet: &mut Sheet) {
    let ([left, bottom], [right, top]) = (frame.pixel([0.0; 2]), frame.pixel([1.0; 2]));
    for (share, label) in frame.x.ticks() {
        let [x, _] = frame.pixel([share, 0.0]);
        sheet.stroke([[x, top], [x, bottom]], 1.0, GRID);
        sheet.text(&label, [x, bottom + 18.5], CENTRED);
    }
    for (share, label) in frame.y.ticks() {
        let [_, y] = frame.pixel([0.0, share]);
        sheet.stroke([[left, y], [right, y]], 1.0, GRID);
        sheet.text(&label, [left - 7.0, y + 4.5], "text-anchor=\"end\"");
    }
    let corner = [[left, top], [left, bottom], [right, bottom]];
    sheet.stroke(corner, 1.0, Colour::GREY);
    let [x, y] = frame.pixel([0.5; 2]);
    sheet.text(&chart.x_label, [x, bottom + 40.5], CENTRED);
    let upright = format!("{CENTRED} transform=\"rotate(-90)\"");
    sheet.text(&chart.y_label, [-y, MARGIN + 8.5], &upright);
}

fn plot(series: &Series, colour: Colour, frame: &Frame, sheet: &mut Sheet) {
    let pixel = |x, y| frame.pixel(frame.shares(x, y));
    let in_view = |datum: &&Datum| {
        let shares = frame.shares(datum.x, datum.y);
        shares.iter().all(|share| (0.0..=1.0).contains(share))
    };
    let (radius, opacity) = match series.data.len() {
        ..=100 => (3.5, 1.0),
        _ => (2.0, 0.55),
    };
    for run in series.data.split(|datum| !datum.is_drawable()) {
        match series.kind {
            Kind::Band => {
                let upper = run.iter().map(|datum| pixel(datum.x, datum.high));
                let lower = run.iter().rev().map(|datum| pixel(datum.x, datum.low));
                sheet.path(&path_through(upper.chain(lower)), shade(colour));
            }
            Kind::Line | Kind::DashedLine if run.len() > 1 => {
                for path in frame.visible_paths(run) {
                    curve(path, series.kind, colour, sheet);
                }
            }
            _ => {
                sheet.add(format_args!("<g fill-opacity=\"{opacity}\">"));
                for datum in run.iter().filter(in_view) {
                    if datum.low < datum.high {
                        let ends = [datum.low, datum.high].map(|y| pixel(datum.x, y));
                        let bar = ends.map(|[x, y]| [[x, y], [x - 4.0, y], [x + 4.0, y], [x, y]]);
                        sheet.stroke(bar.concat(), 1.5, colour);
                    }
                    sheet.circle(pixel(datum.x, datum.y), radius, colour);
                }
                sheet.add("</g>");
            }
        }
    }
}

fn curve(pixels: impl IntoIterator<Item = Pixel>, kind: Kind, colour: Colour, sheet: &mut Sheet) {
    match kind {
        Kind::DashedLine => sheet.dashes(pixels, colour),
        _ => sheet.stroke(pixels, 2.0, colour),
    }
}

fn shade(colour: Colour) -> String {
    format!("fill=\"{colour}\" fill-opacity=\"0.2\"")
}
