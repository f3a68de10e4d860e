//! Which way people take: their routes, the queues that they weigh, and the line that they walk.

mod forecast;
mod funnel;
mod gates;
mod routes;
mod smoke;

pub(crate) use forecast::{Forecast, Trip};
pub(crate) use funnel::{Walker, heading};
pub(crate) use gates::{Crossing, Gates};
pub(crate) use routes::{Link, Routes};
pub(crate) use smoke::{AnyPortal, Bearing, Explored, Herd};
