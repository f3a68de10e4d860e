//! Models as `.json` and `.fll`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use infgmn::{Engine, Format, MAX_FLL_BYTES};

use crate::{Error, LearnedModel, Part, People, Predictor, Result};

impl LearnedModel {
    /// Reads a trained `.json`, or rules as `.fll`, of at most 64 MiB.
    ///
    /// # Errors
    /// [`Error::File`], with the cause and, where there is one, the line.
    pub fn load(path: &Path) -> Result<Self> {
        Self::read(path).map_err(|fault| Error::File {
            path: path.into(),
            fault: fault.into(),
        })
    }

    fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        if File::open(path)?
            .take(MAX_FLL_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?
            > MAX_FLL_BYTES
        {
            return Err(Error::TooLarge {
                limit: MAX_FLL_BYTES,
            });
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_ascii_lowercase();
        match extension.as_str() {
            "fll" => Self::from_fll(&text),
            "fis" | "fcl" | "svg" | "toml" => Err(Error::Extension(extension)),
            _ => Self::from_json(&text),
        }
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    /// If the text is truncated, of another format version, or not a complete law.
    pub fn from_json(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(Error::Json)
    }

    /// The model in full precision, with a format version.
    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self).map_err(Error::Json)? + "\n")
    }

    /// Its rules as a file for another fuzzy tool. In `.fll`, the engine's description holds its people.
    ///
    /// # Errors
    /// If the model is a network.
    pub fn export(&self, format: Format) -> Result<String> {
        let text = self.engine()?.export(format);
        Ok(match self.people().filter(|_| format == Format::Fll) {
            Some(people) => text.replacen('\n', &format!("\n  description: {people}\n"), 1),
            None => text,
        })
    }

    /// Reads rules in the fuzzylite language, whose variables are named as those of the [`Part`]s.
    ///
    /// # Errors
    /// With the line, for an unsupported operator or a variable that no part has there.
    pub fn from_fll(text: &str) -> Result<Self> {
        let engine = Engine::from_fll(text)?;
        let outputs = Part::ALL.map(|part| part.output().name);
        let inputs: Vec<&str> = Part::ALL
            .iter()
            .flat_map(|part| input_names(*part))
            .collect();
        check_names(
            text,
            "input",
            engine.input_variables().iter().map(|v| &v.name),
            &inputs,
        )?;
        check_names(
            text,
            "output",
            engine.output_variables().map(|v| &v.name),
            &outputs,
        )?;

        let declared = |part: &Part| {
            engine
                .output_variables()
                .any(|v| v.name.eq_ignore_ascii_case(part.output().name))
        };
        let mut parts = Vec::new();
        for part in Part::ALL.into_iter().filter(declared) {
            let (output, own) = (part.output().name, input_names(part));
            let base = engine.rule_base(output, &own).map_err(|fault| {
                let mut strays = inputs.iter().filter(|input| !own.contains(input));
                let stray_rule = strays.find_map(|stray| {
                    line_with(text, &[&["rule"], &[stray, "is"], &[output, "is"]])
                });
                at_line(
                    stray_rule.or_else(|| declaration(text, "output", output)),
                    fault.to_string(),
                )
            })?;
            parts.push((part, Predictor::Rules(base)));
        }
        Ok(Self::new(engine.name(), parts)?.with_people(people_in(text)?))
    }
}

fn people_in(text: &str) -> Result<Option<People>> {
    let opening = Vec::from_iter(
        ["description"]
            .into_iter()
            .chain(People::OPENING.split(' ')),
    );
    let read = |line: usize| {
        let words = text
            .lines()
            .nth(line - 1)
            .and_then(|line| line.split('#').next());
        let fault = "expected three numbers with decimal points: the mean speed, its deviation and the radius";
        words
            .and_then(People::from_words)
            .ok_or_else(|| at_line(Some(line), fault.into()))
    };
    line_with(text, &[&opening]).map(read).transpose()
}

fn input_names(part: Part) -> Vec<&'static str> {
    part.inputs().iter().map(|input| input.name).collect()
}

fn check_names<'a>(
    text: &str,
    kind: &str,
    mut names: impl Iterator<Item = &'a String>,
    known: &[&str],
) -> Result<()> {
    match names.find(|name| !known.iter().any(|known| known.eq_ignore_ascii_case(name))) {
        Some(name) => {
            let fault = format!(
                "a force law has no {kind} `{name}`; it may have: {}",
                known.join(", ")
            );
            Err(at_line(declaration(text, kind, name), fault))
        }
        None => Ok(()),
    }
}

fn at_line(line: Option<usize>, fault: String) -> Error {
    Error::Line {
        line: line.unwrap_or(1),
        fault,
    }
}

fn declaration(text: &str, kind: &str, name: &str) -> Option<usize> {
    line_with(text, &[&[&format!("{kind}variable"), name]])
}

/// The number of the first line that holds each of the `phrases`, in any letter case.
fn line_with(text: &str, phrases: &[&[&str]]) -> Option<usize> {
    let holds_all = |line: &str| {
        let code = line.split('#').next().unwrap_or_default();
        let words: Vec<&str> = code
            .split([' ', '\t', ':'])
            .filter(|word| !word.is_empty())
            .collect();
        let same = |found: &[&str], phrase: &[&str]| {
            found
                .iter()
                .zip(phrase)
                .all(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        phrases
            .iter()
            .all(|phrase| words.windows(phrase.len()).any(|found| same(found, phrase)))
    };
    text.lines().position(holds_all).map(|index| index + 1)
}
