//! Writes several engines in every format, with rows and our answers, for other tools to check.
//!
//! `exports FOLDER` writes `CASE.FORMAT`, `CASE.training` and `CASE.anywhere`. The last two hold a
//! row of inputs and then outputs per line.

use std::error::Error;
use std::fs;
use std::path::Path;

use infgmn::{
    Column, Engine, Estimator, Fit, Format, Infgmn, Interpolation, Monotone, Rule, RuleBase,
    Samples, Schema, Set, Variable,
};
use ndarray::{Array2, Axis, array, concatenate, s};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Rows scattered evenly over the unit cube.
fn scatter(rows: usize, columns: usize) -> Array2<f64> {
    Array2::from_shape_fn((rows, columns), |(row, column)| {
        (row as f64 * (column as f64 + 2.0).ln()).fract()
    })
}

fn save(folder: &Path, case: &str, engine: &Engine, training: &Array2<f64>) -> Outcome {
    for (name, format) in Format::ALL {
        fs::write(folder.join(format!("{case}.{name}")), engine.export(format))?;
    }
    // Stretching and clamping puts many rows on the faces and corners of the trained range.
    let mut anywhere = scatter(500, training.ncols());
    for (mut column, input) in anywhere
        .columns_mut()
        .into_iter()
        .zip(engine.input_variables())
    {
        let [low, high] = input.range;
        column.mapv_inplace(|share| low + (high - low) * (2.0 * share - 0.5).clamp(0.0, 1.0));
    }
    for (name, rows) in [("training", training), ("anywhere", &anywhere)] {
        let table = concatenate![Axis(1), *rows, engine.recall(rows.view())?];
        let lines = table
            .rows()
            .into_iter()
            .map(|row| row.iter().map(|x| format!("{x:e} ")).collect::<String>() + "\n");
        fs::write(
            folder.join(format!("{case}.{name}")),
            lines.collect::<String>(),
        )?;
    }
    Ok(())
}

/// Several outputs, skewed columns, and names that other engines would misread.
fn tables(folder: &Path) -> Outcome {
    let schema = Schema::new(
        ["max", "größe", "wall-gap (m)", "and", "and", "2nd # log"]
            .map(|name| Column::new(name).words(["not", "very low", "any", "高", "'1'"])),
        ["then", "log", "max"].map(Column::new),
    );
    let unit = scatter(400, 6).powi(3);
    let inputs = &unit * &array![1.0, 1e3, 1e-3, 1e12, 1e-12, -5.0];
    let targets = Array2::from_shape_fn((400, 3), |(row, output)| {
        let x = unit.row(row);
        [
            (4.0 * x[0]).sin() + x[1],
            1e4 * x[2] * x[3],
            1e3 + x[4] - x[5],
        ][output]
    });
    let tuned = Fit::at_most(12)
        .schema(schema.clone())
        .regression(inputs.view(), targets.view())?;
    save(folder, "tuned", &tuned.into(), &inputs)?;
    let network = Infgmn::fit(
        schema,
        Infgmn::published().spread(0.1),
        inputs.view(),
        targets.view(),
    )?;
    save(folder, "one-pass", &network.rule_base()?.into(), &inputs)
}

/// Independent rule bases in one engine: steep, with two inputs, with trapezoids, and without any
/// condition.
fn forces(folder: &Path) -> Outcome {
    let rows = scatter(400, 4) * array![0.9, 0.15, 3.0, 1.0] - array![0.15, 0.0, 0.0, 0.0];
    let gaps = rows.slice(s![.., ..1]);
    let pushes = gaps.mapv(|gap| 2000.0 * (-gap / 0.08).exp());
    let weights = pushes.column(0).mapv(|push| 1.0 / (push * push + 1.0));
    let schema = Schema::new(
        [Column::new("gap")
            .unit("m")
            .words(["crushed", "touching", "close", "far"])],
        [Column::new("push").unit("N")],
    );
    let samples = Samples::new(gaps, pushes.view())?.weighted(weights.view())?;
    let push = Interpolation::at_most(6)
        .schema(schema)
        .monotone(0, Monotone::Falling)
        .fit(&samples)?;

    let frictions = &rows.slice(s![.., 1..2]) * &rows.slice(s![.., 2..3]) * 2.4e5;
    let fit =
        Interpolation::at_most(4).schema(Schema::named(&["overlap", "sliding"], &["friction"]));
    let friction = fit.fit(&Samples::new(rows.slice(s![.., 1..3]), frictions.view())?)?;

    let sets = [
        Set::trapezoid("light", [0.0, 0.0, 0.3, 0.7]),
        Set::trapezoid("heavy", [0.2, 0.6, 1.0, 1.5]),
    ];
    let paces = [
        Set::triangle("free", [0.7, 1.0, 1.0]),
        Set::triangle("slow", [0.0, 0.1, 0.5]),
    ];
    let pace = RuleBase::new(
        vec![Variable::new("crowding", [0.0, 1.0], sets)],
        vec![Variable::new("pace", [0.0, 1.0], paces)],
        vec![
            Rule::new([Some(0)], [0]),
            Rule {
                log_weight: -1.0,
                ..Rule::new([Some(1)], [1])
            },
        ],
    )?;
    save(
        folder,
        "straight",
        &Engine::new("straight sides", [push.clone(), friction.clone(), pace])?,
        &rows,
    )?;

    let lift = Variable::new("lift", [0.0, 10.0], [Set::new("steady", 5.0, 1.0)]);
    let constant = RuleBase::new(
        vec![Variable::new("idle", [0.0, 1.0], [])],
        vec![lift],
        vec![Rule::new([None], [0])],
    )?;
    save(
        folder,
        "forces",
        &Engine::new("crowd forces", [push, friction, constant])?,
        &rows,
    )
}

fn main() -> Outcome {
    let folder = std::env::args_os().nth(1).ok_or("usage: exports FOLDER")?;
    fs::create_dir_all(&folder)?;
    tables(folder.as_ref())?;
    forces(folder.as_ref())
}
