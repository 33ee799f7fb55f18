//! The arguments of templates: as they are written, and bound to parameters.

use super::scope::{Binding, Entity, Want};
use super::specifier::Declared;
use super::template::{Pattern, TemplateId};
use super::{Checked, Checker, Reported, check_all};
use crate::Span;
use crate::ast::{self, BaseType, Ident, Name, Segment, Takes, TemplateParameter};
use crate::constant::arithmetic::{cast, integer};
use crate::hir::{ExprId, Literal};
use crate::types::{Normalized, Scalar, TemplateArgument, Type};

pub(super) enum TypeOrValue {
    Type(Declared),
    Value(ExprId),
}

/// The name, if an argument is nothing else and has no arguments of its own.
fn bare_name<'a>(written: &ast::TemplateArgument<'a>) -> Option<(Name<'a>, Want)> {
    let (name, want) = match *written {
        ast::TemplateArgument::Value(expr) => (expr.as_name()?, Want::Any),
        ast::TemplateArgument::Type(&ast::TypeName { specifier, dimensions: [], parameters: None }) => {
            let BaseType::Named(name) = specifier.base else { return None };
            specifier.keywords.is_empty().then_some((name, Want::Type))?
        }
        ast::TemplateArgument::Type(_) => return None,
    };
    name.last.arguments.is_none().then_some((name, want))
}

impl<'a> Checker<'a> {
    /// Applies the template arguments that follow a name. Those of a function wait for the call.
    pub(super) fn apply_arguments(&mut self, entity: Entity, segment: Segment<'a>) -> Checked<Entity> {
        let Ident { symbol, span, .. } = segment.ident;
        match (entity, segment.arguments) {
            (Entity::Error, _) => Err(Reported),
            (Entity::BuiltinTemplate(template), _) => self.builtin_instance(template, segment).map(Entity::Type),
            // `<>` may be left out, as it may after `Texture2D`.
            (Entity::Template(template), None) if self.template(template).default_argument(0).is_some() => {
                self.instance(template, Vec::new(), span)
            }
            (Entity::Template(_), None) => self.fail(span, format!("`{}` needs template arguments", self.text(symbol))),
            (Entity::Functions(_) | Entity::Intrinsic(_) | Entity::StaticMethod(_), _) | (_, None) => Ok(entity),
            (_, Some(_)) => {
                let Some(template) = self.template_of(entity) else {
                    return self.fail(span, format!("`{}` is not a template", self.text(symbol)));
                };
                let arguments = self.explicit_arguments(segment)?;
                self.instance(template, arguments, span)
            }
        }
    }

    /// The arguments after a name, as they are written.
    pub(super) fn explicit_arguments(&mut self, segment: Segment<'a>) -> Checked<Vec<TemplateArgument>> {
        check_all(segment.arguments.unwrap_or_default(), |argument| Ok(self.template_argument(argument)?.0))
    }

    pub(super) fn type_or_value(&mut self, written: &ast::TemplateArgument<'a>) -> Checked<TypeOrValue> {
        match *written {
            ast::TemplateArgument::Type(name) => self.written_type(name).map(TypeOrValue::Type),
            ast::TemplateArgument::Value(expr) => match expr.as_name() {
                None => self.expression(expr).map(TypeOrValue::Value),
                Some(name) => self.resolve(&name, Want::Any).and_then(|entity| self.type_or_value_of(entity, &name)),
            },
        }
    }

    fn type_or_value_of(&mut self, entity: Entity, name: &Name<'a>) -> Checked<TypeOrValue> {
        match entity {
            Entity::Type(declared) => Ok(TypeOrValue::Type(declared)),
            _ => self.value_of(entity, name.last.ident).map(TypeOrValue::Value),
        }
    }

    /// An argument as written, with any `snorm` or `unorm`.
    pub(super) fn template_argument(
        &mut self,
        written: &ast::TemplateArgument<'a>,
    ) -> Checked<(TemplateArgument, Option<Normalized>)> {
        let argument = match bare_name(written) {
            None => self.type_or_value(written)?,
            Some((name, want)) => {
                let entity = self.resolve_bare(&name, want)?;
                // A template that cannot do without arguments is passed itself.
                match self.attempt(|checker| checker.apply_arguments(entity, name.last)) {
                    Some(entity) => self.type_or_value_of(entity, &name)?,
                    None => TypeOrValue::Type(self.pass_template(entity).into()),
                }
            }
        };
        Ok(match argument {
            TypeOrValue::Type(declared) => (declared.argument(), declared.normalized),
            TypeOrValue::Value(value) => {
                let integer = self.require_integral(value, "a template argument")?;
                (TemplateArgument::Value(self.type_of(value), integer), None)
            }
        })
    }

    /// Binds the parameters of a pattern in the current scope, which is a new one for them.
    ///
    /// A missing argument takes the default that `defaults` has. Gives all the arguments in their usual form.
    pub(super) fn bind_parameters(
        &mut self,
        pattern: &Pattern<'a>,
        given: &[Option<TemplateArgument>],
        defaults: Option<TemplateId>,
        span: Span,
    ) -> Checked<Vec<TemplateArgument>> {
        if given.len() > pattern.parameters.len() {
            return self.fail(span, "too many template arguments");
        }
        let mut arguments = Vec::with_capacity(pattern.parameters.len());
        for (index, parameter) in pattern.parameters.iter().enumerate() {
            let argument = match given.get(index).copied().flatten() {
                Some(argument) => argument,
                None => self.default_template_argument(defaults, &arguments, span)?,
            };
            let (argument, entity) = self.fit_argument(parameter, argument, span)?;
            self.scopes.bind(self.context.scope, parameter.name.symbol, Binding::new(parameter.name, entity));
            arguments.push(argument);
        }
        Ok(arguments)
    }

    /// The default of the parameter that follows `earlier`, which its own declaration may name differently.
    fn default_template_argument(
        &mut self,
        template: Option<TemplateId>,
        earlier: &[TemplateArgument],
        span: Span,
    ) -> Checked<TemplateArgument> {
        let index = earlier.len();
        let Some((pattern, default)) = template.and_then(|id| self.template(id).default_argument(index)) else {
            return self.fail(span, "too few template arguments");
        };
        let before = Pattern { parameters: &pattern.parameters[..index], ..pattern };
        let earlier: Vec<_> = earlier.iter().copied().map(Some).collect();
        self.instantiating(&pattern, span, |checker| {
            checker.bind_parameters(&before, &earlier, None, span)?;
            Ok(checker.template_argument(&default)?.0)
        })
    }

    fn fit_argument(
        &mut self,
        parameter: &TemplateParameter<'a>,
        argument: TemplateArgument,
        span: Span,
    ) -> Checked<(TemplateArgument, Entity)> {
        let argument = self.program.types.canonical_argument(argument);
        let wanted = match (&parameter.takes, argument) {
            (Takes::Template, TemplateArgument::Type(ty))
                if let Some(template) = self.passed_template(ty).or_else(|| self.template_behind(ty)) =>
            {
                return Ok((TemplateArgument::Type(self.pass_template(template)), template));
            }
            (Takes::Type, TemplateArgument::Type(ty)) if self.passed_template(ty).is_none() => {
                return Ok((argument, Entity::Type(ty.into())));
            }
            (Takes::Type, TemplateArgument::Const(ty)) => {
                return Ok((argument, Entity::Type(Declared { is_const: true, ..ty.into() })));
            }
            (Takes::Value(specifier), TemplateArgument::Value(_, value)) => {
                let ty = self.specifier(specifier)?.ty;
                match (self.kind(ty), self.numeric(ty)) {
                    (Type::Scalar(_) | Type::Enum(_), Some((scalar, _))) if !scalar.is_float() => {
                        let value = cast(Literal::Int(value), Scalar::I64, scalar);
                        return Ok((TemplateArgument::Value(ty, integer(value)), Entity::Constant(ty, value)));
                    }
                    _ => {
                        return self.fail(specifier.span, "a template's value parameter is an integer, `bool` or enum");
                    }
                }
            }
            (Takes::Type, _) => "a type",
            (Takes::Value(_), _) => "a value",
            (Takes::Template, _) => "a template",
        };
        self.fail(span, format!("the template argument for `{}` must be {wanted}", self.text(parameter.name.symbol)))
    }
}
