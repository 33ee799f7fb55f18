//! Takes a parameter apart into the elements of a signature.
//!
//! Each number, vector or matrix is one element, and the arrays around it multiply its rows. A semantic on a
//! struct overrides those of its fields, which then take its indices in the order in which they lie in memory.

use dxil::program::{ComponentType, Interpolation, SemanticKind, SignatureElement};
use dxil::signature::{Interpretation, ROWS, SignaturePoint, split_semantic};

use super::context::{Context, Result};
use super::description::{Leaf, Member, Varying, stored_shape};
use super::parameter::Parameter;
use super::scalars::component_type;
use super::signature::SignatureBuilder;
use crate::hir::{Direction, Modifiers, Semantic};
use crate::types::{Normalized, Scalar, Type, TypeId};
use crate::{Diagnostic, Group, Span};

/// The components of a register.
const COLUMNS: u32 = 4;
/// More elements than this cannot fit, however they are packed.
const MOST_LEAVES: usize = 256;

const INTERPOLATION: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NOINTERPOLATION)
    .union(Modifiers::NOPERSPECTIVE)
    .union(Modifiers::SAMPLE);

/// With `-Gec`, these semantics of Direct3D 9 stand for system values.
const LEGACY_SEMANTICS: [(SignaturePoint, &str, SemanticKind); 4] = [
    (SignaturePoint::VertexOut, "POSITION", SemanticKind::Position),
    (SignaturePoint::PixelIn, "VPOS", SemanticKind::Position),
    (SignaturePoint::PixelOut, "COLOR", SemanticKind::Target),
    (SignaturePoint::PixelOut, "DEPTH", SemanticKind::Depth),
];

/// A parameter or field, with what it takes over from the declarations around it.
#[derive(Clone, Copy)]
struct Declaration<'a> {
    name: &'a str,
    span: Span,
    /// An index into [`Flattener::semantics`].
    semantic: Option<usize>,
    interpolation: Modifiers,
    normalized: Option<Normalized>,
    is_precise: bool,
    /// The joint length of the arrays.
    count: u32,
}

/// A semantic that no outer one overrides.
#[derive(Clone, Copy)]
struct ActiveSemantic<'a> {
    name: &'a str,
    span: Span,
    next_index: u32,
}

/// A number, vector or matrix that is yet to become a [`Leaf`].
struct Found<'a> {
    declaration: Declaration<'a>,
    ty: TypeId,
    scalar: Scalar,
    /// An index into [`Flattener::semantics`].
    semantic: usize,
    /// The semantic index of each row.
    indices: Vec<u32>,
}

struct Flattener<'c, 'a> {
    cx: &'c mut Context<'a>,
    signatures: &'c mut SignatureBuilder,
    point: SignaturePoint,
    direction: Direction,
    semantics: Vec<ActiveSemantic<'a>>,
    found: Vec<Found<'a>>,
}

/// Adds the elements of `parameter` to `signatures`. `direction` is `In` or `Out`.
pub(super) fn flatten<'a>(
    cx: &mut Context<'a>,
    signatures: &mut SignatureBuilder,
    parameter: &Parameter<'a>,
    point: SignaturePoint,
    direction: Direction,
) -> Result<Varying> {
    let mut flattener = Flattener { cx, signatures, point, direction, semantics: vec![], found: vec![] };
    let bare = Declaration {
        name: parameter.name,
        span: parameter.span,
        semantic: None,
        interpolation: Modifiers::empty(),
        normalized: parameter.normalized,
        is_precise: false,
        count: 1,
    };
    let declaration = flattener.annotate(bare, parameter.semantic, parameter.modifiers);
    let tree = flattener.walk(parameter.ty, declaration)?;
    flattener.number(parameter.ty, &tree);
    let found = std::mem::take(&mut flattener.found);
    let leaves = found.into_iter().map(|found| flattener.leaf(found)).collect::<Result<_>>()?;
    Ok(Varying { ty: parameter.ty, point, direction, tree, leaves })
}

impl<'a> Flattener<'_, 'a> {
    /// Adds a declaration's own semantic and keywords to what it has taken over.
    fn annotate(
        &mut self,
        mut declaration: Declaration<'a>,
        semantic: Option<Semantic>,
        modifiers: Modifiers,
    ) -> Declaration<'a> {
        match (semantic, declaration.semantic) {
            (Some(Semantic { name, span }), Some(outer)) => {
                let message = format!("`{}` is overridden by the semantic of the whole struct", self.cx.name(name));
                // DXC reports this through the channel that LLVM has for inline assembly.
                let warning = Diagnostic::warning(Group::InlineAsm, span, message);
                self.cx.report(warning.with_label(self.semantics[outer].span, "that semantic"));
            }
            (Some(Semantic { name, span }), None) => {
                let text = self.cx.name(name);
                let (name, next_index) = split_semantic(text);
                let name = self.modern_name(name, span);
                declaration.is_precise |= self.cx.target.precise_outputs.iter().any(|it| it.eq_ignore_ascii_case(text));
                declaration.semantic = Some(self.semantics.len());
                self.semantics.push(ActiveSemantic { name, span, next_index });
            }
            (None, _) => {}
        }
        if modifiers.intersects(INTERPOLATION) {
            declaration.interpolation = modifiers & INTERPOLATION;
        }
        declaration.is_precise |= modifiers.contains(Modifiers::PRECISE);
        declaration
    }

    fn modern_name(&mut self, name: &'a str, span: Span) -> &'a str {
        if !self.cx.target.legacy_semantics {
            return name;
        }
        let legacy = LEGACY_SEMANTICS.iter().find(|row| row.0 == self.point && row.1.eq_ignore_ascii_case(name));
        let Some((.., kind)) = legacy else { return name };
        self.cx.report(Diagnostic::warning(Group::Deprecated, span, format!("`{name}` is taken as `{}`", kind.name())));
        kind.name()
    }

    /// Finds the leaves of a type.
    fn walk(&mut self, ty: TypeId, declaration: Declaration<'a>) -> Result<Member> {
        let types = self.cx.types();
        match types.get(ty) {
            Type::Array(element, length) => {
                let count = declaration.count.saturating_mul(length.unwrap_or(u32::MAX));
                if !(1..=ROWS).contains(&count) {
                    return Err(self.too_large(declaration));
                }
                self.walk(element, Declaration { count, ..declaration })
            }
            Type::Struct(_) => {
                let fields = types.fields(ty).iter().map(|field| {
                    let name = self.cx.name(field.name);
                    let bare = Declaration { name, span: field.span, normalized: field.normalized, ..declaration };
                    let declaration = self.annotate(bare, field.semantic, field.modifiers);
                    self.walk(field.ty, declaration)
                });
                fields.collect::<Result<_>>().map(Member::Struct)
            }
            _ => self.find_leaf(ty, declaration),
        }
    }

    fn find_leaf(&mut self, ty: TypeId, declaration: Declaration<'a>) -> Result<Member> {
        let types = self.cx.types();
        let Some((scalar, _)) = types.numeric(ty) else {
            return Err(self.error_at(declaration, "is an object, so it cannot be an input or output"));
        };
        let Some(semantic) = declaration.semantic else { return Err(self.error_at(declaration, "needs a semantic")) };
        if scalar.bits() > 32 {
            return Err(self.error_at(declaration, "has a 64-bit type, which no input or output can have"));
        }
        if stored_shape(types, ty).1 > COLUMNS {
            return Err(self.error_at(declaration, "is too long a vector for an input or output"));
        }
        if self.found.len() >= MOST_LEAVES {
            return Err(self.too_large(declaration));
        }
        self.found.push(Found { declaration, ty, scalar, semantic, indices: vec![] });
        Ok(Member::Leaf(self.found.len() - 1))
    }

    fn error_at(&self, declaration: Declaration, problem: &str) -> Box<Diagnostic> {
        self.signatures.error(declaration.span, format!("`{}` {problem}", declaration.name))
    }

    fn too_large(&self, declaration: Declaration) -> Box<Diagnostic> {
        self.error_at(declaration, &format!("does not fit in the {ROWS} registers of a signature"))
    }

    /// Gives each row its semantic index.
    fn number(&mut self, ty: TypeId, member: &Member) {
        let types = self.cx.types();
        match (types.get(ty), member) {
            (Type::Array(element, length), _) => (0..length.unwrap_or(0)).for_each(|_| self.number(element, member)),
            (_, Member::Struct(members)) => {
                types.fields(ty).iter().zip(members).for_each(|(field, member)| self.number(field.ty, member));
            }
            (_, &Member::Leaf(leaf)) => {
                let found = &mut self.found[leaf];
                let semantic = &mut self.semantics[found.semantic];
                for _ in 0..stored_shape(types, ty).0 {
                    found.indices.push(semantic.next_index);
                    semantic.next_index = semantic.next_index.saturating_add(1);
                }
            }
        }
    }

    fn leaf(&mut self, found: Found) -> Result<Leaf> {
        let semantic = self.semantics[found.semantic];
        let is_precise = found.declaration.is_precise;
        let (kind, interpretation) = self.interpret(semantic)?;
        let element = if interpretation == Interpretation::NotInSignature {
            self.add_unlisted(&found, kind)?;
            None
        } else {
            let id = self.add_element(found, kind)?;
            // A shadow element is listed, but its value comes from an operation.
            (interpretation != Interpretation::Shadow).then_some(id)
        };
        Ok(Leaf { kind, element, is_precise })
    }

    fn add_unlisted(&mut self, found: &Found, kind: SemanticKind) -> Result<()> {
        let ActiveSemantic { name, span, .. } = self.semantics[found.semantic];
        // The operation that reads a vector takes the component's number.
        let may_be_vector = kind.reader().is_some_and(|op| !op.operands().is_empty());
        let is_vector = stored_shape(self.cx.types(), found.ty).1 > 1;
        if found.indices.len() > 1 || is_vector && !may_be_vector {
            let shape = if may_be_vector { "a scalar or a vector" } else { "a scalar" };
            return Err(self.signatures.error(span, format!("`{name}` must be {shape}")));
        }
        self.signatures.add_unlisted(kind, self.point, span)
    }

    fn add_element(&mut self, found: Found, kind: SemanticKind) -> Result<u32> {
        let Found { declaration, ty, scalar, semantic, indices } = found;
        let ActiveSemantic { name, span, .. } = self.semantics[semantic];
        let (rows, columns) = stored_shape(self.cx.types(), ty);
        let component = match component_type(scalar, declaration.normalized) {
            ComponentType::Bool if kind == SemanticKind::IsFrontFace => ComponentType::U32,
            ComponentType::PackedI8x4 | ComponentType::PackedU8x4 => ComponentType::U32,
            component => component,
        };
        let element = SignatureElement {
            name: if kind == SemanticKind::Arbitrary { name } else { kind.name() }.to_owned(),
            kind,
            indices,
            component,
            interpolation: interpolation(declaration.interpolation, kind, component, self.point)
                .map_err(|problem| self.error_at(declaration, problem))?,
            columns: columns as u8,
            stream: if self.point == SignaturePoint::GeometryOut { self.signatures.stream } else { 0 },
            ..SignatureElement::default()
        };
        if kind != SemanticKind::Target || rows > 1 {
            return self.signatures.add(element, self.point, span);
        }
        // Each render target of an array is an element of its own. DXC lists the last one first.
        let mut id = 0;
        for &index in element.indices.iter().rev() {
            id = self.signatures.add(SignatureElement { indices: vec![index], ..element.clone() }, self.point, span)?;
        }
        Ok(id)
    }

    /// What a semantic means here. A system value that is plain data at this point is `Arbitrary`.
    fn interpret(&self, semantic: ActiveSemantic) -> Result<(SemanticKind, Interpretation)> {
        let error = |problem: &str| self.signatures.error(semantic.span, format!("`{}` {problem}", semantic.name));
        let kind = SemanticKind::from_name(semantic.name).ok_or_else(|| error("is not a system value"))?;
        let Some(interpretation) = kind.interpretation(self.point) else {
            let side = if self.direction == Direction::In { "input" } else { "output" };
            return Err(error(&format!("is not valid on this {side} in the {} stage", self.signatures.stage.name())));
        };
        if !self.cx.target.model.at_least(kind.first_minor()) {
            return Err(error(&format!("needs shader model 6.{}", kind.first_minor())));
        }
        Ok((if interpretation == Interpretation::Arbitrary { SemanticKind::Arbitrary } else { kind }, interpretation))
    }
}

/// The mode that an element's keywords ask for. The error says what is wrong with the element.
fn interpolation(
    keywords: Modifiers,
    kind: SemanticKind,
    component: ComponentType,
    point: SignaturePoint,
) -> std::result::Result<Interpolation, &'static str> {
    if !point.is_interpolated() {
        return Ok(Interpolation::Undefined);
    }
    let is_position = kind == SemanticKind::Position;
    let is_per_primitive = point == SignaturePoint::MeshPrimitiveOut;
    if keywords.contains(Modifiers::NOINTERPOLATION) {
        return match is_position {
            true => Err("is the position, which cannot be `nointerpolation`"),
            false => Ok(Interpolation::Constant),
        };
    }
    if is_per_primitive && !keywords.is_empty() {
        return Err("belongs to a whole primitive, so it cannot be interpolated");
    }
    // DXC does not count `snorm` and `unorm` as floats here.
    let is_interpolated_by_default = matches!(component, ComponentType::F16 | ComponentType::F32) || is_position;
    if is_per_primitive || keywords.is_empty() && !is_interpolated_by_default {
        return Ok(Interpolation::Constant);
    }
    let has_perspective = !keywords.contains(Modifiers::NOPERSPECTIVE) && !is_position;
    Ok(match has_perspective {
        true if keywords.contains(Modifiers::SAMPLE) => Interpolation::LinearSample,
        true if keywords.contains(Modifiers::CENTROID) => Interpolation::LinearCentroid,
        true => Interpolation::Linear,
        false if keywords.contains(Modifiers::SAMPLE) => Interpolation::LinearNoperspectiveSample,
        false if keywords.contains(Modifiers::CENTROID) => Interpolation::LinearNoperspectiveCentroid,
        false => Interpolation::LinearNoperspective,
    })
}
