//! Writes version 2 of JuPedSim's SQLite format.

use std::collections::HashMap;

use geo::{BoundingRect, MultiPolygon};
use rusqlite::Connection;
use wkt::ToWkt;

use super::tracks::Sample;
use crate::output::Output;
use crate::{Error, Result};

/// The file is a draft until it is complete, so it needs no journal of its own.
const SCHEMA: &str = "
    PRAGMA page_size = 16384;
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    BEGIN;
    CREATE TABLE trajectory_data (
        frame INTEGER NOT NULL, id INTEGER NOT NULL,
        pos_x REAL NOT NULL, pos_y REAL NOT NULL, ori_x REAL NOT NULL, ori_y REAL NOT NULL);
    CREATE INDEX frame_id_idx ON trajectory_data (frame, id);
    CREATE TABLE metadata (key TEXT NOT NULL UNIQUE PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE geometry (hash INTEGER NOT NULL, wkt TEXT NOT NULL);
    CREATE UNIQUE INDEX geometry_hash ON geometry (hash);
    CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);";

/// The floor never changes, so any one key serves.
const GEOMETRY_KEY: i64 = 1;
/// One statement for many rows spares most of SQLite's work per row.
const ROWS_PER_INSERT: usize = 64;
/// Slower than this, in m/s, a person keeps facing the way they last walked.
const STANDING: f64 = 1e-6;

#[derive(Debug)]
pub(super) struct Database {
    connection: Connection,
    headings: HashMap<u32, [f64; 2]>,
    pending: Vec<(i64, u32, [f64; 4])>,
    full_insert: String,
}

impl Database {
    pub(super) fn create(output: &mut Output, walkable: &MultiPolygon, fps: f64) -> Result<Self> {
        let bounds = walkable.bounding_rect().ok_or(Error::WrongShape {
            expected: "a floor",
            found: "no area",
        })?;
        let connection = Connection::open(output.draft_path()?).map_err(write_error)?;
        connection.execute_batch(SCHEMA).map_err(write_error)?;
        let (low, high) = (bounds.min(), bounds.max());
        let metadata = [
            ("version", 2.0),
            ("fps", fps),
            ("xmin", low.x),
            ("xmax", high.x),
            ("ymin", low.y),
            ("ymax", high.y),
        ];
        for (key, value) in metadata {
            connection
                .execute(
                    "INSERT INTO metadata VALUES (?, ?)",
                    (key, value.to_string()),
                )
                .map_err(write_error)?;
        }
        let polygons: Vec<String> = walkable.iter().map(ToWkt::wkt_string).collect();
        let wkt = format!("GEOMETRYCOLLECTION ({})", polygons.join(", "));
        connection
            .execute("INSERT INTO geometry VALUES (?, ?)", (GEOMETRY_KEY, wkt))
            .map_err(write_error)?;
        Ok(Self {
            connection,
            headings: HashMap::new(),
            pending: Vec::new(),
            full_insert: insert_statement(ROWS_PER_INSERT),
        })
    }

    pub(super) fn write_frame<'a>(
        &mut self,
        frame: i64,
        samples: impl Iterator<Item = &'a Sample>,
    ) -> Result<()> {
        for &Sample {
            id,
            position: [x, y],
            velocity: [vx, vy],
            ..
        } in samples
        {
            let heading = self.headings.entry(id).or_insert([1.0, 0.0]);
            let speed = (vx * vx + vy * vy).sqrt();
            if speed > STANDING && speed.is_finite() {
                *heading = [vx / speed, vy / speed];
            }
            self.pending
                .push((frame, id, [x, y, heading[0], heading[1]]));
            if self.pending.len() == ROWS_PER_INSERT {
                self.insert_pending().map_err(write_error)?;
            }
        }
        let mut insert = self
            .connection
            .prepare_cached("INSERT INTO frame_data VALUES (?, ?)")
            .map_err(write_error)?;
        insert
            .execute((frame, GEOMETRY_KEY))
            .map(drop)
            .map_err(write_error)
    }

    pub(super) fn close(mut self) -> Result<()> {
        self.insert_pending().map_err(write_error)?;
        self.connection
            .execute_batch("COMMIT")
            .map_err(write_error)?;
        self.connection
            .close()
            .map_err(|(_, error)| write_error(error))
    }

    fn insert_pending(&mut self) -> rusqlite::Result<()> {
        let mut insert = match self.pending.len() {
            0 => return Ok(()),
            ROWS_PER_INSERT => self.connection.prepare_cached(&self.full_insert)?,
            rows => self.connection.prepare_cached(&insert_statement(rows))?,
        };
        for (row, (frame, id, values)) in self.pending.drain(..).enumerate() {
            insert.raw_bind_parameter(6 * row + 1, frame)?;
            insert.raw_bind_parameter(6 * row + 2, id)?;
            for (column, value) in values.into_iter().enumerate() {
                insert.raw_bind_parameter(6 * row + 3 + column, value)?;
            }
        }
        insert.raw_execute().map(drop)
    }
}

/// `OR FAIL` spares SQLite from preparing to undo half of the statement.
fn insert_statement(rows: usize) -> String {
    format!(
        "INSERT OR FAIL INTO trajectory_data VALUES {}",
        vec!["(?,?,?,?,?,?)"; rows].join(",")
    )
}

fn write_error(error: rusqlite::Error) -> Error {
    std::io::Error::other(error).into()
}
