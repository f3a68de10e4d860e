use crate::{Error, OnProgress, Regressor, Samples, silent};

/// A learner's settings: they fit a model to samples, and train it further on others.
pub trait Estimator {
    /// What it learns.
    type Model: Regressor;
    /// Why it can refuse.
    type Error: std::error::Error + From<Error> + Send + Sync + 'static;

    /// Fits a new model, reporting after each step.
    ///
    /// # Errors
    /// If a setting is out of range, or the samples do not suit the learner.
    fn fit_with_progress(
        &self,
        samples: &Samples,
        on_progress: OnProgress,
    ) -> Result<Self::Model, Self::Error>;

    /// Goes on learning from where `model` stands, which may have been saved and loaded since.
    ///
    /// # Errors
    /// As [`fit_with_progress`](Self::fit_with_progress), or if the columns are not the model's.
    fn train(
        &self,
        model: &mut Self::Model,
        samples: &Samples,
        on_progress: OnProgress,
    ) -> Result<(), Self::Error>;

    /// Fits a new model.
    ///
    /// # Errors
    /// As [`fit_with_progress`](Self::fit_with_progress).
    fn fit(&self, samples: &Samples) -> Result<Self::Model, Self::Error> {
        self.fit_with_progress(samples, &mut silent)
    }
}
