//! What the user states of a trajectory file, and whether the file agrees.

use super::columns::Columns;
use super::tracks::checked_fps;
use crate::{Error, Result, Unit};

/// Frame rates that differ by less than this share are the same one, rounded.
pub(super) const FPS_TOLERANCE: f64 = 0.005;

/// What a trajectory file may leave unsaid. An option that contradicts the file is an error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// The unit of the coordinates. Messages call it `--units`.
    pub units: Option<Unit>,
    /// By how much the frame number rises in a second. Messages call it `--fps`.
    pub fps: Option<f64>,
    /// The order of the columns of text or CSV. Messages call it `--columns`.
    pub columns: Option<Columns>,
    /// Whether to accept speeds that nobody walks. Messages call it `--any-speed`.
    pub any_speed: bool,
}

impl ReadOptions {
    /// The unit, from the file or else from the options.
    pub(super) fn agreed_unit(&self, stated: Option<Unit>) -> Result<Option<Unit>> {
        match (self.units, stated) {
            (Some(given), Some(stated)) if given != stated => {
                Err(contradiction("--units", given, stated))
            }
            _ => Ok(stated.or(self.units)),
        }
    }

    /// The columns, from the options or else from the file.
    pub(super) fn agreed_columns(&self, stated: Option<Columns>) -> Result<Option<Columns>> {
        let places = |columns: Columns| {
            format!(
                "id, frame, x and y as columns {:?}",
                columns.order().map(|column| column + 1)
            )
        };
        match (self.columns, stated) {
            (Some(given), Some(stated)) if given.order() != stated.order() => {
                Err(contradiction("--columns", places(given), places(stated)))
            }
            _ => Ok(self.columns.or(stated)),
        }
    }

    /// The frame rate, from the file or else from the options.
    pub(super) fn agreed_fps(&self, stated: Option<f64>) -> Result<Option<f64>> {
        match (self.fps.map(checked_fps).transpose()?, stated) {
            (Some(given), Some(stated)) if (stated / given - 1.0).abs() > FPS_TOLERANCE => {
                Err(contradiction("--fps", given, stated))
            }
            _ => Ok(stated.or(self.fps)),
        }
    }
}

fn contradiction<T: ToString>(option: &'static str, given: T, stated: T) -> Error {
    Error::Contradiction {
        option,
        given: given.to_string(),
        stated: stated.to_string(),
    }
}

pub(super) const NO_FPS: Error = Error::NotStated {
    what: "frame rate",
    options: "`--fps` (frames a second)",
};

pub(super) const NO_UNIT: Error = Error::NotStated {
    what: "unit",
    options: "`--units` (m, cm, mm, ft or in)",
};
