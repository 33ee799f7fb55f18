//! Plants a miscompile in a shader, to learn whether the comparison would notice it.

use dxil::ir::{BinaryOp, CastOp, FunctionId, Instruction, InstructionId, Opcode, Predicate};
use interpreter::Shader;

/// A way to get one instruction wrong.
pub struct Miscompile {
    function: FunctionId,
    position: InstructionId,
    wrong: Instruction,
}

impl Miscompile {
    /// One for each instruction that can be changed without making the module invalid.
    pub fn all(shader: &Shader) -> Vec<Self> {
        let mut all = Vec::new();
        for (function, body) in shader.module.definitions() {
            for (position, instruction) in body.iter() {
                all.extend(spoiled(instruction).map(|wrong| Miscompile { function, position, wrong }));
            }
        }
        all
    }

    pub fn apply(&self, shader: &Shader) -> Shader {
        let mut planted = shader.clone();
        planted.module[self.function].instructions[self.position.index()] = self.wrong.clone();
        planted
    }

    /// The instruction that it changes.
    pub fn describe(&self, shader: &Shader) -> String {
        shader.module.instruction_text(&shader.module[self.function], self.position).trim().to_owned()
    }
}

fn spoiled(instruction: &Instruction) -> Option<Instruction> {
    use BinaryOp::*;
    let mut wrong = instruction.clone();
    match &mut wrong.opcode {
        Opcode::Binary { op: op @ (Add | Mul), .. } => *op = Sub,
        Opcode::Binary { op: op @ (And | Xor), .. } => *op = Or,
        Opcode::Binary { op: op @ Or, .. } => *op = And,
        Opcode::Binary { op: op @ (LShr | AShr), .. } => *op = Shl,
        Opcode::Binary { op: op @ Shl, .. } => *op = LShr,
        Opcode::Binary { .. } => wrong.operands.swap(0, 1),
        Opcode::Compare { predicate: predicate @ (Predicate::Eq | Predicate::Ne), .. } => {
            *predicate = Predicate::from_code(*predicate as u64 ^ 1)?;
        }
        Opcode::Compare { predicate: predicate @ (Predicate::FOeq | Predicate::FUne), .. } => {
            *predicate = Predicate::from_code(*predicate as u64 ^ 15)?;
        }
        Opcode::Compare { .. } => wrong.operands.swap(0, 1),
        Opcode::Cast(op @ CastOp::ZExt) => *op = CastOp::SExt,
        Opcode::Select => wrong.operands.swap(1, 2),
        Opcode::ExtractValue(index @ 1..4) => *index -= 1,
        Opcode::Branch(targets) => targets.swap(0, 1),
        _ => return None,
    }
    (wrong != *instruction).then_some(wrong)
}
