//! `evac verify`.
