//! SVG charts and floor pictures for evacuation studies.
//!
//! Each picture is one `<svg>` element that stands alone or goes straight into an HTML page, where
//! it shrinks to fit. Drawing cannot fail: text is escaped, and what is not finite is left out.
//!
//! ```
//! use evac_draw::{Chart, Colour, Disc, FloorPicture};
//! use geo_types::{MultiPolygon, Rect};
//!
//! let chart = Chart::new("Evacuation", "time (s)", "people out")
//!     .band("mean of 20 runs", [(0.0, 0.0, 0.0), (30.0, 32.0, 44.0), (60.0, 74.0, 80.0)])
//!     .line("mean of 20 runs", [(0.0, 0.0), (30.0, 38.0), (60.0, 78.0)]);
//! assert!(chart.to_svg().contains("people out"));
//!
//! let area = |from, to| MultiPolygon::from(Rect::new(from, to).to_polygon());
//! let picture = FloorPicture::new(&area((0.0, 0.0), (8.0, 5.0)))
//!     .area("east", &area((7.5, 2.0), (8.0, 3.0)), Colour::GREEN)
//!     .people([Disc { centre: [2.0, 2.5], radius: 0.2, colour: Colour::BLUE, heading: Some([1.0, 0.0]) }])
//!     .caption("One person on the way out.");
//! assert!(picture.to_svg().starts_with("<svg"));
//! ```

mod axis;
mod chart;
mod colour;
mod floor;
mod sheet;
mod svg;

pub use chart::Chart;
pub use colour::Colour;
pub use floor::{Disc, FloorPicture, HeatMap};
