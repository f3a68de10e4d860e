//! Counterflow sorts itself into lanes.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::trial::{Crowd, Trial, mean, sign};
use super::{Outcome, Phenomenon, Reading, snapshot};

pub(super) const PHENOMENON: Phenomenon = Phenomenon {
    name: "lanes",
    criterion: "lane order at least 0.4 above that of the same crowd shuffled",
    control: "both groups walking east",
    control_change: ("groups.1.direction", "[1, 0]"),
    text: include_str!("../../phenomena/lanes.toml"),
    measure,
    draw: |trial| Ok(snapshot::by_group(trial, "Lanes", trial.scenario.max_time())?.to_svg()),
};

/// Two people this near across the corridor share a lane, in m.
const HALF_LANE: f64 = 0.3;

fn measure(trial: &Trial) -> Outcome<Reading> {
    let [order, shuffled] = trial.settled_means(|crowd| {
        let mut signs: Vec<f64> = crowd.iter().map(|&(_, group)| sign(group)).collect();
        let order = lane_order(crowd, &signs);
        signs.shuffle(&mut ChaCha8Rng::seed_from_u64(trial.scenario.seed()));
        [order, lane_order(crowd, &signs)]
    })?;
    Ok(Reading {
        present: order - shuffled >= 0.4,
        measured: format!("order {order:.2}, shuffled {shuffled:.2}"),
        figures: [("order", order), ("shuffled_order", shuffled)].into(),
    })
}

/// Of the pairs who share a lane, the share from one group less the share from two.
fn lane_order(crowd: &Crowd, signs: &[f64]) -> f64 {
    let pairs = (0..crowd.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let in_lane = |&(a, b): &(usize, usize)| {
        (crowd[a].0.position.y - crowd[b].0.position.y).abs() < HALF_LANE
    };
    mean(pairs.filter(in_lane).map(|(a, b)| signs[a] * signs[b]))
}
