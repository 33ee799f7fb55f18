//! `IDxcVersionInfo` and its successors, for the compiler, the validator and PDBs.

use dxil::debug::CompilerVersion;

use crate::com::{Class, Code, Guid, Interface, Out, Outcome, interface, task_memory};

pub const INFO: Guid = Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e);
pub const INFO_2: Guid = Guid::new(0xfb6904c4_42f0_4b62_9c46_983af7da7c83);
pub const INFO_3: Guid = Guid::new(0x5e13e843_9d25_473c_9ad2_03b2d0b44b1e);

/// An object that tells a version.
pub trait HasVersion {
    fn version(&self) -> CompilerVersion {
        CompilerVersion::own()
    }

    fn numbers(&self, major: Out<u32>, minor: Out<u32>) -> Outcome {
        let version = self.version();
        major.set(version.major)?;
        minor.set(version.minor)
    }

    fn flags(&self, out: Out<u32>) -> Outcome {
        out.set(self.version().flags)
    }

    fn commit(&self, count: Out<u32>, hash: Out<*const u8>) -> Outcome {
        let version = self.version();
        count.set(version.commit_count)?;
        give_text(&version.commit, hash)
    }

    fn description(&self, out: Out<*const u8>) -> Outcome {
        give_text(&self.version().description, out)
    }
}

fn give_text(text: &str, out: Out<*const u8>) -> Outcome {
    if !out.is_wanted() {
        return Err(Code::POINTER);
    }
    out.set(task_memory(&[text.as_bytes(), &[0]].concat())?)
}

/// That of the compiler that wrote a PDB.
impl HasVersion for CompilerVersion {
    fn version(&self) -> CompilerVersion {
        self.clone()
    }
}

impl Class for CompilerVersion {
    const INTERFACES: &[Interface] = &[
        interface!([INFO, INFO_2] => Self::numbers, Self::flags, Self::commit),
        interface!([INFO_3] => Self::description),
    ];
}
