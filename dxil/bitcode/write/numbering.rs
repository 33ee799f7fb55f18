//! Finds the types, constants and metadata that a module uses, and numbers them so that parts precede wholes.

use crate::ir::{ConstantId, Instruction, Metadata, MetadataId, Module, Opcode, TypeId, Value};

const UNUSED: u32 = u32::MAX;
/// Reached, but not numbered yet.
const USED: u32 = u32::MAX - 1;

pub(crate) struct Numbering<'a> {
    module: &'a Module,
    pub types: Vec<TypeId>,
    pub constants: Vec<ConstantId>,
    pub metadata: Vec<MetadataId>,
    pub attachment_kinds: Vec<&'a str>,
    type_numbers: Vec<u32>,
    constant_numbers: Vec<u32>,
    metadata_numbers: Vec<u32>,
}

impl<'a> Numbering<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut this = Numbering {
            module,
            types: Vec::new(),
            constants: Vec::new(),
            metadata: Vec::new(),
            attachment_kinds: Vec::new(),
            type_numbers: vec![UNUSED; module.types.iter().len()],
            constant_numbers: vec![UNUSED; module.constant_count()],
            metadata_numbers: vec![UNUSED; module.metadata_count()],
        };
        for global in &module.globals {
            this.use_type(global.pointer_type);
            global.initializer.into_iter().for_each(|initializer| this.use_value(initializer));
        }
        for &node in module.named_metadata.iter().flat_map(|(_, nodes)| nodes) {
            this.use_metadata(node);
        }
        for function in &module.functions {
            this.use_type(function.pointer_type);
            function.instructions.iter().for_each(|instruction| this.use_instruction(instruction));
        }
        // Constants of one type go together, as each change of type costs a record.
        this.constants.sort_unstable_by_key(|&id| {
            let constant = &module[id];
            (if constant.kind.operands().is_empty() { constant.ty.0 } else { u32::MAX }, id)
        });
        for (number, id) in (module.globals.len() + module.functions.len()..).zip(&this.constants) {
            this.constant_numbers[id.index()] = number as u32;
        }
        this
    }

    fn use_instruction(&mut self, instruction: &'a Instruction) {
        self.use_type(instruction.ty);
        instruction.operands.iter().for_each(|&operand| self.use_value(operand));
        match &instruction.opcode {
            Opcode::Switch { cases, .. } => cases.iter().for_each(|&(case, _)| self.use_value(Value::Constant(case))),
            Opcode::Debug { offset, variable, expression, .. } => {
                offset.iter().for_each(|&offset| self.use_value(Value::Constant(offset)));
                self.use_metadata(*variable);
                self.use_metadata(*expression);
            }
            _ => {}
        }
        for (kind, node) in &instruction.attachments {
            if !self.attachment_kinds.contains(&kind.as_ref()) {
                self.attachment_kinds.push(kind);
            }
            self.use_metadata(*node);
        }
        if let Some(location) = self.module.debug_location(instruction) {
            [location.scope].into_iter().chain(location.inlined_at).for_each(|node| self.use_metadata(node));
        }
    }

    fn use_type(&mut self, ty: TypeId) {
        if self.type_numbers[ty.index()] == UNUSED {
            self.module.types[ty].parts().for_each(|part| self.use_type(part));
            self.type_numbers[ty.index()] = self.types.len() as u32;
            self.types.push(ty);
        }
    }

    fn use_value(&mut self, value: Value) {
        if let Value::Constant(id) = value
            && self.constant_numbers[id.index()] == UNUSED
        {
            self.constant_numbers[id.index()] = USED;
            self.constants.push(id);
            let constant = &self.module[id];
            self.use_type(constant.ty);
            constant.kind.operands().iter().for_each(|&operand| self.use_value(operand));
        }
    }

    /// Numbers in post-order. Chains of debug information can be long, so this keeps its own stack.
    fn use_metadata(&mut self, root: MetadataId) {
        if self.metadata_numbers[root.index()] != UNUSED {
            return;
        }
        let module = self.module;
        self.metadata_numbers[root.index()] = USED;
        let mut stack = vec![(root, module[root].references())];
        while let Some((id, references)) = stack.last_mut() {
            if let Some(next) = references.find(|next| self.metadata_numbers[next.index()] == UNUSED) {
                self.metadata_numbers[next.index()] = USED;
                stack.push((next, module[next].references()));
                continue;
            }
            if let Metadata::Value(value) = module[*id] {
                self.use_value(value);
            }
            self.metadata_numbers[id.index()] = self.metadata.len() as u32;
            self.metadata.push(*id);
            stack.pop();
        }
    }

    pub fn ty(&self, ty: TypeId) -> u64 {
        self.type_numbers[ty.index()].into()
    }

    /// The count of global variables, functions and constants, which a function's own values follow.
    pub fn value_count(&self) -> u32 {
        (self.module.globals.len() + self.module.functions.len() + self.constants.len()) as u32
    }

    /// The number of any value but an instruction.
    pub fn value(&self, value: Value) -> u64 {
        u64::from(match value {
            Value::Global(id) => id.0,
            Value::Function(id) => self.module.globals.len() as u32 + id.0,
            Value::Constant(id) => self.constant_numbers[id.index()],
            Value::Argument(index) => self.value_count() + index,
            Value::Instruction(_) => unreachable!("a function numbers its own instructions"),
        })
    }

    /// The type and number of a constant, global variable or function.
    pub fn typed_constant(&self, value: Value) -> [u64; 2] {
        [self.ty(self.module.constant_type(value).expect("only a function uses its values")), self.value(value)]
    }

    pub fn node(&self, id: MetadataId) -> u64 {
        self.metadata_numbers[id.index()].into()
    }

    /// One more than the number, so that null is 0.
    pub fn optional_node(&self, id: Option<MetadataId>) -> u64 {
        id.map_or(0, |id| self.node(id) + 1)
    }

    pub fn attachment_kind(&self, kind: &str) -> u64 {
        // LLVM keeps the first numbers for kinds of its own.
        const FIRST: usize = 16;
        (FIRST + self.attachment_kinds.iter().take_while(|&&other| other != kind).count()) as u64
    }
}
