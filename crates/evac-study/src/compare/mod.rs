//! `evac compare`.
