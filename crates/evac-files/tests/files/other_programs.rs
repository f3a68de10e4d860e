//! The output of other simulators.

use approx::assert_relative_eq;
use evac_files::trajectory::{self, ReadOptions, Trajectories, from_text};

use crate::refused;

/// Somebody waits, walks 2 ft in each half second, leaves, and stays in the file.
const PATHFINDER: &str = r#""t","id","name","active","x","y","z","location"
"s","","","","ft","ft","ft",""
0.0,7,"Lee, A",0,0,10,0,"Room"
0.5,7,"Lee, A",1,2,10,0,"Room"
1.0,7,"Lee, A",1,4,10,0,"Room"
1.5,7,"Lee, A",0,5,10,0,""
2.0,7,"Lee, A",0,5,10,0,""
"#;

fn read(text: &str) -> evac_files::Result<Trajectories> {
    from_text(text, &ReadOptions::default())
}

fn eastings(recording: &Trajectories) -> Vec<f64> {
    recording.tracks()[0]
        .points
        .iter()
        .map(|point| point.position[0])
        .collect()
}

#[test]
fn pathfinder_gives_its_unit_and_rate_and_people_end_where_they_leave() {
    let recording = read(PATHFINDER).unwrap();
    assert_eq!((recording.fps(), recording.tracks()[0].id), (2.0, 7));
    assert_relative_eq!(eastings(&recording)[..], [0.0, 0.6096, 1.2192, 1.524][..]);
    assert_eq!(
        read(&PATHFINDER.replace(',', ";").replace('.', ",")).unwrap(),
        recording
    );
    refused(
        read(&PATHFINDER.replacen("10,0,", "10,12,", 1)),
        &["3.6576 m", "one floor"],
    );
    refused(
        read(&PATHFINDER.replace(",4,", ",?,")),
        &["line 5", "x is `?`"],
    );
}

#[test]
fn vaderes_footsteps_become_frames() {
    let steps = "#IDXCOL=2,DATACOL=5,SEP=' '
pedestrianId simTime endTime-PID1 startX-PID1 startY-PID1 endX-PID1 endY-PID1
3 0.4 0.6 1.0 2 1.2 2
3 0.7 0.85 1.2 2 1.5 2";
    let recording = read(steps).unwrap();
    assert_eq!((recording.fps(), recording.frames()), (10.0, Some(4..=9)));
    assert_relative_eq!(
        eastings(&recording)[..],
        [1.0, 1.1, 1.2, 1.2, 1.4, 1.5][..],
        epsilon = 1e-9
    );
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    for (bytes, name) in [
        (&b"<?xml version=\"1.0\"?>\n<trajectories/>"[..], "XML"),
        (b"{\"0\": {}}", "JSON"),
        (b"\x89HDF\r\n\x1a\n\0", "HDF5"),
        (b"PK\x03\x04\0", "workbook"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        refused(
            trajectory::read(&path, &ReadOptions::default()),
            &[name, "export it"],
        );
    }
}
