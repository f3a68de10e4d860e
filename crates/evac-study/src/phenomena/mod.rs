//! `evac phenomena`.
