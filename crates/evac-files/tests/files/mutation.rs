//! Seeded damage to good files: each is read as something sound or refused, and never panics.

use evac_files::geo::{Area, CoordsIter};
use evac_files::plan::{self, Plan, PlanOptions};
use evac_files::trajectory::{ReadOptions, from_text};
use evac_files::{measure, wkt};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const WORDS: &[&str] = &[
    "",
    "0",
    "1",
    "-1",
    "2.5",
    "7",
    "20",
    "1e-9",
    "1e7",
    "1e300",
    "nan",
    "32767",
    "9223372036854775807",
    "(",
    ")",
    ",",
    ";",
    "\"",
    "\n",
    "\r",
    "#",
    "é",
    "\\",
    "EMPTY",
    "INSERT",
    "POLYLINE",
    "VERTEX",
    "SPLINE",
    "ELLIPSE",
    "ARC",
    "TEXT",
    "BLOCK",
    "ENDSEC",
    "walkablearea",
    "x/cm",
    "fps",
];

/// The text with a few of its words replaced, doubled or dropped.
fn damaged(text: String) -> impl Strategy<Value = String> {
    prop::collection::vec((any::<Index>(), select(WORDS), 0..8), 1..5).prop_map(move |edits| {
        let is_break = |letter: char| letter.is_whitespace() || "(),".contains(letter);
        let mut words: Vec<String> = text.split_inclusive(is_break).map(str::to_owned).collect();
        for (index, word, kind) in edits {
            let old = index.get_mut(&mut words);
            *old = match kind {
                0 => String::new(),
                1 => old.repeat(2),
                _ => format!(
                    "{word}{}",
                    old.trim_start_matches(|letter| !is_break(letter))
                ),
            };
        }
        words.concat()
    })
}

fn is_sound(plan: &Plan) -> bool {
    plan.walkable.signed_area() > 0.0
        && plan
            .walkable
            .coords_iter()
            .all(|corner| (corner.x + corner.y).is_finite())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: ProptestConfig::default().cases.max(5000), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_wkt(text in damaged("GEOMETRYCOLLECTION (POLYGON ((0 0, 9 0, 9 8, 5 6, 0 8, 0 0), (1 1, 2 1, 2 2, 1 1)), LINESTRING (3 0, 3 3))".into())) {
        prop_assert!(plan::from_wkt(&text, &PlanOptions::default()).as_ref().map_or(true, is_sound));
    }

    #[cfg(feature = "dxf")]
    #[test]
    fn damaged_dxf(text in damaged(crate::dxf::furnished())) {
        prop_assert!(plan::from_dxf(text.as_bytes(), &PlanOptions::default()).as_ref().map_or(true, is_sound));
    }

    #[cfg(feature = "dxf")]
    #[test]
    fn damaged_dxf_walls(text in damaged(crate::dxf_walls::every_wall())) {
        prop_assert!(plan::from_dxf(text.as_bytes(), &PlanOptions::default()).as_ref().map_or(true, is_sound));
    }

    #[test]
    fn damaged_trajectories(text in damaged(crate::trajectory::JUELICH.into()).boxed().prop_union(damaged(crate::trajectory::CSV.into()).boxed())) {
        if let Ok(trajectories) = from_text(&text, &ReadOptions::default()) {
            let area = wkt::parse_area("POLYGON ((-9 -9, 9 -9, 9 9, -9 9, -9 -9))").unwrap();
            let found = measure::area(&trajectories, &area, None).unwrap();
            prop_assert!(found.density.is_finite() && found.speed.is_none_or(f64::is_finite));
        }
    }
}
