use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A saved model's `format_version` field: writes the number `CURRENT`, and loads any from 1 to that.
/// Fields that a later version added need a default.
///
/// Make it the struct's first field, so that a newer file is refused for its version before any
/// of its contents can confuse the reader.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FormatVersion<const CURRENT: u32>;

impl<const CURRENT: u32> Serialize for FormatVersion<CURRENT> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(CURRENT)
    }
}

impl<'de, const CURRENT: u32> Deserialize<'de> for FormatVersion<CURRENT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let found = u32::deserialize(deserializer)?;
        if (1..=CURRENT).contains(&found) {
            return Ok(Self);
        }
        let age = if found > CURRENT { "newer" } else { "older" };
        Err(de::Error::custom(format_args!(
            "format version {found} is {age} than version {CURRENT}, which this program reads"
        )))
    }
}
