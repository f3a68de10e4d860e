use learn_core::{Error, Estimator, Fences, OnProgress, Result, Samples, Scaler, check, one_hot};
use ndarray::ArrayView2;

use crate::layers::Layers;
use crate::{Activation, Mlp, Task, training};

/// A network goes on in straight lines at worst, so it may extrapolate by a whole span.
const FENCE_MARGIN: f64 = 1.0;

/// How the weights are improved.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Optimiser {
    /// Minibatch gradient descent.
    Sgd {
        /// The share of the last step that carries over: at least 0, below 1, often 0.9.
        momentum: f64,
    },
    /// Minibatch descent with a step size for each weight. A good first choice.
    Adam,
    /// Damped Gauss-Newton steps on all rows at once: by far the most precise on smooth data, for
    /// up to 3,000 weights. It ignores the learning rate, the schedule and the batch size.
    LevenbergMarquardt,
}

/// How the learning rate changes from epoch to epoch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Schedule {
    /// It stays as set.
    Constant,
    /// It falls along half a cosine, to nearly zero in the last epoch.
    Cosine,
}

/// The settings for making and training an [`Mlp`]. They are checked when training starts.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Trainer {
    hidden: Vec<usize>,
    activation: Activation,
    task: Task,
    pub(crate) optimiser: Optimiser,
    pub(crate) learning_rate: f64,
    pub(crate) schedule: Schedule,
    pub(crate) batch_size: Option<usize>,
    pub(crate) epochs: usize,
    pub(crate) weight_decay: Option<f64>,
    pub(crate) validation: Option<f64>,
    pub(crate) patience: usize,
    pub(crate) seed: u64,
}

impl Default for Trainer {
    fn default() -> Self {
        Self {
            hidden: vec![64, 64],
            activation: Activation::Relu,
            task: Task::Regression,
            optimiser: Optimiser::Adam,
            learning_rate: 0.01,
            schedule: Schedule::Cosine,
            batch_size: None,
            epochs: 300,
            weight_decay: None,
            validation: None,
            patience: 100,
            seed: 0,
        }
    }
}

impl Trainer {
    /// The units in each hidden layer; none gives a linear model. Default: `[64, 64]`.
    pub fn hidden(self, units: &[usize]) -> Self {
        Self {
            hidden: units.to_vec(),
            ..self
        }
    }

    /// The hidden units' function. Default: ReLU.
    pub fn activation(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }

    /// What the targets are. Default: regression.
    pub fn task(self, task: Task) -> Self {
        Self { task, ..self }
    }

    /// Default: Adam.
    pub fn optimiser(self, optimiser: Optimiser) -> Self {
        Self { optimiser, ..self }
    }

    /// The first epoch's learning rate, above 0. Default: 0.01.
    pub fn learning_rate(self, learning_rate: f64) -> Self {
        Self {
            learning_rate,
            ..self
        }
    }

    /// Default: cosine.
    pub fn schedule(self, schedule: Schedule) -> Self {
        Self { schedule, ..self }
    }

    /// Rows per step, at least 1. Default: a 24th of the rows, but from 16 to 256.
    pub fn batch_size(self, rows: usize) -> Self {
        Self {
            batch_size: Some(rows),
            ..self
        }
    }

    /// The most passes over the data, at least 1. Default: 300.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// Adds this factor times half the sum of the squared weights to the loss; biases are free.
    /// Use 0 for data without noise. Default: 2 / rows, but at most 0.0005.
    pub fn weight_decay(self, factor: f64) -> Self {
        Self {
            weight_decay: Some(factor),
            ..self
        }
    }

    /// The share of the rows held out to pick the best epoch: at least 0, below 1. Default: 0.1,
    /// or none of fewer than 100 rows.
    pub fn validation(self, share: f64) -> Self {
        Self {
            validation: Some(share),
            ..self
        }
    }

    /// Stops after this many epochs, at least 1, without a better validation loss. Default: 100.
    pub fn patience(self, patience: usize) -> Self {
        Self { patience, ..self }
    }

    /// Decides the first weights, the held-out rows and the order of the rows. Default: 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes a network and trains it.
    ///
    /// # Errors
    /// If a setting is out of range or training diverges.
    pub fn fit(&self, samples: &Samples) -> Result<Mlp> {
        Estimator::fit(self, samples)
    }

    /// Like [`fit`](Self::fit), with [progress](Estimator::fit_with_progress).
    pub fn fit_with_progress(&self, samples: &Samples, on_progress: OnProgress) -> Result<Mlp> {
        Estimator::fit_with_progress(self, samples, on_progress)
    }

    /// [Trains](Estimator::train) a new, trained or loaded network further.
    pub fn train(
        &self,
        network: &mut Mlp,
        samples: &Samples,
        on_progress: OnProgress,
    ) -> Result<()> {
        Estimator::train(self, network, samples, on_progress)
    }

    /// Makes and trains a classifier from each row's class, numbered from 0.
    pub fn fit_classes(&self, inputs: ArrayView2<f64>, classes: &[usize]) -> Result<Mlp> {
        let count = classes
            .iter()
            .fold(1, |last, &class| class.max(last))
            .saturating_add(1);
        let targets = one_hot(classes, count)?;
        self.clone()
            .task(Task::Classification)
            .fit(&Samples::new(inputs, targets.view())?)
    }

    /// A network with random weights, shaped and scaled for `samples`.
    pub fn untrained(&self, samples: &Samples) -> Result<Mlp> {
        self.shaped_for(&samples.screened())
    }

    fn shaped_for(&self, samples: &Samples) -> Result<Mlp> {
        let (inputs, targets) = (samples.inputs(), samples.targets());
        let layers = Layers::new(
            inputs.ncols(),
            &self.hidden,
            targets.ncols(),
            self.activation,
            self.task,
        )?;
        // Uneven weights must not shrink the scales: the network has to reach every row that counts.
        let counted = samples.weights().mapv(|weight| f64::from(weight > 0.0));
        let output_scaler = match self.task {
            Task::Regression => {
                let means = Scaler::fit_weighted(targets, samples.weights())?;
                let spreads = Scaler::fit_weighted(targets, counted.view())?;
                Scaler::new(means.offsets().to_vec(), spreads.scales().to_vec())?
            }
            Task::Classification => Scaler::identity(targets.ncols()),
        };
        Ok(Mlp {
            parameters: layers.first_parameters(self.seed),
            layers,
            input_scaler: Scaler::fit_weighted(inputs, counted.view())?,
            output_scaler,
            fences: Fences::around(samples, FENCE_MARGIN),
            history: Vec::new(),
        })
    }

    fn run(&self, network: &mut Mlp, samples: &Samples, on_progress: OnProgress) -> Result<()> {
        check::positive("the learning rate", self.learning_rate)?;
        check::in_range("the weight decay", self.weight_decay.unwrap_or(0.0), 0.0..)?;
        check::at_least("epochs", self.epochs, 1)?;
        check::at_least("epochs of patience", self.patience, 1)?;
        check::at_least("rows in a batch", self.batch_size.unwrap_or(1), 1)?;
        if let Optimiser::Sgd { momentum } = self.optimiser {
            check::in_range("the momentum", momentum, 0.0..1.0)?;
        }
        training::run(self, network, samples, on_progress)
    }
}

/// A step is an epoch.
impl Estimator for Trainer {
    type Model = Mlp;
    type Error = Error;

    fn fit_with_progress(&self, samples: &Samples, on_progress: OnProgress) -> Result<Mlp> {
        let samples = samples.screened();
        let mut network = self.shaped_for(&samples)?;
        self.run(&mut network, &samples, on_progress)?;
        Ok(network)
    }

    /// The network keeps its shape, task and scaling. After an error it holds the best weights
    /// reached before the fault.
    fn train(&self, network: &mut Mlp, samples: &Samples, on_progress: OnProgress) -> Result<()> {
        self.run(network, &samples.screened(), on_progress)
    }
}
