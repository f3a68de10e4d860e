//! An engineer's commands, run as they would run them.

mod check;
mod ensembles;
mod learning;
mod outputs;
mod report;
mod run;
mod sandbox;
mod studies;
