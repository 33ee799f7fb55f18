//! The parameters and the result of an entry point, in one form.

use super::attributes::Attributes;
use crate::Span;
use crate::hir::{Direction, FunctionId, Modifiers, Program, Semantic};
use crate::types::{Normalized, Type, TypeId};

/// A parameter of an entry point, or its result.
#[derive(Clone, Copy)]
pub(super) struct Parameter<'a> {
    pub name: &'a str,
    pub span: Span,
    pub ty: TypeId,
    pub direction: Direction,
    pub modifiers: Modifiers,
    pub semantic: Option<Semantic>,
    pub normalized: Option<Normalized>,
    pub attributes: Attributes<'a>,
}

impl<'a> Parameter<'a> {
    pub fn all(program: &'a Program, id: FunctionId) -> impl Iterator<Item = Self> {
        let function = &program[id];
        function.parameters.iter().zip(&function.locals).map(|(parameter, local)| Self {
            name: &program.names[local.name],
            span: local.span,
            ty: local.ty,
            direction: parameter.direction,
            modifiers: local.modifiers,
            semantic: parameter.semantic,
            normalized: parameter.normalized,
            attributes: Attributes { list: &parameter.attributes, span: local.span },
        })
    }

    /// None for `void`.
    pub fn result(program: &'a Program, id: FunctionId) -> Option<Self> {
        let function = &program[id];
        (program.types.get(function.result) != Type::Void).then(|| Self {
            name: &program.names[function.name],
            span: function.span,
            ty: function.result,
            direction: Direction::Out,
            modifiers: function.modifiers,
            semantic: function.result_semantic,
            normalized: function.result_normalized,
            attributes: Attributes { list: &[], span: function.span },
        })
    }

    /// One vertex or control point of the parameter, which has type `ty`.
    pub fn element(&self, ty: TypeId) -> Self {
        Self { ty, ..*self }
    }
}
