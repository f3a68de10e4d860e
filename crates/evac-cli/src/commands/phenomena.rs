//! `evac verify --phenomena`.

use super::Outcome;
use crate::args::{ChangeArgs, Law};

#[derive(clap::Args)]
#[group(id = "phenomena-options")]
pub struct Args {}

impl Args {
    pub fn execute(
        self,
        _law: &Law,
        _changes: &ChangeArgs,
        _json: bool,
    ) -> anyhow::Result<Outcome> {
        anyhow::bail!("`evac verify --phenomena` is not available yet")
    }
}
