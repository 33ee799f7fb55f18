//! The checked entry points and exports, with what each parameter stands for.

use dxil::Stage;
use dxil::program::{Entry, SemanticKind};
use dxil::signature::SignaturePoint;

use crate::Span;
use crate::builtins::ObjectKind;
use crate::hir::{Direction, ExprId, FunctionId, Program};
use crate::types::{Object, Orientation, Type, TypeId, Types};

/// Something that the runtime or the linker can name.
pub enum Export {
    /// A shader.
    Entry(Box<EntryPoint>),
    /// A function of a library, which has a [`Convention`](super::Convention).
    Function {
        /// The function.
        id: FunctionId,
        /// Its mangled name.
        symbol: String,
    },
}

/// A shader, under one of its names.
pub struct EntryPoint {
    /// Its name, properties, packed signatures and root signature.
    pub description: Entry,
    /// The function that it starts in.
    pub main: StageFunction,
    /// The second function of a hull shader.
    pub patch_constants: Option<PatchConstants>,
    /// The `[clipplanes]` of a vertex shader.
    pub clip_planes: Vec<ClipPlane>,
    /// Where the source declares each element of its input, output, and patch constant or primitive signature.
    pub element_spans: [Vec<Span>; 3],
    /// Whether `[WaveOpsIncludeHelperLanes]` is in force.
    pub includes_helper_lanes: bool,
}

/// A function that the pipeline calls.
pub struct StageFunction {
    /// The function.
    pub id: FunctionId,
    /// The stage that it runs in.
    pub stage: Stage,
    /// The outputs that its result goes to.
    pub result: Option<Varying>,
    /// What each parameter stands for. A ray-tracing shader has none: it is called as any other function is.
    pub parameters: Vec<Binding>,
}

/// The patch constant function of a hull shader.
pub struct PatchConstants {
    /// The function, as this hull shader calls it.
    pub function: StageFunction,
    /// The IDs of the control points' elements that it takes. Hull shaders for which these agree can share its code.
    pub reads: Vec<u32>,
}

/// One argument of `[clipplanes]`.
pub struct ClipPlane {
    /// Four floats.
    pub plane: ExprId,
    /// The output element for the distance to it.
    pub element: u32,
}

/// What a parameter of a [`StageFunction`] stands for.
pub enum Binding {
    /// A parameter with semantics. One that is `inout` has both sides.
    Plain {
        /// What it starts as.
        input: Option<Varying>,
        /// Where it goes when the shader ends.
        output: Option<Varying>,
    },
    /// The vertices of a geometry shader's primitive, or the vertices or primitives that a mesh shader makes.
    Array(Varying),
    /// An output stream of a geometry shader.
    Stream {
        /// The stream's number.
        number: u32,
        /// The outputs of its next vertex.
        vertex: Varying,
    },
    /// An `InputPatch` or an `OutputPatch`.
    Patch {
        /// Which of the two it is.
        kind: ObjectKind,
        /// One of its control points.
        control_point: Varying,
    },
    /// The `indices` of a mesh shader.
    MeshIndices,
    /// The `payload` of a mesh shader.
    MeshPayload,
    /// The input of a node, by its position among the inputs.
    NodeInput(u32),
    /// An output of a node, by its position among the outputs.
    NodeOutput(u32),
}

/// One side of a parameter, or of one vertex of it, taken apart into the elements of a signature.
pub struct Varying {
    /// The type of the parameter or the vertex.
    pub ty: TypeId,
    /// Where in the pipeline it stands.
    pub point: SignaturePoint,
    /// `In` or `Out`.
    pub direction: Direction,
    /// The way from the type's fields to its leaves.
    pub tree: Member,
    /// Its numbers, vectors and matrices.
    pub leaves: Vec<Leaf>,
}

/// The type of a [`Varying`] without its arrays, which only multiply the rows of the leaves inside them.
pub enum Member {
    /// An index into [`Varying::leaves`].
    Leaf(usize),
    /// A member for each field.
    Struct(Vec<Member>),
}

/// A number, vector or matrix in a [`Varying`].
pub struct Leaf {
    /// The system value that it is here, or `Arbitrary`.
    pub kind: SemanticKind,
    /// Its ID in the signature; `None` for a system value that an operation of its own reads. An array of render
    /// targets has an element for each row, and their IDs count down from this one.
    pub element: Option<u32>,
    /// Whether what is stored to it is `precise`.
    pub is_precise: bool,
}

impl StageFunction {
    /// One control point of the patch of this kind, if a parameter is one.
    pub fn control_point(&self, wanted: ObjectKind) -> Option<&Varying> {
        self.parameters.iter().find_map(|binding| match binding {
            Binding::Patch { kind, control_point } if *kind == wanted => Some(control_point),
            _ => None,
        })
    }

    /// The number and the next vertex of each stream that a value of this type may be.
    pub fn streams<'s>(&'s self, program: &'s Program, wanted: Object) -> impl Iterator<Item = (u32, &'s Varying)> {
        let parameters = self.parameters.iter().zip(&program[self.id].locals);
        parameters.filter_map(move |(binding, local)| {
            let Binding::Stream { number, vertex } = binding else { return None };
            let is_alike = program.types.object(local.ty)?.kind == wanted.kind && Some(vertex.ty) == wanted.element;
            is_alike.then_some((*number, vertex))
        })
    }
}

/// The rows and columns that a numeric type takes in a signature.
pub fn stored_shape(types: &Types, ty: TypeId) -> (u32, u32) {
    match types.get(ty) {
        Type::Matrix { rows, columns, .. } if is_transposed(types, ty) => (columns, rows),
        Type::Matrix { rows, columns, .. } => (rows, columns),
        Type::Vector(_, length) => (1, length),
        _ => (1, 1),
    }
}

/// Whether the rows of a signature hold the columns of this type.
pub fn is_transposed(types: &Types, ty: TypeId) -> bool {
    matches!(types.get(ty), Type::Matrix { orientation: Orientation::ColumnMajor, .. })
}
