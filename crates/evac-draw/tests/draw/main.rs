//! Tests that read the pictures back as XML.

use evac_draw::{Chart, Colour, Disc, FloorPicture, HeatMap};
use geo_types::{LineString, MultiPolygon, Rect};
use proptest::prelude::*;
use roxmltree::Document;

const MARKUP: &str = "<script>\"&'";

fn rectangle(from: (f64, f64), to: (f64, f64)) -> MultiPolygon {
    Rect::new(from, to).to_polygon().into()
}

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let elements = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    elements
        .map(|node| node.text().unwrap_or_default().trim().to_owned())
        .collect()
}

/// The centre and radius of each circle.
fn circles(svg: &str) -> Vec<[f64; 3]> {
    let document = Document::parse(svg).unwrap();
    let elements = document
        .descendants()
        .filter(|node| node.has_tag_name("circle"));
    elements
        .map(|node| ["cx", "cy", "r"].map(|name| node.attribute(name).unwrap().parse().unwrap()))
        .collect()
}

fn heat(label: &str, values: Vec<f64>) -> HeatMap {
    HeatMap {
        label: label.into(),
        origin: [0.0, 0.0],
        cell_size: 1.0,
        columns: 2,
        values,
        range: None,
    }
}

#[test]
fn users_text_stays_text() {
    let name = format!("{MARKUP}\u{1}");
    let chart = Chart::new(&name, &name, &name).line(&name, [(0.0, 0.0), (1.0, 1.0)]);
    let room = rectangle((0.0, 0.0), (8.0, 5.0));
    let floor = FloorPicture::new(&room)
        .title(&name)
        .caption(&name)
        .area(&name, &room, Colour::BLUE)
        .legend(&name, Colour::RED)
        .marker((1.0, 1.0).into(), &name)
        .heat_map(heat(&name, vec![1.0]));
    for (svg, uses) in [(chart.to_svg(), 4), (floor.to_svg(), 6)] {
        assert!(!svg.contains("<script"));
        assert_eq!(
            texts(&svg).iter().filter(|text| *text == MARKUP).count(),
            uses
        );
    }
}

#[test]
fn a_chart_places_points_in_proportion_under_round_ticks() {
    let svg = Chart::new("", "", "")
        .points("", [(0.0, 0.0), (0.25, 300.0), (1.0, 400.0), (2.0, 0.0)])
        .x_range(0.0..1.0)
        .to_svg();
    let [first, second, third] = circles(&svg)[..] else {
        panic!("three points are in range")
    };
    assert!(((second[0] - first[0]) / (third[0] - first[0]) - 0.25).abs() < 1e-3);
    assert!(
        ((second[1] - first[1]) / (third[1] - first[1]) - 0.75).abs() < 1e-3 && third[1] < first[1]
    );
    assert!(
        ["0", "0.2", "1.0", "400"]
            .iter()
            .all(|tick| texts(&svg).contains(&(*tick).to_owned()))
    );
}

#[test]
fn a_floor_is_to_scale_with_north_up_wherever_it_lies() {
    let picture = |east: f64| {
        let person = |x: f64, y| Disc {
            centre: [east + x, y],
            radius: 0.25,
            colour: Colour::BLUE,
            heading: Some([1.0, 0.0]),
        };
        FloorPicture::new(&rectangle((east, 0.0), (east + 10.0, 5.0)))
            .people([person(1.0, 1.0), person(3.0, 4.0)])
            .to_svg()
    };
    let [first, second] = circles(&picture(0.0))[..] else {
        panic!("there are two people")
    };
    assert_eq!(
        [second[0] - first[0], first[1] - second[1]],
        [8.0 * first[2], 12.0 * first[2]]
    );
    assert_eq!(texts(&picture(0.0)), ["1 m"]);
    assert_eq!(picture(5e6), picture(0.0));
}

fn awkward_numbers() -> impl Strategy<Value = Vec<(f64, f64, f64)>> {
    let number = || {
        prop_oneof![
            any::<f64>(),
            -9.0..9.0,
            Just(0.0),
            Just(1.0),
            Just(f64::NAN),
            Just(f64::INFINITY),
            Just(f64::MAX)
        ]
    };
    prop::collection::vec((number(), number(), number()), 0..4)
}

proptest! {
    #[test]
    fn any_numbers_give_a_small_valid_picture(data in awkward_numbers()) {
        let points = || data.iter().map(|&(x, y, _)| (x, y));
        let mut chart = Chart::new("", "", "").line("a", points()).dashed_line("b", points()).points("c", points()).band("d", data.clone()).error_bars("e", data.clone());
        let line: LineString = points().collect();
        let mut floor = FloorPicture::new(&geo_types::Polygon::new(line.clone(), Vec::new()).into()).line("a", &line, Colour::RED).heat_map(heat("b", data.iter().map(|datum| datum.2).collect()));
        if let [(x, y, z), _, _] = data[..] {
            chart = chart.y_range(y..z);
            floor = floor.marker((x, z).into(), "c").people([Disc { centre: [x, y], radius: z, colour: Colour::ramp(z), heading: Some([y, z]) }]);
        }
        for svg in [chart.to_svg(), floor.to_svg()] {
            prop_assert!(Document::parse(&svg).is_ok() && svg.len() < 100_000);
            prop_assert!(!svg.contains("NaN") && !svg.contains("inf"), "{}", svg);
        }
    }
}
