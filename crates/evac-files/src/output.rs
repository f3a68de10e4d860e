//! Files that appear whole or not at all.

use std::borrow::Cow;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

const MOST_LINKS: usize = 40;
const BUFFER_BYTES: usize = 1 << 16;

/// A file that is written beside its destination and moved there by [`finish`](Self::finish).
///
/// Dropping it leaves nothing behind, and an existing file as it was. A symbolic link is
/// followed. A device or a pipe, such as `/dev/stdout`, is written directly, and its reader may
/// leave early without causing an error.
///
/// ```
/// use std::io::Write;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("result.txt");
/// let mut output = evac_files::output::Output::create(&path, &[])?;
/// writeln!(output, "131.2 s")?;
/// assert!(!path.exists());
/// output.finish()?;
/// assert!(path.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    /// The file to replace, past any links. A device or pipe has none.
    destination: Option<PathBuf>,
    file: Option<BufWriter<File>>,
    /// Made at the first write, so that a run interrupted before then leaves no litter.
    draft: Option<TempPath>,
    failed: bool,
}

impl Output {
    /// Checks that `path` can be written and is none of the `inputs`. Call it before the work.
    pub fn create(path: impl AsRef<Path>, inputs: &[&Path]) -> Result<Self> {
        let path = path.as_ref();
        Self::open(path, inputs).map_err(|error| error.in_file(path))
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether both would replace one file.
    pub fn is_same_file(&self, other: &Self) -> bool {
        let resolved = |output: &Self| {
            let file = output.destination.as_ref()?;
            Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?))
        };
        resolved(self).is_some_and(|file| Some(file) == resolved(other))
    }

    /// An output for unfinished work, which leaves this one's file as it is: `a.json` gives the
    /// first of `a.partial.json`, `a.partial-2.json` and so on that is free. A stream stays itself.
    pub fn into_partial(self) -> Result<Self> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy();
        let marks = std::iter::once("partial".to_owned())
            .chain((2..).map(|number| format!("partial-{number}")));
        let mut paths = marks.map(|mark| {
            self.path
                .with_extension(format!("{mark}.{extension}").trim_end_matches('.'))
        });
        match paths
            .find(|path| !path.exists())
            .filter(|_| self.destination.is_some())
        {
            Some(path) => Self::create(path, &[]),
            None => Ok(self),
        }
    }

    /// Puts the complete file in place. It refuses if any write has failed.
    pub fn finish(mut self) -> Result<()> {
        self.commit()
            .map_err(|error| Error::Io(error).in_file(&self.path))
    }

    /// Writes all the contents and puts the file in place.
    pub fn finish_with(mut self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_all(contents.as_ref())
            .map_err(|error| Error::Io(error).in_file(&self.path))?;
        self.finish()
    }

    /// The unfinished file, for a library that opens files by name.
    #[cfg(feature = "sqlite")]
    pub(crate) fn draft_path(&mut self) -> io::Result<&Path> {
        self.file()?;
        self.draft
            .as_deref()
            .ok_or_else(|| io::Error::other("this format cannot be written to a pipe or device"))
    }

    fn open(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let existing = fs::canonicalize(path).ok().filter(|path| path.is_file());
        if existing.is_some()
            && inputs
                .iter()
                .any(|input| fs::canonicalize(input).ok() == existing)
        {
            return Err(Error::OverwritesInput);
        }
        let destination = destination(path)?;
        let file = match &destination {
            Some(destination) => {
                if existing.is_some() {
                    // Renaming would go through even a write-protected file.
                    OpenOptions::new().write(true).open(destination)?;
                }
                draft_beside(destination)?;
                None
            }
            None => Some(BufWriter::new(open_stream(path)?)),
        };
        Ok(Self {
            path: path.to_owned(),
            destination,
            file,
            draft: None,
            failed: false,
        })
    }

    fn file(&mut self) -> io::Result<&mut BufWriter<File>> {
        if let (None, Some(destination)) = (&self.file, &self.destination) {
            let (file, draft) = draft_beside(destination)?;
            self.file = Some(BufWriter::with_capacity(BUFFER_BYTES, file));
            self.draft = Some(draft);
        }
        self.file
            .as_mut()
            .ok_or_else(|| ErrorKind::NotConnected.into())
    }

    fn attempt(
        &mut self,
        action: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.file().and_then(action) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                self.failed = true;
                Err(error)
            }
            _ => Ok(()),
        }
    }

    fn commit(&mut self) -> io::Result<()> {
        self.flush()?;
        if self.failed {
            return Err(io::Error::other("a part of the file could not be written"));
        }
        if let (Some(file), Some(draft), Some(destination)) =
            (self.file.take(), self.draft.take(), &self.destination)
        {
            if let Ok(replaced) = fs::metadata(destination) {
                file.get_ref().set_permissions(replaced.permissions())?;
            }
            file.get_ref().sync_all()?;
            drop(file);
            draft.persist(destination)?;
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|file| file.write_all(bytes))
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(BufWriter::flush)
    }
}

/// The regular file, present or not, that `path` leads to; `None` for a device or a pipe.
fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        // Links in these folders stand for open streams, even when they lead to a regular file.
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&path)?),
            Ok(found) => return Ok(found.is_file().then_some(path)),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Some(path)),
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn open_stream(path: &Path) -> io::Result<File> {
    // Sharing the descriptor keeps our bytes in order with whatever else is printed.
    #[cfg(unix)]
    if path == Path::new("/dev/stdout") {
        use std::os::fd::AsFd;
        return Ok(io::stdout().as_fd().try_clone_to_owned()?.into());
    }
    OpenOptions::new().append(true).open(path)
}

fn draft_beside(destination: &Path) -> io::Result<(File, TempPath)> {
    let folder = destination.parent().unwrap_or(destination);
    // `create_new` gives ordinary permissions, where `tempfile` would make the file private.
    let draft = tempfile::Builder::new()
        .prefix(".evac-")
        .suffix(".part")
        .make_in(folder, |path| File::create_new(path))?;
    Ok(draft.into_parts())
}

/// A user's text as the value of a CSV cell that a spreadsheet will not run as a formula.
///
/// Text that starts like a formula gains a leading apostrophe. Quoting is left to the CSV writer.
///
/// ```
/// use evac_files::output::csv_text;
/// assert_eq!(csv_text("=1+1"), "'=1+1");
/// assert_eq!(csv_text("east door"), "east door");
/// ```
pub fn csv_text(text: &str) -> Cow<'_, str> {
    if text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@']) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}
