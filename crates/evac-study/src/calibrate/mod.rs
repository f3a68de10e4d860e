//! `evac calibrate`.
