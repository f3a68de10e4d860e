use std::fs;
use std::io::Write;
use std::path::Path;

use evac_files::output::{Output, csv_text};

use crate::refused;

fn write(path: &Path, text: &str) {
    let mut output = Output::create(path, &[]).unwrap();
    output.write_all(text.as_bytes()).unwrap();
    output.finish().unwrap();
}

#[test]
fn an_unfinished_output_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result.txt");
    write(&path, "old");
    let mut output = Output::create(&path, &[]).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    output.write_all(&vec![b'x'; 1 << 20]).unwrap();
    drop(output);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn bad_paths_are_refused_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("plan.wkt");
    write(&input, "");
    refused(
        Output::create(folder.path().join("./plan.wkt"), &[&input]),
        &["is an input"],
    );
    refused(
        Output::create(folder.path().join("missing/out.txt"), &[]),
        &["missing/out.txt"],
    );
    refused(Output::create(folder.path(), &[]), &["directory"]);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, target, plain] = ["link", "target", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("target", &link).unwrap();
    write(&link, "first");
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&target), mode(&plain));

    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    write(&link, "second");
    assert!(link.is_symlink());
    assert_eq!(
        (fs::read_to_string(&target).unwrap().as_str(), mode(&target)),
        ("second", 0o640)
    );
    refused(Output::create(&link, &[&target]), &["is an input"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_pipe_is_written_directly_and_may_close() {
    use std::io::Read;
    use std::os::fd::AsRawFd;
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut output = Output::create(format!("/dev/fd/{}", writer.as_raw_fd()), &[]).unwrap();
    output
        .write_all(b"seen")
        .and_then(|()| output.flush())
        .unwrap();
    let mut seen = [0; 4];
    reader.read_exact(&mut seen).unwrap();
    assert_eq!(&seen, b"seen");
    drop(reader);
    output.write_all(b"unseen").unwrap();
    output.finish().unwrap();
}

#[test]
fn formulas_stay_text() {
    for formula in ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1"] {
        assert_eq!(csv_text(formula), format!("'{formula}"));
    }
}
