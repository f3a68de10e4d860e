//! A five-layer neuro-fuzzy learner whose model is a few readable Mamdani-Larsen rules.
