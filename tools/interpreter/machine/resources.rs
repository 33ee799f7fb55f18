//! Handles, and the loads, stores and atomics of buffers and textures.

use dxil::Op;
use dxil::ir::AtomicOp;
use dxil::program::{ResourceClass, ResourceKind, ResourceProperties};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::{Cells, Machine, Thread};
use crate::code::{Step, Usage};
use crate::value::scramble;
use crate::{Cell, Datum, FaultKind, Place, Register, Scalar, Target, arithmetic};

/// What a handle stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct View {
    pub register: Register,
    pub properties: ResourceProperties,
}

/// The views that a run has made. A handle is an index into them.
#[derive(Default)]
pub(super) struct Handles {
    views: Vec<View>,
    indices: FxHashMap<View, u64>,
}

impl Handles {
    /// The first handle. It is no number that a 64-bit integer is likely to hold.
    const FIRST: u64 = 0x68a3_d1e5_0000_0000;

    fn intern(&mut self, view: View) -> u64 {
        *self.indices.entry(view).or_insert_with(|| {
            self.views.push(view);
            Self::FIRST + self.views.len() as u64 - 1
        })
    }

    pub fn view(&self, handle: Cell) -> Option<View> {
        self.views.get(handle.bits.wrapping_sub(Self::FIRST) as usize).copied().filter(|_| handle.is_defined())
    }
}

/// How many coordinates address a texel, the layer included.
pub(super) fn coordinate_count(kind: ResourceKind) -> usize {
    use ResourceKind::*;
    match kind {
        Texture2D | Texture2DMs | Texture1DArray | StructuredBuffer => 2,
        Texture3D | TextureCube | Texture2DArray | Texture2DMsArray => 3,
        TextureCubeArray => 4,
        _ => 1,
    }
}

/// The start of the scalars that one access covers.
#[derive(Clone, Copy)]
enum Address {
    Bytes { register: Register, element: u32, offset: u32 },
    Texel { register: Register, at: [u32; 4], channels: usize },
}

/// `atomicBinOp`'s operations, by their codes.
const ATOMICS: [AtomicOp; 9] = {
    use AtomicOp::*;
    [Add, And, Or, Xor, Min, Max, UMin, UMax, Exchange]
};

impl Machine<'_> {
    pub(super) fn resource_operation(&mut self, op: Op, step: &Step, thread: &Thread, all: &[Cell]) -> Option<Cells> {
        let (&handle, operands) = all.split_first()?;
        let masked = |values: &[Cell], mask: Cell| -> Vec<(usize, Cell)> {
            values.iter().copied().enumerate().filter(|(index, _)| mask.bits >> index & 1 != 0).collect()
        };
        let (address, stored) = match op {
            Op::CreateHandle
            | Op::CreateHandleFromBinding
            | Op::CreateHandleFromHeap
            | Op::CreateHandleForLib
            | Op::AnnotateHandle => {
                let view = self.make_view(op, all);
                return Some(smallvec![view.map_or(Cell::UNDEFINED, |view| Cell::new(self.handles.intern(view)))]);
            }
            Op::CheckAccessFullyMapped => return Some(smallvec![Cell::derived((handle.bits != 0).into(), all)]),
            Op::BufferUpdateCounter => return Some(smallvec![self.update_counter(handle, operands[0], thread)]),
            Op::AtomicBinOp | Op::AtomicCompareExchange => return Some(smallvec![self.atomic(op, step, thread, all)]),
            Op::CBufferLoadLegacy => {
                let offset = Cell::derived(operands[0].bits << 4, operands);
                return Some(self.load(self.address(handle, &[offset], None), step, step.results.len()));
            }
            Op::CBufferLoad => return Some(self.load(self.address(handle, operands, None), step, 1)),
            Op::BufferLoad | Op::RawBufferLoad | Op::RawBufferVectorLoad | Op::TextureLoad => {
                return Some(self.load_with_status(op, step, handle, operands));
            }
            Op::BufferStore | Op::RawBufferStore => {
                (self.address(handle, operands, None), masked(&operands[2..6], operands[6]))
            }
            Op::RawBufferVectorStore => {
                let values = operands[2..operands.len() - 1].iter().copied();
                (self.address(handle, operands, None), values.enumerate().collect())
            }
            Op::TextureStore | Op::TextureStoreSample => {
                (self.address(handle, operands, operands.get(8).copied()), masked(&operands[3..7], operands[7]))
            }
            _ => return None,
        };
        for (index, value) in stored {
            self.store(address, step, thread, index, value);
        }
        Some(Cells::new())
    }

    fn make_view(&self, op: Op, operands: &[Cell]) -> Option<View> {
        let word = |index: usize| operands.get(index).filter(|cell| cell.is_defined()).map(|cell| cell.word());
        let resources = &self.shader.program.resources;
        let (resource, index) = match op {
            Op::CreateHandle => (resources[ResourceClass::from_code(word(0)?)?].get(word(1)? as usize)?, word(2)?),
            Op::CreateHandleFromBinding => {
                let start = (word(0)?, word(2)?);
                let mut declared = resources[ResourceClass::from_code(word(3)?)?].iter();
                (declared.find(|resource| (resource.binding.register, resource.binding.space) == start)?, word(4)?)
            }
            Op::CreateHandleForLib => {
                let variable = self.code.variables.get((operands.first()?.bits >> 32) as usize)?;
                let (class, id, stride) = variable.resource?;
                let resource = &resources[class][id];
                let stride = stride as u64;
                let address = u64::from(word(0)?);
                // A made-up index can wrap the address. Its low bits can be found whatever the stride is.
                let offset = (0..stride).map(|wraps| wraps << 32 | address).find(|it| it.is_multiple_of(stride))?;
                (resource, resource.binding.register.wrapping_add((offset / stride) as u32 & 0xf_ffff))
            }
            Op::CreateHandleFromHeap => {
                let properties = ResourceProperties::new(ResourceClass::Sampler, ResourceKind::Sampler);
                return Some(View { register: Register::Heap { index: word(0)?, view: 0 }, properties });
            }
            _ => {
                let properties = ResourceProperties::decode([word(1)?, word(2)?])?;
                let register = match self.handles.view(operands[0])?.register {
                    Register::Heap { index, .. } => Register::Heap { index, view: heap_view(properties) },
                    bound => bound,
                };
                return Some(View { register, properties });
            }
        };
        let class = resource.properties.class;
        let declared = resource.binding;
        let binding = self.shader.rebound.get(&(class, declared)).unwrap_or(&declared);
        let index = index.wrapping_sub(declared.register).wrapping_add(binding.register);
        // A library may leave a resource without a register, and then only its name tells it from others.
        let space = if binding.is_assigned() { binding.space } else { scramble(&resource.name) as u32 };
        let register = Register::Bound { class, space, index };
        Some(View { register, properties: resource.properties })
    }

    /// `None` if the handle or a coordinate is undefined.
    fn address(&self, handle: Cell, coordinates: &[Cell], level: Option<Cell>) -> Option<Address> {
        let View { register, properties } = self.handles.view(handle)?;
        let mut at = [0, 0, 0, level.map_or(0, Cell::word)];
        for (word, cell) in at.iter_mut().zip(coordinates).take(coordinate_count(properties.kind).min(3)) {
            *word = cell.is_defined().then_some(cell.word())?;
        }
        Some(match properties.kind {
            // A given buffer is bytes. A made-up one has elements, so that no index is too large.
            ResourceKind::StructuredBuffer if self.inputs.sizes.contains_key(&register) => {
                let offset = at[0].saturating_mul(properties.size).saturating_add(at[1]);
                Address::Bytes { register, element: 0, offset }
            }
            ResourceKind::StructuredBuffer => Address::Bytes { register, element: at[0], offset: at[1] },
            ResourceKind::RawBuffer | ResourceKind::ConstantBuffer => {
                Address::Bytes { register, element: 0, offset: at[0] }
            }
            _ if properties.component_count == 0 => Address::Texel { register, at, channels: 4 },
            _ => Address::Texel { register, at, channels: properties.component_count.into() },
        })
    }

    fn load_with_status(&mut self, op: Op, step: &Step, handle: Cell, operands: &[Cell]) -> Cells {
        let address = if op == Op::TextureLoad {
            let moved =
                |axis: usize| Cell { bits: operands[1 + axis].bits + operands[4 + axis].bits, ..operands[1 + axis] };
            self.address(handle, &[0, 1, 2].map(moved), Some(operands[0]))
        } else {
            self.address(handle, operands, None)
        };
        let mut results = self.load(address, step, step.results.len() - 1);
        if op == Op::RawBufferLoad {
            (0..4)
                .filter(|index| operands[2].bits >> index & 1 == 0)
                .for_each(|index| results[index] = Cell::UNDEFINED);
        }
        results.push(Cell::new(true));
        results
    }

    /// Scalars that nothing uses are not read, so that they are made up by a reader who knows their type.
    fn load(&mut self, address: Option<Address>, step: &Step, count: usize) -> Cells {
        let scalar = |index| match (address, self.code.usage[step.results.start + index]) {
            (None, _) | (_, Usage::Unused) => Cell::UNDEFINED,
            (Some(address), usage) => self.read(address, index, step.ty, usage),
        };
        (0..count).map(scalar).collect()
    }

    /// The value that a place holds now.
    pub(super) fn current(&mut self, place: Place, ty: Scalar, usage: Usage) -> Cell {
        match self.outcome.outputs.get(&place) {
            Some(written) => written.cell,
            None => Cell::new(self.inputs.read(place, ty, usage)),
        }
    }

    /// The offset of a scalar from the first. A minimum-precision scalar takes a word.
    fn byte_offset(&self, index: usize, ty: Scalar) -> u32 {
        index as u32 * if self.shader.module.native_16_bit { ty.bits() / 8 } else { ty.bits().max(32) / 8 }
    }

    /// The word that holds a byte; `None` past the end of the buffer.
    fn word_at(&self, register: Register, element: u32, offset: u32) -> Option<Place> {
        let is_inside = self.inputs.sizes.get(&register).is_none_or(|&size| u64::from(offset) < size);
        is_inside.then(|| Place::new(Target::Words(register), [element, offset & !3]))
    }

    /// The type in memory, which for minimum precision has 32 bits.
    fn stored_type(&self, ty: Scalar) -> Scalar {
        if self.shader.module.native_16_bit { ty } else { texel_type(ty) }
    }

    fn read(&mut self, address: Address, index: usize, ty: Scalar, usage: Usage) -> Cell {
        match address {
            Address::Texel { register, at: [x, y, z, level], .. } => {
                let place = Place::new(Target::Texels(register), [x, y, z, level, index as u32]);
                converted(self.current(place, texel_type(ty), usage), texel_type(ty), ty)
            }
            Address::Bytes { register, element, offset } => {
                let offset = offset.saturating_add(self.byte_offset(index, ty));
                let stored = self.stored_type(ty);
                let mut word = |offset, ty, usage| match self.word_at(register, element, offset) {
                    Some(place) => self.current(place, ty, usage).truncated(Scalar::WORD),
                    None => Cell::new(0u64),
                };
                if stored.bits() < 64 {
                    let shift = if stored.bits() == 16 { 8 * (offset & 2) } else { 0 };
                    return converted(word(offset, stored, usage).map(|bits| bits >> shift), stored, ty);
                }
                // The bits of a plausible float are also a plausible upper half of a double.
                let low = word(offset, Scalar::WORD, usage);
                let high =
                    word(offset.saturating_add(4), if ty.is_float() { Scalar::Float } else { Scalar::WORD }, usage);
                Cell { bits: low.bits | high.bits << 32, undefined: low.undefined | high.undefined << 32 }
            }
        }
    }

    fn store(&mut self, address: Option<Address>, step: &Step, thread: &Thread, index: usize, value: Cell) {
        let ty = step.ty;
        match address {
            _ if thread.is_helper => return,
            None => return self.hazard(FaultKind::UndefinedAddress, step),
            Some(Address::Texel { channels, .. }) if index >= channels => return,
            Some(Address::Texel { register, at: [x, y, z, level], .. }) => {
                let place = Place::new(Target::Texels(register), [x, y, z, level, index as u32]);
                let cell = converted(value, ty, texel_type(ty));
                self.outcome.outputs.insert(place, Datum { ty: texel_type(ty), cell });
            }
            Some(Address::Bytes { register, element, offset }) => {
                let offset = offset.saturating_add(self.byte_offset(index, ty));
                let stored = self.stored_type(ty);
                let value = converted(value, ty, stored);
                for word in 0..stored.bits().div_ceil(32) {
                    if let Some(place) = self.word_at(register, element, offset.saturating_add(4 * word)) {
                        self.write_word(place, offset, stored, value.map(|bits| bits >> (32 * word)));
                    }
                }
            }
        }
        if !value.is_defined() {
            self.hazard(FaultKind::UndefinedStore, step);
        }
    }

    fn write_word(&mut self, place: Place, offset: u32, ty: Scalar, value: Cell) {
        let mut cell = value.truncated(Scalar::WORD);
        if ty.bits() == 16 {
            let shift = 8 * (offset & 2);
            let kept = self.current(place.clone(), ty, Usage::Plain).map(|bits| bits & 0xffff_0000 >> shift);
            cell = Cell { bits: kept.bits | cell.bits << shift, undefined: kept.undefined | cell.undefined << shift };
        }
        self.outcome.outputs.insert(place, Datum { ty: if ty == Scalar::Float { ty } else { Scalar::WORD }, cell });
    }

    fn atomic(&mut self, op: Op, step: &Step, thread: &Thread, operands: &[Cell]) -> Cell {
        let coordinates = if op == Op::AtomicBinOp { &operands[2..5] } else { &operands[1..4] };
        let address = self.address(operands[0], coordinates, None);
        let old = address.map_or(Cell::UNDEFINED, |address| self.read(address, 0, step.ty, Usage::Plain));
        let new = match op {
            Op::AtomicBinOp => arithmetic::atomic(ATOMICS[operands[1].bits as usize], step.ty, old, operands[5]),
            _ => arithmetic::compare_exchange(step.ty, old, operands[4], operands[5]).0,
        };
        self.store(address, step, thread, 0, new);
        if thread.is_helper { Cell::UNDEFINED } else { old }
    }

    fn update_counter(&mut self, handle: Cell, change: Cell, thread: &Thread) -> Cell {
        let Some(view) = self.handles.view(handle).filter(|_| !thread.is_helper) else { return Cell::UNDEFINED };
        let place = Place::new(Target::Counter(view.register), []);
        let old = self.outcome.outputs.get(&place).map_or(0, |count| count.cell.word());
        let change = Scalar::Int(8).signed(change.bits) as i32;
        let new = old.wrapping_add_signed(change);
        self.outcome.outputs.insert(place, Datum { ty: Scalar::WORD, cell: Cell::new(new) });
        Cell::new(if change > 0 { old } else { new })
    }
}

/// A number for the kind of data that a view sees.
fn heap_view(properties: ResourceProperties) -> u32 {
    let stride = if properties.kind == ResourceKind::StructuredBuffer { properties.size } else { 0 };
    let format = u32::from(properties.component.is_float()) << 3 | u32::from(properties.component_count);
    stride << 16 | format << 8 | (properties.kind as u32) << 2 | properties.class as u32
}

/// A texel's channel has 32 bits or more, whatever the shader reads it as.
fn texel_type(ty: Scalar) -> Scalar {
    match ty {
        Scalar::Half => Scalar::Float,
        Scalar::Int(16) => Scalar::WORD,
        _ => ty,
    }
}

fn converted(cell: Cell, from: Scalar, to: Scalar) -> Cell {
    if from != to && from.is_float() {
        Cell::derived(to.encode(from.number(cell.bits)), &[cell])
    } else {
        cell.truncated(to)
    }
}
