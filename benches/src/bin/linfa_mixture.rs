//! linfa's side of `benches/peers/fuzzy.py`: `linfa_mixture TRAINING HELD_OUT` prints its timings.

use std::error::Error;

use evac_benches::fuzzy::{COLUMNS, COMPONENTS, best_seconds, read_rows};
use linfa::prelude::*;
use linfa_clustering::GaussianMixtureModel;
use linfa_ndarray::Array2;

fn read(path: Option<String>) -> Result<Array2<f64>, Box<dyn Error>> {
    let rows = read_rows(
        &path.ok_or("usage: linfa_mixture TRAINING HELD_OUT")?,
        COLUMNS,
    )?;
    Ok(Array2::from_shape_vec(
        rows.dim(),
        rows.into_iter().collect(),
    )?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args().skip(1);
    let (training, held_out) = (DatasetBase::from(read(paths.next())?), read(paths.next())?);
    let start = cpu_time::ProcessTime::now();
    let model = GaussianMixtureModel::params(COMPONENTS).fit(&training)?;
    let learning = start.elapsed().as_secs_f64();
    // linfa has no log-density. Its posteriors need the same distances and exponentials.
    let (scoring, _) = best_seconds(|| Ok::<_, Box<dyn Error>>(model.predict_proba(&held_out)))?;
    println!(
        "{}",
        serde_json::json!({"learning": learning, "scoring": scoring})
    );
    Ok(())
}
