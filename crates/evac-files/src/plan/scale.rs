//! A plan's unit, and whether the floor's size bears it out.

use geo::{BoundingRect, LineString, MultiPoint, Point};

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
    /// Outside these extents, in metres, the unit is too doubtful to go on with.
    pub smallest_floor: f64,
    pub largest_floor: f64,
}

const CHOSEN: &str = "as `units` says";

impl Scale {
    pub(super) const WKT: Self = Self {
        metres: 1.0,
        unit: "m",
        origin: "the default for WKT",
        smallest_floor: SMALLEST_FLOOR,
        largest_floor: LARGE_FLOOR,
    };

    pub(super) fn chosen(unit: Unit) -> Self {
        Self {
            metres: unit.metres(),
            unit: unit.symbol(),
            origin: CHOSEN,
            largest_floor: limits::EXTENT,
            ..Self::WKT
        }
    }

    /// Refuses a floor of unlikely size.
    pub(super) fn check<'a>(self, outlines: impl Iterator<Item = &'a LineString>) -> Result<()> {
        let Some(extent) = extent(outlines) else {
            return Ok(());
        };
        if extent > limits::EXTENT && self.origin == CHOSEN {
            return Err(Error::TooLarge {
                what: "m across the floor (check `units`)",
                limit: limits::EXTENT as u64,
            });
        }
        if extent < self.smallest_floor || extent > self.largest_floor {
            return Err(self.doubt(extent, String::new()));
        }
        Ok(())
    }

    fn doubt(self, extent: f64, exits: String) -> Error {
        let Self { unit, origin, .. } = self;
        let unit = if unit == Unit::In.symbol() {
            "inches"
        } else {
            unit
        };
        Error::DoubtfulUnits {
            extent,
            exits,
            unit,
            origin,
        }
    }
}

#[cfg(feature = "dxf")]
impl Scale {
    /// The unit that a drawing's `$INSUNITS` stands for.
    pub(super) fn declared(code: i32) -> Result<Self> {
        let of = |unit: Unit| (unit.metres(), unit.symbol());
        let (metres, unit) = match code {
            0 => of(Unit::M),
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
            origin: match code {
                0 => "the drawing declares no unit",
                _ => "as the drawing's $INSUNITS says",
            },
            smallest_floor: 2.5,
            largest_floor: match code {
                // A new drawing has no unit, or inches, until somebody thinks to change that.
                0 | 1 => 500.0,
                // Nobody draws in anything smaller.
                4 => limits::EXTENT,
                _ => 1000.0,
            },
        })
    }

    /// A room read in too large a unit could be a town, but its doors give it away.
    pub(super) fn check_exits<'a>(
        self,
        floor: impl Iterator<Item = &'a LineString>,
        exits: impl Iterator<Item = &'a LineString>,
    ) -> Result<()> {
        let exits = exits.filter(|exit| exit.is_closed()).filter_map(|exit| {
            let width = extent([exit].into_iter())?;
            let area = geo::Area::unsigned_area(&crate::geometry::filled(exit));
            (area > 0.0).then_some((width, area / width))
        });
        let exits = Vec::from_iter(exits);
        let is_tiny = |&(width, _): &(f64, f64)| width < 0.4;
        let is_vast = |&(width, depth): &(f64, f64)| {
            self.metres > Unit::Mm.metres() && (width > 300.0 || (width > 8.0 && depth > 4.0))
        };
        match extent(floor).zip(exits.first()) {
            Some((extent, (width, _)))
                if self.origin != CHOSEN
                    && (exits.iter().all(is_tiny) || exits.iter().all(is_vast)) =>
            {
                let width = crate::error::rounded(*width);
                Err(self.doubt(extent, format!(", with an exit {width} m wide,")))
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
