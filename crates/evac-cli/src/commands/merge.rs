use std::path::PathBuf;

use evac_files::output::Output;
use evac_scenario::Ensemble;

use super::Outcome;
use super::run::results;

/// Join the shards of an ensemble into what one machine would have given
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  parallel evac run office.toml --runs 200 --shard {}/4 -o part-{}.json ::: 1 2 3 4\n  \
evac merge part-*.json -o office.json"
)]
pub struct Args {
    /// Results of `evac run --shard`, in any order
    #[arg(required = true, value_name = "RESULT.json")]
    shards: Vec<PathBuf>,
    /// Save the result as JSON
    #[arg(short, long, value_name = "OUT.json")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let inputs = Vec::from_iter(self.shards.iter().map(PathBuf::as_path));
        let output = self
            .output
            .map(|path| Output::create(path, &inputs))
            .transpose()?;
        let parts = inputs
            .iter()
            .map(|path| Ok((path.display().to_string(), Ensemble::load(path)?)));
        let merged = Ensemble::merge(parts.collect::<anyhow::Result<Vec<_>>>()?)?;
        results::deliver(&[merged], self.json, output)
    }
}
