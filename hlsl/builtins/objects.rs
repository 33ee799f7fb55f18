//! The built-in object types: their names, their template parameters and what their elements may be.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::constants::{RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS};
use super::{Access, Dimension, NodeKind, ResourceClass, SubobjectKind, Topology};
use crate::CheckOptions;
use crate::types::{Coherence, Object, Scalar, TemplateArgument, Type, TypeId, Types};

/// A built-in object type, without its template arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    /// The first value argument is the sample count of a multisample texture.
    Texture(Dimension, Access),
    /// `Buffer<T>` and its relatives.
    TypedBuffer(Access),
    /// A raw buffer, without a type argument.
    ByteAddressBuffer(Access),
    /// An array of its type argument.
    StructuredBuffer(Access),
    /// `AppendStructuredBuffer<T>`
    AppendBuffer,
    /// `ConsumeStructuredBuffer<T>`
    ConsumeBuffer,
    /// `ConstantBuffer<T>`. A `cbuffer` is no object, but a [`crate::hir::Buffer`].
    ConstantBuffer,
    /// As a constant buffer, but bound to a `t` register.
    TextureBuffer,
    /// `D2` or `D2Array`; the first value argument is the kind of feedback.
    FeedbackTexture(Dimension),
    /// The scene that rays are traced in.
    AccelerationStructure,
    /// `SamplerState`
    Sampler,
    /// `SamplerComparisonState`
    ComparisonSampler,
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`.
    Heap {
        /// Whether it is the latter.
        samplers: bool,
    },
    /// An element of a heap, which converts to any resource or sampler.
    HeapEntry {
        /// Whether it comes from `SamplerDescriptorHeap`.
        samplers: bool,
    },
    /// What a geometry shader appends its vertices to.
    Stream(Topology),
    /// The first value argument is the number of control points.
    InputPatch,
    /// The control points that a hull shader has made, counted as for `InputPatch`.
    OutputPatch,
    /// The value arguments are the ray flags and the query flags.
    RayQuery,
    /// `dx::HitObject`
    HitObject,
    /// A parameter of a work-graph node, or its records.
    Node(NodeKind),
    /// It is only declared, and goes into the library's container.
    Subobject(SubobjectKind),
    /// A type of the effects framework, whose variables are ignored.
    Effect,
}

#[rustfmt::skip]
const NAMES: &[(&str, ObjectKind)] = {
    use Access::{Ordered, Read, Write};
    use Dimension::*;
    use ObjectKind::*;
    &[
        ("Texture1D", Texture(D1, Read)),
        ("Texture1DArray", Texture(D1Array, Read)),
        ("Texture2D", Texture(D2, Read)),
        ("Texture2DArray", Texture(D2Array, Read)),
        ("Texture2DMS", Texture(D2Multisample, Read)),
        ("Texture2DMSArray", Texture(D2MultisampleArray, Read)),
        ("Texture3D", Texture(D3, Read)),
        ("TextureCube", Texture(Cube, Read)),
        ("TextureCubeArray", Texture(CubeArray, Read)),
        ("RWTexture1D", Texture(D1, Write)),
        ("RWTexture1DArray", Texture(D1Array, Write)),
        ("RWTexture2D", Texture(D2, Write)),
        ("RWTexture2DArray", Texture(D2Array, Write)),
        ("RWTexture2DMS", Texture(D2Multisample, Write)),
        ("RWTexture2DMSArray", Texture(D2MultisampleArray, Write)),
        ("RWTexture3D", Texture(D3, Write)),
        ("RasterizerOrderedTexture1D", Texture(D1, Ordered)),
        ("RasterizerOrderedTexture1DArray", Texture(D1Array, Ordered)),
        ("RasterizerOrderedTexture2D", Texture(D2, Ordered)),
        ("RasterizerOrderedTexture2DArray", Texture(D2Array, Ordered)),
        ("RasterizerOrderedTexture3D", Texture(D3, Ordered)),
        ("Buffer", TypedBuffer(Read)),
        ("RWBuffer", TypedBuffer(Write)),
        ("RasterizerOrderedBuffer", TypedBuffer(Ordered)),
        ("ByteAddressBuffer", ByteAddressBuffer(Read)),
        ("RWByteAddressBuffer", ByteAddressBuffer(Write)),
        ("RasterizerOrderedByteAddressBuffer", ByteAddressBuffer(Ordered)),
        ("StructuredBuffer", StructuredBuffer(Read)),
        ("RWStructuredBuffer", StructuredBuffer(Write)),
        ("RasterizerOrderedStructuredBuffer", StructuredBuffer(Ordered)),
        ("AppendStructuredBuffer", AppendBuffer),
        ("ConsumeStructuredBuffer", ConsumeBuffer),
        ("ConstantBuffer", ConstantBuffer),
        ("TextureBuffer", TextureBuffer),
        ("FeedbackTexture2D", FeedbackTexture(D2)),
        ("FeedbackTexture2DArray", FeedbackTexture(D2Array)),
        ("RaytracingAccelerationStructure", AccelerationStructure),
        ("SamplerState", Sampler),
        ("sampler", Sampler),
        ("SamplerComparisonState", ComparisonSampler),
        ("PointStream", Stream(Topology::Point)),
        ("LineStream", Stream(Topology::Line)),
        ("TriangleStream", Stream(Topology::Triangle)),
        ("InputPatch", InputPatch),
        ("OutputPatch", OutputPatch),
        ("RayQuery", RayQuery),
        ("EmptyNodeInput", Node(NodeKind::EmptyInput)),
        ("DispatchNodeInputRecord", Node(NodeKind::DispatchInput { writable: false })),
        ("RWDispatchNodeInputRecord", Node(NodeKind::DispatchInput { writable: true })),
        ("GroupNodeInputRecords", Node(NodeKind::GroupInput { writable: false })),
        ("RWGroupNodeInputRecords", Node(NodeKind::GroupInput { writable: true })),
        ("ThreadNodeInputRecord", Node(NodeKind::ThreadInput { writable: false })),
        ("RWThreadNodeInputRecord", Node(NodeKind::ThreadInput { writable: true })),
        ("NodeOutput", Node(NodeKind::Output)),
        ("NodeOutputArray", Node(NodeKind::OutputArray)),
        ("EmptyNodeOutput", Node(NodeKind::EmptyOutput)),
        ("EmptyNodeOutputArray", Node(NodeKind::EmptyOutputArray)),
        ("ThreadNodeOutputRecords", Node(NodeKind::ThreadOutputRecords)),
        ("GroupNodeOutputRecords", Node(NodeKind::GroupOutputRecords)),
        ("StateObjectConfig", Subobject(SubobjectKind::StateObjectConfig)),
        ("GlobalRootSignature", Subobject(SubobjectKind::GlobalRootSignature)),
        ("LocalRootSignature", Subobject(SubobjectKind::LocalRootSignature)),
        ("SubobjectToExportsAssociation", Subobject(SubobjectKind::ExportsAssociation)),
        ("RaytracingShaderConfig", Subobject(SubobjectKind::ShaderConfig)),
        ("RaytracingPipelineConfig", Subobject(SubobjectKind::PipelineConfig)),
        ("RaytracingPipelineConfig1", Subobject(SubobjectKind::PipelineConfig1)),
        ("TriangleHitGroup", Subobject(SubobjectKind::TriangleHitGroup)),
        ("ProceduralPrimitiveHitGroup", Subobject(SubobjectKind::ProceduralHitGroup)),
    ]
};

#[rustfmt::skip]
const EFFECT_NAMES: &[&str] = &[
    "texture", "Texture", "pixelshader", "PixelShader", "vertexshader", "VertexShader", "pixelfragment",
    "vertexfragment", "ComputeShader", "DomainShader", "GeometryShader", "HullShader", "BlendState",
    "DepthStencilState", "DepthStencilView", "RasterizerState", "RenderTargetView",
];

/// What an object's type argument must be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    /// A scalar or a vector of at most 16 bytes.
    Texel,
    /// Anything without objects.
    Data,
    /// Data that passes through a signature.
    Varying,
    Constants,
    Record,
}

impl ObjectKind {
    /// The type that a name in the global namespace stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        // Every name that a program declares is tried.
        static BY_NAME: LazyLock<FxHashMap<&str, ObjectKind>> = LazyLock::new(|| {
            let effects = EFFECT_NAMES.iter().map(|&name| (name, ObjectKind::Effect));
            effects.chain(NAMES.iter().copied()).collect()
        });
        BY_NAME.get(name).copied()
    }

    /// The type that a name in the namespace `dx` stands for.
    pub(crate) fn from_dx_name(name: &str) -> Option<Self> {
        (name == Self::HitObject.name()).then_some(Self::HitObject)
    }

    /// The names that [`Self::from_name`] knows, for suggestions.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|&(name, _)| name)
    }

    /// The name without a namespace.
    pub fn name(self) -> &'static str {
        match self {
            Self::HitObject => "HitObject",
            Self::Heap { samplers: false } => "ResourceDescriptorHeap",
            Self::Heap { samplers: true } => "SamplerDescriptorHeap",
            Self::HeapEntry { samplers: false } => "resource heap entry",
            Self::HeapEntry { samplers: true } => "sampler heap entry",
            _ => NAMES.iter().find(|&&(_, kind)| kind == self).map_or("effect object", |&(name, _)| name),
        }
    }

    /// How the object is bound, if it is a resource or a sampler.
    pub fn class(self) -> Option<ResourceClass> {
        Some(match self {
            Self::ConstantBuffer => ResourceClass::Cbv,
            Self::Sampler | Self::ComparisonSampler => ResourceClass::Sampler,
            _ if self.access()? == Access::Read => ResourceClass::Srv,
            _ => ResourceClass::Uav,
        })
    }

    /// The access to a shader resource or an unordered-access resource.
    pub fn access(self) -> Option<Access> {
        match self {
            Self::Texture(_, access)
            | Self::TypedBuffer(access)
            | Self::ByteAddressBuffer(access)
            | Self::StructuredBuffer(access) => Some(access),
            Self::AppendBuffer | Self::ConsumeBuffer | Self::FeedbackTexture(_) => Some(Access::Write),
            Self::TextureBuffer | Self::AccelerationStructure => Some(Access::Read),
            _ => None,
        }
    }

    /// `None` for anything but a texture.
    pub fn dimension(self) -> Option<Dimension> {
        match self {
            Self::Texture(dimension, _) | Self::FeedbackTexture(dimension) => Some(dimension),
            _ => None,
        }
    }

    /// Whether the object's elements can be assigned to.
    pub fn is_writable(self) -> bool {
        match self {
            Self::Node(
                NodeKind::DispatchInput { writable }
                | NodeKind::GroupInput { writable }
                | NodeKind::ThreadInput { writable },
            ) => writable,
            Self::Node(NodeKind::ThreadOutputRecords | NodeKind::GroupOutputRecords) => true,
            _ => self.class() == Some(ResourceClass::Uav),
        }
    }

    /// Whether this belongs in the heap of samplers, or in the other heap.
    pub(crate) fn is_in_heap(self, samplers: bool) -> bool {
        self.class().is_some_and(|class| (class == ResourceClass::Sampler) == samplers)
    }

    /// Whether `<…>` may follow the name.
    pub fn is_template(self) -> bool {
        self.element().is_some() || self.value_parameters().1 > 0
    }

    pub(crate) fn is_structured(self) -> bool {
        matches!(self.element(), Some(Element::Data))
    }

    fn element(self) -> Option<Element> {
        match self {
            Self::Texture(..) | Self::TypedBuffer(_) => Some(Element::Texel),
            Self::StructuredBuffer(_) | Self::AppendBuffer | Self::ConsumeBuffer => Some(Element::Data),
            Self::ConstantBuffer | Self::TextureBuffer => Some(Element::Constants),
            Self::Stream(_) | Self::InputPatch | Self::OutputPatch => Some(Element::Varying),
            Self::Node(NodeKind::EmptyInput | NodeKind::EmptyOutput | NodeKind::EmptyOutputArray) => None,
            Self::Node(_) => Some(Element::Record),
            _ => None,
        }
    }

    /// The least and the greatest number of value arguments.
    pub fn value_parameters(self) -> (usize, usize) {
        match self {
            Self::Texture(dimension, _) if dimension.is_multisample() => (0, 1),
            Self::InputPatch | Self::OutputPatch => (0, 1),
            Self::FeedbackTexture(_) => (1, 1),
            Self::RayQuery => (1, 2),
            _ => (0, 0),
        }
    }

    /// Whether the element is `float4` when none is given.
    fn has_default_element(self) -> bool {
        match self {
            Self::Texture(dimension, Access::Read) => !dimension.is_multisample(),
            _ => self == Self::TypedBuffer(Access::Read),
        }
    }

    /// The object without template arguments or qualifiers.
    pub fn plain(self) -> Object {
        Object { kind: self, element: None, values: [0; 2], normalized: None, coherence: Coherence::None }
    }

    /// Applies template arguments, of which there may be none. The error is a message.
    pub(crate) fn instantiate(
        self,
        arguments: &[TemplateArgument],
        types: &mut Types,
        options: &CheckOptions,
    ) -> Result<Object, String> {
        let name = self.name();
        let mut object = self.plain();
        let mut values = arguments;
        if let Some(rule) = self.element() {
            let element = match arguments.split_first() {
                Some((&TemplateArgument::Type(element), rest)) => {
                    values = rest;
                    element
                }
                None if self.has_default_element() => types.intern(Type::Vector(Scalar::F32, 4)),
                _ => return Err(format!("`{name}` needs an element type as its first template argument")),
            };
            rule.check(element, types).map_err(|need| format!("the element of `{name}` {need}"))?;
            object.element = Some(element);
        }
        let (least, most) = self.value_parameters();
        if !(least..=most).contains(&values.len()) {
            let amount = if values.len() < least { "few" } else { "many" };
            return Err(format!("too {amount} template arguments for `{name}`"));
        }
        for (slot, argument) in object.values.iter_mut().zip(values) {
            let &TemplateArgument::Value(_, value) = argument else {
                return Err(format!("`{name}` needs a constant integer where a type is given"));
            };
            *slot = value as u32;
        }
        check_values(&object, options)?;
        Ok(object)
    }
}

fn check_values(object: &Object, options: &CheckOptions) -> Result<(), String> {
    let [first, second] = object.values;
    let problem = match object.kind {
        ObjectKind::FeedbackTexture(_) if first > 1 => {
            "the kind of feedback is `SAMPLER_FEEDBACK_MIN_MIP` or `SAMPLER_FEEDBACK_MIP_REGION_USED`"
        }
        ObjectKind::RayQuery if second != 0 && options.shader_model_minor < 9 => {
            "ray query flags need shader model 6.9"
        }
        ObjectKind::RayQuery
            if first & RAY_FLAG_FORCE_OMM_2_STATE != 0 && second & RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS == 0 =>
        {
            "`RAY_FLAG_FORCE_OMM_2_STATE` needs a query with `RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS`"
        }
        _ => return Ok(()),
    };
    Err(problem.to_owned())
}

impl Element {
    fn check(self, element: TypeId, types: &Types) -> Result<(), &'static str> {
        let ty = types.get(element);
        let require = |holds: bool, need| if holds || ty == Type::Error { Ok(()) } else { Err(need) };
        let lacks = |unwanted: fn(Type) -> bool| !any_leaf(element, types, unwanted);
        match self {
            Self::Texel => {
                let is_vector = matches!(ty, Type::Scalar(_) | Type::Vector(..) | Type::Enum(_));
                require(is_vector, "must be a scalar or a vector")?;
                let fits = types.numeric(element).is_some_and(|(scalar, n)| n <= 4 && n * scalar.bits() <= 128);
                return require(fits, "must have at most four components and 16 bytes");
            }
            Self::Constants | Self::Record => require(matches!(ty, Type::Struct(_)), "must be a struct")?,
            Self::Data | Self::Varying => {}
        }
        if self == Self::Constants {
            let is_local = |ty| matches!(ty, Type::Object(object) if object.kind.class().is_none());
            require(lacks(is_local), "cannot hold an object that is not a resource")?;
        } else {
            require(is_data(element, types), "can hold only numbers, not objects")?;
        }
        require(self != Self::Record || !lacks(|_| true), "cannot be empty")?;
        require(
            self == Self::Data || lacks(|ty| matches!(ty, Type::Vector(_, 5..))),
            "cannot hold a vector of more than four components",
        )
    }
}

/// Whether the type is made of numbers only.
pub(super) fn is_data(ty: TypeId, types: &Types) -> bool {
    !any_leaf(ty, types, |ty| matches!(ty, Type::Object(_) | Type::String | Type::Void | Type::Function(_)))
}

/// Whether any part that is neither an array nor a struct passes the test.
pub(super) fn any_leaf(ty: TypeId, types: &Types, test: fn(Type) -> bool) -> bool {
    // Each type is visited once, since nested structs can repeat one exponentially often.
    let mut seen = vec![types.without_arrays(ty)];
    let mut next = 0;
    while let Some(&ty) = seen.get(next) {
        next += 1;
        if !matches!(types.get(ty), Type::Struct(_)) && test(types.get(ty)) {
            return true;
        }
        for field in types.fields(ty) {
            let part = types.without_arrays(field.ty);
            if !seen.contains(&part) {
                seen.push(part);
            }
        }
    }
    false
}
