//! The `[[zones]]` tables.

use geo::MultiPolygon;
use sfm_core::DVec2;

use super::{Floor, pieces, required, rooms};
use crate::error::{Error, within};
use crate::geometry::{Bounds, Shift, checked_point};
use crate::spec::ZoneSpec;

/// An area that changes the desired speed, becomes blocked, or is only reported.
#[derive(Debug)]
pub struct Zone {
    /// As given, or `zone 1` and so on.
    pub name: String,
    /// Where zones overlap, the slowest counts.
    pub area: MultiPolygon,
    /// From when nobody enters it, in s.
    pub blocked_at: Option<f64>,
    /// When its factors begin to hold, in s.
    pub starts_at: f64,
    pub(crate) is_reported: bool,
    pub(crate) slope: Option<Slope>,
    pub(crate) bounds: Bounds,
}

/// Factors on the speed, for those who head with `uphill` and against it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slope {
    pub uphill: DVec2,
    pub up: f64,
    pub down: f64,
}

impl Slope {
    #[inline]
    pub fn climbs(&self, direction: DVec2) -> bool {
        direction.dot(self.uphill) >= 0.0
    }

    #[inline]
    pub fn factor(&self, direction: DVec2) -> f64 {
        if self.climbs(direction) {
            self.up
        } else {
            self.down
        }
    }
}

impl Zone {
    pub(super) fn new(index: usize, spec: &ZoneSpec, floor: &Floor) -> Result<Self, Error> {
        let key = |name| format!("zones.{index}.{name}");
        let factor = |name, value| within(key(name), value, 0.05..=5.0);
        let time = |name, time: Option<f64>| {
            time.map(|time| within(key(name), time, 0.0..=1e6))
                .transpose()
        };
        let is_reported = spec.name.is_some() || spec.blocked_at.is_some();
        let slope = match (spec.speed_factor, spec.uphill, spec.up, spec.down) {
            (Some(both), None, None, None) => Some(Slope {
                uphill: DVec2::ZERO,
                up: factor("speed_factor", both)?,
                down: both,
            }),
            (None, Some(uphill), Some(up), Some(down)) if uphill != [0.0; 2] => Some(Slope {
                uphill: checked_point(key("uphill"), uphill)?,
                up: factor("up", up)?,
                down: factor("down", down)?,
            }),
            (None, None, None, None) if is_reported && spec.starts_at.is_none() => None,
            _ => {
                let cause =
                    "give either `speed_factor`, or `up`, `down` and the direction `uphill`";
                return Err(Error::invalid(format!("zones.{index}"), cause));
            }
        };
        let area = rooms::area_of(&format!("zones.{index}"), &spec.area, &spec.room, floor)?;
        let area = required(key("area"), &area)?;
        floor.check_on_floor(key("area"), area)?;
        let area = pieces::without_slivers(area, floor);
        Ok(Self {
            name: spec
                .name
                .clone()
                .unwrap_or_else(|| format!("zone {}", index + 1)),
            blocked_at: time("blocked_at", spec.blocked_at)?,
            starts_at: time("starts_at", spec.starts_at)?.unwrap_or(0.0),
            bounds: Bounds::of(&area),
            area,
            is_reported,
            slope,
        })
    }
}

impl Shift for Zone {
    fn shift(&mut self, by: DVec2) {
        self.area.shift(by);
        self.bounds = Bounds::of(&self.area);
    }
}
