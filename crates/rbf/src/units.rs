use learn_core::{Result, check};
use ndarray::{Array2, ArrayView2};

pub(crate) const MAX_UNITS: usize = 5000;
const MAX_VALUES: usize = 10_000_000;

/// A network's hidden layer: Gaussians `φ(x) = exp(−½ Σᵢ ((xᵢ − cᵢ) / σᵢ)²)` with centres `c` and
/// widths `σ`, both on the scale of the inputs.
#[derive(Debug, Clone, PartialEq)]
pub struct Units {
    centres: Array2<f64>,
    widths: Array2<f64>,
    /// The widths' reciprocals. Like the centres, they are stored row-major.
    sharpness: Array2<f64>,
}

impl Units {
    /// Units with a row of `centres` and a row of `widths` each.
    ///
    /// # Errors
    /// Unless there are 1 to 5,000 units, with finite centres and positive widths of one shape.
    pub fn new(centres: ArrayView2<f64>, widths: ArrayView2<f64>) -> Result<Self> {
        Self::check_size(centres.nrows(), centres.ncols())?;
        check::finite("centres", centres)?;
        check::length("widths", "rows", widths.nrows(), centres.nrows())?;
        check::matrix("widths", widths, centres.ncols())?;
        for &width in widths {
            check::positive(
                "a width's reciprocal",
                check::positive("a width", width)?.recip(),
            )?;
        }
        let widths = widths.as_standard_layout().into_owned();
        Ok(Self {
            centres: centres.as_standard_layout().into_owned(),
            sharpness: widths.recip(),
            widths,
        })
    }

    /// Units with one width each, the same along every input. The errors are those of
    /// [`new`](Self::new).
    pub fn round(centres: ArrayView2<f64>, widths: &[f64]) -> Result<Self> {
        let widths =
            Array2::from_shape_fn((widths.len(), centres.ncols()), |(unit, _)| widths[unit]);
        Self::new(centres, widths.view())
    }

    /// The number of units.
    pub fn count(&self) -> usize {
        self.centres.nrows()
    }

    /// A row per unit, a column per input.
    pub fn centres(&self) -> ArrayView2<'_, f64> {
        self.centres.view()
    }

    /// A row per unit, a column per input.
    pub fn widths(&self) -> ArrayView2<'_, f64> {
        self.widths.view()
    }

    pub(crate) fn check_size(count: usize, inputs: usize) -> Result<()> {
        check::count("centres", count, 1..=MAX_UNITS)?;
        check::at_least("input columns", inputs, 1)?;
        check::at_most(
            "centre coordinates",
            count.saturating_mul(inputs),
            MAX_VALUES,
        )
    }

    pub(crate) fn inputs(&self) -> usize {
        self.centres.ncols()
    }

    /// Each unit's centre and reciprocal widths.
    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[f64], &[f64])> {
        let centres = self
            .centres
            .as_slice()
            .unwrap_or_default()
            .chunks_exact(self.inputs());
        centres.zip(
            self.sharpness
                .as_slice()
                .unwrap_or_default()
                .chunks_exact(self.inputs()),
        )
    }
}
