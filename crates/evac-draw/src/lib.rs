//! SVG charts and floor pictures for evacuation studies.
