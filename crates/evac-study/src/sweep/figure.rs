//! What a sweep reads from each run.

use std::fmt;
use std::str::FromStr;

use evac_scenario::{Ending, Layout, RunResult};

use super::Error;

/// One number from a run. It parses from, and prints as, the name given with each variant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figure {
    /// `evacuation_time`: until the last person is out, in s.
    EvacuationTime,
    /// Such as `t90`: the time until this percentage of the people is out, in s.
    TimeUntil(f64),
    /// `evacuated`: the people out at the end.
    Evacuated,
    /// Such as `evacuated:30`: the people out after this many seconds.
    EvacuatedBy(f64),
    /// `injured`: the people injured.
    Injured,
    /// `peak_pressure`: the highest pressure on anybody, in N/m.
    PeakPressure,
    /// `flow:LINE`: the flow over a counting line, per second.
    Flow(String),
    /// `exit:NAME`: the people who left by an exit.
    Exit(String),
}

impl Figure {
    /// The names, for messages and help.
    pub const CHOICES: &str = "evacuation_time, t90 (or any other percentage out), evacuated, \
        evacuated:SECONDS, injured, peak_pressure, flow:LINE, exit:NAME";

    /// The figure, unless the run ended without reaching it.
    pub fn of(&self, run: &RunResult) -> Option<f64> {
        match self {
            Self::EvacuationTime => run.evacuation_time,
            Self::TimeUntil(percent) => run.time_until(percent / 100.0),
            Self::Evacuated => Some(run.evacuated as f64),
            Self::EvacuatedBy(time) => {
                let cut_short = run.ending == Ending::TimeLimit && run.simulated_time < time - 1e-6;
                (!cut_short).then(|| run.exit_times.partition_point(|exit| exit <= time) as f64)
            }
            Self::Injured => Some(run.injured as f64),
            Self::PeakPressure => Some(run.peak_pressure),
            Self::Flow(line) => run.lines.get(line)?.flow,
            Self::Exit(exit) => run.exits.get(exit).map(|&count| count as f64),
        }
    }

    /// In words, with the unit.
    pub fn label(&self) -> String {
        match self {
            Self::EvacuationTime => "evacuation time (s)".to_owned(),
            Self::TimeUntil(percent) => format!("time until {percent}% are out (s)"),
            Self::Evacuated => "people out".to_owned(),
            Self::EvacuatedBy(time) => format!("people out after {time} s"),
            Self::Injured => "people injured".to_owned(),
            Self::PeakPressure => "peak pressure (N/m)".to_owned(),
            Self::Flow(line) => format!("flow over {line} (1/s)"),
            Self::Exit(exit) => format!("people out by {exit}"),
        }
    }

    pub(super) fn is_time(&self) -> bool {
        matches!(self, Self::EvacuationTime | Self::TimeUntil(_))
    }

    pub(super) fn decimals(&self) -> usize {
        match self {
            Self::PeakPressure => 0,
            Self::Flow(_) => 2,
            _ => 1,
        }
    }

    pub(super) fn check(&self, layout: &Layout) -> Result<(), Error> {
        let (kind, name, known): (_, _, Vec<String>) = match self {
            Self::Flow(name) => (
                "line",
                name,
                layout.lines.iter().map(|line| line.name.clone()).collect(),
            ),
            Self::Exit(name) => (
                "exit",
                name,
                layout.exits.iter().map(|exit| exit.name.clone()).collect(),
            ),
            _ => return Ok(()),
        };
        if known.contains(name) {
            return Ok(());
        }
        Err(Error::UnknownName {
            kind,
            name: name.clone(),
            known,
        })
    }
}

impl FromStr for Figure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, argument) = match text.split_once(':') {
            Some((name, argument)) => (name, Some(argument.trim())),
            None => (text, None),
        };
        let positive = |text: &str, most: f64| {
            text.parse()
                .ok()
                .filter(|&number| number > 0.0 && number <= most)
        };
        let figure = match (
            name.trim().to_lowercase().replace('-', "_").as_str(),
            argument,
        ) {
            ("evacuation_time", None) => Some(Self::EvacuationTime),
            ("evacuated", None) => Some(Self::Evacuated),
            ("evacuated", Some(time)) => positive(time, f64::MAX).map(Self::EvacuatedBy),
            ("injured", None) => Some(Self::Injured),
            ("peak_pressure", None) => Some(Self::PeakPressure),
            ("flow", Some(line)) => Some(Self::Flow(line.to_owned())),
            ("exit", Some(exit)) => Some(Self::Exit(exit.to_owned())),
            (name, None) => name
                .strip_prefix('t')
                .and_then(|percent| positive(percent, 100.0))
                .map(Self::TimeUntil),
            _ => None,
        };
        figure.ok_or_else(|| Error::Figure(text.to_owned()))
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EvacuationTime => write!(formatter, "evacuation_time"),
            Self::TimeUntil(percent) => write!(formatter, "t{percent}"),
            Self::Evacuated => write!(formatter, "evacuated"),
            Self::EvacuatedBy(time) => write!(formatter, "evacuated:{time}"),
            Self::Injured => write!(formatter, "injured"),
            Self::PeakPressure => write!(formatter, "peak_pressure"),
            Self::Flow(line) => write!(formatter, "flow:{line}"),
            Self::Exit(exit) => write!(formatter, "exit:{exit}"),
        }
    }
}
