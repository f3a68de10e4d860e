use super::Outcome;

/// Not available yet
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        anyhow::bail!("`evac rules` is not available yet")
    }
}
