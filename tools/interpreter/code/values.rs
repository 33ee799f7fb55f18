//! Gives slots to values, and memory to variables. An aggregate or a vector is the list of its scalars.

use dxil::Module;
use dxil::ir::{ConstantKind, GlobalId, Type, TypeId, Value, address_space};

use super::lower::{Frame, Lowering};
use super::{Slot, Slots, Variable};
use crate::{Cell, Scalar};

/// How many scalars a value of type `ty` has.
pub(super) fn count(module: &Module, ty: TypeId) -> usize {
    match &module.types[ty] {
        Type::Void => 0,
        Type::Array { element, length } => count(module, *element) * *length as usize,
        Type::Vector { length, .. } => *length as usize,
        Type::Struct { fields, .. } => fields.iter().map(|&field| count(module, field)).sum(),
        _ => 1,
    }
}

/// The types of the scalars of a value of type `ty`.
pub(super) fn scalars(module: &Module, ty: TypeId) -> Vec<Scalar> {
    match &module.types[ty] {
        Type::Void => Vec::new(),
        Type::Array { element, length } => scalars(module, *element).repeat(*length as usize),
        Type::Vector { element, length } => scalars(module, *element).repeat(*length as usize),
        Type::Struct { fields, .. } => fields.iter().flat_map(|&field| scalars(module, field)).collect(),
        _ => vec![Scalar::of(&module.types, ty)],
    }
}

/// The scalars of a member among those of its aggregate.
pub(super) fn member_range(module: &Module, aggregate: TypeId, index: usize) -> std::ops::Range<usize> {
    let size = |index| module.types.member(aggregate, index).map_or(0, |member| count(module, member));
    let start = (0..index).map(size).sum();
    start..start + size(index)
}

/// What a `getelementptr` adds to its pointer: a constant, and the other indices, each with its stride.
pub(super) fn offsets(module: &Module, pointer: TypeId, indices: &[Value]) -> (i64, Vec<(Value, usize)>) {
    let mut constant = 0;
    let mut scaled = Vec::new();
    let mut ty = pointer;
    for &index in indices {
        let known = module.as_signed(index);
        let outer = ty;
        let member = module.types.member(outer, known.unwrap_or(0) as usize);
        ty = member.or(module.types.pointee(outer).map(|(pointee, _)| pointee)).unwrap_or(TypeId::VOID);
        match (known, &module.types[outer]) {
            (Some(field), Type::Struct { .. }) => constant += member_range(module, outer, field as usize).start as i64,
            (Some(element), _) => constant += element.wrapping_mul(count(module, ty) as i64),
            (None, _) => scaled.push((index, count(module, ty))),
        }
    }
    (constant, scaled)
}

/// A pointer that lies `offset` scalars further. Addresses have 32 bits, and wrap.
pub(crate) fn advanced(pointer: u64, offset: i64) -> u64 {
    pointer & !u64::from(u32::MAX) | u64::from((pointer as u32).wrapping_add(offset as u32))
}

impl Lowering<'_> {
    /// The type in which the device keeps a value.
    pub fn held_as(&self, ty: Scalar) -> Scalar {
        match ty {
            Scalar::Half if self.widens_minimum_precision => Scalar::Float,
            Scalar::Int(16) if self.widens_minimum_precision => Scalar::WORD,
            _ => ty,
        }
    }

    /// A constant as the device keeps it. An integer counts as signed.
    fn literal(&self, ty: Scalar, bits: u64) -> Cell {
        let held = self.held_as(ty);
        Cell::new(if held == ty { bits } else { held.encode(ty.number(bits)) })
    }

    pub fn new_slots(&mut self, types: &[Scalar]) -> std::ops::Range<Slot> {
        for &ty in types {
            self.code.types.push(self.held_as(ty));
        }
        self.code.types.len() - types.len()..self.code.types.len()
    }

    pub fn constant(&mut self, ty: Scalar, cell: Cell) -> Slot {
        let slot = self.new_slots(&[ty]).start;
        self.code.constants.push((slot, cell.truncated(self.held_as(ty))));
        slot
    }

    pub fn slots(&mut self, frame: &Frame, value: Value) -> Slots {
        match value {
            Value::Instruction(id) => frame.values[id.index()].clone(),
            Value::Argument(index) => frame.arguments[index as usize].clone(),
            _ if self.constants.contains_key(&value) => self.constants[&value].clone(),
            _ => {
                let types = scalars(self.module, self.module.type_of(frame.function, value));
                let cells = self.cells(value);
                let slots: Slots = types.into_iter().zip(cells).map(|(ty, cell)| self.constant(ty, cell)).collect();
                self.constants.insert(value, slots.clone());
                slots
            }
        }
    }

    /// The scalars of a constant.
    fn cells(&mut self, value: Value) -> Vec<Cell> {
        let module = self.module;
        let constant = match value {
            Value::Constant(id) => &module[id],
            Value::Global(id) => return vec![self.global(id)],
            _ => return vec![Cell::UNDEFINED],
        };
        match &constant.kind {
            ConstantKind::Undef => vec![Cell::UNDEFINED; count(module, constant.ty)],
            ConstantKind::Zero => vec![Cell::new(0u64); count(module, constant.ty)],
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => {
                vec![self.literal(Scalar::of(&module.types, constant.ty), *bits)]
            }
            ConstantKind::Aggregate(members) => members.iter().flat_map(|&member| self.cells(member)).collect(),
            ConstantKind::Data(elements) => scalars(module, constant.ty)
                .into_iter()
                .zip(elements)
                .map(|(ty, &bits)| self.literal(ty, bits))
                .collect(),
            ConstantKind::Cast(_, operand) => self.cells(*operand),
            ConstantKind::GetElementPtr { operands, .. } => {
                let pointer = module.constant_type(operands[0]).unwrap_or(TypeId::VOID);
                let (offset, _) = offsets(module, pointer, &operands[1..]);
                vec![Cell::new(advanced(self.cells(operands[0])[0].bits, offset))]
            }
        }
    }

    fn global(&mut self, id: GlobalId) -> Cell {
        if let Some(&pointer) = self.globals.get(&id) {
            return pointer;
        }
        let global = &self.module[id];
        let mut resources = self.program.resources.iter();
        let resource = resources.find(|(_, resource)| resource.global.as_ref() == Some(&global.name));
        let contents = match global.initializer {
            Some(initializer) => self.cells(initializer),
            // An unbounded array of resources may have four billion elements, and none is ever read.
            None if resource.is_some() => Vec::new(),
            None => vec![Cell::UNDEFINED; count(self.module, global.ty)],
        };
        let pointer = self.variable(global.constant || global.address_space == address_space::GROUP_SHARED, contents);
        if let Some(variable) = self.code.variables.last_mut() {
            let stride = count(self.module, self.module.types.without_arrays(global.ty)).max(1);
            variable.resource = resource.map(|(id, resource)| (resource.properties.class, id as usize, stride));
        }
        self.globals.insert(id, pointer);
        pointer
    }

    fn variable(&mut self, is_shared: bool, contents: Vec<Cell>) -> Cell {
        let memory = if is_shared { &mut self.code.shared } else { &mut self.code.private };
        self.code.variables.push(Variable { is_shared, start: memory.len(), length: contents.len(), resource: None });
        memory.extend(contents);
        Cell::new((self.code.variables.len() as u64 - 1) << 32)
    }

    /// A pointer to new memory of a thread's own.
    pub fn local(&mut self, length: usize) -> Slot {
        let pointer = self.variable(false, vec![Cell::UNDEFINED; length]);
        self.constant(Scalar::POINTER, pointer)
    }
}

pub(super) fn flat(values: &[Slots]) -> Slots {
    values.iter().flatten().copied().collect()
}
