//! Exports types, constants and global variables.

use dxil::ir::{self, ConstantKind, Global, Linkage, TypeId, address_space};

use super::{Exporter, Failure, Result, illegal};
use crate::ffi::{self, TypeKind, ValueKind};
use crate::ir::vocabulary::BREAK_TABLE;

pub(super) fn linkage(linkage: ffi::Linkage) -> Linkage {
    match linkage {
        ffi::Linkage::Internal => Linkage::Internal,
        ffi::Linkage::External => Linkage::External,
    }
}

fn space_of(pointer: ffi::Value) -> u32 {
    if let TypeKind::Pointer(space) = pointer.ty().kind() { space } else { 0 }
}

impl<'a> Exporter<'a> {
    pub(super) fn ty(&mut self, ty: ffi::Type<'a>) -> Result<TypeId> {
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        let exported = match ty.kind() {
            TypeKind::Void => ir::Type::Void,
            TypeKind::Int(bits @ (1 | 8 | 16 | 32 | 64)) => ir::Type::Int(bits),
            TypeKind::Float(16) => ir::Type::Half,
            TypeKind::Float(32) => ir::Type::Float,
            TypeKind::Float(64) => ir::Type::Double,
            // Only the insides of handles come here: any other pointer gets its type from what it points to.
            TypeKind::Pointer(address_space) => ir::Type::Pointer { pointee: TypeId::I8, address_space },
            TypeKind::Vector(element, length) => ir::Type::Vector { element: self.ty(element)?, length },
            TypeKind::Array(element, length) => ir::Type::Array { element: self.ty(element)?, length },
            TypeKind::Struct => ir::Type::Struct {
                name: ty.name().map(Into::into),
                fields: ty.members().map(|field| self.ty(field)).collect::<Result<_>>()?,
                packed: false,
            },
            _ => return Err(Failure::bug(None, format!("DXIL has no type {ty}"))),
        };
        let id = self.module.types.intern(exported);
        self.types.insert(ty, id);
        Ok(id)
    }

    /// The type of a pointer to `pointee` in the address space of `pointer`.
    pub(super) fn pointer_like(&mut self, pointer: ffi::Value<'a>, pointee: ffi::Type<'a>) -> Result<TypeId> {
        let pointee = self.ty(pointee)?;
        Ok(self.module.types.pointer(pointee, space_of(pointer)))
    }

    /// The alignment that DXC gives to a variable or an access: that of its widest scalar.
    pub(super) fn alignment(&self, ty: TypeId) -> u32 {
        self.module.align_of(ty) as u32
    }

    pub(super) fn constant(&mut self, value: ffi::Value<'a>) -> Result<ir::Value> {
        if let Some(&known) = self.constants.get(&value) {
            return Ok(known);
        }
        let ty = self.ty(value.ty())?;
        let exported = match value.kind() {
            ValueKind::Global => self.global(value)?,
            ValueKind::Undef | ValueKind::Poison => self.module.undef(ty),
            ValueKind::Zero => self.module.zero(ty),
            ValueKind::Aggregate | ValueKind::Int | ValueKind::Float => match value.as_bits() {
                Some(bits) if value.ty().is_int() => self.module.int(ty, bits),
                Some(bits) if value.ty().is_float() => self.module.constant(ty, ConstantKind::Float(bits)),
                _ => self.aggregate(value, ty)?,
            },
            _ => return Err(illegal("DXIL has no such constant", value)),
        };
        self.constants.insert(value, exported);
        Ok(exported)
    }

    fn aggregate(&mut self, value: ffi::Value<'a>, ty: TypeId) -> Result<ir::Value> {
        let members = (0..value.ty().member_count() as u32).filter_map(|index| value.member(index));
        // LLVM 3.7 has no packed form for halves or booleans.
        let packs = value.ty().kind() != TypeKind::Struct
            && matches!(value.ty().member(0).kind(), TypeKind::Int(16..) | TypeKind::Float(32..));
        let data = if packs { value.elements_as_bits() } else { None };
        let kind = match data {
            Some(data) => ConstantKind::Data(data),
            None => ConstantKind::Aggregate(members.map(|member| self.constant(member)).collect::<Result<_>>()?),
        };
        Ok(self.module.constant(ty, kind))
    }

    fn global(&mut self, variable: ffi::Value<'a>) -> Result<ir::Value> {
        let ty = self.ty(variable.allocated_type().expect("a global variable holds a type"))?;
        let mut global = Global::new(&mut self.module.types, variable.name(), ty, space_of(variable));
        global.align = self.alignment(ty);
        // Drivers know a shader's groupshared variables as declarations.
        if global.address_space != address_space::GROUP_SHARED || self.program.model.is_library() {
            global.linkage = linkage(variable.linkage());
            global.constant = variable.is_read_only();
            // Drivers know the table of `dx.break.cond` by its name.
            global.unnamed_address =
                global.constant && global.linkage == Linkage::Internal && global.name != BREAK_TABLE;
            global.initializer = variable.initializer().map(|initializer| self.constant(initializer)).transpose()?;
        }
        Ok(ir::Value::Global(self.module.add_global(global)))
    }
}
