//! The floor itself, and everything that has a place on it.

use geo_types::Coord;

use super::frame::{FARTHEST, Frame};
use super::{Disc, FloorPicture, labels};
use crate::Colour;
use crate::axis::Axis;
use crate::sheet::{MARGIN, Sheet, path_through};
use crate::svg::{round_number_below, text_width};

/// Whatever cannot be walked on.
const SOLID: Colour = Colour(0xe3, 0xe7, 0xeb);

pub(super) fn draw(picture: &FloorPicture, frame: &Frame, sheet: &mut Sheet) {
    let (top, [width, height]) = (frame.top, frame.size);
    // An inner `svg` clips its contents without needing an id.
    sheet.add(format_args!("<svg x=\"{MARGIN}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" fill-rule=\"evenodd\">"));
    if let Some(heat_map) = &picture.heat_map {
        heat_map.draw(frame, sheet);
    }
    // Painting the solid parts last trims the heat map to the floor.
    let floor = frame.area(&picture.walkable);
    sheet.path(
        &format!("M-1 -1H{0}V{1}H-1Z{floor}", width + 1.0, height + 1.0),
        format_args!("fill=\"{SOLID}\""),
    );
    if picture.has_grid {
        draw_grid(frame, sheet);
    }
    for area in &picture.areas {
        let colour = area.colour;
        sheet.path(
            &frame.area(&area.shape),
            format_args!("fill=\"{colour}\" fill-opacity=\"0.2\" stroke=\"{colour}\""),
        );
    }
    for (track, colour) in &picture.tracks {
        sheet.path(
            &frame.line(track),
            format_args!("fill=\"none\" stroke=\"{colour}\" stroke-opacity=\"0.5\""),
        );
    }
    let walls = floor
        + &picture
            .thin_walls
            .iter()
            .map(|wall| frame.line(wall))
            .collect::<String>();
    let thickness = (0.05 * frame.pixels_per_metre).clamp(0.8, 1.6);
    sheet.path(
        &walls,
        format_args!(
            "fill=\"none\" stroke=\"{}\" stroke-width=\"{thickness:.1}\"",
            Colour::INK
        ),
    );
    for line in &picture.lines {
        let corners = line.shape.coords().filter_map(|point| frame.pixel(*point));
        sheet.dashes(corners, line.colour);
    }
    draw_people(&picture.people, frame, sheet);
    labels::draw(picture, frame, sheet);
    draw_markers(&picture.markers, frame, sheet);
    sheet.add("</svg>");
}

/// Square, with x along the bottom and y up the left side.
fn draw_grid(frame: &Frame, sheet: &mut Sheet) {
    let [width, height] = frame.size;
    let step = round_number_below(130.0 / frame.pixels_per_metre);
    let ticks = |axis| {
        let [low, high] = frame.span(axis);
        Axis::stepped(low, high, step).ticks()
    };
    let (mut lines, style) = (String::new(), "font-size=\"11\" fill=\"#5b6673\"");
    let mut free_from = 24.0;
    for (share, label) in ticks(0) {
        let x = share * width;
        lines += &path_through([[x, 0.0], [x, height]]);
        let end = x + 3.0 + text_width(&label, 11.0);
        if x >= free_from && end < width {
            sheet.text(&label, [x + 3.0, height - 4.0], style);
            free_from = end;
        }
    }
    for (share, label) in ticks(1) {
        let y = (1.0 - share) * height;
        lines += &path_through([[0.0, y], [width, y]]);
        if (14.0..height - 14.0).contains(&y) {
            sheet.text(&label, [3.0, y - 3.0], style);
        }
    }
    sheet.path(
        &lines,
        format_args!("stroke=\"{}\" stroke-opacity=\"0.3\"", Colour::GREY),
    );
}

fn draw_people(people: &[Disc], frame: &Frame, sheet: &mut Sheet) {
    let mut headings = String::new();
    sheet.add(format_args!(
        "<g stroke=\"{}\" stroke-opacity=\"0.45\" stroke-width=\"0.5\">",
        Colour::INK
    ));
    for person in people
        .iter()
        .filter(|person| person.radius.abs() < FARTHEST)
    {
        let radius = (person.radius * frame.pixels_per_metre).max(1.2);
        let Some([x, y]) = frame
            .pixel(person.centre.into())
            .filter(|centre| frame.shows(centre, radius))
        else {
            continue;
        };
        sheet.circle([x, y], radius, person.colour);
        let [east, north] = person.heading.unwrap_or_default();
        let length = east.hypot(north);
        if radius >= 3.0 && length.is_normal() {
            let reach = 0.85 * radius;
            let tip = [x + east / length * reach, y - north / length * reach];
            headings += &path_through([[x, y], tip]);
        }
    }
    sheet.add("</g>");
    sheet.path(
        &headings,
        "fill=\"none\" stroke=\"#fff\" stroke-width=\"1.3\"",
    );
}

/// A ring leaves the fault itself visible, and the number stands off towards the map's middle.
fn draw_markers(markers: &[(Coord, String)], frame: &Frame, sheet: &mut Sheet) {
    for (number, (place, _)) in (1..).zip(markers) {
        let Some([x, y]) = frame.pixel(*place) else {
            continue;
        };
        sheet.add(format_args!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"7\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\"/>", Colour::RED));
        let inwards = |position: f64, size: f64| position + 12_f64.copysign(size / 2.0 - position);
        sheet.badge(
            number,
            [inwards(x, frame.size[0]), inwards(y, frame.size[1])],
        );
    }
}
