//! Runs `loading.cpp` on the library and a copy of it, as the archive for Windows has.

use std::fs;

use super::cpp::{self, Product};
use super::{library_name, library_path};

#[test]
fn objects_outlive_the_unloading_of_both_libraries() {
    let folder = tempfile::tempdir().unwrap();
    let signer = folder.path().join(library_name("dxil"));
    fs::copy(library_path(), &signer).unwrap();
    let mut host = cpp::command(&cpp::build("loading", Product::Host));
    assert_eq!(cpp::output_of(host.arg(library_path()).arg(signer)), "DXBC: 0 signed\n".repeat(2));
}

#[test]
#[cfg(windows)]
fn the_library_has_a_version_resource() {
    let entry = concat!("ProductVersion\0", env!("CARGO_PKG_VERSION"), "\0");
    let entry: Vec<u8> = entry.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(fs::read(library_path()).unwrap().windows(entry.len()).any(|bytes| bytes == entry));
}
