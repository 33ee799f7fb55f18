//! Reads a module's metadata.

use super::{Block, ReadError, Reader, Record, Result, ensure};
use crate::bitcode::codes::{block, metadata};
use crate::ir::{DebugField, DebugKind, FieldForm, Metadata, MetadataId};

impl Reader {
    pub(super) fn read_metadata(&mut self, root: &Block) -> Result<()> {
        // Nodes may refer forwards, so each gets its id before any is read.
        let is_definition = |code| !matches!(code, metadata::NAME | metadata::NAMED_NODE | metadata::KIND);
        let count = root.records_in(block::METADATA).filter(|record| is_definition(record.code)).count();
        self.metadata = (0..count).map(|_| self.module.reserve_metadata()).collect();

        let mut defined = 0;
        let mut name = String::new();
        for mut record in root.records_in(block::METADATA) {
            match record.code {
                metadata::NAME => name = record.text(),
                metadata::NAMED_NODE => {
                    let nodes = record.take_all(|record| record.take_from(&self.metadata))?;
                    self.module.named_metadata.push((std::mem::take(&mut name), nodes));
                }
                metadata::KIND => {
                    self.attachment_kinds.insert(record.take()?, record.text());
                }
                _ => {
                    let definition = self.definition(record)?;
                    self.module.redefine_metadata(self.metadata[defined], definition);
                    defined += 1;
                }
            }
        }
        Ok(())
    }

    fn definition(&self, mut record: Record) -> Result<Metadata> {
        Ok(match record.code {
            metadata::STRING => Metadata::String(record.bytes()),
            metadata::VALUE => {
                let _ty = record.take()?;
                Metadata::Value(record.take_from(&self.values)?)
            }
            metadata::NODE | metadata::DISTINCT_NODE => Metadata::Node {
                operands: record.take_all(|record| self.take_optional_node(record))?,
                distinct: record.code == metadata::DISTINCT_NODE,
            },
            code => {
                let kind =
                    DebugKind::from_code(code.into()).ok_or(ReadError("a metadata node is not one of DXIL's"))?;
                let distinct = record.take()? != 0;
                let complete = kind == DebugKind::Expression || record.operands.len() == kind.fields().len();
                ensure(complete, "a node of debug information has the wrong length")?;
                let fields = (0..record.operands.len()).map(|index| match kind.form(index) {
                    FieldForm::Node => self.take_optional_node(&mut record).map(DebugField::Node),
                    FieldForm::Required => record.take_from(&self.metadata).map(Some).map(DebugField::Node),
                    _ => record.take().map(DebugField::Number),
                });
                Metadata::Debug { kind, fields: fields.collect::<Result<_>>()?, distinct }
            }
        })
    }

    pub(super) fn take_optional_node(&self, record: &mut Record) -> Result<Option<MetadataId>> {
        (record.take_u32()? as usize).checked_sub(1).map(|number| self.node(number)).transpose()
    }

    pub(super) fn node(&self, number: usize) -> Result<MetadataId> {
        self.metadata.get(number).copied().ok_or(ReadError("a metadata node is undefined"))
    }
}
