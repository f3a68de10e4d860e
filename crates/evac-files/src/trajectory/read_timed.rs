//! Reads the tables of Pathfinder and Vadere, which have times in place of frames.

use std::collections::BTreeMap;

use super::columns::{plain_name, split_names};
use super::options::ReadOptions;
use super::plausibility::check_speeds;
use super::tracks::{Rows, Trajectories};
use crate::error::{check_limit, rounded};
use crate::table::{Numbers, Row, for_each_row};
use crate::{Error, Result, Unit, limits};

const PATHFINDER: [&str; 6] = ["id", "t", "x", "y", "z", "active"];
const VADERE: [&str; 7] = [
    "pedestrianid",
    "simtime",
    "startx",
    "starty",
    "endtime",
    "endx",
    "endy",
];
/// The names of the columns are among so many first lines.
const HEADER_LINES: usize = 30;
/// Vadere writes footsteps, which have no common rate.
const VADERE_FPS: f64 = 10.0;
/// Positions further apart in height, in metres, are on different floors.
const STOREY: f64 = 2.0;

/// A time in seconds and a position in metres.
type Moment = (f64, [f64; 2]);
type Paths = BTreeMap<i64, Vec<Moment>>;

/// None if the text is from neither program.
pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Option<Trajectories>> {
    let mut offset = 0;
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    for (number, line) in (1..).zip(text.split_inclusive(line_end).take(HEADER_LINES)) {
        offset += line.len();
        let line = line.trim_end().to_lowercase();
        let names = Vec::from_iter(split_names(&line).into_iter().map(plain_name));
        let body = &text[offset..];
        let trajectories = if let Some(columns) = find(&names, PATHFINDER) {
            pathfinder(body, number, columns, options)?
        } else if let Some(columns) = find(&names, VADERE) {
            vadere(body, number, columns, options)?
        } else {
            continue;
        };
        if !options.any_speed {
            check_speeds(&trajectories, true)?;
        }
        return Ok(Some(trajectories));
    }
    Ok(None)
}

fn find<const N: usize>(names: &[String], wanted: [&str; N]) -> Option<[usize; N]> {
    let found = wanted.map(|wanted| names.iter().position(|name| name == wanted));
    found
        .iter()
        .all(Option::is_some)
        .then(|| found.map(Option::unwrap_or_default))
}

/// A row of units, and then everybody at each output time.
fn pathfinder(
    body: &str,
    above: u64,
    [id, t, x, y, z, active]: [usize; 6],
    options: &ReadOptions,
) -> Result<Trajectories> {
    let (mut numbers, mut stated, mut paths) = (Numbers::default(), None, Paths::new());
    let (mut last_active, mut heights) = (BTreeMap::new(), [f64::INFINITY, f64::NEG_INFINITY]);
    for_each_row(body, above, |row| {
        if row.field(t) == Some("s") {
            let unit = row.needed(x, "x")?.parse::<Unit>();
            stated = Some(unit.map_err(|error| error.to_string())?);
            return Ok(());
        }
        let moment = moment(&mut numbers, row, [(t, "t"), (x, "x"), (y, "y")])?;
        let height = numbers.number(row.needed(z, "z")?, "z")?;
        heights = [heights[0].min(height), heights[1].max(height)];
        let id = numbers.whole_number(row.needed(id, "id")?, "id")?;
        if numbers.number(row.needed(active, "active")?, "active")? != 0.0 {
            let last = last_active.entry(id).or_insert(moment.0);
            *last = moment.0.max(*last);
        }
        paths.entry(id).or_default().push(moment);
        Ok(())
    })?;
    let metres = options
        .agreed_unit(stated)?
        .ok_or(super::options::NO_UNIT)?
        .metres();
    if (heights[1] - heights[0]) * metres > STOREY {
        let [low, high] = heights.map(|height| rounded(height * metres));
        return Err(Error::unusable(
            format_args!(
                "people are at heights from {low} to {high} m, so a line or an area would count several floors"
            ),
            None,
            "keep the rows of one floor, by the column `z`",
        ));
    }
    sort(&mut paths);
    for (id, path) in &mut paths {
        // Whoever has left may stay in the file, at the door.
        let left = last_active.get(id).map_or(path.len(), |last| {
            path.partition_point(|moment| moment.0 <= *last) + 1
        });
        path.truncate(left);
        path.iter_mut()
            .for_each(|(_, position)| *position = position.map(|length| length * metres));
    }
    // Only the row in which the last person leaves is off the beat.
    let steps = paths
        .values()
        .flat_map(|path| path.array_windows().map(|[from, to]| to.0 - from.0));
    let mut steps = Vec::from_iter(steps.filter(|step| *step > 0.0));
    steps.sort_by(f64::total_cmp);
    let fps = steps
        .get(steps.len() / 2)
        .map(|step| (1000.0 / step).round() / 1000.0);
    resampled(paths, options.agreed_fps(fps)?.unwrap_or(1.0))
}

/// A footstep a row, from a time and a place to another, in metres.
fn vadere(
    body: &str,
    above: u64,
    [id, t, x, y, end_t, end_x, end_y]: [usize; 7],
    options: &ReadOptions,
) -> Result<Trajectories> {
    options.agreed_unit(Some(Unit::M))?;
    let (mut numbers, mut paths) = (Numbers::default(), Paths::new());
    for_each_row(body, above, |row| {
        let start = moment(
            &mut numbers,
            row,
            [(t, "simTime"), (x, "startX"), (y, "startY")],
        )?;
        let end = moment(
            &mut numbers,
            row,
            [(end_t, "endTime"), (end_x, "endX"), (end_y, "endY")],
        )?;
        let id = numbers.whole_number(row.needed(id, "pedestrianId")?, "pedestrianId")?;
        paths.entry(id).or_default().extend([start, end]);
        Ok(())
    })?;
    sort(&mut paths);
    resampled(paths, options.agreed_fps(None)?.unwrap_or(VADERE_FPS))
}

fn moment(numbers: &mut Numbers, row: &Row, columns: [(usize, &str); 3]) -> Result<Moment, String> {
    let [time, x, y] =
        columns.map(|(column, name)| numbers.number(row.needed(column, name)?, name));
    Ok((time?, [x?, y?]))
}

fn sort(paths: &mut Paths) {
    for path in paths.values_mut() {
        path.sort_by(|one, other| one.0.total_cmp(&other.0));
    }
}

/// Everybody's place in each frame, by straight lines between their moments. The last place is
/// kept in the frame after it, so that whoever crosses a line in their last step counts.
fn resampled(paths: Paths, fps: f64) -> Result<Trajectories> {
    let frames = |path: &[Moment]| {
        [path[0].0, path[path.len() - 1].0].map(|time| (time * fps - 0.01).ceil())
    };
    let total: f64 = paths
        .values()
        .map(|path| frames(path))
        .map(|[first, last]| last - first)
        .sum();
    check_limit(total as usize, limits::POSITIONS, "positions")?;
    let mut rows = Rows::default();
    for (id, path) in paths {
        let [first, last] = frames(&path).map(|frame| frame as i64);
        for frame in first..=last {
            let time = frame as f64 / fps;
            let next = path
                .partition_point(|moment| moment.0 < time)
                .min(path.len() - 1);
            let ((start, from), (end, to)) = (path[next.saturating_sub(1)], path[next]);
            let share = if end > start {
                ((time - start) / (end - start)).min(1.0)
            } else {
                1.0
            };
            rows.push(
                id,
                frame,
                [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])),
            )?;
        }
    }
    rows.into_trajectories(fps)
}
