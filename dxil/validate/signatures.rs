//! The rules for the signatures of an entry point.

use std::fmt;

use rustc_hash::FxHashSet;

use super::body::Usage;
use super::{Report, Rule};
use crate::Program;
use crate::program::SemanticKind::*;
use crate::program::*;
use crate::signature::{Conflict, DISTANCE_ROWS, Interpretation, ROWS, Registers, STREAMS, SignaturePoint};

/// Prints an element's semantic.
struct Name<'a>(&'a SignatureElement);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}", self.0.name)?;
        self.0.indices.first().filter(|&&index| index > 0).map_or(Ok(()), |index| write!(f, "{index}"))?;
        f.write_str("`")
    }
}

pub(super) fn check(program: &Program, entry: &Entry, usage: &Usage, report: &mut Report) {
    let signatures = &entry.signatures;
    let stage = entry.stage();
    if stage.is_ray() || stage == Stage::Compute {
        return report.require(
            signatures.is_empty(),
            if stage.is_ray() { Rule::RayShaderSignatures } else { Rule::CSNoSignatures },
        );
    }
    for (signature, point) in signatures.all().into_iter().zip(SignaturePoint::of_signatures(stage)) {
        let Some(point) = point else {
            signature.iter().for_each(|element| report.fail(Rule::Semantic, Name(element)));
            continue;
        };
        signature.iter().for_each(|element| check_element(element, point, report));
        for stream in 0..STREAMS {
            let elements: Vec<_> = signature.iter().filter(|element| element.stream == stream).collect();
            check_repeats(&elements, report);
            let needs_view_id = usage.view_id && point == SignaturePoint::PixelIn && stream == 0;
            check_packing(&elements, point, program.options.native_16bit, needs_view_id, report);
        }
    }
    let written = if stage == Stage::Hull { 2 } else { 1 };
    for (element, &mask) in signatures.all()[written].iter().zip(&usage.written[written]) {
        let is_whole = mask.count_ones() == element.columns.into() || matches!(element.kind, Arbitrary | Target);
        match element.kind {
            Position if stage != Stage::Hull => report.require(is_whole, Rule::CompletePosition),
            _ => report.require_of(is_whole, Rule::UndefinedOutput, Name(element)),
        }
    }
    match &entry.properties {
        StageProperties::Pixel { .. } => check_depth(entry, report),
        StageProperties::Geometry(geometry) => {
            let has_streams = signatures.output.iter().any(|element| element.stream > 0);
            let total = scalars(&signatures.output) * u64::from(geometry.max_vertices);
            report.require(
                !has_streams || geometry.topology == PrimitiveTopology::PointList,
                Rule::MultiStreamMustBePoint,
            );
            report.limit(total, limits::MAX_GEOMETRY_SCALARS.into(), Rule::GSTotalOutputVertexDataRange);
        }
        StageProperties::Hull(_) | StageProperties::Domain { .. } => check_tessellation_factors(entry, report),
        StageProperties::Mesh(mesh) => check_mesh_sizes(mesh, signatures, report),
        _ => {}
    }
}

fn scalars(signature: &[SignatureElement]) -> u64 {
    signature.iter().map(|element| u64::from(element.rows()) * u64::from(element.columns)).sum()
}

fn check_element(element: &SignatureElement, point: SignaturePoint, report: &mut Report) {
    let SignatureElement { kind, component, interpolation, .. } = *element;
    let mut require = |holds, rule| report.require_of(holds, rule, Name(element));
    require((1..=64).contains(&element.name.len()), Rule::SemanticLen);
    require(kind == Arbitrary || SemanticKind::from_name(&element.name) == Some(kind), Rule::SemaKindMatchesName);
    require((ComponentType::Bool..=ComponentType::UnormF64).contains(&component), Rule::SignatureCompType);
    require(component.is_float() || interpolation < Interpolation::Linear, Rule::IntegerInterpMode);
    require(element.stream < if point == SignaturePoint::GeometryOut { STREAMS } else { 1 }, Rule::StreamIndexRange);
    match point {
        SignaturePoint::MeshPrimitiveOut => require(interpolation == Interpolation::Constant, Rule::ConstantInterpMode),
        _ => require(point.is_interpolated() || interpolation == Interpolation::Undefined, Rule::NoInterpMode),
    }
    // A geometry shader's inputs for the whole primitive share a signature with those for each vertex.
    let per_primitive =
        || kind.interpretation(SignaturePoint::GeometryIn).filter(|_| point == SignaturePoint::GeometryVertexIn);
    match kind.interpretation(point).or_else(per_primitive) {
        None if point == SignaturePoint::PixelOut => return require(false, Rule::PSOutputSemantic),
        None | Some(Interpretation::NotInSignature) => return require(false, Rule::Semantic),
        Some(meaning) if meaning.takes_register() => require(element.start.is_some(), Rule::SemanticShouldBeAllocated),
        Some(_) => require(element.start.is_none(), Rule::SemanticShouldNotBeAllocated),
    }
    require(element.indices.first().is_none_or(|&index| index <= kind.max_index()), Rule::SemanticIndexMax);
    require(
        element.rows() <= 1 || kind.may_be_array(),
        if kind == Target { Rule::NoPSOutputIdx } else { Rule::SystemValueRows },
    );
    if kind == Barycentrics {
        require(interpolation >= Interpolation::Linear, Rule::BarycentricsInterpolation);
        require(element.columns == 3, Rule::BarycentricsFloat3);
    }
    if let Some(start) = element.start.filter(|_| kind == Target) {
        require(
            start.row <= Target.max_index() && element.indices.first() == Some(&start.row),
            Rule::PSTargetIndexMatchesRow,
        );
        require(start.column == 0, Rule::PSTargetCol0);
    }
    if let Some(expected) = kind.check_type(component, element.columns).err().filter(|_| kind != Arbitrary) {
        report.fail(Rule::SemanticCompType, format_args!("{} must be {expected}", Name(element)));
    }
}

/// Checks what may appear only so often among the elements of one stream.
fn check_repeats(elements: &[&SignatureElement], report: &mut Report) {
    let mut semantics = FxHashSet::default();
    let mut kinds = FxHashSet::default();
    let mut distance_rows = FxHashSet::default();
    let mut distances = 0;
    let mut perspectives = FxHashSet::default();
    for &element in elements {
        let mut require = |holds, rule| report.require_of(holds, rule, Name(element));
        let name = element.name.to_ascii_uppercase();
        require(element.indices.iter().all(|&index| semantics.insert((name.clone(), index))), Rule::NoSemanticOverlap);
        match element.kind {
            Arbitrary | Target => {}
            ClipDistance | CullDistance => {
                distance_rows.extend(element.start.into_iter().flat_map(|start| start.row..start.row + element.rows()));
                distances += u32::from(element.columns);
                require(distance_rows.len() <= DISTANCE_ROWS as usize, Rule::ClipCullMaxRows);
                require(distances <= 4 * DISTANCE_ROWS, Rule::ClipCullMaxComponents);
            }
            Depth | DepthLessEqual | DepthGreaterEqual => require(kinds.insert(Depth), Rule::PSMultipleDepthSemantic),
            Barycentrics => {
                use Interpolation::{Linear, LinearCentroid, LinearSample};
                let has_perspective = matches!(element.interpolation, Linear | LinearCentroid | LinearSample);
                require(perspectives.insert(has_perspective), Rule::BarycentricsTwoPerspectives);
            }
            kind => require(kinds.insert(kind), Rule::DuplicateSysValue),
        }
    }
}

fn check_packing(
    elements: &[&SignatureElement],
    point: SignaturePoint,
    native_16bit: bool,
    needs_view_id: bool,
    report: &mut Report,
) {
    let mut registers = Registers::default();
    for &element in elements {
        let rule = match registers.occupy(element, point, native_16bit) {
            Ok(()) => continue,
            Err(Conflict::OutOfRange) => Rule::SignatureOutOfRange,
            Err(Conflict::Indexing) => Rule::SignatureIndexConflict,
            Err(Conflict::Interpolation) => Rule::InterpModeInOneRow,
            Err(Conflict::Width) => Rule::SignatureDataWidth,
            Err(Conflict::Overlap) => Rule::SignatureOverlap,
            Err(Conflict::Order) => Rule::SignatureIllegalComponentOrder,
        };
        report.fail(rule, Name(element));
    }
    if needs_view_id {
        // Where hardware lacks view instancing, the runtime passes the ID as it does a primitive's.
        let view_id = |row, column| SignatureElement {
            kind: PrimitiveId,
            indices: vec![0],
            component: ComponentType::U32,
            interpolation: Interpolation::Constant,
            columns: 1,
            start: Some(Slot { row, column }),
            ..SignatureElement::default()
        };
        let mut candidates = (0..ROWS).rev().flat_map(|row| (0..4).map(move |column| view_id(row, column)));
        report.require(candidates.any(|it| registers.occupy(&it, point, native_16bit).is_ok()), Rule::ViewIDNeedsSlot);
    }
}

fn check_depth(entry: &Entry, report: &mut Report) {
    let Signatures { input, output, .. } = &entry.signatures;
    let is_conservative = output.iter().any(|element| matches!(element.kind, DepthLessEqual | DepthGreaterEqual));
    let is_at_centroid = input.iter().filter(|element| element.kind == Position).all(|position| {
        matches!(position.interpolation, Interpolation::Undefined | Interpolation::LinearNoperspectiveCentroid)
    });
    report.require(!is_conservative || entry.runs_per_sample() || is_at_centroid, Rule::PSConsistentInterp);
}

fn check_tessellation_factors(entry: &Entry, report: &mut Report) {
    let domain = entry.properties.tessellator_domain();
    if domain == TessellatorDomain::Undefined {
        return;
    }
    let (edges, inside) = limits::tessellation_factor_counts(domain);
    let factors = [
        (TessFactor, edges, Rule::TessFactorSizeMatchDomain),
        (InsideTessFactor, inside, Rule::InsideTessFactorSizeMatchDomain),
    ];
    for (kind, count, rule) in factors {
        match entry.signatures.patch_or_primitive.iter().find(|element| element.kind == kind) {
            Some(element) => {
                report.require_of(element.rows() == count, rule, format_args!("it must have {count} factors"))
            }
            None => {
                report.require_of(count == 0 || entry.stage() == Stage::Domain, Rule::TessFactorForDomain, kind.name())
            }
        }
    }
}

fn check_mesh_sizes(mesh: &MeshProperties, signatures: &Signatures, report: &mut Report) {
    let rows = |signature: &[SignatureElement]| u64::from(rows_used(signature, 0));
    let vertex_rows = rows(&signatures.output);
    let primitive_rows = rows(&signatures.patch_or_primitive);
    report.limit(vertex_rows, ROWS.into(), Rule::MeshVSigRowCount);
    report.limit(primitive_rows, ROWS.into(), Rule::MeshPSigRowCount);
    report.limit(vertex_rows + primitive_rows, ROWS.into(), Rule::MeshTotalSigRowCount);
    let bytes = |signature, count: u32| 4 * scalars(signature) * u64::from(count).next_multiple_of(32);
    let size =
        bytes(&signatures.output, mesh.max_vertices) + bytes(&signatures.patch_or_primitive, mesh.max_primitives);
    report.limit(size, 32 << 10, Rule::MeshShaderOutputSize);
    report.limit(size + u64::from(mesh.payload_size), 47 << 10, Rule::MeshShaderInOutSize);
}
