//! Evaluates expressions at compile time.

pub(crate) mod arithmetic;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::builtins::{Intrinsic, Math};
use crate::hir::{
    BinaryOp, Case, ExprId, ExprKind, GlobalKind, IntrinsicCall, Literal, LocalId, Modifiers, Program, UnaryOp,
};
use crate::types::{Scalar, Shape, Type, TypeId};
use arithmetic::{cast, integer, is_true, label_bits};

/// The numbers of a value, flattened.
pub(crate) type Values = SmallVec<[Literal; 4]>;

/// The work that one evaluation may do, in expressions and numbers. Scalar constants are folded where they are
/// declared, so only large tables come near it.
const FUEL: u64 = 20_000;

/// The most variables that one evaluation follows inside one another. Generated code has long chains of `const`
/// variables that start from a run-time value, and each link would otherwise be traced back to that.
const DEEPEST_VARIABLES: u32 = 128;

/// Answers what is known of expressions before the program runs.
#[derive(Clone, Copy)]
pub(crate) struct Constants<'p> {
    pub program: &'p Program,
    /// The initializers of the `const` locals of the function that the expressions are in.
    pub locals: &'p FxHashMap<LocalId, ExprId>,
}

impl Constants<'_> {
    /// The value of an expression, if it is a constant.
    pub fn value(self, expr: ExprId) -> Option<Values> {
        Evaluator::new(self, true).value(expr)
    }

    /// Whether C++ too takes it for a constant expression: that reads no part of a larger value.
    pub fn is_integral_constant(self, expr: ExprId) -> bool {
        Evaluator::new(self, false).value(expr).is_some()
    }

    /// The value of a constant with one component.
    pub fn scalar(self, expr: ExprId) -> Option<Literal> {
        self.program.types.shape(self.program[expr].ty).filter(|(_, shape)| shape.count() == 1)?;
        Some(self.value(expr)?[0])
    }

    /// The value of a constant integer, `bool` or enumerator.
    pub fn integer(self, expr: ExprId) -> Option<i64> {
        self.program.types.shape(self.program[expr].ty).filter(|(scalar, _)| !scalar.is_float())?;
        self.scalar(expr).map(integer)
    }

    /// The value that a condition always has. One constant operand of `&&` or `||` can settle it.
    pub fn truth(self, condition: ExprId) -> Option<bool> {
        self.truth_given(condition, None)
    }

    /// As [`Self::truth`], where that of one operand is `known`, so that a growing chain is not walked again.
    pub fn truth_given(self, condition: ExprId, known: Option<(ExprId, Option<bool>)>) -> Option<bool> {
        if let Some((_, truth)) = known.filter(|&(operand, _)| operand == condition) {
            return truth;
        }
        let is_bool = self.program.types.get(self.program[condition].ty) == Type::Scalar(Scalar::Bool);
        let (left, right, deciding) = match self.program[condition].kind {
            ExprKind::And(left, right) | ExprKind::Binary(BinaryOp::BitAnd, left, right) if is_bool => {
                (left, right, false)
            }
            ExprKind::Or(left, right) | ExprKind::Binary(BinaryOp::BitOr, left, right) if is_bool => {
                (left, right, true)
            }
            ExprKind::Unary(UnaryOp::Not, operand) if is_bool => return self.truth(operand).map(|value| !value),
            _ => return self.scalar(condition).map(is_true),
        };
        match [right, left].map(|operand| self.truth_given(operand, known)) {
            values if values.contains(&Some(deciding)) => Some(deciding),
            [right, left] => right.and(left),
        }
    }

    /// Whether each value that a selector can have, as a constant or an enum, has a label of its own.
    pub fn covers_every_value(self, selector: ExprId, cases: &[Case]) -> bool {
        let types = &self.program.types;
        let ty = self.program[selector].ty;
        let known = self.integer(selector);
        let possible = match (&known, types.get(ty)) {
            (Some(value), _) => Some(std::slice::from_ref(value)),
            (None, Type::Enum(id)) => types.enums[id].values.as_deref(),
            (None, _) => None,
        };
        possible.zip(types.shape(ty)).is_some_and(|(values, (scalar, _))| {
            let labels: FxHashSet<_> = cases.iter().flat_map(|case| &case.labels).collect();
            values.iter().all(|&value| labels.contains(&Some(label_bits(value, scalar))))
        })
    }
}

struct Evaluator<'p> {
    program: &'p Program,
    locals: &'p FxHashMap<LocalId, ExprId>,
    fuel: u64,
    /// How many variables' initializers the evaluation is inside of.
    depth: u32,
    /// Whether a field, an element or a component of a constant is a constant.
    takes_parts: bool,
}

impl<'p> Evaluator<'p> {
    fn new(Constants { program, locals }: Constants<'p>, takes_parts: bool) -> Self {
        Self { program, locals, fuel: FUEL, depth: 0, takes_parts }
    }

    fn value(&mut self, id: ExprId) -> Option<Values> {
        let program = self.program;
        let expr = &program[id];
        let contents = program.types.contents(expr.ty);
        self.fuel = self.fuel.checked_sub(contents.count().max(1)).filter(|_| contents.objects == 0)?;
        match expr.kind {
            ExprKind::Literal(value) => Some(smallvec![value; contents.numbers as usize]),
            ExprKind::Local(local) => self.variable(*self.locals.get(&local)?),
            ExprKind::Global(global) => {
                let global = &program[global];
                let is_static = matches!(global.kind, GlobalKind::Static | GlobalKind::StaticLocal);
                self.variable(global.init.filter(|_| is_static && global.modifiers.contains(Modifiers::CONST))?)
            }
            ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) if !self.takes_parts => None,
            ExprKind::Field(base, field) => {
                let before = &program.types.fields(self.program[base].ty).get(..field as usize)?;
                let start = before.iter().map(|field| program.types.field_contents(field).numbers).sum();
                self.part(base, start, contents.numbers)
            }
            ExprKind::Index(base, index) => {
                let index = u64::try_from(integer(self.value(index)?[0])).ok()?;
                self.part(base, index.checked_mul(contents.numbers)?, contents.numbers)
            }
            ExprKind::Swizzle(base, ref positions) => {
                let values = self.value(base)?;
                Some(positions.iter().map(|&position| values[usize::from(position)]).collect())
            }
            ExprKind::Unary(op, operand) => {
                let scalar = contents.only_scalar()?;
                Some(self.value(operand)?.into_iter().map(|value| arithmetic::unary(op, value, scalar)).collect())
            }
            ExprKind::Binary(op, left, right) => {
                // Chains lean to the left, so a value that is no constant is found sooner on the right.
                let others = self.value(right)?;
                let scalar = self.scalar_of(left)?;
                self.value(left)?.into_iter().zip(others).map(|(a, b)| arithmetic::binary(op, a, b, scalar)).collect()
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let first = self.value(left)?;
                let is_decided = is_true(first[0]) == matches!(expr.kind, ExprKind::Or(..));
                if is_decided { Some(first) } else { self.value(right) }
            }
            ExprKind::Conditional(condition, yes, no) => {
                let chosen = if is_true(self.value(condition)?[0]) { yes } else { no };
                self.value(chosen)
            }
            ExprKind::Select(condition, yes, no) => {
                let condition = self.value(condition)?;
                let lanes = condition.iter().cycle().zip(self.value(yes)?).zip(self.value(no)?);
                Some(lanes.map(|((&condition, yes), no)| if is_true(condition) { yes } else { no }).collect())
            }
            ExprKind::Convert(operand) => self.convert(operand, expr.ty),
            ExprKind::List(ref items) => self.flatten(items, expr.ty),
            ExprKind::Intrinsic(ref call) => self.intrinsic(call, expr.ty),
            _ => None,
        }
    }

    fn variable(&mut self, initializer: ExprId) -> Option<Values> {
        if self.depth == DEEPEST_VARIABLES {
            return None;
        }
        self.depth += 1;
        let values = self.value(initializer);
        self.depth -= 1;
        values
    }

    fn scalar_of(&self, expr: ExprId) -> Option<Scalar> {
        Some(self.program.types.shape(self.program[expr].ty)?.0)
    }

    fn part(&mut self, whole: ExprId, start: u64, length: u64) -> Option<Values> {
        self.value(whole)?.get(start as usize..start.checked_add(length)? as usize).map(Values::from)
    }

    fn convert(&mut self, operand: ExprId, to: TypeId) -> Option<Values> {
        let types = &self.program.types;
        let Some(((from, source), (scalar, target))) = types.shape(self.program[operand].ty).zip(types.shape(to))
        else {
            return self.flatten(&[operand], to);
        };
        let values = self.value(operand)?;
        let position = |index: u32| match (source, target) {
            _ if source.count() == 1 => 0,
            (Shape::Matrix(_, stride), Shape::Matrix(_, width)) => index / width * stride + index % width,
            _ => index,
        };
        Some((0..target.count()).map(|index| cast(values[position(index) as usize], from, scalar)).collect())
    }

    /// Fills a `ty` with the numbers of `items`, which are repeated if they are too few.
    fn flatten(&mut self, items: &[ExprId], ty: TypeId) -> Option<Values> {
        let mut numbers = SmallVec::<[(Literal, Scalar); 4]>::new();
        for &item in items {
            let values = self.value(item)?;
            numbers.extend(values.into_iter().zip(self.elements(self.program[item].ty)?));
        }
        let pairs = numbers.iter().cycle().zip(self.elements(ty)?);
        Some(pairs.map(|(&(value, from), to)| cast(value, from, to)).collect())
    }

    /// The element of each number in a type. Bit-fields are left to code generation.
    fn elements(&self, ty: TypeId) -> Option<SmallVec<[Scalar; 16]>> {
        if let Some((scalar, shape)) = self.program.types.shape(ty) {
            return Some(smallvec![scalar; shape.count() as usize]);
        }
        let mut elements = SmallVec::new();
        if let Type::Array(element, length) = self.program.types.get(ty) {
            elements.extend(self.elements(element)?.repeat(length? as usize));
        }
        for field in self.program.types.fields(ty) {
            if self.program.types.field_contents(field).numbers > 0 {
                elements.extend(self.elements(field.ty).filter(|_| field.bit_fields.is_empty())?);
            }
        }
        Some(elements)
    }

    fn intrinsic(&mut self, call: &IntrinsicCall, ty: TypeId) -> Option<Values> {
        let (scalar, shape) = self.program.types.shape(ty)?;
        let Intrinsic::Math(function) = call.intrinsic else { return None };
        let arguments = call.arguments.iter().map(|argument| {
            // DXC folds only these, and the other functions only of literals.
            let folds = match function {
                Math::Min | Math::Max => true,
                Math::BitCast => scalar == Scalar::U32,
                _ => scalar.is_literal() && self.program.types.is_same_type(argument.ty, ty),
            };
            folds.then(|| self.value(argument.value)).flatten()
        });
        let arguments: SmallVec<[Values; 3]> = arguments.collect::<Option<_>>()?;
        let lane = |index: usize| arguments.iter().map(|values| values[index]).collect::<Values>();
        (0..shape.count() as usize).map(|index| arithmetic::math(function, &lane(index), scalar)).collect()
    }
}
