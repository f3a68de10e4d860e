//! A folder with a small scenario, in which to run `evac`.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

const ROOM: &str = r#"
floor.wkt = "POLYGON ((0 0, 10 0, 10 4, 0 4, 0 0))"
exits = [
  { name = "east", area = "POLYGON ((9 0, 10 0, 10 4, 9 4, 9 0))" },
  { name = "west", area = "POLYGON ((0 0, 1 0, 1 4, 0 4, 0 0))" },
]
groups = [{ name = "staff", count = 12, area = "POLYGON ((6 0, 8 0, 8 4, 6 4, 6 0))", premovement = { uniform = [0, 3] } }]
lines = [{ name = "door", line = "LINESTRING (8.5 0, 8.5 4)" }]
"#;

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("room.toml", ROOM);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let names = self
            .0
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names = Vec::from_iter(names);
        names.sort();
        names
    }

    /// Words are apart by spaces, except between single quotes.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evac"));
        for (index, part) in line.split('\'').enumerate() {
            match index % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        command.current_dir(self.0.path());
        command
    }

    /// What was printed, and what was said on standard error.
    #[track_caller]
    pub fn exits_with(&self, status: i32, line: &str) -> (String, String) {
        let Output {
            status: found,
            stdout,
            stderr,
        } = self.command(line).output().unwrap();
        let [printed, said] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(found.code(), Some(status), "{line}\n{printed}{said}");
        (printed, said)
    }

    #[track_caller]
    pub fn prints(&self, line: &str) -> String {
        self.exits_with(0, line).0
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.prints(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        assert_has(&self.exits_with(1, line).1, &[cause]);
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text:.3000}");
    }
}
