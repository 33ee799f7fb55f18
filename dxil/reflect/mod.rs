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
