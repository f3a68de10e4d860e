//! Choosing a word for each set of a variable.

const SCALES: [&str; 4] = [
    "low,medium,high",
    "very low,low,medium,high,very high",
    "very low,low,fairly low,medium,fairly high,high,very high",
    "lowest,very low,low,fairly low,medium,fairly high,high,very high,highest",
];

/// The shortest built-in scale with at least `count` words; past nine, numbered levels.
pub(crate) fn standard(count: usize) -> Vec<String> {
    match SCALES
        .iter()
        .find(|scale| scale.split(',').count() >= count)
    {
        Some(scale) => scale.split(',').map(String::from).collect(),
        None => (1..=count).map(|level| format!("level {level}")).collect(),
    }
}

/// `count` evenly spaced values from `low` to `high`.
pub(crate) fn evenly([low, high]: [f64; 2], count: usize) -> Vec<f64> {
    let step = (high - low) / count.saturating_sub(1).max(1) as f64;
    (0..count).map(|i| low + step * i as f64).collect()
}

/// For each of the rising `centres`, the index of its own one of the rising `anchors`, keeping the
/// order at the least total squared distance. There must be at least as many anchors as centres.
pub(crate) fn nearest_in_order(centres: &[f64], anchors: &[f64]) -> Vec<usize> {
    // best[skipped] is the cheapest choice so far that passes over at most `skipped` anchors.
    let mut best = vec![(0.0, Vec::new()); anchors.len() + 1 - centres.len()];
    for (i, centre) in centres.iter().enumerate() {
        for skipped in 0..best.len() {
            best[skipped].0 += (centre - anchors[i + skipped]).powi(2);
            best[skipped].1.push(i + skipped);
            if skipped > 0 && best[skipped - 1].0 <= best[skipped].0 {
                best[skipped] = best[skipped - 1].clone();
            }
        }
    }
    best.pop().unwrap_or_default().1
}

#[test]
fn each_centre_gets_its_own_nearest_anchor() {
    let anchors = evenly([0.0, 4.0], 5);
    assert_eq!(nearest_in_order(&[0.9, 3.9], &anchors), [1, 4]);
    assert_eq!(nearest_in_order(&[3.7, 3.8, 3.9], &anchors), [2, 3, 4]);
}
