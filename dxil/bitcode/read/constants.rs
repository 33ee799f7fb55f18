//! Reads constants, which may refer to those that follow them.

use super::{Block, ReadError, Reader, Record, Result, ensure, signed};
use crate::bitcode::codes::{block, constant};
use crate::ir::{CastOp, ConstantKind, Type, TypeId, Value};

/// Whatever walks a constant recurses into its parts, so both its depth and its count of leaves need a limit.
const MAX_DEPTH: u32 = 64;
const MAX_PARTS: u64 = 1 << 24;

/// A constant's record, and its value once that is built.
struct Pending<'a> {
    ty: TypeId,
    record: Record<'a>,
    built: Option<Built>,
}

#[derive(Clone, Copy)]
struct Built {
    value: Value,
    height: u32,
    parts: u64,
}

impl Reader {
    /// Appends the constants of a module or function to the values.
    pub(super) fn read_constants(&mut self, owner: &Block) -> Result<()> {
        let mut ty = TypeId::I32;
        let mut pending = Vec::new();
        for mut record in owner.records_in(block::CONSTANTS) {
            match record.code {
                constant::SET_TYPE => ty = record.take_from(&self.types)?,
                _ => pending.push(Pending { ty, record, built: None }),
            }
        }
        let numbers = self.values.len()..self.values.len() + pending.len();
        let values: Vec<_> =
            numbers.map(|number| Ok(self.build(&mut pending, number, 0)?.value)).collect::<Result<_>>()?;
        self.values.extend(values);
        Ok(())
    }

    fn build(&mut self, pending: &mut [Pending], number: usize, depth: u32) -> Result<Built> {
        let Some(index) = number.checked_sub(self.values.len()) else {
            return Ok(Built { value: self.values[number], height: 0, parts: 1 });
        };
        let &Pending { ty, mut record, built } = pending.get(index).ok_or(ReadError("a constant is undefined"))?;
        if let Some(built) = built {
            return Ok(built);
        }
        ensure(depth < MAX_DEPTH, "a constant contains itself")?;
        let is_int = matches!(self.module.types[ty], Type::Int(_));
        let is_float = matches!(ty, TypeId::F16 | TypeId::F32 | TypeId::F64);
        let mut height = 0;
        let mut parts = 1;
        let mut take_operand = |record: &mut Record, typed: bool| {
            if typed {
                record.take()?;
            }
            let operand = self.build(pending, record.take_u32()? as usize, depth + 1)?;
            height = height.max(operand.height + 1);
            parts += operand.parts;
            Ok(operand.value)
        };
        let kind = match record.code {
            constant::NULL => ConstantKind::Zero,
            constant::UNDEF => ConstantKind::Undef,
            constant::INTEGER if is_int => ConstantKind::Int(signed(record.take()?) as u64),
            constant::FLOAT if is_float => ConstantKind::Float(record.take()?),
            constant::DATA | constant::STRING => ConstantKind::Data(record.operands.to_vec()),
            constant::C_STRING => ConstantKind::Data([record.operands, &[0]].concat()),
            constant::AGGREGATE => ConstantKind::Aggregate(record.take_all(|record| take_operand(record, false))?),
            constant::CAST => {
                let op = CastOp::from_code(record.take()?).ok_or(ReadError("a cast is unknown"))?;
                ConstantKind::Cast(op, take_operand(&mut record, true)?)
            }
            constant::GEP | constant::IN_BOUNDS_GEP => {
                if record.operands.len() % 2 == 1 {
                    let _pointee = record.take()?;
                }
                let operands = record.take_all(|record| take_operand(record, true))?;
                let base = operands.first().and_then(|&base| self.module.constant_type(base));
                self.pointee(base.unwrap_or(TypeId::VOID))?;
                ConstantKind::GetElementPtr { in_bounds: record.code == constant::IN_BOUNDS_GEP, operands }
            }
            _ => return Err(ReadError("a constant is not one of DXIL's")),
        };
        ensure(height < MAX_DEPTH && parts <= MAX_PARTS, "a constant is too large")?;
        let value = match kind {
            ConstantKind::Zero => self.module.zero(ty),
            ConstantKind::Int(value) => self.module.int(ty, value),
            kind => self.module.constant(ty, kind),
        };
        Ok(*pending[index].built.insert(Built { value, height, parts }))
    }
}
