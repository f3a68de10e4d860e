//! What a file's name tells.

use std::path::Path;

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_plan(path: &Path) -> bool {
    has_extension(path, "dxf") || has_extension(path, "wkt")
}

/// Read as a scenario, a plan would give a puzzling syntax error.
pub fn refuse_plan(path: &Path) -> anyhow::Result<()> {
    anyhow::ensure!(
        !is_plan(path),
        "{0} is a plan, and this takes a scenario; make one with: evac init --plan {0} -o scenario.toml",
        path.display()
    );
    Ok(())
}
