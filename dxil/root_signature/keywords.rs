//! The named values of the root signature language.

use crate::Stage;

/// Names that share a prefix, and their values.
#[derive(Clone, Copy)]
pub struct Keywords {
    pub prefix: &'static str,
    pub values: &'static [(&'static str, u32)],
}

impl Keywords {
    pub fn find(self, word: &str) -> Option<u32> {
        let rest = strip_prefix(word, self.prefix)?;
        self.values.iter().find(|(name, _)| name.eq_ignore_ascii_case(rest)).map(|&(_, value)| value)
    }

    pub fn has(self, value: u32) -> bool {
        self.values.iter().any(|&(_, known)| known == value)
    }

    /// All values as one mask.
    pub fn mask(self) -> u32 {
        self.values.iter().fold(0, |mask, (_, flag)| mask | flag)
    }
}

fn strip_prefix<'a>(word: &'a str, prefix: &str) -> Option<&'a str> {
    word.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// The offset of a range that follows the one before it.
pub const APPEND: u32 = u32::MAX;
pub const LOCAL: u32 = 0x80;
pub const VISIBLE_TO_ALL: u32 = 0;

pub const ROOT_FLAGS: Keywords = Keywords {
    prefix: "",
    values: &[
        ("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1),
        ("DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2),
        ("DENY_HULL_SHADER_ROOT_ACCESS", 0x4),
        ("DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8),
        ("DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10),
        ("DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20),
        ("ALLOW_STREAM_OUTPUT", 0x40),
        ("LOCAL_ROOT_SIGNATURE", LOCAL),
        ("DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100),
        ("DENY_MESH_SHADER_ROOT_ACCESS", 0x200),
        ("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400),
        ("SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800),
    ],
};

pub const VISIBILITIES: Keywords = Keywords {
    prefix: "SHADER_VISIBILITY_",
    values: &[
        ("ALL", VISIBLE_TO_ALL),
        ("VERTEX", 1),
        ("HULL", 2),
        ("DOMAIN", 3),
        ("GEOMETRY", 4),
        ("PIXEL", 5),
        ("AMPLIFICATION", 6),
        ("MESH", 7),
    ],
};

/// The visibility that stands for a stage alone, and the flag that denies the stage access.
pub fn stage_access(stage: Stage) -> (u32, u32) {
    let visibility = VISIBILITIES.find(&format!("{}{}", VISIBILITIES.prefix, stage.name()));
    let denial = ROOT_FLAGS.find(&format!("DENY_{}_SHADER_ROOT_ACCESS", stage.name()));
    (visibility.unwrap_or(VISIBLE_TO_ALL), denial.unwrap_or(0))
}

pub const DESCRIPTORS_VOLATILE: u32 = 0x1;
pub const DATA_STATIC: u32 = 0x8;

pub const RANGE_FLAGS: Keywords = Keywords {
    prefix: "",
    values: &[
        ("DATA_VOLATILE", 0x2),
        ("DATA_STATIC_WHILE_SET_AT_EXECUTE", 0x4),
        ("DATA_STATIC", DATA_STATIC),
        ("DESCRIPTORS_VOLATILE", DESCRIPTORS_VOLATILE),
        ("DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000),
    ],
};

/// The flags that say how often data changes; the only ones that a root descriptor can have.
pub const DATA_FLAGS: Keywords = Keywords { prefix: "", values: RANGE_FLAGS.values.split_at(3).0 };

pub const ADDRESS_MODES: Keywords = Keywords {
    prefix: "TEXTURE_ADDRESS_",
    values: &[("WRAP", 1), ("MIRROR", 2), ("CLAMP", 3), ("BORDER", 4), ("MIRROR_ONCE", 5)],
};

pub const COMPARISONS: Keywords = Keywords {
    prefix: "COMPARISON_",
    values: &[
        ("NONE", 0),
        ("NEVER", 1),
        ("LESS", 2),
        ("EQUAL", 3),
        ("LESS_EQUAL", 4),
        ("GREATER", 5),
        ("NOT_EQUAL", 6),
        ("GREATER_EQUAL", 7),
        ("ALWAYS", 8),
    ],
};

pub const BORDER_COLORS: Keywords = Keywords {
    prefix: "STATIC_BORDER_COLOR_",
    values: &[
        ("TRANSPARENT_BLACK", 0),
        ("OPAQUE_BLACK", 1),
        ("OPAQUE_WHITE", 2),
        ("OPAQUE_BLACK_UINT", 3),
        ("OPAQUE_WHITE_UINT", 4),
    ],
};

/// A filter is one of these, combined with a reduction.
pub const FILTERS: Keywords = Keywords {
    prefix: "",
    values: &[
        ("MIN_MAG_MIP_POINT", 0x00),
        ("MIN_MAG_POINT_MIP_LINEAR", 0x01),
        ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x04),
        ("MIN_POINT_MAG_MIP_LINEAR", 0x05),
        ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
        ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
        ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
        ("MIN_MAG_MIP_LINEAR", 0x15),
        ("ANISOTROPIC", 0x55),
    ],
};

pub const REDUCTION_MASK: u32 = 0x180;
pub const COMPARING: u32 = 0x80;

pub fn filter(word: &str) -> Option<u32> {
    let reductions =
        [("FILTER_", 0), ("FILTER_COMPARISON_", COMPARING), ("FILTER_MINIMUM_", 0x100), ("FILTER_MAXIMUM_", 0x180)];
    reductions.into_iter().find_map(|(prefix, reduction)| Some(FILTERS.find(strip_prefix(word, prefix)?)? | reduction))
}
