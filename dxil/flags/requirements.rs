//! What functions and whole modules ask of the device, callees included.

use super::{ShaderFlags as Flags, collect};
use crate::analysis::{Barrier, Directory, spread_to_callers};
use crate::ir::{Function, TypeId};
use crate::op::{Stages, Traits};
use crate::program::{Entry, ResourceClass, StageProperties, SubobjectKind};
use crate::{Module, Op, Program, Stage};

/// What a function needs in order to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirements {
    /// The features that it uses.
    pub flags: Flags,
    /// The `x` of the oldest shader model 6.x that can run it.
    pub minor: u8,
    /// Those that may call it.
    pub stages: Stages,
}

/// The first shader model in which a flag can be set.
const FLAG_MODELS: [(Flags, u8); 6] = [
    (Flags::SAMPLE_CMP_GRADIENT_OR_BIAS.union(Flags::EXTENDED_COMMAND_INFO), 8),
    (Flags::ADVANCED_TEXTURE_OPS.union(Flags::WRITABLE_MSAA_TEXTURES), 7),
    (
        Flags::ATOMIC64_ON_TYPED_RESOURCE
            .union(Flags::ATOMIC64_ON_GROUP_SHARED)
            .union(Flags::ATOMIC64_ON_HEAP_RESOURCE)
            .union(Flags::RESOURCE_HEAP_INDEXING)
            .union(Flags::SAMPLER_HEAP_INDEXING),
        6,
    ),
    (Flags::RAYTRACING_TIER_1_1.union(Flags::SAMPLER_FEEDBACK), 5),
    (Flags::SHADING_RATE, 4),
    (Flags::VIEW_ID.union(Flags::BARYCENTRICS), 1),
];

impl Requirements {
    const NONE: Self = Self { flags: Flags::empty(), minor: 0, stages: Stages::all() };

    fn need_model(&mut self, minor: u8) {
        self.minor = self.minor.max(minor);
    }

    fn add_operations(&mut self, module: &Module, program: &Program, function: &Function) {
        let validator = program.validator;
        for instruction in &function.instructions {
            let Some((op, operands)) = module.as_op(instruction) else { continue };
            let is_translated = program.model.is_library() && op.traits().contains(Traits::TRANSLATED);
            let mut stages = op.stages();
            self.need_model(if is_translated { 0 } else { op.minor_model() });
            let is_atomic64 =
                matches!(op, Op::AtomicBinOp | Op::AtomicCompareExchange) && instruction.ty == TypeId::I64;
            // Only from 1.7 on does the validator know that the linker can rewrite these for an older model.
            let is_untranslated_handle =
                matches!(op, Op::AnnotateHandle | Op::CreateHandleFromBinding) && !validator.at_least(7);
            let is_early_gradient = op.traits().contains(Traits::GRADIENT) && op.minor_model() == 0;
            if is_early_gradient && !validator.at_least(8) {
                // Thread groups got derivatives in 6.6, which older validators do not record.
                stages -= Stages::COMPUTE | Stages::MESH | Stages::AMPLIFICATION;
            } else if !validator.at_least(5) {
                stages = if op.traits().contains(Traits::WAVE) { Stages::all() } else { stages };
            } else if let Some(barrier) = Barrier::of(module, op, operands) {
                self.need_model(barrier.minor_model);
                stages &= barrier.stages;
            } else if is_atomic64 || is_untranslated_handle {
                self.need_model(6);
            }
            self.stages &= stages;
        }
    }

    fn add_entry(&mut self, entry: &Entry) {
        let stage = entry.stage();
        self.need_model(stage.first_minor());
        // Nodes have had derivatives from their start.
        if self.flags.contains(Flags::USES_DERIVATIVES) && stage.has_thread_groups() && stage != Stage::Node {
            self.need_model(6);
            self.flags.set(Flags::DERIVATIVES_IN_MESH_SHADERS, stage != Stage::Compute);
        }
        if let Some(wave_size) = entry.properties.wave_size() {
            // A single size came with 6.6, and a range with 6.8.
            self.need_model(if wave_size.max == 0 { 6 } else { 8 });
        }
    }

    fn finish(&mut self, program: &Program, entry: Option<&Entry>) {
        let validator = program.validator;
        let last_stage = match () {
            _ if validator.at_least(8) => Stage::Node,
            _ if validator.at_least(5) => Stage::Amplification,
            _ => Stage::Callable,
        };
        // The mask has no bit for a stage that the validator does not know.
        let known_stages = last_stage.bit() * 2 - 1;
        self.stages &= Stages::from_bits_retain(entry.map_or(known_stages, |entry| entry.stage().bit()));
        if self.flags.contains(Flags::LOW_PRECISION | Flags::NATIVE_LOW_PRECISION) {
            self.need_model(2);
        }
        for (flags, minor) in FLAG_MODELS {
            // Older validators derive only shader model 6.1 from flags.
            let is_counted = minor == 1 || validator.at_least(8);
            if is_counted && self.flags.intersects(flags) {
                self.need_model(minor);
            }
        }
        if let Some(entry) = entry.filter(|_| validator.at_least(8)) {
            self.add_entry(entry);
        }
    }
}

/// The requirements of each function of the module, by its index. A declaration has none.
pub(crate) fn of_functions(module: &Module, program: &Program) -> Vec<Requirements> {
    let mut all = vec![Requirements::NONE; module.functions.len()];
    let shared_flags = of_subobjects(program);
    let directory = Directory::of(program);
    let entries = program.entries_by_function();
    let entry_of = |function: &Function| entries.get(function.name.as_str()).copied();
    for (id, function) in module.definitions() {
        let own = &mut all[id.index()];
        own.flags = collect::of_function(module, program, &directory, function, entry_of(function)) | shared_flags;
        own.add_operations(module, program, function);
    }
    if program.validator.at_least(8) {
        spread_to_callers(module, &mut all, |caller, callee| {
            let before = *caller;
            caller.flags |= callee.flags;
            caller.stages &= callee.stages;
            caller.need_model(callee.minor);
            *caller != before
        });
    }
    for (id, function) in module.definitions() {
        all[id.index()].finish(program, entry_of(function));
    }
    all
}

/// Validators 1.5 to 1.7 charge every function for the library's subobjects.
fn of_subobjects(program: &Program) -> Flags {
    const ALLOW_ADDITIONS: u32 = 4;
    let needs_tier_1_1 = program.subobjects.iter().any(|subobject| match subobject.kind {
        SubobjectKind::PipelineConfig { flags, .. } => flags.is_some(),
        SubobjectKind::StateObjectConfig { flags } => flags & ALLOW_ADDITIONS != 0,
        _ => false,
    });
    let applies = program.validator.at_least(5) && !program.validator.at_least(8);
    if needs_tier_1_1 && applies { Flags::RAYTRACING_TIER_1_1 } else { Flags::empty() }
}

/// The flags that the module's metadata must declare.
pub fn of_module(module: &Module, program: &Program) -> Flags {
    const SMALL_UAV_COUNT: u64 = 8;
    let mut flags: Flags = of_functions(module, program).iter().map(|function| function.flags).collect();
    flags.remove(Flags::USES_DERIVATIVES | Flags::REQUIRES_GROUP);

    let uavs = &program.resources[ResourceClass::Uav];
    let counts_arrays = program.validator.at_least(6);
    let uav_count: u64 = uavs.iter().map(|uav| if counts_arrays { uav.binding.count.into() } else { 1 }).sum();
    let is_unusual_stage = match program.model.stage {
        Stage::Pixel | Stage::Compute => false,
        Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => true,
        _ => !program.validator.at_least(8),
    };
    let has_buffers = program.resources.iter().any(|(_, resource)| resource.properties.kind.is_raw_or_structured());
    let properties = program.sole_entry().map(|entry| &entry.properties);
    flags.set(Flags::MANY_UAVS, uav_count > SMALL_UAV_COUNT);
    flags.set(Flags::UAVS_AT_EVERY_STAGE, uav_count > 0 && is_unusual_stage);
    flags.set(Flags::RASTERIZER_ORDERED_VIEWS, uavs.iter().any(|uav| uav.properties.rasterizer_ordered));
    flags.set(Flags::RAW_AND_STRUCTURED_BUFFERS, has_buffers);
    flags.set(Flags::EARLY_DEPTH_STENCIL, properties == Some(&StageProperties::Pixel { early_depth_stencil: true }));
    flags
}
