//! Growth by orthogonal least squares: each new centre is the candidate that, together with those
//! already chosen, leaves the smallest error.

use learn_core::{OnProgress, Progress, Result, check};
use ndarray::{Array1, Array2, ArrayView1, Axis, aview1};
use rayon::prelude::*;

use super::{Problem, clusters};
use crate::{Units, kernel};

/// The most rows offered as centres, unless more centres are wanted.
const MAX_CANDIDATES: usize = 1000;
/// The most responses kept in memory: rows times candidates.
const MAX_RESPONSES: usize = 100_000_000;
/// A candidate with less than this share of its squared length left repeats the chosen ones.
const MIN_NOVELTY: f64 = 1e-18;

/// A unit's weighted responses, less their part along the columns chosen so far.
struct Candidate {
    number: usize,
    responses: Array1<f64>,
    first_square: f64,
}

pub(super) fn grow(problem: &Problem, goal: f64, on_progress: OnProgress) -> Result<Units> {
    let (steps, rows) = (problem.settings.centres.min(problem.rows()), problem.rows());
    check::at_most(
        "rows times centres for growth",
        rows.saturating_mul(steps),
        MAX_RESPONSES,
    )?;
    let centres =
        clusters::distinct_rows(problem, MAX_CANDIDATES.min(MAX_RESPONSES / rows).max(steps));
    let width =
        problem.settings.width_factor.unwrap_or(1.0) * 0.5 * (centres.ncols() as f64).sqrt();
    let units = |numbers: &[usize]| {
        Units::round(
            centres.select(Axis(0), numbers).view(),
            &vec![width; numbers.len()],
        )
    };

    let roots = problem.weights.sqrt();
    let candidate = |number| {
        let mut responses = Array1::zeros(rows);
        kernel::respond(
            &units(&[number])?,
            problem.inputs.view(),
            responses.view_mut().insert_axis(Axis(1)),
        );
        responses *= &roots;
        Ok(Candidate {
            number,
            first_square: responses.dot(&responses),
            responses,
        })
    };
    let mut candidates = (0..centres.nrows())
        .into_par_iter()
        .map(candidate)
        .collect::<Result<Vec<_>>>()?;
    let mut residuals: Array2<f64> = (&problem.targets.t() * &roots)
        .as_standard_layout()
        .into_owned();
    remove_part(roots.view(), &mut candidates, &mut residuals);

    let mut chosen = Vec::new();
    while let Some(best) = most_useful(&candidates, &residuals) {
        let Candidate {
            number, responses, ..
        } = candidates.swap_remove(best);
        chosen.push(number);
        remove_part(responses.view(), &mut candidates, &mut residuals);

        let errors = residuals.map_axis(Axis(1), |output| {
            output.dot(&output) / residuals.len() as f64
        });
        let rmse = errors
            .dot(&aview1(problem.target_scaler.scales()).pow2())
            .sqrt();
        let progress = Progress {
            step: chosen.len(),
            steps,
            loss: errors.sum(),
            validation_loss: None,
        };
        if on_progress(progress).is_break() || rmse <= goal || chosen.len() == steps {
            break;
        }
    }
    // If the bias explains everything, any one unit will do.
    units(if chosen.is_empty() { &[0] } else { &chosen })
}

/// Takes from every candidate and residual its part along `column`.
fn remove_part(column: ArrayView1<f64>, candidates: &mut [Candidate], residuals: &mut Array2<f64>) {
    let direction = &column / column.dot(&column).sqrt();
    candidates
        .par_iter_mut()
        .for_each(|Candidate { responses, .. }| {
            let part = responses.dot(&direction);
            responses.scaled_add(-part, &direction);
        });
    for mut output in residuals.outer_iter_mut() {
        let part = output.dot(&direction);
        output.scaled_add(-part, &direction);
    }
}

fn most_useful(candidates: &[Candidate], residuals: &Array2<f64>) -> Option<usize> {
    let gain = |(
        index,
        Candidate {
            responses,
            first_square,
            ..
        },
    ): (usize, &Candidate)| {
        let square = responses.dot(responses);
        (square > MIN_NOVELTY * first_square)
            .then(|| (residuals.dot(responses).pow2().sum() / square, index))
    };
    let gains = candidates.par_iter().enumerate().filter_map(gain);
    gains
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)))
        .map(|(_, index)| index)
}
