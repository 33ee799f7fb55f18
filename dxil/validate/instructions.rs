//! The rules for plain instructions and their metadata.

use super::Rule;
use super::body::Body;
use crate::analysis::pointer_root;
use crate::ir::{BinaryOp, CastOp, Instruction, InstructionId, MetadataId, Opcode, Type, TypeId, Value};
use crate::ir::{address_space, attachment};
use crate::op::Effect;
use crate::{Op, Stage};

/// The address space that every other may be cast to and from.
const GENERIC_SPACE: u32 = 4;

/// LLVM's own kinds of metadata, which drivers ignore.
const IGNORED_ATTACHMENTS: [&str; 4] = ["tbaa", "range", "noalias", "alias.scope"];

const BRANCH: u64 = 1;
const FLATTEN: u64 = 2;
const FORCE_CASE: u64 = 5;

impl Body<'_> {
    pub fn check_instruction(&mut self, position: InstructionId, instruction: &Instruction) {
        instruction.attachments.iter().for_each(|(kind, node)| self.check_attachment(instruction, kind, *node));
        match instruction.opcode {
            Opcode::Call(callee) if self.module[callee].is_operation() => {
                return self.check_operation(position, callee, instruction);
            }
            Opcode::Call(_) | Opcode::Debug { .. } => return,
            _ => {}
        }
        let is_allowed = self.is_allowed(position, instruction);
        self.report.require(is_allowed, Rule::Allowed);
        self.check_operands(instruction);
        self.check_meaning(instruction);
        if let Some((_, address_space::GROUP_SHARED)) = self.module.types.pointee(instruction.ty) {
            let root = pointer_root(self.module, self.function, Value::Instruction(position));
            self.report.require(matches!(root, Value::Global(_)), Rule::FailToResloveTGSMPointer);
        }
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.function, value)
    }

    fn is_allowed(&self, position: InstructionId, instruction: &Instruction) -> bool {
        let model = self.program.model;
        let is_lenient = matches!(model.stage, Stage::Library | Stage::Mesh | Stage::Amplification);
        match instruction.opcode {
            Opcode::Cast(CastOp::PtrToInt | CastOp::IntToPtr) | Opcode::InsertValue(_) => false,
            Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector => is_lenient || model.at_least(9),
            Opcode::Unreachable => {
                let previous = self.function.instructions[..position.index()].last();
                let previous = previous.and_then(|call| self.module.as_op(call));
                is_lenient && previous.is_some_and(|(op, _)| op.effect() == Effect::NoReturn)
            }
            _ => true,
        }
    }

    fn check_operands(&mut self, instruction: &Instruction) {
        let module = self.module;
        for (index, &operand) in instruction.operands.iter().enumerate() {
            if let Some(constant) = module.as_constant(operand) {
                let may_be_undefined = matches!(
                    (&instruction.opcode, index),
                    (Opcode::Phi(_), _)
                        | (Opcode::InsertElement, 0)
                        | (Opcode::ShuffleVector | Opcode::Store { .. }, 1)
                );
                let is_address = module.types.pointee(constant.ty).is_some();
                let has_undefined_index =
                    is_address && constant.kind.operands().iter().any(|&part| module.is_undef(part));
                let is_undefined = has_undefined_index || (module.is_undef(operand) && !may_be_undefined);
                self.report.require(!is_undefined, Rule::NoReadingUninitialized);
                self.check_width(constant.ty);
            }
        }
        self.check_width(instruction.ty);
    }

    fn check_width(&mut self, ty: TypeId) {
        if let Type::Int(bits) = self.module.types[ty] {
            self.report.require(matches!(bits, 1 | 16 | 32 | 64), if bits == 8 { Rule::I8 } else { Rule::IntWidth });
        }
    }

    fn check_meaning(&mut self, instruction: &Instruction) {
        let module = self.module;
        let operands = &instruction.operands;
        let pointee = |ty| module.types.pointee(ty).unwrap_or((ty, 0));
        match instruction.opcode {
            Opcode::Binary { op: op @ (BinaryOp::SDiv | BinaryOp::UDiv), .. } => {
                let rule = if op == BinaryOp::SDiv { Rule::NoIDivByZero } else { Rule::NoUDivByZero };
                self.report.require(module.as_int(operands[1]) != Some(0), rule);
            }
            Opcode::ExtractValue(index) => self.check_extraction(operands[0], index),
            Opcode::Alloca { .. } | Opcode::Load { .. } => {
                self.types.check_in_memory(pointee(instruction.ty).0, self.report)
            }
            Opcode::Store { .. } => self.types.check_in_memory(pointee(self.type_of(operands[1])).0, self.report),
            Opcode::GetElementPtr { .. } => {
                self.types.check_in_memory(pointee(instruction.ty).0, self.report);
                let is_in_bounds = self.is_in_bounds(operands).unwrap_or(true);
                self.report.require(is_in_bounds, Rule::InBoundsAccess);
            }
            Opcode::Cast(CastOp::Bitcast) => self.check_bitcast(self.type_of(operands[0]), instruction.ty),
            Opcode::Cast(CastOp::AddrSpaceCast) => {
                let spaces = [self.type_of(operands[0]), instruction.ty].map(|ty| pointee(ty).1);
                self.report.require(spaces.contains(&GENERIC_SPACE), Rule::NoGenericPtrAddrSpaceCast);
            }
            Opcode::Atomic(_) | Opcode::CompareExchange => {
                let (ty, space) = pointee(self.type_of(operands[0]));
                self.check_atomic_width(ty);
                let is_shared = [address_space::GROUP_SHARED, address_space::NODE_RECORD].contains(&space);
                self.report.require(is_shared, Rule::AtomicOpNonGroupsharedOrRecord);
                if let Value::Global(global) = pointer_root(module, self.function, operands[0]) {
                    self.report.require(!module[global].constant, Rule::AtomicConst);
                }
            }
            _ => {}
        }
    }

    pub fn check_atomic_width(&mut self, ty: TypeId) {
        let is_allowed = ty != TypeId::I64 || self.program.model.at_least(6);
        self.report.require_of(is_allowed, Rule::OpcodeInInvalidFunction, "64-bit atomics need shader model 6.6");
    }

    fn check_extraction(&mut self, aggregate: Value, index: u32) {
        let source = self.function.definition(aggregate);
        let is_exchange = source.is_some_and(|source| source.opcode == Opcode::CompareExchange);
        self.report.require(is_exchange || self.types.is_result(self.type_of(aggregate)), Rule::ExtractValue);
        if let Some((Op::GetDimensions, operands)) = source.and_then(|source| self.module.as_op(source)) {
            self.check_dimension(operands[0], index);
        }
    }

    /// Whether an address lies within what its base points to. `None` unless every index is a constant.
    fn is_in_bounds(&self, operands: &[Value]) -> Option<bool> {
        let module = self.module;
        let (root, _) = module.types.pointee(self.type_of(operands[0]))?;
        let size = |ty| i128::from(module.size_of(ty));
        let indices: smallvec::SmallVec<[i64; 4]> =
            operands[1..].iter().map(|&index| module.as_signed(index)).collect::<Option<_>>()?;
        let mut ty = root;
        let mut offset = i128::from(*indices.first()?).saturating_mul(size(root));
        for &index in &indices[1..] {
            let member = module.types.member(ty, index as usize)?;
            let step = match &module.types[ty] {
                Type::Struct { fields, .. } => fields[..index as usize].iter().map(|&field| size(field)).sum(),
                _ => i128::from(index).saturating_mul(size(member)),
            };
            ty = member;
            offset = offset.saturating_add(step);
        }
        // As for Microsoft's validator, it is the end that counts, so index -1 passes.
        Some((0..=size(root)).contains(&offset.saturating_add(size(ty))))
    }

    fn check_bitcast(&mut self, mut from: TypeId, mut to: TypeId) {
        let module = self.module;
        let model = self.program.model;
        if let Some(((source, _), (target, _))) = module.types.pointee(from).zip(module.types.pointee(to)) {
            // Markers of lifetime take such a pointer.
            if target == TypeId::I8 {
                return self.report.require(model.at_least(6), Rule::I8);
            }
            self.report.require(module.size_of(source) == module.size_of(target), Rule::PtrBitCast);
            [from, to] = [source, target].map(|ty| module.types.without_arrays(ty));
        }
        let is_struct = |ty| matches!(module.types[ty], Type::Struct { .. });
        let casts_struct = is_struct(from) || is_struct(to);
        self.report.require(model.is_library() || !casts_struct, Rule::StructBitCast);
        let is_narrow = [from, to].into_iter().any(|ty| self.is_min_precision(ty));
        self.report.require(!is_narrow, Rule::MinPrecisonBitCast);
    }

    fn is_min_precision(&self, ty: TypeId) -> bool {
        matches!(ty, TypeId::I16 | TypeId::F16) && !self.module.native_16_bit
    }

    fn check_attachment(&mut self, instruction: &Instruction, kind: &str, node: MetadataId) {
        let module = self.module;
        let operands = module.md_operands(node).unwrap_or_default();
        let numbers = || operands.iter().map(|operand| operand.and_then(|operand| module.md_as_int(operand)));
        match kind {
            attachment::PRECISE => {
                let is_narrow = instruction.operands.iter().any(|&it| self.is_min_precision(self.type_of(it)));
                self.report.require(!is_narrow || !numbers().eq([Some(1)]), Rule::MinPrecisionNotPrecise);
            }
            attachment::NON_UNIFORM => {
                let is_on_address = matches!(instruction.opcode, Opcode::GetElementPtr { .. });
                self.report.require_of(self.program.model.is_library(), Rule::Used, kind);
                self.report.require_of(is_on_address && numbers().eq([Some(1)]), Rule::WellFormed, kind);
            }
            attachment::CONTROL_FLOW_HINTS => {
                let has = |hint| numbers().skip(2).any(|number| number == Some(hint));
                let are_known = numbers().skip(2).all(|number| matches!(number, Some(BRANCH | FLATTEN | FORCE_CASE)));
                let is_switch = matches!(instruction.opcode, Opcode::Switch { .. });
                self.report.require(instruction.opcode.is_terminator(), Rule::ControlFlowHintNotOnControlFlow);
                self.report.require(are_known, Rule::InvalidControlFlowHint);
                self.report.require(!has(BRANCH) || !has(FLATTEN), Rule::BranchFlatten);
                self.report.require(!has(FORCE_CASE) || is_switch, Rule::ForceCaseOnSwitch);
            }
            attachment::LOOP => {
                let is_well_formed = match *operands {
                    [own] => own == Some(node),
                    [own, Some(hint)] => own == Some(node) && self.is_loop_hint(hint),
                    _ => false,
                };
                self.report.require_of(is_well_formed, Rule::WellFormed, kind);
            }
            _ => self.report.require_of(IGNORED_ATTACHMENTS.contains(&kind), Rule::Used, kind),
        }
    }

    fn is_loop_hint(&self, hint: MetadataId) -> bool {
        let Some([Some(first), rest @ ..]) = self.module.md_operands(hint) else { return false };
        match (self.module.md_as_str(*first), rest) {
            (Some("llvm.loop.unroll.full" | "llvm.loop.unroll.disable"), [] | [_]) => true,
            (Some("llvm.loop.unroll.count"), &[Some(count)]) => self.module.md_as_int(count).is_some(),
            // DXC nests one loop's node in another's.
            _ => *first == hint && rest.len() < 2,
        }
    }
}
