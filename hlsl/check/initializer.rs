//! Initializers and constructors, whose operands are flattened.

use smallvec::SmallVec;

use super::{Checked, Checker, check_all};
use crate::ast::{self, ExprKind as Syntax};
use crate::builtins::{ObjectKind, SubobjectKind};
use crate::hir::{ExprId, ExprKind};
use crate::types::{Contents, Object, Shape, Type, TypeId};
use crate::{Group, Span};

impl<'a> Checker<'a> {
    /// The value that a variable of type `ty` starts with. It has a length even if `ty` is an array without one.
    pub(super) fn initializer(&mut self, init: &ast::Expr<'a>, ty: TypeId) -> Checked<ExprId> {
        if let Syntax::List(items) = init.kind {
            let mut operands = Vec::with_capacity(items.len());
            self.list_operands(items, &mut operands)?;
            return match self.kind(ty) {
                Type::Object(Object { kind: ObjectKind::Subobject(kind), .. }) => {
                    self.subobject(kind, &operands, ty, init.span)
                }
                _ => self.list(&operands, ty, init.span),
            };
        }
        if let Syntax::Parenthesized(ast::Expr { kind: Syntax::Infix(ast::Infix::Comma, ..), span }) = init.kind {
            self.warn(Group::CommaInInit, *span, "only the last of these values is used; is a constructor missing?");
        }
        let value = self.expression(init)?;
        match (self.kind(ty), self.kind(self.type_of(value))) {
            (Type::Array(element, None), Type::Array(_, length)) => {
                let sized = self.intern(Type::Array(element, length));
                self.convert(value, sized)
            }
            _ => self.convert(value, ty),
        }
    }

    /// Inner braces mean nothing in HLSL.
    fn list_operands(&mut self, items: &[&ast::Expr<'a>], operands: &mut Vec<ExprId>) -> Checked<()> {
        check_all(items, |item| match item.kind {
            Syntax::List(inner) => self.list_operands(inner, operands),
            _ => self.expression(item).map(|operand| operands.push(operand)),
        })
    }

    /// `type(arguments)`
    pub(super) fn construct(&mut self, ty: TypeId, operands: &[ExprId], span: Span) -> Checked<ExprId> {
        let is_constructed =
            matches!(self.kind(ty), Type::Object(Object { kind: ObjectKind::HitObject | ObjectKind::RayQuery, .. }));
        match (self.numeric(ty), operands) {
            (None, []) if is_constructed => Ok(self.node(ExprKind::List(Box::default()), ty, span)),
            (_, []) => self.fail(span, format!("`{}()` needs a value to convert", self.type_name(ty))),
            (None, &[only]) => self.cast(only, ty, span),
            (Some((_, Shape::Scalar)), &[only]) if self.program.types.contents(self.type_of(only)).count() == 1 => {
                self.cast(only, ty, span)
            }
            (Some(_), _) => self.list(operands, ty, span),
            (None, _) => {
                self.fail(span, format!("`{}` has no constructor; initialize it with braces", self.type_name(ty)))
            }
        }
    }

    fn list(&mut self, operands: &[ExprId], mut ty: TypeId, span: Span) -> Checked<ExprId> {
        let types: SmallVec<[TypeId; 8]> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        let given =
            types.iter().fold(Contents::default(), |all, &ty| all.and(self.program.types.contents(ty))).listed();
        if let Type::Array(element, None) = self.kind(ty) {
            // Rounding up makes a partial last element an error of too few values.
            let length = given.div_ceil(self.program.types.contents(element).listed().max(1)).clamp(1, u32::MAX.into());
            ty = self.intern(Type::Array(element, Some(length as u32)));
            self.require_complete(ty, span)?;
        }
        let needed = self.program.types.contents(ty);
        if given != needed.listed() {
            let name = self.type_name(ty);
            let amount = if given < needed.listed() { "few" } else { "many" };
            let message = format!("too {amount} values for `{name}`: it takes {}, not {given}", needed.listed());
            let start = operands.first().map_or(span, |&first| self.span_of(first));
            return self.fail(if self.program.types.is_aggregate(ty) { span } else { start }, message);
        }
        // A scoped enum becomes a number only by a cast.
        let has_scoped_enum = types.iter().any(|&given| self.program.types.is_scoped_enum(given));
        let needs_cast = has_scoped_enum && !needed.has_enum;
        if !self.conversions().leaves_convert(&types, ty) || needs_cast {
            return self.fail(span, format!("these values do not match the members of `{}`", self.type_name(ty)));
        }
        let operands = operands.iter().map(|&operand| self.operand_for(operand, needed.only_scalar())).collect();
        Ok(self.node(ExprKind::List(operands), ty, span))
    }

    fn subobject(&mut self, kind: SubobjectKind, operands: &[ExprId], ty: TypeId, span: Span) -> Checked<ExprId> {
        let fields = kind.fields();
        let name = self.type_name(ty);
        if operands.len() != fields.len() {
            return self.fail(span, format!("`{name}` takes {} values, not {}", fields.len(), operands.len()));
        }
        let values = operands.iter().zip(fields).map(|(&operand, &field)| {
            let field = self.intern(field);
            let value = self.convert(operand, field)?;
            match (self.string_value(value).map(Box::from), self.constants().value(value)) {
                (Some(text), _) => Ok(self.node(ExprKind::String(text), field, self.span_of(value))),
                (_, Some(values)) => Ok(self.constant(&values, field, self.span_of(value))),
                _ => self.fail(self.span_of(value), format!("the values of `{name}` must be constants")),
            }
        });
        let values = values.collect::<Checked<_>>()?;
        Ok(self.node(ExprKind::List(values), ty, span))
    }

    /// The text of a string literal, or of a `string` variable.
    pub(super) fn string_value(&self, expr: ExprId) -> Option<&str> {
        match &self.program[expr].kind {
            ExprKind::String(text) => Some(text),
            // Only an earlier initializer is followed, so that `string s = s;` ends.
            &ExprKind::Global(global) => self.string_value(self.program[global].init.filter(|&init| init < expr)?),
            _ => None,
        }
    }
}
