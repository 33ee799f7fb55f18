//! Reads back what a PDB records of its compile, whether we or DXC wrote it.

use std::borrow::Cow;

use super::sources::{ARGUMENTS, CONTENTS, FILES, NAMES};
use crate::container::{Container, Part, Reader};
use crate::ir::MetadataId;
use crate::metadata::Malformed;

const SOURCE_INFO: &str = "the SRCI part";

/// What [`Sources`](super::Sources) writes. The arguments are in one of two forms.
#[derive(Default)]
pub struct StoredSources {
    /// The name and text of each file, the main one first.
    pub files: Vec<(String, String)>,
    /// From a SRCI part: each option's name without its dash, and its value.
    pub pairs: Vec<(String, String)>,
    /// From a module: the command line.
    pub words: Vec<String>,
}

/// `count` records from `start` on, each of which begins with its size.
fn records(data: Reader<'_>, mut start: usize, count: usize) -> Result<Vec<Reader<'_>>, Malformed> {
    let next = |_| {
        // No record is shorter than its size, so a wrong count ends with the data.
        let size = data.offset(start)?.max(4);
        let record = Reader::new(data.bytes(start, size)?, SOURCE_INFO);
        start += size;
        Ok(record)
    };
    (0..count).map(next).collect()
}

/// The texts in a section of contents, which DXC compresses.
fn contents(section: Reader) -> Result<Vec<String>, Malformed> {
    let [_, compression, size, full_size, count] = section.words(8)?.map(|word| word as usize);
    let mut entries = Cow::Borrowed(section.bytes(28, size)?);
    if compression >> 16 != 0 {
        let inflated = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&entries, full_size);
        entries = inflated.map_err(|_| Malformed::new("the compressed sources are damaged"))?.into();
    }
    records(Reader::new(&entries, SOURCE_INFO), 0, count)?.iter().map(|entry| entry.text(12)).collect()
}

fn pairs(section: Reader) -> Result<Vec<(String, String)>, Malformed> {
    let [_, size, count] = section.words(8)?.map(|word| word as usize);
    let strings = String::from_utf8_lossy(section.bytes(20, size)?);
    let mut strings = strings.split('\0').map(str::to_owned);
    Ok((0..count).map_while(|_| strings.next().zip(strings.next())).collect())
}

impl StoredSources {
    /// Empty if the container has no debug information.
    pub fn of(container: &Container) -> Result<Self, Malformed> {
        match (container.part(Part::SOURCE_INFO), container.part(Part::DEBUG_PROGRAM)) {
            (Some(data), _) => Self::in_part(Reader::new(data, SOURCE_INFO)),
            (None, Some(_)) => Ok(Self::in_module(&container.module(Part::DEBUG_PROGRAM)?)),
            (None, None) => Ok(Self::default()),
        }
    }

    fn in_part(data: Reader) -> Result<Self, Malformed> {
        let mut stored = Self::default();
        let mut names = Vec::new();
        let mut texts = Vec::new();
        for section in records(data, 8, data.offset(4)? >> 16)? {
            match section.word(4)? >> 16 {
                NAMES => names = records(section, 18, section.offset(12)?)?,
                CONTENTS => texts = contents(section)?,
                ARGUMENTS => stored.pairs = pairs(section)?,
                _ => {}
            }
        }
        for (name, text) in names.iter().zip(texts) {
            stored.files.push((name.text(16)?, text));
        }
        Ok(stored)
    }

    fn in_module(module: &crate::Module) -> Self {
        let strings = |&tuple: &MetadataId| {
            let operands = module.md_operands(tuple).unwrap_or_default().iter().flatten();
            operands.filter_map(|&it| module.md_as_bytes(it)).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
        };
        let files = module.named(FILES).iter().map(strings);
        Self {
            files: files.filter_map(|mut file| file.next().zip(file.next())).collect(),
            pairs: Vec::new(),
            words: module.named("dx.source.args").iter().flat_map(strings).collect(),
        }
    }
}
