use std::path::Path;
use std::sync::Arc;

use sfm_core::{ForceModel, Law};

use crate::file::{Override, Source};
use crate::layout::{Layout, Schedule};
use crate::run::Run;
use crate::setup::Setup;
use crate::spec::{ModelSpec, ScenarioSpec};
use crate::{Entrant, Error, RunResult};

/// A checked scenario with its routes, ready to run on any seed. Cloning is cheap.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) setup: Arc<Setup>,
    /// In place of the preset's equations.
    replacement: Option<Law>,
}

impl Scenario {
    /// Checks a description, reads its plan and finds the ways through it.
    pub fn new(spec: ScenarioSpec) -> Result<Self, Error> {
        Self::of(spec, Source::default())
    }

    /// Reads a scenario file, with `overrides` applied in order.
    pub fn load(path: impl AsRef<Path>, overrides: &[Override]) -> Result<Self, Error> {
        let source = Source::read(path.as_ref(), overrides)?;
        Self::of(source.spec()?, source)
    }

    /// Reads a scenario from its text. A plan's path is relative to the working directory.
    pub fn from_toml(text: &str, overrides: &[Override]) -> Result<Self, Error> {
        let source = Source::of_text(text, overrides);
        Self::of(source.spec()?, source)
    }

    /// This scenario, changed. What the change leaves alone of the plan and its routes is shared, and
    /// a model given to [`Self::with_model`] stays.
    pub fn edit(&self, change: impl FnOnce(&mut ScenarioSpec)) -> Result<Self, Error> {
        let mut spec = self.spec().clone();
        change(&mut spec);
        self.changed(spec, self.setup.source.without_text())
    }

    /// As [`Self::edit`], by the keys of the scenario file.
    pub fn with_overrides(&self, overrides: &[Override]) -> Result<Self, Error> {
        let source = self.setup.source.with_overrides(overrides);
        let spec = self
            .spec()
            .with_overrides(overrides)
            .map_err(|error| source.locate(error))?;
        self.changed(spec, source)
    }

    /// This scenario under another force model, which results call `name`. The people, the noise,
    /// the time step and any limit on flows stay as the scenario says.
    #[must_use]
    pub fn with_model(&self, model: Arc<dyn ForceModel>, name: impl Into<String>) -> Self {
        Self {
            setup: self.setup.clone(),
            replacement: Some(Law::new(name, model)),
        }
    }

    /// Places the people. Fails if they do not fit.
    pub fn start(&self, seed: u64) -> Result<Run, Error> {
        Run::new(self.setup.clone(), self.law(), seed)
    }

    /// A run that predicts how given people walk on, each with the index of their group. They start at
    /// once and exactly where they are, with their group's mean traits, and without noise.
    pub fn start_from(&self, people: &[(usize, Entrant)]) -> Result<Run, Error> {
        Run::of_people(self.setup.clone(), self.law(), people)
    }

    /// Runs until everybody is out, the rest are stuck, or the time is up.
    pub fn run(&self, seed: u64) -> Result<RunResult, Error> {
        self.start(seed)?.finish()
    }

    /// What it was made from, with any overrides.
    pub fn spec(&self) -> &ScenarioSpec {
        &self.setup.spec
    }

    /// The `name` key, or else the file's name.
    pub fn name(&self) -> &str {
        self.spec()
            .name
            .as_deref()
            .unwrap_or(&self.setup.source.stem)
    }

    /// The first seed, from `run.seed`.
    pub fn seed(&self) -> u64 {
        self.spec()
            .run
            .as_ref()
            .and_then(|run| run.seed)
            .unwrap_or(1)
    }

    /// The length of a step, in s.
    pub fn time_step(&self) -> f64 {
        self.setup.model.settings.time_step
    }

    /// When a run is stopped, in s.
    pub fn max_time(&self) -> f64 {
        self.setup.max_time
    }

    /// The floor, exits, doors, groups, lines and zones.
    pub fn layout(&self) -> &Layout {
        &self.setup.layout
    }

    /// The lines that are wall at some time, with when they are open: doors, and the doors of exits.
    pub fn barriers(&self) -> impl Iterator<Item = (geo::LineString, Schedule)> {
        let barriers = self
            .setup
            .network
            .barriers
            .iter()
            .filter(|barrier| barrier.is_wall);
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

    /// The law that moves the people: the preset's equations, or the model that replaces them.
    pub fn law(&self) -> &Law {
        self.replacement.as_ref().unwrap_or(&self.setup.model.law)
    }

    /// Every `[model]` value in force, from the preset or the scenario.
    pub fn model_spec(&self) -> &ModelSpec {
        &self.setup.model.spec
    }

    /// What departs from the preset: a replacing model's name, and the `[model]` keys changed.
    pub fn model_label(&self) -> Option<String> {
        let changes = self.setup.model.changes.iter().map(String::as_str);
        let parts = Vec::from_iter(self.replacement.iter().map(Law::name).chain(changes));
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// The scenario file's text, without the overrides; empty if it was made or edited in code.
    pub fn text(&self) -> &str {
        &self.setup.source.text
    }

    /// The overrides in force, in order.
    pub fn overrides(&self) -> &[Override] {
        &self.setup.source.overrides
    }

    /// The files that were read, which no output may replace.
    pub fn input_files(&self) -> Vec<&Path> {
        let files = self
            .path()
            .into_iter()
            .chain(self.named_files().into_iter().map(|(_, file)| file));
        let mut seen = std::collections::BTreeSet::new();
        files.filter(|file| seen.insert(*file)).collect()
    }

    /// The scenario's own file, if it was read from one.
    pub fn path(&self) -> Option<&Path> {
        self.setup.source.path.as_deref()
    }

    /// The plans, lists and recordings that it names, each with its key.
    pub fn named_files(&self) -> Vec<(String, &Path)> {
        let (spec, layout) = (self.spec(), self.layout());
        let plans = layout
            .storeys
            .iter()
            .enumerate()
            .filter_map(|(index, storey)| {
                let key = match spec.floors.get(index) {
                    Some(own) => own.file.as_ref().map(|_| format!("floors.{index}.file"))?,
                    None => "floor.file".to_owned(),
                };
                Some((key, storey.floor.file.as_deref()?))
            });
        let lists = layout.groups.iter().filter_map(|group| {
            let key = if group.roster.trails.is_empty() {
                "people"
            } else {
                "recording.file"
            };
            Some((
                format!("{}.{key}", group.key),
                group.roster.file.as_deref()?,
            ))
        });
        plans.chain(lists).collect()
    }

    fn of(spec: ScenarioSpec, source: Source) -> Result<Self, Error> {
        Ok(Self {
            setup: Arc::new(Setup::new(spec, source, None)?),
            replacement: None,
        })
    }

    fn changed(&self, spec: ScenarioSpec, source: Source) -> Result<Self, Error> {
        let setup = Arc::new(Setup::new(spec, source, Some(&self.setup))?);
        Ok(Self {
            setup,
            replacement: self.replacement.clone(),
        })
    }
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_tuple("Scenario")
            .field(&self.name())
            .field(self.law())
            .finish()
    }
}
