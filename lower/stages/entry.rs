//! The function of a shader that has signatures: it reads the inputs, inlines the source's function and writes the
//! outputs.

use dxil::{Op, Stage};
use hlsl::hir::{AttributeKind, Direction, LocalId};
use hlsl::interface::{Binding, EntryPoint, Misuse, StageFunction, Varying};
use hlsl::types::TypeId;
use hlsl::{Diagnostic, hir};

use super::{function, geometry, mesh, node, unwritten, varying};
use crate::ffi::{Function, Linkage};
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::{Place, Rvalue};

/// Emits `main`, which is a function of `entry`.
pub fn emit<'a>(
    cx: &mut FunctionBuilder<'a>,
    entry: &'a EntryPoint,
    main: &'a StageFunction,
    name: &str,
) -> Result<Function<'a>> {
    let function = cx.module.add_function(name, cx.b.context.void().function(&[]), Linkage::External);
    if entry.includes_helper_lanes {
        function.add_string_attribute("waveops-include-helper-lanes", "");
    }
    function::with_body(cx, function, main.id, |cx| {
        if main.result.is_some() || !main.parameters.is_empty() {
            // An instruction ahead of the first debug values keeps them behind the variables that are allocated later.
            cx.b.anchor();
        }
        let parameters = main.parameters.iter().zip(&cx.program[main.id].locals).zip(&cx.program[main.id].parameters);
        let arguments =
            parameters.map(|((binding, local), parameter)| argument(cx, binding, local, parameter.direction));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let result = cx.inline(main.id, None, arguments.clone(), cx.program[main.id].span)?;
        if cx.is_reachable {
            function::locate_end(cx, main.id);
            write_outputs(cx, main, result, &arguments)?;
            write_clip_distances(cx, entry)?;
            cx.b.llvm.ret(None);
        }
        Ok(())
    })?;
    if main.stage == Stage::Pixel && !cx.model.is_library() {
        unwritten::check_targets(cx);
    }
    Ok(function)
}

/// The place that stands for a parameter while the shader runs.
fn argument<'a>(
    cx: &mut FunctionBuilder<'a>,
    binding: &'a Binding,
    local: &hir::Local,
    direction: Direction,
) -> Result<Place<'a>> {
    let ty = local.ty;
    Ok(match binding {
        Binding::Plain { input: None, .. } => cx.new_variable(ty)?,
        Binding::Plain { input: Some(input), .. } => {
            let input = varying::input(cx, input);
            if direction == Direction::InOut { cx.new_copy(&input)? } else { input }
        }
        Binding::Array(vertex) => {
            let vertices = varying::array(vertex, ty);
            // A geometry shader may change its own copy of the vertices.
            let is_copied = vertex.direction == Direction::In && direction != Direction::In;
            if is_copied { cx.new_copy(&vertices)? } else { vertices }
        }
        Binding::Stream { number, .. } => geometry::stream(*number, ty),
        // A function has at most one patch of each kind, so the value that stands for it says nothing.
        Binding::Patch { .. } => Place::of(Rvalue::scalar(cx.b.i32(0)), ty),
        Binding::MeshIndices => mesh::indices(ty),
        Binding::MeshPayload => mesh::payload(cx, ty),
        Binding::NodeInput(index) => node_port(cx, Op::CreateNodeInputRecordHandle, *index, ty),
        Binding::NodeOutput(index) => node_port(cx, Op::CreateNodeOutputHandle, *index, ty),
    })
}

fn node_port<'a>(cx: &FunctionBuilder<'a>, create: Op, index: u32, ty: TypeId) -> Place<'a> {
    let object = cx.types.object(ty).expect("the port of a node is an object");
    let handle = cx.b.dx(create, cx.b.context.void(), &[cx.b.i32(index)]);
    Place::of(Rvalue::scalar(node::annotate(cx, handle, object)), ty)
}

fn write_outputs<'a>(
    cx: &mut FunctionBuilder<'a>,
    main: &'a StageFunction,
    result: Rvalue<'a>,
    arguments: &[Place<'a>],
) -> Result<()> {
    let write = |cx: &mut FunctionBuilder<'a>, output: &'a Varying, value: &Place<'a>, unset_local| {
        unwritten::copy_assigned(cx, main.id, &varying::output(output), value, unset_local)
    };
    if let Some(output) = &main.result {
        write(cx, output, &Place::of(result, output.ty), unwritten::returned_local(cx.program, main.id))?;
    }
    for ((binding, argument), local) in main.parameters.iter().zip(arguments).zip((0..).map(LocalId)) {
        if let Binding::Plain { input, output: Some(output) } = binding {
            write(cx, output, argument, input.is_none().then_some(local))?;
        }
    }
    Ok(())
}

/// The distance to a plane of `[clipplanes]` is its dot product with the position.
fn write_clip_distances(cx: &mut FunctionBuilder, entry: &EntryPoint) -> Result<()> {
    let b = cx.b;
    for clip in &entry.clip_planes {
        let Some(position) = cx.shader.as_ref().and_then(|shader| shader.position.clone()) else {
            let main = &cx.program[entry.main.id];
            let attribute = main.attributes.iter().rfind(|attribute| attribute.kind == AttributeKind::ClipPlanes);
            let span = attribute.map_or(main.span, |attribute| attribute.span);
            return Err(Diagnostic::error(span, Misuse::ClipPlanesWithoutPosition).into());
        };
        let plane = cx.place(clip.plane)?;
        let plane = cx.all_parts(&plane)?;
        let distance = b.llvm.dx_math(Op::Dot4, &[&position[..], &plane].concat());
        b.dx(Op::StoreOutput, distance.ty(), &[b.i32(clip.element), b.i32(0), b.context.const_i8(0), distance]);
    }
    Ok(())
}
