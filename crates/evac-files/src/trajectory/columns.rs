//! Which column of a table holds what.

use std::str::FromStr;

use crate::{Error, Result, Unit};

/// The order of a table's columns, as a header or the user names them.
///
/// It parses from names such as `frame,id,x,-,y`. Columns of other names are passed over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Columns {
    pub(super) id: usize,
    pub(super) frame: usize,
    pub(super) x: usize,
    pub(super) y: usize,
    /// With the seconds in one of its units.
    pub(super) time: Option<(usize, f64)>,
    /// The unit that the names of x and y give.
    pub(super) unit: Option<Unit>,
    /// Whether these are the columns that we write, which are in metres by definition.
    pub(super) are_ours: bool,
    /// The column that names the floor.
    pub(super) floor: Option<usize>,
}

/// A column's name, such as `pos_x_m` or `time [ms]`, in lower case.
pub(super) struct Name<'a> {
    quantity: Option<Quantity>,
    unit: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Quantity {
    Id,
    Frame,
    X,
    Y,
    Time,
    Velocity,
    Floor,
}

impl Columns {
    /// `id frame x y`.
    pub(super) const JUELICH: Self = Self {
        id: 0,
        frame: 1,
        x: 2,
        y: 3,
        time: None,
        unit: None,
        are_ours: false,
        floor: None,
    };

    /// None unless id, frame, x and y are among the names. The error is of a unit or a repeat.
    pub(super) fn named(names: &[Name]) -> Result<Option<Self>, String> {
        let all = |quantity| {
            (0..names.len()).filter(move |column| names[*column].quantity == Some(quantity))
        };
        let needed = [Quantity::Id, Quantity::Frame, Quantity::X, Quantity::Y];
        let [Some(id), Some(frame), Some(x), Some(y)] = needed.map(|quantity| all(quantity).next())
        else {
            return Ok(None);
        };
        if needed.into_iter().any(|quantity| all(quantity).count() > 1) {
            return Err("two columns could be the id, the frame, x or y; rename one".to_owned());
        }
        let length = |column: usize| {
            let unit = names[column].unit.map(str::parse::<Unit>);
            unit.transpose().map_err(|error| error.to_string())
        };
        let unit = match (length(x)?, length(y)?) {
            (Some(x), Some(y)) if x != y => return Err(format!("x is in {x}, but y in {y}")),
            (x, y) => x.or(y),
        };
        let time = all(Quantity::Time).next().map(|column| {
            let unit = names[column].unit.unwrap_or("s");
            let seconds = seconds_in(unit)
                .ok_or_else(|| format!("the time is in `{unit:.20}`; use s, ms, us, ns or min"));
            seconds.map(|seconds| (column, seconds))
        });
        let time = time.transpose()?;
        let are_ours = time.is_some() && all(Quantity::Velocity).count() == 2;
        Ok(Some(Self {
            id,
            frame,
            x,
            y,
            time,
            unit,
            are_ours,
            floor: all(Quantity::Floor).next(),
        }))
    }

    pub(super) fn order(&self) -> [usize; 4] {
        [self.id, self.frame, self.x, self.y]
    }
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refusal =
            |allowed: String| Error::bad_value("the list of columns", format!("`{text}`"), allowed);
        Self::named(&names(&text.to_lowercase()))
            .map_err(|cause| refusal(format!("clear: {cause}")))?
            .ok_or_else(|| {
                refusal("one with id, frame, x and y, such as `frame,id,x,y`".to_owned())
            })
    }
}

/// The names on a line in lower case, from a sentence such as `columns: id frame x y` too.
pub(super) fn names(line: &str) -> Vec<Name<'_>> {
    let line = line.trim_start_matches(['#', '%', ' ', '\t']);
    let introductions = [
        "columns:",
        "format:",
        "fields:",
        "columns are ",
        "format is ",
        "columns ",
        "format ",
    ];
    let list = introductions
        .into_iter()
        .find_map(|words| line.split_once(words));
    let line = list.map_or(line, |(_, list)| list.trim_start());
    if line.contains(SEPARATORS) {
        return split_names(line).into_iter().map(Name::of).collect();
    }
    let mut names: Vec<Name> = Vec::new();
    for word in line.split_whitespace() {
        match names.last_mut() {
            Some(name) if word.starts_with(['(', '[', '/']) => name.unit = Name::of(word).unit,
            _ => names.push(Name::of(word)),
        }
    }
    names
}

const SEPARATORS: [char; 3] = [';', ',', '\t'];

pub(super) fn split_names(line: &str) -> Vec<&str> {
    match SEPARATORS
        .into_iter()
        .find(|separator| line.contains(*separator))
    {
        Some(separator) => line.split(separator).collect(),
        None => line.split_whitespace().collect(),
    }
}

/// Without quotes and punctuation, and without the `-pid1` that Vadere appends.
pub(super) fn plain_name(name: &str) -> String {
    let name = name.split_once("-pid").map_or(name, |(name, _)| name);
    name.trim().replace([' ', '_', '-', '.', '"'], "")
}

impl<'a> Name<'a> {
    fn of(text: &'a str) -> Self {
        let text = text.trim_matches([' ', '\t', '"', '\'']);
        let is_unit =
            |(_, unit): &(&str, &str)| unit.parse::<Unit>().is_ok() || seconds_in(unit).is_some();
        let (name, unit) = text
            .split_once(['/', '(', '['])
            .or_else(|| text.rsplit_once(['_', ' ']).filter(is_unit))
            .unwrap_or((text, ""));
        let name = plain_name(name.trim_end().trim_end_matches(" in"));
        let quantity = match name.as_str() {
            "id" | "persid" | "pedid" | "personid" | "agentid" | "trackid" | "pedestrianid" => {
                Some(Quantity::Id)
            }
            "frame" | "fr" | "frameid" | "framenumber" | "timestep" => Some(Quantity::Frame),
            "x" | "posx" | "xpos" => Some(Quantity::X),
            "y" | "posy" | "ypos" => Some(Quantity::Y),
            "time" | "t" => Some(Quantity::Time),
            "vx" | "vy" => Some(Quantity::Velocity),
            "floor" => Some(Quantity::Floor),
            _ => None,
        };
        let unit = unit.trim_matches([' ', ')', ']']).trim_start_matches("in ");
        Self {
            quantity,
            unit: Some(unit).filter(|unit| !unit.is_empty()),
        }
    }

    pub(super) fn is_known(&self) -> bool {
        self.quantity.is_some()
    }
}

fn seconds_in(unit: &str) -> Option<f64> {
    match unit.trim_end_matches('s') {
        "" | "sec" | "second" => Some(1.0),
        "msec" | "millisecond" => Some(1e-3),
        "m" if unit == "ms" => Some(1e-3),
        "u" | "µ" | "μ" | "microsecond" => Some(1e-6),
        "n" | "nanosecond" => Some(1e-9),
        "min" | "minute" => Some(60.0),
        _ => None,
    }
}
