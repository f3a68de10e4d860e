//! Which role each layer of a drawing has, and whether it is shown.

use std::collections::{BTreeMap, HashMap};

use super::document::Document;
use super::names::{Meaning, meaning};
use crate::plan::contents::Role;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Visibility {
    Shown,
    /// What a block on the layer holds on other layers still shows.
    Off,
    Frozen,
}

#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub name: &'a str,
    pub meaning: Meaning,
    /// A layer that `layers` gives a role counts as shown.
    pub visibility: Visibility,
    /// Whether `layers` names it.
    pub is_chosen: bool,
}

impl Layer<'_> {
    /// How its shapes are read: walls and windows as obstacles.
    pub(super) fn role(&self) -> Role {
        match self.encloses() {
            true => Role::Obstacles,
            false => self.given_role(),
        }
    }

    pub(super) fn is(&self, role: Role) -> bool {
        self.given_role() == role
    }

    pub(super) fn encloses(&self) -> bool {
        self.is(Role::Walls) || self.is(Role::Windows)
    }

    pub(super) fn given_role(&self) -> Role {
        match self.meaning {
            Meaning::Role(role) => role,
            Meaning::NotWalkable => Role::Obstacles,
            Meaning::Unclear(_) => Role::Ignore,
        }
    }
}

/// The layers that hold anything.
pub(super) struct Layers<'a>(BTreeMap<&'a str, Layer<'a>>);

impl<'a> Layers<'a> {
    pub(super) fn new(document: &'a Document, chosen: &BTreeMap<String, Role>) -> Result<Self> {
        let drawing = &document.drawing;
        let mut table = HashMap::new();
        for (layer, record) in drawing.layers().zip(&document.layers) {
            let visibility = if record.number(70)? as i32 & 1 != 0 {
                Visibility::Frozen
            } else if record.number(62)? < 0.0 {
                Visibility::Off
            } else {
                Visibility::Shown
            };
            table.insert(layer.name.to_lowercase(), visibility);
        }
        let layer = |name: &'a str| {
            let chosen = chosen.iter().find(|(chosen, _)| same_name(chosen, name));
            let role = chosen.map(|(_, role)| *role);
            let visibility = table.get(&name.to_lowercase()).copied();
            let visibility = visibility.filter(|_| matches!(role, None | Some(Role::Ignore)));
            Layer {
                name,
                meaning: role.map_or_else(|| meaning(name), Meaning::Role),
                visibility: visibility.unwrap_or(Visibility::Shown),
                is_chosen: role.is_some(),
            }
        };
        let mut layers = Self(BTreeMap::new());
        for entity in document.entities() {
            let name = entity.common.layer.as_str();
            layers.0.entry(name).or_insert_with(|| layer(name));
        }
        let is_absent = |name: &str| !layers.0.keys().any(|layer| same_name(name, layer));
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

    pub(super) fn get(&self, name: &str) -> Option<Layer<'a>> {
        self.0.get(name).copied()
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.0.keys().map(|name| (*name).to_owned()).collect()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Layer<'a>> {
        self.0.values()
    }

    pub(super) fn any(&self, test: impl Fn(&Layer) -> bool) -> bool {
        self.iter().any(test)
    }

    /// Whether the floor is to be found from the walls, for want of an outline.
    pub(super) fn has_only_walls(&self) -> bool {
        self.any(|layer| layer.is(Role::Walls)) && !self.any(|layer| layer.is(Role::WalkableArea))
    }

    pub(super) fn shows_exits(&self) -> bool {
        self.any(|layer| layer.role() == Role::Exits && layer.visibility == Visibility::Shown)
    }
}

fn same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.to_lowercase()
}
