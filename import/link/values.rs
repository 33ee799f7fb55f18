//! Imports types, constants and global variables, and takes values apart into scalars.

use dxil::ir::{CastOp, ConstantKind, GlobalId, Linkage, Type, TypeId, Value, address_space};
use dxil::program::ResourceClass;
use smallvec::smallvec;

use super::{Lanes, Linker, Result};
use crate::ffi::{self, TypeKind};
use crate::ir::vocabulary::{BREAK_TABLE, LONGEST_SHORT_VECTOR};

/// What a handle or a resource object is in memory: a range and an index.
const RESOURCE: &str = "hl.resource";

/// Whether values of the type stay whole: scalars, pointers, and the results and objects of operations.
pub(super) fn is_lane(ty: ffi::Type) -> bool {
    let is_scalar = !ty.is_vector() && !ty.is_aggregate();
    is_scalar || ty.name().is_some_and(|name| name.starts_with("dx.types."))
}

/// The types of the lanes of a value.
pub(super) fn lane_types<'a>(ty: ffi::Type<'a>, lanes: &mut Vec<ffi::Type<'a>>) {
    match ty.kind() {
        TypeKind::Void => {}
        _ if is_lane(ty) => lanes.push(ty),
        _ => (0..ty.member_count() as u32).for_each(|index| lane_types(ty.member(index), lanes)),
    }
}

/// A function that is not inlined takes and gives a matrix as one vector, as in lowering.
pub(super) fn by_value(ty: ffi::Type<'_>) -> ffi::Type<'_> {
    let mut lanes = Vec::new();
    lane_types(ty, &mut lanes);
    if ty.name().is_some_and(|name| name.starts_with("class.matrix.")) && !lanes.is_empty() {
        lanes[0].vector(lanes.len() as u32)
    } else {
        ty
    }
}

/// DXIL's variables have one dimension.
pub(super) fn flattened(mut ty: ffi::Type<'_>) -> ffi::Type<'_> {
    while let TypeKind::Array(row, rows) = ty.kind()
        && let TypeKind::Array(element, length) = row.kind()
    {
        ty = element.array(rows * length);
    }
    ty
}

/// The constant of type `ty` that has these lanes.
fn constant_of<'a>(ty: ffi::Type<'a>, lanes: &mut impl Iterator<Item = ffi::Value<'a>>) -> ffi::Value<'a> {
    if is_lane(ty) {
        return lanes.next().unwrap_or(ty.zero());
    }
    let members: Vec<_> = (0..ty.member_count() as u32).map(|index| constant_of(ty.member(index), lanes)).collect();
    ty.const_aggregate(&members)
}

impl<'a> Linker<'a> {
    /// Outside a library, memory holds only long vectors, where there are any, so the others become arrays.
    pub(super) fn ty(&mut self, library: usize, id: TypeId) -> Result<ffi::Type<'a>> {
        if let Some(&known) = self.types.get(&(library, id)) {
            return Ok(known);
        }
        let context = self.llvm.context();
        let source = &self.libraries[library];
        let is_resource = |name: &str| {
            let mut resources =
                source.program.resources.iter().filter(|(_, it)| it.properties.class != ResourceClass::ConstantBuffer);
            name == "dx.types.Handle" || resources.any(|(_, resource)| resource.type_name == name)
        };
        let ty = match source.module.types[id] {
            Type::Void => context.void(),
            Type::Half => context.f16(),
            Type::Float => context.f32(),
            Type::Double => context.f64(),
            Type::Int(bits @ (1 | 8 | 16 | 32 | 64)) => context.int(bits),
            Type::Pointer { address_space, .. } => context.pointer(address_space),
            Type::Array { element, length } => self.ty(library, element)?.array(length),
            Type::Vector { element, length } if self.model.is_library() || self.stays_whole(length) => {
                self.ty(library, element)?.vector(length)
            }
            Type::Vector { element, length } => self.ty(library, element)?.array(length.into()),
            Type::Struct { name: Some(ref name), .. } if is_resource(name) => {
                context.named_struct(RESOURCE, &[context.i32(); 2])
            }
            Type::Struct { ref name, ref fields, .. } => {
                let fields: Vec<_> = fields.iter().map(|&field| self.ty(library, field)).collect::<Result<_>>()?;
                match name.as_deref().map(|name| (name, context.find_struct(name))) {
                    None => context.tuple(&fields),
                    Some((_, Some(same))) if same.members().eq(fields.iter().copied()) => same,
                    Some((name, _)) => context.new_struct(name, &fields),
                }
            }
            ref other => return Err(format!("`{}` uses a type that cannot be linked: {other:?}", source.path)),
        };
        Ok(*self.types.entry((library, id)).or_insert(ty))
    }

    /// Whether a vector of this length is computed, loaded and stored as one value.
    pub(super) fn stays_whole(&self, length: u32) -> bool {
        length > LONGEST_SHORT_VECTOR && self.model.at_least(9)
    }

    pub(super) fn split(&self, value: ffi::Value<'a>) -> Lanes<'a> {
        match value.ty().kind() {
            TypeKind::Void => Lanes::new(),
            TypeKind::Vector(..) => self.b.lanes(value).into(),
            _ if is_lane(value.ty()) => smallvec![value],
            _ => (0..value.ty().member_count() as u32)
                .flat_map(|index| self.split(self.b.extract_value(value, index)))
                .collect(),
        }
    }

    pub(super) fn join(&self, ty: ffi::Type<'a>, lanes: &mut impl Iterator<Item = ffi::Value<'a>>) -> ffi::Value<'a> {
        match ty.kind() {
            TypeKind::Vector(_, length) => self.b.vector(&lanes.take(length as usize).collect::<Vec<_>>()),
            _ if is_lane(ty) => lanes.next().unwrap_or(ty.zero()),
            _ => (0..ty.member_count() as u32)
                .fold(ty.undef(), |whole, index| self.b.insert_value(whole, self.join(ty.member(index), lanes), index)),
        }
    }

    /// The address of each lane of the `ty` at `pointer`, and its type.
    pub(super) fn lane_addresses(
        &self,
        pointer: ffi::Value<'a>,
        ty: ffi::Type<'a>,
        found: &mut Vec<(ffi::Value<'a>, ffi::Type<'a>)>,
    ) {
        if is_lane(ty) {
            return found.push((pointer, ty));
        }
        let context = self.llvm.context();
        for index in 0..ty.member_count() as u32 {
            let member = match ty.kind() {
                TypeKind::Vector(element, _) => self.b.gep(element, pointer, &[context.const_i32(index)]),
                _ => self.b.gep(ty, pointer, &[context.const_i32(0), context.const_i32(index)]),
            };
            self.lane_addresses(member, ty.member(index), found);
        }
    }

    /// `base` points to a `pointer_type`'s pointee.
    pub(super) fn address(
        &mut self,
        library: usize,
        pointer_type: TypeId,
        base: &[ffi::Value<'a>],
        indices: &[ffi::Value<'a>],
    ) -> Result<Lanes<'a>> {
        let types = &self.libraries[library].module.types;
        let (mut ty, _) = types.pointee(pointer_type).ok_or("an address is not a pointer")?;
        let &[range, mut element] = base else {
            let pointee = self.ty(library, ty)?;
            return Ok(smallvec![self.b.gep(pointee, base[0], indices)]);
        };
        for &index in indices.iter().skip(1) {
            let Type::Array { element: inner, length } = types[ty] else { break };
            let earlier = self.b.binary(ffi::Opcode::Mul, element, element.ty().const_int(length));
            (ty, element) =
                (inner, self.b.binary(ffi::Opcode::Add, earlier, self.b.resize(index, element.ty(), false)));
        }
        Ok(smallvec![range, element])
    }

    /// A constant or a global variable.
    pub(super) fn constant(&mut self, library: usize, value: Value) -> Result<Lanes<'a>> {
        let module = &self.libraries[library].module;
        let constant = match value {
            Value::Global(id) => return self.global(library, id),
            Value::Constant(id) => &module[id],
            _ => return Err("a function is used as a value".into()),
        };
        let ty = self.ty(library, constant.ty)?;
        let whole = match &constant.kind {
            ConstantKind::Undef => ty.undef(),
            ConstantKind::Zero => ty.zero(),
            &(ConstantKind::Int(bits) | ConstantKind::Float(bits)) => ty.const_bits(bits),
            ConstantKind::Data(elements) => {
                return Ok(elements.iter().map(|&bits| ty.member(0).const_bits(bits)).collect());
            }
            ConstantKind::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast, pointer) if ty.is_pointer() => {
                return self.constant(library, *pointer);
            }
            ConstantKind::Cast(op, _) => return Err(format!("a constant `{}` cannot be linked", op.text())),
            ConstantKind::Aggregate(members) => {
                let mut lanes = Lanes::new();
                for &member in members {
                    lanes.extend(self.constant(library, member)?);
                }
                if !is_lane(ty) {
                    return Ok(lanes);
                }
                ty.const_aggregate(&lanes)
            }
            ConstantKind::GetElementPtr { operands, .. } => {
                let parts: Vec<_> = operands.iter().map(|&it| self.constant(library, it)).collect::<Result<_>>()?;
                let pointer_type = module.constant_type(operands[0]).unwrap_or(TypeId::VOID);
                return self.address(
                    library,
                    pointer_type,
                    &parts[0],
                    &parts[1..].iter().flatten().copied().collect::<Lanes>(),
                );
            }
        };
        Ok(self.split(whole))
    }

    fn global(&mut self, library: usize, id: GlobalId) -> Result<Lanes<'a>> {
        let context = self.llvm.context();
        let global = &self.libraries[library].module[id];
        if let Some(&range) = self.resources.get(global.name.as_str()) {
            return Ok(smallvec![range.to_value(context), context.const_i32(0)]);
        }
        let is_shared = global.linkage != Linkage::Internal;
        let known = self.globals.get(&(library, id)).copied();
        if let Some(known) = known.or_else(|| self.llvm.global(&global.name).filter(|_| is_shared)) {
            return Ok(smallvec![known]);
        }
        let ty = flattened(self.ty(library, global.ty)?);
        let initializer = match global.initializer {
            Some(_) if global.address_space == address_space::GROUP_SHARED => Some(ty.undef()),
            Some(value) => Some(constant_of(ty, &mut self.constant(library, value)?.into_iter())),
            None => None,
        };
        let is_exported = is_shared && self.model.is_library();
        let linkage =
            if initializer.is_none() || is_exported { ffi::Linkage::External } else { ffi::Linkage::Internal };
        let variable = self.llvm.add_global(&global.name, ty, global.address_space, linkage, initializer);
        // `dx.break.cond` keeps wave operations inside their loop only while nothing knows its value.
        variable.set_read_only(global.constant && !global.name.starts_with(BREAK_TABLE));
        Ok(smallvec![*self.globals.entry((library, id)).or_insert(variable)])
    }
}
