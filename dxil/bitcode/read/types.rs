//! Reads the table of types.

use super::{Block, ReadError, Reader, Result, ensure};
use crate::bitcode::codes::{block, ty};
use crate::ir::Type;

/// Whatever walks a type recurses into its parts, so both its depth and its count of leaves need a limit.
const MAX_DEPTH: u32 = 512;
const MAX_PARTS: u64 = 1 << 20;

impl Reader {
    pub(super) fn read_types(&mut self, root: &Block) -> Result<()> {
        let mut name = String::new();
        let mut depths_and_sizes = vec![(0, 1); self.module.types.iter().len()];
        for mut record in root.records_in(block::TYPES) {
            let types = &self.types;
            let ty = match record.code {
                ty::COUNT => continue,
                ty::NAME => {
                    name = record.text();
                    continue;
                }
                ty::VOID => Type::Void,
                ty::LABEL => Type::Label,
                ty::METADATA => Type::Metadata,
                ty::HALF => Type::Half,
                ty::FLOAT => Type::Float,
                ty::DOUBLE => Type::Double,
                ty::INTEGER => {
                    let bits = record.take_u32()?;
                    ensure((1..=64).contains(&bits), "an integer's width is out of range")?;
                    Type::Int(bits)
                }
                ty::POINTER => Type::Pointer { pointee: record.take_from(types)?, address_space: record.take_u32()? },
                ty::ARRAY => Type::Array { length: record.take()?, element: record.take_from(types)? },
                ty::VECTOR => Type::Vector { length: record.take_u32()?, element: record.take_from(types)? },
                ty::OPAQUE => Type::Opaque { name: std::mem::take(&mut name) },
                ty::STRUCT | ty::NAMED_STRUCT => Type::Struct {
                    name: (record.code == ty::NAMED_STRUCT).then(|| std::mem::take(&mut name)),
                    packed: record.take()? != 0,
                    fields: record.take_all(|record| record.take_from(types))?,
                },
                ty::FUNCTION => {
                    ensure(record.take()? == 0, "DXIL has no variadic functions")?;
                    Type::Function {
                        result: record.take_from(types)?,
                        parameters: record.take_all(|record| record.take_from(types))?,
                    }
                }
                _ => return Err(ReadError("a type is not one of DXIL's")),
            };
            let (depth, size) = ty.parts().fold((0, 1), |(depth, size): (u32, u64), part| {
                let (part_depth, part_size): (u32, u64) = depths_and_sizes[part.index()];
                (depth.max(part_depth + 1), size + part_size)
            });
            ensure(depth <= MAX_DEPTH && size <= MAX_PARTS, "a type is too large")?;
            let id = self.module.types.intern(ty);
            if id.index() == depths_and_sizes.len() {
                depths_and_sizes.push((depth, size));
            }
            self.types.push(id);
        }
        Ok(())
    }
}
