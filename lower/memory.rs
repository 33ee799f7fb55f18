//! The flat arrays behind variables: allocas and globals, and the instructions that reach into them.

use dxil::ir::address_space::GROUP_SHARED;
use hlsl::types::Scalar;

use super::builder::Builder;
use super::function_builder::{FunctionBuilder, StaticArray};
use super::value::Parts;
use super::variable::Home;
use super::variable::build::Blueprint;
use crate::ffi::{Linkage, Opcode, Value};

impl<'a> FunctionBuilder<'a> {
    /// An array of `length` scalars, or of as many vectors of `width` of them. `contents` is what a static or a
    /// constant starts with, if not zeros.
    pub(super) fn allocate(
        &mut self,
        blueprint: &Blueprint<'_, 'a>,
        scalar: Scalar,
        width: Option<u32>,
        length: u32,
        contents: Option<Vec<Value<'a>>>,
    ) -> Value<'a> {
        let element = width.map_or(self.b.memory_ty(scalar), |width| self.b.memory_ty(scalar).vector(width));
        let ty = element.array(length.into());
        let contents = contents.map(|scalars| match width {
            Some(width) => scalars.chunks(width as usize).map(|lanes| element.const_aggregate(lanes)).collect(),
            None => scalars,
        });
        let initial = || contents.map_or_else(|| ty.zero(), |contents| ty.const_aggregate(&contents));
        let name = blueprint.global.map_or("table", |id| self.name(self.program[id].name));
        let base = match blueprint.home {
            Home::Thread | Home::Stack => {
                let alloca = self.b.llvm.alloca(ty);
                if blueprint.global.is_some() {
                    let array = StaticArray { alloca, contents: initial(), scalar, anchor: self.b.anchor() };
                    self.static_arrays.push(array);
                }
                alloca
            }
            Home::Module => self.module.add_global(name, ty, 0, Linkage::Internal, Some(initial())),
            Home::GroupShared => {
                // As in DXC, a struct's field that nothing reads may be removed, unless a library could be linked to
                // it.
                let is_field = !self.types.fields(self.types.without_arrays(blueprint.ty)).is_empty();

                let linkage = if is_field && !self.model.is_library() { Linkage::Internal } else { Linkage::External };
                self.module.add_global(name, ty, GROUP_SHARED, linkage, Some(ty.undef()))
            }
            Home::Constant => self.constant_global(initial()),
        };
        base.set_alignment(size_of(scalar));
        base
    }

    pub(super) fn constant_global(&mut self, contents: Value<'a>) -> Value<'a> {
        let module = self.module;
        *self.shared.tables.entry(contents).or_insert_with(|| {
            let global = module.add_global("table", contents.ty(), 0, Linkage::Internal, Some(contents));
            global.set_read_only(true);
            global
        })
    }

    /// Gives static arrays their first values. One that is indexed at run time stays in memory anyway, so it
    /// becomes a global, whose initialiser costs no instructions. The others can go to registers.
    pub(super) fn settle_static_arrays(&mut self) {
        let b = self.b;
        for StaticArray { alloca, contents, scalar, anchor } in std::mem::take(&mut self.static_arrays) {
            if alloca.users().any(|user| user.is(Opcode::Gep) && !user.operands().skip(1).all(Value::is_constant)) {
                let global = self.module.add_global("static", contents.ty(), 0, Linkage::Internal, Some(contents));
                global.set_alignment(size_of(scalar));
                alloca.replace_with(global);
            } else if contents.ty().member(0).is_vector() {
                let vectors = (0..).map_while(|index| Some((b.i32(index), contents.member(index)?)));
                b.at(anchor, || {
                    vectors.for_each(|(index, it)| _ = b.llvm.store(it, b.llvm.gep(it.ty(), alloca, &[index])))
                });
            } else if alloca.is_used() {
                let length = contents.ty().member_count() as u32;
                let table = (!contents.is_zero()).then(|| self.constant_global(contents));
                b.at(anchor, || match table {
                    Some(table) => b.copy_memory(alloca, table, scalar, length),
                    None => b.clear_memory(alloca, scalar, length),
                });
            }
        }
    }
}

impl<'a> Builder<'a> {
    pub fn element_address(&self, base: Value<'a>, scalar: Scalar, index: Value<'a>) -> Value<'a> {
        if index.is_zero() { base } else { self.llvm.gep(self.memory_ty(scalar), base, &[index]) }
    }

    pub fn load_scalar(&self, address: Value<'a>, scalar: Scalar) -> Value<'a> {
        self.to_value(self.llvm.load(self.memory_ty(scalar), address), scalar)
    }

    pub fn load_vector(&self, address: Value<'a>, scalar: Scalar, count: u32) -> Parts<'a> {
        self.llvm.lanes(self.to_value(self.llvm.load(self.memory_ty(scalar).vector(count), address), scalar)).into()
    }

    /// Stores a scalar or a whole vector.
    pub fn store_value(&self, address: Value<'a>, value: Value<'a>, scalar: Scalar) {
        self.llvm.store(self.to_memory(value, scalar), address);
    }

    pub fn copy_memory(&self, to: Value, from: Value, scalar: Scalar, length: u32) {
        self.llvm.memcpy(to, from, self.i32(length * size_of(scalar)), size_of(scalar));
    }

    pub fn clear_memory(&self, to: Value, scalar: Scalar, length: u32) {
        self.llvm.memset(to, self.context.const_i8(0), self.i32(length * size_of(scalar)), size_of(scalar));
    }
}

/// The bytes of a scalar in LLVM's memory, where minimum precision is 16 bits.
fn size_of(scalar: Scalar) -> u32 {
    scalar.bits() / 8
}
