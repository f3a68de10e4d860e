//! Learned force laws.
