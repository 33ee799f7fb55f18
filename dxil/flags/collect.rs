//! The flags that one function's own instructions set.
//!
//! The validator computes the same flags and demands equality, so its oddities are kept: vector types
//! do not count as doubles or 16-bit values, and only the last sample decides the comparison flag.

use super::ShaderFlags as Flags;
use crate::analysis::{Barrier, Directory, Handle};
use crate::ir::{BinaryOp, CastOp, Function, Instruction, Opcode, TypeId, Value, address_space};
use crate::op::{Role, Traits};
use crate::program::{Entry, ResourceClass, ResourceProperties, SemanticKind};
use crate::{Module, Op, Program, Stage};

pub(super) fn of_function(
    module: &Module,
    program: &Program,
    directory: &Directory,
    function: &Function,
    entry: Option<&Entry>,
) -> Flags {
    let mut collector = Collector { module, program, directory, function, flags: Flags::empty(), uses_uav: false };
    for instruction in &function.instructions {
        collector.instruction(instruction);
    }
    collector.finish(entry)
}

struct Collector<'a> {
    module: &'a Module,
    program: &'a Program,
    directory: &'a Directory,
    function: &'a Function,
    flags: Flags,
    uses_uav: bool,
}

impl Collector<'_> {
    fn add_if(&mut self, condition: bool, flags: Flags) {
        if condition {
            self.flags |= flags;
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let op = self.module.as_op(instruction);
        let is_call = matches!(instruction.opcode, Opcode::Call(_) | Opcode::Debug { .. });
        // The flags must equal those that the validator computes, and it passes over the types of these.
        let is_plain_call = is_call && op.is_none();
        if is_plain_call || matches!(instruction.opcode, Opcode::ExtractElement | Opcode::InsertElement) {
            return;
        }
        let operand_types = instruction.operands.iter().map(|&operand| self.module.type_of(self.function, operand));
        let of_types = operand_types.fold(self.of_type(instruction.ty), |flags, ty| flags | self.of_type(ty));
        self.flags |= of_types;
        match instruction.opcode {
            // On doubles, `SDiv` is `fdiv`.
            Opcode::Binary { op: BinaryOp::SDiv, .. }
            | Opcode::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi) => {
                self.add_if(of_types.contains(Flags::DOUBLES), Flags::DOUBLE_EXTENSIONS);
            }
            // Atomics on resources are operations, so these are on `groupshared` memory.
            Opcode::Atomic(_) | Opcode::CompareExchange => {
                self.add_if(of_types.contains(Flags::INT64), Flags::ATOMIC64_ON_GROUP_SHARED);
            }
            _ => {}
        }
        if let Some((op, operands)) = op {
            self.operation(instruction, op, operands, of_types);
        }
    }

    fn of_type(&self, ty: TypeId) -> Flags {
        match ty {
            TypeId::F32 | TypeId::I32 | TypeId::I1 => Flags::empty(),
            TypeId::F64 => Flags::DOUBLES,
            TypeId::I64 => Flags::INT64,
            TypeId::F16 | TypeId::I16 => Flags::LOW_PRECISION,
            _ => match self.module.types.pointee(ty) {
                Some((_, address_space::GROUP_SHARED)) => Flags::REQUIRES_GROUP,
                _ => Flags::empty(),
            },
        }
    }

    fn operation(&mut self, instruction: &Instruction, op: Op, operands: &[Value], of_types: Flags) {
        self.add_if(op.traits().contains(Traits::WAVE), Flags::WAVE_OPS);
        self.add_if(op.traits().contains(Traits::FEEDBACK), Flags::SAMPLER_FEEDBACK);
        match op {
            Op::CheckAccessFullyMapped => self.flags |= Flags::TILED_RESOURCES,
            Op::Msad => self.flags |= Flags::MSAD,
            Op::Fma => self.add_if(of_types.contains(Flags::DOUBLES), Flags::DOUBLE_EXTENSIONS),
            Op::InnerCoverage => self.flags |= Flags::INNER_COVERAGE,
            Op::ViewID => self.flags |= Flags::VIEW_ID,
            Op::AttributeAtVertex => self.flags |= Flags::BARYCENTRICS,
            Op::AllocateRayQuery | Op::AllocateRayQuery2 | Op::GeometryIndex => {
                self.flags |= Flags::RAYTRACING_TIER_1_1
            }
            Op::StartVertexLocation | Op::StartInstanceLocation => self.flags |= Flags::EXTENDED_COMMAND_INFO,
            Op::TextureStoreSample => self.flags |= Flags::WRITABLE_MSAA_TEXTURES | Flags::ADVANCED_TEXTURE_OPS,
            Op::SampleCmpLevel | Op::TextureGatherRaw => self.flags |= Flags::ADVANCED_TEXTURE_OPS,
            Op::DerivFineX | Op::DerivFineY | Op::DerivCoarseX | Op::DerivCoarseY | Op::CalculateLOD => {
                self.flags |= Flags::USES_DERIVATIVES;
            }
            Op::TextureLoad => {
                self.texel_offsets(op, operands);
                self.typed_load(operands[0]);
            }
            Op::BufferLoad => self.typed_load(operands[0]),
            Op::SampleLevel | Op::SampleCmpLevelZero => self.texel_offsets(op, operands),
            Op::SampleGrad | Op::SampleCmpGrad => self.clamped_sample(op, operands),
            Op::Sample | Op::SampleBias | Op::SampleCmp | Op::SampleCmpBias => {
                self.clamped_sample(op, operands);
                self.flags |= Flags::USES_DERIVATIVES;
            }
            Op::AtomicBinOp | Op::AtomicCompareExchange if of_types.contains(Flags::INT64) => {
                let handle = self.handle(operands[0]);
                let is_typed = handle.properties.is_some_and(|properties| properties.kind.is_typed());
                self.add_if(is_typed, Flags::ATOMIC64_ON_TYPED_RESOURCE);
                self.add_if(handle.atomic64_target().is_none(), Flags::ATOMIC64_ON_HEAP_RESOURCE);
            }
            Op::CreateHandleFromHeap => match self.module.as_int(operands[1]) {
                Some(0) => self.flags |= Flags::RESOURCE_HEAP_INDEXING,
                _ => self.flags |= Flags::SAMPLER_HEAP_INDEXING,
            },
            Op::CreateHandle | Op::CreateHandleForLib | Op::AnnotateHandle => {
                if let Some(uav) =
                    uav_of(Handle::made_by(self.module, self.program, self.directory, self.function, instruction))
                {
                    self.uses_uav = true;
                    let counts = uav.kind.is_multisampled() && self.program.validator.at_least(8);
                    self.add_if(counts, Flags::WRITABLE_MSAA_TEXTURES);
                }
            }
            _ => {
                let needs_group = Barrier::of(self.module, op, operands).is_some_and(|barrier| barrier.needs_group);
                self.add_if(needs_group, Flags::REQUIRES_GROUP);
            }
        }
    }

    fn handle(&self, value: Value) -> Handle {
        Handle::of(self.module, self.program, self.directory, self.function, value)
    }

    fn texel_offsets(&mut self, op: Op, operands: &[Value]) {
        let offsets = op.operands_in(Role::TexelOffset, operands);
        let varies = offsets.iter().any(|offset| !matches!(offset, Value::Constant(_)));
        self.add_if(varies, Flags::ADVANCED_TEXTURE_OPS);
    }

    fn typed_load(&mut self, handle: Value) {
        if let Some(uav) = uav_of(self.handle(handle)) {
            let is_wide = uav.kind.is_typed() && uav.component_count > 1;
            // Validator 1.0 counts every load from a UAV.
            self.add_if(is_wide || !self.program.validator.at_least(1), Flags::TYPED_UAV_LOAD_FORMATS);
        }
    }

    fn clamped_sample(&mut self, op: Op, operands: &[Value]) {
        self.texel_offsets(op, operands);
        let clamp = operands[operands.len() - 1];
        let clamps = !self.module.is_undef(clamp) && self.module.as_float(clamp) != Some(0.0);
        self.add_if(clamps && self.program.validator.at_least(8), Flags::TILED_RESOURCES);
        self.flags.set(Flags::SAMPLE_CMP_GRADIENT_OR_BIAS, matches!(op, Op::SampleCmpGrad | Op::SampleCmpBias));
    }

    fn signatures(&mut self, entry: &Entry) {
        let stage = entry.stage();
        let tessellates = matches!(stage, Stage::Hull | Stage::Domain);
        // Validators before 1.4 overlook the inputs of the tessellation stages.
        let reads_early = if tessellates { self.program.validator.at_least(4) } else { stage == Stage::Geometry };
        let writes_early = stage == Stage::Vertex || tessellates;
        let inputs = entry.signatures.input.iter().map(|element| (element.kind, true));
        for (kind, is_input) in inputs.chain(entry.signatures.output.iter().map(|element| (element.kind, false))) {
            let is_pixel_output = stage == Stage::Pixel && !is_input;
            match kind {
                SemanticKind::ViewportArrayIndex | SemanticKind::RenderTargetArrayIndex => {
                    self.add_if(if is_input { reads_early } else { writes_early }, Flags::VIEWPORT_AND_RT_ARRAY_INDEX);
                }
                SemanticKind::ShadingRate => self.flags |= Flags::SHADING_RATE,
                SemanticKind::Barycentrics => self.add_if(is_input, Flags::BARYCENTRICS),
                SemanticKind::StencilRef => self.add_if(is_pixel_output, Flags::STENCIL_REF),
                SemanticKind::InnerCoverage => self.add_if(is_pixel_output, Flags::INNER_COVERAGE),
                _ => {}
            }
        }
        let in_mesh_pipeline = matches!(stage, Stage::Mesh | Stage::Amplification);
        let is_recorded = self.program.validator.at_least(8) || !self.program.model.is_library();
        let uses_derivatives = self.flags.contains(Flags::USES_DERIVATIVES);
        self.add_if(uses_derivatives && in_mesh_pipeline && is_recorded, Flags::DERIVATIVES_IN_MESH_SHADERS);
    }

    fn finish(mut self, entry: Option<&Entry>) -> Flags {
        let Program { model, validator, options, resources, .. } = self.program;
        if let Some(entry) = entry {
            self.signatures(entry);
        }
        // Before 1.8, each function answers for all the UAVs of its module.
        if !validator.at_least(8) {
            let uavs = &resources[ResourceClass::Uav];
            self.uses_uav |= !uavs.is_empty();
            self.add_if(uavs.iter().any(|uav| uav.properties.kind.is_multisampled()), Flags::WRITABLE_MSAA_TEXTURES);
        }
        let first_known_to = [
            (6, Flags::BARYCENTRICS),
            (8, Flags::USES_DERIVATIVES | Flags::REQUIRES_GROUP),
            (9, Flags::SAMPLER_FEEDBACK),
        ];
        for (minor, flags) in first_known_to {
            if !validator.at_least(minor) {
                self.flags.remove(flags);
            }
        }
        self.add_if(options.native_16bit, Flags::NATIVE_LOW_PRECISION);
        self.add_if(options.disable_optimizations, Flags::DISABLE_OPTIMIZATIONS);
        self.add_if(options.all_resources_bound, Flags::ALL_RESOURCES_BOUND);
        self.add_if(model.at_least(7) && self.uses_uav && !options.resources_may_alias, Flags::RESOURCES_DO_NOT_ALIAS);
        self.flags
    }
}

fn uav_of(handle: Handle) -> Option<ResourceProperties> {
    handle.properties.filter(|properties| properties.class == ResourceClass::Uav)
}
