//! Writes Jülich text and CSV.

use std::io::Write;

use super::tracks::Sample;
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
    rows: Vec<u8>,
}

impl Table {
    pub(super) fn new(layout: Layout, fps: f64) -> Self {
        Self {
            layout,
            fps,
            has_header: false,
            rows: Vec::new(),
        }
    }

    pub(super) fn add_pressure(&mut self) {
        if self.layout == Layout::Csv && !self.has_header {
            self.layout = Layout::CsvWithPressure;
        }
    }

    pub(super) fn write_header_once(&mut self, output: &mut impl Write) -> Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            match self.layout {
                Layout::Juelich => writeln!(
                    output,
                    "# framerate: {} fps\n# id frame x/m y/m z/m",
                    self.fps
                ),
                Layout::Csv => writeln!(output, "id,frame,time,x,y,vx,vy"),
                Layout::CsvWithPressure => writeln!(output, "id,frame,time,x,y,vx,vy,pressure"),
            }?;
        }
        Ok(())
    }

    pub(super) fn write_frame(
        &mut self,
        output: &mut impl Write,
        frame: i64,
        samples: &[Sample],
    ) -> Result<()> {
        self.write_header_once(output)?;
        let csv_moment = || format!(",{frame},{}", frame as f64 / self.fps);
        let (moment, separator, columns, ending) = match self.layout {
            Layout::Juelich => (format!("\t{frame}"), b'\t', 2, "\t0\n"),
            Layout::Csv => (csv_moment(), b',', 4, "\n"),
            Layout::CsvWithPressure => (csv_moment(), b',', 5, "\n"),
        };
        self.rows.clear();
        for &Sample {
            id,
            position: [x, y],
            velocity: [vx, vy],
            pressure,
        } in samples
        {
            self.rows.extend(itoa::Buffer::new().format(id).as_bytes());
            self.rows.extend(moment.as_bytes());
            for value in &[x, y, vx, vy, f64::from(pressure)][..columns] {
                self.rows.push(separator);
                push_four_decimals(&mut self.rows, *value);
            }
            self.rows.extend(ending.as_bytes());
        }
        Ok(output.write_all(&self.rows)?)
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
