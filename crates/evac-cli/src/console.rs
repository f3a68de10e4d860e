//! Results go to standard output; progress and notes go to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Writes a result and a newline. A closed pipe is no error: its reader has what it wanted.
pub fn print(result: impl Display) -> anyhow::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match writeln!(out, "{result}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            anyhow::bail!("cannot write the result: {error}")
        }
        _ => Ok(()),
    }
}

pub fn print_json(result: &impl serde::Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string(result)?)
}

pub fn note(message: impl Display) {
    // With standard error gone there is nowhere to report that.
    let _ = writeln!(io::stderr(), "{message}");
}

/// A bar that shows only on a terminal, and clears itself when dropped.
pub fn progress(what: &'static str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:30} {pos}/{len} {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total)
        .with_style(style)
        .with_prefix(what)
        .with_finish(ProgressFinish::AndClear)
}

/// A progress closure that draws such a bar.
pub fn progress_of(what: &'static str) -> impl Fn(evac_scenario::Progress) + Sync {
    let bar = progress(what, 1);
    let template = "{prefix} {bar:30} {msg}";
    bar.set_style(
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    move |progress| {
        if !bar.is_hidden() {
            bar.set_length(1000 * progress.total);
            bar.set_position((1000.0 * progress.done) as u64);
            bar.set_message(format!("{:.1}/{}", progress.done, progress.total));
        }
    }
}

/// Rows in aligned columns.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0))
        .map(width)
        .collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<String> = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("{cell:width$}"))
            .collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Such as `1 person` or `12 people`.
pub fn people(count: usize) -> String {
    format!("{count} {}", if count == 1 { "person" } else { "people" })
}
