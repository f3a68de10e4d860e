//! What a layer's name says of its role.

use crate::plan::contents::Role;

/// The word that gives each role, and the part of it that shows that the role may be meant.
const KEYWORDS: [(&str, &str, Role); 5] = [
    ("walkablearea", "walkable", Role::WalkableArea),
    ("obstacles", "obstacle", Role::Obstacles),
    ("exits", "exit", Role::Exits),
    ("distributions", "distribution", Role::Distributions),
    ("parameters", "parameter", Role::Parameters),
];
const NEGATIONS: [&str; 4] = ["no", "non", "not", "un"];
/// Words that may take a role back, wherever they stand.
const CAVEATS: [&str; 9] = [
    "no", "non", "not", "never", "without", "closed", "locked", "blocked", "unused",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Role(Role),
    /// Such as `non-walkable area`: obstacles, which may well lie outside the floor.
    NotWalkable,
    /// The name may or may not be meant to give this role.
    Unclear(&'static str),
}

pub(super) fn meaning(name: &str) -> Meaning {
    let name = name.to_lowercase();
    let words = name.split(|letter: char| !letter.is_alphabetic());
    let mut words = Vec::from_iter(words.filter(|word| !["", "jps"].contains(word)));
    // The article of `not an exit` says nothing, but `A-WALL` is an architect's underlay.
    words.dedup_by(|word, _| ["a", "an"].contains(word));
    let joined = words.concat();
    let mentioned = Vec::from_iter(
        KEYWORDS
            .into_iter()
            .filter(|(_, stem, _)| name.contains(stem)),
    );
    let (keyword, stem, role) = match mentioned[..] {
        [] => {
            return misspelt(&words, &joined).map_or(Meaning::Role(Role::Ignore), Meaning::Unclear);
        }
        [only] => only,
        [(keyword, ..), ..] => return Meaning::Unclear(keyword),
    };
    let at = words
        .iter()
        .position(|word| word.contains(stem))
        .unwrap_or(0);
    let prefix = words.get(at).and_then(|word| word.split(stem).next());
    let before = match prefix {
        Some("") => words[..at].last().copied(),
        prefix => prefix,
    };
    // `exit s` is not `exits`, but `walkable area` is `walkablearea`.
    let spelt = if role == Role::WalkableArea {
        &joined
    } else {
        &name
    };
    // Words may run together, as in `NoFireExits`, but `NorthExits` has no caveat.
    let has_caveat = words.iter().any(|word| CAVEATS.contains(word))
        || prefix.is_some_and(|prefix| {
            CAVEATS.iter().any(|caveat| prefix.starts_with(caveat)) && !prefix.starts_with("nor")
        });
    match (before.is_some_and(|word| NEGATIONS.contains(&word)), role) {
        (true, Role::WalkableArea) => Meaning::NotWalkable,
        (true, _) => Meaning::Role(Role::Ignore),
        _ if spelt.contains(keyword) && !has_caveat => Meaning::Role(role),
        _ => Meaning::Unclear(keyword),
    }
}

/// The keyword that the name is a slip of the keys away from, or another word for.
fn misspelt(words: &[&str], joined: &str) -> Option<&'static str> {
    if ["wall", "walls"].contains(&joined) {
        return Some("obstacles");
    }
    let is_near = |text: &str, word, slips| {
        text.len().abs_diff(str::len(word)) <= slips && strsim::osa_distance(text, word) <= slips
    };
    let found = KEYWORDS
        .into_iter()
        .find(|&(keyword, stem, role)| match role {
            // So short a word is near many others, such as the `EXIST` of `A-WALL-EXIST`.
            Role::Exits => {
                is_near(joined, keyword, 1)
                    || (is_near(joined, stem, 1) && joined.starts_with("ex") && joined != "ext")
            }
            _ => words.iter().chain([&joined]).any(|word| {
                is_near(word, stem, 1)
                    || (is_near(word, keyword, 2) && !word.starts_with("perimeter"))
            }),
        });
    found.map(|(keyword, ..)| keyword)
}
