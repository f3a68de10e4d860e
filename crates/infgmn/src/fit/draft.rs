//! A rule base in the making, in standardised units.

use smallvec::SmallVec;

/// A set. On an input, the log-membership is −½ (sharpness · (x − centre))². On an output, the
/// conclusion is sinh(centre), so that one step size suits conclusions that span decades.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Term {
    /// Variables are numbered with the inputs first and the outputs after them.
    pub(super) variable: usize,
    pub(super) centre: f64,
    pub(super) sharpness: f64,
    /// Once it has a word, it stays among the values which that word means.
    pub(super) word: Option<usize>,
}

impl Term {
    /// How much its log-membership varies over the rows, were they normal.
    pub(super) fn effect(&self) -> f64 {
        self.sharpness.powi(2) * (0.5 + self.centre.powi(2)).sqrt()
    }
}

/// Indices of terms: at most one for each input, and one for each output in turn. The search
/// copies thousands of drafts, so the usual few are held in place.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct DraftRule {
    pub(super) conditions: SmallVec<usize, 8>,
    pub(super) conclusions: SmallVec<usize, 2>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Draft {
    pub(super) terms: Vec<Term>,
    pub(super) rules: Vec<DraftRule>,
}

impl Draft {
    /// Adds a term without a word, and returns its index.
    pub(super) fn add(&mut self, variable: usize, centre: f64, sharpness: f64) -> usize {
        self.terms.push(Term {
            variable,
            centre,
            sharpness,
            word: None,
        });
        self.terms.len() - 1
    }

    /// The term that `rule` has on `variable`.
    pub(super) fn term_of(&self, rule: &DraftRule, variable: usize) -> Option<usize> {
        let mut terms = rule.conditions.iter().chain(&rule.conclusions).copied();
        terms.find(|&term| self.terms[term].variable == variable)
    }

    /// The indices of the terms on `variable`.
    pub(super) fn terms_on(&self, variable: usize) -> impl Iterator<Item = usize> {
        (0..self.terms.len()).filter(move |&term| self.terms[term].variable == variable)
    }

    /// The term that has `word` on `variable`.
    pub(super) fn holder(&self, variable: usize, word: usize) -> Option<usize> {
        self.terms_on(variable)
            .find(|&term| self.terms[term].word == Some(word))
    }

    /// Every use of a term by a rule.
    pub(super) fn uses(&mut self) -> impl Iterator<Item = &mut usize> {
        self.rules
            .iter_mut()
            .flat_map(|rule| rule.conditions.iter_mut().chain(&mut rule.conclusions))
    }

    /// Drops the terms that no rule uses.
    pub(super) fn tidy(&mut self) {
        let old = std::mem::take(&mut self.terms);
        let (mut places, mut kept) = (vec![None; old.len()], Vec::new());
        for term in self.uses() {
            *term = *places[*term].get_or_insert_with(|| {
                kept.push(old[*term]);
                kept.len() - 1
            });
        }
        self.terms = kept;
    }
}
