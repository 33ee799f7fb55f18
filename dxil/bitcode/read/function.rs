//! Reads the body of a function.

use smallvec::smallvec;

use super::{Block, ReadError, Reader, Record, Result, alignment, ensure, signed};
use crate::bitcode::codes::{block, function as code, metadata};
use crate::ir::{AtomicOp, BinaryOp, BlockId, CastOp, DebugLocation, FunctionId, Instruction, InstructionId};
use crate::ir::{Metadata, Opcode, Operands, Predicate, Type, TypeId, Value};

impl Reader {
    pub(super) fn read_function(&mut self, id: FunctionId, body: &Block) -> Result<()> {
        let module_values = self.values.len();
        let parameter_count = self.module.types.signature(self.module[id].ty).1.len() as u32;
        self.values.extend((0..parameter_count).map(Value::Argument));
        self.read_constants(body)?;
        let local_metadata = body.records_in(block::METADATA).map(|record| match record.code {
            metadata::VALUE => record.operands.get(1).map(|&number| number as u32),
            _ => None,
        });
        let local_metadata = local_metadata.collect();
        Decoder { reader: self, id, results: Vec::new(), local_metadata, block_count: 0 }.read(body)?;
        self.values.truncate(module_values);

        // A record of even length annotates the function itself, which DXIL has no use for.
        for mut record in body.records_in(block::ATTACHMENTS).filter(|record| record.operands.len() % 2 == 1) {
            let index = record.take_u32()? as usize;
            let attachments = record.take_all(|record| {
                let kind = self.attachment_kinds.get(&record.take()?).ok_or(ReadError("a metadata kind is unknown"))?;
                Ok((kind.clone().into(), record.take_from(&self.metadata)?))
            })?;
            let instruction = self.module[id].instructions.get_mut(index);
            instruction.ok_or(ReadError("metadata is attached to nothing"))?.attachments = attachments;
        }
        Ok(())
    }
}

/// While decoding, a [`Value::Instruction`] is an index into `results`, as the instruction may not be read yet.
struct Decoder<'a> {
    reader: &'a mut Reader,
    id: FunctionId,
    /// The instructions that have a result.
    results: Vec<InstructionId>,
    /// The number of the value that each piece of the function's own metadata wraps.
    local_metadata: Vec<Option<u32>>,
    block_count: u32,
}

fn coded<T>(from_code: fn(u64) -> Option<T>, record: &mut Record) -> Result<T> {
    from_code(record.take()?).ok_or(ReadError("an instruction's operator is unknown"))
}

fn flags(record: &mut Record) -> u8 {
    record.take().unwrap_or(0) as u8
}

impl Decoder<'_> {
    fn read(mut self, body: &Block) -> Result<()> {
        let mut location = None;
        for mut record in body.records() {
            match record.code {
                code::DECLARE_BLOCKS if self.block_count == 0 => self.block_count = record.take_u32()?,
                code::LOCATION | code::SAME_LOCATION => {
                    if record.code == code::LOCATION {
                        location = self.location(&mut record)?;
                    }
                    let last = self.reader.module[self.id].instructions.last_mut();
                    last.ok_or(ReadError("a location has no instruction"))?.location = location;
                }
                _ => {
                    let (opcode, ty, operands) = self.instruction(&mut record)?;
                    let function = &mut self.reader.module[self.id];
                    if ty != TypeId::VOID {
                        self.results.push(InstructionId::new(function.instructions.len()));
                    }
                    function.push(Instruction::new(opcode, ty, operands));
                }
            }
        }
        let function = &mut self.reader.module[self.id];
        let is_closed = function.instructions.last().is_some_and(|last| last.opcode.is_terminator());
        ensure(
            is_closed && function.block_ends.len() == self.block_count as usize,
            "a function's blocks are miscounted",
        )?;
        for operand in function.instructions.iter_mut().flat_map(|instruction| &mut instruction.operands) {
            if let Value::Instruction(id) = operand {
                *id = *self.results.get(id.index()).ok_or(ReadError("an operand is undefined"))?;
            }
        }
        Ok(())
    }

    fn location(&mut self, record: &mut Record) -> Result<Option<u32>> {
        let line = record.take_u32()?;
        let column = record.take_u32()?;
        let Some(scope) = self.reader.take_optional_node(record)? else { return Ok(None) };
        let location = DebugLocation { line, column, scope, inlined_at: self.reader.take_optional_node(record)? };
        let Reader { module, locations, .. } = &mut *self.reader;
        Ok(Some(*locations.entry(location).or_insert_with(|| {
            module.locations.push(Some(location));
            module.locations.len() as u32 - 1
        })))
    }

    fn next_number(&self) -> u32 {
        (self.reader.values.len() + self.results.len()) as u32
    }

    fn numbered(&self, number: u32) -> Value {
        let values = &self.reader.values;
        let result = || Value::Instruction(InstructionId(number - values.len() as u32));
        values.get(number as usize).copied().unwrap_or_else(result)
    }

    fn relative(&self, record: &mut Record) -> Result<u32> {
        Ok(self.next_number().wrapping_sub(record.take()? as u32))
    }

    fn value(&self, record: &mut Record) -> Result<Value> {
        Ok(self.numbered(self.relative(record)?))
    }

    /// A value and its type, which follows in the record if the value is not defined yet.
    fn typed(&self, record: &mut Record) -> Result<(Value, TypeId)> {
        let module = &self.reader.module;
        let value = self.value(record)?;
        let ty = match value {
            Value::Instruction(result) => match self.results.get(result.index()) {
                Some(&id) => module[self.id][id].ty,
                None => self.ty(record)?,
            },
            _ => module.type_of(&module[self.id], value),
        };
        Ok((value, ty))
    }

    fn ty(&self, record: &mut Record) -> Result<TypeId> {
        record.take_from(&self.reader.types)
    }

    fn block(&self, record: &mut Record) -> Result<BlockId> {
        let index = record.take_u32()?;
        ensure(index < self.block_count, "a block is undefined")?;
        Ok(BlockId(index))
    }

    fn member(&self, ty: TypeId, index: u64) -> Result<TypeId> {
        self.reader.module.types.member(ty, index as usize).ok_or(ReadError("an index selects nothing"))
    }

    fn only_index(record: &mut Record) -> Result<u32> {
        ensure(record.operands.len() == 1, "DXIL has no nested aggregate values")?;
        record.take_u32()
    }

    fn instruction(&mut self, record: &mut Record) -> Result<(Opcode, TypeId, Operands)> {
        const VOID: TypeId = TypeId::VOID;
        Ok(match record.code {
            code::BINARY => {
                let (left, ty) = self.typed(record)?;
                let right = self.value(record)?;
                let opcode = Opcode::Binary { op: coded(BinaryOp::from_code, record)?, flags: flags(record) };
                (opcode, ty, smallvec![left, right])
            }
            code::COMPARE => {
                let (left, ty) = self.typed(record)?;
                let right = self.value(record)?;
                let opcode = Opcode::Compare { predicate: coded(Predicate::from_code, record)?, flags: flags(record) };
                (opcode, self.reader.module.types.shaped_like(ty, TypeId::I1), smallvec![left, right])
            }
            code::CAST => {
                let value = self.typed(record)?.0;
                let ty = self.ty(record)?;
                (Opcode::Cast(coded(CastOp::from_code, record)?), ty, smallvec![value])
            }
            code::SELECT => {
                let (if_true, ty) = self.typed(record)?;
                let if_false = self.value(record)?;
                (Opcode::Select, ty, smallvec![self.typed(record)?.0, if_true, if_false])
            }
            code::EXTRACT_VALUE => {
                let (aggregate, ty) = self.typed(record)?;
                let index = Self::only_index(record)?;
                (Opcode::ExtractValue(index), self.member(ty, index.into())?, smallvec![aggregate])
            }
            code::INSERT_VALUE => {
                let (aggregate, ty) = self.typed(record)?;
                let member = self.typed(record)?.0;
                (Opcode::InsertValue(Self::only_index(record)?), ty, smallvec![aggregate, member])
            }
            code::EXTRACT_ELEMENT => {
                let (vector, ty) = self.typed(record)?;
                (Opcode::ExtractElement, self.member(ty, 0)?, smallvec![vector, self.typed(record)?.0])
            }
            code::INSERT_ELEMENT => {
                let (vector, ty) = self.typed(record)?;
                (Opcode::InsertElement, ty, smallvec![vector, self.value(record)?, self.typed(record)?.0])
            }
            code::SHUFFLE_VECTOR => {
                let (first, ty) = self.typed(record)?;
                let second = self.value(record)?;
                let (mask, shape) = self.typed(record)?;
                let element = self.member(ty, 0)?;
                (
                    Opcode::ShuffleVector,
                    self.reader.module.types.shaped_like(shape, element),
                    smallvec![first, second, mask],
                )
            }
            code::ALLOCA => {
                let ty = self.ty(record)?;
                let _count_type = record.take()?;
                let count = self.numbered(record.take_u32()?);
                let align = record.take()?;
                let ty = if align & code::ALLOCA_EXPLICIT_TYPE == 0 { self.reader.pointee(ty)?.0 } else { ty };
                let opcode = Opcode::Alloca { align: alignment(align & 0x1f)? };
                (opcode, self.reader.module.types.pointer(ty, 0), smallvec![count])
            }
            code::GEP => self.get_element_ptr(record)?,
            code::LOAD => {
                let (pointer, pointer_type) = self.typed(record)?;
                let ty =
                    if record.operands.len() == 3 { self.ty(record)? } else { self.reader.pointee(pointer_type)?.0 };
                (
                    Opcode::Load { align: alignment(record.take()?)?, volatile: record.take()? != 0 },
                    ty,
                    smallvec![pointer],
                )
            }
            code::STORE => {
                let operands = smallvec![self.typed(record)?.0, self.typed(record)?.0];
                (Opcode::Store { align: alignment(record.take()?)?, volatile: record.take()? != 0 }, VOID, operands)
            }
            code::ATOMIC => {
                let (pointer, ty) = self.typed(record)?;
                let value = self.value(record)?;
                (
                    Opcode::Atomic(coded(AtomicOp::from_code, record)?),
                    self.reader.pointee(ty)?.0,
                    smallvec![pointer, value],
                )
            }
            code::COMPARE_EXCHANGE => {
                let pointer = self.typed(record)?.0;
                let (expected, ty) = self.typed(record)?;
                let operands = smallvec![pointer, expected, self.value(record)?];
                (Opcode::CompareExchange, self.reader.module.types.unnamed_struct(vec![ty, TypeId::I1]), operands)
            }
            code::CALL => self.call(record)?,
            code::PHI => {
                let ty = self.ty(record)?;
                let incoming = record.take_all(|record| {
                    let number = self.next_number().wrapping_sub(signed(record.take()?) as u32);
                    Ok((self.numbered(number), self.block(record)?))
                })?;
                let (operands, blocks) = incoming.into_iter().unzip();
                (Opcode::Phi(blocks), ty, operands)
            }
            code::BRANCH if record.operands.len() == 1 => (Opcode::Jump(self.block(record)?), VOID, smallvec![]),
            code::BRANCH => {
                (Opcode::Branch([self.block(record)?, self.block(record)?]), VOID, smallvec![self.value(record)?])
            }
            code::SWITCH => {
                let _ty = record.take()?;
                let selector = self.value(record)?;
                let default = self.block(record)?;
                let cases = record.take_all(|record| match self.numbered(record.take_u32()?) {
                    Value::Constant(case) => Ok((case, self.block(record)?)),
                    _ => Err(ReadError("a case is not a constant")),
                })?;
                (Opcode::Switch { default, cases }, VOID, smallvec![selector])
            }
            code::RETURN if record.operands.is_empty() => (Opcode::Return, VOID, smallvec![]),
            code::RETURN => (Opcode::Return, VOID, smallvec![self.typed(record)?.0]),
            code::UNREACHABLE => (Opcode::Unreachable, VOID, smallvec![]),
            _ => return Err(ReadError("an instruction is not one of DXIL's")),
        })
    }

    fn get_element_ptr(&mut self, record: &mut Record) -> Result<(Opcode, TypeId, Operands)> {
        let in_bounds = record.take()? != 0;
        let _pointee = record.take()?;
        let (base, base_type) = self.typed(record)?;
        ensure(!matches!(base, Value::Instruction(id) if id.index() == self.results.len()), "an address uses itself")?;
        let indices = record.take_all(|record| Ok(self.typed(record)?.0))?;
        let (mut ty, address_space) = self.reader.pointee(base_type)?;
        for &index in indices.iter().skip(1) {
            let is_field = matches!(self.reader.module.types[ty], Type::Struct { .. });
            ty = self.member(ty, self.reader.module.as_int(index).unwrap_or(if is_field { u64::MAX } else { 0 }))?;
        }
        let ty = self.reader.module.types.pointer(ty, address_space);
        Ok((Opcode::GetElementPtr { in_bounds }, ty, [base].into_iter().chain(indices).collect()))
    }

    fn call(&self, record: &mut Record) -> Result<(Opcode, TypeId, Operands)> {
        let _attributes = record.take()?;
        let convention = record.take()?;
        if convention & code::CALL_EXPLICIT_TYPE != 0 {
            record.take()?;
        }
        let Value::Function(callee) = self.value(record)? else { return Err(ReadError("DXIL has no indirect calls")) };
        let module = &self.reader.module;
        let (result, parameters) = module.types.signature(module[callee].ty);
        ensure(record.operands.len() == parameters.len(), "a call has the wrong number of arguments")?;
        if !parameters.contains(&TypeId::METADATA) {
            return Ok((Opcode::Call(callee), result, record.take_all(|record| self.value(record))?.into()));
        }

        let wrapper = self.relative(record)? as usize;
        let value = match wrapper.checked_sub(self.reader.metadata.len()) {
            Some(local) => self.local_metadata.get(local).copied().flatten().map(|number| self.numbered(number)),
            None => match module[self.reader.metadata[wrapper]] {
                Metadata::Value(value) => Some(value),
                _ => None,
            },
        };
        let offset = match (record.operands.len() == 3).then(|| self.value(record)).transpose()? {
            None => None,
            Some(Value::Constant(offset)) => Some(offset),
            Some(_) => return Err(ReadError("a debug value's offset is not a constant")),
        };
        let variable = self.reader.node(self.relative(record)? as usize)?;
        let expression = self.reader.node(self.relative(record)? as usize)?;
        Ok((Opcode::Debug { callee, offset, variable, expression }, result, value.into_iter().collect()))
    }
}
