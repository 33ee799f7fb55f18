//! Debug information: what tells a debugger where each instruction and variable came from, and the PDB that holds it.

pub mod dwarf;
mod pdb;
mod sources;
mod stored;
mod version;

pub use pdb::{is_pdb, pdb, pdb_container};
pub use sources::{Sources, embedded_files};
pub use stored::StoredSources;
pub use version::CompilerVersion;

use crate::Module;
use crate::ir::{Attribute, DebugField, DebugKind, FieldForm, Function, FunctionId, Instruction, InstructionId};
use crate::ir::{DebugLocation, Keyword, Metadata, MetadataId, Opcode, TypeId, Value, attachment};
use crate::metadata::tags;

/// The versions of DWARF and of LLVM's own format. LLVM drops the debug information of a module that lacks them.
const MODULE_FLAGS: [(&str, u32); 2] = [("Dwarf Version", 4), ("Debug Info Version", 3)];
/// What a linker is to do if two modules differ in a flag.
const WARN_ON_MISMATCH: u32 = 2;

/// What a field of a node is given.
pub enum Field<'a> {
    /// Also a flag, or a DWARF constant.
    Number(u64),
    /// It becomes a metadata string.
    Text(&'a str),
    /// `None` is `null`.
    Node(Option<MetadataId>),
}

impl From<u64> for Field<'_> {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<u32> for Field<'_> {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<bool> for Field<'_> {
    fn from(flag: bool) -> Self {
        Self::Number(flag.into())
    }
}

impl<'a> From<&'a str> for Field<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl From<MetadataId> for Field<'_> {
    fn from(node: MetadataId) -> Self {
        Self::Node(Some(node))
    }
}

impl From<Option<MetadataId>> for Field<'_> {
    fn from(node: Option<MetadataId>) -> Self {
        Self::Node(node)
    }
}

/// Adds a node of debug information to a module, as in `debug_node!(module, File { filename: "a.hlsl" })`. Fields that
/// are left out are zero or null. The values must not borrow the module.
#[macro_export]
macro_rules! debug_node {
    ($module:expr, $kind:ident { $($name:ident: $value:expr),* $(,)? }) => {{
        let fields = [$((stringify!($name), $crate::debug::Field::from($value))),*];
        $module.debug_node($crate::ir::DebugKind::$kind, &fields)
    }};
}

/// Says, before an instruction, what a variable or a part of it holds from there on.
pub struct VariableValue {
    /// The call of `llvm.dbg.value` goes in front of this.
    pub before: InstructionId,
    /// An operand that is available there.
    pub value: Value,
    /// The node that describes the variable.
    pub variable: MetadataId,
    /// The offset and size of the part in bits; `None` for the whole variable.
    pub part: Option<[u64; 2]>,
    /// `value` is an address, and the memory there holds the part once for each element of these arrays.
    pub memory: Option<Vec<Stride>>,
    /// An index into [`Module::locations`], of a place in the variable's function.
    pub location: u32,
}

/// An array in a variable, of which memory has only a part of each element.
#[derive(Clone, Copy)]
pub struct Stride {
    /// From one element to the next in the variable.
    pub bits: u64,
    /// How many elements the dimension has.
    pub count: u32,
}

impl Stride {
    /// Those of a call of `llvm.dbg.declare`, whose attachment has the part's offset and then a pair for each.
    pub fn of_call(module: &Module, call: &Instruction) -> Vec<Self> {
        let layout = call.attachment(attachment::VARIABLE_LAYOUT).and_then(|node| module.md_operands(node));
        let numbers: Vec<u64> = layout.into_iter().flatten().skip(1).filter_map(|&it| module.md_as_int(it?)).collect();
        numbers.as_chunks().0.iter().map(|&[bits, count]| Self { bits, count: count as u32 }).collect()
    }
}

impl Module {
    /// The place that a node for a call site stands for.
    pub fn as_debug_location(&self, node: MetadataId) -> Option<DebugLocation> {
        use DebugField::{Node, Number};
        let Metadata::Debug { kind: DebugKind::Location, fields, .. } = &self[node] else { return None };
        let [Number(line), Number(column), Node(Some(scope)), Node(inlined_at)] = fields[..] else { return None };
        Some(DebugLocation { line: line as u32, column: column as u32, scope, inlined_at })
    }

    /// Use [`debug_node!`]. A compile unit or a call site equals no other.
    pub fn debug_node(&mut self, kind: DebugKind, given: &[(&str, Field)]) -> MetadataId {
        debug_assert!(given.iter().all(|(name, _)| kind.fields().iter().any(|field| field.0 == *name)));
        let fields = kind.fields().iter().map(|&(name, form)| match given.iter().find(|field| field.0 == name) {
            Some(&(_, Field::Number(number))) => DebugField::Number(number),
            Some(&(_, Field::Node(node))) => DebugField::Node(node),
            Some(&(_, Field::Text(text))) => DebugField::Node(Some(self.md_string(text))),
            None if matches!(form, FieldForm::Node | FieldForm::Required) => DebugField::Node(None),
            None => DebugField::Number(0),
        });
        let distinct = matches!(kind, DebugKind::CompileUnit | DebugKind::Location);
        let node = Metadata::Debug { kind, fields: fields.collect(), distinct };
        if !distinct {
            return self.intern_metadata(node);
        }
        let id = self.reserve_metadata();
        self.redefine_metadata(id, node);
        id
    }

    /// Makes `unit` the root of the module's debug information.
    pub fn set_compile_unit(&mut self, unit: MetadataId) {
        let flags = MODULE_FLAGS.map(|(name, version)| {
            let operands = [self.md_i32(WARN_ON_MISMATCH), self.md_string(name), self.md_i32(version)];
            self.md_node(operands)
        });
        self.named_metadata.insert(0, ("llvm.dbg.cu".to_owned(), vec![unit]));
        self.named_metadata.insert(1, (tags::MODULE_FLAGS.to_owned(), flags.into()));
    }

    /// Inserts a call that describes each of `values`, which are in the order of their instructions.
    pub fn describe_values(&mut self, id: FunctionId, values: &[VariableValue]) {
        if values.is_empty() {
            return;
        }
        let moved = |value| match value {
            Value::Instruction(old) => {
                Value::Instruction(InstructionId(old.0 + values.partition_point(|it| it.before <= old) as u32))
            }
            other => other,
        };
        self[id].block_ends.clear();
        let mut pending = values.iter().peekable();
        for (index, mut instruction) in std::mem::take(&mut self[id].instructions).into_iter().enumerate() {
            while let Some(described) = pending.next_if(|it| it.before.index() == index) {
                let call = self.describing_call(described, moved(described.value));
                self[id].push(call);
            }
            instruction.operands.iter_mut().for_each(|operand| *operand = moved(*operand));
            self[id].push(instruction);
        }
    }

    fn describing_call(&mut self, described: &VariableValue, value: Value) -> Instruction {
        let piece = described.part.into_iter().flat_map(|[offset, size]| [dwarf::OP_BIT_PIECE, offset, size]);
        let fields = piece.map(DebugField::Number).collect();
        let expression = self.intern_metadata(Metadata::Debug { kind: DebugKind::Expression, fields, distinct: false });
        let (callee, offset) = if described.memory.is_some() {
            (self.declare_intrinsic("llvm.dbg.declare", &[TypeId::METADATA; 3]), None)
        } else {
            let Value::Constant(zero) = self.int(TypeId::I64, 0) else { unreachable!("an integer is a constant") };
            let parameters = [TypeId::METADATA, TypeId::I64, TypeId::METADATA, TypeId::METADATA];
            (self.declare_intrinsic("llvm.dbg.value", &parameters), Some(zero))
        };
        let opcode = Opcode::Debug { callee, offset, variable: described.variable, expression };
        let mut call =
            Instruction { location: Some(described.location), ..Instruction::new(opcode, TypeId::VOID, [value]) };
        if let Some(strides) = described.memory.as_ref().filter(|strides| !strides.is_empty()) {
            let start = described.part.map_or(0, |[offset, _]| offset as u32);
            let numbers = std::iter::once(start).chain(strides.iter().flat_map(|it| [it.bits as u32, it.count]));
            let numbers: Vec<_> = numbers.map(|number| self.md_i32(number)).collect();
            call.attachments.push((attachment::VARIABLE_LAYOUT.into(), self.md_node(numbers)));
        }
        call
    }

    fn declare_intrinsic(&mut self, name: &str, parameters: &[TypeId]) -> FunctionId {
        self.function_named(name).unwrap_or_else(|| {
            let mut function = Function::new(&mut self.types, name, TypeId::VOID, parameters.to_vec());
            function.attributes.function = [Keyword::NoUnwind, Keyword::ReadNone].map(Attribute::Keyword).into();
            self.add_function(function)
        })
    }
}
