//! Calls of built-in functions and methods.

use smallvec::SmallVec;

use super::scope::Namespace;
use super::suggest::with_suggestion;
use super::{Checked, Checker};
use crate::ast::Ident;
use crate::builtins::{self, Argument, CallSite, Intrinsic, Mismatch, Receiver, Resolved};
use crate::hir::{Direction, ExprId, ExprKind, IntrinsicArgument, IntrinsicCall};
use crate::types::{Scalar, Style, TemplateArgument, Type, TypeId};
use crate::{Diagnostic, Symbol};

/// What a built-in name is looked up in.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Function(Namespace),
    Method(ExprId),
    StaticMethod(TypeId),
}

/// All that the choice of an overload depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    owner: Result<Namespace, TypeId>,
    name: Symbol,
    template_arguments: Vec<TemplateArgument>,
    /// Each type, and for a literal integer a value that takes the same type as it does.
    arguments: SmallVec<[(TypeId, Option<i64>); 4]>,
}

impl Checker<'_> {
    pub(super) fn intrinsic_call(
        &mut self,
        target: Target,
        name: Ident,
        template_arguments: &[TemplateArgument],
        arguments: &[ExprId],
    ) -> Checked<ExprId> {
        let resolved = match self.resolve_intrinsic(target, name.symbol, template_arguments, arguments) {
            Ok(resolved) => resolved,
            Err(mismatch) => return self.mismatched_intrinsic(target, name, arguments, mismatch),
        };
        let this = match target {
            Target::Method(object) if !resolved.is_static => Some(object),
            Target::StaticMethod(_) if !resolved.is_static => {
                return self
                    .fail(name.span, format!("`{}` is a method, which needs an object", self.text(name.symbol)));
            }
            _ => None,
        };
        let Resolved { intrinsic, result, yields, .. } = resolved;
        let mut bound = Vec::with_capacity(arguments.len());
        for (&value, (ty, direction)) in arguments.iter().zip(resolved.parameters) {
            let value = match direction {
                Direction::In => self.convert(value, ty)?,
                Direction::Place if !matches!(intrinsic, Intrinsic::Atomic(_)) => self.convert(value, ty)?,
                _ => self.intrinsic_output(value, ty, direction, name)?,
            };
            bound.push(IntrinsicArgument { value, direction, ty });
        }
        let call = IntrinsicCall { intrinsic, this, arguments: bound, yields };
        Ok(self.node(ExprKind::Intrinsic(Box::new(call)), result, name.span))
    }

    pub(super) fn resolve_intrinsic(
        &mut self,
        target: Target,
        name: Symbol,
        template_arguments: &[TemplateArgument],
        arguments: &[ExprId],
    ) -> Result<Resolved, Mismatch> {
        let template_arguments: Vec<_> = template_arguments.iter().map(|argument| argument.unqualified()).collect();
        let key = Key {
            owner: self.owner_of(target),
            name,
            template_arguments,
            arguments: arguments
                .iter()
                .map(|&argument| (self.type_of(argument), self.literal_class(argument)))
                .collect(),
        };
        if let Some(resolved) = self.resolved_intrinsics.get(&key) {
            return Ok(resolved.clone());
        }
        let arguments: SmallVec<[_; 6]> = key.arguments.iter().map(|&(ty, literal)| Argument { ty, literal }).collect();
        let receiver = self.receiver(target);
        let template_arguments = &key.template_arguments;
        let site = CallSite { receiver, name: &self.program.names[name], template_arguments, arguments: &arguments };
        let resolved = builtins::resolve(&site, &mut self.program.types, &self.program.names, self.options)?;
        self.resolved_intrinsics.insert(key, resolved.clone());
        Ok(resolved)
    }

    pub(super) fn require_method(&mut self, object: ExprId, name: Ident) -> Checked<()> {
        let target = Target::Method(object);
        match builtins::is_callable(self.receiver(target), self.text(name.symbol)) {
            true => Ok(()),
            false => self.mismatched_intrinsic(target, name, &[], Mismatch::UnknownName).map(drop),
        }
    }

    fn owner_of(&self, target: Target) -> Result<Namespace, TypeId> {
        match target {
            Target::Function(namespace) => Ok(namespace),
            Target::Method(object) => Err(self.type_of(object)),
            Target::StaticMethod(ty) => Err(ty),
        }
    }

    fn receiver(&self, target: Target) -> Receiver {
        match self.owner_of(target).map_err(|ty| self.kind(ty)) {
            Ok(namespace) => namespace.receiver(),
            Err(Type::Object(object)) => Receiver::Object(object),
            Err(other) => unreachable!("{other:?} has no built-in methods"),
        }
    }

    fn literal_class(&self, argument: ExprId) -> Option<i64> {
        if self.kind(self.type_of(argument)) != Type::Scalar(Scalar::LiteralInt) {
            return None;
        }
        Some(match self.constants().integer(argument)? {
            0..=0x7fff_ffff => 0,
            0x8000_0000..=0xffff_ffff => u32::MAX.into(),
            -0x8000_0000..0 => -1,
            0x1_0000_0000.. => i64::MAX,
            _ => i64::MIN,
        })
    }

    /// An argument that the intrinsic writes. Of a larger one, it writes the first components.
    fn intrinsic_output(
        &mut self,
        mut value: ExprId,
        ty: TypeId,
        direction: Direction,
        name: Ident,
    ) -> Checked<ExprId> {
        let span = self.span_of(value);
        if let Err(reason) = self.places().output_writability(value) {
            return self.fail(
                span,
                format!("`{}` cannot write to {}", self.text(name.symbol), self.places().describe(reason)),
            );
        }
        if let (Some((scalar, given)), Some((_, written))) = (self.numeric(self.type_of(value)), self.numeric(ty))
            && given.count() > written.count()
        {
            let part = self.program.types.numeric_type(scalar, written);
            value = self.convert(value, part)?;
        }
        let given = self.type_of(value);
        if direction != Direction::Out && !self.can_convert(given, ty, Style::Implicit) {
            return self.cannot_convert(given, ty, span);
        }
        if !self.can_convert(ty, given, Style::Implicit) && direction != Direction::Place {
            return self.cannot_convert(ty, given, span);
        }
        Ok(value)
    }

    fn mismatched_intrinsic(
        &mut self,
        target: Target,
        name: Ident,
        arguments: &[ExprId],
        why: Mismatch,
    ) -> Checked<ExprId> {
        let text = self.text(name.symbol);
        let error = match why {
            Mismatch::Invalid(message) => Diagnostic::error(name.span, message),
            Mismatch::UnknownName => {
                let owner = self.owner_of(target).map_or_else(|ty| self.type_name(ty), |_| "dx".to_owned());
                let error = Diagnostic::error(name.span, format!("`{owner}` has no method `{text}`"));
                with_suggestion(error, text, builtins::names(self.receiver(target)).map(|name| name as &str))
            }
            Mismatch::Candidates(candidates) => {
                let message = format!("no overload of `{text}` takes {}", self.argument_list(arguments));
                let notes = candidates.into_iter().map(|candidate| format!("candidate: {candidate}")).collect();
                Diagnostic { notes, ..Diagnostic::error(name.span, message) }
            }
        };
        self.fail_with(error)
    }
}
