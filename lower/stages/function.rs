//! The functions of a library that stay functions, and the calls of them.
//!
//! As in DXC, numbers and vectors are passed by value. Structs, arrays, resources and outputs are passed by address, after
//! the addresses of an aggregate result and of `this`. Unlike in DXC, a matrix's value is one vector.

use std::collections::{BTreeSet, VecDeque};

use hlsl::hir::{Direction, FunctionId};
use hlsl::types::{Type, TypeId, Types};
use rustc_hash::FxHashMap;

use super::attributes::Attributes;
use super::entry::parameters;
use super::{Codegen, Result, fail, mangle};
use crate::ffi::{self, Attribute, Function, Linkage, Value};
use crate::lower::place::Place;
use crate::lower::record::{Form, Record};
use crate::lower::value::{Parts, Rvalue, holds_objects, is_aggregate};
use crate::lower::vector::is_long;

/// The functions that calls can name.
#[derive(Default)]
pub struct Declared<'a> {
    functions: FxHashMap<FunctionId, Function<'a>>,
    /// Those whose bodies are still to be emitted.
    pub pending: VecDeque<(FunctionId, Function<'a>)>,
}

/// One parameter of a function in the module.
#[derive(Clone, Copy)]
struct Passed {
    ty: TypeId,
    direction: Direction,
    is_address: bool,
}

/// Whether the first parameter is the result, and all parameters.
fn convention(cx: &Codegen, id: FunctionId) -> (bool, Vec<Passed>) {
    let function = &cx.program[id];
    let is_in_memory = |ty| is_aggregate(cx.types, ty) || holds_objects(cx.types, ty);
    let result = is_in_memory(function.result).then_some((function.result, Direction::Out));
    let this = function.this.map(|this| (this, Direction::InOut));
    let all = result.into_iter().chain(this).chain(parameters(cx, id).into_iter().map(|it| (it.ty, it.direction)));
    let passed =
        all.map(|(ty, direction)| Passed { ty, direction, is_address: direction != Direction::In || is_in_memory(ty) });
    (result.is_some(), passed.collect())
}

/// Whether the function's parameters and result are plain data, or in a library for the linker alone also resources.
pub fn has_convention(cx: &Codegen, id: FunctionId) -> bool {
    convention(cx, id).1.iter().all(|passed| can_be_passed(cx, passed.ty) && passed.direction != Direction::Place)
}

fn can_be_passed(cx: &Codegen, ty: TypeId) -> bool {
    match cx.types.get(ty) {
        Type::Object(object) => cx.model.is_offline() && object.kind.class().is_some(),
        Type::Array(element, length) => {
            can_be_passed(cx, element) && (length.is_some() || !holds_objects(cx.types, ty))
        }
        _ => cx.types.fields(ty).iter().all(|field| can_be_passed(cx, field.ty)),
    }
}

pub fn has_long_vector(cx: &Codegen, ty: TypeId) -> bool {
    let ty = cx.types.without_arrays(ty);
    is_long(cx.types.get(ty)) || cx.types.fields(ty).iter().any(|it| has_long_vector(cx, it.ty))
}

fn value_type<'a>(cx: &Codegen<'a>, ty: TypeId) -> ffi::Type<'a> {
    match (cx.types.get(ty), cx.types.numeric(ty)) {
        (Type::Vector(..) | Type::Matrix { .. }, Some((scalar, count))) => cx.b.ty(scalar).vector(count),
        (_, Some((scalar, _))) => cx.b.ty(scalar),
        _ => cx.b.context.void(),
    }
}

fn join<'a>(cx: &Codegen<'a>, ty: TypeId, parts: &[Value<'a>]) -> Value<'a> {
    if value_type(cx, ty).is_vector() {
        cx.as_vector(ty, parts).unwrap_or_else(|| cx.b.llvm.vector(parts))
    } else {
        parts[0]
    }
}

fn split<'a>(cx: &Codegen<'a>, value: Value<'a>) -> Rvalue<'a> {
    Rvalue::Parts(if value.ty().is_void() { Parts::new() } else { cx.b.llvm.lanes(value).into() })
}

pub fn declare<'a>(cx: &mut Codegen<'a>, id: FunctionId, name: &str, linkage: Linkage) -> Result<Function<'a>> {
    let declared = &cx.program[id];
    if !has_convention(cx, id) {
        let name = cx.name(declared.name);
        let what = if cx.model.is_offline() { "an object other than a resource" } else { "an object" };
        return fail(declared.span, format!("`{name}` is exported or external, so it cannot take or return {what}"));
    }
    let (_, passed) = convention(cx, id);
    let types: Vec<_> =
        passed.iter().map(|it| if it.is_address { cx.b.context.pointer(0) } else { value_type(cx, it.ty) }).collect();
    let function = cx.module.add_function(name, value_type(cx, declared.result).function(&types), linkage);
    for (index, passed) in (0..).zip(&passed).filter(|(_, passed)| passed.is_address) {
        function.set_pointee(index, cx.record_type(passed.ty));
    }
    // It may hold a wave operation or a barrier.
    function.add_attribute(Attribute::Convergent);
    if Attributes::of(cx, declared).has("noinline") {
        function.add_attribute(Attribute::NoInline);
    }
    Ok(function)
}

/// Declares a function for calls to name. Its body, if it has one, is emitted later.
pub fn add<'a>(cx: &mut Codegen<'a>, id: FunctionId, name: &str, linkage: Linkage) -> Result<Function<'a>> {
    let function = declare(cx, id, name, linkage)?;
    cx.stage.functions.functions.entry(id).or_insert(function);
    cx.stage.functions.pending.extend(cx.program[id].body.as_ref().map(|_| (id, function)));
    Ok(function)
}

/// The functions that `id` calls, directly or not.
pub fn reachable(cx: &mut Codegen, id: FunctionId) -> BTreeSet<FunctionId> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![id]);
    while let Some(caller) = waiting.pop() {
        waiting.extend(cx.effects.of_function(caller).calls.iter().filter(|&&callee| found.insert(callee)));
    }
    found
}

/// Reports the first function that calls itself directly among those that `id` calls.
pub fn report_recursion(cx: &mut Codegen, id: FunctionId) {
    let callees = reachable(cx, id);
    if let Some(recursive) = callees.into_iter().find(|&it| cx.effects.of_function(it).calls.contains(&it)) {
        cx.report(cx.recursion_error(recursive));
    }
}

/// Starts the body of a function that stands for `id`. `is_called` is false for an entry point.
pub fn begin(cx: &mut Codegen, function: Function, id: FunctionId, is_called: bool) -> Result<()> {
    if let Some(mode) = cx.settings.denormals {
        function.add_string_attribute("fp32-denorm-mode", mode);
    }
    let shares_statics =
        is_called || cx.model.is_library() && reachable(cx, id).into_iter().any(|it| stays_a_call(cx, it));
    cx.begin_function(function, &[id], shares_statics)?;
    cx.locate(cx.program[id].span);
    Ok(())
}

/// Places what follows the inlined body of `id`, such as the writing of outputs, at its last statement.
pub fn locate_end(cx: &mut Codegen, id: FunctionId) {
    if let Some(hlsl::hir::StmtKind::Block(statements)) = cx.program[id].body.as_ref().map(|body| &body.kind)
        && let Some(last) = statements.last()
    {
        cx.locate(last.span);
    }
}

/// Emits the body of a function that [`declare`] made.
pub fn define<'a>(cx: &mut Codegen<'a>, function: Function<'a>, id: FunctionId) -> Result<()> {
    begin(cx, function, id, cx.stage.shader.stage.is_none())?;
    let (declared, (has_result_address, passed)) = (&cx.program[id], convention(cx, id));
    let mut places = passed.iter().zip(function.parameters()).map(|(passed, value)| match passed.is_address {
        true => {
            Record { is_read_only: passed.direction == Direction::In, ..Record::new(value, passed.ty, Form::Vectors) }
                .place()
        }
        false => Place::of(split(cx, value), passed.ty),
    });
    let result = has_result_address.then(|| places.next()).flatten();
    let this = declared.this.and_then(|_| places.next());
    let arguments = places.collect();
    let value = cx.inline(id, this, arguments)?;
    if cx.is_reachable {
        locate_end(cx, id);
        let returned = match (result, value) {
            (Some(result), value) => cx.write(&result, value).map(|()| None)?,
            (None, Rvalue::Parts(parts)) if !parts.is_empty() => Some(join(cx, declared.result, &parts)),
            _ => None,
        };
        cx.b.llvm.ret(returned);
    }
    cx.end_function();
    Ok(())
}

/// Whether a call is left for the linker or the driver: in a library, of what is external or `[noinline]`.
pub fn stays_a_call(cx: &mut Codegen, id: FunctionId) -> bool {
    let function = &cx.program[id];
    cx.model.is_library()
        && (function.body.is_none()
            || Attributes::of(cx, function).has("noinline")
                && has_convention(cx, id)
                && !passes_narrow_grid(cx.types, function)
                && !reachable(cx, id).contains(&id))
}

/// Whether a parameter or the result is an array of arrays of minimum precision. No caller can make one: variables
/// have one dimension, and the address of such numbers cannot be cast.
fn passes_narrow_grid(types: &Types, function: &hlsl::hir::Function) -> bool {
    let parameters = function.locals[..function.parameters.len()].iter().map(|local| local.ty);
    parameters.chain([function.result]).any(|ty| {
        let is_nested = matches!(types.get(ty), Type::Array(row, _) if matches!(types.get(row), Type::Array(..)));
        is_nested && matches!(types.get(types.without_arrays(ty)), Type::Scalar(scalar) if scalar.is_min_precision())
    })
}

pub fn call<'a>(
    cx: &mut Codegen<'a>,
    id: FunctionId,
    this: Option<Place<'a>>,
    arguments: Vec<Place<'a>>,
) -> Result<Rvalue<'a>> {
    let (declared, (has_result_address, passed)) = (&cx.program[id], convention(cx, id));
    let function = match cx.stage.functions.functions.get(&id) {
        Some(&known) => known,
        None => {
            let name = mangle::function(cx.program, id, cx.name(declared.name));
            let linkage = if declared.body.is_some() { Linkage::Internal } else { Linkage::External };
            add(cx, id, &name, linkage)?
        }
    };
    let result = has_result_address.then(|| cx.new_record(declared.result));
    let (mut operands, mut outputs): (Vec<_>, _) = (result.iter().map(|(address, _)| *address).collect(), vec![]);
    for (argument, passed) in this.into_iter().chain(arguments).zip(&passed[operands.len()..]) {
        if !passed.is_address {
            let parts = cx.load(&argument)?;
            operands.push(join(cx, passed.ty, &parts));
            continue;
        }
        // The callee may end the shader, as with `IgnoreHit`, so it gets a payload itself and no copy.
        let is_whole = argument.ty == passed.ty && argument.lanes.is_empty() && argument.bits.is_none();
        if passed.direction != Direction::In
            && is_whole
            && let Some(address) = argument.storage().and_then(|record| record.member_address(cx, &argument.path))
        {
            operands.push(address);
            continue;
        }
        let (address, copy) = cx.new_record(passed.ty);
        operands.push(address);
        if passed.direction != Direction::Out {
            cx.copy(&copy, &argument)?;
        }
        if passed.direction != Direction::In && !argument.is_read_only() {
            outputs.push((argument, copy));
        }
    }
    let value = cx.b.llvm.call(function, &operands);
    outputs.iter().try_for_each(|(argument, copy)| cx.copy(argument, copy))?;
    match result {
        Some((_, result)) => cx.read(&result),
        None => Ok(split(cx, value)),
    }
}
