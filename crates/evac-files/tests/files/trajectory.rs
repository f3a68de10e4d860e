use std::path::Path;

use evac_files::Unit;
use evac_files::output::Output;
use evac_files::trajectory::{self, ReadOptions, Sample, Trajectories, Writer, from_text};
use evac_files::wkt::parse_area;

use crate::refused;

pub const JUELICH: &str = "# framerate: 25 fps\n# id frame x/m y/m z/m\n1\t0\t0.5000\t-2.2500\t0\n7\t0\t0.0000\t1.0000\t0\n1\t1\t0.5625\t-2.2500\t0\n";
pub const CSV: &str = "id,frame,time,x,y,vx,vy\n1,0,0,0.5000,-2.2500,0.0000,2.0000\n7,0,0,0.0000,1.0000,0.0000,2.0000\n1,1,0.04,0.5625,-2.2500,0.0000,2.0000\n";
const UNAIDED: ReadOptions = ReadOptions {
    units: None,
    fps: None,
    columns: None,
    any_speed: false,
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
        vec![sample(1, [0.5625, -2.25])],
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
        "#framerate: 25.00\n#X,Y,Z: the coordinates (in centimetres)\n\n#PersID\tFR\tX\tY\tZ\n1 1 56.25 -225 170\n7 0 0 100 170\n1 0 50 -225 170\n".to_owned(),
        "Y [m],X [m],Frame,Time (s),ID\n-2.25,0.5,0,0,1\n1,0,0,0,7.0\n-2.25,0.5625,1,0.04,1\n".to_owned(),
    ] {
        assert_eq!(from_text(&text, &UNAIDED).map_err(|error| error.to_string()), Ok(expected()), "{text}");
    }
}

#[test]
fn what_a_file_leaves_out_is_asked_for() {
    let bare = "1 0 50 -225\n1 1 56.25 -225\n7 0 0 100\n";
    let (units, fps) = (Some(Unit::Cm), Some(25.0));
    refused(from_text(bare, &UNAIDED), &["--units", "--fps"]);
    refused(
        from_text(
            bare,
            &ReadOptions {
                units,
                fps: None,
                ..UNAIDED
            },
        ),
        &["--fps"],
    );
    refused(
        from_text(
            &format!("# a room of 4 x 5 m, z in m\n{bare}"),
            &ReadOptions {
                units: None,
                fps,
                ..UNAIDED
            },
        ),
        &["--units"],
    );
    assert_eq!(
        from_text(
            bare,
            &ReadOptions {
                units,
                fps,
                ..UNAIDED
            }
        )
        .unwrap(),
        expected()
    );
    refused(
        from_text(
            JUELICH,
            &ReadOptions {
                units,
                fps,
                ..UNAIDED
            },
        ),
        &["--units is cm", "states m"],
    );
    refused(
        from_text(
            CSV,
            &ReadOptions {
                units: None,
                fps: Some(16.0),
                ..UNAIDED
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
        from_text(&JUELICH.replace("0.5625", "nan"), &UNAIDED),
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

/// Five people in file who walk east at 1.25 m/s, in every tenth of 25 frames a second. `row` gets
/// the id, the frame, x and y.
fn walkers(row: impl Fn(f64, f64, f64, f64) -> String) -> String {
    let rows = (0..100).map(|index| {
        let (id, frame) = (f64::from(index % 5), f64::from(index / 5 * 10));
        row(id + 1.0, frame, frame / 20.0 + id, id * 0.7) + "\n"
    });
    rows.collect()
}

fn stating(units: Unit, fps: f64, columns: &str) -> ReadOptions {
    ReadOptions {
        units: Some(units),
        fps: Some(fps),
        columns: columns.parse().ok(),
        any_speed: false,
    }
}

/// The people and their mean speed, in mm/s.
fn figures(text: &str, options: &ReadOptions) -> evac_files::Result<(usize, f64)> {
    let trajectories = from_text(text, options)?;
    let everywhere = parse_area("POLYGON ((-1e4 -1e4, 1e4 -1e4, 1e4 1e4, -1e4 1e4, -1e4 -1e4))")?;
    let speed = evac_files::measure::area(&trajectories, &everywhere, None)?.speed;
    Ok((trajectories.tracks().len(), (1e3 * speed.unwrap()).round()))
}

#[test]
fn columns_are_never_guessed() {
    let in_metres = |columns| stating(Unit::M, 25.0, columns);
    let frame_first = walkers(|id, frame, x, y| format!("{frame:.3}\t{id:.1}\t{x:.3}\t{y:.3}"));
    let with_height = walkers(|id, frame, x, y| format!(" {frame:.7e} {id:.7e} {x:.7e} 0 {y:.7e}"));
    let with_time = walkers(|id, frame, x, y| format!("{id},{frame},{},{x},{y}", frame / 25.0));
    for (text, columns, cause) in [
        (frame_first.clone(), "frame,id,x,y", "could be the frame"),
        (with_height, "frame,id,x,-,y", "could be the frame"),
        (with_time, "id,frame,time,x,y", "could be the time"),
        (
            format!("Bild\tWer\tOst\tNord\n{frame_first}"),
            "frame,id,x,y",
            "line 1",
        ),
        (
            format!("# step who x y\n{frame_first}"),
            "frame,id,x,y",
            "line 1",
        ),
    ] {
        refused(from_text(&text, &in_metres("")), &[cause, "--columns"]);
        assert_eq!(figures(&text, &in_metres(columns)).unwrap(), (5, 1250.0));
    }
    for header in [
        "frame\ttrack_id\tpos_x_m\tpos_y_m",
        "# columns: frame id x y",
    ] {
        let text = format!("{header}\n{frame_first}");
        assert_eq!(figures(&text, &in_metres("")).unwrap(), (5, 1250.0));
        refused(
            from_text(&text, &in_metres("id,frame,x,y")),
            &["--columns is", "[2, 1, 3, 4]"],
        );
    }
    let indexed = walkers(|id, frame, x, y| format!("7,{id},{frame},{x},{y}"));
    assert_eq!(
        figures(&format!(",id,frame,x,y\n{indexed}"), &in_metres("")).unwrap(),
        (5, 1250.0)
    );
}

#[test]
fn the_units_of_columns_count() {
    let rows = walkers(|id, frame, x, y| format!("{id},{frame},{},{x},{y}", frame * 40.0));
    let read = |names: &str| figures(&format!("id,frame,{names}\n{rows}"), &UNAIDED);
    for names in ["time [ms],x [m],y [m]", "t/ms,x/m,y/m", "time_ms,x_m,y_m"] {
        assert_eq!(read(names).unwrap(), (5, 1250.0));
    }
    refused(
        read("time,x [m],y [m]"),
        &["0.025 frames a second", "time column"],
    );
    refused(read("time [ticks],x [m],y [m]"), &["line 1", "`ticks`"]);
    refused(read("time [ms],x [m],y [cm]"), &["x is in m, but y in cm"]);
    refused(read("time [ms],x [px],y [px]"), &["`px`"]);
}

#[test]
fn speeds_that_nobody_walks_are_refused() {
    let rows =
        |scale: f64| walkers(|id, frame, x, y| format!("{id} {frame} {} {}", x * scale, y * scale));
    let in_metres = stating(Unit::M, 25.0, "");
    refused(
        from_text(&rows(100.0), &in_metres),
        &["125.0 m/s", "--units"],
    );
    refused(
        from_text(&rows(1.0), &stating(Unit::Cm, 25.0, "")),
        &["0.0125 m/s"],
    );
    refused(
        from_text(&rows(1.0), &stating(Unit::M, 2.5, "")),
        &["0.125 m/s", "--fps"],
    );
    let reused_id = rows(1.0) + "1 191 7.5 0\n";
    refused(
        from_text(&reused_id, &in_metres),
        &["person 1 jumps 2.0 m", "frame 191"],
    );
    let insisting = ReadOptions {
        any_speed: true,
        ..in_metres
    };
    assert_eq!(figures(&rows(100.0), &insisting).unwrap(), (5, 125_000.0));
}
