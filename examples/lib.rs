//! What the examples share.

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use evac_draw::Chart;

/// The result of anything an example does.
pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Runs an example on standard output. An error becomes a message and exit status 1, but a closed
/// pipe is no error.
pub fn run(example: impl FnOnce(&mut dyn Write) -> Outcome) -> ExitCode {
    let Err(error) = example(&mut io::stdout()) else {
        return ExitCode::SUCCESS;
    };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

/// Writes a chart to `out/NAME.svg` and says so.
pub fn save_chart(out: &mut dyn Write, name: &str, chart: &Chart) -> Outcome {
    save_svg(out, name, &chart.to_svg())
}

/// Writes a picture to `out/NAME.svg` and says so.
pub fn save_svg(out: &mut dyn Write, name: &str, svg: &str) -> Outcome {
    let path = format!("out/{name}.svg");
    fs::create_dir_all("out").map_err(|error| format!("cannot make out/: {error}"))?;
    write_file(path.as_ref(), svg)?;
    Ok(writeln!(out, "Wrote {path}")?)
}

/// Writes a file, and names it if that fails.
pub fn write_file(path: &Path, text: &str) -> Outcome {
    Ok(fs::write(path, text)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
