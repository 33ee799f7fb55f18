//! Local, static and groupshared variables. Each becomes one flat array, of the widest scalar that all its accesses are
//! made of, so that no access needs to know the fields around it.

use dxil::ir::address_space;

use super::memory::{Memory, Offset, address_of, parts, size_of, stored_scalars};
use super::{Importer, Lanes, Result};
use crate::ffi::{Linkage, Type, TypeKind, Value, ValueKind};
use crate::ir::storage::{accessed, gcd, known_factor};

#[derive(Clone, Copy)]
pub(super) struct Variable<'f, 'a> {
    /// The element of the array.
    unit: Type<'f>,
    /// Made at the first access.
    array: Option<Value<'a>>,
}

/// The element that serves the accesses of both.
fn common_unit<'f>(first: Type<'f>, second: Type<'f>) -> Type<'f> {
    if first == second { first } else { first.context().int(first.bits().min(second.bits())) }
}

impl<'f, 'a> Importer<'f, 'a> {
    /// Looks at every access of every shader, since they may share variables.
    pub(super) fn choose_units(&mut self) -> Result<()> {
        let source = self.source;
        for access in source.functions.iter().flat_map(|function| function.instructions()) {
            self.note_access(access).map_err(|problem| source.locations.about(access, &problem))?;
        }
        Ok(())
    }

    fn note_access(&mut self, access: Value<'f>) -> Result<()> {
        let Some((pointer, ty)) = accessed(access) else { return Ok(()) };
        let address = address_of(pointer, self.layout());
        if address.base.allocated_type().is_none() {
            return Ok(());
        }
        let module = self.source.module;
        let steps =
            address.terms.iter().map(|&(it, stride)| stride.unsigned_abs().wrapping_mul(known_factor(module, it)));
        let step = steps.fold(address.offset.unsigned_abs(), gcd);
        // Where the address varies, its alignment may say more than its arithmetic shows.
        let promised = if address.terms.is_empty() { 1 } else { access.alignment().into() };
        for (part, start) in parts(ty, self.layout()) {
            let (scalar, _) = stored_scalars(part, self.layout())?;
            self.scalar_type(scalar)?;
            let size = size_of(scalar) as u64;
            let bytes = gcd(gcd(step, size).max(gcd(promised, size)), start.unsigned_abs());
            if bytes == 1 {
                return Err("the address must be a multiple of 2 bytes".into());
            }
            let unit = if bytes == size { scalar } else { scalar.context().int(8 * bytes as u32) };
            let variable = self.variables.entry(address.base).or_insert(Variable { unit, array: None });
            variable.unit = common_unit(variable.unit, unit);
        }
        Ok(())
    }

    /// The array that stands for a variable. `None` if nothing of it is accessed.
    pub(super) fn array(&mut self, base: Value<'f>) -> Result<Option<Value<'a>>> {
        let held = base.allocated_type().ok_or("DXIL needs to know which variable or resource a pointer leads into")?;
        let Some(&Variable { unit, array }) = self.variables.get(&base) else { return Ok(None) };
        if array.is_some() {
            return Ok(array);
        }
        let length = self.layout().size_of(held).div_ceil(size_of(unit) as u64).max(1);
        let ty = self.scalar_type(unit)?.array(length);
        let array = if base.kind() == ValueKind::Global { self.global(base, unit, ty)? } else { self.b.alloca(ty) };
        self.variables.insert(base, Variable { unit, array: Some(array) });
        Ok(Some(array))
    }

    fn global(&self, global: Value<'f>, unit: Type<'f>, ty: Type<'a>) -> Result<Value<'a>> {
        let (space, initializer) = match (global.ty().kind(), global.initializer()) {
            // Clang starts these as zero, which neither HLSL nor DXIL promises.
            (TypeKind::Pointer(space @ address_space::GROUP_SHARED), first)
                if first.is_none_or(|first| first.is_undef() || first.is_zero()) =>
            {
                (space, ty.undef())
            }
            (TypeKind::Pointer(space @ address_space::DEFAULT), Some(first)) => {
                (space, self.contents(first, unit, ty)?)
            }
            _ => {
                return Err(format!(
                    "`{}` is no static, groupshared or constant buffer variable of DXIL",
                    global.name()
                ));
            }
        };
        let array = self.module.add_global(&global.name(), ty, space, Linkage::Internal, Some(initializer));
        array.set_read_only(global.is_read_only() && space == address_space::DEFAULT);
        Ok(array)
    }

    /// The bytes of a constant, as an array of `unit`.
    fn contents(&self, constant: Value<'f>, unit: Type<'f>, ty: Type<'a>) -> Result<Value<'a>> {
        if constant.is_undef() || constant.is_zero() {
            return Ok(ty.zero());
        }
        let element = |index: u64| {
            let load = |ty| self.source.module.fold_load(constant, ty, index as i64 * size_of(unit));
            let value = load(unit).or_else(|| load(unit.context().i1()));
            let bits = value.and_then(|value| if value.is_undef() { Some(0) } else { value.as_bits() });
            Ok(ty.member(0).const_bits(bits.ok_or("the first value of this variable cannot be read in this way")?))
        };
        Ok(ty.const_aggregate(&(0..ty.member_count()).map(element).collect::<Result<Vec<_>>>()?))
    }

    pub(super) fn in_array(&self, array: Option<Value<'a>>, is_volatile: bool) -> InArray<'_, 'f, 'a> {
        InArray { importer: self, array, is_volatile }
    }
}

pub(super) struct InArray<'i, 'f, 'a> {
    importer: &'i Importer<'f, 'a>,
    array: Option<Value<'a>>,
    is_volatile: bool,
}

impl<'a> InArray<'_, '_, 'a> {
    fn array(&self) -> Result<(Value<'a>, Type<'a>)> {
        let array = self.array.ok_or("this access is to nothing")?;
        Ok((array, array.allocated_type().expect("it is a variable")))
    }

    /// `None` for a constant index past the end, which the validator would refuse even where it is never reached.
    fn element(&self, offset: &Offset<'a>, position: usize) -> Result<Option<Value<'a>>> {
        let b = &self.importer.b;
        let (array, ty) = self.array()?;
        let size = size_of(ty.member(0));
        let index = offset.plus(position as i64 * size).divided(b, size);
        let is_inside = index.as_int().is_none_or(|index| index < ty.member_count());
        Ok(is_inside.then(|| b.gep(ty, array, &[b.context().const_i32(0), index])))
    }

    /// Only groupshared memory can change behind a thread's back.
    fn finish(&self, access: Value<'a>) -> Value<'a> {
        let is_shared = self.array.is_some_and(|it| it.ty().kind() == TypeKind::Pointer(address_space::GROUP_SHARED));
        access.set_volatile(self.is_volatile && is_shared);
        access
    }
}

impl<'a> Memory<'a> for InArray<'_, '_, 'a> {
    fn read(&self, offset: &Offset<'a>, scalar: Type<'a>, count: usize) -> Result<Lanes<'a>> {
        let unit = self.array()?.1.member(0);
        let load = |position| {
            let element = self.element(offset, position)?;
            Ok(element.map_or(unit.zero(), |element| self.finish(self.importer.b.load(unit, element))))
        };
        let units: Lanes = (0..count * (scalar.bits() / unit.bits()) as usize).map(load).collect::<Result<_>>()?;
        self.importer.regroup(&units, scalar)
    }

    fn write(&self, offset: &Offset<'a>, lanes: &[Value<'a>]) -> Result<()> {
        let (array, ty) = self.array()?;
        if array.is_read_only() {
            return Err("a constant cannot be written".into());
        }
        for (position, unit) in self.importer.regroup(lanes, ty.member(0))?.into_iter().enumerate() {
            if let Some(element) = self.element(offset, position)? {
                self.finish(self.importer.b.store(unit, element));
            }
        }
        Ok(())
    }

    fn update(&self, offset: &Offset<'a>, atomic: Value, operands: &[Value<'a>]) -> Result<Value<'a>> {
        let b = &self.importer.b;
        let (array, ty) = self.array()?;
        if array.ty().kind() != TypeKind::Pointer(address_space::GROUP_SHARED) {
            return Err("DXIL's atomic operations are on groupshared variables and buffers".into());
        } else if ty.member(0) != operands[0].ty() {
            return Err("an atomic operation must be as narrow as every other access to its variable".into());
        }
        let Some(element) = self.element(offset, 0)? else { return Ok(operands[0].ty().zero()) };
        Ok(match atomic.atomic_op() {
            Some(op) => b.atomic_rmw(op, element, operands[0]),
            None => b.extract_value(b.cmpxchg(element, operands[0], operands[1]), 0),
        })
    }
}
