//! DXIL operations: the calls of `dx.op.*` functions, and what is known about each.

mod table;
mod types;

use bitflags::bitflags;

use crate::Stage;
use crate::ir::{Type, TypeId, Types};
pub use table::Op;

/// The type of an operation's result or operand. Most are named after their `dx.types` structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// No result.
    Void,
    /// A truth value.
    I1,
    /// A small constant, such as a mask or a column.
    I8,
    /// `i16`, whatever the overload.
    I16,
    /// `i32`, whatever the overload.
    I32,
    /// `i64`, whatever the overload.
    I64,
    /// `half`, whatever the overload.
    F16,
    /// `float`, whatever the overload.
    F32,
    /// `double`, whatever the overload.
    F64,
    /// The overload type.
    T,
    /// The element of a vector overload.
    Element,
    /// `i1`, or as many of them as a vector overload has elements.
    I1Like,
    /// `i32`, or as many of them as a vector overload has elements.
    I32Like,
    /// Four of the overload type, or one vector, and then a status.
    ResRet,
    /// One 16-byte row of the overload type.
    CBufRet,
    /// Four of the overload type.
    Four,
    /// A resource or a sampler.
    Handle,
    /// The state of a `dx::HitObject`.
    HitObject,
    /// An output of a work-graph node.
    NodeHandle,
    /// The records that a node reads or writes.
    NodeRecordHandle,
    /// The flags and the record size that annotate a node handle.
    NodeInfo,
    /// The same for a handle of records.
    NodeRecordInfo,
    /// The two words of [`crate::program::ResourceProperties::encode`].
    ResourceProperties,
    /// The first and last register, the space and the class.
    ResBind,
    /// The four numbers of `getDimensions`.
    Dimensions,
    /// Two floats.
    SamplePos,
    /// A sum or a difference, and its carry.
    I32Carry,
    /// The two halves of a product, or a quotient and a remainder.
    TwoI32,
    /// A bit for each lane of a wave.
    FourI32,
    /// The low and the high word.
    SplitDouble,
}

/// What an operand is for, where the passes or the validator need to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The sampler, which only a shader resource view can be read with.
    Sampler,
    /// One component of the position that a texture is sampled at.
    Coordinate,
    /// One component of the distance in texels from that position.
    TexelOffset,
    /// What a comparison sampler compares texels with.
    CompareValue,
    /// What is added to the level of detail.
    Bias,
    /// What a store writes to a resource.
    StoredValue,
    /// A bit for each [`Role::StoredValue`] that is written.
    WriteMask,
    /// The element of a signature that is read.
    InputId,
    /// Nothing that is asked about.
    Other,
}

/// The attribute that an operation's declaration carries beside `nounwind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// `readnone`
    Pure,
    /// `readonly`
    ReadOnly,
    /// `argmemonly`
    ArgumentMemory,
    /// `noduplicate`
    NoDuplicate,
    /// `noreturn`
    NoReturn,
    /// No attribute: it may do anything.
    Any,
}

bitflags! {
    /// A set of shader stages. A stage's bit is its shader kind's number, as in RDAT's stage masks.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Stages: u32 {
        /// [`Stage::Pixel`]
        const PIXEL = 1 << 0;
        /// [`Stage::Vertex`]
        const VERTEX = 1 << 1;
        /// [`Stage::Geometry`]
        const GEOMETRY = 1 << 2;
        /// [`Stage::Hull`]
        const HULL = 1 << 3;
        /// [`Stage::Domain`]
        const DOMAIN = 1 << 4;
        /// [`Stage::Compute`]
        const COMPUTE = 1 << 5;
        /// A function of a library that is no entry.
        const LIBRARY = 1 << 6;
        /// [`Stage::RayGeneration`]
        const RAY_GENERATION = 1 << 7;
        /// [`Stage::Intersection`]
        const INTERSECTION = 1 << 8;
        /// [`Stage::AnyHit`]
        const ANY_HIT = 1 << 9;
        /// [`Stage::ClosestHit`]
        const CLOSEST_HIT = 1 << 10;
        /// [`Stage::Miss`]
        const MISS = 1 << 11;
        /// [`Stage::Callable`]
        const CALLABLE = 1 << 12;
        /// [`Stage::Mesh`]
        const MESH = 1 << 13;
        /// [`Stage::Amplification`]
        const AMPLIFICATION = 1 << 14;
        /// [`Stage::Node`]
        const NODE = 1 << 15;

        /// Stages that run in thread groups.
        const GROUPS = Self::COMPUTE.bits() | Self::MESH.bits() | Self::AMPLIFICATION.bits() | Self::NODE.bits();
        /// Stages whose lanes can form quads.
        const QUADS = Self::GROUPS.bits() | Self::PIXEL.bits() | Self::LIBRARY.bits();
        /// Stages that may trace a ray.
        const TRACING =
            Self::LIBRARY.bits() | Self::RAY_GENERATION.bits() | Self::CLOSEST_HIT.bits() | Self::MISS.bits();
        /// Stages that have a current hit.
        const HIT = Self::LIBRARY.bits() | Self::INTERSECTION.bits() | Self::ANY_HIT.bits() | Self::CLOSEST_HIT.bits();
        /// Stages that have a current ray.
        const RAY = Self::HIT.bits() | Self::MISS.bits();
        /// Stages of a ray-tracing pipeline.
        const RAY_TRACING = Self::RAY.bits() | Self::RAY_GENERATION.bits() | Self::CALLABLE.bits();
    }

    /// Properties that shader flags, the validator and optimisations ask about.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// Depends on the other lanes of the wave or quad.
        const WAVE = 1 << 0;
        /// Needs derivatives, explicit or implied.
        const GRADIENT = 1 << 1;
        /// Is itself a derivative.
        const DERIVATIVE = 1 << 2;
        /// Writes sampler feedback.
        const FEEDBACK = 1 << 3;
        /// Orders accesses to memory, or makes threads wait for one another.
        const BARRIER = 1 << 4;
        /// Linking for an older shader model rewrites it, so a library that uses it still suits model 6.0.
        const TRANSLATED = 1 << 5;
        /// Reads one channel of four texels. Its offsets need not be constants.
        const GATHER = 1 << 6;
    }
}

impl Stages {
    pub(crate) fn has(self, stage: Stage) -> bool {
        self.bits() & stage.bit() != 0
    }
}

struct Class {
    name: &'static str,
    operand_names: &'static [&'static str],
    operands: &'static [Slot],
    roles: &'static [Role],
    result: Slot,
    effect: Effect,
}

struct Row {
    name: &'static str,
    overloads: &'static str,
    minor: u8,
    stages: Stages,
    traits: Traits,
}

impl Row {
    const fn new(name: &'static str) -> Self {
        Row { name, overloads: "", minor: 0, stages: Stages::all(), traits: Traits::empty() }
    }

    const fn on(self, overloads: &'static str) -> Self {
        Row { overloads, ..self }
    }

    const fn since(self, minor: u8) -> Self {
        Row { minor, ..self }
    }

    const fn only(self, stages: Stages) -> Self {
        Row { stages, ..self }
    }

    const fn with(self, traits: Traits) -> Self {
        Row { traits: self.traits.union(traits), ..self }
    }
}

impl Op {
    /// The name in the specification, such as `FAbs`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The middle of the function's name, such as the `unary` of `dx.op.unary.f32`.
    pub fn class_name(self) -> &'static str {
        self.class().name
    }

    /// The type of a call's value, in terms of the overload.
    pub fn result(self) -> Slot {
        self.class().result
    }

    /// The operands that follow the opcode.
    pub fn operands(self) -> &'static [Slot] {
        self.class().operands
    }

    /// The names of [`Op::operands`].
    pub fn operand_names(self) -> &'static [&'static str] {
        self.class().operand_names
    }

    /// What each of [`Op::operands`] is for.
    pub fn roles(self) -> &'static [Role] {
        self.class().roles
    }

    /// Whether some operand has this role.
    pub fn has(self, role: Role) -> bool {
        self.roles().contains(&role)
    }

    /// Those of a call's `operands` that have this role. They stand side by side.
    pub fn operands_in<T>(self, role: Role, operands: &[T]) -> &[T] {
        let Some(first) = self.roles().iter().position(|&it| it == role) else { return &[] };
        let count = self.roles()[first..].iter().take_while(|&&it| it == role).count();
        &operands[first..][..count]
    }

    /// Whether the overload is a user's structure, which is passed or returned by pointer.
    pub fn has_structure_overload(self) -> bool {
        self.overloads() == "u"
    }

    /// Whether this tests which class of float its operand is in.
    pub fn classifies_floats(self) -> bool {
        matches!(self, Self::IsNaN | Self::IsInf | Self::IsFinite | Self::IsNormal)
    }

    /// What a call may do to memory.
    pub fn effect(self) -> Effect {
        self.class().effect
    }

    /// What it needs of the hardware and of other lanes.
    pub fn traits(self) -> Traits {
        self.row().traits
    }

    /// Those that may use it.
    pub fn stages(self) -> Stages {
        self.row().stages
    }

    /// The `x` of the first shader model 6.x that has the operation.
    pub fn minor_model(self) -> u8 {
        self.row().minor
    }

    /// The overloads, a letter each: `h`alf, `f`loat, `d`ouble, i`1`, i`8`, `w` for i16, `i` for i32, `l` for i64,
    /// `u` for a pointer to a user's structure and `o` for a resource object. Letters after `<` are vector elements.
    /// Empty if the operation is not overloaded.
    pub fn overloads(self) -> &'static str {
        self.row().overloads
    }

    /// Whether `overload` is one of [`Op::overloads`]. An operation that has none accepts only `void`.
    pub fn accepts(self, types: &Types, overload: TypeId) -> bool {
        let (scalars, elements) = self.overloads().split_once('<').unwrap_or((self.overloads(), ""));
        let letter = |ty: TypeId| match types[ty] {
            Type::Half => 'h',
            Type::Float => 'f',
            Type::Double => 'd',
            Type::Int(1) => '1',
            Type::Int(8) => '8',
            Type::Int(16) => 'w',
            Type::Int(32) => 'i',
            Type::Int(64) => 'l',
            Type::Pointer { .. } => 'u',
            Type::Struct { .. } => 'o',
            _ => '?',
        };
        match types[overload] {
            Type::Void => self.overloads().is_empty(),
            Type::Vector { element, .. } => elements.contains(letter(element)),
            _ => scalars.contains(letter(overload)),
        }
    }
}
