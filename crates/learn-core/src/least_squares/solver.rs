use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::qr::no_pivoting::factor::{qr_in_place, qr_in_place_scratch};
use faer::{Mat, MatMut, MatRef, Par};
use ndarray::{Array1, Array2, ArrayView2, ShapeBuilder};

use crate::{Error, Result};

const SVD_FAILED: Error = Error::Unsolvable {
    reason: "the SVD did not converge",
};
/// Householder reflections applied together.
const QR_BLOCK: usize = 16;

/// The library that computes the QR factorisation and the SVD.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Solver {
    /// `faer`, in pure Rust.
    #[default]
    Faer,
    /// The system's LAPACK, through `ndarray-linalg`. Needs the `lapack` feature.
    #[cfg(feature = "lapack")]
    Lapack,
}

/// A square matrix as `left · diag(values) · rightᵀ`.
#[derive(Debug, Clone)]
pub(super) struct Svd {
    pub left: Array2<f64>,
    pub values: Array1<f64>,
    pub right: Array2<f64>,
}

impl Solver {
    /// A power of a symmetric, positive definite matrix: −1 gives its inverse, and −0.5 the root of that.
    pub fn power(self, matrix: ArrayView2<f64>, exponent: f64) -> Result<Array2<f64>> {
        crate::check::matrix("the square matrix", matrix, matrix.nrows())?;
        let Svd { values, right, .. } = self.svd(matrix)?;
        Ok((&right * &values.powf(exponent)).dot(&right.t()))
    }

    /// The factor R of a column-major matrix, filled up with zero rows to a square.
    pub(super) fn triangle(self, mut matrix: Array2<f64>) -> Result<Array2<f64>> {
        let (rows, columns) = matrix.dim();
        match self {
            Self::Faer => {
                let values = matrix.as_slice_memory_order_mut();
                let values = values.ok_or(Error::Unsolvable {
                    reason: "the design is not contiguous",
                })?;
                faer_qr(MatMut::from_column_major_slice_mut(values, rows, columns));
            }
            #[cfg(feature = "lapack")]
            Self::Lapack => {
                let factors = ndarray_linalg::QRInto::qr_into(matrix);
                matrix = factors
                    .map_err(|_| Error::Unsolvable {
                        reason: "the QR failed",
                    })?
                    .1;
            }
        }
        let upper = |(row, column)| {
            if row <= column && row < rows {
                matrix[[row, column]]
            } else {
                0.0
            }
        };
        Ok(Array2::from_shape_fn((columns, columns).f(), upper))
    }

    pub(super) fn svd(self, square: ArrayView2<f64>) -> Result<Svd> {
        match self {
            Self::Faer => {
                let matrix = Mat::from_fn(square.nrows(), square.ncols(), |i, j| square[[i, j]]);
                let svd = matrix.thin_svd().map_err(|_| SVD_FAILED)?;
                let copy = |from: MatRef<f64>| Array2::from_shape_fn(from.shape(), |at| from[at]);
                let values = svd.S().column_vector().iter().copied().collect();
                Ok(Svd {
                    left: copy(svd.U()),
                    values,
                    right: copy(svd.V()),
                })
            }
            #[cfg(feature = "lapack")]
            Self::Lapack => {
                match ndarray_linalg::SVDInto::svd_into(square.to_owned(), true, true) {
                    Ok((Some(left), values, Some(right))) => Ok(Svd {
                        left,
                        values,
                        right: right.reversed_axes(),
                    }),
                    _ => Err(SVD_FAILED),
                }
            }
        }
    }
}

fn faer_qr(matrix: MatMut<f64>) {
    let (rows, columns) = matrix.shape();
    let size = rows.min(columns);
    let block = QR_BLOCK.min(size);
    let scratch = qr_in_place_scratch::<f64>(rows, columns, block, Par::Seq, Default::default());
    let (mut reflections, mut scratch) = (Mat::zeros(block, size), MemBuffer::new(scratch));
    qr_in_place(
        matrix,
        reflections.as_mut(),
        Par::Seq,
        MemStack::new(&mut scratch),
        Default::default(),
    );
}
