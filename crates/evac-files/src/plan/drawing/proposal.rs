//! The layers of a drawing, each with the role that its name and contents suggest.

use super::document::Document;
use super::layers::{Layers, Visibility};
use super::names::Meaning;
use crate::plan::contents::{LayerSummary, Role};

/// What a layer holds and which role that has, by words in its name. The first row that fits
/// counts. A word fits if it begins with one of these or, for those in Chinese, has it anywhere.
#[rustfmt::skip]
const KINDS: [(&str, Role, &str); 10] = [
    ("demolished", Role::Ignore, "demo abbruch abriss"),
    ("dimensions or grid", Role::Ignore, "dim grid axis axes achse raster bemaß bemass cote cota defpoints title ttlb symb sign 轴 标注"),
    ("overhead or outdoors", Role::Ignore, "clng ceil roof ovhd head dach decke site elec lite"),
    ("room names", Role::Rooms, "room raum räume area space iden name text txt anno label tag beschrift local pièce помещ текст 房间 文字"),
    ("furniture, which `obstacles` would make people walk round", Role::Ignore, "furn eqpm equip fixt möbel moebel mobil meuble muebl мебел 家具"),
    ("stairs", Role::Ignore, "stair strs trepp escal лестн 楼梯"),
    ("doors", Role::Doors, "door tür tuer porte puerta porta deur двер 门"),
    ("windows", Role::Windows, "window wndw glaz glas curt fenster fenêtre fenetre ventana finestr окн 窗"),
    ("walls", Role::Walls, "wall partition wand wänd waend mauer mur cloison pared стен перегород 墙"),
    ("columns", Role::Walls, "cols column pillar stütze stuetze poteau pilar колонн 柱"),
];

/// The layers that hold anything, with roles for those whose names are not JuPedSim's.
pub(super) fn summaries(document: &Document, layers: &Layers) -> Vec<LayerSummary> {
    let mut counts = std::collections::HashMap::<&str, [usize; 2]>::new();
    for entity in document.entities() {
        let is_text = matches!(
            entity.specific,
            dxf::entities::EntityType::Text(_) | dxf::entities::EntityType::MText(_)
        );
        counts.entry(&entity.common.layer).or_default()[usize::from(is_text)] += 1;
    }
    let has_outline = layers.any(|layer| layer.is(Role::WalkableArea));
    let shows_walls = layers.any(|layer| {
        layer.visibility == Visibility::Shown
            && kind(layer.name).is_some_and(|(_, role)| role == Role::Walls)
    });
    let summaries = layers.iter().map(|layer| {
        let [shapes, texts] = counts.get(layer.name).copied().unwrap_or_default();
        let is_hidden = layer.visibility != Visibility::Shown;
        let (role, is_proposed, reason) = match (layer.meaning, kind(layer.name)) {
            _ if layer.is_chosen => (Some(layer.given_role()), true, "as given"),
            _ if layer.role() != Role::Ignore => (Some(layer.role()), false, "by its name"),
            // Beside an outline of the floor, an architect's layers are only an underlay.
            _ if has_outline => (None, false, "not used"),
            (_, Some((_, Role::Rooms))) if texts == 0 => (Some(Role::Ignore), true, "no text"),
            // Hidden windows still close their gaps.
            (_, Some((_, role))) if is_hidden && role != Role::Windows && shows_walls => {
                (Some(Role::Ignore), true, "frozen or switched off")
            }
            (_, Some((reason, role))) => (Some(role), true, reason),
            (Meaning::Role(_), None) if texts > shapes && !is_hidden => {
                (Some(Role::Rooms), true, "mostly text")
            }
            _ => (None, false, "not used"),
        };
        LayerSummary {
            name: layer.name.to_owned(),
            shapes,
            texts,
            role,
            needs_listing: is_proposed,
            reason,
        }
    });
    summaries.collect()
}

fn kind(name: &str) -> Option<(&'static str, Role)> {
    let name = name.to_lowercase();
    let words = Vec::from_iter(name.split(|letter: char| !letter.is_alphabetic()));
    let fits = |stem: &str| {
        // German joins its words, as in `Innenwand`, but `outdoor` is no door.
        let may_end = ["wand", "wänd", "waend", "tür", "tuer", "fenster"].contains(&stem)
            || stem >= "\u{2e80}";
        words
            .iter()
            .any(|word| word.starts_with(stem) || (may_end && word.contains(stem)))
    };
    let mut fitting = KINDS
        .iter()
        .filter(|(.., stems)| stems.split(' ').any(fits));
    let &(reason, role, _) = fitting.next()?;
    // `A-DOOR-IDEN` holds the doors' numbers, but `Room walls` holds walls.
    match fitting.next().filter(|_| role == Role::Rooms) {
        Some(_)
            if ["iden", "text", "txt", "anno", "tag", "label"]
                .into_iter()
                .any(fits) =>
        {
            Some(("labels", Role::Ignore))
        }
        Some(&(reason, role, _)) => Some((reason, role)),
        None => Some((reason, role)),
    }
}
