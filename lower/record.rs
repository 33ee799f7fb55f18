//! Records: values that lie in memory whole, because code outside the function sees them.
//!
//! Payloads, hit attributes, node records and the arguments of library functions are records.

use dxil::op::Slot;
use hlsl::Span;
use hlsl::interface::resources::{RangeSource, type_symbol};
use hlsl::types::{Orientation, Scalar, Type, TypeId};

use super::context::{Context, Form};
use super::error::{Error, Result};
use super::function_builder::FunctionBuilder;
use super::place::{Access, Place, Step, Storage};
use super::value::{Lane, Parts};
use crate::ffi::{self, TypeKind, Value};

/// The memory that `pointer` points to, which holds a `ty`.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub pointer: Value<'a>,
    pub ty: TypeId,
    pub form: Form,
    pub is_read_only: bool,
    /// Whether other thread groups may change it at any time.
    pub is_coherent: bool,
}

impl<'a> Context<'a> {
    /// The type of a ray-tracing record. Only in `lib_6_x` may `ty` hold objects, and only resources.
    pub fn record_type(&self, ty: TypeId) -> ffi::Type<'a> {
        self.type_in_form(ty, Form::Vectors)
    }

    pub fn type_in_form(&self, ty: TypeId, form: Form) -> ffi::Type<'a> {
        if let Some(&known) = self.record_types.borrow().get(&(ty, form)) {
            return known;
        }
        let b = self.b;
        let types = self.types;
        let lowered = match (types.get(ty), form) {
            (Type::Struct(_), _) => {
                let fields: Vec<_> = types.fields(ty).iter().map(|field| self.type_in_form(field.ty, form)).collect();
                let suffix = if form == Form::Arrays { ".0" } else { "" };
                b.context.new_struct(&(type_symbol(self.program, ty) + suffix), &fields)
            }
            (Type::Array(element, length), _) => self.type_in_form(element, form).array(length.unwrap_or(0).into()),
            (Type::Vector(scalar, length), Form::Vectors) => b.memory_ty(scalar).vector(length),
            (Type::Matrix { scalar, rows, columns, .. }, Form::Vectors) => {
                let name = format!("class.matrix.{}.{rows}.{columns}", scalar.name());
                b.context.named_struct(&name, &[b.memory_ty(scalar).vector(columns).array(rows.into())])
            }
            (Type::Vector(..) | Type::Matrix { .. }, Form::Arrays) => {
                b.memory_ty(self.scalar_of(ty)).array(self.shape_of(ty).count().into())
            }
            (Type::Object(_), _) => b.context.slot_type(Slot::Handle, b.context.void()),
            _ => b.memory_ty(self.scalar_of(ty)),
        };
        self.record_types.borrow_mut().insert((ty, form), lowered);
        lowered
    }
}

impl<'a> FunctionBuilder<'a> {
    /// The ray-tracing record that `pointer` points to.
    pub fn record_at(&mut self, pointer: Value<'a>, ty: TypeId) -> Place<'a> {
        Record::new(pointer, ty, Form::Vectors).place()
    }

    /// A ray-tracing record on the stack, and its address.
    pub fn new_record(&mut self, ty: TypeId) -> (Value<'a>, Place<'a>) {
        let pointer = self.b.llvm.alloca(self.record_type(ty));
        (pointer, self.record_at(pointer, ty))
    }
}

impl<'a> Record<'a> {
    pub fn new(pointer: Value<'a>, ty: TypeId, form: Form) -> Self {
        Self { pointer, ty, form, is_read_only: false, is_coherent: false }
    }

    pub fn read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    pub fn place(self) -> Place<'a> {
        Place::in_storage(self, self.ty)
    }

    /// The address of the member at the end of `path`.
    pub fn address(&self, cx: &mut FunctionBuilder<'a>, path: &[Step<'a>]) -> Value<'a> {
        if path.is_empty() {
            return self.pointer;
        }
        let b = cx.b;
        let steps = path.iter().map(|step| match *step {
            Step::Field(field) => b.i32(field),
            Step::Element(index) => index.value(b),
        });
        let indices: Vec<_> = [b.i32(0)].into_iter().chain(steps).collect();
        b.llvm.gep(cx.type_in_form(self.ty, self.form), self.pointer, &indices)
    }

    /// The address of a component of the `ty` at `base`. A matrix's components lie in its orientation's order,
    /// whatever vectors its type groups them into.
    fn lane_address(&self, cx: &mut FunctionBuilder<'a>, base: Value<'a>, ty: TypeId, lane: Lane<'a>) -> Value<'a> {
        let b = cx.b;
        let Type::Matrix { scalar, rows, columns, orientation } = cx.types.get(ty) else {
            return b.element_address(base, cx.scalar_of(ty), lane.column.value(b));
        };
        let strides = if orientation == Orientation::RowMajor { [columns, 1] } else { [1, rows] };
        let position = lane.offset(b, strides).value(b);
        if self.form == Form::Arrays {
            return b.element_address(base, scalar, position);
        }
        let [vector, component] = [hlsl::hir::BinaryOp::Divide, hlsl::hir::BinaryOp::Remainder]
            .map(|op| b.binary(op, Scalar::U32, position, b.i32(columns)));
        b.llvm.gep(cx.record_type(ty), base, &[b.i32(0), b.i32(0), vector, component])
    }

    fn space(&self) -> u32 {
        if let TypeKind::Pointer(space) = self.pointer.ty().kind() { space } else { 0 }
    }
}

impl<'a> Storage<'a> for Record<'a> {
    fn thread_record(&self) -> Option<Value<'a>> {
        (self.form == Form::Vectors && !self.is_read_only).then_some(self.pointer)
    }

    fn member_address(&self, cx: &mut FunctionBuilder<'a>, path: &[Step<'a>]) -> Option<Value<'a>> {
        self.thread_record().map(|_| self.address(cx, path))
    }

    fn load(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Parts<'a>> {
        if matches!(cx.types.get(access.ty), Type::Object(_)) {
            let range = cx.shared.ranges.number(RangeSource::Passed, Some(access.ty), Span::default());
            return Ok(Parts::from_slice(&[
                range.to_value(cx.b.context),
                cx.b.llvm.load_resource(self.address(cx, access.path)),
            ]));
        }
        let b = cx.b;
        let base = self.address(cx, access.path);
        let scalar = cx.scalar_of(access.ty);
        if self.form == Form::Vectors && cx.is_whole(access) {
            return Ok(b.load_vector(base, scalar, access.lanes.len() as u32));
        }
        let load = |&lane| {
            let stored = b.llvm.load(b.memory_ty(scalar), self.lane_address(cx, base, access.ty, lane));
            stored.set_volatile(self.is_coherent);
            b.to_value(stored, scalar)
        };
        Ok(access.lanes.iter().map(load).collect())
    }

    fn store(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>, values: &[Value<'a>]) -> Result<()> {
        if self.is_read_only {
            return Err(Error::unplaced("this is an input and cannot be assigned"));
        }
        if matches!(cx.types.get(access.ty), Type::Object(_)) {
            // A resource that was never set leaves the record as it is.
            if !values[0].is_undef() {
                cx.b.llvm.store_resource(self.address(cx, access.path), cx.b.handle(values));
            }
            return Ok(());
        }
        let b = cx.b;
        let base = self.address(cx, access.path);
        let scalar = cx.scalar_of(access.ty);
        if self.form == Form::Vectors && cx.is_whole(access) {
            b.store_value(base, b.llvm.gather(values), scalar);
            return Ok(());
        }
        for (&lane, &value) in access.lanes.iter().zip(values) {
            b.store_value(self.lane_address(cx, base, access.ty, lane), value, scalar);
        }
        Ok(())
    }

    fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    fn indexes_lanes(&self) -> bool {
        true
    }

    /// Other threads write to a node's record too, so a copy of all of it would undo their work.
    fn is_passed_by_reference(&self, path: &[Step]) -> bool {
        path.is_empty()
    }

    fn pointer(&self, cx: &mut FunctionBuilder<'a>, access: &Access<'_, 'a>) -> Result<Option<Value<'a>>> {
        let is_shared = self.space() != 0 && !self.is_read_only;
        Ok(access.lanes.first().filter(|_| is_shared).map(|&lane| {
            let base = self.address(cx, access.path);
            self.lane_address(cx, base, access.ty, lane)
        }))
    }
}

/// Whether a place is part of a ray's payload or of a library function's argument, which only this thread sees.
pub fn is_thread_record(place: &Place) -> bool {
    place.storage().and_then(Storage::thread_record).is_some()
}

/// Whether two places in records may have a part in common.
pub fn may_overlap<'a>(a: &Place<'a>, b: &Place<'a>) -> bool {
    let pointer = |place: &Place<'a>| place.storage()?.thread_record();
    pointer(a) == pointer(b) && a.fields().zip(b.fields()).all(|(a, b)| a == b)
}
