//! Attributes in square brackets.

use super::scope::Want;
use super::{Checked, Checker, Reported};
use crate::Group;
use crate::ast::{self, ExprKind as Syntax, Ident, StmtKind};
use crate::constant::arithmetic::{integer, real};
use crate::hir::{Attribute, AttributeArgument, BranchHint, LoopHint};
use crate::types::Scalar;

const OF_STATEMENTS: &str = "allow_uav_condition branch call fastopt flatten forcecase loop unroll";

/// The attributes of functions, parameters and structs. Code generation knows which stages take them.
const OF_DECLARATIONS: &str = "\
    allowsparsenodes clipplanes domain earlydepthstencil experimental instance maxrecords maxrecordssharedwith \
    maxtessfactor maxvertexcount maybe_unused nodearraysize nodedispatchgrid nodeid nodeisprogramentry nodelaunch \
    nodelocalrootargumentstableindex nodemaxdispatchgrid nodemaxrecursiondepth nodeshareinputof \
    nodetrackrwinputsharing noinline numthreads outputcontrolpoints outputtopology partitioning patchconstantfunc \
    raypayload rootsignature shader unboundedsparsenodes waveopsincludehelperlanes wavesensitive wavesize";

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
            if !self.is_among(name, OF_DECLARATIONS) {
                self.ignore_attribute(name, "a declaration");
                return Err(Reported);
            }
            let arguments = arguments.iter().map(|argument| self.attribute_argument(name, argument));
            Ok(Attribute { name: name.symbol, span: name.span, arguments: arguments.collect::<Checked<_>>()? })
        });
        checked.filter_map(Checked::ok).collect()
    }

    fn is_among(&self, attribute: Ident, names: &str) -> bool {
        names.split_ascii_whitespace().any(|name| name == self.text(attribute.symbol))
    }

    fn ignore_attribute(&mut self, attribute: Ident, place: &str) {
        let name = self.text(attribute.symbol);
        if name == "payload" {
            self.error(attribute.span, "`payload` is no attribute; a ray payload is marked `[raypayload]`");
        } else if self.is_among(attribute, OF_STATEMENTS) || self.is_among(attribute, OF_DECLARATIONS) {
            self.warn(Group::AttributeStatement, attribute.span, format!("`[{name}]` does not apply to {place}"));
        } else {
            self.warn(Group::UnknownAttributes, attribute.span, format!("unknown attribute `{name}` is ignored"));
        }
    }

    fn attribute_argument(&mut self, attribute: Ident, argument: &ast::Expr<'a>) -> Checked<AttributeArgument> {
        if let Syntax::Ident(name @ Ident { symbol, .. }) = argument.kind {
            let is_known = self.lookup(name, Want::Any).is_some();
            match self.text(attribute.symbol) {
                "maxrecordssharedwith" => return Ok(AttributeArgument::Name(symbol)),
                "numthreads" | "maxvertexcount" | "outputcontrolpoints" | "clipplanes" => {}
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
            match self.text(name.symbol) {
                "unroll" if is_loop => hints.repeat = LoopHint::Unroll(self.unroll_count(arguments)),
                "loop" if is_loop => hints.repeat = LoopHint::Loop,
                "fastopt" if is_loop && hints.repeat == LoopHint::None => hints.repeat = LoopHint::FastOpt,
                "fastopt" | "allow_uav_condition" if is_loop => {}
                "branch" if is_branch => hints.branch = BranchHint::Branch,
                "flatten" if is_branch => hints.branch = BranchHint::Flatten,
                "forcecase" if is_switch => hints.branch = BranchHint::ForceCase,
                "call" if is_switch => hints.branch = BranchHint::Call,
                "maybe_unused" => {}
                _ => self.ignore_attribute(name, "this statement"),
            }
        }
        hints
    }

    /// As in DXC, a count that is no constant is left out.
    fn unroll_count(&mut self, arguments: &[&ast::Expr<'a>]) -> Option<u32> {
        let count = arguments.first()?;
        let (value, integer) = (self.expression(count).ok()?, self.program.types.scalar_type(Scalar::I64));
        let value = self.cast(value, integer, count.span).ok()?;
        match u32::try_from(self.constants().integer(value)?) {
            Ok(count) => Some(count).filter(|&count| count > 0),
            Err(_) => self.fail(count.span, "the count of `[unroll]` cannot be negative").ok(),
        }
    }
}
