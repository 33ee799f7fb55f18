//! The linker: reads the code of libraries back into the LLVM IR that lowering makes, so that the same passes
//! and the same export finish it.
//!
//! Like lowering, it inlines every call, takes values apart into scalars, and takes a resource for a range and
//! an index.

mod calls;
mod function;
mod origins;
mod roots;
mod values;
mod vectors;

use dxil::Program;
use dxil::ir::{FunctionId, GlobalId, TypeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ffi;
use crate::ir::{Library, LibraryLocations, Locations, RangeId, Ranges, Settings, Unit};

/// The error is a message for the user.
type Result<T> = std::result::Result<T, String>;

/// The scalars of a value. A pointer is one; a resource, or a pointer to its global variable, is a range and an index.
type Lanes<'a> = SmallVec<[ffi::Value<'a>; 4]>;

/// A function of the library with this index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Definition(usize, FunctionId);

struct Linker<'a> {
    libraries: &'a [Library],
    model: dxil::ShaderModel,
    min_precision: bool,
    llvm: &'a ffi::Module,
    b: ffi::Builder<'a>,
    /// The functions that libraries export.
    definitions: FxHashMap<&'a str, Definition>,
    ranges: Ranges,
    /// The range of each resource, by the name of its global variable.
    resources: FxHashMap<&'a str, RangeId>,
    types: FxHashMap<(usize, TypeId), ffi::Type<'a>>,
    globals: FxHashMap<(usize, GlobalId), ffi::Value<'a>>,
    /// The calls that are being inlined, outermost first.
    calls: Vec<Definition>,
    instruction_count: usize,
    origins: LibraryLocations,
}

/// Links the shader that `settings` name, or for a library all that they export, and adds its entries to `program`.
pub fn link<'a>(libraries: &'a [Library], settings: &Settings, mut program: Program) -> Result<Unit<'a>> {
    let module = ffi::OwnedModule::new("linked");
    let mut linker = Linker {
        libraries,
        model: program.model,
        min_precision: !program.options.native_16bit,
        llvm: &module,
        b: ffi::Builder::new(module.context()),
        definitions: FxHashMap::default(),
        ranges: Ranges::default(),
        resources: FxHashMap::default(),
        types: FxHashMap::default(),
        globals: FxHashMap::default(),
        calls: Vec::new(),
        instruction_count: 0,
        origins: LibraryLocations::default(),
    };
    linker.collect_symbols()?;
    if linker.model.is_library() {
        linker.link_library(&settings.exports, &mut program)?;
    } else {
        linker.link_shader(&settings.entry, &mut program)?;
    }
    let Linker { ranges, origins, .. } = { linker };
    Ok(Unit { module, program, ranges, locations: Locations::Libraries { libraries, table: origins } })
}
