//! The floor itself, and everything that has a place on it.

use geo_types::{Coord, LineString, MultiPolygon, Rect, coord};

use super::{Disc, FloorPicture};
use crate::Colour;
use crate::sheet::{FONT, MARGIN, Pixel, Sheet, path_through};
use crate::svg::{shortened, text_width};

/// Whatever cannot be walked on.
const SOLID: Colour = Colour(0xe3, 0xe7, 0xeb);
/// Pixels between the floor and the edge of the map.
const PADDING: f64 = 14.0;
/// Coordinates beyond this, in metres, count as infinite.
const FARTHEST: f64 = 1e12;

/// The map's place on the sheet and its scale. Pixels count from the map's own corner.
pub(super) struct Frame {
    pub top: f64,
    pub size: Pixel,
    pub pixels_per_metre: f64,
    centre: Coord,
}

impl Frame {
    pub(super) fn fit(picture: &FloorPicture, top: f64) -> Self {
        let areas =
            std::iter::once(&picture.walkable).chain(picture.areas.iter().map(|area| &area.shape));
        let lines = areas
            .flat_map(rings)
            .chain(&picture.thin_walls)
            .chain(picture.lines.iter().map(|line| &line.shape));
        let everything = lines
            .flatten()
            .copied()
            .chain(picture.markers.iter().map(|(place, _)| *place));
        let chosen = picture
            .view
            .filter(|view| is_drawable(&view.min()) && is_drawable(&view.max()));
        let view = chosen
            .or_else(|| bounds(everything))
            .unwrap_or(Rect::new((0.0, 0.0), (10.0, 5.0)));
        let width = picture.width - 2.0 * MARGIN;
        let room = width - 2.0 * PADDING;
        let pixels_per_metre = room / view.width().max(view.height()).max(1e-3);
        let height = (view.height() * pixels_per_metre + 2.0 * PADDING).round();
        Self {
            top,
            size: [width, height],
            pixels_per_metre,
            centre: view.center(),
        }
    }

    pub(super) fn pixel(&self, point: Coord) -> Option<Pixel> {
        let offset = (point - self.centre) * self.pixels_per_metre;
        is_drawable(&point)
            .then_some([self.size[0] / 2.0 + offset.x, self.size[1] / 2.0 - offset.y])
    }

    fn shows(&self, pixel: &Pixel, reach: f64) -> bool {
        (0..2).all(|axis| (-reach..=self.size[axis] + reach).contains(&pixel[axis]))
    }

    fn line(&self, line: &LineString) -> String {
        path_through(line.coords().filter_map(|point| self.pixel(*point)))
    }

    fn area(&self, area: &MultiPolygon) -> String {
        rings(area).map(|ring| self.line(ring)).collect()
    }
}

fn is_drawable(point: &Coord) -> bool {
    point.x.abs() < FARTHEST && point.y.abs() < FARTHEST
}

fn rings(area: &MultiPolygon) -> impl Iterator<Item = &LineString> {
    area.iter()
        .flat_map(|polygon| std::iter::once(polygon.exterior()).chain(polygon.interiors()))
}

fn bounds(points: impl Iterator<Item = Coord>) -> Option<Rect> {
    points
        .filter(is_drawable)
        .map(|point| Rect::new(point, point))
        .reduce(|all, one| {
            let (low, high, point) = (all.min(), all.max(), one.min());
            Rect::new(
                coord! { x: low.x.min(point.x), y: low.y.min(point.y) },
                coord! { x: high.x.max(point.x), y: high.y.max(point.y) },
            )
        })
}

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
    draw_labels(picture, frame, sheet);
    draw_markers(&picture.markers, frame, sheet);
    sheet.add("</svg>");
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

/// Puts each label inside its shape if it fits, and otherwise beside it, clear of earlier labels.
fn draw_labels(picture: &FloorPicture, frame: &Frame, sheet: &mut Sheet) {
    let areas = picture.areas.iter().map(|area| {
        (
            &area.label,
            bounds(rings(&area.shape).flatten().copied()),
            true,
        )
    });
    let lines = picture
        .lines
        .iter()
        .map(|line| (&line.label, bounds(line.shape.coords().copied()), false));
    let mut taken: Vec<(Pixel, f64)> = Vec::new();
    for (label, bounds, is_area) in areas.chain(lines).filter(|(label, ..)| !label.is_empty()) {
        let Some(bounds) = bounds else { continue };
        let Some([x, y]) = frame
            .pixel(bounds.center())
            .filter(|centre| frame.shows(centre, 0.0))
        else {
            continue;
        };
        let label = shortened(label, FONT, frame.size[0] / 2.0);
        let half = text_width(&label, FONT) / 2.0 + 2.0;
        let [wide, tall] =
            [bounds.width(), bounds.height()].map(|side| side * frame.pixels_per_metre / 2.0);
        let fits = is_area && wide >= half && tall >= FONT / 2.0;
        let (beside, over) = (wide + half + 2.0, tall + 0.8 * FONT);
        let spots = [
            [x, y],
            [x, y - over],
            [x, y + over],
            [x - beside, y],
            [x + beside, y],
        ];
        let inside = |[x, y]: Pixel| {
            [
                x.min(frame.size[0] - half).max(half),
                y.min(frame.size[1] - 8.0).max(8.0),
            ]
        };
        let mut spots = spots.into_iter().skip(usize::from(!fits)).map(inside);
        let is_free = |[x, y]: &Pixel| {
            taken.iter().all(|([left, top], other)| {
                (x - left).abs() > half + other || (y - top).abs() > FONT + 2.0
            })
        };
        let [x, y] = spots.find(is_free).unwrap_or(inside([x, y]));
        taken.push(([x, y], half));
        let halo = "text-anchor=\"middle\" stroke=\"#fff\" stroke-width=\"3\" stroke-opacity=\"0.85\" paint-order=\"stroke\"";
        sheet.text(&label, [x, y + 0.35 * FONT], halo);
    }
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
