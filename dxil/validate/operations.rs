//! The rules for calls of DXIL operations, but for those on resources and signatures.

use rustc_hash::FxHashSet;

use super::body::Body;
use super::{Place, Rule};
use crate::analysis::Barrier;
use crate::analysis::barrier::{
    ALL_MEMORY, ALL_SEMANTICS, GROUP_SHARED_FENCE, REORDER_SCOPE, UAV_FENCE_GLOBAL, UAV_FENCE_GROUP,
};
use crate::ir::{FunctionId, Instruction, InstructionId, Opcode, TypeId, Value};
use crate::op::{Slot, Stages};
use crate::program::limits::MAX_MESH_PAYLOAD_SIZE;
use crate::program::{NodeLaunch, StageProperties};
use crate::{Module, Op, Stage};

const RAY_FLAG_FORCE_OMM_2_STATE: u64 = 0x400;
const RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS: u64 = 1;

/// Compares the declarations of operations with the table, once each.
pub(super) struct Declarations {
    /// It has the module's types, and takes those that the table adds.
    scratch: Module,
    accepted: FxHashSet<(FunctionId, Op)>,
}

impl Declarations {
    pub fn new(module: &Module) -> Self {
        let mut scratch = Module::new(module.native_16_bit);
        scratch.types = module.types.clone();
        Self { scratch, accepted: FxHashSet::default() }
    }

    fn check(&mut self, module: &Module, callee: FunctionId, op: Op) -> Result<(), Rule> {
        if self.accepted.contains(&(callee, op)) {
            return Ok(());
        }
        let (result, parameters) = module.types.signature(module[callee].ty);
        let overload = op.overload_of(&module.types, result, parameters.iter().skip(1).copied());
        if !op.accepts(&module.types, overload) {
            return Err(Rule::Oload);
        }
        let slots = [op.result(), Slot::I32].into_iter().chain(op.operands().iter().copied());
        if !slots.map(|slot| self.scratch.slot_type(slot, overload)).eq(module.types[module[callee].ty].parts()) {
            return Err(Rule::CallOload);
        }
        if module[callee].name != op.function_name(&module.types, overload) {
            return Err(Rule::IllegalDXILOpFunction);
        }
        self.accepted.insert((callee, op));
        Ok(())
    }
}

impl Body<'_> {
    pub fn check_operation(&mut self, position: InstructionId, callee: FunctionId, call: &Instruction) {
        let module = self.module;
        let model = self.program.model;
        let Some(code) = call.operands.first().and_then(|&code| module.as_int(code)) else {
            return self.report.fail(Rule::OpConst, "the opcode");
        };
        let Some(op) = Op::from_code(code as u32) else { return self.report.fail(Rule::IllegalDXILOpCode, code) };
        if let Err(rule) = self.shared.declarations.check(module, callee, op) {
            return self.report.fail(rule, format_args!("{} as {}", op.name(), module[callee].name));
        }
        if !model.at_least(op.minor_model()) {
            return self
                .report
                .fail(Rule::Opcode, format_args!("{} needs shader model 6.{}", op.name(), op.minor_model()));
        }
        if !op.stages().has(self.stage) {
            return self.report.fail(Rule::Opcode, format_args!("{} in a {} shader", op.name(), self.stage.name()));
        }
        let operands = &call.operands[1..];
        self.check_objects(op, operands);
        self.check_resource_access(op, operands, call.ty);
        self.check_stage_access(op, operands);
        self.check_particulars(position, op, operands, call.ty);
    }

    /// The value of an operand that must be a constant below `limit`.
    pub fn constant_below(&mut self, operand: Value, limit: u64, name: &str) -> Option<u64> {
        let Some(value) = self.module.as_int(operand) else {
            self.report.fail(Rule::OpConst, name);
            return None;
        };
        self.report.require_of(value < limit, Rule::OperandRange, format_args!("{name} is {value}, of {limit}"));
        (value < limit).then_some(value)
    }

    fn check_objects(&mut self, op: Op, operands: &[Value]) {
        if matches!(op, Op::AnnotateHandle | Op::AnnotateNodeHandle | Op::AnnotateNodeRecordHandle) {
            return;
        }
        for (slot, &operand) in op.operands().iter().zip(operands) {
            let is_constant = matches!(operand, Value::Constant(_));
            match slot {
                Slot::Handle | Slot::NodeHandle | Slot::NodeRecordHandle if is_constant => {
                    self.report.fail(Rule::NoReadingUninitialized, "");
                }
                Slot::Handle => self.report.require(self.resource(operand).is_some(), Rule::HandleNotFromCreateHandle),
                Slot::HitObject => self.report.require(!self.module.is_undef(operand), Rule::UndefHitObject),
                _ => {}
            }
        }
    }

    fn check_particulars(&mut self, position: InstructionId, op: Op, operands: &[Value], result: TypeId) {
        use Op::*;
        let module = self.module;
        let is_finite = || !module.as_float(operands[0]).is_some_and(f64::is_infinite);
        match op {
            Asin => self.report.require(is_finite(), Rule::NoIndefiniteAsin),
            Acos => self.report.require(is_finite(), Rule::NoIndefiniteAcos),
            Log => self.report.require(is_finite(), Rule::NoIndefiniteLog),
            DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY => {
                self.report.require(is_finite(), Rule::NoIndefiniteDsxy)
            }
            IsNaN | IsInf | IsFinite | IsNormal => {
                let is_half = module.types.scalar(self.type_of(operands[0])) == TypeId::F16;
                self.report.require(!is_half || self.program.model.at_least(9), Rule::IsSpecialFloat);
            }
            Barrier => self.check_barrier_mode(operands[0]),
            BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => self.check_barrier(op, operands),
            ThreadId | GroupId => self.check_launch(op, &[NodeLaunch::Broadcasting]),
            ThreadIdInGroup | FlattenedThreadIdInGroup => {
                self.check_launch(op, &[NodeLaunch::Broadcasting, NodeLaunch::Coalescing])
            }
            AllocateRayQuery => {
                self.report.require(module.as_int(operands[0]).is_some(), Rule::AllocateRayQueryFlagsAreConst)
            }
            AllocateRayQuery2 => match module.as_int(operands[0]).zip(module.as_int(operands[1])) {
                Some((ray, query)) => self.report.require(
                    ray & RAY_FLAG_FORCE_OMM_2_STATE == 0 || query & RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS != 0,
                    Rule::AllowOpacityMicromapsExpectedGivenForceOMM2State,
                ),
                None => self.report.fail(Rule::AllocateRayQuery2FlagsAreConst, ""),
            },
            SetMeshOutputCounts => self.check_single(op, position, Rule::MultipleSetMeshOutputCounts),
            GetMeshPayload => {
                self.check_single(op, position, Rule::MultipleGetMeshPayload);
                self.check_payload(result, Rule::MeshShaderPayloadSize, Rule::MeshShaderPayloadSizeDeclared);
            }
            DispatchMesh => {
                self.check_single(op, position, Rule::NotOnceDispatchMesh);
                let too_large = Rule::AmplificationShaderPayloadSize;
                let undeclared = Rule::AmplificationShaderPayloadSizeDeclared;
                self.check_payload(self.type_of(operands[3]), too_large, undeclared);
            }
            OutputComplete => self.completions.entry(operands[0]).or_default().push(position),
            _ if (HitObject_TraceRay..=HitObject_Attributes).contains(&op) => self.check_hit_object(op, operands),
            _ => {}
        }
    }

    fn check_hit_object(&mut self, op: Op, operands: &[Value]) {
        let module = self.module;
        match (op, op.class_name()) {
            (Op::MaybeReorderThread, _) => {
                let hint = operands[1];
                let hint_bits = operands[2];
                let uses_hint = module.as_int(hint_bits).is_some_and(|bits| bits != 0);
                let lacks_hint = uses_hint && module.is_undef(hint);
                let is_defined = !module.is_undef(hint_bits) && !lacks_hint;
                return self.report.require(is_defined, Rule::MayReorderThreadUndefCoherenceHintParam);
            }
            (Op::HitObject_LoadLocalRootTableConstant, _) => {
                self.report.require(module.as_int(operands[1]).unwrap_or(0).is_multiple_of(4), Rule::ParamMultiple);
            }
            (Op::HitObject_MakeMiss, _) => {
                let is_defined = !operands[..2].iter().any(|&operand| module.is_undef(operand));
                return self.report.require(is_defined, Rule::NoReadingUninitialized);
            }
            (_, "hitObject_StateVector") => _ = self.constant_below(operands[1], 3, "the component"),
            (_, "hitObject_StateMatrix") => {
                self.constant_below(operands[1], 3, "the row");
                self.constant_below(operands[2], 4, "the column");
            }
            _ => {}
        }
        let mut data = op.operands().iter().zip(operands).filter(|(slot, _)| **slot != Slot::HitObject);
        self.report.require(!data.any(|(_, &operand)| module.is_undef(operand)), Rule::NoReadingUninitialized);
    }

    fn check_barrier_mode(&mut self, mode: Value) {
        let Some(mode) = self.constant_below(mode, u64::MAX, "the barrier's mode") else { return };
        if self.stage.has_thread_groups() || self.stage == Stage::Library {
            const UAV_FENCES: u64 = UAV_FENCE_GLOBAL | UAV_FENCE_GROUP;
            self.report.require(mode & UAV_FENCES != UAV_FENCES, Rule::BarrierModeUselessUGroup);
            self.report.require(mode & (UAV_FENCES | GROUP_SHARED_FENCE) != 0, Rule::BarrierModeNoMemory);
        } else {
            self.report.require(mode == UAV_FENCE_GLOBAL, Rule::BarrierModeForNonCS);
        }
    }

    fn check_barrier(&mut self, op: Op, operands: &[Value]) {
        let semantics =
            (operands[1], if self.program.model.at_least(9) { ALL_SEMANTICS } else { ALL_SEMANTICS & !REORDER_SCOPE });
        let memory = (op == Op::BarrierByMemoryType).then_some((operands[0], ALL_MEMORY));
        for (flags, known) in memory.into_iter().chain([semantics]) {
            match self.module.as_int(flags) {
                Some(flags) => self.report.require(flags & !known == 0, Rule::BarrierFlagInvalid),
                None => self.report.fail(Rule::BarrierNonConstantFlagArgument, ""),
            }
        }
        if let Some(barrier) = Barrier::of(self.module, op, operands).filter(|_| self.stage != Stage::Library) {
            let needs_node = barrier.stages == Stages::NODE | Stages::LIBRARY;
            self.report.require(!needs_node || self.stage == Stage::Node, Rule::BarrierRequiresNode);
            self.report.require(!barrier.needs_group || self.stage.has_thread_groups(), Rule::BarrierModeForNonCS);
        }
    }

    fn check_launch(&mut self, op: Op, launches: &[NodeLaunch]) {
        if let Some(StageProperties::Node(node)) = self.entry().map(|entry| &entry.properties) {
            self.report.require_of(launches.contains(&node.launch), Rule::SVConflictingLaunchMode, op.name());
        }
    }

    fn single_call(&self, op: Op) -> Option<InstructionId> {
        self.single_calls.iter().find(|call| call.0 == op).map(|call| call.1)
    }

    fn check_single(&mut self, op: Op, position: InstructionId, rule: Rule) {
        match self.single_call(op) {
            Some(_) => self.report.fail(rule, ""),
            None => self.single_calls.push((op, position)),
        }
    }

    fn check_payload(&mut self, pointer: TypeId, too_large: Rule, undeclared: Rule) {
        let size = self.module.types.pointee(pointer).map_or(0, |(payload, _)| self.module.size_of(payload));
        let declared = match self.entry().map(|entry| &entry.properties) {
            Some(StageProperties::Mesh(mesh)) => mesh.payload_size,
            Some(&StageProperties::Amplification { payload_size, .. }) => payload_size,
            _ => return,
        };
        self.report.limit(size.max(declared.into()), MAX_MESH_PAYLOAD_SIZE.into(), too_large);
        self.report.limit(size, declared.into(), undeclared);
    }

    /// Checks the calls that must come before others, or on every path.
    pub fn check_order_of_calls(&mut self, id: FunctionId) {
        let function = self.function;
        let flow = self.flow;
        if self.stage == Stage::Amplification && self.entry().is_some() {
            let dispatch = self.single_call(Op::DispatchMesh);
            self.report.place = dispatch.map_or(Place::Function(id), |call| Place::Instruction(id, call));
            let can_avoid = |call| flow.can_leave(function, Some(function.block_of(call)))[0];
            self.report.require(dispatch.is_some(), Rule::NotOnceDispatchMesh);
            self.report.require(!dispatch.is_some_and(can_avoid), Rule::NonDominatingDispatchMesh);
        }
        if self.stage != Stage::Mesh && self.completions.is_empty() {
            return;
        }
        let counts = self.single_call(Op::SetMeshOutputCounts);
        for (position, call) in function.iter().filter(|(_, call)| matches!(call.opcode, Opcode::Call(_))) {
            self.report.place = Place::Instruction(id, position);
            let comes_first = |&other: &InstructionId| flow.precedes(function, other, position);
            if let Some((Op::StoreVertexOutput | Op::StorePrimitiveOutput | Op::EmitIndices, _)) =
                self.module.as_op(call)
            {
                self.report.require(counts.is_some(), Rule::MissingSetMeshOutputCounts);
                // Within a block, Microsoft's validator takes either order.
                let is_set =
                    counts.is_none_or(|counts| flow.dominates(function.block_of(counts), function.block_of(position)));
                self.report.require(is_set, Rule::NonDominatingSetMeshOutputCounts);
            }
            let mut completions = call.operands.iter().filter_map(|record| self.completions.get(record)).flatten();
            self.report.require(!completions.any(comes_first), Rule::NodeRecordHandleUseAfterComplete);
        }
    }
}
