//! Unary, binary, assignment and conditional operators.

use super::{Checked, Checker};
use crate::ast::Infix;
use crate::builtins::common_scalar;
use crate::hir::{BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::types::{Scalar, Shape, Style, Type, TypeId};
use crate::{Diagnostic, Group, Span, Version};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Arithmetic,
    Shift,
    Bitwise,
    Equality,
    Order,
}

fn facts(op: BinaryOp) -> (&'static str, Family) {
    match op {
        BinaryOp::Add => ("+", Family::Arithmetic),
        BinaryOp::Subtract => ("-", Family::Arithmetic),
        BinaryOp::Multiply => ("*", Family::Arithmetic),
        BinaryOp::Divide => ("/", Family::Arithmetic),
        BinaryOp::Remainder => ("%", Family::Arithmetic),
        BinaryOp::ShiftLeft => ("<<", Family::Shift),
        BinaryOp::ShiftRight => (">>", Family::Shift),
        BinaryOp::BitAnd => ("&", Family::Bitwise),
        BinaryOp::BitOr => ("|", Family::Bitwise),
        BinaryOp::BitXor => ("^", Family::Bitwise),
        BinaryOp::Equal => ("==", Family::Equality),
        BinaryOp::NotEqual => ("!=", Family::Equality),
        BinaryOp::Less => ("<", Family::Order),
        BinaryOp::LessEqual => ("<=", Family::Order),
        BinaryOp::Greater => (">", Family::Order),
        BinaryOp::GreaterEqual => (">=", Family::Order),
    }
}

impl Checker<'_> {
    /// The element and shape of an operand of the built-in operator `spelling`.
    fn operand(&mut self, expr: ExprId, spelling: &str, span: Span) -> Checked<(Scalar, Shape)> {
        let ty = self.type_of(expr);
        match self.program.types.operand_shape(ty) {
            Some(numeric) if !self.program.types.is_scoped_enum(ty) => Ok(numeric),
            _ => self.fail(span, format!("`{spelling}` does not apply to `{}`", self.type_name(ty))),
        }
    }

    /// `None` is unary plus.
    pub(super) fn unary(&mut self, op: Option<UnaryOp>, operand: ExprId, span: Span) -> Checked<ExprId> {
        let spelling = match op {
            None => "+",
            Some(UnaryOp::Negate) => "-",
            Some(UnaryOp::Not) => "!",
            Some(UnaryOp::BitNot) => "~",
        };
        if let Some(call) = self.overloaded_operator(spelling, operand, &[], span) {
            return call;
        }
        let (scalar, shape) = self.operand(operand, spelling, span)?;
        let ty = match (op, scalar) {
            (Some(UnaryOp::Not), _) => self.program.types.numeric_type(Scalar::Bool, shape),
            (Some(UnaryOp::BitNot), _) if scalar.is_float() => return self.fail(span, "`~` needs integers"),
            (_, Scalar::Bool) => self.program.types.numeric_type(Scalar::I32, shape),
            _ => self.type_of(operand),
        };
        let operand = self.coerce(operand, ty);
        Ok(op.map_or(operand, |op| self.folded(ExprKind::Unary(op, operand), ty, span)))
    }

    pub(super) fn step(&mut self, target: ExprId, increments: bool, is_prefix: bool, span: Span) -> Checked<ExprId> {
        let spelling = if increments { "++" } else { "--" };
        let ty = self.type_of(target);
        let (scalar, _) = self.operand(target, spelling, span)?;
        if scalar == Scalar::Bool || matches!(self.kind(ty), Type::Enum(_)) {
            return self.fail(span, format!("`{spelling}` does not apply to `{}`", self.type_name(ty)));
        }
        self.require_writable(target, span)?;
        Ok(self.node(ExprKind::Step { target, increments, is_prefix }, ty, span))
    }

    pub(super) fn infix(&mut self, op: Infix, left: ExprId, right: ExprId, span: Span) -> Checked<ExprId> {
        let spelling = match op {
            Infix::Binary(op) => facts(op).0,
            Infix::And => "&&",
            Infix::Or => "||",
            Infix::Comma => ",",
        };
        if let Some(call) = self.overloaded_operator(spelling, left, &[right], span) {
            return call;
        }
        match op {
            Infix::Binary(op) => self.binary(op, left, right, span),
            Infix::And | Infix::Or => self.logical(op == Infix::And, spelling, [left, right], span),
            Infix::Comma => {
                let left = self.settled(left);
                Ok(self.node(ExprKind::Comma(left, right), self.type_of(right), span))
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Checked<ExprId> {
        let compares = matches!(facts(op).1, Family::Equality | Family::Order);
        let left_type = self.type_of(left);
        let is_one_enum = left_type == self.type_of(right) && matches!(self.kind(left_type), Type::Enum(_));
        // As in DXC, a scoped enum has only `==` and `!=`.
        let enum_has_operator = facts(op).1 == Family::Equality || !self.program.types.is_scoped_enum(left_type);
        let (ty, shape) = if is_one_enum && enum_has_operator {
            (left_type, Shape::Scalar)
        } else {
            let (mut scalar, shapes) = self.operation(op, left, right, span)?;
            let shape = self.common_shape(shapes, [left, right], span)?;
            // The result of a comparison gives its literals no type, and they must not compute in 64 bits at run time.
            let is_constant = |operand| self.constants().value(operand).is_some();
            if compares && scalar.is_literal() && ![left, right].into_iter().all(is_constant) {
                scalar =
                    common_scalar(self.working_scalar(left, Scalar::Bool), self.working_scalar(right, Scalar::Bool));
            }
            (self.program.types.numeric_type(scalar, shape), shape)
        };
        let [left, right] = [left, right].map(|it| if compares { self.lint_compared(it, ty) } else { it });
        let left = self.convert(left, ty)?;
        let right = self.convert_unless_shift(facts(op).1, right, ty)?;
        let result = if compares { self.program.types.numeric_type(Scalar::Bool, shape) } else { ty };
        let value = self.folded(ExprKind::Binary(op, left, right), result, span);
        if !compares && self.numeric(ty).is_some_and(|(scalar, _)| scalar == Scalar::Bool) {
            // `&`, `|` and `^` of bools give an `int`.
            let integer = self.program.types.numeric_type(Scalar::I32, shape);
            return Ok(self.coerce(value, integer));
        }
        Ok(value)
    }

    /// The element that an operator computes in, and the shapes of its operands.
    fn operation(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Checked<(Scalar, [Shape; 2])> {
        let (spelling, family) = facts(op);
        let (a, left_shape) = self.operand(left, spelling, span)?;
        let (b, right_shape) = self.operand(right, spelling, span)?;
        let has_float = a.is_float() || b.is_float();
        if has_float && matches!(family, Family::Shift | Family::Bitwise) {
            return self.fail(span, format!("`{spelling}` needs integers"));
        }
        let scalar = match (family, a, b) {
            (Family::Shift, Scalar::LiteralInt, _) if b != a => {
                self.warn(
                    Group::AmbigLitShift,
                    span,
                    "the type of this shift is not clear; give the literal a suffix or a cast",
                );
                if b == Scalar::U32 { b } else { Scalar::I32 }
            }
            (Family::Shift, Scalar::Bool, _) | (Family::Arithmetic | Family::Order, Scalar::Bool, Scalar::Bool) => {
                Scalar::I32
            }
            (Family::Shift, ..) => a,
            _ => common_scalar(a, b),
        };
        match (op, scalar) {
            (BinaryOp::Divide | BinaryOp::Remainder, Scalar::Min12Int | Scalar::Min16Int)
                if !self.options.native_16_bit_types =>
            {
                self.fail(span, "signed integers of minimum precision cannot be divided; cast them to `int`")
            }
            (BinaryOp::Remainder, Scalar::F64) => self.fail(span, "`%` does not apply to `double`; cast it to `float`"),
            _ => Ok((scalar, [left_shape, right_shape])),
        }
    }

    fn common_shape(&mut self, [a, b]: [Shape; 2], operands: [ExprId; 2], span: Span) -> Checked<Shape> {
        a.common(b).map_or_else(
            || {
                let [left, right] = operands.map(|operand| self.type_name(self.type_of(operand)));
                self.fail(span, format!("the sizes of `{left}` and `{right}` do not match"))
            },
            Ok,
        )
    }

    fn logical(&mut self, is_and: bool, spelling: &str, operands: [ExprId; 2], span: Span) -> Checked<ExprId> {
        let shapes = [self.operand(operands[0], spelling, span)?.1, self.operand(operands[1], spelling, span)?.1];
        let short_circuits = self.options.version >= Version::V2021;
        if short_circuits && shapes != [Shape::Scalar; 2] {
            let error = Diagnostic::error(span, format!("`{spelling}` takes only scalars from HLSL 2021 on"));
            let function = if is_and { "and" } else { "or" };
            return self.fail_with(error.with_note(format!("for vectors and matrices, use `{function}(a, b)`")));
        }
        let shape = self.common_shape(shapes, operands, span)?;
        let ty = self.program.types.numeric_type(Scalar::Bool, shape);
        let left = self.convert(operands[0], ty)?;
        let right = self.convert(operands[1], ty)?;
        let kind = match (short_circuits, is_and) {
            (true, true) => ExprKind::And(left, right),
            (true, false) => ExprKind::Or(left, right),
            (false, true) => ExprKind::Binary(BinaryOp::BitAnd, left, right),
            (false, false) => ExprKind::Binary(BinaryOp::BitOr, left, right),
        };
        Ok(self.node(kind, ty, span))
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        self.require_writable(if op.is_none() { self.places().under_shortening_cast(target) } else { target }, span)?;
        let ty = self.type_of(target);
        let Some(op) = op else {
            if !self.can_convert(self.type_of(value), ty, Style::Implicit) {
                return self.cannot_convert(self.type_of(value), ty, span);
            }
            let value = self.convert(value, ty)?;
            return Ok(self.node(ExprKind::Assign(target, value), ty, span));
        };
        let (scalar, [shape, _]) = self.operation(op, target, value, span)?;
        let (spelling, family) = facts(op);
        if family != Family::Bitwise && self.numeric(ty).is_some_and(|(element, _)| element == Scalar::Bool) {
            return self.fail(span, format!("`{spelling}=` does not apply to `{}`", self.type_name(ty)));
        }
        let operand = self.program.types.numeric_type(scalar, shape);
        let value = self.convert_unless_shift(family, value, operand)?;
        self.warn_of_narrowing(value, ty);
        Ok(self.node(ExprKind::CompoundAssign { op, target, value, operand }, ty, span))
    }

    /// The count of a shift may have any width without a warning.
    fn convert_unless_shift(&mut self, family: Family, value: ExprId, ty: TypeId) -> Checked<ExprId> {
        match family == Family::Shift && self.can_convert(self.type_of(value), ty, Style::Implicit) {
            true => Ok(self.coerce(value, ty)),
            false => self.convert(value, ty),
        }
    }

    pub(super) fn conditional(&mut self, condition: ExprId, yes: ExprId, no: ExprId, span: Span) -> Checked<ExprId> {
        let (_, tested) = self.operand(condition, "?:", span)?;
        let short_circuits = self.options.version >= Version::V2021;
        if short_circuits && tested != Shape::Scalar {
            let error = Diagnostic::error(span, "the condition of `?:` must be a scalar from HLSL 2021 on");
            return self.fail_with(error.with_note("for vectors and matrices, use `select(condition, a, b)`"));
        }
        let ty = self.conditional_type(tested, [yes, no], span)?;
        let boolean =
            self.program.types.numeric_type(Scalar::Bool, if tested.count() == 1 { Shape::Scalar } else { tested });
        let condition = self.coerce(condition, boolean);
        let yes = self.convert(yes, ty)?;
        let no = self.convert(no, ty)?;
        let kind = if short_circuits { ExprKind::Conditional } else { ExprKind::Select };
        Ok(self.node(kind(condition, yes, no), ty, span))
    }

    fn conditional_type(&mut self, tested: Shape, sides: [ExprId; 2], span: Span) -> Checked<TypeId> {
        let [first, second] = sides.map(|side| self.type_of(side));
        if matches!(self.kind(first), Type::Object(_) | Type::Enum(_))
            && self.program.types.is_same_type(first, second)
            && tested.count() == 1
        {
            return Ok(first);
        }
        let (Some((a, left)), Some((b, right))) =
            (self.program.types.operand_shape(first), self.program.types.operand_shape(second))
        else {
            let first = self.type_name(first);
            let second = self.type_name(second);
            let error = Diagnostic::error(span, format!("`?:` cannot choose between `{first}` and `{second}`"));
            return self.fail_with(
                error.with_note("it takes numbers, or two objects of one type; for structs and arrays use `if`"),
            );
        };
        let sizes = match self.common_shape([left, right], sides, span)? {
            shape if shape.count() == 1 => tested.sizes(),
            shape if tested.count() == 1 || tested.sizes() == shape.sizes() => shape.sizes(),
            _ => return self.fail(span, "the condition of `?:` must have one component, or as many as its result"),
        };
        let shape = match sizes {
            (1, 1) => Shape::Scalar,
            (1, length) => Shape::Vector(length),
            (rows, columns) => Shape::Matrix(rows, columns),
        };
        Ok(self.program.types.numeric_type(common_scalar(a, b), shape))
    }
}
