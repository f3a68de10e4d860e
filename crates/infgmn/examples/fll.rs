//! `fll RULES.fll` prints an engine as sentences.

use std::error::Error;
use std::io::Write;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: fll RULES.fll")?;
    let engine = infgmn::Engine::from_fll(&std::fs::read_to_string(path)?)?;
    Ok(write!(std::io::stdout(), "{engine}")?)
}
