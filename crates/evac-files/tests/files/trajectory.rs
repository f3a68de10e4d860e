use std::path::Path;

use evac_files::Unit;
use evac_files::output::Output;
use evac_files::trajectory::{self, ReadOptions, Sample, Trajectories, Writer, from_text};
use evac_files::wkt::parse_area;

use crate::refused;

pub const JUELICH: &str = "# framerate: 25 fps\n# id frame x/m y/m z/m\n1\t0\t0.5000\t-2.2500\t0\n7\t0\t0.0000\t1.0000\t0\n1\t1\t0.7500\t-2.2500\t0\n";
pub const CSV: &str = "id,frame,time,x,y,vx,vy\n1,0,0,0.5000,-2.2500,0.0000,2.0000\n7,0,0,0.0000,1.0000,0.0000,2.0000\n1,1,0.04,0.7500,-2.2500,0.0000,2.0000\n";
const UNAIDED: ReadOptions = ReadOptions {
    units: None,
    fps: None,
};

fn frames() -> [Vec<Sample>; 2] {
    let sample = |id, position| Sample {
        id,
        position,
        velocity: [0.0, 2.0],
        pressure: 12.5,
    };
    [
        vec![sample(1, [0.5, -2.25]), sample(7, [0.0, 1.0])],
        vec![sample(1, [0.75, -2.25])],
    ]
}

fn expected() -> Trajectories {
    let mut trajectories = Trajectories::new(25.0).unwrap();
    (0..)
        .zip(frames())
        .for_each(|(frame, samples)| trajectories.push_frame(frame, &samples).unwrap());
    trajectories
}

fn writer(path: &Path) -> evac_files::Result<Writer> {
    Writer::create(
        Output::create(path, &[])?,
        &parse_area("POLYGON ((-1 -3, 2 -3, 2 2, -1 2, -1 -3))")?,
        25.0,
    )
}

fn record(mut writer: Writer) {
    for (frame, mut samples) in (0..).zip(frames()) {
        samples.reverse();
        writer.write_frame(frame, &samples).unwrap();
    }
    writer.finish().unwrap();
}

#[test]
fn text_formats_are_written_to_the_letter() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a.txt", JUELICH), ("a.CSV", CSV)] {
        let path = folder.path().join(name);
        record(writer(&path).unwrap());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
        assert_eq!(trajectory::read(&path, &UNAIDED).unwrap(), expected());
    }
    let path = folder.path().join("pressure.csv");
    record(writer(&path).unwrap().with_pressure());
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .contains("vy,pressure\n1,0,0,0.5000,-2.2500,0.0000,2.0000,12.5000\n")
    );
}

#[test]
fn the_writer_refuses_what_it_could_not_read_back() {
    let folder = tempfile::tempdir().unwrap();
    refused(
        writer(&folder.path().join("a.h5")),
        &["a.h5", ".sqlite, .txt or .csv"],
    );
    let mut writer = writer(&folder.path().join("a.txt")).unwrap();
    writer.write_frame(3, &[]).unwrap();
    refused(writer.write_frame(3, &[]), &["frame number is 3"]);
    refused(
        writer.write_frame(
            4,
            &[Sample {
                position: [f64::NAN, 0.0],
                ..Sample::default()
            }],
        ),
        &["NaN"],
    );
}

#[test]
fn files_as_people_save_them_read_alike() {
    for text in [
        format!("\u{feff}{}", JUELICH.replace('\n', "\r\n\r\n")),
        JUELICH.replace('\n', "\r"),
        JUELICH.to_uppercase().replace('.', ","),
        format!("Run 3 of 2024\n\n{CSV},,,,,,\n"),
        CSV.replace(',', ";").replace('.', ","),
        CSV.replace(',', "\t"),
        CSV.lines().map(|row| format!("\"{}\"\n", row.replace(',', "\",\""))).collect(),
        "#framerate: 25.00\n#X,Y,Z: the coordinates (in centimetres)\n\n#PersID\tFR\tX\tY\tZ\n1 1 75 -225 170\n7 0 0 100 170\n1 0 50 -225 170\n".to_owned(),
        "Y [m],X [m],Frame,Time (s),ID\n-2.25,0.5,0,0,1\n1,0,0,0,7.0\n-2.25,0.75,1,0.04,1\n".to_owned(),
    ] {
        assert_eq!(from_text(&text, &UNAIDED).map_err(|error| error.to_string()), Ok(expected()), "{text}");
    }
}

#[test]
fn what_a_file_leaves_out_is_asked_for() {
    let bare = "1 0 50 -225\n1 1 75 -225\n7 0 0 100\n";
    let (units, fps) = (Some(Unit::Cm), Some(25.0));
    refused(from_text(bare, &UNAIDED), &["--units", "--fps"]);
    refused(
        from_text(bare, &ReadOptions { units, fps: None }),
        &["--fps"],
    );
    refused(
        from_text(
            &format!("# a room of 4 x 5 m, z in m\n{bare}"),
            &ReadOptions { units: None, fps },
        ),
        &["--units"],
    );
    assert_eq!(
        from_text(bare, &ReadOptions { units, fps }).unwrap(),
        expected()
    );
    refused(
        from_text(JUELICH, &ReadOptions { units, fps }),
        &["--units is cm", "states m"],
    );
    refused(
        from_text(
            CSV,
            &ReadOptions {
                units: None,
                fps: Some(16.0),
            },
        ),
        &["--fps is 16", "states 25"],
    );
}

#[test]
fn bad_rows_are_named() {
    refused(
        from_text(&CSV.replace("\n7,", "\n#N/A,"), &UNAIDED),
        &["line 3", "id is `#N/A`"],
    );
    refused(
        from_text(&JUELICH.replace("0.7500", "nan"), &UNAIDED),
        &["line 5", "x is `nan`"],
    );
    refused(
        from_text(
            &format!("{CSV}\n\n1,2,0.08,x,0,0,0").replace('\n', "\r\n"),
            &UNAIDED,
        ),
        &["line 7", "x is `x`"],
    );
    refused(
        from_text(&JUELICH[..JUELICH.len() - 5], &UNAIDED),
        &["line 5", "this one has 4"],
    );
    refused(
        from_text(&JUELICH.replace("7\t0", "1\t0"), &UNAIDED),
        &["person 1", "frame 0"],
    );
    refused(
        from_text("id,time,x,y\n1,0,2,3\n", &UNAIDED),
        &["line 1", "frame"],
    );
    refused(from_text("# framerate: 25\n", &UNAIDED), &["no rows"]);
}

#[cfg(feature = "sqlite")]
#[test]
fn sqlite_versions_one_to_three_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.sqlite");
    record(writer(&path).unwrap());
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    let database = rusqlite::Connection::open(&path).unwrap();
    let facing_north = "SELECT count(*) FROM trajectory_data WHERE ori_x = 0 AND ori_y = 1";
    assert_eq!(
        database.query_row(facing_north, [], |row| row.get(0)),
        Ok(3)
    );
    let read_as = |version: &str| {
        database
            .execute(
                "UPDATE metadata SET value = ? WHERE key = 'version'",
                [version],
            )
            .unwrap();
        trajectory::read(&path, &UNAIDED)
    };
    refused(read_as("4"), &["version is 4"]);
    for version in ["1", "2", "3"] {
        assert_eq!(read_as(version).unwrap(), expected());
    }
    let (whole, cut) = (
        std::fs::read(&path).unwrap(),
        folder.path().join("cut.sqlite"),
    );
    std::fs::write(&cut, &whole[..whole.len() / 2]).unwrap();
    refused(
        trajectory::read(&cut, &UNAIDED),
        &["cut.sqlite", "not valid"],
    );
}
