//! Comments on resources: what a handle is, the table of bindings, and the layouts of buffers.

use super::Comments;
use super::values::when;
use crate::ir::{Module, Value};
use crate::program::{ComponentType, DataType, Program, Resource, ResourceClass, ResourceKind};

/// A kind's names in a handle's comment and in the table of bindings.
fn kind_names(kind: ResourceKind) -> (&'static str, &'static str) {
    match kind {
        ResourceKind::Texture1D => ("Texture1D", "1d"),
        ResourceKind::Texture2D => ("Texture2D", "2d"),
        ResourceKind::Texture2DMs => ("Texture2DMS", "2dMS"),
        ResourceKind::Texture3D => ("Texture3D", "3d"),
        ResourceKind::TextureCube => ("TextureCube", "cube"),
        ResourceKind::Texture1DArray => ("Texture1DArray", "1darray"),
        ResourceKind::Texture2DArray => ("Texture2DArray", "2darray"),
        ResourceKind::Texture2DMsArray => ("Texture2DMSArray", "2darrayMS"),
        ResourceKind::TextureCubeArray => ("TextureCubeArray", "cubearray"),
        ResourceKind::TypedBuffer => ("TypedBuffer", "buf"),
        ResourceKind::RawBuffer => ("ByteAddressBuffer", "r/o"),
        ResourceKind::StructuredBuffer => ("StructuredBuffer", "r/o"),
        ResourceKind::ConstantBuffer => ("CBuffer", "NA"),
        ResourceKind::Sampler => ("SamplerState", "NA"),
        ResourceKind::TextureBuffer => ("TBuffer", "tbuffer"),
        ResourceKind::AccelerationStructure => ("RTAccelerationStructure", "ras"),
        ResourceKind::FeedbackTexture2D => ("FeedbackTexture2D", "fbtex2d"),
        ResourceKind::FeedbackTexture2DArray => ("FeedbackTexture2DArray", "fbtex2darray"),
    }
}

/// What the properties of an `annotateHandle` say, such as `RWTexture2D<4xF32>`.
pub(super) fn handle_comment(module: &Module, properties: Value) -> Option<String> {
    let it = module.resource_properties(properties)?;
    let name = if it.comparison { "SamplerComparisonState" } else { kind_names(it.kind).0 };
    let access = match it.class {
        ResourceClass::Uav if it.rasterizer_ordered => "ROV",
        ResourceClass::Uav if !it.kind.is_feedback() => "RW",
        _ => "",
    };
    let arguments = match it.kind {
        ResourceKind::StructuredBuffer => format!("<stride={}{}>", it.size, when(it.has_counter, ", counter")),
        kind if kind.is_feedback() => format!("<{:?}>", it.feedback),
        kind if kind.is_typed() => {
            let count = if it.component_count > 1 { format!("{}x", it.component_count) } else { String::new() };
            format!("<{count}{}>", format!("{:?}", it.component).replace("norm", "Norm"))
        }
        _ => String::new(),
    };
    let coherence = [when(it.globally_coherent, "globallycoherent "), when(it.reorder_coherent, "reordercoherent ")];
    Some(format!("{}{access}{name}{arguments}", coherence.concat()))
}

pub(super) fn bindings(program: &Program, comments: &mut Comments) {
    comments.heading("Resource Bindings:");
    comments.line("Name                                 Type  Format         Dim      ID      HLSL Bind  Count");
    comments.line("------------------------------ ---------- ------- ----------- ------- -------------- ------");
    comments.lines(program.resources.iter().map(|(id, resource)| binding_row(id, resource)));
    comments.line("");
}

fn binding_row(id: u32, Resource { name, binding, properties, .. }: &Resource) -> String {
    let (class, prefix) = match properties.class {
        ResourceClass::Srv => ("texture", "T"),
        ResourceClass::Uav => ("UAV", "U"),
        ResourceClass::ConstantBuffer => ("cbuffer", "CB"),
        ResourceClass::Sampler => ("sampler", "S"),
    };
    let format = match properties.kind {
        ResourceKind::RawBuffer => "byte".into(),
        ResourceKind::StructuredBuffer => "struct".into(),
        ResourceKind::ConstantBuffer | ResourceKind::Sampler => "NA".into(),
        _ => format!("{:?}", properties.component).to_lowercase().replace("norm", "norm_"),
    };
    let shape = kind_names(properties.kind).1;
    let shape = if properties.class == ResourceClass::Uav && properties.kind.is_raw_or_structured() {
        format!("r/w{}", when(properties.has_counter, "+cnt"))
    } else if properties.sample_count > 0 {
        format!("{shape}{}", properties.sample_count)
    } else {
        shape.into()
    };
    let mut register = format!("{}{}", prefix.to_lowercase(), binding.register);
    register.extend((binding.space != 0).then(|| format!(",space{}", binding.space)));
    let count = if binding.is_unbounded() { "unbounded".into() } else { binding.count.to_string() };
    format!("{name:31}{class:>10}{format:>8}{shape:>12}{:>8}{register:>15}{count:>6}", format!("{prefix}{id}"))
}

pub(super) fn buffer_definitions(program: &Program, comments: &mut Comments) {
    let mut layouts = Layouts { native_16_bit: program.options.native_16bit, packed: false, lines: Vec::new() };

    for (_, Resource { name, properties, contents, .. }) in program.resources.iter() {
        let (title, variable) = match properties.kind {
            ResourceKind::ConstantBuffer => ("cbuffer", name.as_str()),
            ResourceKind::TextureBuffer => ("tbuffer", name.as_str()),
            ResourceKind::StructuredBuffer => ("Resource bind info for", "$Element"),
            _ => continue,
        };
        layouts.packed = properties.kind == ResourceKind::StructuredBuffer;
        layouts.lines.extend([format!("{title} {name}"), "{".into(), String::new()]);
        match contents {
            Some(contents) => layouts.field(contents, variable, 0, 2, Some(properties.size)),
            None => layouts.lines.push(format!("  [{} x i8] (type annotation not present)", properties.size)),
        }
        layouts.lines.extend([String::new(), "}".into(), String::new()]);
    }
    comments.heading("Buffer Definitions:");
    comments.lines(layouts.lines);
}

struct Layouts {
    native_16_bit: bool,
    /// Whether fields lie as in a structured buffer, and not at their offsets in a constant buffer.
    packed: bool,
    lines: Vec<String>,
}

impl Layouts {
    fn field(&mut self, mut ty: &DataType, name: &str, offset: u64, indent: usize, size: Option<u32>) {
        let mut declarator = name.to_owned();
        let margin = " ".repeat(indent);
        let type_name = loop {
            match ty {
                DataType::Array(element, length) => {
                    declarator += &format!("[{length}]");
                    ty = element;
                }
                DataType::Scalar(component) => break self.scalar_name(*component).into(),
                DataType::Vector(component, length) => break format!("{}{length}", self.scalar_name(*component)),
                DataType::Matrix { component, rows, columns, row_major } => {
                    let major = if *row_major { "row" } else { "column" };
                    break format!("{major}_major {}{rows}x{columns}", self.scalar_name(*component));
                }
                DataType::Struct(layout) => {
                    self.lines.extend([
                        format!("{margin}struct {}", layout.name),
                        format!("{margin}{{"),
                        String::new(),
                    ]);
                    let mut end: u64 = 0;
                    for field in &layout.fields {
                        let (size, align) = self.packed_layout(&field.ty);
                        let start = if self.packed { end.next_multiple_of(align) } else { field.offset.into() };
                        self.field(&field.ty, &field.name, offset + start, indent + 4, None);
                        end = start + size;
                    }
                    self.lines.push(margin.clone());
                    break "}".into();
                }
            }
        };
        let suffix = size.map(|size| format!(" Size: {size:5}")).unwrap_or_default();
        self.lines.push(format!("{:52}; Offset:{offset:5}{suffix}", format!("{margin}{type_name} {declarator};")));
        self.lines.extend((matches!(ty, DataType::Struct(_)) && size.is_none()).then(String::new));
    }

    /// The size and alignment in a structured buffer.
    fn packed_layout(&self, ty: &DataType) -> (u64, u64) {
        let scalar =
            |component: ComponentType| u64::from(component.bits() / 8).max(if self.native_16_bit { 2 } else { 4 });
        let repeated = |(size, align): (u64, u64), count: u32| ((size * u64::from(count)).min(u32::MAX.into()), align);
        match *ty {
            DataType::Scalar(component) => (scalar(component), scalar(component)),
            DataType::Vector(component, length) => repeated(self.packed_layout(&DataType::Scalar(component)), length),
            DataType::Matrix { component, rows, columns, .. } => {
                repeated(self.packed_layout(&DataType::Vector(component, columns)), rows)
            }
            DataType::Array(ref element, length) => repeated(self.packed_layout(element), length),
            DataType::Struct(ref layout) => {
                let fields = layout.fields.iter().map(|field| self.packed_layout(&field.ty));
                let (size, align) = fields.fold((0, 1), |(end, widest): (u64, u64), (size, align)| {
                    (end.next_multiple_of(align) + size, widest.max(align))
                });
                repeated((size.next_multiple_of(align).min(u32::MAX.into()), align), 1)
            }
        }
    }

    fn scalar_name(&self, component: ComponentType) -> &'static str {
        let narrow = |native, minimum| if self.native_16_bit { native } else { minimum };
        match component {
            ComponentType::Invalid => "unknown",
            ComponentType::Bool => "bool",
            ComponentType::I16 => narrow("int16_t", "min16i"),
            ComponentType::U16 => narrow("uint16_t", "min16ui"),
            ComponentType::I32 => "int",
            ComponentType::U32 => "uint",
            ComponentType::I64 => "int64_t",
            ComponentType::U64 => "uint64_t",
            ComponentType::F16 | ComponentType::SnormF16 | ComponentType::UnormF16 => narrow("half", "min16float"),
            ComponentType::F32 | ComponentType::SnormF32 | ComponentType::UnormF32 => "float",
            ComponentType::F64 | ComponentType::SnormF64 | ComponentType::UnormF64 => "double",
            ComponentType::PackedI8x4 => "int8_t4_packed",
            ComponentType::PackedU8x4 => "uint8_t4_packed",
        }
    }
}
