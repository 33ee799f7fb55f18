//! Entry points: finding them, and what all stages have in common.

use dxil::Stage;
use dxil::program::{Entry, StageProperties};
use dxil::root_signature::Scope;
use dxil::signature::SignaturePoint;

use super::attributes::Attributes;
use super::builder::{EntryBuilder, Points};
use super::context::{Context, Result, fail, functions_named, require};
use super::description::{EntryPoint, StageFunction};
use super::{geometry, mesh, node, ray, tessellation, vertex};
use crate::hir::{AttributeKind, FunctionId, Program};
use crate::{Diagnostic, Span};

/// The function that `-E` names.
pub(super) fn find(program: &Program, name: &str) -> Result<FunctionId> {
    let mut found = functions_named(program, name).filter(|(_, function)| function.scope.segments.is_empty());
    let Some((id, function)) = found.next() else {
        let error = Diagnostic::error(Span::default(), format!("there is no entry point `{name}`"));
        return Err(error.with_note("name the function with -E; it must be outside any namespace").into());
    };
    if let Some((_, last)) = found.last() {
        let error = Diagnostic::error(last.span, format!("the entry point `{name}` cannot be overloaded"));
        return Err(error.with_label(function.span, "another function of this name").into());
    }
    match function.body {
        Some(_) => Ok(id),
        None => fail(function.span, format!("the entry point `{name}` has no body")),
    }
}

/// Checks the attributes of every function that says what shader it is, whether or not it is compiled.
pub(super) fn check_all_stages(cx: &mut Context) -> Result<()> {
    for function in &cx.program.functions {
        let attributes = Attributes::of(function);
        if let Some((stage, _)) = attributes.stage()? {
            attributes.check_stage(cx, stage, true);
        }
    }
    Ok(())
}

/// Describes a function as an entry point, under the name that it has in the module.
pub(super) fn describe(cx: &mut Context, id: FunctionId, stage: Stage, name: &str) -> Result<EntryPoint> {
    let entry = build(EntryBuilder::new(cx, id, stage), name);
    // The code of a faulty entry point is not searched for mistakes, but DXC reports recursion before all else.
    if entry.is_err()
        && let Some(recursive) = cx.rules.calls.first_recursive_callee(id)
    {
        cx.report(cx.rules.recursion(recursive));
    }
    entry
}

fn build(mut builder: EntryBuilder, name: &str) -> Result<EntryPoint> {
    let EntryBuilder { attributes, stage, .. } = builder;
    let model = builder.cx.target.model;
    check_stage(builder.cx, attributes, stage)?;

    let mut patch_constants = None;
    let (properties, main) = match stage {
        Stage::Vertex => vertex::describe(&mut builder)?,
        Stage::Pixel => pixel(&mut builder)?,
        Stage::Compute => compute(&mut builder)?,
        Stage::Geometry => geometry::describe(&mut builder)?,
        Stage::Hull => {
            let hull = tessellation::hull(&mut builder)?;
            patch_constants = Some(hull.patch_constants);
            (StageProperties::Hull(hull.properties), hull.main)
        }
        Stage::Domain => tessellation::domain(&mut builder)?,
        Stage::Mesh => mesh::describe(&mut builder)?,
        Stage::Amplification => mesh::amplification(&mut builder)?,
        Stage::Node => node::describe(&mut builder)?,
        _ => ray::describe(&mut builder)?,
    };
    let clip_planes = if stage == Stage::Vertex { vertex::clip_planes(&mut builder)? } else { Vec::new() };

    let mut description = Entry::new(name.to_owned(), properties);
    description.signatures = builder.signatures.finish(builder.cx)?;
    if let Some(attribute) = attributes.find(AttributeKind::RootSignature) {
        description.root_signature =
            Some(builder.cx.root_signature(attribute.string()?, attribute.span, Scope::Global)?);
    }
    let includes_helper_lanes =
        stage == Stage::Pixel && model.at_least(7) && attributes.has(AttributeKind::WaveOpsIncludeHelperLanes);
    let element_spans = builder.signatures.spans();
    Ok(EntryPoint { description, main, patch_constants, clip_planes, element_spans, includes_helper_lanes })
}

/// Checks that the attributes and the shader model suit the stage.
fn check_stage(cx: &mut Context, attributes: Attributes, stage: Stage) -> Result<()> {
    let model = cx.target.model;
    if let Some((declared, span)) = attributes.stage()? {
        let name = declared.name();
        require(declared == stage, span, format_args!("this is for the {name} stage, but the target is {model}"))?;
        if !model.at_least(stage.first_minor()) {
            cx.report(Diagnostic::error(span, format!("{name} shaders need shader model 6.{}", stage.first_minor())));
        }
    }
    attributes.check_stage(cx, stage, model.is_library());
    Ok(())
}

fn pixel(builder: &mut EntryBuilder) -> Result<(StageProperties, StageFunction)> {
    let main = builder.bind_plainly(Points::both(SignaturePoint::PixelIn, SignaturePoint::PixelOut))?;
    let early_depth_stencil = builder.attributes.has(AttributeKind::EarlyDepthStencil);
    Ok((StageProperties::Pixel { early_depth_stencil }, main))
}

fn compute(builder: &mut EntryBuilder) -> Result<(StageProperties, StageFunction)> {
    let threads = builder.attributes.threads(Stage::Compute)?;
    let wave_size = builder.attributes.wave_size(builder.cx.target.model)?;
    let main = builder.bind_plainly(Points::input_only(SignaturePoint::ComputeIn))?;
    Ok((StageProperties::Compute { threads, wave_size }, main))
}
