use std::io;
use std::path::{Path, PathBuf};

use geo::Coord;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file or a shape was refused. Each message is complete without a chain of sources.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// Another error, with the file that it concerns.
    #[error("{}: {error}", path.display())]
    InFile { path: PathBuf, error: Box<Error> },
    /// Another error, with the DXF layer that it concerns.
    #[error("layer `{layer}`: {error}")]
    OnLayer { layer: String, error: Box<Error> },
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// An output path names one of the inputs.
    #[error("this file is an input and would be overwritten; choose another name")]
    OverwritesInput,
    /// The file name does not tell the format.
    #[error("unknown kind of file: the name must end in {expected}")]
    UnknownFormat { expected: &'static str },
    /// A trajectory file is of a kind that is not read.
    #[error(
        "this is {0}, which cannot be read; export it as CSV with id, frame, x and y, as Jülich \
         text or JuPedSim SQLite, as Pathfinder's detailed occupant CSV or as Vadere's .traj"
    )]
    OtherFormat(&'static str),
    /// The format was left out of this build.
    #[error("this format needs the `{0}` feature of evac-files")]
    FeatureOff(&'static str),
    /// The input is past one of the [`limits`](crate::limits).
    #[error("more than {limit} {what}, which is the limit")]
    TooLarge { what: &'static str, limit: u64 },
    /// The contents do not follow the format.
    #[error("not valid {format}: {cause}")]
    Malformed { format: &'static str, cause: String },
    /// Well-formed WKT of a kind that does not belong here.
    #[error("expected {expected}, found {found}")]
    WrongShape {
        expected: &'static str,
        found: &'static str,
    },
    /// A coordinate is not finite, or is absurdly large.
    #[error(
        "the point ({x:e} {y:e}) is not within {:e} m of the origin",
        crate::limits::COORDINATE
    )]
    OutOfRange { x: f64, y: f64 },
    /// An outline does not return to its start.
    #[error("an outline is open: it starts at {} and ends at {}; join its ends", at(*start), at(*end))]
    OpenOutline { start: Coord, end: Coord },
    /// An outline crosses itself, so its inside is undefined.
    #[error("an outline crosses itself at {}; put its corners in order", at(*.0))]
    SelfCrossing(Coord),
    /// A polygon's hole is not inside the polygon.
    #[error(
        "a hole lies outside its outline at {}; write separate areas as a MULTIPOLYGON, \
         and list a shape that overlaps the outline as an obstacle", at(*.0)
    )]
    HoleOutside(Coord),
    /// A shape has no area or no length.
    #[error("the shape at {} has no {lacks}", at(*place))]
    Degenerate { place: Coord, lacks: &'static str },
    /// The floor's size shows that it was read in the wrong unit.
    #[error(
        "the floor is {} m across{exits} when read in {unit} ({origin}); \
         if it was drawn in another unit, set `units` to m, cm, mm, ft or in", rounded(*extent)
    )]
    DoubtfulUnits {
        extent: f64,
        /// What is odd about the exits, if anything.
        exits: String,
        unit: &'static str,
        origin: &'static str,
    },
    /// Something in a plan cannot be read, or cannot be meant as it is drawn.
    #[error("{cause}{}; {remedy}", place.map_or(String::new(), |place| format!(" at {}", at(place))))]
    Unusable {
        cause: String,
        place: Option<Coord>,
        remedy: &'static str,
    },
    /// A layer of a drawing may or may not be meant to count.
    #[error("{0}; say in `layers` which role it has, or `ignore` to leave it out")]
    UnclearLayer(String),
    /// A unit's name is not known.
    #[error("unknown unit `{0}`: use m, cm, mm, ft or in")]
    UnknownUnit(String),
    /// No layer of a drawing holds a floor.
    #[error(
        "no closed outline on a walkable layer; the drawing has the layers [{}]: \
         put `walkablearea` in a layer's name or give it that role in `layers`, or give the \
         walls the role `walls`, as `evac init --plan` does", layers.join(", ")
    )]
    NoFloor { layers: Vec<String> },
    /// A layer was given a role but is not in the drawing.
    #[error("`layers` names `{name}`, but the drawing has only [{}]", layers.join(", "))]
    UnknownLayer { name: String, layers: Vec<String> },
    /// A group's parameter in a drawing cannot be used.
    #[error("the text `{text}` at {}: {cause}", at(*place))]
    BadParameter {
        text: String,
        place: Coord,
        cause: &'static str,
    },
    /// A row of a trajectory file cannot be read.
    #[error("line {line}: {cause}")]
    BadRow { line: u64, cause: String },
    /// A person is in two places at once.
    #[error("person {id} has two different positions in frame {frame}")]
    RepeatedFrame { id: u64, frame: i64 },
    /// A trajectory file leaves out its unit or its frame rate.
    #[error("the file does not state its {what}; give {options}")]
    NotStated {
        what: &'static str,
        options: &'static str,
    },
    /// A table does not show which column is which.
    #[error(
        "{0}; name them in order with `--columns`, such as `id,frame,x,y` or `frame,id,x,y`, \
         with `-` for a column to pass over"
    )]
    UnknownColumns(String),
    /// The people of a trajectory file do not move as people do.
    #[error(
        "at {fps} frames a second, {finding}; check the unit (`--units`), the columns (`--columns`), \
         the unit of a time column and the frame rate (`--fps`, by which the frame number rises in \
         a second), or give `--any-speed` if the speeds are true"
    )]
    UnlikelySpeed { finding: String, fps: f64 },
    /// An option disagrees with the file.
    #[error(
        "{option} is {given}, but the file states {stated}; drop the option or correct the file"
    )]
    Contradiction {
        option: &'static str,
        given: String,
        stated: String,
    },
    /// A number is outside its range.
    #[error("{name} is {value}, but must be {allowed}")]
    BadValue {
        name: &'static str,
        value: String,
        allowed: String,
    },
}

impl Error {
    /// The point of the plan, in metres, at which the fault lies.
    pub fn place(&self) -> Option<Coord> {
        match self {
            Self::InFile { error, .. } | Self::OnLayer { error, .. } => error.place(),
            Self::OpenOutline { end: place, .. }
            | Self::SelfCrossing(place)
            | Self::HoleOutside(place)
            | Self::Degenerate { place, .. }
            | Self::BadParameter { place, .. } => Some(*place),
            Self::Unusable { place, .. } => *place,
            _ => None,
        }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::InFile {
            path: path.to_owned(),
            error: Box::new(self),
        }
    }

    /// Names the layer, unless an inner one is named already.
    #[cfg(feature = "dxf")]
    pub(crate) fn on_layer(self, layer: &str) -> Self {
        match self {
            Self::OnLayer { .. } => self,
            _ => Self::OnLayer {
                layer: layer.to_owned(),
                error: Box::new(self),
            },
        }
    }

    /// Adds the place of a fault that was found without one.
    #[cfg(feature = "dxf")]
    pub(crate) fn or_at(mut self, found: impl FnOnce() -> Option<Coord>) -> Self {
        if let Self::Unusable { place, .. } = &mut self {
            *place = place.or_else(found);
        }
        self
    }

    pub(crate) fn unusable(
        cause: impl ToString,
        place: Option<Coord>,
        remedy: &'static str,
    ) -> Self {
        Self::Unusable {
            cause: cause.to_string(),
            place,
            remedy,
        }
    }

    pub(crate) fn malformed(format: &'static str, cause: impl ToString) -> Self {
        Self::Malformed {
            format,
            cause: cause.to_string(),
        }
    }

    pub(crate) fn bad_value(
        name: &'static str,
        value: impl ToString,
        allowed: impl ToString,
    ) -> Self {
        Self::BadValue {
            name,
            value: value.to_string(),
            allowed: allowed.to_string(),
        }
    }
}

pub(crate) fn check_limit(count: usize, limit: usize, what: &'static str) -> Result<()> {
    if count > limit {
        return Err(Error::TooLarge {
            what,
            limit: limit as u64,
        });
    }
    Ok(())
}

/// A point as messages print it.
pub(crate) fn at(place: Coord) -> String {
    format!("({} {})", rounded(place.x), rounded(place.y))
}

/// To a tenth of a millimetre, and never a negative zero.
pub(crate) fn rounded(metres: f64) -> f64 {
    (metres * 1e4).round() / 1e4 + 0.0
}
