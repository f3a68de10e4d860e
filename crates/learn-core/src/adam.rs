const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;
/// Averages below this are cleared before they become subnormal, which is slow.
const NEGLIGIBLE: f64 = 1e-150;

/// The Adam optimiser of Kingma and Ba, on a flat slice of parameters.
#[derive(Debug, Clone)]
pub struct Adam {
    means: Vec<f64>,
    squares: Vec<f64>,
    mean_bias: f64,
    square_bias: f64,
}

impl Adam {
    /// An optimiser for `parameters` values.
    pub fn new(parameters: usize) -> Self {
        let zeros = vec![0.0; parameters];
        Self {
            means: zeros.clone(),
            squares: zeros,
            mean_bias: 1.0,
            square_bias: 1.0,
        }
    }

    /// Moves each parameter against its gradient, by up to about `rate`. Both slices should have
    /// the length given to [`new`](Self::new); anything past the shortest is left alone.
    #[inline(always)] // So that it takes on the caller's vector instructions.
    pub fn step(&mut self, parameters: &mut [f64], gradient: &[f64], rate: f64) {
        self.mean_bias *= MEAN_DECAY;
        self.square_bias *= SQUARE_DECAY;
        let rate = rate * (1.0 - self.square_bias).sqrt() / (1.0 - self.mean_bias);
        let flush = |value: f64| if value.abs() < NEGLIGIBLE { 0.0 } else { value };
        let averages = self.means.iter_mut().zip(&mut self.squares);
        for ((parameter, &slope), (mean, square)) in
            parameters.iter_mut().zip(gradient).zip(averages)
        {
            *mean = flush(MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope);
            *square = flush(SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope);
            *parameter -= rate * *mean / (square.sqrt() + EPSILON);
        }
    }
}

/// A learning rate that falls along half a cosine, from `rate` at step 0 to zero at step `steps`.
pub fn cosine_decay(rate: f64, step: usize, steps: usize) -> f64 {
    let done = step.min(steps) as f64 / steps.max(1) as f64;
    0.5 * rate * (1.0 + (std::f64::consts::PI * done).cos())
}
