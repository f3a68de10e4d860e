//! The check that a shape touches the floor.

use std::fmt::Display;

use geo::{CoordsIter, Intersects, LineString, MultiPolygon, Polygon};

use crate::Error;
use crate::geometry::{Bounds, show};

pub(super) trait Outlined: Intersects<MultiPolygon> + CoordsIter<Scalar = f64> {}
impl Outlined for MultiPolygon {}
impl Outlined for Polygon {}
impl Outlined for LineString {}

pub(super) fn check_touches(
    key: impl Display,
    shape: &impl Outlined,
    floor: &MultiPolygon,
) -> Result<(), Error> {
    if shape.intersects(floor) {
        return Ok(());
    }
    let (place, plan) = (Bounds::of(shape).centre(), Bounds::of(floor));
    let surrounds = |part: &Polygon| {
        Polygon::new(part.exterior().clone(), Vec::new()).intersects(&crate::geometry::coord(place))
    };
    if floor.iter().any(surrounds) {
        let cause = format!(
            "lies off the floor, inside the wall or obstacle at {}; move one of them",
            show(place)
        );
        return Err(Error::invalid_at(key, place, cause));
    }
    let cause = format!(
        "lies off the floor, at {}; the floor spans {} to {}, and coordinates here are always metres",
        show(place),
        show(plan.low),
        show(plan.high)
    );
    Err(Error::invalid_at(key, place, cause))
}
