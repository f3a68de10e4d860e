//! A plan's unit, and whether the floor's size bears it out.

use geo::{BoundingRect, LineString, MultiPoint, Point};

use super::Note;
use crate::error::rounded;
use crate::{Error, Result, Unit, limits};

/// No floor is smaller than one person, in metres.
const SMALLEST_FLOOR: f64 = 0.5;
/// A floor larger than this, in metres, may be a room in millimetres.
const LARGE_FLOOR: f64 = 3000.0;

/// A unit and where it came from.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub metres: f64,
    pub unit: &'static str,
    pub origin: &'static str,
    /// Above this extent, in metres, the unit is too doubtful to go on with.
    pub largest_floor: f64,
}

const CHOSEN: &str = "as `units` says";

impl Scale {
    pub(super) const WKT: Self = Self {
        metres: 1.0,
        unit: "m",
        origin: "the default for WKT",
        largest_floor: limits::EXTENT,
    };

    pub(super) fn chosen(unit: Unit) -> Self {
        Self {
            metres: unit.metres(),
            unit: unit.symbol(),
            origin: CHOSEN,
            ..Self::WKT
        }
    }

    /// Refuses a floor of impossible size, and remarks on one of unlikely size.
    pub(super) fn check<'a>(
        self,
        outlines: impl Iterator<Item = &'a LineString>,
    ) -> Result<Option<Note>> {
        let Some(extent) = extent(outlines) else {
            return Ok(None);
        };
        let Self { unit, origin, .. } = self;
        if extent > limits::EXTENT && origin == CHOSEN {
            return Err(Error::TooLarge {
                what: "m across the floor (check `units`)",
                limit: limits::EXTENT as u64,
            });
        }
        if extent < SMALLEST_FLOOR || extent > self.largest_floor {
            return Err(Error::DoubtfulUnits {
                extent,
                unit,
                origin,
            });
        }
        Ok((extent > LARGE_FLOOR && origin != CHOSEN).then(|| Note {
            message: format!("the floor is {} m across when read in {unit} ({origin}); set `units` if that is wrong", rounded(extent)),
            place: None,
        }))
    }
}

#[cfg(feature = "dxf")]
impl Scale {
    /// No exit is wider than this, in metres.
    const WIDEST_EXIT: f64 = 300.0;

    /// The unit that a drawing's `$INSUNITS` stands for.
    pub(super) fn declared(code: i32) -> Result<Self> {
        let of = |unit: Unit| (unit.metres(), unit.symbol());
        let (metres, unit) = match code {
            0 => {
                return Ok(Self {
                    origin: "the drawing declares no unit",
                    largest_floor: 500.0,
                    ..Self::WKT
                });
            }
            1 => of(Unit::In),
            2 => of(Unit::Ft),
            4 => of(Unit::Mm),
            5 => of(Unit::Cm),
            6 => of(Unit::M),
            7 => (1000.0, "km"),
            10 => (0.9144, "yards"),
            14 => (0.1, "dm"),
            21 => (1200.0 / 3937.0, "US survey feet"),
            _ => {
                return Err(Error::bad_value(
                    "$INSUNITS",
                    code,
                    "a unit for buildings; set `units` to override it",
                ));
            }
        };
        Ok(Self {
            metres,
            unit,
            origin: "as the drawing's $INSUNITS says",
            ..Self::WKT
        })
    }

    /// A room in millimetres read as metres could be a town, but its door gives it away.
    pub(super) fn check_exits<'a>(
        self,
        floor: impl Iterator<Item = &'a LineString>,
        exits: impl Iterator<Item = &'a LineString>,
    ) -> Result<()> {
        let narrowest = exits
            .filter(|exit| exit.is_closed())
            .filter_map(|exit| extent([exit].into_iter()))
            .reduce(f64::min);
        match extent(floor) {
            Some(extent) if self.origin != CHOSEN && narrowest > Some(Self::WIDEST_EXIT) => {
                Err(Error::DoubtfulUnits {
                    extent,
                    unit: self.unit,
                    origin: self.origin,
                })
            }
            _ => Ok(()),
        }
    }
}

/// The longer side of the box round the lines.
fn extent<'a>(lines: impl Iterator<Item = &'a LineString>) -> Option<f64> {
    let corners: MultiPoint = lines.flatten().map(|corner| Point(*corner)).collect();
    corners
        .bounding_rect()
        .map(|bounds| bounds.width().max(bounds.height()))
}
