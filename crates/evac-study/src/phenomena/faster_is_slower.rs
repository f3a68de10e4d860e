//! Past a brisk walk, haste slows an evacuation.

use evac_draw::Chart;

use super::trial::{Trial, advance};
use super::{Outcome, Phenomenon, Reading};
use crate::sweep::median;

pub(super) const PHENOMENON: Phenomenon = Phenomenon {
    name: "faster-is-slower",
    criterion: "the median time until 90% are out is at least 10% longer at both 1 and 5 m/s than at 1.5 m/s",
    control: "a 4 m door",
    control_change: ("floor.funnel_room.door_width", "4"),
    text: include_str!("../../phenomena/faster-is-slower.toml"),
    measure,
    draw,
};

/// The last few are left out: under Helbing's parameters the door posts can hold a lone walker.
const SHARE: f64 = 0.9;

fn measure(trial: &Trial) -> Outcome<Reading> {
    let times = [
        time_at(trial, 1.0)?,
        time_at(trial, 1.5)?,
        time_at(trial, 5.0)?,
    ];
    let [slow, brisk, rushed] = times;
    let words = times.map(|time| {
        if time.is_nan() {
            "never".to_owned()
        } else {
            format!("{time:.0} s")
        }
    });
    Ok(Reading {
        present: slow >= 1.1 * brisk && rushed >= 1.1 * brisk,
        measured: format!("{} at 1, 1.5, 5 m/s", words.join(", ")),
        figures: [
            ("slow_time", slow),
            ("brisk_time", brisk),
            ("rushed_time", rushed),
        ]
        .into(),
    })
}

/// The median, since at 5 m/s an arch now and then holds for good.
fn time_at(trial: &Trial, speed: f64) -> Outcome<f64> {
    let times = trial
        .with("groups.0.desired_speed", speed)?
        .each_run(|mut run| {
            while run.result().time_until(SHARE).is_none() && advance(&mut run, 5.0)? {}
            Ok(run.result().time_until(SHARE))
        })?;
    Ok(median(&times).unwrap_or(f64::NAN))
}

fn draw(trial: &Trial) -> Outcome<String> {
    let speeds = [0.8, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 5.0];
    let point = |speed| Ok((speed, time_at(trial, speed)?));
    let curve = speeds.into_iter().map(point).collect::<Outcome<Vec<_>>>()?;
    let chart = Chart::new(
        format!("Faster is slower: median of {} runs", trial.runs),
        "desired speed (m/s)",
        "time until 90% are out (s)",
    );
    Ok(chart
        .y_range(0.0..f64::INFINITY)
        .line("", curve.clone())
        .points("", curve)
        .to_svg())
}
