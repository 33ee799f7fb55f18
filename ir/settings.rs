//! The options that the stages read. The driver fills them in.

use dxil::program::ModuleOptions;
use dxil::{ShaderModel, ValidatorVersion};

/// What `-T` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Shader(ShaderModel),
    /// The root signature in the macro that `-E` names.
    RootSignature,
}

/// The options that decide what program the preprocessed source becomes.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub target: Option<Target>,
    pub entry: String,
    pub language: hlsl::Version,
    /// `-Gec`
    pub backward_compatible: bool,
    /// `-Zpr`
    pub row_major: bool,
    pub payload_qualifiers: bool,
    /// What the module itself records.
    pub module: ModuleOptions,
    /// `-O0` to `-O3`.
    pub optimization: u8,
    /// `-Gis` or `-fno-finite-math-only`: every operation is `precise`.
    pub ieee_strict: bool,
    /// The semantics of `-precise-output`.
    pub precise_outputs: Vec<String>,
    /// `-Gfp` is `Some(true)` and `-Gfa` is `Some(false)`.
    pub prefer_flow_control: Option<bool>,
    /// `any`, `preserve` or `ftz`.
    pub denormals: Option<&'static str>,
    pub pack_optimized: bool,
    pub legacy_resource_reservation: bool,
    /// The values of `-exports`, unparsed.
    pub exports: Vec<String>,
    pub export_shaders_only: bool,
    /// `-default-linkage`: whether it is `external`.
    pub external_linkage: Option<bool>,
    pub root_signature_macro: Option<String>,
    /// Root signatures have version 1.0 rather than 1.1.
    pub root_signature_1_0: bool,
    pub validator: Option<ValidatorVersion>,
    pub skip_validation: bool,
    pub debug: DebugSettings,
    pub strip_reflection: bool,
    /// `-Qkeep_reflect_in_dxil`
    pub keep_reflection_in_program: bool,
}

/// What debug information is made, and where it goes.
#[derive(Clone, Copy, Debug, Default)]
pub struct DebugSettings {
    /// `-Zi`
    pub full: bool,
    /// `-Zs`
    pub sources_only: bool,
    /// The container gets an ILDB part.
    pub embed: bool,
    /// `-Zss`
    pub hash_sources: bool,
    /// `-Qpdb_in_private`
    pub pdb_in_private: bool,
}

impl Settings {
    /// The shader model, unless the target is a root signature or absent.
    pub fn model(&self) -> Option<ShaderModel> {
        match self.target? {
            Target::Shader(model) => Some(model),
            Target::RootSignature => None,
        }
    }

    pub fn optimizes(&self) -> bool {
        self.optimization > 0
    }

    /// Whether the result is validated, and so may be signed.
    pub fn validates(&self) -> bool {
        let validator = self.validator.or(self.model().map(|model| model.default_validator()));
        !self.skip_validation && validator != Some(ValidatorVersion::NONE)
    }
}
