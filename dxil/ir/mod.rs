//! The typed IR of DXIL: the part of LLVM 3.7 that shaders use, in arenas behind typed indices.
//!
//! Types, constants and metadata are interned, and only those that something uses are written out.

mod arena;
mod debug_kind;
mod function;
mod instruction;
pub(crate) mod layout;
mod metadata;
mod types;

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use crate::Op;
use crate::program::ResourceProperties;
use arena::Interner;
pub use arena::{BlockId, ConstantId, FunctionId, GlobalId, InstructionId, MetadataId, TypeId};
pub use debug_kind::{DebugKind, FieldForm};
pub use function::{Attribute, Attributes, Function, Keyword};
use instruction::spelled_enum;
pub use instruction::{AtomicOp, BinaryOp, CastOp, Instruction, Opcode, Operands, Predicate, attachment};
pub use metadata::{DebugField, DebugLocation, Metadata};
pub use types::{Type, Types};

/// The `target triple` of every module.
pub(crate) const TRIPLE: &str = "dxil-ms-dx";

/// The address spaces beside the default, 0.
pub mod address_space {
    /// Locals and static variables.
    pub const DEFAULT: u32 = 0;
    /// Of `groupshared` variables.
    pub const GROUP_SHARED: u32 = 3;
    /// Of the pointers that `getNodeRecordPtr` gives.
    pub const NODE_RECORD: u32 = 6;
}

/// An operand. Arguments and instructions are those of the function that uses them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Interned, so equal constants are equal values.
    Constant(ConstantId),
    /// The address of a global variable.
    Global(GlobalId),
    /// The address of a function.
    Function(FunctionId),
    /// A parameter, by its position.
    Argument(u32),
    /// The result of an instruction.
    Instruction(InstructionId),
}

/// A value that belongs to no function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// It tells how to read the bits of `kind`.
    pub ty: TypeId,
    /// The value itself.
    pub kind: ConstantKind,
}

/// The constants inside a constant have lower ids than it has.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// Any bits. It also stands for the unused operands of operations.
    Undef,
    /// A null pointer, or an aggregate of zeros. A scalar zero is an `Int` or a `Float`.
    Zero,
    /// Zero-extended.
    Int(u64),
    /// The bits, in the format of the constant's type.
    Float(u64),
    /// The members of a structure, array or vector.
    Aggregate(Vec<Value>),
    /// The bits of each element of an array or vector of scalars.
    Data(Vec<u64>),
    /// A constant expression, in practice on the address of a global.
    Cast(CastOp, Value),
    /// The operands are the pointer, then the indices.
    GetElementPtr {
        /// Whether an address outside the variable is undefined.
        in_bounds: bool,
        /// All of them constants or globals.
        operands: Vec<Value>,
    },
}

impl ConstantKind {
    /// The values that it is made of.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Aggregate(operands) | Self::GetElementPtr { operands, .. } => operands,
            Self::Cast(_, operand) => std::slice::from_ref(operand),
            _ => &[],
        }
    }
}

spelled_enum! {
    /// Who can see a global variable or function. The discriminant is the code in bitcode.
    Linkage {
        External = 0 "external", Appending = 2 "appending", Internal = 3 "internal", Private = 9 "private",
        LinkOnce = 19 "linkonce_odr",
    }
}

/// A variable of the module: a static, a table, group-shared memory, or a library's resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    /// Mangled, if it is visible outside the module.
    pub name: String,
    /// The type of the contents.
    pub ty: TypeId,
    /// The pointer to `ty`, which is the variable's type as a value.
    pub pointer_type: TypeId,
    /// 0, or one of [`address_space`].
    pub address_space: u32,
    /// `Internal` for a static.
    pub linkage: Linkage,
    /// Whether it is never written.
    pub constant: bool,
    /// Whether it may be merged with an equal constant.
    pub unnamed_address: bool,
    /// `None` for a declaration.
    pub initializer: Option<Value>,
    /// In bytes, and 0 if none is given.
    pub align: u32,
}

impl Global {
    /// An external declaration of a variable.
    pub fn new(types: &mut Types, name: impl Into<String>, ty: TypeId, address_space: u32) -> Self {
        Global {
            name: name.into(),
            ty,
            pointer_type: types.pointer(ty, address_space),
            address_space,
            linkage: Linkage::External,
            constant: false,
            unnamed_address: false,
            initializer: None,
            align: 0,
        }
    }
}

/// A DXIL module. Index it with any module-level id.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Whether `half` and `i16` are true 16-bit types, and not minimum precision. It selects the data layout.
    pub native_16_bit: bool,
    /// Only those in use are written out.
    pub types: Types,
    constants: Interner<Constant>,
    /// By [`GlobalId`].
    pub globals: Vec<Global>,
    /// By [`FunctionId`], definitions and declarations alike.
    pub functions: Vec<Function>,
    metadata: Interner<Metadata>,
    /// The roots of all metadata, such as `dx.entryPoints`, in the order in which they are written.
    pub named_metadata: Vec<(String, Vec<MetadataId>)>,
    /// What [`Instruction::location`] means to a debugger. Empty in a module without debug information.
    pub locations: Vec<Option<DebugLocation>>,
}

macro_rules! index_by {
    ($($id:ty => $item:ty: $($field:ident).+;)+) => {$(
        impl Index<$id> for Module {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$($field).+[id.index()]
            }
        }
    )+};
}

index_by! {
    ConstantId => Constant: constants.items;
    GlobalId => Global: globals;
    FunctionId => Function: functions;
    MetadataId => Metadata: metadata.items;
}

impl IndexMut<FunctionId> for Module {
    fn index_mut(&mut self, id: FunctionId) -> &mut Function {
        &mut self.functions[id.index()]
    }
}

impl Module {
    /// An empty module.
    pub fn new(native_16_bit: bool) -> Self {
        Module { native_16_bit, ..Module::default() }
    }

    /// Appends a variable, whose name must be new.
    pub fn add_global(&mut self, global: Global) -> GlobalId {
        self.globals.push(global);
        GlobalId::new(self.globals.len() - 1)
    }

    /// Appends a function, whose name must be new.
    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId::new(self.functions.len() - 1)
    }

    /// Searches all functions for this exact name, from the end, where the operations are.
    pub fn function_named(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().rposition(|function| function.name == name).map(FunctionId::new)
    }

    /// For many searches of [`Self::function_named`].
    pub(crate) fn functions_by_name(&self) -> FxHashMap<&str, FunctionId> {
        let all = self.functions.iter().enumerate();
        all.map(|(index, function)| (function.name.as_str(), FunctionId::new(index))).collect()
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        let all = self.functions.iter().enumerate().map(|(index, function)| (FunctionId::new(index), function));
        all.filter(|(_, function)| !function.is_declaration())
    }

    /// Adds a constant, or finds its equal.
    pub fn constant(&mut self, ty: TypeId, kind: ConstantKind) -> Value {
        Value::Constant(ConstantId(self.constants.intern(Constant { ty, kind })))
    }

    /// One more than the highest [`ConstantId`].
    pub(crate) fn constant_count(&self) -> usize {
        self.constants.items.len()
    }

    /// An integer constant, truncated to its type.
    pub fn int(&mut self, ty: TypeId, value: u64) -> Value {
        let mask = u64::MAX >> (64 - self.types.bits(ty).clamp(1, 64));
        self.constant(ty, ConstantKind::Int(value & mask))
    }

    /// A constant of the type that opcodes and indices have.
    pub fn i32(&mut self, value: u32) -> Value {
        self.constant(TypeId::I32, ConstantKind::Int(value.into()))
    }

    /// A `float` constant with exactly these bits.
    pub fn f32(&mut self, value: f32) -> Value {
        self.constant(TypeId::F32, ConstantKind::Float(value.to_bits().into()))
    }

    /// The constant that stands for no value in particular.
    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.constant(ty, ConstantKind::Undef)
    }

    /// The constant of any type whose bits are all clear.
    pub fn zero(&mut self, ty: TypeId) -> Value {
        let kind = match self.types[ty] {
            Type::Int(_) => ConstantKind::Int(0),
            Type::Half | Type::Float | Type::Double => ConstantKind::Float(0),
            _ => ConstantKind::Zero,
        };
        self.constant(ty, kind)
    }

    /// `None` for a global or a function too, although their addresses do not change.
    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        match value {
            Value::Constant(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// The zero-extended value of an integer constant.
    pub fn as_int(&self, value: Value) -> Option<u64> {
        match self.as_constant(value)?.kind {
            ConstantKind::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The sign-extended value of an integer constant.
    pub fn as_signed(&self, value: Value) -> Option<i64> {
        let unused = 64 - self.types.bits(self.as_constant(value)?.ty).clamp(1, 64);
        Some((self.as_int(value)? << unused) as i64 >> unused)
    }

    /// The value of a floating-point constant.
    pub fn as_float(&self, value: Value) -> Option<f64> {
        match *self.as_constant(value)? {
            Constant { ty, kind: ConstantKind::Float(bits) } => Some(float_value(ty, bits)),
            _ => None,
        }
    }

    /// An integer member of a constant aggregate, such as a `dx.types.ResBind`.
    pub(crate) fn member_as_int(&self, aggregate: Value, index: usize) -> Option<u64> {
        match &self.as_constant(aggregate)?.kind {
            ConstantKind::Zero => Some(0),
            ConstantKind::Aggregate(members) => self.as_int(*members.get(index)?),
            ConstantKind::Data(elements) => elements.get(index).copied(),
            _ => None,
        }
    }

    /// What the constant operand of an `annotateHandle` says.
    pub fn resource_properties(&self, constant: Value) -> Option<ResourceProperties> {
        ResourceProperties::decode([self.member_as_int(constant, 0)? as u32, self.member_as_int(constant, 1)? as u32])
    }

    /// Whether the whole value is `undef`, and not just a part of it.
    pub fn is_undef(&self, value: Value) -> bool {
        self.as_constant(value).is_some_and(|constant| constant.kind == ConstantKind::Undef)
    }

    /// The type of a constant, global variable or function; `None` for a value that belongs to a function.
    pub fn constant_type(&self, value: Value) -> Option<TypeId> {
        match value {
            Value::Constant(id) => Some(self[id].ty),
            Value::Global(id) => Some(self[id].pointer_type),
            Value::Function(id) => Some(self[id].pointer_type),
            Value::Argument(_) | Value::Instruction(_) => None,
        }
    }

    /// The type of a value that `function` uses.
    pub fn type_of(&self, function: &Function, value: Value) -> TypeId {
        match value {
            Value::Argument(index) => self.types.signature(function.ty).1[index as usize],
            Value::Instruction(id) => function[id].ty,
            _ => self.constant_type(value).unwrap_or(TypeId::VOID),
        }
    }

    /// The DXIL operation that an instruction calls, and the operands that follow its opcode: one for each of
    /// [`Op::operands`].
    pub fn as_op<'a>(&self, instruction: &'a Instruction) -> Option<(Op, &'a [Value])> {
        let Opcode::Call(callee) = instruction.opcode else { return None };
        let (&code, operands) = instruction.operands.split_first()?;
        let op = Op::from_code(self.as_int(code)?.try_into().ok()?)?;
        (self[callee].is_operation() && operands.len() == op.operands().len()).then_some((op, operands))
    }
}

/// The number that `bits` encodes in the floating-point type `ty`.
pub(crate) fn float_value(ty: TypeId, bits: u64) -> f64 {
    match ty {
        TypeId::F16 => half::f16::from_bits(bits as u16).to_f64(),
        TypeId::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}
