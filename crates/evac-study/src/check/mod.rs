//! What was understood of a scenario and what is wrong with it, without simulating; and a first
//! scenario to start from.
//!
//! ```
//! use evac_study::check::{Check, template};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("room.toml");
//! std::fs::write(&path, template::from_scratch())?;
//! assert_eq!(Check::of(&path, &[]).faults(), 0);
//!
//! let overfull = Check::of(&path, &["groups.0.count=5000".parse()?]);
//! assert!(overfull.findings[0].message.contains("do not fit"));
//! assert!(overfull.to_svg().starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contents;
mod gaps;
mod picture;
mod reach;
pub mod template;

use std::path::Path;

use evac_scenario::{Floor, Group, Layout, Override, Scenario, Sketch};
use serde::Serialize;

pub use contents::{
    Contents, FloorContents, GroupContents, PassageContents, RoomContents, StairContents,
};
pub(crate) use picture::{Window, titles};

/// Findings of one kind beyond this many are only counted.
const MOST_OF_A_KIND: usize = 20;

/// The outcome of checking a scenario. It serialises as the JSON of `evac check`.
#[derive(Debug, Serialize)]
pub struct Check {
    /// None if not even the floor could be read.
    pub contents: Option<Contents>,
    /// The gravest first.
    pub findings: Vec<Finding>,
    #[serde(skip)]
    sketch: Sketch,
    #[serde(skip)]
    scenario: Option<Scenario>,
}

/// One thing that the user should know.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// What it is and what to change, with the coordinates.
    pub message: String,
    /// The point of the plan that it concerns, in m.
    pub place: Option<[f64; 2]>,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The scenario cannot be run, or somebody cannot get out.
    Fault,
    /// It runs, but perhaps not as it was meant.
    Warning,
    /// Something in the plan's file was skipped or assumed.
    Note,
}

impl Check {
    /// Reads the scenario, finds its routes and places the people of its first seed.
    /// Whatever goes wrong is a finding.
    pub fn of(path: &Path, overrides: &[Override]) -> Self {
        let (scenario, start) = match Scenario::load(path, overrides) {
            Ok(scenario) => (
                Some(scenario.clone()),
                scenario.start(scenario.seed()).map(drop),
            ),
            Err(error) => (None, Err(error)),
        };
        let mut findings = Vec::from_iter(start.err().map(|error| Finding {
            severity: Severity::Fault,
            message: error.to_string(),
            place: error.place().map(Into::into),
        }));
        let mut check = Self {
            contents: None,
            findings: Vec::new(),
            sketch: Sketch::load(path, overrides),
            scenario,
        };
        if let Sketch::Layout(layout) = &check.sketch {
            let gap = layout
                .groups
                .iter()
                .map(Group::narrowest_gap)
                .fold(0.0, f64::max);
            findings.extend(reach::closing_exits(layout));
            // A fault of this kind names its exit already.
            if findings
                .iter()
                .all(|finding| finding.severity != Severity::Fault)
            {
                findings.extend(reach::impassable_exits(layout, gap));
            }
            let cut_off = check.scenario.iter().flat_map(reach::cut_off_areas);
            findings.extend(capped(cut_off.collect(), "areas without a way out"));
            let gaps = layout
                .storeys
                .iter()
                .flat_map(|storey| gaps::too_narrow(layout, storey, gap / 2.0));
            findings.extend(capped(gaps.collect(), "narrow gaps"));
        }
        let notes = check
            .floor()
            .into_iter()
            .flat_map(|floor| &floor.plan.notes);
        findings.extend(notes.map(|note| Finding {
            severity: Severity::Note,
            message: note.message.clone(),
            place: note.place.map(Into::into),
        }));
        check.contents = check
            .floor()
            .map(|floor| Contents::new(floor, check.layout()));
        Self { findings, ..check }
    }

    /// The number of findings that are faults.
    pub fn faults(&self) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == Severity::Fault)
            .count()
    }

    /// The plan's file, if the scenario names one that was read; the first, if it names several.
    pub fn plan_file(&self) -> Option<&Path> {
        let first = self.layout().and_then(|layout| {
            layout
                .storeys
                .iter()
                .find_map(|storey| storey.floor.file.as_deref())
        });
        first.or(self.floor()?.file.as_deref())
    }

    /// Every file that a sound scenario reads.
    pub fn input_files(&self) -> Vec<&Path> {
        self.scenario
            .iter()
            .flat_map(Scenario::input_files)
            .collect()
    }

    fn layout(&self) -> Option<&Layout> {
        match &self.sketch {
            Sketch::Layout(layout) => Some(layout),
            _ => None,
        }
    }

    fn floor(&self) -> Option<&Floor> {
        match &self.sketch {
            Sketch::Layout(layout) => Some(&layout.floor),
            Sketch::Floor(floor) => Some(floor),
            Sketch::Lines(_) => None,
        }
    }
}

impl Finding {
    fn warning(message: String, place: Option<[f64; 2]>) -> Self {
        Self {
            severity: Severity::Warning,
            message,
            place,
        }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let severity = match self.severity {
            Severity::Fault => "fault",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        write!(formatter, "{severity}: {}", self.message)
    }
}

fn capped(mut findings: Vec<Finding>, kind: &str) -> Vec<Finding> {
    if findings.len() > MOST_OF_A_KIND {
        let more = findings.split_off(MOST_OF_A_KIND).len();
        findings.push(Finding::warning(
            format!("there are {more} more {kind}"),
            None,
        ));
    }
    findings
}
