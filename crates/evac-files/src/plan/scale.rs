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
        let corners: MultiPoint = outlines.flatten().map(|corner| Point(*corner)).collect();
        let Some(bounds) = corners.bounding_rect() else {
            return Ok(None);
        };
        let extent = bounds.width().max(bounds.height());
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
