//! Finds a template's arguments from the types that its pattern is matched against.
//!
//! Deduction only gathers values. Whether they fit is decided afterwards, by substituting them into the pattern.

use super::Checker;
use super::query::Shape;
use super::scope::{Entity, Want};
use super::template::{Pattern, TemplateId};
use crate::Span;
use crate::ast::{self, BaseType, Decl, Dimensions, Name, Segment, Specifier};
use crate::hir::FunctionId;
use crate::predeclared::Predeclared;
use crate::types::{Scalar, TemplateArgument, Type, TypeId};

/// The values found so far for the parameters of a pattern.
struct Deduction<'a> {
    pattern: Pattern<'a>,
    values: Vec<Option<TemplateArgument>>,
    /// How many were written, and so are not deduced.
    explicit: usize,
    has_conflict: bool,
}

impl<'a> Deduction<'a> {
    fn new(pattern: Pattern<'a>, explicit: &[TemplateArgument]) -> Self {
        let mut values: Vec<_> = explicit.iter().copied().map(Some).collect();
        values.resize(pattern.parameters.len().max(explicit.len()), None);
        Self { pattern, values, explicit: explicit.len(), has_conflict: false }
    }

    fn finish(self) -> Option<Vec<Option<TemplateArgument>>> {
        (!self.has_conflict).then_some(self.values)
    }
}

/// A type or value in a pattern.
#[derive(Clone, Copy)]
enum Term<'a> {
    Named(Name<'a>, Dimensions<'a>),
    Other,
}

impl<'a> Term<'a> {
    fn of_type(specifier: &Specifier<'a>, dimensions: Dimensions<'a>) -> Self {
        if let BaseType::Named(name) = specifier.base { Self::Named(name, dimensions) } else { Self::Other }
    }

    fn of_value(expr: &ast::Expr<'a>) -> Self {
        expr.as_name().map_or(Self::Other, |name| Self::Named(name, &[]))
    }

    fn of_argument(argument: &ast::TemplateArgument<'a>) -> Self {
        match argument {
            ast::TemplateArgument::Type(name) => Self::of_type(&name.specifier, name.dimensions),
            ast::TemplateArgument::Value(expr) => Self::of_value(expr),
        }
    }
}

impl<'a> Pattern<'a> {
    fn position(&self, name: &Name) -> Option<usize> {
        let name = name.as_plain()?;
        self.parameters.iter().position(|parameter| parameter.name.symbol == name)
    }

    /// The template parameter `C` in `C<…>`.
    fn template_in(&self, name: &Name<'a>) -> Option<Name<'a>> {
        let head = Name { last: Segment { arguments: None, ..name.last }, ..*name };
        self.position(&head).and(name.last.arguments).map(|_| head)
    }

    /// Whether the template arguments of `segment` use a parameter.
    pub fn is_mentioned_in(&self, segment: &Segment<'a>) -> bool {
        segment.arguments.unwrap_or_default().iter().any(|argument| match Term::of_argument(argument) {
            Term::Named(name, _) => self.position(&name).is_some() || self.is_mentioned_in(&name.last),
            Term::Other => false,
        })
    }

    /// How much some terms demand: of two patterns that both match, the one with more is the more specialized.
    fn specificity(&self, terms: impl Iterator<Item = Term<'a>>, seen: &mut Vec<usize>) -> u32 {
        /// More than any term that is left open, such as `vector<T, N>`.
        const FIXED: u32 = 16;
        let mut total = 0;
        for term in terms {
            let Term::Named(name, dimensions) = term else {
                total += FIXED;
                continue;
            };
            let lengths = dimensions.iter().flatten().map(|length| Term::of_value(length));
            total += dimensions.len() as u32 + self.specificity(lengths.collect::<Vec<_>>().into_iter(), seen);
            total += match (self.position(&name), name.last.arguments) {
                (Some(position), _) if seen.contains(&position) => 1,
                (Some(position), _) => {
                    seen.push(position);
                    0
                }
                (None, Some(arguments)) if self.is_mentioned_in(&name.last) => {
                    2 + self.specificity(arguments.iter().map(Term::of_argument).collect::<Vec<_>>().into_iter(), seen)
                }
                (None, _) => FIXED * FIXED,
            };
        }
        total
    }

    /// The specificity of a specialization whose arguments are `written`.
    pub fn specificity_of(&self, written: &[ast::TemplateArgument<'a>]) -> u32 {
        if self.parameters.is_empty() {
            return u32::MAX;
        }
        self.specificity(written.iter().map(Term::of_argument), &mut Vec::new())
    }
}

fn parameter_terms<'a>(function: &'a ast::Function<'a>) -> impl Iterator<Item = Term<'a>> {
    function.parameters.iter().map(|parameter| Term::of_type(&parameter.specifier, parameter.declarator.dimensions))
}

impl<'a> Checker<'a> {
    pub(super) fn function_specificity(&self, template: TemplateId) -> u32 {
        let pattern = self.template(template).primary;
        pattern.function().map_or(0, |function| pattern.specificity(parameter_terms(function), &mut Vec::new()))
    }

    /// The instance of a function template for arguments of these types, and for this result if one is given.
    pub(super) fn deduce_function(
        &mut self,
        template: TemplateId,
        explicit: &[TemplateArgument],
        types: &[TypeId],
        result: Option<TypeId>,
        span: Span,
    ) -> Option<FunctionId> {
        let pattern = self.template(template).primary;
        let function = pattern.function().filter(|function| function.parameters.len() >= types.len())?;
        let mut deduction = Deduction::new(pattern, explicit);
        let result =
            result.map(|result| (Term::of_type(&function.result.specifier, function.result.dimensions), result));
        for (term, ty) in parameter_terms(function).zip(types.iter().copied()).chain(result) {
            let ty = self.canonical(ty);
            self.deduce(&mut deduction, term, TemplateArgument::Type(ty));
        }
        self.function_instance(template, deduction.finish()?, span)
    }

    /// The values of a specialization's parameters with which `written` may equal `actual`.
    pub(super) fn deduce_arguments(
        &mut self,
        pattern: Pattern<'a>,
        written: &[ast::TemplateArgument<'a>],
        actual: &[TemplateArgument],
    ) -> Option<Vec<Option<TemplateArgument>>> {
        let mut deduction = Deduction::new(pattern, &[]);
        for (written, &actual) in written.iter().zip(actual) {
            self.deduce(&mut deduction, Term::of_argument(written), actual);
        }
        deduction.finish()
    }

    fn deduce(&mut self, deduction: &mut Deduction<'a>, term: Term<'a>, mut actual: TemplateArgument) {
        let Term::Named(name, dimensions) = term else { return };
        for written in dimensions {
            let TemplateArgument::Type(ty) = actual else { return };
            let Type::Array(element, length) = self.kind(ty) else { return };
            if let (Some(written), Some(length)) = (written, length) {
                let length = self.count(length);
                self.deduce(deduction, Term::of_value(written), length);
            }
            actual = TemplateArgument::Type(element);
        }
        if let Some(position) = deduction.pattern.position(&name) {
            let is_equal = match (*deduction.values[position].get_or_insert(actual), actual) {
                (TemplateArgument::Type(a), TemplateArgument::Type(b)) => self.is_same_type(a, b),
                (TemplateArgument::Value(_, a), TemplateArgument::Value(_, b)) => a == b,
                _ => false,
            };
            deduction.has_conflict |= !is_equal && position >= deduction.explicit;
        } else if let TemplateArgument::Type(ty) = actual {
            let pattern = deduction.pattern;
            let template = match pattern.template_in(&name) {
                Some(head) => self.template_behind(ty).inspect(|&template| {
                    let passed = TemplateArgument::Type(self.pass_template(template, head.last.ident));
                    self.deduce(deduction, Term::Named(head, &[]), passed);
                }),
                None if pattern.is_mentioned_in(&name.last) => self.within(pattern.scope, |checker| {
                    checker.attempt(|checker| checker.resolve_bare(&name, Want::Type))
                }),
                None => return,
            };
            let arguments = template.map_or_else(Vec::new, |template| self.arguments_of(template, ty));
            for (written, actual) in name.last.arguments.unwrap_or_default().iter().zip(arguments) {
                actual.inspect(|&actual| self.deduce(deduction, Term::of_argument(written), actual));
            }
        }
    }

    fn count(&mut self, value: u32) -> TemplateArgument {
        TemplateArgument::Value(self.scalar_type(Scalar::U32), value.into())
    }

    /// The arguments for which `template` gives `ty`, as far as they can be told.
    fn arguments_of(&mut self, template: Entity, ty: TypeId) -> Vec<Option<TemplateArgument>> {
        let (element, sizes) = match (template, self.kind(ty), self.numeric(ty)) {
            (Entity::BuiltinTemplate(Predeclared::Vector), _, Some((scalar, Shape::Vector(length)))) => {
                (Some(self.scalar_type(scalar)), vec![length])
            }
            (Entity::BuiltinTemplate(Predeclared::Matrix), _, Some((scalar, Shape::Matrix(rows, columns)))) => {
                (Some(self.scalar_type(scalar)), vec![rows, columns])
            }
            (Entity::BuiltinTemplate(Predeclared::Object(kind)), Type::Object(object), _) if kind == object.kind => {
                (object.element, object.values.to_vec())
            }
            _ => return self.template_of(template).and_then(|id| self.own_arguments_of(id, ty)).unwrap_or_default(),
        };
        element
            .map(TemplateArgument::Type)
            .into_iter()
            .chain(sizes.into_iter().map(|size| self.count(size)))
            .map(Some)
            .collect()
    }

    fn own_arguments_of(&mut self, template: TemplateId, ty: TypeId) -> Option<Vec<Option<TemplateArgument>>> {
        let pattern = self.template(template).primary;
        if let Decl::Alias(name, aliased) = pattern.declaration {
            let mut deduction = Deduction::new(pattern, &[]);
            let term = Term::of_type(&aliased.specifier, aliased.dimensions);
            // As an instance, so that an alias of itself meets the limit on depth.
            let deduce = |checker: &mut Self| {
                checker.deduce(&mut deduction, term, TemplateArgument::Type(ty));
                Ok(())
            };
            self.instantiating(&pattern, name.span, deduce).ok()?;
            return deduction.finish();
        }
        let mut origins =
            self.lineage(self.struct_in(ty)?).filter_map(|id| self.records[id.0 as usize].origin.as_ref());
        origins.find(|origin| origin.0 == template).map(|origin| origin.1.iter().copied().map(Some).collect())
    }
}
