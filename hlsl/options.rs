//! What the command line tells the parser and the checker.

use crate::types::Orientation;
use crate::{Analyses, Group};

/// A version of the language, as `-HV` names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    /// Closest to FXC.
    V2016,
    /// Adds enums.
    V2017,
    /// The last without templates, and the first with 16-bit types.
    V2018,
    /// Adds templates, operators and bit-fields, and `&&`, `||` and `?:` take a short circuit.
    #[default]
    V2021,
    /// The next version, in which literals have the types that C gives them.
    V202x,
}

impl Version {
    /// The value of `-HV` that selects it.
    pub fn name(self) -> &'static str {
        match self {
            Self::V2016 => "2016",
            Self::V2017 => "2017",
            Self::V2018 => "2018",
            Self::V2021 => "2021",
            Self::V202x => "202x",
        }
    }
}

/// The settings that change what a program means or whether it is accepted.
#[derive(Clone, Debug, Hash)]
pub struct CheckOptions {
    /// `-HV`
    pub version: Version,
    /// `-enable-16bit-types`
    pub native_16_bit_types: bool,
    /// The orientation of a matrix that neither a keyword nor a pragma orients: `-Zpr` or `-Zpc`.
    pub orientation: Orientation,
    /// The minor version of the shader model.
    pub shader_model_minor: u32,
    /// The entry point; `None` for a library.
    pub entry: Option<String>,
    /// `-Gec`: with HLSL 2016, global variables can be written.
    pub legacy_compatibility: bool,
    /// Whether payload access qualifiers are in force.
    pub payload_qualifiers: bool,
    /// The checker need not look for the warnings of these, since nobody would see them.
    pub hidden_groups: Vec<Group>,
}

impl CheckOptions {
    /// The work that it takes to find the other warnings.
    pub(crate) fn analyses(&self) -> Analyses {
        let costly = Group::ALL.iter().filter(|group| !group.facts().analysis.is_empty());
        costly.filter(|group| !self.hidden_groups.contains(group)).map(|group| group.facts().analysis).collect()
    }
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            version: Version::default(),
            native_16_bit_types: false,
            orientation: Orientation::ColumnMajor,
            shader_model_minor: 8,
            entry: None,
            legacy_compatibility: false,
            payload_qualifiers: true,
            hidden_groups: Group::ALL.iter().copied().filter(|group| !group.facts().is_on_by_default).collect(),
        }
    }
}
