//! The four methods. All work on scaled data.

mod clusters;
mod descent;
mod gradient;
mod growth;
mod kmeans;
mod problem;

use learn_core::{OnProgress, Progress, Result, silent};

use self::clusters::Clusters;
pub(crate) use self::descent::descend;
pub(crate) use self::problem::Problem;
use crate::{Method, Rbf, Ridge, Units, Widths};

/// The widths that k-means tries, the safest first: very wide units cancel each other with large
/// weights, and swing far on a row unlike any they have seen.
const TRIALS: [(Widths, f64); 6] = [
    (Widths::Shared, 2.0),
    (Widths::Shared, 4.0),
    (Widths::PerUnit, 2.0),
    (Widths::Shared, 8.0),
    (Widths::PerUnit, 4.0),
    (Widths::Shared, 16.0),
];
/// A later trial wins only with less than this share of the best error so far.
const CLEAR_WIN: f64 = 0.97;
/// Trials are compared on this many rows per centre,
const TRIAL_ROWS_PER_CENTRE: usize = 15;
/// and on at least this many.
const MIN_TRIAL_ROWS: usize = 3000;
const DESCENT_WIDTH_FACTOR: f64 = 2.0;

pub(crate) fn fit(problem: &Problem, on_progress: OnProgress) -> Result<Rbf> {
    let settings = problem.settings;
    let widths = settings.widths.unwrap_or(Widths::Shared);
    let (units, on_solved): (_, OnProgress) = match (settings.method, settings.width_factor) {
        (Method::RandomCentres, _) => (clusters::random_units(problem)?, on_progress),
        (Method::KMeans, Some(factor)) => {
            (Clusters::of(problem).units(widths, factor)?, on_progress)
        }
        (Method::KMeans, None) => (best_trial(problem, on_progress)?, &mut silent),
        (Method::GradientDescent, factor) => {
            let start =
                Clusters::of(problem).units(widths, factor.unwrap_or(DESCENT_WIDTH_FACTOR))?;
            (descend(problem, &start, on_progress)?, &mut silent)
        }
        (Method::Growth { goal }, _) => (growth::grow(problem, goal, on_progress)?, &mut silent),
    };
    let solution = problem.solve(&units, problem.ridge())?;
    // A method of one step reports here, when there is nothing left to stop.
    let _ = on_solved(Progress {
        step: 1,
        steps: 1,
        loss: solution.mean_squared_error,
        validation_loss: None,
    });
    problem.network(&units, solution)
}

fn best_trial(problem: &Problem, on_progress: OnProgress) -> Result<Units> {
    let trials = match problem.settings.widths {
        None => TRIALS.to_vec(),
        Some(widths) => [2.0, 4.0, 8.0].map(|factor| (widths, factor)).to_vec(),
    };
    let clusters = Clusters::of(problem);
    let (mut best_error, mut best) = (f64::INFINITY, trials[0]);
    for (&(widths, factor), step) in trials.iter().zip(1..) {
        let units = clusters.units(widths, factor)?;
        let rows = MIN_TRIAL_ROWS.max(TRIAL_ROWS_PER_CENTRE * units.count());
        let trial = problem.least_squares(rows, &units)?;
        let validation = trial.cross_validate(problem.ridge())?;
        let solution = trial.solve(Ridge::Fixed(validation.ridge))?;
        if validation.error < CLEAR_WIN * best_error {
            (best_error, best) = (validation.error, (widths, factor));
        }
        let (loss, validation_loss) = (solution.mean_squared_error, Some(validation.error));
        if on_progress(Progress {
            step,
            steps: trials.len(),
            loss,
            validation_loss,
        })
        .is_break()
        {
            break;
        }
    }
    clusters.units(best.0, best.1)
}
