//! What this crate reads of the JSON that hlslc writes. A newer program may add fields and kinds of resource.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The version of `index.json` and of the reflection data.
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

/// One permutation of a shader.
#[derive(Deserialize)]
pub(crate) struct Shader {
    pub name: String,
    pub permutation: BTreeMap<String, String>,
    pub file: String,
    /// The file of the reflection data. A root signature has none.
    pub reflection: Option<String>,
    pub dependencies: Vec<String>,
    /// Where a file was looked for in vain.
    #[serde(default)]
    pub absent: Vec<String>,
}

#[derive(Default, Deserialize)]
pub(crate) struct Reflection {
    pub entries: Vec<Entry>,
    pub bindings: Vec<Binding>,
}

#[derive(Deserialize)]
pub(crate) struct Entry {
    pub threads: Option<[u32; 3]>,
}

#[derive(Deserialize)]
pub(crate) struct Binding {
    pub name: String,
    pub kind: String,
    pub space: Option<u32>,
    pub register: Option<u32>,
    pub count: Option<u32>,
    pub contents: Option<Layout>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub(crate) struct Layout {
    pub size: u32,
    #[serde(flatten)]
    pub shape: Shape,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Shape {
    Scalar { component: String },
    Vector { component: String, length: u32 },
    Matrix { component: String, rows: u32, columns: u32, row_major: bool, stride: u32 },
    Array { length: u32, stride: u32, element: Box<Layout> },
    Struct { name: String, members: Vec<Member> },
}

#[derive(Clone, PartialEq, Deserialize)]
pub(crate) struct Member {
    pub name: String,
    pub offset: u32,
    #[serde(default)]
    pub bit_fields: Vec<(String, u32)>,
    #[serde(rename = "type")]
    pub layout: Layout,
}
