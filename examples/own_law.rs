//! A force law of your own runs a scenario, and is then distilled into rules.
//!
//! `cargo run --release --example own_law`

use std::sync::Arc;

use evac::sfm_core::{PairLaw, Tabulated};
use evac_scenario::Scenario;
use evac_study::train::{Training, train_from};

/// People wear a soft cushion of 0.4 m, and are smoother than Helbing's.
struct Cushion;

impl PairLaw for Cushion {
    fn reach(&self) -> f64 {
        0.4
    }

    fn push(&self, gap: f64) -> f64 {
        400.0 * (1.0 - gap / 0.4).powi(3) + 5e4 * (-gap).max(0.0)
    }

    fn friction(&self, overlap: f64, sliding: f64) -> f64 {
        3e4 * overlap * sliding
    }

    /// Nobody accelerates faster than 4 m/s².
    fn drive(&self, deficit: f64) -> f64 {
        4.0 * (deficit / 2.0).tanh()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenario = Scenario::from_toml(include_str!("scenarios/merging-corridor.toml"), &[])?;
    let rules = train_from(
        &Cushion,
        "cushion",
        &scenario,
        &Training::default(),
        |_, _| {},
    )?
    .model;
    println!("{}", rules.describe()?);

    let own = scenario.with_model(Arc::new(Tabulated::new(&Cushion)?), "the cushion law");
    let distilled = scenario.with_model(rules.force_model()?, "its rules");
    for scenario in [own, distilled] {
        let time = scenario
            .ensemble(1..=10, |_| {})?
            .evacuation_time()
            .ok_or("people remained inside")?;
        println!(
            "Under {}, everybody is out after {:.1} s on average.",
            scenario.model_label().unwrap_or_default(),
            time.mean
        );
    }
    Ok(())
}
