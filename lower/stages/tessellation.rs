//! Hull shaders, their patch constant functions, and domain shaders.

use dxil::Stage;
use dxil::program::{
    HullProperties, SemanticKind, SignatureElement, StageProperties, TessellatorDomain, TessellatorOutput,
    TessellatorPartitioning,
};
use dxil::signature::{SignaturePoint, split_semantic};
use hlsl::builtins::ObjectKind;
use hlsl::hir::{Direction, FunctionId, Semantic};
use hlsl::types::{Object, TypeId};

use super::attributes::{Attribute, Attributes};
use super::entry::{Body, Parameter, object_of, parameters};
use super::{Codegen, Result, fail, function, functions_named, mangle, receiver, require, varying};
use crate::lower::intrinsics::Call;
use crate::lower::place::Place;
use crate::lower::value::Rvalue;

const MOST_CONTROL_POINTS: u32 = 32;
const GREATEST_FACTOR: f32 = 64.0;

const DOMAINS: [(&str, TessellatorDomain); 3] =
    [("tri", TessellatorDomain::Triangle), ("quad", TessellatorDomain::Quad), ("isoline", TessellatorDomain::Isoline)];

const PARTITIONINGS: [(&str, TessellatorPartitioning); 4] = [
    ("integer", TessellatorPartitioning::Integer),
    ("pow2", TessellatorPartitioning::Pow2),
    ("fractional_even", TessellatorPartitioning::FractionalEven),
    ("fractional_odd", TessellatorPartitioning::FractionalOdd),
];

const LINE_OUTPUTS: &[(&str, TessellatorOutput)] =
    &[("point", TessellatorOutput::Point), ("line", TessellatorOutput::Line)];

const SURFACE_OUTPUTS: &[(&str, TessellatorOutput)] = &[
    ("point", TessellatorOutput::Point),
    ("triangle_cw", TessellatorOutput::TriangleClockwise),
    ("triangle_ccw", TessellatorOutput::TriangleCounterclockwise),
];

/// A patch constant function in the module, which hull shaders share if it reads the same elements for them.
pub struct PatchFunction {
    id: FunctionId,
    name: String,
    reads: Vec<u32>,
}

pub fn hull(cx: &mut Codegen, id: FunctionId, name: &str) -> Result<StageProperties> {
    let attributes = Attributes::of(cx, &cx.program[id]);
    let required = |name| attributes.required(name, Stage::Hull);
    let patch_function = find_patch_function(cx, required("patchconstantfunc")?)?;
    let topology = required("outputtopology")?;
    let output_control_points = required("outputcontrolpoints")?.number(1..=MOST_CONTROL_POINTS)?;
    let partitioning = required("partitioning").and_then(|attribute| attribute.choice(&PARTITIONINGS));
    let max_tessellation_factor = attributes.find("maxtessfactor").map_or(Ok(GREATEST_FACTOR), |attribute| {
        let factor = attribute.float()?;
        require((1.0..=GREATEST_FACTOR).contains(&factor), attribute.span, "a tessellation factor is from 1 to 64")?;
        Result::Ok(factor)
    })?;
    for (caller, callee) in [(id, patch_function), (patch_function, id)] {
        let is_called = function::reachable(cx, caller).contains(&callee);
        require(!is_called, attributes.span, "a hull shader and its patch constant function cannot call each other")?;
    }

    cx.stage.shader.partitioning = Some(*partitioning.as_ref().unwrap_or(&TessellatorPartitioning::Integer));
    let mut body = Body::begin(cx, id, name, SignaturePoint::HullIn, Some(SignaturePoint::HullPointOut))?;
    let [input_points, _] = bind(cx, &mut body, id, [Some(SignaturePoint::HullPointIn), None])?;
    body.run(cx)?;
    let patch_constant_function = emit_patch_function(cx, patch_function, [input_points, Some(output_control_points)])?;
    // As in DXC, mistakes in the code come before those in the tessellator's settings.
    let (domain, partitioning) = (required("domain")?.choice(&DOMAINS)?, partitioning?);
    let output = topology.choice(if domain == TessellatorDomain::Isoline { LINE_OUTPUTS } else { SURFACE_OUTPUTS })?;
    check_factors(cx, domain, SignaturePoint::PatchConstantOut)?;
    Ok(StageProperties::Hull(HullProperties {
        patch_constant_function,
        input_control_points: input_points.unwrap_or(1),
        output_control_points,
        domain,
        partitioning,
        output,
        max_tessellation_factor,
    }))
}

/// Of the functions with the attribute's name, the last one that writes tessellation factors.
fn find_patch_function(cx: &Codegen, attribute: Attribute) -> Result<FunctionId> {
    let name = attribute.string()?;
    let candidates = functions_named(cx.program, name).filter(|&(id, function)| {
        let mut outputs = parameters(cx, id).into_iter().filter(|parameter| parameter.direction != Direction::In);
        function.body.is_some()
            && (has_factors(cx, function.result, function.result_semantic)
                || outputs.any(|output| has_factors(cx, output.ty, output.semantic)))
    });
    candidates.last().map(|(id, _)| Ok(id)).unwrap_or_else(|| {
        fail(attribute.span, format!("no function `{name}` is defined that has an `SV_TessFactor` output"))
    })
}

fn has_factors(cx: &Codegen, ty: TypeId, semantic: Option<Semantic>) -> bool {
    let kind = semantic.and_then(|semantic| SemanticKind::from_name(split_semantic(cx.name(semantic.name)).0));
    matches!(kind, Some(SemanticKind::TessFactor | SemanticKind::InsideTessFactor))
        || cx.types.fields(ty).iter().any(|field| has_factors(cx, field.ty, field.semantic))
}

/// Emits a patch constant function for a hull shader with these numbers of control points, and gives its name.
fn emit_patch_function(cx: &mut Codegen, id: FunctionId, hull_points: [Option<u32>; 2]) -> Result<String> {
    let span = cx.program[id].span;
    let shader = &mut cx.stage.shader;
    (shader.is_patch_constant_function, shader.input_patch, shader.interface.function) = (true, None, span);
    if let Some(parameter) = parameters(cx, id).iter().find(|parameter| parameter.direction == Direction::InOut) {
        return Err(cx
            .stage
            .shader
            .interface
            .error(parameter.span, "a patch constant function has no `inout` parameters"));
    }
    let name = mangle::function(cx.program, id, cx.name(cx.program[id].name));
    let mut body = Body::begin(cx, id, &name, SignaturePoint::PatchConstantIn, Some(SignaturePoint::PatchConstantOut))?;
    let points = bind(cx, &mut body, id, [Some(SignaturePoint::HullPointIn), Some(SignaturePoint::HullPointOut)])?;
    for (side, sizes) in ["input", "output"].into_iter().zip(points.into_iter().zip(hull_points)) {
        if let (Some(own), Some(hull)) = sizes {
            require(
                own == hull,
                span,
                format_args!("the {side} patch has {own} points here, but {hull} in the hull shader"),
            )?;
        }
    }
    let function = body.function;
    body.run(cx)?;

    let (name, reads) = (function.name().to_owned(), std::mem::take(&mut cx.stage.shader.interface.found));
    if let Some(same) = cx.stage.patch_functions.iter().find(|other| other.id == id && other.reads == reads) {
        function.as_value().erase();
        return Ok(same.name.clone());
    }
    cx.stage.patch_functions.push(PatchFunction { id, name: name.clone(), reads });
    Ok(name)
}

pub fn domain(cx: &mut Codegen, id: FunctionId, name: &str) -> Result<StageProperties> {
    let domain = Attributes::of(cx, &cx.program[id]).required("domain", Stage::Domain)?.choice(&DOMAINS)?;
    let mut body = Body::begin(cx, id, name, SignaturePoint::DomainIn, Some(SignaturePoint::DomainOut))?;
    let [input_points, output_points] = bind(cx, &mut body, id, [Some(SignaturePoint::DomainPointIn); 2])?;
    check_factors(cx, domain, SignaturePoint::DomainIn)?;

    body.run(cx)?;
    Ok(StageProperties::Domain { domain, input_control_points: output_points.or(input_points).unwrap_or(0) })
}

/// Binds all parameters. `points` is where an input and an output patch belong, and the result has their sizes.
fn bind<'a>(
    cx: &mut Codegen<'a>,
    body: &mut Body<'a>,
    id: FunctionId,
    points: [Option<SignaturePoint>; 2],
) -> Result<[Option<u32>; 2]> {
    let mut sizes = [None; 2];
    for parameter in parameters(cx, id) {
        let patch = object_of(cx, parameter.ty)
            .filter(|it| matches!(it.kind, ObjectKind::InputPatch | ObjectKind::OutputPatch));
        let Some(patch) = patch else {
            body.bind_plainly(cx, &parameter)?;
            continue;
        };
        let side = usize::from(patch.kind == ObjectKind::OutputPatch);
        let Some(point) = points[side] else {
            return fail(parameter.span, "only the patch constant function can read a hull shader's `OutputPatch`");
        };
        body.bind(declare_patch(cx, &parameter, patch, point)?);
        sizes[side] = Some(patch.values[0]);
    }
    Ok(sizes)
}

fn patch_slot<'c, 'a>(cx: &'c mut Codegen<'a>, kind: ObjectKind) -> &'c mut Option<varying::Varyings<'a>> {
    let shader = &mut cx.stage.shader;
    if kind == ObjectKind::InputPatch { &mut shader.input_patch } else { &mut shader.output_patch }
}

/// A function has at most one patch of each kind, so the value that stands for it says nothing.
pub fn declare_patch<'a>(
    cx: &mut Codegen<'a>,
    parameter: &Parameter<'a>,
    patch: Object,
    point: SignaturePoint,
) -> Result<Place<'a>> {
    let (name, size) = (patch.kind.name(), patch.values[0]);
    let problem = if parameter.direction != Direction::In {
        format!("an `{name}` cannot be `out` or `inout`")
    } else if !(1..=MOST_CONTROL_POINTS).contains(&size) {
        format!("a patch has 1 to {MOST_CONTROL_POINTS} control points, not {size}")
    } else if patch_slot(cx, patch.kind).is_some() {
        format!("a function has at most one `{name}`")
    } else {
        let control_point = Parameter { ty: patch.element.expect("a patch has an element type"), ..*parameter };
        *patch_slot(cx, patch.kind) = Some(varying::declare(cx, &control_point, point, Direction::In)?);
        return Ok(Place::of(Rvalue::Parts(super::unset_object(cx, patch)), parameter.ty));
    };
    let error = cx.stage.shader.interface.error(parameter.span, problem);
    if patch_slot(cx, patch.kind).is_none() {
        return Err(error);
    }
    // The first patch can stand for this one while the rest is searched for more mistakes.
    cx.report(*error);
    Ok(Place::of(Rvalue::Parts(super::unset_object(cx, patch)), parameter.ty))
}

pub fn control_point<'a>(cx: &mut Codegen<'a>, call: &Call<'_, 'a>) -> Result<Place<'a>> {
    let (patch, index) = (receiver(cx, call).1, cx.load(&call.arguments[0])?[0]);
    match patch_slot(cx, patch.kind).clone().filter(|varyings| Some(varyings.ty()) == patch.element) {
        Some(varyings) => Ok(varyings.place_at(index)),
        None => Err(cx.error("this patch is not a parameter of the entry point")),
    }
}

/// A hull shader writes as many factors as its domain has, and a domain shader may read them.
fn check_factors(cx: &Codegen, domain: TessellatorDomain, point: SignaturePoint) -> Result<()> {
    let (edges, inside) = match domain {
        TessellatorDomain::Isoline => (2, 0),
        TessellatorDomain::Triangle => (3, 1),
        _ => (4, 2),
    };
    let interface = &cx.stage.shader.interface;
    for (kind, count) in [(SemanticKind::TessFactor, edges), (SemanticKind::InsideTessFactor, inside)] {
        let declared = interface.at(point).iter().find(|declared| declared.element.kind == kind);
        let rows = declared.map(|declared| &declared.element).map_or(0, SignatureElement::rows);
        if rows != count && (declared.is_some() || point == SignaturePoint::PatchConstantOut) {
            let span = declared.map_or(interface.function, |declared| declared.span);
            return Err(interface.error(span, format!("this domain has {count} of `{}`, not {rows}", kind.name())));
        }
    }
    Ok(())
}
