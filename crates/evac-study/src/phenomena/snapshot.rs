//! Pictures of a crowd at one moment.

use evac_draw::{Colour, Disc, FloorPicture};
use evac_scenario::Run;
use sfm_core::PersonState;

use super::Outcome;
use super::trial::{Trial, advance};

/// The first seed's crowd after `time` s, in the colours of its groups.
pub(super) fn by_group(trial: &Trial, title: &str, time: f64) -> Outcome<FloorPicture> {
    let mut run = trial.first_run()?;
    advance(&mut run, time)?;
    let mut picture = snapshot(trial, title, &run, |_, group| Colour::series(group));
    let groups = &trial.scenario.layout().groups;
    if groups.len() > 1 {
        for (index, group) in groups.iter().enumerate() {
            picture = picture.legend(&group.name, Colour::series(index));
        }
    }
    Ok(picture)
}

pub(super) fn snapshot(
    trial: &Trial,
    title: &str,
    run: &Run,
    colour: impl Fn(&PersonState, usize) -> Colour,
) -> FloorPicture {
    let (scenario, layout) = (&trial.scenario, trial.scenario.layout());
    let changes = scenario
        .model_label()
        .map_or(String::new(), |label| format!(" with {label}"));
    let people = run.people().map(|(person, group)| Disc {
        centre: person.position.to_array(),
        radius: person.radius,
        colour: colour(&person, group),
        heading: Some(person.heading.to_array()),
    });
    let wraps = layout.floor.period().length.cmpgt(sfm_core::DVec2::ZERO);
    let edges = match (wraps.x, wraps.y) {
        (true, true) => " The floor wraps around at all four edges.",
        (false, false) => "",
        _ => " The corridor wraps around at its ends.",
    };
    let picture = FloorPicture::new(&layout.floor.walkable)
        .width(640)
        .title(title)
        .caption(format!(
            "After {:.0} s under {}{changes}.{edges}",
            run.time(),
            scenario.preset()
        ))
        .people(people);
    layout.exits.iter().fold(picture, |picture, exit| {
        picture.area("", &exit.area, Colour::GREEN)
    })
}
