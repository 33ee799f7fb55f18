//! Chooses the overload of a built-in function or method, and gives its parameters and result their types.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::objects::{any_leaf, is_data};
use super::signature::{Element, Family, Parameter, Row, Shape, Signature, Size, Term, VARIABLES};
use super::{
    Access, Dimension, Gather, Intrinsic, NodeKind, ObjectKind, ResourceClass, StageOp, TextureOp, functions, methods,
};
use crate::hir::{AttributeKind, Direction};
use crate::types::{Object, Orientation, Scalar, ScalarClass, TemplateArgument, Type, TypeId, Types};
use crate::{CheckOptions, Interner, Version};

/// Where a name is looked up.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Receiver {
    Global,
    /// The namespace `dx`.
    Dx,
    Object(Object),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Argument {
    pub ty: TypeId,
    /// The value of a `literal int`, if known. It decides between `int`, `uint` and 64 bits where nothing else does.
    pub literal: Option<i64>,
}

/// A call to resolve. The subscripts are methods named `[]`, `mips[][]` and `sample[][]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CallSite<'a> {
    pub receiver: Receiver,
    pub name: &'a str,
    pub template_arguments: &'a [TemplateArgument],
    pub arguments: &'a [Argument],
}

/// What kind of expression a call is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yields {
    /// A temporary.
    Value,
    /// Storage, of which only the parts in use are loaded.
    ReadOnlyPlace,
    /// Storage that can also be assigned to, as `buffer[i]` of a UAV.
    Place,
}

#[derive(Clone, Debug)]
pub(crate) struct Resolved {
    pub intrinsic: Intrinsic,
    /// One for each argument. Whether an argument converts to its parameter is left to the caller.
    pub parameters: SmallVec<[(TypeId, Direction); 6]>,
    pub result: TypeId,
    pub yields: Yields,
    /// Whether this is a method that takes no object.
    pub is_static: bool,
}

/// Why a call does not resolve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mismatch {
    UnknownName,
    /// The signatures that the arguments do not fit.
    Candidates(Vec<String>),
    /// An overload fits but cannot be used, as the message says.
    Invalid(String),
}

impl Receiver {
    fn rows(self) -> impl Iterator<Item = &'static Row> {
        let tables = match self {
            Self::Global => functions::GLOBAL,
            Self::Dx => &[functions::DX],
            Self::Object(object) => methods::of(object.kind),
        };
        tables.iter().copied().flatten()
    }

    /// The rows of one name, in order.
    fn overloads(self, name: &str) -> SmallVec<[&'static Row; 4]> {
        /// There are hundreds of these, and every name that a program declares is tried.
        static GLOBAL: LazyLock<FxHashMap<&str, SmallVec<[&Row; 2]>>> = LazyLock::new(|| {
            let count = functions::GLOBAL.iter().map(|table| table.len()).sum();
            let mut by_name: FxHashMap<_, SmallVec<_>> = FxHashMap::with_capacity_and_hasher(count, Default::default());
            Receiver::Global.rows().for_each(|row| by_name.entry(row.0).or_default().push(row));
            by_name
        });
        match self {
            Self::Global => GLOBAL.get(name).map_or(&[][..], |rows| rows).into(),
            _ => self.rows().filter(|row| row.0 == name).collect(),
        }
    }

    fn object(self) -> Option<Object> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    fn unsupported(self, name: &str) -> Option<&'static str> {
        functions::UNSUPPORTED.iter().copied().find(|&known| known == name && matches!(self, Self::Global))
    }
}

/// Whether the receiver has a function or method of this name.
pub(crate) fn is_callable(receiver: Receiver, name: &str) -> bool {
    !receiver.overloads(name).is_empty() || receiver.unsupported(name).is_some()
}

/// The names of the receiver's functions or methods, for suggestions.
pub(crate) fn names(receiver: Receiver) -> impl Iterator<Item = &'static str> {
    receiver.rows().map(|row| row.0).filter(|name| !name.ends_with(']'))
}

/// Takes the first overload that fits. Unlike the program's own, built-in overloads are not ranked.
pub(crate) fn resolve(
    call: &CallSite,
    types: &mut Types,
    names: &Interner,
    options: &CheckOptions,
) -> Result<Resolved, Mismatch> {
    let object = call.receiver.object();
    // A typed buffer shares its signatures with the one-dimensional textures.
    let dimension = object.and_then(|object| object.kind.dimension()).unwrap_or(Dimension::D1);
    let overloads = || {
        let rows = call.receiver.overloads(call.name).into_iter();
        rows.map(|&(_, intrinsic, text)| (intrinsic, Signature::read(text, dimension)))
    };
    for (intrinsic, signature) in overloads() {
        let mut binding = Binding::new(call, intrinsic, types, names, options);
        if binding.fits(&signature) {
            binding.check(&signature).map_err(Mismatch::Invalid)?;
            return Ok(binding.finish(&signature));
        }
    }
    let candidates: Vec<_> = overloads().map(|(_, signature)| signature.describe(call.name)).collect();
    if !candidates.is_empty() {
        return Err(Mismatch::Candidates(candidates));
    }
    let name = call.receiver.unsupported(call.name).ok_or(Mismatch::UnknownName)?;
    // Programs that were ported from Direct3D 9 overload these names for types of their own.
    let first = call.arguments.first().map(|argument| types.get(argument.ty));
    let (is_built_in, parameters) = match name {
        "printf" => (first == Some(Type::String), "string, ..."),
        "abort" | "source_mark" => (first.is_none(), ""),
        _ => (matches!(first, Some(Type::Object(Object { kind: ObjectKind::Sampler, .. }))), "sampler, ..."),
    };
    if !is_built_in {
        return Err(Mismatch::Candidates(vec![format!("{name}({parameters})")]));
    }
    Ok(Resolved {
        intrinsic: Intrinsic::Unsupported(name),
        parameters: call.arguments.iter().map(|argument| (argument.ty, Direction::In)).collect(),
        result: types.intern(if name.starts_with("tex") { Type::Vector(Scalar::F32, 4) } else { Type::Void }),
        yields: Yields::Value,
        is_static: false,
    })
}

/// The usual arithmetic conversions: the element in which two elements meet, in an operator or an intrinsic.
pub(crate) fn common_scalar(left: Scalar, right: Scalar) -> Scalar {
    use Scalar::*;
    // A literal or a `bool` takes the type of the other side.
    let is_weak = |scalar: Scalar| scalar.is_literal() || scalar == Bool;
    match (left, right) {
        _ if left == right => left,
        (LiteralInt, LiteralFloat) | (LiteralFloat, LiteralInt) => LiteralFloat,
        (LiteralInt, Bool) | (Bool, LiteralInt) => I32,
        (LiteralFloat, other) | (other, LiteralFloat) if !other.is_float() => F32,
        (weak, other) | (other, weak) if is_weak(weak) && !matches!(other, PackedI8 | PackedU8) => other,
        _ if left.is_float() || right.is_float() => {
            const BY_RANGE: [Scalar; 5] = [Min10Float, Min16Float, F16, F32, F64];
            let rank = |scalar| BY_RANGE.iter().position(|&known| known == if scalar == Half { F32 } else { scalar });
            BY_RANGE[rank(left).max(rank(right)).unwrap_or_default()]
        }
        _ => {
            let width = |scalar: Scalar| if is_weak(scalar) { 0 } else { scalar.bits() };
            // Unlike in C, an unsigned side makes the result unsigned even if it is the narrower one.
            let is_unsigned = left.class() == ScalarClass::Unsigned || right.class() == ScalarClass::Unsigned;
            let is_minimum = left.is_min_precision() && right.is_min_precision();
            let (signed, unsigned) = match width(left).max(width(right)) {
                16 if is_minimum => (Min16Int, Min16Uint),
                16 => (I16, U16),
                32 => (I32, U32),
                _ => (I64, U64),
            };
            if is_unsigned { unsigned } else { signed }
        }
    }
}

/// The shape of an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Scalar,
    Vector(u32),
    Matrix(u32, u32),
}

/// What the arguments have decided so far about one overload's generic parts.
struct Binding<'a> {
    call: &'a CallSite<'a>,
    intrinsic: Intrinsic,
    types: &'a mut Types,
    names: &'a Interner,
    options: &'a CheckOptions,
    families: [Option<Scalar>; Family::COUNT],
    sizes: [Option<u32>; VARIABLES.len()],
    shared: Form,
}

impl<'a> Binding<'a> {
    fn new(
        call: &'a CallSite<'a>,
        intrinsic: Intrinsic,
        types: &'a mut Types,
        names: &'a Interner,
        options: &'a CheckOptions,
    ) -> Self {
        Self {
            call,
            intrinsic,
            types,
            names,
            options,
            families: Default::default(),
            sizes: Default::default(),
            shared: Form::Scalar,
        }
    }

    fn fits(&mut self, signature: &Signature) -> bool {
        let arguments = self.call.arguments;
        (signature.required..=signature.parameters.len()).contains(&arguments.len())
            && signature.parameters.iter().zip(arguments).all(|(parameter, argument)| match parameter.term {
                // A subscript takes any shape with the right number of components.
                Term::Numeric(_, shape) if self.call.name.ends_with(']') => {
                    let needed = if let Shape::Vector(Size::Fixed(length)) = shape { length } else { 1 };
                    self.types.numeric(argument.ty).is_some_and(|(_, count)| count == needed)
                }
                Term::Numeric(element, shape) => {
                    self.bind_shape(shape, argument.ty) && self.bind_element(element, argument, signature.result.term)
                }
                Term::Word(word) => self.accepts(word, argument.ty),
            })
    }

    fn bind_shape(&mut self, shape: Shape, ty: TypeId) -> bool {
        let form = match self.types.get(ty) {
            // A scalar is splatted to any shape, and so decides nothing.
            Type::Scalar(_) | Type::Enum(_) => return true,
            Type::Vector(_, length) => Form::Vector(length),
            Type::Matrix { rows, columns, .. } => Form::Matrix(rows, columns),
            _ => return false,
        };
        match (shape, form) {
            (Shape::Vector(size), Form::Vector(length)) => self.bind_size(size, length),
            (Shape::Matrix(height, width), Form::Matrix(rows, columns)) => {
                self.bind_size(height, rows) && self.bind_size(width, columns)
            }
            (Shape::Shared, _) => {
                self.shared = match (self.shared, form) {
                    (Form::Scalar, _) => form,
                    (Form::Vector(a), Form::Vector(b)) => Form::Vector(a.min(b)),
                    (Form::Matrix(a, b), Form::Matrix(c, d)) => Form::Matrix(a.min(c), b.min(d)),
                    _ => return false,
                };
                true
            }
            _ => false,
        }
    }

    fn bind_size(&mut self, size: Size, given: u32) -> bool {
        match size {
            // A longer argument is truncated.
            Size::Fixed(needed) => given >= needed,
            Size::Variable(index) => {
                self.sizes[index] = Some(self.sizes[index].map_or(given, |known| known.min(given)));
                true
            }
        }
    }

    fn bind_element(&mut self, element: Element, argument: &Argument, result: Term) -> bool {
        let Element::Family(family) = element else { return true };
        let Some((mut scalar, _)) = self.types.numeric(argument.ty) else { return true };
        if matches!(scalar, Scalar::PackedI8 | Scalar::PackedU8) {
            scalar = Scalar::U32;
        }
        // Minimum precision will be compiled as 16 bits, so it also fits a family that has only those.
        if self.options.native_16_bit_types && !family.contains(scalar) {
            scalar = scalar.promoted();
        }
        if !scalar.is_literal() {
            if !family.converts() && !family.contains(scalar) {
                return false;
            }
        } else if !matches!(result, Term::Numeric(of_result, _) if of_result == element) {
            // No later context can reach this literal through the result.
            scalar = family.settle(concrete(scalar, argument.literal));
        }
        let known = &mut self.families[family as usize];
        *known = Some(known.map_or(scalar, |known| common_scalar(known, scalar)));
        true
    }

    fn accepts(&self, word: &str, ty: TypeId) -> bool {
        let ty = self.types.get(ty);
        match (word, ty) {
            ("T" | "U", _) | ("struct" | "attributes", Type::Struct(_)) => true,
            ("status", _) => ty == Type::Scalar(Scalar::U32),
            ("RayDesc", Type::Struct(id)) => match &self.types.structs[id].path.segments[..] {
                [only] => only.name.is_some_and(|name| self.names.resolve(name) == word),
                _ => false,
            },
            (_, Type::Object(Object { kind, .. })) => match word {
                "any_sampler" => kind.class() == Some(ResourceClass::Sampler),
                "sampled_texture" => {
                    let dimension = self.call.receiver.object().and_then(|object| object.kind.dimension());
                    dimension.is_some_and(|dimension| kind == ObjectKind::Texture(dimension, Access::Read))
                }
                "uav_or_record" => match kind {
                    ObjectKind::Node(node) => !matches!(
                        node,
                        NodeKind::EmptyInput
                            | NodeKind::Output
                            | NodeKind::OutputArray
                            | NodeKind::EmptyOutput
                            | NodeKind::EmptyOutputArray
                    ),
                    _ => kind.is_writable(),
                },
                _ => match kind {
                    ObjectKind::HeapEntry { samplers } => named_object(word).is_some_and(|k| k.is_in_heap(samplers)),
                    _ => named_object(word) == Some(kind),
                },
            },
            _ => false,
        }
    }

    /// Applies the rules that choose no other overload when they are broken.
    fn check(&mut self, signature: &Signature) -> Result<(), String> {
        let name = self.call.name;
        let is_generic = |parameter: &Parameter| parameter.term == Term::Word("U");
        let is_template = is_generic(&signature.result) || signature.parameters.iter().any(is_generic);
        match self.call.template_arguments {
            [] => {}
            _ if !is_template => return Err(format!("`{name}` takes no template arguments")),
            _ if self.options.version < Version::V2018 => return Err(format!("`{name}<T>` needs HLSL 2018 or later")),
            &[TemplateArgument::Type(ty)] if is_data(ty, self.types) => {}
            _ => return Err(format!("`{name}<T>` takes one type, which holds only numbers")),
        }
        for (parameter, argument) in signature.parameters.iter().zip(self.call.arguments) {
            let Term::Word(word @ ("U" | "struct" | "attributes")) = parameter.term else { continue };
            // With a stated type the argument is converted, as a `ConstantBuffer<T>` is to its `T`.
            if self.call.template_arguments.is_empty() && !is_data(argument.ty, self.types) {
                return Err(format!("the value given to `{name}` can hold only numbers, not objects"));
            }
            if word != "U" && any_leaf(argument.ty, self.types, |ty| matches!(ty, Type::Vector(_, 5..))) {
                return Err(format!("the struct given to `{name}` cannot hold a vector of more than four components"));
            }
            let is_one_number = matches!(self.types.numeric(argument.ty), Some((_, 1)));
            if word == "U" && self.options.version < Version::V2018 && !is_one_number {
                return Err(format!("before HLSL 2018, `{name}` takes one `uint`"));
            }
        }
        self.check_element().map_err(|need| format!("`{name}` needs {need}"))
    }

    fn check_element(&self) -> Result<(), &'static str> {
        let Some(element) = self.call.receiver.object().and_then(|object| object.element) else { return Ok(()) };
        let (scalar, count) = self.types.numeric(element).unwrap_or((Scalar::Bool, 0));
        let is_real = Family::Real.contains(scalar);
        match self.intrinsic {
            Intrinsic::Texture(TextureOp::Sample(_)) if scalar.is_integer() && self.options.shader_model_minor < 7 => {
                Err("shader model 6.7 for a texture of integers")
            }
            Intrinsic::Texture(TextureOp::Sample(_)) if !is_real && !scalar.is_integer() => {
                Err("a texture of integers or of floats with at most 32 bits")
            }
            Intrinsic::Texture(TextureOp::SampleCompare(_)) if !is_real => {
                Err("a texture of floats with at most 32 bits")
            }
            Intrinsic::Texture(TextureOp::Gather(Gather::Raw))
                if scalar.class() != ScalarClass::Unsigned || count != 1 =>
            {
                Err("a texture of unsigned scalars")
            }
            Intrinsic::Stage(StageOp::FinishedCrossGroupSharing)
                if !self.types.has_attribute(element, AttributeKind::NodeTrackRwInputSharing) =>
            {
                Err("a record with the attribute `[NodeTrackRWInputSharing]`")
            }
            _ => Ok(()),
        }
    }

    fn finish(mut self, signature: &Signature) -> Resolved {
        let pairs = signature.parameters.iter().zip(self.call.arguments);
        let parameters =
            pairs.map(|(parameter, argument)| (self.type_of(parameter.term, Some(argument)), parameter.direction));
        let parameters = parameters.collect();
        let yields = match signature.result.direction {
            Direction::Place if self.call.receiver.object().is_some_and(|it| it.kind.is_writable()) => Yields::Place,
            Direction::Place => Yields::ReadOnlyPlace,
            _ => Yields::Value,
        };
        let result = self.type_of(signature.result.term, None);
        Resolved { intrinsic: self.intrinsic, parameters, result, yields, is_static: signature.is_static }
    }

    /// The type of a parameter that is given `argument`, or else of the result.
    fn type_of(&mut self, term: Term, argument: Option<&Argument>) -> TypeId {
        let object = self.call.receiver.object();
        let element = object.and_then(|object| object.element);
        let ty = match term {
            Term::Numeric(element, shape) => self.numeric_type(self.scalar_of(element), shape),
            Term::Word("void") => Type::Void,
            Term::Word("T") => element.map_or(Type::Error, |element| self.types.get(element)),
            Term::Word("U") => self.raw_type(argument),
            Term::Word("heap_entry") => {
                let samplers = object.is_some_and(|heap| heap.kind == ObjectKind::Heap { samplers: true });
                Type::Object(ObjectKind::HeapEntry { samplers }.plain())
            }
            Term::Word(word) => match (argument.map(|argument| self.types.get(argument.ty)), named_object(word)) {
                (Some(Type::Object(Object { kind: ObjectKind::HeapEntry { .. }, .. })) | None, Some(kind)) => {
                    Type::Object(Object { element: element.filter(|_| kind.is_template()), ..kind.plain() })
                }
                (Some(ty), _) => ty,
                // Only `select` of samplers has a result that is neither numeric nor named.
                (None, None) => self.call.arguments.last().map_or(Type::Error, |last| self.types.get(last.ty)),
            },
        };
        self.types.intern(ty)
    }

    /// What a byte-address buffer loads or stores.
    fn raw_type(&self, argument: Option<&Argument>) -> Type {
        match (self.call.template_arguments, argument) {
            (&[TemplateArgument::Type(ty)], _) => self.types.get(ty),
            (_, Some(argument)) if self.options.version >= Version::V2018 => match self.types.get(argument.ty) {
                Type::Scalar(scalar) => Type::Scalar(concrete(scalar, None)),
                Type::Vector(scalar, length) => Type::Vector(concrete(scalar, None), length),
                other => other,
            },
            _ => Type::Scalar(Scalar::U32),
        }
    }

    fn scalar_of(&self, element: Element) -> Scalar {
        let scalar = match element {
            Element::Fixed(scalar) => scalar,
            Element::Texel => {
                let element = self.call.receiver.object().and_then(|object| object.element);
                element.and_then(|element| self.types.numeric(element)).map_or(Scalar::F32, |(scalar, _)| scalar)
            }
            Element::Family(family) => family.settle(match self.families[family as usize] {
                // Only what can be folded stays a literal.
                Some(scalar) if matches!(self.intrinsic, Intrinsic::Math(_)) => scalar,
                Some(Scalar::LiteralInt) => Scalar::I32,
                Some(scalar) => concrete(scalar, None),
                None => family.fallback(),
            }),
        };
        // The tables write `half` and `int16_t` for whichever 16-bit types are in force.
        match scalar {
            Scalar::F16 if !self.options.native_16_bit_types => Scalar::Min16Float,
            Scalar::I16 if !self.options.native_16_bit_types => Scalar::Min16Int,
            Scalar::U16 if !self.options.native_16_bit_types => Scalar::Min16Uint,
            _ => scalar,
        }
    }

    fn numeric_type(&self, scalar: Scalar, shape: Shape) -> Type {
        let size = |size| match size {
            Size::Fixed(size) => size,
            Size::Variable(index) => self.sizes[index].unwrap_or(1),
        };
        let form = match shape {
            Shape::Scalar => Form::Scalar,
            Shape::Shared => self.shared,
            Shape::Vector(Size::Variable(index)) if self.sizes[index].is_none() => Form::Scalar,
            Shape::Vector(length) => Form::Vector(size(length)),
            Shape::Matrix(rows, columns) => Form::Matrix(size(rows), size(columns)),
        };
        match form {
            Form::Scalar => Type::Scalar(scalar),
            Form::Vector(length) => Type::Vector(scalar, length),
            Form::Matrix(rows, columns) => {
                Type::Matrix { scalar, rows, columns, orientation: Orientation::ColumnMajor }
            }
        }
    }
}

fn named_object(word: &str) -> Option<ObjectKind> {
    ObjectKind::from_name(word).or_else(|| ObjectKind::from_dx_name(word))
}

/// The type that a literal takes by its own value. Any other scalar stays as it is.
fn concrete(scalar: Scalar, value: Option<i64>) -> Scalar {
    match (scalar, value.unwrap_or_default()) {
        (Scalar::LiteralFloat, _) => Scalar::F32,
        (Scalar::LiteralInt, 0..=0xffff_ffff) => Scalar::U32,
        (Scalar::LiteralInt, -0x8000_0000..0) => Scalar::I32,
        (Scalar::LiteralInt, 0..) => Scalar::U64,
        (Scalar::LiteralInt, _) => Scalar::I64,
        _ => scalar,
    }
}
