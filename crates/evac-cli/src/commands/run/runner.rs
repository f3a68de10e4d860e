//! Making runs, with a progress bar and an ear for Ctrl-C.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::ensure;
use evac_scenario::{Ensemble, Progress, Scenario};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::console;

/// A progress closure that draws a bar, and cancels once a signal has come.
pub fn interruptible() -> anyhow::Result<impl Fn(Progress) -> ControlFlow<()> + Sync> {
    let interrupted = Arc::new(AtomicBool::new(false));
    // Batch systems ask with SIGTERM. A second signal is no more urgent: wrappers send two.
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, interrupted.clone())?;
    }
    let show = console::progress_of("runs");
    Ok(move |progress| {
        show(progress);
        if interrupted.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })
}

/// The ensembles of `--resume`, each of which must be of one of the scenarios.
pub fn saved(path: Option<&Path>, scenarios: &[Scenario]) -> anyhow::Result<Vec<Ensemble>> {
    let saved = path
        .map(Ensemble::load_all)
        .transpose()?
        .unwrap_or_default();
    ensure!(
        saved
            .iter()
            .all(|saved| scenarios.iter().any(|scenario| saved.is_of(scenario))),
        "--resume: the result comes from different inputs: the scenario, plan, --set, model or version of evac differs"
    );
    Ok(saved)
}

pub fn warn_of_unused(saved: &[Ensemble], made: &[Ensemble]) {
    let unused = |saved: &Ensemble| {
        let made = made
            .iter()
            .filter(|made| made.fingerprint == saved.fingerprint);
        let seeds = std::collections::BTreeSet::from_iter(
            made.flat_map(|made| &made.runs).map(|run| run.seed),
        );
        saved
            .runs
            .iter()
            .filter(|run| !seeds.contains(&run.seed))
            .count()
    };
    if let count @ 1.. = saved.iter().map(unused).sum() {
        console::note(format_args!(
            "warning: {count} saved runs are left out; give the --seed and --runs that made them"
        ));
    }
}
