//! Calls. A function's body is emitted in place of each call, with its parameters bound to places.
//!
//! HLSL copies arguments in and out. A parameter is bound to the argument's own place only where no
//! program could tell the difference.

use std::rc::Rc;

use hlsl::Span;
use hlsl::hir::{Direction, Expr, ExprId, ExprKind, FunctionId, IntrinsicCall, LocalId, Modifiers};
use hlsl::interface::{Site, is_host_data, write_to_host_data};
use smallvec::SmallVec;

use super::convert::is_same_value;
use super::effects::Effects;
use super::error::{Error, Result};
use super::frame::{Frame, Watched};
use super::function_builder::FunctionBuilder;
use super::intrinsics::call::Call;
use super::limits::{DEEPEST_CALLS, MOST_CALLS, too_many_nested_calls};
use super::place::{Place, Root, Rvalue};
use super::record::{is_thread_record, may_overlap};
use super::syntax::{Named, is_in_local, may_write, root};
use super::value::component_count;
use super::{intrinsics, stages};

impl<'a> FunctionBuilder<'a> {
    pub fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("statements and locals are in functions")
    }

    pub fn local(&mut self, local: LocalId) -> Place<'a> {
        let frame = self.frame();
        let index = local.0 as usize;
        let bound = frame.locals[index].clone();
        let function = frame.function;
        bound.unwrap_or_else(|| {
            let ty = self.program[function].locals[index].ty;
            Place::of(self.unset(ty), ty)
        })
    }

    pub fn call(
        &mut self,
        id: FunctionId,
        this: Option<ExprId>,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<Rvalue<'a>> {
        let program = self.program;
        let live = self.slots.len();
        let function = &program[id];
        let effects = self.effects.of_function(id);
        let this = this.map(|this| self.receiver(this, id, span)).transpose()?;
        let order = evaluation_order(arguments.len(), |i| {
            let is_copied = || self.types.is_aggregate(program[arguments[i]].ty) && !is_in_local(program, arguments[i]);
            function.parameters[i].direction != Direction::In || is_copied()
        });
        let last_write = order.iter().rposition(|&i| may_write(program, arguments[i]));

        let mut places = vec![None; arguments.len()];
        for (turn, &i) in order.iter().enumerate() {
            let argument = arguments[i];
            let ty = program[arguments[i]].ty;
            places[i] = Some(match function.parameters[i].direction {
                Direction::In if effects.pinned.contains(&LocalId(i as u32)) => self.place(argument)?,
                Direction::In if self.types.is_aggregate(ty) && last_write.is_none_or(|last| last <= turn) => {
                    self.place(argument)?
                }
                Direction::In => Place::of(self.value(argument)?, ty),
                _ if matches!(program[argument].kind, ExprKind::Temporary(_)) => {
                    let value = self.place(argument)?;
                    self.new_copy(&value)?
                }
                _ => self.place(output_place(program, argument))?,
            });
        }
        let mut places: Vec<Place> = places.into_iter().flatten().collect();

        let outer_copies = self.pending_copies.len();
        let originals = places.clone();
        for (i, (place, parameter)) in places.iter_mut().zip(&function.parameters).enumerate() {
            let ty = function.locals[i].ty;
            let is_in = parameter.direction == Direction::In;
            // What else the callee can write to, or for an output also read, while it runs.
            let rivals = originals.iter().zip(&function.parameters).enumerate();
            let rivals = rivals
                .filter(|(j, (_, other))| *j != i && other.direction != Direction::In)
                .map(|(_, (rival, _))| rival);
            let rivals = rivals.chain(this.as_ref().filter(|_| !is_in || effects.writes(Named::This)));
            let stays = needs_no_copy(place, LocalId(i as u32), is_in, &effects, rivals);
            let argument_ty = program[output_place(program, arguments[i])].ty;
            match parameter.direction {
                Direction::In if !stays => *place = Place::of(self.read(place)?, ty),
                Direction::Out | Direction::InOut
                    if !stays || !is_same_value(self.types, argument_ty, ty) || place.bits.is_some() =>
                {
                    *place = self.copy_in(place.clone(), argument_ty, ty, parameter.direction)?;
                }
                _ => {}
            }
        }

        self.locate(span);
        let result = if self.rules.stays_a_call(id) {
            stages::call(self, id, this, places)?
        } else {
            self.inline(id, this, places, span)?
        };
        self.copy_out(outer_copies)?;
        self.slots.release(live);
        Ok(result)
    }

    /// The object of a method call. It is passed by reference, unless it is a temporary that the method writes.
    fn receiver(&mut self, id: ExprId, method: FunctionId, span: Span) -> Result<Place<'a>> {
        let mut place = self.place(id)?;
        if !self.types.is_aggregate(place.ty) {
            place = self.buffer_contents(&place)?;
        }
        if !place.is_read_only() || !self.effects.of_function(method).writes(Named::This) {
            return Ok(place);
        }
        let is_own_object = matches!(root(self.program, id), Some((Named::This, _)));
        let called_at = if is_own_object { place.called_at } else { is_host_data(self.program, id).then_some(span) };
        match called_at {
            None => self.new_copy(&place),
            Some(call) if self.rules.stays_a_call(method) => Err(write_to_host_data(call, None).into()),
            // The write is refused when it is emitted, since a constant argument may turn it off.
            Some(_) => Ok(Place { called_at, ..place }),
        }
    }

    /// Emits a function's body here. An `in` argument is copied if the function writes to it.
    pub fn inline(
        &mut self,
        id: FunctionId,
        this: Option<Place<'a>>,
        arguments: Vec<Place<'a>>,
        call: Span,
    ) -> Result<Rvalue<'a>> {
        let function = &self.program[id];
        let body = self.rules.body_to_inline(id, call).map_err(|error| self.with_callers(*error))?;
        if !self.being_inlined.insert(id) {
            return Err(self.rules.recursive_call(id, call).into());
        }
        if self.frames.len() >= DEEPEST_CALLS {
            return Err(Error::unplaced(too_many_nested_calls()));
        }
        if self.shared.locations.scope_count() >= MOST_CALLS {
            return Err(Error::unplaced(format!("inlining exceeds the limit of {MOST_CALLS} calls in one shader")));
        }
        let effects = self.effects.of_function(id);
        let live = self.slots.len();
        let caller = self.enter_scope(id, call);
        if let Some(excess) = self.effects.excess() {
            return Err(excess.into());
        }
        let mut locals = vec![None; function.locals.len()];
        self.frames.push(Frame {
            function: id,
            effects: effects.clone(),
            this,
            locals: vec![],
            breakables: vec![],
            returns: vec![],
            watched: Watched::default(),
        });
        for (i, (mut place, parameter)) in arguments.into_iter().zip(&function.parameters).enumerate() {
            let declared = &function.locals[i];
            let is_precise = declared.modifiers.contains(Modifiers::PRECISE);
            let needs_variable =
                effects.writes(Named::Local(LocalId(i as u32))) || is_precise || self.has_precise_fields(declared.ty);

            if parameter.direction == Direction::In && needs_variable {
                let variable = Place { is_precise, ..self.new_variable(declared.ty)? };
                self.copy(&variable, &place)?;
                place = variable;
            }
            place.is_precise |= is_precise;
            locals[i] = Some(place);
        }
        for local in &effects.shared_by_cases {
            locals[local.0 as usize] = Some(self.new_variable(function.locals[local.0 as usize].ty)?);
        }
        self.frame().locals = locals;
        (0..function.parameters.len() as u32).for_each(|i| self.watch(LocalId(i)));

        self.statement(body)?;
        let last = self.leave().map(|edge| (edge, self.uninitialized(function.result)));
        let mut returns = std::mem::take(&mut self.frame().returns);
        returns.extend(last);
        let mut result = self.join_values(returns, function.result, live)?;
        if function.modifiers.contains(Modifiers::PRECISE) {
            let b = self.b;
            let parts = self.all_parts(&Place::of(result, function.result))?;
            result = self.assemble(function.result, &mut parts.into_iter().map(|part| b.precise(part)));
        }
        self.frames.pop();
        self.being_inlined.remove(&id);
        self.leave_scope(caller);
        Ok(result)
    }

    pub fn intrinsic(&mut self, call: &IntrinsicCall, expr: &Expr) -> Result<Place<'a>> {
        let live = self.slots.len();
        let this = call.this.map(|this| self.place(this)).transpose()?;
        let mut arguments = vec![None; call.arguments.len()];
        let outer_copies = self.pending_copies.len();
        for i in evaluation_order(arguments.len(), |i| call.arguments[i].direction != Direction::In) {
            let argument = call.arguments[i];
            arguments[i] = Some(match argument.direction {
                Direction::In if call.intrinsic.takes_input_in_place() && self.types.is_aggregate(argument.ty) => {
                    self.place(argument.value)?
                }
                Direction::In => Place::of(self.value(argument.value)?, argument.ty),
                Direction::Place => self.place(argument.value)?,
                direction => {
                    let target = output_place(self.program, argument.value);
                    let place = self.place(target)?;
                    self.copy_in(place, self.program[target].ty, argument.ty, direction)?
                }
            });
        }
        let arguments = arguments.into_iter().flatten().collect();
        self.locate(expr.span);
        let site = Site {
            shader: self.shader.as_ref().map(|shader| shader.function),
            function: self.frames.last().map(|frame| frame.function),
        };
        self.rules.check_intrinsic(site, call, expr).map_err(|error| self.with_callers(*error))?;
        let result = intrinsics::call(
            self,
            &Call { intrinsic: call.intrinsic, this, arguments, result: expr.ty, span: expr.span, hir: call },
        )?;
        self.copy_out(outer_copies)?;
        self.slots.release(live);
        Ok(result)
    }
}

/// Whether a parameter can be bound to its argument's own place, with no program able to tell that from a copy.
fn needs_no_copy<'p, 'a: 'p>(
    place: &Place<'a>,
    parameter: LocalId,
    is_in: bool,
    callee: &Effects,
    mut rivals: impl Iterator<Item = &'p Place<'a>>,
) -> bool {
    match &place.root {
        Root::Variable(variable) if !variable.is_shared() => {
            let is_named = |global| if is_in { callee.writes(Named::Global(global)) } else { callee.names(global) };
            let is_rival = |rival: &Place| rival.variable().is_some_and(|other| Rc::ptr_eq(other, variable));
            // The callee would see a change through the other name sooner, or later, than it does with a copy.
            let mut has_alias = || variable.global.is_some_and(is_named) || rivals.any(is_rival);
            place.is_frozen || !has_alias()
        }
        // Another thread or a store through another handle could change anything else during the call.
        _ if is_in => place.is_read_only(),
        // An atomic operation must act on the argument itself.
        _ if callee.pinned.contains(&parameter) => true,
        _ if is_thread_record(place) => !rivals.any(|rival| may_overlap(place, rival)),
        Root::Storage(storage) => storage.is_passed_by_reference(&place.path),
        _ => false,
    }
}

/// The positions of a call's arguments in the order in which DXC evaluates them: first those that it copies to
/// temporaries, from the left, and then the others, from the right.
fn evaluation_order(count: usize, is_copied: impl Fn(usize) -> bool) -> SmallVec<[usize; 8]> {
    let mut order: SmallVec<_> = (0..count).filter(|&i| is_copied(i)).collect();
    order.extend((0..count).rev().filter(|&i| !is_copied(i)));
    order
}

/// The place that an `out` argument writes to, under any casts that change its elements.
fn output_place(program: &hlsl::hir::Program, argument: ExprId) -> ExprId {
    let count = |id: ExprId| component_count(&program.types, program[id].ty);
    match program[argument].kind {
        ExprKind::Convert(inner) if count(inner) == count(argument) => output_place(program, inner),
        _ => argument,
    }
}
