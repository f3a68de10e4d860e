//! Writes Jülich text and CSV.

use std::io::Write;

use super::tracks::{Label, Sample};
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layout {
    Juelich,
    Csv,
    CsvWithPressure,
}

#[derive(Debug)]
pub(super) struct Table {
    layout: Layout,
    fps: f64,
    has_header: bool,
    /// Of the floors and of the groups, as cells.
    names: Option<[Vec<String>; 2]>,
    rows: Vec<u8>,
}

impl Table {
    pub(super) fn new(layout: Layout, fps: f64) -> Self {
        Self {
            layout,
            fps,
            has_header: false,
            names: None,
            rows: Vec::new(),
        }
    }

    pub(super) fn add_pressure(&mut self) {
        if self.layout == Layout::Csv && !self.has_header {
            self.layout = Layout::CsvWithPressure;
        }
    }

    pub(super) fn add_names<'a>(
        &mut self,
        floors: impl IntoIterator<Item = &'a str>,
        groups: impl IntoIterator<Item = &'a str>,
    ) {
        if self.layout != Layout::Juelich && !self.has_header {
            self.names = Some([
                floors.into_iter().map(cell).collect(),
                groups.into_iter().map(cell).collect(),
            ]);
        }
    }

    pub(super) fn write_header_once(&mut self, output: &mut impl Write) -> Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            let names = self.names.as_ref().map_or("", |_| ",z,floor,group");
            match self.layout {
                Layout::Juelich => writeln!(
                    output,
                    "# framerate: {} fps\n# id frame x/m y/m z/m",
                    self.fps
                ),
                Layout::Csv => writeln!(output, "id,frame,time,x,y,vx,vy{names}"),
                Layout::CsvWithPressure => {
                    writeln!(output, "id,frame,time,x,y,vx,vy,pressure{names}")
                }
            }?;
        }
        Ok(())
    }

    pub(super) fn write_frame(
        &mut self,
        output: &mut impl Write,
        frame: i64,
        samples: &[(Sample, Label)],
    ) -> Result<()> {
        self.write_header_once(output)?;
        let csv_moment = || format!(",{frame},{}", frame as f64 / self.fps);
        let (moment, separator, columns) = match self.layout {
            Layout::Juelich => (format!("\t{frame}"), b'\t', 2),
            Layout::Csv => (csv_moment(), b',', 4),
            Layout::CsvWithPressure => (csv_moment(), b',', 5),
        };
        self.rows.clear();
        for &(
            Sample {
                id,
                position: [x, y],
                velocity: [vx, vy],
                pressure,
            },
            label,
        ) in samples
        {
            self.rows.extend(itoa::Buffer::new().format(id).as_bytes());
            self.rows.extend(moment.as_bytes());
            for value in &[x, y, vx, vy, f64::from(pressure)][..columns] {
                self.rows.push(separator);
                push_four_decimals(&mut self.rows, *value);
            }
            if self.layout == Layout::Juelich || self.names.is_some() {
                self.rows.push(separator);
                match label.elevation {
                    0.0 => self.rows.push(b'0'),
                    elevation => push_four_decimals(&mut self.rows, elevation.into()),
                }
            }
            for (names, index) in self.names.iter().flatten().zip([label.floor, label.group]) {
                self.rows.push(separator);
                self.rows.extend(
                    names
                        .get(usize::from(index))
                        .map_or("", String::as_str)
                        .as_bytes(),
                );
            }
            self.rows.push(b'\n');
        }
        Ok(output.write_all(&self.rows)?)
    }
}

/// A name as a cell that a spreadsheet shows as text, and does not compute.
fn cell(name: &str) -> String {
    let is_formula =
        name.trim_start().starts_with(['=', '+', '-', '@']) && name.parse::<f64>().is_err();
    let text = format!(
        "{}{}",
        if is_formula { "'" } else { "" },
        name.replace(['\r', '\n'], " ")
    );
    match text.contains([',', ';', '"', '#', '\t']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    }
}

/// As `{:.4}`, by integer arithmetic, which is several times quicker.
fn push_four_decimals(text: &mut Vec<u8>, value: f64) {
    if !value.is_finite() {
        return text.extend(value.to_string().as_bytes());
    }
    let steps = (value.abs() * 1e4 + 0.5) as u64;
    if value < 0.0 && steps > 0 {
        text.push(b'-');
    }
    text.extend(itoa::Buffer::new().format(steps / 10_000).as_bytes());
    let digit = |place: u64| b'0' + (steps / place % 10) as u8;
    text.extend([b'.', digit(1000), digit(100), digit(10), digit(1)]);
}
