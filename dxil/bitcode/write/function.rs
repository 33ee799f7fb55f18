//! Writes the body of a function.

use super::{Numbering, Writer, alignment, signed};
use crate::bitcode::codes::function::{self as code, CROSS_THREAD, SEQUENTIALLY_CONSISTENT};
use crate::bitcode::codes::{block, metadata};
use crate::ir::{Function, FunctionId, Instruction, Module, Opcode, TypeId, Value};

impl Writer<'_> {
    pub(super) fn function(&mut self, function: &Function) {
        let Writer { module, numbers, stream } = self;
        let mut encoder = Encoder::new(module, numbers, function);
        stream.enter(block::FUNCTION);
        stream.record(code::DECLARE_BLOCKS, &[function.block_ends.len() as u64]);

        // Each debug call gets its value wrapped in metadata of the function's own.
        let mut debug_calls = function.instructions.iter().filter(|it| matches!(it.opcode, Opcode::Debug { .. }));
        if let Some(first) = debug_calls.next() {
            stream.enter(block::METADATA);
            for call in [first].into_iter().chain(debug_calls) {
                match call.operands.first() {
                    Some(&value) => stream.record(metadata::VALUE, &[encoder.type_of(value), encoder.absolute(value)]),
                    None => stream.record(metadata::NODE, &[]),
                }
            }
            stream.exit();
        }

        let mut last_location = None;
        for (id, instruction) in function.iter() {
            encoder.current = encoder.instruction_numbers[id.index()];
            encoder.record.clear();
            let code = encoder.instruction(instruction);
            stream.record(code, &encoder.record);
            let Some(location) = module.debug_location(instruction) else { continue };
            if last_location.replace(location) == Some(location) {
                stream.record(code::SAME_LOCATION, &[]);
            } else {
                let [scope, inlined_at] =
                    [Some(location.scope), location.inlined_at].map(|it| numbers.optional_node(it));
                stream.record(code::LOCATION, &[location.line.into(), location.column.into(), scope, inlined_at]);
            }
        }

        let mut annotated = function.iter().filter(|(_, instruction)| !instruction.attachments.is_empty()).peekable();
        if annotated.peek().is_some() {
            stream.enter(block::ATTACHMENTS);
            for (id, instruction) in annotated {
                let pairs = instruction.attachments.iter();
                let pairs = pairs.flat_map(|(kind, node)| [numbers.attachment_kind(kind), numbers.node(*node)]);
                stream.record(metadata::ATTACHMENT, &[id.0.into()].into_iter().chain(pairs).collect::<Vec<_>>());
            }
            stream.exit();
        }
        stream.exit();
    }
}

/// Builds the records of one function's instructions.
struct Encoder<'a> {
    module: &'a Module,
    numbers: &'a Numbering<'a>,
    function: &'a Function,
    /// The value number of each instruction. One without a result has that of the next.
    instruction_numbers: Vec<u32>,
    /// The number that operands are relative to.
    current: u32,
    next_local_metadata: u64,
    record: Vec<u64>,
}

impl<'a> Encoder<'a> {
    fn new(module: &'a Module, numbers: &'a Numbering, function: &'a Function) -> Self {
        let mut next = numbers.value_count() + module.types.signature(function.ty).1.len() as u32;
        let number = |instruction: &Instruction| {
            let number = next;
            next += u32::from(instruction.ty != TypeId::VOID);
            number
        };
        Encoder {
            module,
            numbers,
            function,
            instruction_numbers: function.instructions.iter().map(number).collect(),
            current: 0,
            next_local_metadata: numbers.metadata.len() as u64,
            record: Vec::new(),
        }
    }

    fn absolute(&self, value: Value) -> u64 {
        match value {
            Value::Instruction(id) => self.instruction_numbers[id.index()].into(),
            _ => self.numbers.value(value),
        }
    }

    fn type_of(&self, value: Value) -> u64 {
        self.numbers.ty(self.module.type_of(self.function, value))
    }

    fn pointee(&self, pointer: TypeId) -> u64 {
        self.numbers.ty(self.module.types.pointee(pointer).expect("the operand is a pointer").0)
    }

    fn push<const N: usize>(&mut self, numbers: [u64; N]) -> &mut Self {
        self.record.extend(numbers);
        self
    }

    fn relative(&mut self, number: u64) -> &mut Self {
        self.push([self.current.wrapping_sub(number as u32).into()])
    }

    fn value(&mut self, value: Value) -> &mut Self {
        self.relative(self.absolute(value))
    }

    /// A value, and its type if the reader has not met it yet.
    fn typed(&mut self, value: Value) -> &mut Self {
        self.value(value);
        if self.absolute(value) >= self.current.into() {
            self.push([self.type_of(value)]);
        }
        self
    }

    fn flags(&mut self, flags: u8) {
        self.record.extend((flags != 0).then_some(u64::from(flags)));
    }

    fn callee(&mut self, callee: FunctionId) -> &mut Self {
        self.push([0, code::CALL_EXPLICIT_TYPE, self.numbers.ty(self.module[callee].ty)]).value(Value::Function(callee))
    }

    /// Fills the record, and gives its code.
    fn instruction(&mut self, instruction: &Instruction) -> u32 {
        let operands = instruction.operands.as_slice();
        let ty = self.numbers.ty(instruction.ty);
        match instruction.opcode {
            Opcode::Binary { op, flags } => {
                self.typed(operands[0]).value(operands[1]).push([op as u64]).flags(flags);
                code::BINARY
            }
            Opcode::Compare { predicate, flags } => {
                self.typed(operands[0]).value(operands[1]).push([predicate as u64]).flags(flags);
                code::COMPARE
            }
            Opcode::Cast(op) => {
                self.typed(operands[0]).push([ty, op as u64]);
                code::CAST
            }
            Opcode::Select => {
                self.typed(operands[1]).value(operands[2]).typed(operands[0]);
                code::SELECT
            }
            Opcode::ExtractValue(index) => {
                self.typed(operands[0]).push([index.into()]);
                code::EXTRACT_VALUE
            }
            Opcode::InsertValue(index) => {
                self.typed(operands[0]).typed(operands[1]).push([index.into()]);
                code::INSERT_VALUE
            }
            Opcode::ExtractElement => {
                self.typed(operands[0]).typed(operands[1]);
                code::EXTRACT_ELEMENT
            }
            Opcode::InsertElement => {
                self.typed(operands[0]).value(operands[1]).typed(operands[2]);
                code::INSERT_ELEMENT
            }
            Opcode::ShuffleVector => {
                self.typed(operands[0]).value(operands[1]).value(operands[2]);
                code::SHUFFLE_VECTOR
            }
            Opcode::Alloca { align } => {
                let align = alignment(align) | code::ALLOCA_EXPLICIT_TYPE;
                self.push([self.pointee(instruction.ty), self.type_of(operands[0]), self.absolute(operands[0]), align]);
                code::ALLOCA
            }
            Opcode::GetElementPtr { in_bounds } => {
                self.push([in_bounds.into(), self.pointee(self.module.type_of(self.function, operands[0]))]);
                for &operand in operands {
                    self.typed(operand);
                }
                code::GEP
            }
            Opcode::Load { align, volatile } => {
                self.typed(operands[0]).push([ty, alignment(align), volatile.into()]);
                code::LOAD
            }
            Opcode::Store { align, volatile } => {
                self.typed(operands[0]).typed(operands[1]).push([alignment(align), volatile.into()]);
                code::STORE
            }
            Opcode::Atomic(op) => {
                self.typed(operands[0]).value(operands[1]).push([op as u64, 0, SEQUENTIALLY_CONSISTENT, CROSS_THREAD]);
                code::ATOMIC
            }
            Opcode::CompareExchange => {
                self.typed(operands[0]).typed(operands[1]).value(operands[2]);
                self.push([0, SEQUENTIALLY_CONSISTENT, CROSS_THREAD, SEQUENTIALLY_CONSISTENT, 0]);
                code::COMPARE_EXCHANGE
            }
            Opcode::Call(callee) => {
                self.callee(callee);
                for &operand in operands {
                    self.value(operand);
                }
                code::CALL
            }
            Opcode::Debug { callee, offset, variable, expression } => {
                let [value, variable, expression] =
                    [self.next_local_metadata, self.numbers.node(variable), self.numbers.node(expression)];
                self.next_local_metadata += 1;
                self.callee(callee).relative(value);
                if let Some(offset) = offset {
                    self.value(Value::Constant(offset));
                }
                self.relative(variable).relative(expression);
                code::CALL
            }
            Opcode::Phi(ref blocks) => {
                self.push([ty]);
                for (&value, block) in operands.iter().zip(blocks) {
                    self.push([signed(i64::from(self.current) - self.absolute(value) as i64), block.0.into()]);
                }
                code::PHI
            }
            Opcode::Jump(target) => {
                self.push([target.0.into()]);
                code::BRANCH
            }
            Opcode::Branch(targets) => {
                self.push(targets.map(|target| target.0.into())).value(operands[0]);
                code::BRANCH
            }
            Opcode::Switch { default, ref cases } => {
                self.push([self.type_of(operands[0])]).value(operands[0]).push([default.0.into()]);
                for &(case, target) in cases {
                    self.push([self.absolute(Value::Constant(case)), target.0.into()]);
                }
                code::SWITCH
            }
            Opcode::Return => {
                if let Some(&value) = operands.first() {
                    self.typed(value);
                }
                code::RETURN
            }
            Opcode::Unreachable => code::UNREACHABLE,
        }
    }
}
