//! The functions of a library that stay functions, and the calls of them.

use hlsl::hir::{AttributeKind, Direction, FunctionId, StmtKind};
use hlsl::interface::{Convention, Passed, mangled_name};
use hlsl::types::{Type, TypeId};

use crate::ffi::{self, Attribute, Function, Linkage, Value};
use crate::lower::context::{Context, Form};
use crate::lower::error::Result;
use crate::lower::function_builder::{FunctionBuilder, ModuleState};
use crate::lower::intrinsics::emulate_helper_lanes;
use crate::lower::place::{Place, Rvalue};
use crate::lower::record::Record;
use crate::lower::value::Parts;

fn value_type<'a>(cx: &Context<'a>, ty: TypeId) -> ffi::Type<'a> {
    match (cx.types.get(ty), cx.types.numeric(ty)) {
        (Type::Vector(..) | Type::Matrix { .. }, Some((scalar, count))) => cx.b.ty(scalar).vector(count),
        (_, Some((scalar, _))) => cx.b.ty(scalar),
        _ => cx.b.context.void(),
    }
}

fn join<'a>(cx: &FunctionBuilder<'a>, ty: TypeId, parts: &[Value<'a>]) -> Value<'a> {
    if value_type(cx, ty).is_vector() {
        cx.as_vector(ty, parts).unwrap_or_else(|| cx.b.llvm.vector(parts))
    } else {
        parts[0]
    }
}

fn split<'a>(cx: &FunctionBuilder<'a>, value: Value<'a>) -> Rvalue<'a> {
    Rvalue::Parts(if value.ty().is_void() { Parts::new() } else { cx.b.llvm.lanes(value).into() })
}

pub fn declare<'a>(cx: &Context<'a>, id: FunctionId, name: &str, linkage: Linkage) -> Function<'a> {
    let declared = &cx.program[id];
    let passed = Convention::of(cx.program, id).parameters;
    let types: Vec<_> =
        passed.iter().map(|it| if it.is_address { cx.b.context.pointer(0) } else { value_type(cx, it.ty) }).collect();
    let function = cx.module.add_function(name, value_type(cx, declared.result).function(&types), linkage);
    for (index, passed) in (0..).zip(&passed).filter(|(_, passed)| passed.is_address) {
        function.set_pointee(index, cx.record_type(passed.ty));
    }
    // It may hold a wave operation or a barrier.
    function.add_attribute(Attribute::Convergent);
    if declared.attributes.iter().any(|attribute| attribute.kind == AttributeKind::NoInline) {
        function.add_attribute(Attribute::NoInline);
    }
    function
}

/// Declares a function for calls to name. Its body, if it has one, is emitted later.
pub fn add<'a>(
    cx: &Context<'a>,
    module: &mut ModuleState<'a>,
    id: FunctionId,
    name: &str,
    linkage: Linkage,
) -> Function<'a> {
    let function = declare(cx, id, name, linkage);
    module.functions.entry(id).or_insert(function);
    module.pending_functions.extend(cx.program[id].body.as_ref().map(|_| (id, function)));
    function
}

/// Gives a body to `function`, which stands for `id`. Every function of the module begins and ends here.
pub fn with_body<'a>(
    cx: &mut FunctionBuilder<'a>,
    function: Function<'a>,
    id: FunctionId,
    emit: impl FnOnce(&mut FunctionBuilder<'a>) -> Result<()>,
) -> Result<()> {
    if let Some(mode) = cx.settings.denormals {
        function.add_string_attribute("fp32-denorm-mode", mode);
    }
    // Functions that call one another must see the same statics.
    let shares_statics = cx.shader.is_none() || cx.rules.keeps_calls(id);
    cx.b.begin(function);
    cx.locate(cx.program[id].span);
    cx.initialize_statics(id, shares_statics)?;
    cx.locate(cx.program[id].span);
    emit(cx)?;

    emulate_helper_lanes(cx, function);
    cx.settle_static_arrays();
    cx.b.remove_anchors();
    for block in function.blocks().filter(|block| block.terminator().is_none()) {
        cx.b.llvm.position_at_end(block);
        cx.b.llvm.unreachable();
    }
    function.remove_unreachable_blocks();
    Ok(())
}

/// Places what follows the inlined body of `id`, such as the writing of outputs, at its last statement.
pub fn locate_end(cx: &mut FunctionBuilder, id: FunctionId) {
    if let Some(StmtKind::Block(statements)) = cx.program[id].body.as_ref().map(|body| &body.kind)
        && let Some(last) = statements.last()
    {
        cx.locate(last.span);
    }
}

/// Emits the body of a function that [`declare`] made.
pub fn define<'a>(cx: &mut FunctionBuilder<'a>, function: Function<'a>, id: FunctionId) -> Result<()> {
    let declared = &cx.program[id];
    let convention = Convention::of(cx.program, id);
    with_body(cx, function, id, |cx| {
        let parameters = convention.parameters.iter().zip(function.parameters());
        let mut places = parameters.map(|(&passed, value)| received(cx, passed, value));
        let result = if convention.has_result_address { places.next() } else { None };
        let this = declared.this.and_then(|_| places.next());
        let arguments = places.collect();
        let value = cx.inline(id, this, arguments, declared.span)?;
        if cx.is_reachable {
            locate_end(cx, id);
            let returned = match (result, value) {
                (Some(result), value) => cx.write(&result, value).map(|()| None)?,
                (None, Rvalue::Parts(parts)) if !parts.is_empty() => Some(join(cx, declared.result, &parts)),
                _ => None,
            };
            cx.b.llvm.ret(returned);
        }
        Ok(())
    })
}

/// The place that stands for a parameter inside its function.
fn received<'a>(cx: &FunctionBuilder<'a>, passed: Passed, value: Value<'a>) -> Place<'a> {
    if !passed.is_address {
        return Place::of(split(cx, value), passed.ty);
    }
    let is_read_only = passed.direction == Direction::In;
    Record { is_read_only, ..Record::new(value, passed.ty, Form::Vectors) }.place()
}

pub fn call<'a>(
    cx: &mut FunctionBuilder<'a>,
    id: FunctionId,
    this: Option<Place<'a>>,
    arguments: Vec<Place<'a>>,
) -> Result<Rvalue<'a>> {
    let declared = &cx.program[id];
    let Convention { has_result_address, parameters: passed } = Convention::of(cx.program, id);
    let function = match cx.shared.functions.get(&id) {
        Some(&known) => known,
        None => {
            cx.rules.check_convention(id).map_err(|error| cx.with_callers(*error))?;
            let name = mangled_name(cx.program, id, cx.name(declared.name));
            let linkage = if declared.body.is_some() { Linkage::Internal } else { Linkage::External };
            add(cx.context, &mut cx.shared, id, &name, linkage)
        }
    };
    let result = has_result_address.then(|| cx.new_record(declared.result));
    let mut operands: Vec<_> = result.iter().map(|(address, _)| *address).collect();
    let mut outputs = vec![];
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
