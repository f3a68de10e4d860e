//! Collects notes on a drawing without drowning the reader.

use std::fmt::Display;

use geo::Coord;

use crate::plan::contents::Note;

const MOST_NOTES: usize = 200;

#[derive(Default)]
pub(super) struct Notes {
    listed: Vec<Note>,
    unlisted: usize,
}

impl Notes {
    pub(super) fn add(&mut self, layer: &str, place: Option<Coord>, message: impl Display) {
        if self.listed.len() >= MOST_NOTES {
            self.unlisted += 1;
            return;
        }
        let message = format!("layer `{layer}`: {message}");
        let note = match place {
            Some(place) => Note::at(place, message),
            None => Note { message, place },
        };
        if !self.listed.contains(&note) {
            self.listed.push(note);
        }
    }

    pub(super) fn skipped(&mut self, layer: &str, place: Option<Coord>, what: impl Display) {
        self.add(layer, place, format_args!("skipped {what}"));
    }

    pub(super) fn into_list(mut self) -> Vec<Note> {
        if self.unlisted > 0 {
            self.listed.push(Note {
                message: format!("and {} more notes", self.unlisted),
                place: None,
            });
        }
        self.listed
    }
}
