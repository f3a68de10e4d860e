use super::Outcome;

/// Not available yet
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        anyhow::bail!("`evac init` is not available yet")
    }
}
