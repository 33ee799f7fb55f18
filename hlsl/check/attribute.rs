//! Attributes in square brackets.

use super::scope::Want;
use super::{Checked, Checker, Reported};
use crate::Group;
use crate::ast::{self, ExprKind as Syntax, Ident, StmtKind};
use crate::attribute::Subject;
use crate::constant::arithmetic::{integer, real};
use crate::hir::{Attribute, AttributeArgument, AttributeKind as Kind, BranchHint, LoopHint};
use crate::types::Scalar;

/// What the attributes of a statement ask for.
#[derive(Clone, Copy)]
pub(super) struct Hints {
    pub branch: BranchHint,
    pub repeat: LoopHint,
}

impl Hints {
    pub const NONE: Self = Self { branch: BranchHint::None, repeat: LoopHint::None };
}

impl<'a> Checker<'a> {
    /// The attributes of a function, parameter or struct, with their arguments evaluated.
    pub(super) fn attributes(&mut self, attributes: &[ast::Attribute<'a>]) -> Vec<Attribute> {
        let checked = attributes.iter().map(|&ast::Attribute { name, arguments }| {
            let kind = Kind::named(self.text(name.symbol));
            let Some(kind) = kind.filter(|kind| !matches!(kind.subject(), Subject::Statement)) else {
                self.ignore_attribute(name, "a declaration");
                return Err(Reported);
            };
            let arguments = arguments.iter().map(|argument| self.attribute_argument(kind, argument));
            Ok(Attribute { kind, span: name.span, arguments: arguments.collect::<Checked<_>>()? })
        });
        checked.filter_map(Checked::ok).collect()
    }

    fn ignore_attribute(&mut self, attribute: Ident, place: &str) {
        let name = self.text(attribute.symbol);
        if name == "payload" {
            self.error(attribute.span, "`payload` is no attribute; a ray payload is marked `[raypayload]`");
        } else if Kind::named(name).is_some() {
            self.warn(Group::AttributeStatement, attribute.span, format!("`[{name}]` does not apply to {place}"));
        } else {
            self.warn(Group::UnknownAttributes, attribute.span, format!("unknown attribute `{name}` is ignored"));
        }
    }

    fn attribute_argument(&mut self, kind: Kind, argument: &ast::Expr<'a>) -> Checked<AttributeArgument> {
        if let Syntax::Ident(name @ Ident { symbol, .. }) = argument.kind {
            let is_known = self.lookup(name, Want::Any).is_some();
            match kind {
                Kind::MaxRecordsSharedWith => return Ok(AttributeArgument::Name(symbol)),
                Kind::NumThreads | Kind::MaxVertexCount | Kind::OutputControlPoints | Kind::ClipPlanes => {}
                _ if !is_known => return Ok(AttributeArgument::Name(symbol)),
                _ => {}
            }
        }
        let value = self.expression(argument)?;
        if let Some(text) = self.string_value(value) {
            return Ok(AttributeArgument::String(text.to_owned(), self.span_of(value)));
        }
        Ok(match self.constants().scalar(value).zip(self.numeric(self.type_of(value))) {
            Some((value, (scalar, _))) if scalar.is_float() => AttributeArgument::Float(real(value, scalar)),
            Some((value, _)) => AttributeArgument::Int(integer(value)),
            None => AttributeArgument::Expr(value),
        })
    }

    /// Adds to `hints` what `attributes` ask of `statement`.
    pub(super) fn hints(&mut self, attributes: &[ast::Attribute<'a>], statement: StmtKind, mut hints: Hints) -> Hints {
        for &ast::Attribute { name, arguments } in attributes {
            let is_loop = matches!(statement, StmtKind::Loop(_) | StmtKind::Attributed(..));
            let is_switch = matches!(statement, StmtKind::Switch(..) | StmtKind::Attributed(..));
            let is_branch = is_switch || matches!(statement, StmtKind::If(..));
            match Kind::named(self.text(name.symbol)) {
                Some(Kind::Unroll) if is_loop => hints.repeat = LoopHint::Unroll(self.unroll_count(arguments)),
                Some(Kind::Loop) if is_loop => hints.repeat = LoopHint::Loop,
                Some(Kind::FastOpt) if is_loop && hints.repeat == LoopHint::None => hints.repeat = LoopHint::FastOpt,
                Some(Kind::FastOpt | Kind::AllowUavCondition) if is_loop => {}
                Some(Kind::Branch) if is_branch => hints.branch = BranchHint::Branch,
                Some(Kind::Flatten) if is_branch => hints.branch = BranchHint::Flatten,
                Some(Kind::ForceCase) if is_switch => hints.branch = BranchHint::ForceCase,
                Some(Kind::Call) if is_switch => hints.branch = BranchHint::Call,
                Some(Kind::MaybeUnused) => {}
                _ => self.ignore_attribute(name, "this statement"),
            }
        }
        hints
    }

    /// As in DXC, a count that is no constant is left out.
    fn unroll_count(&mut self, arguments: &[&ast::Expr<'a>]) -> Option<u32> {
        let count = arguments.first()?;
        let value = self.expression(count).ok()?;
        let integer = self.program.types.scalar_type(Scalar::I64);
        let value = self.cast(value, integer, count.span).ok()?;
        match u32::try_from(self.constants().integer(value)?) {
            Ok(count) => Some(count).filter(|&count| count > 0),
            Err(_) => self.fail(count.span, "the count of `[unroll]` cannot be negative").ok(),
        }
    }
}
