//! The names of types that need no declaration.

use crate::builtins::{self, ObjectKind};
use crate::types::Scalar;
use crate::{CheckOptions, Version};

/// What a built-in type name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Predeclared {
    Void,
    String,
    /// A scalar with no size, a vector with one, or a matrix with two.
    Numeric {
        element: &'static Element,
        sizes: [Option<u32>; 2],
    },
    Struct,
    Vector,
    Matrix,
    Object(ObjectKind),
    /// `std::is_same`
    IsSame,
}

impl Predeclared {
    /// The name, if it is a template.
    pub fn template_name(self) -> &'static str {
        match self {
            Self::Vector => "vector",
            Self::Matrix => "matrix",
            Self::IsSame => "is_same",
            Self::Object(kind) => kind.name(),
            Self::Void | Self::String | Self::Numeric { .. } | Self::Struct => "",
        }
    }
}

/// A name for a scalar.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Element {
    pub name: &'static str,
    /// Its meaning without `-enable-16bit-types`, if it has one.
    plain: Option<Scalar>,
    /// Its meaning with that flag.
    native: Scalar,
    since: Version,
}

const fn element(name: &'static str, plain: Option<Scalar>, native: Scalar, since: Version) -> Element {
    Element { name, plain, native, since }
}

const fn fixed(name: &'static str, scalar: Scalar, since: Version) -> Element {
    element(name, Some(scalar), scalar, since)
}

pub(crate) const ELEMENTS: &[Element] = {
    use Scalar::*;
    use Version::{V2016, V2018};
    &[
        fixed("float", F32, V2016),
        fixed("uint", U32, V2016),
        fixed("int", I32, V2016),
        fixed("bool", Bool, V2016),
        element("half", Some(Half), F16, V2016),
        fixed("double", F64, V2016),
        fixed("dword", U32, V2016),
        fixed("min10float", Min10Float, V2016),
        fixed("min16float", Min16Float, V2016),
        fixed("min12int", Min12Int, V2016),
        fixed("min16int", Min16Int, V2016),
        fixed("min16uint", Min16Uint, V2016),
        element("int16_t", None, I16, V2018),
        element("uint16_t", None, U16, V2018),
        element("float16_t", None, F16, V2018),
        fixed("int32_t", I32, V2018),
        fixed("uint32_t", U32, V2018),
        fixed("float32_t", F32, V2018),
        fixed("int64_t", I64, V2016),
        fixed("uint64_t", U64, V2016),
        fixed("float64_t", F64, V2018),
        fixed("int8_t4_packed", PackedI8, V2016),
        fixed("uint8_t4_packed", PackedU8, V2016),
    ]
};

impl Element {
    /// The scalar that the name means under these options. The error is a message.
    pub fn scalar(&self, options: &CheckOptions) -> Result<Scalar, String> {
        if options.version < self.since {
            return Err(format!("`{}` needs `-HV {}` or later", self.name, self.since.name()));
        }
        let scalar = if options.native_16_bit_types { Some(self.native) } else { self.plain };
        scalar.ok_or_else(|| format!("`{}` needs `-enable-16bit-types`", self.name))
    }

    /// The type that stands in for a minimum precision which these options do not offer.
    pub fn promotion(&self, options: &CheckOptions) -> Option<Scalar> {
        match self.plain? {
            scalar if scalar.is_min_precision() && options.native_16_bit_types => Some(scalar.promoted()),
            Scalar::Min10Float => Some(Scalar::Min16Float),
            Scalar::Min12Int => Some(Scalar::Min16Int),
            _ => None,
        }
    }
}

/// The built-in type of this name, in whichever namespace.
pub(crate) fn find_type(name: &str) -> Option<Predeclared> {
    Some(match name {
        "void" => Predeclared::Void,
        "string" => Predeclared::String,
        "vector" => Predeclared::Vector,
        "matrix" => Predeclared::Matrix,
        "is_same" => Predeclared::IsSame,
        _ if builtins::is_flag_type(name) => return numeric("uint"),
        _ if builtins::struct_fields(name).is_some() => Predeclared::Struct,
        _ => {
            let object = || ObjectKind::from_name(name).or_else(|| ObjectKind::from_dx_name(name));
            return numeric(name).or_else(|| object().map(Predeclared::Object));
        }
    })
}

fn numeric(name: &str) -> Option<Predeclared> {
    let size = |digit: &u8| Some(u32::from(digit - b'0'));
    let (suffix, sizes) = match name.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => (3, [size(rows), size(columns)]),
        [.., length @ b'1'..=b'4'] => (1, [size(length), None]),
        _ => (0, [None, None]),
    };
    let stem = &name[..name.len() - suffix];
    ELEMENTS.iter().find(|element| element.name == stem).map(|element| Predeclared::Numeric { element, sizes })
}
