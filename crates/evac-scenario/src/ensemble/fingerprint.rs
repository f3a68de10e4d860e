//! Telling whether two results are of the same simulation.

use sha2::{Digest, Sha256};

use super::Ensemble;
use crate::Scenario;

/// Digests what was understood rather than the files, whose folder and comments decide nothing.
pub(super) fn of(scenario: &Scenario) -> String {
    let (layout, model) = (scenario.layout(), &scenario.setup.model);
    let floor = (&layout.floor.walkable, layout.floor.period());
    let contents = (
        &layout.exits,
        &layout.doors,
        &layout.groups,
        &layout.lines,
        &layout.zones,
    );
    let law = (&model.keys, model.settings, scenario.model_label());
    let all = (floor, contents, law, scenario.max_time());
    digest(env!("CARGO_PKG_VERSION"), format!("{all:?}").as_bytes())
}

fn digest(prefix: &str, bytes: &[u8]) -> String {
    let hash = Sha256::new_with_prefix(prefix).chain_update(bytes);
    let start = hash.finalize().into_iter().take(8);
    start.map(|byte| format!("{byte:02x}")).collect()
}

impl Ensemble {
    /// Makes the fingerprint depend on a further input, such as the contents of a model's file,
    /// which the scenario knows only by its label.
    #[must_use]
    pub fn depending_on(mut self, input: &[u8]) -> Self {
        self.fingerprint = digest(&self.fingerprint, input);
        self
    }
}
