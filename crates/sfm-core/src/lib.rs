//! A fast, reproducible social force pedestrian simulator with pluggable force laws.
