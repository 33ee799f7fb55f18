//! What this crate reads of the JSON that hlslc writes. A newer program may add fields.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The version of `index.json`.
const VERSION: u32 = 1;

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let unreadable = |error: &dyn std::fmt::Display| format!("error: cannot read `{}`: {error}", path.display());
    let bytes = std::fs::read(path).map_err(|error| unreadable(&error))?;
    match serde_json::from_slice(&bytes).map_err(|error| unreadable(&error))? {
        Versioned { version: VERSION } => serde_json::from_slice(&bytes).map_err(|error| unreadable(&error)),
        Versioned { version } => Err(unreadable(&format!("its version is {version}; update the crate hlslc-build"))),
    }
}

#[derive(Deserialize)]
pub(crate) struct Message {
    pub rendered: String,
}

#[derive(Deserialize)]
pub(crate) struct Index {
    pub shaders: Vec<Shader>,
}

/// What one permutation of a shader depends on.
#[derive(Deserialize)]
pub(crate) struct Shader {
    pub dependencies: Vec<String>,
    /// Where a file was looked for in vain.
    #[serde(default)]
    pub absent: Vec<String>,
    /// The folder in and below which a glob looks for sources.
    pub searched: Option<String>,
}
