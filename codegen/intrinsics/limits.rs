//! Finds the operations that a shader's model or stage does not allow.
//!
//! This runs on the optimised module: as in DXC, a vertex shader may call a function that samples a texture as long as
//! the sample is unused, and an offset need only be constant once loops are unrolled.

use dxil::op::{Stages, Traits};
use dxil::program::{Entry, NodeLaunch, StageProperties};
use dxil::{Op, ShaderModel, Stage};
use hlsl::Diagnostic;
use hlsl::builtins::constants::{
    ALL_MEMORY, DEVICE_SCOPE, GROUP_SCOPE, GROUP_SHARED_MEMORY, GROUP_SYNC, NODE_INPUT_MEMORY, NODE_OUTPUT_MEMORY,
    REORDER_SCOPE,
};
use rustc_hash::FxHashMap;

use super::barrier::{FENCE_GROUP_SHARED, SYNC_GROUP};
use crate::codegen::Generated;
use crate::ffi::Value;
use crate::passes::vocabulary::Callee;

/// The texel offsets that hardware takes as immediates.
const IMMEDIATE_OFFSETS: std::ops::RangeInclusive<i64> = -8..=7;

/// An error for each place in the source that breaks a limit, in the order of the source.
pub fn check(Generated { module, program, locations, .. }: &Generated) -> Vec<Diagnostic> {
    let mut entries = FxHashMap::default();
    for entry in &program.entries {
        let names = [Some(entry.function.as_str()), entry.properties.patch_constant_function()];
        entries.extend(names.into_iter().filter_map(|name| Some((module.function(name?)?, entry))));
    }
    let mut broken = vec![];
    for declaration in module.functions() {
        let Some(Callee::Operation(op)) = Callee::of(declaration) else { continue };
        for call in declaration.as_value().users().filter(|_| is_limited(op)) {
            let site = Site { op, call, model: program.model, entry: entries.get(&call.block().function()).copied() };
            broken.extend(site.check().err().map(|message| (call.location(), message)));
        }
    }
    broken.sort();
    let mut errors: Vec<Diagnostic> = vec![];
    for error in broken.into_iter().map(|(location, message)| locations.error(location, message)) {
        if !errors.iter().any(|known| known.span == error.span && known.message == error.message) {
            errors.push(error);
        }
    }
    errors
}

fn is_limited(op: Op) -> bool {
    op.minor_model() > 0
        || op.stages() != Stages::all()
        || op.traits().contains(Traits::BARRIER)
        || op.operand_names().contains(&"offset2")
}

type Verdict = Result<(), String>;

fn require(holds: bool, message: &str) -> Verdict {
    if holds { Ok(()) } else { Err(message.to_owned()) }
}

/// A call of an operation.
struct Site<'e> {
    op: Op,
    call: Value,
    model: ShaderModel,
    /// None in a library's function that is no shader.
    entry: Option<&'e Entry>,
}

impl Site<'_> {
    fn check(&self) -> Verdict {
        let (op, stage) = (self.op, self.stage());
        // Libraries older than ray tracing are only for the linker, which judges them.
        if !self.model.at_least(op.minor_model()) && !(self.model.is_library() && self.model.minor < 3) {
            return Err(format!("{} needs shader model 6.{}", describe(op), op.minor_model()));
        }
        if stage != Stage::Library && op.stages().bits() & stage.bit() == 0 {
            return Err(format!("{} is not available in {} shaders", describe(op), stage.name()));
        }
        if op.traits().contains(Traits::GRADIENT) {
            self.derivatives()?;
        }
        match op {
            Op::Barrier => self.fixed_barrier(),
            Op::BarrierByMemoryType => self.barrier_on_memory(),
            Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle => self.barrier_semantics().map(drop),
            Op::AtomicBinOp | Op::AtomicCompareExchange => Ok(()),
            _ => self.offsets(),
        }
    }

    fn stage(&self) -> Stage {
        self.entry.map_or(Stage::Library, Entry::stage)
    }

    fn launch(&self) -> Option<NodeLaunch> {
        match &self.entry?.properties {
            StageProperties::Node(node) => Some(node.launch),
            _ => None,
        }
    }

    /// Whether the code may run in a thread group that it can see.
    fn has_group(&self) -> bool {
        self.stage() == Stage::Library || self.stage().has_thread_groups() && self.launch() != Some(NodeLaunch::Thread)
    }

    fn derivatives(&self) -> Verdict {
        let Some([x, y, z]) = self.entry.and_then(|entry| entry.properties.threads()) else { return Ok(()) };
        let what = describe(self.op);
        if !self.model.at_least(6) {
            return Err(format!("{what} needs shader model 6.6 in {} shaders", self.stage().name()));
        }
        if self.launch().is_some_and(|launch| launch != NodeLaunch::Broadcasting) {
            return Err(format!("{what} is available only in nodes whose launch is `broadcasting`"));
        }
        let forms_quads = if y == 1 && z == 1 { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
        if !forms_quads {
            return Err(format!("{what} needs a thread group of 4n by 1 by 1, or one with an even width and height"));
        }
        Ok(())
    }

    fn offsets(&self) -> Verdict {
        let first = self.op.operand_names().iter().position(|&name| name == "offset2").map(|last| last as u32 - 2);
        let mut offsets = first.into_iter().flat_map(|first| first..first + 3).map(|index| self.call.operand(index));
        let is_immediate = |offset: Value| offset.as_signed().is_some_and(|offset| IMMEDIATE_OFFSETS.contains(&offset));
        require(
            self.model.at_least(7) || offsets.all(|offset| offset.is_undef() || is_immediate(offset)),
            "before shader model 6.7, a texel offset must be a constant from -8 to 7; unroll any loop that it depends on",
        )
    }

    fn flags(&self, operand: u32) -> Result<u32, String> {
        let flags = self.call.operand(operand).as_int().map(|flags| flags as u32);
        flags.ok_or_else(|| "the flags of a barrier must be constant".to_owned())
    }

    fn fixed_barrier(&self) -> Verdict {
        require(
            self.has_group() || self.flags(0)? & (SYNC_GROUP | FENCE_GROUP_SHARED) == 0,
            "a shader without a thread group has no barrier but `DeviceMemoryBarrier`",
        )
    }

    fn barrier_on_memory(&self) -> Verdict {
        let (mut memory, semantics) = (self.flags(0)?, self.barrier_semantics()?);
        require(memory & !ALL_MEMORY == 0, "the memory of a barrier is a combination of `MEMORY_TYPE_FLAG` values")?;
        if memory == ALL_MEMORY {
            return Ok(());
        }
        let has_records = matches!(self.stage(), Stage::Node | Stage::Library);
        require(self.has_group() || memory & GROUP_SHARED_MEMORY == 0, "`GROUP_SHARED_MEMORY` needs a thread group")?;
        require(
            has_records || memory & (NODE_INPUT_MEMORY | NODE_OUTPUT_MEMORY) == 0,
            "`NODE_INPUT_MEMORY` and `NODE_OUTPUT_MEMORY` need a node shader",
        )?;
        require(memory != 0 || semantics & GROUP_SCOPE == 0, "`GROUP_SCOPE` needs some memory to apply to")?;
        memory &= !GROUP_SHARED_MEMORY;
        require(memory != 0 || semantics & DEVICE_SCOPE == 0, "`DEVICE_SCOPE` needs memory that the device shares")
    }

    fn barrier_semantics(&self) -> Result<u32, String> {
        let semantics = self.flags(1)?;
        let known = GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE | if self.model.at_least(9) { REORDER_SCOPE } else { 0 };
        require(
            semantics & !known == 0,
            "the semantics of a barrier are a combination of `BARRIER_SEMANTIC_FLAG` values",
        )?;
        require(
            self.has_group() || semantics & (GROUP_SYNC | GROUP_SCOPE) == 0,
            "`GROUP_SYNC` and `GROUP_SCOPE` need a thread group",
        )?;
        Ok(semantics)
    }
}

/// What the program did to get this operation.
fn describe(op: Op) -> String {
    match op {
        _ if op.traits().contains(Traits::DERIVATIVE) => "a derivative",
        Op::Sample | Op::SampleBias | Op::SampleCmp => "a sample with an implicit level of detail",
        Op::CalculateLOD => "`CalculateLevelOfDetail`",
        Op::Discard => "discarding a pixel",
        Op::QuadOp | Op::QuadVote => "a quad operation",
        Op::BarrierByMemoryType | Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle => "`Barrier`",
        Op::AllocateRayQuery | Op::AllocateRayQuery2 => "`RayQuery`",
        Op::TextureStoreSample => "a store to a multisample texture",
        Op::TextureGatherRaw => "`GatherRaw`",
        Op::Pack4x8 | Op::Unpack4x8 => "packing or unpacking bytes",
        Op::Dot2AddHalf | Op::Dot4AddI8Packed | Op::Dot4AddU8Packed => "a packed dot product",
        _ => return format!("`{}`", op.name().replace('_', "::")),
    }
    .to_owned()
}
