//! Varyings: the parameters of an entry point, as storage that signatures stand behind.

use std::cell::OnceCell;

use dxil::Op;
use dxil::op::Slot;
use dxil::program::SemanticKind;
use dxil::signature::SignaturePoint;
use hlsl::hir::Direction;
use hlsl::interface::{Leaf, Member, Misuse, Varying, is_transposed, stored_shape};
use hlsl::types::{Scalar, Type, TypeId};

use super::unwritten::is_unwritten_element;
use crate::ffi::Value;
use crate::lower::builder::Anchor;
use crate::lower::error::{Error, Result};
use crate::lower::function_builder::FunctionBuilder;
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
struct Varyings<'a> {
    described: &'a Varying,
    vertex: Vertex<'a>,
    /// Only the plain inputs of a shader have one.
    cache: Option<Cache<'a>>,
}

/// An input without an index is loaded once, at the start of the function.
struct Cache<'a> {
    start: Anchor<'a>,
    /// By leaf.
    loaded: Vec<OnceCell<Parts<'a>>>,
}

/// The input of a plain parameter. The builder must be at the start of the function.
pub fn input<'a>(cx: &FunctionBuilder<'a>, described: &'a Varying) -> Place<'a> {
    let cache = Cache { start: cx.b.anchor(), loaded: vec![OnceCell::new(); described.leaves.len()] };
    Place::in_storage(Varyings { described, vertex: Vertex::Only, cache: Some(cache) }, described.ty)
}

/// The output of a plain parameter or a result, or the next vertex of a stream.
pub fn output(described: &Varying) -> Place<'_> {
    Place::in_storage(Varyings { described, vertex: Vertex::Only, cache: None }, described.ty)
}

/// One control point of a patch.
pub fn vertex<'a>(described: &'a Varying, index: Value<'a>) -> Place<'a> {
    Place::in_storage(Varyings { described, vertex: Vertex::This(index), cache: None }, described.ty)
}

/// All vertices or primitives, as an array of type `ty`.
pub fn array(described: &Varying, ty: TypeId) -> Place<'_> {
    Place::in_storage(Varyings { described, vertex: Vertex::Indexed, cache: None }, ty)
}

/// Where an access goes.
struct Target<'a> {
    leaf: &'a Leaf,
    /// The leaf's position among the others.
    index: usize,
    /// The first row of the number, vector or matrix within its element.
    row: Index<'a>,
    vertex: Option<Value<'a>>,
    is_in_array: bool,
}

impl<'a> Varyings<'a> {
    fn target(&self, cx: &FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Target<'a> {
        let (vertex, path) = match (self.vertex, access.path) {
            (Vertex::Indexed, [Step::Element(index), rest @ ..]) => (Some(index.value(cx.b)), rest),
            (Vertex::This(vertex), path) => (Some(vertex), path),
            (_, path) => (None, path),
        };
        let mut member = &self.described.tree;
        let mut element = Index::default();
        let mut is_in_array = false;
        for (outer, step) in (Access { path, ..*access }).steps(cx.types, self.described.ty) {
            match (step, member, cx.types.get(outer)) {
                (Step::Field(field), Member::Struct(fields), _) => member = &fields[field as usize],
                (Step::Element(index), _, Type::Array(_, Some(length))) => {
                    // A constant row outside its element is invalid DXIL.
                    let index = index.as_fixed().map_or(index, |fixed| fixed.min(length - 1).into());
                    element = element.times(cx.b, length).plus(cx.b, index);
                    is_in_array = true;
                }
                _ => unreachable!("a path that does not fit its parameter"),
            }
        }
        let &Member::Leaf(index) = member else { unreachable!("structs are accessed field by field") };
        let row = element.times(cx.b, stored_shape(cx.types, access.ty).0);
        Target { leaf: &self.described.leaves[index], index, row, vertex, is_in_array }
    }

    fn load_lane(&self, cx: &FunctionBuilder<'a>, target: &Target<'a>, ty: TypeId, lane: Lane<'a>) -> Value<'a> {
        let b = cx.b;
        let scalar = cx.scalar_of(ty);
        let (row, column) = target.row_and_column(cx, ty, lane);
        column.choose(b, stored_shape(cx.types, ty).1, |column| {
            let Some(element) = target.leaf.element else { return system_value(cx, target.leaf.kind, column, scalar) };
            let op = match self.described.point {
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
        let is_mesh = matches!(self.described.point, SignaturePoint::MeshVertexOut | SignaturePoint::MeshPrimitiveOut);
        !is_mesh && !matches!(kind, SemanticKind::Arbitrary | SemanticKind::Target)
    }

    /// Gives the element's ID.
    fn store_component(
        &self,
        cx: &FunctionBuilder<'a>,
        target: &Target<'a>,
        row: Index<'a>,
        column: u32,
        value: Value<'a>,
    ) -> u32 {
        let b = cx.b;
        let first = target.leaf.element.expect("every output has an element");
        let (element, row) = match row.as_fixed() {
            Some(row) if target.leaf.kind == SemanticKind::Target => (first - row, b.i32(0)),
            _ => (first, row.value(b)),
        };
        let op = match self.described.point {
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

impl<'a> Target<'a> {
    fn row_and_column(&self, cx: &FunctionBuilder<'a>, ty: TypeId, lane: Lane<'a>) -> (Index<'a>, Index<'a>) {
        let (row, column) = if is_transposed(cx.types, ty) { (lane.column, lane.row) } else { (lane.row, lane.column) };
        (self.row.plus(cx.b, row), column)
    }
}

/// One component of a system value that is no element of a signature.
fn system_value<'a>(cx: &FunctionBuilder<'a>, kind: SemanticKind, component: u32, scalar: Scalar) -> Value<'a> {
    let b = cx.b;
    // A pixel shader may read `SV_CullPrimitive`, but runs only where it is false. No ID has a fourth component.
    let Some(op) = kind.reader().filter(|_| component < 3) else { return b.ty(scalar).zero() };
    let own = if op == Op::DomainLocation { Scalar::F32 } else { Scalar::U32 };
    let operand = |&slot: &Slot| b.context.slot_type(slot, b.context.void()).const_int(component.into());
    let operands: Vec<_> = op.operands().iter().map(operand).collect();
    b.convert(b.dx(op, b.ty(own), &operands), own, scalar)
}

impl<'a> Storage<'a> for Varyings<'a> {
    fn load(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        if self.described.direction == Direction::Out {
            return Err(Error::unplaced(Misuse::ReadOfMeshOutput));
        }
        let target = self.target(cx, access);
        let shape = cx.shape_of(access.ty);
        let load = |lane| self.load_lane(cx, &target, access.ty, lane);
        let Some(cache) = self.cache.as_ref().filter(|_| !target.is_in_array) else {
            return Ok(access.lanes.iter().copied().map(load).collect());
        };
        let whole =
            cache.loaded[target.index].get_or_init(|| cx.b.at(cache.start, || shape.lanes().map(load).collect()));
        Ok(access.lanes.iter().map(|lane| lane.extract(cx.b, shape, whole)).collect())
    }

    fn store(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>, values: &[Value<'a>]) -> Result<()> {
        if self.described.direction == Direction::In {
            return Err(Error::unplaced("this is an input and cannot be assigned"));
        }
        let b = cx.b;
        let target = self.target(cx, access);
        let scalar = cx.scalar_of(access.ty);
        if let Some(shader) = cx.shader.as_mut().filter(|_| target.leaf.kind == SemanticKind::Position) {
            shader.position = Some(values.iter().map(|&it| b.convert(it, scalar, Scalar::F32)).collect());
        }
        let columns = stored_shape(cx.types, access.ty).1;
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
                    if let Some(shader) = cx.shader.as_mut().filter(|_| is_target && !is_unset) {
                        shader.written[element as usize] |= 1 << candidate;
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    fn is_read_only(&self) -> bool {
        self.described.direction == Direction::In
    }

    fn indexes_lanes(&self) -> bool {
        true
    }

    /// Each thread of a mesh shader writes only some of the array.
    fn is_passed_by_reference(&self, path: &[Step]) -> bool {
        self.described.direction == Direction::Out && path.is_empty()
    }
}
