use approx::assert_abs_diff_eq;
use ndarray::{Array1, Axis, array};
use rbf::{Regressor, Samples, Solver, Trainer, Units};

const SOLVERS: &[Solver] = &[
    Solver::Faer,
    #[cfg(feature = "lapack")]
    Solver::Lapack,
];

#[test]
fn xor_has_the_textbook_weights() {
    let x = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let y = array![[0.0], [1.0], [1.0], [0.0]];
    for &solver in SOLVERS {
        let units = Units::round(
            array![[0.25, 0.25], [0.75, 0.75]].view(),
            &[0.5_f64.sqrt(); 2],
        )
        .unwrap();
        let network = Trainer::default()
            .solver(solver)
            .fit_units(units, &Samples::new(x.view(), y.view()).unwrap())
            .unwrap();
        assert_abs_diff_eq!(
            network.weights().column(0).flatten().to_vec(),
            vec![8.835396, -7.319224, -7.319224],
            epsilon = 1e-5
        );
    }
}

#[test]
fn the_parabola_has_the_textbook_weights() {
    let x = Array1::<f64>::linspace(0.0, 1.0, 21).insert_axis(Axis(1));
    let y = x.pow2();
    let widths = [1.5, 0.875, 7.0 / 6.0].map(f64::sqrt);
    assert_abs_diff_eq!(widths[..], [1.224745, 0.935414, 1.080123], epsilon = 5e-7);
    for &solver in SOLVERS {
        let units = Units::round(array![[0.175], [0.525], [0.85]].view(), &widths).unwrap();
        let network = Trainer::default()
            .solver(solver)
            .fit_units(units, &Samples::new(x.view(), y.view()).unwrap())
            .unwrap();
        let expected = array![11.232319, -15.254689, 12.099990, -8.797292];
        assert_abs_diff_eq!(
            network.weights().column(0).flatten().to_vec(),
            expected.flatten().to_vec(),
            epsilon = 1e-5
        );
        assert_abs_diff_eq!(
            network.predict(array![[0.5]].view()).unwrap()[[0, 0]],
            0.253697,
            epsilon = 1e-6
        );
    }
}

#[cfg(feature = "lapack")]
#[test]
fn the_solvers_agree_on_an_ill_conditioned_design() {
    let (x, y) = crate::landscape(5000, 1);
    let trainer = Trainer::default()
        .centres(40)
        .width_factor(8.0)
        .ridge(rbf::Ridge::Fixed(0.0));
    let [faer, lapack] = [Solver::Faer, Solver::Lapack].map(|solver| {
        let network = trainer
            .clone()
            .solver(solver)
            .fit(&Samples::new(x.view(), y.view()).unwrap());
        network.unwrap().predict(x.view()).unwrap()
    });
    assert_abs_diff_eq!(
        faer.flatten().to_vec(),
        lapack.flatten().to_vec(),
        epsilon = 1e-7
    );
}
