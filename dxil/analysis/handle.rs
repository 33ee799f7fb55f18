//! Traces a handle back to the resource that it stands for.

use rustc_hash::FxHashMap;

use super::pointer_root;
use crate::ir::{Function, Instruction, Opcode, Value};
use crate::program::{Resource, ResourceClass, ResourceProperties};
use crate::{Module, Op, Program};

/// What is known of a handle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Handle {
    /// The class and ID of the declared resource; none for a descriptor heap's entry.
    pub resource: Option<(ResourceClass, usize)>,
    /// The properties as the validator sees them: it misses those of an unannotated element of a library's array.
    pub properties: Option<ResourceProperties>,
    is_library_element: bool,
}

/// Finds a declared resource's class and ID by what the code says of it.
pub struct Directory {
    /// By class, space and first register.
    by_binding: FxHashMap<(ResourceClass, u32, u32), usize>,
    by_global: FxHashMap<String, (ResourceClass, usize)>,
}

impl Directory {
    /// Indexes the program's resources by their registers and by their globals.
    pub fn of(program: &Program) -> Self {
        let mut directory = Self { by_binding: FxHashMap::default(), by_global: FxHashMap::default() };
        for (id, Resource { binding, global, properties, .. }) in program.resources.iter() {
            directory.by_binding.entry((properties.class, binding.space, binding.register)).or_insert(id as usize);
            directory.by_global.extend(global.clone().map(|name| (name, (properties.class, id as usize))));
        }
        directory
    }
}

/// How many phis and selects a trace follows. Every way through them leads to the same kind of resource.
const MAX_MERGES: usize = 64;

impl Handle {
    /// Traces `value`, an operand in `function`, back to the call that made it.
    pub fn of(module: &Module, program: &Program, directory: &Directory, function: &Function, value: Value) -> Self {
        creator(function, value)
            .map_or_else(Self::default, |call| Self::made_by(module, program, directory, function, call))
    }

    /// The handle that `call` returns.
    pub(crate) fn made_by(
        module: &Module,
        program: &Program,
        directory: &Directory,
        function: &Function,
        call: &Instruction,
    ) -> Self {
        let Some((Op::AnnotateHandle, operands)) = module.as_op(call) else {
            return Self::unannotated(module, program, directory, function, call).unwrap_or_default();
        };
        let inner = creator(function, operands[0])
            .and_then(|call| Self::unannotated(module, program, directory, function, call));
        Self { properties: module.resource_properties(operands[1]), ..inner.unwrap_or_default() }
    }

    fn unannotated(
        module: &Module,
        program: &Program,
        directory: &Directory,
        function: &Function,
        call: &Instruction,
    ) -> Option<Self> {
        let class_of = |code: u64| ResourceClass::from_code(code as u32);
        let mut is_library_element = false;
        let (class, id) = match module.as_op(call)? {
            (Op::CreateHandle, operands) => {
                (class_of(module.as_int(operands[0])?)?, module.as_int(operands[1])? as usize)
            }
            (Op::CreateHandleFromBinding, operands) => {
                let member = |index| module.member_as_int(operands[0], index);
                let class = class_of(member(3)?)?;
                (class, *directory.by_binding.get(&(class, member(2)? as u32, member(0)? as u32))?)
            }
            (Op::CreateHandleForLib, operands) => {
                let load =
                    function.definition(operands[0]).filter(|load| matches!(load.opcode, Opcode::Load { .. }))?;
                let Value::Global(global) = pointer_root(module, function, load.operands[0]) else { return None };
                is_library_element = load.operands[0] != Value::Global(global);
                *directory.by_global.get(&module[global].name)?
            }
            _ => return None,
        };
        let properties = Some(program.resources[class].get(id)?.properties).filter(|_| !is_library_element);
        Some(Self { resource: Some((class, id)), properties, is_library_element })
    }

    /// The ID of the UAV that a 64-bit atomic on this handle is recorded on. Without one, the validator
    /// takes the handle for a heap's entry.
    pub(crate) fn atomic64_target(self) -> Option<usize> {
        let (class, id) = self.resource?;
        (class == ResourceClass::Uav && !self.is_library_element).then_some(id)
    }
}

fn creator(function: &Function, mut handle: Value) -> Option<&Instruction> {
    for _ in 0..MAX_MERGES {
        let instruction = function.definition(handle)?;
        handle = match instruction.opcode {
            Opcode::Phi(_) => *instruction.operands.first()?,
            Opcode::Select => instruction.operands[1],
            _ => return Some(instruction),
        };
    }
    None
}
