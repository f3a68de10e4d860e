//! `evac train`.
