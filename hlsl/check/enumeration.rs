//! Enums.

use super::scope::{Binding, Entity, ScopeId, ScopeKind, Want};
use super::{Checked, Checker, Reported};
use crate::ast;
use crate::constant::arithmetic::{cast, integer, range};
use crate::hir::Literal;
use crate::sym;
use crate::types::{Enum, EnumId, PathSegment, Scalar, Type, TypeId};

crate::id::indexes!(EnumId => ScopeId);

impl<'a> Checker<'a> {
    pub(super) fn enum_specifier(&mut self, syntax: &ast::Enum<'a>) -> Checked<TypeId> {
        let name = syntax.name.last.ident;
        let earlier = match (syntax.name.as_plain(), syntax.enumerators) {
            (None, _) => Some(self.resolve(&syntax.name, Want::Type)?),
            (Some(_), None) => self.lookup(name, Want::Type),
            (Some(_), Some(_)) => self.declared_here(name.symbol, Want::Type).map(|binding| binding.entity),
        };
        let ty = match earlier {
            None => self.declare_enum(syntax)?,
            Some(Entity::Type(declared)) => declared.ty,
            Some(Entity::Error) => return Err(Reported),
            Some(_) => self.intern(Type::Error),
        };
        let Type::Enum(id) = self.kind(ty) else {
            return self.fail(name.span, format!("`{}` is declared, but not as an enum", self.text(name.symbol)));
        };
        match syntax.enumerators {
            Some(_) if self.program.types.enums[id].values.is_some() => {
                return self.fail(name.span, format!("`{}` is already defined", self.text(name.symbol)));
            }
            Some(_) => self.define_enum(id, ty, syntax),
            None => {}
        }
        Ok(ty)
    }

    fn declare_enum(&mut self, syntax: &ast::Enum<'a>) -> Checked<TypeId> {
        let name = syntax.name.last.ident;
        let underlying = match &syntax.underlying {
            None => Scalar::I32,
            Some(specifier) => match self.specifier(specifier).map(|declared| self.kind(declared.ty))? {
                Type::Scalar(scalar) if !scalar.is_float() => scalar,
                _ => return self.fail(specifier.span, "the underlying type of an enum must be a scalar integer"),
            },
        };
        let segment =
            PathSegment { name: Some(name.symbol).filter(|&it| it != sym::EMPTY), template_arguments: Vec::new() };
        let scope = self.scopes.add(ScopeKind::Enum, Some(self.context.scope), Some(segment));
        let ty = self.intern(Type::Enum(EnumId(self.enum_scopes.len() as u32)));
        self.program.types.enums.push(Enum {
            path: self.scopes.path(scope),
            underlying,
            is_scoped: syntax.is_scoped,
            values: None,
        });
        self.enum_scopes.push(scope);
        self.declare(name, Entity::Type(ty.into()));
        Ok(ty)
    }

    fn define_enum(&mut self, id: EnumId, ty: TypeId, syntax: &ast::Enum<'a>) {
        let scope = self.enum_scopes[id];
        let ast::Enum { is_scoped, enumerators, .. } = *syntax;
        let enumerators = enumerators.unwrap_or_default();
        let fixed = (is_scoped || syntax.underlying.is_some()).then(|| self.program.types.enums[id].underlying);
        let outer = std::mem::replace(&mut self.context.scope, scope);
        let mut values: Vec<Literal> = Vec::with_capacity(enumerators.len());
        for &(name, written) in enumerators {
            let next = values.last().map_or(0, |&last| integer(last).wrapping_add(1));
            let value = written.and_then(|written| self.constant_integer(written, "the value of an enumerator").ok());
            let value = Literal::Int(value.unwrap_or(next));
            let scalar = fixed.unwrap_or_else(|| first_that_holds([Scalar::I32, Scalar::U32], &[value]));
            if let Some(earlier) = self.scopes.find(scope, name.symbol, Want::Any).filter(|_| is_scoped) {
                self.redefinition(name, earlier.span);
            }
            // Until the closing brace, an enumerator is a plain integer.
            let value = cast(value, Scalar::I64, scalar);
            let plain = self.program.types.scalar_type(scalar);
            self.scopes.bind(scope, name.symbol, Binding::new(name, Entity::Constant(plain, value)));
            values.push(value);
        }
        let underlying = fixed.unwrap_or_else(|| first_that_holds([Scalar::U32, Scalar::I32], &values));
        self.program.types.enums[id].underlying = underlying;
        self.context.scope = outer;
        for (&(name, _), &value) in enumerators.iter().zip(&values) {
            let entity = Entity::Constant(ty, value);
            self.scopes.bind(scope, name.symbol, Binding::new(name, entity));
            if !is_scoped {
                self.declare(name, entity);
            }
        }
        self.program.types.enums[id].values = Some(values.into_iter().map(integer).collect());
    }
}

fn first_that_holds(types: [Scalar; 2], values: &[Literal]) -> Scalar {
    let holds = |&scalar: &Scalar| values.iter().all(|&value| range(scalar).contains(&integer(value).into()));
    types.into_iter().find(holds).unwrap_or(Scalar::I64)
}
