//! The system values: their names, their types, and what each means at each point of the pipeline.

use crate::program::{ComponentType, SemanticKind};
use crate::{Op, Stage};

/// A set of values that enter or leave a shader together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SignaturePoint {
    /// What the input assembler fetches.
    VertexIn,
    /// What a vertex shader gives to any later stage.
    VertexOut,
    /// The inputs of a patch constant function that are not patches.
    PatchConstantIn,
    /// The inputs of a hull shader that are not patches.
    HullIn,
    /// A control point of a hull shader's `InputPatch`.
    HullPointIn,
    /// The control point that a hull shader returns.
    HullPointOut,
    /// The tessellation factors, and other values for a whole patch.
    PatchConstantOut,
    /// The inputs of a domain shader that are not patches.
    DomainIn,
    /// A control point of a domain shader's `OutputPatch`.
    DomainPointIn,
    /// The vertex that a domain shader returns.
    DomainOut,
    /// A vertex of a geometry shader's primitive.
    GeometryVertexIn,
    /// The inputs of a geometry shader that are not vertices.
    GeometryIn,
    /// A vertex that is appended to a stream.
    GeometryOut,
    /// What the rasteriser interpolates or generates.
    PixelIn,
    /// Render targets, depth, stencil and coverage.
    PixelOut,
    /// Only the numbers of the thread and its group.
    ComputeIn,
    /// As for a compute shader, and the view.
    MeshIn,
    /// An element of the `vertices` array.
    MeshVertexOut,
    /// An element of the `primitives` array.
    MeshPrimitiveOut,
    /// As for a compute shader.
    AmplificationIn,
}

/// How a semantic is treated at a [`SignaturePoint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpretation {
    /// Plain data, whatever its name.
    Arbitrary,
    /// It means something to the pipeline, and is packed to the right of plain data.
    SystemValue,
    /// Made by the hardware; packed to the right of everything else.
    Generated,
    /// Clip and cull distances, which together take at most two registers.
    ClipOrCull,
    /// Each factor has a row of its own, in the last column.
    TessFactor,
    /// Its register is its semantic index.
    Target,
    /// In the signature, without a register.
    NotPacked,
    /// In the signature without a register, and read by an operation of its own.
    Shadow,
    /// Read by an operation of its own, and absent from the signature.
    NotInSignature,
}

impl Interpretation {
    pub(crate) fn takes_register(self) -> bool {
        !matches!(self, Self::NotPacked | Self::Shadow | Self::NotInSignature)
    }
}

use SignaturePoint::*;

impl SignaturePoint {
    /// The point of the elements in each of a stage's input, output, and patch or primitive signatures.
    pub fn of_signatures(stage: Stage) -> [Option<Self>; 3] {
        match stage {
            Stage::Vertex => [Some(VertexIn), Some(VertexOut), None],
            Stage::Hull => [Some(HullPointIn), Some(HullPointOut), Some(PatchConstantOut)],
            Stage::Domain => [Some(DomainPointIn), Some(DomainOut), Some(DomainIn)],
            Stage::Geometry => [Some(GeometryVertexIn), Some(GeometryOut), None],
            Stage::Pixel => [Some(PixelIn), Some(PixelOut), None],
            Stage::Mesh => [Some(MeshIn), Some(MeshVertexOut), Some(MeshPrimitiveOut)],
            Stage::Amplification => [Some(AmplificationIn), None, None],
            Stage::Compute | Stage::Node => [Some(ComputeIn), None, None],
            _ => [None; 3],
        }
    }

    /// Whether elements here have an interpolation mode.
    pub fn is_interpolated(self) -> bool {
        TOWARDS_RASTERISER.contains(&self) || matches!(self, MeshVertexOut | MeshPrimitiveOut)
    }
}

/// The points that pass vertices from the vertex shader to the pixel shader.
const TOWARDS_RASTERISER: &[SignaturePoint] =
    &[VertexOut, HullPointIn, HullPointOut, DomainPointIn, DomainOut, GeometryVertexIn, GeometryOut, PixelIn];
/// The points at which the hardware gives vertex data no meaning.
const UNINTERPRETED: &[SignaturePoint] = &[VertexIn, PatchConstantOut, DomainIn];
const THREAD_GROUPS: &[SignaturePoint] = &[ComputeIn, MeshIn, AmplificationIn];

/// The types that a system value may have in a signature.
#[derive(Clone, Copy)]
enum Shape {
    Any,
    /// With this many columns, or with any number.
    Float(Option<u8>),
    /// `uint`, or a 16-bit one.
    Unsigned,
    Uint,
    /// `int` or `uint`, which is also what a `bool` becomes.
    Word,
    Bool,
}

struct Facts {
    name: &'static str,
    shape: Shape,
    /// What reads the value where it is not an ordinary input.
    reader: Option<Op>,
    /// The first shader model 6.x that has it.
    minor: u8,
    uses: &'static [(Interpretation, &'static [SignaturePoint])],
}

impl SemanticKind {
    #[rustfmt::skip]
    fn facts(self) -> Facts {
        use Interpretation::{Arbitrary as Data, *};
        use Shape::*;
        const PER_VERTEX: (Interpretation, &[SignaturePoint]) = (SystemValue, TOWARDS_RASTERISER);
        const PER_PRIMITIVE: (Interpretation, &[SignaturePoint]) = (SystemValue, &[MeshPrimitiveOut]);
        const PLAIN: (Interpretation, &[SignaturePoint]) = (Data, UNINTERPRETED);
        const DISTANCE: &[(Interpretation, &[SignaturePoint])] =
            &[(ClipOrCull, TOWARDS_RASTERISER), (ClipOrCull, &[MeshVertexOut]), PLAIN];
        const FACTOR: &[(Interpretation, &[SignaturePoint])] = &[(TessFactor, &[PatchConstantOut, DomainIn])];
        const PIXEL_RESULT: &[(Interpretation, &[SignaturePoint])] = &[(NotPacked, &[PixelOut])];
        const THREAD: &[(Interpretation, &[SignaturePoint])] = &[(NotInSignature, THREAD_GROUPS)];
        let row = |name, shape, reader, minor, uses| Facts { name, shape, reader, minor, uses };
        match self {
            Self::Arbitrary => row("", Any, None, 0, &[(Data, TOWARDS_RASTERISER), (Data, &[MeshVertexOut, MeshPrimitiveOut]), PLAIN]),
            Self::VertexId => row("SV_VertexID", Unsigned, None, 0, &[(SystemValue, &[VertexIn])]),
            Self::InstanceId => row("SV_InstanceID", Unsigned, None, 0, &[(SystemValue, &[VertexIn]), (Data, TOWARDS_RASTERISER)]),
            Self::Position => row("SV_Position", Float(Some(4)), None, 0, &[PER_VERTEX, (SystemValue, &[MeshVertexOut]), PLAIN]),
            Self::RenderTargetArrayIndex => row("SV_RenderTargetArrayIndex", Unsigned, None, 0, &[PER_VERTEX, PER_PRIMITIVE, PLAIN]),
            Self::ViewportArrayIndex => row("SV_ViewportArrayIndex", Unsigned, None, 0, &[PER_VERTEX, PER_PRIMITIVE, PLAIN]),
            Self::ClipDistance => row("SV_ClipDistance", Float(None), None, 0, DISTANCE),
            Self::CullDistance => row("SV_CullDistance", Float(None), None, 0, DISTANCE),
            Self::OutputControlPointId => row("SV_OutputControlPointID", Uint, Some(Op::OutputControlPointID), 0, &[(NotInSignature, &[HullIn])]),
            Self::DomainLocation => row("SV_DomainLocation", Float(None), Some(Op::DomainLocation), 0, &[(NotInSignature, &[DomainIn])]),
            Self::PrimitiveId => row("SV_PrimitiveID", Unsigned, Some(Op::PrimitiveID), 0, &[
                (NotInSignature, &[PatchConstantIn, HullIn, DomainIn]), (Shadow, &[GeometryIn]), (Generated, &[GeometryOut, PixelIn]), PER_PRIMITIVE,
            ]),
            Self::GsInstanceId => row("SV_GSInstanceID", Unsigned, Some(Op::GSInstanceID), 0, &[(NotInSignature, &[GeometryIn])]),
            Self::SampleIndex => row("SV_SampleIndex", Unsigned, Some(Op::SampleIndex), 0, &[(Shadow, &[PixelIn])]),
            Self::IsFrontFace => row("SV_IsFrontFace", Word, None, 0, &[(Generated, &[GeometryOut, PixelIn])]),
            Self::Coverage => row("SV_Coverage", Uint, Some(Op::Coverage), 0, &[(NotInSignature, &[PixelIn]), (NotPacked, &[PixelOut])]),
            Self::InnerCoverage => row("SV_InnerCoverage", Uint, Some(Op::InnerCoverage), 0, &[(NotInSignature, &[PixelIn])]),
            Self::Target => row("SV_Target", Any, None, 0, &[(Target, &[PixelOut])]),
            Self::Depth => row("SV_Depth", Float(Some(1)), None, 0, PIXEL_RESULT),
            Self::DepthLessEqual => row("SV_DepthLessEqual", Float(Some(1)), None, 0, PIXEL_RESULT),
            Self::DepthGreaterEqual => row("SV_DepthGreaterEqual", Float(Some(1)), None, 0, PIXEL_RESULT),
            Self::StencilRef => row("SV_StencilRef", Unsigned, None, 0, PIXEL_RESULT),
            Self::DispatchThreadId => row("SV_DispatchThreadID", Any, Some(Op::ThreadId), 0, THREAD),
            Self::GroupId => row("SV_GroupID", Any, Some(Op::GroupId), 0, THREAD),
            Self::GroupIndex => row("SV_GroupIndex", Any, Some(Op::FlattenedThreadIdInGroup), 0, THREAD),
            Self::GroupThreadId => row("SV_GroupThreadID", Any, Some(Op::ThreadIdInGroup), 0, THREAD),
            Self::TessFactor => row("SV_TessFactor", Float(Some(1)), None, 0, FACTOR),
            Self::InsideTessFactor => row("SV_InsideTessFactor", Float(Some(1)), None, 0, FACTOR),
            Self::ViewId => row("SV_ViewID", Uint, Some(Op::ViewID), 1, &[
                (NotInSignature, &[VertexIn, PatchConstantIn, HullIn, DomainIn, GeometryIn, PixelIn, MeshIn]),
            ]),
            Self::Barycentrics => row("SV_Barycentrics", Float(Some(3)), None, 1, &[(NotPacked, &[PixelIn])]),
            Self::ShadingRate => row("SV_ShadingRate", Unsigned, None, 4, &[PER_VERTEX, PER_PRIMITIVE]),
            Self::CullPrimitive => row("SV_CullPrimitive", Bool, None, 0, &[(NotInSignature, &[PixelIn]), (NotPacked, &[MeshPrimitiveOut])]),
            Self::StartVertexLocation => row("SV_StartVertexLocation", Word, Some(Op::StartVertexLocation), 8, &[(NotInSignature, &[VertexIn])]),
            Self::StartInstanceLocation => row("SV_StartInstanceLocation", Word, Some(Op::StartInstanceLocation), 8, &[(NotInSignature, &[VertexIn])]),
        }
    }

    /// The usual spelling of a system value; empty for `Arbitrary`.
    pub fn name(self) -> &'static str {
        self.facts().name
    }

    /// The kind of a semantic without its index, in any letter case; none for an unknown `SV_` name.
    pub fn from_name(name: &str) -> Option<Self> {
        if !name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
            return Some(Self::Arbitrary);
        }
        Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    /// The minor version of the first shader model that has the value.
    pub fn first_minor(self) -> u8 {
        self.facts().minor
    }

    /// What the semantic means at `point`; none if it may not appear there.
    pub fn interpretation(self, point: SignaturePoint) -> Option<Interpretation> {
        self.facts().uses.iter().find(|(_, points)| points.contains(&point)).map(|(interpretation, _)| *interpretation)
    }

    /// The operation that reads the value where it is `Shadow` or `NotInSignature`.
    pub fn reader(self) -> Option<Op> {
        self.facts().reader
    }

    /// Checks the type of a signature element of this kind. The error describes the right type.
    pub fn check_type(self, component: ComponentType, columns: u8) -> Result<(), &'static str> {
        use ComponentType::{I32, U16, U32};
        let is_float = component.is_float() && component.bits() <= 32;
        let (fits, expected) = match self.facts().shape {
            Shape::Any => (component.bits() <= 32, "at most 32 bits wide"),
            Shape::Float(None) => (is_float, "a float or a vector of them"),
            Shape::Float(Some(count)) => {
                (is_float && columns == count, ["float", "float2", "float3", "float4"][usize::from(count) - 1])
            }
            Shape::Unsigned => (matches!(component, U16 | U32) && columns == 1, "uint"),
            Shape::Uint => (component == U32 && columns == 1, "uint"),
            Shape::Word => (matches!(component, I32 | U32) && columns == 1, "bool or uint"),
            Shape::Bool => (component == ComponentType::Bool && columns == 1, "bool"),
        };
        if fits { Ok(()) } else { Err(expected) }
    }

    /// The largest semantic index that an element of this kind may start at.
    pub fn max_index(self) -> u32 {
        match self {
            Self::Arbitrary | Self::ClipDistance | Self::CullDistance => u32::MAX,
            Self::Target => 7,
            Self::Barycentrics => 1,
            _ => 0,
        }
    }

    /// Whether an element of this kind may take several rows.
    pub fn may_be_array(self) -> bool {
        matches!(
            self,
            Self::Arbitrary | Self::ClipDistance | Self::CullDistance | Self::TessFactor | Self::InsideTessFactor
        )
    }
}

/// Splits `TEXCOORD3` into `TEXCOORD` and 3. An index too large to hold becomes `u32::MAX`.
pub fn split_semantic(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &semantic[name.len()..];
    (name, if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u32::MAX) })
}
