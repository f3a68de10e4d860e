//! One figure to be met, measured in a recording and in a run by the same code.

use std::ops::Range;
use std::path::{Path, PathBuf};

use evac_files::trajectory::{self, ReadOptions, Trajectories};
use evac_files::{measure, wkt};
use evac_scenario::{Ending, Override, Scenario, Statistics};
use geo::MultiPolygon;

use super::file::TargetKeys;
use super::{Agreement, Error, FAILED, Goal};

/// Near the frame rates of the recordings, since speed is taken over a number of frames.
const FPS: f64 = 16.0;
const DEFAULT_TOLERANCE: f64 = 0.05;

enum Figure {
    Flow { line: String },
    Speed { area: MultiPolygon, warm_up: f64 },
    EvacuationTime,
}

pub(super) struct Target {
    name: String,
    scenario: Scenario,
    trajectory: Option<PathBuf>,
    figure: Figure,
    value: f64,
    tolerance: f64,
    goal: Goal,
}

impl Target {
    pub fn new(
        path: &Path,
        index: usize,
        keys: &TargetKeys,
        shared: &[Override],
    ) -> Result<Self, Error> {
        let invalid = |cause: &str| Error::File {
            path: path.to_owned(),
            cause: format!("targets.{index}: {cause}"),
        };
        let beside = |file: &PathBuf| path.with_file_name(file);
        let own = keys
            .set
            .iter()
            .map(|text| text.parse())
            .collect::<Result<Vec<Override>, _>>()?;
        let scenario = Scenario::load(beside(&keys.scenario), &[shared, &own].concat())?;
        let line = keys.line.as_ref().map(|name| {
            let line = scenario
                .layout()
                .lines
                .iter()
                .find(|line| &line.name == name);
            line.ok_or_else(|| invalid(&format!("the scenario has no line named `{name}`")))
        });
        let line = line.transpose()?;
        let figure = match (line, &keys.area) {
            (Some(line), None) => Figure::Flow {
                line: line.name.clone(),
            },
            (None, Some(area)) => Figure::Speed {
                area: wkt::parse_area(area).map_err(|error| invalid(&format!("area: {error}")))?,
                warm_up: keys.warm_up,
            },
            (None, None) => Figure::EvacuationTime,
            (Some(_), Some(_)) => {
                return Err(invalid(
                    "give `line` for a flow or `area` for a speed, not both",
                ));
            }
        };

        let trajectory = keys.trajectory.as_ref().map(beside);
        let value = match (keys.value, &trajectory) {
            (Some(value), None) => Some(value),
            (None, Some(file)) => {
                let recording = trajectory::read(
                    file,
                    &ReadOptions {
                        units: keys.units,
                        fps: keys.fps,
                        ..ReadOptions::default()
                    },
                )?;
                match (&figure, line) {
                    (Figure::Speed { area, .. }, _) => {
                        measure::area(
                            &recording,
                            area,
                            keys.frames.map(|[first, last]| first..=last),
                        )?
                        .speed
                    }
                    (_, Some(line)) => measure::line(&recording, &line.line).flow,
                    _ => {
                        return Err(invalid(
                            "a `trajectory` needs a `line` or an `area` to be measured at",
                        ));
                    }
                }
            }
            _ => return Err(invalid("give exactly one of `value` and `trajectory`")),
        };
        let is_positive = |number: &f64| number.is_finite() && *number > 0.0;
        let value = value.filter(is_positive).ok_or_else(|| {
            invalid("the value is not above 0, or nobody in the trajectory passes there")
        })?;
        let tolerance = Some(keys.tolerance.unwrap_or(DEFAULT_TOLERANCE * value))
            .filter(is_positive)
            .ok_or_else(|| invalid("`tolerance` must be above 0"))?;
        let name = keys
            .name
            .clone()
            .unwrap_or_else(|| scenario.name().to_owned());
        Ok(Self {
            name,
            scenario,
            trajectory,
            figure,
            value,
            tolerance,
            goal: keys.goal,
        })
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn input_files(&self) -> impl Iterator<Item = &Path> {
        self.scenario
            .input_files()
            .into_iter()
            .chain(self.trajectory.as_deref())
    }

    pub fn agreement(&self, scenario: &Scenario, seeds: Range<u64>) -> Result<Agreement, Error> {
        let values: Option<Vec<f64>> = seeds
            .map(|seed| self.simulate(scenario, seed))
            .collect::<Result<_, _>>()?;
        let simulated = values
            .and_then(|values| Statistics::of(&values))
            .map(|statistics| statistics.mean);
        let misfit = simulated.map_or(FAILED, |simulated| {
            let excess = (simulated - self.value) / self.tolerance;
            let counted = match self.goal {
                Goal::Equal => excess.abs(),
                Goal::AtMost => excess.max(0.0),
                Goal::AtLeast => (-excess).max(0.0),
            };
            counted.min(FAILED)
        });
        Ok(Agreement {
            name: self.name.clone(),
            target: self.value,
            goal: self.goal,
            simulated,
            misfit,
            is_time: matches!(self.figure, Figure::EvacuationTime),
        })
    }

    fn simulate(&self, scenario: &Scenario, seed: u64) -> Result<Option<f64>, Error> {
        match &self.figure {
            Figure::EvacuationTime => Ok(scenario.run(seed)?.evacuation_time),
            Figure::Flow { line } => {
                let result = scenario.run(seed)?;
                // A flow that ends in a jam looks as good as one that does not.
                let jammed =
                    !scenario.layout().exits.is_empty() && result.ending != Ending::EveryoneOut;
                Ok(result
                    .lines
                    .get(line)
                    .and_then(|line| line.flow)
                    .filter(|_| !jammed))
            }
            Figure::Speed { area, warm_up } => {
                let run = scenario.start(seed)?;
                let mut recording = Trajectories::new(run.frame_rate(FPS))?;
                let first = (warm_up * recording.fps()) as u64;
                run.record(FPS, |frame, samples| {
                    if frame < first {
                        Ok(())
                    } else {
                        recording.push_frame(frame, samples).map_err(Error::from)
                    }
                })?;
                Ok(measure::area(&recording, area, None)?.speed)
            }
        }
    }
}
