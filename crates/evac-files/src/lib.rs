//! Floor plans and pedestrian trajectories: reading, writing and measuring.
