//! A DXIL interpreter, to test what compiled shaders compute.
//!
//! [`run_compute`] and [`run_entry`] run a shader on given buffers.
//! [`Shader::run`] runs any stage on [`Inputs`] that are made
//! up from a seed as the shader asks for them, so that two compilers' containers can be compared without a scene.
//!
//! Every value carries a mask of its undefined bits. Lanes of a wave run in step and join again as early as they can.

mod arithmetic;
mod buffers;
mod code;
mod inputs;
mod machine;
mod math;
mod place;
mod value;

use std::fmt;

use dxil::container::Container;
use dxil::program::{Binding, ResourceClass};
use dxil::{Module, Program};
use rustc_hash::FxHashMap;

pub use buffers::{Buffer, run_compute, run_entry};
pub use inputs::Inputs;
pub use place::{Place, Register, Target};
pub use value::{Cell, Datum, Scalar};

/// Why a run stopped, or why its results mean nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The instruction, or what could not be read.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Malformed,
    Unsupported,
    StepLimit,
    Unreachable,
    UndefinedBranch,
    UndefinedAddress,
    UndefinedStore,
    /// Outside a local, static or groupshared variable.
    OutOfBounds,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.kind {
            FaultKind::Malformed => "malformed container",
            FaultKind::Unsupported => "not supported by the interpreter",
            FaultKind::StepLimit => "step limit reached",
            FaultKind::Unreachable => "unreachable code reached",
            FaultKind::UndefinedBranch => "branch on an undefined value",
            FaultKind::UndefinedAddress => "write to an undefined address",
            FaultKind::UndefinedStore => "store of an undefined value",
            FaultKind::OutOfBounds => "access outside a variable",
        };
        write!(f, "{what}: {}", self.detail.trim())
    }
}

impl std::error::Error for Fault {}

/// A loaded container.
#[derive(Clone)]
pub struct Shader {
    pub module: Module,
    pub program: Program,
    /// Resources that take their contents from other registers than those they are declared with.
    pub rebound: FxHashMap<(ResourceClass, Binding), Binding>,
}

/// What to run, and how.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The function of a library; `None` for the sole entry of any other program.
    pub function: Option<String>,
    /// The IDs of the thread groups, which run in this order. A stage without groups runs one wave for each.
    pub groups: Vec<[u32; 3]>,
    /// From 4 to 128. A `[WaveSize]` attribute overrides it.
    pub wave_size: u32,
    /// How many instructions all threads together may execute.
    pub step_limit: u64,
    pub perturbation: Option<Perturbation>,
    /// Whether values of minimum precision are held in 32 bits, as on many devices, and not in 16.
    pub widens_minimum_precision: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Launch {
            function: None,
            groups: vec![[0; 3]],
            wave_size: 32,
            step_limit: 50_000_000,
            perturbation: None,
            widens_minimum_precision: false,
        }
    }
}

/// Varies what DXIL leaves open: the last bit of inexact arithmetic, fast arithmetic on infinities and NaNs, and the
/// order of waves and of divergent paths.
#[derive(Clone, Copy, Debug)]
pub struct Perturbation {
    pub seed: u64,
    /// Whether a sum, product or quotient of two run-time values keeps its last bit, as it does for any compiler that
    /// folds only constants together.
    pub keeps_source_order: bool,
}

/// What a run has done.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The last value of everything that was written.
    pub outputs: FxHashMap<Place, Datum>,
    /// The first fault of each kind that the run went on from.
    pub hazards: Vec<Fault>,
    /// For each scalar instruction, whether some thread executed it.
    pub executed: Vec<bool>,
    /// How many instructions all threads together executed.
    pub steps: u64,
}

impl Shader {
    pub fn load(container: &[u8]) -> Result<Self, Fault> {
        let loaded = Container::parse(container).and_then(|container| container.load());
        let (module, program) = loaded.map_err(|error| Fault { kind: FaultKind::Malformed, detail: error.0 })?;
        Ok(Shader { module, program, rebound: FxHashMap::default() })
    }

    /// Runs a valid shader. It adds to `inputs` whatever it is the first to read, and changes nothing else in them.
    pub fn run(&self, launch: &Launch, inputs: &mut Inputs) -> Result<Outcome, Fault> {
        let function = launch.function.as_ref().or(self.program.sole_entry().map(|entry| &entry.function));
        let function = function.ok_or_else(|| unsupported("a library, without the name of a function"))?;
        let code = code::lower(self, function, launch)?;
        machine::run(self, self.program.entry_of(function), &code, launch, inputs)
    }
}

fn unsupported(what: impl Into<String>) -> Fault {
    Fault { kind: FaultKind::Unsupported, detail: what.into() }
}
