//! The words of a variable, each standing for a value.

use std::ops::Range;

/// Scales of two to nine words.
const SCALES: [&str; 8] = [
    "low,high",
    "low,medium,high",
    "very low,low,high,very high",
    "very low,low,medium,high,very high",
    "very low,low,fairly low,fairly high,high,very high",
    "very low,low,fairly low,medium,fairly high,high,very high",
    "lowest,very low,low,fairly low,fairly high,high,very high,highest",
    "lowest,very low,low,fairly low,medium,fairly high,high,very high,highest",
];
pub(crate) const NO_YES: [&str; 2] = ["no", "yes"];

/// Words in rising order of the values that they mean. A set takes the word nearest to its centre.
#[derive(Debug, Clone)]
pub(crate) struct Vocabulary {
    pub(crate) words: Vec<String>,
    pub(crate) meanings: Vec<f64>,
}

impl Vocabulary {
    /// The built-in scale of `count` words, at least two; past nine, numbered levels.
    pub(crate) fn standard(count: usize, span: [f64; 3]) -> Self {
        let words = match SCALES.get(count.saturating_sub(2)) {
            Some(scale) => scale.split(',').map(String::from).collect(),
            None => (1..=count).map(|level| format!("level {level}")).collect(),
        };
        Self::spread(words, span)
    }

    /// Half of `words` spread evenly from `low` to `middle`, and half from there to `high`.
    pub(crate) fn spread(words: Vec<String>, [low, middle, high]: [f64; 3]) -> Self {
        let meaning = |index: usize| {
            let side = 2.0 * index as f64 / (words.len() - 1).max(1) as f64 - 1.0;
            middle
                + side
                    * if side < 0.0 {
                        middle - low
                    } else {
                        high - middle
                    }
        };
        Self {
            meanings: (0..words.len()).map(meaning).collect(),
            words,
        }
    }

    /// The word whose meaning is nearest to `value`.
    pub(crate) fn nearest(&self, value: f64) -> usize {
        let borders = self.meanings.windows(2);
        borders
            .take_while(|pair| pair[0].midpoint(pair[1]) < value)
            .count()
    }

    /// The values to which `word` is the nearest.
    pub(crate) fn domain(&self, word: usize) -> Range<f64> {
        let border = |other: Option<&f64>, open| {
            other.map_or(open, |other| other.midpoint(self.meanings[word]))
        };
        border(self.meanings[..word].last(), f64::MIN)
            ..border(self.meanings.get(word + 1), f64::MAX)
    }

    /// A name for the set at each of the rising `centres`. Sets that share a word are numbered.
    pub(crate) fn name(&self, centres: impl Iterator<Item = f64>) -> Vec<String> {
        let nearest: Vec<usize> = centres.map(|centre| self.nearest(centre)).collect();
        let names = nearest.chunk_by(|a, b| a == b).flat_map(|run| {
            let word = &self.words[run[0]];
            (1..=run.len()).map(move |number| match run.len() {
                1 => word.clone(),
                _ => format!("{word} {number}"),
            })
        });
        names.collect()
    }
}

#[test]
fn words_follow_values_and_not_ranks() {
    let vocabulary = Vocabulary::standard(5, [0.0, 2.0, 10.0]);
    let names = vocabulary.name([2.1, 5.5, 6.5].into_iter());
    assert_eq!(names, ["medium", "high 1", "high 2"]);
    assert_eq!(vocabulary.domain(3), 4.0..8.0);
}
