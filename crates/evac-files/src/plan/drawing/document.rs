//! Loads a DXF file with the `dxf` crate, and keeps the records for what that crate does not read.
//!
//! It drops entities of unknown kinds or with a bad number without a word, and fails on tables and
//! objects that have no bearing on a plan, so it gets a checked and filtered copy of the file.

use std::collections::HashMap;

use dxf::Drawing;
use dxf::entities::Entity;

use super::records::{Field, Record, malformed, records};
use crate::error::check_limit;
use crate::{Result, limits};

/// The kinds that the crate reads for us. It gets any other as a `SHAPE`.
const TYPED: [&str; 16] = [
    "BLOCK",
    "ENDBLK",
    "INSERT",
    "LINE",
    "LWPOLYLINE",
    "POLYLINE",
    "VERTEX",
    "SEQEND",
    "CIRCLE",
    "ARC",
    "ELLIPSE",
    "SPLINE",
    "SOLID",
    "TRACE",
    "TEXT",
    "MTEXT",
];
/// The objects that decide what an entity looks like.
const OBJECTS: [&str; 3] = ["DICTIONARY", "SPATIAL_FILTER", "MLINESTYLE"];
/// An entity's true colour carries the index of its record, as the crate renumbers handles.
const INDEX_CODE: i32 = 420;

pub(super) struct Document<'a> {
    pub drawing: Drawing,
    /// The value of `$INSUNITS`, or 0.
    pub unit_code: i32,
    /// The layer table, in the order in which `drawing` lists it.
    pub layers: Vec<Record<'a>>,
    entities: Vec<Record<'a>>,
    objects: HashMap<&'a [u8], Record<'a>>,
}

impl<'a> Document<'a> {
    pub(super) fn load(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(b"AutoCAD Binary DXF") || bytes.starts_with(b"AC10") {
            return Err(malformed(
                "this is a binary DXF or a DWG; save the drawing as ASCII DXF",
            ));
        }
        let mut document = Self {
            drawing: Drawing::new(),
            unit_code: 0,
            layers: Vec::new(),
            entities: Vec::new(),
            objects: HashMap::new(),
        };
        let [mut header, mut layers, mut blocks, mut entities] = [(); 4].map(|()| Vec::new());
        let (mut section, mut code_page) = (Vec::new(), None);
        for record in records(bytes) {
            let record = record?;
            if record.is("SECTION") || record.is("ENDSEC") {
                section = record
                    .field(2)
                    .map_or(Vec::new(), |name| name.value.to_ascii_uppercase());
                if section == b"HEADER" {
                    let unit = record.entry("$INSUNITS");
                    document.unit_code = unit.map_or(0, |unit| unit.integer().unwrap_or(-1).into());
                    code_page = record.entry("$DWGCODEPAGE").and_then(encoding);
                    // From the version of 2007 on, the crate reads UTF-8 whatever the code page.
                    if let Some(version) = record.entry("$ACADVER") {
                        write(&mut header, 9, b"$ACADVER");
                        write(&mut header, 1, version.value);
                    }
                }
                continue;
            }
            match section.as_slice() {
                b"BLOCKS" => document.add_entity(record, &mut blocks)?,
                b"ENTITIES" => document.add_entity(record, &mut entities)?,
                b"TABLES" if record.is("LAYER") => {
                    write(&mut layers, 0, b"LAYER");
                    write(
                        &mut layers,
                        2,
                        record.field(2).map_or(b"", |name| name.value),
                    );
                    document.layers.push(record);
                }
                b"OBJECTS" if OBJECTS.iter().any(|kind| record.is(kind)) => {
                    document
                        .objects
                        .extend(record.field(5).map(|handle| (handle.value, record)));
                }
                _ => {}
            }
            let stored = document.entities.len() + document.layers.len();
            check_limit(stored, limits::STORED_ENTITIES, "entities in the file")?;
        }
        let copy: [&[u8]; 9] = [
            b"0\nSECTION\n2\nHEADER\n",
            &header,
            b"0\nENDSEC\n0\nSECTION\n2\nTABLES\n0\nTABLE\n2\nLAYER\n",
            &layers,
            b"0\nENDTAB\n0\nENDSEC\n0\nSECTION\n2\nBLOCKS\n",
            &blocks,
            b"0\nENDSEC\n0\nSECTION\n2\nENTITIES\n",
            &entities,
            b"0\nENDSEC\n0\nEOF\n",
        ];
        let encoding = code_page.unwrap_or(encoding_rs::WINDOWS_1252);
        document.drawing = Drawing::load_with_encoding(&mut copy.concat().as_slice(), encoding)
            .map_err(malformed)?;
        Ok(document)
    }

    /// Those of the drawing and of its blocks, each once.
    pub(super) fn entities(&self) -> impl Iterator<Item = &Entity> {
        let of_blocks = self.drawing.blocks().flat_map(|block| &block.entities);
        self.drawing.entities().chain(of_blocks)
    }

    /// The entity as the file has it.
    pub(super) fn record(&self, entity: &Entity) -> Result<Record<'a>> {
        let record = self.entities.get(entity.common.color_24_bit as usize);
        record
            .copied()
            .ok_or_else(|| malformed("an entity is out of place"))
    }

    /// The object whose handle the field holds.
    pub(super) fn object(&self, pointer: Option<Field>) -> Option<Record<'a>> {
        self.objects.get(pointer?.value).copied()
    }

    fn add_entity(&mut self, record: Record<'a>, copy: &mut Vec<u8>) -> Result<()> {
        if record.is("ATTDEF") {
            return Ok(());
        }
        // An attribute, such as the name in a room's stamp, is read as a plain text.
        let is_attribute = record.is("ATTRIB");
        let kind = TYPED.into_iter().find(|kind| record.is(kind));
        let kind = kind.or(is_attribute.then_some("TEXT"));
        write(copy, 0, kind.unwrap_or("SHAPE").as_bytes());
        write(
            copy,
            INDEX_CODE,
            itoa::Buffer::new().format(self.entities.len()).as_bytes(),
        );
        self.entities.push(record);
        let is_text = matches!(kind, Some("TEXT" | "MTEXT"));
        for field in record.fields() {
            match field.code {
                8 | 410 => {}
                60 | 67 => _ = field.integer()?,
                _ if kind.is_none() => continue,
                code if is_attribute && ![1, 10, 20].contains(&code) => continue,
                1..=3 => {}
                32..=59 if is_text => continue,
                10..=59 | 210..=239 => _ = field.number()?,
                70..=73 if kind != Some("MTEXT") => _ = field.integer()?,
                _ => continue,
            }
            match field.code {
                410 if field.value.eq_ignore_ascii_case(b"Model") => {}
                // Some programs mark paper space only by the name of the layout.
                410 => write(copy, 67, b"1"),
                code => write(copy, code, field.value),
            }
        }
        Ok(())
    }
}

/// Reads a name such as `ANSI_1251`.
fn encoding(name: Field) -> Option<&'static encoding_rs::Encoding> {
    let name = str::from_utf8(name.value).ok()?;
    let number = name.trim_start_matches(|letter: char| !letter.is_ascii_digit());
    codepage::to_encoding(number.parse().ok()?)
}

fn write(copy: &mut Vec<u8>, code: i32, value: &[u8]) {
    for line in [itoa::Buffer::new().format(code).as_bytes(), value] {
        copy.extend(line);
        copy.push(b'\n');
    }
}
