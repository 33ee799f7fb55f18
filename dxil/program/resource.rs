//! Resources: their kinds, their registers, and the properties that annotate a handle.

use std::ops::{Index, IndexMut};

use super::{ComponentType, DataType, coded_enum};

coded_enum! {
    /// The kind of register that a resource takes.
    pub enum ResourceClass {
        /// A shader resource view, which is only read.
        Srv,
        /// An unordered access view, which can be written.
        Uav,
        /// A `cbuffer` or `ConstantBuffer<T>`, but no `tbuffer`.
        ConstantBuffer,
        /// With or without comparison.
        Sampler,
    }
}

impl ResourceClass {
    /// The letter of the class in `register(t0)`.
    pub fn register_letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }
}

coded_enum! {
    /// The shape of a resource.
    pub enum ResourceKind {
        /// One coordinate.
        #[serde(rename = "texture_1d")]
        Texture1D = 1,
        /// Two coordinates.
        #[serde(rename = "texture_2d")]
        Texture2D,
        /// Two coordinates and a sample.
        #[serde(rename = "texture_2d_ms")]
        Texture2DMs,
        /// Three coordinates.
        #[serde(rename = "texture_3d")]
        Texture3D,
        /// Sampled by a direction.
        TextureCube,
        /// One coordinate and a layer.
        #[serde(rename = "texture_1d_array")]
        Texture1DArray,
        /// Two coordinates and a layer.
        #[serde(rename = "texture_2d_array")]
        Texture2DArray,
        /// Two coordinates, a layer and a sample.
        #[serde(rename = "texture_2d_ms_array")]
        Texture2DMsArray,
        /// A direction and a layer.
        TextureCubeArray,
        /// `Buffer<T>`, whose elements have a format.
        TypedBuffer,
        /// `ByteAddressBuffer`
        RawBuffer,
        /// Also an append or consume buffer.
        StructuredBuffer,
        /// Read in rows of 16 bytes.
        ConstantBuffer,
        /// With or without comparison.
        Sampler,
        /// A `tbuffer`: laid out as a constant buffer, but bound as an SRV.
        TextureBuffer,
        /// The scene that rays are traced in.
        AccelerationStructure,
        /// It records the sampling of a 2D texture.
        #[serde(rename = "feedback_texture_2d")]
        FeedbackTexture2D,
        /// The same for each layer of an array.
        #[serde(rename = "feedback_texture_2d_array")]
        FeedbackTexture2DArray,
    }
}

impl ResourceKind {
    /// Whether it is a texture that holds texels; feedback textures do not.
    pub(crate) fn is_texture(self) -> bool {
        self <= Self::TextureCubeArray
    }

    /// Whether its elements have a format: a texture or a typed buffer.
    pub fn is_typed(self) -> bool {
        self <= Self::TypedBuffer
    }

    /// Whether a texel has several samples, one of which a load must name.
    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMs | Self::Texture2DMsArray)
    }

    pub(crate) fn is_raw_or_structured(self) -> bool {
        matches!(self, Self::RawBuffer | Self::StructuredBuffer)
    }

    /// Whether it records which parts of another texture are sampled.
    pub fn is_feedback(self) -> bool {
        matches!(self, Self::FeedbackTexture2D | Self::FeedbackTexture2DArray)
    }
}

coded_enum! {
    /// What a feedback texture records.
    #[derive(Default)]
    pub enum FeedbackKind {
        /// The most detailed level that was sampled.
        #[default]
        MinMip,
        /// Which regions of each level were sampled.
        MipRegionUsed,
    }
}

/// All that a handle tells about its resource. Fields that do not apply to the kind are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceProperties {
    /// It tells `Texture2D` from `RWTexture2D`.
    pub class: ResourceClass,
    /// It decides which of the other fields apply.
    pub kind: ResourceKind,
    /// The element of a texel.
    pub component: ComponentType,
    /// The channels of a texel, from 1 to 4.
    pub component_count: u8,
    /// Of a multisampled texture; 0 if its type does not say.
    pub sample_count: u32,
    /// A structured buffer's stride, or a constant or texture buffer's size, in bytes.
    pub size: u32,
    /// The alignment of a structured buffer's elements; 0 if unknown.
    pub alignment_log2: u8,
    /// What a feedback texture records.
    pub feedback: FeedbackKind,
    /// Whether other thread groups see its writes after a barrier.
    pub globally_coherent: bool,
    /// Whether its writes stay visible when threads are reordered.
    pub reorder_coherent: bool,
    /// Whether pixels access it in the order of their primitives.
    pub rasterizer_ordered: bool,
    /// Whether a structured buffer's hidden counter is used.
    pub has_counter: bool,
    /// Whether a sampler is a `SamplerComparisonState`.
    pub comparison: bool,
}

const UAV_BIT: u32 = 12;
const ROV_BIT: u32 = 13;
const GLOBALLY_COHERENT_BIT: u32 = 14;
const COUNTER_OR_COMPARISON_BIT: u32 = 15;
const REORDER_COHERENT_BIT: u32 = 16;

impl ResourceProperties {
    /// The greatest [`size`](Self::size) of a constant buffer.
    pub const MAX_CONSTANT_BUFFER_SIZE: u32 = 65536;
    /// The greatest [`size`](Self::size) of a structured buffer.
    pub const MAX_STRIDE: u32 = 2048;

    /// With all other fields zero.
    pub fn new(class: ResourceClass, kind: ResourceKind) -> Self {
        Self {
            class,
            kind,
            component: ComponentType::Invalid,
            component_count: 0,
            sample_count: 0,
            size: 0,
            alignment_log2: 0,
            feedback: FeedbackKind::MinMip,
            globally_coherent: false,
            reorder_coherent: false,
            rasterizer_ordered: false,
            has_counter: false,
            comparison: false,
        }
    }

    /// The `dx.types.ResourceProperties` constant of `annotateHandle`.
    pub fn encode(&self) -> [u32; 2] {
        let basic = self.kind as u32
            | u32::from(self.alignment_log2) << 8
            | u32::from(self.class == ResourceClass::Uav) << UAV_BIT
            | u32::from(self.rasterizer_ordered) << ROV_BIT
            | u32::from(self.globally_coherent) << GLOBALLY_COHERENT_BIT
            | u32::from(self.has_counter || self.comparison) << COUNTER_OR_COMPARISON_BIT
            | u32::from(self.reorder_coherent) << REORDER_COHERENT_BIT;
        let detail = if self.kind.is_typed() {
            u32::from_le_bytes([self.component as u8, self.component_count, self.sample_count as u8, 0])
        } else if self.kind.is_feedback() {
            self.feedback as u32
        } else {
            self.size
        };
        [basic, detail]
    }

    /// The inverse of [`Self::encode`]; none if the words name no kind of resource.
    pub fn decode([basic, detail]: [u32; 2]) -> Option<Self> {
        let bit = |position: u32| basic >> position & 1 != 0;
        let kind = ResourceKind::from_code(basic & 0xff)?;
        let class = match kind {
            ResourceKind::ConstantBuffer => ResourceClass::ConstantBuffer,
            ResourceKind::Sampler => ResourceClass::Sampler,
            _ if bit(UAV_BIT) => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        };
        let mut properties = Self {
            alignment_log2: (basic >> 8 & 0xf) as u8,
            globally_coherent: bit(GLOBALLY_COHERENT_BIT),
            reorder_coherent: bit(REORDER_COHERENT_BIT),
            rasterizer_ordered: bit(ROV_BIT),
            has_counter: bit(COUNTER_OR_COMPARISON_BIT) && kind != ResourceKind::Sampler,
            comparison: bit(COUNTER_OR_COMPARISON_BIT) && kind == ResourceKind::Sampler,
            ..Self::new(class, kind)
        };
        if kind.is_typed() {
            let [component, count, samples, _] = detail.to_le_bytes();
            properties.component = ComponentType::from_code(component.into())?;
            properties.component_count = count;
            properties.sample_count = samples.into();
        } else if kind.is_feedback() {
            properties.feedback = FeedbackKind::from_code(detail)?;
        } else {
            properties.size = detail;
        }
        Some(properties)
    }
}

/// A range of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    /// [`Binding::UNASSIGNED`] until it is known.
    pub space: u32,
    /// The first register; [`Binding::UNASSIGNED`] until it is known.
    pub register: u32,
    /// The number of registers, or [`Binding::UNBOUNDED`].
    pub count: u32,
}

impl Binding {
    /// The space or register of a resource that is not bound yet.
    pub const UNASSIGNED: u32 = u32::MAX;
    /// The count of an array without a length.
    pub const UNBOUNDED: u32 = u32::MAX;

    /// Whether it has a register. It can have a space without one.
    pub fn is_assigned(self) -> bool {
        self.register != Self::UNASSIGNED
    }

    /// Whether it takes all registers to the end of its space.
    pub fn is_unbounded(self) -> bool {
        self.count == Self::UNBOUNDED
    }

    /// The last register of the range. It wraps for an unassigned range, as it does in DXC's records.
    pub fn last_register(self) -> u32 {
        if self.is_unbounded() { u32::MAX } else { self.register.wrapping_add(self.count).wrapping_sub(1) }
    }
}

/// A declared resource or array of resources. Its ID is its position in its class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    /// As reflection shows it.
    pub name: String,
    /// One register for each element of an array.
    pub binding: Binding,
    /// Those of every handle to it.
    pub properties: ResourceProperties,
    /// In a library, the name of the global that `createHandleForLib` loads.
    pub global: Option<String>,
    /// The lengths of the array, outermost first, 0 for unbounded; empty for a single resource.
    pub dimensions: Vec<u32>,
    /// The name of the resource's type in the module, such as `class.Texture2D<vector<float, 4> >`.
    pub type_name: String,
    /// The type of an element, or the struct of all variables in a constant or texture buffer.
    pub contents: Option<DataType>,
    /// Whether 64-bit atomics touch it. Derived from the final instructions.
    pub atomic64: bool,
}

/// The resources of a program, indexed by class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resources([Vec<Resource>; 4]);

impl Resources {
    /// Adds a resource and returns its ID.
    pub fn push(&mut self, resource: Resource) -> u32 {
        let class = &mut self[resource.properties.class];
        class.push(resource);
        class.len() as u32 - 1
    }

    /// Whether no class has any.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    /// Every resource with its ID, in the order of the container's tables: constant buffers,
    /// samplers, SRVs, UAVs.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Resource)> {
        use ResourceClass::*;
        [ConstantBuffer, Sampler, Srv, Uav].into_iter().flat_map(|class| (0..).zip(&self[class]))
    }

    /// Every resource, by the code of its class, which is not the order of [`Self::iter`].
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Resource> {
        self.0.iter_mut().flatten()
    }
}

impl Index<ResourceClass> for Resources {
    type Output = Vec<Resource>;

    fn index(&self, class: ResourceClass) -> &Self::Output {
        &self.0[class as usize]
    }
}

impl IndexMut<ResourceClass> for Resources {
    fn index_mut(&mut self, class: ResourceClass) -> &mut Self::Output {
        &mut self.0[class as usize]
    }
}
