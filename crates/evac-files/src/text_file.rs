//! Reading a whole file of bounded size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// Reads a text file of at most `limit` bytes as Notepad and Excel save it: in UTF-8 or, after a
/// byte order mark, in UTF-16. What is not valid becomes U+FFFD.
pub fn read(path: &Path, limit: u64) -> Result<String> {
    Ok(decode(&read_bytes(path, limit)?).into_owned())
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = Error::TooLarge {
        what: "bytes in the file",
        limit,
    };
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > limit {
        return Err(too_large);
    }
    // A pipe reports no size, so the reading is bounded too.
    let mut bytes = Vec::with_capacity(size as usize);
    if file.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
        return Err(too_large);
    }
    Ok(bytes)
}

pub(crate) fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The file name's extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}
