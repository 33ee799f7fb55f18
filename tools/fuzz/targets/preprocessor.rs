//! Preprocesses any bytes, and prints the result.

#![no_main]

use hlslc_fuzz::{Sources, locate};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut interner = hlsl::Interner::new();
    let mut diagnostics = Vec::new();
    let preprocessed = Sources::new(bytes).preprocess(&mut interner, &mut diagnostics);
    hlsl::print_tokens(&preprocessed, &interner);
    locate(&preprocessed, &diagnostics);
});
