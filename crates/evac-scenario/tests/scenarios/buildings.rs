//! Seeded properties over random buildings. `PROPTEST_CASES=2000` runs them at length, and
//! `--nocapture` shows each case's figures.

use evac_scenario::sfm_core::DVec2;
use proptest::prelude::*;

use crate::random_plans::config;
use crate::{mean, scenario};

/// A grid of rooms. The doors of `joining` make a tree, so every room has a way out.
#[derive(Clone, Debug)]
struct Building {
    widths: Vec<f64>,
    depths: Vec<f64>,
    wall: f64,
    /// By room, for its west and its south wall: where a door would be, its width, and whether it is there.
    doors: Vec<[(f64, f64, bool); 2]>,
    /// By room, whether the west door rather than the south one joins it to the tree.
    joining: Vec<bool>,
    people: usize,
}

fn buildings() -> impl Strategy<Value = Building> {
    let sizes = |most| prop::collection::vec(2.5..9.0, 1..=most);
    let door = || (0.0..1.0, 0.7..1.8, prop::bool::weighted(0.25));
    let per_room = (
        prop::collection::vec([door(), door()], 12),
        prop::collection::vec(any::<bool>(), 12),
    );
    (sizes(4), sizes(3), 0.05..0.4, per_room, 0.2..1.0f64).prop_map(
        |(widths, depths, wall, (doors, joining), density)| {
            let people = (density * widths.iter().sum::<f64>() * depths.iter().sum::<f64>())
                .clamp(10.0, 120.0) as usize;
            Building {
                widths,
                depths,
                wall,
                doors,
                joining,
                people,
            }
        },
    )
}

impl Building {
    fn rooms(&self) -> usize {
        self.widths.len() * self.depths.len()
    }

    /// The building stands in a yard with an assembly point `away` m south-west of it.
    fn to_toml(&self, turn: f64, away: f64) -> String {
        let polygon = |[x0, y0, x1, y1]: [f64; 4]| {
            let corners = [[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]].map(|corner| {
                let point = DVec2::from_angle(turn).rotate(corner.into());
                format!("{} {}", point.x, point.y)
            });
            format!("({})", corners.join(", "))
        };
        let start = |sizes: &[f64], index: usize| {
            sizes[..index]
                .iter()
                .map(|size| size + self.wall)
                .sum::<f64>()
        };
        let (east, north) = (
            start(&self.widths, self.widths.len()),
            start(&self.depths, self.depths.len()),
        );
        let (mut rooms, mut rest) = (
            Vec::new(),
            vec![
                [-20.0, -20.0, -self.wall, north],
                [-20.0, -20.0, east, -self.wall],
            ],
        );
        for room in 0..self.rooms() {
            let (column, row) = (room % self.widths.len(), room / self.widths.len());
            let (x, y, width, depth) = (
                start(&self.widths, column),
                start(&self.depths, row),
                self.widths[column],
                self.depths[row],
            );
            rooms.push([x, y, x + width, y + depth]);
            let joins_west = row == 0 || (column > 0 && self.joining[room]);
            let [west, south] = self.doors[room];
            if west.2 || joins_west {
                let from = y + west.0 * (depth - west.1);
                rest.push([x - self.wall - 0.01, from, x + 0.01, from + west.1]);
            }
            if south.2 || !joins_west {
                let from = x + south.0 * (width - south.1);
                rest.push([from, y - self.wall - 0.01, from + south.1, y + 0.01]);
            }
        }
        let all = Vec::from_iter(
            rooms
                .iter()
                .chain(&rest)
                .map(|&part| format!("POLYGON ({})", polygon(part))),
        );
        let inside = Vec::from_iter(rooms.iter().map(|&room| format!("({})", polygon(room))));
        format!(
            "floor.wkt = 'GEOMETRYCOLLECTION ({})'\nexits = [{{ area = 'POLYGON ({})' }}]\ngroups = [{{ count = {}, area = 'MULTIPOLYGON ({})' }}]\n",
            all.join(", "),
            polygon([-away - 8.0, -away - 8.0, -away, -away]),
            self.people,
            inside.join(", ")
        )
    }
}

/// The mean time of `changed`, less `allowed` s, over that of `plain`: on two seeds, or on ten if
/// those leave a doubt.
fn ratio(plain: &str, changed: &str, allowed: f64, is_sure: impl Fn(f64) -> bool) -> f64 {
    let over = |seeds| {
        let [plain, changed] = [plain, changed]
            .map(|text| mean(&scenario(text, &[]), seeds, |run| run.evacuation_time));
        (changed - allowed) / plain
    };
    Some(over(2))
        .filter(|&ratio| is_sure(ratio))
        .unwrap_or_else(|| over(10))
}

proptest! {
    #![proptest_config(config(25))]

    #[test]
    fn a_door_more_or_a_wider_one_slows_no_building(building in buildings(), room: prop::sample::Index, side in 0..2usize, widens: bool) {
        let mut changed = building.clone();
        let door = &mut changed.doors[room.index(building.rooms())][side];
        *door = if widens { (door.0, door.1 + 0.6, door.2) } else { (door.0, door.1, true) };
        let (plain, changed) = (building.to_toml(0.0, 4.0), changed.to_toml(0.0, 4.0));
        prop_assume!(plain != changed);
        let ratio = ratio(&plain, &changed, 0.0, |ratio| ratio < 1.04);
        println!("door {ratio:.3}");
        prop_assert!(ratio <= 1.1, "{ratio}\n{plain}\n{changed}");
    }

    #[test]
    fn turning_a_building_or_moving_its_assembly_point_adds_only_the_walk(building in buildings(), turn in 0.0..6.3, moves: bool) {
        // The last to arrive walk a little slower than the mean.
        let (changed, walk) = if moves { (building.to_toml(0.0, 10.0), 6.0 * 2f64.sqrt() / 1.15) } else { (building.to_toml(turn, 4.0), 0.0) };
        let ratio = ratio(&building.to_toml(0.0, 4.0), &changed, walk, |ratio| (ratio - 1.0).abs() < 0.05);
        println!("{} {ratio:.3}", if moves { "moved" } else { "turned" });
        prop_assert!((ratio - 1.0).abs() <= 0.15, "{ratio}\n{changed}");
    }
}
