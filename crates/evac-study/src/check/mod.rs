//! `evac check`.
