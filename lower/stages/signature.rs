//! Collects the elements of an entry point's signatures, checks them and packs them.

use dxil::Stage;
use dxil::program::{ComponentType, Interpolation, SemanticKind, SignatureElement, Signatures};
use dxil::signature::{Interpretation, Packing, SignaturePoint, pack};
use hlsl::{Diagnostic, Span};

use super::{Codegen, Result};
use crate::lower::value::Parts;

/// The longest name of a semantic.
const LONGEST_NAME: usize = 64;

/// An element, and where the source declares it.
#[derive(Clone)]
pub struct Declared {
    pub element: SignatureElement,
    pub span: Span,
    /// The columns of an output that are given a value which was set.
    pub written: u8,
}

/// The signatures of the entry point being emitted.
#[derive(Default)]
pub struct Interface<'a> {
    /// The function whose parameters are being declared.
    pub function: Span,
    /// Inputs, outputs, and patch constants or per-primitive outputs.
    signatures: [Vec<Declared>; 3],
    /// The system values that are read without being in a signature.
    unlisted: Vec<(SemanticKind, SignaturePoint)>,
    /// The IDs that [`Self::find`] has given.
    pub found: Vec<u32>,
    /// The `float4` that was last stored to `SV_Position`.
    pub position: Option<Parts<'a>>,
}

fn signature_of(point: SignaturePoint) -> usize {
    use SignaturePoint::*;
    match point {
        VertexOut | HullPointOut | DomainOut | GeometryOut | PixelOut | MeshVertexOut => 1,
        PatchConstantOut | DomainIn | MeshPrimitiveOut => 2,
        _ => 0,
    }
}

impl Interface<'_> {
    pub fn new(function: Span) -> Self {
        Self { function, ..Self::default() }
    }

    /// The signature that holds the elements at `point`.
    pub fn at(&self, point: SignaturePoint) -> &[Declared] {
        &self.signatures[signature_of(point)]
    }

    /// Where the elements of each signature are declared.
    pub fn spans(&self) -> [Vec<Span>; 3] {
        self.signatures.each_ref().map(|signature| signature.iter().map(|declared| declared.span).collect())
    }

    /// The number of components in a signature.
    pub fn scalars(&self, point: SignaturePoint) -> u32 {
        self.at(point).iter().map(|it| it.element.rows() * u32::from(it.element.columns)).sum()
    }

    /// An error at an input or output.
    pub fn error(&self, span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        let error = Diagnostic::error(span, message);
        Box::new(if span == self.function { error } else { error.with_label(self.function, "in this entry point") })
    }

    /// Notes a system value that has no element.
    pub fn add_unlisted(&mut self, kind: SemanticKind, point: SignaturePoint, span: Span) -> Result<()> {
        let is_read = |kind| self.unlisted.contains(&(kind, point));
        if is_read(kind) && point != SignaturePoint::ComputeIn {
            return Err(self.error(span, format!("`{}` is used twice", kind.name())));
        }
        let coverages = [SemanticKind::Coverage, SemanticKind::InnerCoverage];
        if coverages.contains(&kind) && coverages.into_iter().any(is_read) {
            return Err(self.error(span, "a shader can read `SV_Coverage` or `SV_InnerCoverage`, but not both"));
        }
        self.unlisted.push((kind, point));
        Ok(())
    }

    /// Adds an element, and gives its ID.
    pub fn add(&mut self, element: SignatureElement, point: SignaturePoint, span: Span) -> Result<u32> {
        check_element(&element).map_err(|message| self.error(span, message))?;
        for other in self.at(point).iter().filter(|other| other.element.stream == element.stream) {
            if let Some(message) = conflict(&element, &other.element) {
                return Err(Box::new(self.error(span, message).with_label(other.span, "the other is here")));
            }
        }
        let signature = &mut self.signatures[signature_of(point)];
        signature.push(Declared { element, span, written: 0 });
        Ok(signature.len() as u32 - 1)
    }

    pub fn note_written(&mut self, point: SignaturePoint, element: u32, columns: u8) {
        self.signatures[signature_of(point)][element as usize].written |= columns;
    }

    /// The ID of the hull shader's element that a patch constant function declares again.
    pub fn find(&mut self, element: &SignatureElement, point: SignaturePoint, span: Span) -> Result<u32> {
        let holds = |Declared { element: other, .. }: &Declared| {
            other.name.eq_ignore_ascii_case(&element.name)
                && other.indices.starts_with(&element.indices)
                && other.columns >= element.columns
        };
        let id = self.at(point).iter().position(holds).map(|id| id as u32);
        self.found.extend(id);
        id.ok_or_else(|| {
            let side = if point == SignaturePoint::HullPointOut { "outputs" } else { "inputs" };
            let semantic = format!("{}{}", element.name, element.indices[0]);
            self.error(
                span,
                format!("the patch constant function reads `{semantic}`, which the hull shader's {side} lack"),
            )
        })
    }

    /// A pixel shader that bounds its depth must not read a position that may lie outside the primitive.
    fn check_conservative_depth(&self) -> Result<()> {
        use SemanticKind::{DepthGreaterEqual, DepthLessEqual, Position, SampleIndex};
        let [inputs, outputs, _] = &self.signatures;
        let is_bounded = outputs.iter().any(|it| matches!(it.element.kind, DepthGreaterEqual | DepthLessEqual));
        let is_per_sample =
            inputs.iter().any(|it| it.element.kind == SampleIndex || it.element.interpolation.is_per_sample());
        let position = inputs.iter().find(|it| it.element.kind == Position);
        match position.filter(|it| it.element.interpolation != Interpolation::LinearNoperspectiveCentroid) {
            Some(position) if is_bounded && !is_per_sample => Err(self.error(
                position.span,
                "with a conservative depth output, `SV_Position` must be `centroid` or `sample`",
            )),
            _ => Ok(()),
        }
    }
}

fn check_element(element: &SignatureElement) -> std::result::Result<(), String> {
    let SignatureElement { name, kind, component, interpolation, .. } = element;
    let is_interpolated = !matches!(interpolation, Interpolation::Undefined | Interpolation::Constant);
    kind.check_type(*component, element.columns).map_err(|expected| format!("`{name}` must be {expected}"))?;
    Err(if name.len() > LONGEST_NAME {
        format!("a semantic has at most {LONGEST_NAME} characters")
    } else if element.indices[0] > kind.max_index() {
        format!("the index of `{name}` is at most {}", kind.max_index())
    } else if element.rows() > 1 && !kind.may_be_array() {
        format!("`{name}` cannot be an array or a matrix")
    } else if is_interpolated && !component.is_float() {
        format!("`{name}` is not a float, so it cannot be interpolated")
    } else if !is_interpolated && *kind == SemanticKind::Barycentrics {
        format!("`{name}` cannot be `nointerpolation`")
    } else {
        return Ok(());
    })
}

/// Why two elements cannot be in one signature.
fn conflict(new: &SignatureElement, old: &SignatureElement) -> Option<String> {
    use SemanticKind::{Barycentrics, Depth, DepthGreaterEqual, DepthLessEqual};
    let both = |kinds: &[SemanticKind]| kinds.contains(&new.kind) && kinds.contains(&old.kind);
    let has_perspective = |element: &SignatureElement| {
        matches!(
            element.interpolation,
            Interpolation::Linear | Interpolation::LinearCentroid | Interpolation::LinearSample
        )
    };
    let shared = new.indices.iter().find(|index| old.indices.contains(index));
    if let Some(index) = shared.filter(|_| new.name.eq_ignore_ascii_case(&old.name)) {
        Some(format!("`{}{index}` is used twice", new.name))
    } else if both(&[Depth, DepthGreaterEqual, DepthLessEqual]) {
        Some("a shader has only one depth output".to_owned())
    } else if both(&[Barycentrics]) && has_perspective(new) == has_perspective(old) {
        Some("of two `SV_Barycentrics`, exactly one must be `noperspective`".to_owned())
    } else {
        None
    }
}

pub fn add_clip_distance(cx: &mut Codegen, index: u32, span: Span) -> Result<u32> {
    let element = SignatureElement {
        name: SemanticKind::ClipDistance.name().to_owned(),
        kind: SemanticKind::ClipDistance,
        indices: vec![index],
        component: ComponentType::F32,
        interpolation: Interpolation::Linear,
        columns: 1,
        ..SignatureElement::default()
    };
    cx.stage.shader.interface.add(element, SignaturePoint::VertexOut, span)
}

/// The signatures of the current entry point, with their registers.
pub fn finish(cx: &Codegen, stage: Stage) -> Result<Signatures> {
    let interface = &cx.stage.shader.interface;
    interface.check_conservative_depth()?;
    let packing = if cx.settings.pack_optimized { Packing::Optimized } else { Packing::PrefixStable };
    let packed = |index: usize| {
        let declared = &interface.signatures[index];
        let mut elements: Vec<_> = declared.iter().map(|it| it.element.clone()).collect();
        let Some(point) = SignaturePoint::of_signatures(stage)[index] else { return Ok(elements) };
        match pack(&mut elements, point, packing, cx.settings.module.native_16bit) {
            Ok(()) => Ok(elements),
            Err(unplaced) => {
                let Declared { element, span, .. } = &declared[unplaced];
                let room = match element.kind.interpretation(point) {
                    Some(Interpretation::ClipOrCull) => "two registers for clip and cull distances",
                    _ => "32 registers of the signature",
                };
                Err(interface.error(*span, format!("`{}` does not fit in the {room}", element.name)))
            }
        }
    };
    Ok(Signatures { input: packed(0)?, output: packed(1)?, patch_or_primitive: packed(2)? })
}
