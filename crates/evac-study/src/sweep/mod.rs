//! `evac sweep`.
