//! The `evac` command: arguments, progress and printing over the libraries.

mod args;
mod commands;
mod console;
mod paths;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::Outcome;

const AFTER_HELP: &str = "\
Examples:
  evac demo                                  simulate, learn rules, compare, write a report
  evac init --plan office.dxf -o office.toml
  evac run office.toml --runs 50 --report office.html

Exit status: 0 done, 1 bad input, 2 bad usage, 3 people still inside or a verification failed.";

/// Crowd evacuation with learned, readable force laws.
#[derive(Parser)]
#[command(name = "evac", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Run(commands::run::Args),
    Check(commands::check::Args),
    Init(commands::init::Args),
    Merge(commands::merge::Args),
    Sweep(commands::sweep::Args),
    Train(commands::train::Args),
    Rules(commands::rules::Args),
    Compare(commands::compare::Args),
    Measure(commands::measure::Args),
    Calibrate(commands::calibrate::Args),
    Validate(commands::validate::Args),
    Verify(commands::verify::Args),
    Demo(commands::demo::Args),
    Completions(commands::completions::Args),
}

fn main() -> ExitCode {
    match execute(Cli::parse()) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::FellShort) => ExitCode::from(3),
        Ok(Outcome::Interrupted) => ExitCode::from(130),
        Err(error) => {
            console::note(format_args!("error: {error}"));
            ExitCode::from(1)
        }
    }
}

fn execute(cli: Cli) -> anyhow::Result<Outcome> {
    // The main thread joins the pool, so that handing a step to the others wakes nobody else.
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, usize::from))
        .use_current_thread()
        .build_global()?;
    match cli.command {
        Command::Run(args) => args.execute(),
        Command::Check(args) => args.execute(),
        Command::Init(args) => args.execute(),
        Command::Merge(args) => args.execute(),
        Command::Sweep(args) => args.execute(),
        Command::Train(args) => args.execute(),
        Command::Rules(args) => args.execute(),
        Command::Compare(args) => args.execute(),
        Command::Measure(args) => args.execute(),
        Command::Calibrate(args) => args.execute(),
        Command::Validate(args) => args.execute(),
        Command::Verify(args) => args.execute(),
        Command::Demo(args) => args.execute(),
        Command::Completions(args) => args.execute(),
    }
}
