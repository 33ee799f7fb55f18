//! The importer of LLVM IR in the conventions of LLVM's DirectX target, as Clang writes it.
//!
//! [`Source::read`] checks all that each shader reaches and inlines it into one function. The driver has the passes
//! prepare those, and [`Source::translate`] then builds a module of our own from them, scalar by scalar. So none of the
//! input's flags, attributes and metadata reach LLVM's optimiser, and none of its undefined behaviour.
//!
//! The lifetime `'f` is that of the foreign module, and `'a` that of ours.

mod bindings;
mod buffers;
mod check;
mod contents;
mod function;
mod inline;
mod intrinsics;
mod loops;
mod memory;
mod resources;
mod shaders;
mod signature;
mod values;
mod variables;

use std::cell::Cell;

use dxil::program::{Entry, ModuleOptions};
use dxil::{Program, ShaderModel};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ffi::{Builder, Function, Module, OwnedModule, Value};
use crate::ir::{Locations, ModuleLocations, Settings, Unit};
use bindings::Bindings;
use shaders::Shader;
use signature::Signature;
use variables::Variable;

/// The error is a message for the user. Inside a function it is the problem alone, and the instruction is added later.
type Result<T> = std::result::Result<T, String>;

/// The scalars of a value, in the order of its fields and elements.
type Lanes<'a> = SmallVec<[Value<'a>; 4]>;

/// The first shader model, 6.x, that has 16-bit types.
const NATIVE_16_BITS: u8 = 2;

/// Reads text or bitcode, and runs LLVM's verifier.
pub fn parse(name: &str, bytes: &[u8]) -> Result<OwnedModule> {
    let module = OwnedModule::parse(name, bytes)?;
    module.verify().map_err(|problem| format!("{name} is not valid: {}", problem.trim_end()))?;
    module.strip_debug_info();
    module.default_to_dxil_layout();
    Ok(module)
}

/// The shaders that are wanted of a module.
pub struct Source<'f> {
    module: &'f Module,
    model: ShaderModel,
    shaders: Vec<Shader<'f>>,
    /// For each shader, a copy of its function in which every call is inlined.
    pub functions: Vec<Function<'f>>,
    pub locations: ModuleLocations<'f>,
}

impl<'f> Source<'f> {
    /// `model` and `entry` are what `-T` and `-E` name, if they are given.
    pub fn read(module: &'f Module, model: Option<ShaderModel>, entry: Option<&str>) -> Result<Self> {
        let target = shaders::target(module)?;
        check::names(module)?;
        let (model, shaders) = shaders::choose(module, target, model, entry)?;
        let mut locations = ModuleLocations::default();
        let mut functions = Vec::new();
        for shader in &shaders {
            let sequence = shaders::sequence(shader.function, target)?;
            functions.push(inline::all(shader.function, &sequence, &mut locations)?);
        }
        Ok(Self { module, model, shaders, functions, locations })
    }

    /// Makes the unit of the prepared functions. What had to be assumed goes to `warnings`.
    pub fn translate(
        &'f self,
        settings: &Settings,
        file: (&'f str, &'f str),
        warnings: &mut Vec<String>,
    ) -> Result<Unit<'f>> {
        let module = OwnedModule::new("imported");
        let mut importer = Importer {
            source: self,
            settings,
            module: &module,
            b: Builder::new(module.context()),
            values: FxHashMap::default(),
            variables: FxHashMap::default(),
            bindings: Bindings::of(self.module)?,
            signature: Signature::default(),
            has_16_bits: Cell::new(false),
        };
        importer.choose_units()?;
        let entries = self.shaders.iter().zip(&self.functions);
        let entries = entries.map(|(shader, &function)| importer.entry(shader, function, warnings));
        let entries = entries.collect::<Result<_>>()?;

        let Importer { bindings, has_16_bits, .. } = { importer };
        if has_16_bits.get() && !self.model.at_least(NATIVE_16_BITS) {
            return Err(format!("16-bit types need shader model 6.{NATIVE_16_BITS}, and this is for {}", self.model));
        }
        // LLVM IR has no minimum precision: a `half` is exact.
        let native_16bit = settings.module.native_16bit || has_16_bits.get();
        let validator = settings.validator.unwrap_or(self.model.default_validator());
        let options = ModuleOptions { native_16bit, ..settings.module };
        let program = Program { entries, ..Program::new(self.model, validator, options) };
        let locations = Locations::Module { file, table: &self.locations };
        Ok(Unit { module, program, ranges: bindings.into_ranges(), locations })
    }
}

/// The translation so far.
struct Importer<'f, 'a> {
    source: &'f Source<'f>,
    settings: &'a Settings,
    module: &'a Module,
    b: Builder<'a>,
    /// What each instruction has become. Pointers and handles become nothing: their users look at how they are made.
    values: FxHashMap<Value<'f>, Lanes<'a>>,
    variables: FxHashMap<Value<'f>, Variable<'f, 'a>>,
    bindings: Bindings<'f>,
    /// Of the shader that is being translated.
    signature: Signature,
    has_16_bits: Cell<bool>,
}

impl<'f> Importer<'f, '_> {
    fn entry(&mut self, shader: &Shader<'f>, inlined: Function<'f>, warnings: &mut Vec<String>) -> Result<Entry> {
        let name = shader.function.name();
        self.signature = Signature::of(inlined, shader.properties.stage(), &self.source.locations, warnings)?;
        self.function(name, inlined)?;
        Ok(Entry {
            signatures: self.signature.packed(shader.properties.stage(), self.settings)?,
            root_signature: shaders::root_signature(shader.function)?,
            ..Entry::new(name.to_owned(), shader.properties.clone())
        })
    }
}
