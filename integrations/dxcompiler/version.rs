//! `IDxcVersionInfo` and its successors, which the compiler and the validator share.

use dxil::ValidatorVersion;

use crate::com::{Code, Guid, Out, Outcome, task_memory};

pub const INFO: Guid = Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e);
pub const INFO_2: Guid = Guid::new(0xfb6904c4_42f0_4b62_9c46_983af7da7c83);
pub const INFO_3: Guid = Guid::new(0x5e13e843_9d25_473c_9ad2_03b2d0b44b1e);

/// Hosts choose shader models by this, so it is the version of DXC whose abilities we have.
pub fn numbers<T>(_: &T, major: Out<u32>, minor: Out<u32>) -> Outcome {
    major.set(ValidatorVersion::LATEST.major)?;
    minor.set(ValidatorVersion::LATEST.minor)
}

pub fn flags<T>(_: &T, flags: Out<u32>) -> Outcome {
    flags.set(0)
}

/// Hosts key their shader caches on the commit, so it names this compiler and its version.
pub fn commit<T>(this: &T, count: Out<u32>, hash: Out<*const u8>) -> Outcome {
    count.set(0)?;
    description(this, hash)
}

pub fn description<T>(_: &T, out: Out<*const u8>) -> Outcome {
    if !out.is_wanted() {
        return Err(Code::POINTER);
    }
    out.set(task_memory(concat!("hlslc-", env!("CARGO_PKG_VERSION"), "\0").as_bytes())?)
}
