//! The exponential function on vectors of lanes, identical on every instruction set.
