//! Lets `translate.rs` replace one function of dxil-spirv.

fn main() {
    let symbol = "_ZN8dxil_spv33cbuffer_supports_gep_punchthroughERNS_9Converter4ImplEPKN6LLVMBC5ValueE";
    println!("cargo::rustc-link-arg=-Wl,--wrap={symbol}");
    println!("cargo::rustc-env=PUNCHTHROUGH_WRAPPER=__wrap_{symbol}");
    println!("cargo::rerun-if-changed=build.rs");
}
