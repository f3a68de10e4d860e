//! The names on a map.

use geo_types::Rect;

use super::FloorPicture;
use super::frame::{Frame, bounds, rings};
use crate::sheet::{FONT, Pixel, Sheet};
use crate::svg::{shortened, text_width};

/// Of the names of rooms and lines, which are many.
const SMALL_FONT: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Area,
    Room,
    Line,
}

/// Puts each label inside its shape if it fits, and otherwise beside it, clear of earlier labels.
/// That of a room or a line is left out if it finds no free place.
pub(super) fn draw(picture: &FloorPicture, frame: &Frame, sheet: &mut Sheet) {
    let areas = picture.areas.iter();
    let areas = areas.map(|area| {
        (
            &area.label,
            bounds(rings(&area.shape).flatten().copied()),
            Kind::Area,
        )
    });
    let rooms = picture.rooms.iter();
    let rooms = rooms.map(|(name, place)| (name, bounds([*place].into_iter()), Kind::Room));
    let lines = picture.lines.iter();
    let lines = lines.map(|line| {
        (
            &line.label,
            bounds(line.shape.coords().copied()),
            Kind::Line,
        )
    });
    let mut taken: Vec<(Pixel, f64)> = Vec::new();
    for (label, bounds, kind) in areas
        .chain(rooms)
        .chain(lines)
        .filter(|(label, ..)| !label.is_empty())
    {
        let size = if kind == Kind::Area { FONT } else { SMALL_FONT };
        let label = shortened(label, size, frame.size[0] / 3.0);
        let half = text_width(&label, size) * 0.5;
        let spots = bounds.map_or(Vec::new(), |bounds| {
            spots(bounds, kind, [half, size], frame)
        });
        let is_free = |[x, y]: &&Pixel| {
            taken.iter().all(|([left, top], other)| {
                (x - left).abs() > half + other || (y - top).abs() > size + 1.0
            })
        };
        let Some(&[x, y]) = spots
            .iter()
            .find(is_free)
            .or(spots.first().filter(|_| kind == Kind::Area))
        else {
            continue;
        };
        taken.push(([x, y], half));
        let slant = if kind == Kind::Line {
            "italic"
        } else {
            "normal"
        };
        let style = format!(
            "font-size=\"{size}\" font-style=\"{slant}\" text-anchor=\"middle\" stroke=\"#fff\" stroke-width=\"3\" \
             stroke-opacity=\"0.85\" paint-order=\"stroke\""
        );
        sheet.text(&label, [x, y + 0.35 * size], &style);
    }
}

/// Where a label of this half width and height may stand, the best place first.
fn spots(bounds: Rect, kind: Kind, [half, size]: Pixel, frame: &Frame) -> Vec<Pixel> {
    let Some([x, y]) = frame
        .pixel(bounds.center())
        .filter(|centre| frame.shows(centre, 0.0))
    else {
        return Vec::new();
    };
    let [wide, tall] =
        [bounds.width(), bounds.height()].map(|side| side * frame.pixels_per_metre / 2.0);
    let fits = kind == Kind::Room || (kind == Kind::Area && wide >= half && tall >= size / 2.0);
    let (beside, over) = (wide + half + 2.0, tall + 1.2 * size);
    let spots = [
        [x, y],
        [x, y - over],
        [x, y + over],
        [x - beside, y],
        [x + beside, y],
    ];
    let inside = |&[x, y]: &Pixel| {
        let margin = 1.1 * half;
        [
            x.min(frame.size[0] - margin).max(margin),
            y.min(frame.size[1] - 8.0).max(8.0),
        ]
    };
    let last = if kind == Kind::Room { 3 } else { 5 };
    spots[usize::from(!fits)..last].iter().map(inside).collect()
}
