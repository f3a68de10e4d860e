//! Our side of `benches/peers/fuzzy.py`. It prints its timings as JSON.
//!
//! - `fuzzy_side mixture TRAINING HELD_OUT` learns and scores tables of eight columns.
//! - `fuzzy_side stream ROWS HELD_OUT COLUMNS` learns rows in order, for `streams.py`.
//! - `fuzzy_side rules ENGINE.fll ROWS` recalls an engine of four inputs.

use std::error::Error;

use evac_benches::fuzzy::{COLUMNS, COMPONENTS, best_seconds, read_rows};
use igmm::{Igmm, Params};
use infgmn::Engine;
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let report = match &arguments[..] {
        [work, training, held_out] if work == "mixture" => {
            let (training, held_out) =
                (read_rows(training, COLUMNS)?, read_rows(held_out, COLUMNS)?);
            let (learning, model) = best_seconds(|| {
                let mut model = Igmm::fit(training.view(), Params::default())?;
                model.reduce_to(COMPONENTS).map(|()| model)
            })?;
            let (scoring, densities) = best_seconds(|| model.log_density(held_out.view()))?;
            json!({"learning": learning, "scoring": scoring, "likelihood": densities.mean(), "components": model.components().len()})
        }
        [work, stream, held_out, columns] if work == "stream" => {
            let mut model = Igmm::new(columns.parse()?, Params::default())?;
            model.learn_batch(read_rows(stream, model.columns())?.view())?;
            let densities = model.log_density(read_rows(held_out, model.columns())?.view())?;
            json!({"likelihood": densities.mean(), "components": model.components().len()})
        }
        [work, engine, rows] if work == "rules" => {
            let engine = Engine::from_fll(&std::fs::read_to_string(engine)?)?;
            let rows = read_rows(rows, engine.input_variables().len())?;
            let (recall, outputs) = best_seconds(|| engine.recall(rows.view()))?;
            json!({"recall": recall, "first": outputs.iter().take(100).collect::<Vec<_>>()})
        }
        _ => return Err("usage: fuzzy_side mixture TRAINING HELD_OUT | stream ROWS HELD_OUT COLUMNS | rules ENGINE ROWS".into()),
    };
    println!("{report}");
    Ok(())
}
