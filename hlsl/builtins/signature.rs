//! The notation in which the tables give signatures, and its reader.
//!
//! A signature is `result(parameter, parameter | optional, optional)`; a call may stop anywhere after the `|`.
//! A parameter may start with `out`, `inout` or `place`, and a result with `place`. A numeric type is an element
//! and a shape:
//!
//! - The element is a scalar's name or a [`Family`]'s. All uses of one family in a signature are the same scalar.
//! - The shape is absent for a scalar, `<*>` for whichever shape the arguments share, `<3>` or `<N>` for a vector
//!   and `<3x4>` or `<NxM>` for a matrix. A capital letter is the least of the sizes that it meets.
//! - On a texture, `<axes>`, `<position>`, `<position+1>` and `<offset>` follow from its dimension, and `sizes`
//!   is one `uint` for each of its extents. A parameter without components is left out.
//!
//! `T` is the object's element, `texel` is that element's scalar, and `U` is the call's template argument.

use smallvec::SmallVec;

use super::{Dimension, Intrinsic};
use crate::hir::Direction;
use crate::types::Scalar;

/// An overload: its name, its meaning and its signature.
pub(super) type Row = (&'static str, Intrinsic, &'static str);

/// A set of scalars that a signature is generic over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Any,
    Number,
    /// Floats of at most 32 bits.
    Real,
    /// Any float.
    Floating,
    Integer,
    Integer32,
    Integer64,
    /// Integers of 16 or 32 bits.
    Narrow,
    // The others accept no argument that would need a conversion.
    Bits16,
    Bits32,
    Unsigned,
    SignedNarrow,
    OnlyInteger32,
    OnlyInteger64,
    OnlyFloat,
    OnlyDouble,
}

impl Family {
    pub const COUNT: usize = Self::OnlyDouble as usize + 1;

    fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "any" => Self::Any,
            "number" => Self::Number,
            "real" => Self::Real,
            "floating" => Self::Floating,
            "integer" => Self::Integer,
            "integer32" => Self::Integer32,
            "integer64" => Self::Integer64,
            "integer16or32" => Self::Narrow,
            "bits16" => Self::Bits16,
            "bits32" => Self::Bits32,
            "only_unsigned" => Self::Unsigned,
            "only_int16or32" => Self::SignedNarrow,
            "only_integer32" => Self::OnlyInteger32,
            "only_integer64" => Self::OnlyInteger64,
            "only_float" => Self::OnlyFloat,
            "only_double" => Self::OnlyDouble,
            _ => return None,
        })
    }

    pub fn contains(self, scalar: Scalar) -> bool {
        use Scalar::{Bool, F16, F32, F64, Half, I16, I32, I64, LiteralInt, U16, U32, U64};
        match self {
            Self::Any => true,
            Self::Number => scalar != Bool,
            Self::Real => scalar.is_float() && scalar != F64,
            Self::Floating => scalar.is_float(),
            Self::Integer => matches!(scalar, I16 | U16 | I32 | U32 | I64 | U64 | LiteralInt),
            Self::Integer32 | Self::OnlyInteger32 => matches!(scalar, I32 | U32),
            Self::Integer64 | Self::OnlyInteger64 => matches!(scalar, I64 | U64),
            Self::Narrow => matches!(scalar, I16 | U16 | I32 | U32),
            Self::Bits16 => matches!(scalar, F16 | I16 | U16),
            Self::Bits32 => matches!(scalar, F32 | Half | I32 | U32),
            Self::Unsigned => matches!(scalar, U32 | U64),
            Self::SignedNarrow => matches!(scalar, I16 | I32),
            Self::OnlyFloat => scalar == F32,
            Self::OnlyDouble => scalar == F64,
        }
    }

    /// The member that other scalars become.
    pub fn fallback(self) -> Scalar {
        match self {
            Self::Any | Self::Number | Self::Real | Self::Floating | Self::Bits32 | Self::OnlyFloat => Scalar::F32,
            Self::Integer | Self::Integer32 | Self::Narrow | Self::SignedNarrow | Self::OnlyInteger32 => Scalar::I32,
            Self::Integer64 | Self::OnlyInteger64 => Scalar::I64,
            Self::Bits16 => Scalar::F16,
            Self::Unsigned => Scalar::U32,
            Self::OnlyDouble => Scalar::F64,
        }
    }

    /// The scalar itself if it is a member, else the fallback.
    pub fn settle(self, scalar: Scalar) -> Scalar {
        if self.contains(scalar) { scalar } else { self.fallback() }
    }

    pub fn converts(self) -> bool {
        (self as usize) < Self::Bits16 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Fixed(Scalar),
    Family(Family),
    Texel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Size {
    Fixed(u32),
    /// `N`, `M` or `K`.
    Variable(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Scalar,
    Shared,
    Vector(Size),
    Matrix(Size, Size),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Numeric(Element, Shape),
    /// Any other type, by the word that stands for it.
    Word(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Parameter {
    pub direction: Direction,
    pub term: Term,
    /// The element or word as the table spells it.
    spelling: &'static str,
}

#[derive(Debug)]
pub(super) struct Signature {
    pub result: Parameter,
    pub parameters: SmallVec<[Parameter; 10]>,
    pub required: usize,
    pub is_static: bool,
}

impl Signature {
    /// Reads a table's text. `dimension` is that of the object whose method it is.
    pub fn read(text: &'static str, dimension: Dimension) -> Self {
        let (result, list) = text.trim_end_matches(')').split_once('(').unwrap_or((text, ""));
        let (required, optional) = list.split_once('|').unwrap_or((list, ""));
        let mut signature = Self {
            result: Parameter::read(result.trim_start_matches("static "), dimension),
            parameters: SmallVec::new(),
            required: 0,
            is_static: result.starts_with("static "),
        };
        signature.extend(required, dimension);
        signature.required = signature.parameters.len();
        signature.extend(optional, dimension);
        signature
    }

    fn extend(&mut self, list: &'static str, dimension: Dimension) {
        for text in list.split(',').map(str::trim_ascii).filter(|text| !text.is_empty()) {
            let (text, count) = if text == "out sizes" { ("out uint", dimension.extents()) } else { (text, 1) };
            let parameter = Parameter::read(text, dimension);
            if !matches!(parameter.term, Term::Numeric(_, Shape::Vector(Size::Fixed(0)))) {
                self.parameters.extend((0..count).map(|_| parameter));
            }
        }
    }

    /// The overload as a diagnostic lists it.
    pub fn describe(&self, name: &str) -> String {
        let parameters = self.parameters.iter().enumerate().map(|(index, parameter)| {
            if index < self.required { parameter.describe() } else { format!("[{}]", parameter.describe()) }
        });
        let result = Parameter { direction: Direction::In, ..self.result }.describe();
        format!("{result} {name}({})", parameters.collect::<Vec<_>>().join(", "))
    }
}

impl Parameter {
    fn read(text: &'static str, dimension: Dimension) -> Self {
        let (direction, text) = match text.split_once(' ') {
            Some(("out", rest)) => (Direction::Out, rest),
            Some(("inout", rest)) => (Direction::InOut, rest),
            Some(("place", rest)) => (Direction::Place, rest),
            _ => (Direction::In, text),
        };
        let (spelling, shape) = text.trim_end_matches('>').split_once('<').unwrap_or((text, ""));
        let term = match read_element(spelling) {
            Some(element) => Term::Numeric(element, read_shape(shape, dimension)),
            None => Term::Word(spelling),
        };
        Self { direction, term, spelling }
    }

    fn describe(&self) -> String {
        let size = |size| match size {
            Size::Fixed(size) => size.to_string(),
            Size::Variable(index) => VARIABLES[index].to_owned(),
        };
        let direction = match self.direction {
            Direction::In => "",
            Direction::Out => "out ",
            Direction::InOut | Direction::Place => "inout ",
        };
        let shape = match self.term {
            Term::Word(_) | Term::Numeric(_, Shape::Scalar) => String::new(),
            Term::Numeric(_, Shape::Shared) => "<any shape>".to_owned(),
            Term::Numeric(_, Shape::Vector(length)) => format!("<{}>", size(length)),
            Term::Numeric(_, Shape::Matrix(rows, columns)) => format!("<{}x{}>", size(rows), size(columns)),
        };
        format!("{direction}{}{shape}", self.spelling)
    }
}

pub(super) const VARIABLES: [&str; 3] = ["N", "M", "K"];

fn read_element(name: &str) -> Option<Element> {
    Some(Element::Fixed(match name {
        "float" => Scalar::F32,
        "uint" => Scalar::U32,
        "int" => Scalar::I32,
        "bool" => Scalar::Bool,
        "double" => Scalar::F64,
        "half" => Scalar::F16,
        "int16_t" => Scalar::I16,
        "uint16_t" => Scalar::U16,
        "uint64_t" => Scalar::U64,
        "int8_t4_packed" => Scalar::PackedI8,
        "uint8_t4_packed" => Scalar::PackedU8,
        "texel" => return Some(Element::Texel),
        _ => return Family::from_name(name).map(Element::Family),
    }))
}

fn read_shape(text: &str, dimension: Dimension) -> Shape {
    let size = |text: &str| match VARIABLES.iter().position(|&name| name == text) {
        Some(index) => Size::Variable(index),
        None => Size::Fixed(text.parse().expect("a table has a malformed size")),
    };
    let vector = |length| Shape::Vector(Size::Fixed(length));
    match text {
        "" => Shape::Scalar,
        "*" => Shape::Shared,
        "axes" => vector(dimension.axes()),
        "position" => vector(dimension.coordinates()),
        "position+1" => vector(dimension.coordinates() + 1),
        "offset" => vector(dimension.offsets()),
        _ => match text.split_once('x') {
            Some((rows, columns)) => Shape::Matrix(size(rows), size(columns)),
            None => Shape::Vector(size(text)),
        },
    }
}
