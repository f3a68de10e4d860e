//! Which role each layer of a drawing has.

use std::collections::{BTreeMap, BTreeSet};

use dxf::Drawing;

use crate::plan::Role;
use crate::{Error, Result};

const KEYWORDS: [(&str, Role); 5] = [
    ("parameters", Role::Parameters),
    ("obstacles", Role::Obstacles),
    ("exits", Role::Exits),
    ("distributions", Role::Distributions),
    ("walkable", Role::WalkableArea),
];

/// The layers that hold anything.
pub(super) struct Layers<'a>(BTreeMap<&'a str, Role>);

impl<'a> Layers<'a> {
    pub(super) fn new(drawing: &'a Drawing, chosen: &BTreeMap<String, Role>) -> Result<Self> {
        let entities = drawing
            .entities()
            .chain(drawing.blocks().flat_map(|block| &block.entities));
        let names: BTreeSet<&str> = entities
            .map(|entity| entity.common.layer.as_str())
            .collect();
        let role = |layer: &str| {
            let chosen = chosen.iter().find(|(name, _)| same_name(name, layer));
            chosen.map_or_else(|| role_in_name(layer), |(_, role)| *role)
        };
        let layers = Self(names.iter().map(|name| (*name, role(name))).collect());
        let is_absent = |name: &str| !names.iter().any(|layer| same_name(name, layer));
        match chosen
            .iter()
            .find(|(name, role)| **role != Role::Ignore && is_absent(name))
        {
            Some((name, _)) => Err(Error::UnknownLayer {
                name: name.clone(),
                layers: layers.names(),
            }),
            None => Ok(layers),
        }
    }

    pub(super) fn role(&self, layer: &str) -> Role {
        self.0.get(layer).copied().unwrap_or(Role::Ignore)
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.0.keys().map(|name| (*name).to_owned()).collect()
    }

    /// The layers whose names come close to giving them a role, such as `Obstacle`.
    pub(super) fn near_misses(
        &self,
        chosen: &BTreeMap<String, Role>,
    ) -> Vec<(&'a str, &'static str)> {
        let undecided = self.0.iter().filter(|(layer, role)| {
            **role == Role::Ignore && !chosen.keys().any(|name| same_name(name, layer))
        });
        let near_miss = |(layer, _): (&&'a str, _)| {
            let lower = layer.to_lowercase();
            let (keyword, _) = KEYWORDS
                .iter()
                .find(|(keyword, _)| lower.contains(keyword.trim_end_matches('s')))?;
            Some((
                *layer,
                if *keyword == "walkable" {
                    "walkablearea"
                } else {
                    *keyword
                },
            ))
        };
        undecided.filter_map(near_miss).collect()
    }
}

fn same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.to_lowercase()
}

fn role_in_name(layer: &str) -> Role {
    let lower = layer.to_lowercase();
    let found = KEYWORDS.iter().find(|(keyword, role)| match role {
        // `walkable_area` is a floor, but `non-walkable` is not.
        Role::WalkableArea => lower.replace([' ', '_', '-'], "").contains("walkablearea"),
        _ => lower.contains(keyword),
    });
    found.map_or(Role::Ignore, |(_, role)| *role)
}
