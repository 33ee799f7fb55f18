//! The linker: reads the code of libraries back into the LLVM IR that code generation makes, so that the same passes
//! and the same export finish it.
//!
//! Like code generation, it inlines every call, takes values apart into scalars, and takes a resource for a range and
//! an index.

mod calls;
mod function;
mod origins;
mod roots;
mod values;
mod vectors;

use dxil::ir::{FunctionId, GlobalId, TypeId};
use dxil::program::{DataType, Resource, ResourceProperties};
use dxil::{Module, Program};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::describe::{Described, RangeUse, binding_space, distinguish_structs};
use crate::ffi;
pub use origins::Origins;

/// The error is a message for the user.
type Result<T> = std::result::Result<T, String>;

/// The scalars of a value. A pointer is one; a resource, or a pointer to its global variable, is a range and an index.
type Lanes = SmallVec<[ffi::Value; 4]>;

pub struct Library {
    pub path: String,
    pub module: Module,
    pub program: Program,
}

/// A function of the library with this index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Definition(usize, FunctionId);

pub enum Range {
    Declared(Resource),
    Heap(ResourceProperties),
}

impl Range {
    /// The offsets of a constant buffer's variables.
    pub fn variables(&self) -> Vec<u32> {
        match self {
            Self::Declared(Resource { contents: Some(DataType::Struct(layout)), .. }) => {
                layout.fields.iter().map(|field| field.offset).collect()
            }
            _ => Vec::new(),
        }
    }
}

pub struct Linked {
    pub module: ffi::Module,
    pub ranges: Vec<Range>,
    pub origins: Origins,
}

struct Linker<'a> {
    libraries: &'a [Library],
    model: dxil::ShaderModel,
    min_precision: bool,
    llvm: &'a ffi::Module,
    b: ffi::Builder,
    /// The functions that libraries export.
    definitions: FxHashMap<&'a str, Definition>,
    ranges: Vec<Range>,
    /// The range of each resource, by the name of its global variable.
    resources: FxHashMap<&'a str, u32>,
    types: FxHashMap<(usize, TypeId), ffi::Type>,
    globals: FxHashMap<(usize, GlobalId), ffi::Value>,
    /// The calls that are being inlined, outermost first.
    calls: Vec<Definition>,
    instruction_count: usize,
    origins: Origins,
}

/// Links the shader `entry`, or for a library all that `exports` choose, and adds what is exported to `program`.
pub fn link(libraries: &[Library], entry: &str, exports: &[String], program: &mut Program) -> Result<Linked> {
    let module = ffi::Module::new("linked");
    let mut linker = Linker {
        libraries,
        model: program.model,
        min_precision: !program.options.native_16bit,
        llvm: &module,
        b: ffi::Builder::new(module.context()),
        definitions: FxHashMap::default(),
        ranges: Vec::new(),
        resources: FxHashMap::default(),
        types: FxHashMap::default(),
        globals: FxHashMap::default(),
        calls: Vec::new(),
        instruction_count: 0,
        origins: Origins::default(),
    };
    linker.collect_symbols()?;
    if linker.model.is_library() { linker.link_library(exports, program) } else { linker.link_shader(entry, program) }?;
    let Linker { ranges, origins, .. } = { linker };
    Ok(Linked { module, ranges, origins })
}

/// Adds the ranges that are still used to `program`, and binds them as a compile does.
pub fn describe(ranges: Vec<Range>, uses: &[RangeUse], program: &mut Program) -> Result<Vec<Option<Described>>> {
    let described = ranges.into_iter().zip(uses).map(|(range, usage)| {
        let (properties, id) = match range {
            _ if !usage.live => return None,
            Range::Heap(properties) => (properties, None),
            Range::Declared(mut resource) => {
                resource.properties.has_counter = usage.counter;
                resource.global = resource.global.filter(|_| program.model.is_library());
                (resource.properties, Some(program.resources.push(resource)))
            }
        };
        Some(Described { properties, id, is_passed: false, span: hlsl::Span::default() })
    });
    let described = described.collect();
    distinguish_structs(&mut program.resources);
    match binding_space(program).and_then(|space| program.resources.allocate(space, &[]).into_iter().next()) {
        Some(error) => Err(error.message),
        None => Ok(described),
    }
}
