//! Reads any bytes as a module, and does with it what `validate`, `-dumpbin` and `-link` would.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(module) = dxil::bitcode::read(bytes) else { return };
    if let Ok(program) = dxil::metadata::read(&module)
        && dxil::validate::module(&module, &program).is_empty()
    {
        dxil::bitcode::read(&dxil::bitcode::write(&module)).expect("a valid module can be written and read again");
    }
});
