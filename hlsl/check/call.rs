//! Calls of functions, methods and overloaded operators.

use smallvec::SmallVec;

use super::expression::Operands;
use super::intrinsic::Target;
use super::overload::CallShape;
use super::overload_set::{OverloadId, Seen};
use super::scope::{Entity, Namespace, Want};
use super::{Checked, Checker};
use crate::Span;
use crate::ast::{self, ExprKind as Syntax, Ident, Name, Position, Segment};
use crate::hir::{Direction, ExprId, ExprKind, FunctionId};
use crate::types::{Type, TypeId};

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, callee: &ast::Expr<'a>, arguments: &[&ast::Expr<'a>]) -> Checked<ExprId> {
        match (callee.kind, callee.as_name()) {
            // Parentheses around a name turn off argument-dependent lookup.
            (Syntax::Parenthesized(inner), _) => match inner.as_name() {
                Some(name) => self.named_call(&name, arguments, false),
                None => self.call(inner, arguments),
            },
            (Syntax::Member(object, name), _) => {
                let object = self.expression(object);
                let arguments = self.expressions(arguments);
                self.method_call(object?, name, arguments)
            }
            (_, Some(name)) => self.named_call(&name, arguments, name.qualifiers.is_empty()),
            _ => {
                let object = self.expression(callee);
                let arguments = self.expressions(arguments);
                self.call_value(object?, &arguments?, callee.span)
            }
        }
    }

    fn named_call(&mut self, name: &Name<'a>, written: &[&ast::Expr<'a>], looks_by_argument: bool) -> Checked<ExprId> {
        let ident = name.last.ident;
        let found = match name.qualifiers {
            [] => self.lookup(ident, Want::Any),
            _ => Some(self.resolve_bare(name, Want::Any)?),
        };
        let found = found.map(|entity| self.apply_arguments(entity, name.last)).transpose();
        let arguments = self.expressions(written);
        let found = found?;
        let mut arguments = arguments?;
        let (set, mut builtin) = match found {
            Some(Entity::Functions(set)) => (Some(set), None),
            Some(Entity::Intrinsic(namespace)) => (None, Some(Target::Function(namespace))),
            Some(Entity::StaticMethod(ty)) => (None, Some(Target::StaticMethod(ty))),
            Some(Entity::Type(declared)) => return self.construct(declared.ty, &arguments, ident.span),
            Some(value) => {
                let object = self.value_of(value, ident)?;
                return self.call_value(object, &arguments, ident.span);
            }
            None => (None, None),
        };
        let explicit = self.explicit_arguments(name.last)?;
        if self.context.is_generic {
            self.definitions.bound_calls.insert(ident.position);
        }
        let mut seen: SmallVec<[_; 2]> = set.map(|set| Seen { set, horizon: ident.position }).into_iter().collect();
        if looks_by_argument && set.is_none_or(|set| !self.overloads[set].hides_associated) {
            builtin = self.add_associated(ident, &arguments, set, &mut seen).map(Target::Function).or(builtin);
        }
        if builtin.is_none() && name.qualifiers.is_empty() && self.sees_dx_function(ident) {
            builtin = Some(Target::Function(Namespace::Dx));
        }
        // `::min` can still be the built-in function, but `own::min` cannot.
        let names_no_namespace = name.qualifiers.iter().all(|it| it.ident.symbol == crate::sym::EMPTY);
        if let Some(set) = set.filter(|_| names_no_namespace) {
            builtin = builtin.or(self.overloads[set].builtin.map(Target::Function));
        }
        let has_own = seen.iter().any(|seen| self.overloads[seen.set].visible_at(seen.horizon).next().is_some());
        // As in DXC, a built-in function that takes the arguments is chosen over the program's own.
        if let Some(target) = builtin
            && (!has_own || self.resolve_intrinsic(target, ident.symbol, &explicit, &arguments).is_ok())
        {
            return self.intrinsic_call(target, ident, &explicit, &arguments);
        }
        if !has_own {
            return self.undeclared(ident, None, Want::Any);
        }
        arguments.iter_mut().for_each(|argument| *argument = self.spelled_out(*argument));
        let explicit = name.last.arguments.map(|_| &explicit[..]);
        let shape = CallShape { name: ident, explicit, arguments: &arguments, is_const: self.context.body.is_const };
        let function = self.choose_overload(&seen, &shape)?;
        self.bind_call(function, None, &arguments, ident)
    }

    /// A method that does not exist is reported whatever its arguments are.
    fn method_call(&mut self, object: ExprId, name: &Name<'a>, arguments: Checked<Operands>) -> Checked<ExprId> {
        let ty = self.type_of(object);
        let ident = name.last.ident;
        let Some(id) = self.program.types.struct_in(ty) else {
            if !matches!(self.kind(ty), Type::Object(_)) {
                return self
                    .fail(ident.span, format!("`{}` has no method `{}`", self.type_name(ty), self.text(ident.symbol)));
            }
            if arguments.is_err() {
                self.require_method(object, ident)?;
            }
            let explicit = self.explicit_arguments(name.last)?;
            return self.intrinsic_call(Target::Method(object), ident, &explicit, &arguments?);
        };
        match self.find_member(id, name)? {
            Entity::Functions(set) => self.call_method_set(set, object, name.last, &arguments?),
            member => {
                let value = self.member_value(object, member, ident)?;
                self.call_value(value, &arguments?, ident.span)
            }
        }
    }

    fn call_method_set(
        &mut self,
        set: OverloadId,
        object: ExprId,
        name: Segment<'a>,
        arguments: &[ExprId],
    ) -> Checked<ExprId> {
        let explicit = self.explicit_arguments(name)?;
        let arguments = &arguments.iter().map(|&argument| self.spelled_out(argument)).collect::<Operands>();
        let is_const =
            self.places().writability(object).is_err_and(|reason| reason != super::place::ReadOnly::Temporary);
        let shape =
            CallShape { name: name.ident, explicit: name.arguments.map(|_| &explicit[..]), arguments, is_const };
        let function = self.choose_overload(&[Seen { set, horizon: Position::END }], &shape)?;
        self.bind_call(function, Some(object), arguments, name.ident)
    }

    fn call_value(&mut self, object: ExprId, arguments: &[ExprId], span: Span) -> Checked<ExprId> {
        self.overloaded_operator("()", object, arguments, span).unwrap_or_else(|| {
            self.fail(span, format!("a value of type `{}` cannot be called", self.type_name(self.type_of(object))))
        })
    }

    /// A call of `operator<spelling>`, if `object` is a struct that has one.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        object: ExprId,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Checked<ExprId>> {
        let scope = self.records[self.program.types.struct_in(self.type_of(object))?.0 as usize].scope;
        let ident = Ident::implied(self.program.names.get(&format!("operator{spelling}"))?, span);
        let Entity::Functions(set) = self.lookup_member(scope, ident, Want::Any)? else { return None };
        Some(self.call_method_set(set, object, Segment { ident, arguments: None }, arguments))
    }

    /// The call of a chosen function: converts the arguments and adds the default ones.
    fn bind_call(
        &mut self,
        function: FunctionId,
        object: Option<ExprId>,
        given: &[ExprId],
        name: Ident,
    ) -> Checked<ExprId> {
        let this = match (self.program[function].this.and_then(|ty| self.program.types.struct_in(ty)), object) {
            (None, _) => None,
            (Some(owner), Some(object)) => Some(self.require_part(object, owner, name)?),
            (Some(owner), None) if self.context.body.this.is_some() || self.context.is_generic => {
                let this = self.this(name.span)?;
                Some(self.require_part(this, owner, name)?)
            }
            (Some(_), None) => {
                return self
                    .fail(name.span, format!("`{}` is a method, which needs an object", self.text(name.symbol)));
            }
        };
        let arguments = (0..self.program[function].parameters.len()).map(|position| {
            let callee = &self.program[function];
            match (given.get(position), callee.parameters[position].direction) {
                (Some(&argument), Direction::In) => self.convert(argument, callee.locals[position].ty),
                (Some(&argument), _) => self.output_argument(argument, callee.locals[position].ty),
                (None, _) => self.default_argument(function, position),
            }
        });
        let arguments = arguments.collect::<Checked<_>>()?;
        let result = self.use_function(function, name.span)?;
        let call = self.node(ExprKind::Call { function, this, arguments }, result, name.span);
        // A static method's object is still evaluated.
        let ignored = object.filter(|&object| this.is_none() && self.places().writability(object).is_err());
        Ok(ignored.map_or(call, |object| self.node(ExprKind::Comma(object, call), result, name.span)))
    }

    /// An argument that a parameter of type `ty` is copied back to.
    fn output_argument(&mut self, argument: ExprId, ty: TypeId) -> Checked<ExprId> {
        let given = self.type_of(argument);
        let span = self.span_of(argument);
        if self.places().output_writability(argument).is_err() && !self.is_in_variable(argument) {
            return Ok(self.node(ExprKind::Temporary(argument), given, span));
        }
        match (self.numeric(given), self.numeric(ty)) {
            (Some((_, shape)), Some((_, written))) if written.count() < shape.count() => {
                let given = self.type_name(given);
                let ty = self.type_name(ty);
                return self.fail(span, format!("an output of type `{ty}` cannot set a whole `{given}`"));
            }
            (Some((_, shape)), Some((_, written))) if written.count() > shape.count() => {
                self.warn_of_truncation(ty, given, span)
            }
            (None, _)
                if self
                    .program
                    .types
                    .struct_in(ty)
                    .is_some_and(|base| self.program.types.derives_from(given, base)) =>
            {
                return Ok(self.coerce(argument, ty));
            }
            _ => {}
        }
        Ok(argument)
    }

    /// Whether an expression lies in a local that is no constant. In DXC a method can write to that even if it is
    /// `const`.
    fn is_in_variable(&self, expr: ExprId) -> bool {
        let root = self.places().root(expr);
        matches!(self.program[root].kind, ExprKind::Local(_)) && self.constants().value(root).is_none()
    }

    /// The types of some arguments, for a message.
    pub(super) fn argument_list(&self, arguments: &[ExprId]) -> String {
        let types: Vec<_> = arguments.iter().map(|&argument| self.type_name(self.type_of(argument))).collect();
        format!("`({})`", types.join(", "))
    }
}
