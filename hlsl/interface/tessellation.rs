//! Hull shaders, their patch constant functions, and domain shaders.

use dxil::Stage;
use dxil::program::limits::{MAX_CONTROL_POINTS, TESSELLATION_FACTORS, tessellation_factor_counts};
use dxil::program::{
    HullProperties, SemanticKind, StageProperties, TessellatorDomain, TessellatorOutput, TessellatorPartitioning,
};
use dxil::signature::{SignaturePoint, split_semantic};

use super::attributes::Attributes;
use super::builder::{EntryBuilder, Points};
use super::context::{Context, Result, fail, functions_named, require};
use super::description::{Binding, PatchConstants, StageFunction};
use super::mangle::mangled_name;
use super::parameter::Parameter;
use super::signature::SignatureBuilder;
use crate::builtins::ObjectKind;
use crate::hir::{Attribute, AttributeKind, Direction, FunctionId, Semantic};
use crate::types::{Object, TypeId};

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

pub(super) struct Hull {
    pub properties: HullProperties,
    pub main: StageFunction,
    pub patch_constants: PatchConstants,
}

/// The sizes of the patches among a function's parameters.
#[derive(Default)]
pub(super) struct Patches {
    input: Option<u32>,
    output: Option<u32>,
}

pub(super) fn hull(builder: &mut EntryBuilder) -> Result<Hull> {
    let EntryBuilder { id, attributes, .. } = *builder;
    let program = builder.cx.program;
    let required = |kind| attributes.required(kind, Stage::Hull);
    let patch_function = find_patch_function(builder.cx, required(AttributeKind::PatchConstantFunc)?)?;
    let topology = required(AttributeKind::OutputTopology)?;
    let output_control_points = required(AttributeKind::OutputControlPoints)?.number(1..=MAX_CONTROL_POINTS)?;
    let max_tessellation_factor = max_factor(attributes)?;
    let calls = |caller, callee| builder.cx.rules.calls.reachable(caller).contains(&callee);
    let are_apart = !calls(id, patch_function) && !calls(patch_function, id);
    require(are_apart, attributes.span, "a hull shader and its patch constant function cannot call each other")?;

    let points = Points::both(SignaturePoint::HullIn, SignaturePoint::HullPointOut);
    let (main, patches) = bind(builder, id, points, SignaturePoint::HullPointIn, None)?;
    let sizes = Patches { input: patches.input, output: Some(output_control_points) };
    let patch_constants = bind_patch_function(builder, patch_function, &sizes)?;

    // As in DXC, mistakes in the parameters come before those in the tessellator's settings.
    let domain = required(AttributeKind::Domain)?.choice(&DOMAINS)?;
    let partitioning = required(AttributeKind::Partitioning)?.choice(&PARTITIONINGS)?;
    let output = topology.choice(if domain == TessellatorDomain::Isoline { LINE_OUTPUTS } else { SURFACE_OUTPUTS })?;
    check_factors(&builder.signatures, domain, SignaturePoint::PatchConstantOut)?;
    let properties = HullProperties {
        patch_constant_function: mangled_name(program, patch_function, &program.names[program[patch_function].name]),
        input_control_points: patches.input.unwrap_or(1),
        output_control_points,
        domain,
        partitioning,
        output,
        max_tessellation_factor,
    };
    Ok(Hull { properties, main, patch_constants })
}

fn max_factor(attributes: Attributes) -> Result<f32> {
    let (least, greatest) = TESSELLATION_FACTORS.into_inner();
    let Some(attribute) = attributes.find(AttributeKind::MaxTessFactor) else { return Ok(greatest) };
    let factor = attribute.float()?;
    let message = format_args!("a tessellation factor is from {least} to {greatest}");
    require(TESSELLATION_FACTORS.contains(&factor), attribute.span, message)?;
    Ok(factor)
}

/// Of the functions with the attribute's name, the last one that writes tessellation factors.
fn find_patch_function(cx: &Context, attribute: &Attribute) -> Result<FunctionId> {
    let name = attribute.string()?;
    let writes_factors = |id| {
        let all = Parameter::all(cx.program, id).chain(Parameter::result(cx.program, id));
        all.filter(|it| it.direction != Direction::In).any(|output| has_factors(cx, output.ty, output.semantic))
    };
    let candidates = functions_named(cx.program, name).filter(|&(id, it)| it.body.is_some() && writes_factors(id));
    match candidates.last() {
        Some((id, _)) => Ok(id),
        None => fail(attribute.span, format!("no function `{name}` is defined that has an `SV_TessFactor` output")),
    }
}

fn has_factors(cx: &Context, ty: TypeId, semantic: Option<Semantic>) -> bool {
    let kind = semantic.and_then(|semantic| SemanticKind::from_name(split_semantic(cx.name(semantic.name)).0));
    matches!(kind, Some(SemanticKind::TessFactor | SemanticKind::InsideTessFactor))
        || cx.types().fields(ty).iter().any(|field| has_factors(cx, field.ty, field.semantic))
}

/// Binds the patch constant function of a hull shader whose patches have these sizes.
fn bind_patch_function(builder: &mut EntryBuilder, id: FunctionId, hull: &Patches) -> Result<PatchConstants> {
    let span = builder.cx.program[id].span;
    builder.signatures.function = span;
    builder.signatures.patch_reads = Some(Vec::new());
    if let Some(parameter) = Parameter::all(builder.cx.program, id).find(|it| it.direction == Direction::InOut) {
        return Err(builder.signatures.error(parameter.span, "a patch constant function has no `inout` parameters"));
    }
    let points = Points::both(SignaturePoint::PatchConstantIn, SignaturePoint::PatchConstantOut);
    let (function, own) = bind(builder, id, points, SignaturePoint::HullPointIn, Some(SignaturePoint::HullPointOut))?;
    for (side, own, hull) in [("input", own.input, hull.input), ("output", own.output, hull.output)] {
        if let Some((own, hull)) = own.zip(hull).filter(|(own, hull)| own != hull) {
            return fail(span, format!("the {side} patch has {own} points here, but {hull} in the hull shader"));
        }
    }
    Ok(PatchConstants { function, reads: builder.signatures.patch_reads.take().unwrap_or_default() })
}

pub(super) fn domain(builder: &mut EntryBuilder) -> Result<(StageProperties, StageFunction)> {
    let domain = builder.attributes.required(AttributeKind::Domain, Stage::Domain)?.choice(&DOMAINS)?;
    let points = Points::both(SignaturePoint::DomainIn, SignaturePoint::DomainOut);
    // DXC lets either kind of patch stand for the control points.
    let (main, patches) =
        bind(builder, builder.id, points, SignaturePoint::DomainPointIn, Some(SignaturePoint::DomainPointIn))?;
    check_factors(&builder.signatures, domain, SignaturePoint::DomainIn)?;
    let input_control_points = patches.output.or(patches.input).unwrap_or(0);
    Ok((StageProperties::Domain { domain, input_control_points }, main))
}

/// Binds a function whose `InputPatch` and `OutputPatch` belong at these points.
fn bind(
    builder: &mut EntryBuilder,
    id: FunctionId,
    points: Points,
    input_patch: SignaturePoint,
    output_patch: Option<SignaturePoint>,
) -> Result<(StageFunction, Patches)> {
    let mut patches = Patches::default();
    let function = builder.bind(id, points, |builder, parameter| {
        let Some(object) = builder.cx.types().object(parameter.ty) else { return Ok(None) };
        let point = match (object.kind, output_patch) {
            (ObjectKind::InputPatch, _) => input_patch,
            (ObjectKind::OutputPatch, Some(point)) => point,
            (ObjectKind::OutputPatch, None) => {
                return fail(parameter.span, "only the patch constant function can read a hull shader's `OutputPatch`");
            }
            _ => return Ok(None),
        };
        patches.bind(builder, parameter, object, point).map(Some)
    })?;
    Ok((function, patches))
}

impl Patches {
    /// Binds a parameter that is a patch, and notes its size.
    pub fn bind<'a>(
        &mut self,
        builder: &mut EntryBuilder<'_, 'a>,
        parameter: &Parameter<'a>,
        patch: Object,
        point: SignaturePoint,
    ) -> Result<Binding> {
        let name = patch.kind.name();
        let size = patch.values[0];
        let known = if patch.kind == ObjectKind::InputPatch { &mut self.input } else { &mut self.output };
        let is_second = known.replace(size).is_some();
        let problem = if parameter.direction != Direction::In {
            format!("an `{name}` cannot be `out` or `inout`")
        } else if !(1..=MAX_CONTROL_POINTS).contains(&size) {
            format!("a patch has 1 to {MAX_CONTROL_POINTS} control points, not {size}")
        } else if is_second {
            format!("a function has at most one `{name}`")
        } else {
            let ty = patch.element.expect("a patch has an element type");
            let control_point = builder.input(&parameter.element(ty), point)?;
            return Ok(Binding::Patch { kind: patch.kind, control_point });
        };
        let error = builder.signatures.error(parameter.span, problem);
        if !is_second {
            return Err(error);
        }
        // The first patch can stand for this one while the rest is searched for more mistakes.
        builder.cx.report(*error);
        Ok(Binding::Plain { input: None, output: None })
    }
}

/// A hull shader writes as many factors as its domain has, and a domain shader may read them.
fn check_factors(signatures: &SignatureBuilder, domain: TessellatorDomain, point: SignaturePoint) -> Result<()> {
    let (edges, inside) = tessellation_factor_counts(domain);
    for (kind, count) in [(SemanticKind::TessFactor, edges), (SemanticKind::InsideTessFactor, inside)] {
        let (rows, span) = match signatures.at(point).iter().find(|declared| declared.element.kind == kind) {
            Some(declared) => (declared.element.rows(), declared.span),
            None if point == SignaturePoint::PatchConstantOut => (0, signatures.function),
            None => continue,
        };
        if rows != count {
            return Err(signatures.error(span, format!("this domain has {count} of `{}`, not {rows}", kind.name())));
        }
    }
    Ok(())
}
