//! Reflection: what a host needs to bind a shader and fill its buffers. A [`Report`] is the form that
//! `--reflect-json` writes.

mod layout;

use serde::{Deserialize, Serialize};

pub use layout::{Layout, Member, Shape};

use crate::analysis::Counters;
use crate::container::{Container, Part, RecordedFunction, demangled};
use crate::metadata::{self, Malformed};
use crate::program::{
    ComponentType, Entry, Interpolation, Resource, ResourceClass, ResourceKind, SemanticKind, SignatureElement,
    WaveSize,
};
use crate::{Program, Stage};

/// All that a container says about its program, short of the code.
#[derive(Clone, Debug)]
pub struct Reflection {
    /// With names and types, unless they were stripped.
    pub program: Program,
    /// The functions of a library.
    pub functions: Vec<RecordedFunction>,
    /// The statistics that the compiler recorded.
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
    /// Such as `ps_6_6`.
    pub profile: String,
    /// The optional capabilities that the device must have.
    pub features: Vec<String>,
    /// Exactly one, unless it is a library.
    pub entries: Vec<EntryReport>,
    /// Constant buffers, samplers, SRVs and then UAVs.
    pub bindings: Vec<BindingReport>,
}

/// An entry point. What does not apply to its stage is `None` or empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryReport {
    /// Without mangling.
    pub name: String,
    /// In a library, that of its `[shader]` attribute.
    pub stage: Stage,
    /// The size of a thread group.
    pub threads: Option<[u32; 3]>,
    /// What `[WaveSize]` asks for.
    pub wave_size: Option<WaveSize>,
    /// The bytes of a ray's payload, or of a callable shader's parameter.
    pub payload_size: Option<u32>,
    /// The bytes of a hit's attributes.
    pub attribute_size: Option<u32>,
    /// One for each row of the input signature.
    pub inputs: Vec<ElementReport>,
    /// One for each row of the output signature.
    pub outputs: Vec<ElementReport>,
    /// The patch constants, or a mesh shader's per-primitive outputs.
    pub patch_or_primitive: Vec<ElementReport>,
}

/// One row of a signature element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ElementReport {
    /// Without its index.
    pub semantic: String,
    /// The `1` of `TEXCOORD1`.
    pub index: u32,
    /// `None` for a semantic of the user's own.
    pub system_value: Option<SemanticKind>,
    /// Of every column.
    pub component: ComponentType,
    /// `Undefined` where nothing is rasterised.
    pub interpolation: Interpolation,
    /// `None` for a system value that takes none, such as `SV_Depth`.
    pub register: Option<u32>,
    /// A bit for each component of the register that it takes.
    pub mask: u8,
    /// Those of them that the shader reads or writes.
    pub used_mask: u8,
    /// Of a geometry shader's output; otherwise 0.
    pub stream: u8,
}

/// A resource, or an array of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BindingReport {
    /// `$Globals` for the buffer of loose variables.
    pub name: String,
    /// It tells the letter of the register.
    pub class: ResourceClass,
    /// Its shape, such as a 2D texture.
    pub kind: ResourceKind,
    /// None, like `register`, while a library leaves it open.
    pub space: Option<u32>,
    /// The first one, for an array.
    pub register: Option<u32>,
    /// None if unbounded.
    pub count: Option<u32>,
    /// Whether the host must give a structured buffer a counter.
    pub has_counter: bool,
    /// Whether a sampler is a `SamplerComparisonState`.
    pub comparison: bool,
    /// The struct of a constant or texture buffer's variables, or the type of an element.
    pub contents: Option<Layout>,
}

impl Report {
    /// Of the format that this crate writes.
    pub const VERSION: u32 = 1;

    /// Fails if the layout of a buffer is too large to describe.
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
