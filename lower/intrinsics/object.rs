//! The parts that stand for an object: a range and an index for a resource, and one value for a ray query or a hit.

use dxil::Op;
use dxil::op::Slot;
use hlsl::Span;
use hlsl::builtins::{Access as Usage, ObjectKind};
use hlsl::interface::resources::RangeSource;
use hlsl::types::{Coherence, Object, Type, TypeId};
use smallvec::smallvec;

use super::call::{Call, one};
use crate::ffi::{self, Value};
use crate::ir::dependence::alternatives;
use crate::ir::vocabulary::Access;
use crate::lower::builder::Builder;
use crate::lower::error::Result;
use crate::lower::function_builder::FunctionBuilder;
use crate::lower::place::ResourceAddress;
use crate::lower::stages::node;
use crate::lower::value::Parts;

/// The parts of an object that nothing has been assigned to.
pub fn unset_object<'a>(cx: &mut FunctionBuilder<'a>, object: Object) -> Parts<'a> {
    let context = cx.b.context;
    match object.kind {
        ObjectKind::HitObject => one(context.slot_type(Slot::HitObject, context.void()).undef()),
        ObjectKind::RayQuery => one(context.i32().undef()),
        ObjectKind::Stream(_) | ObjectKind::InputPatch | ObjectKind::OutputPatch | ObjectKind::Node(_) => {
            node::unset_object(cx, object)
        }
        _ => Parts::from_elem(context.i32().undef(), 2),
    }
}

/// What a variable of this type starts as, if its declaration creates something.
pub fn construct_object<'a>(cx: &mut FunctionBuilder<'a>, object: Object) -> Result<Option<Parts<'a>>> {
    let b = cx.b;
    Ok(match (object.kind, object.values) {
        (ObjectKind::HitObject, _) => Some(one(b.plain(Op::HitObject_MakeNop, &[]))),
        (ObjectKind::RayQuery, [flags, 0]) => Some(one(b.plain(Op::AllocateRayQuery, &[b.i32(flags)]))),
        (ObjectKind::RayQuery, flags) => Some(one(b.plain(Op::AllocateRayQuery2, &flags.map(|flags| b.i32(flags))))),
        _ => None,
    })
}

/// An entry of a descriptor heap has no range until it is converted to a resource.
pub fn heap_entry<'a>(b: &Builder<'a>, index: Value<'a>) -> Parts<'a> {
    smallvec![b.context.i32().undef(), index]
}

pub fn convert_object<'a>(cx: &mut FunctionBuilder<'a>, from: TypeId, to: TypeId, mut parts: Parts<'a>) -> Parts<'a> {
    if let Type::Object(Object { kind: ObjectKind::HeapEntry { .. }, .. }) = cx.types.get(from) {
        parts[0] = cx.shared.ranges.number(RangeSource::Heap, Some(to), Span::default()).to_value(cx.b.context);
    }
    parts
}

fn object_of(cx: &FunctionBuilder, ty: TypeId) -> Option<Object> {
    if let Type::Object(object) = cx.types.get(cx.types.without_arrays(ty)) { Some(object) } else { None }
}

/// An entry of the heap has no declaration of its own. It is coherent if the variable of type `ty` that holds it is, or
/// if any entry that `range` may stand for was fetched as coherent.
fn coherent_heap_range<'a>(cx: &mut FunctionBuilder<'a>, range: Value<'a>, ty: TypeId) -> Option<Value<'a>> {
    if !cx.shared.ranges.has_heap {
        return None;
    }
    let heap_type = |source: &Value| {
        let range = cx.shared.ranges.of(*source)?;
        range.ty.filter(|_| range.source == RangeSource::Heap)
    };
    let fetched: Vec<TypeId> = alternatives(range).sources.iter().map(heap_type).collect::<Option<_>>()?;
    let is_coherent = |ty: &TypeId| object_of(cx, *ty).is_some_and(|object| object.coherence != Coherence::None);
    let coherent = [ty].into_iter().filter(|_| !fetched.is_empty()).chain(fetched.clone()).find(is_coherent)?;
    Some(cx.shared.ranges.number(RangeSource::Heap, Some(coherent), Span::default()).to_value(cx.b.context))
}

/// The buffer or texture that a method is called on.
#[derive(Clone)]
pub struct Resource<'a> {
    pub object: Object,
    parts: Parts<'a>,
    access: Access,
}

impl<'a> Resource<'a> {
    pub fn address(&self, coordinates: Parts<'a>) -> ResourceAddress<'a> {
        ResourceAddress { resource: self.parts.clone(), coordinates }
    }

    pub fn of(cx: &mut FunctionBuilder<'a>, call: &Call<'_, 'a>) -> Result<Self> {
        let mut parts = cx.load(call.receiver())?;
        let ty = cx.program[call.hir.this.expect("a method has an object")].ty;
        let object = object_of(cx, ty).expect("built-in methods belong to objects");
        if let Some(coherent) = coherent_heap_range(cx, parts[0], ty) {
            parts[0] = coherent;
        }
        // A resource stays coherent when it is passed as one that is not.
        let declared = cx.shared.ranges.of(parts[0]).and_then(|range| object_of(cx, range.ty?));
        let access = match object.kind.access() {
            Some(Usage::Read) => Access::Immutable,
            _ if declared.iter().chain([&object]).any(|it| it.coherence != Coherence::None) => Access::Coherent,
            _ => Access::Writable,
        };
        Ok(Self { object, parts, access })
    }

    pub fn element(&self) -> TypeId {
        self.object.element.expect("the resource has an element type")
    }

    pub fn is_read_only(&self) -> bool {
        self.access == Access::Immutable
    }

    /// Calls an operation that takes the resource's handle and then `operands`.
    pub fn call(&self, b: &Builder<'a>, op: Op, overload: ffi::Type<'a>, operands: &[Value<'a>]) -> Value<'a> {
        b.dx(op, overload, &self.with_handle(b, operands))
    }

    /// Like [`Self::call`], for an operation that reads the contents.
    pub fn load(&self, b: &Builder<'a>, op: Op, overload: ffi::Type<'a>, operands: &[Value<'a>]) -> Value<'a> {
        b.llvm.dx_load(op, overload, &self.with_handle(b, operands), self.access)
    }

    fn with_handle(&self, b: &Builder<'a>, operands: &[Value<'a>]) -> smallvec::SmallVec<[Value<'a>; 12]> {
        std::iter::once(b.handle(&self.parts)).chain(operands.iter().copied()).collect()
    }
}
