//! The page of a validation, which templates/validation.html lays out and escapes.

use std::io;

use askama::Template;
use evac_draw::{Chart, Colour};
use geo::BoundingRect;

use super::Error;
use super::page::STYLE;
use super::player::{Player, SCRIPT};
use super::replay::{MOST_POSITIONS, Replay};
use crate::validate::{Figures, Replication, Validation};

const CROWDS: [&str; 2] = ["recorded", "simulated"];
/// A density that lasted fewer frames than this says little.
const FEWEST_FRAMES: usize = 10;

#[derive(Template)]
#[template(path = "validation.html")]
struct Page<'a> {
    version: &'static str,
    style: &'static str,
    script: &'static str,
    verdict: String,
    rows: Vec<Vec<String>>,
    names: Vec<&'a str>,
    overall: Vec<String>,
    diagrams: Vec<String>,
    player_data: String,
}

impl Validation {
    /// One self-contained page: the figures, both crowds replayed, and the fundamental diagrams.
    pub fn to_html(&self) -> Result<String, Error> {
        let mut player = Player::default();
        for (index, one) in self.scenarios.iter().enumerate() {
            let layout = one.scenario.layout();
            let radius = layout
                .groups
                .iter()
                .map(|group| group.largest_radius())
                .fold(0.0, f64::max);
            for trails in &one.trails {
                let mut replay = Replay::of_trails(layout, trails, radius);
                replay.thin_to(MOST_POSITIONS / (2 * self.scenarios.len()));
                player.add_pane(&replay, &one.scenario)?;
            }
            let view = layout.floor.walkable.bounding_rect();
            player.add_scene(
                &one.name,
                view.into_iter()
                    .flat_map(|view| [(2 * index, view), (2 * index + 1, view)]),
            );
        }
        let all = &self.scenarios[..];
        let page = Page {
            version: env!("CARGO_PKG_VERSION"),
            style: STYLE,
            script: SCRIPT,
            verdict: self.verdict(),
            rows: self.rows(),
            names: all.iter().map(|one| one.name.as_str()).collect(),
            overall: vec![
                diagram("Speed", all, false),
                diagram("Specific flow", all, true),
            ],
            diagrams: all
                .chunks(1)
                .filter(|_| all.len() > 1)
                .map(|one| diagram(&one[0].name, one, false))
                .collect(),
            player_data: player.data(1.0),
        };
        Ok(page.render().map_err(io::Error::other)?)
    }
}

fn diagram(title: &str, replications: &[Replication], is_flow: bool) -> String {
    let unit = if is_flow {
        "people per metre and second"
    } else {
        "speed (m/s)"
    };
    let size = if replications.len() > 1 {
        (520, 380)
    } else {
        (360, 280)
    };
    let chart = Chart::new(title, "density (/m²)", unit)
        .size(size.0, size.1)
        .x_range(0.0..f64::INFINITY)
        .y_range(0.0..f64::INFINITY);
    let with_crowd = |chart: Chart, (crowd, name): (usize, &str)| {
        let figures = replications
            .iter()
            .filter_map(|one| [Some(&one.recorded), one.simulated.as_ref()][crowd]);
        let bins = figures
            .flat_map(|figures: &Figures| &figures.fundamental_diagram)
            .filter(|bin| bin.frames >= FEWEST_FRAMES);
        let points = bins.map(|bin| {
            (
                bin.density,
                if is_flow {
                    bin.specific_flow
                } else {
                    bin.speed
                },
            )
        });
        chart
            .colour(name, Colour::series(crowd))
            .points(name, points)
    };
    CROWDS
        .into_iter()
        .enumerate()
        .fold(chart, with_crowd)
        .to_svg()
}
