//! Reads any bytes as a root signature's text and as its serialised form. What is written must read back the same.

#![no_main]

use dxil::root_signature::{RootSignature, Scope, Version, compile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(signature) = RootSignature::deserialize(bytes) {
        assert!(RootSignature::deserialize(&signature.serialize()).is_ok());
    }
    let text = String::from_utf8_lossy(bytes);
    for (version, scope) in [(Version::V1_0, Scope::Global), (Version::V1_1, Scope::Local), (Version::V1_1, Scope::Any)]
    {
        match compile(&text, version, scope) {
            Ok(written) => assert_eq!(RootSignature::deserialize(&written).map(|read| read.serialize()), Ok(written)),
            Err(error) => assert!(text.is_char_boundary(error.offset)),
        }
    }
});
