//! Expressions.

use hlsl::hir::{BinaryOp, BranchHint, ExprId, ExprKind, UnaryOp};
use hlsl::types::{Scalar, Type, TypeId};

use super::error::{Error, Result};
use super::function_builder::FunctionBuilder;
use super::place::{Place, Root, Rvalue};
use super::syntax::is_cheap;
use super::value::{Index, Parts, component_count};
use super::variable::MOST_COMPONENTS_IN_SLOTS;
use crate::ffi::Value;

impl<'a> FunctionBuilder<'a> {
    /// The value of an expression, unaffected by what runs later.
    pub fn value(&mut self, id: ExprId) -> Result<Rvalue<'a>> {
        if !self.types.is_aggregate(self.program[id].ty) {
            return Ok(Rvalue::Parts(self.parts(id)?));
        }
        let place = self.place(id)?;
        self.read(&place)
    }

    pub fn scalar(&mut self, id: ExprId) -> Result<Value<'a>> {
        Ok(self.parts(id)?[0])
    }

    /// The components of a numeric expression, or the parts of an object.
    pub fn parts(&mut self, id: ExprId) -> Result<Parts<'a>> {
        self.nested(self.program[id].span, |cx| cx.compute(id))
    }

    fn compute(&mut self, id: ExprId) -> Result<Parts<'a>> {
        let b = self.b;
        let expr = &self.program[id];
        Ok(match expr.kind {
            ExprKind::Literal(literal) => {
                let shape = self.shape_of(expr.ty);
                Parts::from_elem(b.literal(shape.scalar, literal), shape.count() as usize)
            }
            ExprKind::Unary(op, operand) => {
                let scalar = self.scalar_of(expr.ty);
                let values = self.parts(operand)?;
                self.each(expr.ty, &[&values], |x| {
                    if op == UnaryOp::Negate { b.negate(scalar, x[0]) } else { b.complement(x[0]) }
                })
            }
            ExprKind::Binary(op, left, right) => {
                let values = self.parts(left)?;
                let others = self.parts(right)?;
                self.combine(op, (&values, self.program[left].ty), (&others, self.program[right].ty))
            }
            ExprKind::And(left, right) => Parts::from_elem(self.short_circuit(left, right, true)?, 1),
            ExprKind::Or(left, right) => Parts::from_elem(self.short_circuit(left, right, false)?, 1),
            _ => {
                let place = self.place(id)?;
                self.load(&place)?
            }
        })
    }

    /// Evaluates an expression without loading the place that it may be.
    pub fn place(&mut self, id: ExprId) -> Result<Place<'a>> {
        self.nested(self.program[id].span, |cx| cx.evaluate(id))
    }

    fn evaluate(&mut self, id: ExprId) -> Result<Place<'a>> {
        let expr = &self.program[id];
        self.count_expression()?;
        let value = match expr.kind {
            ExprKind::Local(local) => return Ok(self.local(local)),
            ExprKind::Global(global) => return self.global(global, expr.span),
            ExprKind::This => return Ok(self.frame().this.clone().expect("`this` is used only in methods")),
            ExprKind::Field(base, field) => return self.struct_place(base).and_then(|base| self.field(base, field)),
            ExprKind::BitField { base, field, index } => {
                let base = self.struct_place(base)?;
                let bits = Some(self.types.fields(base.ty)[field as usize].bit_fields[index as usize]);
                return Ok(Place { bits, ..self.field(base, field)? });
            }
            ExprKind::Index(base, index) => return self.index(base, index, expr.ty),
            ExprKind::Swizzle(base, ref positions) => {
                let base = self.lanes_place(base)?;
                let shape = self.shape_of(base.ty);
                return Ok(base.swizzle(shape, positions.iter().map(|&position| position.into())));
            }
            ExprKind::Assign(target, source) => return self.assign(target, source),
            ExprKind::CompoundAssign { op, target, value, operand } => {
                let others = self.parts(value)?;
                let place = self.place(target)?;
                let ty = self.program[target].ty;
                let old = self.load(&place)?;
                let old = self.convert_parts(&old, ty, operand);
                let new = self.combine(op, (&old, operand), (&others, self.program[value].ty));
                let new = self.convert_parts(&new, operand, ty);
                return self.stored(place, new, ty);
            }
            ExprKind::Step { target, increments, is_prefix } => {
                let place = self.place(target)?;
                let scalar = self.scalar_of(expr.ty);
                let old = self.load(&place)?;
                let new = self.each(expr.ty, &[&old], |x| self.b.step(scalar, x[0], increments));
                let place = self.stored(place, new, expr.ty)?;
                if is_prefix {
                    return Ok(place);
                }
                Rvalue::Parts(old)
            }
            ExprKind::Comma(first, second) => return self.place(first).and_then(|_| self.place(second)),
            ExprKind::Convert(operand) => {
                let place = self.place(operand)?;
                return self.convert(place, self.program[operand].ty, expr.ty);
            }
            ExprKind::Intrinsic(ref call) => return self.intrinsic(call, expr),
            ExprKind::Call { function, this, ref arguments } => self.call(function, this, arguments, expr.span)?,
            ExprKind::List(ref items) => self.list(items, expr.ty)?,
            ExprKind::Temporary(operand) => self.list(&[operand], expr.ty)?,
            ExprKind::Conditional(condition, yes, no) => self.conditional(condition, [yes, no], expr.ty)?,
            ExprKind::Select(condition, yes, no) => {
                let condition = self.parts(condition)?;
                self.select(&condition, [yes, no], expr.ty)?
            }
            ExprKind::Literal(_)
            | ExprKind::Unary(..)
            | ExprKind::Binary(..)
            | ExprKind::And(..)
            | ExprKind::Or(..) => Rvalue::Parts(self.parts(id)?),
            ExprKind::String(_) => Rvalue::void(),
            ExprKind::Error => return Err(Error::unplaced("this expression cannot be compiled")),
        };
        Ok(Place::of(value, expr.ty))
    }

    /// A struct, or the contents of a `ConstantBuffer<T>`.
    fn struct_place(&mut self, id: ExprId) -> Result<Place<'a>> {
        let place = self.place(id)?;
        if matches!(self.types.get(place.ty), Type::Object(_)) { self.buffer_contents(&place) } else { Ok(place) }
    }

    /// A numeric place whose components can be picked.
    fn lanes_place(&mut self, id: ExprId) -> Result<Place<'a>> {
        let place = self.place(id)?;
        if place.bits.is_some() { Ok(Place::of(self.read(&place)?, self.program[id].ty)) } else { Ok(place) }
    }

    fn index(&mut self, base: ExprId, index: ExprId, ty: TypeId) -> Result<Place<'a>> {
        // As in DXC, an index is evaluated before its array, but after its vector or matrix.
        if matches!(self.types.get(self.program[base].ty), Type::Array(..)) {
            let position = self.position(index)?;
            let array = self.place(base)?;
            return self.element(array, position);
        }
        let mut place = self.lanes_place(base)?;
        let position = self.position(index)?;
        let is_value = matches!(place.root, Root::Value(_)) && place.lanes.is_empty();
        if is_value && position.dynamic.is_some() && self.shape_of(place.ty).count() > MOST_COMPONENTS_IN_SLOTS {
            place = self.new_copy(&place)?.frozen();
        }
        let runs = match self.types.get(self.program[base].ty) {
            Type::Matrix { rows, columns, .. } => (rows, columns),
            _ => (self.shape_of(self.program[base].ty).count(), 1),
        };
        if position.as_fixed().is_some_and(|fixed| fixed >= runs.0) {
            return Ok(self.past_the_end(&place, ty, self.program[index].span));
        }
        let shape = self.shape_of(place.ty);
        Ok(place.run(self.b, shape, runs, position))
    }

    fn position(&mut self, index: ExprId) -> Result<Index<'a>> {
        let position = self.scalar(index)?;
        Ok(self.b.convert(position, self.scalar_of(self.program[index].ty), Scalar::U32).into())
    }

    /// As in DXC, a scalar or vector is evaluated before its target, but a matrix, struct or array after it.
    fn assign(&mut self, target: ExprId, source: ExprId) -> Result<Place<'a>> {
        let ty = self.program[target].ty;
        if matches!(self.types.get(ty), Type::Matrix { .. }) {
            let place = self.place(target)?;
            let values = self.parts(source)?;
            return self.stored(place, values, ty);
        }
        if !self.types.is_aggregate(ty) {
            let values = self.parts(source)?;
            let place = self.place(target)?;
            return self.stored(place, values, ty);
        }
        if let ExprKind::Convert(whole) = self.program[target].kind {
            let whole = self.place(whole)?;
            let source = Place::of(self.value(source)?, ty);
            self.write_start(&whole, &source)?;
            return Ok(source);
        }
        let place = self.place(target)?;
        let source = self.place(source)?;
        self.copy(&place, &source)?;
        Ok(if place.variable().is_some() { place } else { source })
    }

    /// Stores, and gives the assignment's result. Buffers and outputs are not read back for it.
    fn stored(&mut self, place: Place<'a>, values: Parts<'a>, ty: TypeId) -> Result<Place<'a>> {
        self.store(&place, &values)?;
        let is_private = place.variable().is_some_and(|variable| !variable.is_shared());
        Ok(if is_private || place.bits.is_some() { place } else { Place::of(Rvalue::Parts(values), ty) })
    }

    fn combine(
        &self,
        op: BinaryOp,
        (left, ty): (&[Value<'a>], TypeId),
        (right, right_ty): (&[Value<'a>], TypeId),
    ) -> Parts<'a> {
        let scalar = self.scalar_of(ty);
        let right_scalar = self.scalar_of(right_ty);
        self.each(ty, &[left, right], |x| self.b.binary(op, scalar, x[0], self.b.convert(x[1], right_scalar, scalar)))
    }

    /// `&&` if `goes_on` is true, and `||` if it is false.
    fn short_circuit(&mut self, left: ExprId, right: ExprId, goes_on: bool) -> Result<Value<'a>> {
        let b = self.b;
        let first = self.scalar(left)?;
        if !first.is_constant() && is_cheap(self.program, right) {
            let second = self.scalar(right)?;
            return Ok(if goes_on { b.and(first, second) } else { b.or(first, second) });
        }
        let mut arrivals = vec![];
        let live = self.slots.len();
        let decided = self.fork(if goes_on { first } else { b.not(first) }, BranchHint::None);
        arrivals.extend(decided.map(|edge| (edge, Rvalue::scalar(b.bool(!goes_on)))));
        if self.is_reachable {
            let second = self.value(right)?;
            arrivals.extend(self.leave().map(|edge| (edge, second)));
        }
        let ty = self.program[left].ty;
        let joined = self.join_values(arrivals, ty, live)?;
        Ok(self.load(&Place::of(joined, ty))?[0])
    }

    fn conditional(&mut self, condition: ExprId, sides: [ExprId; 2], ty: TypeId) -> Result<Rvalue<'a>> {
        let condition = self.scalar(condition)?;
        if let Some(known) = condition.as_int() {
            return self.value(sides[usize::from(known == 0)]);
        }
        if !self.types.is_aggregate(ty)
            && component_count(self.types, ty) <= 4
            && sides.iter().all(|&side| is_cheap(self.program, side))
        {
            return self.select(&[condition], sides, ty);
        }
        let mut arrivals = vec![];
        let live = self.slots.len();
        let mut other = self.fork(condition, BranchHint::None);
        for side in sides {
            let value = self.value(side)?;
            arrivals.extend(self.leave().map(|edge| (edge, value)));
            self.join(other.take(), live);
        }
        self.join_values(arrivals, ty, live)
    }

    fn select(&mut self, condition: &[Value<'a>], [yes, no]: [ExprId; 2], ty: TypeId) -> Result<Rvalue<'a>> {
        let yes = Place::of(self.value(yes)?, ty);
        let no = Place::of(self.value(no)?, ty);
        let b = self.b;
        let yes = self.all_parts(&yes)?;
        let no = self.all_parts(&no)?;
        if yes.is_empty() {
            return Ok(self.uninitialized(ty));
        }
        let chosen = self.each(ty, &[condition, &yes, &no], |x| b.select(x[0], x[1], x[2]));
        Ok(self.assemble(ty, &mut chosen.into_iter()))
    }
}
