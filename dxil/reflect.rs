//! Reflection: what a host needs to bind a shader and fill its buffers. A [`Report`] is the form that
//! `--reflect-json` writes.

use serde::{Deserialize, Serialize};

use crate::analysis::Counters;
use crate::container::{Container, Part, RecordedFunction, demangled};
use crate::metadata::{self, Malformed};
use crate::program::{
    ComponentType, DataType, Entry, FieldLayout, Interpolation, Resource, ResourceClass, ResourceKind, SemanticKind,
    SignatureElement, StructLayout, WaveSize,
};
use crate::{Program, Stage};

const ROW_SIZE: u32 = 16;
/// The most members that a buffer's type may expand to. Nested structs can repeat one exponentially often.
const MAX_MEMBERS: u32 = 1 << 20;

/// All that a container says about its program, short of the code.
#[derive(Clone, Debug)]
pub struct Reflection {
    pub program: Program,
    /// The functions of a library.
    pub functions: Vec<RecordedFunction>,
    pub counters: Counters,
    /// The compiler that made it.
    pub creator: Option<String>,
}

impl Reflection {
    /// Reads the STAT part, or else whatever the debug module or the program itself has kept.
    pub fn of(container: &Container) -> Result<Self, Malformed> {
        let richest = [Part::REFLECTION, Part::DEBUG_PROGRAM].into_iter().find(|&part| container.part(part).is_some());
        let module = container.module(richest.unwrap_or(Part::PROGRAM))?;
        Ok(Self {
            program: metadata::read(&module)?,
            functions: container.functions()?,
            counters: metadata::read_counters(&module)?,
            creator: metadata::creator(&module).map(str::to_owned),
        })
    }
}

/// The interface of a program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// [`Report::VERSION`]. It grows when a field goes or changes its meaning, not when one is added.
    pub version: u32,
    pub profile: String,
    /// The optional capabilities that the device must have.
    pub features: Vec<String>,
    pub entries: Vec<EntryReport>,
    pub bindings: Vec<BindingReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryReport {
    pub name: String,
    pub stage: Stage,
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    pub payload_size: Option<u32>,
    pub attribute_size: Option<u32>,
    pub inputs: Vec<ElementReport>,
    pub outputs: Vec<ElementReport>,
    pub patch_or_primitive: Vec<ElementReport>,
}

/// One row of a signature element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ElementReport {
    pub semantic: String,
    pub index: u32,
    pub system_value: Option<SemanticKind>,
    pub component: ComponentType,
    pub interpolation: Interpolation,
    pub register: Option<u32>,
    pub mask: u8,
    pub used_mask: u8,
    pub stream: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BindingReport {
    pub name: String,
    pub class: ResourceClass,
    pub kind: ResourceKind,
    /// None, like `register`, while a library leaves it open.
    pub space: Option<u32>,
    pub register: Option<u32>,
    /// None if unbounded.
    pub count: Option<u32>,
    pub has_counter: bool,
    pub comparison: bool,
    /// The struct of a constant or texture buffer's variables, or the type of an element.
    pub contents: Option<Layout>,
}

/// A type with the sizes and offsets that it has in one kind of buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// In a constant buffer this ends at the last byte in use.
    pub size: u32,
    #[serde(flatten)]
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    Scalar {
        component: ComponentType,
    },
    Vector {
        component: ComponentType,
        length: u32,
    },
    /// `stride` is the distance between rows if `row_major`, else between columns.
    Matrix {
        component: ComponentType,
        rows: u32,
        columns: u32,
        row_major: bool,
        stride: u32,
    },
    Array {
        length: u32,
        stride: u32,
        element: Box<Layout>,
    },
    Struct {
        name: String,
        members: Vec<Member>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Empty for a word of bit-fields.
    pub name: String,
    pub offset: u32,
    /// Whether the program reads it; known only for the variables of a constant or texture buffer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub used: Option<bool>,
    /// The name and width of each bit-field in the word, from its lowest bit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bit_fields: Vec<(String, u32)>,
    #[serde(rename = "type")]
    pub layout: Layout,
}

impl Report {
    pub const VERSION: u32 = 1;

    pub fn of(program: &Program) -> Result<Self, Malformed> {
        let binding = |(_, resource): (u32, &Resource)| {
            let known = |number| Some(number).filter(|&number| number != u32::MAX);
            Ok(BindingReport {
                name: resource.name.clone(),
                class: resource.properties.class,
                kind: resource.properties.kind,
                space: known(resource.binding.space),
                register: known(resource.binding.register),
                count: known(resource.binding.count),
                has_counter: resource.properties.has_counter,
                comparison: resource.properties.comparison,
                contents: Layout::of(resource, program.options.native_16bit)?,
            })
        };
        Ok(Self {
            version: Self::VERSION,
            profile: program.model.to_string(),
            features: program.flags.features().map(|feature| feature.name.to_owned()).collect(),
            entries: program.entries.iter().map(entry_report).collect(),
            bindings: program.resources.iter().map(binding).collect::<Result<_, _>>()?,
        })
    }
}

fn entry_report(entry: &Entry) -> EntryReport {
    let [inputs, outputs, patch_or_primitive] = entry.signatures.all().map(|all| all.iter().flat_map(rows).collect());
    let (payload_size, attribute_size) = entry.properties.ray_sizes();
    EntryReport {
        name: demangled(&entry.name).to_owned(),
        stage: entry.stage(),
        threads: entry.properties.threads(),
        wave_size: entry.properties.wave_size(),
        payload_size,
        attribute_size,
        inputs,
        outputs,
        patch_or_primitive,
    }
}

fn rows(element: &SignatureElement) -> impl Iterator<Item = ElementReport> {
    (0..).zip(&element.indices).map(|(row, &index)| ElementReport {
        semantic: element.name.clone(),
        index,
        system_value: Some(element.kind).filter(|&kind| kind != SemanticKind::Arbitrary),
        component: element.component,
        interpolation: element.interpolation,
        register: element.start.map(|start| start.row + row),
        mask: element.register_mask(),
        used_mask: element.access_mask(true),
        stream: element.stream,
    })
}

impl Layout {
    /// The contents of a resource; none if it has none, or if the container does not say.
    pub fn of(resource: &Resource, native_16bit: bool) -> Result<Option<Self>, Malformed> {
        let Some(contents) = &resource.contents else { return Ok(None) };
        let in_rows = matches!(resource.properties.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
        let mut measurer = Measurer { in_rows, native_16bit, members_left: MAX_MEMBERS };
        let too_big = || Malformed(format!("the type of `{}` has more than {MAX_MEMBERS} members", resource.name));
        let (mut layout, _) = measurer.layout(contents).ok_or_else(too_big)?;
        if let (Shape::Struct { members, .. }, DataType::Struct(variables), true) =
            (&mut layout.shape, contents, in_rows)
        {
            // DXC does not record the use of a buffer's only variable.
            let is_alone = members.len() == 1;
            members
                .iter_mut()
                .zip(&variables.fields)
                .for_each(|(member, field)| member.used = Some(field.used || is_alone));
            layout.size = variables.size;
        }
        Ok(Some(layout))
    }
}

struct Measurer {
    in_rows: bool,
    native_16bit: bool,
    members_left: u32,
}

fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl Measurer {
    fn component_size(&self, component: ComponentType) -> u32 {
        (component.bits() / 8).max(if self.native_16bit { 2 } else { 4 })
    }

    /// The stride and total size of `count` things of `size` bytes.
    fn repeat(&self, size: u32, count: u32) -> (u32, u32) {
        let stride = if self.in_rows { align(size, ROW_SIZE) } else { size };
        (stride, stride.saturating_mul(count.saturating_sub(1)).saturating_add(size))
    }

    /// The layout, and its alignment outside constant buffers.
    fn layout(&mut self, ty: &DataType) -> Option<(Layout, u32)> {
        let scalar = ty.component().map_or(1, |component| self.component_size(component));
        let (size, shape, alignment) = match *ty {
            DataType::Scalar(component) => (scalar, Shape::Scalar { component }, scalar),
            DataType::Vector(component, length) => {
                (scalar.saturating_mul(length), Shape::Vector { component, length }, scalar)
            }
            DataType::Matrix { component, rows, columns, row_major } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                let (stride, size) = self.repeat(scalar.saturating_mul(length), count);
                (size, Shape::Matrix { component, rows, columns, row_major, stride }, scalar)
            }
            DataType::Array(ref element, length) => {
                let (element, alignment) = self.layout(element)?;
                let (stride, size) = self.repeat(element.size, length);
                (size, Shape::Array { length, stride, element: Box::new(element) }, alignment)
            }
            DataType::Struct(ref layout) => return self.structure(layout),
        };
        Some((Layout { size, shape }, alignment))
    }

    fn structure(&mut self, described: &StructLayout) -> Option<(Layout, u32)> {
        let (mut members, mut end, mut alignment) = (Vec::new(), 0, 1);
        for FieldLayout { name, ty, offset, bit_fields, .. } in &described.fields {
            self.members_left = self.members_left.checked_sub(1)?;
            let (layout, member_alignment) = self.layout(ty)?;
            let offset = if self.in_rows { *offset } else { align(end, member_alignment) };
            end = offset.saturating_add(layout.size);
            alignment = alignment.max(member_alignment);
            let bit_fields = bit_fields.iter().map(|bits| (bits.name.clone(), bits.width)).collect();
            members.push(Member { name: name.clone(), offset, used: None, bit_fields, layout });
        }
        let name = ["struct.", "class."].iter().find_map(|prefix| described.name.strip_prefix(prefix));
        let shape = Shape::Struct { name: name.unwrap_or(&described.name).to_owned(), members };
        Some((Layout { size: if self.in_rows { end } else { align(end, alignment) }, shape }, alignment))
    }
}
