//! Types as they are written, to types.

use smallvec::SmallVec;

use super::record::State;
use super::scope::{Entity, Want};
use super::{Checked, Checker, check_all};
use crate::ast::{self, BaseType, Dimensions, Ident, Segment, Specifier, TypeName};
use crate::builtins::{NodeKind, ObjectKind, ResourceClass};
use crate::hir::Modifiers;
use crate::predeclared::Predeclared;
use crate::types::{Coherence, Normalized, Object, Orientation, Scalar, Shape, TemplateArgument, Type, TypeId};
use crate::{Group, Span, limits};

/// A type with what a typedef carries besides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Declared {
    pub ty: TypeId,
    pub normalized: Option<Normalized>,
    pub is_const: bool,
    /// Whether a keyword or a pragma has oriented its matrix, so that a later pragma does not.
    pub is_oriented: bool,
}

impl Declared {
    /// The type as the argument of a template.
    pub fn argument(self) -> TemplateArgument {
        if self.is_const { TemplateArgument::Const(self.ty) } else { TemplateArgument::Type(self.ty) }
    }
}

impl From<TypeId> for Declared {
    fn from(ty: TypeId) -> Self {
        Self { ty, normalized: None, is_const: false, is_oriented: false }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn require_within_limits(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        match self.program.types.contents(ty).exceeded_limit() {
            Some(limit) => self.fail(span, format!("`{}` is larger than the limit of {limit}", self.type_name(ty))),
            None => Ok(()),
        }
    }

    pub(super) fn written_type(&mut self, name: &TypeName<'a>) -> Checked<Declared> {
        let base = self.specifier(&name.specifier)?;
        let declared = self.with_dimensions(base, name.dimensions, name.specifier.span)?;
        match name.parameters {
            Some(parameters) => self.written_function_type(declared.ty, parameters, name.specifier.span),
            None => Ok(declared),
        }
    }

    pub(super) fn specifier(&mut self, specifier: &Specifier<'a>) -> Checked<Declared> {
        let base = match specifier.base {
            BaseType::Named(name) => self.named_type(&name)?,
            BaseType::Record(_) | BaseType::Enum(_) if self.context.is_generic => self.generic_type(specifier.base)?,
            BaseType::Record(record) => self.record_specifier(record)?.into(),
            BaseType::Enum(definition) => self.enum_specifier(definition)?.into(),
            BaseType::Decltype(operand) => self.unevaluated(|checker| checker.decltype(operand))?,
            BaseType::Auto => return self.fail(specifier.span, "`auto` needs an initializer to take its type from"),
        };
        self.qualified(base, specifier)
    }

    pub(super) fn named_type(&mut self, name: &ast::Name<'a>) -> Checked<Declared> {
        match self.resolve(name, Want::Type)? {
            Entity::Type(declared) => Ok(declared),
            _ => self.fail(name.span(), format!("`{}` is not a type", self.text(name.symbol()))),
        }
    }

    /// Applies the keywords that change a type.
    pub(super) fn qualified(&mut self, mut declared: Declared, specifier: &Specifier) -> Checked<Declared> {
        let keywords = specifier.keywords;
        let span = specifier.span;
        if keywords.is_empty() && specifier.packing.is_none() {
            return Ok(declared);
        }
        declared.is_const |= keywords.contains(Modifiers::CONST);
        if keywords.contains(Modifiers::UNSIGNED) {
            declared.ty = self.unsigned(declared.ty, span)?;
        }
        if keywords.intersects(Modifiers::SNORM | Modifiers::UNORM) {
            if !self.numeric(self.program.types.without_arrays(declared.ty)).is_some_and(|it| it.0.is_float()) {
                return self.fail(span, "`snorm` and `unorm` apply only to floating-point types");
            }
            let is_signed = keywords.contains(Modifiers::SNORM);
            declared.normalized = Some(if is_signed { Normalized::Signed } else { Normalized::Unsigned });
        }
        if keywords.intersects(Modifiers::GLOBALLYCOHERENT | Modifiers::REORDERCOHERENT) {
            declared.ty = self.coherent(declared.ty, keywords, span)?;
        }
        self.orient(declared, specifier)
    }

    fn orient(&mut self, declared: Declared, specifier: &Specifier) -> Checked<Declared> {
        let asked = [Modifiers::ROW_MAJOR, Modifiers::COLUMN_MAJOR].map(|word| specifier.keywords.contains(word));
        let orientation = match asked {
            [true, true] => return self.fail(specifier.span, "a matrix cannot be both `row_major` and `column_major`"),
            [true, false] => Some(Orientation::RowMajor),
            [false, true] => Some(Orientation::ColumnMajor),
            [false, false] => specifier.packing.filter(|_| !declared.is_oriented),
        };
        match (orientation, self.program.types.element_kind(declared.ty)) {
            (Some(orientation), Type::Matrix { .. }) => Ok(Declared {
                ty: self.program.types.oriented(declared.ty, orientation),
                is_oriented: true,
                ..declared
            }),
            _ if asked.contains(&true) => {
                self.fail(specifier.span, "`row_major` and `column_major` apply only to matrices")
            }
            _ => Ok(declared),
        }
    }

    fn unsigned(&mut self, ty: TypeId, span: Span) -> Checked<TypeId> {
        use Scalar::{I16, I32, I64, Min12Int, Min16Int, Min16Uint, U16, U32, U64};
        let (scalar, shape) = match self.numeric(ty) {
            Some((I16 | U16, shape)) => (U16, shape),
            Some((I32 | U32, shape)) => (U32, shape),
            Some((I64 | U64, shape)) => (U64, shape),
            Some((Min12Int | Min16Int | Min16Uint, shape)) => (Min16Uint, shape),
            _ => return self.fail(span, format!("`{}` cannot be `unsigned`", self.type_name(ty))),
        };
        Ok(self.program.types.numeric_type(scalar, shape))
    }

    fn coherent(&mut self, ty: TypeId, keywords: Modifiers, span: Span) -> Checked<TypeId> {
        let is_global = keywords.contains(Modifiers::GLOBALLYCOHERENT);
        let (word, coherence) =
            if is_global { ("globallycoherent", Coherence::Global) } else { ("reordercoherent", Coherence::Reorder) };
        let is_shared_record = |kind| is_global && kind == ObjectKind::Node(NodeKind::DispatchInput { writable: true });
        match self.program.types.element_kind(ty) {
            Type::Object(object)
                if object.kind.class() == Some(ResourceClass::Uav) || is_shared_record(object.kind) =>
            {
                Ok(self.program.types.map_element(ty, |_| Type::Object(Object { coherence, ..object })))
            }
            _ => self.fail(span, format!("`{word}` applies to writable resources, not to `{}`", self.type_name(ty))),
        }
    }

    pub(super) fn with_dimensions(&mut self, base: Declared, lengths: Dimensions<'a>, span: Span) -> Checked<Declared> {
        let mut ty = base.ty;
        for length in lengths.iter().rev() {
            match self.kind(ty) {
                Type::Void | Type::String | Type::Function(_) => {
                    return self.fail(span, format!("there are no arrays of `{}`", self.type_name(ty)));
                }
                Type::Array(_, None) => return self.fail(span, "only the first length of an array can be left out"),
                _ => {}
            }
            let length = length.map(|length| self.array_length(length)).transpose()?;
            ty = self.intern(Type::Array(ty, length));
        }
        Ok(Declared { ty, ..base })
    }

    fn array_length(&mut self, length: &ast::Expr<'a>) -> Checked<u32> {
        let value = self.expression(length)?;
        let value = self.require_integral(value, "the length of an array")?;
        match u32::try_from(value) {
            Ok(value @ 1..) => Ok(value),
            _ => self.fail(length.span, format!("an array cannot have {value} elements")),
        }
    }

    /// Makes sure that values of a type can exist: its structs are defined, and it is not too large.
    pub(super) fn require_complete(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        match self.program.types.element_kind(ty) {
            Type::Struct(id) => self.complete_record(id, span)?,
            Type::Object(Object { element: Some(element), .. }) if self.is_undefined(element) => {
                self.require_complete(element, span)?;
            }
            Type::Void => return self.fail(span, "`void` has no values"),
            Type::Function(_) => return self.fail(span, "the type of a function has no values"),
            _ => {}
        }
        if self.program.types.is_aggregate(ty) { self.require_within_limits(ty, span) } else { Ok(()) }
    }

    /// Whether a type, or its element, is a struct that is only declared so far.
    pub(super) fn is_undefined(&self, ty: TypeId) -> bool {
        matches!(self.program.types.element_kind(ty), Type::Struct(id) if self.records[id].state == State::Declared)
    }

    pub(super) fn predeclared_type(&mut self, predeclared: Predeclared, name: Ident) -> Checked<Entity> {
        let ty = match predeclared {
            Predeclared::Void => self.intern(Type::Void),
            Predeclared::String => self.intern(Type::String),
            Predeclared::Struct => self.builtin_struct(name.symbol),
            Predeclared::Numeric { element, sizes } => {
                let scalar = element.scalar(self.options).or_else(|message| self.fail(name.span, message))?;
                if let Some(wider) = element.promotion(self.options) {
                    self.warn(
                        Group::Conversion,
                        name.span,
                        format!("`{}` is compiled as `{}`", element.name, wider.name()),
                    );
                }
                let shape = match sizes {
                    [Some(rows), Some(columns)] => Shape::Matrix(rows, columns),
                    [Some(length), None] => Shape::Vector(length),
                    [None, _] => Shape::Scalar,
                };
                self.program.types.numeric_type(scalar, shape)
            }
            Predeclared::Object(kind) if !kind.is_template() => self.intern(Type::Object(kind.plain())),
            template => return Ok(Entity::BuiltinTemplate(template)),
        };
        Ok(Entity::Type(ty.into()))
    }

    /// An instance of `vector`, `matrix`, an object type or `std::is_same`.
    pub(super) fn builtin_instance(&mut self, template: Predeclared, segment: Segment<'a>) -> Checked<Declared> {
        let span = segment.ident.span;
        let written: SmallVec<[_; 3]> =
            check_all(segment.arguments.unwrap_or_default(), |argument| self.template_argument(argument))?;
        let normalized = written.iter().find_map(|&(_, normalized)| normalized);
        let mut arguments: SmallVec<[_; 3]> = written.iter().map(|(argument, _)| argument.unqualified()).collect();
        let ty = match (template, &arguments[..]) {
            (Predeclared::Object(kind), _) => {
                if let Some(TemplateArgument::Type(element)) = arguments.first_mut() {
                    self.require_element(kind, *element, span)?;
                    // As in DXC, a buffer of bare matrices has the orientation of -Zpr or -Zpc, whatever is written.
                    *element = self.program.types.canonical(*element);
                }
                let object = kind.instantiate(&arguments, &mut self.program.types, self.options);
                let object = object.or_else(|message| self.fail(span, message))?;
                return Ok(self.intern(Type::Object(Object { normalized, ..object })).into());
            }
            (Predeclared::IsSame, &[TemplateArgument::Type(_), TemplateArgument::Type(_)]) => {
                self.boolean_trait(segment.ident, self.program.types.is_same_argument(written[0].0, written[1].0))
            }
            (Predeclared::IsSame, _) => return self.fail(span, "`is_same` compares two types"),
            _ => self.vector_or_matrix(template == Predeclared::Matrix, &arguments, span)?,
        };
        Ok(Declared { normalized, ..ty.into() })
    }

    fn vector_or_matrix(&mut self, is_matrix: bool, arguments: &[TemplateArgument], span: Span) -> Checked<TypeId> {
        let name = if is_matrix { "matrix" } else { "vector" };
        if arguments.len() > 2 + usize::from(is_matrix) {
            return self.fail(span, format!("too many template arguments for `{name}`"));
        }
        let scalar = match arguments.first() {
            None => Scalar::F32,
            Some(&TemplateArgument::Type(ty)) if !self.program.types.is_scoped_enum(ty) => match self.numeric(ty) {
                Some((scalar, Shape::Scalar)) => scalar,
                _ => return self.fail(span, format!("a `{name}` holds scalars, not `{}`", self.type_name(ty))),
            },
            Some(_) => return self.fail(span, format!("the first template argument of `{name}` is a scalar type")),
        };
        let most = if is_matrix || self.options.shader_model_minor < 9 { 4 } else { limits::LONG_VECTOR };
        let mut size = |position: usize| match arguments.get(position) {
            None => Ok(4),
            Some(&TemplateArgument::Value(_, size)) if (1..=most.into()).contains(&size) => Ok(size as u32),
            Some(_) => self.fail(span, format!("a size of a `{name}` is a number from 1 to {most}")),
        };
        let shape = if is_matrix { Shape::Matrix(size(1)?, size(2)?) } else { Shape::Vector(size(1)?) };
        Ok(self.program.types.numeric_type(scalar, shape))
    }
}
