//! Reads any bytes as a module, and does with it what `validate` and `-dumpbin` would.

#![no_main]

use dxil::container::{Container, Part};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(module) = dxil::bitcode::read(bytes) else { return };
    let Ok(program) = dxil::metadata::read(&module) else { return };
    let mut container = Container::default();
    container.set_bitcode(Part::PROGRAM, program.model, bytes);
    std::hint::black_box(dxil::disassemble::listing(&container).is_ok());
    if dxil::validate::module(&module, &program).is_empty() {
        Container::assemble(&module, &program);
        dxil::bitcode::read(&dxil::bitcode::write(&module)).expect("a valid module can be written and read again");
    }
});
