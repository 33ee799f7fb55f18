//! Reads what only the RDAT part holds: subobjects, and which resources each function uses.

use super::{NULL, Section};
use crate::container::Reader;
use crate::metadata::Malformed;
use crate::program::{HitGroupKind, Subobject, SubobjectCode, SubobjectKind};

const NAME: &str = "the RDAT part";

/// A function of a library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedFunction {
    /// As in the module, and so usually mangled.
    pub name: String,
    /// The resources that its own code uses, by their position in [`crate::program::Resources::iter`].
    pub resources: Vec<u32>,
    /// The features that it needs, as in the SFI0 part.
    pub features: u64,
}

#[derive(Clone, Copy)]
struct RuntimeData<'a>(Reader<'a>);

impl<'a> RuntimeData<'a> {
    fn find(self, section: Section) -> Result<Option<Reader<'a>>, Malformed> {
        for index in 0..self.0.offset(4)? {
            let start = self.0.offset(8 + 4 * index)?;
            if self.0.word(start)? == section as u32 {
                return Ok(Some(Reader::new(self.0.bytes(start + 8, self.0.offset(start + 4)?)?, NAME)));
            }
        }
        Ok(None)
    }

    fn section(self, section: Section) -> Result<Reader<'a>, Malformed> {
        Ok(self.find(section)?.unwrap_or(Reader::new(&[], NAME)))
    }

    /// The first `N` words of each record.
    fn records<const N: usize>(self, table: Section) -> Result<Vec<[u32; N]>, Malformed> {
        let Some(table) = self.find(table)? else { return Ok(Vec::new()) };
        let stride = table.offset(4)?.max(4 * N);
        (0..table.offset(0)?).map(|row| table.words(8 + row * stride)).collect()
    }

    fn string(self, offset: u32) -> Result<String, Malformed> {
        self.section(Section::Strings)?.text(offset as usize)
    }

    fn array(self, index: u32) -> Result<Vec<u32>, Malformed> {
        if index == NULL {
            return Ok(Vec::new());
        }
        let arrays = self.section(Section::Arrays)?;
        let start = (index as usize).saturating_mul(4);
        (1..=arrays.offset(start)?).map(|element| arrays.word(start + 4 * element)).collect()
    }

    fn subobject(self, [code, name, a, b, c, d]: [u32; 6]) -> Result<Subobject, Malformed> {
        let unknown = |what: &str, code: u32| Malformed(format!("{NAME} has a {what} of unknown kind {code}"));
        let kind = match SubobjectCode::from_code(code).ok_or_else(|| unknown("subobject", code))? {
            SubobjectCode::StateObjectConfig => SubobjectKind::StateObjectConfig { flags: a },
            code @ (SubobjectCode::GlobalRootSignature | SubobjectCode::LocalRootSignature) => {
                SubobjectKind::RootSignature {
                    local: code == SubobjectCode::LocalRootSignature,
                    serialized: self.section(Section::Bytes)?.bytes(a as usize, b as usize)?.to_vec(),
                    text: String::new(),
                }
            }
            SubobjectCode::Association => SubobjectKind::Association {
                subobject: self.string(a)?,
                exports: self.array(b)?.into_iter().map(|export| self.string(export)).collect::<Result<_, _>>()?,
            },
            SubobjectCode::ShaderConfig => SubobjectKind::ShaderConfig { max_payload_size: a, max_attribute_size: b },
            SubobjectCode::PipelineConfig => SubobjectKind::PipelineConfig { max_recursion_depth: a, flags: None },
            SubobjectCode::PipelineConfig1 => SubobjectKind::PipelineConfig { max_recursion_depth: a, flags: Some(b) },
            SubobjectCode::HitGroup => SubobjectKind::HitGroup {
                kind: HitGroupKind::from_code(a).ok_or_else(|| unknown("hit group", a))?,
                any_hit: self.string(b)?,
                closest_hit: self.string(c)?,
                intersection: self.string(d)?,
            },
        };
        Ok(Subobject { name: self.string(name)?, kind })
    }
}

pub(crate) fn read_subobjects(part: &[u8]) -> Result<Vec<Subobject>, Malformed> {
    let data = RuntimeData(Reader::new(part, NAME));
    data.records(Section::Subobjects)?.into_iter().map(|record| data.subobject(record)).collect()
}

pub(crate) fn read_functions(part: &[u8]) -> Result<Vec<RecordedFunction>, Malformed> {
    let data = RuntimeData(Reader::new(part, NAME));
    let function = |[name, _, resources, .., low, high]: [u32; 9]| {
        let features = u64::from(high) << 32 | u64::from(low);
        Ok(RecordedFunction { name: data.string(name)?, resources: data.array(resources)?, features })
    };
    data.records(Section::Functions)?.into_iter().map(function).collect()
}
