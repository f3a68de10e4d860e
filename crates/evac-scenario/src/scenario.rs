use std::path::Path;
use std::sync::Arc;

use sfm_core::{ForceModel, SocialForce};

use crate::file::Source;
use crate::model::Model;
use crate::setup::Setup;
use crate::{Error, Layout, Override, Run, RunResult};

/// A checked scenario with its routes, ready to run on any seed. Cloning is cheap.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) setup: Arc<Setup>,
    model: Arc<dyn ForceModel>,
    /// Names a model that replaces the scenario's own law.
    label: Option<String>,
}

impl Scenario {
    /// Reads a scenario file, with `overrides` applied in order.
    pub fn load(path: impl AsRef<Path>, overrides: &[Override]) -> Result<Self, Error> {
        Self::from_source(Source::read(path.as_ref(), overrides)?)
    }

    /// Reads a scenario from its text. A plan's path is relative to the working directory.
    pub fn from_toml(text: &str, overrides: &[Override]) -> Result<Self, Error> {
        Self::from_source(Source {
            text: text.to_owned(),
            path: None,
            overrides: overrides.to_vec(),
        })
    }

    /// This scenario with further overrides. It keeps a model given to [`Self::with_model`].
    pub fn with_overrides(&self, overrides: &[Override]) -> Result<Self, Error> {
        let mut source = self.setup.source.clone();
        source.overrides.extend_from_slice(overrides);
        let changed = Self::from_source(source)?;
        Ok(match &self.label {
            Some(label) => changed.with_model(self.model.clone(), label),
            None => changed,
        })
    }

    /// This scenario under another force model, which results name by `label`. Noise, the time step
    /// and the people stay as the scenario says.
    #[must_use]
    pub fn with_model(&self, model: Arc<dyn ForceModel>, label: impl Into<String>) -> Self {
        Self {
            setup: self.setup.clone(),
            model,
            label: Some(label.into()),
        }
    }

    /// Places the people. Fails if they do not fit.
    pub fn start(&self, seed: u64) -> Result<Run<'_>, Error> {
        Run::new(self, seed)
    }

    /// Runs until everybody is out, the rest are stuck, or the time is up.
    pub fn run(&self, seed: u64) -> Result<RunResult, Error> {
        self.start(seed)?.finish()
    }

    /// The `name` key, or else the file's name.
    pub fn name(&self) -> &str {
        &self.setup.name
    }

    /// The first seed, from `run.seed`.
    pub fn seed(&self) -> u64 {
        self.setup.seed
    }

    /// When a run is stopped, in s.
    pub fn max_time(&self) -> f64 {
        self.setup.max_time
    }

    /// The floor, exits, groups, lines and zones.
    pub fn layout(&self) -> &Layout {
        &self.setup.layout
    }

    /// The lines that are wall at some time, with when they are open: doors, and the doors of exits.
    pub fn barriers(&self) -> impl Iterator<Item = (geo::LineString, crate::Schedule)> {
        let barriers = self.setup.network.barriers.iter();
        barriers.flat_map(|barrier| {
            barrier
                .spans
                .iter()
                .map(|span| (span.line(), barrier.schedule))
        })
    }

    /// The places from which the broadest body reaches no exit, though nobody starts there: a point
    /// of each, and its room for centres in m², largest first.
    pub fn cut_off_places(&self) -> Vec<(sfm_core::DVec2, f64)> {
        self.setup.cut_off_places()
    }

    /// The name of the preset.
    pub fn preset(&self) -> &'static str {
        self.setup.model.preset
    }

    /// The scenario's own law, whether or not a model replaces it.
    pub fn law(&self) -> &SocialForce {
        &self.setup.model.law
    }

    /// Every `[model]` key in force, from the preset or the scenario.
    pub fn model_keys(&self) -> &toml::Table {
        &self.setup.model.keys
    }

    /// The model that moves the people.
    pub fn force_model(&self) -> &Arc<dyn ForceModel> {
        &self.model
    }

    /// What departs from the preset: a replacing model's label, and the `[model]` keys changed.
    pub fn model_label(&self) -> Option<String> {
        let parts: Vec<&str> = self
            .label
            .iter()
            .chain(&self.setup.model.changes)
            .map(String::as_str)
            .collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// The scenario file's text, without the overrides.
    pub fn text(&self) -> &str {
        &self.setup.source.text
    }

    /// The overrides in force, in order.
    pub fn overrides(&self) -> &[Override] {
        &self.setup.source.overrides
    }

    /// The files that were read, which no output may replace.
    pub fn input_files(&self) -> Vec<&Path> {
        self.setup
            .source
            .path
            .iter()
            .chain(&self.layout().floor.file)
            .map(AsRef::as_ref)
            .collect()
    }

    fn from_source(source: Source) -> Result<Self, Error> {
        let setup = Setup::new(source)?;
        Ok(Self {
            model: Arc::new(setup.model.law.clone()),
            setup: Arc::new(setup),
            label: None,
        })
    }
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Scenario")
            .field("name", &self.name())
            .field("preset", &self.preset())
            .finish_non_exhaustive()
    }
}

impl Layout {
    /// Reads a scenario's geometry without routing, so that a plan with no way out can be drawn.
    pub fn load(path: impl AsRef<Path>, overrides: &[Override]) -> Result<Self, Error> {
        let source = Source::read(path.as_ref(), overrides)?;
        source
            .keys()
            .and_then(|keys| Self::new(&keys, &source, &Model::new(&keys)?))
            .map_err(|error| source.locate(error))
    }
}
