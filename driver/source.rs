//! The first step of a compile: from the input's name to tokens.

use std::sync::Arc;
use std::time::{Duration, Instant};

use dxil::{ShaderModel, Stage};
use hlsl::{Diagnostic, Interner, PreprocessOptions, Preprocessed, SourceMap, SourceText};

use super::compile::Failure;
use super::options::{Action, Options};
use super::shared;
use crate::ir::{Settings, Target};

/// The macros that do not depend on options. Sources test them to learn what the compiler can do, so they are DXC's.
const PREDEFINED: &str = "\
    __hlslc__ __hlsl_dx_compiler \
    __DXC_VERSION_MAJOR=1 __DXC_VERSION_MINOR=9 __DXC_VERSION_RELEASE=0 __DXC_VERSION_COMMITS=5466 \
    __llvm__ __clang__ __clang_major__=3 __clang_minor__=7 __clang_patchlevel__=0 \
    __GNUC__=4 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=1 \
    __LITTLE_ENDIAN__ __BYTE_ORDER__=1234 __ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321 __FLT_RADIX__=2 \
    __FLT_MAX__=3.40282347e+38F __FLT_MIN__=1.17549435e-38F __FLT_DENORM_MIN__=1.40129846e-45F \
    __FLT_EPSILON__=1.19209290e-7F __FLT_DIG__=6 __FLT_MANT_DIG__=24 \
    __FLT_MAX_EXP__=128 __FLT_MIN_EXP__=(-125) __FLT_MAX_10_EXP__=38 __FLT_MIN_10_EXP__=(-37) \
    __FLT_HAS_DENORM__ __FLT_HAS_INFINITY__ __FLT_HAS_QUIET_NAN__ \
    __DBL_MAX__=1.7976931348623157e+308 __DBL_MIN__=2.2250738585072014e-308 __DBL_DENORM_MIN__=4.9406564584124654e-324 \
    __DBL_EPSILON__=2.2204460492503131e-16 __DBL_DIG__=15 __DBL_MANT_DIG__=53 \
    __DBL_MAX_EXP__=1024 __DBL_MIN_EXP__=(-1021) __DBL_MAX_10_EXP__=308 __DBL_MIN_10_EXP__=(-307) \
    __DBL_HAS_DENORM__ __DBL_HAS_INFINITY__ __DBL_HAS_QUIET_NAN__";

/// The source that a compile starts from.
pub(crate) struct Input {
    path: String,
    text: Arc<SourceText>,
}

impl Input {
    /// The caller's bytes, under the name that the options give.
    pub fn given(options: &Options, bytes: &[u8]) -> Self {
        let path = if options.input.is_empty() { "hlsl.hlsl" } else { &options.input };
        Self { path: path.to_owned(), text: shared::text(bytes) }
    }

    /// The file that the options name. As for an `#include`, backslashes and the wrong letter case will do.
    pub fn read(options: &Options, loader: &dyn hlsl::FileLoader) -> Result<Self, Failure> {
        let written = &options.input;
        let load = |path: &String| match loader.load(path) {
            Ok(text) => Ok(text.map(|text| Self { path: path.clone(), text })),
            Err(error) => Err(Failure::Rejected(format!("cannot read `{path}`: {error}"))),
        };
        if written.is_empty() {
            return Err(Failure::rejected("no input file"));
        } else if let Some(exact) = load(written)? {
            return Ok(exact);
        }
        let inexact = match loader.paths_ignoring_case(&written.replace('\\', "/")).as_slice() {
            [only] => load(only)?,
            _ => None,
        };
        inexact.ok_or_else(|| Failure::Rejected(format!("file `{written}` not found")))
    }
}

/// A preprocessed source, and what has been said about it so far.
pub(crate) struct Source {
    pub preprocessed: Preprocessed,
    pub interner: Interner,
    pub diagnostics: Vec<Diagnostic>,
    /// How long preprocessing took.
    pub time: Duration,
}

impl Source {
    pub fn preprocess(options: &Options, input: Input, loader: &dyn hlsl::FileLoader) -> Self {
        let start = Instant::now();
        let settings = &options.settings;
        let mut defines = predefined_macros(settings);
        defines.extend_from_slice(&options.defines);
        let preprocess_options = PreprocessOptions {
            defines: &defines,
            include_directories: &options.include_directories,
            legacy_macro_expansion: options.legacy_macro_expansion,
            ignore_line_directives: options.ignore_line_directives,
            allow_stray_characters: matches!(options.action, Action::Preprocess | Action::ListDependencies),
            string_macro: match settings.target {
                Some(Target::RootSignature) => Some(&settings.entry),
                _ => settings.root_signature_macro.as_deref(),
            },
        };
        let mut interner = Interner::new();
        let mut diagnostics = Vec::new();

        let preprocessed =
            hlsl::preprocess(&input.path, input.text, &preprocess_options, loader, &mut interner, &mut diagnostics);
        diagnostics.extend(options.warnings.unknown_groups(&preprocessed.warning_pragmas));
        Self { preprocessed, interner, diagnostics, time: start.elapsed() }
    }
}

/// A line for each inclusion, with a dot for each level.
pub(super) fn include_tree(sources: &SourceMap) -> String {
    let included = sources.files().filter(|&file| !sources.included_at(file).is_nowhere());
    let depth = |file| sources.include_chain(sources.included_at(file)).count() + 1;
    included.map(|file| format!("{} {}\n", ".".repeat(depth(file)), sources.name(file))).collect()
}

fn predefined_macros(settings: &Settings) -> Vec<String> {
    let mut macros: Vec<String> = PREDEFINED.split_ascii_whitespace().map(str::to_owned).collect();
    macros.push(format!("__HLSL_VERSION={}", settings.language.name().replace('x', "9")));
    if settings.module.native_16bit {
        macros.push("__HLSL_ENABLE_16_BIT".to_owned());
    }
    for &stage in Stage::ALL.iter().filter(|stage| stage.prefix().is_some()) {
        macros.push(format!("__SHADER_STAGE_{}={}", stage.name().to_uppercase(), stage as u32));
    }
    let no_stage = Stage::ALL.len() as u32;
    let (stage, major, minor) =
        settings.model().map_or((no_stage, 0, 0), |model| (model.stage as u32, ShaderModel::MAJOR, model.minor));
    macros.push(format!("__SHADER_TARGET_STAGE={stage}"));
    macros.push(format!("__SHADER_TARGET_MAJOR={major}"));
    macros.push(format!("__SHADER_TARGET_MINOR={minor}"));
    macros
}
