//! Reads JuPedSim's SQLite format. Its versions agree on the columns that are read here.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, OptionalExtension};

use super::options::{NO_FPS, ReadOptions};
use super::plausibility::check_speeds;
use super::tracks::{Rows, Trajectories};
use crate::{Error, Result, Unit};

pub(super) fn read(path: &Path, options: &ReadOptions) -> Result<Trajectories> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags).map_err(malformed)?;
    // A view in place of a table could compute for ever.
    let tables = "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name IN ('metadata', 'trajectory_data')";
    if connection
        .query_row(tables, [], |row| row.get::<_, i64>(0))
        .map_err(malformed)?
        != 2
    {
        return Err(malformed(
            "it needs the tables `metadata` and `trajectory_data`",
        ));
    }
    let version =
        metadata(&connection, "version")?.ok_or_else(|| malformed("`metadata` has no version"))?;
    if ![1.0, 2.0, 3.0].contains(&version) {
        return Err(Error::bad_value("the format version", version, "1, 2 or 3"));
    }
    options.agreed_unit(Some(Unit::M))?;
    let stated_fps = metadata(&connection, "fps")?;
    let fps = options.agreed_fps(stated_fps)?.ok_or(NO_FPS)?;

    let mut query = connection
        .prepare("SELECT id, frame, pos_x, pos_y FROM trajectory_data")
        .map_err(malformed)?;
    let mut rows = Rows::default();
    for row in query
        .query_map([], |row| row.try_into())
        .map_err(malformed)?
    {
        let (id, frame, x, y) = row.map_err(malformed)?;
        rows.push(id, frame, [x, y])?;
    }
    let trajectories = rows.into_trajectories(fps)?;
    if !options.any_speed {
        check_speeds(&trajectories, stated_fps.is_some())?;
    }
    Ok(trajectories)
}

fn metadata(connection: &Connection, key: &str) -> Result<Option<f64>> {
    let query = "SELECT CAST(value AS TEXT) FROM metadata WHERE key = ?";
    let text: Option<String> = connection
        .query_row(query, [key], |row| row.get(0))
        .optional()
        .map_err(malformed)?;
    let number = |text: String| {
        text.trim()
            .parse()
            .map_err(|_| malformed(format!("its {key} is `{text}`, not a number")))
    };
    text.map(number).transpose()
}

fn malformed(cause: impl ToString) -> Error {
    Error::malformed("JuPedSim SQLite", cause)
}
