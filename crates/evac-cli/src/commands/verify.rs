use super::Outcome;
use crate::args::{ChangeArgs, ModelArgs};

/// Run the verification cases and print each against its criterion
#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    phenomena: bool,
    #[command(flatten)]
    phenomena_options: super::phenomena::Args,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    changes: ChangeArgs,
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        anyhow::ensure!(
            self.phenomena,
            "the verification cases are not available yet"
        );
        self.phenomena_options
            .execute(&self.model.load()?, &self.changes, self.json)
    }
}
