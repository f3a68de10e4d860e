//! `budgets TABLE.csv` shows what rules and readability cost in predicting a table's last column.

use std::error::Error;
use std::io::Write;

use infgmn::{Fit, Readability};
use learn_core::table::{TableReader, Target};
use ndarray::{Axis, aview1};

const BUDGETS: [usize; 3] = [4, 8, 16];

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os()
        .nth(1)
        .ok_or("usage: budgets TABLE.csv")?;
    let data = TableReader::default().read(path)?.dataset()?;
    let inputs = data.inputs.view();
    for (name, readability) in [
        ("default", Readability::default()),
        ("strict", Readability::STRICT),
    ] {
        let fit = Fit::default().readability(readability);
        let report = match &data.target {
            Target::Numbers(targets) => {
                fit.regression_report(inputs, aview1(targets).insert_axis(Axis(1)), &BUDGETS)?
            }
            Target::Classes(labels) => {
                fit.classification_report(inputs, labels.classes(), labels.names(), &BUDGETS)?
            }
        };
        writeln!(std::io::stdout(), "{name} readability\n{report}")?;
    }
    Ok(())
}
