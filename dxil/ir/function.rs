//! Functions: their attributes, and their bodies as one run of instructions.

use std::ops::{Index, Range};

use super::instruction::spelled_enum;
use super::{BlockId, Instruction, InstructionId, Linkage, Type, TypeId, Types, Value};
use crate::graph;

spelled_enum! {
    /// An attribute without a value. The discriminant is its code in bitcode.
    Keyword {
        AlwaysInline = 2 "alwaysinline", ByVal = 3 "byval", InlineHint = 4 "inlinehint", NoAlias = 9 "noalias",
        NoCapture = 11 "nocapture", NoDuplicate = 12 "noduplicate", NoInline = 14 "noinline", NoReturn = 17 "noreturn",
        NoUnwind = 18 "nounwind", ReadNone = 20 "readnone", ReadOnly = 21 "readonly", Returned = 22 "returned",
        SignExt = 24 "signext", StructRet = 29 "sret", ZeroExt = 34 "zeroext", OptNone = 37 "optnone",
        NonNull = 39 "nonnull", Convergent = 43 "convergent", ArgMemOnly = 45 "argmemonly",
    }
}

/// A promise or a hint about a function, its result or a parameter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Attribute {
    /// One without a value, such as `nounwind`.
    Keyword(Keyword),
    /// The pointer is a multiple of so many bytes.
    Align(u64),
    /// So many bytes at the pointer can be read.
    Dereferenceable(u64),
    /// `"key"="value"`, or `"key"` if the value is empty.
    String(String, String),
}

/// All the attributes of a function, which its calls share.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes {
    /// Those after the parameter list in LLVM's text.
    pub function: Vec<Attribute>,
    /// Those before the result type.
    pub result: Vec<Attribute>,
    /// By parameter. It may be shorter than the parameter list.
    pub parameters: Vec<Vec<Attribute>>,
}

/// A definition, or a declaration such as that of a DXIL operation.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// Mangled, unless it is an entry point of a graphics or compute stage.
    pub name: String,
    /// A [`Type::Function`].
    pub ty: TypeId,
    /// The pointer to `ty`, which is the function's type as a value.
    pub pointer_type: TypeId,
    /// `External` for what a library exports.
    pub linkage: Linkage,
    /// A declaration of an operation has those of its [`crate::op::Effect`].
    pub attributes: Attributes,
    /// The instructions of all blocks, in order. A declaration has none.
    pub instructions: Vec<Instruction>,
    /// For each block, the index that follows its terminator.
    pub block_ends: Vec<u32>,
}

impl Index<InstructionId> for Function {
    type Output = Instruction;

    fn index(&self, id: InstructionId) -> &Instruction {
        &self.instructions[id.index()]
    }
}

impl Function {
    /// An external declaration without attributes.
    pub fn new(types: &mut Types, name: impl Into<String>, result: TypeId, parameters: Vec<TypeId>) -> Self {
        let ty = types.intern(Type::Function { result, parameters });
        Function {
            name: name.into(),
            ty,
            pointer_type: types.pointer(ty, 0),
            linkage: Linkage::External,
            attributes: Attributes::default(),
            instructions: Vec::new(),
            block_ends: Vec::new(),
        }
    }

    /// Whether it has no body.
    pub fn is_declaration(&self) -> bool {
        self.instructions.is_empty()
    }

    /// Whether it is named as a DXIL operation is.
    pub(crate) fn is_operation(&self) -> bool {
        self.name.starts_with("dx.op.")
    }

    /// Whether DXIL or LLVM defines it.
    pub(crate) fn is_built_in(&self) -> bool {
        self.is_operation() || self.name.starts_with("llvm.")
    }

    /// Appends an instruction. A terminator ends the block, and the next instruction starts another.
    pub fn push(&mut self, instruction: Instruction) -> Value {
        let id = InstructionId::new(self.instructions.len());
        if instruction.opcode.is_terminator() {
            self.block_ends.push(id.0 + 1);
        }
        self.instructions.push(instruction);
        Value::Instruction(id)
    }

    /// The instructions of all blocks, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (InstructionId, &Instruction)> {
        self.instructions.iter().enumerate().map(|(index, instruction)| (InstructionId::new(index), instruction))
    }

    /// In the order of their instructions, the entry block first.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.block_ends.len()).map(BlockId::new)
    }

    /// The indices of a block's instructions.
    pub fn block_range(&self, block: BlockId) -> Range<usize> {
        let start = block.index().checked_sub(1).map_or(0, |previous| self.block_ends[previous]);
        start as usize..self.block_ends[block.index()] as usize
    }

    pub(crate) fn block_of(&self, instruction: InstructionId) -> BlockId {
        BlockId::new(self.block_ends.partition_point(|&end| end <= instruction.0))
    }

    /// The last instruction of a block.
    pub fn terminator(&self, block: BlockId) -> &Instruction {
        &self.instructions[self.block_ends[block.index()] as usize - 1]
    }

    pub(crate) fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.terminator(block).opcode.successors()
    }

    /// For each block, the blocks that go to it: one for each edge.
    pub fn predecessors(&self) -> Vec<Vec<BlockId>> {
        let mut predecessors = vec![Vec::new(); self.block_ends.len()];
        for block in self.blocks() {
            self.successors(block).for_each(|target| predecessors[target.index()].push(block));
        }
        predecessors
    }

    /// The blocks that can be reached, each after all that dominate it.
    pub fn reverse_post_order(&self) -> Vec<BlockId> {
        let targets = |block| self.successors(BlockId::new(block)).map(BlockId::index);
        graph::reverse_post_order(self.block_ends.len(), 0, targets).into_iter().map(BlockId::new).collect()
    }

    /// The instruction that computes `value`, if one does.
    pub fn definition(&self, value: Value) -> Option<&Instruction> {
        match value {
            Value::Instruction(id) => Some(&self[id]),
            _ => None,
        }
    }
}
