//! When the parts of a building were cleared, over all runs.

use std::collections::BTreeMap;

use super::Ensemble;
use crate::{RunResult, Statistics};

/// A floor, a stair, a zone or a group, over all runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cleared {
    /// `floor`, `stair`, `zone` or `group`.
    pub kind: &'static str,
    /// Its name.
    pub name: String,
    /// When the last person left it, in s; none if somebody remained in any run.
    pub time: Option<Statistics>,
    /// The mean number who took a stair, or were exposed in a zone.
    pub people: Option<f64>,
}

impl Cleared {
    /// The headings of [`Self::cells`].
    pub const HEADINGS: [&str; 3] = ["", "cleared (s)", "people"];

    /// As a row of a table.
    pub fn cells(&self) -> [String; 3] {
        let decimals = usize::from(self.people.is_some_and(|people| people.fract() != 0.0));
        let exposed = if self.kind == "zone" { " exposed" } else { "" };
        [
            format!("{} {}", self.kind, self.name),
            self.time
                .map_or("never".to_owned(), |time| time.to_string()),
            self.people.map_or(String::new(), |people| {
                format!("{people:.decimals$}{exposed}")
            }),
        ]
    }
}

impl Ensemble {
    /// The stairs, floors and zones, and the groups if there are several.
    pub fn clearances(&self) -> Vec<Cleared> {
        let groups = self.cleared("group", |run| &run.groups, |group| (group.cleared, None));
        [
            self.cleared(
                "stair",
                |run| &run.stairs,
                |stair| (stair.cleared, Some(stair.people)),
            ),
            self.cleared("floor", |run| &run.floors, |floor| (floor.cleared, None)),
            self.cleared(
                "zone",
                |run| &run.zones,
                |zone| (zone.cleared, Some(zone.exposed)),
            ),
            if groups.len() > 1 { groups } else { Vec::new() },
        ]
        .concat()
    }

    fn cleared<T>(
        &self,
        kind: &'static str,
        parts: fn(&RunResult) -> &BTreeMap<String, T>,
        figures: fn(&T) -> (Option<f64>, Option<usize>),
    ) -> Vec<Cleared> {
        let part = |name: &String| Cleared {
            kind,
            name: name.clone(),
            time: self.statistics(|run| figures(parts(run).get(name)?).0),
            people: self
                .statistics(|run| Some(figures(parts(run).get(name)?).1? as f64))
                .map(|people| people.mean),
        };
        let mut all = Vec::from_iter(
            self.runs
                .iter()
                .take(1)
                .flat_map(|run| parts(run).keys())
                .map(part),
        );
        all.sort_by(|one, other| evac_files::natural_order(&one.name, &other.name));
        all
    }
}
