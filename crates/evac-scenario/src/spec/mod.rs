//! A scenario as plain data, before it is checked. Each field is a key of the scenario file, and has
//! a method of the same name that sets it. Units are metres, seconds, kilograms and newtons.

/// A struct of optional values and lists, with serde and a setter for each field.
macro_rules! spec {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$into_doc:meta])* $into:ident: $into_type:ty,)*
        $(; exactly $($(#[$exact_doc:meta])* $exact:ident: $exact_type:ty,)*)?
        $(; lists $($(#[$list_doc:meta])* $list:ident: $list_type:ty,)*)?
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$into_doc])* pub $into: Option<$into_type>,)*
            $($($(#[$exact_doc])* pub $exact: Option<$exact_type>,)*)?
            $($($(#[$list_doc])* pub $list: $list_type,)*)?
        }

        impl $name {
            /// With nothing set.
            pub fn new() -> Self {
                Self::default()
            }
            $(#[doc = concat!("Sets `", stringify!($into), "`.")]
            #[must_use]
            pub fn $into(self, value: impl Into<$into_type>) -> Self {
                Self { $into: Some(value.into()), ..self }
            })*
            $($(#[doc = concat!("Sets `", stringify!($exact), "`.")]
            #[must_use]
            pub fn $exact(self, value: $exact_type) -> Self {
                Self { $exact: Some(value), ..self }
            })*)?
            $($(#[doc = concat!("Adds to `", stringify!($list), "`.")]
            #[must_use]
            pub fn $list(mut self, more: impl IntoIterator<Item = <$list_type as IntoIterator>::Item>) -> Self {
                self.$list.extend(more);
                self
            })*)?
        }
    };
}

mod distribution;
mod model;
mod people;
mod places;
mod shape;

use std::collections::BTreeMap;

pub(crate) use distribution::Bounded;
pub use distribution::Distribution;
pub use evac_files::Unit;
pub use evac_files::people::ListedPerson;
pub use evac_files::plan::Role;
pub use model::{ModelSpec, RunSpec};
pub use people::{
    ExitChoice, GroupSpec, PeopleList, PopulationSpec, RecordingSpec, Shares, WaypointSpec,
};
pub use places::{
    ColumnSpec, DoorSpec, ExitSpec, FloorSpec, FunnelRoom, LineSpec, Periodic, Rooms, StairShape,
    StairSpec, ZoneSpec,
};
pub use shape::Shape;

spec! {
    /// All that decides a run but its seed. [`Scenario::new`](crate::Scenario::new) checks it.
    ScenarioSpec {
        /// What results call it.
        name: String,
        /// The walls.
        floor: FloorSpec,
        /// The force law, as changes to a preset.
        model: ModelSpec,
        /// The first seed and the time limit.
        run: RunSpec,
        ; exactly
        /// The format of the file, which is 1.
        version: u32,
        ; lists
        /// In place of `floor`.
        floors: Vec<FloorSpec>,
        /// The ways between them.
        stairs: Vec<StairSpec>,
        /// The ways out.
        exits: Vec<ExitSpec>,
        /// Openings inside the building that have a name or rules.
        doors: Vec<DoorSpec>,
        /// Who starts where.
        groups: Vec<GroupSpec>,
        /// Kinds of people, by name.
        populations: BTreeMap<String, PopulationSpec>,
        /// Where people are counted.
        lines: Vec<LineSpec>,
        /// Where people walk at another speed.
        zones: Vec<ZoneSpec>,
    }
}
