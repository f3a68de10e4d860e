//! The network's five layers.
//!
//! | layer | module | learning | recalling |
//! | --- | --- | --- | --- |
//! | 1 | [`input`] | joins inputs and outputs into one vector | |
//! | 2 | [`mixture`] | updates the incremental Gaussian mixture | |
//! | 3 | [`variables`] | makes a set per component and variable | [`fuzzify`](crate::RuleBase::fuzzify) finds the memberships |
//! | 4 | [`rules`] | makes a rule per component | [`fire`](crate::RuleBase::fire) multiplies them by the rule's weight |
//! | 5 | [`output`] | | [`defuzzify`](crate::RuleBase::defuzzify) sums the conclusions and takes the centroid |
//!
//! Learning takes `&mut self` and recalling takes `&self`, so recall cannot change a model.

mod components;
pub mod input;
pub mod mixture;
pub(crate) mod one_pass;
pub mod output;
mod plan;
pub mod rules;
pub(crate) mod set;
pub mod variables;
