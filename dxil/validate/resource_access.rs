//! The rules for operations that create handles, and that read or write resources.

use super::Rule;
use super::body::Body;
use crate::Op;
use crate::analysis::Handle;
use crate::ir::{Opcode, TypeId, Value};
use crate::op::Role;
use crate::program::{ComponentType, Resource, ResourceClass, ResourceKind, ResourceProperties};
use ResourceKind::*;

/// How many dimensions a texture has, and how many of them an offset moves. An array has one more coordinate.
fn dimensions(kind: ResourceKind) -> (usize, usize) {
    match kind {
        Texture1D | Texture1DArray => (1, 1),
        Texture3D => (3, 3),
        TextureCube | TextureCubeArray => (3, 0),
        _ => (2, 2),
    }
}

fn coordinate_count(kind: ResourceKind) -> usize {
    dimensions(kind).0
        + usize::from(matches!(kind, Texture1DArray | Texture2DArray | Texture2DMsArray | TextureCubeArray))
}

fn is_cube(kind: ResourceKind) -> bool {
    matches!(kind, TextureCube | TextureCubeArray)
}

impl Body<'_> {
    /// What is known of the resource behind a handle that comes straight from its creation or annotation.
    pub fn resource(&self, handle: Value) -> Option<ResourceProperties> {
        let call = self.function.definition(handle)?;
        match self.module.as_op(call)? {
            (Op::AnnotateHandle, operands) => self.module.resource_properties(operands[1]),
            (Op::CreateHandle | Op::CreateHandleForLib, _) => {
                let (class, id) =
                    Handle::made_by(self.module, self.program, self.directory, self.function, call).resource?;
                Some(self.program.resources[class][id].properties)
            }
            _ => None,
        }
    }

    pub fn check_resource_access(&mut self, op: Op, operands: &[Value], result: TypeId) {
        use Op::*;
        match op {
            CreateHandle | CreateHandleFromBinding | CreateHandleForLib | AnnotateHandle => {
                self.check_creation(op, operands)
            }
            CheckAccessFullyMapped => self.check_status(operands[0]),
            _ if op.operands().first() == Some(&crate::op::Slot::Handle) => {
                if let Some(resource) = self.resource(operands[0]) {
                    self.check_use(op, operands, result, resource);
                }
            }
            _ => {}
        }
    }

    fn check_creation(&mut self, op: Op, operands: &[Value]) {
        let module = self.module;
        let model = self.program.model;
        let is_within =
            |index: Value, first: u64, last: u64| module.as_int(index).is_none_or(|it| (first..=last).contains(&it));
        let (is_available, is_in_range) = match op {
            Op::CreateHandle => {
                let class = module.as_int(operands[0]).and_then(|code| ResourceClass::from_code(code as u32));
                let resource = class
                    .zip(module.as_int(operands[1]))
                    .and_then(|(class, id)| self.program.resources[class].get(id as usize));
                let fits = resource.is_some_and(|Resource { binding, dimensions, .. }| {
                    // Only an array can have an index that is not a constant.
                    (!dimensions.is_empty() || module.as_int(operands[2]).is_some())
                        && is_within(operands[2], binding.register.into(), binding.last_register().into())
                });
                (!model.is_library() && !model.at_least(6), fits)
            }
            Op::CreateHandleFromBinding => {
                let range = module.member_as_int(operands[0], 0).zip(module.member_as_int(operands[0], 1));
                (true, range.is_some_and(|(first, last)| is_within(operands[1], first, last)))
            }
            Op::CreateHandleForLib => (model.is_library(), true),
            _ => {
                let properties = module.resource_properties(operands[1]);
                let is_reordered = properties.is_some_and(|properties| properties.reorder_coherent);
                self.report.require(!is_reordered || model.at_least(9), Rule::ReorderCoherentRequiresSM69);
                (true, properties.is_some())
            }
        };
        self.report.require_of(is_available, Rule::OpcodeInInvalidFunction, format_args!("{} in {model}", op.name()));
        self.report.require(is_in_range, Rule::OpConstRange);
    }

    fn check_status(&mut self, status: Value) {
        let types = &self.module.types;
        let is_status = self.function.definition(status).is_some_and(|extraction| match extraction.opcode {
            Opcode::ExtractValue(index) => {
                let result = self.type_of(extraction.operands[0]);
                types.name(result).is_some_and(|name| name.starts_with("dx.types.ResRet."))
                    && types.member(result, index as usize + 1).is_none()
            }
            _ => false,
        });
        self.report.require(is_status, Rule::CheckAccessFullyMapped);
    }

    fn check_use(&mut self, op: Op, operands: &[Value], result: TypeId, resource: ResourceProperties) {
        use Op::*;
        let module = self.module;
        let ResourceProperties { class, kind, .. } = resource;
        match op {
            Sample | SampleBias | SampleLevel | SampleGrad | SampleCmp | SampleCmpLevelZero | SampleCmpLevel
            | SampleCmpGrad | SampleCmpBias | TextureGather | TextureGatherCmp | CalculateLOD => {
                self.check_sampling(op, operands, resource);
            }
            TextureLoad => self.check_texture_load(operands, resource),
            TextureStore => {
                self.check_store(op, operands, resource);
                self.report.require(kind.is_texture() && !is_cube(kind), Rule::ResourceKindForTextureStore);
            }
            BufferLoad | RawBufferLoad | RawBufferVectorLoad => {
                self.report
                    .require(matches!(class, ResourceClass::Srv | ResourceClass::Uav), Rule::ResourceClassForLoad);
                self.check_buffer(op, operands, kind, module.types.member(result, 0).unwrap_or(result));
            }
            BufferStore | RawBufferStore | RawBufferVectorStore => {
                self.check_store(op, operands, resource);
                self.check_buffer(op, operands, kind, self.type_of(operands[3]));
            }
            CBufferLoad | CBufferLoadLegacy => {
                let scale = if op == CBufferLoad { 1 } else { 16 };
                let offset = module.as_signed(operands[1]).map_or(0, |index| (index as i32).wrapping_mul(scale));
                self.report.require(class == ResourceClass::ConstantBuffer, Rule::CBufferClassForCBufferHandle);
                self.report
                    .require(resource.size == 0 || i64::from(offset) < resource.size.into(), Rule::CBufferOutOfBound);
            }
            GetDimensions => {
                let is_buffer = matches!(kind, TypedBuffer | RawBuffer | StructuredBuffer | TextureBuffer);
                self.report.require(is_buffer || kind.is_texture(), Rule::ResourceKindForGetDim);
                self.report.require(!is_buffer || module.is_undef(operands[1]), Rule::MipLevelForGetDimension);
            }
            BufferUpdateCounter => self.check_counter(operands, resource),
            AtomicBinOp | AtomicCompareExchange => {
                self.check_atomic_width(result);
                self.report.require(class == ResourceClass::Uav, Rule::AtomicIntrinNonUAV);
            }
            TraceRay | HitObject_TraceRay => {
                self.report.require(kind == AccelerationStructure, Rule::ResourceKindForTraceRay)
            }
            _ => {}
        }
    }

    /// Checks the extraction of one value from the result of `GetDimensions`.
    pub fn check_dimension(&mut self, handle: Value, index: u32) {
        let Some(ResourceProperties { kind, .. }) = self.resource(handle) else { return };
        let sizes = if kind.is_texture() { coordinate_count(kind) - usize::from(is_cube(kind)) } else { 1 };
        let is_level_count = index == 3 && kind.is_texture();
        self.report.require((index as usize) < sizes || is_level_count, Rule::UndefResultForGetDimension);
    }

    fn check_sampling(&mut self, op: Op, operands: &[Value], texture: ResourceProperties) {
        let model = self.program.model;
        let kind = texture.kind;
        let compares = op.has(Role::CompareValue);
        let gathers = matches!(op, Op::TextureGather | Op::TextureGatherCmp);
        let sampler = self.resource(operands[1]).filter(|sampler| sampler.class == ResourceClass::Sampler);
        let takes_either = op == Op::CalculateLOD && model.at_least(8);
        let suits = sampler.is_some_and(|it| takes_either || it.comparison == compares);
        let is_sampled = kind.is_texture() && !kind.is_multisampled();
        let (mode_rule, kind_rule, has_kind) = match (op, compares) {
            (Op::CalculateLOD, _) => (Rule::SamplerModeForLOD, Rule::ResourceKindForCalcLOD, is_sampled),
            (_, true) => (Rule::SamplerModeForSampleC, Rule::ResourceKindForSampleC, is_sampled && kind != Texture3D),
            (_, false) => (Rule::SamplerModeForSample, Rule::ResourceKindForSample, is_sampled),
        };
        self.report.require(suits, mode_rule);
        self.report.require(texture.class == ResourceClass::Srv, Rule::ResourceClassForSamplerGather);
        if gathers && !matches!(kind, Texture2D | Texture2DArray | TextureCube | TextureCubeArray) {
            return self.report.fail(Rule::ResourceKindForGather, "");
        } else if !has_kind {
            return self.report.fail(kind_rule, "");
        }
        let count = if op == Op::CalculateLOD { dimensions(kind).0 } else { coordinate_count(kind) };
        let coordinates = op.operands_in(Role::Coordinate, operands);
        self.check_count(coordinates, count, Rule::ResourceCoordinateMiss, Rule::ResourceCoordinateTooMany);
        self.check_offsets(op.operands_in(Role::TexelOffset, operands), kind, gathers);
        if !gathers && op != Op::CalculateLOD {
            use ComponentType::*;
            let is_float = texture.component.is_float() && texture.component.bits() <= 32;
            let is_integer = matches!(texture.component, I16 | U16 | I32 | U32);
            let takes_integers = !compares && model.at_least(7);
            self.report.require(is_float || (is_integer && takes_integers), Rule::SampleCompType);
        }
        if let Some(bias) = op.operands_in(Role::Bias, operands).first().and_then(|&bias| self.module.as_float(bias)) {
            self.report.require(bias.is_nan() || (-16.0..=15.99).contains(&(bias as f32)), Rule::ImmBiasForSampleB);
        }
    }

    /// Exactly the first `count` of the operands must be defined.
    fn check_count(&mut self, operands: &[Value], count: usize, missing: Rule, surplus: Rule) {
        for (index, &operand) in operands.iter().enumerate() {
            let is_needed = index < count;
            self.report.require(self.module.is_undef(operand) != is_needed, if is_needed { missing } else { surplus });
        }
    }

    fn check_offsets(&mut self, offsets: &[Value], kind: ResourceKind, gathers: bool) {
        let module = self.module;
        if offsets.iter().all(|&offset| module.is_undef(offset)) {
            return;
        }
        self.check_count(offsets, dimensions(kind).1, Rule::ResourceOffsetMiss, Rule::ResourceOffsetTooMany);
        let fits = |&it: &Value| module.is_undef(it) || module.as_signed(it).is_some_and(|it| (-8..8).contains(&it));
        self.report.require(gathers || self.program.model.at_least(7) || offsets.iter().all(fits), Rule::TextureOffset);
    }

    fn check_texture_load(&mut self, operands: &[Value], ResourceProperties { class, kind, .. }: ResourceProperties) {
        let has_level = !self.module.is_undef(operands[1]);
        let offsets = &operands[5..];
        if class == ResourceClass::Uav {
            self.report.require(offsets.iter().all(|&offset| self.module.is_undef(offset)), Rule::OffsetOnUAVLoad);
            self.report.require(!has_level || kind.is_multisampled(), Rule::MipOnUAVLoad);
        }
        self.report.require(has_level || !kind.is_multisampled(), Rule::SampleIndexForLoad2DMS);
        self.report.require(kind.is_texture() && !is_cube(kind), Rule::ResourceKindForTextureLoad);
        self.check_offsets(offsets, kind, false);
    }

    fn check_store(&mut self, op: Op, operands: &[Value], resource: ResourceProperties) {
        self.report.require(resource.class == ResourceClass::Uav, Rule::ResourceClassForUAVStore);
        let values = op.operands_in(Role::StoredValue, operands);
        let given: u64 = (0..).zip(values).map(|(lane, &value)| u64::from(!self.module.is_undef(value)) << lane).sum();
        let mask = match op.operands_in(Role::WriteMask, operands) {
            &[mask] => self.constant_below(mask, u64::MAX, "the mask of a store"),
            _ => Some(1),
        };
        let Some(mask) = mask else { return };
        self.report.require(mask == 0xf || !resource.kind.is_typed(), Rule::WriteMaskForTypedUAVStore);
        self.report.require(matches!(mask, 1 | 3 | 7 | 0xf), Rule::WriteMaskGapForUAV);
        self.report.require(mask & !given == 0, Rule::UndefinedValueForUAVStore);
        self.report.require(given & !mask == 0, Rule::WriteMaskMatchValueForUAVStore);
    }

    fn check_buffer(&mut self, op: Op, operands: &[Value], kind: ResourceKind, element: TypeId) {
        let is_raw_access = !matches!(op, Op::BufferLoad | Op::BufferStore);
        let has_offset = !self.module.is_undef(operands[2]);
        match kind {
            StructuredBuffer => self.report.require(has_offset, Rule::CoordinateCountForStructBuf),
            RawBuffer => self.report.require(!has_offset, Rule::CoordinateCountForRawTypedBuf),
            TypedBuffer | TextureBuffer if !is_raw_access => {
                self.report.require(!has_offset, Rule::CoordinateCountForRawTypedBuf)
            }
            _ => self.report.fail(Rule::ResourceKindForBufferLoadStore, ""),
        }
        if is_raw_access {
            let fits = self.module.types.bits(element) < 64 || self.program.model.at_least(3);
            self.report.require(fits, Rule::_64bitRawBufferLoadStore);
            self.report.require(self.module.as_int(operands[operands.len() - 1]).is_some(), Rule::ConstAlignForRawBuf);
        }
    }

    fn check_counter(&mut self, operands: &[Value], buffer: ResourceProperties) {
        self.report.require(buffer.class == ResourceClass::Uav, Rule::BufferUpdateCounterOnUAV);
        self.report.require(buffer.kind == StructuredBuffer, Rule::CounterOnlyOnStructBuf);
        self.report.require(buffer.has_counter, Rule::BufferUpdateCounterOnResHasCounter);
        let step = self.constant_below(operands[1], u64::MAX, "the step of a counter");
        // Microsoft's validator follows only the handles of shader models before 6.6.
        if let Some((Op::CreateHandle, creation)) =
            self.function.definition(operands[0]).and_then(|it| self.module.as_op(it))
            && let Some(id) = self.module.as_int(creation[1])
        {
            let increments = step == Some(1);
            self.report.require(
                *self.shared.counters.entry(id).or_insert(increments) == increments,
                Rule::OnlyOneAllocConsume,
            );
        }
    }
}
