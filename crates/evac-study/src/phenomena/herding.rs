//! In smoke, following others helps until everybody does it.

use super::trial::{Trial, advance};
use super::{Outcome, Phenomenon, Reading, snapshot};

pub(super) const PHENOMENON: Phenomenon = Phenomenon {
    name: "herding",
    criterion: "herding of 0.9 sends 75% to one exit, and 0.6 gets 5% more out in 20 s than 0 or 0.9",
    control: "no smoke",
    control_change: ("groups.0.visibility", "100"),
    text: include_str!("../../phenomena/herding.toml"),
    measure,
    draw: |trial| Ok(snapshot::by_group(trial, "Herding in smoke", 15.0)?.to_svg()),
};

/// When those who are out are counted, in s.
const DEADLINE: f64 = 20.0;

fn measure(trial: &Trial) -> Outcome<Reading> {
    let escape = |herding: f64| {
        // These runs are short and differ widely.
        let trial = Trial {
            runs: trial.runs.saturating_mul(3),
            ..trial.with("groups.0.herding", herding)?
        };
        trial.means(|mut run| {
            advance(&mut run, DEADLINE)?;
            let result = run.result();
            let busier = result.exits.values().copied().max().unwrap_or(0);
            Ok([
                result.evacuated as f64,
                busier as f64 / result.evacuated as f64,
            ])
        })
    };
    let ([alone, _], [mixed, _], [herded, share]) = (escape(0.0)?, escape(0.6)?, escape(0.9)?);
    Ok(Reading {
        present: share >= 0.75 && mixed >= 1.05 * alone.max(herded),
        measured: format!(
            "{alone:.0}, {mixed:.0}, {herded:.0} out at 0, 0.6, 0.9; {:.0}% by one exit",
            100.0 * share
        ),
        figures: [
            ("out_alone", alone),
            ("out_mixed", mixed),
            ("out_herded", herded),
            ("busier_exit_share", share),
        ]
        .into(),
    })
}
