//! However bad a model is, people stay on the floor and their state stays finite.

use std::sync::Arc;

use evac::learn_core::{Result, seeded_rng};
use evac::{AXIS_FEATURES, Fitted, PerAxisLaw, Regressor};
use ndarray::{Array2, ArrayView2};
use rand::RngExt;
use sfm_core::ForceModel;

use crate::{RULES, room};

fn assert_contained(model: Arc<dyn ForceModel>) {
    let scenario = room(&[("run.max_time", "5")]).with_model(model, "bad");
    let mut run = scenario.start(1).unwrap();
    let mut east = [false; 60];
    while run.step().unwrap() {
        for (person, _) in run.people() {
            let [x, y] = person.position.to_array();
            assert!(
                (0.0..=11.0).contains(&x)
                    && (0.0..=8.0).contains(&y)
                    && person.velocity.is_finite(),
                "{person:?}"
            );
            assert!(
                !(8.0..=8.2).contains(&x) || (3.5..=4.5).contains(&y),
                "in the wall: {person:?}"
            );
            let was_east = std::mem::replace(&mut east[person.id as usize], x > 8.1);
            assert!(
                was_east == (x > 8.1) || (3.2..=4.8).contains(&y),
                "through the wall: {person:?}"
            );
        }
    }
}

#[test]
fn rules_that_conclude_nonsense() {
    let mut rng = seeded_rng(5);
    let count = RULES.model.consequents().unwrap().len();
    for size in [0.0, 1.0, 1e2, 1e3, 1e4, 1e6, 1e9, 1e15, 1e40, 1e99] {
        let values: Vec<f64> = (0..count)
            .map(|_| size * rng.random_range(-1.0..1.0))
            .collect();
        assert_contained(
            RULES
                .model
                .with_consequents(&values)
                .unwrap()
                .force_model()
                .unwrap(),
        );
    }
}

struct Wild(f64);

impl Regressor for Wild {
    fn inputs(&self) -> usize {
        AXIS_FEATURES
    }
    fn outputs(&self) -> usize {
        1
    }
    fn predict(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>> {
        Ok(Array2::from_shape_fn((inputs.nrows(), 1), |(row, _)| {
            self.0 * (inputs.row(row).sum() + 0.5)
        }))
    }
}

#[test]
fn per_axis_regressors_that_answer_nonsense() {
    for factor in [-1e3, 1e6, -1e30, 1e300, f64::INFINITY, f64::NAN] {
        let axis = Fitted {
            regressor: Arc::new(Wild(factor)),
            ranges: vec![[-100.0, 100.0]; AXIS_FEATURES],
        };
        assert_contained(Arc::new(PerAxisLaw::new(axis.clone(), axis).unwrap()));
    }
}
