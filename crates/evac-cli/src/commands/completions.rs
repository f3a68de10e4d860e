use clap::CommandFactory;

use super::Outcome;
use crate::console;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evac completions bash > ~/.local/share/bash-completion/completions/evac"
)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "evac", &mut script);
        console::print(String::from_utf8(script)?)?;
        Ok(Outcome::Done)
    }
}
