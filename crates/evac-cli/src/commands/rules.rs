use std::io::Write;
use std::path::PathBuf;

use anyhow::anyhow;
use evac::infgmn::Format;
use evac_files::output::Output;

use super::Outcome;
use crate::console;

/// Print a model's rules, or convert them for another fuzzy tool
#[derive(clap::Args)]
pub struct Args {
    /// A trained .json, or rules as .fll
    model: PathBuf,
    /// text, fll, fis, fis-matlab, fcl or svg [default: the output's extension, or text]
    #[arg(long)]
    format: Option<Format>,
    /// Write to a file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print the rules as JSON: a model file that `evac run --model` reads
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let model = crate::args::load_model(&self.model)?;
        model
            .engine()
            .map_err(|error| anyhow!("{}: {error}", self.model.display()))?;
        let extension = self
            .output
            .as_ref()
            .and_then(|path| path.extension()?.to_str())
            .unwrap_or_default();
        let text = match self
            .format
            .or(extension.parse().ok().filter(|_| !self.json))
        {
            Some(Format::Text) => model.describe()?,
            Some(format) => model.export(format)?,
            None if self.json || extension.eq_ignore_ascii_case("json") => model.to_json()?,
            None => model.describe()?,
        };
        if let Some(path) = &self.output {
            let mut output = Output::create(path, &[&self.model])?;
            output.write_all(text.as_bytes())?;
            output.finish()?;
        } else {
            console::print(text.trim_end())?;
        }
        Ok(Outcome::Done)
    }
}
