//! Pictures of a floor and of what happens on it.

mod frame;
mod heat;
mod key;
mod labels;
mod map;

use std::ops::Range;

use geo_types::{Coord, LineString, MultiPolygon, Rect};

use crate::Colour;
use crate::sheet::{MARGIN, Sheet};
use crate::svg::shortened;
pub use heat::HeatMap;

/// A floor seen from above, north up, with a scale bar. All coordinates are in metres.
///
/// Whatever the order of the calls, the heat map lies lowest, then come areas, tracks, lines,
/// people, labels and markers.
#[derive(Clone, Debug)]
#[must_use]
pub struct FloorPicture {
    walkable: MultiPolygon,
    thin_walls: Vec<LineString>,
    areas: Vec<Labelled<MultiPolygon>>,
    lines: Vec<Labelled<LineString>>,
    rooms: Vec<(String, Coord)>,
    has_grid: bool,
    tracks: Vec<(LineString, Colour)>,
    people: Vec<Disc>,
    markers: Vec<(Coord, String)>,
    heat_map: Option<HeatMap>,
    colour_bar: Option<(String, Range<f64>)>,
    legend: Vec<(String, Colour)>,
    title: String,
    caption: String,
    view: Option<Rect>,
    width: f64,
}

/// A person in a [`FloorPicture`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    /// In metres.
    pub centre: [f64; 2],
    /// In metres. On a large floor the disc is kept big enough to see.
    pub radius: f64,
    /// See [`Colour::series`] for groups and [`Colour::ramp`] for quantities.
    pub colour: Colour,
    /// The direction that the person faces, of any length.
    pub heading: Option<[f64; 2]>,
}

#[derive(Clone, Debug)]
struct Labelled<Shape> {
    label: String,
    shape: Shape,
    colour: Colour,
}

impl FloorPicture {
    /// The bare floor, 900 pixels wide.
    pub fn new(walkable: &MultiPolygon) -> Self {
        Self {
            walkable: walkable.clone(),
            thin_walls: Vec::new(),
            areas: Vec::new(),
            lines: Vec::new(),
            rooms: Vec::new(),
            has_grid: false,
            tracks: Vec::new(),
            people: Vec::new(),
            markers: Vec::new(),
            heat_map: None,
            colour_bar: None,
            legend: Vec::new(),
            title: String::new(),
            caption: String::new(),
            view: None,
            width: 900.0,
        }
    }

    /// Sets the width in pixels, kept within 240 to 8000. The height follows from the floor.
    pub fn width(mut self, pixels: u32) -> Self {
        self.width = f64::from(pixels.clamp(240, 8000));
        self
    }

    /// Shows only this part. By default the floor, areas, lines and markers are all in view.
    pub fn view(mut self, part: Rect) -> Self {
        self.view = Some(part);
        self
    }

    /// Sets the heading above the floor.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    /// Sets the text below the picture, which is wrapped to its width.
    pub fn caption(mut self, caption: impl Into<String>) -> Self {
        self.caption = caption.into();
        self
    }

    /// Adds walls without thickness.
    pub fn thin_walls(mut self, walls: &[LineString]) -> Self {
        self.thin_walls.extend_from_slice(walls);
        self
    }

    /// Adds a tinted area, such as an exit or a group's start. The label may be empty.
    pub fn area(mut self, label: impl Into<String>, area: &MultiPolygon, colour: Colour) -> Self {
        self.areas.push(Labelled {
            label: label.into(),
            shape: area.clone(),
            colour,
        });
        self
    }

    /// Adds a dashed line, such as a counting line. The label may be empty.
    pub fn line(mut self, label: impl Into<String>, line: &LineString, colour: Colour) -> Self {
        self.lines.push(Labelled {
            label: label.into(),
            shape: line.clone(),
            colour,
        });
        self
    }

    /// Writes a room's name at a place in it.
    pub fn room(mut self, name: impl Into<String>, place: Coord) -> Self {
        self.rooms.push((name.into(), place));
        self
    }

    /// Draws a grid with its coordinates.
    pub fn grid(mut self) -> Self {
        self.has_grid = true;
        self
    }

    /// Adds the thin trail of one person.
    pub fn track(mut self, positions: impl IntoIterator<Item = [f64; 2]>, colour: Colour) -> Self {
        self.tracks.push((positions.into_iter().collect(), colour));
        self
    }

    /// Adds people.
    pub fn people(mut self, people: impl IntoIterator<Item = Disc>) -> Self {
        self.people.extend(people);
        self
    }

    /// Marks a fault with the next number, from 1, and lists the message under that number.
    pub fn marker(mut self, place: Coord, message: impl Into<String>) -> Self {
        self.markers.push((place, message.into()));
        self
    }

    /// Colours the floor by a quantity, and sets the colour bar to match.
    pub fn heat_map(mut self, map: HeatMap) -> Self {
        self.colour_bar = Some((map.label.clone(), map.scale()));
        self.heat_map = Some(map);
        self
    }

    /// Explains [`Colour::ramp`] as running over `range`, for people coloured by a quantity. The
    /// range may fall, as from walking speed to standing.
    pub fn colour_bar(mut self, label: impl Into<String>, range: Range<f64>) -> Self {
        self.colour_bar = Some((label.into(), range));
        self
    }

    /// Adds an entry to the legend.
    pub fn legend(mut self, label: impl Into<String>, colour: Colour) -> Self {
        self.legend.push((label.into(), colour));
        self
    }

    /// The picture as an `<svg>` element, for a file of its own or for an HTML page.
    pub fn to_svg(&self) -> String {
        let mut sheet = Sheet::default();
        let mut top = MARGIN;
        if !self.title.is_empty() {
            let title = shortened(&self.title, 17.0, self.width - 2.0 * MARGIN);
            sheet.text(&title, [MARGIN, top + 13.0], "font-size=\"17\"");
            top += 26.0;
        }
        let frame = frame::Frame::fit(self, top);
        map::draw(self, &frame, &mut sheet);
        let height = key::draw(self, &frame, &mut sheet);
        let title = if self.title.is_empty() {
            "Floor plan"
        } else {
            &self.title
        };
        sheet.into_svg(title, [self.width, height.ceil()])
    }
}
