//! The VERS part, which names the compiler that wrote a PDB.

use crate::ValidatorVersion;
use crate::container::{Container, Part, Reader, Words};
use crate::metadata::Malformed;

/// What `IDxcVersionInfo` and its successors report.
#[derive(Clone)]
pub struct CompilerVersion {
    /// The `1` of 1.9.
    pub major: u32,
    /// The `9` of 1.9.
    pub minor: u32,
    /// The `DxcVersionInfoFlags`.
    pub flags: u32,
    /// The length of the compiler's history.
    pub commit_count: u32,
    /// For DXC, a Git hash.
    pub commit: String,
    /// Free text, which DXC calls the custom version string.
    pub description: String,
}

impl CompilerVersion {
    /// How our own commit and description start.
    pub const OWN_NAME: &str = "hlslc";

    /// Hosts choose shader models by the numbers, so those are of the DXC whose abilities we have. They key their
    /// caches on the commit, so that names this compiler and its version.
    pub fn own() -> Self {
        let ValidatorVersion { major, minor } = ValidatorVersion::LATEST;
        let commit = format!("{}-{}", Self::OWN_NAME, env!("CARGO_PKG_VERSION"));
        Self { major, minor, flags: 0, commit_count: 0, description: commit.clone(), commit }
    }

    pub(super) fn to_part(&self) -> Vec<u8> {
        let strings = format!("{}\0{}\0", self.commit, self.description);
        let mut data = Vec::new();
        data.words([self.minor << 16 | self.major, self.flags, self.commit_count, strings.len() as u32]);
        data.extend(strings.bytes());
        data.pad();
        data
    }

    /// Reads the part; `None` if the container has none.
    pub fn of(container: &Container) -> Result<Option<Self>, Malformed> {
        let Some(data) = container.part(Part::COMPILER_VERSION) else { return Ok(None) };
        let data = Reader::new(data, "the VERS part");
        let [numbers, flags, commit_count, size] = data.words(0)?;
        let strings = String::from_utf8_lossy(data.bytes(16, size as usize)?);
        let mut strings = strings.split('\0').map(str::to_owned);
        Ok(Some(Self {
            major: numbers & 0xffff,
            minor: numbers >> 16,
            flags,
            commit_count,
            commit: strings.next().unwrap_or_default(),
            description: strings.next().unwrap_or_default(),
        }))
    }
}
