//! The flags of barriers, and where a barrier with given flags may run.

use crate::ir::Value;
use crate::op::Stages;
use crate::{Module, Op};

// The kinds of memory that `barrierByMemoryType` orders.
const UAV_MEMORY: u64 = 1;
const GROUP_SHARED_MEMORY: u64 = 2;
const NODE_MEMORY: u64 = 4 | 8;
pub(crate) const ALL_MEMORY: u64 = UAV_MEMORY | GROUP_SHARED_MEMORY | NODE_MEMORY;

// The semantics of the barriers of shader model 6.8.
const GROUP_SYNC: u64 = 1;
const GROUP_SCOPE: u64 = 2;
const DEVICE_SCOPE: u64 = 4;
pub(crate) const REORDER_SCOPE: u64 = 8;
pub(crate) const ALL_SEMANTICS: u64 = GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE | REORDER_SCOPE;

// The memory that the mode of the first `barrier` operation orders. Only the global fence involves no thread group.
pub(crate) const UAV_FENCE_GLOBAL: u64 = 2;
pub(crate) const UAV_FENCE_GROUP: u64 = 4;
pub(crate) const GROUP_SHARED_FENCE: u64 = 8;

/// What one barrier needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    /// Whether it means something only where there is a thread group.
    pub needs_group: bool,
    /// Those that may use it.
    pub stages: Stages,
    /// The `x` of the first shader model 6.x that can express it.
    pub minor_model: u8,
}

impl Barrier {
    /// None if the operation is no barrier.
    pub fn of(module: &Module, op: Op, operands: &[Value]) -> Option<Self> {
        let constant = |index: usize| module.as_int(operands[index]);
        let (memory, semantics) = match op {
            Op::Barrier => (0, if constant(0).is_some_and(|mode| mode != UAV_FENCE_GLOBAL) { GROUP_SYNC } else { 0 }),
            Op::BarrierByMemoryType => (constant(0).unwrap_or(0), constant(1).unwrap_or(0)),
            Op::BarrierByMemoryHandle => (0, constant(1).unwrap_or(0)),
            Op::BarrierByNodeRecordHandle => (NODE_MEMORY, constant(1).unwrap_or(0) & !REORDER_SCOPE),
            _ => return None,
        };
        // "All memory" means whatever memory the stage has, so it asks for none in particular.
        let named = if memory == ALL_MEMORY { 0 } else { memory };
        let needs_group = named & GROUP_SHARED_MEMORY != 0 || semantics & (GROUP_SYNC | GROUP_SCOPE) != 0;
        let fences_uavs = memory & UAV_MEMORY != 0 && semantics & (GROUP_SCOPE | DEVICE_SCOPE) != 0;
        let has_effect = fences_uavs || memory & GROUP_SHARED_MEMORY != 0 || semantics & GROUP_SYNC != 0;
        // The `barrier` of shader model 6.0 knows no node memory, and must do something.
        let is_translatable = has_effect && named & NODE_MEMORY == 0;
        let fits_first_form = op == Op::Barrier || is_translatable;
        let (stages, minor_model) = match () {
            _ if semantics & REORDER_SCOPE != 0 => (Stages::RAY_GENERATION, 9),
            _ if named & NODE_MEMORY != 0 => (Stages::NODE, 8),
            _ => (if needs_group { Stages::GROUPS } else { Stages::all() }, if fits_first_form { 0 } else { 8 }),
        };
        Some(Self { needs_group, stages: stages | Stages::LIBRARY, minor_model })
    }
}
