//! Which floors a map shows, and the chart of when each was cleared.

use evac_draw::{Chart, FloorPicture};
use geo::{Rect, Translate};

use super::Case;
use super::maps::Map;
use crate::check::Window;

/// A map shows no more floors than this.
const MOST_FLOORS: usize = 3;

/// A picture of the case's floor, or one of each of the floors with the highest sum of `weights`,
/// which are places in the layout with a figure.
pub(super) fn map_of(
    case: &Case,
    view: Rect,
    weights: impl Iterator<Item = ([f64; 2], f64)>,
    draw: impl Fn(FloorPicture, Window) -> FloorPicture,
    mut caption: String,
) -> Map {
    let layout = case.scenario.layout();
    let picture = |window: Window, view| {
        draw(
            window.floor_picture(layout, &case.scenario).view(view),
            window,
        )
        .to_svg()
    };
    if layout.storeys.len() == 1 {
        return Map {
            svg: picture(Window(None), view),
            caption,
        };
    }
    let mut floors = Vec::from_iter(layout.storeys.iter().map(|storey| (storey, 0.0)));
    weights.for_each(|(point, weight)| floors[layout.place(point.into()).floor].1 += weight);
    floors.sort_by(|one, other| other.1.total_cmp(&one.1));
    if floors.len() > MOST_FLOORS {
        caption += &format!(
            " The map shows the {MOST_FLOORS} worst of {} floors.",
            floors.len()
        );
    }
    floors.truncate(MOST_FLOORS);
    floors.sort_by(|one, other| other.0.elevation.total_cmp(&one.0.elevation));
    let pictures = floors.iter().map(|(storey, _)| {
        picture(
            Window(Some(storey)),
            storey.tile.translate(-storey.shift.x, -storey.shift.y),
        )
    });
    Map {
        svg: pictures.collect(),
        caption,
    }
}

/// None if no case has several floors.
pub(super) fn clearing_chart<'a>(
    cases: impl Iterator<Item = (&'a str, &'a Case)>,
) -> Option<String> {
    let chart = Chart::new("When each floor is cleared", "time (s)", "elevation (m)")
        .size(520, 350)
        .x_range(0.0..f64::INFINITY);
    let mut tall = cases
        .filter(|(_, case)| case.scenario.layout().storeys.len() > 1)
        .peekable();
    tall.peek()?;
    let with_case = |chart: Chart, (name, case): (&str, &Case)| {
        let cleared = case.scenario.layout().storeys.iter().filter_map(|storey| {
            let time = case
                .ensemble
                .statistics(|run| run.floors.get(&storey.name)?.cleared)?;
            Some((time.mean, storey.elevation))
        });
        chart.points(name, cleared)
    };
    Some(tall.fold(chart, with_case).to_svg())
}
