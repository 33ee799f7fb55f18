//! `ID3D12ShaderReflection`, which also serves as `ID3D11ShaderReflection`.

use std::ffi::{CString, c_char};
use std::mem::offset_of;

use dxil::ShaderModel;
use dxil::analysis::Counters;
use dxil::container::{system_value_code, version_token};
use dxil::flags::ShaderFlags;
use dxil::program::{ComponentType, Entry, InputPrimitive, SemanticKind, SignatureElement, StageProperties};
use dxil::reflect::Reflection;

use super::bindings::{Bindings, HasBindings};
use super::{c_string, required_features};
use crate::com::{Class, Code, Guid, Interface, Out, Outcome, interface};

const D3D12: Guid = Guid::new(0x5a58797d_a72c_478d_8ba2_efc6b0efe88e);
/// `ID3D11ShaderReflection` as of `d3dcompiler_47` and `d3dcompiler_43`: the same methods, with some shorter structs.
const D3D11_47: Guid = Guid::new(0x8d536ca1_0cca_4956_a837_786963755584);
const D3D11_43: Guid = Guid::new(0x0a233719_3960_4578_9d7c_203b8b1d9cc1);
const FEATURE_LEVEL_12_0: u32 = 0xc000;

/// `D3D12_SHADER_DESC`. The fields with an underscore are only for DXBC.
#[repr(C)]
#[derive(Default)]
struct Description {
    version: u32,
    creator: *const c_char,
    _flags: u32,
    buffers_and_resources: [u32; 2],
    inputs: u32,
    outputs: u32,
    instructions: u32,
    _temporary_registers: u32,
    array_bytes: u32,
    _definitions_and_declarations: [u32; 2],
    /// Plain samples, loads, comparisons, biased samples and samples with gradients.
    texture_instructions: [u32; 5],
    /// On floats, signed and unsigned integers.
    arithmetic_instructions: [u32; 3],
    _static_branches: u32,
    branches: u32,
    _macro_instructions: u32,
    array_instructions: u32,
    cuts_and_emits: [u32; 2],
    geometry_topology: u32,
    geometry_max_vertices: u32,
    input_primitive: u32,
    patch_constants: u32,
    geometry_instances: u32,
    control_points: u32,
    hull_output: u32,
    hull_partitioning: u32,
    tessellator_domain: u32,
    barriers_atomics_and_stores: [u32; 3],
}

/// `D3D12_SIGNATURE_PARAMETER_DESC`, after its name.
#[repr(C)]
#[derive(Clone, Copy)]
struct Row {
    index: u32,
    register: u32,
    system_value: u32,
    component: u32,
    mask: u8,
    access_mask: u8,
    stream: u32,
    min_precision: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct RowDescription(*const c_char, Row);

pub struct Shader {
    /// The one interface that it has, which decides the size of its structs.
    id: Guid,
    model: ShaderModel,
    creator: CString,
    flags: ShaderFlags,
    properties: StageProperties,
    counters: Counters,
    bindings: Bindings,
    /// The inputs, outputs and patch constants, a row at a time.
    signatures: [Vec<(CString, Row)>; 3],
    is_per_sample: bool,
}

impl HasBindings for Shader {
    fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    fn has_spaces(&self) -> bool {
        self.id == D3D12
    }
}

impl Class for Shader {
    const INTERFACES: &[Interface] = &[interface!([D3D12, D3D11_47, D3D11_43] =>
        Self::describe,
        Self::buffer_at,
        Self::buffer_named,
        Self::binding_at,
        Self::row_at::<0>,
        Self::row_at::<1>,
        Self::row_at::<2>,
        Self::variable_named,
        Self::binding_named,
        Self::none, // GetMovInstructionCount
        Self::none, // GetMovcInstructionCount
        Self::none, // GetConversionInstructionCount
        Self::none, // GetBitwiseInstructionCount
        Self::geometry_input,
        |this: &Self| u32::from(this.is_per_sample),
        Self::none, // GetNumInterfaceSlots
        |_: &Self, out: Out<u32>| out.set(FEATURE_LEVEL_12_0),
        Self::thread_group_size,
        Self::required_features,
    )];

    fn offers(&self, id: Guid) -> bool {
        id == self.id
    }
}

fn rows(entry: &Entry, signature: &[SignatureElement], is_input: bool) -> Vec<(CString, Row)> {
    let rows = signature.iter().flat_map(|element| (0..).zip(&element.indices).map(move |row| (element, row)));
    let describe = |(element, (row, &index)): (&SignatureElement, (u32, &u32))| {
        let is_system_value = element.kind != SemanticKind::Arbitrary;
        let name = if is_system_value { element.name.to_ascii_uppercase() } else { element.name.clone() };
        let row = Row {
            index,
            register: element.start.map_or(u32::MAX, |start| start.row + row),
            system_value: system_value_code(element.kind, entry.properties.tessellator_domain(), row),
            component: register_component(element.component),
            mask: element.register_mask(),
            access_mask: element.access_mask(is_input),
            stream: element.stream.into(),
            min_precision: element.component.min_precision_code(),
        };
        (c_string(&name), row)
    };
    rows.map(describe).collect()
}

/// `D3D_REGISTER_COMPONENT_TYPE`
fn register_component(component: ComponentType) -> u32 {
    use ComponentType::*;
    match component {
        Bool | U16 | U32 => 1,
        I16 | I32 => 2,
        F16 | F32 => 3,
        _ => 0,
    }
}

impl Shader {
    pub fn new(reflection: &Reflection, entry: &Entry, bindings: Bindings, id: Option<&Guid>) -> Self {
        let [inputs, outputs, others] = entry.signatures.all();
        Self {
            id: id.copied().filter(|id| [D3D11_47, D3D11_43].contains(id)).unwrap_or(D3D12),
            model: reflection.program.model,
            creator: c_string(reflection.creator.as_deref().unwrap_or_default()),
            flags: reflection.program.flags,
            properties: entry.properties.clone(),
            counters: reflection.counters.clone(),
            bindings,
            // DXC reports patch constants as outputs, even a domain shader's.
            signatures: [(inputs, true), (outputs, false), (others, false)]
                .map(|(signature, is_input)| rows(entry, signature, is_input)),
            is_per_sample: entry.runs_per_sample(),
        }
    }

    fn describe(&self, out: Out<Description>) -> Outcome {
        let count = |name| self.counters.get(name);
        let sum = |names: [_; 3]| names.map(count).into_iter().fold(0, u32::saturating_add);
        let [inputs, outputs, patch_constants] = self.signatures.each_ref().map(|rows| rows.len() as u32);
        out.set(Description {
            version: version_token(self.model.stage, self.model.minor),
            creator: self.creator.as_ptr(),
            buffers_and_resources: self.bindings.counts(),
            inputs,
            outputs,
            patch_constants,
            instructions: count("insts"),
            array_bytes: sum(["array_local_bytes", "array_static_bytes", "array_tgsm_bytes"]),
            texture_instructions: ["tex_norm", "tex_load", "tex_cmp", "tex_bias", "tex_grad"].map(count),
            arithmetic_instructions: ["floats", "ints", "uints"].map(count),
            branches: count("branches"),
            array_instructions: sum(["array_local_ldst", "array_static_ldst", "array_tgsm_ldst"]),
            cuts_and_emits: ["gs_cut", "gs_emit"].map(count),
            barriers_atomics_and_stores: ["barrier", "atomic", "tex_store"].map(count),
            tessellator_domain: self.properties.tessellator_domain() as u32,
            ..self.stage_description()
        })
    }

    fn stage_description(&self) -> Description {
        match self.properties {
            StageProperties::Geometry(geometry) => Description {
                geometry_topology: geometry.topology as u32,
                geometry_max_vertices: geometry.max_vertices,
                input_primitive: geometry.input.code(),
                geometry_instances: geometry.instances,
                ..Default::default()
            },
            StageProperties::Hull(ref hull) => Description {
                input_primitive: InputPrimitive::Patch(hull.input_control_points as u8).code(),
                control_points: hull.output_control_points,
                hull_output: hull.output as u32,
                hull_partitioning: hull.partitioning as u32,
                ..Default::default()
            },
            StageProperties::Domain { input_control_points, .. } => {
                Description { control_points: input_control_points, ..Default::default() }
            }
            _ => Description::default(),
        }
    }

    fn row_at<const SIGNATURE: usize>(&self, index: u32, out: Out<RowDescription>) -> Outcome {
        let (name, row) = self.signatures[SIGNATURE].get(index as usize).ok_or(Code::INVALID_ARGUMENT)?;
        let before_precision = offset_of!(RowDescription, 1.min_precision);
        let size = if self.id == D3D11_43 { before_precision } else { size_of::<RowDescription>() };
        out.set_start(RowDescription(name.as_ptr(), *row), size)
    }

    fn none(&self) -> u32 {
        0
    }

    fn geometry_input(&self) -> u32 {
        if let StageProperties::Geometry(geometry) = self.properties { geometry.input.code() } else { 0 }
    }

    fn thread_group_size(&self, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
        let threads = self.properties.threads().unwrap_or_default();
        [x, y, z].iter().zip(threads).for_each(|(out, size)| out.set_if_wanted(size));
        threads.into_iter().fold(1, u32::saturating_mul)
    }

    fn required_features(&self) -> u64 {
        required_features(self.flags.feature_bits(), self.flags.contains(ShaderFlags::EARLY_DEPTH_STENCIL))
    }
}
