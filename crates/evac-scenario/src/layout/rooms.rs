//! The areas of groups and zones, which are shapes or the drawing's rooms.

use geo::MultiPolygon;

use super::{Floor, index_of};
use crate::Error;
use crate::spec::{Rooms, Shape};

/// What `area` or `room` of the table at `key` covers; none if it gives neither.
pub(super) fn area_of(
    key: &str,
    area: &Option<Shape>,
    rooms: &Option<Rooms>,
    floor: &Floor,
) -> Result<Option<MultiPolygon>, Error> {
    let names = match (area, rooms) {
        (None, None) => return Ok(None),
        (Some(area), None) => return area.to_area(format!("{key}.area")).map(Some),
        (Some(_), Some(_)) => return Err(Error::invalid(key, "give `area` or `room`, not both")),
        (None, Some(Rooms::One(name))) => std::slice::from_ref(name),
        (None, Some(Rooms::Several(names))) => names,
    };
    let (key, all) = (format!("{key}.room"), &floor.plan.rooms);
    if all.is_empty() {
        let cause = "the plan has no rooms; they come from a drawing's layers with the role `walls` or `rooms`";
        return Err(Error::invalid(key, cause));
    }
    if names.is_empty() {
        return Err(Error::invalid(key, "name at least one room"));
    }
    let index = |name: &String| {
        index_of(
            &key,
            "room",
            name,
            all.iter().map(|room| room.name.as_str()),
        )
    };
    let chosen: std::collections::BTreeSet<usize> =
        names.iter().map(index).collect::<Result<_, _>>()?;
    Ok(Some(
        chosen
            .into_iter()
            .flat_map(|index| all[index].area.clone())
            .collect(),
    ))
}
