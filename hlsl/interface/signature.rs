//! Collects the elements of an entry point's signatures, checks them and packs them.

use dxil::Stage;
use dxil::program::{Interpolation, SemanticKind, SignatureElement, Signatures};
use dxil::signature::{Interpretation, Packing, ROWS, SignaturePoint, pack};

use super::context::{Context, Result};
use crate::{Diagnostic, Span};

/// The longest name of a semantic.
const LONGEST_NAME: usize = 64;

// Positions in `SignatureBuilder::signatures`.
const INPUT: usize = 0;
const OUTPUT: usize = 1;
const PATCH_OR_PRIMITIVE: usize = 2;

/// An element, and where the source declares it.
pub(super) struct Declared {
    pub element: SignatureElement,
    pub span: Span,
}

/// The signatures of one entry point, as far as its parameters have been read.
pub(super) struct SignatureBuilder {
    pub stage: Stage,
    /// The function whose parameters are being read.
    pub function: Span,
    /// The stream that a geometry shader's outputs go to.
    pub stream: u8,
    /// While a patch constant function is read, the IDs of the control points' elements that it takes.
    pub patch_reads: Option<Vec<u32>>,
    signatures: [Vec<Declared>; 3],
    /// The system values that are read without being in a signature.
    unlisted: Vec<(SemanticKind, SignaturePoint)>,
}

fn signature_of(point: SignaturePoint) -> usize {
    use SignaturePoint::*;
    match point {
        VertexOut | HullPointOut | DomainOut | GeometryOut | PixelOut | MeshVertexOut => OUTPUT,
        PatchConstantOut | DomainIn | MeshPrimitiveOut => PATCH_OR_PRIMITIVE,
        _ => INPUT,
    }
}

impl SignatureBuilder {
    pub fn new(stage: Stage, function: Span) -> Self {
        Self { stage, function, stream: 0, patch_reads: None, signatures: Default::default(), unlisted: Vec::new() }
    }

    /// The signature that holds the elements at `point`.
    pub fn at(&self, point: SignaturePoint) -> &[Declared] {
        &self.signatures[signature_of(point)]
    }

    pub fn spans(&self) -> [Vec<Span>; 3] {
        self.signatures.each_ref().map(|signature| signature.iter().map(|declared| declared.span).collect())
    }

    /// An error at an input or output.
    pub fn error(&self, span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        let error = Diagnostic::error(span, message);
        Box::new(if span == self.function { error } else { error.with_label(self.function, "in this entry point") })
    }

    /// Notes a system value that has no element.
    pub fn add_unlisted(&mut self, kind: SemanticKind, point: SignaturePoint, span: Span) -> Result<()> {
        let is_read = |kind| self.unlisted.contains(&(kind, point));
        // DXC lets a compute shader take a thread's ID twice.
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

    /// Gives the ID of an element, which is new unless a patch constant function takes it from a control point.
    pub fn add(&mut self, element: SignatureElement, point: SignaturePoint, span: Span) -> Result<u32> {
        if self.patch_reads.is_some() && matches!(point, SignaturePoint::HullPointIn | SignaturePoint::HullPointOut) {
            return self.find_in_control_point(&element, point, span);
        }
        check_element(&element).map_err(|message| self.error(span, message))?;
        for other in self.at(point).iter().filter(|other| other.element.stream == element.stream) {
            if let Some(message) = conflict(&element, &other.element) {
                return Err(self.error(span, message).with_label(other.span, "the other is here").into());
            }
        }
        let signature = &mut self.signatures[signature_of(point)];
        signature.push(Declared { element, span });
        Ok(signature.len() as u32 - 1)
    }

    /// The ID of the hull shader's element that a patch constant function declares again.
    fn find_in_control_point(&mut self, element: &SignatureElement, point: SignaturePoint, span: Span) -> Result<u32> {
        let holds = |Declared { element: other, .. }: &Declared| {
            other.name.eq_ignore_ascii_case(&element.name)
                && other.indices.starts_with(&element.indices)
                && other.columns >= element.columns
        };
        let Some(id) = self.at(point).iter().position(holds) else {
            let side = if point == SignaturePoint::HullPointOut { "outputs" } else { "inputs" };
            let semantic = format!("{}{}", element.name, element.indices[0]);
            let message =
                format!("the patch constant function reads `{semantic}`, which the hull shader's {side} lack");
            return Err(self.error(span, message));
        };
        self.patch_reads.get_or_insert_default().push(id as u32);
        Ok(id as u32)
    }

    /// The signatures, with their registers.
    pub fn finish(&self, cx: &Context) -> Result<Signatures> {
        self.check_conservative_depth()?;
        Ok(Signatures {
            input: self.packed(cx, INPUT)?,
            output: self.packed(cx, OUTPUT)?,
            patch_or_primitive: self.packed(cx, PATCH_OR_PRIMITIVE)?,
        })
    }

    fn packed(&self, cx: &Context, signature: usize) -> Result<Vec<SignatureElement>> {
        let declared = &self.signatures[signature];
        let mut elements: Vec<_> = declared.iter().map(|it| it.element.clone()).collect();
        let Some(point) = SignaturePoint::of_signatures(self.stage)[signature] else { return Ok(elements) };
        let packing = if cx.target.pack_optimized { Packing::Optimized } else { Packing::PrefixStable };
        let Err(unplaced) = pack(&mut elements, point, packing, cx.types().layout_options.native_16_bit) else {
            return Ok(elements);
        };
        let Declared { element, span } = &declared[unplaced];
        let room = match element.kind.interpretation(point) {
            Some(Interpretation::ClipOrCull) => "two registers for clip and cull distances".to_owned(),
            _ => format!("{ROWS} registers of the signature"),
        };
        Err(self.error(*span, format!("`{}` does not fit in the {room}", element.name)))
    }

    /// A pixel shader that bounds its depth must not read a position that may lie outside the primitive.
    fn check_conservative_depth(&self) -> Result<()> {
        use SemanticKind::{DepthGreaterEqual, DepthLessEqual, Position, SampleIndex};
        let [inputs, outputs, _] = &self.signatures;
        let Some(position) = inputs.iter().find(|it| it.element.kind == Position) else { return Ok(()) };
        let is_bounded = outputs.iter().any(|it| matches!(it.element.kind, DepthGreaterEqual | DepthLessEqual));
        let is_centroid = position.element.interpolation == Interpolation::LinearNoperspectiveCentroid;
        let is_per_sample =
            inputs.iter().any(|it| it.element.kind == SampleIndex || it.element.interpolation.is_per_sample());
        if is_bounded && !is_centroid && !is_per_sample {
            let message = "with a conservative depth output, `SV_Position` must be `centroid` or `sample`";
            return Err(self.error(position.span, message));
        }
        Ok(())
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
