//! `ffi/bindings.rs` is committed, so that building the compiler needs no libclang. This makes it again.

use std::fs;
use std::path::Path;

/// The types that the shim takes from LLVM's header, and the bindings from llvm-sys.
const LLVM_TYPES: [&str; 7] = ["BasicBlock", "Context", "DbgRecord", "Metadata", "Module", "Type", "Value"];

/// The text without what rustfmt may change.
fn unformatted(text: &str) -> String {
    text.split_whitespace().collect::<String>().replace(",)", ")").replace(",>", ">").replace(",}", "}")
}

#[test]
#[ignore = "needs libclang; `./x test` runs it"]
fn the_bindings_match_the_headers() {
    let (ffi, include) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ffi"), Path::new(env!("CARGO_TARGET_TMPDIR")));
    fs::create_dir_all(include.join("llvm-c")).unwrap();
    let types = LLVM_TYPES.map(|name| format!("typedef struct LLVMOpaque{name} *LLVM{name}Ref;\n"));
    fs::write(include.join("llvm-c/Types.h"), format!("#pragma once\n{}", types.concat())).unwrap();

    let bindings = bindgen::builder()
        .headers(["shim/ir.h", "shim/passes.h", "shim/process.h"].map(|header| ffi.join(header).display().to_string()))
        .clang_arg(format!("-I{}", include.display()))
        // For MSVC an enum is signed, which changes no call.
        .clang_arg("--target=x86_64-unknown-linux-gnu")
        .allowlist_item("(hlslc_|Hlslc).*")
        .blocklist_type("LLVM.*")
        .use_core()
        .prepend_enum_name(false)
        .layout_tests(false)
        .merge_extern_blocks(true)
        .disable_header_comment()
        .generate()
        .unwrap()
        .to_string();

    let path = ffi.join("bindings.rs");
    let committed = fs::read_to_string(&path).unwrap();
    let (preamble, old) = committed.split_at(committed.find("pub ").unwrap());
    if std::env::var_os("HLSLC_BLESS").is_some() {
        fs::write(path, format!("{preamble}{bindings}")).unwrap();
    } else {
        assert!(
            unformatted(old) == unformatted(&bindings),
            "ffi/bindings.rs is out of date; it should hold:\n{bindings}"
        );
    }
}
