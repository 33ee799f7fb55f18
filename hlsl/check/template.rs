//! Templates as they are declared, and their arguments. Nothing in one is checked before it is instantiated.

use super::arithmetic::{cast, integer};
use super::overload::Overload;
use super::scope::{Binding, Entity, ScopeId, ScopeKind, Want};
use super::specifier::Declared;
use super::{Checked, Checker, Reported};
use crate::Span;
use crate::ast::{self, BaseType, Decl, Ident, Name, Segment, Takes, TemplateParameter};
use crate::hir::{ExprId, Literal};
use crate::types::{Normalized, Scalar, TemplateArgument, Type, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TemplateId(u32);

/// One `template <…>` declaration.
#[derive(Clone, Copy)]
pub(super) struct Pattern<'a> {
    pub parameters: &'a [TemplateParameter<'a>],
    pub declaration: Decl<'a>,
    pub scope: ScopeId,
    /// How many functions had been declared before it.
    pub horizon: u32,
}

pub(super) struct Template<'a> {
    pub name: Ident,
    /// The definition, or else the first declaration.
    pub primary: Pattern<'a>,
    /// Every declaration, since any may give default arguments.
    pub declarations: Vec<Pattern<'a>>,
    /// Partial and full.
    pub specializations: Vec<Pattern<'a>>,
    /// The members of a class template that are defined outside it.
    pub members: Vec<Pattern<'a>>,
}

pub(super) enum TypeOrValue {
    Type(Declared),
    Value(ExprId),
}

impl<'a> Pattern<'a> {
    /// The name that it declares, as written.
    pub fn name(&self) -> Option<Name<'a>> {
        declared_name(self.declaration)
    }

    pub fn record(&self) -> Option<&'a ast::Record<'a>> {
        match self.declaration {
            Decl::Variables(ast::Variables {
                specifier: ast::Specifier { base: BaseType::Record(record), .. },
                declarators: [],
                ..
            }) => Some(record),
            _ => None,
        }
    }

    pub fn function(&self) -> Option<&'a ast::Function<'a>> {
        if let Decl::Function(function) = self.declaration { Some(function) } else { None }
    }
}

fn declared_name(declaration: Decl) -> Option<Name> {
    match declaration {
        Decl::Function(function) => Some(function.name),
        Decl::Alias(name, _) => Some(Name::plain(name)),
        Decl::Template(inner) => declared_name(inner.declaration),
        Decl::Variables(variables) => match (variables.declarators, variables.specifier.base) {
            ([only], _) => Some(only.name),
            ([], BaseType::Record(record)) => Some(record.name),
            _ => None,
        },
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn template(&self, id: TemplateId) -> &Template<'a> {
        &self.templates[id.0 as usize]
    }

    pub(super) fn template_declaration(&mut self, syntax: &'a ast::Template<'a>) -> Checked<()> {
        let horizon = self.context.horizon.unwrap_or(self.program.functions.len() as u32);
        let pattern = Pattern {
            parameters: syntax.parameters,
            declaration: syntax.declaration,
            scope: self.context.scope,
            horizon,
        };
        let Some(name) = pattern.name() else {
            return self.fail(syntax.span, "a template declares one struct, function, alias or variable");
        };
        // In an instance, the class's own parameters are bound already.
        let generic_class = name.qualifiers.iter().position(|segment| pattern.is_mentioned_in(segment));
        if let Some(position) = generic_class.filter(|_| self.context.instance.is_none()) {
            let class = Name { qualifiers: &name.qualifiers[..position], last: name.qualifiers[position] };
            let template = self.named_template(&class)?;
            self.templates[template.0 as usize].members.push(pattern);
            return Ok(());
        }
        match (pattern.declaration, pattern.parameters, name.last.arguments) {
            (Decl::Function(function), [], _) => self.specialize_function(function),
            (Decl::Function(_), _, Some(_)) => {
                self.fail(name.span(), "a function template cannot be partly specialized")
            }
            (Decl::Function(_), ..) => self.function_template(pattern, &name),
            (Decl::Template(_), ..) | (_, [], None) => {
                self.declaration(pattern.declaration);
                Ok(())
            }
            (.., Some(_)) => {
                let template = self.named_template(&name)?;
                self.templates[template.0 as usize].specializations.push(pattern);
                Ok(())
            }
            _ => self.type_template(pattern, &name),
        }
    }

    fn named_template(&mut self, name: &Name<'a>) -> Checked<TemplateId> {
        let entity = self.resolve_bare(name, Want::Type)?;
        self.template_of(entity).map_or_else(
            || self.fail(name.span(), format!("`{}` is not a template of this program", self.text(name.symbol()))),
            Ok,
        )
    }

    /// The template that a name stands for. Inside an instance, the name is that of the instance.
    pub(super) fn template_of(&self, entity: Entity) -> Option<TemplateId> {
        match entity {
            Entity::Template(template) => Some(template),
            Entity::Type(declared) => match self.kind(declared.ty) {
                Type::Struct(id) => self.records[id.0 as usize].origin.as_ref().map(|origin| origin.0),
                _ => None,
            },
            _ => None,
        }
    }

    fn add_template(&mut self, name: Ident, primary: Pattern<'a>) -> TemplateId {
        self.templates.push(Template {
            name,
            primary,
            declarations: vec![primary],
            specializations: Vec::new(),
            members: Vec::new(),
        });
        TemplateId(self.templates.len() as u32 - 1)
    }

    /// A declaration and a definition stay two templates, whose instances are matched once they are used.
    fn function_template(&mut self, pattern: Pattern<'a>, name: &Name<'a>) -> Checked<()> {
        let scope = if name.qualifiers.is_empty() { self.context.scope } else { self.definition_scope(name)? };
        self.within(scope, |checker| {
            checker.check_operator_name(name.last.ident)?;
            let set = checker.overload_set(name.last.ident)?;
            let template = checker.add_template(name.last.ident, Pattern { scope, ..pattern });
            checker.overloads[set].members.push(Overload::Template(template));
            Ok(())
        })
    }

    /// A class, alias or variable template.
    fn type_template(&mut self, pattern: Pattern<'a>, name: &Name<'a>) -> Checked<()> {
        let ident = name.last.ident;
        let earlier = match name.qualifiers {
            [] => self.declared_here(ident.symbol, Want::Type).map(|binding| binding.entity),
            _ => Some(self.resolve_bare(name, Want::Type)?),
        };
        let (Some(Entity::Template(id)), Some(record)) = (earlier, pattern.record()) else {
            if pattern.record().is_none() && matches!(pattern.declaration, Decl::Variables(_)) {
                self.warn("c++14-extensions", ident.span, "a variable template is an extension");
            }
            let template = self.add_template(ident, pattern);
            self.declare(ident, Entity::Template(template));
            return Ok(());
        };
        let template = &mut self.templates[id.0 as usize];
        let is_compatible = template.primary.parameters.len() == pattern.parameters.len()
            && template.primary.record().is_some_and(|earlier| earlier.members.and(record.members).is_none());
        if !is_compatible {
            let span = template.name.span;
            self.redefinition(ident, span);
            return Err(Reported);
        }
        template.declarations.push(pattern);
        if record.members.is_some() {
            template.primary = Pattern { scope: template.primary.scope, ..pattern };
        }
        Ok(())
    }

    /// The scope in which to check the definition of `a::b::name`: that of `b`, under any template parameters.
    pub(super) fn definition_scope(&mut self, name: &Name<'a>) -> Checked<ScopeId> {
        let qualifier = self.qualifier(name.qualifiers)?.ok_or(Reported)?;
        let (owner, current) = (self.scope_of(qualifier, name.last.ident)?, self.context.scope);
        if self.scopes.get(current).kind != ScopeKind::Parameters {
            return Ok(owner);
        }
        let scope = self.scopes.add(ScopeKind::Parameters, Some(owner), None);
        for name in self.scopes.get(current).names.clone() {
            self.scopes.find(current, name, Want::Any).inspect(|&binding| self.scopes.bind(scope, name, binding));
        }
        Ok(scope)
    }

    /// Applies the template arguments that follow a name. Those of a function wait for the call.
    pub(super) fn apply_arguments(&mut self, entity: Entity, segment: Segment<'a>) -> Checked<Entity> {
        let Ident { symbol, span } = segment.ident;
        match (entity, segment.arguments) {
            (Entity::Error, _) => Err(Reported),
            (Entity::BuiltinTemplate(template), _) => self.builtin_instance(template, segment).map(Entity::Type),
            (Entity::Template(template), None) if self.has_all_defaults(template) => {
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

    /// Whether `<>` may be left out, as it may after `Texture2D`. Defaults are for the last parameters.
    fn has_all_defaults(&self, template: TemplateId) -> bool {
        let mut firsts = self.template(template).declarations.iter().filter_map(|pattern| pattern.parameters.first());
        firsts.any(|first| first.default.is_some())
    }

    pub(super) fn type_or_value(&mut self, written: &ast::TemplateArgument<'a>) -> Checked<TypeOrValue> {
        match *written {
            ast::TemplateArgument::Type(name) => self.written_type(name).map(TypeOrValue::Type),
            ast::TemplateArgument::Value(expr) => match expr.as_name() {
                None => self.expression(expr).map(TypeOrValue::Value),
                Some(name) => match self.resolve(&name, Want::Any)? {
                    Entity::Type(declared) => Ok(TypeOrValue::Type(declared)),
                    entity => self.value_of(entity, name.last.ident).map(TypeOrValue::Value),
                },
            },
        }
    }

    /// An argument as written, with any `snorm` or `unorm`.
    pub(super) fn template_argument(
        &mut self,
        written: &ast::TemplateArgument<'a>,
    ) -> Checked<(TemplateArgument, Option<Normalized>)> {
        if let Some(ty) = self.bare_template(written) {
            return Ok((TemplateArgument::Type(ty), None));
        }
        Ok(match self.type_or_value(written)? {
            TypeOrValue::Type(declared) => (TemplateArgument::Type(declared.ty), declared.normalized),
            TypeOrValue::Value(value) => (
                TemplateArgument::Value(self.type_of(value), self.require_integral(value, "a template argument")?),
                None,
            ),
        })
    }

    /// Passes a template that is named without arguments, and cannot do without.
    fn bare_template(&mut self, written: &ast::TemplateArgument<'a>) -> Option<TypeId> {
        let name = match *written {
            ast::TemplateArgument::Type(&ast::TypeName {
                specifier: ast::Specifier { base: BaseType::Named(name), .. },
                dimensions: [],
            }) => name,
            ast::TemplateArgument::Type(_) => return None,
            ast::TemplateArgument::Value(expr) => expr.as_name()?,
        };
        let find = |checker: &mut Self| checker.resolve_bare(&name, Want::Any);
        let template = name.last.arguments.is_none().then(|| self.attempt(find)).flatten()?;
        let is_bare = matches!(template, Entity::Template(_) | Entity::BuiltinTemplate(_))
            && self.attempt(|checker| checker.apply_arguments(template, name.last)).is_none();
        is_bare.then(|| self.pass_template(template, name.last.ident))
    }

    /// Binds the parameters of a pattern in the current scope, which is a new one for them.
    ///
    /// A missing argument takes the default of one of `declarations`. Gives all the arguments in their usual form.
    pub(super) fn bind_parameters(
        &mut self,
        pattern: &Pattern<'a>,
        given: &[Option<TemplateArgument>],
        declarations: &[Pattern<'a>],
        span: Span,
    ) -> Checked<Vec<TemplateArgument>> {
        if given.len() > pattern.parameters.len() {
            return self.fail(span, "too many template arguments");
        }
        let mut arguments = Vec::with_capacity(pattern.parameters.len());
        for (position, parameter) in pattern.parameters.iter().enumerate() {
            let argument = match given.get(position).copied().flatten() {
                Some(argument) => argument,
                None => self.default_template_argument(declarations, &arguments, span)?,
            };
            let (argument, entity) = self.fit_argument(parameter, argument, span)?;
            self.scopes.bind(self.context.scope, parameter.name.symbol, Binding { entity, span: parameter.name.span });
            arguments.push(argument);
        }
        Ok(arguments)
    }

    /// The default of the parameter that follows `earlier`, which its own declaration may name differently.
    fn default_template_argument(
        &mut self,
        declarations: &[Pattern<'a>],
        earlier: &[TemplateArgument],
        span: Span,
    ) -> Checked<TemplateArgument> {
        let position = earlier.len();
        let defaults =
            declarations.iter().filter_map(|pattern| Some((pattern, pattern.parameters.get(position)?.default?)));
        let Some((pattern, default)) = defaults.into_iter().next() else {
            return self.fail(span, "too few template arguments");
        };
        let before = Pattern { parameters: &pattern.parameters[..position], ..*pattern };
        let earlier: Vec<_> = earlier.iter().copied().map(Some).collect();
        self.instantiating(pattern, span, |checker| {
            checker.bind_parameters(&before, &earlier, &[], span)?;
            Ok(checker.template_argument(&default)?.0)
        })
    }

    fn fit_argument(
        &mut self,
        parameter: &TemplateParameter<'a>,
        argument: TemplateArgument,
        span: Span,
    ) -> Checked<(TemplateArgument, Entity)> {
        let wanted = match (&parameter.takes, argument) {
            (Takes::Template, TemplateArgument::Type(ty))
                if let Some(template) = self.passed_template(ty).or_else(|| self.template_behind(ty)) =>
            {
                return Ok((TemplateArgument::Type(self.pass_template(template, parameter.name)), template));
            }
            (Takes::Type, TemplateArgument::Type(ty)) if self.passed_template(ty).is_none() => {
                let ty = self.canonical(ty);
                return Ok((TemplateArgument::Type(ty), Entity::Type(ty.into())));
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
