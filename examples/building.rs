//! A building is described in code and emptied 20 times, with its side exit open and closed.
//!
//! `cargo run --release --example building`

use evac_scenario::Scenario;
use evac_scenario::spec::{
    Distribution, DoorSpec, ExitSpec, FloorSpec, GroupSpec, ScenarioSpec, Shape,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A hall, and a lobby behind a partition with a doorway in it.
    let floor = FloorSpec::new()
        .wkt(Shape::rectangle([0.0, 0.0], [24.0, 12.0]))
        .obstacles([
            Shape::line([18.0, 0.0], [18.0, 5.1]),
            Shape::line([18.0, 6.9], [18.0, 12.0]),
        ]);
    let exit = |name, from, to| ExitSpec::new().name(name).line(Shape::line(from, to));
    let doorway = Shape::line([18.0, 5.1], [18.0, 6.9]);
    let audience = GroupSpec::new()
        .count(200)
        .area(Shape::rectangle([0.0, 0.0], [18.0, 12.0]))
        .premovement(Distribution::Lognormal(15.0, 5.0));
    let spec = ScenarioSpec::new()
        .name("both exits")
        .floor(floor)
        .exits([
            exit("main", [24.0, 5.0], [24.0, 7.0]),
            exit("side", [2.0, 0.0], [3.0, 0.0]),
        ])
        .doors([DoorSpec::new().name("lobby").line(doorway)])
        .groups([audience]);

    let open = Scenario::new(spec)?;
    let closed = open.edit(|spec| {
        spec.name = Some("side exit closed".into());
        spec.exits[1].closed = Some(true);
    })?;
    for scenario in [open, closed] {
        let runs = scenario.ensemble(1..=20, |_progress| {})?;
        let time = runs.evacuation_time().ok_or("people remained inside")?;
        println!("{}: everybody is out after {time} s", scenario.name());
        for passage in runs.exits().iter().chain(&runs.doors()) {
            println!("  {}: {:.0} people", passage.name, passage.people);
        }
    }
    Ok(())
}
