//! Parses and checks any bytes as HLSL.

#![no_main]

use hlsl::{CheckOptions, Version};
use hlslc_fuzz::{Sources, locate};

/// The stack that the compiler gives its front end.
const STACK_SIZE: usize = 256 << 20;

fn check(bytes: &[u8]) {
    let sources = Sources::new(bytes);
    let (mut interner, mut diagnostics) = (hlsl::Interner::new(), Vec::new());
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
        analyses: hlsl::Analyses::all(),
        ..CheckOptions::default()
    };
    hlsl::check(&preprocessed.tokens, interner, &options, &mut diagnostics);
    locate(&preprocessed, &diagnostics);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| stacker::grow(STACK_SIZE, || check(bytes)));
