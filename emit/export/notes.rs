//! The debug values that export finds in the code, which are kept beside the module until it is written.

use dxil::ir::{self, InstructionId, Opcode};

/// The value that a piece of a variable has from an instruction on.
pub struct Note {
    pub function: ir::FunctionId,
    pub before: InstructionId,
    /// An index into the pieces of the unit's locations.
    pub piece: u32,
    pub value: Noted,
}

/// Constants stay out of the module until the program is written, as their order decides its bytes.
#[derive(Clone, Copy)]
pub enum Noted {
    Computed(ir::Value),
    Int { width: u32, bits: u64 },
    Float { width: u32, bits: u64 },
    OptimizedAway,
}

/// Those of one function.
pub fn notes_of(notes: &[Note], id: ir::FunctionId) -> &[Note] {
    &notes[notes.partition_point(|note| note.function < id)..notes.partition_point(|note| note.function <= id)]
}

impl Note {
    /// What the noted value has room for, if it is an `alloca`.
    pub fn allocated_type(&self, module: &ir::Module) -> Option<ir::TypeId> {
        let Noted::Computed(ir::Value::Instruction(id)) = self.value else { return None };
        let instruction = &module[self.function][id];
        let (contents, _) = module.types.pointee(instruction.ty)?;
        matches!(instruction.opcode, Opcode::Alloca { .. }).then_some(contents)
    }
}

impl Noted {
    pub fn in_module(self, module: &mut ir::Module) -> ir::Value {
        match self {
            Self::Computed(value) => value,
            Self::Int { width, bits } => {
                let ty = module.types.intern(ir::Type::Int(width));
                module.int(ty, bits)
            }
            Self::Float { width, bits } => {
                let ty = [ir::TypeId::F16, ir::TypeId::F32, ir::TypeId::F64][width as usize / 32];
                module.constant(ty, ir::ConstantKind::Float(bits))
            }
            Self::OptimizedAway => module.undef(ir::TypeId::I32),
        }
    }
}
