//! `evac report`.
