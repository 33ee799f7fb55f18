//! Reads any bytes as a container, with every reader that there is for its parts.

#![no_main]

use std::hint::black_box;

use dxil::container::{Container, is_signed};
use dxil::reflect::Reflection;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    black_box((is_signed(bytes), Container::parse_loose_parts(bytes).is_ok()));
    let Ok(container) = Container::parse(bytes) else { return };
    assert_eq!(Container::parse(&container.to_bytes()).as_ref(), Ok(&container));
    black_box((container.debug_name(), container.shader_hash(), container.functions().is_ok()));
    black_box(dxil::disassemble::listing(&container).is_ok());
    black_box((Reflection::of(&container).is_ok(), dxil::validate::container(bytes)));
});
