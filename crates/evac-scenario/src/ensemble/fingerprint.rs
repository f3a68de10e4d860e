//! Telling whether two results are of the same simulation.

use evac_files::wkt::area_to_text;
use sha2::{Digest, Sha256};

use crate::spec::{FloorSpec, ListedPerson};
use crate::{Entrant, Scenario};

/// Digests what was understood rather than the files, whose folder and comments decide nothing.
pub(super) fn of(scenario: &Scenario) -> String {
    let (layout, mut spec) = (scenario.layout(), scenario.spec().clone());
    (spec.name, spec.version, spec.floor, spec.run) = (None, None, None, None);
    spec.floors = Vec::from_iter(layout.storeys.iter().map(|storey| {
        FloorSpec::new()
            .name(&storey.name)
            .elevation(storey.elevation)
            .alarm_at(storey.alarm_at)
    }));
    spec.model = Some(scenario.model_spec().clone());
    for (spec, group) in spec
        .groups
        .iter_mut()
        .zip(&layout.groups)
        .filter(|(_, group)| group.roster.file.is_some())
    {
        let row = |person: &Entrant| ListedPerson {
            x: person.position.x,
            y: person.position.y,
            time: Some(person.time),
            vx: Some(person.velocity.x),
            vy: Some(person.velocity.y),
            desired_speed: person.desired_speed,
            radius: person.radius,
            premovement: person.premovement,
            floor: None,
            exit: person.exit.map(|exit| exit.to_string()),
        };
        (spec.people, spec.recording) = (
            Some(Vec::from_iter(group.roster.people.iter().map(row)).into()),
            None,
        );
    }
    let plans = || layout.storeys.iter().map(|storey| &storey.floor.plan);
    let exits = plans()
        .flat_map(|plan| &plan.exits)
        .map(|exit| (&exit.name, area_to_text(&exit.area)));
    let groups = plans().flat_map(|plan| &plan.groups).map(|group| {
        (
            &group.name,
            area_to_text(&group.area),
            group.count,
            group.radius,
            group.desired_speed,
        )
    });
    let rooms = plans()
        .flat_map(|plan| &plan.rooms)
        .map(|room| (&room.name, area_to_text(&room.area)));
    let floor = (
        Vec::from_iter(rooms),
        area_to_text(&layout.floor.walkable),
        layout.floor.period().length.to_array(),
    );
    let run = (scenario.setup.model.settings.time_step, scenario.max_time());
    let law = (scenario.law().name(), scenario.law().digest());
    let all = serde_json::json!([
        env!("CARGO_PKG_VERSION"),
        spec,
        floor,
        Vec::from_iter(exits),
        Vec::from_iter(groups),
        run,
        law
    ]);
    let start = Sha256::digest(all.to_string()).into_iter().take(8);
    start.map(|byte| format!("{byte:02x}")).collect()
}
