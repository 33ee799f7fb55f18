//! Takes a parameter apart into the elements of a signature.
//!
//! Each number, vector or matrix is one element, and the arrays around it multiply its rows. A semantic on a
//! struct overrides those of its fields, which then take its indices in the order in which they lie in memory.

use std::cell::OnceCell;

use dxil::program::{ComponentType, Interpolation, SemanticKind, SignatureElement};
use dxil::signature::{Interpretation, SignaturePoint, split_semantic};
use hlsl::hir::{Direction, Modifiers, Semantic};
use hlsl::types::{Normalized, Orientation, Type, TypeId};
use hlsl::{Diagnostic, Group, Span};

use super::entry::Parameter;
use super::{Codegen, Result};
use crate::lower::describe::component_type;
use crate::lower::value::{Parts, Shape};

/// The registers of a signature, and so the most rows of an element.
const MOST_ROWS: u32 = 32;
/// More elements than this cannot fit, however they are packed.
const MOST_LEAVES: usize = 256;

const INTERPOLATION: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NOINTERPOLATION)
    .union(Modifiers::NOPERSPECTIVE)
    .union(Modifiers::SAMPLE);

/// A parameter's type without its arrays.
pub enum Node {
    /// An index into [`Flattened::leaves`].
    Leaf(usize),
    Struct(Vec<Node>),
}

pub struct Flattened<'a> {
    pub tree: Node,
    pub leaves: Vec<Leaf<'a>>,
}

pub struct Leaf<'a> {
    pub kind: SemanticKind,
    /// `None` for a system value that an operation of its own reads.
    pub element: Option<u32>,
    pub is_precise: bool,
    /// The value of an input, once it has been loaded.
    pub loaded: OnceCell<Parts<'a>>,
}

/// What a field takes over from the declarations around it.
#[derive(Clone, Copy)]
struct Context<'a> {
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

struct Found<'a> {
    context: Context<'a>,
    ty: TypeId,
    indices: Vec<u32>,
}

struct Flattener<'c, 'a> {
    cx: &'c mut Codegen<'a>,
    point: SignaturePoint,
    /// Each semantic in force: its name, its next index and its place.
    semantics: Vec<(&'a str, u32, Span)>,
    found: Vec<Found<'a>>,
}

/// Adds the elements of `parameter` to the current entry point's signatures.
pub fn flatten<'a>(
    cx: &mut Codegen<'a>,
    parameter: &Parameter<'a>,
    point: SignaturePoint,
    direction: Direction,
) -> Result<Flattened<'a>> {
    let mut flattener = Flattener { cx, point, semantics: vec![], found: vec![] };
    let outermost = Context {
        name: parameter.name,
        span: parameter.span,
        semantic: None,
        interpolation: Modifiers::empty(),
        normalized: parameter.normalized,
        is_precise: false,
        count: 1,
    };
    let context = flattener.enter(outermost, parameter.semantic, parameter.modifiers);
    let tree = flattener.walk(parameter.ty, context)?;
    flattener.number(parameter.ty, &tree);
    let found = std::mem::take(&mut flattener.found);
    let leaves = found.into_iter().map(|found| flattener.leaf(found, direction)).collect::<Result<_>>()?;
    Ok(Flattened { tree, leaves })
}

/// The rows and columns that a numeric type takes in a signature.
pub fn stored_shape(cx: &Codegen, ty: TypeId) -> (u32, u32) {
    let Shape { rows, columns, .. } = cx.shape_of(ty);
    if is_transposed(cx, ty) { (columns, rows) } else { (rows, columns) }
}

pub fn is_transposed(cx: &Codegen, ty: TypeId) -> bool {
    matches!(cx.types.get(ty), Type::Matrix { orientation: Orientation::ColumnMajor, .. })
}

impl<'a> Flattener<'_, 'a> {
    fn error(&self, span: Span, message: String) -> Box<Diagnostic> {
        self.cx.stage.shader.interface.error(span, message)
    }

    fn enter(&mut self, mut context: Context<'a>, semantic: Option<Semantic>, modifiers: Modifiers) -> Context<'a> {
        if let (Some(Semantic { name, span }), Some(outer)) = (semantic, context.semantic) {
            let message = format!("`{}` is overridden by the semantic of the whole struct", self.cx.name(name));
            // DXC reports this through the channel that LLVM has for inline assembly.
            self.cx.report(
                Diagnostic::warning(Group::InlineAsm, span, message)
                    .with_label(self.semantics[outer].2, "that semantic"),
            );
        } else if let Some(Semantic { name, span }) = semantic {
            let text = self.cx.name(name);
            let (name, index) = split_semantic(text);
            context.is_precise |= self.cx.settings.precise_outputs.iter().any(|it| it.eq_ignore_ascii_case(text));
            context.semantic = Some(self.semantics.len());
            let name = self.modern_name(name, span);
            self.semantics.push((name, index, span));
        }
        if modifiers.intersects(INTERPOLATION) {
            context.interpolation = modifiers & INTERPOLATION;
        }
        context.is_precise |= modifiers.contains(Modifiers::PRECISE);
        context
    }

    /// With `-Gec`, the semantics of Direct3D 9 stand for system values.
    fn modern_name(&mut self, name: &'a str, span: Span) -> &'a str {
        const RENAMED: [(SignaturePoint, &str, SemanticKind); 4] = [
            (SignaturePoint::VertexOut, "POSITION", SemanticKind::Position),
            (SignaturePoint::PixelIn, "VPOS", SemanticKind::Position),
            (SignaturePoint::PixelOut, "COLOR", SemanticKind::Target),
            (SignaturePoint::PixelOut, "DEPTH", SemanticKind::Depth),
        ];
        let renamed = RENAMED.iter().find(|(point, old, _)| *point == self.point && old.eq_ignore_ascii_case(name));
        let Some((.., kind)) = renamed.filter(|_| self.cx.settings.backward_compatible) else { return name };
        self.cx.report(Diagnostic::warning(Group::Deprecated, span, format!("`{name}` is taken as `{}`", kind.name())));
        kind.name()
    }

    fn walk(&mut self, ty: TypeId, context: Context<'a>) -> Result<Node> {
        let (types, Context { name, span, .. }) = (self.cx.types, context);
        match types.get(ty) {
            Type::Array(element, length) => {
                let count = context.count.saturating_mul(length.unwrap_or(u32::MAX));
                if !(1..=MOST_ROWS).contains(&count) {
                    return Err(self.error(span, format!("`{name}` does not fit in the 32 registers of a signature")));
                }
                self.walk(element, Context { count, ..context })
            }
            Type::Struct(_) => {
                let fields = types.fields(ty).iter().map(|field| {
                    let (name, span, normalized) = (self.cx.name(field.name), field.span, field.normalized);
                    let context =
                        self.enter(Context { name, span, normalized, ..context }, field.semantic, field.modifiers);
                    self.walk(field.ty, context)
                });
                fields.collect::<Result<_>>().map(Node::Struct)
            }
            _ => {
                let problem = match types.numeric(ty) {
                    None => "is an object, so it cannot be an input or output",
                    Some(_) if context.semantic.is_none() => "needs a semantic",
                    Some((scalar, _)) if scalar.bits() > 32 => "has a 64-bit type, which no input or output can have",
                    Some(_) if self.cx.shape_of(ty).columns > 4 => "is too long a vector for an input or output",
                    Some(_) if self.found.len() >= MOST_LEAVES => "does not fit in the 32 registers of a signature",
                    Some(_) => {
                        self.found.push(Found { context, ty, indices: vec![] });
                        return Ok(Node::Leaf(self.found.len() - 1));
                    }
                };
                Err(self.error(span, format!("`{name}` {problem}")))
            }
        }
    }

    /// Gives each row its semantic index.
    fn number(&mut self, ty: TypeId, node: &Node) {
        let types = self.cx.types;
        match (types.get(ty), node) {
            (Type::Array(element, length), _) => (0..length.unwrap_or(0)).for_each(|_| self.number(element, node)),
            (_, Node::Struct(nodes)) => {
                types.fields(ty).iter().zip(nodes).for_each(|(field, node)| self.number(field.ty, node));
            }
            (_, &Node::Leaf(leaf)) => {
                let found = &mut self.found[leaf];
                let next = &mut self.semantics[found.context.semantic.expect("a leaf has a semantic")].1;
                for _ in 0..stored_shape(self.cx, ty).0 {
                    found.indices.push(std::mem::replace(next, next.saturating_add(1)));
                }
            }
        }
    }

    fn leaf(&mut self, Found { context, ty, indices }: Found<'a>, direction: Direction) -> Result<Leaf<'a>> {
        let (name, _, span) = self.semantics[context.semantic.expect("a leaf has a semantic")];
        let (point, columns) = (self.point, stored_shape(self.cx, ty).1);
        let (kind, interpretation) = self.interpret(name, span, direction)?;
        let leaf = |element| Leaf { kind, element, is_precise: context.is_precise, loaded: OnceCell::new() };
        if interpretation == Interpretation::NotInSignature {
            let most = if kind.reader().is_some_and(|op| !op.operands().is_empty()) { 4 } else { 1 };
            if indices.len() > 1 || columns > most {
                let shape = if most == 1 { "a scalar" } else { "a scalar or a vector" };
                return Err(self.error(span, format!("`{name}` must be {shape}")));
            }
            self.cx.stage.shader.interface.add_unlisted(kind, point, span)?;
            return Ok(leaf(None));
        }
        let component = match component_type(self.cx.scalar_of(ty), context.normalized) {
            ComponentType::Bool if kind == SemanticKind::IsFrontFace => ComponentType::U32,
            ComponentType::PackedI8x4 | ComponentType::PackedU8x4 => ComponentType::U32,
            component => component,
        };
        let element = SignatureElement {
            name: if kind == SemanticKind::Arbitrary { name } else { kind.name() }.to_owned(),
            kind,
            indices,
            component,
            interpolation: interpolation(context.interpolation, kind, component, point)
                .map_err(|problem| self.error(context.span, format!("`{}` {problem}", context.name)))?,
            columns: columns as u8,
            stream: if point == SignaturePoint::GeometryOut { self.cx.stage.shader.streams.len() as u8 } else { 0 },
            ..SignatureElement::default()
        };
        let is_matrix = stored_shape(self.cx, ty).0 > 1;
        let shader = &mut self.cx.stage.shader;
        let interface = &mut shader.interface;
        let id = match point {
            SignaturePoint::HullPointIn | SignaturePoint::HullPointOut if shader.is_patch_constant_function => {
                interface.find(&element, point, span)?
            }
            // Each render target of an array is an element of its own. DXC lists the last one first.
            _ if kind == SemanticKind::Target && !is_matrix => {
                let rows = element
                    .indices
                    .iter()
                    .rev()
                    .map(|&index| SignatureElement { indices: vec![index], ..element.clone() });
                rows.map(|row| interface.add(row, point, span)).try_fold(0, |_, id| id)?
            }
            _ => interface.add(element, point, span)?,
        };
        Ok(leaf(Some(id).filter(|_| interpretation != Interpretation::Shadow)))
    }

    /// What a semantic means here. A system value that is plain data at this point is `Arbitrary`.
    fn interpret(&self, name: &str, span: Span, direction: Direction) -> Result<(SemanticKind, Interpretation)> {
        let Some(kind) = SemanticKind::from_name(name) else {
            return Err(self.error(span, format!("`{name}` is not a system value")));
        };
        let Some(interpretation) = kind.interpretation(self.point) else {
            let (stage, side) =
                (self.cx.stage.current().name(), if direction == Direction::In { "input" } else { "output" });
            return Err(self.error(span, format!("`{name}` is not valid on this {side} in the {stage} stage")));
        };
        if !self.cx.model.at_least(kind.first_minor()) {
            return Err(self.error(span, format!("`{name}` needs shader model 6.{}", kind.first_minor())));
        }
        Ok((if interpretation == Interpretation::Arbitrary { SemanticKind::Arbitrary } else { kind }, interpretation))
    }
}

fn interpolation(
    modifiers: Modifiers,
    kind: SemanticKind,
    component: ComponentType,
    point: SignaturePoint,
) -> std::result::Result<Interpolation, &'static str> {
    let has = |modifier| modifiers.contains(modifier);
    // DXC does not count `snorm` and `unorm` as floats here.
    let is_plain_float = matches!(component, ComponentType::F16 | ComponentType::F32);
    let is_constant =
        has(Modifiers::NOINTERPOLATION) || modifiers.is_empty() && !is_plain_float && kind != SemanticKind::Position;
    let has_perspective = !has(Modifiers::NOPERSPECTIVE) && kind != SemanticKind::Position;
    Ok(match has_perspective {
        _ if !point.is_interpolated() => Interpolation::Undefined,
        _ if point == SignaturePoint::MeshPrimitiveOut && !is_constant && !modifiers.is_empty() => {
            return Err("belongs to a whole primitive, so it cannot be interpolated");
        }
        _ if has(Modifiers::NOINTERPOLATION) && kind == SemanticKind::Position => {
            return Err("is the position, which cannot be `nointerpolation`");
        }
        _ if is_constant || point == SignaturePoint::MeshPrimitiveOut => Interpolation::Constant,
        true if has(Modifiers::SAMPLE) => Interpolation::LinearSample,
        true if has(Modifiers::CENTROID) => Interpolation::LinearCentroid,
        true => Interpolation::Linear,
        false if has(Modifiers::SAMPLE) => Interpolation::LinearNoperspectiveSample,
        false if has(Modifiers::CENTROID) => Interpolation::LinearNoperspectiveCentroid,
        false => Interpolation::LinearNoperspective,
    })
}
