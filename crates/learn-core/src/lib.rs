//! What the learners share: the Regressor trait, input checks, scaling, least squares, Adam and metrics.
