//! Groups from a list of people or from a recording.

use evac_scenario::spec::ListedPerson;

use crate::*;

/// A corridor of 20 m with an exit at each end, and one group from a file with this text.
fn from_file(key: &str, contents: &[u8]) -> Result<Scenario, evac_scenario::Error> {
    let folder = tempfile::tempdir().unwrap();
    let exits = lined("exits", "west", [0.0, 0.0, 0.0, 3.0])
        + &lined("exits", "east", [20.0, 0.0, 20.0, 3.0]);
    std::fs::write(folder.path().join("file"), contents).unwrap();
    std::fs::write(
        folder.path().join("a.toml"),
        floor(&[[0.0, 0.0, 20.0, 3.0]]) + &exits + "[[groups]]\n" + key,
    )
    .unwrap();
    Scenario::load(folder.path().join("a.toml"), &[])
}

const LIST: &str = "people = 'file'";

#[test]
fn listed_people_appear_at_their_time_with_their_traits() {
    let list = "x,y,time,vx,exit,desired_speed,premovement\n5,1,,,east,1.5,\n5,2,20.25,-1,,1,\n18,1,4,,west,2,30\n";
    let result = from_file(LIST, list.as_bytes()).unwrap().run(1).unwrap();
    // From rest, getting up to speed costs 0.6 s.
    for (time, expected) in result.exit_times.iter().zip([10.6, 25.25, 43.6]) {
        approx::assert_abs_diff_eq!(*time, expected, epsilon = 0.45);
    }
    assert_eq!((result.exits["west"], result.people), (2, 3));
}

#[test]
fn a_list_reads_the_same_as_spreadsheets_save_it() {
    let people = |bytes: &[u8]| {
        from_file(LIST, bytes).unwrap().layout().groups[0]
            .roster
            .people
            .clone()
    };
    let clean = people(b"x,y,time,desired_speed\n1.5,1,,1.2\n3,2,4,\n");
    let unicode = "\u{feff}X (m)\tY (m)\tTime\tDesired speed\r\n1.5\t1\t\t1.2\r\n3\t2\t4\t\r\n";
    assert_eq!(
        people(&Vec::from_iter(
            unicode.encode_utf16().flat_map(u16::to_le_bytes)
        )),
        clean
    );
    assert_eq!(
        people(
            "\u{feff}sep=;\nname;y;x;time;desired_speed\nAnn;1;1,5;;1,2\n\n\"Bo\";2;3;4;\n;;;;\n"
                .as_bytes()
        ),
        clean
    );
    for (list, cause) in [
        ("x,y,sped\n1,1,1", "`sped` is no column's name"),
        ("x,y\n1,5,2", "line 2"),
        ("x (cm),y (cm)\n100,100", "wrong unit"),
        ("x,y\n1,1\n1,7", "(person 2)"),
        ("x,y,exit\n1,1,eastt", "did you mean `east`"),
        ("x,y", "no rows"),
        (
            "name,x,y,Remarks\nAnn,1,1,late\nTotal,1,1,",
            "row of totals",
        ),
    ] {
        let message = from_file(LIST, list.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn whoever_finds_no_room_appears_nearby_or_later() {
    let crowd = vec![
        ListedPerson {
            x: 10.0,
            y: 1.5,
            ..ListedPerson::default()
        };
        30
    ];
    let scenario = from_file(LIST, b"x,y\n1,1")
        .unwrap()
        .edit(|spec| spec.groups[0].people = Some(crowd.into()))
        .unwrap();
    let run = scenario.start(1).unwrap();
    let places = Vec::from_iter(run.people().map(|(person, _)| person.position));
    assert!(
        (4..12).contains(&places.len())
            && places
                .iter()
                .all(|place| place.distance([10.0, 1.5].into()) < 0.61)
    );
    assert!(places.iter().enumerate().all(|(index, one)| {
        places[..index]
            .iter()
            .all(|other| one.distance(*other) > 0.37)
    }));
    assert_eq!(run.finish().unwrap().evacuated, 30);
}

#[test]
fn sway_gaps_and_broken_tracks_give_the_people_of_a_clean_recording() {
    let recording = |is_flawed: bool| {
        let mut rows = String::new();
        for (person, frame) in
            (0..8_u32).flat_map(|person| (0..100_u32).map(move |frame| (person, frame)))
        {
            let (walked, way) = (0.12 * f64::from(frame), f64::from(person % 2));
            let sway = if is_flawed {
                0.04 * (0.6 * f64::from(frame)).sin()
            } else {
                0.0
            };
            let id = person + if is_flawed && frame > 30 { 100 } else { 0 };
            if !(is_flawed && ((28..34).contains(&frame) || frame % 17 == 16)) {
                // Each leaves the view where an oncomer enters it.
                rows += &format!(
                    "{id} {} {} {}\n",
                    10 * (person / 2) + 100 * (person % 2) + frame,
                    4.0 + 12.0 * way + (1.0 - 2.0 * way) * walked,
                    1.5 + sway
                );
            }
        }
        let scenario = from_file(
            "recording = { file = 'file', units = 'm', fps = 10, columns = 'id,frame,x,y' }",
            rows.as_bytes(),
        );
        scenario.unwrap().layout().groups[0].roster.people.clone()
    };
    let (clean, flawed) = (recording(false), recording(true));
    assert_eq!((clean.len(), flawed.len()), (8, 8));
    for (index, (clean, flawed)) in clean.iter().zip(flawed).enumerate() {
        assert_eq!(
            (clean.exit, clean.time),
            (Some(1 - index % 2), (index / 2 + 10 * (index % 2)) as f64)
        );
        assert_eq!(
            (flawed.exit, flawed.time, flawed.position),
            (clean.exit, clean.time, clean.position)
        );
        assert!(
            flawed.velocity.distance(clean.velocity) < 0.1
                && (clean.velocity.length() - 1.2).abs() < 1e-6
        );
    }
}
