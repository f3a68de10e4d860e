use geo::MultiPolygon;

use super::tracks::{Label, Sample, checked_fps, next_frame};
#[cfg(feature = "sqlite")]
use super::write_sqlite::Database;
use super::write_text::{Layout, Table};
use crate::geometry::checked_point;
use crate::output::Output;
use crate::{Error, Result, text_file};

/// Streams frames to a file, which appears when [`finish`](Self::finish) is called.
///
/// Text and CSV round to 0.1 mm, so a centre 1 mm from a wall stays on the floor.
#[derive(Debug)]
pub struct Writer {
    // Declared first, so that the database is closed before its file is removed.
    format: Format,
    output: Output,
    last_frame: Option<i64>,
    /// The current frame in order of id, whatever order the simulation keeps people in.
    sorted: Vec<(Sample, Label)>,
}

#[derive(Debug)]
enum Format {
    Table(Table),
    #[cfg(feature = "sqlite")]
    Sqlite(Database),
}

impl Writer {
    /// Starts a file in the format that its extension names: `.sqlite`, `.txt` or `.csv`.
    ///
    /// `fps` is frames per simulated second. Only SQLite stores the `walkable` area.
    #[cfg_attr(not(feature = "sqlite"), allow(unused_variables, unused_mut))]
    pub fn create(mut output: Output, walkable: &MultiPolygon, fps: f64) -> Result<Self> {
        let fps = checked_fps(fps)?;
        let format = match text_file::extension(output.path()).as_str() {
            "txt" => Ok(Format::Table(Table::new(Layout::Juelich, fps))),
            "csv" => Ok(Format::Table(Table::new(Layout::Csv, fps))),
            #[cfg(feature = "sqlite")]
            "sqlite" => Database::create(&mut output, walkable, fps).map(Format::Sqlite),
            #[cfg(not(feature = "sqlite"))]
            "sqlite" => Err(Error::FeatureOff("sqlite")),
            _ => Err(Error::UnknownFormat {
                expected: ".sqlite, .txt or .csv",
            }),
        };
        let format = format.map_err(|error| error.in_file(output.path()))?;
        Ok(Self {
            format,
            output,
            last_frame: None,
            sorted: Vec::new(),
        })
    }

    /// Adds a `pressure` column to a CSV file. It does nothing to other formats, or after a frame.
    #[must_use]
    pub fn with_pressure(mut self) -> Self {
        match &mut self.format {
            Format::Table(table) => table.add_pressure(),
            #[cfg(feature = "sqlite")]
            Format::Sqlite(_) => {}
        }
        self
    }

    /// Adds the columns `z`, `floor` and `group` to a CSV file, with these names for the indices of
    /// a [`Label`]. It does nothing to other formats, or after a frame.
    #[must_use]
    pub fn with_names<'a>(
        mut self,
        floors: impl IntoIterator<Item = &'a str>,
        groups: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match &mut self.format {
            Format::Table(table) => table.add_names(floors, groups),
            #[cfg(feature = "sqlite")]
            Format::Sqlite(_) => {}
        }
        self
    }

    /// Whether the format has no heights, so that floors must lie side by side in it.
    pub fn is_flat(&self) -> bool {
        !matches!(self.format, Format::Table(_))
    }

    /// Appends the people present at time `frame / fps`. Frame numbers must rise.
    pub fn write_frame(&mut self, frame: u64, samples: &[Sample]) -> Result<()> {
        self.write_labelled(
            frame,
            samples.iter().map(|&sample| (sample, Label::default())),
        )
    }

    /// As [`write_frame`](Self::write_frame), with each person's place in a building.
    pub fn write_labelled(
        &mut self,
        frame: u64,
        people: impl IntoIterator<Item = (Sample, Label)>,
    ) -> Result<()> {
        self.sorted.clear();
        self.sorted.extend(people);
        self.append(frame)
            .map_err(|error| error.in_file(self.output.path()))
    }

    /// Completes the file and puts it in place.
    pub fn finish(mut self) -> Result<()> {
        match self.format {
            Format::Table(mut table) => table.write_header_once(&mut self.output),
            #[cfg(feature = "sqlite")]
            Format::Sqlite(database) => database.close(),
        }
        .map_err(|error| error.in_file(self.output.path()))?;
        self.output.finish()
    }

    fn append(&mut self, frame: u64) -> Result<()> {
        let frame = next_frame(frame, self.last_frame)?;
        for (
            Sample {
                position: [x, y], ..
            },
            _,
        ) in &self.sorted
        {
            checked_point(*x, *y)?;
        }
        self.last_frame = Some(frame);

        self.sorted.sort_unstable_by_key(|(sample, _)| sample.id);
        match &mut self.format {
            Format::Table(table) => table.write_frame(&mut self.output, frame, &self.sorted),
            #[cfg(feature = "sqlite")]
            Format::Sqlite(database) => {
                database.write_frame(frame, self.sorted.iter().map(|(sample, _)| sample))
            }
        }
    }
}
