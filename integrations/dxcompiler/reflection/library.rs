//! `ID3D12LibraryReflection` and `ID3D12FunctionReflection`

use std::ffi::{CString, c_char, c_void};
use std::ptr;
use std::sync::LazyLock;

use dxil::Stage;
use dxil::container::{RecordedFunction, version_token};
use dxil::program::{Entry, StageProperties};
use dxil::reflect::Reflection;

use super::bindings::{Bindings, HasBindings};
use super::{c_string, required_features};
use crate::com::{Bool, Class, Code, Guid, Interface, Out, Outcome, Table, interface, table};

const ID: Guid = Guid::new(0x8e349d19_54db_4a56_9dc9_119d87bdb804);

/// `D3D12_LIBRARY_DESC`
#[repr(C)]
struct LibraryDescription {
    creator: *const c_char,
    flags: u32,
    functions: u32,
}

/// `D3D12_FUNCTION_DESC`
#[repr(C)]
#[derive(Default)]
struct FunctionDescription {
    version: u32,
    creator: *const c_char,
    flags: u32,
    buffers_and_resources: [u32; 2],
    /// Only DXBC has these.
    instruction_counts: [u32; 21],
    feature_level: u32,
    required_features: u64,
    name: *const c_char,
    parameters: u32,
    has_return: Bool,
    has_level_9_shaders: [Bool; 2],
}

pub struct Library {
    /// In the order of their names.
    functions: Vec<Function>,
}

impl Class for Library {
    const INTERFACES: &[Interface] = &[interface!([ID] => Self::describe, Self::function_at)];
}

impl Library {
    pub fn new(reflection: &Reflection, bindings: Bindings) -> Self {
        let program = &reflection.program;
        let function = |recorded: &RecordedFunction| {
            let entry = program.entry_of(&recorded.name);
            let is_early =
                entry.is_some_and(|entry| entry.properties == StageProperties::Pixel { early_depth_stencil: true });
            Function {
                table: Function::TABLE,
                name: c_string(&recorded.name),
                version: version_token(entry.map_or(Stage::Library, Entry::stage), program.model.minor),
                required_features: required_features(recorded.features, is_early),
                bindings: bindings.select(&recorded.resources),
            }
        };
        let mut functions: Vec<_> = reflection.functions.iter().map(function).collect();
        functions.sort_by(|a, b| a.name.cmp(&b.name));
        Self { functions }
    }

    fn describe(&self, out: Out<LibraryDescription>) -> Outcome {
        out.set(LibraryDescription { creator: ptr::null(), flags: 0, functions: self.functions.len() as u32 })
    }

    fn function_at(&self, index: u32) -> *const Function {
        self.functions.get(index as usize).unwrap_or(&INVALID_FUNCTION)
    }
}

#[repr(C)]
struct Function {
    table: Table,
    name: CString,
    version: u32,
    required_features: u64,
    bindings: Bindings,
}

static INVALID_FUNCTION: LazyLock<Function> = LazyLock::new(|| {
    let (name, version, required_features, bindings) = Default::default();
    Function { table: Function::TABLE, name, version, required_features, bindings }
});

impl HasBindings for Function {
    fn bindings(&self) -> &Bindings {
        &self.bindings
    }
}

impl Function {
    const TABLE: Table = table![
        Self::describe,
        Self::buffer_at,
        Self::buffer_named,
        Self::binding_at,
        Self::variable_named,
        Self::binding_named,
        |_: &Self, _: i32| &raw const NO_PARAMETER,
    ];

    fn describe(&self, out: Out<FunctionDescription>) -> Outcome {
        if ptr::eq(self, &*INVALID_FUNCTION) {
            return Err(Code::FAIL);
        }
        out.set(FunctionDescription {
            version: self.version,
            buffers_and_resources: self.bindings.counts(),
            required_features: self.required_features,
            name: self.name.as_ptr(),
            ..Default::default()
        })
    }
}

/// `ID3D12FunctionParameterReflection`. DXIL describes no parameters.
#[repr(C)]
struct Parameter(Table);

static NO_PARAMETER: Parameter = Parameter(Parameter::TABLE);

impl Parameter {
    const TABLE: Table = table![|_: &Self, _: *const c_void| Code::FAIL];
}
