//! Varyings: the parameters of an entry point, as storage that signatures stand behind.

use std::rc::Rc;

use dxil::Op;
use dxil::op::Slot;
use dxil::program::SemanticKind;
use dxil::signature::SignaturePoint;
use hlsl::hir::Direction;
use hlsl::types::{Scalar, Type, TypeId};

use super::entry::Parameter;
use super::flatten::{Flattened, Leaf, Node, flatten, is_transposed, stored_shape};
use super::unwritten::is_unwritten_element;
use super::{Codegen, Result};
use crate::ffi::Value;
use crate::lower::builder::Anchor;
use crate::lower::place::{Access, Place, Step, Storage};
use crate::lower::value::{Index, Lane, Parts};

/// Which vertex, control point or primitive an access is to.
#[derive(Clone, Copy)]
enum Vertex<'a> {
    /// There is only one.
    Only,
    This(Value<'a>),
    /// The storage is an array of them.
    Indexed,
}

/// The inputs or the outputs of one parameter.
#[derive(Clone)]
pub struct Varyings<'a> {
    flattened: Rc<Flattened<'a>>,
    /// The type of one vertex.
    ty: TypeId,
    point: SignaturePoint,
    direction: Direction,
    vertex: Vertex<'a>,
    /// The start of the function, where inputs without an index are loaded.
    start: Anchor<'a>,
}

/// Adds a parameter, or one vertex of it, to the signatures. `direction` is `In` or `Out`.
pub fn declare<'a>(
    cx: &mut Codegen<'a>,
    parameter: &Parameter<'a>,
    point: SignaturePoint,
    direction: Direction,
) -> Result<Varyings<'a>> {
    let flattened = Rc::new(flatten(cx, parameter, point, direction)?);
    Ok(Varyings { flattened, ty: parameter.ty, point, direction, vertex: Vertex::Only, start: cx.b.anchor() })
}

/// Where an access goes.
struct Target<'v, 'a> {
    leaf: &'v Leaf<'a>,
    /// The first row of the number, vector or matrix within its element.
    row: Index<'a>,
    vertex: Option<Value<'a>>,
    is_in_array: bool,
}

impl<'a> Varyings<'a> {
    pub fn ty(&self) -> TypeId {
        self.ty
    }

    pub fn place(self) -> Place<'a> {
        let ty = self.ty;
        Place::in_storage(self, ty)
    }

    /// One control point of a patch.
    pub fn place_at(&self, vertex: Value<'a>) -> Place<'a> {
        Self { vertex: Vertex::This(vertex), ..self.clone() }.place()
    }

    /// All vertices, as an array of type `ty`.
    pub fn array_place(self, ty: TypeId) -> Place<'a> {
        Place::in_storage(Self { vertex: Vertex::Indexed, ..self }, ty)
    }

    fn target(&self, cx: &Codegen<'a>, access: &Access<'_, 'a>) -> Target<'_, 'a> {
        let (vertex, path) = match (self.vertex, access.path) {
            (Vertex::Indexed, [Step::Element(index), rest @ ..]) => (Some(index.value(cx.b)), rest),
            (Vertex::This(vertex), path) => (Some(vertex), path),
            (_, path) => (None, path),
        };
        let (mut node, mut element, mut is_in_array) = (&self.flattened.tree, Index::default(), false);
        for (outer, step) in (Access { path, ..*access }).steps(cx.types, self.ty) {
            match (step, node, cx.types.get(outer)) {
                (Step::Field(field), Node::Struct(fields), _) => node = &fields[field as usize],
                (Step::Element(index), _, Type::Array(_, Some(length))) => {
                    // A constant row outside its element is invalid DXIL.
                    let index = index.as_fixed().map_or(index, |fixed| fixed.min(length - 1).into());
                    (element, is_in_array) = (element.times(cx.b, length).plus(cx.b, index), true);
                }
                _ => unreachable!("a path that does not fit its parameter"),
            }
        }
        let &Node::Leaf(leaf) = node else { unreachable!("structs are accessed field by field") };
        let row = element.times(cx.b, stored_shape(cx, access.ty).0);
        Target { leaf: &self.flattened.leaves[leaf], row, vertex, is_in_array }
    }

    fn load_lane(&self, cx: &Codegen<'a>, target: &Target<'_, 'a>, ty: TypeId, lane: Lane<'a>) -> Value<'a> {
        let (b, scalar) = (cx.b, cx.scalar_of(ty));
        let (row, column) = target.row_and_column(cx, ty, lane);
        column.choose(b, stored_shape(cx, ty).1, |column| {
            let Some(element) = target.leaf.element else { return system_value(cx, target.leaf.kind, column, scalar) };
            let op = match self.point {
                SignaturePoint::DomainIn => Op::LoadPatchConstant,
                SignaturePoint::HullPointOut => Op::LoadOutputControlPoint,
                _ => Op::LoadInput,
            };
            let vertex = target.vertex.unwrap_or(b.context.i32().undef());
            let operands = [b.i32(element), row.value(b), b.context.const_i8(column as u8), vertex];
            b.to_value(b.dx(op, b.memory_ty(scalar), &operands[..op.operands().len()]), scalar)
        })
    }

    /// Whether an output that was never set is not written at all. Any other is 0.
    fn leaves_out_unset(&self, kind: SemanticKind) -> bool {
        let is_mesh = matches!(self.point, SignaturePoint::MeshVertexOut | SignaturePoint::MeshPrimitiveOut);
        !is_mesh && !matches!(kind, SemanticKind::Arbitrary | SemanticKind::Target)
    }

    /// Gives the element's ID.
    fn store_component(
        &self,
        cx: &Codegen<'a>,
        target: &Target<'_, 'a>,
        row: Index<'a>,
        column: u32,
        value: Value<'a>,
    ) -> u32 {
        let (b, first) = (cx.b, target.leaf.element.expect("every output has an element"));
        let (element, row) = match row.as_fixed() {
            Some(row) if target.leaf.kind == SemanticKind::Target => (first - row, b.i32(0)),
            _ => (first, row.value(b)),
        };
        let op = match self.point {
            SignaturePoint::PatchConstantOut => Op::StorePatchConstant,
            SignaturePoint::MeshVertexOut => Op::StoreVertexOutput,
            SignaturePoint::MeshPrimitiveOut => Op::StorePrimitiveOutput,
            _ => Op::StoreOutput,
        };
        let operands = [b.i32(element), row, b.context.const_i8(column as u8), value].into_iter().chain(target.vertex);
        b.dx(op, value.ty(), &operands.collect::<Vec<_>>());
        element
    }
}

impl<'a> Target<'_, 'a> {
    fn row_and_column(&self, cx: &Codegen<'a>, ty: TypeId, lane: Lane<'a>) -> (Index<'a>, Index<'a>) {
        let (row, column) = if is_transposed(cx, ty) { (lane.column, lane.row) } else { (lane.row, lane.column) };
        (self.row.plus(cx.b, row), column)
    }
}

/// One component of a system value that is no element of a signature.
fn system_value<'a>(cx: &Codegen<'a>, kind: SemanticKind, component: u32, scalar: Scalar) -> Value<'a> {
    let b = cx.b;
    // A pixel shader may read `SV_CullPrimitive`, but runs only where it is false. No ID has a fourth component.
    let Some(op) = kind.reader().filter(|_| component < 3) else { return b.ty(scalar).zero() };
    let own = if op == Op::DomainLocation { Scalar::F32 } else { Scalar::U32 };
    let operand = |&slot: &Slot| b.context.slot_type(slot, b.context.void()).const_int(component.into());
    let operands: Vec<_> = op.operands().iter().map(operand).collect();
    b.convert(b.dx(op, b.ty(own), &operands), own, scalar)
}

impl<'a> Storage<'a> for Varyings<'a> {
    fn load(&self, cx: &mut Codegen<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        if self.direction == Direction::Out {
            return Err(cx.error("the outputs of a mesh shader can be written, but not read"));
        }
        let (target, shape) = (self.target(cx, access), cx.shape_of(access.ty));
        let load = |lane| self.load_lane(cx, &target, access.ty, lane);
        if target.is_in_array || target.vertex.is_some() {
            return Ok(access.lanes.iter().copied().map(load).collect());
        }
        let whole = target.leaf.loaded.get_or_init(|| cx.b.at(self.start, || shape.lanes().map(load).collect()));
        Ok(access.lanes.iter().map(|lane| lane.extract(cx.b, shape, whole)).collect())
    }

    fn store(&self, cx: &mut Codegen<'a>, access: &Access<'_, 'a>, values: &[Value<'a>]) -> Result<()> {
        if self.direction == Direction::In {
            return Err(cx.error("this is an input and cannot be assigned"));
        }
        let (b, target, scalar) = (cx.b, self.target(cx, access), cx.scalar_of(access.ty));

        if target.leaf.kind == SemanticKind::Position {
            cx.stage.shader.interface.position =
                Some(values.iter().map(|&it| b.convert(it, scalar, Scalar::F32)).collect());
        }
        let columns = stored_shape(cx, access.ty).1;
        for (&lane, &value) in access.lanes.iter().zip(values) {
            let is_target = target.leaf.kind == SemanticKind::Target;
            let is_unset = b.is_unset(value) || is_target && is_unwritten_element(value);
            // The validator then refuses a system value that must be whole, as it does DXC's.
            if is_unset && self.leaves_out_unset(target.leaf.kind) {
                continue;
            }
            let value = b.to_memory(if target.leaf.is_precise { b.precise(value) } else { value }, scalar);
            let (row, column) = target.row_and_column(cx, access.ty, lane);
            // DXIL's column is a constant.
            for candidate in 0..columns {
                cx.when(column.equals(b, candidate), |cx| {
                    let element = self.store_component(cx, &target, row, candidate, value);
                    cx.stage.shader.interface.note_written(self.point, element, u8::from(!is_unset) << candidate);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    fn is_read_only(&self) -> bool {
        self.direction == Direction::In
    }

    fn indexes_lanes(&self) -> bool {
        true
    }

    /// Each thread of a mesh shader writes only some of the array.
    fn is_passed_by_reference(&self, path: &[Step]) -> bool {
        self.direction == Direction::Out && path.is_empty()
    }
}
