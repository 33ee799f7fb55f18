//! `decltype`, and the types of functions.

use super::scope::{Entity, Want};
use super::specifier::Declared;
use super::{Checked, Checker, check_all};
use crate::Span;
use crate::ast;
use crate::hir::{Direction, ExprId, ExprKind, FunctionId, GlobalKind, Modifiers};
use crate::types::{Signature, Type, TypeId};

impl<'a> Checker<'a> {
    pub(super) fn decltype(&mut self, operand: &ast::Expr<'a>) -> Checked<Declared> {
        let Some(name) = operand.as_name() else {
            let value = self.expression(operand)?;
            let is_const = matches!(self.program[value].kind, ExprKind::String(_));
            let value = self.spelled_out(value);
            return Ok(Declared { is_const, ..self.program.types.canonical(self.type_of(value)).into() });
        };
        match self.resolve(&name, Want::Any)? {
            Entity::Functions(set) => {
                let function = self.only_function(set, name.last)?;
                Ok(self.type_of_function(function).into())
            }
            // No object is needed to name a field here.
            Entity::Field { owner, field, bits } => {
                let field = &self.program.types.structs[owner].fields[field as usize];
                let ty = bits.map_or(field.ty, |index| field.bit_fields[index as usize].ty);
                Ok(Declared {
                    is_const: field.modifiers.contains(Modifiers::CONST),
                    ..self.program.types.canonical(ty).into()
                })
            }
            entity => {
                let value = self.value_of(entity, name.last.ident)?;
                Ok(Declared {
                    is_const: self.is_const_variable(value),
                    ..self.program.types.canonical(self.type_of(value)).into()
                })
            }
        }
    }

    fn is_const_variable(&self, value: ExprId) -> bool {
        match self.program[value].kind {
            ExprKind::Local(local) => self.context.body.locals[local].modifiers.contains(Modifiers::CONST),
            ExprKind::Global(global) => {
                let global = &self.program[global];
                let is_in_buffer = matches!(global.kind, GlobalKind::Uniform(_))
                    && !matches!(self.program.types.element_kind(global.ty), Type::Object(_));
                is_in_buffer || global.modifiers.contains(Modifiers::CONST)
            }
            _ => false,
        }
    }

    fn type_of_function(&mut self, id: FunctionId) -> TypeId {
        let function = &self.program[id];
        let parameters = function.parameters.iter().zip(&function.locals);
        let parameters = parameters.map(|(parameter, local)| (parameter.direction, local.ty)).collect();
        self.function_type(function.result, parameters)
    }

    /// `result(parameters)`
    pub(super) fn written_function_type(
        &mut self,
        result: TypeId,
        parameters: &[ast::Parameter<'a>],
        span: Span,
    ) -> Checked<Declared> {
        self.require_returnable(result, span)?;
        let parameters = check_all(parameters, |written| {
            self.parameter(written).map(|(parameter, local)| (parameter.direction, local.ty))
        })?;
        Ok(self.function_type(result, parameters).into())
    }

    fn function_type(&mut self, result: TypeId, mut parameters: Vec<(Direction, TypeId)>) -> TypeId {
        for (_, ty) in &mut parameters {
            *ty = self.program.types.canonical(*ty);
        }
        let result = self.program.types.canonical(result);
        self.program.types.function(Signature { result, parameters })
    }
}
