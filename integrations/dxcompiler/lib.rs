//! hlslc behind the binary interface of Microsoft's `dxcapi.h`.
//!
//! `com` holds everything that touches a caller's pointers. The other modules are safe Rust: each is a class,
//! with its methods listed in the order of their table.

mod arguments;
mod blob;
#[allow(unsafe_code)]
mod com;
mod compiler;
mod container;
mod include;
mod job;
mod linker;
mod original;
mod pdb;
mod reflection;
mod result;
mod utils;
mod validator;
mod version;

use com::{Code, Guid, Unknown};

const COMPILER: Guid = Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
const COMPILER_ARGUMENTS: Guid = Guid::new(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);
const CONTAINER_BUILDER: Guid = Guid::new(0x94134294_411f_4574_b4d0_8741e25240d2);
const CONTAINER_REFLECTION: Guid = Guid::new(0xb9f54489_55b8_400c_ba3a_1675e4728b91);
const LINKER: Guid = Guid::new(0xef6a8087_b0ea_4d56_9e45_d07e1a8b7806);
const PDB_UTILS: Guid = Guid::new(0x54621dfb_f2ce_457e_ae8c_ec355faeec7c);
/// Also `CLSID_DxcLibrary`.
const UTILS: Guid = Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c);
const VALIDATOR: Guid = Guid::new(0x8ca3e215_f728_4cf3_8cdd_88af917587a1);

/// A new object of the class that `DxcCreateInstance` is asked for.
fn create(class: Guid, interface: Option<&Guid>) -> Result<Unknown, Code> {
    let object = match class {
        COMPILER => Unknown::new(compiler::Compiler),
        COMPILER_ARGUMENTS => Unknown::new(arguments::Arguments::default()),
        CONTAINER_BUILDER => Unknown::new(container::Builder::default()),
        CONTAINER_REFLECTION => Unknown::new(container::Reader::default()),
        LINKER => Unknown::new(linker::Linker::default()),
        PDB_UTILS => Unknown::new(pdb::PdbUtils::default()),
        UTILS => Unknown::new(utils::Utils),
        VALIDATOR => Unknown::new(validator::Validator),
        _ => return original::library("this class").map_err(|_| Code::CLASS_NOT_REGISTERED)?.create(class, interface),
    };
    object.cast(interface)
}
