//! The tables of `shaders.toml`, as they are written. `schema.json` describes the same keys to editors.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

pub(super) type Table = BTreeMap<String, Spanned<Value>>;
pub(super) type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    pub version: Option<Spanned<u32>>,
    #[serde(default)]
    pub defaults: Defaults,
    #[serde(default)]
    pub configurations: BTreeMap<String, Configuration>,
    #[serde(default)]
    pub shader: Vec<Spanned<Shader>>,
    #[serde(default)]
    pub pipeline: Vec<Pipeline>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Defaults {
    pub entry: Option<String>,
    pub profile: Option<Text>,
    pub args: Option<Spanned<Vec<String>>>,
    pub defines: Table,
    pub includes: Vec<String>,
    pub header: Option<bool>,
    pub pdb: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Configuration {
    pub args: Option<Spanned<Vec<String>>>,
    pub defines: Table,
    pub includes: Vec<String>,
    pub header: Option<bool>,
    pub pdb: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Shader {
    pub name: Option<Text>,
    pub source: Text,
    pub entry: Option<String>,
    pub entries: Option<Spanned<Entries>>,
    pub profile: Option<Text>,
    pub args: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    pub defines: Table,
    #[serde(default)]
    pub includes: Vec<String>,
    pub header: Option<bool>,
    pub pdb: Option<bool>,
    #[serde(default)]
    pub switches: Vec<Text>,
    #[serde(default)]
    pub permutations: Table,
    #[serde(default)]
    pub exclude: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of entry points, or a table that gives each one's profile")]
pub(super) enum Entries {
    Names(Vec<String>),
    Profiles(BTreeMap<String, String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pipeline {
    pub name: Option<String>,
    pub shaders: Spanned<Vec<Text>>,
    pub root_signature: Option<Text>,
    #[serde(default)]
    pub separate_registers: bool,
}

pub(super) fn macro_value(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(format!("{number:?}")),
        Value::Boolean(truth) => Ok(u8::from(*truth).to_string()),
        other => Err(format!("expected a number, a string or a boolean, not this {}", other.type_str())),
    }
}
