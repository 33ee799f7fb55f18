//! The text of a function's body.

use super::metadata::MetadataText;
use super::resources::handle_comment;
use super::values::{join, when};
use crate::Op;
use crate::ir::{BinaryOp, BlockId, Function, Instruction, InstructionId, Module, Opcode, Predicate, TypeId, Value};

/// Writes the instructions of a function. Arguments, blocks and results share one run of numbers.
pub(super) struct FunctionText<'a> {
    module: &'a Module,
    function: &'a Function,
    block_numbers: Vec<usize>,
    result_numbers: Vec<usize>,
}

fn align(bytes: u32) -> String {
    if bytes == 0 { String::new() } else { format!(", align {bytes}") }
}

fn flag_words(flags: u8, words: &[&str]) -> String {
    (0..).zip(words).filter(|(bit, _)| flags >> bit & 1 == 1).map(|(_, word)| format!(" {word}")).collect()
}

fn fast_math(flags: u8) -> String {
    // The first flag implies the others.
    flag_words(if flags & 1 == 1 { 1 } else { flags }, &["fast", "nnan", "ninf", "nsz", "arcp"])
}

impl<'a> FunctionText<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        let mut block_numbers = Vec::new();
        let mut result_numbers = Vec::new();
        let mut next = module.types.signature(function.ty).1.len();
        for block in function.blocks() {
            block_numbers.push(next);
            next += 1;
            for instruction in &function.instructions[function.block_range(block)] {
                result_numbers.push(next);
                next += usize::from(instruction.ty != TypeId::VOID);
            }
        }
        FunctionText { module, function, block_numbers, result_numbers }
    }

    pub fn body(&self, metadata: &mut MetadataText) -> String {
        let predecessors = self.function.predecessors();
        let mut text = String::new();
        for block in self.function.blocks() {
            if block.0 > 0 {
                let label = format!("; <label>:{}", self.block_numbers[block.index()]);
                let sources = join(predecessors[block.index()].iter().rev().map(|&source| self.block(source)), ", ");
                text += &format!("\n{label:50}; preds = {sources}\n");
            }
            for index in self.function.block_range(block) {
                let id = InstructionId::new(index);
                text +=
                    &format!("  {}{}\n", self.instruction(id, metadata), self.trailer(&self.function[id], metadata));
            }
        }
        text
    }

    /// What follows an instruction on its line: its metadata, then comments.
    fn trailer(&self, instruction: &Instruction, metadata: &mut MetadataText) -> String {
        let location = self.module.debug_location(instruction);
        let mut text = location.map(|location| format!(", !dbg {}", metadata.location(location))).unwrap_or_default();
        for (kind, node) in &instruction.attachments {
            text += &format!(", !{kind} {}", metadata.reference(*node));
        }
        if let Opcode::Debug { variable, expression, .. } = instruction.opcode {
            let name = self.module.debug_name(variable).unwrap_or_default();
            text += &format!(" ; var:\"{}\" {}", name.escape_debug(), metadata.body(expression));
            let function = location.and_then(|location| self.module.debug_name(location.scope));
            text.extend(function.map(|function| format!(" func:\"{}\"", function.escape_debug())));
        } else if let Some(location) = location.filter(|location| location.line != 0) {
            text += &format!(" ; line:{} col:{}", location.line, location.column);
        }
        if let Some((op, operands)) = self.module.as_op(instruction) {
            text += &format!("  ; {}({})", op.name(), op.operand_names().join(","));
            if op == Op::AnnotateHandle
                && let Some(comment) = handle_comment(self.module, operands[1])
            {
                text += &format!("  resource: {comment}");
            }
        }
        text
    }

    fn block(&self, block: BlockId) -> String {
        format!("%{}", self.block_numbers[block.index()])
    }

    fn value(&self, value: Value) -> String {
        match value {
            Value::Argument(index) => format!("%{index}"),
            Value::Instruction(id) => format!("%{}", self.result_numbers[id.index()]),
            _ => self.module.constant_text(value),
        }
    }

    fn typed(&self, value: Value) -> String {
        format!("{} {}", self.module.type_text(self.module.type_of(self.function, value)), self.value(value))
    }

    pub fn instruction(&self, id: InstructionId, metadata: &mut MetadataText) -> String {
        let instruction = &self.function[id];
        match instruction.ty {
            TypeId::VOID => self.operation(instruction, metadata),
            _ => format!("{} = {}", self.value(Value::Instruction(id)), self.operation(instruction, metadata)),
        }
    }

    fn operation(&self, instruction: &Instruction, metadata: &mut MetadataText) -> String {
        let module = self.module;
        let operands = &instruction.operands;
        let ty = module.type_text(instruction.ty);
        let all = join(operands.iter().map(|&operand| self.typed(operand)), ", ");
        let pair = || format!("{}, {}", self.typed(operands[0]), self.value(operands[1]));
        let label = |block| format!("label {}", self.block(block));
        match instruction.opcode {
            Opcode::Binary { op, flags } if module.types.is_float(instruction.ty) => {
                let stem = op.text().strip_prefix('s').filter(|_| op != BinaryOp::Sub).unwrap_or(op.text());
                format!("f{stem}{} {}", fast_math(flags), pair())
            }
            Opcode::Binary { op, flags } => {
                let wraps = matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl);
                format!(
                    "{}{} {}",
                    op.text(),
                    flag_words(flags, if wraps { &["nuw", "nsw"] } else { &["exact"] }),
                    pair()
                )
            }
            Opcode::Compare { predicate, flags } => {
                let family = if predicate <= Predicate::FTrue { "fcmp" } else { "icmp" };
                format!("{family}{} {} {}", fast_math(flags), predicate.text(), pair())
            }
            Opcode::Cast(op) => format!("{} {all} to {ty}", op.text()),
            Opcode::Select => format!("select {all}"),
            Opcode::ExtractValue(index) => format!("extractvalue {all}, {index}"),
            Opcode::InsertValue(index) => format!("insertvalue {all}, {index}"),
            Opcode::ExtractElement => format!("extractelement {all}"),
            Opcode::InsertElement => format!("insertelement {all}"),
            Opcode::ShuffleVector => format!("shufflevector {all}"),
            Opcode::Alloca { align: bytes } => {
                let count = if module.as_int(operands[0]) == Some(1) { String::new() } else { format!(", {all}") };
                format!("alloca {}{count}{}", module.pointee_text(instruction.ty), align(bytes))
            }
            Opcode::GetElementPtr { in_bounds } => {
                let pointee = module.pointee_text(module.type_of(self.function, operands[0]));
                format!("getelementptr{} {pointee}, {all}", when(in_bounds, " inbounds"))
            }
            Opcode::Load { align: bytes, volatile } => {
                format!("load{} {ty}, {all}{}", when(volatile, " volatile"), align(bytes))
            }
            Opcode::Store { align: bytes, volatile } => {
                let pointer = self.typed(operands[0]);
                let value = self.typed(operands[1]);
                format!("store{} {value}, {pointer}{}", when(volatile, " volatile"), align(bytes))
            }
            Opcode::Atomic(op) => format!("atomicrmw {} {all} seq_cst", op.text()),
            Opcode::CompareExchange => format!("cmpxchg {all} seq_cst seq_cst"),
            Opcode::Call(callee) => format!("call {ty} {}({all})", self.value(Value::Function(callee))),
            Opcode::Debug { callee, offset, variable, expression } => format!(
                "call {ty} {}(metadata {}, {}metadata {}, metadata {})",
                self.value(Value::Function(callee)),
                if operands.is_empty() { "!{}" } else { &all },
                offset.map(|offset| self.typed(Value::Constant(offset)) + ", ").unwrap_or_default(),
                metadata.reference(variable),
                metadata.reference(expression),
            ),
            Opcode::Phi(ref blocks) => {
                let entry = |(&value, &block)| format!("[ {}, {} ]", self.value(value), self.block(block));
                format!("phi {ty} {}", join(operands.iter().zip(blocks).map(entry), ", "))
            }
            Opcode::Jump(target) => format!("br {}", label(target)),
            Opcode::Branch([if_true, if_false]) => format!("br {all}, {}, {}", label(if_true), label(if_false)),
            Opcode::Switch { default, ref cases } => {
                let case =
                    |&(value, target)| format!("    {}, {}\n", self.typed(Value::Constant(value)), label(target));
                format!("switch {all}, {} [\n{}  ]", label(default), cases.iter().map(case).collect::<String>())
            }
            Opcode::Return if operands.is_empty() => "ret void".into(),
            Opcode::Return => format!("ret {all}"),
            Opcode::Unreachable => "unreachable".into(),
        }
    }
}
