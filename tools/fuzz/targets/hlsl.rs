//! Parses and checks any bytes as HLSL.

#![no_main]

use dxil::{ShaderModel, Stage};
use hlsl::interface::{self, Target};
use hlsl::{CheckOptions, Diagnostic, Version};
use hlslc_fuzz::{Sources, locate};

/// The stack that the compiler gives its front end.
const STACK_SIZE: usize = 256 << 20;

fn check(bytes: &[u8]) {
    let sources = Sources::new(bytes);
    let mut interner = hlsl::Interner::new();
    let mut diagnostics = Vec::new();
    let preprocessed = sources.preprocess(&mut interner, &mut diagnostics);
    if preprocessed.incomplete {
        return;
    }
    let mut versions = [Version::V2016, Version::V2018, Version::V202x].into_iter();
    let options = CheckOptions {
        version: versions.find(|version| sources.mentions(version.name())).unwrap_or_default(),
        native_16_bit_types: sources.mentions("-enable-16bit-types"),
        entry: (!sources.mentions("lib_")).then(|| "main".to_owned()),
        legacy_compatibility: sources.mentions("-Gec"),
        shader_model_minor: 9,
        hidden_groups: Vec::new(),
        ..CheckOptions::default()
    };
    let program = hlsl::check(&preprocessed.tokens, interner, &options, &mut diagnostics);
    if !diagnostics.iter().any(Diagnostic::is_error) {
        interface::check(&program, &target(&sources), &mut diagnostics);
    }
    locate(&preprocessed, &diagnostics);
}

/// The stage whose profile the source mentions, or else a library.
fn target(sources: &Sources) -> Target<'static> {
    let is_named = |stage: &Stage| stage.prefix().is_some_and(|prefix| sources.mentions(&format!("{prefix}_6_")));
    let stage = Stage::ALL.iter().copied().find(is_named).unwrap_or(Stage::Library);
    Target {
        model: ShaderModel { stage, minor: ShaderModel::LATEST_MINOR },
        entry: "main",
        pack_optimized: sources.mentions("-pack-optimized"),
        precise_outputs: &[],
        legacy_semantics: sources.mentions("-Gec"),
        payload_qualifiers: true,
        exports: &[],
        export_shaders_only: false,
        external_linkage: None,
        root_signature_version: Default::default(),
        root_signature: None,
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| stacker::grow(STACK_SIZE, || check(bytes)));
